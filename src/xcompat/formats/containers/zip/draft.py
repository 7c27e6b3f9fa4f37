"""Makes the zip that torch.save would write for a value, without copying the bytes of any tensor."""

from __future__ import annotations

from typing import Mapping

from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.model.nodes import Value
from xcompat.formats.pickle.writer import LOWEST_PROTOCOL


def draft_zip(root: Value, metadata: Mapping[str, str], byteorder: str | None) -> Checkpoint:
    """Return a little-endian zip of a copy of `root`, whose storages have the order `byteorder`."""
    loose = Checkpoint(ZIP)
    loose.root, loose.byteorder = root, byteorder
    with reading_large_graph():
        planned = ZIP.write(loose, LOWEST_PROTOCOL, "little", {})
        checkpoint = ZIP.read(planned, [ZIP])
    checkpoint.use_blobs_of(planned)
    checkpoint.metadata, checkpoint.is_draft = dict(metadata), True
    return checkpoint
