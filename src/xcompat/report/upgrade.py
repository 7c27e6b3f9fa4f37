"""Answers "what stops loading if I move from this torch to that one?"."""

from __future__ import annotations

from typing import Any, NamedTuple

from xcompat.errors import TargetError
from xcompat.evidence.basis import Basis, basis_of, select
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome
from xcompat.reason_codes import ReasonCode
from xcompat.report.causes import CauseFinder, CauseGroup, group_by_cause

FOLDED_CODE = ReasonCode.WEIGHTS_ONLY
"""This has a cause for each class that it refuses, and one remedy for all. So they are shown as one."""
FOLDED_HEADING = "weights_only refuses them, in {count} ways. The commonest: {cause}"


class Upgrade(NamedTuple):
    """The files, of every writer and stock setting, that work on one reader and fail on another."""

    old: Basis
    new: Basis
    working: int
    """How many files work on the old reader."""
    groups: list[CauseGroup]
    unknown: int
    """How many of the working files have no result on the new reader."""
    unknown_before: int
    """How many files fail on the new reader, and have no result on the old one."""
    with_trust: int
    """How many of the files in `groups` were measured to work on the new reader with `weights_only=False`."""

    @property
    def folded_groups(self) -> list[CauseGroup]:
        """The groups, with those of `FOLDED_CODE` as one."""
        alike = [group for group in self.groups if group.code == FOLDED_CODE]
        if len(alike) < 2:
            return self.groups
        folded = CauseGroup(
            FOLDED_HEADING.format(count=len(alike), cause=alike[0].cause),
            [cell for group in alike for cell in group.cells],
            sum(group.wrong for group in alike),
        )
        return _most_harmful_first([*(group for group in self.groups if group.code != FOLDED_CODE), folded])

    def to_json(self) -> dict[str, Any]:
        causes = [
            {"cause": group.cause, "files": [row._asdict() for row, _ in group.cells]}
            for group in self.groups
        ]
        readers = {"from": str(self.old.target), "to": str(self.new.target)}
        counts = {
            name: getattr(self, name) for name in ("working", "unknown", "unknown_before", "with_trust")
        }
        return {**readers, **counts, "stops_loading": causes}


def compare_readers(evidence: Evidence, old: str, new: str) -> Upgrade:
    """Find what works on the target `old` and fails on the target `new`.

    A measured build is asked only for its own cells, so that the page and the terminal count the same.
    """
    bases = [_basis(name, evidence) for name in (old, new)]
    readers = [basis.reader(basis.versions[0]) if basis.kind == "measured" else "" for basis in bases]
    predictors = [Predictor(basis, evidence) for basis in bases]
    working, unknown, unknown_before, failing = 0, 0, 0, []
    for row in evidence.rows():
        if evidence.settings[row.setting].is_repair:
            continue
        before, after = (
            evidence.result(row, reader) if reader else predictor.result(row)
            for reader, predictor in zip(readers, predictors)
        )
        if before.outcome is Outcome.OK:
            working += 1
            unknown += after.outcome is Outcome.UNMEASURED
            if after.outcome.fails:
                failing.append((row, readers[1] or str(bases[1].target), after))
        elif before.outcome is Outcome.UNMEASURED:
            unknown_before += after.outcome.fails
    trusting, with_trust = f"{readers[1]}+trusted", 0
    if trusting in evidence.readers:
        with_trust = sum(evidence.result(row, trusting).outcome is Outcome.OK for row, _, _ in failing)
    groups = _most_harmful_first(group_by_cause(failing, CauseFinder(evidence), across_versions=False))
    return Upgrade(bases[0], bases[1], working, groups, unknown, unknown_before, with_trust)


def _most_harmful_first(groups: list[CauseGroup]) -> list[CauseGroup]:
    return sorted(groups, key=lambda group: (-group.wrong, -len(group.cells)))


def _basis(name: str, evidence: Evidence) -> Basis:
    targets = select(name, evidence)
    if len(targets) > 1:
        raise TargetError(f"{name!r} names several targets", "name one on each side, as in x86-2.14 x86-2.16")
    basis = basis_of(targets[0], evidence)
    if not basis.kind:
        raise TargetError(
            f"nothing is known about {name}: {basis.why}", "`xcompat targets` lists the known ones"
        )
    return basis
