"""Summarises one module's source: the names that it defines, and what each class needs of its instances.

A summary is plain JSON, so that a snapshot can hold it. docs/internals/libraries.md lists its keys.
"""

from __future__ import annotations

import ast
import re
import warnings
from typing import Any, Dict, Iterator, Sequence

Summary = Dict[str, Any]

COMPILED: Summary = {"names": {}, "compiled": True}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_REGISTERS = ("register_buffer", "register_parameter", "add_module", "register_module")
_DYNAMIC = r"(?m)^def __getattr__|globals\(\)(?:\[|\.update)|sys\.modules\[__name__\]"
_SHIMS = r"sys\.modules(?:\[(?!__name__\])[^\]]*\] *=[^=]|\.(?:update|setdefault))|sys\.meta_path"


def summarise(source: bytes, module: str, is_package: bool) -> Summary:
    """Summarise the source of `module`. If this Python cannot parse it, any name may be in it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return {"names": {}, "dynamic": True}
    package = module if is_package else module.rpartition(".")[0]
    summary: Summary = {"names": {}, "stars": []}
    for statement in _statements(tree.body):
        for name, entry in _definitions(statement, package):
            if name == "*":
                summary["stars"].append(entry["import"])
            # A fallback such as `except ImportError: Thing = None` does not replace the real thing.
            elif name not in summary["names"] or not (entry == {} or "import" in summary["names"][name]):
                summary["names"][name] = entry
    text = source.decode("latin1")
    flags = {"dynamic": re.search(_DYNAMIC, text), "shims": re.search(_SHIMS, text)}
    return {**summary, **{flag: True for flag, found in flags.items() if found}}


def _statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements of a module or a class, those in each branch of an `if` or a `try` included."""
    for statement in body:
        if isinstance(statement, (ast.If, ast.Try, ast.With)):
            blocks = [statement, *getattr(statement, "handlers", ())]
            for block in (
                getattr(part, key, ()) for part in blocks for key in ("body", "orelse", "finalbody")
            ):
                yield from _statements(block)
        else:
            yield statement


def _definitions(statement: ast.stmt, package: str) -> Iterator[tuple[str, Summary]]:
    if isinstance(statement, ast.ClassDef):
        yield statement.name, {"class": _class(statement)}
    elif isinstance(statement, _FUNCTIONS):
        yield statement.name, {"function": _signature(statement, 0)}
    elif isinstance(statement, ast.Import):
        for alias in statement.names:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, {"import": alias.name if alias.asname else top}
    elif isinstance(statement, ast.ImportFrom):
        base = package.rsplit(".", statement.level - 1)[0] if statement.level else ""
        source = ".".join(filter(None, (base, statement.module)))
        for alias in statement.names:
            yield (
                alias.asname or alias.name,
                {"import": source if alias.name == "*" else f"{source}.{alias.name}"},
            )
    elif isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value:
        other = _dotted(statement.value) if isinstance(statement.value, (ast.Name, ast.Attribute)) else ""
        for name in _assigned(statement):
            yield name, {"alias": other} if other and other != name else {}


