"""Finds weights that hold no data: meta tensors, and a `skip_data()` file that nothing has filled.

torch loads both without a word. A model that gets them raises later, or computes with zeros.
"""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity, condition
from xcompat.engine.readers import Reader
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Global, Keyed, Storage, Value
from xcompat.formats.model.tensors import as_tensor, is_tensor
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.model.values import as_mapping
from xcompat.reason_codes import ReasonCode

META = "torch._utils._rebuild_meta_tensor_no_storage"
UNFILLED = Finding(
    ReasonCode.UNUSABLE_STATE,
    "it was saved under skip_data() and never filled, so every tensor loads as zeros",
    "write the tensors' bytes into it, or save it again without skip_data()",
)
_INITIALISE = "load or initialise the model's weights before saving it"
_HEAD = 64


def detect(file: FileIndex, reader: Reader) -> list[Finding | Assumption]:
    return file.derived(_findings)


def is_unfilled(checkpoint: Checkpoint) -> bool:
    """Whether it was saved under `skip_data()`, and its tensors' bytes are still the zeros of that.

    Ask this of the file as it was opened. Rewriting it gives the zeros checksums, which hides them.
    """
    return bool(checkpoint.checksummed) and _has_no_tensor_crcs(checkpoint) and _holds_only_zeros(checkpoint)


def _findings(file: FileIndex) -> list[Finding | Assumption]:
    found = list(_unwritten_storages(file))
    if META in file.globals:
        found += _meta_tensors(file)
    return found


def _unwritten_storages(file: FileIndex) -> Iterator[Finding | Assumption]:
    checkpoint = file.checkpoint
    if is_unfilled(checkpoint):
        yield UNFILLED
    elif checkpoint.checksummed and _has_no_tensor_crcs(checkpoint):
        # The program that filled it may have stopped early. A bias of zeros is usual, and a matrix is not.
        empty = [place for place in file.storages if _is_matrix(place) and _is_zeros(place.node.data)]
        if empty:
            yield condition(f"{empty[0]} is meant to be zeros, and was not left unfilled by skip_data()")
    elif checkpoint.name and _has_no_tensor_crcs(checkpoint) and _holds_only_zeros(checkpoint):
        # With all checksums off, real zeros and unfilled space give the same bytes.
        yield condition("its tensors are meant to be zeros, and were not left unfilled by skip_data()")


def _has_no_tensor_crcs(checkpoint: Checkpoint) -> bool:
    """Whether it is a zip with tensor bytes, and records a checksum for none of them."""
    if not checkpoint.format.has_members:
        return False
    stored = [storage.data for storage in checkpoint.storages if storage.data.size]
    return bool(stored) and all(data.crc is None for data in stored)


def _holds_only_zeros(checkpoint: Checkpoint) -> bool:
    return all(_is_zeros(storage.data) for storage in checkpoint.storages)


def _is_zeros(data: Blob) -> bool:
    """Real weights show themselves in their first bytes, so only zeros are read to the end."""
    return not any(data.read(0, _HEAD)) and all(chunk == bytes(len(chunk)) for chunk in data.chunks())


def _is_matrix(storage: Place) -> bool:
    tensor = next(filter(None, map(as_tensor, storage.holders())), None)
    return tensor is not None and len(tensor.shape) > 1 and tensor.numel > 0


def _meta_tensors(file: FileIndex) -> Iterator[Finding]:
    """A meta tensor among weights fails. Elsewhere it may only stand for a shape, and gets a note."""
    weights = {
        value
        for mapping in file.mappings
        if _is_table_of_tensors(mapping.node)
        for _, value in mapping.node.entries
        if _is_meta(value)
    }
    if weights:
        place = next(
            place for node, place in walk(file.checkpoint) if isinstance(node, Call) and node in weights
        )
        message = "this weight is a meta tensor, which has a shape and no values"
        yield Finding(ReasonCode.UNUSABLE_STATE, message, _INITIALISE, place, places=len(weights))
    elif META in file.calls:
        places, message = file.calls[META], "a meta tensor has no values, so nothing can be copied from it"
        yield Finding(
            ReasonCode.UNUSABLE_STATE, message, _INITIALISE, places[0], Severity.NOTE, places=len(places)
        )


def _is_table_of_tensors(mapping: Keyed) -> bool:
    """Whether it mostly holds tensors, as a state dict and a module's table of parameters do."""
    values = [value for _, value in mapping.entries if value is not None]
    others = [value for value in values if not is_tensor(value)]
    if any(map(as_mapping, others)):  # It may be a training checkpoint, which holds state dicts itself.
        return len(values) > 2 * len(others)
    return len(values) >= 2 * len(others)


def _is_meta(value: Value) -> bool:
    """Look inside a parameter, and inside a subclass that wraps other tensors, as a DTensor does."""
    if not is_tensor(value) or as_tensor(value, unwrap=True):
        return False
    parts = [node for node, _ in walk(value)]
    has_meta = any(isinstance(node, Global) and node.path == META for node in parts)
    return has_meta and not any(isinstance(node, Storage) for node in parts)
