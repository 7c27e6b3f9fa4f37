"""The progress bar of the runtime's commands, which cannot use the lab's packages."""

from __future__ import annotations

import sys
import time

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 20


class Meter:
    """A bar on stderr. It appears only on a terminal and for slow work, and is erased at the end."""

    def __init__(self, verb: str, units: str, unit_size: int = 1) -> None:
        self._verb, self._units, self._unit_size = verb, units, unit_size
        self._due = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def show(self, done: int, total: int) -> None:
        if time.monotonic() >= self._due and sys.stderr.isatty():
            self._due = time.monotonic() + _REDRAW_SECONDS
            bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, ".")
            counts = f"{done // self._unit_size:,} of {total // self._unit_size:,} {self._units}"
            self._draw(f"[{bar}] {self._verb} {counts} ({done / total:.0%})")

    def _draw(self, text: str) -> None:
        sys.stderr.write(f"\r{text.ljust(self._width)}\r")
        sys.stderr.flush()
        self._width = len(text)

    def __enter__(self) -> Meter:
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            self._draw("")
