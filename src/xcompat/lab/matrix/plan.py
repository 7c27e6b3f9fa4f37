"""Groups the jobs whose results are not cached into batches."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from xcompat.lab.matrix.batches import Batch, Work
from xcompat.lab.matrix.environment_run import EnvironmentRun
from xcompat.lab.matrix.store import Store

BATCH_SIZE = 400
"""The number of jobs in a batch. A run that is killed loses at most one batch for each worker."""


class WorkPlan:
    """Fills a `Work` with batches, and records the cache key under which each reply must be stored."""

    def __init__(self, work: Work, store: Store, keys: dict[str, Sequence[str]]) -> None:
        """The cache keys of each new batch are added to `keys`, under the batch's name."""
        self.work = work
        self._store = store
        self._keys = keys
        self._numbers: dict[str, int] = {}

    def add_uncached(
        self, env_run: EnvironmentRun, action: str, jobs: Mapping[str, dict[str, Any]], label: str = ""
    ) -> None:
        """Add those of `jobs`, given by cache key, whose result is not in the store."""
        self.add(
            env_run,
            action,
            {key: job.copy for key, job in jobs.items() if not self._store.has(key)},
            label,
        )

    def add(
        self,
        env_run: EnvironmentRun,
        action: str,
        jobs: Mapping[str, Callable[[], dict[str, Any]]],
        label: str = "",
        trusted: bool = False,
    ) -> None:
        """Add jobs by cache key. Each job is created only once, even if many readers share its key."""
        pending = list(jobs)
        for key in pending:
            if key not in self._numbers:
                self._numbers[key] = len(self.work.jobs)
                self.work.jobs.append(jobs[key]())
        reader = f"{env_run.name}+trusted" if trusted else env_run.name
        for start in range(0, len(pending), BATCH_SIZE):
            name = f"{reader}::{action}[{label or start // BATCH_SIZE + 1}]"
            self._keys[name] = pending[start : start + BATCH_SIZE]
            numbers = [self._numbers[key] for key in self._keys[name]]
            self.work.batches.append(Batch(name, env_run.name, env_run.fingerprint, action, numbers, trusted))

    def add_empty_batch(self, env_run: EnvironmentRun, reader: str, is_measured: bool) -> None:
        """Add a batch without jobs, so that pytest lists the reader.

        Its item passes if all the reader's results are cached, and is skipped if the reader is broken.
        """
        name = f"{reader}::read[cached]" if is_measured else f"{reader}::read"
        self._keys[name] = ()
        fingerprint = env_run.fingerprint if is_measured else ""
        self.work.batches.append(Batch(name, env_run.name, fingerprint, "read", []))
