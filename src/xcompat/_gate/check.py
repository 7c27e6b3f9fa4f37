"""`xcompat.check`: will these files load and work on these targets?"""

from __future__ import annotations

import os
from typing import Callable, Iterable

from xcompat._check.check_file import FileChecker
from xcompat._check.files import check_files
from xcompat._check.results import FileResult
from xcompat._gate.options import Options
from xcompat._gate.result import CheckResult
from xcompat.config import Config, load_config
from xcompat.engine.findings import Answer, Severity
from xcompat.errors import UsageError
from xcompat.evidence.scope import EvidenceSource, Names, Path, path_list, resolve
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason

_INFERRED = Reason(
    ReasonCode.INFERRED,
    "no problem was found, but this target is inferred and only measured ones count",
    "measure the target with `xcompat matrix` or `xcompat bundle`, and add the result to your `evidence`",
    Severity.UNKNOWN,
)


def check(
    paths: Path | Iterable[Path],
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
) -> CheckResult:
    """Check files, folders, globs and URLs on each target. Nothing that a file names is imported or called.

    `targets`, `evidence` and `provides` default from the config. `byteorder` is assumed for zip files that
    do not record theirs. `quick` skips the CRCs. `exclude` has globs for files to skip.
    `progress(done, total)` is called after each file. A damaged file gets the verdict `fails`.
    Raises `UsageError` if a path does not exist, or if no checkpoint is found.
    """
    if byteorder not in (None, "little", "big"):
        raise UsageError(f"unknown byte order {byteorder!r}", "use little or big")
    scope = resolve(targets, evidence, provides, config=config, optimizer=optimizer)
    checker = FileChecker(scope.targets, scope.evidence, scope.provides, byteorder, quick)
    named = path_list(paths, "check takes paths", "save the object to a file, and pass the file's path")
    globs = [exclude] if isinstance(exclude, str) else list(exclude)
    is_given = config is None and None not in (targets, evidence, provides)
    settings = Config() if is_given else load_config(config)
    files, skipped = check_files(checker, named, globs, settings, progress)
    options = _convert_flags(
        evidence, None if provides is None and not optimizer else scope.provides, byteorder, config
    )
    files = [file._replace(options=options) for file in files]
    if measured_only:
        files = [_measured_only(file) for file in files]
    return CheckResult(files, skipped, scope.open_ranges, Options(scope, named, options, byteorder))


def _convert_flags(
    evidence: EvidenceSource, provides: Iterable[str] | None, byteorder: str | None, config: Path | None
) -> tuple[str, ...]:
    """Write the caller's options as flags, for the `convert` command that is suggested as a fix."""
    folders = evidence if isinstance(evidence, (list, tuple)) else [evidence]
    given = [("--evidence", folder) for folder in folders]
    given += [("--provides", ",".join(provides or ())), ("--byteorder", byteorder), ("--config", config)]
    return tuple(
        f"{flag}={os.fsdecode(value)}"
        for flag, value in given
        if value and isinstance(value, (str, os.PathLike))
    )


def _measured_only(file: FileResult) -> FileResult:
    """Turn each inferred `ok` into `unknown`."""
    inferred = {
        name: verdict.adding(_INFERRED)
        for name, verdict in file.targets.items()
        if verdict.answer is Answer.OK and verdict.basis != "measured"
    }
    return file._replace(targets={**file.targets, **inferred})
