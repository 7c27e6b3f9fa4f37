"""Compares what a reader computed from a folder with what its writer did."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from xcompat.evidence.model_folders import Outcome

TOLERANCE = 1e-3
"""How far two numbers may differ, as a share of the writer's largest."""
FEATURE_TOLERANCE = 3e-2
"""The same for a processor's features, because Pillow and torchvision round pixels differently."""


class Truth(NamedTuple):
    """What happened to a folder in a reader."""

    outcome: Outcome
    part: str = ""
    message: str = ""
    has_architecture: bool = True


def compare(expected: Mapping[str, Any], reply: Mapping[str, Any]) -> Truth:
    """Judge the probe's `reply` by the writer's results. An error counts before a difference."""
    if "crashed" in reply:
        return Truth(Outcome.RAISES, message=reply["crashed"])
    parts, has_architecture = reply["parts"], reply["has_architecture"]
    for part, result in parts.items():
        if "error" in result:
            return Truth(Outcome.RAISES, part, result["error"], has_architecture)
    for part, result in parts.items():
        for name, value in result["outputs"].items():
            tolerance = FEATURE_TOLERANCE if part == "processor" else TOLERANCE
            if not _is_same(expected[part]["outputs"].get(name), value, tolerance):
                return Truth(Outcome.DIFFERS, part, name, has_architecture)
    return Truth(Outcome.WORKS, has_architecture=has_architecture)


def _is_same(expected: Any, found: Any, tolerance: float) -> bool:
    if not (isinstance(expected, dict) and isinstance(found, dict)):
        return bool(expected == found)
    if expected["shape"] != found["shape"]:
        return False
    limit = tolerance * max(map(abs, expected["values"]))
    return all(abs(one - other) <= limit for one, other in zip(expected["values"], found["values"]))
