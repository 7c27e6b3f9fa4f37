"""Finds pooling calls whose arguments, taken together, mean something else on the target.

The layers of `torch.nn` call the same operators, so the `geometry` section applies to these calls too.
"""

from __future__ import annotations

import collections
import re
from typing import Any, Iterator, Mapping, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.torchscript.features import where
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.geometry import Effect, Layer, assumed_same, compare, layer_of
from xcompat.rules.torchscript.analysis import EXPORT, Analysis

# A trace calls the operators. A scripted layer calls torch's own functions, which are saved in the archive
# and pass their arguments on, so those are judged where they are called.
_FUNCTIONAL = "__torch__.torch.nn.functional"
_CALLEE = re.compile(
    rf"(?:torch|{re.escape(_FUNCTIONAL)}(?:\.___torch_mangle_\d+)?)"
    r"\._?(?P<name>(?P<kind>max|avg|lp)_pool(?P<dimensions>[123])d(?P<indices>_with_indices)?)"
)
_FUNCTIONAL_MEMBERS = f"code/{_FUNCTIONAL.replace('.', '/')}"
# For each kind of pooling: its family, and its parameters after the input. The saved code of LP pooling
# averages the powers.
_SIGNATURES = {
    "max": ("MaxPool", ("kernel_size", "stride", "padding", "dilation", "ceil_mode")),
    "avg": (
        "AvgPool",
        ("kernel_size", "stride", "padding", "ceil_mode", "count_include_pad", "divisor_override"),
    ),
    "lp": ("AvgPool", ("norm_type", "kernel_size", "stride", "ceil_mode")),
}
_DEFAULTS = {
    "stride": None,
    "padding": 0,
    "dilation": 1,
    "ceil_mode": False,
    "count_include_pad": True,
    "divisor_override": None,
}
_CONSTANTS = {"True": True, "False": False, "None": None}
_NUMBER = re.compile(r"-?\d{1,18}(\.\d*)?")
_COMPUTED = object()
"""Stands for an argument whose value only a run can tell."""
_EFFECTS = {
    Effect.RAISES: "raises an error on {}",
    Effect.DIFFERS: "gives another shape or other values on {}, for inputs of some sizes",
    Effect.UNTRIED: "has not been tried on both {} and the version that wrote it",
}


class _PoolingCall(NamedTuple):
    name: str
    layer: Layer
    place: str


def detect(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """Report the pooling calls that `reader` may compute differently from the archive's writer."""
    for name, layer, place in analysis.file.derived(_pooling_calls):
        writers = tuple(analysis.writers(reader.evidence))
        effect, doubt = compare(layer, writers, reader.environment.name, reader.evidence)
        if effect is Effect.ASSUMED_SAME:
            yield assumed_same(reader)
        elif effect in _EFFECTS:
            message = f"{name} with these arguments {_EFFECTS[effect].format(reader.label)}"
            yield Finding(
                ReasonCode.SCRIPT_MEANING,
                f"{message} ({doubt})" if doubt else message,
                f"pool with other arguments, or {EXPORT}",
                place,
                Severity.UNKNOWN if doubt or effect is Effect.UNTRIED else Severity.FAILS,
                subject=f"{name} arguments",
            )


def _pooling_calls(file: FileIndex) -> list[_PoolingCall]:
    found: list[_PoolingCall] = []
    for member, source in file.derived(Analysis).script.sources.items():
        if not member.startswith(_FUNCTIONAL_MEMBERS):
            for function in _functions(source):
                found += _calls_in(function, member)
    return found


def _functions(source: Syntax) -> Iterator[Syntax]:
    for statement in source.parts:
        members = statement.parts[1].parts if statement.kind == "class" else [statement]
        yield from (member for member in members if member.kind == "def")


def _calls_in(function: Syntax, member: str) -> Iterator[_PoolingCall]:
    nodes = list(function.walk())
    variables = _fixed_variables(nodes)
    for call in (node for node in nodes if node.kind == "call"):
        match = _CALLEE.fullmatch(_resolved(call.parts[0], variables).dotted)
        if match:
            family, parameters = _SIGNATURES[match["kind"]]
            positional = [part for part in call.parts[1:] if part.kind != "keyword"]
            given = {**dict(zip(parameters, positional[1:])), **call.keywords}
            axes = []
            for axis in range(int(match["dimensions"])):
                values = {name: _value(given[name], axis, variables) for name in parameters if name in given}
                axes.append(_options({**values, "return_indices": bool(match["indices"])}))
            yield _PoolingCall(match["name"], layer_of(family, axes), where(member, call))


def _fixed_variables(nodes: list[Syntax]) -> dict[str, Syntax]:
    """Return the value of each variable that a function sets only once, and does not take as a parameter."""
    assignments = [node.parts for node in nodes if node.kind == "assign"]
    targets = [node.parts[0] for node in nodes if node.kind in ("assign", "declare", "for")]
    names = [part.text for target in targets for part in target.walk() if part.kind == "name"]
    names += [node.text for node in nodes if node.kind == "parameter"]
    counts = collections.Counter(names)
    # A list can be changed in place, so it counts only where it is written out in the call.
    return {
        target.text: value
        for target, value in assignments
        if target.kind == "name"
        and counts[target.text] == 1
        and value.kind in ("name", "number", "attribute")
    }


def _resolved(node: Syntax, variables: Mapping[str, Syntax]) -> Syntax:
    return variables.get(node.text, node) if node.kind == "name" else node


def _value(node: Syntax, axis: int, variables: Mapping[str, Syntax]) -> Any:
    """Return an argument's value on one axis. An empty list gives None, as both ask for the default."""
    if node.callee == "annotate":
        node = node.parts[-1]
    if node.kind == "list":
        if not node.parts:
            return None
        node = node.parts[min(axis, len(node.parts) - 1)]
    node = _resolved(node, variables)
    if node.kind == "number" and _NUMBER.fullmatch(node.text):
        return float(node.text) if "." in node.text else int(node.text)
    return _CONSTANTS.get(node.text, _COMPUTED) if node.kind == "name" else _COMPUTED


def _options(values: Mapping[str, Any]) -> dict[str, Any]:
    """Fill in the defaults, and leave out what is not known."""
    options = {**_DEFAULTS, **values}
    if options["stride"] is None:
        options["stride"] = options.get("kernel_size")
    return {
        name: value
        for name, value in options.items()
        if value is not _COMPUTED and (value is not None or name == "divisor_override")
    }
