"""Summarises what one method does with `self`, or a function with its first argument.

Any key of a summary may be absent:

- `sets`, `may set`, `declares`, `kinds`: the attributes that it assigns always, sometimes or through a call
  that names them, and the kind of each value.
- `reads`, `may read`, `named`: those that it reads, or lists for a function, each with its line.
- `inner reads`, `inner may read`, `deep reads`: what it uses of their values, and of values further in.
- `item demands`, `keys made`, `keys read`: what it needs of lists and dicts, and what it puts in them.
- `tests`, `type tests`: the attributes whose value or type it tests.
- `helpers`, `hands over`, `super`: where it passes `self`, and whether it calls its base.
- `mentions`, `demands`: for `__setstate__`, the strings in it, and what it needs of the state.
"""

from __future__ import annotations

import ast
import re
from typing import Any, Sequence

from xcompat.libraries.containers import demands_of, keys_made, keys_read
from xcompat.libraries.restoring import demands_on_state
from xcompat.libraries.syntax import (
    NOT_LITERAL,
    dotted,
    literal,
    mangled,
    parameters,
    signature,
    targets_of,
    text_of,
)

CALLED, INDEXED = "()", "[]"
"""Among the inner reads, `act.()` means that `self.act` is called, and `act.[]` that it is indexed."""
COMPUTED = "*"
"""Among the attributes that a method may set, this stands for those whose names it computes."""

_REGISTERS = ("register_buffer", "register_parameter", "add_module", "register_module")
_STATE_METHODS = ("__setstate__", "__getstate__", "__reduce__", "__getattr__")
_TYPE_TESTS = ("isinstance", "callable", "type", "hasattr")
# What these return is, or holds, what they were given.
_PASS_THROUGH = (
    "enumerate",
    "zip",
    "reversed",
    "list",
    "getattr",
    "items",
    "values",
    "children",
    "modules",
    "get",
)
_OF_TENSORS = ("data", "device", "dim", "dtype", "grad", "ndim", "shape", "size", "type")
_KINDS = {
    "mapping": "Dict DictComp dict OrderedDict defaultdict",
    "sequence": "List ListComp Tuple list tuple sorted",
    "set": "Set SetComp set frozenset",
    "number": "int float bool len",
    "text": "JoinedStr str",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}


def summarise_method(function: ast.FunctionDef | ast.AsyncFunctionDef, owner: str) -> dict[str, Any]:
    """Summarise a method of the class `owner`."""
    summary = _Method(function, owner).summary()
    if function.name in _STATE_METHODS:
        texts = map(text_of, ast.walk(function))
        summary["mentions"] = sorted({text for text in texts if text and text.isidentifier()})
    if function.name in ("__init__", "__new__"):
        summary["signature"] = signature(function, 1)
    if function.name == "__setstate__":
        summary["demands"] = demands_on_state(function)
    return {key: value for key, value in summary.items() if value}


def summarise_function(function: ast.FunctionDef | ast.AsyncFunctionDef) -> dict[str, Any]:
    """Summarise a function as if it were a method. For a decorator, that is the wrapper inside it."""
    inner = (node for node in ast.walk(function) if isinstance(node, ast.FunctionDef))
    wrapper = next(
        (node for node in inner if [arg.arg for arg in parameters(node)[:1]] == ["self"]), function
    )
    summary = _Method(wrapper, "").summary()
    kept = {
        "may read": {**summary["may read"], **summary["reads"]},
        "inner may read": {**summary["inner may read"], **summary["inner reads"]},
        **{key: summary[key] for key in ("helpers", "type tests")},
    }
    return {key: value for key, value in kept.items() if value}


