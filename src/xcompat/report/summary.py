"""Summarizes a report's changes and conflicts, in words that every format shares, and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from xcompat._util.text import counted, one_line
from xcompat.evidence.schema import Outcome, Row
from xcompat.report.causes import CauseGroup
from xcompat.report.changes import BuildChanges, CellChange, ChangeKind, Changes
from xcompat.report.model import Report
from xcompat.report.upgrade import Upgrade

_LISTED = 10


def headline(changes: Changes) -> str:
    """Say first whether anything that worked now fails, and then what else calls for action."""
    day, regressed = changes.since[:10], changes.count(ChangeKind.REGRESSION)
    gaps = []
    if changes.missing:
        gaps.append(f"{counted(len(changes.missing), 'environment')} went missing")
    if changes.count(ChangeKind.LOST):
        gaps.append(f"{counted(changes.count(ChangeKind.LOST), 'cell')} went unmeasured")
    if changes.rewritten_failures:
        gaps.append(f"{counted(len(changes.rewritten_failures), 'cell')} got worse with a rewritten payload")
    if regressed:
        text = f"{', and '.join([counted(regressed, 'cell') + ' regressed', *gaps])} since {day}."
    elif not changes.has_common_cells:
        text = f"Nothing was compared: no cell was read both in this run and in that of {day}."
        if gaps:
            text += f" Since then, {' and '.join(gaps)}."
    elif gaps:
        text = f"Nothing that was measured again fails now, but {' and '.join(gaps)} since {day}."
    else:
        text = f"Nothing that worked on {day} fails now."
    if changes.count(ChangeKind.BREAK):
        releases = sum(item.kind is ChangeKind.BREAK for item in changes.by_build)
        verb = "breaks" if releases == 1 else "break"
        text += (
            f" {counted(releases, 'new release')} {verb} {counted(changes.count(ChangeKind.BREAK), 'cell')}."
        )
    return text


def title_of(item: BuildChanges, changes: Changes) -> str:
    """Name a build that got worse, and what it was compared with."""
    if item.kind is ChangeKind.BREAK:
        previous = changes.compared_with[item.build]
        own = (cell for cell in changes.cells if (cell.kind, cell.build) == (item.kind, item.build))
        baselines = Counter(cell.baseline for cell in own)
        if baselines.keys() == {previous}:
            return f"{item.build} is new. Compared with {previous}"
        parts = (
            f"{name or f'what is inferred for {previous}'} ({counted(count, 'cell')})"
            for name, count in baselines.most_common()
        )
        return f"{item.build} is new. Compared with {' and with '.join(parts)}"
    return f"{item.build} regressed. Compared with itself on {changes.since[:10]}"


def baseline_of(cell: CellChange, changes: Changes) -> str:
    """Say what a cell that got worse was compared with."""
    if cell.kind is not ChangeKind.BREAK:
        return f"it was {cell.before} on {changes.since[:10]}"
    if cell.baseline:
        return f"it works with {cell.baseline} in place of {cell.build}"
    return f"it is inferred to work with {changes.compared_with[cell.build]} in place of {cell.build}"


def other_changes(changes: Changes) -> Iterator[str]:
    """Yield a sentence for each kind of change that is not listed by cause."""
    lost = [item for item in changes.cells if item.kind is ChangeKind.LOST]
    if lost:
        writers = _commonest(item.row.writer for item in lost)
        readers = _commonest(item.reader for item in lost)
        yield f"No longer measured: {counted(len(lost), 'cell')}, written by {writers} and read by {readers}."
    if changes.dropped:
        count = counted(len(changes.dropped), "payload")
        yield f"Not in this run, and so not compared: {count} ({_commonest(changes.dropped)})."
    broken = {item.build for item in changes.by_build}
    for name, previous in changes.compared_with.items():
        if name not in broken:
            yield f"{name} is new. Compared with {previous}, it breaks nothing."
    others = [name for name in changes.added if name not in changes.compared_with]
    if others:
        yield f"Also measured for the first time, and not compared: {', '.join(others)}."
    for kind, words in ((ChangeKind.FIXED, "Now ok"), (ChangeKind.CHANGED, "Changed otherwise")):
        payloads = [item.row.payload for item in changes.cells if item.kind is kind]
        if payloads:
            yield f"{words}: {counted(len(payloads), 'cell')}, of {_commonest(payloads)}."


def _commonest(names: Iterable[str]) -> str:
    found = [one_line(name) for name, _ in Counter(names).most_common()]
    shown = ", ".join(found[:_LISTED])
    return f"{shown} and {len(found) - _LISTED:,} more" if len(found) > _LISTED else shown


def size_of(group: CauseGroup, noun: str = "cell") -> str:
    """Count a group's cells, and those among them with wrong values."""
    size = counted(len(group.cells), noun)
    return f"{size}, {group.wrong:,} with WRONG VALUES" if group.wrong else size


