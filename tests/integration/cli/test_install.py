"""xcompat as users get it: from a wheel, an sdist, a git URL or the zipapp, away from the checkout."""

import base64
import gzip
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.checkpoints import put, zip_file
from support.lab import ROOT, outcomes
from support.servers import program
from xcompat.evidence import load_evidence
from xcompat.targets.names import minor_version

OLDEST = "x86-1.3"
FOREIGN = "ppc64le-1.13"
ENV = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
WITH_TORCH = """
import json, os, sys, torch, xcompat
os.chdir(sys.argv[1])
state = {"weight": torch.tensor([[1.5, -2.0], [0.25, 8.0]]).t()}
xcompat.save(state, "saved.pt", targets="local,x86-1.3")
xcompat.convert("model.pt", "converted.pt", "local")
loaded = [torch.load("saved.pt"), xcompat.load("saved.pt")]
loaded += [torch.load("converted.pt"), xcompat.load("model.pt")]
print(json.dumps({
    "home": xcompat.__file__,
    "values": [[round(value, 2) for value in each["weight"].flatten().tolist()] for each in loaded],
    "verdict": str(xcompat.check("saved.pt").verdict),
    "advice": xcompat.recommend("ppc64le-1.3,x86-1.6", writer="x86-2.13").save_kwargs,
}))
"""


