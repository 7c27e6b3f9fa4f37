"""Guesses from its content which measured builds wrote a file, since few files record their writer."""

from __future__ import annotations

from typing import Sequence

from xcompat.engine.readers import Reader, Unmeasured, readers_of
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Provenance
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.profiles.encodings import OK
from xcompat.rules.common.name_lookup import Presence, defined_as, library_of, presence
from xcompat.targets.names import parse_target


def likely_writers(
    checkpoint: Checkpoint, builds: Sequence[Provenance], readers: Sequence[Provenance], evidence: Evidence
) -> list[Provenance]:
    """Select the `builds` that could have written the file. `readers` are those not known to fail on it."""
    order = checkpoint.writer_byteorder or checkpoint.byteorder
    builds = [build for build in builds if build.containers and order in (None, build.byteorder)]
    if checkpoint.format.is_exported or checkpoint.format.holds_only_tensors:
        # A build can read what it writes in these formats, so only a reader can be the writer.
        return [build for build in builds if build in readers]
    is_old_folder = any(name.startswith("tensors/") for name in checkpoint.members)
    folder = "zip tensors/" if is_old_folder else "zip data/"
    return [
        build
        for build in builds
        if (checkpoint.format.is_plain_pickle or checkpoint.format.name in build.containers)
        and _could_write(checkpoint, folder, readers_of(parse_target(build.name), evidence).versions[0])
    ]


def _could_write(checkpoint: Checkpoint, folder: str, build: Reader) -> bool:
    try:
        if checkpoint.format.has_members and not _has_layout(checkpoint, folder, build):
            return False
        # The writer may have had another numpy or Python than this build, so compare only torch's names.
        names = [name.path for name in checkpoint.globals if library_of(name.path) == "torch"]
        return all(_writes_name(build, path) for path in names)
    except Unmeasured:
        return False


def _has_layout(checkpoint: Checkpoint, folder: str, build: Reader) -> bool:
    opens = build.torch_census["containers"]
    # A build that obeys the byte order record when it loads also writes that record.
    records_order = opens["zip big recorded"] == opens["zip little recorded"] == OK
    return (
        records_order == checkpoint.byteorder_recorded
        and opens.get(f"zip version {checkpoint.version}") == OK
        and (not checkpoint.storages or opens.get(folder) == OK)
    )


def _writes_name(build: Reader, path: str) -> bool:
    found = presence(build, path)
    return found is Presence.UNLISTED or (found is Presence.PRESENT and defined_as(build, path) == path)
