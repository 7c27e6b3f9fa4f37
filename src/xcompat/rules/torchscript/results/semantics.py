"""Finds calls for which the target gives other dtypes or values than the archive's writer, or an error.

The measured results of the possible writers are taken as what the archive means.
"""

from __future__ import annotations

import enum
import functools
from typing import Iterator, NamedTuple

from xcompat.engine.findings import Assumption, Finding, Severity, condition
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, Analysis
from xcompat.rules.torchscript.results import pooling
from xcompat.rules.torchscript.results.versioned_operators import DOUBT, NOT_COMPARABLE, VersionedOperators
from xcompat.rules.torchscript.typecheck import dtypes
from xcompat.rules.torchscript.typecheck.measured_cases import BY_TIES, MatchedCases, MeasuredCase
from xcompat.rules.torchscript.typecheck.result_dtypes import CASTS
from xcompat.rules.torchscript.typecheck.result_tables import MeasuredResult, ResultRow, ResultTable, table_of
from xcompat.rules.torchscript.typecheck.schemas import CallSite
from xcompat.rules.torchscript.typecheck.types import TENSOR

_MOVES = ("aten::cpu", "aten::cuda", "aten::pin_memory", *CASTS)
_BY_DTYPE = "the tensors given to {0} are float32 or as traced: {1} treats other dtypes otherwise"
_BY_TIES = "it does not matter which of several equal values {0} picks"
_UNCOMPARED = "{1} computes what the writer did with {0}: those results were not measured"
# Builds differ in these only on negative numbers. Sizes and indexes are never negative.
_BY_SIGN = ("floor_divide", "remainder", "fmod")
_UNSIGNED = (dtypes.Dtype.BOOL, dtypes.Dtype.UINT8)


class Effect(enum.Enum):
    """The ways in which a result can differ, worst first. Each has its wording and its fix."""

    ERROR = ("raises an error", "cast its operands")
    DTYPE = ("gives {}, not {},", "cast its operands")
    VALUES = ("gives other values for some operands, with no error,", "compare its results on the target")
    GRADIENT = ("raises an error for tensors that require gradients", "detach its operands")


class Difference(NamedTuple):
    case: MeasuredCase
    found: MeasuredResult | None
    effect: Effect
    is_certain: bool
    """Whether the call goes wrong whatever its operands' dtypes are, and whichever build wrote it."""


def detect(analysis: Analysis, reader: Reader, version: int) -> Iterator[Finding | Assumption]:
    """Report what `reader` would compute differently if the archive had the container version `version`."""
    versions, table = VersionedOperators(analysis, reader, version), _table(analysis, reader)
    compare = functools.lru_cache(maxsize=None)(_compare)
    # These dicts are ordered sets of operators.
    by_dtype: dict[str, None] = {}
    by_ties: dict[str, None] = {}
    uncompared: dict[str, None] = {}
    for group in analysis.type_inference(reader).calls.groups.values():
        first = group.sites[0]
        is_unsigned = bool(first.positional) and first.positional[0].dtypes in dtypes.NON_NEGATIVE
        gaps, is_complete = compare(group.cases, table, is_unsigned)
        is_versioned = versions.depends_on_version(first)
        if is_versioned or not (gaps or is_complete) or analysis.script.model is not None:
            found = versions.compare(first)
            if found.findings:
                yield from (item for site in group.sites for item in versions.compare(site).findings)
                continue
            if found.differs_by_dtype:
                by_dtype[first.operator] = None
            is_complete |= found.is_measured and not _has_unmeasured_dtype(first)
            gaps = [] if found.is_measured and is_versioned else gaps
        if gaps and gaps[0].case.is_expected:
            finding = _finding(reader, first, gaps[0])
            yield from (finding._replace(place=site.place) for site in group.sites)
            continue
        for gap in gaps:
            is_tied = gap.effect is Effect.VALUES and gap.case.operator in BY_TIES
            if is_tied or gap.case in group.cases.all:
                (by_ties if is_tied else by_dtype)[first.operator] = None
        if not is_complete and _computes(first):
            uncompared[first.operator] = None
    if by_dtype:
        yield Assumption(_BY_DTYPE.format(", ".join(by_dtype), reader.label))
    if by_ties:
        yield condition(_BY_TIES.format(", ".join(by_ties)))
    if uncompared:
        yield from _uncompared(analysis, reader, list(uncompared))
    yield from pooling.detect(analysis, reader)


