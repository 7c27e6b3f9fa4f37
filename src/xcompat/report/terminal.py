"""The matrix as plain text. Wide matrices get short cells and are cut into blocks that fit."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from xcompat._util.text import counted, one_line
from xcompat.evidence.schema import Outcome
from xcompat.report.table import CellTable, OutcomeCounts, heading

SETTINGS = {
    "zip": "zip container",
    "legacy": "legacy container",
    "convert": "after xcompat convert, on the pairs measured (a refusal counts as not working)",
}
_FULL_LEGEND = (
    "41/58  payloads that load and work / payloads read",
    "!3     of the others, 3 load with WRONG VALUES and no error",
    "?      unmeasured (?5: five payloads are)      -  the writer cannot write it",
)
_SHORT_LEGEND = (
    "41  payloads that load and work, of those written (the column 'of')",
    "!   some load with WRONG VALUES and no error",
    "?   unmeasured (41?: in part)      -  the writer cannot write it",
)


class _Grid(NamedTuple):
    title: str
    readers: list[str]
    rows: dict[str, list[OutcomeCounts]]
    unable: list[str]
    """The writers that wrote nothing with this setting. They share one line below the grid."""


def render(table: CellTable, width: int | None = None) -> str:
    """Render one grid for each setting, with a legend and the totals."""
    width = width or shutil.get_terminal_size((120, 24)).columns
    grids = [_grid(table, setting) for setting in SETTINGS if setting in table.settings]
    is_roomy = all(len(line) <= width for grid in grids for line in _full(grid))
    lines = []
    for grid in grids:
        lines += [grid.title, *(_full(grid) if is_roomy else _short(grid, width))]
        lines += [f"cannot write it: {', '.join(grid.unable)}", ""] if grid.unable else [""]
    if grids:
        lines += [*(_FULL_LEGEND if is_roomy else _SHORT_LEGEND), ""]
    lines.append(totals_line(table))
    for environment in table.evidence.environments.values():
        if environment.problem:
            lines.append(f"unmeasured: {environment.name}: {one_line(environment.problem)}")
    wrapped = (textwrap.wrap(line, width, subsequent_indent="  ", break_on_hyphens=False) for line in lines)
    return "\n".join("\n".join(parts) for parts in wrapped)


def totals_line(table: CellTable) -> str:
    """Count the cells by outcome, in one line."""
    totals = table.totals
    parts = ", ".join(f"{totals[outcome]:,} {outcome}" for outcome in Outcome if totals[outcome])
    return f"{counted(totals.total(), 'cell')}: {parts}" if parts else "no cells"


def full_cell(tally: OutcomeCounts, wrong_format: str = " !{}") -> str:
    """Format a cell as in `41/58 !3 ?5`. `wrong_format` shows the number of wrong values."""
    if not tally.read:
        return "-" if tally.is_unwritable else "?"
    wrong = wrong_format.format(tally.wrong) if tally.wrong else ""
    return f"{tally.ok}/{tally.read}{wrong}" + (f" ?{tally.unmeasured}" if tally.unmeasured else "")


def _short_cell(tally: OutcomeCounts) -> str:
    if not tally.read:
        return f"{full_cell(tally)} "
    suffix = ("!" if tally.wrong else "") + ("?" if tally.unmeasured else "")
    return f"{tally.ok}{suffix or ' '}"


def _grid(table: CellTable, setting: str) -> _Grid:
    readers, rows = table.measured_part(setting)
    unable = [
        writer
        for writer, tallies in rows.items()
        if any(tally.unwritable for tally in tallies) and not any(t.read or t.unmeasured for t in tallies)
    ]
    shown = {writer: tallies for writer, tallies in rows.items() if writer not in unable}
    return _Grid(SETTINGS[setting], readers, shown, unable)


def _full(grid: _Grid) -> Iterator[str]:
    lines = [["writer \\ reader", *grid.readers]]
    lines += [[writer, *map(full_cell, tallies)] for writer, tallies in grid.rows.items()]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        yield "  ".join(map(str.ljust, line, widths)).rstrip()


def _short(grid: _Grid, width: int) -> Iterator[str]:
    """Yield a grid with short cells, cut into blocks of at most `width` characters."""
    readers, shown = grid.readers, grid.rows
    labels = ["", "writer \\ reader", "", *shown]
    totals = [str(max(tally.read for tally in tallies) or "?") for tallies in shown.values()]
    written = ["", "of", "", *totals]
    label_width = max(map(len, labels))
    margin = [f"{label:<{label_width}} {count:>3} |" for label, count in zip(labels, written)]
    block = margin
    for index, reader in enumerate(readers):
        group, version, modifiers = heading(reader)
        column = [version, modifiers, *(_short_cell(tallies[index]) for tallies in shown.values())]
        size = max(map(len, column)) + 1
        is_first = block is margin or group != heading(readers[index - 1])[0]
        # A group's name is printed above its first columns, and the next group starts after it.
        start = max(map(len, block)) + 1 if is_first else len(block[1])
        if block is not margin and start + max(size, len(group) + 1 if is_first else 0) > width:
            yield from (*_trimmed(block, margin), "")
            block, start, is_first = margin, len(margin[0]), True
        top = f"{block[0]:<{start}} {group}" if is_first else block[0]
        block = [top, *(line.ljust(start) + text.rjust(size) for line, text in zip(block[1:], column))]
    yield from _trimmed(block, margin)


def _trimmed(block: list[str], margin: list[str]) -> list[str]:
    return [line.rstrip() for line, start in zip(block, margin) if line.rstrip() != start.rstrip()]
