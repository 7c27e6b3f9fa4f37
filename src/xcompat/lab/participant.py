"""One environment's part in a run: the keys that its answers are cached under, or why it has none."""

from __future__ import annotations

import datetime
from dataclasses import dataclass

from xcompat.errors import EnvironmentUnavailable
from xcompat.evidence.schema import Payload, Provenance, Setting
from xcompat.evidence.storage import from_record
from xcompat.lab.digests import digest
from xcompat.lab.environments import Environment
from xcompat.lab.probe_source import platform_digests, probe_digest, section_digests
from xcompat.lab.store import Store
from xcompat.lab.worker import one_line
from xcompat.targets import dotted, minor_version


@dataclass
class Participant:
    environment: Environment
    fingerprint: str = ""
    runner: str = ""
    problem: str = ""

    @classmethod
    def prepare(cls, environment: Environment, *, build: bool) -> Participant:
        try:
            obstacle = environment.obstacle() if build else None
            if obstacle:
                return cls(environment, problem=" ".join(obstacle.split()))
            if build:
                environment.build()
            return cls(environment, environment.fingerprint(), environment.runner().kind)
        except EnvironmentUnavailable as error:
            return cls(environment, problem=one_line(error))

    @property
    def name(self) -> str:
        return self.environment.name

    def key(self, *parts: object) -> str:
        platform = platform_digests().get(self.environment.target.platform)
        return digest(self.fingerprint, self.runner, probe_digest(), platform, parts)

    def section_key(self, section: str) -> str:
        return self.key("profile", section, section_digests()[section])

    def write_key(self, payload: Payload, setting: Setting) -> str:
        return self.key("write", payload.name, payload.digest, setting)

    def reader_key(self, trusted: bool) -> str:
        return self.key("read", trusted)

    def stamp(self, store: Store) -> None:
        today = datetime.datetime.now(datetime.timezone.utc).date().isoformat()
        store.put([(self.key("date"), today)], replace=True)

    def provenance(self, store: Store) -> Provenance:
        identity = store.get(self.key("identify")) if self.fingerprint else None
        if identity is None:
            return Provenance(self.name, self.problem or "it was not started")
        claimed = self.environment.target.version
        if minor_version(identity["torch"]) != claimed:
            return Provenance(self.name, f"it has torch {identity['torch']}, not {dotted(claimed)}")
        ours = {"name": self.name, "problem": self.problem, "runner": self.runner, "probe": probe_digest()}
        ours.update(fingerprint=self.fingerprint, date=store.get(self.key("date")) or "")
        provenance: Provenance = from_record(Provenance, {**identity, **ours})
        return provenance
