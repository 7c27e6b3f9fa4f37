"""Finds, by trying them, the version of a library nearest to the target's in which a folder works."""

from __future__ import annotations

import enum
from typing import Iterator

from xcompat.engine.findings import Severity
from xcompat.errors import EnvironmentUnavailable
from xcompat.model_folders.compare.folder import compare
from xcompat.model_folders.contents import Contents
from xcompat.model_folders.judge import Examined, Repaired
from xcompat.model_folders.panel import Panel
from xcompat.model_folders.parts import release_of, version_key
from xcompat.model_folders.problems import Problem
from xcompat.model_folders.repairs import repair

MOST_TRIES = 10
"""Each try installs a version. This many settle a search among 127 minor releases with 7 patches each."""


class _Trial(enum.Enum):
    NOT_TRIED = enum.auto()
    """The version does not install or run here."""
    FAILS = enum.auto()
    WORKS_REPAIRED = enum.auto()
    WORKS = enum.auto()


def working_versions(panel: Panel, repaired: Repaired, name: str) -> Iterator[str]:
    """Yield a sentence for each library that fails on the target `name`, if the writer's version works."""
    folder = repaired.original
    problems = [item for item in repaired.comparisons[name].problems if item.severity is Severity.FAILS]
    writer, reader = folder.reference.seen.versions, panel.targets[name].versions
    if not (MOST_TRIES and folder.reference.is_sound):
        return
    for library in dict.fromkeys(problem.library for problem in problems):
        bad, good = (release_of(versions.get(library, "")) for versions in (reader, writer))
        if bad and good and bad != good:
            # The search takes minutes, so the user hears its cause first, and can stop it.
            cause = next(problem.message for problem in problems if problem.library == library)
            panel.tell(f"no repair helps, because {cause}; looking for a version that works")
            found, trial, is_exact = _bisect(panel, folder, library, bad, good)
            how = ", once it is converted for that version" if trial is _Trial.WORKS_REPAIRED else ""
            if is_exact:
                which = "oldest" if version_key(good) > version_key(bad) else "newest"
                yield f"the {which} {library} in which the folder works is {found}{how}"
            else:
                yield f"the folder works in {library} {found}{how}; nearer versions could not be tried"


def _bisect(panel: Panel, folder: Examined, library: str, bad: str, good: str) -> tuple[str, _Trial, bool]:
    """Return the working version nearest to `bad`, its trial, and whether its neighbour failed."""
    from xcompat.libraries import prepared

    try:
        releases = {release_of(version) for version in prepared.releases(library)}
    except EnvironmentUnavailable:
        return good, _Trial.WORKS, False
    low, high = sorted((version_key(bad), version_key(good)))
    between = [version for version in releases if low < version_key(version) < high]
    between.sort(key=version_key, reverse=version_key(good) < version_key(bad))
    # The first patches of a minor release often have faults of their own, which would mislead the search.
    last_patches = {version_key(item)[:2]: item for item in sorted(releases, key=version_key)}.values()
    best, is_exact = _Trial.WORKS, True
    for _ in range(MOST_TRIES):
        if not between:
            break
        choice = [version for version in between if version in last_patches] or between
        middle = between.index(choice[len(choice) // 2])
        trial = _try(panel, folder, library, between[middle])
        if trial is _Trial.NOT_TRIED:
            is_exact = False
            del between[middle]
        elif trial is _Trial.FAILS:
            between, is_exact = between[middle + 1 :], True
        else:
            good, best, between = between[middle], trial, between[:middle]
    return good, best, is_exact and not between


def _try(panel: Panel, folder: Examined, library: str, wanted: str) -> _Trial:
    """Find out whether the parts of this one library work, as they are or with repairs."""

    def obstacles(contents: Contents) -> list[Problem]:
        seen = panel.look_with({library: wanted}, contents)
        own = {piece: view for piece, view in seen.views.items() if piece.library == library}
        if release_of(seen.versions.get(library, "")) != wanted or any(
            "absent" in view for view in own.values()
        ):
            raise EnvironmentUnavailable(f"{library} {wanted} does not run here")
        return compare(seen._replace(views=own), folder.reference.seen).obstacles

    panel.tell(f"trying {library} {wanted}")
    try:
        contents, repairs = repair(folder.contents, obstacles)
        if obstacles(contents):
            return _Trial.FAILS
    except EnvironmentUnavailable:
        return _Trial.NOT_TRIED
    return _Trial.WORKS_REPAIRED if repairs else _Trial.WORKS
