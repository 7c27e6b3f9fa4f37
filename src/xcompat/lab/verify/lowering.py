"""Lowers lite bytecode with torch's own backport. That loads the file, so it happens only on request."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import IO

from xcompat._convert.plan.goal import Goal
from xcompat._convert.results import Change, Refused
from xcompat.config import Config
from xcompat.engine.findings import Answer, Remedy
from xcompat.engine.readers import readers_of, section_of
from xcompat.errors import EnvironmentUnavailable
from xcompat.formats.checksums import verify
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.torchscript.archive import Script
from xcompat.lab.environments import Environment, announce_builds, load_catalog
from xcompat.lab.verify.remote_file import RemoteFile
from xcompat.profiles.sections import TORCHSCRIPT
from xcompat.rules.torchscript.checks import lite
from xcompat.targets.names import Target


def lower(
    path: str, into: IO[bytes], goal: Goal, config: Config, tell: Callable[[str], None]
) -> Change | None:
    """Write the file with older bytecode into a stream, and return the change that was made.

    If no target needs older bytecode, write nothing and return None.
    """
    with open_checkpoint(path, plain_pickles=True) as checkpoint:
        if not checkpoint.format.is_scripted:
            return None
        verify(checkpoint)
        verdicts = goal.judge(checkpoint)
        too_old = [
            target
            for target, verdict in verdicts.items()
            if any(item.remedy is Remedy.LOWER_BYTECODE for item in verdict.reasons)
        ]
        if not too_old:
            return None
        version = Script(checkpoint).bytecode_version or 0
        wanted = min(version - 1, *(max(_accepted(target, goal)) for target in too_old))
        environment = next(_capable_environments(checkpoint, {version, wanted}, goal, config), None)
    if environment is None:
        cause = f"no environment here is known to load {path} and to write bytecode version {wanted}"
        raise EnvironmentUnavailable(
            cause, "add one to your config, or export it again with the target's torch"
        )
    tell(f"lowering the bytecode in {environment.name}. This loads the file there, and runs any code in it")
    announce_builds([environment])
    with contextlib.closing(RemoteFile.in_build(environment)) as remote:
        remote.send(path)
        error = remote.ask("lower", version=wanted)
        if error:
            cause = f"{environment.name} could not lower the bytecode of {path} to version {wanted}: {error}"
            raise Refused(cause, "export it again with the target's torch")
        remote.fetch(into)
    return Change(lite.CODE, f"{environment.name} lowered the bytecode from version {version} to {wanted}")


def _accepted(target: Target, goal: Goal) -> set[int]:
    """Return the bytecode versions that every build used for the target's verdict can read."""
    sections = [
        section_of(goal.evidence, reader.environment.name, TORCHSCRIPT)
        for reader in readers_of(target, goal.evidence).versions
    ]
    versions = [set(section["bytecode"] or ()) if section else set() for section in sections]
    return set.intersection(*versions) if versions else set()


def _capable_environments(
    checkpoint: Checkpoint, versions: set[int], goal: Goal, config: Config
) -> Iterator[Environment]:
    """Yield the environments that can load the file and know both bytecode versions.

    Built ones come first. Among them the newest comes first, because torch 1.11 cannot lower some files that
    it loads.
    """
    candidates = [
        environment
        for environment in reversed(list(load_catalog(config).values()))
        if environment.target.platform not in ("libtorch", "xla")
        and environment.target.traits.is_posix
        and versions <= _accepted(environment.target, goal)
        and not environment.obstacle()
    ]
    for environment in sorted(
        candidates, key=lambda each: (not each.is_built(), each.runner().kind == "qemu")
    ):
        (verdict,) = goal._replace(targets=(environment.target,)).judge(checkpoint).values()
        if verdict.answer is not Answer.FAILS:
            yield environment
