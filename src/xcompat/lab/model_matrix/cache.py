"""Keeps each result as soon as it is known, so that a run resumes where it stopped."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from xcompat._util.files import write_atomically
from xcompat.lab.digests import digest


class Cache:
    """Results and folders, each under a digest of everything that it depends on."""

    def __init__(self, root: Path) -> None:
        self._results, self._folders = root.absolute() / "results", root.absolute() / "folders"
        for folder in (self._results, self._folders):
            folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> Any:
        """Return a result, or None if there is none."""
        try:
            return json.loads((self._results / key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, key: str, result: Any) -> None:
        write_atomically(self._results / key, json.dumps(result).encode())

    def folder(self, key: str) -> Path:
        """Return the place for the folder with this key."""
        return self._folders / key


def folder_digest(folder: Path) -> str:
    """Return a digest of the names and bytes of the files in a folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return digest(
        {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    )
