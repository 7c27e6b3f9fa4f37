"""Tests the rules against the matrix: compares each verdict of `check` with what the reader really did."""

from __future__ import annotations

import collections
import csv
import enum
import functools
import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from xcompat._check.check import check
from xcompat.engine.findings import MergedFinding, Severity
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.evidence import load_evidence
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import FAILURES, Outcome, Row
from xcompat.formats.reader import open_checkpoint
from xcompat.lab.matrix.repairs import SAVE
from xcompat.lab.matrix.suite import PAYLOAD_PACKAGE
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason
from xcompat.rules.registry import judge
from xcompat.targets.environments import parse_environment
from xcompat.targets.names import Target, parse_target

MOST_FALSE_FAILS = 0.01
MOST_UNKNOWN = 0.05
MOST_BROKEN_OK = 1 / 14
LEAST_WORKING_OK = 0.85

_THIRD_PARTY = (ReasonCode.MAIN_CLASS, ReasonCode.UNKNOWN_GLOBAL)


class PairKind(str, enum.Enum):
    """How a verdict compares with what happened. The most serious kind comes first."""

    FALSE_OK = "false ok"
    FALSE_FAILS = "false fails"
    UNKNOWN = "unknown"
    AGREES = "agrees"
    WRITER_LOST = "left out: the writer lost it"
    THIRD_PARTY = "left out: third-party classes"


class Pair(NamedTuple):
    """The result of that comparison for one file on one target."""

    file: str
    target: str
    kind: PairKind
    cause: str = ""
    """For a false ok, this is what happened. Otherwise it is what the rules said."""
    cell: tuple[Row, str] | None = None
    """The row and the reader, if the pair is a cell of the matrix."""
    works: bool = False
    reason: MergedFinding | Reason | None = None
    """The first reason that the rules gave."""


@dataclass
class AgreementTally:
    """Counts pairs by kind, and groups the disagreements by cause."""

    counts: collections.Counter[PairKind] = field(default_factory=collections.Counter)
    groups: dict[tuple[PairKind, str], list[Pair]] = field(default_factory=dict)
    """The pairs that do not simply agree, by kind and cause."""

    working: collections.Counter[PairKind] = field(default_factory=collections.Counter)
    """The same counts, for only the pairs that work."""

    def add(self, pairs: Iterable[Pair]) -> AgreementTally:
        for pair in pairs:
            self.counts[pair.kind] += 1
            self.working[pair.kind] += pair.works
            if pair.kind is not PairKind.AGREES:
                self.groups.setdefault((pair.kind, pair.cause), []).append(pair)
        return self

    @property
    def compared(self) -> int:
        return (
            sum(self.counts.values()) - self.counts[PairKind.WRITER_LOST] - self.counts[PairKind.THIRD_PARTY]
        )

    def rate(self, kind: PairKind) -> float:
        return self.counts[kind] / max(self.compared, 1)

    @property
    def meets_the_bar(self) -> bool:
        """Whether there is no false ok, and the rates of false fails and unknowns are within their limits."""
        is_close = (
            self.rate(PairKind.FALSE_FAILS) < MOST_FALSE_FAILS and self.rate(PairKind.UNKNOWN) < MOST_UNKNOWN
        )
        return self.compared > 0 and not self.counts[PairKind.FALSE_OK] and is_close

    def ordered(self) -> list[tuple[PairKind, str, list[Pair]]]:
        """Return the groups with the most serious kind first, and within a kind the most common cause."""
        groups = [(kind, cause, pairs) for (kind, cause), pairs in self.groups.items()]
        return sorted(groups, key=lambda group: (list(PairKind).index(group[0]), -len(group[2]), group[1]))


class LibraryTally(AgreementTally):
    """Source shows less than a measurement does, so the objects of libraries have a bar of their own."""

    @property
    def meets_the_bar(self) -> bool:
        working = sum(self.working.values())
        return (
            self.compared > 0
            and not self.counts[PairKind.FALSE_FAILS]
            and self.counts[PairKind.FALSE_OK] <= MOST_BROKEN_OK * (self.compared - working)
            and self.working[PairKind.AGREES] >= LEAST_WORKING_OK * working
        )


def compare_cells(
    run: Evidence,
    files: Mapping[Row, bytes],
    provides: Sequence[str] = (),
    *,
    profiles: Evidence | None = None,
    failures_only: bool = False,
    installed: Mapping[str, str] | None = None,
) -> Iterator[Pair]:
    """Compare the verdict with the outcome for every measured cell whose file is in `files`.

    The verdicts use `profiles`, or the run's own profiles if none are given. With `installed`, which has an
    `env:` target for each reader, only the files of other environments count, judged by those targets.
    """
    parsed = {name: parse_environment(text) for name, text in (installed or {}).items()}
    wanted = FAILURES if failures_only else (*FAILURES, Outcome.OK)
    for row, data in files.items():
        results = {reader: run.result(row, reader) for reader in run.readers}
        targets = {
            name: target_for(run, row, name) for name, item in results.items() if item.outcome in wanted
        }
        if installed:
            targets = {name: name for name in targets if name in parsed and not name.startswith(row.writer)}
        if not targets:
            continue
        byteorder = run.environments[row.writer].byteorder
        judge_file = _folder_reasons if run.settings[row.setting].container == "distributed" else _reasons
        judged = {name: parsed.get(name) or parse_target(name) for name in targets.values()}
        reasons = judge_file(data, judged, profiles or run, [PAYLOAD_PACKAGE, *provides], byteorder)
        for reader, target in targets.items():
            outcome, message = results[reader]
            pair = _pair(
                " ".join(row), target, reasons[target], outcome is Outcome.OK, f"{outcome}: {message}"
            )
            is_wrong = pair.kind is PairKind.FALSE_OK and outcome is Outcome.WRONG
            if is_wrong and not installed and _writer_lost_it(run, row):
                pair = pair._replace(kind=PairKind.WRITER_LOST, cause=row.payload)
            first = next(iter(reasons[target]), None)
            yield pair._replace(cell=(row, reader), works=outcome is Outcome.OK, reason=first)


