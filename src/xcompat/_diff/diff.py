"""`xcompat.diff`: compares the keys, shapes, dtypes and values of two checkpoints, in any formats."""

from __future__ import annotations

import contextlib
import math
import os
from typing import Any, NamedTuple

from xcompat._diff.archives import Archive, compare_archives, read_archive
from xcompat._diff.checkpoints import Comparison, compare_leaves, leaves_of
from xcompat._diff.compare import Difference as Difference
from xcompat._diff.leaves import Leaf
from xcompat._util.text import counted, inline
from xcompat.errors import Exit, NotACheckpoint, UsageError
from xcompat.formats.folders.artifact import artifact_at
from xcompat.formats.io import paths
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.judging import naming
from xcompat.reason_codes import ReasonCode
from xcompat.settings import Path

_LISTED = 20


class Diff(NamedTuple):
    """How two checkpoints differ. `str()` gives the text that the command prints."""

    differences: tuple[Difference, ...]
    compared: int
    """The number of keys that both have."""
    keys_only: bool = False
    hint: str = ""
    """How the keys of one differ from those of the other, if `convert` can mend that."""
    not_compared: tuple[str, ...] = ()
    """The files of folders or archives whose content was not compared."""

    @property
    def equal(self) -> bool:
        return not self.differences

    @property
    def exit_code(self) -> Exit:
        return Exit.OK if self.equal else Exit.FAILS

    def to_json(self) -> dict[str, Any]:
        # JSON has no infinity.
        rows = [
            {**row._asdict(), "largest": "inf" if row.largest == math.inf else row.largest}
            for row in self.differences
        ]
        return {
            "equal": self.equal,
            **self._asdict(),
            "differences": rows,
            "not_compared": list(self.not_compared),
        }

    def text(self, limit: int | None = _LISTED) -> str:
        """Format at most `limit` differences of each kind, the hint and a summary."""
        lines: list[str] = []
        for kind in ("removed", "added", "shape", "dtype", "values"):
            rows = sorted(
                (row for row in self.differences if row.kind == kind), key=lambda row: -(row.largest or 0)
            )
            lines += map(str, rows[:limit])
            lines += [f"{kind:<8} and {len(rows[limit:]):,} more (--all)"] if limit and rows[limit:] else []
        lines += [inline(f"hint: {self.hint}")] if self.hint else []
        if self.not_compared:
            more = (
                f" and {len(self.not_compared[limit:]):,} more (--all)"
                if limit and self.not_compared[limit:]
                else ""
            )
            lines.append(inline(f"not compared: {', '.join(self.not_compared[:limit])}{more}"))
        outcome = "equal" if self.equal else counted(len(self.differences), "difference")
        scope = "; values were not compared" if self.keys_only else ""
        return "\n".join([*lines, f"{outcome}, with {counted(self.compared, 'key')} in common{scope}"])

    def __str__(self) -> str:
        return self.text()


def diff(first: Path, second: Path, *, keys_only: bool = False) -> Diff:
    """Compare two files, folders or URLs. Nothing that they name is imported or called.

    Nested keys are joined with dots, and a pickled model counts as its state dict. `keys_only` compares keys,
    shapes and dtypes, and reads no values. Raises `NotACheckpoint` if one of them is damaged.
    """
    if not all(isinstance(path, (str, os.PathLike)) for path in (first, second)):
        raise UsageError("diff takes two paths", "save each object to a file, and pass the files' paths")
    names = os.fsdecode(first), os.fsdecode(second)
    with paths.reading(), contextlib.ExitStack() as stack, reading_large_graph():
        if all(map(paths.is_folder, names)):
            from xcompat._diff.folders import compare_folders

            found, not_compared = compare_folders(*names, keys_only)
        else:
            comparison, not_compared = _compare_two(names, keys_only, stack)
            found = [comparison]
    return Diff(
        tuple(difference for item in found for difference in item.differences),
        sum(item.compared for item in found),
        keys_only,
        next((item.hint for item in found if item.hint), ""),
        tuple(not_compared),
    )


def _compare_two(
    names: tuple[str, str], keys_only: bool, stack: contextlib.ExitStack
) -> tuple[Comparison, list[str]]:
    """Compare two archives whole. Of anything else, compare the models, and list the members beside them."""
    first, second = (_read(name, stack) for name in names)
    if isinstance(first, Archive) and isinstance(second, Archive):
        return compare_archives(first, second, keys_only)
    (ours, our_rest), (theirs, their_rest) = (
        one.model() if isinstance(one, Archive) else (one, []) for one in (first, second)
    )
    shown = paths.shown(names[0]), paths.shown(names[1])
    return compare_leaves(shown, ours, theirs, keys_only), [*our_rest, *their_rest]


def _read(path: str, stack: contextlib.ExitStack) -> dict[str, Leaf] | Archive:
    """Read a checkpoint, an archive of them, or the weights that a folder's loader takes."""
    if not paths.exists(path):
        raise UsageError(f"there is no file or folder {path!r}", "check the path")
    try:
        checkpoint = artifact_at(path).open(stack)
    except NotACheckpoint as error:
        may_be_archive = error.code in (ReasonCode.WRAPPED, ReasonCode.UNRECOGNIZED) and paths.is_file(path)
        archive = read_archive(path, stack) if may_be_archive else None
        if archive:
            return archive
        raise naming(path, error) from None
    if checkpoint.format.is_exported:
        fix = "take its weights out with `xcompat convert --weights`, and compare those"
        raise UsageError(f"{path} is an exported model, whose program diff cannot compare", fix)
    return leaves_of(checkpoint)
