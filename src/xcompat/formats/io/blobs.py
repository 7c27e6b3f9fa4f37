"""Defines the kinds of `Blob`, and opens a path, bytes or a file object as one."""

from __future__ import annotations

import io
import os
import zlib
from typing import IO, TYPE_CHECKING, Any, Iterable, Iterator, Union, cast

from xcompat.errors import ReadFailed, UsageError
from xcompat.formats import damage, limits
from xcompat.formats.io.crc import crc32

if TYPE_CHECKING:
    from xcompat.formats.io.local import LocalFile

Buffer = Union[bytes, bytearray, memoryview]

CHUNK = 1 << 20
"""A multiple of every item size, and small enough to stay in cache between a checksum and a write."""
_READ_AHEAD = 1 << 10


class Blob:
    """A sequence of bytes that is read in ranges or streamed, and only when it is needed."""

    __slots__ = ("crc", "size")

    def __init__(self, size: int, crc: int | None = None) -> None:
        self.size = size
        self.crc = crc
        """The CRC-32 that the file records for these bytes, if it records one."""

    def read(self, start: int = 0, length: int | None = None) -> bytes:
        """Return `length` bytes from `start`, or fewer if the blob ends first."""
        rest = self.size - start
        length = rest if length is None or length > rest else length
        return self._read(start, length) if length > 0 else b""

    def chunks(self) -> Iterator[Buffer]:
        """Yield all the bytes in pieces of `CHUNK`. The last piece may be shorter."""
        for start in range(0, self.size, CHUNK):
            yield self.read(start, CHUNK)

    def render(self) -> bytes:
        """Return all the bytes as `chunks` gives them: verified, and with any checksums filled in."""
        return b"".join(self.chunks())

    def require_small(self, what: str) -> None:
        """Refuse a blob that is too large to be held in memory. `what` names the blob in the error."""
        if self.size > limits.MAX_PICKLE_BYTES:
            raise damage.past_limit(f"{what} has {self.size:,} bytes", limits.MAX_PICKLE_BYTES)

    def _read(self, start: int, length: int) -> bytes:
        raise NotImplementedError


class Memory(Blob):
    __slots__ = ("_data",)

    def __init__(self, data: Buffer) -> None:
        self.size, self.crc, self._data = len(data), None, data

    def read(self, start: int = 0, length: int | None = None) -> bytes:
        return bytes(self._data[start : None if length is None else start + max(length, 0)])

    def render(self) -> bytes:
        return bytes(self._data)


