"""Infers the cells of two measured builds that never read each other's files.

A build that needs an emulator is too slow to meet every other build. Its twin, the x86 build of the same
torch version, meets them all. So the twin's cell is taken, and corrected by how the build differs from its
twin where both were measured: with the nearest older partner, and with the nearest newer one.
"""

from __future__ import annotations

import functools
from typing import Callable, Iterable, Sequence, Tuple

from xcompat.evidence.basis import twins_of
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import FAILURES, Outcome, Provenance, Result, Row, environment_of
from xcompat.targets.names import parse_target
from xcompat.targets.platforms import REFERENCE

_OK, _UNWRITABLE, _UNMEASURED = Outcome.OK, Outcome.UNWRITABLE, Outcome.UNMEASURED
_NO_BASIS = Result(_UNMEASURED, "no measurement applies to this target")
_DISAGREE = Result(_UNMEASURED, "the measured versions on either side disagree")
_UNLIKE_TWIN = Result(_UNMEASURED, "this pair was not measured, and one of them differs from its x86 twin")
NO_COMPARISON = Result(_UNMEASURED, "nothing shows what the architecture does to this file")
_READ = (_OK, *FAILURES)

_File = Tuple[str, ...]
"""A payload and a setting."""
_Sides = Sequence[Sequence[Provenance]]
_Pair = Tuple[str, str]
_Comparisons = Sequence[Sequence[Tuple[_Pair, _Pair]]]
"""On each side, the nearest partner first: the pair of the build and that partner, and that of its twin."""


class FilledCells:
    """The cells of some evidence, with those of pairs that never met inferred from their twins."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._line = functools.lru_cache(maxsize=None)(evidence.line)
        self._twin = functools.lru_cache(maxsize=None)(self._find_twin)
        self._readers_of = functools.lru_cache(maxsize=None)(self._find_readers)
        self._writers_for = functools.lru_cache(maxsize=None)(self._find_writers)
        self._inference = functools.lru_cache(maxsize=256)(self._find_inference)
        self.have_met = functools.lru_cache(maxsize=None)(self._have_met)

    def result(self, row: Row, reader: str) -> Result:
        """Return the measured result of a cell, or else the inferred one."""
        result = self._evidence.result(row, reader)
        if result.outcome is not _UNMEASURED:
            return result
        infer = self._inference(row.writer, reader)
        return (infer and infer(row[1:])) or result

    def _find_inference(self, writer: str, reader: str) -> Callable[[_File], Result | None] | None:
        """Return the function that infers the cells of a pair, or None unless both builds were measured."""
        builds = map(self._evidence.environments.get, (writer, environment_of(reader)))
        if not all(build and build.measured for build in builds):
            return None
        from_twin = self._from_twin_writer(writer, reader) or self._from_twin_reader(writer, reader)

        @functools.lru_cache(maxsize=None)
        def infer(file: _File) -> Result | None:
            setting = self._evidence.settings.get(file[1])
            # A repaired file is made for one reader, so the twin reads another file.
            if not setting or setting.is_repair:
                return None
            on_writer = self._line(writer, writer).get(file)
            if on_writer and on_writer.outcome is _UNWRITABLE:
                return on_writer
            return from_twin(file) if from_twin else None

        return infer

    def _from_twin_writer(self, writer: str, reader: str) -> Callable[[_File], Result | None] | None:
        twin = self._twin(writer)
        if twin is None:
            return None
        sides = [
            [((writer, name), (twin.name, name)) for name in (self._same_mode(reader, item) for item in side)]
            for side in self._readers_of(writer, environment_of(reader))
        ]
        return lambda file: self._corrected(self.result(Row(twin.name, *file), reader), sides, file)

    def _from_twin_reader(self, writer: str, reader: str) -> Callable[[_File], Result | None] | None:
        twin = self._twin(environment_of(reader))
        if twin is None:
            return None
        twin_reader = self._same_mode(reader, twin)
        sides = [
            [((item.name, reader), (item.name, twin_reader)) for item in side]
            for side in self._writers_for(environment_of(reader), writer)
        ]
        return lambda file: self._corrected(self._line(writer, twin_reader).get(file), sides, file)

    def _corrected(self, on_twin: Result | None, sides: _Comparisons, file: _File) -> Result | None:
        """Correct the twin's result by what the build did where its twin did the same.

        Returns None if the twin's result is no guide.
        """
        if on_twin is None or on_twin.outcome not in _READ:
            return None
        works, seen = on_twin.outcome is _OK, []
        for side in sides:
            for own_pair, twin_pair in side:
                own, twin = self._line(*own_pair).get(file), self._line(*twin_pair).get(file)
                if own and twin and own.outcome in _READ and twin.outcome in ((_OK,) if works else FAILURES):
                    seen.append(own)
                    break
        if works:
            return agreed(seen) if seen else NO_COMPARISON
        return _UNLIKE_TWIN if any(result.outcome is _OK for result in seen) else on_twin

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
