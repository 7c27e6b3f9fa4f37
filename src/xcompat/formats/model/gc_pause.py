"""Pauses garbage collection, so that a graph of millions of nodes is built in linear time."""

from __future__ import annotations

import contextlib
import gc
import os
from typing import Iterator

from xcompat.errors import LimitError

_pauses: set[object] = set()
"""A token for each block that has turned the collector off, and must turn it on again."""


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the cycle collector, which would scan the growing graph again and again and free nothing."""
    if not gc.isenabled():
        yield
        return
    token = object()
    try:
        _pauses.add(token)
        gc.disable()
        yield
    finally:
        gc.enable()
        _pauses.discard(token)


def _resume_in_child() -> None:
    """A forked process has none of the other threads, which would have ended their pauses."""
    if _pauses:
        _pauses.clear()
        gc.enable()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resume_in_child)


@contextlib.contextmanager
def reading_large_graph() -> Iterator[None]:
    """Pause the cycle collector, and raise `LimitError` if memory runs out."""
    with collector_paused():
        try:
            yield
        except MemoryError as error:
            _release_frames(error)
            raise LimitError("the file's structure does not fit in memory", "allow more memory") from None


def _release_frames(error: BaseException | None) -> None:
    """Free the half-built graph that the traceback holds, because reporting the error needs memory too."""
    while error is not None:
        entry = error.__traceback__
        while entry is not None:
            try:  # noqa: SIM105  (a context manager would be one more allocation)
                entry.tb_frame.clear()
            except (RuntimeError, MemoryError):  # it is still running
                pass
            entry = entry.tb_next
        error = error.__context__
