"""Infers the cells of two measured builds that never read each other's files.

A build that needs an emulator is too slow to meet every other build. Its twin, the x86 build of the same
torch version, meets them all. So the twin's cell is taken, and corrected by how the build differs from its
twin where both were measured: with the nearest older partner, and with the nearest newer one.
"""

from __future__ import annotations

import functools
from typing import Callable, Iterable, Sequence

from xcompat.evidence.basis import twins_of
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Provenance, Result, Row, environment_of
from xcompat.targets.names import parse_target
from xcompat.targets.platforms import REFERENCE

_OK, _UNWRITABLE, _UNMEASURED = Outcome.OK, Outcome.UNWRITABLE, Outcome.UNMEASURED
_NO_BASIS = Result(_UNMEASURED, "no measurement applies to this target")
_DISAGREE = Result(_UNMEASURED, "the measured versions on either side disagree")
_UNLIKE_TWIN = Result(_UNMEASURED, "this pair was not measured, and one of them differs from its x86 twin")
NO_COMPARISON = Result(_UNMEASURED, "nothing shows what the architecture does to this file")

_Sides = Sequence[Sequence[Provenance]]


class FilledCells:
    """The cells of some evidence, with those of pairs that never met inferred from their twins."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._twin = functools.lru_cache(maxsize=None)(self._find_twin)
        self._readers_of = functools.lru_cache(maxsize=None)(self._find_readers)
        self._writers_for = functools.lru_cache(maxsize=None)(self._find_writers)
        self.have_met = functools.lru_cache(maxsize=None)(self._have_met)

    def result(self, row: Row, reader: str) -> Result:
        """Return the measured result of a cell, or else the inferred one."""
        result = self._evidence.result(row, reader)
        if result.outcome is not _UNMEASURED or not self._can_infer(row, reader):
            return result
        on_writer = self._evidence.result(row, row.writer)
        if on_writer.outcome is _UNWRITABLE:
            return on_writer
        writer_twin, reader_twin = self._twin(row.writer), self._twin(environment_of(reader))
        if writer_twin:
            inferred = self._from_twin_writer(row, reader, writer_twin)
        elif reader_twin:
            inferred = self._from_twin_reader(row, reader, reader_twin)
        else:
            inferred = None
        return inferred or result

    def _can_infer(self, row: Row, reader: str) -> bool:
        builds = map(self._evidence.environments.get, (row.writer, environment_of(reader)))
        setting = self._evidence.settings.get(row.setting)
        # A repaired file is made for one reader, so the twin reads another file.
        return all(build and build.measured for build in builds) and bool(setting and not setting.is_repair)

    def _from_twin_writer(self, row: Row, reader: str, twin: Provenance) -> Result | None:
        twin_row = row._replace(writer=twin.name)

        def compare(other: Provenance) -> tuple[Result, Result]:
            name = self._same_mode(reader, other)
            return self._evidence.result(row, name), self._evidence.result(twin_row, name)

        sides = self._readers_of(row.writer, environment_of(reader))
        return _corrected(self.result(twin_row, reader), sides, compare)

    def _from_twin_reader(self, row: Row, reader: str, twin: Provenance) -> Result | None:
        twin_reader = self._same_mode(reader, twin)

        def compare(other: Provenance) -> tuple[Result, Result]:
            file = row._replace(writer=other.name)
            return self._evidence.result(file, reader), self._evidence.result(file, twin_reader)

        sides = self._writers_for(environment_of(reader), row.writer)
        return _corrected(self._evidence.result(row, twin_reader), sides, compare)

    def _same_mode(self, reader: str, build: Provenance) -> str:
        """Name the reader of `build` that uses `weights_only` if `reader` does, as far as it can."""
        own = self._evidence.environments[environment_of(reader)]
        is_restricted = own.weights_only and reader == own.name
        return build.readers[0 if is_restricted else -1]

    def _have_met(self, writer: str, reader: str) -> bool:
        results = self._evidence.line(writer, reader).values()
        return any(result and result.outcome is not _UNMEASURED for result in results)

    def _find_twin(self, name: str) -> Provenance | None:
        pairs = twins_of(self._evidence.environments[name], self._evidence)
        return next((twin for build, twin in pairs if build.name == name), None)

    def _find_readers(self, writer: str, like: str) -> _Sides:
        """List the builds that read `writer`'s files: those of the platform of `like`, or else of x86."""
        for platform in (parse_target(like).platform, REFERENCE):
            found = [item for item in self._builds_of(platform) if self.have_met(writer, item.name)]
            if found:
                return _by_distance(found, like)
        return ()

    def _find_writers(self, reader: str, like: str) -> _Sides:
        builds = self._builds_of(parse_target(like).platform)
        return _by_distance([item for item in builds if self.have_met(item.name, reader)], like)

    def _builds_of(self, platform: str) -> Iterable[Provenance]:
        builds = self._evidence.environments.values()
        return (item for item in builds if item.measured and parse_target(item.name).platform == platform)


@functools.lru_cache(maxsize=4)
def filled_cells(evidence: Evidence) -> FilledCells:
    """Return the one `FilledCells` of `evidence`, which remembers which builds have met."""
    return FilledCells(evidence)


def agreed(results: Sequence[Result]) -> Result:
    """Combine the results of neighbouring versions. Two failures agree, even if they are different."""
    if not results:
        return _NO_BASIS
    first, last = results[0], results[-1]
    if first.outcome is last.outcome:
        return first
    if first.outcome.fails and last.outcome.fails:
        return last if last.outcome is Outcome.WRONG else first
    return _DISAGREE


def _by_distance(builds: Sequence[Provenance], name: str) -> _Sides:
    """Split `builds` into those up to the version of `name` and those from it, the nearest first."""
    version = parse_target(name).version
    older = [item for item in reversed(builds) if parse_target(item.name).version <= version]
    return older, [item for item in builds if parse_target(item.name).version >= version]


def _corrected(
    on_twin: Result, sides: _Sides, compare: Callable[[Provenance], tuple[Result, Result]]
) -> Result | None:
    """Correct the twin's result by what the build did where its twin did the same.

    `compare` gives the results of the build and of its twin with one partner. Returns None if the twin's
    result is no guide.
    """
    if not (on_twin.outcome is _OK or on_twin.outcome.fails):
        return None
    seen = []
    for side in sides:
        for own, twin in map(compare, side):
            is_alike = twin.outcome.fails if on_twin.outcome.fails else twin.outcome is _OK
            if is_alike and (own.outcome is _OK or own.outcome.fails):
                seen.append(own)
                break
    if on_twin.outcome.fails:
        return _UNLIKE_TWIN if any(result.outcome is _OK for result in seen) else on_twin
    return agreed(seen) if seen else NO_COMPARISON
