"""Lists what each way to save does between one writer and one target, for the report's page.

The page answers for several targets by taking the first of the least harmful ways that they all have.
"""

from __future__ import annotations

from typing import NamedTuple

from xcompat._recommend.cell_lookup import CellLookup
from xcompat._recommend.recommend import choices, harm, with_choice
from xcompat._recommend.recommendation import Recommendation
from xcompat._recommend.screen import rows
from xcompat._recommend.torchscript import recommend_export
from xcompat.advice import remedies
from xcompat.errors import Exit
from xcompat.evidence.basis import Basis
from xcompat.evidence.model import Evidence

# One silent failure outweighs any number of loud ones.
_SILENT_WEIGHT = 1_000_000


class Way(NamedTuple):
    """A call that saves, and what becomes of its files on one target."""

    call: str
    works: bool | None
    """Whether the essential payloads work. None if that is not known."""
    harm: int = 0
    rows: tuple[tuple[str, str], ...] = ()
    """Each label, such as `Safe for`, with the contents that it holds for."""
    warning: str = ""


def torch_ways(writer: Basis, target: Basis, evidence: Evidence) -> list[Way]:
    """List the writer's ways to call `torch.save`, the simplest first."""
    blank = _blank(writer, target, evidence)
    lookup = CellLookup(evidence, blank.writers, blank.targets)
    essentials = [payload for payload in evidence.payloads.values() if payload.essential]
    ways = []
    for choice in choices(blank.writers):
        call = remedies.torch_save_call(choice.kwargs)
        obstacles = list(lookup.misses(choice.containers, essentials))
        if obstacles or not essentials:
            ways.append(Way(call, False if any(miss.result.outcome.fails for miss in obstacles) else None))
            continue
        misses = list(lookup.misses(choice.containers, evidence.payloads.values()))
        answer, (silent, failures) = with_choice(blank, choice, misses, lookup, evidence), harm(misses)
        ways.append(Way(call, True, silent * _SILENT_WEIGHT + failures, _rows(answer), answer.warning))
    return ways


def export_way(writer: Basis, target: Basis, evidence: Evidence) -> Way:
    """Say what becomes of the writer's TorchScript on the target."""
    blank = _blank(writer, target, evidence)
    answer = recommend_export(blank, blank.targets, evidence)
    works = None if answer.exit_code is Exit.UNKNOWN else answer.exit_code is Exit.OK
    return Way(remedies.format_call("torchscript"), works, rows=_rows(answer) if works else ())


def _blank(writer: Basis, target: Basis, evidence: Evidence) -> Recommendation:
    targets, writers = {str(target.target): target}, {str(writer.target): writer}
    return Recommendation(None, targets, writers, (), Exit.UNKNOWN, evidence.date, is_writer_named=True)


def _rows(answer: Recommendation) -> tuple[tuple[str, str], ...]:
    return tuple((row.label, row.lead + ", ".join(row.items)) for row in rows(answer) if row.items)
