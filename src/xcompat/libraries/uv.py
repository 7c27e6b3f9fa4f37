"""Runs uv, which resolves requirements, reads its own locks and installs wheels."""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys

from xcompat._util.text import one_line
from xcompat.errors import TargetError

X86_LINUX = "--python-platform=x86_64-manylinux_2_28"


class UvFailed(TargetError):
    """uv ran, and could not do what was asked. The cause is its own message."""


def uv(*words: str, text: str = "", cwd: os.PathLike[str] | None = None) -> str:
    """Run a command of uv with `text` as its input, and return its output."""
    program = [sys.executable, "-m", "uv"] if importlib.util.find_spec("uv") else [shutil.which("uv") or ""]
    if not program[0]:
        raise TargetError("uv is not installed", "pip install uv")
    command = [*program, "--quiet", "--color=never", "--no-python-downloads", *words]
    done = subprocess.run(
        command, cwd=cwd, input=text, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise UvFailed(
            one_line(done.stderr, 400), "correct the file, or check your network and package index"
        )
    return done.stdout