class _Method:
    def __init__(self, function: ast.FunctionDef | ast.AsyncFunctionDef, owner: str) -> None:
        self._function, self._owner = function, owner
        self._self = next((arg.arg for arg in parameters(function)), "")
        self._reads: dict[bool, dict[str, int]] = {True: {}, False: {}}
        """The attributes that are read, by whether every call reads them."""
        self._inner: dict[bool, dict[str, int]] = {True: {}, False: {}}
        self._deep: dict[str, int] = {}
        self._demands: list[list[Any]] = []
        self._subscripts: list[ast.Subscript] = []
        self._named: dict[str, int] = {}
        """The strings in a list that follows `self` in a call, as in `require(self, ["mean", "scale"])`."""
        self._hands_over = 0
        """The line on which `self` is passed to an object that it holds."""
        self._held: set[str] = set()
        """The local variables that hold a part of `self`."""
        self._stores: set[str] = set()
        self._kinds: dict[str, str] = {}
        self._declares: dict[str, str] = {}
        self._guarded: set[str] = set()
        self._tests: set[str] = set()
        self._type_tests: set[str] = set()
        self._functions: set[str] = set()
        self._helpers = {dotted(getattr(item, "func", item)) for item in function.decorator_list}
        self._calls_super = self._may_have_returned = False

    def summary(self) -> dict[str, Any]:
        sets = self._block(self._function.body, is_certain=True)
        looked_at = self._tests | self._type_tests | self._stores

        def unguarded(reads: dict[str, int]) -> dict[str, int]:
            return {name: line for name, line in reads.items() if self._guarded.isdisjoint(name.split("."))}

        return {
            "sets": sorted(sets),
            "may set": sorted(self._stores - sets),
            "kinds": {name: kind for name, kind in self._kinds.items() if kind},
            "declares": self._declares,
            "reads": unguarded(self._reads[True]),
            "may read": unguarded(self._reads[False]),
            "inner reads": unguarded(self._inner[True]),
            "inner may read": unguarded(self._inner[False]),
            "deep reads": unguarded(self._deep),
            "item demands": [item for item in self._demands if item[0][0] not in looked_at],
            "keys made": keys_made(self._function, self._own) if self._function.name == "__init__" else {},
            "keys read": keys_read(self._function, self._subscripts) if self._owner else {},
            "named": self._named,
            "hands over": self._hands_over,
            "tests": sorted(self._tests),
            "type tests": sorted(self._type_tests),
            "helpers": sorted(self._helpers - {"", "property", "staticmethod", "classmethod"}),
            "super": self._calls_super,
        }

    def _block(self, body: Sequence[ast.stmt], is_certain: bool) -> set[str]:
        """Visit the statements, and return the attributes that they always set."""
        sets: set[str] = set()
        for statement in body:
            is_certain &= not self._may_have_returned
            blocks = [getattr(statement, key, None) for key in ("body", "orelse", "finalbody")]
            blocks += [handler.body for handler in getattr(statement, "handlers", ())]
            if not isinstance(blocks[0], list):
                sets |= self._visit(statement, is_certain)
                self._may_have_returned |= isinstance(statement, ast.Return)
                continue
            self._note(statement, is_certain)
            for part in ast.iter_child_nodes(statement):
                if not isinstance(part, (ast.stmt, ast.ExceptHandler)):
                    self._visit(part, is_certain)
            is_with = isinstance(statement, ast.With)
            found = [self._block(block or (), is_certain and is_with) for block in blocks]
            if isinstance(statement, ast.If):
                raises = any(isinstance(last, ast.Raise) for last in statement.orelse[-1:])
                sets |= found[0] if raises else found[0] & found[1]
            elif is_with:
                sets |= found[0]
        return sets

    def _visit(self, top: ast.AST, is_certain: bool) -> set[str]:
        """Visit a simple statement or an expression, and return the attributes that it sets."""
        sets: set[str] = set()
        pending = [(top, is_certain)]
        for node, is_reached in pending:
            sets |= self._note(node, is_reached)
            is_choice = isinstance(node, (ast.IfExp, ast.BoolOp, ast.Lambda))
            children = list(ast.iter_child_nodes(node))
            # A comprehension's variables are bound before its element is looked at.
            children.sort(key=lambda child: not isinstance(child, ast.comprehension))
            pending += [(child, is_reached and not (is_choice and at)) for at, child in enumerate(children)]
        self._stores |= sets
        return sets

    def _note(self, node: ast.AST, is_certain: bool) -> set[str]:
        """Record what one node does, and return the attributes that it sets."""
        if isinstance(node, ast.Attribute):
            return self._attribute(node, is_certain)
        if isinstance(node, ast.Call):
            return self._call(node, is_certain)
        if isinstance(node, (ast.For, ast.comprehension, ast.Assign, ast.Subscript)):
            self._demands += demands_of(node, self._own, is_certain)
        if isinstance(node, ast.Name) and "_" in node.id and isinstance(node.ctx, ast.Load):
            self._functions.add(node.id)
        elif isinstance(node, ast.AugAssign) and self._own(node.target) not in ("", *self._stores):
            self._reads[is_certain].setdefault(self._own(node.target), node.lineno)
        elif isinstance(node, ast.Subscript):
            self._subscripts.append(node)
            self._use(node.value, INDEXED, is_certain)
        elif isinstance(node, (ast.For, ast.comprehension)):
            self._use(node.iter, INDEXED, is_certain)
            self._bind(node.target, node.iter)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            for target in targets_of(node):
                self._bind(target, node.value)
                if isinstance(target, ast.Tuple):
                    self._use(node.value, INDEXED, is_certain)
        elif isinstance(node, (ast.If, ast.IfExp, ast.While, ast.BoolOp)):
            tested = node if isinstance(node, ast.BoolOp) else node.test
            self._tests.update(filter(None, map(self._own, ast.walk(tested))))
        return set()

    def _attribute(self, node: ast.Attribute, is_certain: bool) -> set[str]:
        name = self._own(node)
        if name and isinstance(node.ctx, ast.Store):
            self._kinds.setdefault(name, "")
            return {name}
        if name and isinstance(node.ctx, ast.Del):
            self._guarded.add(name)
        elif name and name not in self._stores:
            self._reads[is_certain].setdefault(name, node.lineno)
        elif not name and isinstance(node.ctx, ast.Load):
            if self._own(node.value):
                self._use(node.value, node.attr, is_certain)
            elif self._is_part(node.value) and node.attr not in _OF_TENSORS:
                self._deep.setdefault(node.attr, node.lineno)
        return set()

    def _use(self, value: ast.expr, how: str, is_certain: bool) -> None:
        name = self._own(value)
        if name and name not in self._stores:
            self._inner[is_certain].setdefault(f"{name}.{how}", value.lineno)

    def _call(self, node: ast.Call, is_certain: bool) -> set[str]:
        name, first = dotted(node.func), next(iter(node.args), node)
        self._use(node.func, CALLED, is_certain)
        self._calls_super |= name == "super" or name.endswith((".__init__", f".{self._function.name}"))
        texts = [text for text in map(text_of, node.args[:2]) if text]
        arguments = (*node.args, *(keyword.value for keyword in node.keywords))
        if any(map(self._is_self, arguments)) and self._is_part(node.func):
            self._hands_over = node.lineno
        if name in _TYPE_TESTS and self._own(first):
            self._type_tests.add(self._own(first))
        if name == "hasattr" or (name == "getattr" and len(node.args) > 2):
            self._guarded.update(texts)
        elif name == "getattr" and texts and self._is_self(first):
            self._reads[is_certain].setdefault(texts[0], node.lineno)
        elif name == "len" and node.args:
            self._use(node.args[0], INDEXED, is_certain)
        elif self._is_self(first) and name not in ("super", "setattr", "getattr", *_TYPE_TESTS):
            # The function may be in a variable, as when one of several is chosen by an option.
            is_variable = name in _stored(self._function)
            self._helpers |= self._functions if is_variable else {name}
            listed = (text_of(item) for other in arguments[1:2] for item in getattr(other, "elts", ()))
            self._named.update(dict.fromkeys(filter(None, listed), node.lineno))
        if is_certain and self._function.name == "__init__" and self._own(node.func) and text_of(first):
            self._declares[texts[0]] = self._own(node.func)
        is_setattr = name == "setattr" and self._is_self(first)
        if is_setattr or name in (f"{self._self}.{item}" for item in _REGISTERS):
            self._kinds.update(dict.fromkeys(texts[:1], ""))
            self._stores.update(texts[:1] or [COMPUTED])
            return set(texts[:1])
        return set()

    def _bind(self, target: ast.AST, value: ast.expr) -> None:
        name = self._own(target)
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts):
                self._bind(*pair)
        elif name:
            kind = self._kind(value)
            self._kinds[name] = kind if self._kinds.get(name, kind) == kind else ""
        elif self._is_part(value):
            self._held.update(_stored(target))

    def _kind(self, value: ast.expr) -> str:
        """Name the kind of a value, or what is called to make it. It is "" if the source hides it."""
        constant = literal(value)
        if constant is not NOT_LITERAL:
            return _KIND_OF.get(type(constant).__name__, "")
        if isinstance(value, ast.Call):
            name = dotted(value.func)
            return _KIND_OF.get(re.sub(r"^collections\.", "", name)) or (name and f"{name}()")
        if isinstance(value, ast.Name):
            return "number argument" if value.id in self._numbers() else ""
        return _KIND_OF.get(type(value).__name__, "")

    def _numbers(self) -> set[str]:
        """Return the parameters that are annotated as numbers or default to one, and are never assigned."""
        arguments = parameters(self._function)
        defaults = dict(zip(reversed(arguments), reversed(self._function.args.defaults)))
        names = {
            argument.arg
            for argument in arguments
            if (argument.annotation and dotted(argument.annotation) in ("int", "float"))
            or (argument in defaults and type(literal(defaults[argument])) in (int, float))
        }
        return names and names - _stored(self._function)

    def _is_part(self, node: ast.AST) -> bool:
        """Whether an expression gives something that `self` holds, at any depth."""
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            return self._is_self(node.value) or self._is_part(node.value)
        if isinstance(node, ast.Call) and dotted(node.func).rpartition(".")[2] in _PASS_THROUGH:
            return any(self._is_self(item) or self._is_part(item) for item in (node.func, *node.args))
        return isinstance(node, ast.Name) and node.id in self._held

    def _own(self, node: ast.AST) -> str:
        """Return the attribute in `self.attribute`, or "" for any other node."""
        is_own = isinstance(node, ast.Attribute) and self._is_self(node.value)
        return mangled(vars(node)["attr"], self._owner) if is_own else ""

    def _is_self(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == self._self


def _stored(tree: ast.AST) -> set[str]:
    """Return the variables that are assigned in `tree`."""
    return {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
