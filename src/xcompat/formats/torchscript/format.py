"""The two formats of TorchScript. Their contents are read only on demand, by `script_of`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterable

from xcompat.errors import NotACheckpoint
from xcompat.formats.containers import writer_record
from xcompat.formats.containers.zip.format import ZipFormat
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from xcompat.formats.io.planned_file import PlannedFile
    from xcompat.formats.torchscript.archive import Script


def script_of(checkpoint: Checkpoint) -> Script:
    """Parse a TorchScript file, or return the `Script` that an earlier call has parsed."""
    from xcompat.formats.torchscript.archive import Script

    if checkpoint.content is None:
        checkpoint.content = Script(checkpoint)
    return checkpoint.content_as(Script)


class _Scripted(Format):
    loader = "torch.jit.load"
    is_scripted = is_exported = True

    def as_saved(self, checkpoint: Checkpoint) -> Checkpoint:
        cause = "this is a TorchScript model, which holds a program along with its weights"
        fix = "load it with torch.jit.load, or keep only its state dict with `xcompat convert --weights`"
        raise NotACheckpoint(ReasonCode.CONTAINER, cause, fix)

    def state_dict(self, checkpoint: Checkpoint) -> Checkpoint:
        from xcompat.formats.containers.zip.draft import draft_zip
        from xcompat.formats.model.state_dicts import state_dict_of
        from xcompat.formats.torchscript.weights import as_pickled_model

        script = script_of(checkpoint)
        return draft_zip(state_dict_of(as_pickled_model(script)), {}, script.tensor_order)

    def pickles(self, checkpoint: Checkpoint) -> list[Checkpoint]:
        return list(script_of(checkpoint).pickles.values())


class TorchScriptFormat(_Scripted, ZipFormat):
    """A zip that torch.jit.save wrote, in any layout, including those with lite bytecode."""

    name = "torchscript"
    converts_to = ("torchscript",)
    unreadable_code = None
    marker_members = ("constants.pkl", "model.json", "bytecode.pkl")

    def read_members(self, checkpoint: Checkpoint) -> None:
        from xcompat.formats.containers.zip.reader import read_records

        read_records(checkpoint)

    def write(self, checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
        """Write the members as they are. Repairs have already edited them."""
        from xcompat.formats.containers.zip.writer import plan_zip

        kept = [item for item in checkpoint.members.items() if item[0] != writer_record.MEMBER]
        return plan_zip(checkpoint.archive, [*kept, *writer_record.as_members(stamp)])


class FlatbufferFormat(_Scripted):
    name = "flatbuffer"
    has_pickles = False

    def recognises(self, head: bytes, source: Blob) -> bool:
        return head[4:8] == b"PTMF"

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        return Checkpoint(self, source)


TORCHSCRIPT = TorchScriptFormat()
FLATBUFFER = FlatbufferFormat()
