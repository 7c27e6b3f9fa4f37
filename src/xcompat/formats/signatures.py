"""Recognises the format of a file by its first bytes."""

from __future__ import annotations

from typing import Iterable

from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Format

HEAD_BYTES = 1024
_BINARY_MAGIC = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19."
LEGACY_STARTS = (
    *(b"\x80%c" % protocol + _BINARY_MAGIC for protocol in (2, 3, 4, 5)),
    *(b"\x80%c\x95\x0d" % protocol + bytes(7) + _BINARY_MAGIC for protocol in (4, 5)),
    b"L119547037146038801333356L\n.",
)
"""The pickle of the legacy container's magic number in each protocol, without and with a FRAME opcode."""


def find_format(source: Blob, formats: Iterable[Format]) -> Format | None:
    """Return the first of `formats` that recognises `source`."""
    head = source.read(0, HEAD_BYTES)
    return next((format for format in formats if format.recognises(head, source)), None)
