"""Finds a state that the target's class cannot take, because the class now saves itself in another form."""

from __future__ import annotations

from typing import Any, Iterator, Sequence

from xcompat.formats.model.nodes import Call, Collection, LargeBytes, List, Node, Tuple, Value
from xcompat.formats.model.values import as_bytes, as_mapping, large_bytes
from xcompat.libraries.lookup import Kind
from xcompat.libraries.restoring import KEY, LENGTH
from xcompat.rules.libraries.attributes import ClassNeeds

_MOST_ITEMS = 100
"""How many of a container's values are looked at."""


def misfit(needs: ClassNeeds, node: Call) -> str:
    """Say why restoring this object would raise, or return ""."""
    if not node.states:
        return ""
    for method in needs.methods.get("__setstate__", [])[:1]:
        for path, what, wanted, line in method.summary.get("demands", ()):
            if not all(_meets(value, what, wanted) for value in _values_at(node.state, path)):
                place = "".join("[...]" if key is None else f"[{key!r}]" for key in path)
                return f"{method.path} needs state{place} to {_wording(what, wanted)} on line {line}"
        return ""
    is_all_seen = all(item.kind is Kind.CLASS or item.path == "builtins.object" for item in needs.ancestry)
    is_pair = type(node.state) is Tuple and len(node.state.items) == 2
    parts = node.state.items if is_pair else [node.state]
    if is_all_seen and any(part and _type_of(part) not in ("", "dict") for part in parts):
        return "the class has no __setstate__, so the state must be a dict"
    return ""


def _wording(what: str, wanted: object) -> str:
    if what == KEY:
        return f"have the key {wanted!r}"
    return f"have {wanted} items" if what == LENGTH else f"be of the type {wanted}"


def _values_at(value: Value, path: Sequence[Any]) -> Iterator[Value]:
    """Yield the values that a path leads to. One that leads nowhere yields none."""
    if not path:
        yield value
        return
    mapping, key = as_mapping(value), path[0]
    if mapping:
        inner = [item for name, item in mapping.entries if key is None or name == key]
    elif isinstance(value, Collection) and not isinstance(key, str):
        inner = value.items if key is None else value.items[key : key + 1]
    else:
        inner = []
    for item in inner[:_MOST_ITEMS]:
        yield from _values_at(item, path[1:])


def _meets(value: Value, what: str, wanted: Any) -> bool:
    kind, mapping = _type_of(value), as_mapping(value)
    if not kind:
        return True  # None may have been tested for, and an object may allow anything.
    if what == KEY and mapping:
        return wanted in mapping or getattr(value, "path", "").endswith("defaultdict")
    if what == KEY:
        is_short = isinstance(value, Collection) and type(wanted) is int and wanted >= len(value.items)
        return type(wanted) is int and kind in ("list", "tuple", "str", "bytes") and not is_short
    if what == LENGTH:
        sized = (
            mapping.entries
            if mapping
            else value.items
            if isinstance(value, Collection)
            else as_bytes(value) or value
        )
        return isinstance(sized, (list, tuple, str, bytes)) and len(sized) == wanted
    return bool(kind == wanted)


def _type_of(value: Value) -> str:
    """Name the builtin type of a value. It is "" for None and for any other object."""
    if as_mapping(value):
        return "dict"
    if large_bytes(value) or isinstance(value, LargeBytes) or as_bytes(value) is not None:
        return "bytes"
    if isinstance(value, Node):
        return "list" if type(value) is List else "tuple" if type(value) is Tuple else ""
    return "" if value is None else "str" if isinstance(value, str) else type(value).__name__
