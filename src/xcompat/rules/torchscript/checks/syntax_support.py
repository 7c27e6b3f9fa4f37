"""Checks that a build reads the archive's syntax and pickled values, and rewrites those that it does not."""

from __future__ import annotations

import functools
from typing import Iterator

from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.model.edits import substitute
from xcompat.formats.model.nodes import Call
from xcompat.formats.torchscript.archive import DEBUG
from xcompat.formats.torchscript.features import ENGINE, HEADER, RESTORED_NONE, TYPE_TAG, none_attributes
from xcompat.formats.torchscript.parser import parse, parse_expression
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, Analysis, Edit, first_with, unchecked
from xcompat.rules.torchscript.checks import consistency
from xcompat.rules.torchscript.topics import Feature, UntypedCode

_TRY = "try it on the target, with `xcompat check --verify`"
_BUFFERS = "member __buffers__"
_BUFFERS_LOSS = "on the newer targets, state_dict() and .to() ignore its buffers"
_WORDING = {
    "layout": "the {} layout",
    "type": "the type `{}`",
    "key": "`{}` as a dict's key",
    "member": "`{}` in a class",
    "class": "`{}` classes",
    "statement": "`{}` statements",
    "builtin": "the builtin `{}`",
    "literal": "`{}` literals",
    "value": "the pickled value {}",
    "version": "a version record {}",
    "source": "code {}",
    "packed": "packed {}",
}


def detect(analysis: Analysis, reader: Reader) -> Iterator[Finding]:
    features, script = reader.torchscript["features"], analysis.script
    for member, problem in script.unparsed.items():
        yield unchecked(f"xcompat cannot read this code: {problem}", member, fix=_TRY)
    inference = analysis.type_inference(reader)
    for name in analysis.declared.undefined if not script.unparsed else ():
        message = f"the archive names {name} but has no code for it"
        severity = Severity.UNKNOWN if script.model else Severity.FAILS
        yield Finding(ReasonCode.CORRUPT, message, "get a fresh copy", severity=severity)
    for code, place in inference.unresolved[:1]:
        found = unchecked(f"xcompat cannot tell that the types in `{code}` are right", place, "type", _TRY)
        yield found._replace(topic=UntypedCode(code))
    yield from analysis.file.derived(consistency.findings)
    needs = dict(analysis.needs)
    for site in inference.calls.sites:
        if site.operator.startswith("quantized::") and "prepack" in site.operator:
            needs.setdefault(ENGINE, site.place)
        elif site.operator == "aten::warn" and "debug table" in needs:
            needs.setdefault("debug table, with warn", site.place)
    constants = script.pickles.get("constants.pkl")
    has_bytes = constants and any(storage.dtype == "uint8" for storage in constants.storages)
    if has_bytes and any("quantized" in site.operator for site in inference.calls.sites):
        # Old tracers saved packed weights as the bytes of a pointer.
        needs["packed weights as constants"] = "constants.pkl"
    if inference.packed_as_tensor:
        needs["packed weights declared as Tensor"] = inference.packed_as_tensor
    for need, place in needs.items():
        if not features.get(need):
            loss = _BUFFERS_LOSS if need == _BUFFERS and _would_miss_buffers(analysis) else ""
            yield _lacking(reader, need, place)._replace(repair=_edit(analysis, reader, need), loss=loss)


def _would_miss_buffers(analysis: Analysis) -> bool:
    """Without `__buffers__`, old builds treat every tensor attribute as a buffer, and newer builds none."""
    lists = (analysis.declared.members(name).get("__buffers__") for name in analysis.script.definitions)
    return any(listed and listed.parts for listed in lists) and any(
        reader.torchscript["features"][_BUFFERS] for reader in analysis.readers
    )


