"""Joins a folder in which each rank saved its own `DTensor`s or `ShardedTensor`s with torch.save."""

from __future__ import annotations

import contextlib
import os
import re
from typing import Iterable, Sequence

from xcompat._util.text import lies_within
from xcompat.errors import CannotConvert, LimitError, NotACheckpoint
from xcompat.formats import checksums, damage
from xcompat.formats.drafts import holding
from xcompat.formats.io import paths
from xcompat.formats.joining.merging import Merger
from xcompat.formats.joining.opening import little_endian, naming
from xcompat.formats.joining.placements import Ranks, ranks_of, whole_of
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtensors import names_sharded_tensors
from xcompat.formats.model.nodes import Dict, Value
from xcompat.formats.model.traversal import walk
from xcompat.formats.reader import open_checkpoint
from xcompat.reason_codes import ReasonCode

_SUFFIXES = (".pt", ".pth", ".bin", ".ckpt")
RANK = r"(?i)((?:rank|node)[-_]?)[0-9]+"
_LISTED = 8


def rank_files(folder: str, names: Sequence[str]) -> list[str]:
    """Return the paths of the files that ranks saved sharded tensors in. Most folders have none.

    They are among `names`, or else in the subfolders that are named after a rank or a node. Any other
    numbered subfolders may be the steps of a run, which must not be mixed.
    """
    inner = (name for name in names if re.search(RANK, name) and paths.is_folder(paths.join(folder, name)))
    deeper = (os.path.join(name, file) for name in inner for file in paths.names_in(paths.join(folder, name)))
    return _sharded_among(folder, names) or _sharded_among(folder, deeper)


def _sharded_among(folder: str, names: Iterable[str]) -> list[str]:
    found: list[str] = []
    for group in grouped(names).values():
        files = [paths.join(folder, name) for name in group]
        if is_numbered(group) and _is_sharded(files):
            found += files
    return found


def join_rank_files(
    folder: str, files: Sequence[str], stack: contextlib.ExitStack, place: str = ""
) -> tuple[Checkpoint, list[NotACheckpoint]]:
    """Return the object that one process would have saved. Several kinds of file become a dict of them.

    If `place` lies in one kind of file, the other kinds need not be whole. Their errors are returned too.
    """
    by_name = {paths.relative(path, folder): path for path in files}
    groups = grouped(by_name)
    stems = (os.path.splitext(os.path.basename(pattern))[0] for pattern in groups)
    labels = [re.split(r"[-_.]*(?:world_size|rank|\0)", stem)[0] for stem in stems]
    if len(set(labels)) < len(labels) or not all(labels):
        labels = [pattern.replace("\0", "N") for pattern in groups]
    if len(groups) == 1:
        return holding(_joined({name: by_name[name] for name in groups.popitem()[1]}, "", stack), {}), []
    needed = [
        label for label in labels if lies_within(place, label) or lies_within(place, f'["{label}"]')
    ] or labels
    roots, errors = {}, []
    for label, group in zip(labels, groups.values()):
        try:
            roots[label] = _joined({name: by_name[name] for name in group}, label, stack)
        except NotACheckpoint as error:
            if label in needed:
                raise
            errors.append(error)
    return holding(Dict(roots.items()), {}), errors


def grouped(names: Iterable[str]) -> dict[str, list[str]]:
    """Group the names that differ only in the rank: the number after `rank`, or else in any numbers."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        if name.lower().endswith(_SUFFIXES) and re.search("[0-9]", name):
            pattern = re.sub(RANK, "\\1\0", name)
            has_rank = re.search("(?i)rank[-_]?\0", pattern)
            groups.setdefault(pattern if has_rank else re.sub("[0-9]+", "\0", name), []).append(name)
    return dict(sorted(groups.items()))


def is_numbered(group: Sequence[str]) -> bool:
    """Whether the numbers in a group's names may be ranks."""
    return len(group) > 1 or "rank" in group[0].lower()


def _is_sharded(files: Sequence[str]) -> bool:
    """Look at the first file that opens. Damage is reported when the files are joined."""
    for path in files:
        with contextlib.suppress(NotACheckpoint, LimitError), open_checkpoint(path) as checkpoint:
            return names_sharded_tensors(checkpoint)
    return False


def _joined(files: dict[str, str], label: str, stack: contextlib.ExitStack) -> Value:
    copies = {}
    for name, path in files.items():
        with naming(path):
            checkpoint = stack.enter_context(open_checkpoint(path))
            checksums.verify_structure(checkpoint)
            if checkpoint.end < checkpoint.size:
                cause = f"{paths.shown(path)} has more bytes after its checkpoint, perhaps another one"
                raise CannotConvert(cause, "save each rank's state with one call of torch.save")
            copies[name] = little_endian(checkpoint)
    merger = Merger()
    root = merger.merged(copies, label)
    missing = missing_ranks(list(merger.ranks.values()), len(files))
    if missing:
        cause = f"{paths.shown(next(iter(files.values())))} {missing}"
        raise NotACheckpoint(ReasonCode.MISSING_FILE, cause, damage.COPY_AGAIN)
    return root


def saved_by(checkpoint: Checkpoint) -> Ranks | None:
    """Tell which rank saved a file, from the first of its sharded tensors that records that."""
    found = (ranks_of(node) for node, _ in walk(checkpoint) if whole_of(node))
    return next(filter(None, found), None)


def missing_ranks(known: Sequence[Ranks], files: int) -> str:
    """Finish a sentence about one of so many `files`, or return "" if no rank is known to be missing."""
    wanted = {rank for ranks in known for rank in ranks.all}
    missing = sorted(wanted - {ranks.own for ranks in known})
    # A rank whose file has no sharded tensor cannot say which one it is.
    if len(missing) <= files - len(known):
        return ""
    listed = ", ".join(map(str, missing[:_LISTED])) + (" and more" if missing[_LISTED:] else "")
    noun = "rank" if len(missing) == 1 else "ranks"
    own = sorted(ranks.own for ranks in known)
    doubled = next((f" (several are from rank {a})" for a, b in zip(own, own[1:]) if a == b), "")
    return (
        f"was saved by one of {len(wanted):,} ranks, and no file beside it is from {noun} {listed}{doubled}"
    )
