"""Joins a folder in which each rank saved its own `DTensor`s or `ShardedTensor`s with torch.save."""

from __future__ import annotations

import contextlib
import re
from typing import Iterable, Sequence

from xcompat.errors import CannotConvert, LimitError, NotACheckpoint
from xcompat.formats import checksums, damage
from xcompat.formats.drafts import holding
from xcompat.formats.io import paths
from xcompat.formats.joining.merging import Merger
from xcompat.formats.joining.opening import little_endian, naming
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtensors import PACKAGE
from xcompat.formats.model.nodes import Dict, Value
from xcompat.formats.reader import open_checkpoint
from xcompat.reason_codes import ReasonCode

_SUFFIXES = (".pt", ".pth", ".bin", ".ckpt")
_LISTED = 8


def rank_files(folder: str, names: Iterable[str]) -> list[str]:
    """Return the paths of the files that ranks saved sharded tensors in. Most folders have none."""
    found: list[str] = []
    for group in _groups(names).values():
        is_numbered = len(group) > 1 or "rank" in group[0].lower()
        files = [paths.join(folder, name) for name in group]
        if is_numbered and _is_sharded(files):
            found += files
    return found


def join_rank_files(files: Sequence[str], stack: contextlib.ExitStack) -> Checkpoint:
    """Return the object that one process would have saved. Several kinds of file become a dict of them."""
    by_name = {paths.name_of(path): path for path in files}
    groups = _groups(by_name)
    labels = [re.split(r"[-_.]*(?:world_size|rank|\0)", pattern)[0] for pattern in groups]
    if len(set(labels)) < len(labels) or not all(labels):
        labels = [pattern.replace("\0", "N") for pattern in groups]
    roots = [
        _joined({name: by_name[name] for name in group}, label if len(groups) > 1 else "", stack)
        for label, group in zip(labels, groups.values())
    ]
    return holding(roots[0] if len(roots) == 1 else Dict(zip(labels, roots)), {})


def _groups(names: Iterable[str]) -> dict[str, list[str]]:
    """Group the names that differ only in the rank: the number after `rank`, or else in any numbers."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        if name.lower().endswith(_SUFFIXES) and re.search("[0-9]", name):
            pattern, found = re.subn(r"(?i)(rank[-_]?)[0-9]+", "\\1\0", name)
            groups.setdefault(pattern if found else re.sub("[0-9]+", "\0", name), []).append(name)
    return dict(sorted(groups.items()))


def _is_sharded(files: Sequence[str]) -> bool:
    """Look at the first file that opens. Damage is reported when the files are joined."""
    for path in files:
        with contextlib.suppress(NotACheckpoint, LimitError), open_checkpoint(path) as checkpoint:
            names = (name.name for name in checkpoint.globals if name.module.startswith(PACKAGE))
            return not {"DTensor", "ShardedTensor"}.isdisjoint(names)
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
    present = {ranks.own for ranks in merger.ranks.values()}
    wanted = {rank for ranks in merger.ranks.values() for rank in ranks.all}
    missing = sorted(wanted - present)
    # A rank whose file has no sharded tensor cannot say which one it is.
    if len(missing) > len(files) - len(merger.ranks):
        listed = ", ".join(map(str, missing[:_LISTED])) + (" and more" if missing[_LISTED:] else "")
        noun = "rank" if len(missing) == 1 else "ranks"
        cause = f"{paths.shown(next(iter(files.values())))} was saved by one of {len(wanted):,} ranks"
        raise NotACheckpoint(
            ReasonCode.MISSING_FILE,
            f"{cause}, and no file beside it is from {noun} {listed}",
            damage.COPY_AGAIN,
        )
    return root
