"""Compares a zip or tar of checkpoints with another, member by member, or its model with a checkpoint."""

from __future__ import annotations

import contextlib
import posixpath
from typing import NamedTuple

from xcompat._diff.checkpoints import Comparison, compare_leaves, leaves_of
from xcompat._diff.leaves import Leaf
from xcompat._diff.other_files import compare_by_place
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.formats import checksums
from xcompat.formats.folders import archives, names
from xcompat.formats.folders.archived_models import how_to_choose, may_hold_weights, with_shards_joined
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, open_source
from xcompat.judging import naming


class Archive(NamedTuple):
    """The content of an archive, by the names of its members. A folder that holds them all is left out."""

    path: str
    checkpoints: dict[str, dict[str, Leaf]]
    others: dict[str, Blob]
    models: dict[str, archives.Member]
    """The checkpoints that may hold weights, or else all of them."""

    def model(self) -> tuple[dict[str, Leaf], list[str]]:
        """Return the checkpoint that `convert --weights` would take, and the names of the other members."""
        name, *rivals = self.models
        if rivals or name not in self.checkpoints:
            cause = f"{paths.shown(self.path)} is an archive, and has no single checkpoint to compare"
            action = "take one out with `xcompat convert --weights MEMBER`"
            raise UsageError(cause, how_to_choose(list(self.models.values()), action))
        return self.checkpoints[name], [other for other in (*self.checkpoints, *self.others) if other != name]


def read_archive(path: str, stack: contextlib.ExitStack) -> Archive | None:
    """Open a zip or tar that holds checkpoints. Any other file gives None."""
    source, stream = open_source(path)
    stack.enter_context(stream or contextlib.nullcontext())
    try:
        members, files, _ = archives.contents(source, stack)
        whole = with_shards_joined(members)
        leaves = {one.name: _leaves(one) for one in whole if not one.checkpoint.format.is_exported}
    except (NotACheckpoint, LimitError) as error:
        raise naming(path, error) from None
    if not members:
        return None
    top = posixpath.commonprefix(list(files)).rfind("/") + 1
    read = {*leaves, *(one.name for one in members if one.parts)}
    return Archive(
        path,
        {name[top:]: own for name, own in leaves.items()},
        {name[top:]: blob for name, blob in files.items() if name not in read},
        {one.name[top:]: one for one in list(filter(may_hold_weights, whole)) or whole},
    )


def _leaves(member: archives.Member) -> dict[str, Leaf]:
    try:
        checksums.verify_structure(member.checkpoint)
        return leaves_of(member.checkpoint)
    except NotACheckpoint as error:
        raise archives.in_member(member.name, error) from None


def compare_archives(
    first: Archive, second: Archive, keys_only: bool, prefix: str = ""
) -> tuple[Comparison, list[str]]:
    """Return the comparison, and the members that were not compared. Each key starts with `prefix`."""
    shown = paths.shown(first.path), paths.shown(second.path)
    differences, compared, _ = compare_leaves(shown, _flat(first, prefix), _flat(second, prefix), keys_only)
    ours, theirs = ({prefix + name: blob for name, blob in one.others.items()} for one in (first, second))
    skipped = sorted(ours.keys() & theirs.keys()) if keys_only else []
    for name in skipped:
        del ours[name], theirs[name]
    return Comparison([*differences, *compare_by_place(ours, theirs)], compared), skipped


def _flat(archive: Archive, prefix: str) -> dict[str, Leaf]:
    """Start each key with its member's stem, so that weights in another format or in shards still match."""
    stems = [names.stem_of(names.whole_name(name)) for name in archive.checkpoints]
    places = [stem if stems.count(stem) == 1 else name for stem, name in zip(stems, archive.checkpoints)]
    return {
        f"{prefix}{place}/{key}": leaf
        for place, leaves in zip(places, archive.checkpoints.values())
        for key, leaf in leaves.items()
    }
