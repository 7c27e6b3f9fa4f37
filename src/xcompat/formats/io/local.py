"""Reads ranges of local files and streams, and notices when a file changes between two of them."""

from __future__ import annotations

import _thread
import contextlib
import io
import os
import stat
import weakref
from collections import OrderedDict
from typing import IO

from xcompat.errors import ReadFailed, UsageError
from xcompat.formats.io import pins

MOST_DESCRIPTORS = 64
"""How many inputs keep a descriptor. A process on macOS may have only 256 in all."""

_holders: OrderedDict[int, weakref.ref[LocalFile]] = OrderedDict()
"""The files that have a descriptor, oldest first. It needs no lock, which a fork might inherit held."""


class SharedStream:
    """A seekable stream from its position to its end, which several threads may read.

    `descriptor` is that of a plain file that holds the stream's bytes. If it is open only for reading,
    it must not change.
    """

    def __init__(self, stream: IO[bytes], descriptor: int | None = None, name: str = "the file") -> None:
        self.stream, self.name = stream, name
        self._descriptor = descriptor
        self.version = self._present_version() if descriptor is not None and not stream.writable() else None
        self._lock = _thread.allocate_lock()
        self._start = stream.tell()
        stream.seek(0, os.SEEK_END)
        self.size = max(stream.tell() - self._start, 0)
        stream.seek(self._start)

    def read_at(self, position: int, length: int) -> bytes:
        """Return at most `length` bytes from `position`."""
        if self._descriptor is not None and hasattr(os, "pread"):
            data = os.pread(self._descriptor, length, self._start + position)
        else:
            with self._lock:
                self.stream.seek(self._start + position)
                data = self.stream.read(length)
        # A write sets the file's time before it changes a byte, so this is checked after the read.
        if self.version is not None and self.version != self._present_version():
            raise pins.changed(self.name)
        return data

    def _present_version(self) -> tuple[int, int]:
        return pins.version_of(os.fstat(self.stream.fileno()))


class _Descriptor(io.FileIO):
    """An open file that is closed, with no warning, once the last thread that reads it lets go."""

    def __del__(self) -> None:
        self.close()


class LocalFile(io.IOBase):
    """A pinned file. Any number may be open: one that had to give up its descriptor opens it again."""

    _held: SharedStream | None = None

    def __init__(self, path: str) -> None:
        self.name = path
        try:
            # Opening a named pipe would wait for its writer.
            if not stat.S_ISREG(os.stat(path).st_mode):
                what = "a folder" if os.path.isdir(path) else "not a regular file"
                raise UsageError(f"{path} is {what}", "name a checkpoint file")
            held = self._open(path)
            self._path = os.path.join(os.getcwd(), path) if not os.path.isabs(path) else path
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise UsageError(f"cannot read {path}: {cause}", "check the path") from error
        self.size, self._version = held.size, held.version
        pins.pin(path, held.version)
        self._hold(held)

    def read_at(self, position: int, length: int) -> bytes:
        """Return at most `length` bytes from `position`."""
        return (self._held or self._reopen()).read_at(position, length)

    def close(self) -> None:
        held, self._held = self._held, None
        _holders.pop(id(self), None)
        if held is not None:
            held.stream.close()
        super().close()

    def _open(self, path: str) -> SharedStream:
        stream = _Descriptor(path)
        return SharedStream(stream, stream.fileno(), self.name)

    def _reopen(self) -> SharedStream:
        if self.closed:
            raise ReadFailed(f"cannot read {self.name}: it was closed")
        with contextlib.suppress(FileNotFoundError):
            held = self._open(self._path)
            if held.version == self._version:
                return self._hold(held)
        raise pins.changed(self.name)

    def _hold(self, held: SharedStream) -> SharedStream:
        self._held = held
        _holders[id(self)] = weakref.ref(self)
        while len(_holders) > MOST_DESCRIPTORS:
            oldest = _holders.popitem(last=False)[1]()
            if oldest is not None:
                oldest._held = None
        return held
