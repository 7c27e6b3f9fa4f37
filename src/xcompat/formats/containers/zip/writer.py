"""Plans a zip as torch writes it: each member is uncompressed, aligned for mmap, and followed by its size."""

from __future__ import annotations

import functools
import itertools
import struct
from typing import Iterable, Iterator

from xcompat.formats.containers import writer_record
from xcompat.formats.containers.saved_object import pickle_object
from xcompat.formats.containers.zip import headers
from xcompat.formats.containers.zip.headers import ALIGNMENT_RECORD, LOCAL, OVERFLOW
from xcompat.formats.io.blobs import Blob, Buffer, Deflated, Memory
from xcompat.formats.io.planned_file import PlannedFile, Summed, WithChecksums
from xcompat.formats.model.checkpoint import Checkpoint

ALIGNMENT = 64
_LARGEST_ALIGNMENT = 1 << 21  # a huge page
_LONGEST_PADDING = 0xFFFF - 24
_GAP = bytes(1 << 15)
_UTF8_NAME = 0x800
_ZIP64_VERSION = 45
_PLAIN_VERSION = 20
_EARLIEST_DATE = 0x21  # 1980-01-01: equal content gives equal bytes
_PADDING_FIELD = struct.Struct("<2sH")
# The zip64 field of a member's header, and the form of its descriptor.
_SMALL_FORMS = b"", struct.Struct("<4s3I")
_LARGE_FORMS = struct.pack("<2H2Q", 1, 16, 0, 0), struct.Struct("<4sI2Q")
# The fields that a member's header and its directory entry share, by whether it is large and has content.
_SHARED_FIELDS = {
    (is_large, has_content): (version, _UTF8_NAME | flag, headers.STORED, 0, _EARLIEST_DATE)
    for is_large, version in ((False, _PLAIN_VERSION), (True, _ZIP64_VERSION))
    for has_content, flag in ((False, 0), (True, headers.HAS_DESCRIPTOR))
}


