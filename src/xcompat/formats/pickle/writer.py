"""Writes the graph as a pickle of protocol 2 to 5. Types that a protocol lacks become calls, as in Python."""

from __future__ import annotations

import _compat_pickle
import struct
from typing import Callable, Iterator, Sequence

from xcompat.errors import CannotConvert
from xcompat.formats import damage, limits
from xcompat.formats.io import latin1
from xcompat.formats.io.blobs import Memory
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model import nodes
from xcompat.formats.model.checkpoint import Nested
from xcompat.formats.model.nodes import (
    Call,
    Dict,
    FrozenSet,
    Global,
    LargeBytes,
    List,
    Node,
    Py2Str,
    Set,
    Tuple,
    Value,
)
from xcompat.formats.model.values import call
from xcompat.formats.pickle import opcodes

LOWEST_PROTOCOL = 2
_BATCH = 1000
_TUPLES = (b")", b"\x85", b"\x86", b"\x87")
_SHORT_LENGTH: dict[type, bytes] = {str: b"X", bytes: b"B"}
_LONG_LENGTH: dict[type, bytes] = {bytes: b"\x8e", bytearray: b"\x96"}
_with_number = struct.Struct("<cI").pack
_CONSTANTS = {None: b"N", True: b"\x88", False: b"\x89"}


def dump(
    value: Value, protocol: int, outside: Callable[[Node], Value], strays: Sequence[Value] = ()
) -> PlannedFile:
    """Pickle `value`. `outside` gives the persistent id of a storage or view, and the bytes of a `Nested`."""
    pickler = _GraphPickler(protocol, outside)
    pickler.write(value)
    for stray in strays:
        pickler.write(stray)
        pickler.out += b"0"
    pickler.out += b"."
    pickler.flush()
    return pickler.planned


