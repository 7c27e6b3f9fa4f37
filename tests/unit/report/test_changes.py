import pytest

from support.matrices import OK, environment, matrix, only, shipped_part
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.report.changes import ChangeKind, compare
from xcompat.report.summary import baseline_of, headline, other_changes, title_of, upgrade_lines
from xcompat.report.upgrade import compare_readers

PAIR = ["x86-1.6", "x86-2.13"]
CELL = ("x86-1.6", "tensor", "zip", "x86-2.13")
ERROR = Result(Outcome.ERROR, "no")


def with_cell(outcome, **options):
    return matrix(PAIR, only({CELL: outcome and Result(Outcome(outcome), "why")}), **options)


@pytest.mark.parametrize(
    ("before", "after", "kind", "alarming"),
    [
        *[
            ("ok", after, ChangeKind.REGRESSION, True)
            for after in ("error", "crash", "wrong", "unusable", "flaky")
        ],
        ("ok", "unwritable", ChangeKind.REGRESSION, True),
        ("error", "wrong", ChangeKind.REGRESSION, True),
        ("ok", None, ChangeKind.LOST, True),
        ("error", "unmeasured", ChangeKind.LOST, True),
        ("error", "crash", ChangeKind.CHANGED, False),
        ("unwritable", "error", ChangeKind.CHANGED, False),
        ("unwritable", "wrong", ChangeKind.CHANGED, False),
        ("wrong", "ok", ChangeKind.FIXED, False),
        ("error", "error", None, False),
        (None, "error", None, False),
    ],
)
def test_a_changed_cell(before, after, kind, alarming):
    changes = compare(with_cell(before), with_cell(after))
    assert [(item.kind, (*item.row, item.reader)) for item in changes.cells] == (
        [(kind, CELL)] if kind else []
    )
    assert changes.alarming is alarming


def test_a_rewritten_or_dropped_payload_is_no_regression():
    assert not compare(with_cell("ok"), with_cell("error", digest="other")).alarming
    assert not compare(with_cell("ok"), with_cell("ok", payloads=["module"])).alarming


@pytest.mark.parametrize(
    ("new", "why"),
    [
        (matrix(PAIR[:1]), "not in this run"),
        (matrix([PAIR[0], environment(PAIR[1], problem="it did not start")]), "it did not start"),
        (matrix(PAIR, lambda row, reader: None if reader.startswith(PAIR[1]) else OK), "shard"),
    ],
)
def test_an_environment_that_went_missing_is_named_once(new, why):
    changes = compare(matrix(PAIR), new)
    assert list(changes.missing) == [PAIR[1]]
    assert why in changes.missing[PAIR[1]]
    assert changes.alarming
    assert changes.cells == []


def test_an_environment_that_was_never_measured_is_not_missing():
    old = matrix([*PAIR, environment("ppc64le-1.13", problem="no QEMU")])
    assert not compare(old, matrix(PAIR)).alarming


def test_a_new_release_is_compared_with_the_one_before_it():
    cells = {
        ("x86-1.6", "tensor", "zip", "x86-2.14+trusted"): ERROR,
        ("x86-2.14", "tensor", "zip", "x86-1.6"): ERROR,
        ("x86-1.6", "module", "zip", "x86-2.13"): ERROR,
        ("x86-1.6", "module", "zip", "x86-2.14"): ERROR,
    }
    changes = compare(matrix(PAIR, only(cells)), matrix([*PAIR, "x86-2.14"], only(cells)))
    assert changes.added == ["x86-2.14"]
    assert {(*item.row, item.reader) for item in changes.cells} == set(list(cells)[:2])
    assert {item.kind for item in changes.cells} == {ChangeKind.BREAK}
    assert changes.alarming


@pytest.mark.parametrize("name", ["x86-1.3", "s390x-2.14"])
def test_adding_an_older_version_or_a_platform_breaks_nothing(name):
    new = matrix([*PAIR, name], lambda row, reader: ERROR if reader == name else OK)
    assert not compare(matrix(PAIR), new).alarming


