"""Finds what the objects in a file use of each other, such as a layer of its config or of an inner layer."""

from __future__ import annotations

from typing import Iterator, Mapping

from xcompat.engine.file_index import FileIndex
from xcompat.formats.model.nodes import Call, Collection, Global, Keyed, Value
from xcompat.formats.model.state_dicts import is_module
from xcompat.formats.model.values import as_mapping
from xcompat.rules.libraries.attributes import ClassNeeds, held_values
from xcompat.rules.objects.imports import is_library

_DEEPEST = 4
"""How many lists, dicts and containers of torch may lie between an object and one that it holds."""
_TABLES = ("_parameters", "_buffers", "_modules")


def holdings(file: FileIndex) -> dict[str, dict[str, set[str]]]:
    """For each class of a library, map each attribute to the libraries' classes that are held there."""
    found: dict[str, dict[str, set[str]]] = {}
    within: dict[int, set[str]] = {}
    for path, places in file.calls.items():
        for place in places if is_library(path) and path else ():
            for name, value in held_values(place.node).items():
                classes = _classes(value, _DEEPEST, within) if name not in _TABLES else set()
                if classes:
                    found.setdefault(path, {}).setdefault(name, set()).update(classes)
    return found


def spread_uses(needs: Mapping[str, ClassNeeds], held: Mapping[str, Mapping[str, set[str]]]) -> None:
    """Fill in each class's `asked`. A method that is asked for may ask for more, so this repeats."""
    pending = [path for path in needs if path in held]
    while pending:
        for inner, name, where in list(_uses(pending.pop(), needs, held)):
            if inner in needs and name not in needs[inner].asked:
                needs[inner].asked[name] = where
                if inner in held and name in needs[inner].methods and inner not in pending:
                    pending.append(inner)


def _uses(
    path: str, needs: Mapping[str, ClassNeeds], held: Mapping[str, Mapping[str, set[str]]]
) -> Iterator[tuple[str, str, str]]:
    """Yield each class that this one uses, with the attribute and the place."""
    children = {inner for classes in held[path].values() for inner in classes}
    grandchildren = {
        inner for child in children for classes in held.get(child, {}).values() for inner in classes
    }
    for method in needs[path].used():
        for read in method.reads("inner reads", "inner may read"):
            holder, attribute = read.attribute.split(".")
            yield from ((inner, attribute, read.where) for inner in sorted(held[path].get(holder, ())))
        # The source does not show which object such a read is of, as in a loop over layers.
        for read in method.reads("deep reads"):
            yield from ((inner, *read) for inner in sorted(children | grandchildren))


def _classes(value: Value, depth: int, known: dict[int, set[str]]) -> set[str]:
    """Return the class of a library's object, or those of the ones in a container."""
    if type(value) is Call and type(value.func) is Global and is_library(value.func.module):
        return {value.path}
    if not depth or not isinstance(value, (Collection, Keyed)):
        return set()
    if id(value) not in known:
        known[id(value)] = set()
        table = as_mapping(held_values(value).get("_modules")) if is_module(value) else as_mapping(value)
        items = (
            value.items
            if isinstance(value, Collection)
            else [item for _, item in table.entries]
            if table
            else []
        )
        known[id(value)] = {name for item in items for name in _classes(item, depth - 1, known)}
    return known[id(value)]
