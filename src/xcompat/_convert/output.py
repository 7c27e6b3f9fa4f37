"""Writes a planned file to its destination. It checksums the data on the way, and reads the result back."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import queue
import threading
import zlib
from typing import IO, Any, Callable, Iterator

from xcompat._util.files import Write, sync, write_file
from xcompat._util.write_errors import storage_error
from xcompat.errors import StorageError, UsageError
from xcompat.formats.io.blobs import CHUNK, Buffer
from xcompat.formats.io.planned_file import PlannedFile, WithChecksums

Progress = Callable[[int, int], None]
"""Called with the number of bytes written so far, and the total."""

_SYNC_EVERY = 64 << 20
_READ_BACK = 16 << 20
_MAX_QUEUED_JOBS = 4
_LARGEST_SNAPSHOT = 64 << 20


def is_path(destination: object) -> bool:
    """Whether `destination` is a path. Raises if it is neither a path nor a binary file."""
    if isinstance(destination, (str, os.PathLike)):
        if "\0" in os.fsdecode(destination):
            raise StorageError(f"cannot write {destination!r}: a path cannot contain NUL", "name a file")
        return True
    if not hasattr(destination, "write") or hasattr(destination, "encoding"):
        raise UsageError(
            f"cannot write a checkpoint to a {type(destination).__name__}",
            "pass a path, or a file opened in binary mode",
        )
    return False


def write_to(
    destination: Any,
    write: Write,
    write_partial: Write | None = None,
    may_overwrite: bool = True,
    mode: int = 0o666,
) -> list[str]:
    """Like `write_file`, but `destination` may also be the caller's file object."""
    if is_path(destination):
        return write_file(os.fsdecode(destination), write, write_partial, may_overwrite, mode)
    try:
        write(destination)
    except OSError as error:
        # Other subclasses of OSError are left unchanged, because the caller may catch them by class.
        if type(error) not in (OSError, PermissionError):
            raise
        raise storage_error(str(getattr(destination, "name", "to the file object")), error) from error
    return []


def write_planned_file(
    planned: PlannedFile,
    destination: Any,
    progress: Progress | None = None,
    may_overwrite: bool = False,
    close_input: Callable[[], None] = lambda: None,
    is_live: bool = False,
    mode: int = 0o666,
) -> list[str]:
    """Write `planned`, and return any warnings. Damaged content raises `Mismatch`, and replaces no file.

    `close_input` is called before the destination is replaced, because Windows cannot replace an open file.
    `is_live` says that the content may change meanwhile, so that none of it can be read twice.
    """

    def pieces() -> Iterator[Buffer]:
        written = 0
        for piece in planned.pieces():
            yield piece
            written += len(piece)
            if progress:
                progress(written, planned.size)

    def write_in_order(stream: IO[bytes]) -> None:
        if is_live and planned.ahead:
            _write_in_one_pass(planned, planned.ahead, stream)
        else:
            planned.sum_in_advance()
            for piece in pieces():
                _write_all(stream, piece)
        if hasattr(stream, "flush"):
            stream.flush()

    def write_partial(stream: IO[bytes]) -> None:
        # For a large file, this thread reads and checksums, a second one writes, and a third one syncs.
        # The early syncs leave little for the final sync to do.
        is_large = planned.size > _SYNC_EVERY
        if is_large:
            _keep_freed_chunks()
        written = _Written(planned)
        with _Worker(is_large) as syncer:
            with _Worker(is_large) as writer:
                unsynced = 0
                for piece in pieces():
                    writer.run(_write_all, stream, piece)
                    written.add(piece)
                    unsynced += len(piece)
                    if unsynced >= _SYNC_EVERY and syncer.is_idle:
                        syncer.run(sync, stream.fileno())
                        unsynced = 0
            if planned.ahead:
                header = planned.ahead.render()
                stream.seek(0)
                _write_all(stream, header)
                written.sums[0, len(header)] = zlib.crc32(header)
            if syncer.is_idle:
                syncer.run(sync, stream.fileno())
            _reread(stream, written, os.fsdecode(destination))
        if not is_live:  # The destination may be the file that the content comes from.
            from xcompat.formats.io import pins

            pins.before_replacing(os.fsdecode(destination))
        close_input()

    return write_to(destination, write_in_order, write_partial, may_overwrite, mode)


def _keep_freed_chunks() -> None:
    """Keep glibc from returning freed chunks to the system, as mapping them again takes a third of a copy.

    It keeps twice the size of the largest block that was freed (M_MMAP_THRESHOLD in mallopt(3)). This block
    is never touched, so it takes no memory.
    """
    bytes(8 * CHUNK)


