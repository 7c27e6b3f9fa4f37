"""The reported cases that need torch 2.4, or a package that the builds lack."""

import re
import shlex
import subprocess
import sys

import xcompat
from support import lab
from support.cases import answers, explained, program

OLD, NEW = "x86-2.4", "x86-2.13"


def python(build, folder, *words, packages=()):
    """Run a build's Python, with `packages` installed beside it, and return the last line of its output."""
    run = ("env", "run", build, "--")
    if packages:
        own = lab.xcompat(*run, "python", "-c", "import sys; print(sys.executable)").stdout.strip()
        install = ("pip", "install", "--quiet", "--python", own, "--target", folder / build, *packages)
        subprocess.run([sys.executable, "-m", "uv", *install], check=True)
    done = lab.xcompat(*run, "env", f"PYTHONPATH={folder / build}", "python", *words, cwd=folder)
    return done.stdout.strip()


def test_what_the_older_torch_writes(tmp_path):
    for name, path in (("dcp_folder", "folder"), ("dtensor_state", "state.pt"), ("pt2_export", "model.pt2")):
        python(OLD, tmp_path, "-c", program(name), path)
    assert answers(tmp_path / "folder", [OLD, NEW]) == {OLD: "ok", NEW: "ok"}
    found = answers(tmp_path / "state.pt", ["x86-1.13", OLD, f"{NEW}+trusted"])
    assert list(found.values()) == ["fails dtensor", "ok", "fails dtensor"]
    assert answers(tmp_path / "model.pt2", [OLD, NEW]) == {OLD: "ok", NEW: "fails export-format"}


def test_omegaconf_config(tmp_path):
    python(NEW, tmp_path, "-c", program("omegaconf_config"), "in.pt", packages=["omegaconf"])
    text = str(xcompat.check(tmp_path / "in.pt", NEW, provides="omegaconf"))
    (command,) = re.findall(r"fix: xcompat (convert .*)", text)
    lab.xcompat(*shlex.split(command))
    code = "import torch; print(list(torch.load('in.portable.pt')['state_dict']))"
    assert python(NEW, tmp_path, "-c", code) == "['weight', 'bias']"


def test_pandas_moved_class(tmp_path):
    assert "--rename" in explained("ModuleNotFoundError: No module named 'pandas.core.indexes.numeric'").fix
    python(
        "x86-1.13",
        tmp_path,
        "-c",
        program("pandas_moved_class"),
        "in.pt",
        packages=["pandas==1.5.3", "numpy<2"],
    )
    options = ("--targets", f"{NEW}+trusted", "--provides", "pandas")
    rename = ("--rename", "pandas.core.indexes.numeric.Int64Index=pandas.Index")
    lab.xcompat("convert", "in.pt", "out.pt", *options, *rename, cwd=tmp_path)
    code = "import torch; print(torch.load('out.pt', weights_only=False)['labels'].to_dict())"
    assert python(NEW, tmp_path, "-c", code, packages=["pandas>=2"]) == "{3: 0.5, 7: 1.5}"
