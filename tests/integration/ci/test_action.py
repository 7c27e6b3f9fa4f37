"""The GitHub Action's script and the pre-commit hook's command, run as their hosts would run them."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.checkpoints import legacy_file, put, zip_file
from xcompat.cli import main

ROOT = Path(__file__).parents[3]


def run_action(folder, python=sys.executable, **inputs):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    values = {
        f"inputs.{name}": inputs.get(name, item.get("default")) for name, item in action["inputs"].items()
    }
    values.update({"github.action_path": str(ROOT), "steps.python.outputs.python-path": str(python)})
    step = action["runs"]["steps"][-1]
    env = {
        name: re.sub(r"\$\{\{ (\S+) \}\}", lambda m: values[m[1]], text) for name, text in step["env"].items()
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(
        command,
        cwd=folder,
        env={"PATH": os.environ["PATH"], "TMPDIR": str(folder), **env},
        capture_output=True,
        text=True,
    )


@pytest.mark.skipif(sys.version_info < (3, 11), reason="the action runs `python -P`, which came with 3.11")
@pytest.mark.parametrize(
    ("inputs", "code", "said"),
    [
        (
            {"paths": "my dist/*.pt\r\n\n-$(touch x).pt\n", "targets": "x86-1.6\nx86-1.13\n"},
            0,
            "2 files: 2 ok",
        ),
        ({"paths": "my dist", "targets": "x86-1.3", "junit": "a.xml"}, 1, "::error file=my dist/zip.pt,"),
        (
            {"paths": "-$(touch x).pt", "targets": "ppc64le-1.3", "measured-only": "true"},
            3,
            "::warning file=",
        ),
        ({"paths": "my dist", "targets": "x86-9.9", "allow-unknown": "true"}, 0, "1 unknown"),
        ({"paths": "my dist", "targets": "x86-1.6", "measured-only": "yes"}, 2, "true or false"),
    ],
)
def test_the_action(tmp_path, inputs, code, said):
    put(
        tmp_path,
        {"my dist/zip.pt": zip_file(), "-$(touch x).pt": legacy_file(), "json.py": b"raise SystemExit(9)"},
    )
    done = run_action(tmp_path, **inputs)
    assert done.returncode == code, done.stderr
    assert said in done.stdout
    assert not (tmp_path / "x").exists()
    assert (tmp_path / "a.xml").exists() == ("junit" in inputs)


def test_the_action_tells_its_python_where_libpython_is(tmp_path):
    python = tmp_path / "tool cache/bin/python"
    put(
        tmp_path,
        {
            "tool cache/bin/python": b'#!/bin/sh\necho "$LD_LIBRARY_PATH"\n',
            "tool cache/lib/libpython.so": b"",
        },
    )
    python.chmod(0o755)
    folder = run_action(tmp_path, python, paths="model.pt").stdout.strip()
    assert Path(folder).resolve() == (tmp_path / "tool cache/lib").resolve()


@pytest.mark.parametrize(
    ("inputs", "config", "extras"),
    [
        ({"targets": "x86-1.6"}, "", None),
        ({"targets": "x86-1.6\nenv:requirements.txt"}, "", "lab"),
        ({"paths": "hf://owner/repo"}, 'targets = "env:uv.lock"', "lab,remote"),
    ],
)
def test_the_action_installs_what_its_targets_and_paths_need(tmp_path, inputs, config, extras):
    # This Python reads the config, copies itself as a venv's, and prints any other command.
    stand_in = f"""#!/bin/sh
        if [ "$2" = -c ]; then exec {shlex.quote(sys.executable)} "$@"; fi
        if [ "$3" = venv ]; then mkdir "$4/bin" && exec cp "$0" "$4/bin/python"; fi
        echo "$@"
    """
    put(tmp_path, {"python": stand_in.encode(), "xcompat.toml": config.encode()})
    (tmp_path / "python").chmod(0o755)
    *installs, check = run_action(tmp_path, tmp_path / "python", **inputs).stdout.split("-P -m ")[1:]
    assert installs == ([f"pip install --quiet {ROOT}[{extras}]\n"] if extras else [])
    assert check.startswith("xcompat check")


def test_the_hook_checks_checkpoints_and_no_other_file(tmp_path, monkeypatch):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    staged = ["train.py", "font.bin", "a/model.pth.tar", "pytorch_model.bin"]
    chosen = [name for name in staged if re.search(hook["files"], name)]
    assert chosen == staged[2:]
    put(tmp_path, dict.fromkeys(chosen, zip_file()))
    monkeypatch.chdir(tmp_path)
    words = shlex.split(hook["entry"])[1:]
    assert [main([*words, f"--targets={name}", *chosen]) for name in ("x86-1.6", "x86-1.3")] == [0, 1]
