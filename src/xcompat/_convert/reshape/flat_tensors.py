"""Fits a saved object to safetensors, which holds only dense tensors by name, and says what that changes."""

from __future__ import annotations

import collections
import json
import re
from typing import Iterator

from xcompat._convert.reshape.choosing import Survey
from xcompat._convert.reshape.losses import at_each
from xcompat._convert.results import Change, Refused
from xcompat.formats.containers.safetensors.tensors import TAGS
from xcompat.formats.model import inventory, state_dicts
from xcompat.formats.model.arrays import is_array, plain_tensor
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.expansion import Expansion
from xcompat.formats.model.nodes import Dict, List, Node, Tuple, Value
from xcompat.formats.model.tensors import Tensor, as_tensor, is_tensor, unwrapped
from xcompat.formats.model.values import as_mapping, fields
from xcompat.reason_codes import ReasonCode

WEIGHTS_INSTEAD = "take the state dict alone with --weights"
ZIP_INSTEAD = "write it as a .pt file, with --to zip"
_DEEPEST = 100
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHANGES = {
    ReasonCode.NESTED_KEYS: ("safetensors has no nesting", "nested keys are joined with dots"),
    ReasonCode.NOT_A_TENSOR: ("safetensors holds only tensors", "other values are dropped"),
    ReasonCode.TIED_TENSORS: ("safetensors cannot share memory, so each name gets its own copy", ""),
    ReasonCode.TENSOR_ATTRIBUTES: ("safetensors holds only values, so this becomes a plain tensor", ""),
}
_UNSUPPORTED = Change(
    ReasonCode.UNSUPPORTED_TENSOR,
    "safetensors cannot hold this kind of tensor",
    loss="its values are dropped",
)
_LIST = Change(ReasonCode.NOT_A_TENSOR, "this list or dict has no tensors", loss="its values are dropped")
_ARRAY = Change(
    ReasonCode.NOT_A_TENSOR,
    "safetensors holds no arrays, which --plain turns into tensors",
    loss="this array's values are dropped",
)
_ENCLOSED = Change(
    ReasonCode.NOT_A_TENSOR,
    "this tensor lies inside an object or an attribute, and has no key",
    loss="this tensor's values are dropped",
)


def flat_tensors(checkpoint: Checkpoint) -> tuple[dict[str, Tensor], list[Change]]:
    """Return the tensors by name, and the changes."""
    root = checkpoint.root
    if as_mapping(root) is None and not state_dicts.is_state_dict(root):
        fix = WEIGHTS_INSTEAD if Survey(root).found else "save a dict of tensors"
        raise Refused("safetensors holds a dict of tensors, and the saved object is not a dict", fix)
    found: dict[str, Tensor] = {}
    places: dict[ReasonCode, list[str]] = collections.defaultdict(list)
    spans: dict[Node, list[tuple[int, int]]] = collections.defaultdict(list)
    unsupported: dict[str, Value] = {}
    lists: list[str] = []
    kept: list[Value] = []
    for name, place, is_nested, value in _leaves(root):
        tensor = as_tensor(plain_tensor(value, checkpoint.byteorder))
        if not (tensor and _fits(tensor)):
            if is_tensor(value):
                unsupported[place] = value
            elif isinstance(value, Node) and _entries(value):  # --plain turns some arrays into lists.
                lists.append(place)
            elif not is_array(value):
                places[ReasonCode.NOT_A_TENSOR].append(place)
            continue
        if name in found or name == "__metadata__" or _SURROGATE.search(name):
            raise Refused(f"safetensors cannot give {place} the name {name[:200]!r}", ZIP_INSTEAD)
        found[name] = tensor
        kept.append(unwrapped(value))
        end = tensor.offset + sum((length - 1) * step for length, step in zip(tensor.shape, tensor.strides))
        is_tied = any(first <= end and tensor.offset <= last for first, last in spans[tensor.storage][-100:])
        spans[tensor.storage].append((tensor.offset, end))
        is_special = value.path.endswith(("_with_state", "_from_type", "_from_type_v2"))
        flags = {
            ReasonCode.NESTED_KEYS: is_nested,
            ReasonCode.TIED_TENSORS: is_tied,
            ReasonCode.TENSOR_ATTRIBUTES: is_special,
        }
        for code in filter(flags.get, flags):
            places[code].append(place)
    changes = [
        Change(code, _CHANGES[code][0], at[0], len(at), _CHANGES[code][1]) for code, at in places.items()
    ]
    everything = inventory.data_in(root, *checkpoint.strays)
    missing = inventory.left_out(everything, *kept, *unsupported.values()).values()
    return found, [
        *changes,
        *at_each(_UNSUPPORTED, unsupported),
        *at_each(_LIST, lists),
        *at_each(_ARRAY, (place.path for place in missing if is_array(place.node))),
        *at_each(_ENCLOSED, (place.path for place in missing if not is_array(place.node))),
    ]


def _fits(tensor: Tensor) -> bool:
    """A dict among the last arguments has the conj or neg bit, which the stored values do not show."""
    return tensor.dtype in TAGS and not any(type(arg) is Dict and arg.entries for arg in tensor.args[6:])


def _leaves(root: Value) -> Iterator[tuple[str, str, bool, Value]]:
    """Enter the dicts and lists that hold tensors. Yield each value's name, place, and if it is nested."""
    pending: list[tuple[tuple[Value, ...], Value]] = [
        ((key,), item) for key, item in reversed(_entries(root))
    ]
    holders, expansion = inventory.all_holders(root), Expansion()
    while pending:
        keys, value = pending.pop()
        inner = _entries(value) if isinstance(value, Node) and value in holders else []
        if inner:
            if len(keys) > _DEEPEST:
                raise Refused("the saved object is nested too deeply, or holds itself", WEIGHTS_INSTEAD)
            expansion.enter(value, len(inner))
            pending += [((*keys, key), item) for key, item in reversed(inner)]
            continue
        is_named = all(isinstance(key, (str, int)) for key in keys)
        place = "".join(f"[{json.dumps(key)[:200] if is_named else '...'}]" for key in keys)
        is_nested = len(keys) > 1 or not isinstance(keys[0], str)
        yield ".".join(map(str, keys)), place, is_nested, value if is_named else None


def _entries(value: Value) -> list[tuple[Value, Value]]:
    if isinstance(value, (List, Tuple)):
        return list(enumerate(value.items))
    if not (as_mapping(value) or state_dicts.is_state_dict(value)):
        return []
    # The tensors in this attribute are left out, and `flat_tensors` names them. Its lists must be named too.
    others = getattr(fields(value).get(state_dicts.OTHER_TENSORS), "entries", ())
    return [*value.entries, *(entry for entry in others if type(entry[1]) is List)]
