"""How good inference is: each build is left out in turn, inferred, and compared with its cells.

    python benchmarks/inference.py [PLATFORM...]
    python benchmarks/inference.py --pairs

With `--pairs`, it leaves out each measured pair of the builds that did not meet all others.
docs/internals/verdicts.md has the totals. The oldest and the newest x86 are never inferred.
"""

import collections
import functools
import itertools
import sys

from xcompat.evidence import load_evidence
from xcompat.evidence.basis import basis_of
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import NOT_MEASURED, Outcome, Row
from xcompat.evidence.twins import FilledCells, filled_cells
from xcompat.targets.names import parse_target
from xcompat.targets.platforms import PLATFORMS, REFERENCE

KINDS = ("right", "unknown", "false failure", "false ok")


def kind_of(inferred, measured):
    if inferred is Outcome.UNMEASURED:
        return "unknown"
    if inferred.fails == measured.fails:
        return "right"
    return "false failure" if inferred.fails else "false ok"


class WithoutPair(Evidence):
    """Evidence in which `reader` never read the files of `writer`."""

    def __init__(self, whole, writer, reader):
        records = (whole.environments.values(), whole.payloads.values(), whole.settings.values())
        super().__init__(
            *records, {name: functools.partial(whole.column, name) for name in whole.readers}, {}
        )
        self.hidden = {(writer, name) for name in whole.environments[reader].readers}

    def line(self, writer, reader):
        return {} if (writer, reader) in self.hidden else super().line(writer, reader)

    def result(self, row, reader):
        return NOT_MEASURED if (row.writer, reader) in self.hidden else super().result(row, reader)


def compare_pairs(evidence, name):
    """Like `compare`, but leave out one pair at a time, of those that `name` writes or reads in."""
    met = filled_cells(evidence).have_met
    counts, missed = collections.Counter(), collections.Counter()
    if all(met(other, name) for other in evidence.environments if parse_target(other).platform == REFERENCE):
        return counts, missed
    for pair in itertools.permutations(evidence.environments, 2):
        if name not in pair or not met(*pair):
            continue
        writer, cells = pair[0], FilledCells(WithoutPair(evidence, *pair))
        for reader in evidence.environments[pair[1]].readers:
            for (payload, setting), result in evidence.line(writer, reader).items():
                if result and (result.outcome is Outcome.OK or result.outcome.fails):
                    kind = kind_of(
                        cells.result(Row(writer, payload, setting), reader).outcome, result.outcome
                    )
                    counts[kind] += 1
                    if kind == "false ok":
                        missed[payload] += 1
    return counts, missed


def compare(evidence, name):
    """Counts of each kind for one environment's readers, and the payloads of its false passes."""
    others = [item for item in evidence.environments.values() if item.name != name]
    rest = Evidence(
        others, evidence.payloads.values(), evidence.settings.values(), evidence.column_sources, {}
    )
    counts, missed = collections.Counter(), collections.Counter()
    for reader in evidence.environments[name].readers:
        basis = basis_of(parse_target(reader), rest)
        predictor = Predictor(basis, rest)
        for row, result in evidence.column(reader).items() if basis.kind else ():
            # A repaired file is made for one reader, so its neighbours read other files.
            if result.outcome is Outcome.UNWRITABLE or evidence.settings[row.setting].is_repair:
                continue
            kind = kind_of(predictor.result(row).outcome, result.outcome)
            counts[kind] += 1
            if kind == "false ok":
                missed[row.payload] += 1
    return counts, missed


def table(evidence, platforms, compare=compare):
    lines = [
        f"| left out | {' | '.join(KINDS)} | payloads of the false oks |",
        "| --- |" + " ---: |" * 4 + " --- |",
    ]
    total = collections.Counter()
    for name in evidence.environments:
        counts, missed = compare(evidence, name) if parse_target(name).platform in platforms else ({}, {})
        if counts:
            total += counts
            payloads = ", ".join(f"`{payload}`" for payload in sorted(missed))
            lines.append(f"| {name} | {' | '.join(f'{counts[kind]:,}' for kind in KINDS)} | {payloads} |")
    shares = (f"{total[kind] / sum(total.values()):.2%}" for kind in KINDS)
    return "\n".join([*lines, f"| all | {' | '.join(shares)} | |"])


if __name__ == "__main__":
    if sys.argv[1:] == ["--pairs"]:
        print(table(load_evidence(), PLATFORMS.keys() - {REFERENCE, "libtorch"}, compare_pairs))
    else:
        print(table(load_evidence(), sys.argv[1:] or [REFERENCE]))
