"""Finds the `convert` commands that repair what `check` found. Each is planned before it is suggested."""

from __future__ import annotations

import itertools
import os
from typing import Iterator, NamedTuple, Sequence

from xcompat._check.check_file import DISTRIBUTED_KIND
from xcompat._check.results import FileResult
from xcompat._convert.one_model import convert_model
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.user_edits import UserEdits
from xcompat._convert.request import Request
from xcompat._convert.results import Conversion, Refused
from xcompat._convert.whole_folder import convert_folder
from xcompat._gate.options import Options
from xcompat._util.shell import command_line
from xcompat.engine.findings import Answer
from xcompat.errors import XcompatError
from xcompat.evidence.basis import select
from xcompat.formats.io import paths
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason
from xcompat.targets.names import Target
from xcompat.targets.runs import as_ranges

_MOST_COMMANDS = 2
"""For one input. Targets that cannot share an output get one each."""


class Fix(NamedTuple):
    """A command that is known to write its output."""

    command: str
    targets: tuple[str, ...]
    losses: tuple[str, ...]
    is_complete: bool
    """Whether the output is `ok` on all those targets. If not, something stays `unknown`."""


class Repair(NamedTuple):
    files: list[FileResult]
    fixes: list[Fix]


def plan_fixes(checked: Sequence[FileResult], options: Options) -> dict[str, Repair]:
    """Plan the commands for each file or folder that has something repairable, by its path."""
    fixer = _Fixer(*options)
    by_source: dict[str, list[FileResult]] = {}
    for file in checked:
        by_source.setdefault(fixer.source_of(file), []).append(file)
    return {
        source: Repair(files, list(fixer.fixes(source, files)))
        for source, files in by_source.items()
        if _is_repairable(files, options.scope.targets)
    }


class _Fixer(Options):
    def source_of(self, file: FileResult) -> str:
        """Return what to convert for a file: itself, or the folder in which other files depend on it."""
        is_shard = file.kind == "safetensors" and "-of-" in os.path.basename(file.path)
        if file.is_named and not is_shard and file.kind != DISTRIBUTED_KIND:
            return file.path
        folders = (name for name in self.named if paths.is_folder(name))
        inside = (name for name in folders if paths.canonical(file.path).startswith(_as_folder(name)))
        return next(inside, os.path.dirname(file.path) or os.curdir)

    def fixes(self, source: str, files: Sequence[FileResult]) -> Iterator[Fix]:
        """Yield the commands for one source. There is none for the targets that no output can satisfy."""
        left = list(self.scope.targets)
        for number in range(_MOST_COMMANDS):
            targets, output = left, _unused_name(source, files, number)
            while _is_repairable(files, targets):
                try:
                    fix = self._planned(source, output, targets, files)
                except Refused as error:
                    failing = {name for name, item in error.verdicts.items() if item.answer is Answer.FAILS}
                    targets = [target for target in targets if str(target) not in failing] if failing else []
                except XcompatError:
                    return
                else:
                    yield from filter(None, [fix])
                    break
            left = [target for target in left if target not in targets] if targets else []

    def _planned(
        self, source: str, output: str, targets: list[Target], files: Sequence[FileResult]
    ) -> Fix | None:
        """Plan without loss first. Raises `Refused` if no loss would help."""
        reasons = _obstacles(files, targets)
        is_plain = any(item.code == ReasonCode.WEIGHTS_ONLY and "--plain" in item.fix for item in reasons)
        goal = Goal(tuple(targets), self.scope.evidence, self.scope.provides, finds_alternatives=False)
        goal = goal._replace(allowed=frozenset([ReasonCode.DROPPED] * is_plain))
        request = Request(UserEdits(None, None, self.byteorder), plain=is_plain, dry_run=True)
        try:
            result = _dry_run(source, output, goal, request)
        except Refused as error:
            if any(item.answer is Answer.FAILS for item in error.verdicts.values()):
                raise
            result = None
        if result is None or result.copied:
            goal = goal._replace(allow_loss=True)
            result = _dry_run(source, output, goal, request)
        if result.copied:
            return None
        names = tuple(map(str, targets))
        is_same = (
            any(item.installation for item in targets) or select(as_ranges(names), goal.evidence) == targets
        )
        words = ["xcompat", "convert", _as_argument(source), _as_argument(output), "--targets"]
        words += [as_ranges(names) if is_same else ",".join(names), *self.flags]
        words += ["--plain"] * is_plain + ["--allow-loss"] * goal.allow_loss
        losses = tuple(dict.fromkeys(change.loss for change in result.losses))
        return Fix(command_line(words), names, losses, result.ok)


def _dry_run(source: str, output: str, goal: Goal, request: Request) -> Conversion:
    if paths.is_folder(source):
        return convert_folder(source, output, goal, request, quick=True)
    return convert_model(source, output, goal, request)


def _obstacles(files: Sequence[FileResult], targets: Sequence[Target]) -> Iterator[Reason]:
    return (item for file in files for target in targets for item in file.targets[str(target)].obstacles)


def _is_repairable(files: Sequence[FileResult], targets: Sequence[Target]) -> bool:
    return any(item.convertible or "--plain" in item.fix for item in _obstacles(files, targets))


def _unused_name(source: str, files: Sequence[FileResult], skipped: int) -> str:
    """Name an output beside the source, where nothing is yet. That of a URL is in the working folder."""
    local = source.rstrip("/").rpartition("/")[2] if paths.is_url(source) else os.path.normpath(source)
    if paths.is_folder(source):
        is_dots = os.path.basename(local) in ("", os.curdir, os.pardir)
        stem, suffix = f"{os.path.abspath(local) if is_dots else local}-portable", ""
    else:
        stem, suffix = os.path.splitext(local)
        stem, suffix = f"{stem}.portable", ".pt" if files[0].kind == "safetensors" else suffix
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in itertools.count(1))
    return next(itertools.islice(itertools.filterfalse(os.path.lexists, names), skipped, None))


def _as_folder(path: str) -> str:
    return paths.join(paths.canonical(path), "")


def _as_argument(path: str) -> str:
    return os.path.join(os.curdir, path) if path.startswith("-") else path
