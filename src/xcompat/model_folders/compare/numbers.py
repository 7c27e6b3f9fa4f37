"""Compares what a part computes for the writer and for the target."""

from __future__ import annotations

import enum
import math
from typing import Any, Iterator, NamedTuple

from xcompat.engine.findings import Severity
from xcompat.model_folders.compare.pair import Pair, outcomes
from xcompat.model_folders.problems import Part, Problem
from xcompat.reason_codes import ReasonCode

TOLERANCE = 1e-4
"""The largest difference that counts as rounding, as a share of the largest value in the output."""
# The backends that resize a picture differ by a level or two of 255.
_PROCESSOR_TOLERANCE = 0.02
_BUFFER_TOLERANCE = 1e-4
_ROUNDING_MARGIN = 20
_MOST_ROUNDING = 0.1
"""An output that rounding can move by more than this says nothing when it agrees."""


class Outputs(enum.Enum):
    SAME = enum.auto()
    DIFFERENT = enum.auto()
    NOT_COMPARED = enum.auto()


class Numbers(NamedTuple):
    outputs: Outputs
    problems: list[Problem]


def compare_numbers(pair: Pair) -> Numbers:
    """Compare the outputs, and the buffers that the model derives from its config."""
    is_comparable = pair.target.get("unshared") == pair.writer.get("unshared")
    trials = outcomes(pair, "outputs") if is_comparable else []
    ran = [(label, value, outcome["value"]) for label, value, outcome in trials if "value" in outcome]
    problems = list(_buffer_problems(pair))
    tolerance = _PROCESSOR_TOLERANCE if pair.piece.part is Part.PROCESSOR else TOLERANCE
    compared = 0
    for label, expected, actual in ran:
        for name in filter(actual.__contains__, expected):
            rounding = _rounding(pair, label, name)
            compared += rounding <= _MOST_ROUNDING
            difference = _difference(expected[name], actual[name], max(tolerance, rounding), pair)
            if difference and not problems:
                stand_ins = ", on stand-in weights" if pair.target.get("stand_ins") else ""
                narrowed = f", with {pair.target['narrowed']}" if "narrowed" in pair.target else ""
                message = f"{pair.subject} gives other {name} for {label}{stand_ins}{narrowed}: {difference}"
                problems.append(pair.problem(ReasonCode.OTHER_OUTPUTS, message))
    if trials and not ran:
        message = f"{pair.reader} loads {pair.subject}, but cannot run it: {trials[0][2]['error']}"
        # The error may be about the stand-ins, which are not contiguous.
        severity = Severity.UNKNOWN if pair.target.get("stand_ins") else Severity.FAILS
        problems.append(pair.problem(ReasonCode.LIBRARY_ERROR, message, severity))
    if problems:
        return Numbers(Outputs.DIFFERENT, problems)
    return Numbers(Outputs.SAME if compared else Outputs.NOT_COMPARED, [])


def _rounding(pair: Pair, label: str, name: str) -> float:
    """Estimate how far rounding alone can move an output, as a share of its largest value."""
    first = pair.writer["outputs"][label]["value"][name]
    second = pair.writer.get("rounded", {}).get(label, {}).get("value", {}).get(name, first)
    gap = max(map(_gap, first["values"], second["values"]), default=0)
    return _ROUNDING_MARGIN * gap / _scale(first) if gap and _scale(first) else 0


def _scale(output: dict[str, Any]) -> float:
    # A masked logit is the dtype's lowest number, which would make every other difference look small.
    return float(max((abs(value) for value in output["values"] if abs(value) < 1e30), default=0))


def _difference(expected: dict[str, Any], actual: dict[str, Any], tolerance: float, pair: Pair) -> str:
    if expected["shape"] != actual["shape"]:
        return (
            f"the shape is {actual['shape']} with {pair.reader}, and {expected['shape']} with {pair.author}"
        )
    worst = max(zip(expected["values"], actual["values"]), key=lambda both: _gap(*both), default=(0, 0))
    if _gap(*worst) <= tolerance * _scale(expected):
        return ""
    return f"{worst[1]:.6g} with {pair.reader}, and {worst[0]:.6g} with {pair.author}"


def _gap(first: float, second: float) -> float:
    if first == second or (math.isnan(first) and math.isnan(second)) or max(first, second) < -1e30:
        return 0
    return math.inf if math.isnan(first - second) else abs(first - second)


def _buffer_problems(pair: Pair) -> Iterator[Problem]:
    """A short input hides a change of the low frequencies, so each of these values is compared by itself."""
    for name, expected in pair.writer.get("buffers", {}).items():
        for first in expected:
            alike = [
                item
                for item in pair.target.get("buffers", {}).get(name, ())
                if item["shape"] == first["shape"]
            ]
            gaps = [_first_gap(first["values"], item["values"]) for item in alike]
            if gaps and all(gaps):
                values = f"{gaps[0][1]:.6g} with {pair.reader}, and {gaps[0][0]:.6g} with {pair.author}"
                message = f"{pair.subject} derives another {name} from its config: {values}"
                yield pair.problem(ReasonCode.OTHER_OUTPUTS, message)
                return


def _first_gap(expected: list[float], actual: list[float]) -> tuple[float, ...]:
    pairs = zip(expected, actual)
    return next((both for both in pairs if _gap(*both) > _BUFFER_TOLERANCE * abs(both[0]) + 1e-12), ())
