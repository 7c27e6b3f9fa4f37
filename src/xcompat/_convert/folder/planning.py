"""Plans a folder's conversion. Each input is converted, copied, or left out by name. Nothing is written."""

from __future__ import annotations

import collections
import contextlib
import functools
import os
from typing import TYPE_CHECKING, Callable, Iterable, Mapping, NamedTuple, Sequence

from xcompat._convert.distributed_metadata import plan_metadata
from xcompat._convert.folder.jobs import Job, jobs_for
from xcompat._convert.folder.leaving_out import left_out
from xcompat._convert.one_model import Input, Output, plan_model
from xcompat._convert.plan.goal import Goal
from xcompat._convert.request import Request
from xcompat._convert.results import Conversion, Refused, combined, list_reasons
from xcompat._util.text import inline
from xcompat.engine.findings import Answer, Severity
from xcompat.errors import CannotConvert, LimitError, ReadFailed, UsageError
from xcompat.formats.folders.artifact import Artifact
from xcompat.formats.folders.carrying import Carrying, Stays
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob
from xcompat.judging import matching
from xcompat.reason_codes import ReasonCode
from xcompat.results import FileResult
from xcompat.settings import Settings

if TYPE_CHECKING:
    from xcompat._convert.folder.models import ModelRepairs
    from xcompat.model_folders.judge import FolderJudge

_DEEPEST = 200
_LISTED = 20


class NewFile(NamedTuple):
    """One file of the output."""

    content: Blob | str
    """Its planned bytes, or the path of the file that it is a copy of."""
    sources: tuple[str, ...]
    """The inputs that it is made from."""


class FolderPlan(NamedTuple):
    """All that a folder's conversion will write and report. Each key is a path within the output."""

    files: dict[str, NewFile]
    folders: dict[str, str]
    """The input that each stands for. It comes after the folder that holds it."""
    links: dict[str, str]
    """The folder of the output that each leads to."""
    unread: set[str]
    """The files that are copied without being read."""
    result: Conversion
    """It lacks the verdicts on model folders, which `with_models` adds."""
    models: ModelRepairs | None = None


def model_repairs(
    judge: FolderJudge | None, release: Release, stack: contextlib.ExitStack
) -> ModelRepairs | None:
    """Return the planner for the release's model folders, if it has any."""
    if judge is None:
        return None
    from xcompat._convert.folder.models import ModelRepairs

    return ModelRepairs(judge, release, stack)


def with_models(plan: FolderPlan, goal: Goal, draft: str | None = None) -> Conversion:
    """Return the result with the verdicts on its model folders: as planned, or as written in `draft`."""
    found = plan.models.verdicts(goal, draft) if plan.models else ()
    return combined([plan.result, *(Conversion(True, "", None, 0, each) for each in found)], goal.open_ranges)


def plan_folder(
    release: Release,
    judged: Sequence[FileResult],
    settings: Settings,
    goal: Goal,
    request: Request,
    opened: Callable[[Artifact], Input],
    models: ModelRepairs | None = None,
) -> FolderPlan:
    """Plan the output for one folder, whose files are whole. Raises `Refused` if it misses the goal."""
    (tree,) = release.trees
    within = functools.partial(paths.relative, folder=tree.top)
    if any(within(folder).count(os.sep) >= _DEEPEST for folder in tree.folders):
        raise LimitError(f"{tree.top} has folders more than {_DEEPEST} deep", "convert a folder further down")
    names = [str(target) for target in goal.targets]
    checked = {
        file.path: file._replace(targets={name: file.targets[name] for name in names}) for file in judged
    }
    carrying = Carrying(release, checked, matching(settings.exclude, [tree.top], settings))
    stays = carrying.stays
    behind = _left_out(carrying, checked, within, goal)
    files: dict[str, NewFile] = {}
    results: list[Conversion] = []
    replaced: set[str] = set()
    if models:
        rewritten = models.plan(goal, request, stays.__contains__)
        files.update((name, NewFile(*file)) for name, file in rewritten.files.items())
        results += rewritten.results
        replaced.update(path for path in tree.files if within(path) in rewritten.replaced)
    checked = {path: file for path, file in checked.items() if path not in stays and path not in replaced}
    opened = functools.lru_cache(maxsize=None)(opened)
    jobs, notes = jobs_for(release, checked, request, opened)

    for job in jobs:
        output = _planned(job, release, goal, opened)
        folder = os.path.dirname(within(job.artifact.path))
        for name, content in output.files.items():
            _add(files, os.path.join(folder, name), NewFile(content, job.artifact.files))
        results.append(_placed(output.result, within(job.artifact.path)))
        results += (_lacking(checked[path]) for path in job.artifact.files if path in checked)
        if job.name != job.artifact.name:
            notes.append(
                f"{within(job.artifact.path)} becomes {os.path.join(folder, list(output.files)[-1])}"
            )
    converted = replaced.union(*(job.artifact.files for job in jobs))
    copied = [path for path in tree.files if path not in converted and path not in stays]
    for path in copied:
        _add(files, within(path), NewFile(path, (path,)))
        results.append(_placed(_as_it_is(path, checked.get(path)), within(path)))

    folders = {within(path): path for path in tree.folders if path not in stays}
    links = {within(path): within(target) for path, target in tree.aliases.items() if path not in stays}
    for name in files.keys() & {*folders, *links}:
        raise _collision(name, files[name].sources[0], "a folder")
    unread = [within(path) for path in copied if release.is_skipped(path)]
    if unread:
        notes.append(f"copied without being checked, as `skip` in the config says: {_listed(unread)}")
    result = combined([*results, behind._replace(notes=(*notes, *behind.notes))], goal.open_ranges)
    return FolderPlan(
        files, folders, links, set(unread), result._replace(container="folder", protocol=None), models
    )


