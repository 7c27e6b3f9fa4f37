"""Runs `inside/self_report.py` in a Python, and collects what it reports."""

from __future__ import annotations

import contextlib
import json
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.inside import self_report
from xcompat.lab.runner_interface import Runner

# Importing torch from a cold network disk, or under QEMU on a busy machine, takes minutes.
_TIMEOUT_SECONDS = 1800
# On a busy machine, threads that spin while they wait for each other take very long.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Examination:
    """The facts that a Python reported, with its exit status and error output."""

    facts: dict[str, Any]
    status: int
    stderr: str

    def versions(self) -> dict[str, str | None]:
        packages = {name: self.facts.get(name, {}).get("version") for name in ("torch", "numpy", "dill")}
        if xla := self.facts.get("torch_xla", {}).get("stated"):
            packages["torch_xla"] = xla
        return {"python": self.facts.get("python"), **packages}


def examine(runner: Runner, warm_up: bool = False, xla: bool = True) -> Examination:
    """Run the report in a runner's Python. `warm_up` also makes it write torch's .pyc files."""
    source = Path(self_report.__file__).read_text(encoding="utf-8")
    flags = [flag for flag, is_set in (("--warm-up", warm_up), ("--xla", xla)) if is_set]
    process = runner.start(["-c", "exec(eval(input()))", *flags], _ONE_THREAD)
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    timer = threading.Timer(_TIMEOUT_SECONDS, process.stop)
    timer.daemon = True
    timer.start()
    facts: dict[str, Any] = {}
    try:
        with contextlib.suppress(OSError):
            process.stdin.write(f"{source!a}\n".encode())
            process.stdin.flush()
        other = []
        for line in process.stdout.read().decode("utf-8", "replace").splitlines():
            if line.startswith(self_report.LINE_PREFIX) and line.endswith("}"):
                facts.update(json.loads(line.removeprefix(self_report.LINE_PREFIX)))
            else:
                other.append(line)
    finally:
        timer.cancel()
        status, stderr = process.stop()
    if time.monotonic() >= deadline and "installation" not in facts:
        raise EnvironmentUnavailable(
            f"Python and torch did not finish starting within {_TIMEOUT_SECONDS:g} s",
            "try again when the machine is less busy",
        )
    # MKL prints its fatal errors on stdout.
    return Examination(facts, status, "\n".join([*other[-20:], stderr]))
