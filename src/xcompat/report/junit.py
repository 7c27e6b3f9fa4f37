"""Renders JUnit XML, with a test suite for each reader and a test case for each cell.

A failing outcome is a failure, `unwritable` is skipped, and `unmeasured` is an error, since many
viewers show a skipped test as green.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element

from xcompat._util import junit
from xcompat.evidence.schema import Outcome, Result
from xcompat.report.model import Report

_TAGS = {Outcome.UNWRITABLE: "skipped", Outcome.UNMEASURED: "error"}


def render(report: Report) -> str:
    table = report.table
    endings = [_ending(result) for result in table.results]
    names = [f"{row.payload}[{row.setting}] from {row.writer}" for row in table.rows]

    def suite(reader: str) -> junit.JUnitSuite:
        cases = [(reader, name, endings[number]) for name, number in zip(names, table.columns[reader])]
        return junit.JUnitSuite(reader, cases)

    return junit.document(map(suite, table.columns)) + "\n"


def _ending(result: Result) -> Element | None:
    if result.outcome is Outcome.OK:
        return junit.passed()
    return junit.problem(_TAGS.get(result.outcome, "failure"), str(result.outcome), result.message)
