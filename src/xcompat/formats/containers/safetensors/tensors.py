"""Turns the tensors of a safetensors file into nodes of the model, and plans such a file from tensors."""

from __future__ import annotations

import json
from typing import Iterator, Mapping

from xcompat.errors import CannotConvert
from xcompat.formats.containers.safetensors.reader import BITS, TORCH_DTYPES, Header
from xcompat.formats.io.blobs import Blob, Memory, Slice
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import Tensor, make_tensor

TAGS = {dtype: tag for tag, dtype in TORCH_DTYPES.items()}
"""The format's name for each of torch's dtypes that it can hold."""


def read_tensors(checkpoint: Checkpoint) -> Iterator[tuple[str, Call]]:
    """Yield the name of each tensor, and the call with which torch.save would store it."""
    header = checkpoint.content_as(Header)
    for name, entry in header.tensors.items():
        tag, shape, (start, end) = entry["dtype"], list(entry["shape"]), entry["data_offsets"]
        if tag not in TORCH_DTYPES or (tag == "F4" and (shape or [1])[-1] % 2):
            raise CannotConvert(f"torch has no form for the {tag} tensor {name[:200]!r}")
        if tag == "F4":
            shape[-1] //= 2
        yield (
            name,
            make_tensor(
                TORCH_DTYPES[tag], shape, Slice(checkpoint.source, header.data_start + start, end - start)
            ),
        )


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