def _uncompared(analysis: Analysis, reader: Reader, operators: list[str]) -> Iterator[Assumption]:
    yield Assumption(_UNCOMPARED.format(", ".join(operators), reader.label))
    # A build that may have written the archive gets the benefit of the doubt.
    if reader.environment.name not in analysis.writers(reader.evidence):
        more = f" and {len(operators) - 1} more" if len(operators) > 1 else ""
        yield condition(f"it computes {operators[0]}{more} as the writer did (not measured)")


def _has_unmeasured_dtype(site: CallSite) -> bool:
    return any(dtypes.UNMEASURED.intersection(kind.dtypes.expected) for kind in site.positional)


def _table(analysis: Analysis, reader: Reader) -> ResultTable:
    name = reader.environment.name
    table = table_of(reader.evidence, name)
    writers = analysis.finder(reader.evidence).writers
    if not all(table and table.is_comparable(writer) for writer in writers):
        raise Unmeasured(NOT_COMPARABLE.format(name))
    return table or ResultTable({})


def _computes(site: CallSite) -> bool:
    binding = site.binding or site.fallback
    if binding is None or site.operator.startswith("prim::") or site.operator in _MOVES:
        return False
    result = binding.overload.result
    return result == TENSOR or TENSOR in result.arguments


def _compare(cases: MatchedCases, table: ResultTable, is_unsigned: bool) -> tuple[list[Difference], bool]:
    """List the differences, those for expected dtypes first. Also say whether all these were measured."""

    def rows(chosen: list[MeasuredCase]) -> Iterator[tuple[MeasuredCase, ResultRow]]:
        return ((case, table.rows(case.operator).get(case.pattern, {})) for case in chosen)

    def gaps(chosen: list[MeasuredCase]) -> list[Difference]:
        measured = ((case, row[case.operands]) for case, row in rows(chosen) if case.operands in row)
        return list(filter(None, (_gap(case, found, is_unsigned) for case, found in measured)))

    is_complete = cases.is_complete and all(
        case.operands in row for case, row in rows(cases.all) if case.is_expected
    )
    own = gaps(cases.all)
    if len(own) < len(cases.all):
        # A tensor that may hold integers is not computed from a parameter, so it rarely requires gradients.
        own = [gap for gap in own if gap.effect is not Effect.GRADIENT]
    # An input is so rarely unsigned that this possibility does not make a failure uncertain.
    spared = [case for case in cases.all if case.operator in _BY_SIGN and case.operands[0] in _UNSIGNED]
    failing = {*(gap.case for gap in own), *(case for case in spared if not case.is_expected)}
    is_certain = is_complete and failing == set(cases.all) and all(gap.is_certain for gap in own)
    found = [*(gap._replace(is_certain=is_certain) for gap in own), *gaps(cases.related)]
    return sorted(found, key=lambda gap: not gap.case.is_expected), is_complete


def _gap(case: MeasuredCase, found: MeasuredResult | None, is_unsigned: bool) -> Difference | None:
    effects = {_effect(found, meant, is_unsigned and case.operator in _BY_SIGN) for meant in case.meant}
    if effects == {None}:
        return None
    # The values may differ only for operands that the model never sees, such as ties.
    plain = {Effect.ERROR, Effect.DTYPE}
    if case.operator in _BY_SIGN:
        plain.add(Effect.VALUES)
    first = next(effect for effect in Effect if effect in effects)
    return Difference(case, found, first, case.is_exact and effects <= plain)


def _effect(found: MeasuredResult | None, meant: MeasuredResult, ignores_values: bool) -> Effect | None:
    if found is None:
        return Effect.ERROR
    if found.dtypes != meant.dtypes:
        return Effect.DTYPE
    if not (ignores_values or found.has_values_of(meant)):
        return Effect.VALUES
    return Effect.GRADIENT if meant.takes_gradients and not found.takes_gradients else None


def _finding(reader: Reader, site: CallSite, gap: Difference) -> Finding:
    operands = " and ".join(map(dtypes.name_of, gap.case.operands)) or "numbers"
    effect, fix = gap.effect.value
    if gap.found and gap.effect is Effect.DTYPE:
        others = sorted({_named(meant) for meant in gap.case.meant if meant.dtypes != gap.found.dtypes})
        effect = effect.format(_named(gap.found), " or ".join(others))
    message = f"{site.operator} of {operands} {effect} on {reader.label}"
    if not gap.is_certain and gap.effect in (Effect.ERROR, Effect.DTYPE):
        message += f"; {DOUBT}"
    severity, subject = Severity.FAILS if gap.is_certain else Severity.UNKNOWN, f"{site.operator} {operands}"
    return Finding(ReasonCode.SCRIPT_MEANING, message, f"{fix}, or {EXPORT}", "", severity, subject=subject)


def _named(result: MeasuredResult) -> str:
    return " and ".join(map(dtypes.name_of, result.dtypes))
