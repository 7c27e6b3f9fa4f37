"""Walks the graph without recursion, and names the place of each node in the saved object."""

from __future__ import annotations

import json
from typing import Iterator

from xcompat.formats import damage, limits
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Dict, Global, Keyed, List, Node, Tuple, Value
from xcompat.formats.model.values import attributes

_MODULE_TABLES = ("_modules", "_parameters", "_buffers")
_LONGEST_KEY = 200
_LONGEST_PLACE = 60
_AS_TYPED, _ESCAPED = json.JSONEncoder(ensure_ascii=False), json.JSONEncoder()


class Place:
    """Where a node was first found. `str()` gives text such as `["model"].layers[0].weight`."""

    __slots__ = ("index", "model", "node", "parent")

    def __init__(self, parent: Place | None, index: int, node: Value) -> None:
        self.parent = parent
        """The place of the node that holds this one."""
        self.index = index
        """The node's position among the `children()` of the node that holds it."""
        self.node = node
        self.model: Place | None = None
        """For a tensor, the place of an earlier one that differs only in its values."""

    def holders(self) -> Iterator[Value]:
        """The nodes that this one lies within, innermost first."""
        place = self.parent
        while place is not None:
            yield place.node
            place = place.parent

    @property
    def path(self) -> str:
        """The place as text, which is empty for the saved object itself."""
        steps = []
        place = self
        while place.parent is not None:
            steps.append(_step(place.parent, place.index))
            place = place.parent
        steps = [step for step in reversed(steps) if step]
        if len(steps) > _LONGEST_PLACE:
            steps[_LONGEST_PLACE // 2 : -_LONGEST_PLACE // 2] = ["..."]
        return "".join(steps)

    def __str__(self) -> str:
        return self.path or "the saved object"


def walk(start: Checkpoint | Value, atoms: bool = False) -> Iterator[tuple[Value, Place]]:
    """Yield each node once, parents first, in the order of the file. Nested checkpoints are entered.

    With `atoms`, strings, numbers and the like are yielded too, at each use.
    """
    roots = [start.root, *start.strays] if isinstance(start, Checkpoint) else [start]
    seen: set[Value] = set()
    models: dict[object, Place] = {}
    stack: list[tuple[Place | None, Iterator[tuple[int, Value]]]] = [(None, enumerate(roots))]
    while stack:
        parent, rest = stack[-1]
        for index, value in rest:
            if not isinstance(value, Node):
                if atoms:
                    yield value, Place(parent, index, value)
            elif value not in seen:
                seen.add(value)
                place = Place(parent, index, value)
                kind = value.tensor_kind() if type(value) is Call and not atoms else None
                model = models.setdefault(kind, place) if kind else place
                if model is not place and type(value) is Call:
                    place.model, storage = model, value.args[0]
                    yield value, place
                    if storage not in seen:  # Its other parts were visited with the model.
                        seen.add(storage)
                        yield storage, Place(place, 1, storage)
                    continue
                yield value, place
                if len(stack) > limits.MAX_NESTING:
                    raise damage.past_limit("objects are nested too deeply", limits.MAX_NESTING)
                stack.append((place, enumerate(value.children())))
                break
        else:
            stack.pop()


def _step(holder: Place, index: int) -> str:
    """Return the text that leads from `holder` to its child at `index`, such as `[0]` or `.weight`."""
    node = holder.node
    if isinstance(node, (List, Tuple)):
        return "" if _is_call_syntax(holder) else f"[{index}]"
    if isinstance(node, Call):
        index -= 1 + len(node.args) + (node.kwargs is not None)
        if 0 <= index < len(node.items):
            return f"[{index}]"
        index -= len(node.items)
    if not isinstance(node, Keyed) or not 0 <= index < 2 * len(node.entries):
        return ""
    key, value = node.entries[index // 2]
    if isinstance(key, str) and _is_attributes(holder):
        is_filled_table = key in _MODULE_TABLES and isinstance(value, Keyed) and value.entries
        return "" if is_filled_table else _attribute(key)
    if isinstance(key, str) and _is_module_table(holder):
        return f"[{key}]" if key.isdigit() and len(key) < 20 else _attribute(key)
    return f"[{_key(key)}]"


def _is_call_syntax(place: Place) -> bool:
    """Whether this tuple only carries the arguments or state of a call, and so has no name in a place."""
    parent = place.parent
    if type(place.node) is not Tuple or parent is None:
        return False
    return _is_argument(parent if type(parent.node) is Tuple else place)


def _is_argument(place: Place) -> bool:
    """Whether this is an argument or the state of a call, and not one of its items or entries."""
    call = place.parent.node if place.parent else None
    if not isinstance(call, Call):
        return False
    first = 1 + len(call.args) + (call.kwargs is not None)
    return not first <= place.index < first + len(call.items) + 2 * len(call.entries)


def _is_attributes(place: Place) -> bool:
    parent = place.parent
    if parent is not None and isinstance(parent.node, Tuple):
        parent = parent.parent
    return parent is not None and attributes(parent.node) is place.node


def _is_module_table(place: Place) -> bool:
    parent = place.parent
    if parent is None or not isinstance(parent.node, Dict) or not _is_attributes(parent):
        return False
    entries = parent.node.entries
    return place.index // 2 < len(entries) and entries[place.index // 2][0] in _MODULE_TABLES


def _attribute(name: str) -> str:
    return f".{name}" if name.isidentifier() and len(name) <= _LONGEST_KEY else f"[{_key(name)}]"


def _key(key: Value) -> str:
    if isinstance(key, str):
        text = key if len(key) <= _LONGEST_KEY else key[:_LONGEST_KEY] + "..."
        return (_AS_TYPED if text.isprintable() else _ESCAPED).encode(text)
    if isinstance(key, Node):
        return key.path if isinstance(key, Global) else "..."
    if isinstance(key, int) and key.bit_length() > 128:
        return "..."
    return repr(key)[:_LONGEST_KEY]
