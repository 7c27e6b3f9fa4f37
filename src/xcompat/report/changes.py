"""What differs between two runs, and which of the differences should stop a pipeline."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Provenance, Result, Row, environment_of
from xcompat.evidence.twins import filled_cells
from xcompat.report.causes import CauseFinder, CauseGroup, group_by_cause
from xcompat.targets.names import minor_version, parse_target, sort_key


class ChangeKind(str, enum.Enum):
    """How a cell changed between two runs."""

    REGRESSION = "regression"
    """It worked and now does not, or it failed loudly and now gives wrong values."""
    BREAK = "break"
    """It fails with a new torch release, and works with the release before."""
    LOST = "lost"
    """It was measured and now is not, though both of its environments are still there."""
    CHANGED = "changed"
    """It fails in another way, or its payload was rewritten so that the two runs do not compare."""
    FIXED = "fixed"

    def __str__(self) -> str:
        return str(self.value)


ALARMING = (ChangeKind.REGRESSION, ChangeKind.BREAK, ChangeKind.LOST)


class CellChange(NamedTuple):
    """A cell whose outcome changed."""

    kind: ChangeKind
    row: Row
    reader: str
    before: Outcome
    after: Result
    build: str = ""
    """The build that the change is put down to: the new one, or else the one that was rebuilt."""
    baseline: str = ""
    """For a break, the last release that was measured in place of `build`. If "", `before` is inferred."""

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": str(self.kind),
            **self.row._asdict(),
            "reader": self.reader,
            "before": str(self.before),
            "outcome": str(self.after.outcome),
            "message": self.after.message,
            "build": self.build,
            "baseline": self.baseline,
        }


class BuildChanges(NamedTuple):
    """The changes of one kind that are put down to one build, by cause."""

    kind: ChangeKind
    build: str
    groups: list[CauseGroup]

    @property
    def size(self) -> int:
        return sum(len(group.cells) for group in self.groups)


class Changes(NamedTuple):
    """All that differs between two runs."""

    since: str
    cells: list[CellChange]
    """The most alarming kinds first."""
    missing: dict[str, str]
    """Environments that the earlier run measured and this one did not, each with the reason."""
    added: list[str]
    compared_with: dict[str, str]
    """For each added build that is a new release, the release before it."""
    by_build: list[BuildChanges]
    """The regressions, and then the breaks. Within each, the build with the most cells comes first."""
    has_common_cells: bool
    """Whether any cell was measured in both runs. If none was, finding no regression means nothing."""
    dropped: list[str]
    """The payloads of the earlier run that this one does not have."""

    def count(self, *kinds: ChangeKind) -> int:
        return sum(change.kind in kinds for change in self.cells)

    @property
    def rewritten_failures(self) -> list[CellChange]:
        """The cells that got worse, and are no regression only because their payload was rewritten."""
        changed = (item for item in self.cells if item.kind is ChangeKind.CHANGED)
        return [item for item in changed if _is_worse(item.before, item.after.outcome)]

    @property
    def alarming(self) -> bool:
        return bool(self.missing or self.count(*ALARMING))

    def to_json(self) -> dict[str, Any]:
        cells = [change.to_json() for change in self.cells]
        causes = [
            {"kind": str(item.kind), "build": item.build, "cause": group.cause, "cells": len(group.cells)}
            for item in self.by_build
            for group in item.groups
        ]
        builds = {"missing": self.missing, "added": self.added, "compared_with": self.compared_with}
        scope = {"since": self.since, "has_common_cells": self.has_common_cells, "dropped": self.dropped}
        return {**scope, **builds, "causes": causes, "cells": cells}


def compare(old: Evidence, new: Evidence) -> Changes:
    """Find what changed from the run `old` to the run `new`."""
    added = [name for name in _measured(new) if name not in _measured(old)]
    missing = dict(_missing(old, new, added))
    predecessors = _predecessors(old, new, added)
    breaks = {(item.row, item.reader): item for pair in predecessors.items() for item in _breaks(new, *pair)}
    cells = [*_changed_cells(old, new, missing), *breaks.values()]
    order = list(ChangeKind)
    cells.sort(key=lambda change: (order.index(change.kind), change.after.outcome is not Outcome.WRONG))
    dropped = [name for name in old.payloads if name not in new.payloads]
    by_build, has_common_cells = _by_build(cells, new), _has_common_cells(old, new)
    return Changes(old.date, cells, missing, added, predecessors, by_build, has_common_cells, dropped)


def _has_common_cells(old: Evidence, new: Evidence) -> bool:
    def read(evidence: Evidence, writer: str, reader: str) -> set[tuple[str, ...]]:
        cells = evidence.line(writer, reader).items()
        return {file for file, item in cells if item and (item.outcome is Outcome.OK or item.outcome.fails)}

    return any(read(old, *pair) & read(new, *pair) for pair in itertools.product(new.writers, new.readers))


def _by_build(cells: list[CellChange], evidence: Evidence) -> list[BuildChanges]:
    kinds = (ChangeKind.REGRESSION, ChangeKind.BREAK)
    members: dict[tuple[ChangeKind, str], list[tuple[Row, str, Result]]] = {}
    for item in cells:
        if item.kind in kinds:
            members.setdefault((item.kind, item.build), []).append((item.row, item.reader, item.after))
    finder = CauseFinder(evidence)
    found = [BuildChanges(*key, group_by_cause(own, finder)) for key, own in members.items()]
    return sorted(found, key=lambda item: (kinds.index(item.kind), -item.size))


def _measured(evidence: Evidence) -> list[str]:
    return [name for name, environment in evidence.environments.items() if environment.measured]


def _has_read(evidence: Evidence, name: str) -> bool:
    return any(result.outcome is not Outcome.UNMEASURED for result in evidence.column(name).values())


def _was_upgraded(name: str, added: list[str]) -> bool:
    """`local` is named after its versions, so it takes another name when a new release is installed."""
    target = parse_target(name)
    successors = (
        other for other in map(parse_target, added) if other.python and other.platform == target.platform
    )
    return bool(target.python) and any(other.version >= target.version for other in successors)


def _missing(old: Evidence, new: Evidence, added: list[str]) -> Iterator[tuple[str, str]]:
    for name in _measured(old):
        environment = new.environments.get(name)
        if environment is None:
            if not _was_upgraded(name, added):
                yield name, "it is not in this run"
        elif environment.problem:
            yield name, environment.problem
        elif _has_read(old, name) and not _has_read(new, name):
            yield name, "it read no file in this run: a shard may be missing"


def _is_worse(before: Outcome, after: Outcome) -> bool:
    if after is Outcome.WRONG:
        return before not in (Outcome.WRONG, Outcome.FLAKY, Outcome.UNWRITABLE)
    return before is Outcome.OK and after is not Outcome.OK


def _changed_cells(old: Evidence, new: Evidence, missing: dict[str, str]) -> Iterator[CellChange]:
    rewritten = {
        name for name, item in new.payloads.items() if old.payloads.get(name, item).digest != item.digest
    }
    for row, reader, before, after in _other_outcomes(old, new):
        if after.outcome is Outcome.UNMEASURED:
            if row.writer in missing or environment_of(reader) in missing:
                continue
            kind = ChangeKind.LOST
        elif row.payload in rewritten:
            kind = ChangeKind.CHANGED
        elif _is_worse(before, after.outcome):
            kind = ChangeKind.REGRESSION
        else:
            kind = ChangeKind.FIXED if after.outcome is Outcome.OK else ChangeKind.CHANGED
        yield CellChange(kind, row, reader, before, after, _rebuilt(old, new, row, reader, after))


def _other_outcomes(old: Evidence, new: Evidence) -> Iterator[tuple[Row, str, Outcome, Result]]:
    """Yield each cell that `old` measured and that has another outcome in `new`, with both."""
    # A payload or setting that was dropped on purpose has no file, and so does not count as lost.
    files = [(payload.name, setting) for payload in new.payloads.values() for setting in payload.settings]
    for reader, writer in itertools.product(new.readers, new.writers):
        earlier, later = old.line(writer, reader), new.line(writer, reader)
        if not earlier or earlier == later:
            continue
        absent = new.unmeasured(writer, reader)
        for file in files:
            before, after = earlier.get(file), later.get(file) or absent
            if before and before.outcome not in (after.outcome, Outcome.UNMEASURED):
                yield Row(writer, *file), reader, before.outcome, after


def _rebuilt(old: Evidence, new: Evidence, row: Row, reader: str, after: Result) -> str:
    """Choose the build that a changed cell is put down to: its reader, unless only its writer was rebuilt."""

    def is_rebuilt(name: str) -> bool:
        return old.environments[name].fingerprint != new.environments[name].fingerprint

    name = environment_of(reader)
    is_writers = after.outcome is Outcome.UNWRITABLE or (is_rebuilt(row.writer) and not is_rebuilt(name))
    return row.writer if is_writers else name


def _predecessors(old: Evidence, new: Evidence, added: list[str]) -> dict[str, str]:
    """Map each added build that is a new release to the release before it on its platform.

    A build is no new release if the earlier run had one as new on its platform. It has no predecessor if the
    run shows versions between the two, since it would be blamed for all that those versions changed.
    """
    targets = {name: parse_target(name) for name in _measured(new)}
    earlier = [parse_target(name) for name in _measured(old)]
    found = {}
    for name in added:
        target = targets[name]
        if any(other.platform == target.platform and other.version >= target.version for other in earlier):
            continue
        previous = max(
            (other.version for other in targets.values() if other.version < target.version), default=None
        )
        peers = [
            text
            for text, other in targets.items()
            if (other.platform, other.version) == (target.platform, previous)
        ]
        if peers and _has_read(new, name):
            found[name] = min(peers, key=len)
    return found


def _breaks(evidence: Evidence, name: str, previous: str) -> Iterator[CellChange]:
    """Find what works with the release `previous`, and fails with the new release `name` in its place."""
    build, before = evidence.environments[name], evidence.environments[previous]
    # Python bytecode does not load on another Python version, and the new torch is not the cause.
    is_same_python = minor_version(build.python) == minor_version(before.python)
    files = [
        (payload.name, setting)
        for payload in evidence.payloads.values()
        if is_same_python or "python" not in payload.depends
        for setting in payload.settings
    ]
    # An emulated build may never have met `previous`. What it would have done is then inferred.
    cells = filled_cells(evidence)
    pairs = [(writer, reader) for reader in build.readers for writer in evidence.writers]
    pairs += [(name, reader) for reader in evidence.readers if reader not in build.readers]
    releases = [before, *_releases_before(evidence, previous)]
    for writer, reader in pairs:
        earlier = [
            (
                item.name,
                item.name if writer == name else writer,
                item.readers[0 if reader == name else -1] if reader in build.readers else reader,
            )
            for item in releases
        ]
        _, earlier_writer, earlier_reader = earlier[0]
        line, is_own = evidence.line(writer, reader), (writer, reader) == (name, build.readers[-1])
        for file in files:
            after = line.get(file)
            # A file that can no longer be written counts once, and not on each reader.
            if not after or not (after.outcome.fails or (is_own and after.outcome is Outcome.UNWRITABLE)):
                continue
            if cells.result(Row(earlier_writer, *file), earlier_reader).outcome is Outcome.OK:
                row, baseline = Row(writer, *file), _baseline(evidence, file, earlier)
                yield CellChange(ChangeKind.BREAK, row, reader, Outcome.OK, after, name, baseline)


def _releases_before(evidence: Evidence, name: str) -> list[Provenance]:
    """List the older builds of the platform of `name`, the newest first."""
    target = parse_target(name)
    others = {other: parse_target(other) for other in _measured(evidence)}
    older = [
        text
        for text, other in others.items()
        if other.platform == target.platform and other.version < target.version
    ]
    return [evidence.environments[text] for text in sorted(older, key=sort_key, reverse=True)]


def _baseline(evidence: Evidence, file: tuple[str, str], earlier: list[tuple[str, str, str]]) -> str:
    """Return the first of `earlier` that has the cell, or "" unless the file works there.

    Each of `earlier` is a release, with the writer and the reader that the cell has with that release.
    """
    for release, writer, reader in earlier:
        outcome = evidence.result(Row(writer, *file), reader).outcome
        if outcome is not Outcome.UNMEASURED:
            return release if outcome is Outcome.OK else ""
    return ""
