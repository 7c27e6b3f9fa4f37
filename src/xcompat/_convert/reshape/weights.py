"""`--weights`: keeps only one state dict of a file."""

from __future__ import annotations

import re
from typing import Iterator

from xcompat._convert.reshape.choosing import Survey
from xcompat._convert.reshape.losses import at_each
from xcompat._convert.results import Change
from xcompat._util.text import counted, inline, nearest
from xcompat.errors import CannotConvert, UsageError
from xcompat.formats.model import arrays, inventory, state_dicts
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Dict, Keyed, Node, Value
from xcompat.formats.model.tensors import is_tensor, tensor_state, unwrapped
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import call, fields
from xcompat.reason_codes import ReasonCode

_LISTED = 20
HOOKS_UNSEEN = (
    "a class's own state_dict hooks, overrides and extra state are code, so they could not be applied"
)
_FROZEN = "the weights are constants of the model's code, so they are named as the code names them"
_LOST = Change(
    ReasonCode.TENSOR_LOST,
    "it lies within the chosen weights, and a state dict has no place for it",
    loss="its values are dropped",
)
_LEFT_OUT = Change(ReasonCode.WEIGHTS, "it is not part of the state dict", loss="its values are left out")


def take_weights(checkpoint: Checkpoint, place: str | bool) -> tuple[Call, list[Change], list[str]]:
    """Return the state dict at `place`, the changes, and any notes. With True, the file must hold only one.

    The losses with the code `weights` are those that the caller asks for. Any other one needs consent.
    """
    root = checkpoint.root
    survey = Survey(root)
    if not isinstance(place, str):
        place = _only_place(survey)
    value = _resolve(root, place, survey.found)
    if state_dicts.is_module(value):
        weights, notes = state_dicts.state_dict_of(value), [HOOKS_UNSEEN]
    elif isinstance(value, Keyed) and any(is_tensor(item) for _, item in value.entries):
        weights, notes = _of_dict(value)
    else:
        raise UsageError(inline(f"{place} is neither a model nor a dict of tensors"), _choices(survey.found))
    losses = _losses(checkpoint, value, weights)
    weights.entries = [
        (key, arrays.plain_tensor(item, checkpoint.byteorder)) for key, item in weights.entries
    ]
    if any(str(key).startswith(state_dicts.CONSTANTS) for key, _ in weights.entries):
        notes.append(_FROZEN)
    message = f"only the state dict is kept, with {counted(len(weights.entries), 'key')}"
    kept = Change(ReasonCode.WEIGHTS, message, "" if value is root else place)
    if value is not root or len(weights.entries) != len(value.entries):
        kept = kept._replace(loss="all else is left out")
    return weights, [kept, *losses], notes


def _of_dict(value: Keyed) -> tuple[Call, list[str]]:
    weights, others = call("collections.OrderedDict"), []
    entries = []
    for key, item in value.entries:
        if state_dicts.belongs_in_state_dict(key, item):
            entries.append((key, unwrapped(item)))
        else:
            others.append("..." if isinstance(key, Node) else str(key)[:80])
    weights.entries = entries
    if "_metadata" in fields(value):  # It has the version of each layer.
        weights.state = Dict([("_metadata", fields(value)["_metadata"])])
    if not others:
        return weights, []
    return weights, [f"these entries are not tensors, and are left out: {', '.join(others[:_LISTED])}"]


def _losses(checkpoint: Checkpoint, chosen: Value, weights: Call) -> list[Change]:
    """Name the tensors and arrays that are not in `weights`."""
    everything = inventory.data_in(checkpoint.root, *checkpoint.strays)
    is_module = state_dicts.is_module(chosen)
    missing = inventory.left_out(everything, weights)
    if not missing:
        return []
    inside = inventory.data_in(chosen if is_module else Dict(chosen.entries))
    # A module leaves some of its tensors out of its state dict by design. One that a weight holds, such as
    # the scales of a quantized parameter, is part of that weight.
    lost = {
        key: place
        for key, place in missing.items()
        if key in inside and (not is_module or _is_attribute_of_tensor(inside[key]))
    }
    around = inventory.holders_of(
        place for key, place in everything.items() if key in lost or key not in missing
    )
    aside = [place for key, place in missing.items() if key not in lost]
    return [
        *at_each(_LOST, (place.path for place in lost.values())),
        *at_each(_LEFT_OUT, _outermost_names(aside, around)),
    ]


def _outermost_names(places: list[Place], around: set[Node]) -> Iterator[str]:
    """Name the largest parts that lie outside `around`: an optimizer, and not each of its tensors."""
    named: set[Place] = set()
    for place in places:
        outside = [outer for outer in inventory.chain(place) if outer.node not in around]
        if named.isdisjoint(outside):
            # A module's table of buffers, say, adds nothing to the name of the module.
            base = outside[-1].parent.path if outside[-1].parent else ""
            part = next((outer for outer in reversed(outside) if outer.path != base), place)
            named.add(part)
            yield part.path


def _is_attribute_of_tensor(place: Place) -> bool:
    return any(
        outer.parent and outer.node is tensor_state(outer.parent.node) for outer in inventory.chain(place)
    )


def _only_place(survey: Survey) -> str:
    found = survey.found
    if not found:
        fix = "`xcompat inspect` shows what it holds, and --weights PLACE takes any dict of tensors"
        raise CannotConvert("the file holds no model and no state dict", fix)
    if len(found) > 1:
        raise UsageError(f"the file holds {len(found):,} sets of weights", _choices(found))
    place = next(iter(found))
    if not survey.is_beyond_doubt(place):
        cause = f"{place} may not be the model, since most of the file's tensors lie elsewhere"
        raise UsageError(inline(cause), f"{_choices(found)}; or keep everything with --plain")
    return place


def _choices(found: dict[str, Value]) -> str:
    listed = [
        f"{name} ({counted(len(inventory.data_in(item)), 'tensor')})"
        for name, item in list(found.items())[:_LISTED]
    ]
    return inline(f"choose with --weights PLACE, from: {', '.join(listed)}") if listed else ""


def _resolve(root: Value, place: str, found: dict[str, Value]) -> Value:
    """Follow a place, written as `ema.module` or, as xcompat prints places, `["ema"].module`."""
    if place in found:
        return found[place]
    rest = re.sub(r"""\[\s*["']?(.*?)["']?\s*\]""", r".\1", place.strip()).strip(".")
    value = root
    while rest:
        inner = dict(state_dicts.members(value))
        # A key may have dots in it, so the longest name that fits is taken.
        name = max((name for name in inner if f"{rest}.".startswith(f"{name}.")), key=len, default=None)
        if name is None:
            guess = nearest(place, found)
            fix = inline(f"did you mean {guess}?") if guess else _choices(found)
            raise UsageError(inline(f"the file has nothing at {place}"), fix)
        value, rest = inner[name], rest[len(name) + 1 :]
    return value