def run(*command, expect=0, env=ENV, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """What `pip install` is given. The wheel and the repository are made from the sdist."""
    folder = tmp_path_factory.mktemp("sources")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    top = folder / sdist.name.removesuffix(".tar.gz")
    run("tar", "-xf", sdist, cwd=folder)
    (top / "PKG-INFO").unlink()
    git = (program("git"), "-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in ("init", "add --all", "commit --no-gpg-sign --message=all"):
        run(*git, *step.split(), cwd=top)
    return {"wheel": wheel, "sdist": sdist, "git": f"git+file://localhost{top}"}


@pytest.fixture(scope="module")
def python_of(run_python):
    return lambda name: run_python(name, "import sys; print(sys.executable)").strip()


@pytest.fixture(scope="module")
def newest_python(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("newest") / "python"
    run(sys.executable, ROOT / "tests/support/newest_python.py", prefix, env=os.environ)
    assert minor_version(run(prefix / "bin/python", "--version").split()[1]) >= (3, 14)
    return prefix / "bin/python"


@pytest.fixture(scope="module")
def zipapp(sources, newest_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zipapp")
    run(installed(newest_python, sources["wheel"], folder) / "xcompat", "zipapp", cwd=folder)
    return folder / "xcompat.pyz"


@pytest.fixture
def work(tmp_path):
    """Python 3.7 needs tomli for the config."""
    put(tmp_path / "work", {"model.pt": zip_file(), "xcompat.toml": b'targets = ["ppc64le-1.3", "x86-1.6"]'})
    return tmp_path / "work"


def installed(python, source, folder):
    """The `bin` of a new virtual environment that sees the pip and the torch of `python`."""
    run(python, "-m", "venv", "--without-pip", "--system-site-packages", folder / "venv")
    run(folder / "venv/bin/python", "-m", "pip", "install", source, cwd=folder)
    return folder / "venv/bin"


def assert_commands_work(work, *xcompat, env=ENV):
    here = {"cwd": work, "env": env}
    assert load_evidence().date in run(*xcompat, "--version", **here)
    assert "zip-container" in run(*xcompat, "check", "model.pt", expect=1, **here)
    run(*xcompat, "convert", "model.pt", "portable.pt", **here)
    assert "ok on x86-1.6 (measured)" in run(*xcompat, "check", "portable.pt", **here)
    assert "serialization=False" in run(*xcompat, "recommend", "--from", "x86-2.13", **here)
    assert "`lab` extra" in run(*xcompat, "matrix", expect=2, **here)


def assert_library_works(output, home):
    answer = json.loads(output.splitlines()[-1])
    assert Path(answer.pop("home")).is_relative_to(home)
    assert answer == {
        "values": [[1.5, 0.25, -2.0, 8.0]] * 2 + [[0.1, -0.7, 1.3, 2.9]] * 2,
        "verdict": "ok",
        "advice": {"_use_new_zipfile_serialization": False},
    }


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_on_the_oldest_python_beside_torch(sources, python_of, tmp_path, work, source):
    programs = installed(python_of(OLDEST), sources[source], tmp_path)
    assert run(programs / "python", "--version").startswith("Python 3.7.")
    assert_commands_work(work, programs / "xcompat")
    assert_library_works(run(programs / "python", "-c", WITH_TORCH, work, cwd=work), programs.parent)


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_on_the_newest_python(sources, newest_python, tmp_path, work, source):
    programs = installed(newest_python, sources[source], tmp_path)
    assert_commands_work(work, programs / "xcompat", env={**ENV, "PYTHONWARNINGS": "error"})


@pytest.mark.slow
def test_beside_the_torch_with_the_newest_python(sources, python_of, tmp_path, work):
    builds = [item for item in load_evidence().environments.values() if item.name.startswith("x86-")]
    newest = max((item for item in builds if item.measured), key=lambda item: minor_version(item.python))
    programs = installed(python_of(newest.name), sources["wheel"], tmp_path)
    assert_library_works(run(programs / "python", "-c", WITH_TORCH, work, cwd=work), programs.parent)


@pytest.mark.slow
def test_on_ppc64le(sources, environment, tmp_path, work):
    """This machine's pip installs: without binfmt, one under QEMU cannot start a build backend."""
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--target", site, sources["wheel"])
    python = environment(FOREIGN).runner().command([], {"PYTHONPATH": str(site)})
    assert_commands_work(work, *python.argv, site / "bin/xcompat", env=python.env)
    assert_library_works(run(*python.argv, "-c", WITH_TORCH, work, cwd=work, env=python.env), site)


def test_the_lab_extra_runs_the_matrix(sources, environment, tmp_path, work):
    environment(OLDEST), environment("x86-1.6")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python")
    run(*pip, "install", "--no-compile", f"{sources['wheel']}[lab]")
    small = ("--envs", "x86-1.3,x86-1.6", "--payloads", "state_dict", "--no-profiles", "--results", tmp_path)
    run(tmp_path / "venv/bin/xcompat", "matrix", *small, cwd=work)
    cells = outcomes(work / "xcompat-out")
    assert [cells["x86-1.6", "state_dict", name, OLDEST] for name in ("zip", "legacy")] == ["error", "ok"]
    packed = (work / "xcompat-out/index.html").read_text().partition('id="data">')[2].partition("<")[0]
    assert b"x86-1.6" in gzip.decompress(base64.b64decode(packed))


def test_the_zipapp_on_a_bare_oldest_python(zipapp, python_of, work):
    assert_commands_work(work, python_of(OLDEST), "-IS", zipapp)


def test_the_zipapp_as_a_program(zipapp, newest_python, work):
    env = {**ENV, "PATH": f"{newest_python.parent}:{ENV['PATH']}"}
    assert_commands_work(work, zipapp, env=env)
    assert "the zipapp leaves out" in run(zipapp, "check", ".", "--verify", expect=2, cwd=work, env=env)
    assert "a zipapp already" in run(zipapp, "zipapp", expect=2, cwd=work, env=env)


@pytest.mark.parametrize("name", [OLDEST, pytest.param(FOREIGN, marks=pytest.mark.slow)])
def test_the_zipapp_beside_torch(zipapp, environment, work, name):
    python = environment(name).runner().command([], {"PYTHONPATH": str(zipapp)})
    assert_library_works(run(*python.argv, "-c", WITH_TORCH, work, cwd=work, env=python.env), zipapp)
    assert "ok on x86-1.6" in run(*python.argv, zipapp, "check", "saved.pt", cwd=work, env=python.env)


def test_the_zipapp_has_its_licences_and_the_same_bytes_from_anywhere(zipapp, tmp_path):
    run(sys.executable, "-m", "xcompat", "zipapp", tmp_path / "again.pyz", env=os.environ)
    assert (tmp_path / "again.pyz").read_bytes() == zipapp.read_bytes()
    with zipfile.ZipFile(zipapp) as archive:
        assert archive.read("xcompat/LICENSE") == (ROOT / "LICENSE").read_bytes()
        assert b"Taneli Hukkinen" in archive.read("xcompat/_tomli/LICENSE")
