"""`history.json`, which holds the totals of each run. Each report extends the previous one."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from xcompat.errors import EvidenceError
from xcompat.evidence import local_folder
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome
from xcompat.evidence.storage import read_evidence, require_format
from xcompat.report.changes import ALARMING, Changes
from xcompat.report.table import CellTable

FORMAT = "xcompat-history"
VERSION = 1
FILE_NAME = "history.json"
SHOWN = "shown"
"""The folder for a report's copy of its run. In `evidence`, `xcompat matrix` may have put the user's own."""
MAX_RUNS = 400
MAX_BYTES = 4 << 20


class RunSummary(NamedTuple):
    """The totals of one run."""

    date: str
    digest: str
    """Identifies the run by its provenance and outcomes."""
    environments: int
    outcomes: dict[str, int]
    regressions: int | None
    """None if the run was not compared with another."""
    missing: list[str]


def extended(
    history: Sequence[RunSummary], table: CellTable, changes: Changes | None, old: CellTable | None = None
) -> list[RunSummary]:
    """Return `history` with the run in `table`, and with `old`, the run that it was compared with.

    A run is recorded once, unless it comes back after `old` on the same day, as when a fault is mended.
    """
    runs, run = list(history), _summary(table, changes)

    def place(wanted: RunSummary) -> int:
        return max((at for at, item in enumerate(runs) if item.digest == wanted.digest), default=len(runs))

    is_back = False
    if old:
        earlier = _summary(old, None)
        if place(earlier) == len(runs):
            runs.insert(place(run), earlier)
        is_back = earlier.date == run.date and place(run) < place(earlier)
    if is_back or place(run) == len(runs):
        runs.append(run)
    elif changes:
        # A run that was recorded without a comparison gets its counts now.
        runs[place(run)] = run
    return sorted(runs, key=lambda item: item.date)[-MAX_RUNS:]


def joined(histories: Iterable[Sequence[RunSummary]]) -> list[RunSummary]:
    """Join histories that may share runs. Of a shared run, the entry of the later history is kept."""
    runs = {}
    for history in histories:
        seen: Counter[str] = Counter()
        for run in history:
            seen[run.digest] += 1
            runs[run.digest, seen[run.digest]] = run
    return list(runs.values())


def _summary(table: CellTable, changes: Changes | None) -> RunSummary:
    environments = list(table.evidence.environments.values())
    codes = [list(Outcome).index(result.outcome) for result in table.results]
    digest = hashlib.sha256(json.dumps([environments, table.files]).encode())
    for column in table.columns.values():
        digest.update(bytes(map(codes.__getitem__, column)))
    totals = table.totals
    return RunSummary(
        date=table.evidence.date,
        digest=digest.hexdigest()[:16],
        environments=sum(environment.measured for environment in environments),
        outcomes={str(outcome): totals[outcome] for outcome in Outcome},
        regressions=changes.count(*ALARMING)
        if changes and (changes.has_common_cells or changes.cells)
        else None,
        missing=list(changes.missing) if changes else [],
    )


def read_run(source: str) -> Evidence:
    """Read an earlier run, or the copy that a report keeps of the run that it shows."""
    path = local_folder(source)
    indexes = filter(Path.is_file, (Path(path, name, "index.json") for name in ("evidence", SHOWN)))
    newest = max(indexes, key=lambda index: index.stat().st_mtime_ns, default=None)
    return read_evidence(newest or path)


def encode_history(history: Sequence[RunSummary]) -> bytes:
    document = {"format": FORMAT, "version": VERSION, "runs": [run._asdict() for run in history]}
    return json.dumps(document, indent=1).encode() + b"\n"


def read_history(path: Path) -> list[RunSummary]:
    fix = "restore it from a copy, or delete it to start a new history"
    try:
        with open(path, "rb") as stream:
            document = json.loads(stream.read(MAX_BYTES))
        require_format(document, FORMAT, VERSION, f"the history {path}")
        return [_run(item) for item in document["runs"]]
    except OSError as error:
        raise EvidenceError(f"cannot read the history {path}: {error.strerror}", fix) from error
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise EvidenceError(f"the history {path} is damaged", fix) from error


def _run(item: dict[str, Any]) -> RunSummary:
    return RunSummary(
        date=str(item["date"]),
        digest=str(item["digest"]),
        environments=int(item["environments"]),
        outcomes={str(outcome): int(item["outcomes"].get(outcome.value, 0)) for outcome in Outcome},
        regressions=None if item["regressions"] is None else int(item["regressions"]),
        missing=[str(name) for name in item["missing"]],
    )
