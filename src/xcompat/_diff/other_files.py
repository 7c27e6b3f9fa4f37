"""Compares two files that hold no tensors: JSON by its values, and anything else by its bytes."""

from __future__ import annotations

import contextlib
import json
from typing import Any, Iterator

from xcompat._diff.compare import Difference
from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats.folders.parts import read_json
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import open_source

_DEEPEST = 50


def compare_files(place: str, first: str, second: str) -> list[Difference]:
    """Return the differences, whose keys start with `place`."""
    if have_same_bytes(first, second):
        return []
    if place.lower().endswith(".json"):
        with contextlib.suppress(NotACheckpoint, LimitError, RecursionError):
            return list(_compare_json(place, read_json(first, "it"), read_json(second, "it"), 0))
    return [Difference(place, "values", describe(first), describe(second))]


def describe(path: str) -> str:
    return f"a file of {paths.size(path):,} bytes"


def have_same_bytes(first: str, second: str) -> bool:
    (ours, our_stream), (theirs, their_stream) = open_source(first), open_source(second)
    with our_stream or contextlib.nullcontext(), their_stream or contextlib.nullcontext():
        return ours.size == theirs.size and all(
            one == other for one, other in zip(ours.chunks(), theirs.chunks())
        )


def _compare_json(place: str, first: Any, second: Any, depth: int) -> Iterator[Difference]:
    if not (isinstance(first, dict) and isinstance(second, dict)) or depth == _DEEPEST:
        if _text(first) != _text(second):
            yield Difference(place, "values", _text(first)[:80], _text(second)[:80])
        return
    for key in {**first, **second}:
        inner = f"{place}.{key}" if depth else f"{place}/{key}"
        if key not in second:
            yield Difference(inner, "removed", _text(first[key])[:80])
        elif key not in first:
            yield Difference(inner, "added", None, _text(second[key])[:80])
        else:
            yield from _compare_json(inner, first[key], second[key], depth + 1)


def _text(value: Any) -> str:
    """As text, 1 differs from true, and NaN equals NaN."""
    return json.dumps(value, sort_keys=True)
