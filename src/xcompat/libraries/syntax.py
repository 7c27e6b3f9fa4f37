"""Reads names and literals from a syntax tree, in the same way on every Python."""

from __future__ import annotations

import ast
import warnings
from typing import Iterator, Sequence

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
NOT_LITERAL = object()


def parsed(source: bytes) -> ast.Module | None:
    """Parse a module, or return None if this Python cannot."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return None


def statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements of a module or a class, those in each branch of an `if` or a `try` included."""
    for statement in body:
        if isinstance(statement, (ast.If, ast.Try, ast.With)):
            blocks = [statement, *getattr(statement, "handlers", ())]
            for block in (
                getattr(part, key, ()) for part in blocks for key in ("body", "orelse", "finalbody")
            ):
                yield from statements(block)
        else:
            yield statement


def targets_of(statement: ast.Assign | ast.AnnAssign | ast.AugAssign) -> list[ast.expr]:
    """Return what stands on the left of an assignment."""
    return statement.targets if isinstance(statement, ast.Assign) else [statement.target]


def assigned(statement: ast.Assign | ast.AnnAssign) -> list[str]:
    """Return the variables that an assignment sets."""
    nodes = (node for target in targets_of(statement) for node in ast.walk(target))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def dotted(node: ast.AST) -> str:
    """Return the dotted name of a base class, a decorator or a function, or "" if it is computed."""
    if isinstance(node, ast.Subscript):
        return dotted(node.value)
    if isinstance(node, ast.Attribute):
        return dotted(node.value) and f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def literal(node: ast.AST) -> object:
    """Return the value of a constant, or `NOT_LITERAL`. Older Pythons have a node for each kind."""
    parts, kind = vars(node), type(node).__name__
    if kind == "Index":
        return literal(parts["value"])
    if kind == "Ellipsis":
        return ...
    key = {"Constant": "value", "NameConstant": "value", "Str": "s", "Bytes": "s", "Num": "n"}.get(kind)
    return parts[key] if key else NOT_LITERAL


def text_of(node: ast.AST) -> str | None:
    """Return the value of a string constant."""
    value = literal(node)
    return value if isinstance(value, str) else None


def mangled(name: str, owner: str) -> str:
    """Return the name that Python gives a private attribute inside the class `owner`."""
    is_private = bool(owner) and name.startswith("__") and not name.endswith("__")
    return f"_{owner.lstrip('_')}{name}" if is_private else name


def signature(function: ast.FunctionDef | ast.AsyncFunctionDef, implicit: int) -> list[int | None]:
    """Return the fewest and the most positional arguments, and 1 if a decorator may change them."""
    arguments = function.args
    count = len(parameters(function)) - implicit
    return [
        count - len(arguments.defaults),
        None if arguments.vararg else count,
        int(bool(function.decorator_list)),
    ]


def parameters(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.arg]:
    """Return the positional parameters."""
    return [*getattr(function.args, "posonlyargs", ()), *function.args.args]
