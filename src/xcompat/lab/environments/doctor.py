"""Examines a Python, and names what is wrong with it in plain words."""

from __future__ import annotations

import contextlib
import json
import re
import signal
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.environments import examine
from xcompat.lab.environments.tools import last_lines, raise_if_disk_full
from xcompat.lab.runners import Runner
from xcompat.targets import Target, dotted, minor_version

# Importing torch from a cold network disk, or under QEMU on a busy machine, takes minutes.
_PATIENCE_SECONDS = 1800
# On a busy machine, threads that spin while they wait for each other take very long.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_PLATFORMS = {
    ("linux", "x86_64"): "x86",
    ("darwin", "arm64"): "macos",
    ("darwin", "x86_64"): "macos-x86",
}
_LIBRARY_FAILURES = (
    r"([\w.+-]+\.so[\w.]*): cannot (?:open shared object file|enable executable stack)",
    r"([\w.+-]+\.so[\w.]*): (?:undefined symbol|invalid ELF|file too short|wrong ELF|version `)",
    r"Library not loaded: '?\S*?([\w.+-]+\.dylib)",
    r"MKL FATAL ERROR: [Cc]annot load \S*?([\w.+-]+\.so[\w.]*\w|[\w.+-]+\.so)",
)


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    fix: str


@dataclass(frozen=True)
class Examination:
    facts: dict[str, Any]
    status: int
    stderr: str

    def versions(self) -> dict[str, str | None]:
        packages = {name: self.facts.get(name, {}).get("version") for name in ("torch", "numpy", "dill")}
        if xla := self.facts.get("torch_xla", {}).get("stated"):
            packages["torch_xla"] = xla
        return {"python": self.facts.get("python"), **packages}


def examined(runner: Runner, warm_up: bool = False, xla: bool = True) -> Examination:
    source = Path(examine.__file__).read_text(encoding="utf-8")
    flags = ["--warm-up"] * warm_up + ["--xla"] * xla
    process = runner.start(["-c", "exec(eval(input()))", *flags], _ONE_THREAD)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    timer = threading.Timer(_PATIENCE_SECONDS, process.stop)
    timer.daemon = True
    timer.start()
    facts: dict[str, Any] = {}
    try:
        with contextlib.suppress(OSError):
            process.stdin.write(f"{source!a}\n".encode())
            process.stdin.flush()
        other = []
        for line in process.stdout.read().decode("utf-8", "replace").splitlines():
            if line.startswith(examine.MARK) and line.endswith("}"):
                facts.update(json.loads(line.removeprefix(examine.MARK)))
            else:
                other.append(line)
    finally:
        timer.cancel()
        status, stderr = process.stop()
    if time.monotonic() >= deadline and "census" not in facts:
        raise EnvironmentUnavailable(
            f"Python and torch did not finish starting within {_PATIENCE_SECONDS:g} s",
            "try again when the machine is less busy",
        )
    # MKL writes its last words on stdout.
    return Examination(facts, status, "\n".join([*other[-20:], stderr]))


def require_healthy(target: Target, runner: Runner, warm_up: bool = False) -> dict[str, Any]:
    """Only an `xla` target imports torch_xla, so a broken one stops the measuring of no other."""
    examination = examined(runner, warm_up, xla=target.platform == "xla")
    for problem in diagnose(examination, target):
        if warm_up:
            raise_if_disk_full(examination.stderr)
        raise EnvironmentUnavailable(f"{target} does not work: {problem.message}", problem.fix)
    return examination.facts


def diagnose(examination: Examination, claimed: Target | None) -> list[Problem]:
    facts = examination.facts
    if "python" not in facts:
        return [
            _library(examination.stderr, "Python") or _ended(examination, "no-python", "Python did not start")
        ]
    problems = [problem for name in ("numpy", "torch") if (problem := _import(name, examination))]
    if not problems and "census" not in facts:
        stopped = _ended(examination, "torch-fails", "torch imports, but cannot compute")
        problems.append(_library(examination.stderr, "torch") or stopped)
    if (minor_version(facts["python"]) or (0, 0)) < (3, 7):
        problems.append(Problem("old-python", f"its Python is {facts['python']}", "use Python 3.7 or later"))
    is_xla = claimed is not None and claimed.platform == "xla"
    return problems + _xla(examination, is_xla) + (_claims(examination, claimed) if claimed else [])


