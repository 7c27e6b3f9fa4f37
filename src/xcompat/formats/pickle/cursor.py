"""Reads a pickle through a sliding window, because nothing in a legacy file says where it ends."""

from __future__ import annotations

from xcompat.formats import damage, limits
from xcompat.formats.io.blobs import Blob, Deflated, Slice
from xcompat.formats.pickle.stack import Malformed

_WINDOW = 1 << 16
_FIRST_WINDOW = 1 << 10
# The most that an opcode with a one-byte length takes. With this much in the window, it needs no check.
_MARGIN = 260


class CutShort(Malformed):
    """The bytes end before the pickle does."""


class Cursor:
    def __init__(self, blob: Blob, start: int) -> None:
        self.blob = blob
        self.start = start
        """The size of the pickle is counted from here. Values that are left in place move it forward."""
        self.window = b""
        self.base = start
        """The offset of the window in the blob."""
        self.position = 0
        """The offset of the next byte in the window."""
        self.fetched = start
        self.safe = -1
        """The last position at which an opcode may start without a refill."""

    def refill(self) -> None:
        """Slide the window up to the position. At the blob's end, pad it with bytes that are not opcodes."""
        self.base += self.position
        if self.base >= self.blob.size:
            self.position = 0
            raise CutShort
        self.check_size(self.base)
        kept = self.window[self.position : self.position + max(self.fetched - self.base, 0)]
        length = _WINDOW if self.window else _FIRST_WINDOW
        self.window = kept + self.blob.read(self.base + len(kept), length)
        self.position, self.fetched = 0, self.base + len(self.window)
        if self.fetched < self.blob.size:
            self.safe = len(self.window) - _MARGIN
        else:
            self.safe = len(self.window) - 1
            self.window += b"\xff" * _MARGIN

    def check_size(self, end: int) -> None:
        if end - self.start > limits.MAX_PICKLE_BYTES:
            raise damage.past_limit("the pickle has too many bytes", limits.MAX_PICKLE_BYTES)

    def take(self, length: int) -> bytes:
        first = self.base + self.position
        if first + length > self.blob.size:
            raise CutShort
        self.check_size(first + length)
        self.position += length
        if first + length > self.fetched:
            # A deflated member is cheap to read forwards only.
            held = self.window[first - self.base : self.fetched - self.base]
            return held + self.blob.read(first + len(held), length - len(held))
        return self.window[self.position - length : self.position]

    def leave_in_place(self, length: int) -> Blob | None:
        """Pass over a large value, and return where it is. Return None for one that should be read."""
        first = self.base + self.position
        # A deflated member cannot be read from any place at will.
        if length <= _WINDOW or type(self.blob) is Deflated:
            return None
        if first + length > self.blob.size:
            raise CutShort
        self.position += length
        self.start += length
        return Slice(self.blob, first, length)

    def number(self, width: int) -> int:
        return int.from_bytes(self.take(width), "little")

    def line(self) -> bytes:
        pieces = []
        while True:
            held = self.fetched - self.base
            end = self.window.find(b"\n", self.position, held)
            pieces.append(self.window[self.position : held if end < 0 else end])
            self.position = held if end < 0 else end + 1
            if end >= 0:
                return b"".join(pieces)
            self.refill()
