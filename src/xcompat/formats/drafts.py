"""Makes a checkpoint from nodes of other checkpoints, as the zip that torch.save would write for them."""

from __future__ import annotations

from typing import Mapping

from xcompat.formats.containers.zip.draft import draft_zip
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Value
from xcompat.formats.reader import open_nested


def holding(root: Value, metadata: Mapping[str, str], byteorder: str | None = "little") -> Checkpoint:
    """Return a new zip of `root`, whose storages have the order `byteorder`. No tensor's bytes are copied."""
    checkpoint = draft_zip(root, metadata, byteorder)
    open_nested(checkpoint)
    return checkpoint


def with_root(checkpoint: Checkpoint, root: Value) -> Checkpoint:
    """Return a new zip of `root` alone, which is made of the nodes of `checkpoint`."""
    return holding(root, checkpoint.metadata, checkpoint.byteorder)
