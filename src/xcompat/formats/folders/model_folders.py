"""The folders of transformers, PEFT, diffusers and sentence-transformers: what each must hold to load."""

from __future__ import annotations

import os
import re
from typing import Any, Collection, Iterator

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats.folders.parts import Listings, Part, is_inside, read_json
from xcompat.formats.io import paths
from xcompat.formats.loaders import Loader

CONFIG, _ADAPTER_CONFIG, _TRAINER_STATE = "config.json", "adapter_config.json", "trainer_state.json"
_PIPELINE, _MODULES = "model_index.json", "modules.json"
_TRAINING_ARGUMENTS = "training_args.bin"
_ADAPTER = r"adapter_model\.(?:safetensors|bin)"
_RNG_STATE = r"rng_state(?:_[0-9]+)?\.pth"
_TRAINING_STATE = rf"(?:optimizer|scheduler|scaler)\.(?:pt|bin)|training_args\.bin|{_RNG_STATE}"
# The weights of any framework, or a folder that has them, as ONNX exports and DeepSpeed's runs do.
_WEIGHTS = (
    r".*\.(?:safetensors|bin|pt|pth|pt2|ckpt|h5|msgpack|onnx|gguf|ot|npz|index(?:\.[\w-]+)?\.json)"
    r"|onnx|openvino|coreml|global_step[0-9]+|pytorch_model_fsdp.*"
)
# A library stops at each of these if it is not valid JSON. It does without a `generation_config.json`.
_OTHER_JSON = (
    "tokenizer.json",
    "tokenizer_config.json",
    "preprocessor_config.json",
    "processor_config.json",
    "scheduler_config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)
_MODULES_WITH_WEIGHTS = (
    "Transformer",
    "Dense",
    "StaticEmbedding",
    "WordEmbeddings",
    "LayerNorm",
    "CLIPModel",
)


def lacking(path: str, listings: Listings, is_named_folder: bool) -> dict[str, Part]:
    """Return the missing files that `path` calls for. Raises `NotACheckpoint` if it is a broken config.

    `is_named_folder` says whether the user named the folder that holds `path`.
    """
    folder, name = os.path.split(path)
    wanted: Iterator[str] | list[str] = []
    if name == _PIPELINE:
        wanted = _pipeline(folder, read_json(path, "the list of the pipeline's components"), listings)
    elif name == _MODULES and CONFIG in listings[folder]:
        wanted = _modules(folder, read_json(path, "the list of the model's modules"), listings)
    elif name == _ADAPTER_CONFIG:
        read_json(path, "the adapter's config")
        wanted = _weights(folder, listings, "adapter_model.safetensors")
    elif name.startswith("adapter_model.") and re.fullmatch(_ADAPTER, name):
        config = paths.join(folder, _ADAPTER_CONFIG)
        wanted = [config] if is_named_folder and not paths.exists(config) else []
    elif name == _TRAINER_STATE and _TRAINING_ARGUMENTS in listings[folder]:
        read_json(path, "the Trainer's state")
        is_adapter = _ADAPTER_CONFIG in listings[folder]
        wanted = [] if is_adapter else _weights(folder, listings)
    elif name in _OTHER_JSON or (name == CONFIG and _is_module(folder, listings)):
        read_json(path, "it")
    elif name == CONFIG:
        wanted = _model(path, listings, is_named_folder)
    return {other: Part(name) for other in wanted}


def loader_of(path: str, listings: Listings) -> Loader:
    """Return how transformers opens this file, if it is one that transformers wrote."""
    folder, name = os.path.split(path)
    if name == _TRAINING_ARGUMENTS:
        return Loader.TRUSTED  # The Trainer never reads it back, and people load it as the object that it is.
    if re.fullmatch(_TRAINING_STATE, name) and not listings[folder].isdisjoint(
        (_TRAINER_STATE, _TRAINING_ARGUMENTS)
    ):
        return Loader.TRAINER_RNG if re.fullmatch(_RNG_STATE, name) else Loader.TRANSFORMERS
    is_weights = (
        re.fullmatch(r"pytorch_model.*\.bin|model.*\.safetensors", name) and CONFIG in listings[folder]
    )
    return Loader.TRANSFORMERS if is_weights else Loader.PLAIN


def _model(path: str, listings: Listings, is_named_folder: bool) -> list[str]:
    """Check a `config.json`. Many programs use that name, so it counts only where transformers left it."""
    folder = os.path.dirname(path)
    names = listings[folder]
    if any(re.match(r"(?:(?:diffusion_)?pytorch_)?model\b.*\.(?:safetensors|bin)", name) for name in names):
        read_json(path, "the model's config")
    elif (is_named_folder or "generation_config.json" in names) and not _has_weights(names):
        try:
            config = read_json(path, "the model's config")
        except (NotACheckpoint, LimitError):
            return []
        if isinstance(config, dict) and config.get("architectures") and "model_type" in config:
            return _weights(folder, listings)
    return []


def _is_module(folder: str, listings: Listings) -> bool:
    """Whether this is the folder of a sentence-transformers module, such as `1_Pooling`."""
    parent, name = os.path.split(folder)
    return bool(re.fullmatch(r"[0-9]+_\w+", name)) and _MODULES in listings[parent]


def _pipeline(folder: str, index: Any, listings: Listings) -> Iterator[str]:
    """Each component is listed as a library and a class, and has a folder of its own."""
    for name, entry in index.items() if isinstance(index, dict) else ():
        if isinstance(entry, list) and len(entry) == 2 and entry[0] and is_inside(name):
            inner = paths.join(folder, name)
            names = listings[inner] if name in listings[folder] else ()
            if not names or (_has_weights(names) and CONFIG not in names):
                yield paths.join(inner, CONFIG)
            elif CONFIG in names and not re.search("Tokenizer|Processor|Extractor", str(entry[1])):
                prefix = "diffusion_pytorch_" * (entry[0] == "diffusers")
                yield from _weights(inner, listings, f"{prefix}model.safetensors")


def _modules(folder: str, modules: Any, listings: Listings) -> Iterator[str]:
    """Each module of a sentence-transformers model has a class and a folder. Some need no file at all."""
    for module in modules if isinstance(modules, list) else ():
        name, kind = (module.get("path"), str(module.get("type"))) if isinstance(module, dict) else (None, "")
        if kind.startswith("sentence_transformers.") and (name == "" or is_inside(name)):
            inner, kind = paths.join(folder, name) if name else folder, kind.rpartition(".")[2]
            if kind in ("Pooling", "Dense") and CONFIG not in listings[inner]:
                yield paths.join(inner, CONFIG)
            if kind in _MODULES_WITH_WEIGHTS:
                yield from _weights(inner, listings)


def _weights(folder: str, listings: Listings, usual_name: str = "model.safetensors") -> list[str]:
    """Return the usual path of the folder's weights, if it has none under any name."""
    return [] if _has_weights(listings[folder]) else [paths.join(folder, usual_name)]


def _has_weights(names: Collection[str]) -> bool:
    return any(re.fullmatch(_WEIGHTS, name) and not re.fullmatch(_TRAINING_STATE, name) for name in names)
