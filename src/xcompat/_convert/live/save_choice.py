"""Defines `SaveChoice`: what `save` has decided to write."""

from __future__ import annotations

from typing import NamedTuple

from xcompat.errors import XcompatError
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Format


class SaveChoice(NamedTuple):
    file: PlannedFile | None
    """None when only torch.save can write the file."""
    problem: XcompatError | None = None
    """Why the file does not satisfy the targets."""
    remarks: tuple[str, ...] = ()
    container: Format | None = None
    """The format that was chosen for the targets, if they are satisfied."""
