"""Reads an item of a distributed checkpoint that was saved with the extension `ZStandard`."""

from __future__ import annotations

from typing import Any, Dict, Iterator, Tuple

from xcompat.errors import UsageError
from xcompat.formats import damage
from xcompat.formats.io.blobs import CHUNK, Blob

_END = 1 << 13
"""So much of each end is kept. A torch.save file of one tensor has its pickle and its directory there."""
_MOST_OPEN = 64

OpenStreams = Dict[Blob, Tuple[int, bytes, Iterator[bytes]]]
"""The streams that are partly read, oldest first, with their positions and pieces. Each takes megabytes."""


class Decompressed(Blob):
    """The content of a zstd stream. Reading forwards is cheap; reading backwards starts again."""

    def __init__(self, packed: Blob, most: int, streams: OpenStreams) -> None:
        """Decompress it once, since only that tells its size. It may have up to `most` bytes."""
        super().__init__(0)
        self._packed, self._streams = packed, streams
        self._head = self._tail = b""
        for piece in self._pieces():
            self._head += piece[: _END - len(self._head)]
            self._tail = (self._tail + piece[-_END:])[-_END:]
            self.size += len(piece)
            if self.size > most:
                raise damage.past_limit("a compressed item expands too far", most)

    def _pieces(self) -> Iterator[bytes]:
        zstandard = _library()
        try:
            yield from zstandard.ZstdDecompressor().read_to_iter(_Reader(self._packed), write_size=CHUNK // 8)
        except zstandard.ZstdError as error:
            raise damage.corrupt(f"an item does not decompress ({error})", fix=damage.FRESH_COPY) from None

    def _read(self, start: int, length: int) -> bytes:
        end, tail_start = start + length, self.size - len(self._tail)
        if end <= len(self._head):
            return self._head[start:end]
        if start >= tail_start:
            return self._tail[start - tail_start : end - tail_start]
        position, piece, rest = self._streams.pop(self, (self.size, b"", iter(())))
        if start < position:
            position, piece, rest = 0, b"", self._pieces()
        found = [piece[start - position : end - position]]
        while position + len(piece) < end:
            position, piece = position + len(piece), next(rest)
            found.append(piece[max(start - position, 0) : end - position])
        if end < tail_start:
            self._streams[self] = position, piece, rest
            if len(self._streams) > _MOST_OPEN:
                del self._streams[next(iter(self._streams))]
        return b"".join(found)


class _Reader:
    def __init__(self, blob: Blob) -> None:
        self._blob, self._position = blob, 0

    def read(self, length: int) -> bytes:
        data = self._blob.read(self._position, length)
        self._position += len(data)
        return data


def _library() -> Any:
    try:
        import zstandard
    except ImportError:
        cause = (
            "this distributed checkpoint is compressed with zstd, and the package zstandard is not installed"
        )
        raise UsageError(cause, 'pip install "xcompat[zstd]"') from None
    return zstandard
