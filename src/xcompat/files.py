"""Where xcompat keeps things, and writing a file so that it is never seen half-written."""

from __future__ import annotations

import contextlib
import errno
import os
import sys

from xcompat.errors import StorageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path


def cache_dir() -> Path:
    """The user's cache folder for environments and results."""
    from pathlib import Path

    chosen = os.environ.get("XCOMPAT_CACHE_DIR")
    if chosen:
        return Path(chosen).expanduser().absolute()
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "xcompat"
    # The XDG specification has a relative path ignored, and programs here start in other folders.
    shared = os.environ.get("XDG_CACHE_HOME", "")
    return (Path(shared) if os.path.isabs(shared) else Path.home() / ".cache") / "xcompat"


def storage_error(path: os.PathLike[str] | str, error: OSError) -> StorageError:
    """Say in plain words why `path` could not be written."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StorageError(f"cannot write {path}: the disk is full", "free some space, then run this again")
    return StorageError(
        f"cannot write {path}: {error.strerror or error}", "choose a place that you can write to"
    )


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, or leave it as it was."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(partial, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, path)
    except OSError as error:
        raise storage_error(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def require_writable(folder: Path) -> None:
    """Fail now, and not after a long run, if nothing can be written in `folder`."""
    import tempfile

    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise storage_error(folder, error) from error
