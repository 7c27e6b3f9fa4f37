"""Checks the operator calls in lite bytecode by overload and argument count. Types are not checked there."""

from __future__ import annotations

from typing import Iterator, Mapping, NamedTuple

from xcompat.engine.findings import Assumption, Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.torchscript.bytecode import Method, Operator
from xcompat.profiles import sections
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript import topics
from xcompat.rules.torchscript.analysis import EXPORT, Analysis, reference_builds, unchecked
from xcompat.rules.torchscript.checks.operators import custom, missing
from xcompat.rules.torchscript.typecheck.schemas import Overload, overloads
from xcompat.rules.torchscript.typecheck.types import NONE

# What an instruction adds to the stack, where that does not depend on its operands.
_EFFECTS = {
    **dict.fromkeys(("LOAD", "MOVE", "LOADC"), 1),
    **dict.fromkeys(("DROPR", "GET_ATTR", "TUPLE_SLICE"), 0),
    **dict.fromkeys(("STORE", "DROP", "RET"), -1),
    **dict.fromkeys(("SET_ATTR", "WARN"), -2),
}


class StackEffect(NamedTuple):
    required: int
    arguments: int
    results: int
    is_variadic: bool
    """Whether the number of its arguments or results can vary."""


def detect(analysis: Analysis, reader: Reader, method: Method) -> Iterator[Finding | Assumption]:
    yield from missing_operators(analysis, reader, method)
    known: dict[Operator, StackEffect] = {}
    for operator in dict.fromkeys(method.operators):
        counts = _stack_effect(operator, analysis.version, reader.torchscript)
        if counts is None:
            continue
        passed = operator.passed
        if counts.is_variadic or passed is None or counts.required <= passed <= counts.arguments:
            known[operator] = counts
        else:
            message = f"{reader.label} does not take {operator} with {passed} arguments"
            yield Finding(ReasonCode.SCRIPT_ARGUMENTS, message, EXPORT, method.name, subject=operator.name)
    yield from _uncounted(analysis, reader, method, known)


def missing_operators(analysis: Analysis, reader: Reader, method: Method) -> Iterator[Finding | Assumption]:
    """Report each overload that the method calls and the build's lite interpreter does not have."""
    for operator in dict.fromkeys(method.operators):
        if _stack_effect(operator, analysis.version, reader.torchscript) is None:
            found = _missing(analysis, reader, operator, method)
            if isinstance(found, Finding) and found.code != ReasonCode.CUSTOM_OPERATOR:
                found = found._replace(topic=topics.Operator(operator.name))
            yield found


def _stack_effect(operator: Operator, version: int, profile: sections.TorchScript) -> StackEffect | None:
    """Count the arguments and results of the overload that an archive of this version calls."""
    if not profile.get("lite") or operator.name not in profile["operators"]:
        return None
    labels = profile["lite"]["overloads"].get(operator.name, "").split(";")
    chosen = None
    for names, overload in zip(labels, overloads(profile["operators"][operator.name])):
        for label in names.split(" "):
            name, _, before = label.partition("@")
            if name == operator.overload and before and version < int(before):
                return _counts(overload)
            if name == operator.overload and not before:
                chosen = chosen or _counts(overload)
    return chosen


def _counts(overload: Overload) -> StackEffect:
    required = [n + 1 for n, parameter in enumerate(overload.parameters) if not parameter.default]
    result = overload.result
    results = len(result.arguments) if result.name == "Tuple" else int(result != NONE)
    is_variadic = overload.is_variadic or result.name == "?"
    return StackEffect(max(required, default=0), len(overload.parameters), results, is_variadic)


def _missing(analysis: Analysis, reader: Reader, operator: Operator, method: Method) -> Finding | Assumption:
    def has_it(profile: sections.TorchScript) -> bool:
        return _stack_effect(operator, analysis.version, profile) is not None

    of_other_library = custom(analysis, reader, operator.name) if "::" in operator.name else None
    if of_other_library:
        return of_other_library
    # A profile lists every operator's name, but not every overload, nor the interpreter's own `prim` steps.
    is_unlisted = operator.name not in reader.torchscript["operators"]
    is_absent = is_unlisted and not operator.name.startswith("prim::")
    if is_absent or any(map(has_it, reference_builds(reader.evidence).values())):
        return missing(reader, str(operator), has_it)._replace(place=method.name, subject=operator.name)
    return unchecked(f"xcompat cannot tell whether {reader.label} has {operator}", method.name, operator.name)


def _uncounted(
    analysis: Analysis, reader: Reader, method: Method, known: Mapping[Operator, StackEffect]
) -> Iterator[Finding]:
    """Old bytecode passes all the arguments that its writer knew, and does not say how many those were."""
    version = analysis.script.bytecode_version
    builds = reference_builds(reader.evidence).values()
    writers = [build for build in builds if version in (build["bytecode"] or ())]

    def has_changed(operator: Operator) -> bool:
        own = known[operator]
        others = (_stack_effect(operator, max(analysis.version, *item["versions"]), item) for item in writers)
        return not own.is_variadic and any(other and other.arguments != own.arguments for other in others)

    doubted = [operator for operator in known if operator.passed is None and has_changed(operator)]
    surplus = _surplus(method, known) if doubted else 0
    if surplus != 0:
        # If the bytecode states no version, the interpreter adjusts some calls by itself.
        is_certain = surplus is not None and bool(version)
        verb, names = "passes" if is_certain else "may pass", ", ".join(map(str, doubted))
        message = f"its bytecode {verb} other arguments to {names} than {reader.label} takes"
        severity = Severity.FAILS if is_certain else Severity.UNKNOWN
        yield Finding(ReasonCode.SCRIPT_ARGUMENTS, message, EXPORT, method.name, severity, subject="counts")


def _surplus(method: Method, known: Mapping[Operator, StackEffect]) -> int | None:
    """Count the values left on the target's stack: negative if some are missing, None if not known."""
    depth = 0
    for number, (opcode, x, n) in enumerate(method.instructions):
        counts = known.get(method.operators[x]) if opcode == "OP" and 0 <= x < len(method.operators) else None
        if counts and not counts.is_variadic:
            if counts.arguments > depth:
                return depth - counts.arguments
            depth += counts.results - counts.arguments
        elif opcode in ("STORE", "STOREN") and number == 0:
            continue  # The method's own arguments.
        elif opcode in _EFFECTS:
            depth += _EFFECTS[opcode]
        elif opcode == "STOREN":
            depth -= n
        elif opcode in ("LIST_CONSTRUCT", "DICT_CONSTRUCT", "TUPLE_CONSTRUCT"):
            depth += 1 - (x if opcode == "TUPLE_CONSTRUCT" else n)
        elif opcode == "LIST_UNPACK":
            depth += x - 1
        else:
            return None
    return depth
