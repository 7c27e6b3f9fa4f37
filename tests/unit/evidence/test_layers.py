from support.matrices import HOSTILE, matrix, only
from xcompat.evidence import causes
from xcompat.evidence.layers import overlay
from xcompat.evidence.schema import Outcome, Provenance, Result, Row

NAMES = ["x86-1.6", "x86-2.6"]
ROW = Row("x86-1.6", "tensor", "zip")
WRONG = Result(Outcome.WRONG, HOSTILE)


def sample(result=WRONG):
    return matrix([*NAMES, Provenance("s390x-1.13", "no QEMU")], only({(*ROW, "x86-2.6"): result}))


def test_own_measurements_win_but_not_own_gaps():
    assert overlay([sample(), matrix(NAMES)]).result(ROW, "x86-2.6").outcome is Outcome.OK
    broken = overlay([sample(), matrix(["x86-1.6", Provenance("x86-2.6", "it did not start")])])
    assert broken.environments["x86-2.6"].measured
    assert broken.result(ROW, "x86-2.6") == WRONG


def test_a_later_run_with_fewer_writers_keeps_the_causes_of_the_other_cells():
    def run(found):
        return sample().with_profiles({("x86-2.6", causes.SECTION): lambda: causes.as_section(found)})

    old, new = causes.Cause("corrupt", "old", ""), causes.Cause("corrupt", "new", "")
    again, once = (ROW, "x86-2.6"), (ROW._replace(writer="x86-2.6"), "x86-2.6")
    joined = overlay([run({again: old, once: old}), run({again: new})])
    assert causes.from_section(joined.profile("x86-2.6", causes.SECTION)) == {again: new, once: old}


def test_a_run_of_one_section_keeps_the_record_of_the_others_if_the_build_and_core_are_the_same():
    def parts_after(**changes):
        earlier = (
            sample().environments["x86-2.6"]._replace(probe_parts=("core 1", "profile/a 1", "profile/b 1"))
        )
        later = earlier._replace(probe_parts=("core 1", "profile/a 2"), **changes)
        return overlay([matrix([earlier]), matrix([later])]).environments["x86-2.6"].probe_parts

    assert parts_after() == ("core 1", "profile/a 2", "profile/b 1")
    assert parts_after(fingerprint="other") == parts_after(probe="other") == ("core 1", "profile/a 2")
