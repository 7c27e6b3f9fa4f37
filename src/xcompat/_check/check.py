"""`xcompat.check`: will these files load and work on these targets?"""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Callable, Iterable, Sequence

from xcompat._check.result import CheckResult
from xcompat.engine.findings import Answer, Severity
from xcompat.errors import UsageError
from xcompat.formats.folders import model_folders
from xcompat.formats.io import paths as locations
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.judging import judge_release, matching, nothing_found, release_at
from xcompat.reason_codes import ReasonCode
from xcompat.results import FileResult, Reason
from xcompat.settings import EvidenceSource, Names, Path, Settings, path_list, resolve

if TYPE_CHECKING:
    from xcompat._check.text import Repair

_INFERRED = Reason(
    ReasonCode.INFERRED,
    "no problem was found, but this target is inferred and only measured ones count",
    "measure the target with `xcompat matrix` or `xcompat bundle`, and add the result to your `evidence`",
    Severity.UNKNOWN,
)


def check(
    paths: Path | Iterable[Path] | None = None,
    targets: Names = None,
    *,
    evidence: EvidenceSource = None,
    provides: Names = None,
    byteorder: str | None = None,
    quick: bool = False,
    measured_only: bool = False,
    config: Path | None = None,
    exclude: str | Iterable[str] = (),
    optimizer: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    allow_unknown: bool | None = None,
    fixes: bool = True,
    writer: str | None = None,
) -> CheckResult:
    """Check files, folders, globs and URLs on each target. Nothing that a file names is imported or called.

    `paths`, `targets`, `evidence`, `provides` and `allow_unknown` default from the config. `byteorder` is
    assumed for zip files that do not record theirs. `quick` skips the CRCs. `exclude` has globs for files to
    skip. `progress(done, total)` is called after each file. `fixes` plans the commands that the text gives.
    `writer` names the environment that wrote the files, as in `env:PATH`.
    A damaged file gets the verdict `fails`. Raises `UsageError` if a path does not exist, or if no checkpoint
    is found.
    """
    settings = resolve(
        targets,
        evidence=evidence,
        provides=provides,
        config=config,
        optimizer=optimizer,
        byteorder=byteorder,
        quick=quick,
        exclude=exclude,
        allow_unknown=allow_unknown,
        writer=writer,
    )
    return check_with(settings, paths, measured_only, progress, fixes)


@locations.reading()
def check_with(
    settings: Settings,
    paths: Path | Iterable[Path] | None,
    measured_only: bool = False,
    progress: Callable[[int, int], None] | None = None,
    fixes: bool = True,
) -> CheckResult:
    """Do the work of `check`, for a caller that has resolved its settings."""
    named = path_list(
        settings.config.paths if paths is None else paths,
        "check takes paths",
        "save the object to a file, and pass the file's path",
    )
    if not named:
        raise UsageError(
            "no path was given", "name files or folders, or list them under `paths` in the config"
        )
    release = release_at(named, settings)
    repairs: list[Repair] = []

    # The planner is imported only for a file that needs it: a passing check should start quickly.
    def plan_while_open(file: FileResult, checkpoint: Checkpoint) -> None:
        if file.verdict is not Answer.OK and file.path in release.named:
            from xcompat._check.fixes import repairs_of_file

            repairs.extend(repairs_of_file(release, file, checkpoint, settings))

    files, skipped = judge_release(release, settings, progress, plan_while_open if fixes else None)
    if not files:
        raise nothing_found(named, skipped)
    planned = {path for repair in repairs for path in repair.files}
    with contextlib.ExitStack() as stack:
        judge = None
        if release.model_folders():
            from xcompat.model_folders.entries import with_folders
            from xcompat.model_folders.judge import FolderJudge

            judge = stack.enter_context(
                FolderJudge(settings, release, matching(settings.exclude, named, settings))
            )
            files = with_folders(judge, release, files)
        if fixes and any(
            file.verdict is not Answer.OK and locations.shown(file.path) not in planned for file in files
        ):
            from xcompat._check.fixes import repairs_of_groups

            repairs.extend(repairs_of_groups(release, files, settings, judge))
    if fixes and any(file.verdict is Answer.FAILS for file in files):
        from xcompat._check.fixes import exports

        repairs.extend(exports(files, settings))
    if measured_only:
        files = [_measured_only(file) for file in files]
    return CheckResult(
        [file._replace(path=locations.shown(file.path)) for file in files],
        [item._replace(path=locations.shown(item.path)) for item in skipped],
        settings.open_ranges,
        repairs,
        settings.allow_unknown,
    )


def left_to_load(files: Sequence[FileResult]) -> dict[str, bool]:
    """Return the paths that `--verify` loads one by one, and for each whether `--smoke` gets its object.

    A model's weights were loaded with its folder, and the function got that folder's path.
    """
    roots = {locations.canonical(file.path).rstrip("/") for file in files if file.kind == model_folders.KIND}
    left = {}
    for file in files:
        folder = locations.folder_of(locations.canonical(file.path))
        is_inside = folder in roots or locations.folder_of(folder) in roots
        is_weights = is_inside and model_folders.is_weights_name(locations.name_of(file.path))
        if file.kind not in (None, model_folders.KIND) and not is_weights:
            left[file.path] = not is_inside
    return left


def _measured_only(file: FileResult) -> FileResult:
    """Turn each inferred `ok` into `unknown`."""
    inferred = {
        name: verdict.adding(_INFERRED)
        for name, verdict in file.targets.items()
        if verdict.verdict is Answer.OK and verdict.basis != "measured"
    }
    return file._replace(targets={**file.targets, **inferred})
