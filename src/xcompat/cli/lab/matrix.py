"""Build real torch environments, make each read what the others wrote, and show the matrix.

examples:
  xcompat matrix
  xcompat matrix --envs x86-1.3,x86-2.13 --payloads state_dict,optimizers
  xcompat matrix --envs all --shard 1/4 --out shard-1
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import dataclasses
import importlib.util
from pathlib import Path
from typing import Any

from xcompat._util.text import counted
from xcompat._util.write_errors import require_writable
from xcompat.cli.lab.measuring import (
    add_reading,
    add_selection,
    add_workers,
    contradictions_in,
    measure,
    publish,
    request_from,
    status,
)
from xcompat.cli.options import add_json
from xcompat.cli.output import note, say, say_json
from xcompat.config import load_config
from xcompat.errors import Exit, UsageError
from xcompat.evidence.contradictions import as_section
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome
from xcompat.lab.matrix.artifacts import ImportedEnvironment
from xcompat.lab.matrix.run import MatrixRun
from xcompat.lab.matrix.suite import load_suite
from xcompat.lab.offline.exchange import export
from xcompat.report import grid
from xcompat.report.changes import compare
from xcompat.report.history import read_run

_LISTED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser.add_argument)
    add_reading(parser.add_argument)
    add_workers(parser)
    parser.add_argument(
        "--tx", action="append", default=[], metavar="SPEC", help="a worker, as in pytest-xdist"
    )
    parser.add_argument(
        "--phase",
        type=str.lower,
        choices=["write", "read"],
        help="only write, into --files DIR; or only read what --files names",
    )
    parser.add_argument(
        "--sections",
        action="append",
        default=[],
        metavar="A,B",
        help="measure only these sections of the profiles, and no cells",
    )
    parser.add_argument("--recheck", metavar="OLD", help="read each cell again that differs from the run OLD")
    parser.add_argument("--list", action="store_true", help="list the payloads and their settings, and stop")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.list:
        return _list(args)
    if args.phase and not args.files:
        raise UsageError(
            f"--phase {args.phase} needs --files", "name the folder that holds the exchange files"
        )
    if args.phase and args.repairs:
        raise UsageError("--repairs needs the writers and the readers in one run", "leave out --phase")
    if args.sections and any((args.no_profiles, args.phase, args.repairs, args.files, args.payloads)):
        raise UsageError(
            "--sections measures profiles, and no cells",
            "leave out --no-profiles, --payloads, --phase, --files and --repairs",
        )
    # The scheduler is imported late. Report that it is missing now, and not after gigabytes of builds.
    if importlib.util.find_spec("xdist") is None:
        raise ModuleNotFoundError(name="xdist")
    require_writable(args.files[0] if args.phase == "write" else args.out)
    last = read_run(args.recheck) if args.recheck else None
    request = request_from(args, args.config, args.phase, remote=bool(args.tx))
    matrix = MatrixRun(dataclasses.replace(request, sections=args.sections))
    with contextlib.closing(matrix.store):
        measure("writing", matrix.first_work(), matrix.receive, args.workers, args.tx)
        if args.phase == "write":
            return _export(matrix, args.files[0], args.json)
        measure("repairing", matrix.repairing_work(), matrix.receive, args.workers, args.tx)
        measure("reading", matrix.reading_work(), matrix.receive, args.workers, args.tx)
        if last:
            _recheck(matrix, last, args)
        evidence = publish(matrix, args.out)
        if args.json:
            say_json(_summary(evidence, args.out))
        elif not args.sections:
            say(grid(evidence))
        return status(matrix, evidence)


def _recheck(matrix: MatrixRun, last: Evidence, args: argparse.Namespace) -> None:
    """Read the changed cells again, and keep the second result, so that a passing fault is not reported."""
    changed = [
        item for item in compare(last, matrix.cells()).cells if item.after.outcome.fails or item.before.fails
    ]
    matrix.forget((item.row, item.reader) for item in changed)
    measure("reading again", matrix.reading_work(), matrix.receive, args.workers, args.tx)
    again = matrix.cells()
    passing = [
        item for item in changed if again.result(item.row, item.reader).outcome is not item.after.outcome
    ]
    note(
        f"read {counted(len(changed), 'changed cell')} again; {len(passing):,} gave another outcome this time"
    )
    for item in passing[:_LISTED]:
        note(f"  {' '.join(item.row)} on {item.reader}: first {item.after.outcome}")


def _export(matrix: MatrixRun, folder: Path, as_json: bool) -> Exit:
    counts = {}
    for name, provenance in matrix.provenances().items():
        written = {row: file for row, file in matrix.files.items() if row.writer == name}
        export(ImportedEnvironment(provenance, written), matrix.suite, folder)
        counts[name] = sum(bool(file.file) for file in written.values())
    if as_json:
        say_json({"files": counts, "out": str(folder)})
    else:
        say("\n".join(f"{name}: {count} files in {folder}" for name, count in counts.items()))
    return status(matrix)


def _summary(evidence: Evidence, out: Path) -> dict[str, Any]:
    counts = collections.Counter(cell.outcome for cell in evidence.cells())
    return {
        "out": str(out),
        "environments": {name: item._asdict() for name, item in evidence.environments.items()},
        "outcomes": {outcome.value: counts[outcome] for outcome in Outcome},
        "contradictions": as_section(contradictions_in(evidence))["found"],
    }


def _list(args: argparse.Namespace) -> Exit:
    suite = load_suite(load_config(args.config)).narrowed(args.payloads or (), args.settings or ())
    if args.json:
        say_json({"payloads": {name: payload._asdict() for name, payload in suite.payloads.items()}})
        return Exit.OK
    for payload in suite.payloads.values():
        say(f"{payload.family:14} {payload.name:26} {payload.description} [{' '.join(payload.settings)}]")
    return Exit.OK
