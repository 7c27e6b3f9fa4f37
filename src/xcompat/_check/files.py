"""Checks the files at some paths, and the others that they call for."""

from __future__ import annotations

import functools
import os
from typing import Callable, Sequence

from xcompat._check.check_file import FileChecker
from xcompat._check.discovery import (
    find_files,
    glob_matcher,
    other_framework,
    reword_if_temporary,
    should_be_a_checkpoint,
)
from xcompat._check.results import FileResult, Skipped
from xcompat._util.parallel import in_parallel
from xcompat.config import Config
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.formats.folders.release import Release
from xcompat.formats.io.paths import is_url
from xcompat.formats.loaders import Loader
from xcompat.reason_codes import ReasonCode

_MANY_FILES = 32
_MANY_BYTES = 2 << 20


def check_files(
    checker: FileChecker,
    named: list[str],
    exclude: Sequence[str],
    settings: Config,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[list[FileResult], list[Skipped]]:
    """Check the files at the `named` paths, and the others that they call for."""
    found = find_files(named)
    bases = [os.curdir, *([str(settings.path.parent)] if settings.path else ())]
    is_excluded = glob_matcher([*exclude, *settings.skip], named, bases)
    is_trusted = glob_matcher(settings.trusted, named, bases)
    release = Release([path for path in found if not is_excluded(path)], named)

    def check_one(path: str) -> FileResult | Skipped | None:
        is_wanted = found.get(path) or path in release.parts
        if is_excluded(path):
            return Skipped(path, ReasonCode.EXCLUDED, "it matches --exclude, or `skip` in the config")
        if path in release.broken:
            return checker.unreadable(path, release.broken[path])
        if not is_wanted and other_framework(path):
            code = ReasonCode.ONNX if other_framework(path) == "ONNX" else ReasonCode.OTHER_FRAMEWORK
            return Skipped(path, code, f"it is a file of {other_framework(path)}")
        if path in release.indexes:
            return None
        loader = release.loader_of(path)
        loader = Loader.TRUSTED if is_trusted(path) and not loader.is_distributed else loader
        try:
            return checker.check(path, release.parts.get(path), loader)
        except (NotACheckpoint, LimitError) as raised:
            error = reword_if_temporary(path, raised)
            if is_wanted or loader.is_distributed or should_be_a_checkpoint(path, error.code):
                return checker.unreadable(path, error)
            return Skipped(path, error.code, error.cause)

    everything = list({**found, **release.broken, **release.parts})
    jobs = [functools.partial(check_one, path) for path in everything]
    results = []
    for result in in_parallel(jobs) if _is_worth_workers(everything) else (job() for job in jobs):
        results.append(result)
        if progress:
            progress(len(results), len(jobs))
    files = [result for result in results if isinstance(result, FileResult)]
    skipped = [result for result in results if isinstance(result, Skipped)]
    if not files:
        raise _nothing_found(named, skipped)
    return [file._replace(is_named=found.get(file.path, False)) for file in files], skipped


def _is_worth_workers(files: list[str]) -> bool:
    """Whether there is enough to do beside the largest file. Connections cannot be shared with a worker."""
    if any(map(is_url, files)):
        return False
    sizes = sorted(os.path.getsize(path) for path in files if os.path.isfile(path))
    return len(sizes) >= _MANY_FILES or sum(sizes[:-1]) >= _MANY_BYTES


def _nothing_found(named: list[str], skipped: list[Skipped]) -> UsageError:
    cause = f"there is no checkpoint in {', '.join(named)}" if named else "no path was given"
    ordinary = {ReasonCode.UNRECOGNIZED, ReasonCode.EMPTY, ReasonCode.WEB_PAGE}
    others = sorted({item.code for item in skipped} - ordinary)
    if others:
        cause += f", only files of other kinds ({', '.join(others)})"
    return UsageError(cause, "name checkpoints, safetensors files or exported models, or their folder")
