"""Calls `check` and `convert` on the folders, as a user's program would."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import xcompat
from xcompat.errors import CannotConvert, NotACheckpoint
from xcompat.lab.digests import digest
from xcompat.lab.model_matrix.cache import Cache, folder_digest
from xcompat.lab.model_matrix.generations import Generation
from xcompat.lab.model_matrix.measuring import Written
from xcompat.libraries import interpreters
from xcompat.model_folders import contents, other_versions
from xcompat.model_folders.panel import kept_running
from xcompat.model_folders.repairs.entries import ENTRIES

_NOT_THE_RUNTIME = ("lab", "report", "cli")


class Converted(NamedTuple):
    """An output that `convert` passed."""

    path: Path
    save_arguments: tuple[str, ...]


class Judging:
    """Caches the answers of this version of xcompat. Call its methods inside `running()`.

    `check` sends a tiny model's weights along, which it cannot do for a real one. Unless `with_values` is
    set, the folders are judged as large ones are, so that the scores hold for those.
    """

    def __init__(self, cache: Cache, with_values: bool = False) -> None:
        self._cache = cache
        self._small_bytes = contents.SMALL_MODEL_BYTES if with_values else 0
        package = Path(xcompat.__file__).parent
        sources = (
            path
            for path in package.rglob("*.py")
            if path.relative_to(package).parts[0] not in _NOT_THE_RUNTIME
        )
        self._version = digest(
            sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in sources), with_values
        )

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Keep the environments started. A refusal does not install other versions to name one that works."""
        with (
            kept_running(),
            mock.patch.object(interpreters, "of_interpreter", functools.cache(interpreters.of_interpreter)),
            mock.patch.object(contents, "SMALL_MODEL_BYTES", self._small_bytes),
            mock.patch.object(other_versions, "MOST_TRIES", 0),
        ):
            yield

    def check(self, folder: Written, reader: Generation) -> dict[str, str]:
        """Return the fields of a cell that hold the verdict."""
        key = self._key("check", folder, reader)
        found: dict[str, str] | None = self._cache.get(key)
        if found is None:
            result = xcompat.check(folder.path, _target(reader), writer=_target(folder.writer), fixes=False)
            found = {"verdict": str(result.verdict)}
            reasons = [
                reason
                for file in result.files
                for verdict in file.targets.values()
                if verdict.verdict is result.verdict
                for reason in verdict.obstacles
            ]
            if reasons:
                found.update(cause=str(reasons[0].code), reason=_portable(reasons[0].message, folder, reader))
            self._cache.put(key, found)
        return found

    def convert(self, folder: Written, reader: Generation) -> Converted | None:
        """Return the output of `convert`, or None if it refuses or does not call its output ok."""
        key = self._key("convert", folder, reader)
        output, found = self._cache.folder(key), self._cache.get(key)
        if found is None:
            shutil.rmtree(output, ignore_errors=True)
            try:
                done = xcompat.convert(folder.path, output, _target(reader), writer=_target(folder.writer))
                found = {"ok": done.ok, "changes": [change.message for change in done.changes]}
            except (CannotConvert, NotACheckpoint):
                found = {"ok": False}
            self._cache.put(key, found)
        return Converted(output, _save_arguments(found["changes"])) if found["ok"] else None

    def _key(self, command: str, folder: Written, reader: Generation) -> str:
        return digest(
            command, self._version, folder_digest(folder.path), folder.writer.fingerprint, reader.fingerprint
        )


def _save_arguments(changes: list[str]) -> tuple[str, ...]:
    """Return the arguments of `save_pretrained` that stand for the changes, if each has one."""
    known = {entry.description: entry.save_argument for entry in ENTRIES}
    arguments = tuple(dict.fromkeys(known.get(change, "") for change in changes))
    return arguments if all(arguments) else ()


def _target(generation: Generation) -> str:
    return f"env:{generation.python}"


def _portable(message: str, folder: Written, reader: Generation) -> str:
    """Take this machine's paths out of a message."""
    for generation in (folder.writer, reader):
        message = message.replace(str(generation.python.parents[1]), generation.name)
    return message.replace(str(folder.path), "FOLDER")
