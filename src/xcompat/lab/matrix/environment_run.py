"""The state of one environment during a run of the matrix."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from xcompat.errors import EnvironmentUnavailable
from xcompat.evidence.schema import Payload, Provenance, Setting
from xcompat.evidence.storage import from_record
from xcompat.lab.digests import digest
from xcompat.lab.environments import Environment
from xcompat.lab.matrix.batches import problem_text
from xcompat.lab.matrix.store import Store
from xcompat.lab.probe_source import format_digests, parts_used, probe_digest
from xcompat.targets.names import dotted, minor_version


@dataclass
class EnvironmentRun:
    """One environment in a run: the cache keys of its results, or the problem that stops it."""

    environment: Environment
    fingerprint: str = ""
    runner: str = ""
    problem: str = ""

    @classmethod
    def prepare(cls, environment: Environment, *, build: bool) -> EnvironmentRun:
        """Build the environment if `build` is set. A failure is recorded in `problem`, and not raised."""
        try:
            obstacle = environment.obstacle() if build else None
            if obstacle:
                return cls(environment, problem=" ".join(obstacle.split()))
            if build:
                environment.build()
            return cls(environment, environment.fingerprint(), environment.runner().kind)
        except EnvironmentUnavailable as error:
            return cls(environment, problem=problem_text(error))

    @property
    def name(self) -> str:
        return self.environment.name

    def key(self, *parts: object) -> str:
        """Return a cache key that also depends on the build, the runner and the probe's code."""
        return digest(self.fingerprint, self.runner, self._probe_parts(), parts)

    def section_key(self, section: str) -> str:
        return self.key("profile", section, self._probe_parts([section]))

    def write_key(self, payload: Payload, setting: Setting) -> str:
        return self.key("write", payload.name, payload.digest, setting, *format_digests(setting.container))

    def reader_key(self, trusted: bool) -> str:
        return self.key("read", trusted)

    def stamp(self, store: Store) -> None:
        """Record today as the date of this environment's last measurement."""
        today = datetime.datetime.now(datetime.timezone.utc).date().isoformat()
        store.put([(self.key("date"), today)], replace=True)

    def provenance(self, store: Store, sections: Iterable[str] = (), *, cells: bool = True) -> Provenance:
        """Describe the build, and how this run measured its profile's `sections` and its cells."""
        identity = store.get(self.key("identify")) if self.fingerprint else None
        if identity is None:
            return Provenance(self.name, self.problem or "it was not started")
        claimed = self.environment.target.version
        if minor_version(identity["torch"]) != claimed:
            return Provenance(self.name, f"it has torch {identity['torch']}, not {dotted(claimed)}")
        ours = {"name": self.name, "problem": self.problem, "runner": self.runner, "probe": probe_digest()}
        ours.update(fingerprint=self.fingerprint, date=store.get(self.key("date")) or "")
        measured = [section for section in sections if store.has(self.section_key(section))]
        parts = parts_used(self.environment.target.platform, measured, formats=cells)
        record = {**identity, **ours, "probe_parts": parts}
        provenance: Provenance = from_record(Provenance, record)
        return provenance

    def _probe_parts(self, sections: Iterable[str] = ()) -> tuple[str, ...]:
        """A format's part is left out, because only the keys of that format's files depend on it."""
        return parts_used(self.environment.target.platform, sections, formats=False)
