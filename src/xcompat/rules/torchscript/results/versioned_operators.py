"""Checks and rewrites calls whose meaning depends on the archive's version, such as integer division.

These cases were measured under each version, on floats and integers. They are also used for operators
whose results were not measured for each dtype.
"""

from __future__ import annotations

import functools
import itertools
from typing import NamedTuple

from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.formats.torchscript.parser import parse, parse_expression
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.profiles import sections
from xcompat.profiles.encodings import RAISES
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, Analysis, Edit, reference_builds
from xcompat.rules.torchscript.typecheck import dtypes
from xcompat.rules.torchscript.typecheck.schemas import CallSite
from xcompat.rules.torchscript.typecheck.types import NONE, UNKNOWN, Type, innermost

DOUBT = "the archive does not show its writer and its operands well enough to tell"
NOT_COMPARABLE = "{} and the archive's writer were measured by different releases"
# A profile names each case by its operator and a symbol for each operand, as in `div(Ii)`.
_OPERANDS = {"F": "a floating tensor", "I": "an integer tensor", "f": "a float", "i": "an integer"}
_FLOAT_TENSOR, _INT_TENSOR, _FLOAT, _INT = _OPERANDS
_TENSORS = {dtypes.FLOAT_NUMBER: _FLOAT_TENSOR, dtypes.INT_NUMBER: _INT_TENSOR}
_SCALARS = {dtypes.FLOAT_NUMBER: _FLOAT, dtypes.INT_NUMBER: _INT}
_CHOICES = {"int": _INT, "float": _FLOAT, "Scalar": _FLOAT + _INT, UNKNOWN.name: _FLOAT_TENSOR + _INT_TENSOR}
_MIXED = ("(If)", "(IF)")
# This case has the same result on all builds, unless their probes used different operands.
_CONTROL = "abs(F)"
_HELPERS = "code/__torch__/___xcompat.py"
# Optimizers drop a multiplication by one, although it changes the dtype.
_FLOATING = "torch.neg(torch.mul({}, -1.))"
# A floating operand makes it true division under every version. The one to convert is chosen so that the
# result keeps its dtype.
_TRUE_DIVISION = f"""op_version_set = 1
def true_divide(a: Tensor, b: Tensor) -> Tensor:
  if torch.is_floating_point(b):
    c = torch.div(a, {_FLOATING.format("b")})
  else:
    c = torch.div({_FLOATING.format("a")}, b)
  return c
"""


class VersionComparison(NamedTuple):
    findings: list[Finding]
    is_measured: bool
    differs_by_dtype: bool = False
    """Whether the call would differ if its tensors were not floats, as they are assumed to be."""


class VersionedOperators:
    """What `reader` would compute, if the archive had the container version `version`."""

    def __init__(self, analysis: Analysis, reader: Reader, version: int) -> None:
        self._analysis, self._reader, self._version = analysis, reader, version
        self._profile = reader.torchscript
        builds = reference_builds(reader.evidence)
        writers = [builds[name] for name in analysis.writers(reader.evidence)]
        control = self._profile["meanings"].get(_CONTROL)
        self._writers = [writer for writer in writers if writer["meanings"].get(_CONTROL) == control]
        if writers and not self._writers:
            raise Unmeasured(NOT_COMPARABLE.format(reader.environment.name))
        self._changed = {name: at for build in builds.values() for name, at in build["changed_in"].items()}
        self._results = functools.lru_cache(maxsize=None)(self._look_up)

    def depends_on_version(self, site: CallSite) -> bool:
        """Whether the meaning of this call has changed with the archive's version."""
        return site.operator in self._changed and _is_open(site)

    def compare(self, site: CallSite) -> VersionComparison:
        """Compare what the call meant to the writer with what it means to the reader."""
        cases, findings = _cases(site, self._profile), []
        if self._analysis.script.model is not None and cases and cases[0].endswith(_MIXED):
            cause = "mixes integers and floats, and its writer is older than any measured torch"
            findings.append(_doubt(site, cause))
        gaps = [case for case in cases if self._results(case)[1] - {self._results(case)[0]}]
        if gaps and (gaps[0] == cases[0] or site.operator in self._changed):
            found, meant = self._results(gaps[0])
            is_certain = gaps == cases and found not in meant
            finding = _finding(self._reader, site, gaps[0], found, meant, is_certain)
            findings.append(finding._replace(repair=_edit(self._analysis, site, meant)))
            return VersionComparison(findings, is_measured=True)
        is_crossed = self._version < self._changed.get(site.operator, 0) <= self._analysis.version
        if not cases and is_crossed and _is_open(site):
            findings.append(_doubt(site, f"means something else in an archive of version {self._version}"))
        return VersionComparison(findings, bool(cases), bool(gaps))

    def _look_up(self, case: str) -> tuple[str, frozenset[str]]:
        """What the reader gives, and what the writers do."""
        meant = frozenset(_meaning(writer, case, self._analysis.version) for writer in self._writers)
        return _meaning(self._profile, case, self._version), meant - {"", RAISES}


