"""Checkpoints that load on every torch you run. Importing this package imports no torch."""

from __future__ import annotations

import importlib

from xcompat._version import __version__
from xcompat.errors import XcompatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from xcompat.advice import recommend
    from xcompat.gate.checking import check

__all__ = ["XcompatError", "__version__", "check", "recommend"]

# Imported on first use, so that each command pays only for what it needs.
_HOMES: dict[str, str] = {
    "check": "xcompat.gate.checking",
    "recommend": "xcompat.advice",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xcompat' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
