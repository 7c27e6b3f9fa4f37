"""The probe and the runtime on a real torch for Windows, under Wine."""

import contextlib
import re
from pathlib import Path

import pytest

import xcompat as package
from support.lab import missing, outcomes, xcompat
from xcompat.config import Config
from xcompat.lab.environments import load_catalog
from xcompat.lab.inside.probe_client import ProbeClient
from xcompat.lab.probe_source import probe_sources
from xcompat.lab.runners.wine import windows_path

BUILD = "windows-1.13"
PAYLOADS = """
import ctypes, time
from xcompat_probe import payload

class Loads:
    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call

def crash():
    ctypes.PyDLL("ucrtbase").abort()

@payload(settings=["zip"])
def before():
    return 1

@payload(settings=["zip"], opaque=True, use=lambda value: 0)
def crashes():
    return Loads(crash, ())

@payload(settings=["zip"], opaque=True, use=lambda value: 0)
def hangs():
    return Loads(time.sleep, (600,))

@payload(settings=["zip"])
def after():
    return 2
"""
DAMAGING_SECTION = """
import ctypes
from ..forking import Done, each

damage = []

def harm(job):
    damage.append(job)
    return Done("ok")

def suffer(job):
    return ctypes.PyDLL("ucrtbase").abort() if damage else Done("ok")

def measure():
    return [str(result) for work in (harm, suffer) for result in each(work, [0], 60)]
"""
ROUND_TRIP = """
import os, pathlib, sys
sys.path.append(sys.argv[1])
os.chdir(sys.argv[2])
import torch, xcompat
xcompat.save({"w": torch.ones(2), "at": pathlib.Path("runs")}, "out.pt", targets="x86-1.6,local", strict=True)
assert xcompat.load("from-linux.pt")["at"] == pathlib.PurePosixPath("/data")
assert not xcompat.check("from-*.pt", "local").ok
assert xcompat.convert("from-linux.pt", "from-linux.pt", "local").changes
assert torch.load("from-linux.pt")["w"].tolist() == [1, 1]
"""


@pytest.fixture(autouse=True)
def _wine():
    obstacle = load_catalog(Config())[BUILD].obstacle()
    if obstacle:
        missing(obstacle)


def test_a_crash_or_a_hang_costs_one_cell(tmp_path):
    (tmp_path / "mine.py").write_text(PAYLOADS)
    (tmp_path / "xcompat.toml").write_text('payloads = "mine.py"')
    options = ("--payloads", "mine", "--no-profiles", "--cell-timeout", "0.5", "-n", "0", "--results", "kept")
    xcompat("matrix", "--envs", BUILD, *options, "--out", "out", cwd=tmp_path)
    found = {cell[1]: outcome for cell, outcome in outcomes(tmp_path / "out").items()}
    assert found == {"before": "ok", "crashes": "crash", "hangs": "crash", "after": "ok"}


def test_a_job_is_not_blamed_for_damage_that_an_earlier_child_did():
    build = load_catalog(Config())[BUILD]
    build.build()
    sources = {**probe_sources(), "xcompat_probe/profile/damaging.py": DAMAGING_SECTION}
    with contextlib.closing(ProbeClient(build.runner(), sources, "windows")) as probe:
        assert list(probe.ask("profile", 120, section="damaging")) == [["ok", "ok"]]


def test_a_program_is_unknown_on_a_build_that_could_not_export(tmp_path):
    code = "import torch.export as e, torch; e.save(e.export(torch.nn.ReLU(), (torch.ones(2),)), 'm.pt2')"
    xcompat("env", "run", "x86-2.4", "--", "python", "-B", "-c", code, cwd=tmp_path, input="")
    (file,) = package.check(tmp_path / "m.pt2", "windows-2.4").files
    (reason,) = file.targets["windows-2.4"].obstacles
    assert (reason.code, "could not export" in reason.message) == ("unmeasured", True)


def test_paths_cross_both_ways(tmp_path):
    def run(build, code, *words):
        xcompat("env", "run", build, "--", "python", "-B", "-c", code, *words, cwd=tmp_path, input="")

    save = "torch.save({'w': torch.ones(2), 'at': pathlib.Path('/data')}, 'from-linux.pt')"
    run("x86-1.13", f"import pathlib, torch; {save}")
    run(BUILD, ROUND_TRIP, windows_path(Path(package.__file__).parents[1]), windows_path(tmp_path))
    run("x86-1.6", "import torch; assert str(torch.load('out.pt')['at']) == 'runs'")


def test_a_distributed_checkpoint_crosses_both_ways(tmp_path):
    def run(build, code, expect=0):
        start = "import sys, torch, torch.distributed.checkpoint as dcp; sys.stderr = sys.stdout; "
        program = ("python", "-B", "-c", start + "state = {'w': torch.zeros(2)}; " + code)
        return xcompat("env", "run", build, "--", *program, cwd=tmp_path, input="", expect=expect).stdout

    for writer, reader in (("x86-2.4", "windows-2.4"), ("windows-2.4", "x86-2.4")):
        load = "dcp.load(state, checkpoint_id={!r}); assert state['w'].tolist() == [1, 1]".format
        run(writer, f"dcp.save({{'w': torch.ones(2)}}, checkpoint_id={writer!r})")
        assert "cannot instantiate" in run(reader, load(writer), expect=1)
        text = xcompat("check", writer, "--targets", reader, cwd=tmp_path, expect=1).stdout
        (command,) = re.findall(r"fix: xcompat (convert .*)", text)
        xcompat(*command.split(), cwd=tmp_path)
        run(reader, load(f"{writer}-portable"))
