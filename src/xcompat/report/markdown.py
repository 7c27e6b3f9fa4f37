"""A summary for a CI job or a pull request. It stays well under GitHub's 1 MiB for a job summary."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from xcompat._util.text import counted, one_line
from xcompat.evidence.schema import Outcome
from xcompat.report.changes import Changes
from xcompat.report.model import Report
from xcompat.report.summary import headline, other_changes, size_of, title_of
from xcompat.report.table import CellTable
from xcompat.report.terminal import SETTINGS, full_cell, totals_line

MAX_ROWS = 40
MAX_MESSAGE = 240
MAX_CAUSE = 1000

_PLAIN_WORD = re.compile(r"[A-Za-z][A-Za-z'-]*|[0-9][0-9.,-]*")
_LEGEND = (
    "`41/58`: payloads that load and work, of those read. **≠3**: three load with wrong values and no error."
    " `?`: unmeasured. `-`: the writer cannot write it."
)


def render(report: Report) -> str:
    table = report.table
    lines = ["# Which torch reads which", ""]
    if report.changes:
        lines += _changes(report.changes)
    lines += [f"Measured on {_code(table.evidence.date[:10] or 'no day')}. {totals_line(table)}.", ""]
    for environment in table.evidence.environments.values():
        if environment.problem:
            lines += [f"**Unmeasured:** {_code(environment.name)} {_sentence(environment.problem)}", ""]
    if report.conflicts:
        lines += [f"## The merged runs disagree on {counted(len(report.conflicts), 'cell')}", ""]
        rows = [
            [*map(_code, (*item.row, item.reader)), item.kept.outcome, item.other.outcome]
            for item in report.conflicts[: MAX_ROWS + 1]
        ]
        lines += _table(["writer", "payload", "setting", "reader", "kept", "other"], rows, MAX_ROWS)
    for setting, title in SETTINGS.items():
        if setting in table.settings:
            readers, tallies = table.measured_part(setting)
            rows = [
                [_code(name), *(full_cell(tally, " **≠{}**") for tally in row)]
                for name, row in tallies.items()
            ]
            lines += [f"## {title.capitalize()}", ""]
            lines += _table(["writer \\\\ reader", *map(_code, readers)], rows)
    return "\n".join([*lines, _LEGEND, "", *_failures(table)])


def _code(text: str, limit: int = MAX_MESSAGE) -> str:
    """Quote `text` as a code span, inside which nothing is a link, a mention or markup."""
    # In a table a bar ends the cell unless a backslash precedes it, even inside a code span.
    line = re.sub(r"(\\*)\|", lambda match: match[1] * 2 + "\\|", one_line(text, limit))
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def _sentence(text: str) -> str:
    """Leave the ordinary words and numbers of `text` as they are, and quote each other word as code."""
    words = []
    for word in one_line(text, MAX_CAUSE).split():
        start, end = len(word) - len(word.lstrip("(")), len(word.rstrip(").,:;"))
        if start < end and not _PLAIN_WORD.fullmatch(word[start:end]):
            word = word[:start] + _code(word[start:end], MAX_CAUSE) + word[end:]
        words.append(word)
    return " ".join(words)


def _table(header: Sequence[str], rows: Sequence[Iterable[str]], limit: int | None = None) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows[:limit]):
        yield f"| {' | '.join(cells)} |"
    yield ""
    if limit is not None and len(rows) > limit:
        yield from (f"These are the first {limit}; the HTML report has more.", "")


def _changes(changes: Changes) -> Iterator[str]:
    yield from (f"## {_sentence(headline(changes))}", "")
    for name, why in changes.missing.items():
        yield from (f"**Gone missing:** {_code(name)} {_sentence(why)}", "")
    for item in changes.by_build:
        yield from (f"{_sentence(title_of(item, changes))}:", "")
        rows = [
            [
                size_of(group),
                _sentence(group.cause),
                _code(" ".join((*group.cells[0][0], group.cells[0][1]))),
            ]
            for group in item.groups
        ]
        yield from _table(["cells", "cause", "such as"], rows)
    for sentence in other_changes(changes):
        yield from (_sentence(sentence), "")


def _failures(table: CellTable) -> Iterator[str]:
    counts = sum(map(Counter, table.columns.values()), Counter[int]())
    failing = [(table.results[number], count) for number, count in counts.most_common()]
    for title, silent in (("The commonest wrong values", True), ("The commonest errors", False)):
        rows = [
            [f"{count:,}", result.outcome, _code(result.message)]
            for result, count in failing
            if result.outcome.fails and (result.outcome is Outcome.WRONG) == silent
        ]
        if rows:
            yield from (f"## {title}", "")
            yield from _table(["cells", "outcome", "message"], rows, 10)
