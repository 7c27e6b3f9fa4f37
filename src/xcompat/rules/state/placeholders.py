"""Converts pickled values to and from the profile's placeholders, such as `<tensor>`.

A plain value is encoded as itself. Any other value is encoded as a placeholder in angle brackets.
"""

from __future__ import annotations

import math
from typing import Any, Callable

from xcompat.formats.model.nodes import Call, Collection, Global, Keyed, List, Set, Tuple, Value
from xcompat.formats.model.values import as_mapping, attributes, call, from_plain
from xcompat.profiles.encodings import LONG_LIST, LONGEST_LIST, MODULE, OBJECT, TENSOR, rounded

Encoded = Any
"""A plain value or a placeholder. It is hashable: a list in the profile is a tuple here."""

COUNTER = "<Counter>"
NUMBER = "<number>"
"""A numpy scalar, an infinity or a huge integer, whose value does not matter or is not read."""
# Real objects have a few dozen attributes. The rest of a larger table is content, as in a long Sequential.
MOST_NAMES = 500
_LONGEST_TEXT = 200
_FORMS = {None: "none", TENSOR: "tensor", COUNTER: "Counter"}
_EMPTY: dict[str, Callable[[], Value]] = {
    "<empty dict>": lambda: from_plain({}),
    "<empty OrderedDict>": lambda: call("collections.OrderedDict"),
    "<empty set>": lambda: call("builtins.set", List([])),
}


def encode(value: Value) -> Encoded:
    """Encode a pickled value as the probe would have recorded it."""
    if isinstance(value, str):
        # A file's own text must not be mistaken for a placeholder.
        return OBJECT if value.startswith("<") or len(value) > _LONGEST_TEXT else str(value)
    if value is None or isinstance(value, (int, float)):
        return _atom(value)
    if isinstance(value, Global):
        return f"<function {value.name.rpartition('.')[2][:_LONGEST_TEXT]}>"
    if isinstance(value, (List, Tuple)):
        return _sequence(value.items)
    if isinstance(value, Set):
        return "<set>" if value.items else "<empty set>"
    mapping = as_mapping(value)
    if mapping is not None:
        name = mapping.path.rpartition(".")[2] if isinstance(mapping, Call) else "dict"
        return f"<{name}>" if mapping.entries else f"<empty {name}>"
    return _encode_call(value) if isinstance(value, Call) else OBJECT


def from_profile(value: Any) -> Encoded:
    """Bring a value from the profile's JSON into the form that `encode` gives."""
    if isinstance(value, list):
        return tuple(map(from_profile, value))
    if isinstance(value, str) and value.startswith("<float "):
        return NUMBER
    # In a pickle, a dtype and a function look the same.
    return value.replace("<torch.", "<function ") if isinstance(value, str) else value


def can_decode(value: Encoded) -> bool:
    """Whether the profile's value can be written into a file. Most placeholders only name a kind."""
    return value in _EMPTY or not _is_placeholder(value)


def decode(value: Encoded) -> Value:
    """Turn a profile's value into one for a file. Ask `can_decode` first."""
    if value in _EMPTY:
        return _EMPTY[value]()
    return List(list(value)) if isinstance(value, tuple) else value


def is_numeric(value: Encoded) -> bool:
    """Whether it is a number, such as a size or a rate, or a list of numbers."""
    if isinstance(value, tuple):
        return bool(value)
    return value in (NUMBER, LONG_LIST) or (isinstance(value, (int, float)) and not isinstance(value, bool))


def is_fraction(value: Encoded) -> bool:
    """Whether the value, or one of its items, may be a number that is not whole."""
    parts = value if isinstance(value, tuple) else (value,)
    return any(part == NUMBER or (isinstance(part, float) and not part.is_integer()) for part in parts)


def is_callable(value: Encoded) -> bool:
    return isinstance(value, str) and (value == OBJECT or value.startswith("<function "))


def same(first: Encoded, second: Encoded) -> bool:
    """Compare loosely: 2 equals (2, 2), 1 equals True, and the class of a dict does not matter."""
    return bool(_simplified(first) == _simplified(second))


def form_of(value: Encoded) -> str:
    """The name under which the profile's `forms` table lists a value of this type, or else ""."""
    if isinstance(value, tuple) or value == LONG_LIST:
        return "list"
    if is_callable(value) and value != OBJECT:
        return "function"
    return "number" if is_numeric(value) else _FORMS.get(value, "")


def shown(value: Encoded) -> str:
    """Format it for a message."""
    return str(value) if _is_placeholder(value) else repr(value)


def _is_placeholder(value: Encoded) -> bool:
    return isinstance(value, str) and value.startswith("<")


def _simplified(value: Encoded) -> Encoded:
    if isinstance(value, tuple) and len(set(value)) == 1:
        return value[0]
    if isinstance(value, str) and value.endswith(("dict>", "Dict>")):
        return "<empty dict>" if value.startswith("<empty") else "<dict>"
    return value


def _atom(value: float | None) -> Encoded:
    if isinstance(value, float):
        return rounded(value) if math.isfinite(value) else NUMBER
    return NUMBER if value and abs(value) >> 64 else value


def _sequence(items: list[Value]) -> Encoded:
    if items and as_mapping(items[0]) is not None:
        return f"<{len(items)} dicts>"
    if len(items) <= LONGEST_LIST and all(item is None or isinstance(item, (int, float)) for item in items):
        return tuple(map(_atom, items))
    return LONG_LIST


def _encode_call(value: Call) -> Encoded:
    path = value.path
    held = value.args[0] if len(value.args) == 1 else None
    if path == "torch.Size" and isinstance(held, Collection):
        return _sequence(held.items)
    if path == "builtins.getattr" and [type(arg) for arg in value.args] == [Global, str]:
        return f"<function {value.args[1][:_LONGEST_TEXT]}>"
    if path == "builtins.set":
        return "<set>" if isinstance(held, Collection) and held.items else "<empty set>"
    if path == "collections.Counter":
        return COUNTER
    if path.startswith("numpy.") and path.endswith(".scalar"):
        return NUMBER
    if path.startswith("torch.") and ("._rebuild_" in path or path.endswith("Parameter")):
        return TENSOR
    return MODULE if is_module_state(attributes(value)) else OBJECT


def is_module_state(state: Keyed | None) -> bool:
    return {"_modules", "_parameters"} <= first_entries(state).keys()


def first_entries(mapping: Keyed | None) -> dict[str, Value]:
    """The items with string keys among the first `MOST_NAMES`."""
    entries = mapping.entries[:MOST_NAMES] if mapping is not None else ()
    return {key: value for key, value in entries if isinstance(key, str)}
