"""Reports what transformers makes of a model's config and weights, and of its generation config."""

from __future__ import annotations

import collections
import contextlib
import copy
import functools
import inspect
import os
import sys
from pathlib import Path
from typing import Any, Iterator

import torch
import transformers

from . import running
from .reports import TOKENS, Absent, attempt, defaults_of, plain, read_json, record_options
from .stand_ins import replacing

_WINDOWS = ("sliding_window", "attention_chunk_size", "attention_window_size")


def look_at_model(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    require_torch()
    written = read_json(folder, "config.json")
    attention = str(written.get("attn_implementation") or written.get("_attn_implementation"))
    view["wants_gpu"] = bool(written.get("quantization_config")) or "flash" in attention
    config = _load_config(folder, written, is_trusted)
    aliases = {name: getattr(config, name, None) for name in getattr(config, "attribute_map", ())}
    view["config"] = plain({**aliases, **config.to_dict()})
    read: set[str] = set()

    def noting(original: Any, config: Any, key: str) -> Any:
        if os.path.basename(sys._getframe(2).f_code.co_filename).startswith("modeling"):
            read.add(
                type(config).attribute_map.get(key, key) if hasattr(type(config), "attribute_map") else key
            )
        return original(config, key)

    with replacing(transformers.PretrainedConfig, "__getattribute__", noting):
        model = load_model(folder, written, view, is_trusted)
        _narrow_windows(model, written, view)
        _run(model, folder, view)
    running.record_buffers(model, view)  # Some versions derive them only in `forward`.
    _find_idle(model, folder, view)
    # The library decodes what JSON has no word for, such as infinity.
    decoded = type(config).get_config_dict(folder)[0]
    settings = {key: decoded.get(key, value) for key, value in written.items()}
    view["options"] = {"config.json": dict(_options(type(config), settings, read))}


def _load_config(folder: str, written: dict[str, Any], is_trusted: bool) -> Any:
    try:
        return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=is_trusted)
    except (KeyError, ValueError):
        # A pipeline loads its components by their classes, some of which the Auto classes do not list.
        named = getattr(transformers, (written.get("architectures") or [""])[0], None)
        is_component = os.path.isfile(os.path.join(os.path.dirname(folder), "model_index.json"))
        if named is None or not is_component:
            raise
        return named.config_class.from_pretrained(folder)


def require_torch() -> None:
    if not transformers.is_torch_available():
        raise Absent(f"it does not use torch {torch.__version__}, and so loads no model")


def load_model(folder: str, written: dict[str, Any], view: dict[str, Any], is_trusted: bool) -> Any:
    """Load the class that the config names, as `from_pretrained` does for a user."""
    options: dict[str, Any] = {"torch_dtype": torch.float32, "output_loading_info": True}
    name = (written.get("architectures") or ["AutoModel"])[0]
    remote = [auto for auto, path in written.get("auto_map", {}).items() if str(path).endswith(f".{name}")]
    if is_trusted and remote:
        name, options["trust_remote_code"] = remote[0], True
    elif name == "AutoModel":
        options["trust_remote_code"] = is_trusted
    elif not hasattr(transformers, name):
        # The Auto classes go by the model's type, so a renamed class, or the user's own, still loads.
        name, options["trust_remote_code"] = _auto_class_for(name), is_trusted
    view["class"] = name
    with running.loading(folder, view):
        model, info = getattr(transformers, name).from_pretrained(
            folder, **options, **running.variant_of(folder)
        )
    running.record_weights(model, info, view)
    running.settle(model, view)
    _record_shared(model, folder, view)
    if getattr(model, "generation_config", None) is not None:
        _record_generation(model, view)
    return model


def _record_generation(model: Any, view: dict[str, Any]) -> None:
    """Record the settings for generating, as they are loaded and as `generate` leaves them."""

    def unusual() -> dict[str, Any]:
        defaults, settings = _generation_defaults(), plain(vars(model.generation_config))
        return {key: value for key, value in settings.items() if value not in (None, defaults.get(key))}

    def begin() -> None:
        # This input fails once the settings are chosen and checked, and before any cache is made.
        with contextlib.suppress(AttributeError, TypeError):
            model.generate(object())

    view["generation"] = unusual()
    attempt(view, "calls", "its settings for generating", begin)
    view["generates"] = unusual()


