"""The folder of `torch.distributed.checkpoint`: metadata, and shards made of `torch.save` files."""

from __future__ import annotations

import contextlib
import re
from typing import Collection, Iterator, Sequence

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats.folders.parts import Item, Part, is_inside
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, open_source
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Global, List, Tuple, Value
from xcompat.formats.model.tensors import as_tensor, integers
from xcompat.formats.model.traversal import walk
from xcompat.formats.model.values import as_mapping, attributes
from xcompat.formats.reader import open_checkpoint, split_archives
from xcompat.reason_codes import ReasonCode

METADATA = ".metadata"
SHARD_SUFFIX = ".distcp"
ZSTD = "stream.zstd/1"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def is_metadata_name(name: str) -> bool:
    """With `use_collectives=False`, each rank writes its own metadata, such as `__0.metadata`."""
    return name.endswith(METADATA) and bool(re.fullmatch(r"(?:__[0-9]+)?\.metadata", name))


def is_member(path: str, beside: Collection[str]) -> bool:
    """Whether `path` is a shard of a distributed checkpoint, or the metadata of one."""
    name = paths.name_of(path)
    if not is_metadata_name(name):
        return name.endswith(SHARD_SUFFIX)
    return any(other.endswith(SHARD_SUFFIX) for other in beside) or bool(recorded(path))


def metadata_of(shard: str, beside: Collection[str]) -> str:
    """Return the path of the metadata that should describe a shard."""
    is_per_rank = METADATA not in beside and any(map(is_metadata_name, beside))
    rank = paths.name_of(shard).rpartition("_")[0] if is_per_rank else ""
    return paths.join(paths.folder_of(shard), rank + METADATA)


def recorded(path: str) -> dict[str, Part]:
    """Return the shards that the metadata at `path` names, each with the items that it must hold."""
    if not paths.is_file(path):
        return {}
    by_file: dict[str, list[Item]] = {}
    # Damage is reported when the metadata itself is checked.
    with contextlib.suppress(NotACheckpoint, LimitError), open_checkpoint(
        path, plain_pickles=True
    ) as metadata:
        for item in items(metadata):
            by_file.setdefault(item.file, []).append(item)
    parts = {}
    for name, held in sorted(by_file.items()):
        size = min(max(item.start + item.size for item in held), 1 << 63)
        parts[paths.join(paths.folder_of(path), name)] = Part(paths.name_of(path), size=size, items=held)
    return parts


def items(metadata: Checkpoint) -> Iterator[Item]:
    """Yield each item that the metadata places in a file of its own folder."""
    entries = {
        name: entry for name, entry in _table(metadata, "state_dict_metadata") if isinstance(name, str)
    }
    chunks = {
        (name, _size(_field(chunk, "offsets"))): _size(_field(chunk, "sizes"))
        for name, entry in entries.items()
        for chunk in _listed(_field(entry, "chunks"))
    }
    indexes = {id(place): index for index, place in _table(metadata, "storage_data")}
    for place, _ in walk(metadata):
        if type(place) is not Call or not place.path.endswith("._StorageInfo"):
            continue
        index = indexes.get(id(place))
        key, offsets = str(_field(index, "fqn")), _size(_field(index, "offset"))
        file, start, size = (_field(place, name) for name in ("relative_path", "offset", "length"))
        if is_inside(file) and type(start) is int and type(size) is int:
            transforms = tuple(map(str, _listed(_field(place, "transform_descriptors"))))
            dtype, shape = _dtype(entries.get(key)), chunks.get((key, offsets))
            yield Item(key, file, max(start, 0), max(size, 0), transforms, dtype, offsets, shape)


def whole_tensors(metadata: Checkpoint) -> Iterator[tuple[str, str | None, tuple[int, ...]]]:
    """Yield the name, the dtype and the shape of each tensor, with all its chunks put together."""
    for name, entry in _table(metadata, "state_dict_metadata"):
        shape = _size(_field(entry, "size"))
        if shape is not None and isinstance(name, str):
            yield name, _dtype(entry), shape


def archives(path: str, part: Part | None) -> Iterator[Checkpoint | Item]:
    """Open each archive of a shard, or else the metadata. An idle rank writes a shard with none.

    Raises `NotACheckpoint` unless each item of `part` lies where the loader looks for it. An item whose bytes
    are transformed stays closed, and is yielded itself.
    """
    if not paths.name_of(path).endswith(SHARD_SUFFIX):
        with open_checkpoint(path, plain_pickles=True) as metadata:
            yield metadata
        return
    wanted = part.items if part else ()
    source, stream = open_source(path)
    with stream or contextlib.nullcontext():
        if any(item.transforms for item in wanted):
            yield from (_transformed(source, item) for item in wanted)
            return
        is_compressed = source.read(0, len(_ZSTD_MAGIC)) == _ZSTD_MAGIC
        unmet = {(item.start, item.size): item for item in wanted}
        for start, size in split_archives(source) if source.size and not is_compressed else ():
            archive = open_checkpoint(source, start=start, size=size)
            if (start, size) in unmet:
                require_as_recorded(archive, unmet.pop((start, size)))
            yield archive
        for item in unmet.values():
            raise _mismatch(item, f"no torch.save file of {item.size:,} bytes starts there")


def require_as_recorded(archive: Checkpoint, item: Item) -> None:
    """Raise `NotACheckpoint` unless an archive holds the chunk that the metadata records."""
    tensor = as_tensor(archive.root, unwrap=True)
    if tensor and item.shape is not None and tensor.shape != item.shape:
        raise _mismatch(item, f"the tensor there has the shape {list(tensor.shape)}, not {list(item.shape)}")
    if item.shape is not None and type(archive.root) is not Call:
        raise _mismatch(item, "what lies there is not a tensor")


def _transformed(shard: Blob, item: Item) -> Item:
    if item.transforms == (ZSTD,) and shard.read(item.start, len(_ZSTD_MAGIC)) != _ZSTD_MAGIC:
        raise _mismatch(item, "no zstd stream starts there")
    return item


def _mismatch(item: Item, what: str) -> NotACheckpoint:
    cause = f"the metadata places {item.key[:200]} at byte {item.start:,}, but {what}"
    fix = "take the metadata and all the shards from one save, in the default serialization format"
    return NotACheckpoint(ReasonCode.SHARD_MISMATCH, cause, fix)


def _field(value: Value, name: str) -> Value:
    state = attributes(value)
    return state.get(name) if state else None


def _table(metadata: Checkpoint, name: str) -> Sequence[tuple[Value, Value]]:
    table = as_mapping(_field(metadata.root, name))
    return table.entries if table else ()


def _listed(value: Value) -> Sequence[Value]:
    return value.items if type(value) is List else ()


def _size(value: Value) -> tuple[int, ...] | None:
    return None if value is None else integers(value)


def _dtype(entry: Value) -> str | None:
    properties = getattr(_field(entry, "properties"), "state", None)
    dtype = properties.items[0] if type(properties) is Tuple and properties.items else None
    return dtype.name if type(dtype) is Global else None
