"""Helps to open the files of a sharded checkpoint."""

from __future__ import annotations

import contextlib
from typing import Iterator

from xcompat.errors import NotACheckpoint
from xcompat.formats.drafts import with_root
from xcompat.formats.io import paths
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Value


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the file's name into an error about its content."""
    try:
        yield
    except NotACheckpoint as error:
        raise NotACheckpoint(error.code, f"{paths.shown(path)}: {error.cause}", error.fix) from None


def little_endian(checkpoint: Checkpoint) -> Value:
    """Return the saved object with little-endian storages on the CPU, where a joined tensor is too."""
    if checkpoint.byteorder == "big":
        checkpoint = with_root(checkpoint, checkpoint.root)
    for storage in checkpoint.storages:
        storage.device = "cpu"
    return checkpoint.root
