"""Turns a live object into a `Checkpoint`, whose storages still point to the tensors' own memory.

torch.save does the pickling, so that each build's own checks and persistent ids apply. It is given a
`pickle_module` whose pickler records each storage, and stops torch.save before it writes any of them.
"""

from __future__ import annotations

import collections
import contextlib
import copyreg
import ctypes
import io
import pickle
import sys
import types
import weakref
from typing import Any, Iterator, NamedTuple

from xcompat._convert.live.dropped_tensor_state import STAND_IN_MODULE, TensorReducer, name_as_torch_does
from xcompat._convert.live.local_torch import config_value, original
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.containers.zip.headers import ALIGNMENT_RECORD
from xcompat.formats.io.blobs import CHUNK, Blob, Memory
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.nodes import Global, Storage

_PLAIN_TYPES = (str, int, float, bool, type(None), tuple, list, dict, collections.OrderedDict)
_NAMED_TYPES = (type, types.FunctionType, types.BuiltinFunctionType)


class Uncapturable(Exception):
    """Only torch.save itself can write this object."""


class _Pickled(BaseException):
    """Raised to leave torch.save once the pickle is complete."""


class StorageBlob(Blob):
    """The memory of a torch storage. A GPU storage is copied to the host only while it is being read.

    Another thread may update the tensor meanwhile. So each piece is copied once, and that copy is what
    gets checksummed, written and compared.
    """

    __slots__ = ("_spare", "_storage")

    def __init__(self, storage: Any, size: int, spare: list[bytearray]) -> None:
        """The blobs of one file share the `spare` buffers, because new memory is slow to fault in."""
        self.size, self.crc, self._storage, self._spare = size, None, storage, spare

    def render(self) -> bytes:
        return self._read(0, self.size)

    def chunks(self) -> Iterator[memoryview]:
        storage = self._on_the_host()
        for start in range(0, self.size, CHUNK):
            length = min(CHUNK, self.size - start)
            buffer = self._spare.pop() if self._spare else bytearray(CHUNK)
            copy = (ctypes.c_char * CHUNK).from_buffer(buffer)
            weakref.finalize(copy, self._spare.append, buffer)  # That is when the last view of it is gone.
            # The address is asked for each time, because `resize_` and `share_memory_` move a storage.
            ctypes.memmove(copy, storage.data_ptr() + start, length)
            yield memoryview(copy).cast("B")[:length]

    def _read(self, start: int, length: int) -> bytes:
        storage = self._on_the_host()
        return ctypes.string_at(storage.data_ptr() + start, length)

    def _on_the_host(self) -> Any:
        return self._storage if self._storage.device.type == "cpu" else self._storage.cpu()


class Captured(NamedTuple):
    pickled: bytes
    container: Format
    """The format whose persistent ids the pickle has."""
    storages: list[tuple[tuple[Any, ...], Any]]
    """Each storage, after its persistent id."""
    modules: set[str]
    """The modules of the classes and functions that the pickle names."""
    pickle_module: Any
    remarks: tuple[str, ...] = ()


def capture(torch: Any, obj: object, pickle_module: Any, protocol: int, container: Format) -> Captured:
    """Pickle `obj` and collect its storages. This fails only where torch.save does, with the same error.

    If the file is then written as `container` and needs no repair, it gets this very pickle.
    """
    if sys.byteorder == "big" or protocol not in (2, 3, 4, 5):
        container = ZIP  # A legacy file could not hold these as they are.
    reducer = TensorReducer(protocol)
    try:
        return _pickle(torch, obj, pickle_module, protocol, container, reducer.table(torch))
    except Exception as error:
        if not reducer.has_added:
            raise
        cause = f"tensors' attributes or classes were left out, as they cannot be pickled ({error})"
        remark = f"{cause}: if you need them, save them as plain data beside the tensors"
    return _pickle(torch, obj, pickle_module, protocol, container, {})._replace(remarks=(remark,))


