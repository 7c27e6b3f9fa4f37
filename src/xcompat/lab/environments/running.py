"""Runs a user's command in an environment, on the user's own terminal or pipes."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Sequence

from xcompat.errors import UsageError
from xcompat.lab.environments.base import Environment
from xcompat.lab.runner_interface import Process
from xcompat.lab.runners.native import NativeRunner
from xcompat.lab.runners.process import Command, LocalProcess, write_all
from xcompat.lab.runners.qemu import QemuRunner
from xcompat.lab.runners.wine import WineRunner


def run_attached(environment: Environment, command: Sequence[str]) -> int:
    """Run a command and return its exit status. With a local runner, the command replaces this process."""
    runner = environment.runner()
    program, *args = command
    is_python = re.fullmatch(r"python[0-9.]*", program)
    if isinstance(runner, NativeRunner) and not is_python:
        env = runner.command([], {}).env
        path = shutil.which(program, path=env["PATH"])
        if path is None:
            raise UsageError(f"{environment.name} has no program {program}", "scripts go after `python`")
        return _become(Command([path, *args], env))
    if not is_python:
        raise UsageError(f"only `python` can be started in {environment.name}", "start the command with it")
    if isinstance(runner, NativeRunner | QemuRunner):
        return _become(runner.command(args, {}))
    if isinstance(runner, WineRunner):
        # Python under Wine needs pipes, so it cannot replace this process. It must still run in this folder.
        return _relay(LocalProcess(runner.command(args, {}), detached=True))
    return _relay(runner.start(args, {}))


def _become(command: Command) -> int:
    sys.stderr.flush()
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execve(command.argv[0], list(command.argv), command.env)
    except OSError as error:
        raise UsageError(
            f"cannot start {command.argv[0]}: {error.strerror}", "run `xcompat env doctor`"
        ) from error


def _relay(process: Process) -> int:
    def feed() -> None:
        with contextlib.suppress(OSError, ValueError), process.stdin:
            while data := os.read(0, 65536):
                process.stdin.write(data)
                process.stdin.flush()

    threading.Thread(target=feed, daemon=True).start()
    try:
        while data := process.stdout.read1(65536):  # type: ignore[attr-defined]
            write_all(1, data)
    finally:
        status, stderr = process.stop()
    write_all(2, stderr.encode())
    return status if status >= 0 else 128 - status
