"""Plans the file for a checkpoint, with its edits, in a chosen layout."""

from __future__ import annotations

from typing import NamedTuple

from xcompat.formats.io.blobs import Slice
from xcompat.formats.io.planned_file import PlannedFile, Summed
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.pickle.writer import LOWEST_PROTOCOL
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import BY_NAME, ZIP


class Layout(NamedTuple):
    """The choices that are made when a checkpoint is written."""

    format: Format = ZIP
    protocol: int = LOWEST_PROTOCOL
    byteorder: str = "little"
    """The byte order of the tensors. It matters only if the format `has_members`."""


def layouts_for(checkpoint: Checkpoint) -> list[Layout]:
    """List the little-endian layouts that `checkpoint` can be written in, the closest to its own first."""
    protocols = dict.fromkeys((max(checkpoint.protocol, LOWEST_PROTOCOL), LOWEST_PROTOCOL))
    return [Layout(BY_NAME[name], number) for name in checkpoint.format.converts_to for number in protocols]


def lay_out(checkpoint: Checkpoint, layout: Layout, stamp: dict[str, str]) -> PlannedFile:
    """Plan the file, reading no tensor's bytes. A zip that states no byte order counts as little-endian."""
    if checkpoint.unparsed and layout != _own_layout(checkpoint):
        checkpoint = parsed(checkpoint)
    return layout.format.write(checkpoint, layout.protocol, layout.byteorder, stamp)


def parsed(checkpoint: Checkpoint) -> Checkpoint:
    """Return a copy of a checkpoint whose pickle is `unparsed`, with the graph of that pickle."""
    copy = reread(lay_out(checkpoint, _own_layout(checkpoint), {}))
    copy.members = checkpoint.members
    return copy


def _own_layout(checkpoint: Checkpoint) -> Layout:
    assert checkpoint.unparsed
    return Layout(checkpoint.unparsed[0], checkpoint.protocol, checkpoint.byteorder or "little")


def planned_copy(checkpoint: Checkpoint) -> PlannedFile:
    """Plan an exact copy. Writing it verifies the CRC of each part that is not compressed."""
    if checkpoint.is_draft:  # There is no file to copy yet.
        return lay_out(checkpoint, Layout(), {})
    planned = PlannedFile()
    source = checkpoint.source
    stored = [blob for blob in checkpoint.checksummed.values() if type(blob) is Slice]
    for blob in sorted(stored, key=lambda blob: blob.start):
        if blob.start >= planned.size:
            planned.add(Slice(source, planned.size, blob.start - planned.size))
            planned.add(Summed(blob))
    planned.add(Slice(source, planned.size, source.size - planned.size))
    return planned


def reread(planned: PlannedFile) -> Checkpoint:
    """Read a planned file as a checkpoint that refers to the original blobs, and not to the plan itself."""
    checkpoint = open_checkpoint(planned)
    checkpoint.use_blobs_of(planned)
    return checkpoint
