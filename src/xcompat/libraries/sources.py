"""Opens the installation that the text after `env:` or `docker:` names."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Mapping

from xcompat.errors import TargetError
from xcompat.libraries.installation import NAME_AN_ENVIRONMENT, Installation

_opened: dict[tuple[object, ...], Mapping[str, Installation]] = {}


def open_installations(
    kind: str, source: str, python: str | None = None, choice: tuple[str, ...] | None = None
) -> Mapping[str, Installation]:
    """Open an image or a path. A lock or a snapshot that has not changed is read only once.

    A lock may give several installations, which `python` and `choice` narrow. Each is under the ending that
    makes a target name it alone. A single one is under "".
    """
    from xcompat.libraries import interpreters

    path = os.path.expanduser(source)
    is_python = os.path.basename(path).lower().startswith(("python", "pypy")) and os.access(path, os.X_OK)
    if kind == "env" and os.path.isfile(path) and not is_python:
        beside = [path, os.path.join(os.path.dirname(path), ".python-version")]
        stamps = [
            (os.stat(file).st_mtime_ns, os.stat(file).st_size) for file in filter(os.path.isfile, beside)
        ]
        key = (os.path.abspath(path), python, choice, *stamps)
        if key not in _opened:
            _opened[key] = _read(path, python, choice)
        return _opened[key]
    if kind == "env" and not os.path.exists(path):
        raise TargetError(f"there is no environment or file {source!r}", NAME_AN_ENVIRONMENT)
    if choice is not None:
        raise TargetError(f"{source} has no extras to choose from", "remove the brackets")
    if kind == "docker":
        return {"": interpreters.of_image(source)}
    interpreter = path if os.path.isfile(path) else interpreters.python_in(path)
    if interpreter is None:
        raise TargetError(f"{source} is not an environment: it has no bin/python", NAME_AN_ENVIRONMENT)
    return {"": interpreters.of_interpreter(interpreter)}


def _read(path: str, python: str | None, choice: tuple[str, ...] | None) -> Mapping[str, Installation]:
    from xcompat.libraries import locks, snapshots

    try:
        with open(path, "rb") as stream:
            head = stream.read(1024)
    except OSError as error:
        raise TargetError(f"cannot read {path}: {error.strerror}", "check its permissions") from error
    if head.startswith(b"\x1f\x8b"):
        return {"": snapshots.read_snapshot(path)}
    if head.startswith((b"PK", b"\x80", b"\x7fELF")) or os.path.getsize(path) > snapshots.MAX_BYTES:
        raise TargetError(f"{path} is not an environment", NAME_AN_ENVIRONMENT)
    return locks.read_lock(Path(path), python, choice)
