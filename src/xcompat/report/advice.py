"""The advice for each failed cell, as the page shows it. It comes from `xcompat.advice`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xcompat.advice import remedies
from xcompat.advice.cells import CONVERT_SETTING, MEASURED_REMEDIES, Adviser, Fix
from xcompat.evidence.basis import Basis
from xcompat.evidence.causes import Cause
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.reason_codes import ReasonCode
from xcompat.report.causes import CauseFinder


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


class ReaderAdvice:
    """Advises on the failed cells of one reader. Cells whose payload fares alike share their advice."""

    def __init__(
        self, basis: Basis, name: str, trusting: str, finder: CauseFinder, evidence: Evidence
    ) -> None:
        """`trusting` is the reader that passes `weights_only=False`, or `name` again if there is none."""
        self._adviser = Adviser(basis, evidence)
        self._is_measured = basis.kind == "measured"
        self._name, self._trusting, self._finder, self._evidence = name, trusting, finder, evidence
        self._known: dict[object, list[CellAdvice | None]] = {}

    def of_payload(
        self, writer: Basis, payload: str, plain: Sequence[Result], trusted: Sequence[Result]
    ) -> list[tuple[Cause, CellAdvice] | None]:
        """Give the cause and the advice for each setting of a payload, or None where it does not fail.

        `plain` are its results on this reader, and `trusted` those on the trusting one.
        """
        build = writer.versions[0]
        rows = [Row(build.name, payload, name) for name in self._evidence.payloads[payload].settings]
        cells = self._cells(rows, self._name, plain)
        behind = cells if self._trusting == self._name else self._cells(rows, self._trusting, trusted)
        fate = ((cell.result.outcome, cell.cause) for cell in (*cells.values(), *behind.values()))
        key = (build.containers, payload, *fate)
        if key not in self._known:
            self._known[key] = [self._advise(writer, row, cells, behind) for row in rows]
        found = zip(cells.values(), self._known[key])
        return [(cell.cause, advice) if cell.cause and advice else None for cell, advice in found]

    def _cells(self, rows: Sequence[Row], reader: str, results: Sequence[Result]) -> dict[str, _Cell]:
        return {
            row.setting: _Cell(
                result, self._finder.cause(row, reader, result) if result.outcome.fails else None
            )
            for row, result in zip(rows, results)
        }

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
        is_ruled_out = is_convert_tried and remedies.CONVERT in cause.fix
        return CellAdvice(by_hand="" if is_ruled_out else cause.fix, note=note)

    def _as_code(self, fix: Fix, row: Row, writer: Basis) -> str:
        load = remedies.torch_load_call({"weights_only": False}) + "  # only for a file that you trust"
        if fix.setting == row.setting:
            return load
        default = next(iter(writer.versions[0].containers), "")
        save = remedies.setting_call(self._evidence.settings[fix.setting], default)
        if not fix.needs_trust:
            return save
        return f"{save.replace(remedies.ANY_TARGETS, remedies.ANY_TARGETS + '+trusted')}\n{load}"
