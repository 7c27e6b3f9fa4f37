"""The advice for each failed cell, as the page shows it. It comes from `xcompat.advice`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

from xcompat._util.text import printable
from xcompat.advice import remedies
from xcompat.advice.cells import CONVERT_SETTING, MEASURED_REMEDIES, Adviser, Fix
from xcompat.evidence.basis import Basis
from xcompat.evidence.causes import Cause
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.reason_codes import ReasonCode
from xcompat.report.causes import CauseFinder, CauseOfMessage, as_heading
from xcompat.report.table import CellTable, Numbering

_FIXED_BY_HAND = (ReasonCode.TENSOR_ATTRIBUTES, ReasonCode.STATE_KEYS, ReasonCode.QUANTIZATION_ENGINE)
"""The general fix for these messages still holds where `convert` was measured not to help."""


class CellAdvice(NamedTuple):
    """What to do about one failed cell. In each text, `TARGETS` stands for the reader."""

    fixes: tuple[str, ...] = ()
    """The lines of code that work."""
    by_hand: str = ""
    """What to try if no setting works. The matrix has not tried it."""
    note: str = ""


class _Cell(NamedTuple):
    result: Result
    cause: Cause | None
    """None unless the cell fails."""


def failures(
    table: CellTable, bases: Mapping[str, Basis], columns: Mapping[str, Sequence[int]]
) -> dict[str, Any]:
    """Index each failed cell's cause and advice by reader and file, with the writers that share them."""
    evidence, size = table.evidence, len(table.files)
    finder = CauseFinder(evidence)
    causes: Numbering[tuple[str, str]] = Numbering()
    advice: Numbering[CellAdvice] = Numbering()
    writer_sets: Numbering[tuple[int, ...]] = Numbering()
    fails = [result.outcome.fails for result in table.results]
    payloads = [payload for payload, _ in table.files]
    spans = {
        name: slice(payloads.index(name), payloads.index(name) + payloads.count(name)) for name in payloads
    }
    index = {}
    for reader, basis in bases.items():
        trusting = f"{reader}+trusted" if f"{reader}+trusted" in columns else reader
        adviser = _ReaderAdvice(basis, reader, trusting, finder, evidence)
        found: dict[int, dict[tuple[int, int], list[int]]] = {}
        for at, writer in enumerate(table.writers):
            if writer not in bases:
                continue
            own, behind = (columns[name][at * size : (at + 1) * size] for name in (reader, trusting))
            plain, trusted = (list(map(table.results.__getitem__, pair)) for pair in (own, behind))
            for payload in dict.fromkeys(compress(payloads, map(fails.__getitem__, own))):
                span = spans[payload]
                cells = adviser.of_payload(bases[writer], payload, plain[span], trusted[span])
                for file, cell in enumerate(cells, span.start):
                    if cell:
                        numbers = (
                            causes.number((cell[0].code, as_heading(cell[0].message))),
                            advice.number(cell[1]),
                        )
                        found.setdefault(file, {}).setdefault(numbers, []).append(at)
        index[reader] = {
            file: [[*numbers, writer_sets.number(tuple(writers))] for numbers, writers in entries.items()]
            for file, entries in found.items()
        }
    return {
        "causes": causes,
        "advice": [[item.fixes, printable(item.by_hand), printable(item.note)] for item in advice],
        "writerSets": writer_sets,
        "failures": index,
    }


class _ReaderAdvice:
    """Advises on the failed cells of one reader. Cells whose payload fares alike share their advice."""

    def __init__(
        self, basis: Basis, name: str, trusting: str, finder: CauseFinder, evidence: Evidence
    ) -> None:
        """`trusting` is the reader that passes `weights_only=False`, or `name` again if there is none."""
        self._adviser = Adviser(basis, evidence)
        self._is_measured = basis.kind == "measured"
        self._name, self._trusting, self._finder, self._evidence = name, trusting, finder, evidence
        self._known: dict[object, list[tuple[Cause, CellAdvice] | None]] = {}

    def of_payload(
        self, writer: Basis, payload: str, plain: Sequence[Result], trusted: Sequence[Result]
    ) -> list[tuple[Cause, CellAdvice] | None]:
        """Give the cause and the advice for each setting of a payload, or None where it does not fail.

        `plain` are its results on this reader, and `trusted` those on the trusting one.
        """
        build, settings = writer.versions[0], self._evidence.payloads[payload].settings
        causes = behind = self._finder.causes(build.name, payload, self._name, plain)
        if self._trusting != self._name:
            behind = self._finder.causes(build.name, payload, self._trusting, trusted)
        outcomes = [result.outcome for result in (*plain, *trusted)]
        key = (build.containers, payload, *outcomes, *causes, *behind)
        if key not in self._known:
            cells, others = (
                dict(zip(settings, map(_Cell, *each))) for each in ((plain, causes), (trusted, behind))
            )
            rows = [Row(build.name, payload, setting) for setting in settings]
            advice = [self._advise(writer, row, cells, others) for row in rows]
            self._known[key] = [
                (cause, item) if cause and item else None for cause, item in zip(causes, advice)
            ]
        return self._known[key]

    def _advise(
        self, writer: Basis, row: Row, cells: Mapping[str, _Cell], trusted: Mapping[str, _Cell]
    ) -> CellAdvice | None:
        cause = cells[row.setting].cause
        if cause is None:
            return None
        fixes = self._adviser.fixes(writer, row.payload, row.setting)
        if self._is_measured:
            # The page calls these fixes measured, so one that is only inferred from a twin is left out.
            tried = {False: cells, True: trusted}
            fixes = [fix for fix in fixes if tried[fix.needs_trust][fix.setting].result.outcome is Outcome.OK]
        if fixes:
            return CellAdvice(tuple(self._as_code(fix, row, writer) for fix in fixes))
        converted = cells.get(CONVERT_SETTING)
        is_convert_tried = converted is not None and converted.result.outcome is not Outcome.UNMEASURED
        note = "Without a loss, convert does not repair this." if is_convert_tried else ""
        if cause.code in MEASURED_REMEDIES:
            # The usual remedy was tried and failed. What helps is the remedy for the cause that remains.
            causes = (cell.cause for cell in trusted.values() if cell.cause)
            cause = next((item for item in causes if item.code not in MEASURED_REMEDIES), None)
            if cause is None:
                return CellAdvice(note=f"No setting that was measured works. {note}".strip())
            note = f"Another setting does not help: {cause.message.rstrip('.')}. {note}".strip()
        if cause.code == ReasonCode.NOT_TORCHSCRIPT:
            return CellAdvice(by_hand=remedies.as_torchscript(self._evidence), note=note)
        relies_on_convert = isinstance(cause, CauseOfMessage) and cause.code not in _FIXED_BY_HAND
        return CellAdvice(by_hand="" if is_convert_tried and relies_on_convert else cause.fix, note=note)

    def _as_code(self, fix: Fix, row: Row, writer: Basis) -> str:
        load = remedies.torch_load_call({"weights_only": False}) + "  # only for a file that you trust"
        if fix.setting == row.setting:
            return load
        default = next(iter(writer.versions[0].containers), "")
        save = remedies.setting_call(self._evidence.settings[fix.setting], default)
        if not fix.needs_trust:
            return save
        return f"{save.replace(remedies.ANY_TARGETS, remedies.ANY_TARGETS + '+trusted')}\n{load}"
