"""Lists what a file of any format holds: its tensors, and the names that loading it imports."""

from __future__ import annotations

import functools
import json
import operator
from typing import Iterator, NamedTuple

from xcompat.formats.folders import distributed
from xcompat.formats.joining.unjoined import is_made_up
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import Call, Global
from xcompat.formats.model.tensors import as_tensor, integers
from xcompat.formats.model.traversal import Place, walk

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
    return [
        TensorSummary(_place(tensor.name), tensor.dtype, tensor.shape, tensor.device, tensor.nbytes)
        for tensor in checkpoint.format.tensors(checkpoint)
    ]


def _place(name: str) -> str:
    return f"[{json.dumps(name)}]"


def whole_tensors(metadata: Checkpoint) -> list[TensorSummary]:
    """List the tensors that a distributed checkpoint's metadata describes."""
    found = []
    for name, dtype, shape in distributed.whole_tensors(metadata):
        size = ITEM_SIZES.get(dtype or "")
        found.append(
            TensorSummary(
                _place(name), dtype, list(shape), "cpu", size and functools.reduce(operator.mul, shape, size)
            )
        )
    return found


def pickles_in(checkpoint: Checkpoint) -> list[Checkpoint]:
    """Return each pickle that holds part of the file's content, the nested ones included."""
    outer = checkpoint.format.pickles(checkpoint)
    return list(dict.fromkeys(inner for pickled in outer for inner in (pickled, *pickled.nested)))


def needed_names(checkpoint: Checkpoint, pickles: list[Checkpoint]) -> list[str]:
    """List the names that loading imports. A TorchScript archive contains its own `__torch__` classes."""
    paths = sorted({name.path for pickled in pickles for name in pickled.globals})
    if not checkpoint.format.is_scripted:
        return paths
    return [path for path in paths if not path.startswith("__torch__.") or ".torch.classes." in path]


def list_tensors(checkpoint: Checkpoint) -> list[TensorSummary] | None:
    """List all the file's tensors, or return None for a layout that does not list them in a pickle."""
    if "model.json" in checkpoint.members:
        return None
    walked = checkpoint.format.pickles(checkpoint)  # `walk` visits the nested ones.
    return bare_tensors(checkpoint) + [tensor for pickled in walked for tensor in _pickled_tensors(pickled)]


def _pickled_tensors(pickled: Checkpoint) -> Iterator[TensorSummary]:
    listed: dict[Place | None, TensorSummary] = {}
    for node, place in walk(pickled):
        if place.model in listed:
            _, dtype, shape, device, size = listed[place.model]
            yield TensorSummary(place.path, dtype, list(shape), device, size)
        elif type(node) is Call:
            tensor = as_tensor(node)
            if tensor and not is_made_up(tensor.storage.data):
                listed[place] = TensorSummary(
                    place.path, tensor.dtype, list(tensor.shape), tensor.device, tensor.nbytes
                )
                yield listed[place]
            elif node.path == _META and len(node.args) > 1 and type(node.args[0]) is Global:
                yield TensorSummary(
                    place.path, node.args[0].name, list(integers(node.args[1]) or ()), "meta", 0
                )
