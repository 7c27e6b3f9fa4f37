"""Starts a Python that this machine runs by itself."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xcompat.lab.runners.process import Command, LocalProcess

CLEAN = {"LANG": "C.UTF-8", "PYTHONNOUSERSITE": "1"}
"""What every runner sets."""

_INHERITED = ("HOME", "USER", "LOGNAME", "TMPDIR", "TERM")


def clean_environment() -> dict[str, str]:
    """None of the caller's variables that could change what Python imports or what torch computes."""
    kept = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return {**kept, **CLEAN, "PATH": "/usr/local/bin:/usr/bin:/bin"}


@dataclass(frozen=True)
class NativeRunner:
    python: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    kind = "native"

    def command(self, args: Sequence[str], env: Mapping[str, str]) -> Command:
        base = clean_environment()
        base["PATH"] = f"{self.python.parent}:{base['PATH']}"
        return Command([str(self.python), *args], {**base, **self.variables, **env})

    def start(self, args: Sequence[str], env: Mapping[str, str]) -> LocalProcess:
        return LocalProcess(self.command(args, env))
