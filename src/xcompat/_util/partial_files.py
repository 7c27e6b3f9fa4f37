"""Partial files: the hidden, temporary files that xcompat writes beside a destination and then renames."""

from __future__ import annotations

import _thread
import contextlib
import os
import re
import stat
import sys
import weakref
import zlib
from typing import IO, Callable, Iterator

PARTIAL_FLAG = getattr(os, "O_NONBLOCK", 0)
"""Tells an open partial file from the caller's open files. It has no effect on a regular file."""
_LONGEST_STEM = 48  # A character takes up to four bytes, and a file name is limited to 255.

# What a process that is forked during a write must not inherit.
_open_partials: weakref.WeakSet[IO[bytes]] = weakref.WeakSet()
_handlers: set[object] = set()
_opening = _thread.RLock()
"""Makes a fork wait until a file that is being opened is listed in `_open_partials`."""


def is_partial(path: str) -> bool:
    """Whether `path` is named like a file that xcompat has not finished writing."""
    return bool(re.fullmatch(r"(?s)\..+\.([0-9a-f]{8}-)?[0-9a-f]{8}\.partial", os.path.basename(path)))


def new_partial_path(destination: str) -> str:
    """Name a partial file beside `destination`, and remove those that killed writers left there."""
    folder, name = os.path.split(destination)
    stem = f".{name[:_LONGEST_STEM]}.{_machine_id()}-"
    _remove_abandoned(folder, stem)
    return os.path.join(folder, f"{stem}{os.urandom(4).hex()}.partial")


def create_partial(partial: str, mode: int) -> IO[bytes]:
    """Create the partial file and lock it. The lock shows that the writing process is alive."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | PARTIAL_FLAG, mode)

    while True:
        with _opening:
            stream = open(partial, "xb+", buffering=0, opener=opener)  # noqa: SIM115
            _open_partials.add(stream)
        # Another writer may remove the file in the moment before it is locked.
        if not _lock(stream, wait=True) or os.path.exists(partial):
            return stream
        stream.close()


def set_aside(partial: str) -> str:
    """Rename a finished file so that it is visible and no later write removes it. Return its path."""
    if is_partial(partial):
        folder, name = os.path.split(partial)
        kept = os.path.join(folder, f"{name[1:].rpartition('.')[0]}.kept")
        with contextlib.suppress(OSError):
            os.rename(partial, kept)
            return kept
    return partial


@contextlib.contextmanager
def removing_on_sigterm(partial: str, is_finished: Callable[[], bool]) -> Iterator[None]:
    """On SIGTERM, remove `partial` before the process dies. If it is finished, let the block end first.

    The process still dies of the signal. A program that handles or ignores SIGTERM is left alone.
    """
    import signal

    owner, is_pending = os.getpid(), False

    def on_sigterm(*_: object) -> None:
        nonlocal is_pending
        # A child that C code has forked still has this handler, but does not own the file.
        if os.getpid() == owner:
            if is_finished():
                is_pending = True
                return
            remove_quietly(partial)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGTERM)

    # Only the main thread can set a handler. The first process of a container does not die of SIGTERM.
    with contextlib.suppress(ValueError, ImportError, AttributeError):
        import ctypes

        # signal.getsignal would miss a handler that a C library or faulthandler has set.
        current = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
        if owner != 1 and not current(signal.SIGTERM):
            _handlers.add(on_sigterm)
            signal.signal(signal.SIGTERM, on_sigterm)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is on_sigterm:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        _handlers.discard(on_sigterm)
        if is_pending:
            os.kill(owner, signal.SIGTERM)


def _disown_in_child() -> None:
    """Give up the parent's partial files and handlers. A worker would otherwise keep each file locked."""
    _opening.release()
    for stream in list(_open_partials):
        with contextlib.suppress(OSError):
            stream.close()
    if _handlers:
        import signal

        if signal.getsignal(signal.SIGTERM) in list(_handlers):
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        _handlers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_opening.acquire, after_in_parent=_opening.release, after_in_child=_disown_in_child
    )


def remove_quietly(path: str) -> None:
    with contextlib.suppress(OSError):
        if is_partial(path) and os.path.isdir(path):
            import shutil

            shutil.rmtree(path)
        os.unlink(path)


def _lock(stream: IO[bytes], wait: bool) -> bool:
    try:
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError):
        return False
    return True


def _remove_abandoned(folder: str, stem: str) -> None:
    """Remove the unlocked partial files of one destination. Their processes were killed."""
    with contextlib.suppress(OSError):
        for path in (os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(stem)):
            with contextlib.suppress(OSError):
                if is_partial(path) and stat.S_ISREG(os.lstat(path).st_mode):
                    if sys.platform == "win32":  # Windows refuses while the writer has the file open.
                        os.unlink(path)
                        continue
                    with open(path, "rb+") as stream:
                        if _lock(stream, wait=False):
                            os.unlink(path)


def _machine_id() -> str:
    """Identify this machine, since a lock on a shared file system may be invisible to other machines."""
    name = os.uname()[1] if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    return f"{zlib.crc32(os.fsencode(name)):08x}"
