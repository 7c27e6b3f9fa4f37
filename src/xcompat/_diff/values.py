"""Finds the largest difference between the values of two tensors, as they stream."""

from __future__ import annotations

import array
import contextlib
import itertools
import math
import operator
import sys
from typing import Iterator, Sequence

from xcompat._diff.leaves import Leaf
from xcompat.errors import CannotConvert
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import Dict
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import Tensor
from xcompat.formats.model.transcode import WIDER, widened

_ITEMS = 1 << 17
# The `array` code for each dtype's numbers.
_CODES = {"float32": "f", "float64": "d", "complex64": "f", "complex128": "d", "int8": "b", "qint8": "b"}
_CODES.update(int16="h", int32="i", qint32="i", int64="q", uint16="H", uint32="I", uint64="Q")


def largest_difference(first: Leaf, second: Leaf, verified: set[Blob]) -> float:
    """Compare two tensors of one shape. The result is infinite where only one of them has a NaN."""
    assert first.tensor and second.tensor  # noqa: PT018
    kinds = [(tensor.dtype or "", _bits(tensor)) for tensor in (first.tensor, second.tensor)]
    if not all(dtype in ITEM_SIZES for dtype, _ in kinds):
        fix = "compare the rest with --keys-only"
        raise CannotConvert("a tensor has a dtype that xcompat does not know, so its values are unknown", fix)
    largest: float = 0
    # `zip` would leave the second stream unfinished, and a stream verifies its CRC at its end.
    for ours, theirs in itertools.zip_longest(
        _blocks(first, verified), _blocks(second, verified), fillvalue=b""
    ):
        if ours != theirs or kinds[0] != kinds[1]:
            largest = max(largest, _largest_gap(_numbers(*kinds[0], ours), _numbers(*kinds[1], theirs)))
    return largest


def _bits(tensor: Tensor) -> set[str]:
    """Return which of the bits `conj` and `neg` the tensor has. Its stored values do not show them."""
    tables = [arg for arg in tensor.args[6:] if type(arg) is Dict]
    return {key for table in tables for key, is_set in table.entries if is_set and key in ("conj", "neg")}


def _largest_gap(first: Sequence[complex], second: Sequence[complex]) -> float:
    with contextlib.suppress(OverflowError):
        gaps = list(map(abs, map(operator.sub, first, second)))
        if not math.isnan(sum(gaps)):
            return max(gaps, default=0)
    return max(map(_gap, first, second), default=0)


def _gap(first: complex, second: complex) -> float:
    """Compare the parts of complex numbers one by one, so that a NaN in one does not hide the other."""
    try:
        return math.hypot(_real_gap(first.real, second.real), _real_gap(first.imag, second.imag))
    except OverflowError:  # Python 3.7 raises where later versions give infinity.
        return math.inf


def _real_gap(first: float, second: float) -> float:
    if first == second or (math.isnan(first) and math.isnan(second)):
        return 0
    gap = abs(first - second)
    return math.inf if math.isnan(gap) else gap


def _blocks(leaf: Leaf, verified: set[Blob]) -> Iterator[bytes]:
    """Yield the tensor's bytes in blocks of the same number of items, whatever its dtype is."""
    assert leaf.tensor
    size = _ITEMS * ITEM_SIZES[leaf.tensor.dtype or ""]
    held = b""
    for chunk in Contiguous(leaf.tensor, leaf.byteorder, verified).chunks():
        held += chunk
        whole = len(held) // size * size
        yield from (held[start : start + size] for start in range(0, whole, size))
        held = held[whole:]
    yield held


def _numbers(dtype: str, bits: set[str], data: bytes) -> Sequence[complex]:
    """Decode little-endian items. A dtype without arithmetic is compared by its bytes."""
    if dtype not in _CODES and dtype in WIDER and dtype != "bool":
        dtype, data = WIDER[dtype][0], widened(dtype, WIDER[dtype][0], data)
    numbers = array.array(_CODES.get(dtype, "B"), data)
    if sys.byteorder == "big":
        numbers.byteswap()
    if dtype.startswith("complex"):
        imaginary = map(operator.neg, numbers[1::2]) if "conj" in bits else numbers[1::2]
        values: Sequence[complex] = list(map(complex, numbers[::2], imaginary))
    else:
        values = numbers
    return list(map(operator.neg, values)) if "neg" in bits else values
