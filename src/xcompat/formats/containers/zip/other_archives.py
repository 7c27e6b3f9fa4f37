"""Explains a zip that holds no checkpoint."""

from __future__ import annotations

from typing import Iterable

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.containers.zip.headers import ALIGNMENT_RECORD
from xcompat.formats.containers.zip.reader import VERSION_RECORDS
from xcompat.formats.detection import may_be_checkpoint, without_checkpoint
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.reason_codes import ReasonCode

_RECORDS = {*VERSION_RECORDS, "byteorder", ".data/serialization_id", ".format_version", ALIGNMENT_RECORD}


def no_pickle_error(
    checkpoint: Checkpoint, listed: dict[str, Blob], formats: Iterable[Format]
) -> NotACheckpoint:
    """Return the error for a zip without `data.pkl`, saying what the zip is instead."""
    names = set(checkpoint.members)
    if names <= _RECORDS and all(name.startswith(checkpoint.archive + "/") for name in listed) and names:
        return NotACheckpoint(
            ReasonCode.CORRUPT,
            "the archive has no data.pkl: torch.save failed while pickling, and left this file behind",
            "nothing of the object is in it: save it again (xcompat.save keeps the old file on failure)",
        )
    if ".data/extern_modules" in names:
        return NotACheckpoint(
            ReasonCode.UNRECOGNIZED,
            "this is a torch.package archive, which torch.load does not read",
            "load it with torch.package.PackageImporter, and torch.save its state_dict",
        )
    if any(name in names for name in VERSION_RECORDS):
        return damage.corrupt("it lacks the member data.pkl")
    for name, blob in list(listed.items())[:100]:
        if name.rpartition("/")[2] == "data.pkl":
            cause = f"the checkpoint was unpacked and zipped again, and torch does not look for {name}"
            return damage.wrapped(
                cause, "zip the folder that holds data.pkl, as the archive's only top folder"
            )
        if may_be_checkpoint(blob, formats) and not name.endswith((".npz", ".jar")):
            return damage.wrapped(
                f"this is a zip around {name}",
                "unzip it, or take weights out with `xcompat convert --weights`",
            )
    what = "a numpy .npz archive" if listed and all(name.endswith(".npy") for name in listed) else "a zip"
    return without_checkpoint(what)
