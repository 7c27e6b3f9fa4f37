"""Pairs the files of two releases, although weights may have changed their format, and so their names."""

from __future__ import annotations

import collections
import os
from typing import Callable, Hashable, Iterator, Optional, Tuple

from xcompat.formats.folders import names
from xcompat.formats.folders.artifact import Artifact, Spread, sharded_in
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths

Key = Callable[[Artifact], Hashable]
Pair = Tuple[str, Optional[Artifact], Optional[Artifact]]
"""The place of a file within its folder, and the artifacts of the first and the second release."""


def pairs(first: Release, second: Release) -> Iterator[Pair]:
    """Pair every artifact of two releases of one folder each. One without a partner is paired with None."""
    ours, theirs = _by_folder(first), _by_folder(second)
    parents = (folder[: folder.rfind("/", 0, -1) + 1] for folder in (*ours, *theirs))
    for folder in sorted({*ours, *theirs, *parents}):
        # The files of the ranks are joined, unless both sides have the same ones.
        ranks = _of_ranks(first, folder, ours), _of_ranks(second, folder, theirs)
        listed = [[paths.relative(path, one.path) for path in one.files] if one else [] for one in ranks]
        for side, one in zip((ours, theirs), ranks):
            if one and listed[0] != listed[1]:
                taken = set(map(paths.canonical, one.files))
                for own in side.values():
                    own[:] = [artifact for artifact in own if paths.canonical(artifact.path) not in taken]
                side[folder].insert(0, one)
        left, right = ours[folder], theirs[folder]
        alone = [sum(map(_may_be_weights, side)) == 1 for side in (left, right)]
        # `best.pt` may have become `best.safetensors` or, if that was taken, `best.pt.safetensors`.
        keys: list[tuple[Key, Key]] = [
            (_role, _role),
            (_name, _name),
            (_name, _stem),
            (_stem, _name),
            (_stem, _stem),
        ]
        keys.append((_bare_stem, _bare_stem))
        if all(alone):
            keys.append((_if_weights, _if_weights))
        for our_key, their_key in keys:
            for one, other in _matches(left, right, our_key, their_key):
                yield _place(folder, one), one, other
        yield from ((_place(folder, one), one, None) for one in left)
        yield from ((_place(folder, other), None, other) for other in right)


def _by_folder(release: Release) -> dict[str, list[Artifact]]:
    found: dict[str, list[Artifact]] = collections.defaultdict(list)
    others = [Artifact(path, (path,)) for path in release.files if release.skipped(path)]
    for artifact in (*release.artifacts(), *others):
        folder = paths.relative(paths.folder_of(artifact.files[0]), release.trees[0].top)
        found["" if folder == os.curdir else folder.replace(os.sep, "/") + "/"].append(artifact)
    return found


def _of_ranks(release: Release, folder: str, unpaired: dict[str, list[Artifact]]) -> Artifact | None:
    """Return the files of the ranks in a folder, unless they were joined with others further up."""
    path = paths.join(release.trees[0].top, folder[:-1]) if folder else release.trees[0].top
    found = sharded_in(path) if paths.is_folder(path) else None
    if found is None or found.spread is not Spread.RANKS:
        return None
    rest = (paths.canonical(artifact.path) for own in unpaired.values() for artifact in own)
    return found if paths.canonical(found.files[0]) in rest else None


def _matches(
    left: list[Artifact], right: list[Artifact], our_key: Key, their_key: Key
) -> list[tuple[Artifact, Artifact]]:
    """Take the artifacts that have the same key out of both lists. The key None matches nothing."""
    waiting = {their_key(artifact): artifact for artifact in reversed(right)}
    waiting.pop(None, None)
    found = [(artifact, waiting.pop(our_key(artifact))) for artifact in left if our_key(artifact) in waiting]
    for side, taken in zip((left, right), map(set, zip(*found))):
        side[:] = [artifact for artifact in side if artifact not in taken]
    return found


def _role(artifact: Artifact) -> Hashable:
    return Spread.DISTRIBUTED if artifact.spread.cuts_tensors else artifact.role


def _name(artifact: Artifact) -> str:
    return paths.name_of(artifact.path)


def _stem(artifact: Artifact) -> str:
    return names.stem_of(artifact.name)


def _bare_stem(artifact: Artifact) -> str:
    name = artifact.name
    while name != names.stem_of(name):
        name = names.stem_of(name)
    return name


def _if_weights(artifact: Artifact) -> Hashable:
    return _may_be_weights(artifact) or None


def _may_be_weights(artifact: Artifact) -> bool:
    if artifact.spread.cuts_tensors:
        return True
    return names.suggests_tensors(artifact.name) and not names.is_training_state(artifact.name)


def _place(folder: str, artifact: Artifact) -> str:
    return folder if artifact.spread.cuts_tensors else folder + paths.name_of(artifact.path)
