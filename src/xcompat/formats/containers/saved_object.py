"""Gives the zip and legacy writers the pickle of the saved object, and its storages."""

from __future__ import annotations

from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Storage


def pickle_object(
    checkpoint: Checkpoint, protocol: int, order: str, is_legacy: bool
) -> tuple[PlannedFile, list[Storage]]:
    """Return the pickle, and its storages in the byte order `order`. A storage's key is its position."""
    if not checkpoint.unparsed:
        from xcompat.formats.containers.saved_graph import pickle_graph

        return pickle_graph(checkpoint, protocol, order, is_legacy)
    pickled = PlannedFile()
    pickled.add(checkpoint.unparsed[1])  # The caller has made sure that it suits the layout.
    return pickled, checkpoint.storages
