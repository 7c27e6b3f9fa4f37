"""Starts the program of `inside/` in an environment's Python, and talks to it."""

from __future__ import annotations

import contextlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
from typing import IO, Any, Iterable, Sequence

from xcompat._util.text import one_line
from xcompat.model_folders.inside.guards import OUT_OF_MEMORY, OUT_OF_TIME

MEMORY_BYTES = 4 << 30
_MARKER = "xcompat-reply "
_MODULES = (
    "adapters",
    "diffusion",
    "guards",
    "processors",
    "reports",
    "running",
    "sentence_models",
    "server",
    "stand_ins",
    "text",
    "timm_models",
    "transformers_models",
)
_NOT_THEIRS = ("PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "PYTHONINSPECT")
_GRACE_SECONDS = 3


class Ended(Exception):
    """The program ended before it answered. The text is worded to follow a library's name."""


def _source(name: str) -> str:
    return (pkgutil.get_data(f"{__package__}.inside", f"{name}.py") or b"").decode()


class Process:
    """One run of the program. It starts in an empty folder, which is removed when it stops."""

    def __init__(self, command: Sequence[str], is_trusted: bool, barred: Sequence[str]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="xcompat-")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._is_late = False
        self._setup = {
            "sources": {name: _source(name) for name in _MODULES},
            "barred": [] if is_trusted else list(barred),
            "marker": _MARKER,
            "memory": MEMORY_BYTES,
            "trusted": is_trusted,
        }
        is_local = list(command) == [sys.executable]
        variables = {key: value for key, value in os.environ.items() if is_local or key not in _NOT_THEIRS}
        variables.update(TMPDIR=self._scratch.name)
        program = f"import sys; sys.path[:] = filter(None, sys.path); exec({_source('start')!r})"
        try:
            self._child = subprocess.Popen(
                [*command, "-c", program],
                cwd=self._scratch.name,
                env=variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
            )
        except OSError as error:
            self._errors.close()
            self._scratch.cleanup()
            raise Ended(f"could not be started ({error.strerror})") from error

    def ask(self, action: str, seconds: float, data: Iterable[bytes] = (), **details: Any) -> Any:
        """Send a request, followed by `data`, and return the reply. Raises `Ended`."""
        requests, replies = self._child.stdin, self._child.stdout
        assert requests is not None
        assert replies is not None
        # The program ends itself in time, which also ends a container. This is for one that cannot.
        timer = threading.Timer(seconds + _GRACE_SECONDS, self._give_up)
        timer.daemon = True
        timer.start()
        try:
            with contextlib.suppress(BrokenPipeError, ValueError):
                if self._setup:
                    _write(requests, self._setup)
                    self._setup = {}
                _write(requests, {"action": action, "seconds": seconds, **details}, data)
                for line in replies:
                    if line.startswith(_MARKER.encode()):
                        return json.loads(line[len(_MARKER) :])
            raise Ended(self._how_it_ended(seconds))
        finally:
            timer.cancel()

    def stop(self) -> None:
        """End the program. It may be called twice, and from another thread."""
        with contextlib.suppress(OSError):
            self._child.terminate()
        try:
            self._child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()
        for stream in (self._child.stdin, self._child.stdout, self._errors):
            with contextlib.suppress(OSError):
                assert stream is not None
                stream.close()
        self._scratch.cleanup()

    def _give_up(self) -> None:
        self._is_late = True
        self._child.kill()

    def _how_it_ended(self, seconds: float) -> str:
        status = self._child.wait()
        if self._is_late or status == OUT_OF_TIME:
            return f"did not answer within {seconds:g} seconds"
        if status == OUT_OF_MEMORY:
            return f"needed more than {MEMORY_BYTES / (1 << 30):g} GiB of memory"
        how = f"exit status {status}"
        with contextlib.suppress(ValueError):
            how = signal.Signals(-status).name
        last = ""
        with contextlib.suppress(ValueError):  # `stop` has closed the file.
            self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 2000))
            last = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"crashed with {how}" + (f" ({one_line(last, 200)})" if last else "")


def _write(stream: IO[bytes], request: dict[str, Any], data: Iterable[bytes] = ()) -> None:
    stream.write(json.dumps(request).encode() + b"\n")
    stream.writelines(data)
    stream.flush()
