"""Checkpoints that load on every torch you run. Importing this package imports no torch."""

from __future__ import annotations

import importlib

from xcompat._version import __version__
from xcompat.errors import NotACheckpoint, XcompatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from xcompat.advice import recommend
    from xcompat.gate.checking import check
    from xcompat.repair.converting import convert
    from xcompat.repair.loading import load
    from xcompat.repair.local import CompatibilityWarning
    from xcompat.repair.results import Refused
    from xcompat.repair.saving import save

__all__ = [
    "CompatibilityWarning",
    "NotACheckpoint",
    "Refused",
    "XcompatError",
    "__version__",
    "check",
    "convert",
    "load",
    "recommend",
    "save",
]

# Imported on first use, so that each command pays only for what it needs.
_HOMES: dict[str, str] = {
    "check": "xcompat.gate.checking",
    "recommend": "xcompat.advice",
    "convert": "xcompat.repair.converting",
    "save": "xcompat.repair.saving",
    "load": "xcompat.repair.loading",
    "Refused": "xcompat.repair.results",
    "CompatibilityWarning": "xcompat.repair.local",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xcompat' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
