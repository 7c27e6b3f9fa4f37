"""Reads simple Python values out of nodes, and makes nodes from such values."""

from __future__ import annotations

from typing import Any

from xcompat.formats import limits
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model.nodes import (
    ENCODE,
    Call,
    Dict,
    FrozenSet,
    Global,
    Keyed,
    LargeBytes,
    List,
    Set,
    Tuple,
    Value,
)

_DICT_CLASSES = ("collections.OrderedDict", "collections.defaultdict", "builtins.dict")
# Each takes a class first, and this many arguments before those of the class.
_CLASS_HELPERS = {"copyreg._reconstructor": 2, "copyreg.__newobj__": 1, "copyreg.__newobj_ex__": 1}
_LITERAL: dict[Any, Any] = {Tuple: tuple, List: list, Set: set, FrozenSet: frozenset}


def call(path: str, *args: Value) -> Call:
    """Make a call of the global with the dotted name `path`."""
    return Call(named(path), list(args))


def named(path: str) -> Global:
    module, _, name = path.rpartition(".")
    return Global(module, name)


def as_mapping(value: Value) -> Keyed | None:
    """Return `value` if it is a dict, an `OrderedDict` or a `defaultdict`."""
    if isinstance(value, Dict) or (isinstance(value, Call) and value.path in _DICT_CLASSES):
        return value
    return None


def as_blob(value: Value) -> Blob | None:
    """Return the bytes that `value` describes, without holding large ones in memory."""
    large = large_bytes(value)
    if large:
        return large.data()
    data = as_bytes(value)
    return None if data is None else Memory(data)


def large_bytes(value: Value) -> LargeBytes | None:
    """Return the node that holds the bytes which `value` describes, if they were left in the file."""
    if type(value) is Call and value.args[1:] == ["latin1"] and value.path == ENCODE:
        text = value.args[0]
        return text if type(text) is LargeBytes and text.type is str else None
    return value if type(value) is LargeBytes and value.type is not str else None


def as_bytes(value: Value) -> bytes | None:
    """Return the bytes that `value` describes. Protocols before 3 write bytes as a call."""
    if isinstance(value, bytes):
        return value
    large = large_bytes(value)
    if large:
        large.stored.require_small("a value in the pickle")
        return large.data().read()
    if not isinstance(value, Call):
        return None
    if value.path == "builtins.bytes" and not value.args:
        return b""
    if value.path == ENCODE and value.args[1:] == ["latin1"] and isinstance(value.args[0], str):
        try:
            return value.args[0].encode("latin1")
        except UnicodeEncodeError:
            return None
    return None


def class_of(value: Value) -> Global | None:
    """Return the class or function that makes `value`, looking through the helpers of old protocols."""
    if not isinstance(value, Call):
        return None
    maker = value.args[0] if value.path in _CLASS_HELPERS and value.args else value.func
    return maker if isinstance(maker, Global) else None


def attributes(value: Value) -> Keyed | None:
    """Return the `__dict__` that an object is given, if its state is one."""
    state = value.state if isinstance(value, Call) else None
    if isinstance(state, Tuple) and len(state.items) == 2:  # (__dict__, slots)
        state = state.items[0]
    return as_mapping(state)


def fields(value: Value) -> dict[str, Value]:
    """Return the attributes that an object is given, those in slots included."""
    return entries_of_state(value.state) if type(value) is Call else {}


def entries_of_state(state: Value) -> dict[str, Value]:
    """Return the attributes in a state, which is a `__dict__`, or a pair of that and the slots."""
    entries = (entry for table in map(as_mapping, _tables(state)) if table for entry in table.entries)
    return {key: item for key, item in entries if isinstance(key, str)}


def is_only_attributes(state: Value) -> bool:
    """Whether `entries_of_state` gives all that this state holds."""
    tables = [as_mapping(table) for table in _tables(state) if table is not None]
    return all(table and all(isinstance(key, str) for key, _ in table.entries) for table in tables)


def _tables(state: Value) -> list[Value]:
    return state.items if type(state) is Tuple and len(state.items) == 2 else [state]


def arguments_of(node: Call) -> list[Value]:
    """Return the arguments for the class itself. The helpers of old protocols put others in front."""
    skipped = _CLASS_HELPERS.get(node.path, 0)
    return [] if skipped and node.args[skipped:] == [None] else node.args[skipped:]


def integers(value: Value) -> tuple[int, ...] | None:
    """Return the numbers in a tuple, list or `torch.Size`, if they can be a shape or strides."""
    if type(value) is Call and value.path == "torch.Size" and len(value.args) == 1:
        value = value.args[0]
    items = value.items if type(value) is Tuple or type(value) is List else None
    if items is None or len(items) > limits.MAX_DIMENSIONS:
        return None
    for item in items:
        if type(item) is not int or not -(1 << 63) <= item < 1 << 63:
            return None
    return tuple(items)


def from_plain(value: Any) -> Value:
    """Turn Python's tuples, lists, sets and dicts into nodes. Nodes and atoms in them stay as they are."""
    if isinstance(value, dict):
        entries = [(from_plain(key), from_plain(item)) for key, item in value.items()]
        if type(value).__name__ != "OrderedDict":
            return Dict(entries)
        ordered = call("collections.OrderedDict")
        ordered.entries = entries
        return ordered
    for node, kind in _LITERAL.items():
        if isinstance(value, kind):
            return node([from_plain(item) for item in value])
    return value
