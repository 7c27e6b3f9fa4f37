"""Lists the members of a zip archive."""

from __future__ import annotations

import struct
from typing import Iterator

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage, limits
from xcompat.formats.containers.zip.headers import (
    CENTRAL,
    CENTRAL_MAGIC,
    DEFLATED,
    END,
    END64,
    END64_MAGIC,
    END_MAGIC,
    LOCAL,
    LOCAL_MAGIC,
    LOCATOR,
    LOCATOR_MAGIC,
    OVERFLOW,
    STORED,
)
from xcompat.formats.io.blobs import CHUNK, Blob, Deflated, Slice

# The fields of LOCAL and CENTRAL that a reader needs.
_LOCAL_FIELDS = struct.Struct("<4s22x2H").unpack_from
_CENTRAL_FIELDS = struct.Struct("<4s4x2H4x3I4H6xI").unpack_from

_UNREADABLE_FLAGS = 0x2061  # encrypted or patched
_LONGEST_ENTRY = CENTRAL.size + 3 * 0xFFFF
_LONGEST_TAIL = END.size + 0xFFFF


class NoDirectory(Exception):
    """The archive has no end record: it is cut short, or its end is damaged."""


class Shifted(Exception):
    """The directory is not where the end record says: bytes were added or lost before it."""

    def __init__(self, by: int) -> None:
        self.by = by


UNLISTABLE = (NoDirectory, Shifted, NotACheckpoint)
"""What `list_members` raises for a damaged zip."""


def list_members(source: Blob) -> dict[str, Blob]:
    """Return each member by its full name. Every local header is checked, as torch does on loading."""
    count, start, size, shift = locate_directory(source)
    if shift:
        raise Shifted(shift)
    members: dict[str, Blob] = {}
    packed_total, fixed, read = 0, LOCAL.size, source.read
    for name, method, crc, packed, length, offset in _directory_entries(source, count, start, size):
        text, header = decode_name(name), read(offset, fixed + len(name))
        is_named = offset < start and header[fixed:] == name
        magic, name_length, extra_length = _LOCAL_FIELDS(header) if is_named else (b"", 0, 0)
        first = offset + len(header) + extra_length
        packed_total += packed
        if magic != LOCAL_MAGIC or name_length != len(name) or first + packed > start:
            raise damage.corrupt(f"the header of the member {text} is not where it should be")
        if packed_total > start:
            raise damage.corrupt("its members overlap")
        if text in members:
            raise damage.corrupt(f"it has the member {text} twice")
        members[text] = member_blob(source, text, method, first, packed, length, crc)
    return members


def member_blob(source: Blob, name: str, method: int, start: int, packed: int, size: int, crc: int) -> Blob:
    if method == DEFLATED:
        return Deflated(name, Slice(source, start, packed), size, crc)
    if method != STORED:
        raise _unreadable(f"compressed with method {method}, which torch does not read")
    if packed != size:
        raise damage.corrupt(f"the member {name} has two sizes")
    return Slice(source, start, size, crc)


def _unreadable(how: str) -> NotACheckpoint:
    return damage.wrapped(f"the zip is {how}", "unpack it, and use the checkpoint inside")


def decode_name(name: bytes) -> str:
    return name.decode("utf-8", "surrogateescape")


def locate_directory(source: Blob) -> tuple[int, int, int, int]:
    """Return the directory's member count, stated offset, size, and distance from that offset."""
    for length in (END.size, _LONGEST_TAIL):
        base = max(source.size - length, 0)
        tail = source.read(base)
        found = tail.rfind(END_MAGIC, 0, max(len(tail) - END.size + 4, 0))
        if found >= 0:
            break
    else:
        raise NoDirectory
    _, disk, first_disk, here, count, size, start, _ = END.unpack_from(tail, found)
    end, disks, misplaced = base + found, 1, 0
    before = end - LOCATOR.size - END64.size
    records = source.read(before, END64.size + LOCATOR.size) if before >= 0 else b""
    if records[END64.size :].startswith(LOCATOR_MAGIC):
        magic, rest, _, _, disk, first_disk, here, count, size, start = END64.unpack_from(records)
        _, _, stated, disks = LOCATOR.unpack_from(records, END64.size)
        if magic != END64_MAGIC or rest < END64.size - 12:
            raise damage.corrupt("its zip64 end record is unreadable")
        end, misplaced = before, before - stated
    shift = end - size - start
    is_one_disk = here == count and disk == first_disk and disk <= 1 and disks == 1
    if not is_one_disk or size > end or misplaced not in (0, shift):
        raise damage.corrupt("its end record contradicts itself")
    if count * CENTRAL.size > size:
        raise damage.corrupt("its directory is too small for the members that it counts")
    if count > limits.MAX_MEMBERS:
        raise damage.past_limit(f"the archive has {count:,} members", limits.MAX_MEMBERS)
    return count, start, size, shift


def _directory_entries(
    source: Blob, count: int, start: int, size: int
) -> Iterator[tuple[bytes, int, int, int, int, int]]:
    """Yield the name, method, CRC, packed size, size and header offset of each member."""
    window, at, fetched, end = b"", 0, start, start + size
    fixed, held = CENTRAL.size, 0
    for _ in range(count):
        if held - at < _LONGEST_ENTRY and fetched < end:
            more = source.read(fetched, min(CHUNK, end - fetched))
            window, at, fetched = window[at:] + more, 0, fetched + len(more)
            held = len(window)
        if at + fixed > held:
            raise damage.corrupt("its directory of members is unreadable")
        magic, flags, method, crc, packed, length, named, extra, comment, disk, offset = _CENTRAL_FIELDS(
            window, at
        )
        name_end = at + fixed + named
        name, at = window[at + fixed : name_end], name_end + extra + comment
        if magic != CENTRAL_MAGIC or at > held or disk > 1:
            raise damage.corrupt("its directory of members is unreadable")
        if OVERFLOW in (packed, length, offset):
            length, packed, offset = widened(window[name_end : name_end + extra], [length, packed, offset])
        if flags & _UNREADABLE_FLAGS:
            raise _unreadable("encrypted")
        yield name, method, crc, packed, length, offset
    if at < len(window) or fetched < end:
        raise damage.corrupt("its directory holds more members than it counts")


def widened(extra: bytes, values: list[int]) -> list[int]:
    """Replace the `values` that overflowed by those in the zip64 field among the `extra` fields."""
    at = 0
    while at + 4 <= len(extra):
        kind, length = struct.unpack_from("<2H", extra, at)
        field = extra[at + 4 : at + 4 + length]
        if kind == 1 and len(field) >= 8 * values.count(OVERFLOW):
            wide = iter(struct.unpack_from(f"<{values.count(OVERFLOW)}Q", field))
            return [next(wide) if value == OVERFLOW else value for value in values]
        at += 4 + length
    raise damage.corrupt("a member lacks its zip64 sizes")
