"""A file that is planned but not yet written.

It can be read like any other file, so a conversion is judged before any tensor's bytes are copied. Until it
is written, its checksums are zeros.
"""

from __future__ import annotations

import bisect
import zlib
from typing import Callable, Iterator

from xcompat.formats.io.blobs import CHUNK, Blob, Buffer, Memory, Mismatch, Slice, crc_of, in_chunks
from xcompat.formats.io.crc import crc32

_LARGE = CHUNK // 16


class Summed(Blob):
    """Content whose CRC the file records. `crc` is known once the content has been streamed."""

    __slots__ = ("content",)

    def __init__(self, content: Blob) -> None:
        self.size, self.crc, self.content = content.size, 0, content

    def render(self) -> bytes:
        data = self.content.render()
        self._accept(zlib.crc32(data))
        return data

    def chunks(self) -> Iterator[Buffer]:
        crc = 0
        for chunk in self.content.chunks():
            crc = crc32(chunk, crc)
            yield chunk
        self._accept(crc)

    def _accept(self, crc: int) -> None:
        if self.content.crc not in (None, crc):
            raise Mismatch(self.content)
        self.crc = crc

    def _read(self, start: int, length: int) -> bytes:
        return self.content.read(start, length)


class WithChecksums(Blob):
    """Bytes of a known length that contain CRCs, and so are rendered only when they are written."""

    __slots__ = ("_render", "_unsummed")

    def __init__(self, render: Callable[[], bytes], size: int | None = None) -> None:
        self._render = render
        self._unsummed = render() if size is None else b""
        self.size, self.crc = size or len(self._unsummed), None

    def render(self) -> bytes:
        return self._render()

    def chunks(self) -> Iterator[bytes]:
        yield self._render()

    def _read(self, start: int, length: int) -> bytes:
        self._unsummed = self._unsummed or self._render()
        return self._unsummed[start : start + length]


class PlannedFile(Blob):
    def __init__(self) -> None:
        super().__init__(0)
        self.parts: list[Blob] = []
        self.starts: list[int] = []
        self.ahead: WithChecksums | None = None
        """The first part, if it is a header that holds the CRCs of the content after it."""
        self.bare_ahead = b""
        """That header as it would be without the CRCs."""

    def add(self, part: Blob) -> None:
        if part.size:
            self.parts.append(part)
            self.starts.append(self.size)
            self.size += part.size

    def original(self, blob: Blob) -> Blob:
        """Return the blob that was planned, given the slice of this file that a reader found for it."""
        if type(blob) is Slice and blob.base is self and blob.size:
            part = self.parts[bisect.bisect_right(self.starts, blob.start) - 1]
            if isinstance(part, Summed) and part.content.size == blob.size:
                return part.content
        blob.crc = None
        return blob

    def sum_in_advance(self) -> None:
        """Compute the CRCs first, for a destination that cannot seek back to correct `ahead`."""
        for part in self.parts if self.ahead else ():
            if type(part) is Summed:
                part.crc = crc_of(part.content) if part.content.crc is None else part.content.crc

    def without_checksums(self) -> PlannedFile:
        """Return the same file with `bare_ahead` as its header, so that it can be written in one pass."""
        bare = PlannedFile()
        bare.add(Memory(self.bare_ahead))
        for part in self.parts[1:]:
            bare.add(part.content if type(part) is Summed else part)
        return bare

    def pieces(self) -> Iterator[Buffer]:
        """Yield the whole file, with small parts joined as a bytearray. Raises `Mismatch` on damage."""
        small = bytearray()
        for part in self.parts:
            is_large = part.size >= _LARGE
            if not is_large:
                small += part.render()
            if small and (is_large or len(small) >= CHUNK):
                yield small
                small = bytearray()
            if is_large:
                yield from part.chunks()
        if small:
            yield small

    def chunks(self) -> Iterator[Buffer]:
        """Stream the parts, since reading one that is recoded by ranges would do much of the work twice."""
        return in_chunks(self.pieces())

    def _read(self, start: int, length: int) -> bytes:
        index = bisect.bisect_right(self.starts, start) - 1
        first = self.parts[index].read(start - self.starts[index], length)
        if len(first) == length:
            return first
        pieces, length = [first], length - len(first)
        while length:
            index += 1
            pieces.append(self.parts[index].read(0, length))
            length -= len(pieces[-1])
        return b"".join(pieces)
