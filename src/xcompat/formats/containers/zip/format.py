"""The `Format` of torch.save's zip, which is also the base of the other formats that are zips."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterable

from xcompat.formats import damage
from xcompat.formats.containers.zip import headers
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from xcompat.formats.io.planned_file import PlannedFile


class ZipFormat(Format):
    """All zips start alike, so `read` lists the members, and a subclass is chosen by its `marker_members`."""

    name = "zip"
    converts_to: tuple[str, ...] = ("zip", "legacy")
    unreadable_code: ReasonCode | None = ReasonCode.ZIP_CONTAINER
    has_members = True
    marker_members: tuple[str, ...] = ()
    may_lack_folder = False
    """Its members may lie at the top of the zip. `Checkpoint.archive` is then empty."""

    def recognises(self, head: bytes, source: Blob) -> bool:
        return head.startswith((headers.LOCAL_MAGIC, headers.END_MAGIC))

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        from xcompat.formats.containers.zip import reader, structure

        try:
            listed = structure.list_members(source)
        except structure.UNLISTABLE as error:
            from xcompat.formats.containers.zip.recovery import diagnose_zip

            raise diagnose_zip(self, source, error) from None
        inner = (name.partition("/")[2] for name in listed)
        is_from_torch_save = all(
            name.startswith(headers.FOLDERS) or name in headers.RECORDS for name in inner
        )
        zips = [] if is_from_torch_save else [format for format in formats if isinstance(format, ZipFormat)]
        if any(format.may_lack_folder and listed.keys() & format.marker_members for format in zips):
            listed = {f"/{name}": blob for name, blob in listed.items()}
        checkpoint = reader.gather(self, source, listed)
        members = checkpoint.members
        # torch.load reads any zip with a data.pkl, whatever else it holds.
        zips = [format for format in zips if not (format.not_for_torch_load and "data.pkl" in members)]
        marked = [format for format in zips if members.keys() & format.marker_members]
        if not marked and "data.pkl" not in members:
            from xcompat.formats.containers.zip.other_archives import no_pickle_error

            raise no_pickle_error(checkpoint, listed, formats)
        others = listed if len(listed) > len(members) else ()
        outside = next((name for name in others if not name.startswith(checkpoint.archive + "/")), None)
        if outside is not None:
            cause = f"the checkpoint was zipped again, and torch refuses it: {outside} is outside its folder"
            raise damage.wrapped(cause, f"unpack it, and zip only the folder {checkpoint.archive}")
        checkpoint.format = format = marked[0] if marked else self
        format.read_members(checkpoint)
        return checkpoint

    def read_members(self, checkpoint: Checkpoint) -> None:
        from xcompat.formats.containers.zip import reader

        reader.read_records(checkpoint)
        reader.parse_pickle(checkpoint, checkpoint.members["data.pkl"], "data.pkl")
        reader.attach_storages(checkpoint, checkpoint.members, "data.pkl", is_scripted=False)

    def write(self, checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
        from xcompat.formats.containers.zip.writer import plan_checkpoint

        return plan_checkpoint(checkpoint, protocol, order, stamp)


ZIP = ZipFormat()
