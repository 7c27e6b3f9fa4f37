"""Matches a call to the measured cases, and looks up what the archive's possible writers gave for them."""

from __future__ import annotations

import functools
import itertools
from typing import Collection, FrozenSet, Iterable, Iterator, NamedTuple, Sequence

from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.typecheck import dtypes
from xcompat.rules.torchscript.typecheck.dtypes import Dtype, Dtypes, DtypeTuple
from xcompat.rules.torchscript.typecheck.result_tables import MeasuredResult, ResultTable
from xcompat.rules.torchscript.typecheck.schemas import CallSite
from xcompat.rules.torchscript.typecheck.types import LITERAL_NAMES, NONE, UNKNOWN, Type, innermost

# In a row's pattern, these symbols are placeholders for a kind of argument. Any other text is a literal.
_TENSORS, _DTYPE = ("T", "TT"), "D"
_TYPES = {"i": "int", "f": "float", "[": "List"}
_NUMBERS = {"i": dtypes.INT_NUMBER, "f": dtypes.FLOAT_NUMBER}
_TO_INT64 = {**dtypes.TO_PLAIN, Dtype.INT32: Dtype.INT64, Dtype.UINT8: Dtype.INT64}
# Without a dtype, these take one from their arguments. Other factories make float32.
_BY_ARGUMENTS = ("arange", "full")
BY_TIES = ("argmax", "argmin", "argsort", "sort", "topk", "kthvalue", "max", "min", "median", "mode")
"""These operators choose among equal values. Only the measured integer operands contain equal values."""
Results = FrozenSet[MeasuredResult]


class MeasuredCase(NamedTuple):
    operator: str
    pattern: str
    operands: DtypeTuple
    meant: Results
    """The results on those possible writers that raised no error."""
    is_expected: bool
    """Whether the operands have expected dtypes, and not merely possible ones."""
    is_exact: bool
    """Whether this is the call's own case, and not merely the nearest one that was measured."""


class MatchedCases:
    """The measured cases that one call may be. Calls that match the same cases share this object."""

    def __init__(self, found: list[MeasuredCase], related: list[MeasuredCase], is_complete: bool) -> None:
        self.all = found
        self.related = related
        """Cases that do not match the call, but show where its result may differ."""
        self.is_complete = is_complete
        """Whether all the expected dtypes were measured."""
        count = max((len(result.dtypes) for case in found for result in case.meant), default=0)
        self.result_dtypes = [dtypes.union(self._dtypes_at(position)) for position in range(count)]
        """The dtypes of each tensor that the call returns."""

    def _dtypes_at(self, position: int) -> Iterator[Dtypes]:
        for case in self.all:
            for result in sorted(case.meant):
                dtype = result.dtypes[position : position + 1] or (Dtype.OTHER,)
                yield Dtypes(expected=dtype) if case.is_expected else Dtypes(possible=dtype)


class _Match(NamedTuple):
    pattern: str
    operands: tuple[Dtypes, ...]
    is_certain: bool


class CaseFinder:
    def __init__(self, writers: Sequence[ResultTable]) -> None:
        self.writers = writers
        self._patterns_of = functools.lru_cache(maxsize=None)(self._patterns)
        self._found: dict[object, MatchedCases] = {}

    def cases(self, site: CallSite) -> MatchedCases:
        """Find the measured cases that this call may be one of."""
        operator = site.operator.partition("aten::")[2]
        # An in-place operator that was not measured uses the rows of its plain form.
        is_borrowed = site.is_in_place and not self._patterns_of(operator)
        operator = operator[:-1] if is_borrowed else operator
        matches = list(filter(None, (_match(site, pattern) for pattern in self._patterns_of(operator))))
        # Use the most specific rows that surely match, and the rows at least as specific that might match.
        most = max((_specificity(match.pattern) for match in matches if match.is_certain), default=0)
        matches = [match for match in matches if _specificity(match.pattern) >= most]
        key = (operator, is_borrowed, *matches)
        if key not in self._found:
            found = [self._of_row(operator, match, is_borrowed) for match in matches]
            self._found[key] = MatchedCases(
                [case for part in found for case in part.all],
                [case for part in found for case in part.related],
                is_complete=bool(found) and all(part.is_complete for part in found),
            )
        return self._found[key]

    def _patterns(self, operator: str) -> list[str]:
        return sorted({pattern for table in self.writers for pattern in table.rows(operator)})

    def _of_row(self, operator: str, match: _Match, is_in_place: bool) -> MatchedCases:
        meant = self._results(operator, match.pattern, is_in_place)
        case = functools.partial(MeasuredCase, operator, match.pattern)
        found: list[MeasuredCase] = []
        others: dict[DtypeTuple, bool] = {(Dtype.INT64,): False} if operator in BY_TIES else {}
        is_complete = True
        for given, is_expected in _combinations(match.operands):
            if _is_refused(given, meant):
                continue
            nearest, is_exact = next((near for near in _nearest(given) if near[0] in meant), (None, False))
            if nearest is not None and meant[nearest]:
                found.append(case(nearest, meant[nearest], is_expected, is_exact and match.is_certain))
            elif is_expected and not is_exact:
                is_complete = False
            if is_expected and nearest != given:
                others.update(dict.fromkeys(_related_pairs(given, meant), True))
        if found and is_complete and not any(item.is_expected for item in found):
            # The writer did run this call, so an input must have had another dtype, as an index has.
            found[0] = found[0]._replace(is_expected=True)
        related = [
            case(key, meant[key], expected, False) for key, expected in others.items() if meant.get(key)
        ]
        return MatchedCases(found, related, is_complete and bool(found))

    def _results(self, operator: str, pattern: str, is_in_place: bool) -> dict[DtypeTuple, Results]:
        rows = [table.rows(operator).get(pattern, {}) for table in self.writers]
        tried = dict.fromkeys(key for row in rows for key in row)
        meant = {key: frozenset(filter(None, (row.get(key) for row in rows))) for key in tried}
        if is_in_place:
            return {key: frozenset(item for item in meant[key] if item.dtypes == key[:1]) for key in meant}
        return meant