def _lacking(reader: Reader, need: str, place: str) -> Finding:
    kind, _, name = need.partition(" ")
    what = _WORDING[kind].format(name) if name and kind in _WORDING else need
    if need not in reader.torchscript["features"]:
        return unchecked(f"whether {reader.label} reads {what} was not measured", place, fix=_TRY)
    if need == ENGINE:
        message = f"{reader.label} on {reader.target.platform} has no engine for its packed quantized weights"
        fix = "export the model without quantizing it"
        return Finding(ReasonCode.SCRIPT_QUANTIZED, message, fix, place, subject=need, topic=Feature(need))
    since = first_with(reader, lambda profile: profile["features"].get(need))
    message = f"{reader.label} does not read {what}; {since}"
    if kind == "layout":
        fix = "load it and save it again with a torch that reads it"
        return Finding(ReasonCode.SCRIPT_LAYOUT, message, fix, subject=need)
    return Finding(ReasonCode.SCRIPT_SYNTAX, message, EXPORT, place, subject=need, topic=Feature(need))


def _edit(analysis: Analysis, reader: Reader, need: str) -> Edit | None:
    """Find the edit that replaces `need` by older syntax with the same meaning."""
    script = analysis.script
    if need == "builtin unchecked_cast":
        return _unwrapping(analysis, reader)
    if need in (_BUFFERS, "member Final"):
        return functools.partial(_drop_members, analysis, need.split()[1])
    edits: dict[str, Edit] = {
        "source without header": functools.partial(_add_headers, analysis),
        "type NoneType": functools.partial(_respell_none, analysis),
        RESTORED_NONE: functools.partial(_declare_optional, analysis),
        "version in .data": lambda: script.store_version(script.checkpoint.version or 0),
        "debug table": functools.partial(drop_debug_records, analysis),
        "debug table, with warn": functools.partial(drop_debug_records, analysis),
        f"value {TYPE_TAG}/2": functools.partial(_drop_type_tags, analysis),
    }
    return edits.get(need)


def _add_headers(analysis: Analysis) -> None:
    for source in analysis.script.sources.values():
        if not any(part.kind == "assign" and part.parts[0].text == HEADER for part in source.parts[:1]):
            source.parts[:0] = parse(f"{HEADER} = 1").parts


def _respell_none(analysis: Analysis) -> None:
    for node in analysis.nodes():
        if node.kind == "name" and node.text == "NoneType":
            node.text = "None"


def _declare_optional(analysis: Analysis) -> None:
    """Old builds think that `__setstate__` forgot an attribute that stays None, unless it is optional."""
    for qualified, (_, owner) in analysis.script.definitions.items():
        if "__setstate__" in analysis.declared.members(qualified):
            for declaration in none_attributes(owner):
                declaration.parts[1] = parse_expression("Optional[Tensor]")


def _drop_members(analysis: Analysis, name: str) -> None:
    """Buffers stay as attributes, and the code has each constant's value wherever it is used."""
    for _, definition in analysis.script.definitions.values():
        if definition.kind == "class":
            body = definition.parts[1]
            body.parts = [part for part in body.parts if not _is_member(part, name)] or [Syntax("pass")]


def _is_member(node: Syntax, name: str) -> bool:
    if node.kind == "declare":
        return node.parts[1].kind == "subscript" and node.parts[1].parts[0].text == name
    return node.kind == "assign" and node.parts[0].text == name


def _unwrapping(analysis: Analysis, reader: Reader) -> Edit | None:
    casts = [node for node in analysis.nodes() if node.callee == "unchecked_cast"]
    if not analysis.type_inference(reader).unwrapped.issuperset(casts):
        return None

    def edit() -> None:
        for cast in casts:
            if cast.callee == "unchecked_cast":
                cast.parts[:2] = [parse_expression("ops.prim.unchecked_unwrap_optional")]

    return edit


def drop_debug_records(analysis: Analysis) -> None:
    """Remove the records that map the code to its Python source. Only error messages use them."""
    for member in analysis.script.sources:
        analysis.script.checkpoint.members.pop(member + DEBUG, None)


def _drop_type_tags(analysis: Analysis) -> None:
    """This is safe: in the versions that such builds read, a container gets the type of its attribute."""
    for member, pickled in analysis.script.pickles.items():
        substitute(
            pickled, lambda node: node.args[0] if isinstance(node, Call) and node.path == TYPE_TAG else node
        )
        analysis.script.store_pickle(member)
