"""The input of every report format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xcompat.evidence.model_folders import FolderMatrix
from xcompat.report.changes import Changes
from xcompat.report.history import RunSummary
from xcompat.report.merge import Conflict
from xcompat.report.table import CellTable
from xcompat.targets.names import Target, parse_target

# This is IBM's WMLCE 1.7.0. People look it up most often, and only a POWER machine can measure it.
USUAL_TARGETS = (parse_target("ppc64le-1.3"),)


class Report(NamedTuple):
    table: CellTable
    changes: Changes | None = None
    """None when there was no earlier run to compare with."""
    conflicts: Sequence[Conflict] = ()
    history: Sequence[RunSummary] = ()
    targets: Sequence[Target] = USUAL_TARGETS
    """Targets that are shown as extra readers if they can be inferred."""
    model_folders: FolderMatrix | None = None
