"""Finds the `convert` commands that repair what `check` found. Each is planned before it is suggested."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
from typing import TYPE_CHECKING, Callable, Iterator, Sequence

from xcompat._check.text import Fix, Repair
from xcompat._convert.one_model import Input, plan_model
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.user_edits import UserEdits
from xcompat._convert.request import Request
from xcompat._convert.results import LOST_WEIGHTS, Conversion, Refused
from xcompat._util.shell import command_line
from xcompat.engine.findings import Answer, Remedy, Severity
from xcompat.errors import ReadFailed, XcompatError
from xcompat.evidence.basis import select
from xcompat.formats.abridged import abridged
from xcompat.formats.folders import model_folders, names
from xcompat.formats.folders.artifact import Artifact, Spread, sharded_in
from xcompat.formats.folders.release import Release, loader_of
from xcompat.formats.io import paths
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.judging import judge_release, release_at
from xcompat.reason_codes import ReasonCode
from xcompat.results import ARCHIVE_KIND, FileResult, Reason
from xcompat.settings import Settings
from xcompat.targets.names import Target
from xcompat.targets.runs import as_ranges

if TYPE_CHECKING:
    from xcompat.model_folders.judge import FolderJudge

_MOST_COMMANDS = 2
"""For one input. Targets that cannot share an output get one each."""

_MOST_EXPORTS = 3
_NEED_A_JOIN = (ReasonCode.DTENSOR, ReasonCode.DISTRIBUTED_FORMAT)
_NOT_WHOLE = (ReasonCode.MISSING_FILE, ReasonCode.SHARD_MISMATCH)
_EXAMPLE = "SHAPE is that of an input, as in 1x3x224x224. This runs the file, and needs the extra `lab`"

DryRun = Callable[[str, Goal, Request], Conversion]
"""Plans the conversion of one input to the output with this path."""


def repairs_of_file(
    release: Release, file: FileResult, checkpoint: Checkpoint, settings: Settings
) -> Iterator[Repair]:
    """Plan for a file that the user named, on its open model. A shard is left to `repairs_of_groups`."""
    if file.path not in release.parts and _is_repairable([file], settings.targets):
        dry_run = functools.partial(_dry_run_of_model, release, Input(file.path, abridged(checkpoint)))
        yield _repair(file.path, [file], dry_run, settings)


def repairs_of_groups(
    release: Release, files: Sequence[FileResult], settings: Settings, judge: FolderJudge | None
) -> Iterator[Repair]:
    """Plan for each folder that the user named, and for each checkpoint of several files outside them."""
    left = {file.path: file for file in files if file.path not in release.named or file.path in release.parts}
    for tree in release.trees:
        top = paths.join(paths.canonical(tree.top), "")
        inside = [
            left.pop(path) for path in list(left) if paths.join(paths.canonical(path), "").startswith(top)
        ]
        join = _join(release, tree.top, inside, settings)
        if join:
            yield join
        elif _is_repairable(inside, settings.targets):
            is_all = len(release.trees) == 1 and not release.named
            whole = _repair_of_folder(tree.top, inside, settings, release if is_all else None, judge)
            # One model that cannot be repaired must not hide the commands for those beside it.
            models = [
                _repair_of_folder(file.path, [file], settings, None, judge)
                for file in ([] if whole.fixes else inside)
                if file.kind == model_folders.KIND
                and file.path != tree.top
                and _is_repairable([file], settings.targets)
            ]
            yield from models or [whole]
    by_path = {file.path: file for file in files}
    for artifact in release.artifacts():
        own = [by_path[path] for path in artifact.files if path in by_path]
        is_in_a_tree = any(
            path not in left and path not in release.named for path in (file.path for file in own)
        )
        if artifact.spread is Spread.ONE_FILE or is_in_a_tree or not _is_repairable(own, settings.targets):
            continue
        if artifact.spread is Spread.DISTRIBUTED:
            yield _repair_of_folder(artifact.path, own, settings, None, None)
            continue
        with contextlib.ExitStack() as stack, reading_large_graph():
            opened = _opener(stack)
            yield _repair(
                artifact.path,
                own,
                lambda *plan, artifact=artifact, opened=opened: _dry_run_of_model(
                    release, opened(artifact), *plan
                ),
                settings,
            )


def exports(files: Sequence[FileResult], settings: Settings) -> list[Repair]:
    """Write the commands that export TorchScript. Planning one would run the file, so none is planned."""
    found: list[Repair] = []
    flags = [flag for flag in settings.flags if not flag.startswith("--exclude")]
    for file in files:
        targets = [
            target
            for target in settings.targets
            for item in _obstacles([file], [target])
            if (item.code, item.severity) == (ReasonCode.NO_TORCHSCRIPT, Severity.FAILS)
        ]
        if targets and file.kind != ARCHIVE_KIND and len(found) < _MOST_EXPORTS:
            output = next(_unused_outputs(file.path, ".pt2"))
            command = _command(file.path, output, targets, settings, [*flags, "--example", "SHAPE"])
            fix = Fix(command, tuple(map(str, targets)), (), True, _EXAMPLE, is_template=True)
            found.append(Repair(paths.shown(file.path), frozenset([paths.shown(file.path)]), (fix,)))
    return found


def _join(release: Release, top: str, files: Sequence[FileResult], settings: Settings) -> Repair | None:
    """Plan to join a sharded checkpoint, if a target cannot read it in parts."""
    is_needed = any(item.code in _NEED_A_JOIN for item in _obstacles(files, settings.targets))
    sharded = sharded_in(top) if is_needed and not settings.exclude else None
    if sharded is None:
        return None
    with contextlib.ExitStack() as stack, reading_large_graph():
        opened = _opener(stack)
        fixes = _fixes(top, None, lambda *plan: _dry_run_of_model(release, opened(sharded), *plan), settings)
    return (
        Repair(paths.shown(top), frozenset(map(paths.shown, sharded.files)), fixes, True) if fixes else None
    )


def _repair_of_folder(
    top: str,
    files: Sequence[FileResult],
    settings: Settings,
    judged: Release | None,
    judge: FolderJudge | None,
) -> Repair:
    """Plan a folder's conversion. Unless `judged` is the release of exactly this folder, it is read again."""
    from xcompat._convert.folder.planning import model_repairs, plan_folder, with_models

    @functools.lru_cache(maxsize=None)
    def whole() -> tuple[Release, Sequence[FileResult]]:
        if judged:
            return judged, [file for file in files if file.kind != model_folders.KIND]
        release = release_at([top], settings)
        return release, judge_release(release, settings._replace(quick=True))[0]

    def dry_run(output: str, goal: Goal, request: Request) -> Conversion:
        release, checked = whole()
        is_whole = not any(
            item.code in _NOT_WHOLE and item.severity is Severity.FAILS
            for item in _obstacles(checked, settings.targets)
        )
        if not is_whole or any(file.kind is None for file in checked):
            raise Refused("the folder is not whole")
        models = model_repairs(judge, release, stack)
        return with_models(plan_folder(release, checked, settings, goal, request, opened, models), goal)

    with contextlib.ExitStack() as stack, reading_large_graph():
        opened = _opener(stack)
        return _repair(top, files, dry_run, settings)