def target_for(run: Evidence, row: Row, reader: str) -> str:
    """Return the target whose verdict predicts this cell."""
    return f"{reader}+lite" if run.settings[row.setting].is_lite else reader


def _writer_lost_it(run: Evidence, row: Row) -> bool:
    """Whether the writer did not store the value in the file, so that no rule could find it there.

    It is not enough that no reader loads it correctly, because all the run's readers may have the same bug.
    """
    if _is_read_right(run, row.writer, row.payload):
        return False
    if any(_is_read_right(run, writer, row.payload) for writer in run.writers):
        return True
    if row.payload in _shipped().payloads:
        return _is_lost_by_some_writer(row.payload)
    rows = [row._replace(setting=name) for name in run.payloads[row.payload].settings]
    wrong = {
        name for name in run.environments for one in rows if run.result(one, name).outcome is Outcome.WRONG
    }
    return len(wrong) > 1


@functools.lru_cache(maxsize=4096)
def _is_read_right(evidence: Evidence, writer: str, payload: str) -> bool:
    # xcompat.save is left out: it sees the live object, and so keeps some state that torch.save drops.
    rows = [Row(writer, payload, name) for name in evidence.payloads[payload].settings if name != SAVE.name]
    return any(evidence.result(row, name).outcome is Outcome.OK for row in rows for name in evidence.readers)


@functools.cache
def _is_lost_by_some_writer(payload: str) -> bool:
    shipped = _shipped()
    own_reads = (
        (writer, shipped.result(Row(writer, payload, setting), writer))
        for writer in shipped.writers
        for setting in shipped.payloads[payload].settings
    )
    suspected = {writer for writer, result in own_reads if result.outcome is Outcome.WRONG}
    return any(not _is_read_right(shipped, writer, payload) for writer in suspected)


_shipped = functools.cache(load_evidence)


def compare_recorded(evidence: Evidence, table: Path) -> Iterator[Pair]:
    """Compare verdicts with the outcomes in a CSV, which lies in the same folder as the files.

    Its columns are `file`, `target`, `loads` (yes or no) and `error`. It records only whether a file loads.
    So its rows for big-endian targets are ignored, because a load there can silently give wrong values. Its
    rows for targets that the evidence has not measured are ignored too.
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
        targets = {record["target"]: parse_target(record["target"]) for record in records}
        reasons = _reasons(table.parent / name, targets, evidence)
        for record in records:
            found = reasons[record["target"]]
            pair = _pair(name, record["target"], found, record["loads"] == "yes", record.get("error") or "")
            if pair.kind is PairKind.UNKNOWN and any(reason.code in _THIRD_PARTY for reason in found):
                pair = pair._replace(kind=PairKind.THIRD_PARTY, cause=name)
            yield pair


def _reasons(
    source: Any,
    readers: Mapping[str, Target],
    evidence: Evidence,
    provides: Sequence[str] = (),
    byteorder: str | None = None,
) -> Mapping[str, Sequence[MergedFinding | Reason]]:
    other_loaders = isinstance(source, bytes)  # A table of outcomes records only what torch.load does.
    try:
        with open_checkpoint(source, other_loaders=other_loaders) as checkpoint:
            verdicts = judge(
                checkpoint, list(readers.values()), evidence, provides=provides, byteorder=byteorder
            )
    except (NotACheckpoint, LimitError) as error:
        severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
        return {
            reader: [MergedFinding(error.code, error.cause, error.fix, severity=severity)]
            for reader in readers
        }
    return {reader: verdicts[target].obstacles for reader, target in readers.items()}


def _folder_reasons(
    data: Any,
    readers: Mapping[str, Target],
    evidence: Evidence,
    provides: Sequence[str] = (),
    byteorder: str | None = None,
) -> Mapping[str, Sequence[MergedFinding | Reason]]:
    """Check a folder that the lab carries as a zip. The most severe reasons of all its files come first."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.extractall(folder)
        files = check(
            folder, list(readers), evidence=evidence, provides=provides, byteorder=byteorder, fixes=False
        ).files
    found = {name: [item for file in files for item in file.targets[name].obstacles] for name in readers}
    return {
        name: sorted(items, key=lambda item: item.severity is not Severity.FAILS)
        for name, items in found.items()
    }


def _pair(
    file: str, target: str, obstacles: Sequence[MergedFinding | Reason], works: bool, happened: str
) -> Pair:
    if not obstacles:
        return (
            Pair(file, target, PairKind.AGREES) if works else Pair(file, target, PairKind.FALSE_OK, happened)
        )
    first = obstacles[0]
    if first.severity is Severity.FAILS and not works:
        return Pair(file, target, PairKind.AGREES)
    kind = PairKind.FALSE_FAILS if first.severity is Severity.FAILS else PairKind.UNKNOWN
    return Pair(file, target, kind, f"{first.code}: {first.message}")
