"""Describes plain data and tensors as the file that they will become, which then need not be read back."""

from __future__ import annotations

from xcompat.formats.containers.zip.headers import VERSION
from xcompat.formats.io.blobs import EMPTY
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.nodes import Storage, Value

PROTOCOL = 2
_OPCODES = """
PROTO STOP MARK GLOBAL REDUCE BUILD BINPERSID BINPUT LONG_BINPUT BINGET LONG_BINGET NONE NEWTRUE NEWFALSE
BININT BININT1 BININT2 LONG1 BINFLOAT BINUNICODE EMPTY_DICT SETITEM SETITEMS EMPTY_LIST APPEND APPENDS
EMPTY_TUPLE TUPLE TUPLE1 TUPLE2 TUPLE3
"""
"""All that a pickle of plain data and tensors may use."""


def as_written(format: Format, root: Value, storages: list[Storage]) -> Checkpoint:
    """Return a little-endian zip or legacy file of `root`, without its `globals`. A zip lists one storage."""
    checkpoint = Checkpoint(format)
    checkpoint.root, checkpoint.storages, checkpoint.byteorder = root, storages, "little"
    checkpoint.protocol, checkpoint.opcodes = PROTOCOL, frozenset(_OPCODES.split())
    if format.has_members:
        checkpoint.version, checkpoint.byteorder_recorded = VERSION, True
        checkpoint.members = dict.fromkeys(("data.pkl", "byteorder", "version"), EMPTY)
        checkpoint.members.update((f"data/{storage.key}", storage.data) for storage in storages[:1])
    else:
        checkpoint.writer_byteorder = "little"
    return checkpoint