def _write_in_one_pass(planned: PlannedFile, header: WithChecksums, stream: IO[bytes]) -> None:
    """Write a file whose header holds the CRCs of its content, and read that content only once.

    Only memory is sure to let us go back to the header: a file may be open for appending, or on a mount that
    takes writes only in order. So a file that is too large to pass through memory gets no CRCs.
    """
    is_memory = type(stream) is io.BytesIO
    if not is_memory and planned.size > _LARGEST_SNAPSHOT:
        for piece in planned.without_checksums().pieces():
            _write_all(stream, piece)
        return
    memory = stream if is_memory else io.BytesIO()
    start = memory.tell()
    memory.writelines(planned.pieces())
    memory.seek(start)
    memory.write(header.render())
    memory.seek(start + planned.size)
    if not is_memory:
        memory.seek(0)
        for piece in iter(lambda: memory.read(CHUNK), b""):
            _write_all(stream, piece)


def _write_all(stream: IO[bytes], data: Buffer) -> None:
    if not isinstance(stream, io.RawIOBase):
        # The user's stream may keep what it is given, or take nothing but bytes.
        stream.write(bytes(data))
        return
    rest = memoryview(data)
    while rest:
        rest = rest[stream.write(rest) or 0 :]


class _Written:
    """The CRCs of what is read back: both ends of the file, and the headers and small tensors in between."""

    def __init__(self, planned: PlannedFile) -> None:
        self.size = planned.size
        self.sums: dict[tuple[int, int], int] = {}
        """By offset and length."""
        self._position = 0
        self._first = planned.ahead.size if planned.ahead else 0
        """The header before this offset is written again at the end."""

    def add(self, piece: Buffer) -> None:
        start, end = max(self._position, self._first), self._position + len(piece)
        is_near_an_end = start < _READ_BACK or end > self.size - _READ_BACK
        if start < end and (is_near_an_end or type(piece) is bytearray):
            self.sums[start, end - start] = zlib.crc32(memoryview(piece)[start - self._position :])
        self._position = end


def _reread(stream: IO[bytes], written: _Written, path: str) -> None:
    # Where a file system cannot read a file that is being written, this raises the OSError that says so.
    stream.seek(0)
    stream.read(1)
    with open(stream.fileno(), "rb", closefd=False) as found:

        def crc_at(start: int, length: int) -> int:
            found.seek(start)
            return zlib.crc32(found.read(length))

        size = found.seek(0, os.SEEK_END)
        if size != written.size:
            cause = f"it has {size:,} of {written.size:,} bytes"
        elif any(crc_at(*span) != crc for span, crc in written.sums.items()):
            cause = "its bytes differ"
        else:
            return
    raise StorageError(
        f"what was written for {path} does not read back, so it was discarded: {cause}",
        "check the disk, then run this again",
    )


class _Worker:
    """Runs jobs in order on another thread. If a job fails, its error is raised in the calling thread.

    No error may be lost: the kernel reports a failed write to only one sync.
    """

    def __init__(self, use_thread: bool) -> None:
        # Ctrl-C in the midst of `Queue.put` corrupts that queue's locks. `SimpleQueue` has no such moment.
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._started = 0
        """The jobs that were queued, less those that were taken from `_finished`."""
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run_jobs, daemon=True)
        self._has_thread = False
        # No thread can start at exit, or if threads have run out. A checkpoint must still be saved.
        if use_thread:
            with contextlib.suppress(RuntimeError):
                self._thread.start()
                self._has_thread = True

    @property
    def is_idle(self) -> bool:
        """Whether there is a thread, and it has nothing to do."""
        return self._has_thread and self._finished.qsize() == self._started

    def run(self, job: Callable[..., None], *arguments: object) -> None:
        """Queue a job, or run it now if there is no thread."""
        if self._error:
            raise self._error
        if not self._has_thread:
            job(*arguments)
            return
        if self._started > _MAX_QUEUED_JOBS:
            self._finished.get()
        else:
            self._started += 1
        self._jobs.put(functools.partial(job, *arguments))

    def _run_jobs(self) -> None:
        for job in iter(self._jobs.get, None):
            try:
                if not self._error:
                    job()
            except Exception as error:
                self._error = error
            self._finished.put(None)

    def __enter__(self) -> _Worker:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._has_thread:
            self._jobs.put(None)
            self._thread.join()
        if self._error and kind is None:
            raise self._error