def _pickle(
    torch: Any, obj: object, pickle_module: Any, protocol: int, container: Format, reducers: Any
) -> Captured:
    pickled = io.BytesIO()
    storages: dict[object, tuple[tuple[Any, ...], Any]] = {}
    modules: set[str] = set()
    # torch takes a while to find that something is no storage, so it is not asked about these.
    plain = frozenset(map(id, (*_PLAIN_TYPES, torch.Tensor)))
    view = () if container.has_members else (None,)

    class Recorder:
        persistent_id: Any

        def __init__(self, file: object, protocol: int) -> None:
            pass

        def dump(self, value: object) -> None:
            torch_id = self.persistent_id

            def persistent_id(_: object, item: object) -> object:
                if id(type(item)) in plain:
                    return None
                # torch is not asked about a class: for a legacy file, it would store a module's source.
                if isinstance(item, _NAMED_TYPES):
                    modules.add(str(item.__module__))
                    return None
                saved = torch_id(item)
                if saved is None:
                    return None
                # Empty tensors of several dtypes can share a key.
                word, kind, key, device, numel = saved[:5]
                own = (word, kind, str(len(storages)), sys.intern(device), numel, *view)
                return (*storages.setdefault((key, kind), (own, item))[0],)

            subclass = type("Pickler", (pickle_module.Pickler,), {"persistent_id": persistent_id})
            pickler = subclass(pickled, protocol=protocol)
            _add_reducers(pickler, reducers)
            try:
                pickler.dump(value)
            finally:
                # The pickler is part of a cycle, and its memo holds a dozen objects for each tensor.
                pickler.memo = {}
            raise _Pickled

    class PickleModule:
        Pickler = Recorder

        def __getattr__(self, name: str) -> Any:
            return getattr(pickle_module, name)

    with contextlib.suppress(_Pickled):
        original(torch, "save")(obj, io.BytesIO(), pickle_module=PickleModule(), pickle_protocol=protocol)
    found = list(storages.values())
    storages.clear()
    return Captured(pickled.getvalue(), container, found, modules, pickle_module)


def _add_reducers(pickler: Any, reducers: dict[type, Any]) -> None:
    """Add `reducers` to a pickler's dispatch table. Its own entries, from its class or `__init__`, win."""
    # The C pickler reads only its own slot, which a subclass's attribute of the same name hides.
    slot: Any = vars(pickle.Pickler).get("dispatch_table") if isinstance(pickler, pickle.Pickler) else None
    table: Any = {**reducers, **copyreg.dispatch_table}
    with contextlib.suppress(AttributeError):
        table = collections.ChainMap(slot.__get__(pickler) if slot else pickler.dispatch_table, table)
    if slot:
        slot.__set__(pickler, table)
    else:
        pickler.dispatch_table = table


def as_checkpoint(torch: Any, captured: Captured) -> Checkpoint:
    """Describe what `capture` gave. Raises `Uncapturable` if only torch.save can write it."""
    if not captured.pickled:
        raise Uncapturable("this torch.save does not use its pickle_module")
    if getattr(getattr(torch.serialization, "_serialization_tls", None), "skip_data", False):
        raise Uncapturable("torch.serialization.skip_data is active")
    checkpoint = Checkpoint(ZIP)
    checkpoint.byteorder = sys.byteorder
    checkpoint.protocol = captured.pickled[1] if captured.pickled.startswith(b"\x80") else 0
    checkpoint.unparsed = captured.container, Memory(captured.pickled)
    alignment = config_value(torch, "save", "storage_alignment")
    if alignment:
        checkpoint.members[ALIGNMENT_RECORD] = Memory(b"%d" % alignment)
    classes = {
        kind: Global(kind.__module__, kind.__name__) for kind in {saved[1] for saved, _ in captured.storages}
    }
    spare: list[bytearray] = []
    for (_, kind, key, device, numel, *_), held in captured.storages:
        storage = _untyped(held)
        size = storage.size() * storage.element_size()
        node = Storage(key, classes[kind], device, numel, StorageBlob(storage, size, spare))
        if node.nbytes != size or (size and device == "meta"):
            raise Uncapturable(f"a storage of the type {node.type.path} on {device} has no plain bytes")
        checkpoint.storages.append(node)
    if STAND_IN_MODULE in captured.modules:
        from xcompat.formats.writer import parsed

        checkpoint = parsed(checkpoint)
        name_as_torch_does(checkpoint)
    return checkpoint


def _untyped(storage: Any) -> Any:
    """Unwrap a typed storage. From torch 1.11, it holds a storage of bytes."""
    held = getattr(storage, "__dict__", {})
    return held.get("_untyped_storage", held.get("_storage", storage))
