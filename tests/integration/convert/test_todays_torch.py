"""Real torch 2.16, whose plain torch.load refuses legacy files, and which has no torch.jit.load."""

import json

import pytest

from support.lab import xcompat
from support.real_torch import ask
from xcompat.config import Config
from xcompat.lab.environments import load_catalog
from xcompat.lab.environments.conda.new_release import new_release
from xcompat.targets.names import parse_target

NEW = "x86-2.16"
REFUSAL = """
def refusal(call):
    try:
        call()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
"""


@pytest.fixture(scope="module")
def folder(run_python, tmp_path_factory):
    """Legacy files and a trace that torch 1.3 wrote."""
    made = tmp_path_factory.mktemp("old")
    code = """
        import argparse
        torch.save({"w": torch.tensor([1.5, 2.5])}, "old.pt")
        torch.save(argparse.Namespace(), "object.pt")
        torch.jit.trace(torch.nn.ReLU(), torch.ones(1)).save("traced.pt")
    """
    ask(run_python, "x86-1.3", made, code)
    return made


@pytest.mark.slow
def test_the_verdicts_agree_with_its_cells(environment, tmp_path):
    builds = ("x86-1.3", "x86-2.13", NEW)
    for name in builds:
        environment(name)
    done = xcompat("matrix", "--envs", ",".join(builds), "--out", tmp_path)
    assert "contradicts" not in done.stderr
    found = json.loads(xcompat("agreement", tmp_path, "--rules-only", "--json").stdout)["matrix"]
    assert found["compared"] > 3000
    assert found["counts"]["unknown"] < 0.02 * found["compared"]


def test_load_reads_a_legacy_file_and_torch_still_restricts_it(run_python, folder):
    code = f"""{REFUSAL}
answer["plain"] = refusal(lambda: torch.load("old.pt"))
answer["ours"] = xcompat.load("old.pt")["w"].tolist()
answer["object"] = refusal(lambda: xcompat.load("object.pt"))
answer["traced"] = refusal(lambda: torch.jit.load("traced.pt"))
"""
    answer = ask(run_python, NEW, folder, code)
    assert answer["ours"] == [1.5, 2.5]
    assert "argparse.Namespace" in answer["object"]
    assert "xcompat convert" in xcompat("explain", "-", input=answer["plain"]).stdout
    assert "no-torchscript" in xcompat("explain", "-", input=answer["traced"]).stdout


def test_convert_makes_a_legacy_file_plainly_readable(run_python, folder):
    xcompat("convert", "old.pt", "new.pt", "--targets", NEW, cwd=folder)
    assert ask(run_python, NEW, folder, "answer['w'] = torch.load('new.pt')['w'].tolist()") == {
        "w": [1.5, 2.5]
    }


def test_save_says_what_a_plain_load_here_cannot_read(run_python, folder):
    code = f"""{REFUSAL}
for name, targets in (("both", "x86-1.3,{NEW}"), ("trusted", "x86-1.3,{NEW}+trusted"), ("old", "x86-1.3")):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        xcompat.save({{"w": torch.ones(2)}}, name, targets=targets)
    answer[name] = [" ".join(str(item.message) for item in caught), refusal(lambda: torch.load(name)) is None]
"""
    answer = ask(run_python, NEW, folder, code)
    assert f"--targets x86-1.3,{NEW}+trusted" in answer["both"][0]
    assert f"one file for --targets x86-1.3 and one for --targets {NEW}" in answer["both"][0]
    assert answer["both"][1]
    assert answer["trusted"] == ["", False]
    assert "xcompat.load" in answer["old"][0]


def test_a_release_that_the_catalog_lacks_is_locked_from_its_name(tmp_path, monkeypatch):
    monkeypatch.setenv("XCOMPAT_CACHE_DIR", str(tmp_path))
    older = [item.entry for item in load_catalog(Config()).select("x86<2.16")]
    release = new_release(parse_target(NEW), older)
    release.lock()
    versions = {package.name: package.version for package in release.locked.packages}
    assert versions["torch"].startswith("2.16.")
    assert release.lock_state() == "current"
    assert "://" not in release.lock_path.read_text()
