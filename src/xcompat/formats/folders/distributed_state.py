"""Joins the folder of `torch.distributed.checkpoint` into the object that was saved."""

from __future__ import annotations

import contextlib
import json
import re
from typing import Sequence

from xcompat.errors import CannotConvert, NotACheckpoint
from xcompat.formats import checksums, damage, limits
from xcompat.formats.containers.safetensors.tensors import read_tensors
from xcompat.formats.containers.zip.headers import LOCAL_MAGIC
from xcompat.formats.drafts import holding
from xcompat.formats.folders import distributed
from xcompat.formats.folders.parts import Item, Part
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, Slice, open_source
from xcompat.formats.joining import pieces, zstd
from xcompat.formats.joining.interleaving import Shape, count
from xcompat.formats.joining.merging import Merger
from xcompat.formats.joining.opening import little_endian, naming
from xcompat.formats.joining.unjoined import SAME_SAVE, Unjoinable, stand_in
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import Collection, Dict, List, Value
from xcompat.formats.model.numbered_state import keyed_by_text, restore_numbers
from xcompat.formats.model.values import as_mapping, fields
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import SAFETENSORS
from xcompat.reason_codes import ReasonCode

_DEEPEST = 100
_ONE_SAVE = "take the metadata and all the shards from one save"


def join_distributed(folder: str, stack: contextlib.ExitStack) -> Checkpoint:
    """Return the state that was saved, nested as it was. `stack` closes the shards."""
    items: dict[str, list[Item]] = {}
    wholes: dict[str, set[tuple[str | None, Shape]]] = {}
    routes: dict[str, Sequence[Value]] = {}
    for path in _metadata_files(folder):
        with naming(path), open_checkpoint(path, plain_pickles=True) as metadata:
            state = fields(metadata.root)
            if not as_mapping(state.get("state_dict_metadata")):
                raise damage.corrupt("it is not a distributed checkpoint's metadata", fix=damage.FRESH_COPY)
            for key, _ in _named(state["state_dict_metadata"]):
                items.setdefault(key, [])
            for item in distributed.items(metadata):
                items.get(item.key, []).append(item)
            for key, dtype, shape in distributed.whole_tensors(metadata):
                wholes.setdefault(key, set()).add((dtype, shape))
            planned = _named(state.get("planner_data"))
            routes.update((key, route.items) for key, route in planned if isinstance(route, Collection))
    shards = _Shards(folder, stack)
    values = {key: _value(key, own, wholes.get(key, set()), shards) for key, own in items.items()}
    return holding(_nested(values, routes), {})


def holds_safetensors(path: str, part: Part | None) -> bool:
    """Whether a shard keeps its tensors in a safetensors table, and each item of `part` can be read."""
    with contextlib.ExitStack() as stack:
        shards = _Shards(paths.folder_of(path), stack)
        try:
            for item in part.items if part else ():
                shards.read(item._replace(file=paths.name_of(path)))
        except (NotACheckpoint, CannotConvert):
            return False
        return shards.has_safetensors


def _metadata_files(folder: str) -> list[str]:
    names = paths.names_in(folder)
    if distributed.METADATA in names:
        return [paths.join(folder, distributed.METADATA)]
    # With `use_collectives=False`, each rank describes only its own shards.
    matches = (re.fullmatch(r"__([0-9]{1,6})(?:\.metadata|_[0-9]+\.distcp)", name) for name in names)
    has_own = any(map(distributed.is_metadata_name, names))
    last = max((int(match[1]) for match in matches if match), default=-1) if has_own else -1
    wanted = [f"__{rank}.metadata" for rank in range(last + 1)] or [distributed.METADATA]
    for name in wanted:
        if name not in names:
            raise _missing(folder, name)
    return [paths.join(folder, name) for name in wanted]


def _missing(folder: str, name: str) -> NotACheckpoint:
    cause = f"the distributed checkpoint {paths.shown(folder)} lacks its file {name[:200]}"
    return NotACheckpoint(ReasonCode.MISSING_FILE, cause, damage.COPY_AGAIN)


def _named(table: Value) -> list[tuple[str, Value]]:
    mapping = as_mapping(table)
    return [(key, item) for key, item in mapping.entries if isinstance(key, str)] if mapping else []


