"""Reports losses so that a long list of them still fits a screen."""

from __future__ import annotations

from typing import Iterable

from xcompat._convert.results import Change

_NAMED = 8


def at_each(change: Change, places: Iterable[str]) -> list[Change]:
    """Repeat `change` for each of the first few places. The last one also counts all further places."""
    distinct = list(dict.fromkeys(places))
    changes = [change._replace(place=place) for place in distinct[:_NAMED]]
    if len(distinct) > _NAMED:
        changes[-1] = changes[-1]._replace(places=len(distinct) - _NAMED + 1)
    return changes
