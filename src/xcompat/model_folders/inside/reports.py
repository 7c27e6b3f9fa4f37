"""Turns what a library has loaded into plain JSON, a view. A view has those of these keys that apply:

absent, refused, error      why the part did not load
missing, unused, reshaped   the weights that do not fit the model
tied, lost                  the names that share a tensor; those that the loader read, and then left at zero
generation, generates       the settings for generating that are not defaults, as loaded and as used
narrowed                    how a window of attention was narrowed for the run
on_base, unfilled           the weights of an adapter that fit no layer of its base, and those that it lacks
idle                        the missing weights that no output depends on
options                     for each file and key: its `value`, whether the library has `heeded` it, and
                            whether it `matters`, because the part would be another without it
config, buffers, templates  the settings in effect, and what was derived from them
outputs, tokens, chats      for each trial, its `value` or its `error`
calls                       the same for trials in which only an error counts
rounded                     the outputs again, with errors added that are as large as those of rounding
stand_ins, unshared         whether the weights were stand-ins, and which of them only this library may have
"""

from __future__ import annotations

import enum
import inspect
import json
import os
from typing import Any, Callable, Mapping

SIGNATURE = b"xcompat weights\n"
"""The start of a file that describes weights. JSON follows."""
HOLLOW_MARK = ".has-stand-ins"
"""An empty file of this name lies in each folder in or below which some values were not sent."""
TOKENS = 48
"""The length of the sequence that a model is run on."""
BASE = "its base model"
"""The label of the one trial in `on_base`."""
_SAMPLES = 4096


class Absent(Exception):
    """A library is not installed, or does not run in this environment."""


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:1000]}"


def read_json(folder: str, name: str) -> dict[str, Any]:
    """Read a file as its library would. A file that is absent is empty."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return {}
    with open(path, encoding="utf-8") as stream:
        document = json.load(stream)
    return document if isinstance(document, dict) else {}


def plain(value: Any) -> Any:
    """Return an option's value as it would be in a JSON file."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value), key=str)
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        return plain({key: item for key, item in vars(value).items() if item is not None})
    return str(value).replace("torch.", "")


def sampled(values: Any) -> dict[str, Any]:
    """Return the shape of a tensor or an array, and an even sample of its values."""
    import torch

    tensor = torch.as_tensor(values).detach()
    flat = (torch.view_as_real(tensor) if tensor.is_complex() else tensor).reshape(-1)
    step = flat.numel() // _SAMPLES | 1  # An odd step does not keep to the same columns.
    return {"shape": list(tensor.shape), "values": flat[::step].double().tolist()}


def tensors_of(output: Any) -> dict[str, Any]:
    """Sample the tensors of a model's output, by name."""
    if isinstance(output, (tuple, list)):
        output = {"output": output[0]}
    items = output.items() if hasattr(output, "items") else [("output", output)]
    return {str(name): sampled(value) for name, value in items if hasattr(value, "shape")}


def attempt(view: dict[str, Any], section: str, label: str, work: Callable[[], Any]) -> bool:
    """Record what `work` returns, or its error. An error here matters only if the writer has none."""
    try:
        view.setdefault(section, {})[label] = {"value": work()}
    except MemoryError:
        raise
    except Exception as error:
        view.setdefault(section, {})[label] = {"error": describe(error)}
    return "value" in view[section][label]


def defaults_of(cls: type) -> dict[str, Any]:
    """Return the named arguments of a class and of its bases, with their defaults."""
    found = {}
    for base in reversed(cls.__mro__[:-1]):
        if "__init__" in vars(base):
            for name, argument in inspect.signature(vars(base)["__init__"]).parameters.items():
                if name != "self" and argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL):
                    found[name] = plain(argument.default)
    return found


def record_options(
    view: dict[str, Any], file: str, written: Mapping[str, Any], defaults: Mapping[str, Any]
) -> None:
    """Record, for each key of a file, whether the class has that option, and whether it is at its default."""
    view.setdefault("options", {})[file] = {
        key: {
            "value": value,
            "heeded": key in defaults,
            "matters": key in defaults and defaults[key] != value and (defaults[key], value) != (None, False),
        }
        for key, value in written.items()
        if not key.startswith("_")
    }
