"""Streaming an image to its destination: summed on the way, read again, synced, and only then renamed."""

from __future__ import annotations

import functools
import io
import os
import queue
import threading
from typing import IO, TYPE_CHECKING, Any, Callable

from xcompat.errors import NotACheckpoint, StorageError
from xcompat.files import storage_error
from xcompat.formats.blobs import File
from xcompat.formats.checkpoint import Checkpoint
from xcompat.formats.checksums import mismatch_error, mismatches
from xcompat.formats.images import Image
from xcompat.formats.reading import open_checkpoint
from xcompat.repair.destinations import is_device, is_path, replacing

if TYPE_CHECKING:
    from xcompat.formats.blobs import Buffer

Progress = Callable[[int, int], None]
"""Called with the bytes written and the bytes in all."""

_FLUSH_EVERY = 64 << 20
_PIECES_IN_FLIGHT = 4


def write_image(image: Image, destination: Any, progress: Progress | None = None) -> None:
    """Raises `Mismatch` if the content turns out to be damaged. A path is then left as it was."""
    if not is_path(destination):
        _write_through(image, destination, progress)
        return
    path = os.fsdecode(destination)
    if is_device(path):
        overwrite(image, path, progress)
        return
    with replacing(path) as stream, _Flusher(stream.fileno()) as flusher:
        with _Writer(stream, image.size > _FLUSH_EVERY) as writer:
            _copy(image, writer.write, progress, flusher.advance)
        if image.ahead:
            stream.seek(image.ahead[0])
            _write_all(stream, image.ahead[1].render())
        flusher.wake()
        _reread(stream, image, path)


def overwrite(image: Image, path: str, progress: Progress | None = None) -> None:
    try:
        with open(path, "wb") as stream:
            _write_through(image, stream, progress)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise storage_error(path, error) from error


def verify_structure(checkpoint: Checkpoint) -> None:
    """Verify the CRCs of all but the tensors' bytes."""
    values = {id(storage.data) for storage in checkpoint.storages}
    failed = mismatches(
        {name: blob for name, blob in checkpoint.checksummed.items() if id(blob) not in values}
    )
    if failed:
        raise mismatch_error(checkpoint, failed)


def _write_through(image: Image, stream: IO[bytes], progress: Progress | None) -> None:
    image.sum_in_advance()
    _copy(image, functools.partial(_write_all, stream), progress, lambda written: None)
    if hasattr(stream, "flush"):
        stream.flush()


def _copy(
    image: Image, write: Callable[[Buffer], None], progress: Progress | None, advance: Callable[[int], None]
) -> None:
    written = 0
    for piece in image.pieces():
        write(piece)
        written += len(piece)
        advance(written)
        if progress:
            progress(written, image.size)


def _write_all(stream: IO[bytes], data: Buffer) -> None:
    if not isinstance(stream, io.RawIOBase):
        # A stream of the user's may keep what it is given, and a tensor's memory changes.
        stream.write(bytes(data))
        return
    rest = memoryview(data)
    while rest:
        rest = rest[stream.write(rest) or 0 :]


def _reread(stream: IO[bytes], image: Image, path: str) -> None:
    stream.seek(0)
    written = File(stream, stream.fileno())
    try:
        if written.size != image.size:
            raise NotACheckpoint("truncated", f"it has {written.size:,} of {image.size:,} bytes")
        verify_structure(open_checkpoint(written))
    except NotACheckpoint as error:
        raise StorageError(
            f"what was written for {path} does not read back, so it was discarded: {error.cause}",
            "check the disk, then run this again",
        ) from error


class _Writer:
    """Writes on another thread, while this one reads and sums what comes next."""

    def __init__(self, stream: IO[bytes], is_large: bool) -> None:
        self._stream = stream
        self._pieces: queue.Queue[Buffer | None] = queue.Queue(_PIECES_IN_FLIGHT)
        self._error: Exception | None = None
        self._thread = _started(self._drain) if is_large else None

    def write(self, piece: Buffer) -> None:
        if self._error:
            raise self._error
        if self._thread:
            self._pieces.put(piece)
        else:
            _write_all(self._stream, piece)

    def _drain(self) -> None:
        for piece in iter(self._pieces.get, None):
            try:
                if not self._error:
                    _write_all(self._stream, piece)
            except Exception as error:
                self._error = error

    def __enter__(self) -> _Writer:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._thread:
            self._pieces.put(None)
            self._thread.join()
        if self._error and kind is None:
            raise self._error


def _started(work: Callable[[], None]) -> threading.Thread | None:
    """None at exit or when threads have run out, where a checkpoint must still be saved."""
    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        return None
    return thread


class _Flusher:
    """Has the disk write while the copy goes on, so that the final sync has little left to do."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._due = _FLUSH_EVERY
        self._thread: threading.Thread | None = None
        self._error: OSError | None = None

    def advance(self, written: int) -> None:
        if written >= self._due and not (self._thread and self._thread.is_alive()):
            self._due = written + _FLUSH_EVERY
            self._thread = _started(self._flush)

    def wake(self) -> None:
        if self._thread:
            self.advance(self._due)

    def _flush(self) -> None:
        try:
            os.fsync(self._descriptor)
        except OSError as error:
            # The kernel reports a failed write once, so the final sync would not.
            self._error = error

    def __enter__(self) -> _Flusher:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._thread:
            self._thread.join()
        if self._error and kind is None:
            raise self._error