class FileBlob(Blob):
    """A local file, or a seekable binary stream from its position to its end. Threads may share it."""

    def __init__(self, stream: IO[bytes] | LocalFile, descriptor: int | None = None) -> None:
        from xcompat.formats.io.local import LocalFile, SharedStream

        self._file = stream if isinstance(stream, LocalFile) else SharedStream(stream, descriptor)
        super().__init__(self._file.size)
        self._last = (0, b"")

    def read(self, start: int = 0, length: int | None = None) -> bytes:
        """A run of small reads that lie close together fetches more and more ahead."""
        first, data = self._last
        at = start - first
        if length is None or not 0 <= length <= _READ_AHEAD:
            return super().read(start, length)
        if at < 0 or at + length > len(data):
            ahead = min(2 * len(data), CHUNK // 16) if 0 <= at <= len(data) + _READ_AHEAD else 0
            at, data = 0, super().read(start, length + ahead)
            self._last = start, data
        return data[at : at + length]

    def _read(self, start: int, length: int) -> bytes:
        data = b""
        while len(data) < length:
            try:
                more = self._file.read_at(start + len(data), length - len(data))
            except OSError as error:
                cause = f"cannot read the file at byte {start + len(data):,}: {error.strerror or error}"
                raise ReadFailed(cause, "check the disk or the mount that holds it") from error
            if not more:
                from xcompat.formats.io import pins

                raise pins.changed(self._file.name)
            data += more
        return data


class RemoteBlob(Blob):
    """A file at a URL. A small read fetches a little more, because the next one is often right behind it."""

    def __init__(self, url: str) -> None:
        from xcompat.formats.io import paths

        self._file = paths.remote().RemoteFile(url)
        super().__init__(self._file.size)
        self._last = (0, b"")

    def _read(self, start: int, length: int) -> bytes:
        first, data = self._last
        if not first <= start <= first + len(data) - length:
            # A request costs much more than its bytes, so each one of a long run of reads asks for more.
            is_streaming = length >= CHUNK // 16 and first <= start <= first + len(data)
            ahead = min(2 * len(data), 16 * CHUNK) if is_streaming else _READ_AHEAD
            first, data = start, self._file.read_at(start, min(max(length, ahead), self.size - start))
            self._last = first, data
        return data[start - first : start - first + length]


class Slice(Blob):
    __slots__ = ("base", "start")

    def __init__(self, base: Blob, start: int, size: int, crc: int | None = None) -> None:
        self.size = size
        self.crc = crc
        self.base = base
        self.start = start

    def read(self, start: int = 0, length: int | None = None) -> bytes:
        rest = self.size - start
        length = rest if length is None or length > rest else length
        return self.base.read(self.start + start, length) if length > 0 else b""

    def render(self) -> bytes:
        return self.base.read(self.start, self.size)


class Deflated(Blob):
    """A deflated zip member. Reading forwards is cheap; reading backwards starts again."""

    def __init__(self, name: str, packed: Blob, size: int, crc: int | None) -> None:
        super().__init__(size, crc)
        self.name = name
        self.packed = packed
        self._rest: Iterator[bytes] | None = None
        self._held = b""
        self._position = 0

    def require_small(self, what: str) -> None:
        allowed = max(limits.EXPANSION_FLOOR, self.packed.size * limits.MAX_EXPANSION)
        if self.size > allowed:
            cause = f"{what} expands from {self.packed.size:,} to {self.size:,} bytes"
            raise damage.past_limit(cause, allowed)
        super().require_small(what)

    def chunks(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        packed = self.packed.chunks()
        for start in range(0, self.size, CHUNK):
            wanted = min(CHUNK, self.size - start)
            chunk = b""
            while len(chunk) < wanted:
                fed = inflater.unconsumed_tail or next(packed, b"")
                try:
                    more = inflater.decompress(fed, wanted - len(chunk))
                except zlib.error as error:
                    raise damage.corrupt(f"the member {self.name} does not inflate ({error})") from None
                if not more and (inflater.eof or not fed):
                    raise damage.corrupt(f"the member {self.name} inflates to less than its stated size")
                chunk += more
            yield chunk

    def _read(self, start: int, length: int) -> bytes:
        rest, self._rest = self._rest, None
        is_streamed = rest is not None or length >= 1 << 16
        if rest is None or start < self._position:
            rest, self._held, self._position = self.chunks(), b"", 0
        pieces = []
        while True:
            pieces.append(self._held[max(start - self._position, 0) : start + length - self._position])
            if self._position + len(self._held) >= start + length:
                break
            self._position += len(self._held)
            self._held = next(rest)
        # An archive has many members, so only one that is large and unfinished keeps its inflater.
        if self.size > CHUNK and is_streamed and start + length < self.size:
            self._rest = rest
        else:
            self._held = b""
        return b"".join(pieces)


EMPTY = Memory(b"")


class Mismatch(Exception):
    """A blob that was being copied turned out not to match its CRC."""

    def __init__(self, blob: Blob) -> None:
        self.blob = blob


def checked_chunks(blob: Blob) -> Iterator[Buffer]:
    """Yield the chunks of `blob`, and then raise `Mismatch` if they do not match its recorded CRC."""
    crc = 0
    for chunk in blob.chunks():
        if blob.crc is not None:
            crc = crc32(chunk, crc)
        yield chunk
    if blob.crc not in (None, crc):
        raise Mismatch(blob)


def in_chunks(pieces: Iterable[Buffer]) -> Iterator[bytes]:
    """Cut and join `pieces`, so that each but the last has the size `CHUNK`."""
    held = b""
    for piece in pieces:
        held += piece
        whole = len(held) // CHUNK * CHUNK
        yield from (held[start : start + CHUNK] for start in range(0, whole, CHUNK))
        held = held[whole:]
    if held:
        yield held


def crc_of(blob: Blob) -> int:
    """Compute the CRC-32 of a blob."""
    if blob.size <= _READ_AHEAD:
        return zlib.crc32(blob.read())
    crc = 0
    for chunk in blob.chunks():
        crc = crc32(chunk, crc)
    return crc


Source = Union[str, "os.PathLike[str]", bytes, bytearray, memoryview, IO[bytes], Blob]


def open_source(source: Any) -> tuple[Blob, IO[bytes] | None]:
    """Return the blob, and what was opened for it, if anything. The caller closes that, and never reads it.

    A file is pinned: if it changes, reading the blob raises `InputChanged`.
    """
    from xcompat.formats.io import paths
    from xcompat.formats.io.local import LocalFile

    if isinstance(source, Blob):
        return source, None
    if isinstance(source, (bytes, bytearray, memoryview)):
        return Memory(source), None
    if isinstance(source, str) and paths.is_url(source):
        return RemoteBlob(source), None
    if isinstance(source, (str, os.PathLike)):
        file = LocalFile(os.fsdecode(source))
        return FileBlob(file), cast("IO[bytes]", file)
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        cause = f"cannot read a checkpoint from a {type(source).__name__}"
        raise UsageError(cause, "pass a path, bytes, or a file opened in binary mode")
    try:
        # Use the descriptor only for a plain file. A gzip file has one too, but it holds other bytes.
        is_plain = type(getattr(source, "raw", source)) is io.FileIO and not source.writable()
        return FileBlob(source, source.fileno() if is_plain else None), None
    except (AttributeError, OSError, ValueError) as error:
        cause = f"cannot seek in this file object ({error})"
        raise UsageError(cause, "read it into an io.BytesIO first") from error
