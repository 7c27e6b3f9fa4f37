"""Streams the values of a tensor from the boxes that it was cut into."""

from __future__ import annotations

import functools
import itertools
import operator
from typing import Any, Iterator, NamedTuple, Sequence, Tuple

from xcompat.formats.checksums import combined_crc, fastest_crc32
from xcompat.formats.io.blobs import CHUNK, Blob, Buffer, Mismatch, crc_of
from xcompat.formats.model.transcode import ARRAY_CODES

Shape = Tuple[int, ...]
# Shorter runs of items than this are copied by column, because a slice for each run would cost more.
_SHORT_RUN = 32


class Box(NamedTuple):
    """A part of a tensor that is not empty."""

    offsets: Shape
    shape: Shape
    values: Blob
    """Its items in row-major order, little-endian."""
    storage: Blob
    """The bytes that `values` is read from, with the CRC that their file records."""


def count(shape: Sequence[int]) -> int:
    """Return the number of items in a tensor of this shape."""
    return functools.reduce(operator.mul, shape, 1)


class Joined(Blob):
    """The row-major bytes of a tensor that `boxes` cover exactly. Streaming it verifies their CRCs."""

    def __init__(self, shape: Shape, item_size: int, boxes: Sequence[Box]) -> None:
        super().__init__(count(shape) * item_size)
        # The bytes of an item are one more dimension, so that all else can count in bytes.
        self._shape = (*shape, item_size)
        self._boxes = sorted(
            (box._replace(offsets=(*box.offsets, 0), shape=(*box.shape, item_size)) for box in boxes),
            key=lambda box: box.offsets,
        )
        is_stacked = all(
            box.shape[1:] == self._shape[1:] and box.values is box.storage for box in self._boxes
        )
        if is_stacked and all(box.storage.crc is not None for box in boxes):
            # The CRC of the whole follows from those of its parts, so one pass verifies and copies them.
            self.crc = 0
            for box in self._boxes:
                self.crc = combined_crc(self.crc, box.storage.crc or 0, box.storage.size)

    def chunks(self) -> Iterator[Buffer]:
        # Each box is read from its start to its end, since a block's share of a box is one range of it.
        crcs = dict.fromkeys((box.storage for box in self._boxes if box.values is box.storage), 0)
        verifies = self.crc is None
        for storage in {box.storage for box in self._boxes} - crcs.keys():
            if storage.crc is not None and crc_of(storage) != storage.crc:
                raise Mismatch(storage)
        for offsets, shape in self._blocks(0, self.size):
            yield self._block(offsets, shape, crcs if verifies else {})
        for storage, crc in crcs.items():
            if verifies and storage.crc not in (None, crc):
                raise Mismatch(storage)

    def _read(self, start: int, length: int) -> bytes:
        unit = self._shape[-1]
        first, end = start // unit * unit, -(-(start + length) // unit) * unit
        data = b"".join(self._block(offsets, shape, {}) for offsets, shape in self._blocks(first, end))
        return data[start - first :][:length]

    def _blocks(self, start: int, end: int) -> Iterator[tuple[Shape, Shape]]:
        """Cut a range of whole items into boxes of at most `CHUNK` bytes, each of which is one range."""
        steps = _steps(self._shape)
        while start < end:
            most = min(end - start, CHUNK)
            axis = next(n for n, step in enumerate(steps) if step <= most and start % step == 0)
            offsets = tuple(start // step % length for step, length in zip(steps, self._shape))
            rows = min(most // steps[axis], self._shape[axis] - offsets[axis])
            yield offsets, (*[1] * axis, rows, *self._shape[axis + 1 :])
            start += rows * steps[axis]

    def _block(self, offsets: Shape, shape: Shape, crcs: dict[Blob, int]) -> Buffer:
        """Gather one block, and add what is read to the running `crcs` of its storages."""
        block = None
        for box in self._boxes:
            if box.offsets[0] >= offsets[0] + shape[0]:
                break
            if box.offsets[0] + box.shape[0] <= offsets[0]:
                continue
            corner = tuple(map(max, offsets, box.offsets))
            ends = map(min, map(operator.add, offsets, shape), map(operator.add, box.offsets, box.shape))
            share = tuple(map(operator.sub, ends, corner))
            if min(share) <= 0:
                continue
            data = box.values.read(_position(corner, box.offsets, box.shape), count(share))
            if box.values in crcs:
                crcs[box.values] = fastest_crc32()(data, crcs[box.values])
            if share == shape:
                return data
            block = block or memoryview(bytearray(count(shape)))
            _scatter(data, share, block, shape, _position(corner, offsets, shape))
        assert block is not None
        return block


def _steps(shape: Shape) -> list[int]:
    return [count(shape[axis + 1 :]) for axis in range(len(shape))]


def _position(corner: Shape, origin: Shape, shape: Shape) -> int:
    """Return the place of `corner` among the bytes of a box that starts at `origin`."""
    return sum((at - start) * step for at, start, step in zip(corner, origin, _steps(shape)))


def _scatter(data: bytes, share: Shape, block: memoryview, shape: Shape, start: int) -> None:
    """Copy the box `share` into `block`, which has `shape`, with its first byte at `start`."""
    axis = max(number for number in range(len(shape)) if share[number] != shape[number])
    run, steps = count(share[axis:]), _steps(shape)
    if axis == 0:
        block[start : start + run] = data
        return
    rows, step, word = share[axis - 1], steps[axis - 1], min(shape[-1], 8)
    for number, index in enumerate(itertools.product(*map(range, share[: axis - 1]))):
        first = start + sum(map(operator.mul, index, steps))
        source = memoryview(data)[number * rows * run : (number + 1) * rows * run]
        target = block[first : first + (rows - 1) * step + run]
        if run < _SHORT_RUN * word and run < rows * word:
            code: Any = ARRAY_CODES[word]
            source, target = source.cast(code), target.cast(code)
            for column in range(run // word):
                target[column :: step // word] = source[column :: run // word]
        else:
            for to, at in zip(range(0, rows * step, step), range(0, rows * run, run)):
                target[to : to + run] = source[at : at + run]
