"""Plans a zip as torch writes it: each member is uncompressed, aligned for mmap, and followed by its size."""

from __future__ import annotations

import struct
from typing import Iterable

from xcompat.formats.containers import writer_record
from xcompat.formats.containers.saved_object import pickle_object
from xcompat.formats.containers.zip import structure
from xcompat.formats.containers.zip.reader import ALIGNMENT_RECORD
from xcompat.formats.containers.zip.structure import LOCAL, OVERFLOW
from xcompat.formats.io.blobs import Blob, Deflated, Memory
from xcompat.formats.io.planned_file import PlannedFile, Summed, WithChecksums
from xcompat.formats.model.checkpoint import Checkpoint

ALIGNMENT = 64
_LARGEST_ALIGNMENT = 1 << 21  # a huge page
_VERSION = 3  # What torch.save writes. The later versions concern only TorchScript.
# These members are never copied: they describe the old zip's layout, or they are written again.
_RECORDS = ("data.pkl", "version", "byteorder", ".format_version", ALIGNMENT_RECORD, writer_record.MEMBER)
_FOLDERS = ("data/", ".data/", "tensors/")
_LONGEST_PADDING = 0xFFFF - 24
_GAP = bytes(1 << 15)
_UTF8_NAME = 0x800
_ZIP64_VERSION = 45
_PLAIN_VERSION = 20
_EARLIEST_DATE = 0x21  # 1980-01-01: equal content gives equal bytes
_WIDE_SIZES = struct.pack("<2H2Q", 1, 16, 0, 0)
# The fields that a member's header and its directory entry share, by whether it is large and has content.
_SHARED_FIELDS = {
    (is_large, has_content): (version, _UTF8_NAME | flag, structure.STORED, 0, _EARLIEST_DATE)
    for is_large, version in ((False, _PLAIN_VERSION), (True, _ZIP64_VERSION))
    for has_content, flag in ((False, 0), (True, structure.HAS_DESCRIPTOR))
}


def plan_checkpoint(checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
    """Plan the zip that torch.save would write, with its tensors in the byte order `order`."""
    alignment = alignment_of(checkpoint) or ALIGNMENT
    pickled, storages = pickle_object(checkpoint, protocol, order, is_legacy=False)
    members = [("data.pkl", pickled), ("byteorder", Memory(order.encode()))]
    members += writer_record.as_members(stamp)
    if alignment != ALIGNMENT:
        members.append((ALIGNMENT_RECORD, Memory(b"%d" % alignment)))
    data = [(f"data/{key}", storage.data) for key, storage in enumerate(storages)]
    others = [item for item in checkpoint.members.items() if is_foreign_member(item[0])]
    version = ("version", Memory(b"%d\n" % _VERSION))
    return plan_zip("archive", [*members, *data, *others, version], alignment)


def alignment_of(checkpoint: Checkpoint) -> int | None:
    """Return the alignment that a zip states for its storages, or None if they are not aligned that way."""
    record = checkpoint.members.get(ALIGNMENT_RECORD)
    text = record.read(0, 16) if record else b"%d" % ALIGNMENT
    if not text.isdigit() or not 0 < int(text) <= _LARGEST_ALIGNMENT:
        return None
    blobs = [storage.data for storage in checkpoint.storages if storage.data.size]
    # A compressed member has no alignment, while memory that is not in a file yet can be given any.
    is_aligned = all(
        type(blob) is not Deflated and getattr(blob, "start", 0) % int(text) == 0 for blob in blobs
    )
    return int(text) if is_aligned else None


def is_foreign_member(name: str) -> bool:
    """Whether something other than torch.save put this member in the zip."""
    return name not in _RECORDS and not name.startswith(_FOLDERS)


def plan_zip(folder: str, members: Iterable[tuple[str, Blob]], alignment: int = ALIGNMENT) -> PlannedFile:
    """Plan a zip of `members`. `alignment` applies to the storages, which are the members under `data/`."""
    planned = PlannedFile()
    entries = []
    for name, blob in members:
        entry = _Entry(f"{folder}/{name}".encode("utf-8", "surrogateescape"), Summed(blob), planned.size)
        wanted = alignment if blob.size and name.startswith("data/") else ALIGNMENT
        # A header holds less than 64 KiB of padding, so any more goes in front of it.
        while wanted > ALIGNMENT and entry.padding(wanted) > _LONGEST_PADDING:
            planned.add(Memory(_GAP))
            entry = _Entry(entry.name, entry.content, planned.size)
        planned.add(Memory(entry.local(wanted)))
        planned.add(entry.content)
        if blob.size:
            planned.add(WithChecksums(entry.descriptor))
        entries.append(entry)
    start = planned.size
    planned.add(WithChecksums(lambda: b"".join(entry.central() for entry in entries)))
    planned.add(Memory(_end(len(entries), start, planned.size - start)))
    return planned


class _Entry:
    """One member, with the three records that describe it: local header, descriptor and directory entry."""

    __slots__ = ("content", "is_large", "name", "offset", "shared_fields")

    def __init__(self, name: bytes, content: Summed, offset: int) -> None:
        self.name = name
        self.content = content
        self.offset = offset
        self.is_large = content.size >= OVERFLOW or offset >= OVERFLOW
        self.shared_fields = _SHARED_FIELDS[self.is_large, content.size > 0]

    def padding(self, alignment: int) -> int:
        return -(self.offset + LOCAL.size + len(self.name) + len(_WIDE_SIZES) * self.is_large + 4) % alignment

    def local(self, alignment: int) -> bytes:
        padding = self.padding(alignment)
        extra = b"%bFB%b%b" % (_WIDE_SIZES * self.is_large, padding.to_bytes(2, "little"), b"Z" * padding)
        head = LOCAL.pack(structure.LOCAL_MAGIC, *self.shared_fields, 0, 0, 0, len(self.name), len(extra))
        return head + self.name + extra

    def descriptor(self) -> bytes:
        shape, size = "<4sI2Q" if self.is_large else "<4s3I", self.content.size
        return struct.pack(shape, structure.DESCRIPTOR_MAGIC, self.content.crc, size, size)

    def central(self) -> bytes:
        size, offset, extra = self.content.size, self.offset, b""
        if self.is_large:
            wide = [value for value in (size, size, offset) if value >= OVERFLOW]
            extra = struct.pack(f"<2H{len(wide)}Q", 1, 8 * len(wide), *wide)
            size, offset = min(size, OVERFLOW), min(offset, OVERFLOW)
        fields = (self.content.crc, size, size, len(self.name), len(extra), 0, 0, 0, 0, offset)
        return (
            structure.CENTRAL.pack(structure.CENTRAL_MAGIC, 0, *self.shared_fields, *fields)
            + self.name
            + extra
        )


def _end(count: int, start: int, size: int) -> bytes:
    short, sizes = min(count, 0xFFFF), (min(size, structure.OVERFLOW), min(start, structure.OVERFLOW))
    end = structure.END.pack(structure.END_MAGIC, 0, 0, short, short, *sizes, 0)
    if count < 0xFFFF and start + size < structure.OVERFLOW:
        return end
    fields = (structure.END64.size - 12, _ZIP64_VERSION, _ZIP64_VERSION, 0, 0, count, count, size, start)
    locator = structure.LOCATOR.pack(structure.LOCATOR_MAGIC, 0, start + size, 1)
    return structure.END64.pack(structure.END64_MAGIC, *fields) + locator + end
