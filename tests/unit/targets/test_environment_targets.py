import gzip
import json
import os
import sys

import pytest

import xcompat
from support.checkpoints import Made, save_zip
from support.installations import PYTHON, make_environment, write_sources
from xcompat.cli import main
from xcompat.errors import TargetError
from xcompat.targets.environments import parse_environment

LIBRARY = {"lib/__init__.py": "class Thing: pass"}
UV_LOCK = """
version = 1
requires-python = ">=3.10"
[[package]]
name = "torch"
version = "2.4.1+cpu"
[[package]]
name = "numpy"
version = "1.26.4"
[[package]]
name = "Lib"
version = "2.0"
"""
CONDA_LOCK = """
version: 1
package:
- {name: python, version: 3.10.4, platform: linux-ppc64le}
- {name: pytorch, version: 1.13.1, platform: linux-ppc64le}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XCOMPAT_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "file.pt").write_bytes(save_zip(Made("lib.Thing")))
    return tmp_path


def answers(targets, **options):
    (file,) = xcompat.check("file.pt", targets, **options).files
    return {name: str(verdict.verdict) for name, verdict in file.targets.items()}


@pytest.mark.parametrize("text", ["env:my env", "ENV:my env/", f"env:my env/{PYTHON}", "env:my env+trusted"])
def test_an_environment_keeps_the_name_that_was_typed(folder, text):
    make_environment(folder / "my env", LIBRARY, {"numpy": "1.26.4"}, torch="2.4.1+cu121")
    target = parse_environment(text)
    assert (target.version, target.python, target.numpy) == ((2, 4), sys.version_info[:2], (1, 26))
    assert answers(f"x86-2.4, {text}") == {"x86-2.4": "unknown", text: "ok"}


def test_a_pth_file_is_followed_and_the_working_folder_is_not(folder):
    site = make_environment(folder / "venv", {})
    write_sources(folder, LIBRARY)
    assert answers("env:venv") == {"env:venv": "fails"}
    (site / "project.pth").write_text(str(folder))
    assert answers("env:venv") == {"env:venv": "ok"}


def test_a_path_in_the_config_starts_at_its_folder(folder):
    make_environment(folder / "project/venv", LIBRARY)
    (folder / "project/xcompat.toml").write_text('targets = "env:venv"')
    assert list(answers(None, config="project/xcompat.toml").values()) == ["ok"]


@pytest.mark.parametrize("kind", ["finder", "pkgutil"])
def test_the_parts_of_an_editable_namespace_are_found(folder, kind):
    site = make_environment(folder / "venv", {})
    write_sources(folder, {"work/company/lib/__init__.py": "class Thing: pass"})
    if kind == "finder":
        mapping = {"company.lib": str(folder / "work/company/lib")}
        files = {
            "__editable___lib_finder.py": f"MAPPING = {mapping}",
            "lib.pth": "import __editable___lib_finder",
        }
    else:
        extends = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"
        files = {"company/__init__.py": extends, "lib.pth": str(folder / "work")}
    write_sources(site, files)
    assert main(["env", "capture", "venv", "--out", "snapshot"]) == 0
    for name, verdict in {"company.lib.Thing": "ok", "company.lib.Other": "fails"}.items():
        (folder / "file.pt").write_bytes(save_zip(Made(name)))
        assert answers("env:venv,env:snapshot") == {"env:venv": verdict, "env:snapshot": verdict}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_lock_gives_the_versions(folder, ending):
    pytest.importorskip("yaml")
    (folder / "uv.lock").write_bytes(UV_LOCK.replace("\n", ending).encode("utf-8-sig"))
    (folder / "conda-lock.yml").write_bytes(CONDA_LOCK.replace("\n", ending).encode())
    wheels, conda = parse_environment("env:uv.lock"), parse_environment("env:conda-lock.yml")
    assert (wheels.platform, wheels.version, wheels.python, wheels.numpy) == ("x86", (2, 4), (3, 10), (1, 26))
    assert (conda.platform, conda.version, conda.python) == ("ppc64le", (1, 13), (3, 10))
    assert answers("env:conda-lock.yml") == {"env:conda-lock.yml": "unknown"}


def test_a_snapshot_is_repeatable_and_says_what_it_left_out(folder):
    make_environment(folder / "venv", {**LIBRARY, "other.py": ""})
    for name, options in {"one": [], "two": [], "part": ["--packages", "other"]}.items():
        assert main(["env", "capture", "venv", "--out", name, *options]) == 0
    assert (folder / "one").read_bytes() == (folder / "two").read_bytes()
    os.rename("venv", "gone")
    assert answers("env:one,env:part") == {"env:one": "ok", "env:part": "unknown"}


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("env:nowhere", "there is no environment or file 'nowhere'"),
        ("env:toy", "toy is not an environment"),
        ("env:file.pt", "file.pt is not an environment"),
        ("env:bare", "env:bare has no torch"),
        ("env:bare[cpu]", "has no extras to choose from"),
        ("env:cut", "cut is not a whole snapshot"),
        ("env:future", "is in format 2, and xcompat reads 1"),
        ("docker:trainer", "needs Docker, which is not installed"),
    ],
)
def test_what_is_no_environment_gets_one_message(folder, monkeypatch, target, message):
    make_environment(folder / "bare", {}, torch=None)
    (folder / "toy").mkdir()
    future = gzip.compress(json.dumps({"format": "xcompat-snapshot", "version": 2}).encode())
    (folder / "future").write_bytes(future)
    (folder / "cut").write_bytes(future[:20])
    monkeypatch.setenv("PATH", "")
    with pytest.raises(TargetError, match=message):
        answers(target)
