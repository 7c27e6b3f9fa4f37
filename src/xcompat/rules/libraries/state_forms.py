"""Finds a state that the target's class cannot take, because the class now keeps it in another form."""

from __future__ import annotations

from typing import Any, Iterator, Sequence

from xcompat.formats.model.nodes import Call, Collection, LargeBytes, List, Node, Tuple, Value
from xcompat.formats.model.values import as_bytes, as_mapping, fields, large_bytes
from xcompat.libraries.lookup import Kind
from xcompat.libraries.restoring import KEY, LENGTH
from xcompat.rules.libraries.attributes import ClassNeeds, held_values

_MOST_ITEMS = 100
"""How many of a container's values are looked at."""


def misfit(needs: ClassNeeds, node: Call) -> str:
    """Say why restoring this object would raise, or return ""."""
    if not node.states:
        return ""
    for method in needs.methods.get("__setstate__", [])[:1]:
        for path, what, wanted, line in method.summary.get("demands", ()):
            if not all(_meets(value, what, wanted) for value in _values_at(node.state, path)):
                return f"{method.path} needs state{_shown(path)} to {_wording(what, wanted)} on line {line}"
        return ""
    is_all_seen = all(item.kind is Kind.CLASS or item.path == "builtins.object" for item in needs.ancestry)
    is_pair = type(node.state) is Tuple and len(node.state.items) == 2
    parts = node.state.items if is_pair else [node.state]
    if is_all_seen and any(part and _type_of(part) not in ("", "dict") for part in parts):
        return "the class has no __setstate__, so the state must be a dict"
    return ""


class ItemNeeds:
    """What the methods of a class take from the lists and dicts that an instance holds."""

    def __init__(self, needs: ClassNeeds) -> None:
        used = needs.used()
        self._demands = [
            (method, demand)
            for method in used
            for demand in method.summary.get("item demands", ())
            if demand[0][0] not in needs.provided
        ]
        read = {read.attribute: read.where for method in used for read in method.reads("keys read")}
        self._keys = [
            (name, key, read[key])
            for method in needs.makers("reads")
            for name, keys in method.summary.get("keys made", {}).items()
            for key in keys
            if key in read and needs.provided.isdisjoint((name, key))
        ]

    def misfit(self, node: Call) -> str:
        """Say why using this object would raise, or return ""."""
        held = held_values(node) if self._demands or self._keys else {}
        for method, ((name, *path), what, wanted, line) in self._demands:
            value = _plain(held.get(name))
            is_loop_over_keys = path and as_mapping(value)
            if not is_loop_over_keys and not all(
                _meets(item, what, wanted) for item in _values_at(value, path)
            ):
                return (
                    f"{method.path} needs its {name}{_shown(path)} to {_wording(what, wanted)} on line {line}"
                )
        for name, key, where in self._keys:
            if as_mapping(held.get(name)) and not _meets(held[name], KEY, key):
                return f"the class gives its {name} the key {key!r} too, and {where}"
        return ""


def _shown(path: Sequence[Any]) -> str:
    return "".join("[...]" if key is None else f"[{key!r}]" for key in path)


def _plain(value: Value) -> Value:
    """Return the layers of a container of torch as a list or a dict, and any other value as it is."""
    path = value.path if type(value) is Call else ""
    layers = (
        as_mapping(fields(value).get("_modules")) if path.startswith("torch.nn.modules.container.") else None
    )
    if layers and path.endswith((".ModuleList", ".Sequential")):
        return List([layer for _, layer in layers.entries])
    return layers if layers and path.endswith(".ModuleDict") else value


def _wording(what: str, wanted: object) -> str:
    if what == KEY:
        return f"have the key {wanted!r}"
    return f"have {wanted} items" if what == LENGTH else f"be of the type {wanted}"


def _values_at(value: Value, path: Sequence[Any]) -> Iterator[Value]:
    """Yield the values that a path leads to. One that leads nowhere yields none."""
    value = _plain(value)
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
