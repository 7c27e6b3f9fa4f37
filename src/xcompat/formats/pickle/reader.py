"""Reads a pickle into the graph of nodes. Nothing that a pickle names is imported or called."""

from __future__ import annotations

import codecs
import struct
from typing import TYPE_CHECKING, Callable

from xcompat.formats import damage, limits
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model import nodes
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import (
    REDUCE,
    Dict,
    FrozenSet,
    Global,
    LargeBytes,
    List,
    Persistent,
    Py2Str,
    Set,
    Tuple,
    Value,
)
from xcompat.formats.pickle import opcodes
from xcompat.formats.pickle.cursor import Cursor, CutShort
from xcompat.formats.pickle.persistent_ids import Resolver
from xcompat.formats.pickle.stack import Assembler, Malformed

if TYPE_CHECKING:
    from xcompat.formats.pickle.plain_tensors import PlainTensors

_LONGEST_NUMBER = 20_000
_QUICK_FROM = 1 << 16
"""For a smaller pickle, compiling the pattern of a tensor costs more than it saves."""
_OBJECTS_IN_A_TENSOR = 6
_MISREAD = object()
_BYTES = {"BINBYTES": bytes, "BINBYTES8": bytes, "BYTEARRAY8": bytearray}
_int32 = struct.Struct("<i").unpack_from
_uint32 = struct.Struct("<I").unpack_from
_double = struct.Struct(">d").unpack_from

_LENGTH_BYTES = {
    "BINSTRING": 4,
    "SHORT_BINSTRING": 1,
    "BINUNICODE": 4,
    "BINUNICODE8": 8,
    "BINBYTES": 4,
    "SHORT_BINBYTES": 1,
    "BINBYTES8": 8,
    "BYTEARRAY8": 8,
    "LONG1": 1,
    "LONG4": 4,
}


def unpickle(
    blob: Blob, start: int, into: Checkpoint, resolve: Callable[[Value], Value] = Persistent
) -> tuple[Value, int]:
    """Return the value of the pickle at `start`, and its end. Its names and opcodes are added to `into`."""
    reader = _Unpickler(blob, start, resolve)
    try:
        value = reader.run_quickly()
        if value is _MISREAD:
            names, reader = reader.globals, _Unpickler(blob, start, resolve)
            reader.globals = names  # The storages that were found so far refer to these nodes.
            value = reader.run(None)
    except (LookupError, ValueError, Malformed) as error:
        position = reader.base + reader.position
        if isinstance(error, CutShort) or position > blob.size:
            raise CutShort("it ends early") from None
        what = str(error) if isinstance(error, Malformed) else "an opcode has nothing valid to work on"
        raise Malformed(f"{what}, near byte {position:,}") from None
    reader.check_limits()
    used = {opcodes.NAMES[code] for code in opcodes.NAMES if reader.used[code]}
    into.opcodes |= used
    protocol = reader.protocol if "PROTO" in used else max(opcodes.PROTOCOLS[name] for name in used)
    into.protocol = max(into.protocol, protocol)
    into.globals += reader.globals.values()
    into.large_bytes += reader.large_bytes
    into.strays += reader.attach_dropped(value)
    return value, reader.base + reader.position


