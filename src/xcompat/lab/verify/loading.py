"""Adds to each verdict what the target's real build did with the file.

A load that fails overrules an `ok`. A load that works does not show that the values are right, or that the
first forward runs. In the user's own environment it settles what was unknown about importing and rebuilding
the objects, and a smoke function that returns also settles their attributes.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping

from xcompat._check.check import left_to_load
from xcompat._check.result import CheckResult
from xcompat._explain.explain import explain_message
from xcompat.engine.findings import Severity
from xcompat.errors import EnvironmentUnavailable, UsageError
from xcompat.formats.io.paths import is_url
from xcompat.formats.loaders import Loader
from xcompat.formats.registry import BY_NAME
from xcompat.lab.environments import Catalog, Environment, announce_builds, load_catalog
from xcompat.lab.runner_interface import Runner
from xcompat.lab.runners.native import interpreter_runner
from xcompat.lab.runners.ssh import WrappedRunner
from xcompat.lab.verify.remote_file import RemoteFile
from xcompat.reason_codes import ReasonCode
from xcompat.results import ARCHIVE_KIND, DISTRIBUTED_KIND, FileResult, Reason, Verdict
from xcompat.settings import Settings
from xcompat.targets.names import Target
from xcompat.targets.platforms import WITHOUT_PYTHON

# The lab's builds have only torch and numpy installed, so these errors say nothing about the user's target.
_NOT_INSTALLED = (ReasonCode.UNKNOWN_GLOBAL, ReasonCode.MAIN_CLASS)
_SETTLED_BY_LOADING = (ReasonCode.UNKNOWN_GLOBAL,)
_SETTLED_BY_USE = (
    *_SETTLED_BY_LOADING,
    ReasonCode.CHANGED_ARGUMENTS,
    ReasonCode.COMPILED_CLASS,
    ReasonCode.MISSING_ATTRIBUTE,
    ReasonCode.OPAQUE_OBJECT,
    ReasonCode.STATE_FORM,
)


def verify(result: CheckResult, settings: Settings, tell: Callable[[str], None]) -> CheckResult:
    """Load each file in each target's build, pass it to the smoke function, and add the outcome.

    A file is not loaded if it is not a complete checkpoint, or if it exceeds a limit.
    """
    catalog = load_catalog(settings.config)
    smokes = {
        path: settings.smoke if is_smoked else None for path, is_smoked in left_to_load(result.files).items()
    }
    files = [file for file in result.files if file.path in smokes]
    openers = {target: find_opener(target, catalog) for target in (settings.targets if files else ())}
    announce_builds(item for item in openers.values() if isinstance(item, Environment))
    found: dict[tuple[str, str], Verdict] = {}
    for target, opener in openers.items():
        name, gap = str(target), opener
        try:
            if not isinstance(opener, str):
                tell(f"loading in {name}")
                for file, reason in zip(files, _loads(files, target, opener, smokes)):
                    found[file.path, name] = _settled(file.targets[name], reason, target, smokes[file.path])
        except EnvironmentUnavailable as error:
            gap = error.cause
        for file in files if isinstance(gap, str) else ():
            found.setdefault((file.path, name), file.targets[name].adding(_unverified(str(gap))))
    verified = [
        file._replace(targets={name: found[file.path, name] for name in file.targets})
        if file.path in smokes
        else file
        for file in result.files
    ]
    return result.with_files(verified)


def find_opener(target: Target, catalog: Catalog) -> Environment | Runner | str:
    """Return where the target's files are loaded, or the reason why there is no such place."""
    if target.cuda or target.mps:
        return "the environments are run without a GPU"
    if target.platform in WITHOUT_PYTHON:
        return f"{target.platform} does not load through Python"
    if not target.traits.is_posix:
        return "--verify does not run on Windows"
    if target.installation:
        command = target.installation.command
        if not command:
            return "a lock or a snapshot has no Python to run"
        return (
            interpreter_runner(command[0]) if len(command) == 1 else WrappedRunner(command[-1], command[:-1])
        )
    try:
        environment = catalog[target.environment]
    except KeyError:
        return f"there is no environment {target.environment}"
    return environment.obstacle() or environment


def _unverified(why: str) -> Reason:
    fix = "add an environment for the target to your config, or leave out --verify"
    return Reason(ReasonCode.UNVERIFIED, f"it was not loaded: {why}", fix, Severity.UNKNOWN)


def _loads(
    files: list[FileResult], target: Target, opener: Environment | Runner, smokes: Mapping[str, str | None]
) -> Iterator[Reason]:
    name = opener.name if isinstance(opener, Environment) else str(target)
    smoke = next(filter(None, smokes.values()), None)
    options = {"folder": os.getcwd(), "lite": target.lite}
    remote = RemoteFile.in_build(opener) if isinstance(opener, Environment) else RemoteFile(opener)
    with contextlib.closing(remote):
        error = remote.ask("import", smoke=smoke, **options) if smoke else ""
        if error:
            raise UsageError(
                f"{name} cannot import {smoke}: {error}", "install it there, or run from its folder"
            )
        for file in files:
            if file.kind == DISTRIBUTED_KIND:
                yield _unverified("it is one part of a distributed checkpoint")._replace(fix="")
                continue
            if file.kind == ARCHIVE_KIND:
                yield _unverified("it is an archive, which its own library loads")._replace(fix="")
                continue
            if is_url(file.path) or (file.kind in BY_NAME and BY_NAME[file.kind].not_for_torch_load):
                yield _unverified("--verify loads only local checkpoints and TorchScript")._replace(fix="")
                continue
            remote.send(file.path)
            scripted = file.kind in BY_NAME and BY_NAME[file.kind].is_scripted
            # transformers allows more than a plain torch.load does. The rules have judged that part.
            is_trusted = target.trusted or file.loader in (
                Loader.TRUSTED.label,
                Loader.ACCELERATE.label,
                Loader.TRANSFORMERS.label,
            )
            error = remote.ask(
                "load", trusted=is_trusted, scripted=scripted, smoke=smokes[file.path], **options
            )
            yield _reason(error, name, smokes[file.path], is_the_target=bool(target.installation))


def _reason(error: str, name: str, smoke: str | None, is_the_target: bool) -> Reason:
    if not error:
        ran = f", and {smoke} ran" if smoke else ""
        return Reason(ReasonCode.VERIFIED, f"{name} loaded it{ran}", severity=Severity.NOTE)
    known = explain_message(error)
    if known and known.code in _NOT_INSTALLED and not is_the_target:
        fix = "name an environment that has your packages, with --targets env:PATH"
        return Reason(
            ReasonCode.UNVERIFIED, f"{name} lacks code that the file names: {error}", fix, Severity.UNKNOWN
        )
    failure = f"loading it or {smoke} failed in {name}" if smoke else f"{name} did not load it"
    return Reason(ReasonCode.LOAD_FAILED, f"{failure}: {error}", known.fix if known else "")


def _settled(verdict: Verdict, reason: Reason, target: Target, smoke: str | None) -> Verdict:
    """Add the outcome to a verdict, and turn the doubts that it settles into notes."""
    is_believed = target.installation and reason.code is ReasonCode.VERIFIED
    codes = (_SETTLED_BY_USE if smoke else _SETTLED_BY_LOADING) if is_believed else ()
    reasons = tuple(
        item._replace(severity=Severity.NOTE, fix="")
        if item.code in codes and item.severity is Severity.UNKNOWN
        else item
        for item in verdict.reasons
    )
    return verdict._replace(reasons=reasons).adding(reason)
