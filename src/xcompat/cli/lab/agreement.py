"""Compare the verdicts of `check` with what the real builds did. Exits 1 on any false ok, on 1% of false
fails, or on 5% of unknowns.

examples:
  xcompat agreement xcompat-out
  xcompat agreement report --files files --outcomes samples/OUTCOMES.csv
"""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path
from typing import Any

from xcompat._util.text import one_line
from xcompat.cli.options import add_json
from xcompat.cli.output import say, say_json
from xcompat.config import Config, load_config
from xcompat.errors import Exit, UsageError
from xcompat.evidence import load_evidence
from xcompat.evidence.contradictions import SECTION as CONTRADICTIONS
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Row
from xcompat.evidence.storage import read_evidence
from xcompat.lab.environments import load_catalog
from xcompat.lab.matrix.agreement import (
    AgreementTally,
    LibraryTally,
    Pair,
    PairKind,
    compare_cells,
    compare_recorded,
)
from xcompat.lab.matrix.run import MatrixRun, Request
from xcompat.lab.matrix.suite import load_suite
from xcompat.lab.offline.exchange import read_exchange_files
from xcompat.lab.runners.native import NativeRunner

_EXAMPLES = 3


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("evidence", type=Path, metavar="EVIDENCE", help="what `matrix --out` or `report --out` wrote")
    add("--files", action="append", type=Path, metavar="PATH", help="its exchange files (default: the cache)")
    add("--results", type=Path, metavar="DIR", help="the cache, if `matrix` was given another")
    add("--outcomes", type=Path, metavar="CSV", help="also the files beside this table of file,target,loads")
    add("--rules-only", action="store_true", help="ignore the contradictions that the run recorded")
    add("--libraries", action="store_true", help="judge by the libraries that each environment here has")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    config, evidence = load_config(args.config), read_evidence(args.evidence)
    if args.rules_only:
        evidence = evidence.without_section(CONTRADICTIONS)
    installed, profiles = (_installed(config, evidence), load_evidence()) if args.libraries else (None, None)
    files = _files(args, config, evidence)
    pairs = compare_cells(evidence, files, config.provides, profiles=profiles, installed=installed)
    tallies = {"matrix": (LibraryTally() if args.libraries else AgreementTally()).add(pairs)}
    if not tallies["matrix"].compared:
        fix = "pass --files with the run's exchange files, or run `xcompat matrix` here first"
        raise UsageError(f"none of the files that {args.evidence} describes was found", fix)
    if args.outcomes:
        tallies["recorded"] = AgreementTally().add(compare_recorded(evidence, args.outcomes))
    if args.json:
        say_json({name: _document(tally) for name, tally in tallies.items()})
    else:
        say("\n\n".join(_text(name, tally) for name, tally in tallies.items()))
    return Exit.OK if all(tally.meets_the_bar for tally in tallies.values()) else Exit.FAILS


def _installed(config: Config, evidence: Evidence) -> dict[str, str]:
    """Return an `env:` target for the reader of each environment that takes whole objects."""
    catalog, targets = load_catalog(config), {}
    for name, item in evidence.environments.items():
        runner = catalog[name].runner() if item.measured else None
        if not isinstance(runner, NativeRunner):
            raise UsageError(f"{name} is not a native environment that was measured", "leave out --libraries")
        reader = f"{name}+trusted" if item.weights_only else name
        targets[reader] = f"env:{runner.python}+trusted"
    return targets


def _files(args: argparse.Namespace, config: Config, evidence: Evidence) -> dict[Row, bytes]:
    if args.files:
        others = read_exchange_files(args.files, load_suite(config)).values()
        written = {row: file for other in others for row, file in other.written.items()}
    else:
        names = [name for name, item in evidence.environments.items() if item.measured]
        matrix = MatrixRun(Request(config, names, reads=False, builds_here=False, results=args.results))
        with contextlib.closing(matrix.store):
            written = dict(matrix.files)
    return {row: file.data for row, file in written.items() if file.file}


def _document(tally: AgreementTally) -> dict[str, Any]:
    return {
        "compared": tally.compared,
        "meets_the_bar": tally.meets_the_bar,
        "counts": {kind.value: tally.counts[kind] for kind in PairKind},
        "working": {kind.value: tally.working[kind] for kind in PairKind},
        "groups": [
            {"kind": kind.value, "cause": cause, "pairs": [[pair.file, pair.target] for pair in pairs]}
            for kind, cause, pairs in tally.ordered()
        ],
    }


def _text(name: str, tally: AgreementTally) -> str:
    kinds = (PairKind.FALSE_OK, PairKind.FALSE_FAILS, PairKind.UNKNOWN)
    rates = ", ".join(f"{tally.counts[kind]:,} {kind.value} ({tally.rate(kind):.2%})" for kind in kinds)
    lines = [f"{name}: {tally.compared:,} pairs, {rates}"]
    if isinstance(tally, LibraryTally):
        lines.append(
            f"{sum(tally.working.values()):,} work, and {tally.working[PairKind.AGREES]:,} of those are ok"
        )
    for kind, cause, pairs in tally.ordered():
        lines += [f"  {len(pairs):5,} {kind.value}  {one_line(cause, 160)}", f"        {_examples(pairs)}"]
    return "\n".join(lines)


def _examples(pairs: list[Pair]) -> str:
    """Name a few pairs that are spread evenly over the list."""
    spread = pairs[:: -(-len(pairs) // _EXAMPLES)]
    return "; ".join(f"{pair.file} on {pair.target}" for pair in spread)
