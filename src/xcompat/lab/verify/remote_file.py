"""Sends one of the user's files to a build in chunks, and has the build load or lower it."""

from __future__ import annotations

import base64
import itertools
from pathlib import Path
from typing import IO, Any

from xcompat.lab.environments import Environment
from xcompat.lab.inside.probe_client import ProbeClient
from xcompat.lab.probe_source import PACKAGE, probe_sources
from xcompat.lab.runner_interface import Runner

_TIMEOUT = 600.0
_PIECE = 4 << 20


class RemoteFile:
    """A temporary file inside a build. `inside/verify_server.py` is the other end."""

    def __init__(self, runner: Runner) -> None:
        self._client = ProbeClient(runner, _sources(), "")

    @classmethod
    def in_build(cls, environment: Environment) -> RemoteFile:
        environment.build()
        return cls(environment.runner())

    def send(self, path: str) -> None:
        """Replace the remote file's content with that of a local file."""
        with open(path, "rb") as stream:
            for number, piece in enumerate(iter(lambda: stream.read(_PIECE), b"")):
                self.ask("receive", start=number * _PIECE, data=base64.b64encode(piece).decode())

    def fetch(self, into: IO[bytes]) -> None:
        """Copy the remote file's content into a stream."""
        for start in itertools.count(0, _PIECE):
            if not into.write(base64.b64decode(self.ask("send", start=start, size=_PIECE))):
                return

    def ask(self, action: str, **details: Any) -> str:
        """Send one request. For `load` and `lower`, the reply is the error, or empty on success."""
        (reply,) = self._client.ask(action, _TIMEOUT, **details)
        return str(reply)

    def close(self) -> None:
        self._client.close()


def _sources() -> dict[str, str]:
    """Return the probe's start-up and forking code, with `verify_server` in place of the probe's server."""
    probe, inside = probe_sources(), Path(__file__).parents[1] / "inside"
    return {
        **{f"{PACKAGE}/{folder}__init__.py": "" for folder in ("", "probe/")},
        **{f"{PACKAGE}/probe/{name}": probe[f"{PACKAGE}/{name}"] for name in ("forking.py", "messages.py")},
        f"{PACKAGE}/start.py": probe[f"{PACKAGE}/start.py"],
        f"{PACKAGE}/serve.py": (inside / "verify_server.py").read_text(encoding="utf-8"),
        f"{PACKAGE}/export_program.py": (inside / "export_program.py").read_text(encoding="utf-8"),
    }