def test_the_interpreter_that_tracks_the_newest_torch_changes_its_name():
    old = matrix([*PAIR, "x86-2.13+py3.12+numpy2.3"])
    assert not compare(old, matrix([*PAIR, "x86-2.14+py3.12+numpy2.3"])).alarming
    assert list(compare(old, matrix([*PAIR, "x86-2.14"])).missing) == ["x86-2.13+py3.12+numpy2.3"]


def test_a_build_is_not_blamed_for_the_releases_that_its_platform_skipped():
    old = [*PAIR, "aarch64-1.6"]
    new = matrix(
        [*old, "x86-1.13", "aarch64-2.13"], lambda row, reader: ERROR if "aarch64-2" in reader else OK
    )
    changes = compare(matrix([*old, "x86-1.13"]), new)
    assert (changes.cells, changes.compared_with) == ([], {})
    assert "aarch64-2.13" in next(other_changes(changes))


@pytest.mark.parametrize("before", [ERROR, Result(Outcome.UNWRITABLE, "no such dtype")])
def test_a_file_that_never_worked_does_not_break(before):
    def result_of(row, reader):
        return Result(Outcome.WRONG, "differs") if "x86-2.14" in (row.writer, reader[:8]) else before

    assert not compare(matrix(PAIR, result_of), matrix([*PAIR, "x86-2.14"], result_of)).alarming


def test_a_regression_is_put_down_to_the_build_that_was_rebuilt():
    new = matrix([environment(PAIR[0], fingerprint="other"), PAIR[1]], only({CELL: ERROR}))
    changes = compare(matrix(PAIR), new)
    assert headline(changes) == "1 cell regressed since 2026-01-02."
    assert [title_of(item, changes) for item in changes.by_build] == [
        "x86-1.6 regressed. Compared with itself on 2026-01-02"
    ]


def test_the_news_of_torch_2_16_is_two_causes():
    old = ["x86-1.3", "x86-1.13", "x86-2.14"]
    changes = compare(shipped_part(old), shipped_part([*old, "x86-2.15", "x86-2.16"]))
    assert headline(changes).startswith("Nothing that worked on ")
    assert changes.compared_with == {"x86-2.15": "x86-2.14", "x86-2.16": "x86-2.15"}
    first = changes.by_build[0]
    assert (first.build, [group.cause for group in first.groups[:2]]) == (
        "x86-2.16",
        [
            "torch 2.16 refuses the legacy container unless weights_only is off",
            "torch 2.16 has no torch.jit.load",
        ],
    )
    assert sum(item.size for item in changes.by_build) == changes.count(ChangeKind.BREAK)


def test_an_upgrade_lists_only_what_worked_before_from_every_writer():
    evidence = shipped_part(["x86-1.3", "x86-1.13", "x86-2.14", "x86-2.16"])
    upgrade = compare_readers(evidence, "2.14", "x86-2.16")
    listed = {row for group in upgrade.groups for row, _ in group.cells}
    assert listed == {
        row
        for row, result in evidence.column("x86-2.14").items()
        if row.writer in evidence.environments
        and result.outcome is Outcome.OK
        and evidence.result(row, "x86-2.16").outcome.fails
    }
    lines = list(upgrade_lines(upgrade))
    assert "refuses the legacy container" in lines[2]
    assert "has no torch.jit.load" in lines[3]
    assert ": 0 of " in next(upgrade_lines(compare_readers(evidence, "x86-2.14", "x86-2.14+trusted")))


def test_an_upgrade_counts_wrong_values_what_trust_repairs_and_what_the_old_reader_never_read():
    cells = {
        ("x86-1.6", "tensor", "zip", "x86-2.13"): ERROR,
        ("x86-1.6", "module", "zip", "x86-2.13"): Result(Outcome.WRONG, "differs"),
        ("x86-1.6", "module", "zip", "x86-2.13+trusted"): Result(Outcome.WRONG, "differs"),
        ("x86-2.13", "module", "zip", "x86-1.6"): None,
        ("x86-2.13", "module", "zip", "x86-2.13"): ERROR,
    }
    lines = upgrade_lines(compare_readers(matrix(PAIR, only(cells)), *PAIR))
    assert [line for line in lines if not line.startswith(" ")] == [
        "Files that work on x86-1.6 and fail on x86-2.13: 2 of 7.",
        "Of those, with WRONG VALUES and no error: 1.",
        "Of those, working with weights_only=False, if you trust them: 1.",
        "Failing on x86-2.13, and not measured on x86-1.6: 1 file.",
    ]


