"""Checkpoints that load on every torch you run. Importing this package imports no torch."""

from __future__ import annotations

import importlib

from xcompat._version import __version__
from xcompat.errors import (
    CannotConvert,
    ConfigError,
    DestinationIsFolder,
    EnvironmentUnavailable,
    EvidenceError,
    Exit,
    FolderMissing,
    InputChanged,
    LimitError,
    NotACheckpoint,
    ReadFailed,
    RequestFailed,
    StorageError,
    TargetError,
    UsageError,
    WriteForbidden,
    XcompatError,
)
from xcompat.reason_codes import ReasonCode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from xcompat._check.check import check
    from xcompat._check.result import CheckResult
    from xcompat._convert.convert import convert
    from xcompat._convert.live.local_torch import CompatibilityWarning
    from xcompat._convert.load import load
    from xcompat._convert.results import Change, Conversion, Refused
    from xcompat._convert.save import save, saver
    from xcompat._diff.diff import Diff, Difference, diff
    from xcompat._explain.explain import Diagnosis, explain
    from xcompat._explain.known_errors.known_error import Explanation
    from xcompat._inspect.contents import TensorSummary
    from xcompat._inspect.inspection import Inspection, inspect
    from xcompat._recommend.recommend import recommend
    from xcompat._recommend.recommendation import Loss, Recommendation
    from xcompat.engine.findings import Answer, Remedy, Severity
    from xcompat.evidence.basis import Basis
    from xcompat.evidence.schema import Outcome, Payload, Provenance
    from xcompat.formats.folders.release import Skipped
    from xcompat.results import ConversionReason, ConversionVerdict, FileResult, Reason, Verdict
    from xcompat.targets.alternatives import Alternatives
    from xcompat.targets.names import Target
    from xcompat.targets.selection import OpenRange

__all__ = [
    "Alternatives",
    "Answer",
    "Basis",
    "CannotConvert",
    "Change",
    "CheckResult",
    "CompatibilityWarning",
    "ConfigError",
    "Conversion",
    "ConversionReason",
    "ConversionVerdict",
    "DestinationIsFolder",
    "Diagnosis",
    "Diff",
    "Difference",
    "EnvironmentUnavailable",
    "EvidenceError",
    "Exit",
    "Explanation",
    "FileResult",
    "FolderMissing",
    "InputChanged",
    "Inspection",
    "LimitError",
    "Loss",
    "NotACheckpoint",
    "OpenRange",
    "Outcome",
    "Payload",
    "Provenance",
    "ReadFailed",
    "Reason",
    "ReasonCode",
    "Recommendation",
    "Refused",
    "Remedy",
    "RequestFailed",
    "Severity",
    "Skipped",
    "StorageError",
    "Target",
    "TargetError",
    "TensorSummary",
    "UsageError",
    "Verdict",
    "WriteForbidden",
    "XcompatError",
    "__version__",
    "check",
    "convert",
    "diff",
    "explain",
    "inspect",
    "load",
    "recommend",
    "save",
    "saver",
]

# Each module is imported when one of its names is first used, so that `import xcompat` is fast.
_HOMES = {
    "xcompat._check.check": ["check"],
    "xcompat._check.result": ["CheckResult"],
    "xcompat._convert.convert": ["convert"],
    "xcompat._convert.live.local_torch": ["CompatibilityWarning"],
    "xcompat._convert.load": ["load"],
    "xcompat._convert.results": ["Change", "Conversion", "Refused"],
    "xcompat._convert.save": ["save", "saver"],
    "xcompat._diff.diff": ["Diff", "Difference", "diff"],
    "xcompat._explain.explain": ["Diagnosis", "explain"],
    "xcompat._explain.known_errors.known_error": ["Explanation"],
    "xcompat._inspect.contents": ["TensorSummary"],
    "xcompat._inspect.inspection": ["Inspection", "inspect"],
    "xcompat._recommend.recommend": ["recommend"],
    "xcompat._recommend.recommendation": ["Loss", "Recommendation"],
    "xcompat.engine.findings": ["Answer", "Remedy", "Severity"],
    "xcompat.evidence.basis": ["Basis"],
    "xcompat.evidence.schema": ["Outcome", "Payload", "Provenance"],
    "xcompat.formats.folders.release": ["Skipped"],
    "xcompat.results": ["ConversionReason", "ConversionVerdict", "FileResult", "Reason", "Verdict"],
    "xcompat.targets.alternatives": ["Alternatives"],
    "xcompat.targets.names": ["Target"],
    "xcompat.targets.selection": ["OpenRange"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'xcompat' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
