"""Turns the tensors of a safetensors file into nodes of the model, and plans such a file from tensors."""

from __future__ import annotations

import itertools
import json
from typing import Any, Iterator, Mapping

from xcompat.errors import CannotConvert
from xcompat.formats.containers.plain_data import as_written
from xcompat.formats.containers.safetensors.reader import BITS, TORCH_DTYPES, Header
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.io.blobs import Blob, Memory, Slice
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Dict, Global, Storage
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import Tensor, make_tensor

TAGS = {dtype: tag for tag, dtype in TORCH_DTYPES.items()}
"""The format's name for each of torch's dtypes that it can hold."""


def read_tensors(checkpoint: Checkpoint) -> Iterator[tuple[str, Call]]:
    """Yield the name of each tensor, and the call with which torch.save would store it."""
    header = checkpoint.content_as(Header)
    names: dict[str, Global] = {}
    models: dict[tuple[Any, ...], Call] = {}
    for key, (name, entry) in enumerate(header.tensors.items()):
        start, end = entry["data_offsets"]
        data = Slice(checkpoint.source, header.data_start + start, end - start)
        kind = (entry["dtype"], *entry["shape"])
        if kind not in models:
            models[kind] = _model(name, entry["dtype"], list(entry["shape"]), data, names)
        # Tensors of one kind share every node but their storage, as those that are read from a pickle do.
        like, *others = models[kind].args
        yield name, Call(models[kind].func, [Storage(str(key), like.type, "cpu", like.numel, data), *others])


def _model(name: str, tag: str, shape: list[int], data: Blob, names: dict[str, Global]) -> Call:
    """Make the first tensor of a kind. `names` holds the one node that a file has for each name."""
    if tag not in TORCH_DTYPES or (tag == "F4" and (shape or [1])[-1] % 2):
        raise CannotConvert(f"torch has no form for the {tag} tensor {name[:200]!r}")
    if tag == "F4":
        shape[-1] //= 2
    tensor = make_tensor(TORCH_DTYPES[tag], shape, data)
    storage, hooks = tensor.args[0], tensor.args[5]
    used = [
        names.setdefault(one.path, one) for one in (tensor.func, storage.type, hooks.func, *tensor.args[6:])
    ]
    tensor.func, storage.type, hooks.func, *tensor.args[6:] = used
    hooks.is_per_use = True
    return tensor


def as_zip(checkpoint: Checkpoint) -> Checkpoint:
    """Return the draft of the zip that torch.save would write for the file's tensors."""
    root = Dict(read_tensors(checkpoint))
    tensors = [tensor for _, tensor in root.entries]
    draft = as_written(ZIP, root, [tensor.args[0] for tensor in tensors])
    used = ((one.func, one.args[0].type, one.args[5].func, *one.args[6:]) for one in tensors)
    draft.globals = list(dict.fromkeys(itertools.chain.from_iterable(used)))
    draft.metadata, draft.is_draft = dict(checkpoint.metadata), True
    return draft


def plan_safetensors(
    tensors: Mapping[str, Tensor], metadata: Mapping[str, str], byteorder: str
) -> PlannedFile:
    """Plan a file of these tensors, whose storages have the order `byteorder`. Each gets bytes of its own."""
    entries, contents, position = {}, [], 0
    verified: set[Blob] = set()
    # The widest dtypes come first, as the library puts them, so that every tensor is aligned.
    for name, tensor in sorted(tensors.items(), key=lambda item: -BITS[TAGS[item[1].dtype or ""]]):
        tag, shape = TAGS[tensor.dtype or ""], list(tensor.shape)
        contents.append(Contiguous(tensor, byteorder, verified))
        if tag == "F4":
            shape = [*shape[:-1], 2 * (shape or [1])[-1]]
        entries[name] = {
            "dtype": tag,
            "shape": shape,
            "data_offsets": [position, position + contents[-1].size],
        }
        position += contents[-1].size
    header = {"__metadata__": dict(metadata), **{name: entries[name] for name in tensors}}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    planned = PlannedFile()
    for part in (Memory(len(text).to_bytes(8, "little") + text), *contents):
        planned.add(part)
    return planned