def summary_lines(report: Report) -> Iterator[str]:
    """List the changes by build and cause, and the first few conflicts."""
    if report.changes:
        yield headline(report.changes)
        yield from (f"  missing  {name}: {one_line(why)}" for name, why in report.changes.missing.items())
        for item in report.changes.by_build:
            yield f"{title_of(item, report.changes)}:"
            yield from _group_lines(item.groups, "cell")
        yield from other_changes(report.changes)
    if report.conflicts:
        yield f"the runs conflict on {counted(len(report.conflicts), 'cell')}; the worse outcome is kept"
    for row, reader, kept, other in report.conflicts[:_LISTED]:
        yield f"  {_cell_name(row, reader)}: {kept.outcome}, {other.outcome}"


def upgrade_lines(upgrade: Upgrade) -> Iterator[str]:
    """Say what stops loading in an upgrade, by cause."""
    old, new, count = upgrade.old.target, upgrade.new.target, sum(len(item.cells) for item in upgrade.groups)
    yield f"Files that work on {old} and fail on {new}: {count:,} of {upgrade.working:,}."
    wrong = sum(group.wrong for group in upgrade.groups)
    if wrong:
        yield f"Of those, with WRONG VALUES and no error: {wrong:,}."
    if upgrade.with_trust:
        yield f"Of those, working with weights_only=False, if you trust them: {upgrade.with_trust:,}."
    yield from _group_lines(upgrade.folded_groups, "file")
    if upgrade.unknown:
        yield f"Not measured on {new}: {counted(upgrade.unknown, 'file')}."
    if upgrade.unknown_before:
        yield f"Failing on {new}, and not measured on {old}: {counted(upgrade.unknown_before, 'file')}."
    yield from (
        f"{basis.target} is {basis}." for basis in (upgrade.old, upgrade.new) if basis.kind != "measured"
    )


def _group_lines(groups: list[CauseGroup], noun: str) -> Iterator[str]:
    width = max((len(counted(len(group.cells), noun)) for group in groups), default=0)
    for group in groups:
        wrong = f" ({group.wrong:,} with WRONG VALUES)" if group.wrong else ""
        example = f" [{_cell_name(*group.cells[0])}]" if len(group.cells) == 1 else ""
        yield f"  {counted(len(group.cells), noun):>{width}}  {group.cause}{wrong}{example}"


def _cell_name(row: Row, reader: str) -> str:
    return f"{row.writer} -> {reader}  {row.payload} ({row.setting})"


def summary_json(report: Report) -> dict[str, Any]:
    """Return the totals, with every conflict and every change."""
    evidence, changes, totals = report.table.evidence, report.changes, report.table.totals
    return {
        "date": evidence.date,
        "outcomes": {str(outcome): totals[outcome] for outcome in Outcome},
        "unmeasured": {name: item.problem for name, item in evidence.environments.items() if item.problem},
        "conflicts": [
            {**row._asdict(), "reader": reader, "kept": str(kept.outcome), "other": str(other.outcome)}
            for row, reader, kept, other in report.conflicts
        ],
        "changes": changes and changes.to_json(),
    }
