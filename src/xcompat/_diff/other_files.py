"""Compares two files that hold no tensors: JSON by its values, and anything else by its bytes."""

from __future__ import annotations

import contextlib
import json
import operator
from typing import Any, Iterator, Mapping

from xcompat._diff.compare import Difference
from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats.folders.parts import parse_json
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, open_source

_DEEPEST = 50


def compare_by_place(ours: Mapping[str, str | Blob], theirs: Mapping[str, str | Blob]) -> list[Difference]:
    """Compare the files, which are paths or members of archives, that have the same place on both sides."""
    found = []
    for place in {**ours, **theirs}:
        if place not in theirs:
            found.append(Difference(place, "removed", _described(ours[place])))
        elif place not in ours:
            found.append(Difference(place, "added", None, _described(theirs[place])))
        else:
            (first, our_stream), (second, their_stream) = open_source(ours[place]), open_source(theirs[place])
            with our_stream or contextlib.nullcontext(), their_stream or contextlib.nullcontext():
                found += _compare_files(place, first, second)
    return found


def _compare_files(place: str, first: Blob, second: Blob) -> list[Difference]:
    if first.size == second.size and all(map(operator.eq, first.chunks(), second.chunks())):
        return []
    if place.lower().endswith(".json"):
        with contextlib.suppress(NotACheckpoint, LimitError, RecursionError):
            return list(_compare_json(place, parse_json(first, "it"), parse_json(second, "it"), 0))
    return [Difference(place, "values", _described(first), _described(second))]


def _described(file: str | Blob) -> str:
    return f"a file of {paths.size(file) if isinstance(file, str) else file.size:,} bytes"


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