def plan_checkpoint(checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
    """Plan the zip that torch.save would write, with its tensors in the byte order `order`."""
    alignment = alignment_of(checkpoint) or ALIGNMENT
    pickled, storages = pickle_object(checkpoint, protocol, order, is_legacy=False)
    members = [("data.pkl", pickled), ("byteorder", Memory(order.encode()))]
    members += writer_record.as_members(stamp)
    if alignment != ALIGNMENT:
        members.append((ALIGNMENT_RECORD, Memory(b"%d" % alignment)))
    data = ((f"data/{key}", storage.data) for key, storage in enumerate(storages))
    others = [item for item in checkpoint.members.items() if is_foreign_member(item[0])]
    version = ("version", Memory(b"%d\n" % headers.VERSION))
    return plan_zip("archive", itertools.chain(members, data, others, [version]), alignment)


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
    return name not in headers.RECORDS and not name.startswith(headers.FOLDERS)


def plan_zip(folder: str, members: Iterable[tuple[str, Blob]], alignment: int = ALIGNMENT) -> PlannedFile:
    """Plan a zip of `members`. `alignment` applies to the storages, which are the members under `data/`."""
    planned = PlannedFile()
    entries = []
    for name, blob in members:
        path = f"{folder}/{name}".encode("utf-8", "surrogateescape")
        wanted = alignment if blob.size and name.startswith("data/") else ALIGNMENT
        entry = _Member(path, blob, planned.size, wanted)
        # A header holds less than 64 KiB of padding, so any more goes in front of it.
        while entry.padding > _LONGEST_PADDING:
            planned.add(Memory(_GAP))
            entry = _Member(path, blob, planned.size, wanted)
        planned.add(entry)
        entries.append(entry)
    start, size = planned.size, sum(entry.central_size() for entry in entries)
    planned.add(WithChecksums(lambda: b"".join([entry.central() for entry in entries]), size))
    planned.add(Memory(_end(len(entries), start, size)))
    return planned


class _Member(Summed):
    """One member: its local header, its content and its descriptor. It also makes its directory entry."""

    __slots__ = ("is_large", "name", "offset", "padding")

    def __init__(self, name: bytes, content: Blob, offset: int, alignment: int) -> None:
        self.name, self.content, self.offset, self.crc = name, content, offset, 0
        self.is_large = content.size >= OVERFLOW or offset >= OVERFLOW
        wide_sizes, descriptor = _LARGE_FORMS if self.is_large else _SMALL_FORMS
        header = LOCAL.size + len(name) + len(wide_sizes) + _PADDING_FIELD.size
        self.padding = -(offset + header) % alignment
        self.size = header + self.padding + (content.size + descriptor.size if content.size else 0)

    def render(self) -> bytes:
        return b"".join((self._local(), Summed.render(self), self._descriptor()))

    def chunks(self) -> Iterator[Buffer]:
        yield bytearray(self._local())
        yield from Summed.chunks(self)
        yield bytearray(self._descriptor())

    def _read(self, start: int, length: int) -> bytes:
        local = self._local()
        data = local[start : start + length]
        if len(data) < length:
            data += self.content.read(max(start - len(local), 0), length - len(data))
        if len(data) < length:
            data += self._descriptor()[max(start - len(local) - self.content.size, 0) :][: length - len(data)]
        return data

    def _local(self) -> bytes:
        before_name, extra = _local_header(self.is_large, self.content.size > 0, len(self.name), self.padding)
        return before_name + self.name + extra

    def _descriptor(self) -> bytes:
        size, (_, descriptor) = self.content.size, _LARGE_FORMS if self.is_large else _SMALL_FORMS
        return descriptor.pack(headers.DESCRIPTOR_MAGIC, self.crc, size, size) if size else b""

    def central_size(self) -> int:
        return len(self.central()) if self.is_large else headers.CENTRAL.size + len(self.name)

    def central(self) -> bytes:
        size, offset, extra = self.content.size, self.offset, b""
        shared = _SHARED_FIELDS[self.is_large, size > 0]
        if self.is_large:
            wide = [value for value in (size, size, offset) if value >= OVERFLOW]
            extra = struct.pack(f"<2H{len(wide)}Q", 1, 8 * len(wide), *wide)
            size, offset = min(size, OVERFLOW), min(offset, OVERFLOW)
        fields = (self.crc, size, size, len(self.name), len(extra), 0, 0, 0, 0, offset)
        return headers.CENTRAL.pack(headers.CENTRAL_MAGIC, 0, *shared, *fields) + self.name + extra


@functools.lru_cache(maxsize=256)
def _local_header(is_large: bool, has_content: bool, name_length: int, padding: int) -> tuple[bytes, bytes]:
    """Return the bytes before and after a member's name."""
    wide_sizes, _ = _LARGE_FORMS if is_large else _SMALL_FORMS
    extra = wide_sizes + _PADDING_FIELD.pack(b"FB", padding) + b"Z" * padding
    shared = _SHARED_FIELDS[is_large, has_content]
    return LOCAL.pack(headers.LOCAL_MAGIC, *shared, 0, 0, 0, name_length, len(extra)), extra


def _end(count: int, start: int, size: int) -> bytes:
    short, sizes = min(count, 0xFFFF), (min(size, headers.OVERFLOW), min(start, headers.OVERFLOW))
    end = headers.END.pack(headers.END_MAGIC, 0, 0, short, short, *sizes, 0)
    if count < 0xFFFF and start + size < headers.OVERFLOW:
        return end
    fields = (headers.END64.size - 12, _ZIP64_VERSION, _ZIP64_VERSION, 0, 0, count, count, size, start)
    locator = headers.LOCATOR.pack(headers.LOCATOR_MAGIC, 0, start + size, 1)
    return headers.END64.pack(headers.END64_MAGIC, *fields) + locator + end
