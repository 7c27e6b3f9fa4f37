import json
import os
from pathlib import Path

import pytest

from support.matrices import HOSTILE, OK, environment, matrix, only
from xcompat.cli import main
from xcompat.evidence.schema import Outcome, Result
from xcompat.evidence.storage import read_evidence, write_evidence

PAIR = ["x86-1.3", "x86-1.6"]
CELL = ("x86-1.6", "tensor", "zip", "x86-1.3")
BROKEN = only({CELL: Result(Outcome.ERROR, HOSTILE)})


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(name, result_of=lambda row, reader: OK, date="2026-01-02"):
    write_evidence(matrix([environment(item, date=date) for item in PAIR], result_of), Path(name, "evidence"))
    return name


def shard(reader):
    return stored(reader, lambda row, other: BROKEN(row, other) if other == reader else None)


def test_merged_shards_equal_one_run():
    assert main(["report", *map(shard, PAIR), "--format", "evidence", "--out", "out"]) == 0
    assert list(read_evidence("out").cells()) == list(read_evidence(stored("whole", BROKEN)).cells())


def test_a_missing_shard_is_unmeasured_and_fails_the_comparison(capsys):
    assert main(["report", shard("x86-1.6"), "--against", stored("old"), "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    assert answer["outcomes"]["unmeasured"] == 8
    assert list(answer["changes"]["missing"]) == ["x86-1.3"]


def test_a_conflict_is_reported_and_the_worse_outcome_kept(capsys):
    assert main(["report", stored("a"), stored("b", BROKEN), "--json"]) == 0
    (conflict,) = json.loads(capsys.readouterr().out)["conflicts"]
    assert list(conflict.values()) == [*CELL, "error", "ok"]


def test_a_regression_exits_1_and_the_report_is_still_written(capsys):
    words = ["report", stored("new", BROKEN), "--against", stored("old"), "--format", "html,md,csv,junit,svg"]
    assert main(words) == 1
    out = capsys.readouterr().out
    assert "1 cell regressed" in out
    assert "\x1b" not in out
    assert len(list(Path("xcompat-report").iterdir())) == 7
    assert "1 cell regressed" in Path("xcompat-report/summary.md").read_text(encoding="utf-8")


def test_one_format_goes_to_stdout_alone(capsys):
    assert main(["report", stored("new", BROKEN), "--against", stored("old"), "--format", "CSV"]) == 1
    out, err = capsys.readouterr()
    assert out.startswith("writer,payload,setting,reader,outcome,message\n")
    assert "regressed" in err
    assert "regressed" not in out
    assert not Path("xcompat-report").exists()


def test_history_continues_from_night_to_night_and_counts_a_run_once():
    formats = ["--format", "evidence"]
    main(["report", stored("a", date="2026-01-01"), "--out", "one", *formats])
    for _ in range(2):
        main(["report", stored("b", BROKEN), "--against", "one/evidence", "--out", "two", *formats])
    main(["report", stored("c", date="2026-01-03"), "--against", "two", "--out", "two", *formats])
    runs = json.loads(Path("two/history.json").read_text())["runs"]
    assert [(run["date"][-1], run["regressions"], run["outcomes"]["error"]) for run in runs] == [
        ("1", None, 0),
        ("2", 1, 1),
        ("3", 0, 0),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "is damaged"),
        ('{"format": "xcompat-history", "version": 1, "runs": [3]}', "is damaged"),
        ('{"format": "xcompat-history", "version": 2}', "upgrade xcompat"),
    ],
)
def test_a_history_that_cannot_be_read_is_left_alone(text, message, capsys):
    history = Path(stored("run"), "history.json")
    history.write_text(text)
    assert main(["report", "run", "--out", "run"]) == 2
    assert message in capsys.readouterr().err
    assert history.read_text() == text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent"], "no evidence at absent"),
        (["run", "--against", "absent"], "no evidence at absent"),
        (["run", "--upgrade", "x86-1.3", "x86-9.0"], "nothing is known about x86-9.0"),
        (["run", "--model-folders", "absent"], "cannot read absent"),
        (["run", "--format", "htlm"], "did you mean html?"),
        (["run", "--out", "run/evidence/index.json"], "cannot write"),
    ],
)
def test_wrong_use(words, message, capsys):
    stored("run")
    assert main(["report", *words]) == 2
    assert message in capsys.readouterr().err


def test_a_report_goes_through_a_link_and_into_a_pipe():
    link, pipe = Path("out/matrix.csv"), Path("out/junit.xml")
    link.parent.mkdir()
    link.symlink_to("../real.csv")
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert main(["report", stored("run"), "--format", "csv,junit", "--out", "out"]) == 0
        assert b"<testsuite" in reader.read()
    assert (link.is_symlink(), pipe.is_fifo()) == (True, True)
    assert "x86-1.6" in Path("real.csv").read_text()


def test_two_nights_in_a_row_with_only_the_folder_of_the_report():
    assert main(["report", stored("first", date="2026-01-01"), "--out", "site"]) == 0
    second = stored("second", BROKEN, date="2026-01-02")
    assert main(["report", second, "--out", "alone"]) == 0
    assert (
        main(["report", second, "--against", "site", "--history", "alone/history.json", "--out", "site"]) == 1
    )
    runs = json.loads(Path("site/history.json").read_text())["runs"]
    assert [run["regressions"] for run in runs] == [None, 1]
    assert main(["report", second, "--against", "site"]) == 0


def test_history_includes_the_run_that_it_was_compared_with():
    main(["report", stored("new", BROKEN), "--against", stored("old", date="2026-01-01"), "--out", "site"])
    runs = json.loads(Path("site/history.json").read_text())["runs"]
    assert [(run["date"], run["regressions"]) for run in runs] == [("2026-01-01", None), ("2026-01-02", 1)]


def test_the_upgrade_question(capsys):
    assert main(["report", stored("run", BROKEN), "--upgrade", "x86-1.6", "x86-1.3"]) == 0
    assert capsys.readouterr().out.startswith("Files that work on x86-1.6 and fail on x86-1.3: 1 of 8.\n")
    assert main(["report", "run", "--upgrade", "x86-1.6", "x86-1.3", "--json"]) == 0
    (cause,) = json.loads(capsys.readouterr().out)["stops_loading"]
    assert [list(file.values()) for file in cause["files"]] == [list(CELL[:3])]


def test_runs_with_no_cell_in_common_are_not_a_pass(capsys):
    write_evidence(matrix(PAIR, payloads=["mine"]), Path("old"))
    assert main(["report", stored("new"), "--against", "old", "--format", "md", "--out", "site"]) == 3
    for text in (capsys.readouterr().out, Path("site/summary.md").read_text(encoding="utf-8")):
        assert "Nothing was compared" in text
        assert "fails now" not in text
    assert [run["regressions"] for run in json.loads(Path("site/history.json").read_text())["runs"]] == [
        None
    ] * 2


def test_a_recovery_on_the_same_day_comes_last_in_the_history():
    good, bad, formats = stored("good"), stored("bad", BROKEN), ["--format", "md"]
    main(["report", bad, "--out", "one", *formats])
    main(["report", bad, "--against", good, "--out", "one", *formats])
    for _ in range(2):
        main(["report", good, "--against", "one", "--out", "two", *formats])
    runs = json.loads(Path("two/history.json").read_text())["runs"]
    assert [(run["regressions"], run["outcomes"]["error"]) for run in runs] == [(None, 0), (1, 1), (0, 0)]
