"""Builds TorchScript archives by hand. Each uses the oldest syntax, except for the feature that it tests."""

from __future__ import annotations

import io
import struct
import textwrap
import zipfile
from typing import Any, Mapping, NamedTuple, Sequence

HEADER = "op_version_set = 1\n"


class Name(NamedTuple):
    dotted: str


class Call(NamedTuple):
    function: str
    arguments: Any


class Instance(NamedTuple):
    kind: str
    state: Any


class Storage(NamedTuple):
    kind: str
    data: bytes
    elements: int


HOOKS = Call("collections.OrderedDict", ())


def tensor(values: Sequence[float] = (1.0,), shape: Sequence[int] = (), code: str = "f") -> Call:
    kind = {"f": "Float", "d": "Double", "q": "Long", "h": "Short"}[code]
    storage = Storage(f"{kind}Storage", struct.pack(f"={len(values)}{code}", *values), len(values))
    return view(storage, shape or (len(values),))


def view(storage: Storage, shape: Sequence[int] = (1,)) -> Call:
    layout = (storage, 0, tuple(shape), strides(shape))
    return Call("torch._utils._rebuild_tensor_v2", (*layout, False, HOOKS))


def strides(shape: Sequence[int]) -> tuple[int, ...]:
    steps = [1]
    for size in reversed(shape[1:]):
        steps.insert(0, steps[0] * size)
    return tuple(steps)


class Pickler:
    """Writes pickles as TorchScript does. Some big-endian builds store numbers in their own byte order."""

    def __init__(self, order: str) -> None:
        self.integer, self.double = ("<i", ">d") if order == "little" else (">i", "<d")
        self.storages: list[bytes] = []

    def dumps(self, value: Any) -> bytes:
        return b"\x80\x02" + self._dump(value) + b"."

    def _all(self, values: Sequence[Any]) -> bytes:
        return b"(" + b"".join(map(self._dump, values))

    def _dump(self, value: Any) -> bytes:
        if isinstance(value, Name):
            return b"c" + "\n".join(value.dotted.rsplit(".", 1)).encode() + b"\n"
        if isinstance(value, Call):
            return self._dump(Name(value.function)) + self._dump(value.arguments) + b"R"
        if isinstance(value, Instance):
            return self._dump(Name(value.kind)) + b")\x81" + self._dump(value.state) + b"b"
        if isinstance(value, Storage):
            self.storages.append(value.data)
            key = str(len(self.storages) - 1)
            identity = ("storage", Name(f"torch.{value.kind}"), key, "cpu", value.elements)
            return self._dump(identity) + b"Q"
        if isinstance(value, tuple):
            return self._all(value) + b"t" if value else b")"
        if isinstance(value, list):
            return b"]" + self._all(value) + b"e"
        if isinstance(value, dict):
            return b"}" + self._all([item for pair in value.items() for item in pair]) + b"u"
        if isinstance(value, str):
            return b"X" + struct.pack(self.integer, len(value)) + value.encode()
        if isinstance(value, float):
            return b"G" + struct.pack(self.double, value)
        if value is None or isinstance(value, bool):
            return {None: b"N", True: b"\x88", False: b"\x89"}[value]
        return b"J" + struct.pack(self.integer, value)


class Archive(NamedTuple):
    """A module `M` whose `forward(x)` runs `body` and returns `x`."""

    body: str = "pass"
    members: str = ""
    before: str = ""
    after: str = ""
    state: Any = None
    """The attributes beside `training`, or the argument of `__setstate__`."""
    sources: Mapping[str, str] = {}
    pickles: Mapping[str, Any] = {}
    constants: Sequence[Any] = ()
    header: str = HEADER
    training: bool = True
    version: int | None = None
    """The container version, or None for the usual one. torch treats the two oldest versions specially."""
    version_at: str = "version"

    def source(self) -> str:
        members = ["__parameters__ = []", "training : bool" if self.training else "", self.members]
        forward = "def forward(self: __torch__.M, x: Tensor) -> Tensor:\n"
        forward += textwrap.indent(f"{self.body}\nreturn x\n", "  ")
        attributes, _, methods = "\n".join(filter(None, members)).partition("\ndef ")
        text = "\n".join(filter(None, [attributes, methods and f"def {methods}", forward]))
        parts = [self.before, "class M(Module):\n" + textwrap.indent(text, "  "), self.after]
        return self.header + "\n".join(filter(None, parts)) + "\n"

    def build(self, order: str) -> io.BytesIO:
        """Return the archive as a zip, with the numbers in its pickles in the given byte order."""
        state = self.state
        if not isinstance(state, tuple):
            state = {**({"training": False} if self.training else {}), **(state or {})}
        records: dict[str, str | bytes] = {
            self.version_at: f"{1 if self.version is None else self.version}\n"
        }
        records.update({"code/__torch__.py": self.source(), **self.sources})
        roots = {"data": Instance("__torch__.M", state), "constants": tuple(self.constants)}
        for name, root in roots.items():
            pickler = Pickler(order)
            records[f"{name}.pkl"] = pickler.dumps(root)
            records.update({f"{name}/{key}": data for key, data in enumerate(pickler.storages)})
        records.update({name: Pickler(order).dumps(value) for name, value in self.pickles.items()})
        return zipped(records)


def zipped(records: Mapping[str, str | bytes]) -> io.BytesIO:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in records.items():
            archive.writestr(f"archive/{name}", data)
    stream.seek(0)
    return stream
