"""Reports what PEFT makes of an adapter. Its base model's config is used, if it was sent."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import re
from typing import Any

import peft
import torch

from . import running, stand_ins
from .guards import Refused
from .reports import BASE, attempt, plain, read_json, record_options, tensors_of

_CONFIG = "adapter_config.json"
_LOW_RANK = r"base_model\.model\.(.+)\.lora_(embedding_)?A(?:\.weight)?"
# With `bias="all"`, the biases of a fully trained module are saved again under their wrapper's names.
_COPY = r"\.(?:original_module|modules_to_save)\."
_AUTO_CLASSES = {
    "CAUSAL_LM": "AutoModelForCausalLM",
    "SEQ_2_SEQ_LM": "AutoModelForSeq2SeqLM",
    "SEQ_CLS": "AutoModelForSequenceClassification",
    "TOKEN_CLS": "AutoModelForTokenClassification",
    "QUESTION_ANS": "AutoModelForQuestionAnswering",
    "FEATURE_EXTRACTION": "AutoModel",
}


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
    if view.get("base"):
        _try_on_base(view.pop("base"), written, folder, view)
    layers = _base_layers(tensors, config)
    if layers:
        _run_on(layers, config, folder, view)


def _try_on_base(text: str, written: dict[str, Any], folder: str, view: dict[str, Any]) -> None:
    """Load the adapter onto its base model, built from the config with no weights. Versions rename layers."""
    try:
        base = _empty_base(json.loads(text), written)
    except (Exception, Refused):
        return  # The verdict then says that it rests on the base model.
    unused: list[str] = []
    view["unfilled"] = []

    def noting(original: Any, *arguments: Any, **options: Any) -> Any:
        result = original(*arguments, **options)
        unused.extend(_as_saved(name) for name in result.unexpected_keys if not re.search(_COPY, name))
        view["unfilled"] += [_as_saved(name) for name in result.missing_keys if ".default." in name]
        return result

    def load() -> list[str]:
        # A random start is enough, and other starts need the values of the base model.
        config = peft.PEFT_TYPE_TO_CONFIG_MAPPING[written["peft_type"]].from_pretrained(folder)
        if hasattr(config, "init_lora_weights"):
            config.init_lora_weights = True
        with stand_ins.replacing(torch.nn.Module, "load_state_dict", noting):
            peft.PeftModel.from_pretrained(base, folder, config=config)
        return sorted(unused)

    attempt(view, "on_base", BASE, load)
    if re.search(r"(?i)\bmeta\b", view["on_base"][BASE].get("error", "")):
        del view["on_base"]  # This kind of adapter cannot be built without the values.


def _as_saved(name: str) -> str:
    """Take the adapter's own name out of a weight's name, as it is in the file."""
    return name.replace(".default.", ".")


def _empty_base(settings: dict[str, Any], written: dict[str, Any]) -> Any:
    """Build the class that the adapter was trained on, with its large matrices on the meta device."""
    import transformers

    config = transformers.CONFIG_MAPPING[settings["model_type"]].from_dict(settings)
    named = (written.get("auto_mapping") or {}).get("base_model_class")
    with stand_ins.loading():
        if not named:
            return getattr(transformers, _AUTO_CLASSES[written["task_type"]]).from_config(config)
        cls = getattr(transformers, named)
        if not issubclass(cls, transformers.PreTrainedModel):
            raise TypeError(named)
        return cls(config)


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
