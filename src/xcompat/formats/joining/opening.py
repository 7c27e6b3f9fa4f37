"""Helps to open the files of a sharded checkpoint."""

from __future__ import annotations

import contextlib
from typing import Iterator

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.drafts import with_root
from xcompat.formats.io import paths
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Value
from xcompat.reason_codes import ReasonCode


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the file's name into an error about its content."""
    try:
        yield
    except NotACheckpoint as error:
        named = NotACheckpoint(error.code, f"{paths.shown(path)}: {error.cause}", error.fix)
        raise without_salvage(named) from None


def without_salvage(error: NotACheckpoint) -> NotACheckpoint:
    """Replace the usual advice for a damaged file, since `--salvage` does not mend a sharded checkpoint."""
    if error.code not in (ReasonCode.CORRUPT, ReasonCode.TRUNCATED):
        return error
    return NotACheckpoint(error.code, error.cause, damage.COPY_AGAIN, error.missing)


def little_endian(checkpoint: Checkpoint) -> Value:
    """Return the saved object with little-endian storages on the CPU, where a joined tensor is too."""
    if checkpoint.byteorder == "big":
        checkpoint = with_root(checkpoint, checkpoint.root)
    for storage in checkpoint.storages:
        storage.device = "cpu"
    return checkpoint.root
