"""The `Format` of a .pt2 archive. The code that reads such a file is imported only when there is one."""

from __future__ import annotations

import functools
import operator
from typing import TYPE_CHECKING

from xcompat.formats.containers.zip.format import ZipFormat
from xcompat.formats.model.checkpoint import BareTensor, Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from xcompat.formats.containers.exported import Program


class ExportFormat(ZipFormat):
    name = "pt2"
    loader = "torch.export.load"
    not_for_torch_load = ReasonCode.PT2
    converts_to = ()
    unreadable_code = None
    has_pickles = False
    marker_members = ("archive_format", "serialized_exported_program.json", "serialized_state_dict.pt")
    may_lack_folder = is_exported = True

    def read_members(self, checkpoint: Checkpoint) -> None:
        from xcompat.formats.containers.exported import read_program

        checkpoint.content = read_program(checkpoint)

    def as_saved(self, checkpoint: Checkpoint) -> Checkpoint:
        from xcompat.formats import detection

        raise detection.explained(ReasonCode.PT2)

    def state_dict(self, checkpoint: Checkpoint) -> Checkpoint:
        from xcompat.formats.containers.exported import state_dict_in
        from xcompat.formats.containers.zip.draft import draft_zip

        return draft_zip(state_dict_in(_program(checkpoint)), {}, checkpoint.byteorder)

    def tensors(self, checkpoint: Checkpoint) -> list[BareTensor]:
        found = []
        for tensor in _program(checkpoint).tensors:
            size = ITEM_SIZES.get(tensor.dtype or "")
            nbytes = functools.reduce(operator.mul, tensor.shape, size) if size else None
            found.append(BareTensor(tensor.name, tensor.dtype, tensor.shape, tensor.device, nbytes))
        return found

    def pickles(self, checkpoint: Checkpoint) -> list[Checkpoint]:
        return [inner for name, inner in _program(checkpoint).pickled.items() if "_inputs" not in name]


def _program(checkpoint: Checkpoint) -> Program:
    from xcompat.formats.containers.exported import Program

    return checkpoint.content_as(Program)


PT2 = ExportFormat()