def _xla(examination: Examination, is_required: bool) -> list[Problem]:
    facts = examination.facts
    found, torch = facts.get("torch_xla"), facts.get("torch", {})
    if found is None or (found.get("missing") and not is_required):
        return []
    # Without a torch that works, torch_xla's own failure to load says nothing new.
    loading = _import("torch_xla", examination) if "census" in facts else None
    problems = [_foreign_wheel("torch_xla", found, facts)] if "extensions" in found else []
    ours, theirs = (
        minor_version(torch.get("version") or torch.get("stated")),
        minor_version(found.get("stated")),
    )
    is_unresolved = re.search(r"_XLAC\S*: undefined symbol: (\w+)", found.get("error", ""))
    if ours and theirs and ours != theirs:
        problems.append(
            Problem(
                "xla-mismatch",
                f"its torch_xla {found['stated']} was built for torch {dotted(theirs)}, "
                f"and it has torch {dotted(ours)}",
                f"install a pair: python -m pip install 'torch=={dotted(theirs)}.*' "
                f"'torch_xla=={dotted(theirs)}.*'",
            )
        )
    elif loading and is_unresolved:
        problems.append(
            Problem(
                "xla-mismatch",
                f"its torch_xla was built against another build of torch (undefined symbol {is_unresolved[1]})",
                "install both from one release or nightly, and with the same C++ ABI",
            )
        )
    if loading and not is_unresolved and loading not in problems:
        problems.append(loading)
    # The probe loads libpython by itself, so this keeps no `xla` target from being measured.
    return list(filter(None, [*problems, None if is_required else unreachable_libpython(examination)]))


def unreachable_libpython(examination: Examination) -> Problem | None:
    found = examination.facts.get("torch_xla", {}).get("libpython")
    if not found:
        return None
    return Problem(
        "shared-library",
        f"`import torch_xla` needs {Path(found).name}, which is off the loader's path",
        f"export LD_LIBRARY_PATH={Path(found).parent}",
    )


def _import(name: str, examination: Examination) -> Problem | None:
    facts = examination.facts
    found = facts.get(name, {})
    if found.get("missing"):
        return Problem("missing-package", f"its Python has no {name}", f"install {name} there")
    crashed = facts.get("importing") == name
    if not crashed and "error" not in found:
        return None
    output = examination.stderr if crashed else found["error"]
    problem = _foreign_wheel(name, found, facts) or _library(output, name)
    if problem:
        return problem
    if crashed:
        return _ended(examination, "import-fails", f"`import {name}` ended the process")
    return Problem("import-fails", f"`import {name}` fails:\n{last_lines(output)}", f"install {name} anew")


def _foreign_wheel(name: str, found: dict[str, Any], facts: dict[str, Any]) -> Problem | None:
    extensions = found["extensions"]
    if any(f".{each.partition('.')[2]}" in facts["suffixes"] for each in extensions):
        return None
    here = minor_version(facts["python"])
    built_for = re.findall(r"\b(?:cpython-|cp)(3)([0-9]+)", " ".join(extensions or found["tags"]))
    versions = [(int(major), int(minor)) for major, minor in built_for]
    fix = f"install {name} with this interpreter's own pip: python -m pip install --force-reinstall {name}"
    if versions and here not in versions:
        message = (
            f"its {name} is a wheel for Python {dotted(versions[0])}, and it runs Python {facts['python']}"
        )
        return Problem("wrong-wheel", message, fix)
    if extensions:
        message = f"its {name} is a wheel for another platform ({extensions[0]}), not {facts['machine']}"
        return Problem("wrong-wheel", message, fix)
    return None


def _library(output: str, name: str) -> Problem | None:
    match = next(filter(None, (re.search(pattern, output) for pattern in _LIBRARY_FAILURES)), None)
    if match is None:
        return None
    line = next(line.strip() for line in output.splitlines() if match[0] in line)
    if "iJIT_" in line:
        return Problem(
            "shared-library",
            f"{name} was built for an older MKL than the one installed ({line})",
            "pin `mkl<2024.1` in the spec, or install that",
        )
    is_mkl = "mkl" in match[1]
    return Problem(
        "shared-library",
        f"{name} needs the {'MKL' if is_mkl else 'shared'} library {match[1]}, which does not load ({line})",
        f"install {'the mkl that it was built with' if is_mkl else 'the package that has it'}, "
        "or put its folder on LD_LIBRARY_PATH",
    )


def _ended(examination: Examination, code: str, what: str) -> Problem:
    status, words = examination.status, last_lines(examination.stderr)
    how = (signal.strsignal(-status) or f"signal {-status}") if status < 0 else f"exit status {status}"
    return Problem(
        code, f"{what} ({how})" + (f":\n{words}" if words else ""), "check its path, or install it anew"
    )


def _claims(examination: Examination, claimed: Target) -> list[Problem]:
    """Its measurements are filed under its name, so the name must be true."""
    facts, problems = examination.facts, []
    fix = "name the environment for what it is, or install what the name says"
    wanted = {"torch": claimed.version, "python": claimed.python, "numpy": claimed.numpy}
    for name, version in examination.versions().items():
        if version and (claim := wanted.get(name)) and minor_version(version) != claim:
            problems.append(Problem("wrong-version", f"it has {name} {version}, not {dotted(claim)}", fix))
    system, machine = facts["system"], facts["machine"]
    platform = _PLATFORMS.get((system, machine), machine if system == "linux" else f"{system} {machine}")
    if platform != claimed.platform and claimed.platform not in ("xla", "libtorch", "android"):
        problems.append(Problem("wrong-platform", f"it runs on {platform}, not {claimed.platform}", fix))
    return problems