class _GraphPickler:
    """Each node is written by a generator that yields its children, so nothing recurses."""

    def __init__(self, protocol: int, outside: Callable[[Node], Value]) -> None:
        self.protocol = protocol
        self.outside = outside
        self.planned = PlannedFile()
        self.out = bytearray((0x80, protocol))
        """What was written since the last large value."""
        self.tensor_kinds: dict[object, tuple[bytes, bytes] | None] = {}
        """For each kind of plain tensor, the opcodes before and after the key of its storage."""
        self.memo: dict[object, bytes] = {}
        """For each value that was written, the opcode that gets it from the memo."""
        self.count = 0
        self.filling: list[Node] = []
        """The containers and objects that exist and are not yet full, outermost first."""
        self.entered: dict[Call, int] = {}
        self.buffers: list[object] = []
        """The values that the memo knows by `id`. They are kept so that no other object gets the same id."""

    def write(self, root: Value) -> None:
        out, memo = self.out, self.memo
        stack: list[Iterator[Value]] = [iter((root,))]
        while stack:
            for value in stack[-1]:
                kind = type(value)
                if kind is int:
                    out += _integer(value)
                elif kind is bool or value is None:
                    out += _CONSTANTS[value]
                elif kind is float:
                    out += struct.pack(">cd", b"G", value)
                else:
                    key: Value = value if kind is str or isinstance(value, Node) else id(value)
                    if key in memo:
                        out += memo[key]
                    elif kind is str:
                        text = value.encode("utf-8", "surrogatepass")
                        out += _with_number(b"X", len(text)) + text
                        if not value.isdigit():  # The keys of storages are many, and seldom repeated.
                            self.put(value)
                    elif kind is not Call or not self.plain_tensor(value):
                        stack.append(self.node(key) if key is value else self.buffer(value))
                        # A cycle through a call's arguments is entered twice.
                        if len(stack) > 3 * limits.MAX_NESTING:
                            raise damage.past_limit("objects are nested too deeply", limits.MAX_NESTING)
                        break
            else:
                stack.pop()

    def flush(self) -> None:
        self.planned.add(Memory(bytes(self.out)))
        self.out.clear()

    def put(self, key: object) -> None:
        index = self.count
        self.count += 1
        self.out += _with_number(b"r", index) if index > 255 else b"q%c" % index
        self.memo[key] = _with_number(b"j", index) if index > 255 else b"h%c" % index

    def plain_tensor(self, node: Call) -> bool:
        """Write one of many like tensors in one step. Return False for the first, and for any other call."""
        kind = node.tensor_kind()
        around = self.tensor_kinds.get(kind)
        if around is None and (kind is None or kind not in self.tensor_kinds):
            self.tensor_kinds[kind] = None
            return False
        fields = self.outside(node.args[0]).items
        if around is None:
            # The first tensor of the kind has put the usual names and strings in the memo.
            try:
                before = b"%b((%b" % (self.memo[node.func], self.literals(fields[:2]))
                after = b"%btQ%btR" % (self.literals(fields[3:]), self.literals(node.args[1:]))
            except KeyError:
                return False
            around = self.tensor_kinds[kind] = before, after
        key = fields[2].encode()
        self.out += b"%bX%c\0\0\0%b%b" % (around[0], len(key), key, around[1])
        self.put(node)
        return True

    def literals(self, values: Sequence[Value]) -> bytes:
        """Return the opcodes for the arguments of a plain tensor."""
        found = []
        for value in values:
            if type(value) is int:
                found.append(_integer(value))
            elif type(value) is Tuple:
                count, items = len(value.items), self.literals(value.items)
                found.append(items + _TUPLES[count] if count < len(_TUPLES) else b"(%bt" % items)
            elif type(value) is Call and value.is_per_use:
                found.append(self.memo[value.func] + b")R")
            else:
                found.append(_CONSTANTS.get(value) or self.memo[value])
        return b"".join(found)

    def made(self, key: object) -> bool:
        """Memoize a value that was just built from its parts. Return False if a cycle built it already."""
        if key in self.memo:
            self.out += b"0" + self.memo[key]
            return False
        self.put(key)
        return True

    def node(self, node: Node) -> Iterator[Value]:
        if isinstance(node, Tuple):
            return self.sequence(node.items, node)
        if isinstance(node, Call):
            return self.call(node, object() if node.is_per_use else node)
        if isinstance(node, LargeBytes):
            return self.large(node)
        if isinstance(node, Global):
            return self.named(node)
        if isinstance(node, (Dict, List)) or (isinstance(node, Set) and self.protocol >= 4):
            return self.container(node)
        if isinstance(node, (Set, FrozenSet)):
            return self.frozen(node)
        return self.external(node)

    def sequence(self, items: Sequence[Value], node: Node | None = None) -> Iterator[Value]:
        is_short = len(items) < len(_TUPLES)
        if not is_short:
            self.out += b"("
        yield from items
        self.out += _TUPLES[len(items)] if is_short else b"t"
        if node is not None and items:
            self.made(node)

    def container(self, node: Dict | List | Set) -> Iterator[Value]:
        self.out += b"}" if isinstance(node, Dict) else b"]" if isinstance(node, List) else b"\x8f"
        self.put(node)
        self.filling.append(node)
        yield from self.batches(node.children(), {Dict: b"u", List: b"e", Set: b"\x90"}[type(node)])
        self.filling.pop()

    def batches(self, values: Sequence[Value], opcode: bytes) -> Iterator[Value]:
        for start in range(0, len(values), 2 * _BATCH):
            self.out += b"("
            yield from values[start : start + 2 * _BATCH]
            self.out += opcode

    def frozen(self, node: Set | FrozenSet) -> Iterator[Value]:
        if self.protocol < 4:
            name = "builtins.set" if isinstance(node, Set) else "builtins.frozenset"
            yield from self.call(call(name, List(node.items)), node)
            return
        self.out += b"("
        yield from node.items
        self.out += b"\x91"
        self.made(node)

    def call(self, node: Call, key: object) -> Iterator[Value]:
        if node.fresh:
            self.refresh(node)
        if node.kind == nodes.ITSELF:
            yield node.func
        elif node.kind == nodes.INSTANCE:
            self.out += b"("
            yield from (node.func, *node.args)
            self.out += b"o"
        elif node.kwargs is not None and self.protocol < 4:
            args = node.args[0] if node.spread else Tuple(node.args)
            yield from (Global("copyreg", "__newobj_ex__"), Tuple([node.func, args, node.kwargs]))
            self.out += b"R"
        else:
            yield node.func
            yield from node.args if node.spread else self.sequence(node.args)
            if node.kwargs is not None:
                yield node.kwargs
            self.out += b"R" if node.kind == nodes.REDUCE else b"\x81" if node.kwargs is None else b"\x92"
        if self.made(key) and (node.items or node.entries or node.states or node.effects):
            yield from self.fill(node)

    def fill(self, node: Call) -> Iterator[Value]:
        self.filling.append(node)
        if node.items or node.entries:
            yield from self.batches(node.items, b"e")
            yield from self.batches([part for entry in node.entries for part in entry], b"u")
        for values, opcode in ((node.states, b"b"), (node.effects, b"0")):
            for value in values:
                yield value
                self.out += opcode
        self.filling.pop()

    def refresh(self, node: Call) -> None:
        """Forget the containers in a call's arguments when a cycle returns to it: they are still empty."""
        inside = self.filling[self.entered.get(node, len(self.filling)) :]
        self.entered[node] = len(self.filling)
        first_object = next((index for index, item in enumerate(inside) if type(item) is Call), 0)
        for container in inside[:first_object]:
            self.memo.pop(container, None)

    def named(self, node: Global) -> Iterator[Value]:
        name = (node.module, node.name)
        if name in self.memo:
            self.out += self.memo[name]
        elif node.module == opcodes.EXTENSION and node.name.isdigit() and len(node.name) < 10:
            self.out += struct.pack("<cI", b"\x84", int(node.name))
        elif self.protocol >= 4:
            yield from map(str, name)
            self.out += b"\x93"
            self.put(name)
        elif "." in node.name.strip("."):
            outer, _, inner = node.name.rpartition(".")
            yield from self.call(call("builtins.getattr", Global(node.module, outer), inner), name)
        else:
            lines = "\n".join(_python2_name(*name) if self.protocol < 3 else name)
            if lines.count("\n") != 1 or not lines.replace("\n", "").isprintable():
                raise CannotConvert(f"the name {node.path!r} cannot be written in protocol {self.protocol}")
            self.out += b"c" + lines.encode() + b"\n"
            self.put(name)
        if name in self.memo:
            self.memo[node] = self.memo[name]

    def external(self, node: Node) -> Iterator[Value]:
        yield node.id if isinstance(node, nodes.Persistent) else self.outside(node)
        if isinstance(node, Nested):
            self.put(node)
        else:
            # torch writes the id at each use, and its C++ reader relies on that.
            self.out += b"Q"

    def buffer(self, value: Py2Str | bytes | bytearray) -> Iterator[Value]:
        self.buffers.append(value)
        if isinstance(value, Py2Str):
            self.counted(value.raw, b"U", b"T")
        elif isinstance(value, bytearray) and self.protocol >= 5:
            self.out += struct.pack("<cQ", b"\x96", len(value)) + value
        elif isinstance(value, bytearray):
            yield call("builtins.bytearray", *([bytes(value)] if value else []))
        elif not isinstance(value, bytes):
            raise TypeError(f"a {type(value).__name__} is neither a node nor an atom")
        elif self.protocol >= 3:
            self.counted(value, b"C", b"B")
        else:
            yield call("_codecs.encode", value.decode("latin1"), "latin1")
        self.put(id(value))

    def large(self, node: LargeBytes) -> Iterator[Value]:
        """Write bytes that stay where they are. A protocol that lacks their type gets a call."""
        size = node.stored.size
        if node.type is bytearray and self.protocol < 5:
            yield call("builtins.bytearray", LargeBytes(bytes, node.stored))
        elif node.type is bytes and self.protocol < 3:
            yield call(nodes.ENCODE, LargeBytes(str, latin1.as_text(node.stored)), "latin1")
        elif size >= 1 << 32 and (node.type is str or self.protocol < 4):
            cause = f"pickle protocol {self.protocol} cannot hold a value of {size:,} bytes"
            raise CannotConvert(cause, "save it as a tensor")
        else:
            is_short = size < 1 << 32 and node.type is not bytearray
            opcode = (_SHORT_LENGTH if is_short else _LONG_LENGTH)[node.type]
            self.out += opcode + size.to_bytes(4 if is_short else 8, "little")
            self.flush()
            self.planned.add(node.stored)
        self.put(node)

    def counted(self, data: bytes, short: bytes, long: bytes) -> None:
        self.out += short + bytes((len(data),)) if len(data) < 256 else struct.pack("<cI", long, len(data))
        self.out += data


def _integer(value: int) -> bytes:
    if 0 <= value < 256:
        return bytes((0x4B, value))
    if 0 <= value < 1 << 16:
        return struct.pack("<cH", b"M", value)
    if -(1 << 31) <= value < 1 << 31:
        return struct.pack("<ci", b"J", value)
    # torch's C++ reader takes a long of eight bytes only.
    length = max((value if value >= 0 else ~value).bit_length() // 8 + 1, 8)
    head = b"\x8a" + bytes((length,)) if length < 256 else struct.pack("<cI", b"\x8b", length)
    return head + value.to_bytes(length, "little", signed=True)


def _python2_name(module: str, name: str) -> tuple[str, str]:
    """Return a global's name in Python 2, which protocol 2 uses and `weights_only` expects."""
    old = _compat_pickle.REVERSE_NAME_MAPPING.get((module, name))
    old = old or (_compat_pickle.REVERSE_IMPORT_MAPPING.get(module, module), name)
    back = _compat_pickle.NAME_MAPPING.get(old) or (_compat_pickle.IMPORT_MAPPING.get(old[0], old[0]), old[1])
    return old if back == (module, name) else (module, name)