def _assigned(statement: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    nodes = (node for target in targets for node in ast.walk(target))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _dotted(node: ast.AST) -> str:
    """Return the dotted name of a base class or a decorator, or "" if it is computed."""
    if isinstance(node, ast.Subscript):
        return _dotted(node.value)
    if isinstance(node, ast.Attribute):
        return _dotted(node.value) and f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _signature(function: ast.FunctionDef | ast.AsyncFunctionDef, implicit: int) -> list[int | None]:
    """Return the fewest and the most positional arguments, and 1 if a decorator may change them."""
    arguments = function.args
    count = len(arguments.args) + len(getattr(arguments, "posonlyargs", ())) - implicit
    return [
        count - len(arguments.defaults),
        None if arguments.vararg else count,
        int(bool(function.decorator_list)),
    ]


def _text(node: ast.AST) -> str | None:
    # Python 3.7 has the node `Str` in place of `Constant`.
    value = (
        vars(node).get("value", vars(node).get("s")) if type(node).__name__ in ("Constant", "Str") else None
    )
    return value if isinstance(value, str) else None


def _class(node: ast.ClassDef) -> Summary:
    found: Summary = {
        "bases": [_dotted(base) for base in node.bases],
        "members": {},
        "methods": {},
        "classes": {},
    }
    decorators = (_dotted(getattr(item, "func", item)) for item in node.decorator_list)
    is_dataclass = any(name.endswith(("dataclass", "define")) for name in decorators)
    for statement in _statements(node.body):
        if isinstance(statement, _FUNCTIONS):
            is_setter = any(
                _dotted(item).endswith((".setter", ".deleter")) for item in statement.decorator_list
            )
            name = _mangled(statement.name, node.name) + ("=" if is_setter else "")
            found["methods"][name] = _Method(statement, node.name).summary
        elif isinstance(statement, ast.ClassDef):
            found["classes"][statement.name] = _class(statement)
        elif isinstance(statement, ast.AnnAssign) and is_dataclass and _has_no_class_value(statement):
            found.setdefault("fields", {}).update(dict.fromkeys(_assigned(statement), statement.lineno))
        elif isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value:
            names = (_mangled(name, node.name) for name in _assigned(statement))
            found["members"].update(dict.fromkeys(names, _text(statement.value)))
    if any(base.endswith("NamedTuple") for base in found["bases"]):
        items = [item.value for item in node.body if isinstance(item, ast.AnnAssign)]
        found["methods"]["__new__"] = {"signature": [items.count(None), len(items), 0]}
    return {key: value for key, value in found.items() if value}


def _has_no_class_value(field: ast.AnnAssign) -> bool:
    """Whether only instances have this field of a dataclass. A plain default stays on the class."""
    if re.search("ClassVar|InitVar|KW_ONLY", _dotted(field.annotation)):
        return False
    is_made = isinstance(field.value, ast.Call) and any("factory" in str(k.arg) for k in field.value.keywords)
    return field.value is None or is_made


def _mangled(name: str, owner: str) -> str:
    return f"_{owner.lstrip('_')}{name}" if name.startswith("__") and not name.endswith("__") else name


class _Method:
    """What one method does with the attributes of `self`."""

    def __init__(self, function: ast.FunctionDef | ast.AsyncFunctionDef, owner: str) -> None:
        self._owner = owner
        self._self = function.args.args[0].arg if function.args.args else ""
        self._reads: dict[str, int] = {}
        self._maybe: dict[str, int] = {}
        self._inner: dict[str, int] = {}
        self._stores: set[str] = set()
        self._guarded: set[str] = set()
        self._calls_super = False
        sets = self._block(function.body, is_certain=True)
        is_special = function.name in ("__init__", "__new__")
        is_state = function.name in ("__setstate__", "__getstate__", "__reduce__", "__getattr__")
        texts = (
            {text for text in map(_text, ast.walk(function)) if text and text.isidentifier()}
            if is_state
            else ()
        )
        summary = {
            "sets": sorted(sets),
            "may set": sorted(self._stores - sets),
            "reads": {name: line for name, line in self._reads.items() if name not in self._guarded},
            "may read": {name: line for name, line in self._maybe.items() if name not in self._guarded},
            "inner reads": self._inner,
            "mentions": sorted(texts),
            "super": self._calls_super,
            "signature": _signature(function, 1) if is_special else None,
        }
        self.summary = {key: value for key, value in summary.items() if value}

    def _block(self, body: Sequence[ast.stmt], is_certain: bool) -> set[str]:
        """Visit the statements, and return the attributes that they always set."""
        sets: set[str] = set()
        for statement in body:
            blocks = [getattr(statement, key, None) for key in ("body", "orelse", "finalbody")]
            blocks += [handler.body for handler in getattr(statement, "handlers", ())]
            if not isinstance(blocks[0], list):
                sets |= self._visit(statement, is_certain)
                continue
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
        sets: set[str] = set()
        for node in ast.walk(top):
            if isinstance(node, ast.Attribute) and self._is_self(node.value):
                name = _mangled(node.attr, self._owner)
                if isinstance(node.ctx, ast.Store):
                    sets.add(name)
                elif isinstance(node.ctx, ast.Del):
                    self._guarded.add(name)
                elif name not in self._stores:
                    (self._reads if is_certain else self._maybe).setdefault(name, node.lineno)
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute):
                if isinstance(node.ctx, ast.Load) and self._is_self(node.value.value) and is_certain:
                    self._inner.setdefault(f"{node.value.attr}.{node.attr}", node.lineno)
            elif isinstance(node, ast.Call):
                sets |= self._call(node)
        self._stores |= sets
        return sets

    def _call(self, node: ast.Call) -> set[str]:
        name = _dotted(node.func)
        self._calls_super |= name == "super" or name.endswith((".__init__", ".__setstate__"))
        texts = [text for text in map(_text, node.args[:2]) if text]
        if name in ("hasattr", "getattr"):
            self._guarded.update(texts)
        is_setattr = name == "setattr" and bool(node.args) and self._is_self(node.args[0])
        return (
            set(texts[:1]) if is_setattr or name in (f"{self._self}.{item}" for item in _REGISTERS) else set()
        )

    def _is_self(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == self._self
