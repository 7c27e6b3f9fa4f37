"""Lists what a file of any format holds: its tensors, and the names that loading it imports."""

from __future__ import annotations

import functools
import json
import operator
from typing import Iterator, NamedTuple, Sequence

from xcompat.formats.containers.safetensors.reader import TORCH_DTYPES
from xcompat.formats.folders import distributed
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import Call, Global
from xcompat.formats.model.tensors import as_tensor, integers
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.registry import PT2, SAFETENSORS

_META = "torch._utils._rebuild_meta_tensor_no_storage"


class TensorSummary(NamedTuple):
    """One tensor of a file, without its values."""

    place: str
    dtype: str | None
    shape: list[int]
    device: str
    bytes: int | None
    """None if xcompat does not know the size of the dtype."""


def bare_tensors(checkpoint: Checkpoint) -> list[TensorSummary]:
    """List the tensors that the file stores outside any pickle."""
    if checkpoint.format is PT2:
        return [_summary(*tensor[:4]) for tensor in checkpoint.content.tensors]
    entries = checkpoint.content.tensors.items() if checkpoint.format is SAFETENSORS else ()
    return [
        _summary(name, TORCH_DTYPES.get(entry["dtype"], entry["dtype"]), entry["shape"])._replace(
            bytes=entry["data_offsets"][1] - entry["data_offsets"][0]
        )
        for name, entry in entries
    ]


def _summary(name: str, dtype: str | None, shape: Sequence[int], device: str = "cpu") -> TensorSummary:
    size = ITEM_SIZES.get(dtype or "")
    total = size and functools.reduce(operator.mul, shape, size)
    return TensorSummary(f"[{json.dumps(name)}]", dtype, list(shape), device, total)


def whole_tensors(metadata: Checkpoint) -> list[TensorSummary]:
    """List the tensors that a distributed checkpoint's metadata describes."""
    return [_summary(name, dtype, shape) for name, dtype, shape in distributed.whole_tensors(metadata)]


def pickles_in(checkpoint: Checkpoint) -> list[Checkpoint]:
    """Return each pickle that holds part of the file's content."""
    if checkpoint.format is PT2:
        return [inner for name, inner in checkpoint.content.pickled.items() if "_inputs" not in name]
    if checkpoint.format.is_scripted:
        from xcompat.formats.torchscript.archive import Script

        checkpoint.content = Script(checkpoint)  # The rules then need not parse it again.
        return list(checkpoint.content.pickles.values())
    found = [checkpoint]
    for outer in found:
        found += outer.nested
    return list(dict.fromkeys(found))


def needed_names(checkpoint: Checkpoint, pickles: list[Checkpoint]) -> list[str]:
    """List the names that loading imports. A TorchScript archive contains its own `__torch__` classes."""
    paths = sorted({name.path for pickled in pickles for name in pickled.globals})
    if not checkpoint.format.is_scripted:
        return paths
    return [path for path in paths if not path.startswith("__torch__.") or ".torch.classes." in path]


def list_tensors(checkpoint: Checkpoint, pickles: list[Checkpoint]) -> list[TensorSummary] | None:
    if "model.json" in checkpoint.members:
        return None
    # `walk` also visits nested checkpoints, so only an exported model has several pickles to walk.
    has_many = checkpoint.format.is_scripted or checkpoint.format is PT2
    walked = pickles if has_many else pickles[:1]
    return bare_tensors(checkpoint) + [tensor for pickled in walked for tensor in _pickled_tensors(pickled)]


def _pickled_tensors(pickled: Checkpoint) -> Iterator[TensorSummary]:
    listed: dict[Place | None, TensorSummary] = {}
    for node, place in walk(pickled):
        if place.model in listed:
            _, dtype, shape, device, size = listed[place.model]
            yield TensorSummary(place.path, dtype, list(shape), device, size)
        elif type(node) is Call:
            tensor = as_tensor(node)
            if tensor:
                listed[place] = TensorSummary(
                    place.path, tensor.dtype, list(tensor.shape), tensor.device, tensor.nbytes
                )
                yield listed[place]
            elif node.path == _META and len(node.args) > 1 and type(node.args[0]) is Global:
                yield TensorSummary(
                    place.path, node.args[0].name, list(integers(node.args[1]) or ()), "meta", 0
                )
