"""Keeps each input as it was first seen, for as long as one command or function reads it."""

from __future__ import annotations

import contextlib
import os
from contextvars import ContextVar
from typing import Any, Callable, Hashable, Iterator, TypeVar

from xcompat.errors import InputChanged
from xcompat.formats.io.names import canonical, shown

Answer = TypeVar("Answer")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextlib.contextmanager
def reading() -> Iterator[None]:
    """Within this block, or this decorated function, each input stays what it was when it was first seen.

    A server is asked each question once, and `hf://` stays at one commit. Opening a file that has changed
    since it was first opened raises `InputChanged`. An inner block joins the outer one. Other threads have
    blocks of their own, but any thread may read a file that is already open.
    """
    outer = _answers.get()
    token = _answers.set({} if outer is None else outer)
    try:
        yield
    finally:
        _answers.reset(token)


def remembered(question: Hashable, ask: Callable[[], Answer]) -> Answer:
    """Return the first answer that `question` got in this `reading` block."""
    answers = _answers.get()
    if answers is None:
        return ask()
    answer: Answer = answers[question] if question in answers else answers.setdefault(question, ask())
    return answer


def version_of(status: os.stat_result) -> tuple[int, int]:
    """Return what tells one version of a local file from the next."""
    return status.st_size, status.st_mtime_ns


def pin(path: str, version: Hashable) -> None:
    """Record the version of a local file that was opened. Raise if this block has opened another."""
    if remembered(("pin", canonical(path)), lambda: version) != version:
        raise changed(path)


def before_replacing(path: str) -> None:
    """Call this before an output takes the place of `path`, which may be an input of this block.

    It raises `InputChanged` rather than let a newer file be lost. Afterwards the output may be opened.
    """
    version = (_answers.get() or {}).pop(("pin", canonical(path)), None)
    if version and os.path.exists(path) and version != version_of(os.stat(path)):
        raise changed(path)


def changed(path: str) -> InputChanged:
    """Return the error for an input that is no longer what it was."""
    cause = f"{shown(path)} changed while it was read"
    return InputChanged(cause, "wait until its writer has finished, or use a copy of it")
