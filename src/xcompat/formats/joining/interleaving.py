"""Puts the boxes that tile a block of bytes into row-major order, with no Python step for each row."""

from __future__ import annotations

import array
import functools
import itertools
import math
import operator
import struct
from typing import Callable, Iterator, Sequence, Tuple

from xcompat.formats.model.transcode import ARRAY_CODES

Shape = Tuple[int, ...]
Shares = Tuple[Tuple[Shape, Shape], ...]
"""The first corner and the shape of each box."""

_SHORT_RUN = 40
"""Runs of fewer bytes are copied by column, because an object for each run would cost more."""


def count(shape: Sequence[int]) -> int:
    """Return the number of items in a tensor of this shape."""
    return functools.reduce(operator.mul, shape, 1)


@functools.lru_cache(maxsize=256)
def steps_of(shape: Shape) -> Shape:
    """Return the row-major strides of this shape."""
    return tuple(count(shape[axis + 1 :]) for axis in range(len(shape)))


def interleaved(parts: Sequence[bytes], shares: Shares, shape: Shape) -> bytes:
    """Return the block of this `shape`. `parts` has the bytes of its boxes, which are sorted by corner."""
    if all(share[1:] == shape[1:] for _, share in shares):
        return b"".join(parts)
    return _method(shares, shape)(parts)


@functools.lru_cache(maxsize=8)
def _method(shares: Shares, shape: Shape) -> Callable[[Sequence[bytes]], bytes]:
    """Choose and prepare a way to interleave. Most blocks of a tensor, and most layers, are cut alike."""
    runs = sum(count(share[:-1]) for _, share in shares)
    if count(shape) < runs * _SHORT_RUN:
        word = functools.reduce(math.gcd, (share[-1] for _, share in shares), 8)
        return functools.partial(_by_columns, shares, shape, word)
    cutters = [struct.Struct(f"{share[-1]}s" * count(share[:-1])).unpack for _, share in shares]
    starts = [start for box in shares for rows in _rows(*box, shape) for start in rows]
    in_order = operator.itemgetter(*sorted(range(runs), key=starts.__getitem__))

    def by_runs(parts: Sequence[bytes]) -> bytes:
        found: list[bytes] = []
        for cut, part in zip(cutters, parts):
            found += cut(part)
        return b"".join(in_order(found))

    return by_runs


def _rows(corner: Shape, share: Shape, shape: Shape) -> Iterator[range]:
    """Yield where in the block each run of a box starts, with one range for each matrix of the box."""
    steps = steps_of(shape)
    first = sum(map(operator.mul, corner, steps))
    for index in itertools.product(*map(range, share[:-2])):
        start = first + sum(map(operator.mul, index, steps))
        yield range(start, start + share[-2] * shape[-1], shape[-1])


def _by_columns(shares: Shares, shape: Shape, word: int, parts: Sequence[bytes]) -> bytes:
    block = array.array(ARRAY_CODES[word], [0]) * (count(shape) // word)
    for (corner, share), part in zip(shares, parts):
        width, size = share[-1] // word, share[-2] * share[-1]
        for number, rows in enumerate(_rows(corner, share, shape)):
            matrix = array.array(block.typecode, part[number * size : (number + 1) * size])
            first, last, step = rows.start // word, rows[-1] // word, rows.step // word
            for column in range(width):
                line = matrix[column::width] if width > 1 else matrix
                block[first + column : last + column + 1 : step] = line
    return block.tobytes()
