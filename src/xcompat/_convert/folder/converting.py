"""Judges a folder, plans its conversion, and writes it."""

from __future__ import annotations

import contextlib
import os

from xcompat._convert.folder.planning import FolderPlan, model_repairs, plan_folder, with_models
from xcompat._convert.folder.writing import Entry, write_entries
from xcompat._convert.one_model import Input
from xcompat._convert.plan.goal import Goal
from xcompat._convert.request import Request
from xcompat._convert.results import Conversion, Refused
from xcompat._util.nesting import lies_in
from xcompat._util.new_folder import new_folder, require_unused
from xcompat._util.permissions import mode_for
from xcompat._util.text import inline
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Mismatch
from xcompat.formats.io.pins import changed
from xcompat.judging import judge_release, matching, nothing_found, release_at
from xcompat.settings import Settings


def convert_folder(
    source: str,
    destination: str,
    settings: Settings,
    goal: Goal,
    request: Request,
    stack: contextlib.ExitStack,
) -> Conversion:
    """Write the folder `destination`, with the same layout as `source`. `stack` closes the inputs."""
    if not paths.is_url(source) and lies_in(destination, source):
        raise UsageError(
            f"{destination} lies in the folder that is being converted", "name a new folder beside it"
        )
    if request.salvage:
        raise UsageError("--salvage takes one file, and not a folder", "salvage each damaged file by itself")
    require_unused(destination)
    release = release_at([source], settings)
    files, skipped = judge_release(release, settings, must_be_whole=True)
    if not files:
        raise nothing_found([source], skipped)
    judge = None
    if release.model_folders():
        from xcompat.model_folders.judge import FolderJudge

        judge = stack.enter_context(
            FolderJudge(settings, release, matching(settings.exclude, [source], settings))
        )
    plan = plan_folder(
        release,
        files,
        settings,
        goal,
        request,
        lambda artifact: Input(paths.shown(artifact.path), artifact.open(stack)),
        model_repairs(judge, release, stack),
    )
    if request.dry_run:
        return with_models(plan, goal)
    with new_folder(destination, mode_for([source], os.path.dirname(destination), 0o777) | 0o700) as draft:
        try:
            _write(plan, draft, request)
        except Mismatch:  # Every checksum was right when the folder was judged.
            raise changed(source) from None
        _require_whole(draft, plan)
        result = with_models(plan, goal, draft)
    return result._replace(files=tuple(os.path.join(destination, name) for name in sorted(plan.files)))


def _write(plan: FolderPlan, draft: str, request: Request) -> None:
    for name, source in plan.folders.items():
        os.mkdir(os.path.join(draft, name), mode_for([source], draft, 0o777) | 0o700)
    entries = {}
    for name, file in plan.files.items():
        if isinstance(file.content, str):  # A script that is copied stays executable.
            entries[name] = Entry(
                file.content, paths.size(file.content), mode_for(file.sources, draft, _most(file.content))
            )
        else:
            entries[name] = Entry(file.content, file.content.size, mode_for(file.sources, draft))
    write_entries(entries, draft, request.progress)
    for name, target in plan.links.items():
        link = os.path.join(draft, name)
        os.symlink(
            os.path.relpath(os.path.join(draft, target), os.path.dirname(link)),
            link,
            target_is_directory=True,
        )


def _most(path: str) -> int:
    return 0o666 if paths.is_url(path) else 0o777


def _require_whole(draft: str, plan: FolderPlan) -> None:
    """Refuse an output that lacks a file which another calls for, as it can when files were left out."""
    output = Release([draft], is_skipped=lambda path: paths.relative(path, draft) in plan.unread)
    for path in output.files:
        try:
            if not output.is_skipped(path):
                output.require_whole(path)
        except (NotACheckpoint, LimitError) as error:
            cause = f"the output would not load: {paths.relative(path, draft)}: {error.cause}"
            raise Refused(inline(cause), "leave out all of a model's files, or none of them") from None
