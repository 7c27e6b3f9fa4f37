"""Examines a zip whose directory is lost or wrong: finds its members, and explains what happened to it."""

from __future__ import annotations

import contextlib
import struct
from typing import Iterator

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats import damage, limits
from xcompat.formats.containers.zip import headers, reader, structure
from xcompat.formats.detection import count_newlines
from xcompat.formats.io.blobs import CHUNK, Blob
from xcompat.formats.model.checkpoint import Format
from xcompat.reason_codes import ReasonCode

# What follows the descriptor's magic: CRC, packed size, size.
_DESCRIPTORS = (struct.Struct("<3I"), struct.Struct("<I2Q"))
_FIRST_LOOK = 1 << 12


class Scan:
    def __init__(self) -> None:
        self.members: dict[str, Blob] = {}
        """The complete members, by full name. Their CRCs are not verified."""
        self.cut = ""
        """The member in which the file ends."""
        self.cut_at = 0
        """Where that member's data starts."""
        self.reached_directory = False


def scan(source: Blob) -> Scan:
    """Walk the local headers. torch puts a member's size after its data, so each end is searched for."""
    found = Scan()
    position = 0
    for _ in range(limits.MAX_MEMBERS):
        header = source.read(position, headers.LOCAL.size)
        if header.startswith(headers.CENTRAL_MAGIC):
            found.reached_directory = True
            break
        if len(header) < headers.LOCAL.size:
            break
        if header.startswith(headers.LOCAL_MAGIC):
            position = _read_member(source, position, header, found)
        else:
            position = next(_occurrences(source, position + 1, headers.LOCAL_MAGIC), source.size)
    return found


def _read_member(source: Blob, position: int, header: bytes, found: Scan) -> int:
    """Add the member at `position` to `found`, and return where the next header should be."""
    _, _, flags, method, _, _, crc, packed, size, name_length, extra_length = headers.LOCAL.unpack(header)
    rest = source.read(position + len(header), name_length + extra_length)
    name = structure.decode_name(rest[:name_length])
    start = position + len(header) + name_length + extra_length
    end = position + 1
    with contextlib.suppress(NotACheckpoint):
        if flags & headers.HAS_DESCRIPTOR:
            crc, packed, size, end = _find_descriptor(source, start)
        else:
            if headers.OVERFLOW in (size, packed):
                size, packed = structure.widened(rest[name_length:], [size, packed])
            end = start + packed
        if end > source.size:
            found.cut, found.cut_at = (name if len(rest) >= name_length else ""), start
            return source.size
        if packed >= 0:
            found.members[name] = structure.member_blob(source, name, method, start, packed, size, crc)
    return end


def _find_descriptor(source: Blob, start: int) -> tuple[int, int, int, int]:
    """Return CRC, packed size, size and the descriptor's end. The sizes are -1 if bytes are lost."""
    for position in _occurrences(source, start, headers.DESCRIPTOR_MAGIC):
        after = source.read(position + 4, _DESCRIPTORS[1].size + 4)
        shapes = [shape for shape in _DESCRIPTORS if len(after) >= shape.size]
        for shape in shapes:
            crc, packed, size = shape.unpack_from(after)
            if packed == position - start and b"PK".startswith(after[shape.size : shape.size + 2]):
                return crc, packed, size, position + 4 + shape.size
        for shape in shapes:
            if after[shape.size : shape.size + 4] in (headers.LOCAL_MAGIC, headers.CENTRAL_MAGIC):
                return 0, -1, -1, position + 4 + shape.size
    return 0, -1, -1, source.size + 1


def _occurrences(source: Blob, start: int, magic: bytes) -> Iterator[int]:
    length = _FIRST_LOOK
    while start < source.size:
        block = source.read(start, length + len(magic) - 1)
        at = block.find(magic)
        while at >= 0:
            yield start + at
            at = block.find(magic, at + 1)
        start += length
        length = min(4 * length, CHUNK)


def diagnose_zip(format: Format, source: Blob, error: Exception) -> NotACheckpoint:
    """Turn the `error` from listing a zip into one that names the likely cause."""
    if isinstance(error, NotACheckpoint) and error.code != ReasonCode.CORRUPT:
        return error
    newlines, pairs = count_newlines(source)
    if newlines == pairs >= 2:
        return _converted("every LF in it became CR LF")
    if isinstance(error, NotACheckpoint):
        return error
    if isinstance(error, structure.Shifted):
        return _shifted(source, error.by, pairs)
    found = scan(source)
    tail = source.read(max(source.size - headers.END.size, 0))
    if found.reached_directory and sum(a == b for a, b in zip(tail, headers.END_MAGIC)) == 3:
        return damage.corrupt("its end record is unreadable")
    if found.reached_directory:
        return damage.truncated("in its directory, after all of its tensors")
    where = f"in the member {found.cut}" if found.cut else "before its directory"
    return damage.truncated(where, _missing(format, source, found))


def _shifted(source: Blob, by: int, pairs: int) -> NotACheckpoint:
    """Explain a directory that is `by` bytes from its place. `pairs` counts the CR LFs in the file."""
    if by > 0 and source.read(by, 4) == headers.LOCAL_MAGIC:
        cause = "the file holds several zips, one after another, as a distributed checkpoint's shard does"
        fix = "name the checkpoint's folder, or save each object to a file of its own"
        return NotACheckpoint(ReasonCode.CORRUPT, cause, fix)
    amount = "1 byte" if abs(by) == 1 else f"{abs(by):,} bytes"
    if by < 0 and -by <= 8 + source.size // 4096 and pairs <= -by // 64:
        return _converted(f"it is {amount} short and holds no CR LF, so each became LF")
    return damage.corrupt(f"{amount} {'got into' if by > 0 else 'went missing from'} the middle of it")


def _converted(how: str) -> NotACheckpoint:
    fix = "copy it again in binary mode; in git, mark it `binary` in .gitattributes and commit it again"
    return NotACheckpoint(ReasonCode.CORRUPT, f"the file is damaged by newline conversion: {how}", fix)


def _missing(format: Format, source: Blob, found: Scan) -> int | None:
    """Count the missing bytes. The pickle comes first in the file, and gives the size of every storage."""
    checkpoint = reader.gather(format, source, found.members)
    if "data.pkl" not in checkpoint.members:
        return None
    try:
        reader.parse_pickle(checkpoint, checkpoint.members["data.pkl"], "data.pkl")
    except (NotACheckpoint, LimitError):
        return None
    folder = "tensors" if any("/tensors/" in name for name in (*found.members, found.cut)) else "data"
    sizes = {f"{folder}/{item.key}": item.nbytes or 0 for item in checkpoint.storages}
    missing = sum(size for name, size in sizes.items() if name not in checkpoint.members)
    is_stored = not hasattr(checkpoint.members["data.pkl"], "packed")
    partly = min(sizes.get(found.cut.partition("/")[2], 0), max(source.size - found.cut_at, 0))
    return (missing - partly or None) if is_stored else None
