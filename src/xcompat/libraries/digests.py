"""Digests the code of a module's functions, methods and values, so that two versions can be compared.

A digest ignores what cannot change a result: layout, comments, docstrings, annotations, the names of local
variables, logging, and the text of errors. It is the same on every Python, so a snapshot can hold it.
"""

from __future__ import annotations

import ast
import hashlib
import re
from typing import Dict, Iterator, List, Sequence

from xcompat.libraries.syntax import (
    FUNCTIONS,
    NOT_LITERAL,
    assigned,
    dotted,
    literal,
    mangled,
    parsed,
    statements,
    targets_of,
)

Digests = Dict[str, List[str]]
"""For a name such as `Layer.forward`, its digest and then the module's dotted names that it uses."""

_IGNORED_FIELDS = ("annotation", "returns", "ctx", "type_comment", "type_params", "simple", "msg", "cause")
_LOGGING = re.compile(r"print|[\w.]*(?i:warnings|logging|logger|log)\.(?:debug|info|warn\w*|error)")


def digests(source: bytes) -> Digests | None:
    """Digest each definition in a module. Return None if this Python cannot parse it."""
    tree = parsed(source)
    if tree is None:
        return None
    definitions: dict[str, list[ast.stmt]] = {}
    for name, statement in _definitions(tree.body):
        definitions.setdefault(name, []).append(statement)
    try:
        return {name: _digest(found) for name, found in definitions.items()}
    except RecursionError:
        return None


def _definitions(body: Sequence[ast.stmt], owner: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """Yield each statement that gives a name its value. A name may have several, as a property does."""
    for statement in statements(body):
        if isinstance(statement, ast.ClassDef):
            inner = _definitions(statement.body, statement.name)
            yield from ((f"{statement.name}.{name}", item) for name, item in inner)
        elif isinstance(statement, FUNCTIONS):
            yield mangled(statement.name, owner), statement
        elif isinstance(statement, (ast.Assign, ast.AnnAssign, ast.AugAssign)) and statement.value:
            # An assignment to an item, as in `TABLE["relu"] = relu`, is part of the table's value.
            names = {dotted(target) for target in targets_of(statement)}
            names.update(() if isinstance(statement, ast.AugAssign) else assigned(statement))
            yield from ((mangled(name, owner), statement) for name in names if name)


def _digest(definitions: Sequence[ast.stmt]) -> list[str]:
    words: list[str] = []
    used: set[str] = set()
    for definition in definitions:
        code = _Code(definition)
        words += code.words
        used |= code.used
    return [hashlib.sha256(" ".join(words).encode()).hexdigest()[:10], *sorted(used)]


class _Code:
    """Spells out a definition as words, and collects the names that it takes from its module."""

    def __init__(self, definition: ast.stmt) -> None:
        self.words: list[str] = []
        self.used: set[str] = set()
        nodes = list(ast.walk(definition))
        self._parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
        stored = {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
        self._locals = stored - self._parameters if isinstance(definition, FUNCTIONS) else set()
        self._numbers: dict[str, int] = {}
        self._add(definition)

    def _add(self, node: object) -> None:
        if isinstance(node, list):
            for item in node:
                self._add(item)
        elif not isinstance(node, ast.AST):
            self.words.append(ascii(node))
        elif literal(node) is not NOT_LITERAL:
            self.words.append(ascii(literal(node)))
        elif isinstance(node, ast.Name) and node.id in self._locals:
            self.words.append(f"local{self._numbers.setdefault(node.id, len(self._numbers))}")
        elif isinstance(node, ast.Raise):
            self.words.append("raise")
        elif isinstance(node, ast.AnnAssign):
            self._add(ast.Assign([node.target], node.value) if node.value else [])
        elif not _has_no_effect(node):
            self._add_fields(node)

    def _add_fields(self, node: ast.AST) -> None:
        if isinstance(node, (ast.Name, ast.Attribute)):
            first = dotted(node).partition(".")[0]
            if first and first not in self._parameters and first not in self._locals:
                self.used.add(dotted(node))
        # Before Python 3.9, what is between square brackets has nodes of its own.
        kind, parts = type(node).__name__, dict(ast.iter_fields(node))
        if kind == "Index":
            return self._add(parts["value"])
        if kind == "ExtSlice":
            kind, parts = "Tuple", {"elts": parts["dims"]}
        self.words.append(f"{kind}(")
        for field, value in parts.items():
            if field not in _IGNORED_FIELDS and value not in (None, []):
                self.words.append(f"{field}=")
                self._add(value)
        return self.words.append(")")


def _has_no_effect(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return bool(_LOGGING.fullmatch(dotted(node.value.func)))
    is_docstring = isinstance(node, ast.Expr) and literal(node.value) is not NOT_LITERAL
    return is_docstring or isinstance(node, ast.Pass)
