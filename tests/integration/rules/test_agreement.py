"""The bar: no false ok, under 1% of false fails, and under 5% of unknowns, against real builds."""

import collections
import json
from pathlib import Path

import pytest

from support.checkpoints import public
from support.lab import xcompat
from xcompat.evidence.schema import Outcome
from xcompat.evidence.storage import read_evidence, write_evidence
from xcompat.lab.matrix.agreement import AgreementTally, PairKind, compare_recorded

NATIVE = "x86-1.3,x86-1.6,x86-1.13,x86-2.13"


@pytest.fixture(scope="module")
def unusual(environment, tmp_path_factory):
    """A folder whose config adds the payloads of unusual.py, and their evidence under `out`."""
    for name in NATIVE.split(","):
        environment(name)
    folder = tmp_path_factory.mktemp("unusual")
    (folder / "xcompat.toml").write_text(
        f"payloads = [{json.dumps(str(Path(__file__).parent / 'unusual.py'))}]"
    )
    xcompat("matrix", "--envs", NATIVE, "--payloads", "unusual", "--repairs", "--out", "out", cwd=folder)
    return folder


def test_every_cell_of_the_matrix(measured, tmp_path):
    write_evidence(measured, tmp_path)
    found = json.loads(xcompat("agreement", tmp_path, "--rules-only", "--json").stdout)["matrix"]
    judged = [cell for cell in measured.cells() if cell.outcome.fails or cell.outcome is Outcome.OK]
    assert sum(found["counts"].values()) == len(judged)
    assert found["compared"] > 0.97 * len(judged)


def test_other_peoples_files(measured):
    tally = AgreementTally().add(compare_recorded(measured, public("OUTCOMES.csv")))
    assert tally.compared > 200
    assert tally.meets_the_bar, [group for group in tally.ordered() if group[0] is not PairKind.THIRD_PARTY]


def test_files_that_no_payload_resembles(unusual):
    done = xcompat("agreement", "out", "--rules-only", "--json", cwd=unusual)
    assert json.loads(done.stdout)["matrix"]["compared"] > 1000


def test_what_is_repaired_in_such_files_loads_and_works(unusual):
    evidence = read_evidence(unusual / "out")
    stock = [cell for cell in evidence.cells() if cell.setting != "xcompat.save"]
    readable = {(cell.writer, cell.payload) for cell in stock if cell.outcome is Outcome.OK}
    cells = [cell for cell in stock if cell.setting == "convert" and cell[:2] in readable]
    counts = collections.Counter(cell.outcome for cell in cells)
    assert [cell for cell in cells if cell.outcome is Outcome.WRONG] == []
    assert counts[Outcome.OK] > 10 * sum(count for outcome, count in counts.items() if outcome.fails)
