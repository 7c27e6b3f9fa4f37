"""Presents a `Blob` as a seekable binary file."""

from __future__ import annotations

import io
import os
from typing import Any

from xcompat.formats.io.blobs import CHUNK, Blob


class _BlobReader(io.RawIOBase):
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._blob.size}
        position = origins[whence] + offset
        if position < 0:
            raise OSError("cannot seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        # torch passes a storage's own memory, which can be large, so it is filled in chunks.
        target = memoryview(buffer).cast("B")
        length = max(min(len(target), self._blob.size - self._position), 0)
        for start in range(0, length, CHUNK):
            end = min(start + CHUNK, length)
            target[start:end] = self._blob.read(self._position + start, end - start)
        self._position += length
        return length


def as_stream(blob: Blob) -> io.BufferedReader:
    """Wrap `blob` in a file object, for code that reads files. It is never all in memory."""
    return io.BufferedReader(_BlobReader(blob))
