"""What `convert` returns, and the error that it raises when no file can satisfy the targets."""

from __future__ import annotations

from typing import Any, Iterable, Mapping, NamedTuple, Sequence

from xcompat._util.text import inline
from xcompat.engine.findings import MergedFinding, Severity
from xcompat.errors import CannotConvert
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict
from xcompat.targets.selection import OpenRange

LOST_WEIGHTS = (
    ReasonCode.TENSOR_LOST,
    ReasonCode.EXTRA_BYTES,
    ReasonCode.LEFT_OUT,
    ReasonCode.PLAIN,
    ReasonCode.REPLICAS_DIFFER,
)
"""The losses that may hold weights, or take them apart. `check` suggests no command that has one."""


class Change(NamedTuple):
    """One edit that a conversion made."""

    code: str
    """The code of the reason that it repairs, or of the user's request: `rename` or `strip-prefix`."""
    message: str
    place: str = ""
    places: int = 1
    loss: str = ""
    """What it loses, if anything."""

    @classmethod
    def of(cls, reason: MergedFinding) -> Change:
        return cls(reason.code, reason.message, reason.place, reason.places, reason.loss)

    def __str__(self) -> str:
        return describe(self) + (f" [loss: {self.loss}]" if self.loss else "")


class Conversion(NamedTuple):
    """What `convert` wrote, and the verdicts on it."""

    copied: bool
    """The file was fine as it was, and the output has the same bytes."""
    container: str
    protocol: int | None
    size: int
    verdicts: Mapping[str, Verdict]
    """The verdicts on the output, by target name. Each is `ok` or `unknown`."""
    changes: tuple[Change, ...] = ()
    lost: tuple[str, ...] = ()
    """The places of the tensors that could not be salvaged."""
    notes: tuple[str, ...] = ()
    open_ranges: tuple[OpenRange, ...] = ()
    files: tuple[str, ...] = ()
    """The paths of the output's files, if it is a folder or has shards."""

    @property
    def losses(self) -> list[Change]:
        return [change for change in self.changes if change.loss]

    @property
    def ok(self) -> bool:
        """Whether every target is known to read the output."""
        return all(not verdict.obstacles for verdict in self.verdicts.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": "copied" if self.copied else "converted",
            "container": self.container,
            "protocol": self.protocol,
            "size": self.size,
            "changes": [dict(change._asdict()) for change in self.changes],
            "lost": list(self.lost),
            "notes": list(self.notes),
            "files": list(self.files),
            "open_ranges": [item.to_json() for item in self.open_ranges],
            "targets": {name: verdict.to_json() for name, verdict in self.verdicts.items()},
        }


class Refused(CannotConvert):
    """No single file can satisfy all the targets."""

    verdicts: Mapping[str, Verdict] = {}
    """The verdicts on the best file that was possible, by target name."""
    losses: Sequence[Change] = ()
    """The lossy repairs in that file."""
    groups: Sequence[Sequence[str]] = ()
    """The targets, split into groups so that one file for each group would work."""
    kept: str | None = None
    """Where `save(strict=True)` kept the checkpoint."""

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": "refused",
            "message": self.cause,
            "fix": self.fix,
            "losses": [dict(change._asdict()) for change in self.losses],
            "groups": [list(group) for group in self.groups],
            "targets": {name: verdict.to_json() for name, verdict in self.verdicts.items()},
        }


def without_repeats(changes: Iterable[Change]) -> tuple[Change, ...]:
    """Report each loss once, at its first place and with the count of all its places."""
    merged: dict[object, Change] = {}
    for change in changes:
        key = (change.code, change.loss) if change.loss else change
        merged[key] = (
            merged[key]._replace(places=merged[key].places + change.places)
            if change.loss and key in merged
            else change
        )
    return tuple(merged.values())


def combined(results: Sequence[Conversion], open_ranges: tuple[OpenRange, ...]) -> Conversion:
    """Describe several files as one output."""
    verdicts: dict[str, Verdict] = {}
    for name, verdict in (item for result in results for item in result.verdicts.items()):
        verdicts[name] = verdicts[name].joined(verdict) if name in verdicts else verdict
    # A change that was made before the split is in every file, and keeps its own line.
    shared = set.intersection(*(set(result.changes) for result in results))
    changes: dict[object, Change] = {}
    for change in dict.fromkeys(change for result in results for change in result.changes):
        key = change if change in shared else (change.code, change.message, change.loss)
        first = changes.get(key, change._replace(places=0))
        changes[key] = first._replace(places=first.places + change.places)
    return results[0]._replace(
        copied=all(result.copied for result in results),
        size=sum(result.size for result in results),
        verdicts=verdicts,
        changes=tuple(changes.values()),
        notes=tuple(dict.fromkeys(note for result in results for note in result.notes)),
        open_ranges=open_ranges,
    )


def describe(item: Change | Reason | MergedFinding) -> str:
    """Format the code, the place and the message as one line."""
    more = f" and {item.places - 1:,} more" if item.places > 1 and item.place else ""
    return inline(f"{item.code}  {item.place}{more}{': ' if item.place else ''}{item.message}")


def list_reasons(verdicts: Mapping[str, Verdict], severity: Severity) -> list[str]:
    """Format each reason of this severity once, with the targets that have it and its manual fix."""
    targets_by_reason: dict[tuple[str, str], list[str]] = {}
    for name, verdict in verdicts.items():
        for reason in verdict.reasons:
            if reason.severity is severity:
                way_out = reason.way_out if reason.convertible else reason.fix
                targets_by_reason.setdefault((describe(reason), way_out), []).append(name)
    lines = []
    for (text, way_out), names in targets_by_reason.items():
        lines += [f"  on {', '.join(dict.fromkeys(names))}: {text}", *([f"    {way_out}"] if way_out else [])]
    return lines
