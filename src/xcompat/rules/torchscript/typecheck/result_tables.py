"""Decodes one build's measured operator results. The probe's `results` module describes the format."""

from __future__ import annotations

import functools
import re
from typing import Dict, Mapping, NamedTuple, Optional

from xcompat.evidence.model import Evidence
from xcompat.profiles.encodings import DIGEST_DIGITS, RAISES
from xcompat.profiles.sections import TORCHSCRIPT
from xcompat.rules.torchscript.typecheck.dtypes import Dtype, DtypeTuple
from xcompat.targets.names import dotted, parse_target
from xcompat.targets.platforms import REFERENCE

_DIGESTS = len(DIGEST_DIGITS) ** 2
_ENTRY = re.compile(RAISES + r"|(\??)([A-Z]+)([0-9]+)")
_BY_LETTER = {dtype.value: dtype for dtype in Dtype}


class MeasuredResult(NamedTuple):
    dtypes: DtypeTuple
    """The dtype of each tensor that the operator returns."""
    digest: int
    takes_gradients: bool
    """Whether it also runs on tensors that require gradients, as all results of parameters do."""

    def has_values_of(self, other: MeasuredResult) -> bool:
        """Whether the values are the same. Digests that differ by one count as equal."""
        return (self.digest - other.digest + 1) % _DIGESTS <= 2


ResultRow = Dict[DtypeTuple, Optional[MeasuredResult]]
"""The result for each combination of operand dtypes. It is None where the build raises an error."""


class ResultTable:
    def __init__(self, recorded: Mapping[str, Mapping[str, str]]) -> None:
        self._texts: dict[str, list[tuple[str, str, str]]] = {}
        for operands, rows in recorded.items():
            for name, text in rows.items():
                operator, _, pattern = name.partition(" ")
                self._texts.setdefault(operator, []).append((pattern, operands, text))
        self.rows = functools.lru_cache(maxsize=None)(self._rows)

    def _rows(self, operator: str) -> dict[str, ResultRow]:
        """Give an operator's rows by their patterns. A pattern says which arguments the row applies to."""
        return {pattern: _row(operands, text) for pattern, operands, text in self._texts.get(operator, ())}

    def is_comparable(self, other: ResultTable) -> bool:
        """Say whether both probes used the same operands. If so, `abs` gives the same on every build."""
        ours, theirs = (table.rows("abs").get("T", {}).get((Dtype.FLOAT32,)) for table in (self, other))
        return bool(ours and theirs and ours.has_values_of(theirs))


@functools.lru_cache(maxsize=64)
def table_of(evidence: Evidence, build: str) -> ResultTable | None:
    """Give a build's results. If an older xcompat measured it and stored none, use those of its x86 twin."""
    for name in (build, f"{REFERENCE}-{dotted(parse_target(build).version)}"):
        recorded = (evidence.profile(name, TORCHSCRIPT) or {}).get("results")
        if recorded is not None:
            return ResultTable(recorded)
    return None


def _row(operands: str, text: str) -> ResultRow:
    entries, _, digests = text.partition(" ")
    row: ResultRow = {}
    for letters, (needs_no_grad, results, number) in zip(operands.split(" "), _ENTRY.findall(entries)):
        result = None
        if results:
            high, low = map(DIGEST_DIGITS.index, digests[2 * int(number) :][:2])
            result = MeasuredResult(_decoded(results), high * len(DIGEST_DIGITS) + low, not needs_no_grad)
        row[_decoded(letters)] = result
    return row


@functools.lru_cache(maxsize=None)
def _decoded(letters: str) -> DtypeTuple:
    return tuple(_BY_LETTER.get(letter, Dtype.OTHER) for letter in letters)
