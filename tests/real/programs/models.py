"""Published models: saving them as their users do, and running what torch.load gives."""

import importlib
import os

import torch
from common import TRUSTED, described, serve, wave


def _result(saved, model, inputs):
    with torch.no_grad():
        outputs = model.eval()(inputs) if model else None
    if outputs is not None and not isinstance(outputs, torch.Tensor):
        outputs = outputs[0][0, -1]
    return {"tensors": described(saved), "outputs": None if outputs is None else outputs.flatten().tolist()}


def _image():
    return wave(1, 3, 64, 64)


def _sentence():
    return torch.tensor([[464, 3139, 286, 4881, 318]])


def _weights(folder):
    from safetensors.torch import load_file

    return load_file(os.path.join(folder, "model.safetensors"))


def _timm(weights):
    import timm

    model = timm.create_model("resnet18")
    model.load_state_dict(weights)
    return model


def _gpt2(folder):
    from transformers import GPT2LMHeadModel

    return GPT2LMHeadModel.from_pretrained(os.path.abspath(folder), local_files_only=True)


def save_resnet(folder, path):
    model = _timm(_weights(folder))
    torch.save(model.state_dict(), path)
    return _result(model, model, _image())


def use_resnet(path, has_code):
    weights = torch.load(path)
    return _result(weights, has_code and _timm(weights), _image())


def save_gpt2(folder, path):
    model = _gpt2(folder)
    os.makedirs(os.path.dirname(path))
    model.config.save_pretrained(os.path.dirname(path))
    torch.save(model.state_dict(), path)
    return _result(model, model, _sentence())


def use_gpt2(path, has_code):
    return _result(torch.load(path), has_code and _gpt2(os.path.dirname(path)), _sentence())


def save_whole(name, weights, path):
    import torchvision

    torch.manual_seed(1)
    model = getattr(torchvision.models, name)()
    if weights:
        model.load_state_dict(torch.load(weights))
    torch.save(model, path)
    return _result(model, model, _image())


def use_whole(path, has_code):
    model = torch.load(path, **TRUSTED)
    return _result(model, has_code and model, _image())


def folder_of(package):
    return os.path.dirname(importlib.import_module(package).__file__)


if __name__ == "__main__":
    serve(globals())
