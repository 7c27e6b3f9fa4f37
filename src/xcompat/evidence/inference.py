"""Infers the outcome of a cell on a target that was not measured."""

from __future__ import annotations

import functools
import itertools

from xcompat.evidence.basis import Basis, twins_of
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.evidence.twins import NO_COMPARISON, agreed, filled_cells

_OK, _UNWRITABLE, _UNMEASURED = Outcome.OK, Outcome.UNWRITABLE, Outcome.UNMEASURED
_PASS = Result(_OK)
_DISPUTED = Result(_UNMEASURED, "the measured builds of this platform disagree on this file")


class Predictor:
    """Gives the results for one target: measured ones if they exist, or else inferred from its basis."""

    def __init__(self, basis: Basis, evidence: Evidence) -> None:
        self._basis = basis
        self._evidence = evidence
        self._cells = filled_cells(evidence)
        self._readers = [basis.reader(environment) for environment in basis.versions]
        self._pair = [basis.reader(environment) for environment in basis.architecture or ()]
        # libtorch gains features from version to version, so its builds are expected to differ.
        is_comparable = basis.architecture and basis.target.traits.has_python
        twins = twins_of(basis.architecture[0], evidence) if basis.architecture and is_comparable else []
        self._twins = twins if len(twins) > 1 else []
        self._is_disputed = functools.lru_cache(maxsize=None)(self._builds_disagree)

    def result(self, row: Row) -> Result:
        """Return the result for a file from a measured writer."""
        if len(self._readers) == 1:
            result = self._cells.result(row, self._readers[0])
        else:
            result = agreed([self._cells.result(row, reader) for reader in self._readers])
        if self._basis.differs:
            result = self._with_other_libraries(self._basis, result, row.payload, row.setting)
        if result.outcome is not _OK or not self._basis.architecture:
            return result
        if self._is_disputed(row.payload, row.setting):
            return _DISPUTED
        twin = self._basis.architecture[1]
        on_build, on_twin = self._pair
        # Compare the build with its twin on this writer's file. If that is impossible, use the twin's file.
        for compared in (row, Row(twin.name, *row[1:])):
            if self._evidence.result(compared, on_twin).outcome is _OK:
                result = self._evidence.result(compared, on_build)
                if result.outcome is not _UNMEASURED:
                    return result
        return NO_COMPARISON

    def _builds_disagree(self, payload: str, setting: str) -> bool:
        """Whether a file that works on x86 works on some builds of the platform, and fails on others."""
        rows = ((Row(twin.name, payload, setting), build, twin) for build, twin in self._twins)
        outcomes = {
            self._evidence.result(row, self._basis.reader(build)).outcome
            for row, build, twin in rows
            if self._evidence.result(row, self._basis.reader(twin)).outcome is _OK
        }
        return _OK in outcomes and any(outcome.fails for outcome in outcomes)

    def result_from(self, writer: Basis, payload: str, setting: str) -> Result:
        """Return the result for a file from a writer that may itself be inferred."""
        if writer.kind == "measured":
            return self.result(Row(writer.versions[0].name, payload, setting))
        # If writer and reader share a platform, apply its effect once: its build reads its own file.
        same_platform = (
            writer.architecture is not None and writer.target.platform == self._basis.target.platform
        )
        predictor = (
            Predictor(self._basis._replace(architecture=None), self._evidence) if same_platform else self
        )
        result = agreed([predictor.result(Row(item.name, payload, setting)) for item in writer.versions])
        if writer.differs:
            result = self._with_other_libraries(writer, result, payload, setting)
        if result.outcome is not _OK or not writer.architecture:
            return result
        build, twin = writer.architecture
        on_twin = self._evidence.result(Row(twin.name, payload, setting), self._basis.reader(twin))
        if on_twin.outcome is not _OK:
            return NO_COMPARISON
        reader = self._basis.reader(build if same_platform else twin)
        return self._evidence.result(Row(build.name, payload, setting), reader)

    def has_met(self, writer: Basis) -> bool:
        """Whether the builds behind this target read the files of those behind `writer`."""
        pairs = itertools.product(writer.versions, self._basis.versions)
        return all(self._cells.have_met(one.name, other.name) for one, other in pairs)

    def passing(self, writer: Basis) -> set[tuple[str, ...]]:
        """Return the payloads and settings that are `ok` on all builds involved, to skip `result_from`."""
        if writer.kind != "measured" or self._basis.differs or self._twins or not self._readers:
            return set()
        lines = [
            self._evidence.line(writer.versions[0].name, reader) for reader in self._readers + self._pair
        ]
        return set.intersection(
            *({file for file, result in line.items() if result == _PASS} for line in lines)
        )

    def _with_other_libraries(self, basis: Basis, result: Result, payload: str, setting: str) -> Result:
        """Make `result` unmeasured if it depends on a Python or numpy that the target does not have."""
        how = self._evidence.settings[setting]
        depends = set(self._evidence.payloads[payload].depends)
        if how.protocol > 4 or how.pickle_module != "pickle":
            depends.add("python")
        libraries = " and ".join(sorted(depends.intersection(basis.differs)))
        if not libraries or result.outcome is _UNWRITABLE:
            return result
        return Result(_UNMEASURED, f"it was measured with another version of {libraries}")
