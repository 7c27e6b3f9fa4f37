"""A program on this machine, as the native, QEMU and ssh runners start it."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from typing import IO, Any, NamedTuple

from xcompat._util.write_errors import storage_error
from xcompat.errors import EnvironmentUnavailable

GRACE_SECONDS = 3.0
"""How long a program may take to end by itself once its input is closed."""

OWN_GROUP: dict[str, Any] = (
    {"process_group": 0} if sys.version_info >= (3, 11) else {"preexec_fn": os.setpgrp}
)
"""Options that give a `Popen` child its own process group.

A new session is not used, because Linux schedules sessions separately, so `nice` would not apply.
"""

_TAIL_BYTES = 8192
_WATCHDOG = 'trap "" HUP INT TERM; read _; kill -TERM 0; sleep 1; rm -rf "$0"; kill -KILL 0'


class Command(NamedTuple):
    """A program's arguments and environment variables."""

    argv: Sequence[str]
    env: Mapping[str, str]


class Tail:
    """Keeps the last bytes of a stream that may never end."""

    def __init__(self) -> None:
        self._data = b""

    def add(self, data: bytes) -> None:
        self._data = (self._data + data)[-_TAIL_BYTES:]

    def __str__(self) -> str:
        return self._data.decode("utf-8", "replace")


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def end_group(leader: subprocess.Popen[bytes]) -> int:
    """End a process group. SIGTERM comes first, so that a wrapper can end what it started elsewhere."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        # macOS answers EPERM for a group that holds only zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader.pid, number)
        with contextlib.suppress(subprocess.TimeoutExpired):
            leader.wait(GRACE_SECONDS)
    return leader.wait()


def close_soon(stream: IO[bytes]) -> None:
    """Close `stream` without waiting: closing blocks for as long as another thread's write does."""

    def close() -> None:
        with contextlib.suppress(OSError, ValueError):
            stream.close()

    threading.Thread(target=close, daemon=True).start()


def _watchdog(group: int, folder: str) -> subprocess.Popen[bytes] | None:
    """Start a shell that ends `group` and removes `folder` once this process is gone, even by SIGKILL.

    A busy program does not notice that its input was closed. The shell waits for nothing else. It is a member
    of the group, so the group's number cannot pass to another, and it ends with the group.
    """
    joining: dict[str, Any] = (
        {"process_group": group}
        if sys.version_info >= (3, 11)
        else {"preexec_fn": lambda: os.setpgid(0, group)}
    )
    # The group may have ended already.
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        return subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, folder],
            env={"PATH": os.defpath},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **joining,
        )
    return None


class LocalProcess:
    """A program that runs in its own process group and empty folder. `stop` removes both.

    The folder is empty because Python imports from it, and a user's `torch/` would shadow the real one.
    """

    def __init__(self, command: Command, *, detached: bool = False) -> None:
        """A `detached` program (ssh or a wrapper) stays in the current folder, and gets no terminal."""
        try:
            self._folder = tempfile.mkdtemp(prefix="xcompat-")
        except OSError as error:
            raise storage_error("a temporary folder", error) from error
        try:
            self._child = subprocess.Popen(
                command.argv,
                env={**command.env, "TMPDIR": self._folder},
                cwd=None if detached else self._folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                **({"start_new_session": True} if detached else OWN_GROUP),
            )
        except OSError as error:
            os.rmdir(self._folder)
            raise EnvironmentUnavailable(
                f"cannot start {command.argv[0]}: {error.strerror}", "run `xcompat env doctor`"
            ) from error
        # A detached program has a session of its own, and `supervisor.py` watches over what it starts.
        self._watchdog = None if detached else _watchdog(self._child.pid, self._folder)
        assert self._child.stdin is not None
        assert self._child.stdout is not None
        self.stdin: IO[bytes] = self._child.stdin
        self.stdout: IO[bytes] = self._child.stdout
        self._stderr = Tail()
        self._drain = threading.Thread(target=self._read_stderr, daemon=True)
        self._drain.start()
        self._stopping = threading.Lock()
        self._result: tuple[int, str] | None = None

    def stop(self) -> tuple[int, str]:
        with self._stopping:
            if self._result is None:
                self._result = self._end()
            return self._result

    def _end(self) -> tuple[int, str]:
        close_soon(self.stdin)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(GRACE_SECONDS)
        finally:
            status = end_group(self._child)
            if self._watchdog:
                self._watchdog.communicate()
            shutil.rmtree(self._folder, ignore_errors=True)
        self._drain.join(GRACE_SECONDS)
        return status, str(self._stderr)

    def _read_stderr(self) -> None:
        assert self._child.stderr is not None
        with self._child.stderr as stream:
            while data := os.read(stream.fileno(), 65536):
                self._stderr.add(data)
