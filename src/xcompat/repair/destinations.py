"""Putting a file in place so that a failure at any moment leaves the old one whole."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import sys
import zlib
from typing import IO, Any, Iterator

from xcompat.errors import StorageError, UsageError
from xcompat.files import storage_error

_SUFFIX = ".partial"
_LONGEST_STEM = 48  # characters of up to four bytes, within a name of 255


def is_path(destination: object) -> bool:
    """Raises unless it is a path or can be written to."""
    if isinstance(destination, (str, os.PathLike)):
        if "\0" in os.fsdecode(destination):
            raise StorageError(f"cannot write {destination!r}: a path holds no NUL", "name a file")
        return True
    if not hasattr(destination, "write") or hasattr(destination, "encoding"):
        raise UsageError(
            f"cannot write a checkpoint to a {type(destination).__name__}",
            "pass a path, or a file opened in binary mode",
        )
    return False


def is_device(path: str) -> bool:
    """Whether `path` is a pipe or a device, which is written to and never replaced."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def can_only_overwrite(path: str) -> bool:
    """Whether `path` may be written to, though no file may be made beside it."""
    real = os.path.realpath(path)
    return os.path.isfile(real) and os.access(real, os.W_OK) and not os.access(os.path.dirname(real), os.W_OK)


@contextlib.contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` when the block ends well.

    As with writing to `path`: a symlink is followed, a read-only file is refused, and permissions stay.
    """
    partial = None
    try:
        real = os.path.realpath(path)
        old = _existing(path)
        folder, name = os.path.split(real)
        stem = f".{name[:_LONGEST_STEM]}.{_machine()}-"
        _sweep(folder, stem)
        candidate = os.path.join(folder, f"{stem}{os.urandom(4).hex()}{_SUFFIX}")
        mode = 0o666 if old is None else stat.S_IMODE(old.st_mode) & 0o700
        with open(
            candidate, "xb+", buffering=0, opener=lambda name, flags: os.open(name, flags, mode)
        ) as stream:
            partial = candidate
            _try_lock(stream)
            yield stream
            if old is not None:
                _inherit(stream.fileno(), real, old)
            os.fsync(stream.fileno())
            if sys.platform == "win32":  # which renames no open file
                stream.close()
            os.replace(partial, real)
            partial = None
        _sync_folder(folder)
    except OSError as error:
        raise storage_error(path, error) from error
    finally:
        if partial is not None:
            with contextlib.suppress(OSError):
                os.unlink(partial)


def _existing(path: str) -> os.stat_result | None:
    if path.endswith(os.sep) or os.path.isdir(path or os.curdir):
        raise StorageError(f"cannot write {path}: it is a folder", "name a file")
    try:
        old = os.stat(path)
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return old


def _inherit(descriptor: int, path: str, old: os.stat_result) -> None:
    if sys.platform == "win32":
        return
    for owner in ((-1, old.st_gid), (old.st_uid, -1)):
        with contextlib.suppress(OSError):
            os.fchown(descriptor, *owner)
    # Some network and FAT file systems have no modes or attributes to set.
    with contextlib.suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setxattr(descriptor, "system.posix_acl_access", os.getxattr(path, "system.posix_acl_access"))


def _machine() -> str:
    """On a shared file system, a lock may be visible only to the machine that holds it."""
    return f"{zlib.crc32(os.fsencode(os.uname()[1])) if hasattr(os, 'uname') else 0:08x}"


def _try_lock(stream: IO[Any]) -> bool:
    try:
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError):
        return False
    return True


def _sweep(folder: str, stem: str) -> None:
    """Remove what killed writers of this destination left. A live writer holds a lock on its file."""
    try:
        names = [name for name in os.listdir(folder) if name.startswith(stem) and name.endswith(_SUFFIX)]
    except OSError:
        return
    for path in (os.path.join(folder, name) for name in names):
        # An empty one may be so new that it is not locked yet.
        with contextlib.suppress(OSError):
            if stat.S_ISREG(os.lstat(path).st_mode) and os.path.getsize(path):
                with open(path, "rb+") as stream:
                    if _try_lock(stream):
                        os.unlink(path)


def _sync_folder(folder: str) -> None:
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
