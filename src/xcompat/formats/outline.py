"""Describes the file that a live object's pickle will become, without planning that file or reading it back.

This is the quick way for plain data and ordinary tensors, which Python's own unpickler can turn into nodes.
It is only for a pickle that this process has just made. Nothing that the pickle names is imported or run.
"""

from __future__ import annotations

import collections
import io
import pickle
from typing import Any

from xcompat.formats.containers.plain_data import PROTOCOL, as_written
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.dtypes import STORAGE_DTYPES
from xcompat.formats.model.nodes import Call, Dict, Global, List, Node, Storage, Tuple, Value
from xcompat.formats.model.tensors import make_tensor

_LONGEST_LONG1 = 2000
_MOST_ALIKE = 100
"""Of the tensors that differ only in their values, this many get a node. The others share the last."""


class _NotPlain(Exception):
    pass


def outline_of(checkpoint: Checkpoint, stamp: dict[str, str]) -> Checkpoint | None:
    """Return what the rules would see in the file of an `unparsed` checkpoint, or None if it is not plain."""
    if not checkpoint.unparsed or (checkpoint.protocol, checkpoint.byteorder) != (PROTOCOL, "little"):
        return None
    format, pickled = checkpoint.unparsed
    reader = _Outliner(pickled.read(), checkpoint.storages)
    try:
        root = reader.node(reader.load())
    except (_NotPlain, RecursionError):  # A cycle also ends here.
        return None
    finally:
        reader.memo = {}  # It holds a method of the reader, and so would wait for the cycle collector.
    outline = as_written(format, root, checkpoint.storages)
    outline.globals, outline.stamp = list(reader.names.values()), stamp
    outline.members.update(checkpoint.members if format.has_members else ())
    return outline


def sample_in(format: Format) -> Checkpoint:
    """Describe a state dict of one float tensor. It shows whether targets can read a container at all."""
    tensor = make_tensor("float32", [1], Memory(bytes(4)))
    storage, hooks = tensor.args[0], tensor.args[5]
    storage.key = "0"
    sample = as_written(format, Dict([("weight", tensor)]), [storage])
    sample.globals = [tensor.func, storage.type, hooks.func]
    return sample


class _Outliner(pickle.Unpickler):
    def __init__(self, pickled: bytes, storages: list[Storage]) -> None:
        super().__init__(io.BytesIO(pickled))
        self.names = {storage.type.name: storage.type for storage in storages}
        self._storages = storages
        self._alike: dict[object, list[Call]] = {}
        self._nodes: dict[int, tuple[object, Node]] = {}
        """By the id of the value, which is kept so that no other gets that id."""

    def find_class(self, module: str, name: str) -> Any:
        found = self.names.setdefault(name, Global(module, name))
        if (module, name) == ("collections", "OrderedDict"):
            return collections.OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return self._tensor
        if module == "torch" and name in STORAGE_DTYPES:
            return found
        raise _NotPlain

    def persistent_load(self, fields: Any) -> Storage:
        return self._storages[int(fields[2])]

    def _tensor(self, storage: Any, *args: Any) -> Call:
        if type(storage) is not Storage or len(args) != 5 or args[4]:
            raise _NotPlain
        alike = self._alike.setdefault((storage.type, storage.device, storage.numel, args[:4]), [])
        if len(alike) < _MOST_ALIKE:
            alike.append(Call(self.names["_rebuild_tensor_v2"], [storage, *map(self.node, args)]))
        return alike[-1]

    def node(self, value: Any) -> Value:
        """Turn what the unpickler made into nodes."""
        kind = type(value)
        if kind in (Call, str, float, bool, Storage, Global) or value is None:
            return value
        if kind is int and value.bit_length() <= _LONGEST_LONG1:
            return value
        if id(value) not in self._nodes:
            self._nodes[id(value)] = value, self._container(value)
        return self._nodes[id(value)][1]

    def _container(self, value: Any) -> Node:
        kind, node = type(value), self.node
        if kind in (list, tuple):
            return (List if kind is list else Tuple)(list(map(node, value)))
        if kind not in (dict, collections.OrderedDict):
            raise _NotPlain
        entries = list(zip(map(node, value), map(node, value.values())))
        if kind is dict:
            return Dict(entries)
        ordered = Call(self.names["OrderedDict"], [])
        ordered.entries, ordered.state = entries, node(vars(value)) if vars(value) else None
        return ordered
