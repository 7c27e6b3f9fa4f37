"""Reads a pickled `DTensor`: one rank's part of a tensor, and how the whole is spread over the ranks."""

from __future__ import annotations

from typing import NamedTuple

from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Collection, Global, Tuple, Value
from xcompat.formats.model.values import class_of, entries_of_state, fields, integers

PACKAGE = "torch.distributed."
_SPLITS = ("Shard", "_StridedShard", "Replicate")


class DTensor(NamedTuple):
    """What one rank saves of a `DTensor`."""

    shape: tuple[int, ...]
    """The shape of the whole tensor."""
    local: Value
    spec: dict[str, Value]
    """The attributes of its `DTensorSpec`."""
    placements: list[Value]

    @property
    def only_splits(self) -> bool:
        """Whether the local values are values of the whole. With `Partial`, the ranks' values are summed."""
        kinds = map(class_of, self.placements)
        return all(kind and kind.module.startswith(PACKAGE) and kind.name in _SPLITS for kind in kinds)


def as_dtensor(value: Value) -> DTensor | None:
    """Describe `value` if it is a `DTensor`, or one of a subclass."""
    if type(value) is not Call or [type(arg) for arg in value.args[:-1]] != [Global, Global, Tuple]:
        return None
    function, _, arguments, state = value.args
    if function.name != "_rebuild_wrapper_subclass" or len(arguments.items) < 3:
        return None
    held = entries_of_state(state)
    kind, spec = class_of(held.get("_spec")), fields(held.get("_spec"))
    shape, placements = integers(arguments.items[2]), spec.get("placements")
    if not (kind and kind.module.startswith(PACKAGE) and "_local_tensor" in held):
        return None
    if shape is None or not isinstance(placements, Collection):
        return None
    return DTensor(shape, held["_local_tensor"], spec, placements.items)


def is_mesh(value: Value) -> bool:
    """Whether `value` is a `DeviceMesh`. Its tensors hold the numbers of ranks, and none of a user's data."""
    kind = class_of(value)
    return kind is not None and kind.name == "DeviceMesh" and kind.module.startswith(PACKAGE)


def names_sharded_tensors(checkpoint: Checkpoint) -> bool:
    """Whether a file names the class of a `DTensor` or a `ShardedTensor`."""
    names = (name.name for name in checkpoint.globals if name.module.startswith(PACKAGE))
    return not {"DTensor", "ShardedTensor"}.isdisjoint(names)
