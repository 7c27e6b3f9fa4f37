"""The nodes of the graph that describes what a pickle would build, without running any of it.

None, bool, int, float, str, bytes and bytearray are atoms, and are kept as they are. Everything else is a
`Node`, and so are large bytes. Nodes compare and hash by identity, so an object that the pickle shares is one
node, and a cycle of objects is a cycle of nodes. A repair edits nodes in place.
"""

from __future__ import annotations

from typing import Any, Iterable, Sequence

from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.dtypes import ITEM_SIZES, STORAGE_DTYPES

Value = Any
"""A `Node` or an atom. Files hold anything anywhere, so test the type before use."""

# The values of `Call.kind`.
REDUCE = "reduce"  # func(*args)
NEW = "new"  # func.__new__(func, *args, **kwargs)
INSTANCE = "instance"  # an instance of a Python 2 old-style class
ITSELF = "itself"  # nothing is called: the steps apply to `func`, which exists already

_STORAGE_ITEM_SIZES = {name: ITEM_SIZES.get(dtype) for name, dtype in STORAGE_DTYPES.items()}

ENCODE = "_codecs.encode"
"""The function that makes bytes from text, in protocols before 3."""
LOAD_FROM_BYTES = "torch.storage._load_from_bytes"
"""The function that rebuilds a storage pickled outside torch.save. Its argument is a legacy file."""


class Py2Str(str):
    """A Python 2 `str`, decoded as UTF-8 in the way that torch.load decodes it."""

    __slots__ = ()

    @property
    def raw(self) -> bytes:
        return self.encode("utf-8", "surrogateescape")

    @property
    def is_utf8(self) -> bool:
        try:
            self.encode()
        except UnicodeEncodeError:
            return False
        return True


class Node:
    __slots__ = ()

    def children(self) -> Sequence[Value]:
        """Return the values that this node holds, in the order in which a pickle builds them."""
        return ()


class LargeBytes(Node):
    """A long `bytes` or `bytearray`, such as a numpy array's. It stays in the file, as a tensor does."""

    __slots__ = ("_data", "stored", "type")

    def __init__(self, type: type, stored: Blob) -> None:
        self.type = type
        """`bytes`, `bytearray`, or `str` for the text from which protocol 2 makes bytes."""
        self.stored = stored
        self._data = None if type is str else stored

    def data(self) -> Blob:
        """Return the bytes. Text is read once for that, and raises `NotACheckpoint` if it is damaged."""
        from xcompat.formats.io import latin1

        self._data = self._data or latin1.from_text(self.stored)
        return self._data


class Global(Node):
    """A class or function by name. A pickle has one node per name, so editing it renames every use."""

    __slots__ = ("module", "name", "spelled")

    def __init__(self, module: str, name: str, spelled: str = "") -> None:
        self.module = module
        """The module as Python 3 resolves it: `builtins`, where protocol 2 writes `__builtin__`."""
        self.name = name
        self.spelled = spelled or f"{module}.{name}"
        """The dotted name as the file had it."""

    @property
    def path(self) -> str:
        return f"{self.module}.{self.name}"

    def __repr__(self) -> str:
        return f"Global({self.path})"


class Collection(Node):
    __slots__ = ("items",)

    def __init__(self, items: list[Value]) -> None:
        self.items = items

    def children(self) -> Sequence[Value]:
        return self.items


class Tuple(Collection):
    __slots__ = ()


class List(Collection):
    __slots__ = ()


class Set(Collection):
    """A set in protocol 4 or later. Earlier protocols have a `Call` of `builtins.set`."""

    __slots__ = ()


class FrozenSet(Collection):
    __slots__ = ()


class Keyed(Node):
    """A node with (key, value) pairs in order. Looking a key up takes linear time."""

    __slots__ = ("entries",)
    entries: Sequence[tuple[Value, Value]]

    def keys(self) -> list[Value]:
        return [key for key, _ in self.entries]

    def __contains__(self, key: Value) -> bool:
        return any(other == key for other, _ in self.entries)

    def get(self, key: Value, default: Value = None) -> Value:
        for other, value in reversed(self.entries):
            if other == key:
                return value
        return default

    def set(self, key: Value, value: Value) -> None:
        """Set the value of `key`. A key that is present keeps its position."""
        if key in self:
            self.entries = [(other, value if other == key else old) for other, old in self.entries]
        else:
            self.entries = [*self.entries, (key, value)]

    def pop(self, key: Value, default: Value = None) -> Value:
        value = self.get(key, default)
        self.entries = [entry for entry in self.entries if entry[0] != key]
        return value


