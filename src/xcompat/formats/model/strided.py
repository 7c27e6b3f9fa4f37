"""Streams the values of any strided tensor in row-major order, with a bounded amount of memory."""

from __future__ import annotations

import array
import itertools
from typing import Iterator, List, Tuple

from xcompat.formats import damage
from xcompat.formats.io.blobs import CHUNK, Blob, Buffer, Mismatch, Slice, checked_chunks, crc_of
from xcompat.formats.model.dtypes import word_size
from xcompat.formats.model.tensors import Tensor
from xcompat.formats.model.transcode import ARRAY_CODES, swapped

_BLOCK = 8 * CHUNK
# A read may cover this many times the bytes that it is for, because many small reads would cost more.
_WASTE, _PAGE = 8, 4096
_MOST_EXPANDED = 1 << 30

Dimensions = List[Tuple[int, int, int]]
"""Each dimension's length, its stride in the storage, and its stride in the output."""


class Contiguous(Blob):
    """A tensor's values as little-endian bytes, in row-major order.

    Streaming it verifies the CRC of the whole storage, unless the storage is in the shared set `verified`.
    """

    def __init__(self, tensor: Tensor, byteorder: str, verified: set[Blob]) -> None:
        if not tensor.fits_storage:
            raise damage.corrupt("a tensor reaches outside its storage", fix=damage.FRESH_COPY)
        super().__init__(tensor.nbytes or 0)
        self._data, self._verified = tensor.storage.data, verified
        if self.size > _MOST_EXPANDED + self._data.size:
            raise damage.past_limit(f"an expanded tensor would take {self.size:,} bytes", _MOST_EXPANDED)
        # Everything is counted in words, of which a complex item has two.
        self._word = word_size(tensor.dtype)
        words = (tensor.item_size or 1) // self._word
        self._offset = tensor.offset * words
        self._dimensions = _merged(
            [*zip(tensor.shape, (step * words for step in tensor.strides)), (words, 1)]
        )
        self._swaps = byteorder == "big" and self._word > 1

    @property
    def is_storage(self) -> bool:
        """Whether these are exactly the bytes of the tensor's storage."""
        is_dense = all(step == out for _, step, out in self._dimensions)
        return is_dense and self.size == self._data.size and not self._swaps

    def chunks(self) -> Iterator[Buffer]:
        is_dense = all(step == out for _, step, out in self._dimensions)
        pieces: Iterator[Buffer]
        if is_dense and self.size == self._data.size:
            pieces = checked_chunks(self._data)
        else:
            if self._data.crc is not None and self._data not in self._verified:
                if crc_of(self._data) != self._data.crc:
                    raise Mismatch(self._data)
                self._verified.add(self._data)
            dense = Slice(self._data, self._offset * self._word, self.size)
            pieces = (
                dense.chunks() if is_dense or not self.size else self._blocks(self._offset, self._dimensions)
            )
        return (swapped(self._word, bytes(piece)) for piece in pieces) if self._swaps else pieces

    def _read(self, start: int, length: int) -> bytes:
        first, end = start // self._word, -(-(start + length) // self._word)
        data = b"".join(self._range(self._offset, self._dimensions, first, end))
        if self._swaps:
            data = swapped(self._word, data)
        return data[start - first * self._word :][:length]

    def _range(self, offset: int, dimensions: Dimensions, first: int, end: int) -> Iterator[Buffer]:
        """Yield the words from `first` to `end` of the part of the output that `dimensions` describe."""
        if all(step == out for _, step, out in dimensions):
            yield self._data.read((offset + first) * self._word, (end - first) * self._word)
            return
        (_, step, out), *inner = dimensions
        while first < end:
            row, within = divmod(first, out)
            rows = 0 if within else (end - first) // out
            if rows:
                yield from self._blocks(offset + row * step, [(rows, step, out), *inner])
            else:
                yield from self._range(offset + row * step, inner, within, min(out, end - row * out))
            first = (row + max(rows, 1)) * out

    def _blocks(self, offset: int, dimensions: Dimensions) -> Iterator[Buffer]:
        """Cut the output into blocks along its first dimensions, and gather one block at a time."""
        (length, step, out), *inner = dimensions
        rows = _BLOCK // (out * self._word)
        for first in range(0, length, rows or 1):
            if not rows:
                yield from self._blocks(offset + first * step, inner)
                continue
            count = min(rows, length - first)
            block = array.array(ARRAY_CODES[self._word], bytes(self._word)) * (count * out)
            self._gather(block, 0, offset + first * step, [(count, step, out), *inner])
            whole = memoryview(block).cast("B")
            yield from (bytes(whole[start : start + CHUNK]) for start in range(0, len(whole), CHUNK))

    def _gather(self, block: array.array[int], at: int, offset: int, dimensions: Dimensions) -> None:
        """Copy a part of the tensor into `block`. A part that is spread too thinly is halved first."""
        span, count = 1, 1
        for length, step, _ in dimensions:
            span, count = span + (length - 1) * step, count * length
        if span * self._word > min(max(_WASTE * count * self._word, _PAGE), _BLOCK):
            index = max(range(len(dimensions)), key=lambda n: (dimensions[n][0] - 1) * dimensions[n][1])
            length, step, out = dimensions[index]
            for first, size in ((0, length // 2), (length // 2, length - length // 2)):
                part = [*dimensions[:index], (size, step, out), *dimensions[index + 1 :]]
                self._gather(block, at + first * out, offset + first * step, part)
            return
        source = array.array(block.typecode, self._data.read(offset * self._word, span * self._word))
        # Slices copy the longest dimension, and Python loops over the others.
        *others, (length, step, out) = sorted(dimensions)
        for indexes in itertools.product(*(range(size) for size, _, _ in others)):
            start = sum(index * other[1] for index, other in zip(indexes, others))
            end = at + sum(index * other[2] for index, other in zip(indexes, others))
            line = (
                source[start : start + (length - 1) * step + 1 : step]
                if step
                else source[start : start + 1] * length
            )
            block[end : end + (length - 1) * out + 1 : out] = line


def _merged(dimensions: list[tuple[int, int]]) -> Dimensions:
    """Drop the dimensions of length 1, join those that follow each other, and add the output's strides."""
    merged: Dimensions = []
    out = 1
    for length, step in reversed(dimensions):
        if merged and length != 1 and step == merged[0][0] * merged[0][1]:
            merged[0] = (merged[0][0] * length, *merged[0][1:])
        elif length != 1:
            merged.insert(0, (length, step, out))
        out *= length
    return merged