def _narrow_windows(model: Any, written: dict[str, Any], view: dict[str, Any]) -> None:
    """Narrow a window of attention that is longer than the input, so that the outputs show how it is used."""
    for table in (written, *(item for item in written.values() if isinstance(item, dict))):
        for key in _WINDOWS:
            length, longest = table.get(key), table.get("max_position_embeddings", 1 << 30)
            if type(length) is int and type(longest) is int and TOKENS <= length < longest:
                view["narrowed"] = f"{key} cut from {length} to {TOKENS // 3}"
                for module in model.modules():
                    for owner in (module, getattr(module, "config", module)):
                        if vars(owner).get(key) == length:
                            setattr(owner, key, TOKENS // 3)


def _record_shared(model: Any, folder: str, view: dict[str, Any]) -> None:
    """Record the names that stand for one tensor, and put back a bias that the loader lost in tying two.

    The model then computes what the saved one did, so a writer with this fault can still be compared with.
    """
    state, names = model.state_dict(keep_vars=True), collections.defaultdict(list)
    for name, tensor in state.items():
        if isinstance(tensor, torch.Tensor):
            names[id(tensor)].append(name)
    view["tied"] = [group for group in names.values() if len(group) > 1]
    blank = [
        name for group in view["tied"] for name in group if state[name].dim() == 1 and not state[name].any()
    ]
    lost = {name: saved for name, saved in _saved(folder, blank) if saved.any()} if blank else {}
    for name, saved in lost.items():
        state[name].data = saved.to(state[name].dtype)
    view["lost"] = sorted(lost)


def _saved(folder: str, names: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield those of these tensors that the folder's weights have."""
    files = sorted(Path(folder).glob("model*.safetensors"))
    for path in files:
        import safetensors

        with safetensors.safe_open(str(path), "pt") as opened:
            yield from ((name, opened.get_tensor(name)) for name in set(names).intersection(opened.keys()))
    for path in () if files else Path(folder).glob("pytorch_model*.bin"):
        yield from (item for item in torch.load(path, map_location="cpu").items() if item[0] in names)


def _auto_class_for(name: str) -> str:
    task = name.rpartition("For")[2]
    auto = "AutoModelForCausalLM" if name.endswith("LMHeadModel") else f"AutoModelFor{task}"
    return auto if hasattr(transformers, auto) else "AutoModel"


def _options(
    cls: Any, written: dict[str, Any], read: set[str], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    """Find out what each key does, by making the config again without it."""
    config = cls.from_dict(copy.deepcopy(written))
    whole = plain(config.to_dict())
    known = {*defaults_of(cls), *transformers.PretrainedConfig().to_dict()}
    for key, value in written.items():
        inner = vars(config).get(key)
        if isinstance(inner, transformers.PretrainedConfig) and isinstance(value, dict):
            yield from _options(type(inner), value, read, f"{prefix}{key}.")
            continue
        try:
            others = {name: item for name, item in written.items() if name != key}
            without = plain(cls.from_dict(copy.deepcopy(others)).to_dict())
        except Exception:
            without = {}
        changed = {name for name in (*whole, *without) if whole.get(name) != without.get(name)}
        is_heeded = key in read or key not in whole or bool(changed - {key})
        yield (
            prefix + key,
            {
                "value": value,
                "heeded": is_heeded,
                "matters": bool(changed & read),
                "known": key in known,
                "default": without.get(key),
            },
        )


def _run(model: Any, folder: str, view: dict[str, Any]) -> None:
    """Run the model, and each model within it that takes another kind of input, such as a vision tower."""
    kinds = set()
    for inner in model.modules():
        kind = getattr(inner, "main_input_name", "input_ids")
        kind = kind if isinstance(kind, str) else kind[0]
        if isinstance(inner, transformers.PreTrainedModel) and kind not in kinds:
            kinds.add(kind)
            for inputs in _inputs(inner, kind, _picture_size(folder)):
                names = ", ".join(f"{key} {list(value.shape)}" for key, value in inputs.items())
                label = names if inner is model else f"{names} in {type(inner).__name__}"
                if running.run(inner, view, label, functools.partial(inner, **inputs)):
                    break


def _find_idle(model: Any, folder: str, view: dict[str, Any]) -> None:
    """Record the missing vectors that only training uses, such as a mask's: as NaN, they change no output."""
    parameters = dict(model.named_parameters())
    names = [name for name in view["missing"] if name in parameters and not name.endswith(("weight", "bias"))]
    if not names or not view.get("outputs"):
        return
    for name in names:
        parameters[name].data = torch.tensor(float("nan")).expand(parameters[name].shape)
    again = {"stand_ins": view["stand_ins"]}
    _run(model, folder, again)
    if again.get("outputs") == view["outputs"] and all("value" in item for item in view["outputs"].values()):
        view["idle"] = names


def _picture_size(folder: str) -> list[int]:
    """Return a height and a width that the folder's processor gives a picture, if its settings tell."""
    settings = read_json(folder, "processor_config.json").get("image_processor")
    settings = settings if isinstance(settings, dict) else read_json(folder, "preprocessor_config.json")
    if settings.get("keep_aspect_ratio") and settings.get("ensure_multiple_of") in range(2, 65):
        return [6 * settings["ensure_multiple_of"], 8 * settings["ensure_multiple_of"]]
    size = settings.get("crop_size" if settings.get("do_center_crop") else "size")
    sides: list[Any] = [size.get("height"), size.get("width")] if isinstance(size, dict) else [size, size]
    return sides if all(type(side) is int and 0 < side <= 1024 for side in sides) else []


def _inputs(model: Any, kind: str, picture: list[int]) -> Iterator[dict[str, Any]]:
    """Yield the inputs to try, the fewest first. They are made from the names of the forward's arguments."""
    accepted = inspect.signature(model.forward).parameters

    def setting(name: str, default: int) -> Any:
        configs = [model.config, *vars(model.config).values()]
        found = (
            getattr(item, name, None) for item in configs if isinstance(item, transformers.PretrainedConfig)
        )
        return next((value for value in found if isinstance(value, (int, list, tuple))), default)

    positions = min(setting(name, 1 << 20) for name in ("max_position_embeddings", "max_target_positions"))
    length = min(TOKENS, positions - 2) if positions > 2 else TOKENS
    words = max(1, min(setting("vocab_size", 100), 1000) - 4)
    ids = torch.tensor([[(3 + (7 * index * index + index) % words) for index in range(length)]])
    size, channels = setting("image_size", 64), setting("num_channels", 3)
    sides = [size, size] if isinstance(size, int) else list(size)
    bins, frames = setting("num_mel_bins", 80), 2 * setting("max_source_positions", 50)
    makers = {
        "input_ids": lambda: ids,
        "pixel_values": lambda: running.noise(1, channels, *sides),
        "input_values": lambda: running.noise(1, 4000),
        "input_features": lambda: running.noise(1, bins, frames),
    }
    decoder = {}
    if "decoder_input_ids" in accepted:
        decoder["decoder_input_ids"] = ids
    if kind == "pixel_values" and picture not in ([], sides):
        # Versions differ in how they stretch the positions to a size other than the config's.
        yield {kind: running.noise(1, channels, *picture), **decoder}
    if kind in makers:
        yield {kind: makers[kind](), **decoder}
    others = [name for name in makers if name in accepted]
    if others and others != [kind]:
        yield {**{name: makers[name]() for name in others}, **decoder}


def look_at_generation(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    written = read_json(folder, "generation_config.json")
    if not hasattr(transformers, "GenerationConfig"):
        record_options(view, "generation_config.json", written, {})
        return
    record_options(view, "generation_config.json", written, _generation_defaults())
    view["config"] = plain(vars(transformers.GenerationConfig.from_pretrained(folder)))


def _generation_defaults() -> dict[str, Any]:
    cls = transformers.GenerationConfig
    # Since version 5 an option that is not set is None, and `generate` fills in the default.
    return {**plain(vars(cls())), **plain(getattr(cls, "_get_default_generation_params", dict)())}
