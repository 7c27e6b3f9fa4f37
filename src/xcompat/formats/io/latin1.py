"""Streams bytes to and from the text as which protocol 2 stores them: UTF-8, with one character a byte."""

from __future__ import annotations

import bisect
from typing import Callable, Iterator

from xcompat.formats import damage
from xcompat.formats.io.blobs import CHUNK, Blob, in_chunks


def as_text(data: Blob) -> Blob:
    """Return the text for `data`. This reads it once, to learn the size."""
    return _Recoded(data, lambda piece: piece.decode("latin1").encode(), b"")


def from_text(text: Blob) -> Blob:
    """Return the bytes that `text` stands for. This reads it once, and raises `NotACheckpoint` on damage."""
    return _Recoded(text, _decoded, b"\xc2\xc3")


def _decoded(piece: bytes) -> bytes:
    try:
        return piece.decode().encode("latin1")
    except UnicodeError:
        raise damage.corrupt("the bytes of a large value inside its pickle are unreadable") from None


class _Recoded(Blob):
    """The bytes of `base` after `recode`, piece by piece. No piece ends on a byte in `needs_next`."""

    def __init__(self, base: Blob, recode: Callable[[bytes], bytes], needs_next: bytes) -> None:
        super().__init__(0)
        self._base = base
        self._recode = recode
        self._bounds = [0]
        """Where each piece starts in `base`, and where the last one ends."""
        self._starts: list[int] = []
        """Where each piece starts once it is recoded."""
        while self._bounds[-1] < base.size:
            end = min(self._bounds[-1] + CHUNK, base.size)
            self._bounds.append(end + (base.read(end - 1, 1) in needs_next))
            self._starts.append(self.size)
            self.size += len(self._piece(len(self._starts) - 1))

    def chunks(self) -> Iterator[bytes]:
        return in_chunks(map(self._piece, range(len(self._starts))))

    def _read(self, start: int, length: int) -> bytes:
        first = bisect.bisect_right(self._starts, start) - 1
        pieces = map(self._piece, range(first, bisect.bisect_left(self._starts, start + length)))
        return b"".join(pieces)[start - self._starts[first] :][:length]

    def _piece(self, number: int) -> bytes:
        start, end = self._bounds[number : number + 2]
        return self._recode(self._base.read(start, end - start))
