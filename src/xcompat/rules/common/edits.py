"""Small functions that repairs use to inspect and edit nodes."""

from __future__ import annotations

import itertools
from typing import Callable, Iterable

from xcompat.formats.model.nodes import Call, Global, Node, Value
from xcompat.formats.model.traversal import Place, walk

_MOST_NODES = 2000


def each(edit: Callable[..., object], places: Iterable[Place], *args: object) -> Callable[[], None]:
    """Make a repair that calls `edit(node, *args)` for the node at each place."""

    def repair() -> None:
        for place in places:
            edit(place.node, *args)

    return repair


def rename(name: Global, path: str) -> None:
    """Give a class or function another dotted name, wherever the pickle uses it."""
    name.module, _, name.name = path.rpartition(".")


def names_within(value: Value) -> tuple[str, ...]:
    """List the globals inside a small object."""
    nodes = itertools.islice(walk(value), _MOST_NODES) if isinstance(value, Node) else ()
    return tuple(node.path for node, _ in nodes if type(node) is Global)


def is_call(value: Value, *names: str) -> bool:
    """Whether `value` calls a global that has one of these names, in any module."""
    return type(value) is Call and type(value.func) is Global and value.func.name in names
