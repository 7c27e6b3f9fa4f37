"""Environments that exist already: an interpreter on this machine."""

from __future__ import annotations

import functools
import os
import shutil
import site
import sys
from pathlib import Path
from typing import Any

from xcompat.lab.environments.base import Environment, digest
from xcompat.lab.environments.doctor import require_healthy
from xcompat.lab.environments.entries import Entry
from xcompat.lab.runners.native import NativeRunner
from xcompat.targets import local_target

# What `module load` sets on a cluster, and without which the user's own torch does not start.
_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class ExistingEnvironment(Environment):
    """Has nothing to build and no lock, so it is examined, once, and known by its census."""

    def is_built(self) -> bool:
        return True

    def build(self) -> None:
        self.fingerprint()

    def fingerprint(self) -> str:
        return digest(self._census)

    @functools.cached_property
    def _census(self) -> Any:
        self.require_no_obstacle()
        return require_healthy(self.target, self.runner())["census"]


class InterpreterEnvironment(ExistingEnvironment):
    kind = "python"

    def obstacle(self) -> str | None:
        program = self.entry.wrapper[0] if self.entry.wrapper else self.entry.python
        return None if shutil.which(program) else f"there is no program {program}; correct its path"

    def runner(self) -> NativeRunner:
        return interpreter_runner(self.entry.python, self.entry.wrapper, dict(self.entry.variables))


def interpreter_runner(
    python: str, wrapper: tuple[str, ...] = (), variables: dict[str, str] | None = None
) -> NativeRunner:
    # Never resolved: a virtual environment is known by the place of its link to Python.
    path = python if wrapper else os.path.abspath(shutil.which(python) or python)
    inherited = {name: os.environ[name] for name in _LIBRARY_PATHS if name in os.environ}
    return NativeRunner(Path(path), {**inherited, **(variables or {})}, wrapper)


def running_interpreter() -> InterpreterEnvironment:
    """`local`, which must find its torch where this process would."""
    variables = {"PYTHONNOUSERSITE": ""} if site.ENABLE_USER_SITE else {}
    if os.environ.get("PYTHONPATH"):
        folders = os.environ["PYTHONPATH"].split(os.pathsep)
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders))
    return InterpreterEnvironment(Entry(local_target(), python=sys.executable, variables=variables))
