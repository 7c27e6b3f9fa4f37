"""Lists the syntax and the kinds of pickled value that an archive uses, by their names in profiles."""

from __future__ import annotations

from typing import Iterator

from xcompat.formats.model.nodes import Call, Dict, Global, List, Storage, Tuple, Value
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.torchscript.archive import ROOT, Script
from xcompat.formats.torchscript.parser import Unparsed, parse_expression
from xcompat.formats.torchscript.syntax import Syntax

HEADER = "op_version_set"
NATIVE = f"{ROOT}.torch.classes."
"""The prefix of the classes that are written in C++."""
TYPE_TAG = "torch.jit._pickle.restore_type_tag"
RESTORED_NONE = "None attributes beside __setstate__"
ENGINE = "quantization engine"
TAKE_A_TYPE = ("annotate", "uninitialized", "unchecked_cast")
_BUILTINS = (*TAKE_A_TYPE, "isinstance", "getattr", "print", "fork", "torch.device")
_LISTS = "torch.jit._pickle.build_"
ARITY = {"List": 1, "Optional": 1, "Future": 1, "Dict": 2}
_GENERIC = ("List", "Tuple", "Dict", "Optional", "Union", "Future", "RRef", "Await")


def needs(script: Script) -> dict[str, str]:
    """Return each feature that the archive uses, with the first place that uses it."""
    found: dict[str, str] = {}
    if script.model is not None:
        found["layout model.json"] = ""
    if "version" not in script.checkpoint.members:
        found["version in .data"] = ""
    for member, source in script.sources.items():
        for need, node in _of_source(source, script.model is not None):
            if need not in found:
                found[need] = where(member, node)
    if "table" in script.debug_formats:
        found["debug table"] = ""
    for member, pickled in script.pickles.items():
        for node, place in walk(pickled):
            for need in _of_value(node, place):
                if need not in found:
                    found[need] = place.path if member == "data.pkl" else member + place.path
    constants = script.pickles.get("constants.pkl")
    for item in getattr(constants.root, "items", ()) if constants else ():
        is_tensor = isinstance(item, Call) and item.path.startswith("torch._utils._rebuild")
        found["constants" if is_tensor else "constants of any type"] = "constants.pkl"
    return found


def where(member: str, node: Syntax) -> str:
    """Return the position of `node` for a message, as `member:line`."""
    return f"{member}:{node.line}" if node.line else member


def _of_source(source: Syntax, holds_methods: bool) -> Iterator[tuple[str, Syntax]]:
    has_header = any(part.kind == "assign" and part.parts[0].text == HEADER for part in source.parts[:1])
    yield f"source {'with' if has_header else 'without'} header", source
    for statement in source.parts[has_header:]:
        if statement.kind == "class":
            yield from _of_class(statement)
        elif statement.kind == "def":
            if not holds_methods:
                yield "function", statement
            yield from _of_code(statement)
        elif statement.kind != "import":
            yield f"top-level {statement.kind}", statement


def _of_class(node: Syntax) -> Iterator[tuple[str, Syntax]]:
    base = " ".join(part.dotted for part in node.parts[0].parts)
    members = node.parts[1].parts
    if base != "Module":
        yield f"class {base}".strip(), node
    elif not any(part.kind == "declare" and part.parts[0].text == "training" for part in members):
        yield "module without training", node
    for member in members:
        if member.kind == "def":
            if member.text == "__setstate__":
                yield "member __setstate__", member
                if none_attributes(node):
                    yield RESTORED_NONE, member
            yield from _of_code(member)
        elif member.kind == "declare":
            yield from _of_declaration(member)
        elif member.kind == "assign" and member.parts[0].kind == "subscript":
            yield f"member {member.parts[0].parts[0].text}", member
            yield from _of_type(member.parts[1])
        elif member.kind == "assign" and base != "Enum" and member.parts[0].text != "__parameters__":
            name = member.parts[0].text
            yield f"member {name} = ..." if name == "__setstate__" else f"member {name}", member
        elif member.kind not in ("assign", "pass"):
            yield f"member {member.kind}", member


def _of_declaration(member: Syntax) -> Iterator[tuple[str, Syntax]]:
    declared = member.parts[1]
    is_final = declared.kind == "subscript" and declared.parts[0].text == "Final"
    if is_final:
        yield "member Final", member
    elif len(member.parts) > 2:
        yield "member with a default", member
    for annotation in declared.parts[1:] if is_final else [declared]:
        yield from _of_type(annotation)


