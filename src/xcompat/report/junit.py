"""A test suite for each reader and a test case for each cell.

A failing outcome is a failure, `unwritable` is skipped, and `unmeasured` is an error, since many
viewers show a skipped test as green.
"""

from __future__ import annotations

from collections import Counter

from xcompat.evidence.schema import Outcome, Result
from xcompat.report.model import Report
from xcompat.report.table import Tally
from xcompat.text import xml

_TAGS = {Outcome.UNWRITABLE: "skipped", Outcome.UNMEASURED: "error"}


def render(report: Report) -> str:
    table = report.table
    endings = [_ending(result) for result in table.results]
    names = [xml(f"{row.payload}[{row.setting}] from {row.writer}") for row in table.rows]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<testsuites name="xcompat" {_counts(table.totals())}>',
    ]
    for reader, column in table.columns.items():
        outcomes = Counter(table.results[number].outcome for number in column)
        suite = xml(reader)
        lines.append(f'<testsuite name="{suite}" {_counts(outcomes)}>')
        lines += [
            f'<testcase classname="{suite}" name="{name}"{endings[n]}' for name, n in zip(names, column)
        ]
        lines.append("</testsuite>")
    return "\n".join([*lines, "</testsuites>", ""])


def _counts(outcomes: Counter[Outcome]) -> str:
    tally = Tally.of(outcomes)
    return (
        f'tests="{outcomes.total()}" failures="{tally.failing}" '
        f'errors="{tally.unmeasured}" skipped="{tally.unwritable}"'
    )


def _ending(result: Result) -> str:
    if result.outcome is Outcome.OK:
        return "/>"
    tag = _TAGS.get(result.outcome, "failure")
    return f'><{tag} type="{result.outcome}" message="{xml(result.message)}"/></testcase>'
