"""Reads the opcodes of a plain tensor in one step. A file can hold 100,000 tensors of only a few kinds.

The first two tensors of each kind are read opcode by opcode. Later ones are matched by a regular expression,
and share the nodes of their shape, strides and hooks. Their inner values are not put in the memo, because no
pickler refers to those again. If one does, `were_unused` says so and the pickle is read without this step.
"""

from __future__ import annotations

import operator
import re
import struct
from typing import Callable, NamedTuple

from xcompat.formats.model.nodes import Call, Global, Tuple, Value
from xcompat.formats.pickle.persistent_ids import Resolver

_GET, _INTEGER, _PUT = rb"(?:h.|j....)", rb"(?:K.|M..|J....)", rb"(?:r(....))?"
_GPU = rb"X\x06\0\0\0cuda:[0-9]"
_SIZES = rb"(?:%b\x85|%b{2}\x86|%b{3}\x87|\(%b{4,16}t|\))" % ((_INTEGER,) * 4)
_TENSOR = re.compile(
    b"".join(
        (
            rb"\(\((%b{2})" % _GET,  # The word "storage", and the storage's class.
            rb"X(.)\0\0\0([0-9]{1,20})%b" % _PUT,  # The storage's key, after its length.
            rb"(%b|%b)%b" % (_GET, _GPU, _PUT),  # Its device. torch makes the name of a GPU anew each time.
            rb"(%bN?)t%b" % (_INTEGER, _PUT),  # Its size. A legacy file adds None.
            rb"Q(%b%b)%b(%b)%b" % (_INTEGER, _SIZES, _PUT, _SIZES, _PUT),  # The offset, shape and strides.
            rb"([\x88\x89]%b)\)R%b" % (_GET, _PUT),  # requires_grad, and the hooks.
            rb"(%b?)t%bR%b" % (_GET, _PUT, _PUT),  # The dtype, if the storage has none.
        )
    ),
    re.DOTALL,
)
_FIELD = re.compile(b"%b|%b|%b|." % (_GET, _INTEGER, _GPU), re.DOTALL)
_CONSTANTS = {ord("N"): None, 0x88: True, 0x89: False}
_common_fields = operator.itemgetter(0, *range(4, 15, 2))
_from_bytes = int.from_bytes


class _Kind(NamedTuple):
    storage: tuple[Global, str, int]
    """The class, device and size of the storage."""
    arguments: list[Value]
    """The arguments that follow the storage."""
    fetch: Callable[[dict[int, Value]], object]
    fetched: object
    """What `fetch` took from the memo. A pickle may replace an entry there."""


class PlainTensors:
    def __init__(self, memo: dict[int, Value], resolver: Resolver) -> None:
        self._memo = memo
        self._resolver = resolver
        self._kinds: dict[tuple[bytes, ...], _Kind | None] = {}
        self._skipped = bytearray()
        """The numbers of the memo's entries that were left out, in four bytes each."""

    def read(self, window: bytes, at: int, stack: list[Value]) -> int:
        """Call the top of `stack` with the arguments at `at`, and return their end. Return 0 to decline."""
        match = _TENSOR.match(window, at)
        if not match:
            return 0
        # After the key, what tensors of one kind have in common alternates with numbers for the memo.
        found, memo = match.groups(b""), self._memo
        length, digits, key_put, put = found[1], found[2], found[3], found[16]
        fields = _common_fields(found)
        kind = self._kinds.get(fields)
        if kind is None:
            self._kinds[fields] = self._kind(b"".join(fields)) if fields in self._kinds else None
            return 0
        key, key_slot = digits.decode(), _from_bytes(key_put, "little") if key_put else None
        is_usual = put and key_slot not in memo and length[0] == len(key)
        if not is_usual or type(stack[-1]) is not Global or kind.fetch(memo) != kind.fetched:
            return 0
        storage = self._resolver.add(key, *kind.storage)
        if storage is None:
            return 0
        if key_slot is not None:
            memo[key_slot] = key
        memo[_from_bytes(put, "little")] = stack[-1] = Call(stack[-1], [storage, *kind.arguments])
        self._skipped += b"".join(found[5:16:2])
        return match.end()

    @property
    def has_skipped(self) -> bool:
        return bool(self._skipped)

    def were_unused(self) -> bool:
        """Whether the entries that were left out of the memo would have replaced no others."""
        return self._memo.keys().isdisjoint(struct.unpack(f"<{len(self._skipped) // 4}I", self._skipped))

    def _kind(self, opcodes: bytes) -> _Kind | None:
        """Run the opcodes that the tensors of one kind have in common."""
        slots, values, mark = [], [], 0
        for field in _FIELD.findall(opcodes):
            code, number = field[0], _from_bytes(field[1:], "little", signed=field[0] == ord("J"))
            if code in b"hj":
                slots.append(number)
                values.append(self._memo[number])
            elif code in b"KMJ":
                values.append(number)
            elif code == ord("X"):
                values.append(field[5:].decode())
            elif code in _CONSTANTS:
                values.append(_CONSTANTS[code])
            elif code == ord("("):
                mark = len(values)
            else:
                first = mark if code == ord("t") else len(values) - b")\x85\x86\x87".index(code)
                values[first:] = [Tuple(values[first:])]
        word, storage_class, device, numel, *arguments = values
        view = [arguments.pop(0)] if arguments[0] is None else []
        hooks = arguments[4]
        if type(hooks) is not Global or hooks.path != "collections.OrderedDict":
            return None
        if not self._resolver.is_whole_storage([word, storage_class, "", device, numel, *view]):
            return None
        arguments[4] = Call(hooks, [])
        arguments[4].is_per_use = True
        fetch = operator.itemgetter(*slots)
        return _Kind((storage_class, device, numel), arguments, fetch, fetch(self._memo))