def _opener(stack: contextlib.ExitStack) -> Callable[[Artifact], Input]:
    """Return a function that opens each artifact once, as a small stand-in."""
    return functools.lru_cache(maxsize=None)(
        lambda artifact: Input(artifact.path, abridged(artifact.open(stack)))
    )


def _dry_run_of_model(
    release: Release, model: Input, output: str, goal: Goal, request: Request
) -> Conversion:
    goal = goal._replace(loader=loader_of(output, release.listings, release.is_trusted))
    return plan_model(model, paths.name_of(output), goal, request).result


def _repair(source: str, files: Sequence[FileResult], dry_run: DryRun, settings: Settings) -> Repair:
    fixes = _fixes(source, files, dry_run, settings)
    return Repair(paths.shown(source), frozenset(paths.shown(file.path) for file in files), fixes)


def _fixes(
    source: str, files: Sequence[FileResult] | None, dry_run: DryRun, settings: Settings
) -> tuple[Fix, ...]:
    """Plan the commands for one source. There is none for the targets that no output can satisfy.

    `files` is None for a folder that is joined, since the verdicts on its files say nothing of the whole.
    """
    fixes: list[Fix] = []
    left = list(settings.targets)
    outputs = list(itertools.islice(_unused_outputs(source, ".pt" if files is None else ""), _MOST_COMMANDS))
    for _ in range(_MOST_COMMANDS):
        targets, output = left, outputs[len(fixes)]
        while targets and (files is None or _is_repairable(files, targets)):
            try:
                fix = _planned(source, output, targets, files or (), dry_run, settings)
            except Refused as error:
                failing = {
                    name for name, verdict in error.verdicts.items() if verdict.verdict is Answer.FAILS
                }
                targets = [target for target in targets if str(target) not in failing] if failing else []
            except ReadFailed:
                raise
            except XcompatError:
                targets = []
            else:
                fixes += [fix] if fix else []
                break
        left = [target for target in left if target not in targets] if targets else []
    return tuple(fixes)


