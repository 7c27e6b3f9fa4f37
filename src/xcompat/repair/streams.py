"""An image as a file object, so that torch.load reads a converted file that is never held whole."""

from __future__ import annotations

import io
import os
from typing import Any

from xcompat.formats.blobs import CHUNK, Blob


class _Reader(io.RawIOBase):
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = (
            offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._blob.size}[whence]
        )
        if position < 0:
            raise OSError("cannot seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        """torch hands over a storage's own memory."""
        target = memoryview(buffer).cast("B")
        length = max(min(len(target), self._blob.size - self._position), 0)
        for start in range(0, length, CHUNK):
            end = min(start + CHUNK, length)
            target[start:end] = self._blob.read(self._position + start, end - start)
        self._position += length
        return length


def as_stream(blob: Blob) -> io.BufferedReader:
    return io.BufferedReader(_Reader(blob))
