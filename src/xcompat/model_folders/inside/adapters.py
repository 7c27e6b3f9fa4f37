"""Reports what PEFT makes of an adapter. Its base model is not needed."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
from typing import Any

import peft
import torch

from . import running, stand_ins
from .reports import attempt, plain, read_json, record_options, tensors_of

_CONFIG = "adapter_config.json"
_LOW_RANK = r"base_model\.model\.(.+)\.lora_(embedding_)?A(?:\.weight)?"


def look_at_adapter(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    written = read_json(folder, _CONFIG)
    cls = peft.PEFT_TYPE_TO_CONFIG_MAPPING[written["peft_type"]]
    view["class"] = cls.__name__
    record_options(view, _CONFIG, written, _defaults(cls))
    config = cls.from_pretrained(folder)
    view["config"] = plain(vars(config))
    tensors = _read_weights(folder)
    if written.get("modules_to_save"):
        _record_saved_modules(written["modules_to_save"], tensors, view)
    layers = _base_layers(tensors, config)
    if layers:
        _run_on(layers, config, folder, view)


def _record_saved_modules(names: list[str], tensors: dict[str, Any], view: dict[str, Any]) -> None:
    """Find out whether this version takes `norm` in `modules_to_save` to mean `input_layernorm` too."""
    base = torch.nn.ModuleDict({name: torch.nn.Linear(1, 1) for name in ("adapted", "kept", "alsokept")})
    peft.get_peft_model(base, peft.LoraConfig(target_modules=["adapted"], modules_to_save=["kept"]))
    whole = [name for name in tensors if "lora_" not in name]
    view["saved_modules"] = {
        "names": names,
        "matches_endings": type(base["alsokept"]) is not torch.nn.Linear,
        "by_ending": [
            key
            for key in whole
            if any(f"{name}." in key for name in names) and not any(f".{name}." in key for name in names)
        ],
    }


def _defaults(cls: Any) -> dict[str, Any]:
    defaults = {}
    for field in dataclasses.fields(cls):
        factory: Any = field.default_factory
        defaults[field.name] = plain(field.default if factory is dataclasses.MISSING else factory())
    return defaults


def _read_weights(folder: str) -> dict[str, Any]:
    path = os.path.join(folder, "adapter_model.safetensors")
    if not os.path.isfile(path):
        return dict(torch.load(os.path.join(folder, "adapter_model.bin"), map_location="cpu"))
    import safetensors.torch

    return dict(safetensors.torch.load_file(path))


def _base_layers(tensors: dict[str, Any], config: Any) -> dict[str, Any]:
    """Make the layers that a low-rank adapter changes, from the shapes of its own weights."""
    layers = {}
    for name, first in tensors.items():
        match = re.fullmatch(_LOW_RANK, name)
        second = tensors.get(re.sub(r"A(\.weight)?$", r"B\1", name))
        if match and second is not None and first.dim() == 2:
            kind = torch.nn.Embedding if match[2] else functools.partial(torch.nn.Linear, bias=False)
            layers[match[1]] = functools.partial(kind, first.shape[1], second.shape[0])
    return layers


def _run_on(layers: dict[str, Any], config: Any, folder: str, view: dict[str, Any]) -> None:
    """Load the adapter onto those layers, and run each. Only an error that the writer lacks counts."""
    base = torch.nn.Module()
    kept = dict(list(layers.items())[:: len(layers) // 8 + 1]) if running.is_hollow(folder) else layers
    for path, make in kept.items():
        owner = base
        for name in path.split(".")[:-1]:
            if name not in owner._modules:
                owner._modules[name] = torch.nn.Module()
            owner = owner._modules[name]
        owner._modules[path.rpartition(".")[2]] = layer = make(device="meta")
        weight = stand_ins.stand_in("base", list(layer.weight.shape), "weight", torch.float32)
        layer.weight = torch.nn.Parameter(weight)
    # These options are about the whole base model, or about how training starts.
    for name, value in (("task_type", None), ("modules_to_save", None), ("init_lora_weights", True)):
        setattr(config, name, value)

    def outputs() -> dict[str, Any]:
        with stand_ins.replacing(type(config), "from_pretrained", lambda *arguments, **options: config):
            model = peft.PeftModel.from_pretrained(base, folder, config=config).float().eval()
        found = {}
        for path, make in list(kept.items())[:: len(kept) // 8 + 1]:
            is_embedding = make.func is torch.nn.Embedding
            inputs = torch.arange(2)[None] if is_embedding else running.noise(1, 2, make.args[0])
            layer = model.base_model.model.get_submodule(path)
            plainly = (
                layer.weight[inputs] if is_embedding else torch.nn.functional.linear(inputs, layer.weight)
            )
            found[path] = layer(inputs) - plainly
        return found

    view["stand_ins"] = running.is_hollow(folder)
    with stand_ins.computing():
        attempt(view, "outputs", "the adapted layers", lambda: tensors_of(outputs()))
