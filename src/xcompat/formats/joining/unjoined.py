"""Stands in for a value that cannot be joined, so that it stops only a command that needs that value.

Ranks often save a little state of their own, such as that of a random generator, beside the weights.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple

from xcompat.errors import CannotConvert
from xcompat.formats.io.blobs import Blob, Buffer
from xcompat.formats.joining.interleaving import Shape, count
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import Call
from xcompat.formats.model.tensors import make_tensor

SAME_SAVE = "take all the files from one save, or leave this value out with --weights PLACE"
BY_TORCH = "load it with torch and save its full_tensor(), or leave it out with --weights PLACE"


class Unjoinable(CannotConvert):
    """One value of a sharded checkpoint has no single whole."""


class FirstCopy(NamedTuple):
    """The first rank's values of a tensor that is not sharded, and that differs from rank to rank."""

    name: str
    values: Blob


class _Refusing(Blob):
    """It can be sampled, as the rules do, but it cannot be copied."""

    def __init__(self, size: int, error: Unjoinable, is_tensor: bool, first: FirstCopy | None = None) -> None:
        super().__init__(size)
        self.is_tensor = is_tensor
        self.error = error
        self.first = first

    def chunks(self) -> Iterator[Buffer]:
        raise self.error

    def _read(self, start: int, length: int) -> bytes:
        return bytes(length)


def stand_in(
    name: str,
    error: Unjoinable,
    dtype: str | None = None,
    shape: Shape | None = None,
    first: FirstCopy | None = None,
) -> Call:
    """Make a tensor that takes the place of the value `name`, and raises `error` if it is written."""
    named = Unjoinable(f"{name[:200] or 'the saved object'} cannot be joined: {error.cause}", error.fix)
    if (
        dtype not in ITEM_SIZES
        or shape is None
        or not 0 < count(shape) < 1 << 40
        or min(shape, default=1) < 0
    ):
        return make_tensor("uint8", (1,), _Refusing(1, named, is_tensor=False))
    assert dtype
    return make_tensor(
        dtype, shape, _Refusing(count(shape) * ITEM_SIZES[dtype], named, is_tensor=True, first=first)
    )


def is_made_up(data: Blob) -> bool:
    """Whether this is the data of a stand-in whose dtype and shape are not those of a saved tensor."""
    return isinstance(data, _Refusing) and not data.is_tensor


def take_first_copies(checkpoint: Checkpoint) -> list[str]:
    """Give each stand-in that has a first rank's copy those values, and list their names."""
    taken = []
    for storage in checkpoint.storages:
        if isinstance(storage.data, _Refusing) and storage.data.first:
            taken.append(storage.data.first.name)
            storage.data = storage.data.first.values
    return taken


def require_joined(checkpoint: Checkpoint) -> None:
    """Raise `CannotConvert` if the checkpoint still holds a value that could not be joined."""
    errors = [item.data.error for item in checkpoint.storages if isinstance(item.data, _Refusing)]
    if len(errors) > 1:
        raise Unjoinable(f"{errors[0].cause} (and {len(errors) - 1:,} more cannot be joined)", errors[0].fix)
    if errors:
        raise errors[0]
