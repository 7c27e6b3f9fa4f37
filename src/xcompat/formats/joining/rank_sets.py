"""Tells whether the files of several ranks make one whole, from where their pieces lie. No value is read."""

from __future__ import annotations

import os
import re
from typing import Iterable, Iterator, Mapping, NamedTuple

from xcompat.errors import NotACheckpoint
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import EMPTY
from xcompat.formats.joining import placements, rank_files
from xcompat.formats.joining.pieces import Piece, joined
from xcompat.formats.joining.placements import Ranks, Whole
from xcompat.formats.joining.unjoined import Unjoinable
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.traversal import walk
from xcompat.reason_codes import ReasonCode

_GATHER = "gather the files of all the ranks in one folder, from one save"


class Share(NamedTuple):
    """What one file holds of its sharded tensors. It keeps no part of the open file alive."""

    ranks: Ranks | None
    pieces: dict[tuple[str, Whole], list[Piece] | None]
    """By each tensor's place and whole. None stands for pieces that xcompat cannot locate."""


class Fault(NamedTuple):
    """Why some files are not the whole of one save."""

    files: list[str]
    error: NotACheckpoint
    is_certain: bool = True
    """False if they may be all that one machine of the job keeps."""


def share_of(checkpoint: Checkpoint, name: str) -> Share:
    """Describe the sharded tensors of the file that messages call `name`."""
    ranks = None
    pieces: dict[tuple[str, Whole], list[Piece] | None] = {}
    for node, place in walk(checkpoint):
        whole = placements.whole_of(node)
        if whole:
            own = placements.ranks_of(node)
            if own and (ranks is None or len(own.all) > len(ranks.all)):
                ranks = own
            try:
                pieces[str(place), whole] = [
                    one._replace(box=one.box._replace(values=EMPTY, storage=EMPTY))
                    for one in placements.pieces_of(node, name)
                ]
            except Unjoinable:
                pieces[str(place), whole] = None
    return Share(ranks, pieces)


def faults(shares: Mapping[str, Share], files: Iterable[str], unread: Iterable[str] = ()) -> Iterator[Fault]:
    """Group `files` into the sets that ranks saved, and judge each set that has no `unread` file."""
    by_top: dict[str, dict[str, str]] = {}
    for path in files:
        folder = paths.folder_of(path)
        is_inner = re.search(rank_files.RANK, paths.name_of(folder))
        top, inner = (paths.folder_of(folder), paths.name_of(folder)) if is_inner else (folder, "")
        by_top.setdefault(top, {})[os.path.join(inner, paths.name_of(path))] = path
    left_out = set(unread)
    for by_name in by_top.values():
        for group in filter(rank_files.is_numbered, rank_files.grouped(by_name).values()):
            own = [by_name[name] for name in group]
            if left_out.isdisjoint(own):
                yield from _fault_of(own, [shares[path] for path in own if path in shares])


def _fault_of(files: list[str], shares: list[Share]) -> Iterator[Fault]:
    known = [share.ranks for share in shares if share.ranks]
    missing = rank_files.missing_ranks(known, len(files))
    if missing:
        error = NotACheckpoint(ReasonCode.MISSING_FILE, f"it {missing}", _GATHER)
        yield Fault(files, error, is_certain=not _may_be_one_machine(known))
        return
    # The stages of a pipeline may use one name for tensors of different shapes, so each whole counts alone.
    for place, whole in dict.fromkeys(key for share in shares for key in share.pieces):
        parts = [share.pieces.get((place, whole), []) for share in shares]
        if None not in parts and whole.dtype in ITEM_SIZES:
            try:
                joined(*whole, [one for pieces in parts for one in pieces or ()])
            except Unjoinable as error:
                cause = f"the ranks' parts of {place[:200]} do not fit together: {error.cause}"
                yield Fault(files, NotACheckpoint(ReasonCode.SHARD_MISMATCH, cause, _GATHER))
                return


def _may_be_one_machine(known: list[Ranks]) -> bool:
    """A launcher gives each machine an equally long run of the ranks."""
    own, sizes = sorted(ranks.own for ranks in known), {len(ranks.all) for ranks in known}
    first = own[0] - own[0] % len(own)
    return len(sizes) == 1 and min(sizes) % len(own) == 0 and own == list(range(first, first + len(own)))