class Dict(Keyed):
    __slots__ = ()

    def __init__(self, entries: Iterable[tuple[Value, Value]] = ()) -> None:
        self.entries = list(entries)

    def children(self) -> Sequence[Value]:
        return [part for entry in self.entries for part in entry]


class Call(Keyed):
    """An object that a call makes, and that is then given `items`, `entries`, `states` and `effects`.

    Tensors, modules and `OrderedDict`s (whose content is in `entries`) are all calls. To edit one of the
    four sequences, assign a new one.
    """

    __slots__ = (
        "args",
        "effects",
        "fresh",
        "func",
        "is_per_use",
        "items",
        "kind",
        "kwargs",
        "spread",
        "states",
    )

    def __init__(self, func: Value, args: list[Value], kind: str = REDUCE) -> None:
        self.func = func
        self.args = args
        self.kind = kind
        self.spread = False
        """True if the arguments are not a literal tuple. Then `args[0]` is the object that holds them."""
        self.fresh = False
        """True if a cycle runs through the arguments, and `__reduce__` made new arguments each time."""
        self.is_per_use = False
        """True if each use of this node stands for an object of its own. Many tensors share such hooks."""
        self.kwargs: Value = None
        self.items: Sequence[Value] = ()
        self.entries = ()
        self.states: Sequence[Value] = ()
        """The argument of each BUILD, in order. Python's pickler writes at most one."""
        self.effects: Sequence[Value] = ()
        """Calls that run once this object is built, and whose results are dropped (dill has them)."""

    @property
    def path(self) -> str:
        """The dotted name of what is called, or "" when that is itself computed."""
        func = self.func
        return f"{func.module}.{func.name}" if type(func) is Global else ""

    @property
    def state(self) -> Value:
        return self.states[-1] if self.states else None

    @state.setter
    def state(self, value: Value) -> None:
        self.states = () if value is None else (value,)

    def tensor_kind(self) -> tuple[Value, ...] | None:
        """For one of many plain tensors, return a key that is equal for those that differ only in values."""
        args = self.args
        if (
            len(args) < 6
            or type(args[5]) is not Call
            or not args[5].is_per_use
            or type(args[0]) is not Storage
        ):
            return None
        if self.states or self.entries or self.items or self.effects:
            return None
        storage = args[0]
        return (self.func, storage.type, storage.device, storage.numel, *args[1:])

    def become(self, other: Call) -> None:
        """Turn into `other` wherever this node is used."""
        for name in (*Call.__slots__, "entries"):
            setattr(self, name, getattr(other, name))

    def children(self) -> Sequence[Value]:
        found = [self.func, *self.args]
        if self.kwargs is not None:
            found.append(self.kwargs)
        if self.items or self.entries or self.states or self.effects:
            entries = [part for entry in self.entries for part in entry]
            found += (*self.items, *entries, *self.states, *self.effects)
        return found

    def __repr__(self) -> str:
        return f"Call({self.path or '?'}, {len(self.args)} arguments)"


class Storage(Node):
    """The bytes under one or more tensors. Tensors that share memory share this node."""

    __slots__ = ("data", "device", "key", "numel", "type")

    def __init__(self, key: str, type: Global, device: str, numel: int, data: Blob) -> None:
        self.key = key
        self.type = type
        """Such as `torch.FloatStorage`. Storages of one type share this node, so replace it to change it."""
        self.device = device
        """The location tag, such as `cpu` or `cuda:0`."""
        self.numel = numel
        self.data = data

    @property
    def dtype(self) -> str | None:
        """Such as `float32`. It is `uint8` for an untyped storage, and None for an unknown storage class."""
        return STORAGE_DTYPES.get(self.type.name)

    @property
    def item_size(self) -> int | None:
        """The bytes in one item, or None if xcompat does not know the dtype."""
        return _STORAGE_ITEM_SIZES.get(self.type.name)

    @property
    def nbytes(self) -> int | None:
        size = _STORAGE_ITEM_SIZES.get(self.type.name)
        return size and size * self.numel

    def children(self) -> Sequence[Value]:
        return (self.type,)


class StorageView(Node):
    """A slice of a storage, as torch wrote before 0.4.1."""

    __slots__ = ("base", "numel", "offset")

    def __init__(self, base: Storage, offset: int, numel: int) -> None:
        self.base = base
        self.offset = offset
        self.numel = numel

    def children(self) -> Sequence[Value]:
        return (self.base,)


class Persistent(Node):
    """A persistent id that torch does not define, so torch.load cannot resolve it."""

    __slots__ = ("id",)

    def __init__(self, id: Value) -> None:
        self.id = id

    def children(self) -> Sequence[Value]:
        return (self.id,)
