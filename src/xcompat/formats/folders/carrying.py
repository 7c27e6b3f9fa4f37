"""Decides which of a folder's files belong in a copy of it, so that a copy carries no secret along."""

from __future__ import annotations

import enum
import os
from typing import Collection

from xcompat.formats.folders import model_folders, names
from xcompat.formats.folders.release import PathTest, Release
from xcompat.formats.io import paths


class Stays(enum.Enum):
    """Why something stays behind. Each value ends the sentence "NAME was left out, as"."""

    EXCLUDED = "--exclude matches it"
    HIDDEN = "it is hidden, and no loader needs it"
    OUTSIDE = "it is a link that leaves the folder"
    BROKEN = "it is a broken link"
    NOT_CONTENT = "it belongs to version control, a cache or an environment, or is not a regular file"


def left_behind(release: Release, checkpoints: Collection[str], is_excluded: PathTest) -> dict[str, Stays]:
    """Return the files, folders and links of a release's one folder that a copy leaves out.

    `checkpoints` has the files that hold tensors. Those are carried even if they are hidden, and so are the
    folders that they lie in.
    """
    (tree,) = release.trees
    stays = dict.fromkeys(tree.passed_over, Stays.NOT_CONTENT)
    needed = {*checkpoints, *filter(release.is_index, tree.files)}
    needed.update(folder for path in list(needed) for folder in _folders_above(path, tree.top))
    top = _Top(tree.top)
    for path in (*tree.folders, *tree.files, *tree.aliases):
        folder, name = paths.folder_of(path), paths.name_of(path)
        is_own = path in needed or (names.is_model_file(name) and not name.startswith("."))
        if folder in stays:
            stays[path] = stays[folder]
        elif is_excluded(path):
            stays[path] = Stays.EXCLUDED
        elif path not in needed and any(
            part.startswith(".") for part in paths.relative(path, tree.top).split(os.sep)
        ):
            if not (is_own and folder in needed):
                stays[path] = Stays.HIDDEN
        elif paths.is_url(path):
            continue
        elif not os.path.exists(path):
            stays[path] = Stays.BROKEN
        elif path in tree.aliases:
            if tree.aliases[path] in stays:
                stays[path] = stays[tree.aliases[path]]
        elif top.is_left_by(path):
            if os.path.isdir(path):
                is_own = model_folders.is_component(path, release.listings)
            if not is_own:
                stays[path] = Stays.OUTSIDE
    return stays


def _folders_above(path: str, top: str) -> list[str]:
    """List the folders between `top` and a file in it."""
    found = []
    for _ in range(paths.relative(path, top).count(os.sep)):
        path = paths.folder_of(path)
        found.append(path)
    return found


class _Top:
    """The folder that is being copied, and the places that its links may lead to."""

    def __init__(self, top: str) -> None:
        real = os.path.realpath(top)
        self._own = [os.path.join(real, "")]
        # In the Hub's cache, each file of `snapshots/COMMIT` is a link into `blobs`.
        repository, snapshots, _ = real.rpartition(f"{os.sep}snapshots{os.sep}")
        if snapshots:
            self._own.append(os.path.join(os.path.realpath(os.path.join(repository, "blobs")), ""))

    def is_left_by(self, path: str) -> bool:
        """Whether `path` is a link to something that lies outside."""
        return os.path.islink(path) and not os.path.join(os.path.realpath(path), "").startswith(
            tuple(self._own)
        )
