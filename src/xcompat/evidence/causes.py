"""The reason that the rules give for each failed cell. The matrix records it, since a report has no files."""

from __future__ import annotations

from typing import Any, Dict, Iterator, List, Mapping, NamedTuple

from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Row, environment_of

SECTION = "causes"

Causes = Dict[str, List[Any]]
"""For each reader, a list of `[code, message, fix, {"PAYLOAD SETTING": writers}]`."""


class Cause(NamedTuple):
    code: str
    message: str
    fix: str
    """What to do by hand. It may be empty."""


def as_section(found: dict[tuple[Row, str], Cause]) -> Causes:
    """Group the causes of cells, which are given by row and reader."""
    grouped: dict[str, dict[Cause, dict[str, list[str]]]] = {}
    for (row, reader), cause in found.items():
        files = grouped.setdefault(reader, {}).setdefault(cause, {})
        files.setdefault(f"{row.payload} {row.setting}", []).append(row.writer)
    return {reader: [[*cause, files] for cause, files in items.items()] for reader, items in grouped.items()}


def from_section(section: Mapping[str, Any]) -> dict[tuple[Row, str], Cause]:
    """Undo `as_section`."""
    return {
        (Row(writer, *file.split(" ", 1)), reader): Cause(*cause)
        for reader, items in section.items()
        for *cause, files in items
        for file, writers in files.items()
        for writer in writers
    }


def causes_of(evidence: Evidence, reader: str) -> Iterator[tuple[Cause, dict[str, list[str]]]]:
    """Yield each cause on a reader, with the writers of each file that it applies to."""
    for code, message, fix, files in (evidence.profile(environment_of(reader), SECTION) or {}).get(
        reader, ()
    ):
        yield Cause(code, message, fix), files
