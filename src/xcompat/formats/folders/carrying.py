"""Decides which of a folder's files belong in a copy of it, so that a copy carries no secret along."""

from __future__ import annotations

import enum
import os
from typing import Collection

from xcompat._util.nesting import lies_in
from xcompat.formats.folders import model_folders, names
from xcompat.formats.folders.release import PathTest, Release
from xcompat.formats.io import paths


class Stays(enum.Enum):
    """Why something stays behind. Each value ends the sentence "NAME was left out, as"."""

    EXCLUDED = "--exclude matches it"
    HIDDEN = "it is hidden, and no loader needs it"
    OUTSIDE = "it is a link that leaves the folder"
    BROKEN = "it is a broken link"
    NOT_CONTENT = "it is not the folder's own content"


class Carrying:
    """What a copy of a release's one folder leaves out, and what it takes from outside.

    `checkpoints` has the files that hold tensors. Those are carried even if they are hidden, and so are the
    folders that they lie in.
    """

    def __init__(self, release: Release, checkpoints: Collection[str], is_excluded: PathTest) -> None:
        (self._tree,) = release.trees
        self._listings, self._is_excluded = release.listings, is_excluded
        self._needed = {*checkpoints, *filter(release.is_index, self._tree.files)}
        self._needed.update(
            folder for path in list(self._needed) for folder in _folders_above(path, self._tree.top)
        )
        self.stays = dict.fromkeys(self._tree.passed_over, Stays.NOT_CONTENT)
        """The files, folders and links that are left out."""
        self.followed: list[str] = []
        """The links that leave the folder, and are followed."""
        # What becomes of a link depends on what it leads to, so the links to files come last.
        files = sorted(self._tree.files, key=os.path.islink)
        for path in (*self._tree.folders, *files, *self._tree.aliases):
            why = self._why_it_stays(path)
            if why:
                self.stays[path] = why

    def _why_it_stays(self, path: str) -> Stays | None:
        if paths.folder_of(path) in self.stays:
            return self.stays[paths.folder_of(path)]
        if self._is_excluded(path):
            return Stays.EXCLUDED
        is_hidden = any(name.startswith(".") for name in paths.relative(path, self._tree.top).split(os.sep))
        if is_hidden and not self._is_own(path):
            return Stays.HIDDEN
        if path in self._tree.aliases:
            return self.stays.get(self._tree.aliases[path])
        return self._why_link_stays(path) if os.path.islink(path) else None

    def _why_link_stays(self, link: str) -> Stays | None:
        if not os.path.exists(link):
            return Stays.BROKEN
        top, real = os.path.realpath(self._tree.top), os.path.realpath(link)
        if lies_in(real, top):
            target = os.path.join(self._tree.top, os.path.relpath(real, top))
            found = [self.stays.get(path) for path in (target, *_folders_above(target, self._tree.top))]
            # git-annex and DVC keep a checkpoint's bytes in a hidden store, and link to it.
            if self._is_own(link) and Stays.EXCLUDED not in found:
                return None
            return Stays.EXCLUDED if Stays.EXCLUDED in found else next(filter(None, found), None)
        # In the Hub's cache, each file of `snapshots/COMMIT` is a link into `blobs`.
        repository, snapshots, _ = top.rpartition(f"{os.sep}snapshots{os.sep}")
        if snapshots and lies_in(real, os.path.join(repository, "blobs")):
            return None
        is_folder = os.path.isdir(link)
        if model_folders.is_component(link, self._listings) if is_folder else self._is_own(link):
            self.followed.append(link)
            return None
        return Stays.OUTSIDE

    def _is_own(self, path: str) -> bool:
        """Whether this is a checkpoint, a folder that has one, or a file that is loaded with a model."""
        if path in self._needed:
            return True
        folder, name = paths.folder_of(path), paths.name_of(path)
        if name.startswith(".") or not names.is_model_file(name):
            return False
        has_model = any(map(names.role_of, self._listings[folder]))
        return (
            has_model
            or model_folders.has_parts(folder, self._listings)
            or model_folders.is_component(folder, self._listings)
        )


def _folders_above(path: str, top: str) -> list[str]:
    """List the folders between `top` and a file in it."""
    found = []
    for _ in range(paths.relative(path, top).count(os.sep)):
        path = paths.folder_of(path)
        found.append(path)
    return found
