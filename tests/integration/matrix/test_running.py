"""However a run is started, split or cut short, it ends in the same cells."""

import contextlib
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from support import terminals
from support.lab import ROOT, missing, outcomes, xcompat
from xcompat.evidence.storage import read_evidence

ENVS = ("--envs", "x86-1.3,x86-1.6")
SOME = ("--payloads", "state_dicts,sparse_coo,multi_step_lr,batch_norm", "--no-profiles")


def matrix(folder, *arguments, **options):
    return xcompat("matrix", *arguments, "--results", folder / "results", "--out", folder / "out", **options)


@pytest.fixture(scope="module")
def whole(environment, tmp_path_factory):
    environment("x86-1.3"), environment("x86-1.6")
    folder = tmp_path_factory.mktemp("whole")
    assert "legacy container" in matrix(folder, *ENVS, *SOME).stdout
    assert {"ok", "error", "wrong", "flaky", "unusable", "unwritable"} == set(
        outcomes(folder / "out").values()
    )
    return folder


@pytest.fixture
def private_mounts():
    command = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run(["sh", "-c", shlex.join([*command, "true"])], capture_output=True).returncode:
        missing("unshare cannot make a mount namespace here")
    return command


def test_an_unchanged_run_measures_nothing(whole):
    before = (whole / "out/evidence/index.json").read_bytes()
    done = matrix(whole, *ENVS, *SOME)
    assert "reading" not in done.stderr
    assert "writing" not in done.stderr
    assert (whole / "out/evidence/index.json").read_bytes() == before


@pytest.mark.parametrize("workers", [["-n", "auto"], []])
def test_pytest_runs_the_same_cells(whole, tmp_path, workers):
    places = [f"--results={tmp_path}/results", f"--out={tmp_path}/out"]
    command = [sys.executable, "-m", "pytest", "matrix/", *workers, *ENVS, *SOME, *places]
    for _ in ("cold", "cached"):
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "legacy container" in done.stdout
        assert outcomes(tmp_path / "out") == outcomes(whole / "out")


def test_shards_merge_into_the_whole(whole, tmp_path):
    shards = [tmp_path / "1", tmp_path / "2"]
    for shard in shards:
        matrix(shard, *ENVS, *SOME, "--shard", f"{shard.name}/2")
    first = outcomes(shards[0] / "out")
    assert {outcome for cell, outcome in first.items() if cell[3] == "x86-1.6"} == {"unmeasured"}
    xcompat("report", *(shard / "out" for shard in shards), "--format=evidence", "--out", tmp_path / "merged")
    assert outcomes(tmp_path / "merged") == outcomes(whole / "out")


def test_machines_exchange_their_files(whole, tmp_path):
    names = ("x86-1.3", "x86-1.6")
    for name in names:
        matrix(tmp_path / name, "--envs", name, *SOME, "--phase", "write", "--files", tmp_path / "files")
    for name in names:
        matrix(tmp_path / name, "--envs", name, *SOME, "--phase", "read", "--files", tmp_path / "files")
    xcompat(
        "report",
        *(tmp_path / name / "out" for name in names),
        "--format=evidence",
        "--out",
        tmp_path / "merged",
    )
    assert outcomes(tmp_path / "merged") == outcomes(whole / "out")


def test_remote_workers_need_no_shared_folder(whole, tmp_path, private_mounts):
    controller = tmp_path / "controller"
    controller.mkdir()
    specs = []
    for name in "ab":
        # Each worker sees an empty folder in place of this whole test's, the other worker's included.
        hide = f'mount -t tmpfs none {tmp_path} && export TMPDIR={tmp_path} && exec {sys.executable} "$@"'
        python = tmp_path / f"python-{name}"
        python.write_text(
            f'#!/bin/sh\ncd /\nexec {shlex.join([*private_mounts, "sh", "-c", hide, "sh"])} "$@"\n'
        )
        python.chmod(0o755)
        specs += ["--tx", f"popen//python={python}//chdir={tmp_path / name}"]
    matrix(controller, *ENVS, *SOME, *specs, cwd=controller)
    assert not (tmp_path / "a").exists()
    assert outcomes(controller / "out") == outcomes(whole / "out")


def test_a_worker_that_cannot_start_gets_one_message(whole, tmp_path):
    done = matrix(tmp_path, *ENVS, *SOME, "--tx", "popen//python=/bin/false", expect=3)
    assert "the workers did not finish" in done.stderr


def cells_in(results):
    with contextlib.suppress(sqlite3.Error), contextlib.closing(
        sqlite3.connect(results / "results-1.sqlite")
    ) as db:
        return db.execute("SELECT count(*) FROM reads").fetchone()[0]
    return 0


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes(measured, tmp_path, stop):
    arguments = [*ENVS, "--no-profiles", "-n", "1"]
    places = ["--results", tmp_path / "results", "--out", tmp_path / "out"]
    process = terminals.start("matrix", *arguments, *places)
    while not cells_in(tmp_path / "results") and process.poll() is None:
        time.sleep(0.05)
    os.killpg(process.pid, stop)
    errors = process.communicate()[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert stop == signal.SIGKILL or "Traceback" not in errors
    kept = cells_in(tmp_path / "results")
    resumed = matrix(tmp_path, *arguments).stderr
    left = cells_in(tmp_path / "results") - kept
    assert kept > 0
    assert "writing" not in resumed
    assert f"reading: {left} of {left}," in resumed
    found = outcomes(tmp_path / "out")
    working = {cell[:4] for cell in measured.cells() if cell.outcome.value == "ok"}
    assert {cell for cell in found if found[cell] == "ok"} == working & set(found)
    assert "unmeasured" not in found.values()


@pytest.mark.parametrize("full", ["results", "out"])
def test_a_full_disk_gets_one_message_and_loses_nothing(whole, tmp_path, private_mounts, full):
    (tmp_path / full).mkdir()
    small = f'mount -t tmpfs -o size=24k none {tmp_path / full} && exec "$@"'
    done = matrix(tmp_path, *ENVS, *SOME, prefix=[*private_mounts, "sh", "-c", small, "sh"], expect=2)
    assert "disk is full" in done.stderr
    again = matrix(tmp_path, *ENVS, *SOME)
    assert full == "results" or "reading" not in again.stderr
    assert outcomes(tmp_path / "out") == outcomes(whole / "out")


def test_a_bundle_turns_a_far_machine_into_cells(whole, tmp_path, run_python):
    results = ("--results", tmp_path / "results")
    xcompat("bundle", tmp_path / "lab.pyz", "--envs", "x86-1.6", *SOME[:2], *results)
    run = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, '-I', *sys.argv[1:]]))"
    assert "xcompat matrix --files" in run_python("x86-1.3", run, tmp_path / "lab.pyz", "--out", tmp_path)
    matrix(tmp_path, "--envs", "x86-1.6", *SOME, "--files", tmp_path / "x86-1.3.xcompat.gz")
    assert outcomes(tmp_path / "out") == outcomes(whole / "out")
    evidence = read_evidence(tmp_path / "out")
    assert evidence.environments["x86-1.3"].runner == "bundle"
    assert evidence.profile("x86-1.3", "census")
