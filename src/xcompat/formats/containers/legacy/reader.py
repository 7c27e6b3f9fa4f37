"""Reads the legacy container."""

from __future__ import annotations

import struct
import zlib

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.containers import writer_record
from xcompat.formats.containers.legacy.header import COUNT_BYTES, CRC_DIGITS, MAGIC, VERSION
from xcompat.formats.io.blobs import Blob, Slice
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.nodes import Dict, List, Py2Str, Storage, Value
from xcompat.formats.pickle.cursor import CutShort
from xcompat.formats.pickle.persistent_ids import Resolver
from xcompat.formats.pickle.reader import unpickle
from xcompat.formats.pickle.stack import Malformed
from xcompat.reason_codes import ReasonCode

# Random bytes hold CR LF once in 65,536, so only 1 in 9 million intact files of this length has none.
_ENOUGH_FOR_CRLF = 1 << 20


def read_legacy(format: Format, source: Blob) -> Checkpoint:
    """Read the file's structure, or raise `NotACheckpoint`."""
    try:
        return _read_whole(format, source)
    except NotACheckpoint as error:
        from xcompat.formats.detection import count_newlines

        # If LF became CR LF instead, the magic number changed, and `detection` reports that.
        is_long = source.size >= _ENOUGH_FOR_CRLF
        if error.code == ReasonCode.CORRUPT and is_long and count_newlines(source)[1] < 2:
            what = error.cause.partition(": ")[2]
            raise damage.corrupt(f"{what}; CR LF may have been converted to LF") from None
        raise


def _read_whole(format: Format, source: Blob) -> Checkpoint:
    checkpoint, stored, position = read_structure(format, source)
    for storage in stored:
        count = source.read(position, COUNT_BYTES)
        if len(count) == COUNT_BYTES and not count_matches(storage, count):
            raise damage.corrupt(f"the storage at byte {position:,} does not have its tensor's size")
        position += COUNT_BYTES + storage.data.size
    if position > source.size:
        raise damage.truncated("in its tensors' values", position - source.size, exact=True)
    checkpoint.end = position
    return checkpoint


def count_matches(storage: Storage, count: bytes) -> bool:
    return int.from_bytes(count, "little") == storage.numel


def read_structure(format: Format, source: Blob) -> tuple[Checkpoint, list[Storage], int]:
    """Return the checkpoint, its storages in file order, and their start. They may reach past the end."""
    checkpoint = Checkpoint(format, source)
    checkpoint.byteorder = "little"
    resolver = Resolver(checkpoint, is_legacy=True)
    part = "header"
    try:
        magic, position = unpickle(source, 0, checkpoint)
        version, position = unpickle(source, position, checkpoint)
        if (magic, version) != (MAGIC, VERSION):
            raise Malformed("its magic number or version is wrong")
        facts, header_end = unpickle(source, position, checkpoint)
        part = "pickle"
        checkpoint.root, position = unpickle(source, header_end, checkpoint, resolver)
        part = "list of storages"
        keys, position = unpickle(source, position, checkpoint)
    except CutShort:
        missing = sum(COUNT_BYTES + (storage.nbytes or 0) for storage in checkpoint.storages)
        where = f"in its {part}" + (", as when torch.save fails while pickling" if part == "pickle" else "")
        raise damage.truncated(where, missing or None) from None
    except Malformed as error:
        raise damage.corrupt(f"its {part} is unreadable: {error}") from None

    listed: list[Value] = keys.items if type(keys) is List else [None]
    are_texts = set(map(type, listed)) <= {str, Py2Str}
    if not are_texts or len(listed) != len(resolver.storages) or resolver.storages.keys() != set(listed):
        raise damage.corrupt("its list of storages does not match its tensors")
    stored = [resolver.storages[key] for key in listed]
    start = position
    for storage in stored:
        size = storage.nbytes
        if size is None:
            kind = storage.type.path
            raise damage.corrupt(f"it has a storage of the type {kind}, which torch does not have")
        storage.data = Slice(source, position + COUNT_BYTES, size)
        position += COUNT_BYTES + size
    if type(facts) is Dict:
        checkpoint.writer_byteorder = "big" if facts.get("little_endian") is False else "little"
        _read_stamp(checkpoint, facts, stored, header_end, start)
    return checkpoint, stored, start


def _read_stamp(checkpoint: Checkpoint, facts: Dict, stored: list[Storage], first: int, end: int) -> None:
    text, digits = facts.get(writer_record.KEY), facts.get(writer_record.CHECKSUM_KEY)
    if text is None and digits is None:
        bare = facts.get(writer_record.BARE_KEY)
        checkpoint.stamp = writer_record.decode(bare) if type(bare) is str else {}
        return
    try:
        sums = struct.unpack(f">{len(digits) // CRC_DIGITS}I", bytes.fromhex(digits))
        stamp_matches = zlib.crc32(text.encode()) == sums[0]
    except (TypeError, ValueError, AttributeError, IndexError, struct.error):
        stamp_matches = False
    if not stamp_matches or len(sums) != 2 + len(stored):
        raise damage.corrupt("the record that xcompat left in its header is unreadable")
    checkpoint.stamp = writer_record.decode(text)
    checkpoint.checksummed["the pickle"] = Slice(checkpoint.source, first, end - first, sums[1])
    for storage, crc in zip(stored, sums[2:]):
        storage.data.crc = crc
        checkpoint.checksummed[f"storage {storage.key}"] = storage.data
