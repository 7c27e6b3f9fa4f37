"""Streams the values of a tensor from the boxes that it was cut into."""

from __future__ import annotations

from operator import add, mul, sub
from typing import Iterator, NamedTuple, Sequence

from xcompat.formats.checksums import combined_crc
from xcompat.formats.io.blobs import CHUNK, Blob, Buffer, Mismatch, crc_of
from xcompat.formats.io.crc import crc32
from xcompat.formats.joining.interleaving import Shape, count, interleaved, steps_of


class Box(NamedTuple):
    """A part of a tensor that is not empty."""

    offsets: Shape
    shape: Shape
    values: Blob
    """Its items in row-major order, little-endian."""
    storage: Blob
    """The bytes that `values` is read from, with the CRC that their file records."""


class Joined(Blob):
    """The row-major bytes of a tensor that `boxes` cover exactly. Streaming it verifies their CRCs."""

    def __init__(self, shape: Shape, item_size: int, boxes: Sequence[Box]) -> None:
        super().__init__(count(shape) * item_size)
        # A dimension that no box cuts is folded into the one before it, and the last one counts in bytes.
        # That leaves one dimension of a tensor that is cut by rows, and two of most others.
        cut = [axis for axis in range(1, len(shape)) if any(box.shape[axis] != shape[axis] for box in boxes)]
        spans = list(zip([0, *cut], [*cut, len(shape) + 1]))

        def folded(sizes: Shape) -> Shape:
            return tuple(count((*sizes, item_size)[first:end]) for first, end in spans)

        def corner(offsets: Shape) -> Shape:
            return tuple((*offsets, 0)[a] * count((*shape, item_size)[a + 1 : end]) for a, end in spans)

        self._shape = folded(shape)
        self._boxes = sorted(
            (box._replace(offsets=corner(box.offsets), shape=folded(box.shape)) for box in boxes),
            key=lambda box: box.offsets,
        )
        if not cut and all(box.values is box.storage and box.storage.crc is not None for box in boxes):
            # The CRC of the whole follows from those of its parts, so one pass verifies and copies them.
            self.crc = 0
            for box in self._boxes:
                self.crc = combined_crc(self.crc, box.storage.crc or 0, box.storage.size)

    def chunks(self) -> Iterator[Buffer]:
        # Each box is read from its start to its end, since a block's share of a box is one range of it.
        summed = [box for box in self._boxes if self.crc is None and box.storage.crc is not None]
        crcs = {box.storage: 0 for box in summed if box.values is box.storage}
        for storage in {box.storage for box in summed} - crcs.keys():
            if crc_of(storage) != storage.crc:
                raise Mismatch(storage)
        for offsets, shape in self._blocks(0, self.size):
            yield self._block(offsets, shape, crcs)
        for storage, crc in crcs.items():
            if storage.crc != crc:
                raise Mismatch(storage)

    def _read(self, start: int, length: int) -> bytes:
        return b"".join(self._block(*block, {}) for block in self._blocks(start, start + length))

    def _blocks(self, start: int, end: int) -> Iterator[tuple[Shape, Shape]]:
        """Cut a range of bytes into boxes of at most `CHUNK` bytes, each of which is one range."""
        steps = steps_of(self._shape)
        while start < end:
            most = min(end - start, CHUNK)
            axis = next(n for n, step in enumerate(steps) if step <= most and start % step == 0)
            offsets = tuple(start // step % length for step, length in zip(steps, self._shape))
            rows = min(most // steps[axis], self._shape[axis] - offsets[axis])
            yield offsets, (*[1] * axis, rows, *self._shape[axis + 1 :])
            start += rows * steps[axis]

    def _block(self, offsets: Shape, shape: Shape, crcs: dict[Blob, int]) -> bytes:
        """Gather one block, and add what is read to the running `crcs` of its storages."""
        ends = tuple(map(add, offsets, shape))
        parts, shares = [], []
        for box in self._boxes:
            if box.offsets[0] >= ends[0]:
                break
            if box.offsets[0] + box.shape[0] <= offsets[0]:
                continue
            corner = tuple(map(max, offsets, box.offsets))
            share = tuple(map(sub, map(min, ends, map(add, box.offsets, box.shape)), corner))
            if min(share) <= 0:
                continue
            start = sum(map(mul, map(sub, corner, box.offsets), steps_of(box.shape)))
            parts.append(box.values.read(start, count(share)))
            shares.append((tuple(map(sub, corner, offsets)), share))
            if box.values in crcs:
                crcs[box.values] = crc32(parts[-1], crcs[box.values])
        return interleaved(parts, tuple(shares), shape)
