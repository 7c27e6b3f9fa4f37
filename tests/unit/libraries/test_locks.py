"""Locks and requirements files, read with the real uv from an index of toy wheels."""

import os
import sys

import pytest

import xcompat
from support.checkpoints import Made, save_zip
from support.installations import make_wheel, offline_uv, write_sources
from xcompat.errors import TargetError
from xcompat.libraries.uv import uv
from xcompat.targets.environments import parse_environment, parse_environments

THING = "class Thing: pass"
PROJECT = """
[project]
name = "project"
version = "1"
requires-python = ">=3.8"
dependencies = ["lib", "unused; sys_platform == 'win32'"]
optional-dependencies = { old = ["torch==1.13.1"], new = ["torch>=2"] }
[tool.uv]
conflicts = [[{ extra = "old" }, { extra = "new" }]]
workspace = { members = ["lib"] }
sources = { lib = { workspace = true } }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    wheels = offline_uv(tmp_path, monkeypatch)
    for version, python in {"1.13.1": "3.7", "2.4.1": "3.8", "2.13.0": "3.10"}.items():
        make_wheel(wheels, "torch", version, python=f">={python}")
    make_wheel(wheels, "lib", "2.0", {"lib/__init__.py": THING})
    make_wheel(wheels, "unused", "1.0")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file.pt").write_bytes(save_zip(Made("lib.Thing")))
    return tmp_path


def torches(text):
    """Map each target to its torch, and check that its name alone gives the same."""
    found = {str(target): target.installation.facts["torch"] for target in parse_environments(text)}
    assert {name: parse_environment(name).installation.facts["torch"] for name in found} == found
    return found


def verdict(target):
    (file,) = xcompat.check("file.pt", target).files
    return file.targets[target]


def rows(*packages):
    return "".join(
        f"[[package]]\nname = '{name}'\nversion = '{version}'\n{rest}\n" for name, version, rest in packages
    )


def test_every_torch_of_a_uv_lock_is_a_target(folder):
    member = "[project]\nname = 'lib'\nversion = '2.0'\n"
    write_sources(folder, {"pyproject.toml": PROJECT, "lib/pyproject.toml": member, "lib/src/lib.py": ""})
    uv("lock", f"--python={sys.executable}")
    assert torches("env:uv.lock+trusted") == {
        "env:uv.lock[new]+py3.8+trusted": "2.4.1",
        "env:uv.lock[new]+py3.10+trusted": "2.13.0",
        "env:uv.lock[old]+py3.8+trusted": "1.13.1",
    }
    assert torches("env:uv.lock[old]") == {"env:uv.lock[old]": "1.13.1"}
    assert len(xcompat.check("file.pt", "env:uv.lock").files[0].targets) == 3
    assert "unused" not in parse_environment("env:uv.lock[old]").installation.versions
    # The index has a `lib` 2.0 with the class, and the workspace's own has none.
    assert verdict("env:uv.lock[old]").verdict == "fails"
    with pytest.raises(TargetError, match=r"name one: env:uv.lock\[new\]\+py3.8 for torch 2.4"):
        parse_environment("env:uv.lock")
    with pytest.raises(TargetError, match="choose among new, old"):
        parse_environment("env:uv.lock[newest]")
    (folder / ".python-version").write_text("3.12")
    assert torches("env:uv.lock") == {"env:uv.lock[new]": "2.13.0", "env:uv.lock[old]": "1.13.1"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("markers = \"sys_platform == 'darwin'\"", "markers = \"sys_platform == 'linux'\"", {"": "1.3.1"}),
        ("markers = { main = \"os_name == 'nt'\", dev = \"os_name == 'nt'\" }", "", {"": "1.3.1"}),
        (
            "markers = \"python_version >= '3.10'\"",
            "markers = \"python_version < '3.10'\"",
            {"+py3.7": "1.3.1", "+py3.10": "2.13.0"},
        ),
        (
            "markers = \"extra == 'a' and extra != 'b'\"",
            "marker = \"'b' in extras\"",
            {"[torch2.13]+py3.7": "2.13.0", "[torch1.3]+py3.7": "1.3.1"},
        ),
    ],
)
def test_markers_choose_the_torch(folder, first, second, expected):
    text = rows(("torch", "2.13.0", first), ("torch", "1.3.1", second))
    (folder / "poetry.lock").write_text(f"{text}[metadata]\npython-versions = '~3.7 || >=3.9,<3.13'\n")
    assert torches("env:poetry.lock") == {
        f"env:poetry.lock{ending}": torch for ending, torch in expected.items()
    }


@pytest.mark.parametrize(
    "origin",
    [
        "source = { git = 'https://example.invalid/lib?rev=1' }",
        "source = { type = 'git', url = 'https://example.invalid/lib' }",
        "git = 'https://example.invalid/lib'",
        "vcs = { type = 'git', url = 'https://example.invalid/lib' }",
        "source = { url = 'https://example.invalid/lib.tar.gz' }",
        "source = { editable = 'gone' }",
        "source = { type = 'directory', url = 'gone' }",
    ],
)
def test_a_fork_is_not_taken_for_its_namesake_on_the_index(folder, origin):
    (folder / "plain.lock").write_text(rows(("torch", "2.4.1", ""), ("lib", "2.0", "")))
    (folder / "fork.lock").write_text(rows(("torch", "2.4.1", ""), ("lib", "2.0", origin)))
    assert (verdict("env:plain.lock").verdict, verdict("env:fork.lock").verdict) == ("ok", "unknown")


def test_a_library_whose_version_is_open_is_unknown_until_the_python_is_named(folder):
    old, new = (f"resolution-markers = [\"python_full_version {sign} '3.10'\"]" for sign in ("<", ">="))
    text = rows(("torch", "2.4.1", ""), ("lib", "1.0", old), ("lib", "2.0", new))
    (folder / "uv.lock").write_text(f"requires-python = '>=3.9'\n{text}")
    assert "may install lib 1.0 or 2.0" in verdict("env:uv.lock").reasons[0].message
    assert verdict("env:uv.lock+py3.10").verdict == "ok"


@pytest.mark.parametrize(
    "text",
    [
        "[[package]]\nname = 'torch'\nversion = 2.13\n",
        "[[package]]\nversion = '2.13.0'\n",
        "[[package]]\nname = 'torch'\n",
        rows(("torch", "2.13.0", "resolution-markers = ['python_version >>> 3']")),
        rows(("torch", "2.13.0", "source = 3")),
        rows(("torch", "2.13.0", "[metadata]\npython-versions = 'any'")),
        "package:\n- {name: pytorch, version: [1], platform: linux-64}\n",
        "package: 3\n",
    ],
)
def test_a_malformed_lock_gets_one_message(folder, text):
    (folder / "bad.lock").write_text(text)
    with pytest.raises(TargetError, match=r"bad\.lock is not a valid lock file"):
        parse_environment("env:bad.lock")


@pytest.mark.parametrize(
    ("text", "modifier", "platform", "torch"),
    [
        ("lib", "+py3.11", "x86", "2.13.0"),
        ("lib\ntorch", "+py3.7", "x86", "1.13.1"),
        (
            "-f https://download.pytorch.org/whl/torch_stable.html\ntorch==2.4.1+cpu  # small",
            "",
            "x86",
            "2.4.1",
        ),
        ("-r sub/base.txt\r\nlib", "", "x86", "2.4.1"),
        (
            "torch @ https://example.invalid/torch-2.4.1%2Bcu121-cp311-cp311-linux_x86_64.whl",
            "",
            "x86",
            "2.4.1",
        ),
        (
            "https://example.invalid/torch-2.1.0a0+nv-cp38-cp38-linux_aarch64.whl\nlib",
            "",
            "aarch64",
            "2.1.0a0",
        ),
    ],
)
def test_a_requirements_file_gives_its_torch(folder, text, modifier, platform, torch):
    write_sources(folder, {"sub/base.txt": "Torch == 2.4.1+cu121 \\\n  --hash=sha256:00"})
    (folder / "requirements.txt").write_bytes(text.encode("utf-16"))
    target = parse_environment(f"env:requirements.txt{modifier}")
    assert (target.platform, target.installation.facts["torch"]) == (platform, torch)
    assert bool(target.installation.conditions) == (text == "lib")


@pytest.mark.parametrize(("text", "words"), [("lib==9", "does not resolve"), ("# none", "names no packages")])
def test_requirements_that_install_nothing_get_one_message(folder, text, words):
    (folder / "requirements.txt").write_text(text)
    with pytest.raises(TargetError, match=words):
        parse_environment("env:requirements.txt")


def test_a_folder_in_the_requirements_is_read_where_it_lies(folder):
    project = "[project]\nname = 'lib'\nversion = '2.0'\n"
    write_sources(
        folder, {"ours/pyproject.toml": project, "ours/lib.py": "", "requirements.txt": "-e ./ours"}
    )
    assert verdict("env:requirements.txt+trusted").verdict == "fails"


def test_only_the_wheel_that_the_file_names_is_fetched_and_only_once(folder):
    write_sources(folder, {"requirements.txt": "torch<2.5\nlib\nunused\n"})
    assert verdict("env:requirements.txt").verdict == "ok"
    (fetched,) = os.listdir(folder / "cache/wheels")
    (folder / "cache/wheels" / fetched / "lib/__init__.py").write_text("")
    write_sources(folder, {"requirements.txt": "torch<2.5\nlib\n"})
    assert verdict("env:requirements.txt").verdict == "fails"


@pytest.mark.parametrize("path", ["requirements.txt", "uv.lock+trusted", ".venv", "wheels"])
def test_a_path_without_its_prefix_gets_a_suggestion(path):
    with pytest.raises(TargetError) as caught:
        xcompat.check("file.pt", path)
    assert caught.value.fix == f"did you mean env:{path}?"
