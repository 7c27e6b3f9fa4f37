"""Tries the options of pooling, padding and convolution layers together, on inputs of odd and even sizes.

The section has a list of tables for each class. A table lists the values of each option, and has one result
for each combination of them, in the order of `itertools.product`. A result is two characters: a digest in
base 64, `!!` if the layer raises or crashes, or `--` if the combination was not tried.
"""

from __future__ import annotations

import functools
import itertools
from typing import Any, Iterator

import torch

from ...memory import GARBAGE
from .._encodings import DIGEST_DIGITS, RAISES
from .._trials import run_with_fill
from .grids import FAMILIES, Family, Options
from .running import digest_of

_FAILED, _NOT_TRIED = RAISES * 2, "--"


def measure() -> dict[str, Any]:
    """Measure the `geometry` section."""
    section: dict[str, list[dict[str, Any]]] = {}
    trials = {}
    for name, family, dimensions in _classes():
        for axis in _axes(dimensions):
            values = family.values if axis is None else family.values_on_one_axis
            section.setdefault(name, []).append({"axis": axis, "options": values})
            for number, options in enumerate(_combinations(values)):
                if family.is_tried(options):
                    trials[name, axis, number] = functools.partial(_result, family, dimensions, axis, options)
    results = run_with_fill(GARBAGE, trials, _FAILED)
    for name, tables in section.items():
        for table in tables:
            numbers = range(len(_combinations(table["options"])))
            table["results"] = "".join(results.get((name, table["axis"], n), _NOT_TRIED) for n in numbers)
    return section


def _classes() -> Iterator[tuple[str, Family, int]]:
    for family, dimensions in itertools.product(FAMILIES, (1, 2, 3)):
        name = family.class_name(dimensions)
        if hasattr(torch.nn, name):
            yield name, family, dimensions


def _axes(dimensions: int) -> list[int | None]:
    """List where the sizes are tried: on all axes at once, which is None, and then on each axis alone."""
    return [None] if dimensions == 1 else [None, *range(dimensions)]


def _combinations(values: dict[str, list[Any]]) -> list[Options]:
    return [dict(zip(values, chosen)) for chosen in itertools.product(*values.values())]


def _result(family: Family, dimensions: int, axis: int | None, options: Options) -> str:
    try:
        high, low = divmod(digest_of(family, dimensions, axis, options), len(DIGEST_DIGITS))
    except Exception:
        return _FAILED
    return DIGEST_DIGITS[high] + DIGEST_DIGITS[low]