def _doubt(site: CallSite, cause: str) -> Finding:
    message = f"{site.operator} {cause}"
    return Finding(ReasonCode.SCRIPT_MEANING, message, EXPORT, site.place, Severity.UNKNOWN)


def _finding(
    reader: Reader, site: CallSite, case: str, found: str, meant: frozenset[str], is_certain: bool
) -> Finding:
    operands = " and ".join(_OPERANDS[letter] for letter in case[case.index("(") + 1 : -1])
    dtypes = {result.split()[0] for result in meant}
    if found == RAISES:
        effect = "raises an error"
    elif found.split()[0] not in dtypes:
        effect = f"gives {found.split()[0]}, not {' or '.join(sorted(dtypes))},"
    else:
        effect = "gives other values for some operands, with no error,"
    doubt = "" if is_certain else f"; {DOUBT}"
    message = f"{site.operator} of {operands} {effect} on {reader.label}{doubt}"
    fix = f"say what is meant, with a dtype, a cast or a rounding mode, or {EXPORT}"
    severity = Severity.FAILS if is_certain else Severity.UNKNOWN
    return Finding(ReasonCode.SCRIPT_MEANING, message, fix, site.place, severity, subject=case)


def _meaning(profile: sections.TorchScript, case: str, version: int) -> str:
    recorded = profile["meanings"].get(case, "")
    return str(recorded.get(str(version), "") if isinstance(recorded, dict) else recorded)


def _is_open(site: CallSite) -> bool:
    """Whether the call leaves its tensor's dtype and rounding to the operator."""
    binding, keywords = site.binding or site.fallback, site.call.keywords
    is_settled = any(keywords[name].text != "None" for name in ("dtype", "rounding_mode") if name in keywords)
    # The last argument of `stft` says whether the result is complex.
    is_settled |= site.operator == "aten::stft" and len(site.positional) > 7 and site.positional[-1] != NONE
    return not is_settled and (binding is None or binding.result.name in ("Tensor", "?"))


def _cases(site: CallSite, profile: sections.TorchScript) -> list[str]:
    """The measured cases that this call may be, the likeliest first."""
    name = site.operator.partition("aten::")[2]
    if not name or not site.positional or not _is_open(site):
        return []
    if name == "floor_divide" and site.positional[0].dtypes in dtypes.NON_NEGATIVE:
        return []
    measured = profile["meanings"]
    choices = list(filter(None, map(_choices, site.positional)))
    if name == "where":
        choices = sorted(choices[1:], key=_is_number)
    if choices and not _is_number(choices[0]):
        symbols = list(map("".join, itertools.product(*choices[:2])))
        if f"{name}({symbols[0]})" not in measured:
            symbols = list(choices[0])
    else:
        symbols = _factory_symbols(choices or [_choices(innermost(site.positional[0]))])
    return [case for case in (f"{name}({symbol})" for symbol in symbols) if case in measured]


def _factory_symbols(choices: list[str]) -> list[str]:
    """One float among the numbers given to a factory makes it the float case."""
    if _FLOAT in choices:
        return [_FLOAT]
    if _CHOICES["Scalar"] in choices:
        return [_FLOAT, _INT]
    return [_INT] if any(choices) else []


def _choices(kind: Type) -> str:
    """Give the symbols of the operands that a value of this type may be, the likelier first."""
    if kind.name == "Tensor":
        return "".join(_TENSORS[number] for number in dtypes.as_numbers(kind.dtypes))
    return _SCALARS.get(kind.dtypes) or _CHOICES.get(kind.name, "")


def _is_number(choices: str) -> bool:
    return choices[0] in (_FLOAT, _INT)


def _edit(analysis: Analysis, site: CallSite, meant: frozenset[str]) -> Edit | None:
    """Find an edit that makes the call mean what the writer meant, under every version."""
    if len(meant) != 1:
        return None
    dtype = next(iter(meant)).split()[0]
    if site.operator == "aten::div" and dtype.startswith("float") and len(site.call.parts) == 3:
        return functools.partial(_divide_truly, analysis, site)
    is_factory = all(_choices(kind) in ("", _INT, _FLOAT) for kind in site.positional)
    return functools.partial(_name_dtype, site.call, dtype) if is_factory and dtype in dtypes.CODES else None


def _divide_truly(analysis: Analysis, site: CallSite) -> None:
    call = site.call
    if call in analysis.rewritten_divisions:
        return
    analysis.rewritten_divisions.add(call)
    if site.positional[1].name == "Tensor" and len(_choices(site.positional[1])) > 1:
        call.parts[0] = parse_expression("__torch__.___xcompat.true_divide")
        analysis.script.sources[_HELPERS] = parse(_TRUE_DIVISION)
    else:
        floating = parse_expression(_FLOATING.format("a"))
        floating.parts[1].parts[1] = call.parts[1]
        call.parts[1] = floating


def _name_dtype(call: Syntax, dtype: str) -> None:
    call.parts = [part for part in call.parts if not (part.kind == "keyword" and part.text == "dtype")]
    call.parts.append(Syntax("keyword", "dtype", [Syntax("number", str(dtypes.CODES[dtype]))]))