def _planned(
    source: str,
    output: str,
    targets: list[Target],
    files: Sequence[FileResult],
    dry_run: DryRun,
    settings: Settings,
) -> Fix | None:
    """Plan without loss first. Return None if nothing helps but to drop weights, which is never suggested.

    Raises `Refused` if no loss would help.
    """
    is_plain = any(item.remedy is Remedy.PLAIN for item in _obstacles(files, targets))
    request = Request(UserEdits(None, None, settings.byteorder), plain=is_plain, dry_run=True)
    goal = Goal.of(settings)._replace(targets=tuple(targets), finds_alternatives=False)
    flags = list(settings.flags)
    if is_plain:
        goal = goal._replace(allowed=frozenset([ReasonCode.DROPPED]))
        flags.append(Remedy.PLAIN.value)
    result, remark = None, ""
    try:
        result = dry_run(output, goal, request)
    except Refused as error:
        if any(verdict.verdict is Answer.FAILS for verdict in error.verdicts.values()):
            raise
        # The loss may be only a doubt about the optimizer's class, which the user can settle.
        classes = {item.unless for verdict in error.verdicts.values() for item in verdict.obstacles}
        likely = [name for name in classes if name.rpartition(".")[0] == "torch.optim"]
        if len(likely) == 1 and not any(flag.startswith("--optimizer") for flag in flags):
            name = likely[0].rpartition(".")[2]
            goal = goal._replace(provides=(*goal.provides, *likely))
            flags += ["--optimizer", name]
            remark = f"if the target resumes the optimizer with {name}. Check the output with that option too"
            with contextlib.suppress(Refused):
                result = dry_run(output, goal, request)
    if result is None or result.copied:
        result = dry_run(output, goal._replace(allow_loss=True), request)
        flags.append("--allow-loss")
    if result.copied or any(change.code in LOST_WEIGHTS for change in result.losses):
        return None
    losses = tuple(dict.fromkeys(change.loss for change in result.losses))
    return Fix(
        _command(source, output, targets, settings, flags),
        tuple(map(str, targets)),
        losses,
        result.ok,
        remark,
    )


def _command(source: str, output: str, targets: list[Target], settings: Settings, flags: list[str]) -> str:
    words = ["xcompat", "convert", _as_argument(paths.shown(source)), _as_argument(output)]
    return command_line([*words, "--targets", _as_option(targets, settings), *flags])


def _obstacles(files: Sequence[FileResult], targets: Sequence[Target]) -> Iterator[Reason]:
    return (item for file in files for target in targets for item in file.targets[str(target)].obstacles)


def _is_repairable(files: Sequence[FileResult], targets: Sequence[Target]) -> bool:
    return any(item.convertible or item.remedy is Remedy.PLAIN for item in _obstacles(files, targets))


def _unused_outputs(source: str, other_suffix: str = "") -> Iterator[str]:
    """Yield paths beside the source, where nothing is yet. Those for a URL are in the working folder."""
    local = paths.name_of(source) if paths.is_url(source) else os.path.normpath(source)
    if paths.is_folder(source):
        is_dots = os.path.basename(local) in ("", os.curdir, os.pardir)
        stem, suffix = f"{os.path.abspath(local) if is_dots else local}-portable", ""
    else:
        folder, name = os.path.split(local)
        stem, suffix = os.path.splitext(names.whole_name(name))
        stem = os.path.join(folder, f"{stem}.portable")
        if names.is_safetensors_name(suffix):
            suffix = names.with_suffix("", is_safetensors=False)
    suffix = other_suffix or suffix
    numbered = (f"{stem}-{number}{suffix}" for number in itertools.count(2))
    return itertools.filterfalse(os.path.lexists, itertools.chain([stem + suffix], numbered))


def _as_option(targets: list[Target], settings: Settings) -> str:
    """Write the targets as ranges, if those select exactly these targets."""
    listed = tuple(map(str, targets))
    if any(item.installation for item in targets) or select(as_ranges(listed), settings.evidence) == targets:
        return as_ranges(listed)
    return ",".join(listed)


def _as_argument(path: str) -> str:
    return os.path.join(os.curdir, path) if path.startswith("-") else path