class _Unpickler(Cursor, Assembler):
    def __init__(self, blob: Blob, start: int, resolve: Callable[[Value], Value]) -> None:
        Cursor.__init__(self, blob, start)
        Assembler.__init__(self)
        self.resolve = resolve
        self.used = [False] * 256
        self.large_bytes: list[LargeBytes] = []

    def run_quickly(self) -> Value:
        """Run the pickle with each plain tensor as one step. Return `_MISREAD` if that did not suit it."""
        if not isinstance(self.resolve, Resolver) or self.blob.size < _QUICK_FROM:
            return self.run(None)
        from xcompat.formats.pickle.plain_tensors import PlainTensors

        tensors = PlainTensors(self.memo, self.resolve)
        try:
            value = self.run(tensors)
        except (LookupError, ValueError, Malformed):
            if not tensors.has_skipped:
                raise
            return _MISREAD
        # MEMOIZE numbers an entry by how many there are.
        return _MISREAD if tensors.has_skipped and (self.used[0x94] or not tensors.were_unused()) else value

    def run(self, tensors: PlainTensors | None) -> Value:
        """Run the pickle. This loop takes most of the time, so frequent opcodes are inlined and first."""
        memo, marks, used, resolve, call = self.memo, self.marks, self.used, self.resolve, self.call
        stack, window, at, safe = self.stack, self.window, 0, -1
        try:
            for _ in range(limits.MAX_OPCODES):
                if at > safe:
                    self.position, self.stack = at, stack
                    self.check_limits()
                    self.refill()
                    window, at, safe = self.window, 0, self.safe
                code = window[at]
                used[code] = True
                at += 1
                if code == 0x58:  # BINUNICODE
                    end = at + 4 + _uint32(window, at)[0]
                    if end <= safe:
                        text, at = window[at + 4 : end].decode("utf-8", "surrogatepass"), end
                        stack.append(text)
                        if window[end] == 0x72:  # A LONG_BINPUT follows nearly every string.
                            at, used[0x72] = end + 5, True
                            memo[_uint32(window, end + 1)[0]] = text
                        continue
                if code == 0x72:  # LONG_BINPUT
                    at += 4
                    memo[_uint32(window, at - 4)[0]] = stack[-1]
                elif code == 0x68:  # BINGET
                    at += 1
                    stack.append(memo[window[at - 1]])
                elif code == 0x4B:  # BININT1
                    stack.append(window[at])
                    at += 1
                elif code == 0x4A:  # BININT
                    stack.append(_int32(window, at)[0])
                    at += 4
                elif code == 0x94:  # MEMOIZE
                    memo[len(memo)] = stack[-1]
                elif code == 0x28:  # MARK
                    end = tensors.read(window, at - 1, stack) if tensors and window[at] == 0x28 else 0
                    if end:
                        at = end
                        self.made += _OBJECTS_IN_A_TENSOR
                    else:
                        marks.append(stack)
                        stack = []
                elif code == 0x74:  # TUPLE
                    marks[-1].append(Tuple(stack))
                    stack = marks.pop()
                    self.made += 1
                elif code == 0x52:  # REDUCE
                    args = stack.pop()
                    stack[-1] = call(stack[-1], args, REDUCE)
                    self.made += 1
                elif code == 0x85:  # TUPLE1
                    stack[-1] = Tuple([stack[-1]])
                    self.made += 1
                elif code == 0x86:  # TUPLE2
                    last = stack.pop()
                    stack[-1] = Tuple([stack[-1], last])
                    self.made += 1
                elif code == 0x29:  # EMPTY_TUPLE
                    stack.append(Tuple([]))
                    self.made += 1
                elif code == 0x89:  # NEWFALSE
                    stack.append(False)
                elif code == 0x51:  # BINPERSID
                    stack[-1] = resolve(stack[-1])
                elif code == 0x71:  # BINPUT
                    at += 1
                    memo[window[at - 1]] = stack[-1]
                elif code == 0x6A:  # LONG_BINGET
                    at += 4
                    stack.append(memo[_uint32(window, at - 4)[0]])
                elif code == 0x4D:  # BININT2
                    stack.append(window[at] | window[at + 1] << 8)
                    at += 2
                elif code == 0x47:  # BINFLOAT
                    stack.append(_double(window, at)[0])
                    at += 8
                elif code == 0x8C:  # SHORT_BINUNICODE
                    first = at + 1
                    at = first + window[at]
                    stack.append(window[first:at].decode("utf-8", "surrogatepass"))
                elif code == 0x4E:  # NONE
                    stack.append(None)
                elif code == 0x88:  # NEWTRUE
                    stack.append(True)
                elif code == 0x2E:  # STOP
                    self.stack = stack
                    return stack.pop()
                elif code in opcodes.NAMES:
                    self.position, self.stack = at, stack
                    try:
                        self.step(opcodes.NAMES[code])
                    finally:
                        stack, window, at, safe = self.stack, self.window, self.position, self.safe
                else:
                    raise Malformed(f"{code:#04x} is not an opcode")
        finally:
            self.position = at
        raise damage.past_limit("the pickle has too many opcodes", limits.MAX_OPCODES)

    def step(self, name: str) -> None:
        """Run one opcode that `run` does not inline. The rarer ones are passed on."""
        stack = self.stack
        if name == "EMPTY_DICT":
            self.push(Dict())
        elif name == "SETITEMS":
            self.assign(self.pop_mark())
        elif name == "SETITEM":
            value = stack.pop()
            self.assign([stack.pop(), value])
        elif name == "EMPTY_LIST":
            self.push(List([]))
        elif name == "APPENDS":
            self.extend(self.pop_mark())
        elif name == "APPEND":
            self.extend([stack.pop()])
        elif name == "TUPLE3":
            self.push(Tuple([stack.pop(-3), stack.pop(-2), stack.pop()]))
        elif name == "BUILD":
            state = stack.pop()
            self.receiver(stack[-1]).states = (state,)
        elif name == "NEWOBJ":
            self.push(self.call(stack.pop(-2), stack.pop(), nodes.NEW))
        elif name in _LENGTH_BYTES:
            stack.append(self.counted(name, self.number(_LENGTH_BYTES[name])))
        elif name == "GLOBAL":
            stack.append(self.named(self.line().decode(), self.line().decode()))
        elif name in ("INT", "LONG", "FLOAT", "STRING", "UNICODE"):
            stack.append(_textual(name, self.line()))
        else:
            self.rare_step(name)

    def rare_step(self, name: str) -> None:
        stack = self.stack
        if name == "PROTO":
            self.protocol = self.number(1)
            if self.protocol > opcodes.HIGHEST_PROTOCOL:
                raise Malformed(f"there is no pickle protocol {self.protocol}")
        elif name == "FRAME":
            if self.number(8) > self.blob.size - self.base - self.position:
                raise CutShort
        elif name == "STACK_GLOBAL":
            stack.append(self.named(stack.pop(-2), stack.pop()))
        elif name == "PUT":
            self.memo[_integer(self.line())] = stack[-1]
        elif name == "GET":
            stack.append(self.memo[_integer(self.line())])
        elif name == "PERSID":
            stack.append(self.resolve(self.line().decode("ascii")))
        elif name == "DUP":
            stack.append(stack[-1])
        elif name == "POP" and stack:
            self.drop([stack.pop()], self.fetched_next())
        elif name in ("POP", "POP_MARK"):
            self.drop(self.pop_mark())
        elif name.startswith("EXT"):
            stack.append(self.named(opcodes.EXTENSION, str(self.number(int(name[3])))))
        elif name == "NEXT_BUFFER":
            raise Malformed("it refers to a buffer that was kept outside the file")
        else:
            self.rare_object_step(name)

    def rare_object_step(self, name: str) -> None:
        if name == "EMPTY_SET":
            self.push(Set([]))
        elif name == "ADDITEMS":
            items = self.pop_mark()
            if type(self.stack[-1]) is not Set:
                raise Malformed("it adds to something that is not a set")
            self.stack[-1].items += items
        elif name in ("LIST", "FROZENSET"):
            self.push((List if name == "LIST" else FrozenSet)(self.pop_mark()))
        elif name == "DICT":
            flat = self.pop_mark()
            self.push(Dict())
            self.assign(flat)
        elif name == "NEWOBJ_EX":
            kwargs, args = self.stack.pop(), self.stack.pop()
            self.stack[-1] = made = self.call(self.stack[-1], args, nodes.NEW)
            made.kwargs = None if type(kwargs) is Dict and not kwargs.entries else kwargs
        elif name in ("INST", "OBJ"):
            # INST names the class in the next two lines. OBJ has it on the stack, before the arguments.
            named = [self.named(self.line().decode(), self.line().decode())] if name == "INST" else []
            cls, *arguments = named + self.pop_mark()
            self.stack.append(self.call(cls, Tuple(arguments), nodes.INSTANCE))

    def counted(self, name: str, length: int) -> Value:
        """Read a value that comes after its length. Large bytes are left in the file."""
        maker = self.stack[-1] if self.stack else None
        is_for_bytes = name == "BINUNICODE" and type(maker) is Global and maker.path == nodes.ENCODE
        stored = self.leave_in_place(length) if is_for_bytes or name in _BYTES else None
        if stored is None:
            return _counted(name, self.take(length))
        self.large_bytes.append(LargeBytes(_BYTES.get(name, str), stored))
        return self.large_bytes[-1]

    def push(self, node: Value) -> None:
        self.stack.append(node)
        self.made += 1

    def fetched_next(self) -> Value:
        """Return the value that the next opcode gets from the memo, or None if it does not do that."""
        following = self.window[self.position : self.position + 5]
        if following[:1] == b"g":
            digits = self.window[self.position + 1 : self.position + 12].partition(b"\n")[0]
            return self.memo.get(int(digits)) if digits.isdigit() else None
        width = {b"h": 1, b"j": 4}.get(following[:1])
        return self.memo.get(int.from_bytes(following[1 : 1 + width], "little")) if width else None


def _counted(name: str, data: bytes) -> Value:
    if name.endswith("STRING"):
        return Py2Str(data.decode("utf-8", "surrogateescape"))
    if name.startswith("LONG"):
        return int.from_bytes(data, "little", signed=True)
    if name.startswith("BINUNICODE"):
        return data.decode("utf-8", "surrogatepass")
    return bytearray(data) if name == "BYTEARRAY8" else data


def _textual(name: str, line: bytes) -> Value:
    if name == "UNICODE":
        return line.decode("raw-unicode-escape")
    if name == "STRING":
        if len(line) < 2 or line[0] != line[-1] or line[0] not in b"'\"":
            raise Malformed("a string is not quoted")
        raw: Value = codecs.escape_decode(line[1:-1])[0]
        return Py2Str(raw.decode("utf-8", "surrogateescape"))
    if name == "FLOAT":
        return float(line)
    if name == "INT" and line in (b"00", b"01"):
        return line == b"01"
    return _integer(line[:-1] if line.endswith(b"L") else line)


def _integer(digits: bytes) -> int:
    if len(digits) > _LONGEST_NUMBER:  # reading one takes quadratic time
        raise damage.past_limit("a number has too many digits", _LONGEST_NUMBER)
    return int(digits, 0)