def _combinations(operands: Sequence[Dtypes]) -> Iterator[tuple[DtypeTuple, bool]]:
    """Yield each combination of the operands' dtypes, and whether all of its dtypes are expected."""
    choices = []
    for operand in operands:
        expected, possible = operand.or_default.replaced(dtypes.TO_SIGNED)
        choices.append([(dtype, True) for dtype in expected] + [(dtype, False) for dtype in possible])
    for choice in itertools.product(*choices):
        yield tuple(dtype for dtype, _ in choice), all(is_expected for _, is_expected in choice)


def _is_refused(given: DtypeTuple, tried: Iterable[DtypeTuple]) -> bool:
    """The probe tries a second operand in each dtype that some build accepts, so no build accepts others."""
    if len(given) < 2 or given[1] in dtypes.UNMEASURED:
        return False
    return not any(near[1:2] == pair[1:] for near, _ in _nearest(given) for pair in tried)


def _nearest(given: DtypeTuple) -> Iterator[tuple[DtypeTuple, bool]]:
    """Yield the operands whose results can replace those of `given`, and whether they do so exactly."""
    yield given, True
    plain = dtypes.replaced(given, dtypes.TO_PLAIN)
    if len(given) == 2 and given[1] in dtypes.ZERO_DIMENSIONAL:
        first, second = (dtypes.as_numbers(dtypes.only(dtype)) for dtype in given)
        if first == second:
            yield plain[:1] * 2, False
    yield plain, len(given) == 1
    yield dtypes.replaced(given, _TO_INT64), False


def _related_pairs(given: DtypeTuple, tried: Collection[DtypeTuple]) -> list[DtypeTuple]:
    """For a pair that was not tried, the builds must agree on each pair that shares a dtype with it."""
    plain = dtypes.replaced(given, dtypes.TO_PLAIN)
    if len(given) != 2 or plain in tried:
        return []
    return [pair for pair in tried if pair[:1] == plain[:1] or pair[1:] == plain[1:]]


@functools.lru_cache(maxsize=1024)
def _constraints(pattern: str) -> list[tuple[int | str, str]]:
    """List what a row's pattern demands of each argument, by position or by keyword."""
    items = (item.rpartition("=") for item in pattern.split(","))
    return [(name or number, wanted) for number, (name, _, wanted) in enumerate(items) if wanted]


def _specificity(pattern: str) -> int:
    """A literal does not count: its row is used together with the plain row, which more builds have."""
    symbols = (*_TENSORS, _DTYPE, *_TYPES)
    return sum(isinstance(key, str) or wanted in symbols for key, wanted in _constraints(pattern))


def _match(site: CallSite, pattern: str) -> _Match | None:
    operands: list[Dtypes] = []
    is_certain, dtype = True, site.named_dtype
    for key, wanted in _constraints(pattern):
        node, kind = site.argument(key)
        if (site.operator.rstrip("_"), key, wanted, kind) == ("aten::clamp", 1, "T", NONE):
            # A tensor was measured only as the lower bound. That result also holds for the upper bound.
            node, kind = site.argument(2)
        if wanted == _DTYPE:
            if dtype is None and site.operator.partition("::")[2] in _BY_ARGUMENTS:
                return None
            operands.append(dtypes.only(Dtype.FLOAT32) if dtype is None else dtype)
            continue
        matches = node is not None and _matches(node, kind, wanted)
        if matches is False:
            return None
        is_certain &= matches is True
        if wanted in _TENSORS:
            # A reduction or a factory that names a dtype computes in that dtype.
            cast = None if operands or pattern.endswith(_DTYPE) else dtype
            operands += [innermost(kind).dtypes if cast is None else cast] * len(wanted)
    return _Match(pattern, tuple(operands), is_certain)


def _matches(node: Syntax, kind: Type, wanted: str) -> bool | None:
    """Say whether an argument is what the pattern demands. None means that only the run can tell."""
    if wanted in _TENSORS:
        return innermost(kind).name in ("Tensor", UNKNOWN.name)
    if kind.name == "Scalar" and wanted in _NUMBERS:
        return None if kind.dtypes == dtypes.NOT_KNOWN else kind.dtypes == _NUMBERS[wanted]
    if wanted in _TYPES:
        return kind.name == _TYPES[wanted]
    is_literal = node.kind in ("number", "string") or (node.kind == "name" and node.text in LITERAL_NAMES)
    return node.text == wanted if is_literal or (wanted == "None" and kind.name != "Optional") else None
