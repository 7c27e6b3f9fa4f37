"""Resolves torch's persistent ids, by which a pickle refers to the storages outside it."""

from __future__ import annotations

from xcompat.formats.io.blobs import EMPTY
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Global, Persistent, Storage, StorageView, Tuple, Value
from xcompat.formats.pickle.stack import Malformed

# Protocol 0 stores the `str()` of an id. No torch reads that back, but the text has every field.
_PRINTED_STORAGE = r"\('storage', <class '([\w.]+)\.(\w+)'>, '(\w+)', '([\w:]+)', ([0-9]{1,19})L?(, None)?\)"
_PRINTED_MODULE = r"\('module', <class '([\w.]+)\.(\w+)'>, "


class Resolver:
    """Makes one `Storage` per key and lists it in the checkpoint. The container's reader adds its data."""

    def __init__(self, checkpoint: Checkpoint, is_scripted: bool = False, is_legacy: bool = False) -> None:
        self.checkpoint = checkpoint
        self.is_legacy = is_legacy
        # The sixth field describes a view. torch's C++ reader, which TorchScript goes through, ignores it.
        self.lengths = (6,) if is_legacy else (5, 6) if is_scripted else (5,)
        self.takes_number_keys = not is_scripted
        self.storages: dict[str, Storage] = {}
        self._numbered: set[str] = set()
        self._views: dict[str, StorageView] = {}
        self._named = checkpoint.add_global

    def __call__(self, saved: Value) -> Value:
        parts = saved.items if type(saved) is Tuple else self._parse(saved)
        if len(parts) in self.lengths and parts[0] == "storage":
            storage = self._storage(*parts[1:5])
            return self._view(storage, parts[5]) if self.is_legacy and parts[5] is not None else storage
        if len(parts) == 4 and parts[0] == "module" and self.is_legacy:
            return parts[1]  # The other fields are the file name and source code of the class.
        return Persistent(saved)

    def is_whole_storage(self, parts: list[Value]) -> bool:
        """Whether the fields of an id describe a storage rightly, and no view of it."""
        word, kind, _, device, numel, *view = parts
        is_typed = type(kind) is Global and type(device) is str and is_count(numel)
        return is_typed and word == "storage" and len(parts) in self.lengths and view in ([], [None])

    def add(self, key: str, kind: Global, device: str, numel: int) -> Storage | None:
        """Make the storage of a new key. Return None if the key has been seen."""
        if key in self.storages:
            return None
        storage = self.storages[key] = Storage(key, kind, device, numel, EMPTY)
        self.checkpoint.storages.append(storage)
        return storage

    def _storage(self, kind: Value, key: Value, device: Value, numel: Value) -> Storage:
        is_numbered = self.takes_number_keys and is_count(key)
        key = str(key) if is_numbered else key
        are_texts = isinstance(key, str) and isinstance(device, str)
        if not (type(kind) is Global and are_texts and is_count(numel)):
            raise Malformed("a storage is described wrongly")
        storage = self.storages.get(key)
        if storage is None and is_numbered:
            self._numbered.add(key)
        # torch reads a storage only once, but it takes the keys 1 and "1" for two storages.
        differs = storage is not None and (storage.type is not kind or storage.numel != numel)
        if differs and (is_numbered != (key in self._numbered) or not kind.name.endswith("Storage")):
            raise Malformed("a storage is described wrongly")
        # Empty tensors of several dtypes can share one key.
        if storage is None or (storage.numel == 0 and storage.type is not kind):
            storage = Storage(key, kind, device, numel if storage is None else 0, EMPTY)
            self.storages.setdefault(key, storage)
            self.checkpoint.storages.append(storage)
        return storage

    def _view(self, base: Storage, described: Value) -> StorageView:
        fields: list[Value] = described.items if type(described) is Tuple else []
        key, offset, numel = fields
        if not (isinstance(key, (str, int)) and is_count(offset) and is_count(numel)):
            raise Malformed("a view of a storage is described wrongly")
        return self._views.setdefault(str(key), StorageView(base, offset, numel))

    def _parse(self, saved: Value) -> list[Value]:
        if not isinstance(saved, str):
            return []
        import re

        storage, module = re.fullmatch(_PRINTED_STORAGE, saved), re.match(_PRINTED_MODULE, saved)
        if storage:
            parts = ["storage", self._named(storage[1], storage[2]), storage[3], storage[4], int(storage[5])]
            return [*parts, None] if storage[6] else parts
        return ["module", self._named(module[1], module[2]), None, None] if module else []


def is_count(value: Value) -> bool:
    return type(value) is int and 0 <= value < 1 << 63
