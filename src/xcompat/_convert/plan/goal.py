"""Describes what a conversion must achieve, and which layouts may achieve it."""

from __future__ import annotations

import functools
from typing import Mapping, NamedTuple

from xcompat._version import __version__
from xcompat.engine.findings import Evaluation, Severity
from xcompat.evidence.model import Evidence
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.nodes import Dict
from xcompat.formats.registry import ZIP
from xcompat.formats.writer import Layout, lay_out, layouts_for, reread
from xcompat.reason_codes import ReasonCode
from xcompat.rules.registry import judge
from xcompat.settings import Settings
from xcompat.targets.names import Target
from xcompat.targets.selection import OpenRange


class Goal(NamedTuple):
    """The targets that must read the file, and what may be done to the file for them."""

    targets: tuple[Target, ...]
    evidence: Evidence
    provides: tuple[str, ...] = ()
    open_ranges: tuple[OpenRange, ...] = ()
    allow_loss: bool = False
    stamp: Mapping[str, str] = {"xcompat": __version__}
    """The versions to record in the file as those of its writer."""
    tolerated: frozenset[ReasonCode] = frozenset()
    """Reasons that are repaired only if that loses nothing. Otherwise they are left for torch to decide."""
    allowed: frozenset[str] = frozenset()
    """The codes whose losses are accepted, where `allow_loss` does not accept all."""
    container: Format | None = None
    """The format that the output must have, if the caller chose one."""
    loader: Loader = Loader.PLAIN
    finds_alternatives: bool = True
    """Whether a refusal says which other targets would work. That takes many more plans."""
    is_drop_in: bool = False
    """Whether it is for `save` or `load`, whose refusals cannot point to the flags of `convert`."""
    writer: Target | None = None

    @classmethod
    def of(cls, settings: Settings, allow_loss: bool = False) -> Goal:
        return cls(
            settings.targets,
            settings.evidence,
            settings.provides,
            settings.open_ranges,
            allow_loss,
            writer=settings.writer,
        )

    def allows(self, code: str) -> bool:
        return self.allow_loss or code in self.allowed

    def judge(self, checkpoint: Checkpoint) -> dict[Target, Evaluation]:
        if not self.targets:
            return {}
        return judge(
            checkpoint,
            self.targets,
            self.evidence,
            provides=self.provides,
            byteorder=checkpoint.byteorder,
            loader=self.loader,
            writer=self.writer,
        )

    def layouts_to_try(self, checkpoint: Checkpoint) -> list[Layout]:
        """List the little-endian layouts that the fewest targets refuse, the closest to the file's first."""
        layouts = [layout for layout in layouts_for(checkpoint) if self.container in (None, layout.format)]
        if checkpoint.format.is_scripted:
            return layouts
        refusing = {layout: self._count_targets(layout, Severity.FAILS) for layout in layouts}
        best = [layout for layout in layouts if refusing[layout] == min(refusing.values())]
        best.sort(key=lambda layout: self._count_targets(layout, Severity.UNKNOWN))
        return best

    def refuses(self, layout: Layout) -> bool:
        """Whether some target fails on every file in this layout."""
        return self._count_targets(layout, Severity.FAILS) > 0

    def _count_targets(self, layout: Layout, severity: Severity) -> int:
        return sum(severity in _severities(layout, target, self.evidence) for target in self.targets)


@functools.lru_cache(maxsize=1024)
def _severities(layout: Layout, target: Target, evidence: Evidence) -> frozenset[Severity]:
    """Judge an empty dict in this layout, to find the problems that the layout itself causes."""
    empty = Checkpoint(ZIP)
    empty.root = Dict()
    verdict = judge(reread(lay_out(empty, layout, {})), [target], evidence)[target]
    return frozenset(reason.severity for reason in verdict.obstacles if reason.by_layout)