def _planned(job: Job, release: Release, goal: Goal, opened: Callable[[Artifact], Input]) -> Output:
    path = job.artifact.path
    goal = goal._replace(loader=job.artifact.loader)
    try:
        if job.artifact.loader.is_distributed:
            return plan_metadata(path, goal)
        return plan_model(opened(job.artifact), job.name, goal, job.request)
    except (CannotConvert, UsageError) as error:
        if paths.shown(path) not in error.cause and not isinstance(error, ReadFailed):
            error.cause = f"{inline(paths.shown(path))}: {error.cause}"
        raise


def _lacking(file: FileResult) -> Conversion:
    """Keep the doubt about ranks that are not in the folder. A job's verdicts are on its own file alone."""
    verdicts = {}
    for name, verdict in file.targets.items():
        reasons = tuple(item for item in verdict.obstacles if item.code == ReasonCode.MISSING_FILE)
        verdicts[name] = verdict._replace(reasons=reasons, assumptions=(), conditions=())
    return Conversion(True, "", None, 0, verdicts)


def _add(files: dict[str, NewFile], name: str, file: NewFile) -> None:
    if files.setdefault(name, file) is not file:
        raise _collision(name, files[name].sources[0], file.sources[0])


def _collision(name: str, first: str, second: str) -> Refused:
    return Refused(
        inline(f"{first} and {second} would both be written as {name}"), "rename or --exclude one of them"
    )


def _as_it_is(path: str, file: FileResult | None) -> Conversion:
    """Describe a file that is copied. Raises `Refused` if it fails on a target, as nothing can repair it."""
    verdicts = dict(file.targets) if file else {}
    if file and file.verdict is Answer.FAILS:
        lines = [
            f"{path} cannot be converted for {', '.join(verdicts)}",
            *list_reasons(verdicts, Severity.FAILS),
        ]
        error = Refused(
            "\n".join(map(inline, lines)),
            "leave it out with --exclude, or copy it unchecked with `skip` in the config",
        )
        error.verdicts = verdicts
        raise error
    return Conversion(True, "", None, paths.size(path), verdicts)


def _left_out(
    carrying: Carrying, checked: Mapping[str, FileResult], within: Callable[[str], str], goal: Goal
) -> Conversion:
    """Name all that stays behind, or comes from outside. Checkpoints stay behind only with consent."""
    stays = carrying.stays
    outermost = collections.defaultdict(list)
    for path, cause in stays.items():
        if paths.folder_of(path) not in stays:
            outermost[cause].append(within(path))
    notes = tuple(f"left out, as {cause.value}: {_listed(found)}" for cause, found in outermost.items())
    if carrying.followed:
        notes += (
            f"taken from outside the folder, through a link: {_listed(map(within, carrying.followed))}",
        )
    lost = [within(path) for path in checked if stays.get(path, Stays.EXCLUDED) is not Stays.EXCLUDED]
    why = "it lies behind a link that leaves the folder"
    return left_out(lost, why, "put a copy in place of the link", goal)._replace(notes=notes)


def _listed(found: Iterable[str]) -> str:
    return ", ".join(sorted(found))


def _placed(result: Conversion, name: str) -> Conversion:
    """Put a file's name before the places in its result."""
    verdicts = {
        target: verdict._replace(
            reasons=tuple(item._replace(place=_in_file(name, item.place)) for item in verdict.reasons)
        )
        for target, verdict in result.verdicts.items()
    }
    changes = tuple(change._replace(place=_in_file(name, change.place)) for change in result.changes)
    return result._replace(verdicts=verdicts, changes=changes)


def _in_file(name: str, place: str) -> str:
    return f"{name}:{place}" if place[:1].isalnum() else name + place
