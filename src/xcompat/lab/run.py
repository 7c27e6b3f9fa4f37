"""One run of the matrix: what is still to write, what is still to read, and the evidence so far.

xdist has no barrier, so writing and reading are two pieces of work, scheduled one after the other.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xcompat.config import Config
from xcompat.errors import UsageError
from xcompat.evidence.model import Column, Evidence
from xcompat.evidence.schema import Outcome, Provenance, Result, Row
from xcompat.lab.batches import Answer, Batch, Work
from xcompat.lab.environments import announce_builds, load_catalog
from xcompat.lab.exchange import read_guests
from xcompat.lab.participant import Participant
from xcompat.lab.probe_source import section_digests
from xcompat.lab.store import Store
from xcompat.lab.suite import load_suite
from xcompat.lab.written import Written, read_job, write_job

BATCH_SIZE = 400
"""Cells that a killed run can lose for each worker."""


@dataclass(frozen=True)
class Request:
    config: Config
    environments: Sequence[str] = ()
    payloads: Sequence[str] = ()
    settings: Sequence[str] = ()
    shard: tuple[int, int] = (1, 1)
    writes: bool = True
    reads: bool = True
    profiles: bool = True
    guests: Sequence[Path] = ()
    runner: str | None = None
    builds_here: bool = True
    """False when the workers are on other machines, where they build for themselves."""
    results: Path | None = None
    timeout: float = 60.0


class Run:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.suite = load_suite(request.config).narrowed(request.payloads, request.settings)
        self.guests = read_guests(request.guests, self.suite)
        catalog = load_catalog(request.config, request.runner)
        environments = catalog.select(request.environments) if request.environments else catalog.defaults
        index, count = request.shard
        self._readers = {item.name for item in environments[index - 1 :: count] if request.reads}
        self._writers = {
            item.name for item in environments if request.writes and item.name not in self.guests
        }
        for name in self._readers:
            if name in self.guests and self.guests[name].columns:
                fix = (
                    "leave it out of --envs, or run the bundle again with --name and a +py or +numpy modifier"
                )
                raise UsageError(
                    f"{name} is both an environment here and the name in a bundle's results", fix
                )
        self.store = Store(request.results)
        needed = [item for item in environments if item.name in self._readers | self._writers]
        if request.builds_here:
            announce_builds([item for item in needed if not item.obstacle()])
        prepared = [Participant.prepare(item, build=request.builds_here) for item in needed]
        # The slow ones go first, so that the workers finish together.
        self.participants = {item.name: item for item in sorted(prepared, key=lambda p: p.runner == "native")}
        self.profile_problems: list[str] = []
        self._keys: dict[str, list[str]] = {}

    def first_work(self) -> Work:
        """Identify, profile and write, as far as the cache lacks it."""
        work = self._new_work()
        for participant in self.participants.values():
            if participant.problem:
                continue
            self._add(work, participant, "identify", "", {participant.key("identify"): {}})
            for section in self._sections(participant):
                job = {participant.section_key(section): {"section": section}}
                self._add(work, participant, "profile", section, job)
            if participant.name in self._writers:
                jobs = {participant.write_key(*file): write_job(*file) for file in self.suite.files()}
                self._add(work, participant, "write", "", jobs)
        return work

    def reading_work(self, *, placeholders: bool = False) -> Work:
        """The reads that the cache lacks. `placeholders` gives a reader with none an empty batch."""
        work = self._new_work()
        numbers: dict[str, int] = {}
        distinct = {key: row for row, key in self._file_keys.items()}
        for participant, provenance in self._reading():
            for trusted, reader in enumerate(provenance.readers):
                done = self.store.reads(participant.reader_key(bool(trusted)))
                pending = [key for key in distinct if key not in done and provenance.measured]
                for key in pending:
                    if key not in numbers:
                        numbers[key] = work.add_job(self.job_for(distinct[key]))
                fingerprint = participant.fingerprint if provenance.measured else ""
                for start in range(0, len(pending) or placeholders, BATCH_SIZE):
                    name = f"{reader}::read[{start // BATCH_SIZE + 1}]"
                    self._keys[name] = pending[start : start + BATCH_SIZE]
                    jobs = [numbers[key] for key in self._keys[name]]
                    work.batches.append(
                        Batch(name, participant.name, fingerprint, "read", jobs, bool(trusted))
                    )
        return work

    def receive(self, batch: Batch, answer: Answer) -> None:
        participant = self.participants[batch.environment]
        replies = list(zip(self._keys[batch.name], answer.replies))
        if batch.action == "read":
            self.store.put_reads(participant.reader_key(batch.trusted), replies)
        else:
            self.store.put(replies)
        if replies:
            participant.stamp(self.store)
        if answer.problem and batch.action == "profile":
            self.profile_problems.append(f"{batch.name}: {answer.problem}")
        elif answer.problem:
            participant.problem = participant.problem or answer.problem

    @functools.cached_property
    def files(self) -> Mapping[Row, Written]:
        """Every written file. Ask only once the first work is done."""
        found = {row: file for guest in self.guests.values() for row, file in guest.written.items()}
        for name in sorted(self._writers):
            participant = self.participants[name]
            for payload, setting in self.suite.files() if participant.provenance(self.store).torch else ():
                reply = self.store.get(participant.write_key(payload, setting))
                if reply is not None:
                    found[Row(name, payload.name, setting.name)] = Written.from_reply(reply)
        # A child that reads one payload many times in a row reuses what it has imported and translated.
        order = {name: place for place, name in enumerate(self.suite.payloads)}
        return dict(sorted(found.items(), key=lambda item: order[item[0].payload]))

    def job_for(self, row: Row) -> dict[str, Any]:
        return read_job(self.suite.payloads[row.payload], self.suite.settings[row.setting], self.files[row])

    def provenances(self) -> dict[str, Provenance]:
        ours = {name: item.provenance(self.store) for name, item in self.participants.items()}
        return {**{name: guest.provenance for name, guest in self.guests.items()}, **ours}

    def evidence(self) -> Evidence:
        columns: dict[str, Column] = {}
        profiles: dict[tuple[str, str], Any] = {}
        for name, guest in self.guests.items():
            columns.update(
                {reader: {**self._unwritable, **column} for reader, column in guest.columns.items()}
            )
            profiles.update({(name, section): value for section, value in guest.profile.items()})
        for participant, provenance in self._reading():
            if not provenance.torch:
                continue
            for trusted, reader in enumerate(provenance.readers):
                done = self.store.reads(participant.reader_key(bool(trusted)))
                read = {row: done[key] for row, key in self._file_keys.items() if key in done}
                columns[reader] = {**self._unwritable, **read}
            for section in self._sections(participant):
                profiles[participant.name, section] = self.store.get(participant.section_key(section))
        return Evidence(
            self.provenances().values(),
            self.suite.payloads.values(),
            self.suite.settings.values(),
            {reader: functools.partial(dict, column) for reader, column in columns.items()},
            {key: functools.partial(dict, value) for key, value in profiles.items() if value is not None},
        )

    @functools.cached_property
    def _file_keys(self) -> dict[Row, str]:
        payloads, settings = self.suite.payloads, self.suite.settings
        files = self.files.items()
        return {
            row: file.key(payloads[row.payload], settings[row.setting]) for row, file in files if file.file
        }

    @functools.cached_property
    def _unwritable(self) -> Column:
        return {
            row: Result(Outcome.UNWRITABLE, file.problem) for row, file in self.files.items() if not file.file
        }

    def _reading(self) -> Iterator[tuple[Participant, Provenance]]:
        for name, participant in self.participants.items():
            if name in self._readers:
                yield participant, participant.provenance(self.store)

    def _sections(self, participant: Participant) -> list[str]:
        return list(section_digests()) if self.request.profiles and participant.name in self._readers else []

    def _new_work(self) -> Work:
        return Work(self.request.config, self.request.runner, self.request.timeout, dict(self.suite.sources))

    def _add(
        self, work: Work, participant: Participant, action: str, label: str, jobs: dict[str, Any]
    ) -> None:
        pending = {key: job for key, job in jobs.items() if not self.store.has(key)}
        if pending:
            name = f"{participant.name}::{action}" + (f"[{label}]" if label else "")
            self._keys[name] = list(pending)
            numbers = [work.add_job(job) for job in pending.values()]
            work.batches.append(Batch(name, participant.name, participant.fingerprint, action, numbers))
