"""The cells of some evidence as a dense table, from which every report format is rendered."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple, TypeVar

from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import FAILURES, Outcome, Result
from xcompat.targets.names import Version, dotted, parse_target, sort_key

T = TypeVar("T")

DEFAULT = "default"
"""A setting name that means whichever container each writer's plain `torch.save` uses."""


def reader_order(name: str) -> tuple[int, bool, Version, str]:
    """Sort key that keeps a platform's `+trusted` readers together, so that a heat map is not striped."""
    platform, version, _ = sort_key(name)
    return platform, parse_target(name).trusted, version, name


def heading(name: str) -> tuple[str, str, str]:
    """Return a column's group, its version, and its other modifiers."""
    target = parse_target(name)
    modifiers = str(target._replace(trusted=False)).removeprefix(str(target.bare))
    group = f"{target.platform}+trusted" if target.trusted else target.platform
    return group, dotted(target.version), modifiers


class Numbering(list[T]):
    """A list of distinct values, to which the page's data refers by index."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}

    def number(self, value: T) -> int:
        """Return the index of `value`, adding it if it is new."""
        number = self._numbers.get(value)
        if number is None:
            number = self._numbers[value] = len(self)
            self.append(value)
        return number


class OutcomeCounts(NamedTuple):
    """How many files had each outcome, for one writer, reader and setting."""

    ok: int
    failing: int
    wrong: int
    """How many of the failing cells load with other values and no error."""
    unwritable: int
    unmeasured: int
    refused: int = 0
    """Files that `convert` or `xcompat.save` would not write. They count as not working."""

    @classmethod
    def of(cls, outcomes: Counter[Outcome]) -> OutcomeCounts:
        return cls(
            outcomes[Outcome.OK],
            sum(outcomes[outcome] for outcome in FAILURES),
            outcomes[Outcome.WRONG],
            outcomes[Outcome.UNWRITABLE],
            outcomes[Outcome.UNMEASURED],
        )

    @property
    def read(self) -> int:
        return self.ok + self.failing + self.refused

    @property
    def is_unwritable(self) -> bool:
        """For a pair that read nothing: whether the only cause is that the writer cannot write it."""
        return bool(self.unwritable and not self.unmeasured)

    @property
    def percent(self) -> int:
        """The share of files that work. It is rounded down, so 100 means all of them."""
        return 100 * self.ok // self.read


class CellTable:
    """Every cell of some evidence, with each result stored as a number."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.writers = evidence.writers
        self.readers = sorted(evidence.readers, key=reader_order)
        self.files = [(item.name, name) for item in evidence.payloads.values() for name in item.settings]
        """The payload and setting of each file that a writer is asked for."""
        self.settings = {name for _, name in self.files}
        self.rows = evidence.rows()
        self.results: Numbering[Result] = Numbering()
        """Each distinct result once. A column holds, for each of `rows`, an index into this."""
        self._xcompat_settings = {item.name for item in evidence.settings.values() if item.is_repair}
        self.columns = {reader: self._column(reader) for reader in self.readers}
        self.refusals = self._refusals()
        """The `unwritable` results that are xcompat's refusals, and not a feature that the writer lacks."""

    def _tallies(self, writer: str, setting: str) -> list[OutcomeCounts]:
        """Count the outcomes of `writer`'s files with `setting`, for each reader."""
        if setting == DEFAULT:
            setting = next(iter(self.evidence.environments[writer].containers), "zip")
        start = self.writers.index(writer) * len(self.files)
        places = [place for place, (_, name) in enumerate(self.files, start) if name == setting]
        return [self._tally([column[place] for place in places]) for column in self.columns.values()]

    def measured_part(self, setting: str) -> tuple[list[str], dict[str, list[OutcomeCounts]]]:
        """Return the readers, and each writer's counts on them.

        xcompat's own settings are measured on a few builds only, so their empty rows and columns are omitted.
        """
        # A build that has no `torch.save`, such as libtorch, is a reader only.
        writers = [
            name for name, item in self.evidence.environments.items() if item.containers or item.problem
        ]
        rows = {writer: self._tallies(writer, setting) for writer in writers}
        if setting not in self._xcompat_settings:
            return self.readers, rows
        kept = [any(tally.read for tally in column) for column in zip(*rows.values())]
        rows = {name: list(compress(row, kept)) for name, row in rows.items() if any(t.read for t in row)}
        return list(compress(self.readers, kept)), rows

    @functools.cached_property
    def totals(self) -> Counter[Outcome]:
        """How many cells have each outcome."""
        return sum(map(self._outcomes, self.columns.values()), Counter())

    def _tally(self, numbers: list[int]) -> OutcomeCounts:
        kept = [number for number in numbers if number not in self.refusals]
        return OutcomeCounts.of(self._outcomes(kept))._replace(refused=len(numbers) - len(kept))

    def _refusals(self) -> set[int]:
        by_xcompat = [row.setting in self._xcompat_settings for row in self.rows]
        by_torch = [not is_ours for is_ours in by_xcompat]
        found: set[int] = set()
        others: set[int] = set()
        for column in self.columns.values() if self._xcompat_settings else ():
            found.update(compress(column, by_xcompat))
            others.update(compress(column, by_torch))
        return {number for number in found - others if self.results[number].outcome is Outcome.UNWRITABLE}

    def _outcomes(self, numbers: Iterable[int]) -> Counter[Outcome]:
        outcomes: Counter[Outcome] = Counter()
        for number, count in Counter(numbers).items():
            outcomes[self.results[number].outcome] += count
        return outcomes

    def _column(self, reader: str) -> list[int]:
        column: list[int] = []
        for writer in self.writers:
            results = list(map(self.evidence.line(writer, reader).get, self.files))
            # A line has few distinct results, and all its absent cells have the same reason.
            absent = self.evidence.unmeasured(writer, reader)
            numbers = {result: self.results.number(result or absent) for result in dict.fromkeys(results)}
            column += map(numbers.__getitem__, results)
        return column
