"""Summarises one module's source: the names that it defines, and what each class needs of its instances.

A summary is plain JSON, so that a snapshot can hold it.
It has `names`, `stars` for its star imports, `requires`, and the flags `dynamic`, `shims` and `compiled`.
A name is a `class`, a `function`, an `import`, an `alias`, or empty for any other value. A class has `bases`,
`members`, `fields`, `annotated`, inner `classes` and `methods`.
"""

from __future__ import annotations

import ast
import itertools
import re
from typing import Any, Dict, Iterator

from xcompat.libraries.methods import summarise_function, summarise_method
from xcompat.libraries.syntax import (
    FUNCTIONS,
    assigned,
    dotted,
    mangled,
    parsed,
    signature,
    statements,
    text_of,
)

Summary = Dict[str, Any]

COMPILED: Summary = {"names": {}, "compiled": True}
_DYNAMIC = r"globals\(\)(?:\[|\.update)|sys\.modules\[__name__\]"
_SHIMS = r"sys\.modules(?:\[(?!__name__\])[^\]]*\] *=[^=]|\.(?:update|setdefault))|sys\.meta_path"


def summarise(source: bytes, module: str, is_package: bool) -> Summary:
    """Summarise the source of `module`. If this Python cannot parse it, any name may be in it."""
    tree = parsed(source)
    if tree is None:
        return {"names": {}, "dynamic": True}
    package = module if is_package else module.rpartition(".")[0]
    summary: Summary = {"names": {}, "stars": [], "requires": _required(tree, package)}
    for statement in statements(tree.body):
        for name, entry in _definitions(statement, package):
            if name == "*":
                summary["stars"].append(entry["import"])
            # A fallback such as `except ImportError: Thing = None` does not replace the real thing.
            elif name not in summary["names"] or not (entry == {} or "import" in summary["names"][name]):
                summary["names"][name] = entry
    text = source.decode("latin1")
    flags = {
        "dynamic": re.search(_DYNAMIC, text) or _answers_any_name(tree),
        "shims": re.search(_SHIMS, text),
    }
    return {**summary, **{flag: True for flag, found in flags.items() if found}}


def opening(source: bytes) -> bytes:
    """Return a module's source up to its first function or class. That is enough to find its `requires`."""
    return re.split(rb"(?m)^(?:@|(?:async )?def \w+\(|class \w+[(:])", source, maxsplit=1)[0]


def _required(tree: ast.Module, package: str) -> list[str]:
    """List the dotted names that a module always imports before its first function or class."""
    first = itertools.takewhile(lambda item: not isinstance(item, (*FUNCTIONS, ast.ClassDef)), tree.body)
    names = []
    for item in first:
        if isinstance(item, ast.Import):
            names += [alias.name for alias in item.names]
        elif isinstance(item, ast.ImportFrom):
            names += [entry["import"] for _, entry in _definitions(item, package)]
    return names


def _answers_any_name(tree: ast.Module) -> bool:
    """Whether the module has a `__getattr__` that does more than raise, as one for moved names may."""
    hooks = (
        item for item in statements(tree.body) if isinstance(item, FUNCTIONS) and item.name == "__getattr__"
    )
    steps = [{type(node) for node in ast.walk(hook)} for hook in hooks]
    return any(ast.Return in kinds or ast.Raise not in kinds for kinds in steps)


def _definitions(statement: ast.stmt, package: str) -> Iterator[tuple[str, Summary]]:
    if isinstance(statement, ast.ClassDef):
        yield statement.name, {"class": _class(statement)}
    elif isinstance(statement, FUNCTIONS):
        yield statement.name, {"function": signature(statement, 0), **summarise_function(statement)}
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
        other = dotted(statement.value) if isinstance(statement.value, (ast.Name, ast.Attribute)) else ""
        for name in assigned(statement):
            yield name, {"alias": other} if other and other != name else {}


def _class(node: ast.ClassDef) -> Summary:
    found: Summary = {
        "bases": [dotted(base) for base in node.bases],
        "members": {},
        "methods": {},
        "classes": {},
    }
    decorators = (dotted(getattr(item, "func", item)) for item in node.decorator_list)
    is_dataclass = any(name.endswith(("dataclass", "define")) for name in decorators)
    for statement in statements(node.body):
        if isinstance(statement, FUNCTIONS):
            is_setter = any(
                dotted(item).endswith((".setter", ".deleter")) for item in statement.decorator_list
            )
            name = mangled(statement.name, node.name) + ("=" if is_setter else "")
            found["methods"][name] = summarise_method(statement, node.name)
        elif isinstance(statement, ast.ClassDef):
            found["classes"][statement.name] = _class(statement)
        elif isinstance(statement, ast.AnnAssign) and is_dataclass and _has_no_class_value(statement):
            found.setdefault("fields", {}).update(dict.fromkeys(assigned(statement), statement.lineno))
        elif isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value:
            names = (mangled(name, node.name) for name in assigned(statement))
            found["members"].update(dict.fromkeys(names, text_of(statement.value)))
        if isinstance(statement, ast.AnnAssign) and "ClassVar" not in dotted(statement.annotation):
            found.setdefault("annotated", []).extend(assigned(statement))
    if any(base.endswith("NamedTuple") for base in found["bases"]):
        items = [item.value for item in node.body if isinstance(item, ast.AnnAssign)]
        found["methods"]["__new__"] = {"signature": [items.count(None), len(items), 0]}
    return {key: value for key, value in found.items() if value}


def _has_no_class_value(field: ast.AnnAssign) -> bool:
    """Whether only instances have this field of a dataclass. A plain default stays on the class."""
    if re.search("ClassVar|InitVar|KW_ONLY", dotted(field.annotation)):
        return False
    is_made = isinstance(field.value, ast.Call) and any("factory" in str(k.arg) for k in field.value.keywords)
    return field.value is None or is_made
