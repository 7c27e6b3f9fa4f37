"""Evidence in memory. Columns and profiles are fetched when a question first needs them."""

from __future__ import annotations

from typing import Any, Callable, Iterable, Iterator, Mapping

from xcompat.evidence.columns import Line, PackedColumn
from xcompat.evidence.schema import (
    NOT_MEASURED,
    Cell,
    Outcome,
    Payload,
    Provenance,
    Result,
    Row,
    Setting,
    environment_of,
)
from xcompat.targets.names import sort_key

Column = Mapping[Row, Result]
"""What one reader did with each file."""
Section = Mapping[str, Any]
"""One section of a profile, as the probe reported it."""


class Evidence:
    """The environments, payloads, settings, cells and profiles of one or more runs of the matrix."""

    def __init__(
        self,
        environments: Iterable[Provenance],
        payloads: Iterable[Payload],
        settings: Iterable[Setting],
        columns: Mapping[str, Callable[[], Column]],
        profiles: Mapping[tuple[str, str], Callable[[], Section]],
    ) -> None:
        """`columns` is keyed by reader, and `profiles` by environment and section."""
        self.environments = {item.name: item for item in sorted(environments, key=lambda e: sort_key(e.name))}
        self.payloads = {item.name: item for item in payloads}
        self.settings = {item.name: item for item in settings}
        self.column_sources = columns
        self.profile_sources = profiles
        self._columns: dict[str, Column] = {}
        self._lines: dict[str, Mapping[str, Line]] = {}
        self._profiles: dict[tuple[str, str], Section] = {}

    @property
    def date(self) -> str:
        """The day of the newest measurement."""
        return max((item.date for item in self.environments.values()), default="")

    @property
    def writers(self) -> list[str]:
        return list(self.environments)

    @property
    def readers(self) -> list[str]:
        return [reader for item in self.environments.values() for reader in item.readers]

    def rows(self) -> list[Row]:
        """Return every file that a writer is asked to write."""
        return [
            Row(writer, payload.name, setting)
            for writer in self.environments
            for payload in self.payloads.values()
            for setting in payload.settings
        ]

    def column(self, reader: str) -> Column:
        """Return the results that were recorded for `reader`. A row that is absent is unmeasured."""
        if reader not in self._columns:
            source = self.column_sources.get(reader)
            self._columns[reader] = source() if source else {}
        return self._columns[reader]

    def line(self, writer: str, reader: str) -> Line:
        """Return what `reader` did with `writer`'s files, by payload and setting."""
        column = self.column(reader)
        if isinstance(column, PackedColumn):
            return column.line(writer)
        if reader not in self._lines:
            lines: dict[str, dict[tuple[str, ...], Result]] = {}
            for row, result in column.items():
                lines.setdefault(row.writer, {})[row[1:]] = result
            self._lines[reader] = lines
        return self._lines[reader].get(writer, {})

    def result(self, row: Row, reader: str) -> Result:
        """Return the result of one cell. If it is unmeasured, its message says why."""
        column = self._columns[reader] if reader in self._columns else self.column(reader)
        return column.get(row) or self.unmeasured(row.writer, reader)

    def cells(self) -> Iterator[Cell]:
        """Yield every cell, including the unmeasured ones."""
        readers = self.readers
        for row in self.rows():
            for reader in readers:
                yield Cell(*row, reader, *self.result(row, reader))

    def profile(self, environment: str, section: str) -> Section | None:
        """Return one section of an environment's profile, or None if it was not measured."""
        key = (environment, section)
        if key not in self._profiles and key in self.profile_sources:
            self._profiles[key] = self.profile_sources[key]()
        return self._profiles.get(key)

    def with_profiles(self, profiles: Mapping[tuple[str, str], Callable[[], Section]]) -> Evidence:
        """Return the same cells with other profiles."""
        records = (self.environments.values(), self.payloads.values(), self.settings.values())
        return Evidence(*records, self.column_sources, profiles)

    def without_section(self, section: str) -> Evidence:
        return self.with_profiles(
            {key: item for key, item in self.profile_sources.items() if key[1] != section}
        )

    def unmeasured(self, writer: str, reader: str) -> Result:
        """Return the result of a pair's cells that were not recorded."""
        for name in (environment_of(reader), writer):
            environment = self.environments.get(name)
            if environment and environment.problem:
                return Result(Outcome.UNMEASURED, f"{name}: {environment.problem}")
        return NOT_MEASURED
