"""The doctor's whole answer for one environment or interpreter."""

from __future__ import annotations

import dataclasses
import os
import shutil
from dataclasses import dataclass, field

from xcompat.errors import EnvironmentUnavailable, UsageError
from xcompat.lab.environments.base import Environment
from xcompat.lab.environments.doctor import Problem, diagnose, examined, unreachable_libpython
from xcompat.lab.environments.existing import interpreter_runner
from xcompat.lab.runners import Runner
from xcompat.targets import Target


@dataclass(frozen=True)
class Checkup:
    versions: dict[str, str | None] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def state(self) -> str:
        return "broken" if self.problems else "healthy" if self.versions else "not built"


def check_environment(environment: Environment) -> Checkup:
    obstacle = environment.obstacle()
    if obstacle:
        return Checkup(problems=[Problem("unavailable", obstacle, "")])
    if not environment.is_built():
        return Checkup()
    checkup = _check(environment.runner(), environment.target)
    problems = checkup.problems
    if environment.kind in ("conda", "debian"):
        # It was healthy when it was built, so it has been damaged since.
        rebuild = f"xcompat env remove {environment.name} && xcompat env build {environment.name}"
        problems = [dataclasses.replace(problem, fix=rebuild) for problem in problems]
    return Checkup(checkup.versions, problems, checkup.warnings + environment.warnings())


def check_interpreter(path: str) -> Checkup:
    """`path` is a Python, or the folder of a conda or virtual environment."""
    python = os.path.join(path, "bin", "python") if os.path.isdir(path) else path
    if not shutil.which(python):
        raise UsageError(
            f"there is no program {python}", "give the path of a Python, or an environment's name"
        )
    return _check(interpreter_runner(python), None)


def _check(runner: Runner, claimed: Target | None) -> Checkup:
    try:
        examination = examined(runner)
    except EnvironmentUnavailable as error:
        return Checkup(problems=[Problem("no-python", error.cause, error.fix)])
    versions, problems = examination.versions(), diagnose(examination, claimed)
    warnings = []
    if not problems and not versions["dill"]:
        warnings.append("it has no dill, so it cannot use files saved with it")
    if (libpython := unreachable_libpython(examination)) and libpython not in problems:
        warnings.append(f"{libpython.message}; for your own scripts, {libpython.fix}")
    return Checkup(versions, problems, warnings)
