"""Says how much disk builds need before they start."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from pathlib import Path

from xcompat.errors import StorageError
from xcompat.files import cache_dir
from xcompat.lab.environments.base import Environment
from xcompat.lab.environments.progress import tell

GIGABYTE = 10**9
# One build at a time holds its downloads beside what it unpacks.
_DOWNLOAD_BYTES = GIGABYTE


def free_bytes(path: Path) -> int:
    return shutil.disk_usage(next(folder for folder in (path, *path.parents) if folder.exists())).free


def announce_builds(environments: Iterable[Environment]) -> None:
    """Say what the unbuilt ones need together. Raises `StorageError` when they do not fit."""
    waiting = [each for each in environments if each.disk_need() and not (each.is_built() or each.obstacle())]
    if waiting:
        need, free = require_room(waiting)
        tell(
            f"to build: {', '.join(each.name for each in waiting)}\n"
            f"needs about {_gigabytes(need)} in {cache_dir()}, which has {_gigabytes(free)} free"
        )


def require_room(environments: list[Environment]) -> tuple[int, int]:
    """The bytes needed and the bytes free."""
    need = sum(each.disk_need() for each in environments) + _DOWNLOAD_BYTES
    free = free_bytes(cache_dir())
    if need > free:
        names = ", ".join(each.name for each in environments)
        raise StorageError(
            f"building {names} needs about {_gigabytes(need)}, and {cache_dir()} has {_gigabytes(free)} free",
            "free some space (`xcompat env remove NAME`), or set XCOMPAT_CACHE_DIR to a larger disk",
        )
    return need, free


def _gigabytes(count: int) -> str:
    return f"{count / GIGABYTE:.1f} GB"
