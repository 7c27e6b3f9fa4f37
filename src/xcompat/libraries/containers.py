"""Summarises what a method needs of the lists and dicts that `self` holds, in the form of `restoring`."""

from __future__ import annotations

import ast
from typing import Any, Callable, Iterator, Sequence

from xcompat.libraries.restoring import KEY, LENGTH, TYPE, Path
from xcompat.libraries.syntax import dotted, literal, text_of

Own = Callable[[ast.AST], str]
"""Returns the attribute in `self.attribute`, or "" for any other node."""


def demands_of(node: ast.AST, own: Own, is_certain: bool) -> Iterator[list[Any]]:
    """Yield what one node demands by unpacking an attribute, calling its items or taking a fixed one."""
    if isinstance(node, (ast.For, ast.comprehension)):
        yield from _loop(node.target, node.iter, own)
        if own(node.iter) and isinstance(node, ast.For) and _is_only_called(dotted(node.target), node):
            yield [[own(node.iter), None], TYPE, "callable", node.lineno]
    elif isinstance(node, ast.Assign) and own(node.value):
        yield from _unpacking(node.targets[0], (own(node.value),))
    elif is_certain and isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        key = literal(node.slice)
        if own(node.value) and type(key) in (str, int):
            yield [[own(node.value)], KEY, key, node.lineno]


def keys_made(function: ast.AST, own: Own) -> dict[str, list[str]]:
    """List the keys of each dict that is written out, by the attribute or the variable that is given it."""
    found = {}
    for node in getattr(function, "body", ()):
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            target, value = node.targets[0] if isinstance(node, ast.Assign) else node.target, node.value
            keys = [key and text_of(key) for key in value.keys] if isinstance(value, ast.Dict) else []
            if isinstance(value, ast.Call) and dotted(value.func) == "dict":
                keys = [keyword.arg for keyword in value.keywords]
            if any(keys):
                found[own(target) or dotted(target)] = [key for key in keys if isinstance(key, str)]
    return found


def keys_read(function: ast.AST, subscripts: Sequence[ast.Subscript]) -> dict[str, int]:
    """Map each fixed key that these subscripts look up to its line, unless it is also tested or set."""
    lookups = [(text_of(node.slice), node.lineno) for node in subscripts if isinstance(node.ctx, ast.Load)]
    keys = [key for key, _ in lookups if key]
    nodes = (node for node in ast.walk(function) if type(node).__name__ in ("Constant", "Str"))
    texts = list(map(text_of, nodes)) if keys else []
    return {key: line for key, line in lookups if key and texts.count(key) == keys.count(key)}


def _loop(target: ast.AST, source: ast.AST, own: Own) -> Iterator[list[Any]]:
    if own(source):
        yield from _unpacking(target, (own(source), None))
    elif isinstance(source, ast.Call) and source.args:
        name, items = dotted(source.func), getattr(target, "elts", [])
        pairs = {"enumerate": zip(items[1:], source.args), "zip": zip(items, source.args)}
        for item, argument in [(target, source.args[0])] if name == "reversed" else pairs.get(name, ()):
            yield from _loop(item, argument, own)


def _is_only_called(variable: str, loop: ast.For) -> bool:
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == variable]
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return bool(uses) and all(use in called for use in uses)


def _unpacking(target: ast.AST, path: Path) -> Iterator[list[Any]]:
    if isinstance(target, (ast.Tuple, ast.List)) and ast.Starred not in map(type, target.elts):
        yield [list(path), LENGTH, len(target.elts), target.lineno]
