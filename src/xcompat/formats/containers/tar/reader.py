"""Reads the tar container.

torch builds these tensors itself, from a table. Here they become the rebuild calls that later files have.
"""

from __future__ import annotations

import struct
from typing import Iterable

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage, limits
from xcompat.formats.detection import may_be_checkpoint, without_checkpoint
from xcompat.formats.io.blobs import Blob, Slice
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.nodes import Call, Dict, Global, Persistent, Storage, StorageView, Tuple, Value
from xcompat.formats.pickle.persistent_ids import is_count
from xcompat.formats.pickle.reader import unpickle
from xcompat.formats.pickle.stack import Malformed

_BLOCK = 512
_PARTS = ("storages", "tensors", "pickle")
# torch's tar has four members, each after a PAX header. One with more is something else.
_MOST_HEADERS = 64


def read_tar(format: Format, source: Blob, formats: Iterable[Format]) -> Checkpoint:
    """Read the file's structure, or raise `NotACheckpoint`."""
    members, unfinished = _list_members(source)
    if not all(name in members for name in _PARTS):
        raise _incomplete(members, unfinished, formats)
    checkpoint = Checkpoint(format, source)
    checkpoint.byteorder = "little"
    tables = _Tables(checkpoint)
    part = "sys_info"
    try:
        if part in members:
            facts, _ = unpickle(members[part], 0, Checkpoint(format))
            is_big = type(facts) is Dict and facts.get("little_endian") is False
            checkpoint.writer_byteorder = "big" if is_big else "little"
        for part, read in zip(_PARTS, (tables.read_storages, tables.read_tensors, tables.read_object)):
            read(members[part])
    except (Malformed, LookupError, ValueError, struct.error) as error:
        what = error if isinstance(error, Malformed) else "a record is described wrongly"
        raise damage.corrupt(f"the tar member {part} is unreadable: {what}") from None
    return checkpoint


class _Tables:
    """Reads the three members in order. Each refers by key to objects from the ones before it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.objects: dict[int, Value] = {}
        self._named = checkpoint.add_global
        self.position = 0

    def read_storages(self, member: Blob) -> None:
        for _ in range(self._count(member)):
            key, device, kind = _fields(self._next(member))
            if not (is_count(key) and isinstance(device, str) and type(kind) is Global):
                raise ValueError
            (numel,) = self._numbers(member, 1)
            storage = Storage(str(key), self._named(kind.module, kind.name), device, numel, member)
            storage.data = Slice(member, self.position, storage.nbytes or 0)
            self.position += storage.data.size
            if storage.dtype is None or numel < 0 or self.position > member.size:
                raise ValueError
            self.objects[key] = storage
            self.checkpoint.storages.append(storage)
        for view in _fields(self._next(member)):
            key, base, offset, numel = fields = _fields(view)
            if not all(map(is_count, fields)) or type(self.objects[base]) is not Storage:
                raise ValueError
            self.objects[key] = StorageView(self.objects[base], offset, numel)

    def read_tensors(self, member: Blob) -> None:
        for _ in range(self._count(member)):
            key, storage, _ = _fields(self._next(member))
            dimensions = self._numbers(member, 1)[0] & 0xFFFFFFFF  # the upper half is whatever was in memory
            if not (is_count(key) and is_count(storage)) or dimensions > limits.MAX_DIMENSIONS:
                raise ValueError
            shape, strides = (Tuple(self._numbers(member, dimensions)) for _ in range(2))
            hooks = Call(self._named("collections", "OrderedDict"), [])
            args = [self.objects[storage], *self._numbers(member, 1), shape, strides, False, hooks]
            self.objects[key] = Call(self._named("torch._utils", "_rebuild_tensor_v2"), args)

    def read_object(self, member: Blob) -> None:
        self.checkpoint.root, _ = unpickle(member, 0, self.checkpoint, self._resolve)

    def _resolve(self, saved: Value) -> Value:
        if type(saved) is Tuple and len(saved.items) == 3:
            return saved.items[0]  # The other fields are the file name and source code of the class.
        return self.objects[int(saved)] if isinstance(saved, (str, int)) else Persistent(saved)

    def _count(self, member: Blob) -> int:
        self.position = 0
        count = self._next(member)
        if not is_count(count):
            raise ValueError
        if count > limits.MAX_MEMBERS:
            raise damage.past_limit(f"the archive has {count:,} tensors", limits.MAX_MEMBERS)
        return int(count)

    def _next(self, member: Blob) -> Value:
        scratch = Checkpoint(self.checkpoint.format)
        value, self.position = unpickle(member, self.position, scratch)
        if scratch.strays:
            raise ValueError
        for name in scratch.globals:
            self._named(name.module, name.name)
        return value

    def _numbers(self, member: Blob, count: int) -> list[int]:
        self.position += 8 * count
        return list(struct.unpack(f"<{count}q", member.read(self.position - 8 * count, 8 * count)))


def _fields(value: Value) -> list[Value]:
    if type(value) is Call or not hasattr(value, "items"):
        raise ValueError
    return list(value.items)


def _list_members(source: Blob) -> tuple[dict[str, Blob], bool]:
    """Return the members, and whether the file ends without the tar's closing block."""
    members: dict[str, Blob] = {}
    position, stated = 0, None
    for _ in range(_MOST_HEADERS):
        header = source.read(position, _BLOCK)
        if len(header) < _BLOCK or not any(header):
            return members, len(header) < _BLOCK
        name = header[:100].partition(b"\0")[0].decode("utf-8", "replace")
        try:
            size = _number(header[124:136]) if stated is None else int(stated)
            is_whole = _number(header[148:156]) == sum(header[:148] + b" " * 8 + header[156:]) and size >= 0
        except ValueError:
            is_whole = False
        if not is_whole:
            raise damage.corrupt(f"the tar header at byte {position:,} is unreadable")
        position += _BLOCK
        if position + size > source.size:
            raise damage.truncated(f"in the tar member {name}", position + size - source.size)
        member = Slice(source, position, size)
        stated = None
        if header[156:157] == b"x":  # PAX records for the next member: "LENGTH KEY=VALUE\n"
            _, found, rest = member.read(0, 8 * _BLOCK).partition(b" size=")
            stated = rest.partition(b"\n")[0] if found else None
        else:
            members[name] = member
        position += -(-size // _BLOCK) * _BLOCK
    return members, False


def _number(field: bytes) -> int:
    if field[0] == 0x80:
        return int.from_bytes(field[1:], "big")
    return int(field.partition(b"\0")[0].strip() or b"0", 8)


def _incomplete(members: dict[str, Blob], unfinished: bool, formats: Iterable[Format]) -> NotACheckpoint:
    if set(members) <= {"sys_info", *_PARTS} and (members or unfinished):
        lacking = " and ".join(name for name in _PARTS if name not in members)
        if unfinished:
            return damage.truncated(f"before the tar member {lacking}")
        return damage.corrupt(f"it lacks the tar member {lacking}")
    for name, member in members.items():
        if may_be_checkpoint(member, formats):
            return damage.wrapped(
                f"this is a tar around {name}",
                "unpack it, or take weights out with `xcompat convert --weights`",
            )
    return without_checkpoint("a tar")
