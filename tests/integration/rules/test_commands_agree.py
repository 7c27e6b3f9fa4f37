"""check, inspect, convert, recommend and explain never disagree about a file."""

import contextlib
import csv
import shutil

import pytest

from support.checkpoints import public
from support.commands_agree import assert_explain_agrees, assert_inspect_and_convert_agree
from xcompat import check, recommend
from xcompat.config import Config
from xcompat.evidence.schema import Outcome, Row
from xcompat.lab.matrix.run import MatrixRun, Request

WRITER = "x86-2.13"
TARGETS = ["ppc64le-1.3,x86-1.6", "x86-1.13,x86-2.16"]
PAYLOADS = "xcompat_payloads"
SUFFIXES = {"safetensors": ".safetensors", "pt2": ".pt2"}


@pytest.fixture(scope="module")
def saved(measured):
    """The bytes of each single file that the writer saved, by payload and setting."""
    run = MatrixRun(Request(Config(), [WRITER], reads=False, builds_here=False))
    with contextlib.closing(run.store):
        rows = {row: file for row, file in run.files.items() if file.file and row.setting != "distributed"}
        return {(row.payload, row.setting): file.data for row, file in rows.items()}


@pytest.fixture
def path_of(saved, tmp_path):
    def write(payload, setting):
        path = tmp_path / f"{payload}-{setting}{SUFFIXES.get(setting, '.pt')}"
        path.write_bytes(saved[payload, setting])
        return path

    return write


@pytest.mark.parametrize("targets", TARGETS)
def test_inspect_and_convert_on_every_payload(saved, path_of, targets):
    files = {payload: "zip" if (payload, "zip") in saved else setting for payload, setting in saved}
    paths = [path_of(*file) for file in files.items()]
    assert sum(assert_inspect_and_convert_agree(path, targets, provides=PAYLOADS) for path in paths) > 40


@pytest.mark.parametrize("targets", TARGETS)
def test_inspect_and_convert_on_other_peoples_files(targets, tmp_path):
    paths = [tmp_path / shutil.copy(path, tmp_path) for path in sorted(public().iterdir())]
    assert sum(assert_inspect_and_convert_agree(path, targets) for path in paths) > 5


@pytest.mark.parametrize("targets", ["x86-1.3,x86-1.6", "x86-1.13,x86-2.13"])
def test_recommend_on_every_payload(measured, saved, path_of, targets):
    advice = recommend(targets, writer=WRITER)
    setting = "zip" if advice.save_kwargs.get("_use_new_zipfile_serialization", True) else "legacy"
    losses = {loss.payload.name: loss.outcome for loss in advice.losses if loss.setting == setting}
    payloads = [payload for payload, own in saved if own == setting]
    for payload in payloads:
        verdict = check(path_of(payload, setting), targets, provides=PAYLOADS).verdict
        # What the writer left out of the file is a loss that `check` cannot see.
        is_in_file = measured.result(Row(WRITER, payload, setting), f"{WRITER}+trusted").outcome is Outcome.OK
        if payload not in losses:
            assert verdict != "fails", payload
        elif is_in_file and losses[payload].fails:
            assert verdict != "ok", payload
    assert 10 < len(losses) < len(payloads)


def test_explain_on_every_payload(measured, saved, path_of):
    compared = 0
    for payload, setting in saved:
        results = {name: measured.result(Row(WRITER, payload, setting), name) for name in measured.readers}
        errors = {name: item.message for name, item in results.items() if item.outcome is Outcome.ERROR}
        if errors:
            names = [name + "+lite" * measured.settings[setting].is_lite for name in errors]
            (file,) = check(path_of(payload, setting), names, provides=PAYLOADS).files
            for name, error in zip(names, errors.values()):
                assert_explain_agrees(error, file.targets[name])
                compared += 1
    assert compared > 500


def test_explain_on_other_peoples_files():
    with open(public("OUTCOMES.csv"), newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["loads"] == "no" and row["error"] != "crash"]
    for row in rows:
        (file,) = check(public(row["file"]), row["target"]).files
        assert_explain_agrees(row["error"], file.targets[row["target"]])
    assert len(rows) > 100