class _Shards:
    """Opens the items of one folder."""

    def __init__(self, folder: str, stack: contextlib.ExitStack) -> None:
        self._folder, self._stack = folder, stack
        self._files: dict[str, Blob] = {}
        self._tables: dict[tuple[str, int], dict[tuple[str, Shape], Value] | None] = {}
        self._streams: zstd.OpenStreams = {}

    @property
    def has_safetensors(self) -> bool:
        """Whether an item that was read lay in a safetensors table."""
        return bool(self._tables)

    def read(self, item: Item) -> Value:
        """Return the object that an item holds."""
        path = paths.join(self._folder, item.file)
        if item.file not in self._files:
            if not paths.is_file(path):
                raise _missing(self._folder, item.file)
            self._files[item.file], stream = open_source(path)
            self._stack.enter_context(stream or contextlib.nullcontext())
        with naming(path):
            return self._read(self._files[item.file], item)

    def _read(self, shard: Blob, item: Item) -> Value:
        if item.start + item.size > shard.size:
            where = f"before the end of {item.key[:200]}"
            raise damage.truncated(where, item.start + item.size - shard.size, fix=damage.COPY_AGAIN)
        table = self._safetensors(shard, item) if item.shape is not None else None
        if table is not None:
            if (item.key, item.offsets) not in table:
                cause = f"it lacks the part of {item.key[:200]} that the metadata places in it"
                raise NotACheckpoint(ReasonCode.SHARD_MISMATCH, cause, _ONE_SAVE)
            return table[item.key, item.offsets or ()]
        if item.transforms == (distributed.ZSTD,):
            most = count(item.shape or ()) * ITEM_SIZES.get(item.dtype or "", 1) + limits.MAX_PICKLE_BYTES
            shard = zstd.Decompressed(Slice(shard, item.start, item.size), most, self._streams)
            item = item._replace(start=0, size=shard.size)
        elif item.transforms:
            cause = f"{item.key[:200]} is stored with the extension {', '.join(item.transforms)[:200]}"
            raise CannotConvert(
                f"{cause}, which xcompat cannot undo", "load it with torch and that extension"
            )
        if shard.read(item.start, len(LOCAL_MAGIC)) != LOCAL_MAGIC:
            cause = f"the metadata places {item.key[:200]} at byte {item.start:,}, where no item starts"
            raise NotACheckpoint(ReasonCode.SHARD_MISMATCH, cause, _ONE_SAVE)
        checkpoint = open_checkpoint(shard, start=item.start, size=item.size)
        distributed.require_as_recorded(checkpoint, item)
        checksums.verify_structure(checkpoint)
        return little_endian(checkpoint)

    def _safetensors(self, shard: Blob, item: Item) -> dict[tuple[str, Shape], Value] | None:
        """With `SerializationFormat.SAFETENSORS`, each tensor's item starts at one table of them all."""
        if (item.file, item.start) in self._tables:
            return self._tables[item.file, item.start]
        rest = Slice(shard, item.start, shard.size - item.start)
        if not SAFETENSORS.recognises(rest.read(0, 16), rest):
            return None
        table = SAFETENSORS.read(rest, ())
        try:
            places = json.loads(table.metadata["DCP_SHARDING_INFO"])
            found = {(key, tuple(places[key]["saved_offsets"])): value for key, value in read_tensors(table)}
        except (LookupError, TypeError, ValueError, RecursionError):
            raise damage.corrupt("it does not say where its tensors belong", fix=damage.FRESH_COPY) from None
        self._tables[item.file, item.start] = found
        return found


def _value(key: str, items: list[Item], wholes: set[tuple[str | None, Shape]], shards: _Shards) -> Value:
    dtype, shape = next(iter(wholes), (None, None))
    try:
        if len(wholes) > 1:
            raise Unjoinable("the ranks give it different shapes or dtypes", SAME_SAVE)
        if shape is None or (items and all(item.shape == shape for item in items)):
            return _unsplit(key, items, shards)
        found = []
        for item in items:
            if item.offsets is not None and item.shape is not None and count(item.shape):
                tensor = pieces.dense(shards.read(item), item.file)
                found.append(pieces.piece(tensor, item.offsets, item.file))
        return pieces.joined(dtype, shape, found)
    except Unjoinable as error:
        return stand_in(key, error, dtype, shape)


def _unsplit(key: str, items: list[Item], shards: _Shards) -> Value:
    """Return an object, or a tensor of any kind, of which each item is a whole copy."""
    if not items:
        raise Unjoinable("the metadata places it in no file of this folder", SAME_SAVE)
    if any(any(item.offsets or ()) for item in items):
        raise Unjoinable("one of its parts lies outside its shape", SAME_SAVE)
    copies = {item.file: shards.read(item) for item in items}
    return copies[items[0].file] if len(copies) == 1 else Merger().merged(copies, key)


def _nested(values: dict[str, Value], routes: dict[str, Sequence[Value]]) -> Dict:
    """Put each value back where it was before the planner flattened the state. A number is a list's index."""
    root: dict[Value, Value] = {}
    for key, value in values.items():
        route = routes.get(key) or [key]
        is_usual = all(
            type(step) is str or (type(step) is int and 0 <= step <= len(values)) for step in route
        )
        holder: Value = root
        for step in route[:-1] if is_usual else ():
            holder = holder.setdefault(step, {}) if type(holder) is dict else None
        if not is_usual or len(route) > _DEEPEST or type(holder) is not dict or route[-1] in holder:
            raise damage.corrupt(f"its metadata has no sound place for {key[:200]}", fix=damage.FRESH_COPY)
        holder[route[-1]] = value
    return _as_dict(root)


def _as_node(value: Value) -> Value:
    if type(value) is not dict:
        return value
    if all(type(key) is int for key in value):
        return List([_as_node(value.get(index)) for index in range(max(value) + 1)])
    return _as_dict(value)


def _as_dict(entries: dict[Value, Value]) -> Dict:
    """The planner turns each key into text. Where torch will look a number up, the number is restored."""
    node = Dict((key, _as_node(item)) for key, item in entries.items())
    table = keyed_by_text(node, set())
    if table is not None:
        restore_numbers(table)
    return node
