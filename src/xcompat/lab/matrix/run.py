"""One run of the matrix: it plans the work that is not cached, and turns the results into evidence.

xdist cannot make workers wait for each other, so writing, repairing and reading are three phases that are
scheduled one after another.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xcompat._util.text import split_names
from xcompat.config import Config
from xcompat.errors import UsageError
from xcompat.evidence import causes, contradictions
from xcompat.evidence.contradictions import Contradiction
from xcompat.evidence.model import Column, Evidence
from xcompat.evidence.schema import Outcome, Provenance, Result, Row, environment_of
from xcompat.lab.digests import digest
from xcompat.lab.environments import announce_builds, load_catalog
from xcompat.lab.matrix.artifacts import ImportedEnvironment, RowFile, WrittenFile, write_job
from xcompat.lab.matrix.batches import Batch, BatchReplies, Work
from xcompat.lab.matrix.contradictions import find_contradictions
from xcompat.lab.matrix.environment_run import EnvironmentRun
from xcompat.lab.matrix.packed_runtime import runtime_digest
from xcompat.lab.matrix.plan import WorkPlan
from xcompat.lab.matrix.repairs import Repairs, with_repair_settings
from xcompat.lab.matrix.store import Store
from xcompat.lab.matrix.suite import PayloadSuite, load_suite
from xcompat.lab.probe_source import sections


@dataclass(frozen=True)
class Request:
    """What the user asked a run to measure, and how."""

    config: Config
    environments: Sequence[str] = ()
    payloads: Sequence[str] = ()
    settings: Sequence[str] = ()
    shard: tuple[int, int] = (1, 1)
    writes: bool = True
    reads: bool = True
    profiles: bool = True
    sections: Sequence[str] = ()
    """If any are named, only these sections of the profile are measured, and no cells."""
    repairs: bool = False
    read_imported: Callable[[PayloadSuite], Mapping[str, ImportedEnvironment]] = lambda suite: {}
    """Returns the environments that were run on other machines, by name."""
    runner: str | None = None
    builds_here: bool = True
    """False when the workers are on other machines, where they build for themselves."""
    results: Path | None = None
    timeout: float = 60.0


class MatrixRun:
    """One run. Schedule `first_work`, `repairing_work` and `reading_work`, then call `evidence`."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._wanted_sections = _wanted_sections(request)
        self.suite = load_suite(request.config).narrowed(request.payloads, request.settings)
        self.imported = request.read_imported(self.suite)
        catalog = load_catalog(request.config, request.runner)
        environments = catalog.select(request.environments) if request.environments else catalog.defaults
        index, count = request.shard
        self._readers = {item.name for item in environments[index - 1 :: count] if request.reads}
        writes = request.writes and not request.sections
        self._writers = {item.name for item in environments if writes and item.name not in self.imported}
        for name in self._readers:
            if name in self.imported and self.imported[name].columns:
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
        prepared = [EnvironmentRun.prepare(item, build=request.builds_here) for item in needed]
        # The slow ones go first, so that the workers finish together.
        self.environment_runs = {
            item.name: item for item in sorted(prepared, key=lambda p: p.runner == "native")
        }
        self.profile_problems: list[str] = []
        self._keys: dict[str, Sequence[str]] = {}
        self._repairs = Repairs(self.store)

    def first_work(self) -> Work:
        """Plan the jobs that identify each build, measure its profile and write its files, unless cached."""
        plan = self._new_plan()
        for env_run in self.environment_runs.values():
            if env_run.problem:
                continue
            plan.add_uncached(env_run, "identify", {env_run.key("identify"): {}})
            for section in self._sections(env_run):
                plan.add_uncached(
                    env_run, "profile", {env_run.section_key(section): {"section": section}}, section
                )
            if env_run.name in self._writers:
                jobs = {env_run.write_key(*file): write_job(*file) for file in self.suite.files()}
                plan.add_uncached(env_run, "write", jobs)
        return plan.work

    def repairing_work(self) -> Work:
        """Plan the `convert` and `xcompat.save` jobs, if the request asks for repairs."""
        plan = self._new_plan()
        if self.request.repairs:
            writers = [self.environment_runs[name] for name in self.environment_runs if name in self._writers]
            readers = [reader for _, item in self._reading() if item.measured for reader in item.readers]
            self._repairs.plan(plan, self._evidence({}), self._row_files, writers, readers)
        return plan.work

    def reading_work(self, *, empty_batches: bool = False) -> Work:
        """Plan the reads that are not cached. With `empty_batches`, a reader with none still gets a batch."""
        plan = self._new_plan()
        for env_run, provenance in self._reading():
            for reader, trusted in zip(provenance.readers, (False, True)):
                done = self.store.reads(env_run.reader_key(trusted))
                files = self._files_for(reader).items() if provenance.measured else ()
                pending = {
                    file.key: file.read_job
                    for row, file in files
                    if file.written.file
                    and file.key not in done
                    and not (trusted and self._ignores_trust(row))
                }
                plan.add(env_run, "read", pending, trusted=trusted)
                if empty_batches and not pending:
                    plan.add_empty_batch(env_run, reader, provenance.measured)
        return plan.work

    def receive(self, batch: Batch, answer: BatchReplies) -> None:
        """Store a batch's replies, and record its problem if it had one."""
        env_run = self.environment_runs[batch.environment]
        replies = list(zip(self._keys[batch.name], answer.replies))
        if batch.action == "read":
            self.store.put_reads(env_run.reader_key(batch.trusted), replies)
        else:
            self.store.put(replies)
        if replies:
            env_run.stamp(self.store)
        if answer.problem and batch.action == "profile":
            self.profile_problems.append(f"{batch.name}: {answer.problem}")
        elif answer.problem:
            env_run.problem = env_run.problem or answer.problem

    @functools.cached_property
    def files(self) -> Mapping[Row, WrittenFile]:
        """Every written file. The value is cached, so use it only after `first_work` has been done."""
        found = {row: file for other in self.imported.values() for row, file in other.written.items()}
        for name in sorted(self._writers):
            env_run = self.environment_runs[name]
            for payload, setting in self.suite.files() if env_run.provenance(self.store).torch else ():
                reply = self.store.get(env_run.write_key(payload, setting))
                if reply is not None:
                    found[Row(name, payload.name, setting.name)] = WrittenFile.from_reply(reply)
        # Sort by payload. A process that reads one payload many times in a row reuses the modules that it has
        # imported, and the code that QEMU has translated.
        order = {name: index for index, name in enumerate(self.suite.payloads)}
        return dict(sorted(found.items(), key=lambda item: order[item[0].payload]))

    def job_for(self, row: Row) -> dict[str, Any]:
        """Return the job that reads a row's file."""
        return self._row_files[row].read_job()

    def provenances(self) -> dict[str, Provenance]:
        """Describe each environment of the run, imported ones included."""
        ours = {
            name: item.provenance(self.store, self._sections(item), cells=not self.request.sections)
            for name, item in self.environment_runs.items()
        }
        return {**{name: other.provenance for name, other in self.imported.items()}, **ours}

    def forget(self, cells: Iterable[tuple[Row, str]]) -> None:
        """Forget the results of cells, given by row and reader, so that `reading_work` plans them again."""
        rows: dict[str, list[Row]] = {}
        for row, reader in cells:
            rows.setdefault(reader, []).append(row)
        for env_run, provenance in self._reading():
            for reader, trusted in zip(provenance.readers, (False, True)):
                files = self._files_for(reader)
                for row in filter(files.__contains__, rows.get(reader, ())):
                    key = env_run.reader_key(trusted and not self._ignores_trust(row))
                    self.store.forget_reads(key, [files[row].key])

    def evidence(self) -> Evidence:
        """Collect the cells, profiles and contradictions that have been measured so far."""
        measured = self.cells()
        found = {key: section.copy for key, section in self._judged(measured).items()}
        return measured.with_profiles({**measured.profile_sources, **found})

    def cells(self) -> Evidence:
        """Collect the cells and profiles, without the slow work of judging the failed cells."""
        columns: dict[str, Column] = {}
        for other in self.imported.values():
            for reader, column in other.columns.items():
                columns[reader] = {**_column(self._row_files, {}), **column}
        for env_run, provenance in self._reading():
            for reader, trusted in zip(provenance.readers if provenance.torch else (), (False, True)):
                files = self._files_for(reader)
                done = self.store.reads(env_run.reader_key(trusted))
                if trusted:
                    bare = self.store.reads(env_run.reader_key(False))
                    keys = {file.key for row, file in files.items() if self._ignores_trust(row)}
                    done.update({key: bare[key] for key in keys & bare.keys()})
                columns[reader] = _column(files, done)
        return self._evidence(columns)

    def _judged(self, measured: Evidence) -> dict[tuple[str, str], dict[str, Any]]:
        """Judge the failed cells, for each environment's contradictions and causes. It is slow, so cached."""
        saved = {row: file for row, file in self._row_files.items() if file.written.file}
        key = digest(
            "contradictions",
            runtime_digest(),
            [(row, file.key) for row, file in saved.items()],
            {name: [measured.result(row, name).outcome for row in saved] for name in measured.readers},
            [(key, measured.profile(*key)) for key in sorted(measured.profile_sources)],
        )
        if not self.store.has(key):
            files = {row: file.written.data for row, file in saved.items()}
            reasons: dict[tuple[Row, str], causes.Cause] = {}
            section = contradictions.as_section(find_contradictions(measured, files, reasons))
            self.store.put([(key, [section, causes.as_section(reasons)])])
        section, by_reader = self.store.get(key)
        found: dict[str, list[Contradiction]] = {}
        for item in contradictions.from_section(section):
            found.setdefault(environment_of(item.reader), []).append(item)
        judged = {
            (name, contradictions.SECTION): contradictions.as_section(items) for name, items in found.items()
        }
        for reader, items in by_reader.items():
            judged.setdefault((environment_of(reader), causes.SECTION), {})[reader] = items
        return judged

    def _evidence(self, columns: Mapping[str, Column]) -> Evidence:
        profiles = {
            (name, key): value
            for name, other in self.imported.items()
            for key, value in other.profile.items()
        }
        for env_run, provenance in self._reading():
            for section in self._sections(env_run) if provenance.torch else ():
                profiles[env_run.name, section] = self.store.get(env_run.section_key(section))
        suite = with_repair_settings(self.suite) if self.request.repairs else self.suite
        return Evidence(
            self.provenances().values(),
            suite.payloads.values(),
            suite.settings.values(),
            {reader: functools.partial(dict, column) for reader, column in columns.items()},
            {key: functools.partial(dict, value) for key, value in profiles.items() if value is not None},
        )

    @functools.cached_property
    def _row_files(self) -> Mapping[Row, RowFile]:
        payloads, settings = self.suite.payloads, self.suite.settings
        return {
            row: RowFile(payloads[row.payload], settings[row.setting], file)
            for row, file in self.files.items()
        }

    def _files_for(self, reader: str) -> Mapping[Row, RowFile]:
        return {**self._row_files, **self._repairs.files(reader)}

    def _ignores_trust(self, row: Row) -> bool:
        """Whether a row's loader has no `weights_only`. A trusted reader then takes the bare one's result."""
        setting = self.suite.settings.get(row.setting)
        return setting is not None and not setting.is_torch_save

    def _reading(self) -> Iterator[tuple[EnvironmentRun, Provenance]]:
        for name, env_run in self.environment_runs.items():
            if name in self._readers:
                yield env_run, env_run.provenance(self.store)

    def _sections(self, env_run: EnvironmentRun) -> list[str]:
        return self._wanted_sections if env_run.name in self._readers else []

    def _new_plan(self) -> WorkPlan:
        work = Work(self.request.config, self.request.runner, self.request.timeout, dict(self.suite.sources))
        return WorkPlan(work, self.store, self._keys)


def _wanted_sections(request: Request) -> list[str]:
    """List the sections of the profile that a run measures."""
    named = [name.lower() for name in split_names(request.sections)]
    for name in named:
        if name not in sections():
            raise UsageError(f"a profile has no section {name!r}", f"choose from {','.join(sections())}")
    return [name for name in sections() if request.profiles and (name in named or not named)]


def _column(files: Mapping[Row, RowFile], done: Mapping[str, Result]) -> Column:
    results = (
        (row, done.get(file.key) if file.written.file else Result(Outcome.UNWRITABLE, file.written.problem))
        for row, file in files.items()
    )
    return {row: result for row, result in results if result}
