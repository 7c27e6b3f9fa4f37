"""The matrix as a test of the rules: the verdict of `check` on each file, against what happened to it."""

from __future__ import annotations

import collections
import csv
import enum
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Row
from xcompat.formats.reading import open_checkpoint
from xcompat.lab.repairs import SAVE
from xcompat.lab.suite import PAYLOAD_PACKAGE
from xcompat.rules.judging import judge
from xcompat.rules.verdicts import Reason, Severity
from xcompat.targets import Target, parse_target

MOST_FALSE_FAILS = 0.01
MOST_UNKNOWN = 0.05

_THIRD_PARTY = ("main-class", "unknown-global")


class Kind(str, enum.Enum):
    FALSE_OK = "false ok"
    FALSE_FAILS = "false fails"
    UNKNOWN = "unknown"
    AGREES = "agrees"
    WRITER_LOST = "left out: the writer lost it"
    THIRD_PARTY = "left out: third-party classes"


class Pair(NamedTuple):
    """One file on one target."""

    file: str
    target: str
    kind: Kind
    cause: str = ""
    """What happened, for a false ok; otherwise what the rules said."""


@dataclass
class Tally:
    counts: collections.Counter[Kind] = field(default_factory=collections.Counter)
    groups: dict[tuple[Kind, str], list[Pair]] = field(default_factory=dict)
    """The pairs that do not simply agree, by kind and cause."""

    def add(self, pairs: Iterable[Pair]) -> Tally:
        for pair in pairs:
            self.counts[pair.kind] += 1
            if pair.kind is not Kind.AGREES:
                self.groups.setdefault((pair.kind, pair.cause), []).append(pair)
        return self

    @property
    def compared(self) -> int:
        return sum(self.counts.values()) - self.counts[Kind.WRITER_LOST] - self.counts[Kind.THIRD_PARTY]

    def rate(self, kind: Kind) -> float:
        return self.counts[kind] / max(self.compared, 1)

    @property
    def meets_the_bar(self) -> bool:
        is_close = self.rate(Kind.FALSE_FAILS) < MOST_FALSE_FAILS and self.rate(Kind.UNKNOWN) < MOST_UNKNOWN
        return self.compared > 0 and not self.counts[Kind.FALSE_OK] and is_close

    def ordered(self) -> list[tuple[Kind, str, list[Pair]]]:
        """The gravest kind first, and within it the commonest cause."""
        groups = [(kind, cause, pairs) for (kind, cause), pairs in self.groups.items()]
        return sorted(groups, key=lambda group: (list(Kind).index(group[0]), -len(group[2]), group[1]))


def compare_cells(
    evidence: Evidence, files: Mapping[Row, bytes], provides: Sequence[str] = ()
) -> Iterator[Pair]:
    """Every measured cell whose file is at hand."""
    for row, data in files.items():
        results = {reader: evidence.result(row, reader) for reader in evidence.readers}
        results = {
            key: item for key, item in results.items() if item.outcome.fails or item.outcome is Outcome.OK
        }
        if not results:
            continue
        byteorder = evidence.environments[row.writer].byteorder
        if evidence.settings[row.setting].is_lite:
            results = {f"{reader}+lite": result for reader, result in results.items()}
        reasons = _reasons(data, list(results), evidence, [PAYLOAD_PACKAGE, *provides], byteorder)
        for reader, (outcome, message) in results.items():
            pair = _pair(
                " ".join(row), reader, reasons[reader], outcome is Outcome.OK, f"{outcome}: {message}"
            )
            if pair.kind is Kind.FALSE_OK and outcome is Outcome.WRONG and _is_lost(evidence, row):
                pair = pair._replace(kind=Kind.WRITER_LOST, cause=row.payload)
            yield pair


def _is_lost(evidence: Evidence, row: Row) -> bool:
    """What no build reads right under any setting never reached the file, so no rule can find it there."""
    # xcompat.save sees the live object, and carries some of what torch.save drops.
    stock = [name for name in evidence.payloads[row.payload].settings if name != SAVE.name]
    rows = [row._replace(setting=setting) for setting in stock]
    return not any(
        evidence.result(one, reader).outcome is Outcome.OK for one in rows for reader in evidence.readers
    )


def compare_recorded(evidence: Evidence, table: Path) -> Iterator[Pair]:
    """The files beside a CSV with the columns `file`, `target`, `loads` (yes or no) and `error`.

    Such a table records loading alone, so its rows for big-endian targets, where a load can be silently
    wrong, are passed over; so are those for targets that the evidence has not measured.
    """
    little = [item for item in evidence.environments.values() if item.byteorder == "little"]
    readers = {reader for item in little for reader in item.readers}
    by_file: dict[str, list[dict[str, str]]] = {}
    try:
        with open(table, newline="", encoding="utf-8-sig") as stream:
            for record in csv.DictReader(stream):
                record["loads"] = (record["loads"] or "").strip().lower()
                if record["target"] in readers and record["loads"] in ("yes", "no"):
                    by_file.setdefault(record["file"], []).append(record)
    except (OSError, ValueError, KeyError, csv.Error) as error:
        fix = "name a CSV with the columns file, target, loads and error"
        raise UsageError(f"cannot read the outcomes in {table}: {error}", fix) from error
    for name, records in by_file.items():
        reasons = _reasons(table.parent / name, [record["target"] for record in records], evidence)
        for record in records:
            found = reasons[record["target"]]
            pair = _pair(name, record["target"], found, record["loads"] == "yes", record.get("error") or "")
            if pair.kind is Kind.UNKNOWN and any(reason.code in _THIRD_PARTY for reason in found):
                pair = pair._replace(kind=Kind.THIRD_PARTY, cause=name)
            yield pair


def _reasons(
    source: Any,
    readers: list[str],
    evidence: Evidence,
    provides: Sequence[str] = (),
    byteorder: str | None = None,
) -> dict[str, list[Reason]]:
    targets: list[Target] = [parse_target(reader) for reader in readers]
    try:
        with open_checkpoint(source) as checkpoint:
            verdicts = judge(checkpoint, targets, evidence, provides=provides, byteorder=byteorder)
    except (NotACheckpoint, LimitError) as error:
        severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
        return {reader: [Reason(error.code, error.cause, error.fix, severity=severity)] for reader in readers}
    return {reader: verdicts[target].obstacles for reader, target in zip(readers, targets)}


def _pair(file: str, target: str, obstacles: list[Reason], works: bool, happened: str) -> Pair:
    if not obstacles:
        return Pair(file, target, Kind.AGREES) if works else Pair(file, target, Kind.FALSE_OK, happened)
    first = obstacles[0]
    if first.severity is Severity.FAILS and not works:
        return Pair(file, target, Kind.AGREES)
    kind = Kind.FALSE_FAILS if first.severity is Severity.FAILS else Kind.UNKNOWN
    return Pair(file, target, kind, f"{first.code}: {first.message}")
