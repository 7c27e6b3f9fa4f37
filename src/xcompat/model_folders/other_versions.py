"""Finds, by trying them, the version of a library nearest to the target's in which a folder works."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.findings import Severity
from xcompat.errors import EnvironmentUnavailable
from xcompat.model_folders.compare.folder import compare
from xcompat.model_folders.judge import Examined, Repaired
from xcompat.model_folders.panel import Panel
from xcompat.model_folders.parts import release_of, version_key

MOST_TRIES = 8
"""Each try installs a version. This many settle a search among 255 of them."""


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
            found, is_exact = _bisect(panel, folder, library, bad, good)
            if is_exact:
                which = "oldest" if version_key(good) > version_key(bad) else "newest"
                yield f"the {which} {library} in which the folder works is {found}"
            else:
                yield f"the folder works in {library} {found}; nearer versions could not be tried"


def _bisect(panel: Panel, folder: Examined, library: str, bad: str, good: str) -> tuple[str, bool]:
    """Return the working version nearest to `bad`, and whether its neighbour was seen to fail."""
    from xcompat.libraries import prepared

    try:
        releases = {release_of(version) for version in prepared.releases(library)}
    except EnvironmentUnavailable:
        return good, False
    low, high = sorted((version_key(bad), version_key(good)))
    between = [version for version in releases if low < version_key(version) < high]
    between.sort(key=version_key, reverse=version_key(good) < version_key(bad))
    is_exact = True
    for _ in range(MOST_TRIES):
        if not between:
            break
        middle = len(between) // 2
        works = _works(panel, folder, library, between[middle])
        if works is None:
            is_exact = False
            del between[middle]
        elif works:
            good, between = between[middle], between[:middle]
        else:
            between, is_exact = between[middle + 1 :], True
    return good, is_exact and not between


def _works(panel: Panel, folder: Examined, library: str, wanted: str) -> bool | None:
    """Whether the parts of this one library work. None if the version does not install or run here."""
    panel.tell(f"trying {library} {wanted}")
    try:
        seen = panel.look_with({library: wanted}, folder.contents)
    except EnvironmentUnavailable:
        return None
    own = {piece: view for piece, view in seen.views.items() if piece.library == library}
    if release_of(seen.versions.get(library, "")) != wanted or any("absent" in view for view in own.values()):
        return None
    return not compare(seen._replace(views=own), folder.reference.seen).obstacles
