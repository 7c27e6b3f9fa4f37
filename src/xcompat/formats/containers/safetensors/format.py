"""The `Format` of safetensors. The code that reads such a file is imported only when there is one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterable

from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import BareTensor, Checkpoint, Format
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from xcompat.formats.containers.safetensors.reader import Header


class SafetensorsFormat(Format):
    name = "safetensors"
    loader = "safetensors.torch.load_file"
    not_for_torch_load = ReasonCode.SAFETENSORS
    has_pickles = False
    holds_only_tensors = True

    def recognises(self, head: bytes, source: Blob) -> bool:
        starts_json = b"".join(head[8:].split(None, 2))[:2] in (b'{"', b"{}", b"{")
        return starts_json and not any(head[4:8])

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        from xcompat.formats.containers.safetensors.reader import read_header

        checkpoint = Checkpoint(self, source)
        checkpoint.content = header = read_header(source)
        checkpoint.metadata, checkpoint.byteorder = header.metadata, "little"
        return checkpoint

    def as_saved(self, checkpoint: Checkpoint) -> Checkpoint:
        from xcompat.formats.containers.safetensors.tensors import as_zip

        return as_zip(checkpoint)

    def keys(self, checkpoint: Checkpoint) -> list[str]:
        return list(_header(checkpoint).tensors)

    def tensors(self, checkpoint: Checkpoint) -> list[BareTensor]:
        from xcompat.formats.containers.safetensors.reader import TORCH_DTYPES

        found = []
        for name, entry in _header(checkpoint).tensors.items():
            tag, (start, end) = entry["dtype"], entry["data_offsets"]
            found.append(BareTensor(name, TORCH_DTYPES.get(tag, tag), entry["shape"], "cpu", end - start))
        return found

    def pickles(self, checkpoint: Checkpoint) -> list[Checkpoint]:
        return []


def _header(checkpoint: Checkpoint) -> Header:
    from xcompat.formats.containers.safetensors.reader import Header

    return checkpoint.content_as(Header)


SAFETENSORS = SafetensorsFormat()
