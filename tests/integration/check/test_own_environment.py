"""A virtual environment on a real torch, in which the user's package changes after a model was saved."""

import json
import subprocess
import textwrap
from pathlib import Path

import pytest

import xcompat as package
from support.lab import xcompat

TARGET = "env:venv"
LAYERS = """
import torch

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)
"""
SCALED = LAYERS.replace("2, 2)", "2, 2)\n        self.scale = 2").replace("(x)\n", "(x) * self.scale\n")
SAVE = """
import mine.layers, xcompat
xcompat.save(mine.layers.Net(), "model.pt", targets="local", strict=True)
"""


class Project:
    def __init__(self, folder, site):
        self.folder, self.site = folder, site

    def install(self, version, **modules):
        for old in (*self.site.glob("mine/*.py"), *self.site.glob("mine-*")):
            old.unlink()
        (self.site / "mine").mkdir(exist_ok=True)
        (self.site / f"mine-{version}.egg-info").touch()
        for name, source in {"__init__": f"__version__ = {version!r}", **modules}.items():
            (self.site / f"mine/{name}.py").write_text(source)

    def python(self, code):
        subprocess.run(["venv/bin/python", "-B", "-c", textwrap.dedent(code)], cwd=self.folder, check=True)

    def check(self, *options, file="model.pt", expect):
        done = xcompat("check", file, "--targets", TARGET, "--json", *options, cwd=self.folder, expect=expect)
        reasons = json.loads(done.stdout)["files"][0]["targets"][TARGET]["reasons"]
        return {reason["code"]: f"{reason['message']} {reason['fix']}" for reason in reasons}


@pytest.fixture(params=["x86-1.3", "x86-1.13"])
def project(request, run_python, tmp_path):
    python = run_python(request.param, "import sys; print(sys.executable)").strip()
    venv = tmp_path / "venv"
    subprocess.run([python, "-m", "venv", "--system-site-packages", "--without-pip", venv], check=True)
    project = Project(tmp_path, next(venv.glob("lib/*/site-packages")))
    (project.site / "xcompat").symlink_to(Path(package.__file__).parent)
    project.install("1.0", layers=LAYERS)
    project.python(SAVE)
    (tmp_path / "smoke.py").write_text("import torch\ndef run(model): model(torch.ones(2))")
    return project


def test_a_new_attribute_is_likely_to_break_and_the_smoke_function_shows_that_it_does(project):
    assert set(project.check("--smoke", "smoke:run", expect=0)) == {"verified"}
    project.install("2.0", layers=SCALED)
    assert "install mine==1.0" in project.check(expect=3)["missing-attribute"]
    assert set(project.check("--verify", expect=3)) == {"missing-attribute", "verified"}
    assert "no attribute 'scale'" in project.check("--smoke", "smoke:run", expect=1)["load-failed"]


def test_a_moved_class_fails_and_convert_renames_it(project):
    project.install("2.0", blocks=LAYERS)
    assert set(project.check("--verify", expect=1)) == {"missing-global", "load-failed"}
    xcompat("convert", "model.pt", "moved.pt", "--targets", TARGET, cwd=project.folder)
    project.check("--smoke", "smoke:run", file="moved.pt", expect=0)


def test_a_load_settles_a_name_that_the_source_does_not_show(project):
    project.install("2.0", blocks=LAYERS, layers="def __getattr__(name): return getattr(object, name)")
    assert set(project.check(expect=3)) == {"unknown-global"}
    assert "load-failed" in project.check("--verify", expect=1)
    lazy = "import mine.blocks\ndef __getattr__(name): return getattr(mine.blocks, name)"
    project.install("2.0", blocks=LAYERS, layers=lazy)
    project.check("--verify", expect=0)


def test_a_smoke_function_that_is_not_there_is_wrong_use(project):
    words = ("check", "model.pt", "--targets", TARGET, "--smoke", "smoke:absent")
    assert "cannot import smoke:absent" in xcompat(*words, cwd=project.folder, expect=2).stderr
