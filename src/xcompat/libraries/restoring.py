"""Summarises the form of state that a class's `__setstate__` takes apart without looking first."""

from __future__ import annotations

import ast
from typing import Any, Optional, Sequence, Tuple, Union

from xcompat.libraries.syntax import dotted, literal, parameters, text_of

Path = Tuple[Union[str, int, None], ...]
"""The keys and indexes that lead from the state to a value. None stands for each value in a container."""
Place = Optional[Path]

KEY, LENGTH, TYPE = "key", "length", "type"
"""What a value must have: this key or index, this many items, or the builtin type of this name."""
_TYPES = ("bytes", "dict", "list", "str", "tuple")
_ONLY_READ = (*_TYPES, "isinstance", "len", "update", "__setstate__", "setattr", "")


def demands_on_state(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[list[Any]]:
    """List the demands, each as a path, `KEY`, `LENGTH` or `TYPE`, what is wanted, and the line."""
    arguments = parameters(function)
    if len(arguments) != 2:
        return []
    restoring = _Restoring(arguments[1].arg)
    restoring.block(function.body)
    return restoring.demands


class _Restoring:
    """Follows the state through the variables. A branch that may adapt it ends all that is known."""

    def __init__(self, state: str) -> None:
        self.demands: list[list[Any]] = []
        self._paths: dict[str, Path] = {state: ()}
        self._cared_for: set[str] = set()
        """The keys that the code so far has tested or may have set."""
        self._replaced: set[str] = set()
        """The keys whose values it may have replaced."""

    def block(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            if isinstance(statement, ast.If) and self._tests_presence(statement.test):
                # A value that is absent meets every demand, so those in this branch hold as they are.
                self._cared_for.update(filter(None, map(text_of, ast.walk(statement.test))))
                before = len(self.demands)
                self.block(statement.body)
                self.demands[before:] = [item for item in self.demands[before:] if item[0] and item[1] != KEY]
                self._skip(statement)
            elif isinstance(statement, ast.For):
                self._loop(statement)
            elif hasattr(statement, "body"):
                self._skip(statement)
            else:
                self._simple(statement)

    def _tests_presence(self, test: ast.expr) -> bool:
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.In):
            return text_of(test.left) is not None and self._path(test.comparators[0]) is not None
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.IsNot):
            return literal(test.comparators[0]) is None and self._path(test.left) is not None
        return self._path(test) is not None

    def _skip(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, (ast.Return, ast.Continue)):
                self._paths.clear()
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._paths.pop(node.id, None)
            elif isinstance(node, (ast.Call, ast.Subscript)):
                self._forget_if_changed(node)
            self._cared_for.add(text_of(node) or "")

    def _forget_if_changed(self, node: ast.Call | ast.Subscript) -> None:
        """Code that adapts an older state stores into it, or hands it to a function of its own."""
        if isinstance(node, ast.Subscript):
            is_changed = isinstance(node.ctx, ast.Store) and self._path(node.value) is not None
            if is_changed and text_of(node.slice):
                self._replaced.add(text_of(node.slice) or "")
            elif is_changed:
                self._paths.clear()
            return
        owner, _, name = dotted(node.func).rpartition(".")
        names_its_key = name == "setdefault" and any(map(text_of, node.args[:1]))
        if (owner in self._paths and name in ("update", "setdefault") and not names_its_key) or (
            name not in _ONLY_READ and any(self._path(argument) == () for argument in node.args)
        ):
            self._paths.clear()

    def _loop(self, loop: ast.For) -> None:
        source, target = loop.iter, loop.target
        method = source.func if isinstance(source, ast.Call) else None
        if isinstance(method, ast.Attribute) and method.attr in ("items", "values"):
            source = method.value
            target = target.elts[-1] if method.attr == "items" and isinstance(target, ast.Tuple) else target
        path = self._path(source)
        # A plain loop over a dict gives its keys, so it is followed only if it unpacks each item.
        if path is None or (source is loop.iter and not isinstance(target, ast.Tuple)):
            self._skip(loop)
            return
        self._bind(target, (*path, None))
        self.block(loop.body)

    def _simple(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, (ast.IfExp, ast.BoolOp, ast.comprehension, ast.Lambda, ast.Return)):
                self._skip(statement)
                return
        for node in ast.walk(statement):
            if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Store):
                self._demand_key(node.value, node.slice)
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                self._method_call(node, node.func)
        if isinstance(statement, ast.Assert) and isinstance(statement.test, ast.Call):
            arguments = statement.test.args
            if dotted(statement.test.func) == "isinstance" and dotted(arguments[-1]) in _TYPES:
                self._demand(self._path(arguments[0]), TYPE, dotted(arguments[-1]), statement)
        path = self._path(statement.value) if isinstance(statement, ast.Assign) else None
        self._skip(statement)
        if isinstance(statement, ast.Assign) and path is not None:
            for target in statement.targets:
                self._bind(target, path)

    def _method_call(self, node: ast.Call, method: ast.Attribute) -> None:
        if method.attr == "pop" and len(node.args) == 1:
            self._demand_key(method.value, node.args[0])
        elif method.attr in ("get", "items", "keys", "setdefault"):
            self._demand(self._path(method.value), TYPE, "dict", node)

    def _bind(self, target: ast.expr, path: Path) -> None:
        if isinstance(target, ast.Name):
            self._paths[target.id] = path
        elif isinstance(target, (ast.Tuple, ast.List)) and not any(
            isinstance(item, ast.Starred) for item in target.elts
        ):
            self._demand(path, LENGTH, len(target.elts), target)
            for index, item in enumerate(target.elts):
                self._bind(item, (*path, index))

    def _demand_key(self, holder: ast.expr, key: ast.AST) -> None:
        if type(literal(key)) in (str, int) and literal(key) not in self._cared_for:
            self._demand(self._path(holder), KEY, literal(key), holder)

    def _demand(self, path: Place, what: str, wanted: object, node: ast.expr | ast.stmt) -> None:
        if path is not None:
            self.demands.append([list(path), what, wanted, node.lineno])

    def _path(self, node: ast.AST) -> Place:
        """Return the way from the state to an expression's value, if that is a part of the state."""
        if isinstance(node, ast.Name):
            return self._paths.get(node.id)
        holder, key = None, None
        if isinstance(node, ast.Subscript):
            holder, key = node.value, node.slice
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr == "copy" and not node.args:
                return self._path(node.func.value)
            if node.func.attr in ("get", "pop") and node.args:
                holder, key = node.func.value, node.args[0]
        if holder is None or key is None:
            return None
        path, value = self._path(holder), literal(key)
        if path is None or not isinstance(value, (str, int)) or value in self._replaced:
            return None
        return (*path, value)
