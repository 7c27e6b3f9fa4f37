"""Finds the training state whose integer keys became text, as all keys do in a distributed checkpoint.

torch loads such state without a word, and then finds nothing under the numbers that it looks up.
"""

from __future__ import annotations

import re

from xcompat.formats.model.nodes import Collection, Keyed, Node, Value
from xcompat.formats.model.values import as_mapping

_MOST_KEYS = 100
"""A larger dict is not the state of an optimizer or a scheduler, and is not searched."""


def keyed_by_text(state: Keyed, seen: set[Node]) -> Keyed | None:
    """Return an optimizer's `state` or MultiStepLR's `milestones`, if text stands for all their numbers.

    Many dicts can share one large table, so `seen` collects those that were read.
    """
    if len(state.entries) > _MOST_KEYS:
        return None
    is_scheduler = "milestones" in state and "last_epoch" in state and "gamma" in state
    table = as_mapping(state.get("milestones" if is_scheduler else "state"))
    if table is None or not table.entries or not _is_new(table, seen):
        return None
    if not all(type(key) is str and re.fullmatch("0|[1-9][0-9]{0,19}", key) for key in table.keys()):  # noqa: SIM118
        return None
    if is_scheduler:
        return table
    groups = filter(None, map(as_mapping, _items(state.get("param_groups"), seen)))
    lists = (group.get("params") for group in groups if _is_new(group, seen))
    listed = {number for params in lists for number in _items(params, seen) if type(number) is int}
    return table if listed.issuperset(map(int, table.keys())) else None


def restore_numbers(table: Keyed) -> None:
    """Give integer keys to a table that `keyed_by_text` returned."""
    table.entries = [(int(key), item) for key, item in table.entries]


def _items(value: Value, seen: set[Node]) -> list[Value]:
    return list(value.items) if isinstance(value, Collection) and _is_new(value, seen) else []


def _is_new(node: Node, seen: set[Node]) -> bool:
    is_new = node not in seen
    seen.add(node)
    return is_new
