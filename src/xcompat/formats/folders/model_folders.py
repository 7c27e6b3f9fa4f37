"""The folders of transformers, PEFT, diffusers and sentence-transformers: what each must hold to load."""

from __future__ import annotations

import re
from typing import Any, Collection, Iterable, Iterator

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats.folders import names as file_names
from xcompat.formats.folders.names import CONFIG, TRAINING_ARGUMENTS, is_training_state, role_of
from xcompat.formats.folders.parts import Listings, Part, is_inside, read_json
from xcompat.formats.io import paths
from xcompat.formats.io.pins import remembered
from xcompat.formats.loaders import Loader

KIND = "model-folder"
"""The kind of a model folder's own entry in the result of `check`."""

_ADAPTER_CONFIG, _TRAINER_STATE = "adapter_config.json", "trainer_state.json"
_PIPELINE, _MODULES = "model_index.json", "modules.json"
_RNG_STATE = r"rng_state(?:_[0-9]+)?\.pth"
_ACCELERATE = {
    r"random_states_[0-9]+\.pkl": Loader.ACCELERATE_RNG,
    r"custom_checkpoint_[0-9]+\.pkl": Loader.ACCELERATE_CUSTOM,
    r"(?:pytorch_model|optimizer|scheduler|sampler|dl_state_dict)(?:_[0-9]+)?\.bin": Loader.ACCELERATE,
    r"scaler\.pt": Loader.ACCELERATE,
}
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
# Other programs write a config.json with one of these keys too, but not with all that a library writes.
_MARKS = (
    {"model_type", "architectures"},
    {"model_type", "transformers_version"},
    {"_class_name"},
    {"architecture", "pretrained_cfg"},
    {"architecture", "crop_pct"},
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
    folder, name = paths.folder_of(path), paths.name_of(path)
    wanted: Iterator[str] | list[str] = []
    if name == _PIPELINE:
        wanted = _pipeline(folder, read_json(path, "the list of the pipeline's components"), listings)
    elif name == _MODULES and CONFIG in listings[folder]:
        wanted = _modules(folder, read_json(path, "the list of the model's modules"), listings)
    elif name == _ADAPTER_CONFIG:
        read_json(path, "the adapter's config")
        wanted = _weights(folder, listings, "adapter_model.safetensors")
    elif role_of(name) == file_names.Role(file_names.PEFT):
        config = paths.join(folder, _ADAPTER_CONFIG)
        wanted = [config] if is_named_folder and not paths.exists(config) else []
    elif name == _TRAINER_STATE and TRAINING_ARGUMENTS in listings[folder]:
        read_json(path, "the Trainer's state")
        is_adapter = _ADAPTER_CONFIG in listings[folder]
        wanted = [] if is_adapter else _weights(folder, listings)
    elif name in _OTHER_JSON or (name == CONFIG and _is_module(folder, listings)):
        read_json(path, "it")
    elif name == CONFIG:
        wanted = _model(path, listings, is_named_folder)
    return {other: Part(name) for other in wanted}


def loader_of(path: str, listings: Listings) -> Loader:
    """Return how transformers or accelerate opens this file, if it is one that they wrote."""
    folder, name = paths.folder_of(path), paths.name_of(path)
    if name == TRAINING_ARGUMENTS:
        return Loader.TRAINER_ARGUMENTS
    if is_training_state(name) and not listings[folder].isdisjoint((_TRAINER_STATE, TRAINING_ARGUMENTS)):
        return Loader.TRAINER_RNG if re.fullmatch(_RNG_STATE, name) else Loader.TRAINER_STATE
    is_weights = re.fullmatch(r"pytorch_model.*\.bin|model.*\.safetensors", name)
    # timm and others use these names too, with a config of their own kind.
    if is_weights and _table(folder, CONFIG, listings).keys() & {"model_type", "architectures"}:
        return Loader.TRANSFORMERS
    loader = next((loader for pattern, loader in _ACCELERATE.items() if re.fullmatch(pattern, name)), None)
    return loader if loader and _is_accelerate(folder, listings) else Loader.PLAIN


def _is_accelerate(folder: str, listings: Listings) -> bool:
    return any(name.startswith("random_states_") for name in listings[folder])


def outermost(folders: Iterable[str], listings: Listings) -> list[str]:
    """Pick the folders that a library loads as a model, without the components that are loaded with them."""
    return [
        folder for folder in folders if _is_model(folder, listings) and not is_component(folder, listings)
    ]


def is_weights_name(name: str) -> bool:
    """Whether `from_pretrained` may open a file of this name for its weights, alone or as a shard."""
    shard = file_names.as_shard(name)
    role = role_of(shard.stem + shard.suffix if shard else name)
    return role is not None and not role.number and not file_names.is_index(name)


def has_parts(folder: str, listings: Listings) -> bool:
    """Whether this folder lists the parts of a diffusers pipeline or a sentence-transformers model."""
    return not listings[folder].isdisjoint((_PIPELINE, _MODULES))


def is_component(folder: str, listings: Listings) -> bool:
    """Whether a diffusers pipeline or a sentence-transformers model loads this folder as one of its parts.

    A folder that the user named stands for itself. What lies above it may not even be listable.
    """
    if listings.is_top(folder):
        return False
    parent = paths.folder_of(folder)
    if _PIPELINE in listings[parent] and paths.name_of(folder) in _table(parent, _PIPELINE, listings):
        return True
    return _is_module(folder, listings)


def reads_shards(folder: str, listings: Listings) -> bool:
    """Whether the program that loads this folder would look for an index.

    accelerate's saved state, timm and the modules of sentence-transformers use the names of transformers,
    but each reads only one file.
    """
    return not (
        _is_accelerate(folder, listings)
        or _is_module(folder, listings)
        or "architecture" in _table(folder, CONFIG, listings)
    )


def weights_in_config(folder: str, listings: Listings) -> str | None:
    """Return the name of the weights that a config tells transformers to load, if they are there."""
    name = _table(folder, CONFIG, listings).get("transformers_weights")
    return name if isinstance(name, str) and name in listings[folder] else None


def _is_model(folder: str, listings: Listings) -> bool:
    if not listings[folder].isdisjoint((_PIPELINE, _MODULES, _ADAPTER_CONFIG)):
        return _MODULES not in listings[folder] or _has_modules(folder, listings)
    keys = _table(folder, CONFIG, listings).keys()
    has_weights = weights_in_config(folder, listings) or any(
        is_weights_name(file_names.whole_name(name)) for name in listings[folder]
    )
    return bool(has_weights) and any(keys >= marks for marks in _MARKS)


def _has_modules(folder: str, listings: Listings) -> bool:
    """Other programs write a `modules.json` too."""
    return CONFIG in listings[folder] or any(
        _is_module(paths.join(folder, name), listings) for name in listings[folder]
    )


def _table(folder: str, name: str, listings: Listings) -> dict[str, Any]:
    """Return the content of a JSON file, or nothing if it is absent, broken or not an object."""
    if name not in listings[folder] or not paths.is_file(paths.join(folder, name)):
        return {}
    path = paths.join(folder, name)
    try:
        document = remembered(("json", paths.canonical(path)), lambda: read_json(path, "it"))
    except (NotACheckpoint, LimitError):
        return {}
    return document if isinstance(document, dict) else {}


def _model(path: str, listings: Listings, is_named_folder: bool) -> list[str]:
    """Check a `config.json`. Many programs use that name, so it counts only where transformers left it."""
    folder = paths.folder_of(path)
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
    parent, name = paths.folder_of(folder), paths.name_of(folder)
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
                family = file_names.DIFFUSERS if entry[0] == "diffusers" else file_names.TRANSFORMERS
                yield from _weights(inner, listings, file_names.Role(family).name(is_safetensors=True))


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
    return any(re.fullmatch(_WEIGHTS, name) and not is_training_state(name) for name in names)
