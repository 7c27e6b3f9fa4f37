"""Splits a state dict into shards with an index, as transformers reads them."""

from __future__ import annotations

import collections

from xcompat._convert.results import Refused
from xcompat.errors import UsageError
from xcompat.formats.drafts import with_root
from xcompat.formats.folders import names, shards
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model import state_dicts
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Dict, Storage, Tuple, Value
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import Tensor, as_tensor, make_tensor, tensors

_MOST_SHARDS = 99_999


def split(
    checkpoint: Checkpoint, name: str, most: int | None
) -> tuple[dict[str, Checkpoint], dict[str, Blob]]:
    """Return the shards by name, and the index by its name. Weights that fit in one file get no index."""
    if most is None:
        return {name: checkpoint}, {}
    if not state_dicts.is_state_dict(checkpoint.root):
        raise Refused("only a dict of tensors can be split into shards", "take the state dict with --weights")
    groups: list[list[tuple[str, Value]]] = [[]]
    total = size = 0
    for key, value in checkpoint.root.entries:
        own = sum(tensor.nbytes or 0 for tensor, _ in tensors(value))
        if groups[-1] and size + own > most:
            groups.append([])
            size = 0
        groups[-1].append((key, value))
        size, total = size + own, total + own
    if len(groups) == 1:
        return {name: checkpoint}, {}
    if len(groups) > _MOST_SHARDS:
        raise UsageError(f"that would make {len(groups):,} shards", "allow larger ones")
    named = dict(zip(names.shard_names(name, len(groups)), groups))
    index = shards.index_of({key: shard for shard, group in named.items() for key, _ in group}, total)
    verified: set[Blob] = set()
    parts = {shard: _shard(checkpoint, group, verified) for shard, group in named.items()}
    return parts, {names.index_name(name): Memory(index)}


def _shard(whole: Checkpoint, entries: list[tuple[str, Value]], verified: set[Blob]) -> Checkpoint:
    """Make one shard. Where its tensors are views of a larger storage, each gets a storage of its own."""
    shard = with_root(whole, Dict(entries))
    views: dict[Storage, dict[object, list[Tensor]]] = collections.defaultdict(dict)
    for _, value in shard.root.entries:
        tensor = as_tensor(value, unwrap=True)
        if tensor and tensor.nbytes is not None:
            form = (tensor.dtype, tensor.offset, tensor.shape, tensor.strides)
            views[tensor.storage].setdefault(form, []).append(tensor)
    is_changed = False
    for storage, by_form in views.items():
        if sum(tied[0].nbytes or 0 for tied in by_form.values()) < storage.data.size:
            is_changed = True
            for tied in by_form.values():
                _move_to_own_storage(tied, verified)
    return with_root(shard, shard.root) if is_changed else shard


def _move_to_own_storage(tied: list[Tensor], verified: set[Blob]) -> None:
    """Give tensors that are one and the same view a storage that holds only their values."""
    first = tied[0]
    values = Contiguous(first, "little", verified)
    strides = make_tensor("uint8", first.shape, values).args[3]
    old = first.storage
    storage = Storage("", old.type, old.device, values.size // (old.item_size or 1), values)
    for tensor in tied:
        tensor.args[:4] = [storage, 0, Tuple(list(first.shape)), strides]
