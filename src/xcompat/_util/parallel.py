"""Runs independent jobs on several cores, where that is safe."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from typing import Any, Callable, Iterator, Sequence, TypeVar

Result = TypeVar("Result")

_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 16
_inherited: list[Callable[[], Any]] = []
"""In a worker, the jobs. They come through the fork, so only their results need to be pickled."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(jobs: Sequence[Callable[[], Result]]) -> Iterator[Result]:
    """Yield each job's result, in order. A job may run in a forked process, and may run twice."""
    done = 0
    workers = min(len(jobs), usable_cores(), _MOST_WORKERS)
    if workers > 1 and _may_fork():
        # A system may forbid semaphores or kill a worker. What is left then runs here, as does a job that
        # raised, so that its error has a traceback.
        with contextlib.suppress(Exception):
            for done, result in enumerate(_in_workers(jobs, workers), 1):  # noqa: B007
                yield result
    for job in jobs[done:]:
        yield job()


def _may_fork() -> bool:
    """A fork copies the locks that other threads hold. Only Linux lists the threads that C code started."""
    return os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1


def _in_workers(jobs: Sequence[Callable[[], Result]], workers: int) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork")
    watched, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (jobs, watched, held))
    with pool, watched, held:
        yield from pool.map(_run, range(len(jobs)), chunksize=len(jobs) // workers // _BATCHES_PER_WORKER + 1)


def _start_worker(jobs: Sequence[Callable[[], Any]], watched: Any, held: Any) -> None:
    """Make the worker end when its parent closes the pipe, whether it finished, was interrupted or died."""

    def watch() -> None:
        watched.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    held.close()
    threading.Thread(target=watch, daemon=True).start()
    _inherited[:] = jobs


def _run(number: int) -> Any:
    return _inherited[number]()
