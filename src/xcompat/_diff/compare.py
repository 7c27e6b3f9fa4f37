"""Compares the leaves of two checkpoints."""

from __future__ import annotations

from typing import Any, Iterator, Mapping, NamedTuple

from xcompat._diff.leaves import Leaf
from xcompat._diff.values import largest_difference
from xcompat._util.text import inline
from xcompat.errors import NotACheckpoint
from xcompat.formats.io.blobs import Blob, Mismatch
from xcompat.reason_codes import ReasonCode


class Difference(NamedTuple):
    """One way in which one key differs."""

    key: str
    kind: str
    """`removed` (only the first has it), `added`, `shape`, `dtype` or `values`."""
    first: str | None = None
    """The shape, the dtype or the plain value in the first checkpoint, as text."""
    second: str | None = None
    largest: float | None = None
    """The largest absolute difference between the values of two tensors."""

    def __str__(self) -> str:
        what = " -> ".join(filter(None, (self.first, self.second)))
        if self.largest is not None:
            what = f"largest difference {self.largest:.6g}"
        return inline(f"{self.kind:<8} {self.key[:300]}  {what}")


def compare(
    ours: Mapping[str, Leaf], theirs: Mapping[str, Leaf], keys_only: bool
) -> tuple[list[Difference], int]:
    """Return the differences, and the number of keys that both have."""
    found = [Difference(key, "removed", _summary(leaf)) for key, leaf in _only_in(ours, theirs)]
    found += [Difference(key, "added", None, _summary(leaf)) for key, leaf in _only_in(theirs, ours)]
    common = [key for key in ours if key in theirs]
    verified: set[Blob] = set()
    for key in common:
        try:
            found += _compare(key, ours[key], theirs[key], None if keys_only else verified)
        except Mismatch:
            cause = inline(f"the tensor {key[:200]} does not match its checksum in one of the files")
            raise NotACheckpoint(ReasonCode.CORRUPT, cause, "`xcompat check` says in which") from None
    return found, sum(not ours[key].is_extra for key in common)


def _only_in(ours: Mapping[str, Leaf], theirs: Mapping[str, Leaf]) -> Iterator[tuple[str, Leaf]]:
    return ((key, leaf) for key, leaf in ours.items() if key not in theirs and not leaf.is_extra)


def _compare(key: str, ours: Leaf, theirs: Leaf, verified: set[Blob] | None) -> Iterator[Difference]:
    """Without `verified`, the values are not compared."""
    first, second = ours.tensor, theirs.tensor
    # Keys such as 0 and "0" have one dotted name, and an optimizer finds its state only under the first.
    if len(ours.key_types) == len(theirs.key_types) and ours.key_types != theirs.key_types:
        types = next(pair for pair in zip(ours.key_types, theirs.key_types) if pair[0] != pair[1])
        yield Difference(key, "dtype", f"key of type {types[0]}", f"key of type {types[1]}")
    if not (first and second):
        if first or second:
            yield Difference(key, "dtype", _summary(ours), _summary(theirs))
        elif verified is not None and not _is_same(ours.value, theirs.value):
            yield Difference(key, "values", _summary(ours), _summary(theirs))
        return
    if first.dtype != second.dtype:
        yield Difference(key, "dtype", first.dtype, second.dtype)
    if first.shape != second.shape:
        yield Difference(key, "shape", str(list(first.shape)), str(list(second.shape)))
    elif verified is not None:
        largest = largest_difference(ours, theirs, verified)
        if largest:
            yield Difference(key, "values", largest=largest)


def _is_same(first: Any, second: Any) -> bool:
    return bool(first == second or (first != first and second != second))


def _summary(leaf: Leaf) -> str:
    if leaf.tensor:
        return f"{leaf.tensor.dtype} {list(leaf.tensor.shape)}"
    return (
        "a huge number"
        if type(leaf.value) is int and leaf.value.bit_length() > 256
        else repr(leaf.value)[:80]
    )
