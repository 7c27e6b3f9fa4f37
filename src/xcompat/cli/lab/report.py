"""Merge evidence, compare it with an earlier run, and render it.

Exits 1 when, against OLD, a cell regressed or was lost, a new release broke one, or an
environment went missing. Exits 3 when the two runs have no cell in common.

examples:
  xcompat report                  # the shipped evidence as a grid
  xcompat report run --format md  # one format, on stdout
  xcompat report --upgrade x86-2.14 x86-2.16  # what stops loading
  xcompat report shard-* --against last --out new --format html,evidence
"""

from __future__ import annotations

import argparse
from pathlib import Path

from xcompat._util.files import write_atomically
from xcompat._util.text import nearest, split_names
from xcompat.cli.options import add_json, add_targets
from xcompat.cli.output import note, say, say_json
from xcompat.config import Config, load_config
from xcompat.errors import Exit, UsageError
from xcompat.evidence import load_evidence, local_folder
from xcompat.evidence.basis import select
from xcompat.evidence.model import Evidence
from xcompat.evidence.model_folders import FILE_NAME, FolderMatrix, parse_folder_matrix, shipped_folder_matrix
from xcompat.evidence.storage import read_evidence, write_evidence
from xcompat.report import FORMATS, history, terminal
from xcompat.report.changes import compare
from xcompat.report.merge import Conflict, merge
from xcompat.report.model import USUAL_TARGETS, Report
from xcompat.report.summary import summary_json, summary_lines, upgrade_lines
from xcompat.report.table import CellTable
from xcompat.report.upgrade import compare_readers

DEFAULT_OUT = "xcompat-report"
_EVIDENCE = "evidence"
FORMAT_NAMES = (*FORMATS, _EVIDENCE)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "evidence", nargs="*", metavar="EVIDENCE", help="runs to merge (default: the shipped and your own)"
    )
    parser.add_argument(
        "--format",
        action="append",
        metavar="A,B",
        help=f"any of {','.join(FORMAT_NAMES)}; `evidence` is the merged run (default with --out: html,csv)",
    )
    parser.add_argument("--out", metavar="DIR", help=f"write files here (for several formats: {DEFAULT_OUT})")
    parser.add_argument("--against", metavar="OLD", help="compare with this earlier run")
    parser.add_argument("--history", metavar="FILE", help="continue this history (default: OLD's, or DIR's)")
    parser.add_argument(
        "--upgrade", nargs=2, metavar=("OLD", "NEW"), help="only list what stops loading between two targets"
    )
    parser.add_argument(
        "--model-folders",
        metavar="FILE",
        help="what `xcompat models` wrote, for the HTML (default: the shipped)",
    )
    add_targets(parser, "targets to show as inferred in HTML")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.upgrade:
        return _upgrade(args)
    formats = _formats(args.format or (["html,csv"] if args.out else []))
    on_stdout = len(formats) == 1 and formats != [_EVIDENCE] and not (args.out or args.json)
    folder = Path(args.out or DEFAULT_OUT) if formats and not on_stdout else None
    report = _report(args, folder)
    written = _write(report, formats, folder) if folder else {}
    if args.json:
        say_json({**summary_json(report), "files": written})
    elif on_stdout:
        say(FORMATS[formats[0]].render(report).removesuffix("\n"))
    else:
        say(terminal.totals_line(report.table) if folder else terminal.render(report.table))
    if not args.json:
        for line in [*summary_lines(report), *(f"wrote {path}" for path in written.values())]:
            (note if on_stdout else say)(line)
    if report.changes and report.changes.alarming:
        return Exit.FAILS
    return Exit.UNKNOWN if report.changes and not report.changes.has_common_cells else Exit.OK


def _upgrade(args: argparse.Namespace) -> Exit:
    if args.format or args.out or args.against:
        raise UsageError("--upgrade answers in the terminal", "leave out --format, --out and --against")
    upgrade = compare_readers(_merged(args, load_config(args.config))[0], *args.upgrade)
    if args.json:
        say_json(upgrade.to_json())
    else:
        say("\n".join(upgrade_lines(upgrade)))
    return Exit.OK


def _formats(words: list[str]) -> list[str]:
    names = list(dict.fromkeys(name.lower() for name in split_names(words)))
    for name in names:
        if name not in FORMAT_NAMES:
            guess = "md" if name == "markdown" else nearest(name, FORMAT_NAMES)
            fix = f"did you mean {guess}?" if guess else f"choose from {','.join(FORMAT_NAMES)}"
            raise UsageError(f"unknown format {name!r}", fix)
    return names


def _merged(args: argparse.Namespace, config: Config) -> tuple[Evidence, list[Conflict]]:
    runs = [read_evidence(local_folder(path)) for path in args.evidence]
    return merge(runs or [load_evidence(config.evidence)])


def _report(args: argparse.Namespace, folder: Path | None) -> Report:
    config = load_config(args.config)
    evidence, conflicts = _merged(args, config)
    named = args.targets or config.targets
    model_folders = _model_folders(args.model_folders)
    runs = _earlier_runs(args, folder)
    old = CellTable(history.read_run(args.against)) if args.against else None
    table, changes = CellTable(evidence), compare(old.evidence, evidence) if old else None
    targets = select(named, evidence) if named else USUAL_TARGETS
    return Report(
        table, changes, conflicts, history.extended(runs, table, changes, old), targets, model_folders
    )


def _model_folders(name: str | None) -> FolderMatrix:
    if name is None:
        return shipped_folder_matrix()
    path = Path(name, FILE_NAME) if Path(name).is_dir() else Path(name)
    try:
        return parse_folder_matrix(path.read_bytes(), str(path))
    except OSError as error:
        fix = "name the file that `xcompat models --out` wrote"
        raise UsageError(f"cannot read {path}: {error.strerror}", fix) from error


def _earlier_runs(args: argparse.Namespace, folder: Path | None) -> list[history.RunSummary]:
    """Read OLD's history and the history that is about to be replaced, so that no run is lost."""
    folders = [Path(args.against), Path(args.against).parent] if args.against else []
    if folders and folders[0].name != _EVIDENCE:
        folders.pop()
    paths = [each / history.FILE_NAME for each in folders + ([folder] if folder else [])]
    paths = [path for path in paths if path.is_file()] + ([Path(args.history)] if args.history else [])
    return history.joined(map(history.read_history, paths))


def _write(report: Report, formats: list[str], folder: Path) -> dict[str, str]:
    written = {}
    for name in formats:
        if name == _EVIDENCE:
            path = folder / _EVIDENCE
            write_evidence(report.table.evidence, path)
        else:
            path = FORMATS[name].write(report, folder)
        written[name] = str(path)
    if _EVIDENCE not in formats:
        write_evidence(report.table.evidence, folder / history.SHOWN)
    write_atomically(folder / history.FILE_NAME, history.encode_history(report.history))
    return {**written, "history": str(folder / history.FILE_NAME)}
