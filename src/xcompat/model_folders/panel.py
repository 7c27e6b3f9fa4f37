"""Defines `Panel`: the environments that are asked about model folders, each started once."""

from __future__ import annotations

import contextlib
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Dict, Iterator, Mapping, NamedTuple, Sequence

from xcompat.engine.findings import Severity
from xcompat.errors import EnvironmentUnavailable, LimitError
from xcompat.libraries.installation import Installation
from xcompat.model_folders import environments
from xcompat.model_folders.compare.folder import NO_WRITER, Comparison, Seen, compare
from xcompat.model_folders.contents import Contents
from xcompat.model_folders.parts import libraries_of, recorded_versions
from xcompat.model_folders.problems import Problem
from xcompat.model_folders.screening import dangers
from xcompat.model_folders.session import Session
from xcompat.reason_codes import ReasonCode

Comparisons = Dict[str, Comparison]
"""What was found on each target, by the target's name."""


_kept: list[dict[object, Session]] = []


@contextlib.contextmanager
def kept_running() -> Iterator[None]:
    """Keep the environments running from one call of `check` or `convert` to the next."""
    _kept.append({})
    try:
        yield
    finally:
        for session in _kept.pop().values():
            session.close()


class Reference(NamedTuple):
    """What the writer's libraries see in a folder."""

    seen: Seen = NO_WRITER
    session: Session | None = None
    absence: str = ""
    """Why there is no writer."""


class Panel:
    """Asks the targets and the writer about one folder after another. Close it when done.

    `writer` stands for the writer of every folder. Without it, each folder's own record is used.
    A trusted panel loads the folders with their weights, and with whatever code they name.
    """

    def __init__(
        self,
        targets: Mapping[str, Installation],
        writer: Installation | None = None,
        is_trusted: bool = False,
        tell: Callable[[str], None] = lambda message: None,
        barred: Sequence[str] = (),
    ) -> None:
        self.targets, self.is_trusted, self.tell = targets, is_trusted, tell
        self._writer, self._barred = writer, [os.getcwd(), *map(os.path.abspath, barred)]
        self._sessions: dict[tuple[str, ...], Session] = {}
        self._writers: dict[object, Installation | str] = {}
        self._last_writer: Session | None = None

    def __enter__(self) -> Panel:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for session in list(self._sessions.values()):
            self.dismiss(session)

    def examine(
        self, contents: Contents, reference: Reference | None = None
    ) -> tuple[Comparisons, Reference]:
        """Compare what each target sees with `reference`, or else with what the writer sees."""
        barriers = _unreadable(contents) + ([] if self.is_trusted else dangers(contents))
        if barriers:
            return dict.fromkeys(self.targets, Comparison(barriers, [])), reference or Reference()
        sessions, found = {}, {}
        for name in self.targets:
            try:
                sessions[name] = self.session_of(self.targets[name], contents)
            except EnvironmentUnavailable as error:
                message = f"its libraries could not be installed: {error.cause}"
                found[name] = Comparison(
                    [Problem(ReasonCode.NOT_COMPARED, message, error.fix, Severity.UNKNOWN)], []
                )
        if reference is None:
            reference = self._reference(contents, list(sessions.values())) if sessions else Reference()
        asks_writer = reference.session is not None and reference.seen is NO_WRITER
        everyone = [*sessions.values(), *([reference.session] if reference.session and asks_writer else [])]
        seen = self.look(contents, everyone)
        if reference.session and asks_writer:
            reference = reference._replace(seen=seen[reference.session])
        found.update((name, compare(seen[session], reference.seen)) for name, session in sessions.items())
        return {name: found[name] for name in self.targets}, reference

    def look(self, contents: Contents, sessions: Sequence[Session]) -> dict[Session, Seen]:
        """Have these environments load a folder, side by side."""
        distinct = list(dict.fromkeys(sessions))
        # With its weights, a large model fits in memory only once.
        with ThreadPoolExecutor(1 if self.is_trusted else max(2, os.cpu_count() or 1)) as pool:
            try:
                views = list(pool.map(lambda session: session.look(contents), distinct))
            except BaseException:
                for session in distinct:
                    session.close()  # The threads end only when their programs do.
                raise
        return {session: Seen(seen, session.installation.versions) for session, seen in zip(distinct, views)}

    def session_of(self, installation: Installation, contents: Contents) -> Session:
        """Return an environment's session. Raises `EnvironmentUnavailable` if a lock does not install."""
        installation = environments.runnable(installation, libraries_of(contents), self.tell)
        key = tuple(installation.command)
        if key not in self._sessions:
            session = Session(installation, self.is_trusted, self._barred)
            self._sessions[key] = _kept[-1].setdefault((key, self.is_trusted), session) if _kept else session
        return self._sessions[key]

    def dismiss(self, session: Session) -> None:
        """End a session that is not needed for a while."""
        self._sessions.pop(tuple(session.installation.command), None)
        if not _kept:
            session.close()

    def _reference(self, contents: Contents, targets: Sequence[Session]) -> Reference:
        versions, libraries = recorded_versions(contents), libraries_of(contents)
        if self._writer is None and not versions:
            return Reference(absence="the folder does not record the versions that wrote it")
        key = (*versions.items(), *libraries)
        try:
            if self._writer is None and key not in self._writers:
                at_hand = [session.installation for session in (*targets, *self._sessions.values())]
                self._writers[key] = environments.with_versions(versions, libraries, at_hand, self.tell)
            writer = self._writer or self._writers[key]
            session = None if isinstance(writer, str) else self.session_of(writer, contents)
        except EnvironmentUnavailable as error:
            writer = self._writers[key] = f"the writer's libraries could not be installed: {error.cause}"
        if isinstance(writer, str):
            return Reference(absence=writer)
        # A folder of many models may name many writers, and each holds half a gigabyte.
        if self._last_writer and self._last_writer not in (session, *targets):
            self.dismiss(self._last_writer)
        self._last_writer = session
        return Reference(session=session)


def _unreadable(contents: Contents) -> list[Problem]:
    return [
        Problem(
            error.code,
            f"it was not loaded, because of {name}: {error.cause}",
            error.fix,
            Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS,
            file=name,
        )
        for name, error in contents.unread.items()
        if error is not None
    ]
