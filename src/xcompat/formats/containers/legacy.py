"""The legacy container, which torch.save wrote by default before torch 1.6.

It has three header pickles, the object, a list of keys, and then each storage. A storage is its count of
items in eight bytes, then its items. Both are little-endian on every machine.

xcompat adds checksums to the header, which torch reads and drops. At the end of the file they would be in the
way of a second checkpoint in the same stream. The stamp, the pickles and each storage get eight hex digits.
"""

from __future__ import annotations

import struct
import zlib
from typing import Sequence

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.containers import writer_record
from xcompat.formats.detection import LEGACY_STARTS, count_newlines
from xcompat.formats.io.blobs import Blob, Memory, Slice
from xcompat.formats.io.planned_file import PlannedFile, Summed, WithChecksums
from xcompat.formats.model.checkpoint import Checkpoint, Format, Nested
from xcompat.formats.model.nodes import LOAD_FROM_BYTES, Dict, List, Py2Str, Storage, Value
from xcompat.formats.model.values import call, from_plain
from xcompat.formats.pickle.cursor import CutShort
from xcompat.formats.pickle.persistent_ids import Resolver
from xcompat.formats.pickle.reader import unpickle
from xcompat.formats.pickle.stack import Malformed
from xcompat.reason_codes import ReasonCode

MAGIC = 0x1950A86A20F9469CFC6C
VERSION = 1001
COUNT_BYTES = 8
CRC_DIGITS = 8
# Random bytes hold CR LF once in 65,536, so only 1 in 9 million intact files of this length has none.
_ENOUGH_FOR_CRLF = 1 << 20


class LegacyFormat(Format):
    name = "legacy"
    converts_to = ("legacy", "zip")
    unreadable_code = ReasonCode.LEGACY_CONTAINER
    is_deprecated = fills_storages_late = True

    def recognises(self, head: bytes, source: Blob) -> bool:
        return head.startswith(LEGACY_STARTS)

    def read(self, source: Blob, formats: Sequence[Format]) -> Checkpoint:
        try:
            return _read_whole(source)
        except NotACheckpoint as error:
            # If LF became CR LF instead, the magic number changed, and `detection` reports that.
            is_long = source.size >= _ENOUGH_FOR_CRLF
            if error.code == ReasonCode.CORRUPT and is_long and count_newlines(source)[1] < 2:
                what = error.cause.partition(": ")[2]
                raise damage.corrupt(f"{what}; CR LF may have been converted to LF") from None
            raise

    def write(self, checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
        """Plan a legacy file. If `stamp` is empty, the file gets no checksums either."""
        from xcompat.formats.containers.saved_object import pickle_object
        from xcompat.formats.pickle.writer import dump

        pickled, storages = pickle_object(checkpoint, protocol, "little", is_legacy=True)

        def pickle_of(value: object) -> bytes:
            return dump(from_plain(value), protocol, lambda node: None).read()

        text = writer_record.encode(stamp)
        pickled.add(Memory(pickle_of(List(list(map(str, range(len(storages))))))))
        summed = [Summed(pickled), *(Summed(storage.data) for storage in storages)]

        def header(record: dict[str, str]) -> bytes:
            sizes = {"short": 2, "int": 4, "long": 4}
            facts = {"protocol_version": VERSION, "little_endian": True, "type_sizes": sizes}
            return b"".join(map(pickle_of, (MAGIC, VERSION, {**facts, **record} if stamp else facts)))

        def header_with_checksums() -> bytes:
            sums = [zlib.crc32(text.encode()), *(part.crc for part in summed)]
            digits = struct.pack(f">{len(sums)}I", *sums).hex()
            return header({writer_record.KEY: text, writer_record.CHECKSUM_KEY: digits})

        planned = PlannedFile()
        planned.ahead = WithChecksums(header_with_checksums)
        planned.bare_ahead = header({writer_record.BARE_KEY: text})
        planned.add(planned.ahead)
        planned.add(summed[0])
        for storage, content in zip(storages, summed[1:]):
            planned.add(Memory(storage.numel.to_bytes(COUNT_BYTES, "little")))
            planned.add(content)
        return planned


LEGACY = LegacyFormat()


def embed(checkpoint: Checkpoint, storage: Storage) -> None:
    """Write `storage` inside the pickle, as a legacy file, so that it is filled before anything reads it.

    `weights_only` refuses that encoding, and its bytes pass through memory.
    """
    if storage in checkpoint.replacements:
        return
    inner = Checkpoint(LEGACY)
    inner.root, inner.byteorder = storage, checkpoint.byteorder
    checkpoint.replace(storage, call(LOAD_FROM_BYTES, Nested(inner)))


def _read_whole(source: Blob) -> Checkpoint:
    checkpoint, stored, position = read_structure(source)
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


def read_structure(source: Blob) -> tuple[Checkpoint, list[Storage], int]:
    """Return the checkpoint, its storages in file order, and their start. They may reach past the end."""
    checkpoint = Checkpoint(LEGACY, source)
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
