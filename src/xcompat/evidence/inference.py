"""What a cell would be on a target that was not measured."""

from __future__ import annotations

from typing import Iterable

from xcompat.evidence.basis import Basis
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Result, Row

_DISAGREE = Result(Outcome.UNMEASURED, "the measured versions on either side disagree")
_NO_COMPARISON = Result(Outcome.UNMEASURED, "nothing shows what the architecture does to this file")


class Predictor:
    """Results for one reader: its own where it was measured, otherwise inferred along its basis."""

    def __init__(self, basis: Basis, evidence: Evidence) -> None:
        self._basis = basis
        self._evidence = evidence
        self._readers = [basis.reader(environment) for environment in basis.versions]

    def result(self, row: Row) -> Result:
        """For a file from a measured writer."""
        result = agreed(self._evidence.result(row, reader) for reader in self._readers)
        if result.outcome is Outcome.UNWRITABLE:
            return result
        if self._basis.differs and self._rests_on_a_library(row):
            libraries = " and ".join(self._basis.differs)
            return Result(Outcome.UNMEASURED, f"it was measured with another version of {libraries}")
        if result.outcome is not Outcome.OK or not self._basis.architecture:
            return result
        build, twin = self._basis.architecture
        # Where the twin cannot read this writer's file, the comparison is made on the twin's own.
        for compared in (row, row._replace(writer=twin.name)):
            if self._evidence.result(compared, self._basis.reader(twin)).outcome is Outcome.OK:
                return self._evidence.result(compared, self._basis.reader(build))
        return _NO_COMPARISON

    def result_from(self, writer: Basis, payload: str, setting: str) -> Result:
        """For a file from a writer that may itself be inferred."""
        if not writer.architecture:
            result = agreed(self.result(Row(item.name, payload, setting)) for item in writer.versions)
            return self._with_libraries(writer, result, Row("", payload, setting))
        result = self.result_from(writer._replace(architecture=None), payload, setting)
        build, twin = writer.architecture
        if result.outcome is Outcome.UNWRITABLE:
            return result
        if self._basis.target.platform == writer.target.platform:
            # Both ends have this architecture, so the x86 version axis and its own round trip decide.
            on_x86 = Predictor(self._basis._replace(architecture=None), self._evidence)
            result = on_x86.result_from(writer._replace(architecture=None), payload, setting)
            own = self._evidence.result(Row(build.name, payload, setting), self._basis.reader(build))
            return own if result.outcome is Outcome.OK else result
        if result.outcome is not Outcome.OK:
            return result
        reader = self._basis.reader(twin)
        if self._evidence.result(Row(twin.name, payload, setting), reader).outcome is not Outcome.OK:
            return _NO_COMPARISON
        return self._evidence.result(Row(build.name, payload, setting), reader)

    def _with_libraries(self, writer: Basis, result: Result, row: Row) -> Result:
        if result.outcome is Outcome.UNWRITABLE or not self._rests_on_a_library(row, writer):
            return result
        return Result(
            Outcome.UNMEASURED, f"it was written with another version of {' and '.join(writer.differs)}"
        )

    def _rests_on_a_library(self, row: Row, basis: Basis | None = None) -> bool:
        differs = (basis or self._basis).differs
        setting = self._evidence.settings[row.setting]
        if "python" in differs and (setting.protocol > 4 or setting.pickle_module != "pickle"):
            return True
        return any(library in differs for library in self._evidence.payloads[row.payload].depends)


def agreed(results: Iterable[Result]) -> Result:
    """What neighbouring versions agree on. They agree on failing even if they fail in different ways."""
    found = list(results)
    if not found:
        return Result(Outcome.UNMEASURED, "no measurement speaks for this target")
    first, last = found[0], found[-1]
    if first.outcome is last.outcome or (first.outcome.fails and last.outcome.fails):
        return last if last.outcome is Outcome.WRONG else first
    return _DISAGREE
