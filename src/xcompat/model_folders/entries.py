"""Gives each model folder of a release its entry among the files that `check` reports."""

from __future__ import annotations

from typing import Sequence

from xcompat.formats.folders import model_folders, names
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.model_folders.judge import FolderJudge
from xcompat.reason_codes import ReasonCode
from xcompat.results import FileResult, Verdict


def with_folders(judge: FolderJudge, release: Release, files: Sequence[FileResult]) -> list[FileResult]:
    """Put an entry for each model folder before its first file."""
    entries = list(files)
    by_root: dict[str, list[FileResult]] = {}
    for file in files:
        folder = paths.folder_of(file.path)
        root = paths.folder_of(folder) if model_folders.is_component(folder, release.listings) else folder
        by_root.setdefault(paths.canonical(root).rstrip("/"), []).append(file)
    for root in release.model_folders():
        own = by_root.get(paths.canonical(root).rstrip("/"), [])
        loaded = [file for file in own if _is_loaded(file)]
        if not loaded:  # The user has excluded its weights.
            continue
        verdicts = {
            name: _with_obstacles(verdict, [file.targets[name] for file in loaded])
            for name, verdict in judge.check(root).items()
        }
        entry = FileResult(root, model_folders.KIND, None, verdicts, judge.loader(root))
        entries.insert(entries.index(own[0]), entry)
    return entries


def _is_loaded(file: FileResult) -> bool:
    """Whether loading the model opens this file. An optimizer's state beside it has no say."""
    name = paths.name_of(file.path)
    if file.kind is None and names.is_model_file(name):
        return True
    reasons = (reason for verdict in file.targets.values() for reason in verdict.reasons)
    return model_folders.is_weights_name(name) and all(
        item.code is not ReasonCode.SUPERSEDED for item in reasons
    )


def _with_obstacles(verdict: Verdict, of_files: Sequence[Verdict]) -> Verdict:
    """A folder is no better than the files that are loaded from it."""
    known = {(reason.code, reason.message): reason for reason in verdict.reasons}
    for other in of_files:
        known.update(((reason.code, reason.message), reason) for reason in other.obstacles)
    return verdict._replace(reasons=()).adding(*known.values())
