import pytest

from support.matrices import OK, matrix
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.evidence.twins import FilledCells

ARM = "aarch64-1.10"
NAMES = ["x86-1.6", "x86-1.9", "x86-1.10", "x86-1.13", ARM]
ERROR, WRONG = Result(Outcome.ERROR, "no"), Result(Outcome.WRONG, "other values")


def inferred(cells, is_arm_writer):
    """The outcome between Arm and x86-1.9, which never met. `cells` are by (x86 partner, Arm or its twin)."""

    def result_of(row, reader):
        pair = (reader, row.writer) if is_arm_writer else (row.writer, reader)
        return None if set(pair) == {ARM, "x86-1.9"} else cells.get(pair, OK)

    writer, reader = (ARM, "x86-1.9") if is_arm_writer else ("x86-1.9", ARM)
    filled = FilledCells(matrix(NAMES, result_of))
    assert not filled.have_met(writer, reader)
    return filled.result(Row(writer, "tensor", "zip"), reader).outcome.value


@pytest.mark.parametrize("is_arm_writer", [False, True])
@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ({}, "ok"),
        ({("x86-1.9", "x86-1.10"): ERROR}, "error"),
        ({("x86-1.9", "x86-1.10"): None}, "unmeasured"),
        # The architecture breaks the file with the partners on both sides, or with only one.
        ({("x86-1.6", ARM): WRONG, ("x86-1.10", ARM): WRONG}, "wrong"),
        ({("x86-1.6", ARM): WRONG}, "unmeasured"),
        # A failure that the twin shares is not the architecture's.
        ({("x86-1.6", ARM): ERROR, ("x86-1.6", "x86-1.10"): ERROR}, "ok"),
        # The build works where its twin fails, so the twin's failure is no guide.
        ({("x86-1.9", "x86-1.10"): ERROR, ("x86-1.6", "x86-1.10"): ERROR}, "unmeasured"),
        ({(name, ARM): None for name in NAMES}, "unmeasured"),
    ],
)
def test_a_pair_that_never_met(cells, outcome, is_arm_writer):
    assert inferred(cells, is_arm_writer) == outcome


def test_two_x86_builds_that_never_met_stay_unmeasured():
    evidence = matrix(
        NAMES, lambda row, reader: None if (row.writer, reader) == ("x86-1.6", "x86-1.9") else OK
    )
    assert (
        FilledCells(evidence).result(Row("x86-1.6", "tensor", "zip"), "x86-1.9").outcome is Outcome.UNMEASURED
    )
