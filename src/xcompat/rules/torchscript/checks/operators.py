"""Checks that the target has each operator and C++ class that the archive uses, and takes their arguments."""

from __future__ import annotations

import functools
from typing import Callable, Iterator

from xcompat.engine.findings import Assumption, Finding, Severity, condition
from xcompat.engine.readers import Reader
from xcompat.formats.torchscript.features import NATIVE
from xcompat.profiles import sections
from xcompat.profiles.encodings import UNRECORDED
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, Analysis, first_with, reference_builds, unchecked
from xcompat.rules.torchscript.rewrites.call_rewrites import rewrite_call
from xcompat.rules.torchscript.topics import Operator
from xcompat.rules.torchscript.typecheck.schemas import CallSite, bind
from xcompat.rules.torchscript.typecheck.types import Type


def detect(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    by_signature: dict[object, Finding | Assumption] = {}
    for site in analysis.call_sites(reader):
        if site.binding is None:
            key = (site.operator, site.positional, tuple(site.keywords.items()))
            if key not in by_signature:
                by_signature[key] = _unbound(analysis, reader, site)
            found = by_signature[key]
            if isinstance(found, Finding):
                found = found._replace(place=site.place, repair=rewrite_call(analysis, site))
            yield found
        elif site.binding.converts and site.fallback and not site.fallback.converts:
            message = f"{reader.label} takes {site} only where a tensor in it has one element"
            yield unchecked(message, site.place)
        elif site.operator.startswith("prim::") and site.binding.overload.is_variadic:
            cause = "is a step of torch's optimizer, and such steps often do not survive saving"
            yield unchecked(f"{site.operator} {cause}", site.place)
    yield from _native_classes(analysis, reader)


def _unbound(analysis: Analysis, reader: Reader, site: CallSite) -> Finding | Assumption:
    """Say why none of the target's schemas takes this call."""
    name, recorded = site.operator, reader.torchscript["operators"].get(site.operator)
    if recorded is None:
        return custom(analysis, reader, name) or missing(reader, name, lambda item: name in item["operators"])
    if recorded == UNRECORDED or "out" in site.keywords or site.fallback is None:
        found = unchecked(f"xcompat cannot tell whether {reader.label} takes {site}", subject=name)
        return found._replace(topic=Operator(name))
    since = first_with(reader, lambda profile: site.bind(profile["operators"]))
    message = f"{reader.label} does not take {site}; {since}"
    return Finding(ReasonCode.SCRIPT_ARGUMENTS, message, EXPORT, subject=name, topic=Operator(name))


def missing(reader: Reader, operator: str, has_it: Callable[[sections.TorchScript], bool]) -> Finding:
    """Make the finding for an operator that the build lacks. `has_it` says which other builds have it."""
    message = f"{reader.label} does not have the operator {operator}; {first_with(reader, has_it)}"
    fix = f"avoid that operator, or {EXPORT}"
    return Finding(ReasonCode.SCRIPT_OPERATOR, message, fix, subject=operator, topic=Operator(operator))


def custom(analysis: Analysis, reader: Reader, name: str) -> Finding | Assumption | None:
    """Report an operator or class of another library. Return None if some torch has its namespace."""
    package = name.replace("::", ".").partition(".")[0]
    prefixes = (f"{package}::", f"{package}.")
    profiles = [reader.torchscript, *reference_builds(reader.evidence).values()]
    if any(other.startswith(prefixes) for profile in profiles for other in profile["operators"]):
        return None
    if analysis.file.is_provided(package):
        return condition(f"it registers {name} first")
    fix = (
        f"register it before loading: `import {package}` or torch.ops.load_library in Python; in C++ or on "
        f"Android, link that library with -Wl,--no-as-needed. Then list {package} under `provides`"
    )
    message = f"{name} is not part of torch"
    return Finding(ReasonCode.CUSTOM_OPERATOR, message, fix, severity=Severity.UNKNOWN)


def _native_classes(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """A C++ class must be registered, and must take the state that was pickled."""
    declared = analysis.declared
    for qualified in list(declared.native):
        name = qualified[len(NATIVE) :]
        has_it = functools.partial(_has_class, name)
        if not has_it(reader.torchscript):
            message = f"{reader.label} does not have the class {name}; {first_with(reader, has_it)}"
            absent = Finding(ReasonCode.SCRIPT_OPERATOR, message, EXPORT, subject=name, topic=Operator(name))
            yield custom(analysis, reader, name) or absent
    for instance, place in declared.native_objects:
        name, state = instance.path[len(NATIVE) :], declared.of_value(instance.state)
        setter = reader.torchscript["operators"].get(f"{name}.__setstate__")
        if setter and bind(setter, (Type(instance.path), state), ()) is None:
            message = f"{reader.label} does not restore a {name} from {state}"
            yield Finding(
                ReasonCode.SCRIPT_ARGUMENTS, message, EXPORT, place.path, subject=name, topic=Operator(name)
            )


def _has_class(name: str, profile: sections.TorchScript) -> bool:
    return any(other.startswith(f"{name}.") for other in profile["operators"])
