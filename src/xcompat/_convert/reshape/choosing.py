"""Finds the sets of weights in a saved object, and tells them from scores and other stray tensors."""

from __future__ import annotations

import re

from xcompat.formats.model import state_dicts
from xcompat.formats.model.inventory import data_in, left_out
from xcompat.formats.model.nodes import Keyed, Node, Value
from xcompat.formats.model.tensors import as_tensor, is_tensor, unwrapped
from xcompat.formats.model.values import fields

ROOT = "."
# The usual names of a layer's tensors, of a model in a training checkpoint, and of what is no model.
_PARAMETER = r"(?:.*[._])?(?:weight|bias|running_mean)(?:_\w+)?"
_MODEL = r"(?:.*[._])?(?:model|state_dict|model_state|module|net|network|weights|params|ema)"
_SCORE = r"(?:.*[._/])?(?:metrics?|scores?|loss|losses|acc|accuracy|stats|history|results|logs)"
_BOOKKEEPING = r"(?:.*\.)?(?:callbacks|loops)\..*"


class Survey:
    """The sets of weights in one saved object."""

    def __init__(self, root: Value) -> None:
        self._root = root
        self._optimizers: list[Value] = []
        holders = self._holders()
        outer = {place[:end] for place in holders for end, letter in enumerate(place) if letter == "."}
        if len(holders) > 1:
            outer.add(ROOT)
        # A dict around a model often has a loose tensor or two of its own, such as the last loss.
        possible = {
            place: value
            for place, value in holders.items()
            if _has_layers(value) or (place not in outer and not _is_stray(place, value))
        }
        likely = {
            place: value
            for place, value in possible.items()
            if _has_layers(value) or _is_called(_MODEL, place) or not all(map(_is_number, _tensors(value)))
        }
        self.found = likely or possible
        """The outermost modules and dicts of tensors, by their dotted places."""

    def is_beyond_doubt(self, place: str) -> bool:
        """Whether the only set that was found is the model. It may be in a form that no search knows."""
        value = self.found[place]
        if value is self._root or _is_called(_MODEL, place):
            return True
        others = left_out(data_in(self._root), value, *self._optimizers).values()
        return sum(_size(item.node) for item in others) <= sum(_size(i.node) for i in data_in(value).values())

    def _holders(self) -> dict[str, Value]:
        """Find the outermost modules, and each dict outside them that has a tensor among its own entries."""
        found: dict[str, Value] = {}
        seen: set[Node] = set()
        pending = [("", self._root)]
        while pending:
            place, value = pending.pop()
            if not isinstance(value, Node) or value in seen:
                continue
            seen.add(value)
            if state_dicts.is_module(value):
                if data_in(value):
                    found[place[1:] or ROOT] = value
                continue
            inner = dict(state_dicts.members(value))
            if "param_groups" in inner or ("state" in inner and "optim" in place.lower()):
                self._optimizers.append(value)
                continue
            if _tensors(value):
                found[place[1:] or ROOT] = value
                inner.pop(state_dicts.OTHER_TENSORS, None)
            if not state_dicts.is_state_dict(value):
                pending += [(f"{place}.{name}"[-1000:], item) for name, item in reversed(list(inner.items()))]
        return found


def _tensors(value: Value) -> list[Value]:
    return [item for _, item in value.entries if is_tensor(item)] if isinstance(value, Keyed) else []


def _has_layers(value: Value) -> bool:
    """Whether it is a module, or a dict that torch made from one, or has keys such as a layer gives."""
    if state_dicts.is_module(value) or "_metadata" in fields(value):
        return True
    named = [(key, item) for key, item in value.entries if isinstance(key, str) and is_tensor(item)]
    if state_dicts.is_state_dict(value):
        return any(_is_called(_PARAMETER, key) for key, _ in named)
    # Beside other values, `class_weight` is more likely a setting of the loss than a layer's tensor.
    return any(key.rpartition(".")[2] in ("weight", "bias") for key, _ in named)


def _is_stray(place: str, value: Value) -> bool:
    """Whether a dict has only scores, counters and the states of random generators."""
    if _is_called(_SCORE, place) or _is_called(_BOOKKEEPING, place):
        return True
    named = [(str(key), as_tensor(unwrapped(item))) for key, item in value.entries if is_tensor(item)]
    if _is_called(_MODEL, place):
        return all(_is_called(_SCORE, key) for key, _ in named)
    is_all = place == ROOT and len(named) == len(value.entries)
    return all(
        _is_called(_SCORE, key)
        or (not is_all and tensor and (not tensor.shape or _is_random_state(tensor.call)))
        for key, tensor in named
    )


def _is_called(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, name[-200:].lower()) is not None


def _is_number(value: Value) -> bool:
    tensor = as_tensor(unwrapped(value))
    return tensor is not None and (tensor.numel <= 1 or _is_random_state(tensor.call))


def _is_random_state(value: Value) -> bool:
    tensor = as_tensor(value)
    return tensor is not None and tensor.dtype == "uint8" and len(tensor.shape) == 1


def _size(value: Value) -> int:
    """Count the items of a tensor that could be a weight."""
    tensor = as_tensor(value)
    return tensor.numel if tensor and not _is_number(value) else 0
