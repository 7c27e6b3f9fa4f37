"""The methods that the lite interpreter runs, as `bytecode.pkl` lists them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Sequence

from xcompat.formats import damage
from xcompat.formats.nodes import Tuple

if TYPE_CHECKING:
    from xcompat.formats.nodes import Value


class Instruction(NamedTuple):
    opcode: str
    x: int
    n: int


class Operator(NamedTuple):
    name: str
    overload: str
    passed: int | None
    """How many arguments the call passes. Before version 6 it passes all that its writer's torch had."""

    def __str__(self) -> str:
        return f"{self.name}.{self.overload}" if self.overload else self.name


class Method(NamedTuple):
    name: str
    instructions: Sequence[Instruction]
    operators: Sequence[Operator]
    types: Sequence[str]
    """Those that its instructions refer to."""
    signature: Sequence[str]
    """The types of its arguments and its result."""


def methods_of(root: Value) -> list[Method]:
    """`root` is the content of `bytecode.pkl`."""
    try:
        return [_method(*item.items) for item in _items(root) if not isinstance(item, int)]
    except (TypeError, KeyError, AttributeError, ValueError):
        raise damage.corrupt("bytecode.pkl does not describe methods") from None


def _method(name: Value, code: Value, schema: Value = None) -> Method:
    table = _table(code)
    declared = _table(schema).values() if schema is not None else ()
    return Method(
        _typed(name, str),
        [_instruction(*item.items) for item in _items(table["instructions"])],
        [_operator(*item.items) for item in _items(table["operators"])],
        [_typed(item, str) for item in _items(table.get("types", Tuple([])))],
        [_typed(_table(item)["type"], str) for group in declared for item in _items(group)],
    )


def _instruction(opcode: Value, x: Value, n: Value) -> Instruction:
    return Instruction(_typed(opcode, str), _typed(x, int), _typed(n, int))


def _operator(name: Value, overload: Value, passed: Value = -1) -> Operator:
    return Operator(_typed(name, str), _typed(overload, str), passed if _typed(passed, int) >= 0 else None)


def _table(pairs: Value) -> dict[str, Value]:
    return dict(pair.items for pair in _items(pairs))


def _items(value: Value) -> list[Value]:
    items: list[Value] = _typed(value, Tuple).items
    return items


def _typed(value: Value, kind: type) -> Value:
    if not isinstance(value, kind):
        raise TypeError
    return value
