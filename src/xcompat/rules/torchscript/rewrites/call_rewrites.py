"""Rewrites an operator call into an equivalent one that older builds accept."""

from __future__ import annotations

import functools
import re
from typing import Iterable, Iterator

from xcompat.engine.readers import Reader
from xcompat.formats.torchscript.parser import Unparsed, parse_expression
from xcompat.formats.torchscript.syntax import Syntax, render
from xcompat.rules.torchscript.analysis import Analysis, Edit
from xcompat.rules.torchscript.typecheck.schemas import CallSite, Parameter
from xcompat.rules.torchscript.typecheck.types import INT, LITERAL_NAMES, NONE, Type, generic, literal_type

_END = str((1 << 63) - 1)
# What `None` means where older schemas want a number, by the parameter's name.
_FOR_NONE = {"aten::slice": {"start": "0", "end": _END}}
# How many arguments older builds take. The others can be dropped, since they do not change the result:
# whether a GPU may use TF32, the class of an exception, and the stack level of a warning.
_ENOUGH = {"aten::_convolution": 12, "prim::RaiseException": 1, "aten::warn": 1}
_UPSAMPLE = "aten::upsample_"


def rewrite_call(analysis: Analysis, site: CallSite) -> Edit | None:
    """Find an edit that leaves out or writes out default arguments, so that all targets accept the call."""
    if site.fallback is None or not site.call.operator:
        return None
    readers = analysis.readers
    for positional, keywords in _spellings(site, site.fallback.overload.parameters):
        if all(_accepts(analysis, reader, site.call, positional, keywords) for reader in readers):
            named = [Syntax("keyword", name, [value]) for name, value in keywords.items()]
            return functools.partial(setattr, site.call, "parts", [site.call.parts[0], *positional, *named])
    return None


def _spellings(
    site: CallSite, parameters: tuple[Parameter, ...]
) -> Iterator[tuple[list[Syntax], dict[str, Syntax]]]:
    by_position = [parameter for parameter in parameters if not parameter.is_keyword]
    defaults = {parameter.name: parameter.default for parameter in parameters if parameter.default}
    keywords = site.call.keywords
    positional = [part for part in site.call.parts[1:] if part.kind != "keyword"]
    try:
        for parameter in by_position[len(positional) :]:
            if parameter.name in keywords:
                break
            positional.append(parse_expression(parameter.default))
    except Unparsed:
        pass
    if site.operator.startswith(_UPSAMPLE):
        positional = _by_size(positional)
    spare = 0
    for number, (parameter, node) in enumerate(zip(by_position, positional)):
        text = render(node).replace(", ", ",")
        is_unset = text == "None" and site.operator.startswith(_UPSAMPLE) and number > 1
        is_simple = node.kind in ("name", "string", "number")
        is_idle = is_simple and site.operator in _ENOUGH and number >= _ENOUGH[site.operator]
        spare = spare + 1 if text == parameter.default or is_unset or is_idle else 0
        if text == "None" and parameter.name in _FOR_NONE.get(site.operator, ()):
            positional[number] = parse_expression(_FOR_NONE[site.operator][parameter.name])
    unset = {*defaults.items(), ("pin_memory", "False")}
    needed = {name: node for name, node in keywords.items() if (name, render(node)) not in unset}
    for length in range(len(positional) - spare, len(positional) + 1):
        yield positional[:length], keywords
        yield positional[:length], needed


def _by_size(positional: list[Syntax]) -> list[Syntax]:
    """Upsampling by whole factors is upsampling to a size. Other factors also move the sampling points."""
    if len(positional) < 3:
        return positional
    source, size, *rest = positional
    scales = [node for part in rest for node in part.walk() if node.kind == "number"]
    is_literal = all(
        node.kind in ("list", "number") or node.text in LITERAL_NAMES for part in rest for node in part.walk()
    )
    if not (scales and is_literal and all(re.fullmatch(r"[1-9][0-9]{0,5}\.", node.text) for node in scales)):
        return positional
    if size.text == "None":
        if not source.dotted:
            return positional
        sides = (
            f"torch.mul(torch.size({source.dotted}, {n}), {node.text[:-1]})"
            for n, node in enumerate(scales, 2)
        )
        size = parse_expression(f"[{', '.join(sides)}]")
    return [source, size, *(part if part.kind == "name" else parse_expression("None") for part in rest)]


def _accepts(
    analysis: Analysis, reader: Reader, call: Syntax, positional: list[Syntax], keywords: Iterable[str]
) -> bool:
    """Say whether `reader` accepts `call` with these arguments in place of its own."""
    site = analysis.type_inference(reader).calls.site_of.get(call)
    if site is None:
        return False
    known = dict(zip((part for part in call.parts[1:] if part.kind != "keyword"), site.positional))
    kinds = tuple(known.get(node) or _default_type(node) for node in positional)
    changed = site._replace(positional=kinds, keywords={name: site.keywords[name] for name in keywords})
    return changed.bind(reader.torchscript["operators"]) is not None


def _default_type(node: Syntax) -> Type:
    if node.kind == "list":
        return generic("List", [INT if node.parts else NONE])
    kind = literal_type(node)
    return Type("unreadable") if kind.name == "?" else kind