def test_the_headline_does_not_hide_a_rewritten_payload_that_now_fails():
    changes = compare(with_cell("ok"), with_cell("error", digest="other"))
    assert "1 cell got worse with a rewritten payload" in headline(changes)
    assert list(other_changes(changes)) == ["Changed otherwise: 1 cell, of tensor."]


def test_lost_cells_are_told_by_writer_and_reader():
    assert list(other_changes(compare(with_cell("ok"), with_cell(None)))) == [
        "No longer measured: 1 cell, written by x86-1.6 and read by x86-2.13."
    ]


def test_a_break_names_the_release_on_which_the_cell_was_measured():
    old = ["x86-1.13", "x86-2.4", "x86-2.13", "x86-2.14", "x86-2.15", "windows-2.4"]
    evidence = shipped_part([*old, "x86-2.16"])
    changes = compare(shipped_part(old), evidence)
    cells = {(*item.row, item.reader): item for item in changes.cells}
    said = baseline_of(cells["windows-2.4", "float32", "legacy", "x86-2.16"], changes)
    assert said == "it works with x86-2.13 in place of x86-2.16"
    for (writer, *file, reader), item in cells.items():
        if item.baseline:
            pair = [name.replace(item.build, item.baseline) for name in (writer, reader)]
            assert evidence.result(Row(pair[0], *file), pair[1]).outcome is Outcome.OK, item
    count = sum(item.baseline == "x86-2.13" for item in changes.cells)
    assert f"and with x86-2.13 ({count} cells)" in title_of(changes.by_build[0], changes)


def test_a_break_is_called_inferred_if_no_earlier_release_read_the_file():
    def result_of(row, reader):
        if row.writer.startswith("x86") and reader.startswith("aarch64"):
            return {("x86-1.6", "aarch64-1.6"): OK, ("x86-1.7", "aarch64-1.7"): ERROR}.get(
                (row.writer, reader)
            )
        return OK

    old = ["x86-1.6", "x86-1.7", "aarch64-1.6"]
    changes = compare(matrix(old, result_of), matrix([*old, "aarch64-1.7"], result_of))
    assert {baseline_of(item, changes) for item in changes.cells} == {
        "it is inferred to work with aarch64-1.6 in place of aarch64-1.7"
    }
    assert title_of(changes.by_build[0], changes).endswith("with what is inferred for aarch64-1.6 (4 cells)")


def test_a_new_release_that_read_nothing_is_not_said_to_break_nothing():
    new = matrix([*PAIR, "x86-2.14"], lambda row, reader: None if "2.14" in reader else OK)
    assert list(other_changes(compare(matrix(PAIR), new))) == [
        "Also measured for the first time, and not compared: x86-2.14."
    ]


def test_a_dropped_payload_is_named():
    changes = compare(matrix(PAIR), matrix(PAIR, payloads=["module"]))
    assert list(other_changes(changes)) == ["Not in this run, and so not compared: 1 payload (tensor)."]


def test_an_upgrade_leads_with_wrong_values_and_has_one_line_for_weights_only():
    upgrade = compare_readers(shipped_part(["x86-1.3", "x86-1.6", "x86-1.13", "x86-2.13"]), *PAIR)
    causes = [line for line in upgrade_lines(upgrade) if line.startswith(" ")]
    assert "WRONG VALUES" in causes[0]
    assert sum("weights_only" in line for line in causes) == 1
    assert len(causes) < 6 < len(upgrade.groups)
    sizes = [sum(len(item.cells) for item in groups) for groups in (upgrade.groups, upgrade.folded_groups)]
    assert sizes[0] == sizes[1]