def none_attributes(owner: Syntax) -> list[Syntax]:
    """Return the declarations of a class's attributes of type None."""
    declared = [part for part in owner.parts[1].parts if part.kind == "declare"]
    return [part for part in declared if part.parts[1].text in ("None", "NoneType")]


def _of_code(function: Syntax) -> Iterator[tuple[str, Syntax]]:
    for node in function.walk():
        if node.kind in ("name", "attribute", "list"):
            continue
        types: list[Syntax] = []
        if node.kind in ("if", "for", "while", "with"):
            yield f"statement {node.kind}", node
        elif node.kind == "def":
            types = node.parts[2:]
        elif node.kind == "parameter":
            types = node.parts[:1]
            if len(node.parts) > 1:
                yield "default argument", node
        elif node.kind == "declare":
            types = node.parts[1:2]
            yield "statement annotated", node
        elif node.kind in ("dict", "slice"):
            yield f"literal {node.kind}", node
        elif node.kind == "number" and node.text[-1].isalpha():
            yield f"literal {'complex' if node.text.endswith('j') else node.text.lstrip('-')}", node
        elif node.kind == "call":
            yield from _of_builtin(node)
        for annotation in types:
            yield from _of_type(annotation)


def _of_builtin(node: Syntax) -> Iterator[tuple[str, Syntax]]:
    callee, name = node.parts[0], node.callee
    if name in _BUILTINS or (callee.kind == "attribute" and callee.text == "tolist"):
        yield f"builtin {callee.text}", node
    types = node.parts[1:2] if name in TAKE_A_TYPE else []
    for given in node.parts[2:] if name == "isinstance" else ():
        types += given.parts if given.kind == "tuple" else [given]
    for annotation in types:
        yield from _of_type(annotation)


def _of_type(node: Syntax) -> Iterator[tuple[str, Syntax]]:
    if node.kind != "subscript":
        if node.dotted in _GENERIC:
            yield f"type {node.dotted} without arguments", node
        elif not node.dotted.startswith(f"{ROOT}."):
            yield f"type {node.dotted or 'given as a ' + node.kind}", node
        return
    name, arguments = node.parts[0].dotted, node.parts[1:]
    if name == "Tuple" and not (arguments and arguments[0].kind != "tuple"):
        yield f"type Tuple[{'()' if arguments else ''}]", node
        return
    is_known = name in _GENERIC and len(arguments) == ARITY.get(name, len(arguments))
    yield f"type {name}{'' if is_known else '[...]'}", node
    if name == "Dict" and arguments:
        yield f"key {arguments[0].dotted}", node
    for argument in arguments:
        yield from _of_type(argument)


def _of_value(node: Value, place: Place) -> Iterator[str]:
    holder = place.parent.node if place.parent else None
    if isinstance(node, Storage):
        yield f"value {node.type.path}"
    elif isinstance(node, (List, Dict)):
        is_typed = isinstance(holder, Call) and (
            holder.path.startswith((_LISTS, TYPE_TAG)) or holder.state is node
        )
        if not is_typed:
            yield "value untagged container"
    elif isinstance(node, Global):
        is_listed = isinstance(holder, Storage) or (isinstance(holder, Call) and holder.func is node)
        if not is_listed and not isinstance(holder, Tuple):
            yield f"value {node.path}"
    elif isinstance(node, Tuple):
        if node.items and isinstance(node.items[0], Global):
            as_lists = any(isinstance(item, Call) and item.path.startswith(_LISTS) for item in node.items)
            yield f"value {node.items[0].path}{', as lists' if as_lists else ''}"
    elif isinstance(node, Call):
        yield from _of_call(node)
    else:
        yield f"value {type(node).__name__}"


def _of_call(node: Call) -> Iterator[str]:
    if node.path.startswith(NATIVE):
        if "PackedParams" in node.path or "CellParams" in node.path:
            yield ENGINE
        if ".quantized.Conv" in node.path:
            first = node.state.items[0] if isinstance(node.state, Tuple) and node.state.items else None
            yield f"packed convolution/{str(first)[:20] if isinstance(first, (str, int)) else 1}"
    elif not node.path.startswith(f"{ROOT}."):
        yield f"value {node.path}/{len(node.args)}"
    tag = type_tag(node)
    if tag is not None:
        yield from (need for need, _ in _of_type(tag))


def type_tag(node: Call) -> Syntax | None:
    """Return the type that a pickled list or dict is tagged with."""
    if node.path != TYPE_TAG or len(node.args) != 2 or not isinstance(node.args[1], str):
        return None
    try:
        return parse_expression(node.args[1][:10_000])
    except Unparsed:
        return parse_expression("unreadable")
