"""Compares two folders, one pair of files at a time."""

from __future__ import annotations

import collections
import contextlib

from xcompat._diff.archives import Archive, compare_archives, read_archive
from xcompat._diff.checkpoints import Comparison, compare_leaves, leaves_of
from xcompat._diff.leaves import Leaf
from xcompat._diff.other_files import compare_by_place
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.formats.folders import names
from xcompat.formats.folders.artifact import Artifact, Spread
from xcompat.formats.folders.pairing import pairs
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.judging import naming


def compare_folders(first: str, second: str, keys_only: bool) -> tuple[list[Comparison], list[str]]:
    """Return the comparison of each pair, and the places of the files that were not compared."""
    releases = Release([first]), Release([second])
    not_compared = [
        paths.relative(path, tree.top)
        for release in releases
        for tree in release.trees
        for path in tree.passed_over
    ]
    for release in releases:
        for path in {
            *release.parts,
            *filter(lambda path: names.is_index(paths.name_of(path)), release.broken),
        }:
            if path in release.broken or release.parts[path].keys or release.parts[path].size:
                _require_whole(release, path)
    found = [pair for pair in pairs(*releases) if all(map(_exists, filter(None, pair[1:])))]
    prefixes = _prefixes([(place, ours or theirs) for place, ours, theirs in found])
    comparisons, has_checkpoint = [], [False, False]
    for place, *artifacts in found:
        with contextlib.ExitStack() as stack:
            first_read, second_read = read = [_read(*side, stack) for side in zip(releases, artifacts)]
            leaves = [None if isinstance(own, Archive) else own for own in read]
            has_checkpoint = [had or own is not None for had, own in zip(has_checkpoint, read)]
            if isinstance(first_read, Archive) and isinstance(second_read, Archive):
                comparison, skipped = compare_archives(first_read, second_read, keys_only, f"{place}/")
                comparisons.append(comparison)
                not_compared += skipped
            elif all(own is not None or artifact is None for own, artifact in zip(leaves, artifacts)):
                ours, theirs = (
                    {prefixes[place] + key: leaf for key, leaf in (own or {}).items()} for own in leaves
                )
                comparisons.append(
                    compare_leaves((paths.shown(first), paths.shown(second)), ours, theirs, keys_only)
                )
            elif keys_only if all(artifacts) else _is_hidden(place):
                # `convert` leaves hidden files behind, so one that only one side has is no difference.
                not_compared.append(place)
            else:
                comparisons.append(
                    Comparison(compare_by_place(*(_by_place(place, one) for one in artifacts)))
                )
    for top, has_one in zip((first, second), has_checkpoint):
        if not has_one and not any(names.promises_tensors(place) for place, _, _ in found):
            raise UsageError(
                f"there is no checkpoint in {top}", "name a checkpoint, or the folder of a model"
            )
    return comparisons, sorted(set(not_compared))


def _require_whole(release: Release, path: str) -> None:
    try:
        release.require_whole(path)
    except (NotACheckpoint, LimitError) as error:
        raise naming(path, error) from None


def _exists(artifact: Artifact) -> bool:
    """A release also lists the files that are called for and missing, and broken links."""
    return paths.exists(artifact.path)


def _is_hidden(place: str) -> bool:
    return any(name.startswith(".") for name in place.split("/"))


def _prefixes(artifacts: list[tuple[str, Artifact | None]]) -> dict[str, str]:
    """Choose what the keys of each file start with: the folder for its model, or else the file's stem."""

    def short(place: str, artifact: Artifact | None) -> str:
        folder = place[: place.rfind("/") + 1]
        role = artifact.role if artifact else None
        if artifact is None or artifact.spread.cuts_tensors or (role and not (role.variant or role.number)):
            return folder
        return f"{folder}{names.stem_of(artifact.name)}/"

    counts = collections.Counter(short(*item) for item in artifacts)
    return {
        place: short(place, item) if counts[short(place, item)] == 1 else f"{place}/"
        for place, item in artifacts
    }


def _read(
    release: Release, artifact: Artifact | None, stack: contextlib.ExitStack
) -> dict[str, Leaf] | Archive | None:
    """Return the content of a checkpoint or an archive, or None for an exported model or any other file."""
    if artifact is None or (not artifact.spread.cuts_tensors and release.skipped(artifact.path)):
        return None
    if artifact.path in release.broken:
        return None
    try:
        checkpoint = artifact.open(stack)
        return None if checkpoint.format.is_exported else leaves_of(checkpoint)
    except (NotACheckpoint, LimitError) as error:
        if artifact.spread is Spread.ONE_FILE and release.may_be_archive(artifact.path, error.code):
            with contextlib.suppress(LimitError):
                archive = read_archive(artifact.path, stack)
                if archive:
                    return archive
        if artifact.spread is not Spread.ONE_FILE or release.is_damage(artifact.path, error.code):
            raise naming(artifact.path, error) from None
        return None


def _by_place(place: str, artifact: Artifact | None) -> dict[str, str]:
    if artifact is None or artifact.spread is Spread.ONE_FILE:
        return {place: artifact.path} if artifact else {}
    return {place[: place.rfind("/") + 1] + paths.name_of(path): path for path in artifact.files}
