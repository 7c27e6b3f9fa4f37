"""Pickles the graph of a checkpoint, and collects its storages in the byte order that is wanted."""

from __future__ import annotations

import copy

from xcompat.errors import CannotConvert
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint, Nested
from xcompat.formats.model.dtypes import ITEM_SIZES, word_size
from xcompat.formats.model.edits import apply_replacements
from xcompat.formats.model.nodes import Node, Storage, StorageView, Tuple, Value
from xcompat.formats.model.tensors import tensors
from xcompat.formats.model.transcode import swap_bytes
from xcompat.formats.pickle.writer import dump


def pickle_graph(
    checkpoint: Checkpoint, protocol: int, order: str, is_legacy: bool
) -> tuple[PlannedFile, list[Storage]]:
    """Return the pickle, and its storages in the byte order `order`. A storage's key is its position."""
    apply_replacements(checkpoint)
    if not is_legacy and not checkpoint.members:
        # A zip has no views, so each tensor on a view moves to the same bytes of the whole storage.
        for tensor, _ in tensors(checkpoint):
            if type(tensor.args[0]) is StorageView:
                tensor.args[:2] = tensor.storage, tensor.offset
    ids = _PersistentIds(is_legacy, protocol)
    pickled = dump(checkpoint.root, protocol, ids, checkpoint.strays)
    storages = list(ids.keys)
    if (checkpoint.byteorder or "little") != order:
        storages = _swapped(checkpoint, storages)
    return pickled, storages


class _PersistentIds:
    def __init__(self, is_legacy: bool, protocol: int) -> None:
        self.is_legacy = is_legacy
        self.protocol = protocol
        self.keys: dict[Storage, str] = {}
        self.views: dict[StorageView, str] = {}

    def __call__(self, node: Node) -> Value:
        view = None
        if isinstance(node, Nested):
            inner = node.checkpoint
            if inner.format.is_plain_pickle:
                return dump(inner.root, self.protocol, self, inner.strays).read()
            return b"".join(inner.format.write(inner, self.protocol, "little", {}).pieces())
        if isinstance(node, StorageView):
            if not self.is_legacy:
                raise CannotConvert("a zip cannot hold a slice of a storage", "save the tensor that uses it")
            view = Tuple([self.views.setdefault(node, f"view{len(self.views)}"), node.offset, node.numel])
            node = node.base
        assert isinstance(node, Storage)
        key = self.keys.setdefault(node, str(len(self.keys)))
        fields = ["storage", node.type, key, str(node.device), node.numel]
        return Tuple([*fields, view] if self.is_legacy else fields)


def _swapped(checkpoint: Checkpoint, storages: list[Storage]) -> list[Storage]:
    """Return copies in the other byte order. The width in an untyped storage comes from its tensors."""
    widths: dict[Storage, int] = {}
    for tensor, place in tensors(checkpoint):
        if tensor.dtype not in ITEM_SIZES:
            cause = f"{place} has the dtype {tensor.dtype}, whose byte order xcompat cannot change"
            raise CannotConvert(cause)
        if widths.setdefault(tensor.storage, word_size(tensor.dtype)) != word_size(tensor.dtype):
            cause = f"{place} shares memory with a tensor of another width, so its byte order cannot change"
            raise CannotConvert(cause, "clone one of them before saving")
    copies = [copy.copy(storage) for storage in storages]
    for storage, swapped in zip(storages, copies):
        swap_bytes(swapped, widths.get(storage) or word_size(storage.dtype))
    return copies
