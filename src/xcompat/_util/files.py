"""Writes a file so that it appears whole or not at all. All of xcompat's output goes through here.

The content goes into a partial file first, which then replaces the destination. The lab's bundle includes
this module and all that it imports, so a new import must be added to the bundle's list.
"""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import sys
from typing import IO, TYPE_CHECKING, Callable

from xcompat._util.partial_files import (
    PARTIAL_FLAG,
    create_partial,
    new_partial_path,
    remove_quietly,
    removing_on_sigterm,
    set_aside,
)
from xcompat._util.write_errors import DISK_FULL, storage_error
from xcompat.errors import StorageError

if TYPE_CHECKING:
    from pathlib import Path

Write = Callable[[IO[bytes]], object]

# These mean that the file system lacks an operation. For example, an S3 mount cannot seek or read back.
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ESPIPE, errno.EBADF)
_FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


def is_device(path: os.PathLike[str] | str) -> bool:
    """Whether `path` is a pipe or a device, which is written to and never replaced."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path` with `write_file`, making its folder if that is missing."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise storage_error(path, error) from error
    write_file(os.fspath(path), lambda stream: stream.write(data))


def write_file(
    path: str, write: Write, write_partial: Write | None = None, may_overwrite: bool = True, mode: int = 0o666
) -> list[str]:
    """Give `path` the content that `write` produces, or leave it as it was. Return any warnings.

    As with `open(path, "wb")`, a symlink is followed, a pipe or a device is written to, a read-only file is
    refused, and permissions are kept. If `write_partial` is given, it writes the partial file instead of
    `write`; its stream is unbuffered, seekable and readable. If no partial file can be made, `path` is
    written directly. That puts an existing file at risk, so it happens only with `may_overwrite`.
    A new file gets `mode`, less the umask.
    """

    def write_buffered(raw: IO[bytes]) -> None:
        with open(raw.fileno(), "wb", closefd=False) as stream:
            write(stream)

    try:
        old = _stat_destination(path)
        if old and not (stat.S_ISREG(old.st_mode) and os.path.exists(os.path.realpath(path))):
            # This is a pipe, a device, or an open file without a name that was given as /dev/fd/N.
            _write_directly(path, write)
            return []
        try:
            return _write_beside(path, old, write_partial or write_buffered, mode)
        except OSError as error:
            needs_fallback = error.errno in _UNSUPPORTED + _FORBIDDEN and not isinstance(error, StorageError)
            if not needs_fallback or (old and not may_overwrite):
                raise
            _write_directly(path, write, mode)
            return [f"{path} was written in place, as no temporary file works beside it ({error.strerror})"]
    except (BrokenPipeError, StorageError):
        raise
    except OSError as error:
        raise storage_error(path, error) from error


def sync(descriptor: int) -> None:
    """Wait until a file is on the disk, if its file system supports that."""
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


def _stat_destination(path: str) -> os.stat_result | None:
    if path.endswith(os.sep) or os.path.isdir(path or os.curdir):
        raise storage_error(path, OSError(errno.EISDIR, "it is a folder"), "name a file")
    try:
        old = os.stat(path)
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return old


def _write_directly(path: str, write: Write, mode: int = 0o666) -> None:
    is_new = not os.path.exists(path)
    try:
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            write(stream)
            stream.flush()
            if os.path.isfile(path):
                sync(stream.fileno())
    except BaseException:
        if is_new:
            remove_quietly(os.path.realpath(path))
        raise


def _write_beside(path: str, old: os.stat_result | None, write: Write, mode: int) -> list[str]:
    real = os.path.realpath(path)
    partial = new_partial_path(real)
    is_finished = False
    with removing_on_sigterm(partial, lambda: is_finished):
        try:
            with create_partial(partial, stat.S_IMODE(old.st_mode) & 0o700 if old else mode) as stream:
                write(stream)
                if old:
                    _copy_permissions(stream.fileno(), real, old)
                sync(stream.fileno())
                is_finished = True
                return _put_in_place(stream, partial, path, bool(old and _may_be_held_open(old)))
        finally:
            if not is_finished:
                remove_quietly(partial)


def _put_in_place(stream: IO[bytes], partial: str, path: str, is_held_open: bool) -> list[str]:
    """Rename the finished file to `path`, or else copy it there. Remove it only after a full copy."""
    import shutil

    real, warnings = os.path.realpath(path), []
    try:
        try:
            if sys.platform == "win32":  # Windows cannot rename an open file.
                stream.close()
            if not is_held_open:
                os.replace(partial, real)
                _sync_folder(os.path.dirname(real))
                return []
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            if not os.path.exists(partial):
                raise StorageError(
                    f"cannot write {path}: something moved or removed {partial} while it was being written",
                    "keep other programs from cleaning that folder, then run this again",
                ) from error
            warnings.append(
                f"{path} was written in place, as renaming a file to it failed ({error.strerror})"
            )
        partial = set_aside(partial)
        with open(partial, "rb") as source:
            _write_directly(path, lambda destination: shutil.copyfileobj(source, destination, 1 << 20))
    except OSError as error:
        fix = f"the new file is whole, and was kept as {set_aside(partial)}: copy it to a safe place"
        raise storage_error(path, error, fix) from error
    remove_quietly(partial)
    return warnings


def _may_be_held_open(old: os.stat_result) -> bool:
    """Whether someone may expect the new content through an open handle, which a rename would not update.

    An empty file counts, since another process may have made it with `NamedTemporaryFile`. A read-only handle
    does not count: it is better for it to see the old content than a mixture of old and new.
    """
    if not old.st_size:
        return True
    with contextlib.suppress(ImportError, OSError):
        import fcntl

        for descriptor in map(int, os.listdir("/dev/fd")):
            with contextlib.suppress(OSError):
                flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
                is_for_writing = flags & (os.O_WRONLY | os.O_RDWR) and not flags & PARTIAL_FLAG
                if is_for_writing and os.path.samestat(os.fstat(descriptor), old):
                    return True
    return False


def _copy_permissions(descriptor: int, path: str, old: os.stat_result) -> None:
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


def _sync_folder(folder: str) -> None:
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
