"""The code in a TorchScript archive, as a tree.

torch prints a small, regular language that only resembles Python: operators are calls, and names may be
Python's keywords. Python's own parser differs between versions and can be crashed by its input.
"""

from __future__ import annotations

import functools
from typing import Iterable, Iterator


class Syntax:
    """One expression or statement. By `kind`, the `text` and the `parts` are:

    name, number, string  as written
    attribute   the name; [owner]            keyword     the name; [value]
    call        [callee, *arguments]         subscript   [owner, *indices]
    list, tuple [*items]                     dict        [key, value, key, value, ...]
    import      the module                   block       [*statements]
    class       the name; [bases, block]     def         the name; [parameters, block, result?]
    parameter   the name; [type?, default?]  declare     [target, type, value?]
    assign      [target, value]              expression, return  [value]
    if          [test, block, block?]        while       [test, block]
    for         [target, iterable, block]    with        [owner, block, target?]
    slice       [start, stop]                pass
    """

    __slots__ = ("kind", "line", "parts", "text")

    def __init__(self, kind: str, text: str = "", parts: Iterable[Syntax] = (), line: int = 0) -> None:
        self.kind = kind
        self.text = text
        self.parts = list(parts)
        self.line = line

    @property
    def dotted(self) -> str:
        """`a.b.c` if this node is such a chain of names, and otherwise an empty string."""
        if self.kind != "attribute":
            return self.text if self.kind == "name" else ""
        owner = self.parts[0].dotted
        return owner and f"{owner}.{self.text}"

    @property
    def callee(self) -> str:
        return self.parts[0].dotted if self.kind == "call" else ""

    @property
    def operator(self) -> str:
        """The operator that this calls, as `aten::add`, or an empty string."""
        return operator_named(self.callee)

    @property
    def keywords(self) -> dict[str, Syntax]:
        """The arguments that a call passes by name."""
        return {part.text: part.parts[0] for part in self.parts if part.kind == "keyword"}

    @property
    def string(self) -> str | None:
        """The text between the quotes, if this node is a string."""
        return self.text[1:-1] if self.kind == "string" else None

    def become(self, other: Syntax) -> None:
        self.kind, self.text, self.parts = other.kind, other.text, other.parts

    def walk(self) -> Iterator[Syntax]:
        """This node and all within it, in the order of the text."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.parts:
                stack += node.parts[::-1]


@functools.lru_cache(maxsize=4096)
def operator_named(callee: str) -> str:
    """Return the operator that a dotted name calls, such as `aten::add`, or an empty string."""
    names = callee.split(".")
    if len(names) == 2 and names[0] == "torch" and names[1] != "device":
        return f"aten::{names[1]}"
    return f"{names[1]}::{names[2]}" if len(names) == 3 and names[0] == "ops" else ""


def render(node: Syntax) -> str:
    """Return the text of an expression, or of a whole file."""
    if node.kind == "block":
        return "".join(f"{line}\n" for line in _lines(node, ""))
    if node.kind in ("name", "number", "string"):
        return node.text
    parts = [render(part) for part in node.parts]
    if node.kind == "attribute":
        return f"{parts[0]}.{node.text}"
    if node.kind == "keyword":
        return f"{node.text}={parts[0]}"
    if node.kind == "parameter":
        return node.text + "".join(sign + part for sign, part in zip((": ", "="), parts))
    if node.kind == "dict":
        return "{" + ", ".join(f"{key}: {value}" for key, value in zip(parts[::2], parts[1::2])) + "}"
    if node.kind == "slice":
        return ":".join(parts)
    if node.kind == "tuple":
        return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"
    if node.kind == "list":
        return f"[{', '.join(parts)}]"
    opening, closing = "()" if node.kind == "call" else "[]"
    return parts[0] + opening + ", ".join(parts[1:]) + closing


def _lines(block: Syntax, indent: str) -> Iterator[str]:
    for statement in block.parts:
        yield indent + _head(statement)
        for number, inner in enumerate(part for part in statement.parts if part.kind == "block"):
            if number:
                yield f"{indent}else:"
            yield from _lines(inner, indent + "  ")


def _head(node: Syntax) -> str:
    plain = [part for part in node.parts if part.kind != "block"]
    first, *rest = [render(part) for part in plain] or [""]
    if node.kind in ("class", "def"):
        listed = ", ".join(map(render, plain[0].parts))
        signature = f"({listed})" if listed or node.kind == "def" else ""
        return f"{node.kind} {node.text}{signature}{''.join(f' -> {result}' for result in rest)}:"
    if node.kind == "assign":
        target = first[1:-1] if plain[0].kind == "tuple" else first
        return f"{target} = {rest[0]}"
    if node.kind == "declare":
        return f"{first} : {' = '.join(rest)}"
    if node.kind == "for":
        return f"for {first} in {rest[0]}:"
    if node.kind in ("if", "while", "with"):
        return f"{node.kind} {' as '.join([first, *rest])}:"
    return first if node.kind == "expression" else f"{node.kind} {node.text or first}".rstrip()


def assigned(statement: Syntax) -> set[str]:
    """Return the variables that are assigned anywhere in `statement`."""
    names: set[str] = set()
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.kind in ("assign", "declare"):
            names.update(part.text for part in node.parts[0].walk() if part.kind == "name")
        else:
            pending += [part for block in node.parts if block.kind == "block" for part in block.parts]
    return names
