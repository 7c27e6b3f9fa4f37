"""The file object that xcompat passes to torch.save."""

from __future__ import annotations

import os
from typing import IO, Any


class ErrorDelayingStream:
    """A writable stream that raises its first error only when the `with` block ends.

    When a write raises inside torch.save, some versions abort the process and others hide the cause.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._error: BaseException | None = None

    def write(self, data: Any) -> int:
        self._call("write", data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> None:
        self._call("seek", offset, whence)

    def flush(self) -> None:
        if hasattr(self._stream, "flush"):
            self._call("flush")

    def _call(self, method: str, *arguments: object) -> None:
        if self._error is None:
            try:
                getattr(self._stream, method)(*arguments)
            except BaseException as error:
                self._error = error

    def __enter__(self) -> ErrorDelayingStream:
        return self

    def __exit__(self, *_: object) -> None:
        if self._error is not None:
            raise self._error
