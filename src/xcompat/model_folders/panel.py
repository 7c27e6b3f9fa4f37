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
from xcompat.model_folders.compare.folder import NO_WRITER, Comparison, Seen, compare, is_sound
from xcompat.model_folders.contents import Contents
from xcompat.model_folders.parts import libraries_of, recorded_versions, release_of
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
    installation: Installation | None = None
    absence: str = ""
    """Why there is no writer."""

    @property
    def is_sound(self) -> bool:
        """Whether the writer loads all of the folder, with every weight in its place."""
        return all(is_sound(piece, view) for piece, view in self.seen.views.items())

    def completed_by(self, later: Seen) -> Seen:
        """Where the folder was broken even for its writer, take what the writer sees in the repaired one."""
        sound = {piece: view for piece, view in self.seen.views.items() if is_sound(piece, view)}
        is_whole_sound = self.is_sound
        kept = {piece: view for piece, view in sound.items() if is_whole_sound or not piece.part.is_composite}
        return self.seen._replace(views={**later.views, **kept})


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
        self._installed: dict[object, Installation | EnvironmentUnavailable] = {}
        self._of_targets: set[Session] = set()

    def close(self) -> None:
        for session in list(self._sessions.values()):
            self._dismiss(session)

    def examine(
        self, contents: Contents, reference: Reference | None = None, names: Sequence[str] | None = None
    ) -> tuple[Comparisons, Reference]:
        """Compare what these targets see with `reference`, or else with what the writer sees."""
        names = list(self.targets) if names is None else names
        barriers = _unreadable(contents) + ([] if self.is_trusted else dangers(contents))
        if barriers or not self.targets:
            return dict.fromkeys(names, Comparison(barriers, [])), reference or Reference()
        sessions, found = {}, {}
        for name in self.targets:
            try:
                sessions[name] = self.session_of(self.targets[name], contents)
            except EnvironmentUnavailable as error:
                message = f"its libraries could not be installed: {error.cause}"
                problem = Problem(ReasonCode.NOT_COMPARED, message, error.fix, Severity.UNKNOWN)
                found[name] = Comparison([problem], [])
        self._of_targets.update(sessions.values())
        is_first = reference is None
        reference = reference or self._find_writer(contents, list(sessions.values()))
        asked = {name: sessions[name] for name in names if name in sessions}
        if reference.installation and (is_first or not reference.is_sound):
            writer = self._only_guest(reference.installation, contents)
            seen = self.look(contents, [*asked.values(), writer])
            reference = reference._replace(seen=seen[writer]) if is_first else reference
            expected = reference.completed_by(seen[writer])
        else:
            seen, expected = self.look(contents, list(asked.values())), reference.seen
        stand_ins = [] if self._writer else _stand_ins_for_writer(contents, reference)
        for name, session in asked.items():
            is_named = session.installation is self.targets[name]
            caveats = () if is_named else session.installation.assumptions
            found[name] = compare(seen[session], expected)._replace(caveats=(*caveats, *stand_ins))
        return {name: found[name] for name in names}, reference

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

    def look_with(self, versions: Mapping[str, str], contents: Contents) -> Seen:
        """Have other versions of the libraries load a folder. Raises `EnvironmentUnavailable`."""
        session = self._only_guest(self._with_versions(versions, contents), contents)
        return self.look(contents, [session])[session]

    def session_of(self, installation: Installation, contents: Contents) -> Session:
        """Return an environment's session. Raises `EnvironmentUnavailable` if a lock does not install."""
        packages = environments.packages_for(contents)
        runnable = self._once(
            (installation, *packages), lambda: environments.runnable(installation, packages, self.tell)
        )
        key = tuple(runnable.command)
        if key not in self._sessions:
            session = Session(runnable, self.is_trusted, self._barred)
            self._sessions[key] = _kept[-1].setdefault((key, self.is_trusted), session) if _kept else session
        return self._sessions[key]

    def _only_guest(self, installation: Installation, contents: Contents) -> Session:
        """Return a session, and end all others that are no target's. Each holds half a gigabyte."""
        session = self.session_of(installation, contents)
        for other in {*self._sessions.values()} - {session, *self._of_targets}:
            self._dismiss(other)
        return session

    def _dismiss(self, session: Session) -> None:
        del self._sessions[tuple(session.installation.command)]
        if not _kept:
            session.close()

    def _find_writer(self, contents: Contents, targets: Sequence[Session]) -> Reference:
        libraries = libraries_of(contents)
        versions = environments.writer_versions(contents, [session.installation for session in targets])
        if not any(session.has(library) for session in targets for library in libraries):
            return Reference()
        if self._writer is None and not versions:
            return Reference(absence="the folder records no version")
        try:
            writer = self._writer or self._with_versions(versions, contents)
            return Reference(installation=self.session_of(writer, contents).installation)
        except EnvironmentUnavailable as error:
            return Reference(absence=error.cause)

    def _with_versions(self, versions: Mapping[str, str], contents: Contents) -> Installation:
        at_hand = [item.installation for item in self._sessions.values() if item in self._of_targets]
        return self._once(
            (*versions.items(), *environments.packages_for(contents)),
            lambda: environments.with_versions(versions, contents, at_hand, self.tell),
        )

    def _once(self, key: object, install: Callable[[], Installation]) -> Installation:
        """Remember an installation, or that it failed."""
        if key not in self._installed:
            try:
                self._installed[key] = install()
            except EnvironmentUnavailable as error:
                self._installed[key] = error
        outcome = self._installed[key]
        if isinstance(outcome, EnvironmentUnavailable):
            raise outcome
        return outcome


def _stand_ins_for_writer(contents: Contents, reference: Reference) -> list[str]:
    used = reference.seen.versions
    return [
        f"{name} {used[name]} sees in it what its writer, {version}, saw"
        for name, version in recorded_versions(contents).items()
        if name in used and release_of(used[name]) != version
    ]


def _unreadable(contents: Contents) -> list[Problem]:
    return [
        Problem(
            error.code,
            error.cause,
            error.fix,
            Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS,
            file=name,
        )
        for name, error in contents.unread.items()
        if error is not None
    ]
