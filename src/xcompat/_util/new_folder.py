"""Makes a folder, or adds files to one, so that all of it appears or none."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
from typing import Callable, Iterator, Sequence

from xcompat._util.partial_files import new_partial_path, remove_quietly, removing_on_sigterm
from xcompat._util.write_errors import storage_error
from xcompat.errors import StorageError, UsageError


def require_unused(path: str) -> None:
    """Raise `UsageError` unless nothing is at `path`, or an empty folder."""
    if os.path.lexists(os.path.realpath(path)) and not (os.path.isdir(path) and not os.listdir(path)):
        raise UsageError(f"{path} is there already", "name a new folder, or remove that one")


@contextlib.contextmanager
def new_folder(path: str, mode: int = 0o777) -> Iterator[str]:
    """Yield a hidden folder to fill, which then becomes `path`. That must be new or empty.

    It gets `mode` less the umask. An empty folder that it replaces keeps its group, and gains no permission.
    """
    require_unused(path)
    real = os.path.realpath(path)
    old = os.stat(real) if os.path.isdir(real) else None
    if old and (os.path.ismount(real) or os.path.samefile(real, os.curdir)):
        # Such a folder cannot be replaced.
        os.chmod(real, old.st_mode & (mode | ~0o777))
        with added_to(path) as draft:
            yield draft
        return

    def put_in_place(draft: str) -> None:
        if old:
            os.rmdir(real)
        os.rename(draft, real)

    with _draft(path, new_partial_path(real), mode, put_in_place) as draft:
        if old:
            if hasattr(os, "chown"):
                with contextlib.suppress(OSError):
                    os.chown(draft, -1, old.st_gid)
            os.chmod(draft, stat.S_IMODE(old.st_mode) & (mode | ~0o777))
        yield draft


@contextlib.contextmanager
def added_to(path: str, rivals: Sequence[str] = (), last: str = "") -> Iterator[str]:
    """Yield a hidden folder to fill, whose entries then move into the folder `path`. None replaces another.

    No file with a name in `rivals` may be there, before or afterwards. The entry named `last` moves last.
    """

    def require_free(wanted: Sequence[str]) -> None:
        for name in wanted:
            if os.path.lexists(os.path.join(path, name)):
                raise UsageError(
                    f"{os.path.join(path, name)} is there already", "remove it, or name another folder"
                )

    def move_in(draft: str) -> None:
        own = sorted(os.listdir(draft), key=lambda name: name == last)
        with _locked(path):
            require_free([*own, *rivals])
            moved = []
            try:
                for name in own:
                    os.rename(os.path.join(draft, name), os.path.join(path, name))
                    moved.append(name)
            except BaseException:
                for name in moved:
                    remove_quietly(os.path.join(path, name))
                raise

    require_free(rivals)
    with _draft(path, new_partial_path(os.path.join(os.path.realpath(path), "new")), 0o777, move_in) as draft:
        yield draft


@contextlib.contextmanager
def _draft(path: str, draft: str, mode: int, finish: Callable[[str], None]) -> Iterator[str]:
    is_finished = False
    try:
        with removing_on_sigterm(draft, lambda: is_finished):
            os.makedirs(draft, mode)
            yield draft
            is_finished = True
            finish(draft)
    except OSError as error:
        if isinstance(error, (StorageError, BrokenPipeError)):
            raise
        raise storage_error(path, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextlib.contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Keep other writers out of a folder, where the system can lock one."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(ImportError, OSError):
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
