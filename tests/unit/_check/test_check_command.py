import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import xcompat
from support.checkpoints import ONNX, VALUES, Made, call, legacy_file, public, put, save_zip, text, zip_file
from support.systems import not_on_windows
from xcompat.cli import main

AWKWARD = "::warning it's <a>,b%\n\x1b[31m.pt"


@pytest.fixture(autouse=True)
def _files(tmp_path):
    files = {
        "zip.pt": zip_file(),
        "legacy.pt": legacy_file(),
        "own.pt": legacy_file(extra=call("my_package", "Thing")),
        "flipped.pt": zip_file().replace(VALUES, b"\0" + VALUES[1:]),
    }
    put(tmp_path, files)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("zip.pt --targets x86-1.6", 0),
        ("zip.pt --targets x86-1.3,x86-1.6", 1),
        ("legacy.pt --targets ppc64le-1.3,x86-1.6", 0),
        ("legacy.pt --targets ppc64le-1.3 --measured-only", 3),
        ("zip.pt --targets ppc64le-1.3 --measured-only", 1),
        ("legacy.pt --targets x86-9.9", 3),
        ("own.pt --targets x86-1.6", 3),
        ("own.pt --targets x86-1.6 --provides my_package", 0),
        ("own.pt --targets x86-1.6 --allow-unknown", 0),
        ("own.pt zip.pt --targets x86-1.3 --allow-unknown", 1),
        ("flipped.pt --targets x86-1.6", 1),
        ("flipped.pt --targets x86-9.9", 1),
        ("flipped.pt --targets x86-1.6 --quick", 0),
        ("zip.pt --targets x86-1.6 --byteorder BIG", 1),
        ("zip.pt", 2),
        ("zip.pt absent.pt --targets x86-1.6", 2),
        ("zip.pt --targets x68-1.6", 2),
    ],
)
def test_exit_codes(words, code):
    assert main(["check", *words.split()]) == code


def test_json_gives_each_target_its_verdict_basis_and_reasons(capsys):
    main(["check", "zip.pt", "--targets", "PPC64EL-1.3.1,x86-1.6,x86-9.9", "--json"])
    answer = json.loads(capsys.readouterr().out)
    (file,) = answer["files"]
    assert (answer["schema"], file["path"], file["checksum"]) == (1, "zip.pt", "verified")
    assert {name: (item["verdict"], item["basis"]) for name, item in file["targets"].items()} == {
        "ppc64le-1.3": ("fails", "inferred"),
        "x86-1.6": ("ok", "measured"),
        "x86-9.9": ("unknown", None),
    }
    reason = file["targets"]["ppc64le-1.3"]["reasons"][0]
    assert reason["code"] == "zip-container"
    assert "legacy" in reason["message"]
    assert "xcompat convert" in reason["fix"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("legacy.pt --targets ppc64le-1.3", "ok on ppc64le-1.3 (inferred from x86-1.3, ppc64le-1.13)"),
        ("legacy.pt --targets x86-1.3", "has no checksum"),
        ("zip.pt --targets x86-1.6 --quick", "CRCs were not verified"),
        ("own.pt --targets x86-1.6", '["extra"]: '),
    ],
)
def test_the_text_says_what_a_verdict_rests_on(words, said, capsys):
    main(["check", *words.split()])
    assert said in capsys.readouterr().out


@not_on_windows("POSIX shell")
def test_the_fix_is_a_command_to_paste():
    Path("zip.pt").rename("-it's mine.pt")
    last = str(xcompat.check("-it's mine.pt", "x86-1.3,x86-1.6")).split("  fix: ")[1].splitlines()[0]
    files = ["./-it's mine.pt", "./-it's mine.portable.pt"]
    assert shlex.split(last) == ["xcompat", "convert", *files, "--targets", "x86-1.3,x86-1.6"]


def test_a_folder_passes_after_the_fix_that_it_was_given():
    Path("dist").mkdir()
    Path("dist/own.pt").write_bytes(save_zip(Made("mine.Net")))
    options = {"provides": "mine", "byteorder": "little"}
    fix = str(xcompat.check("dist", "x86-1.3", **options)).split("fix: ")[1].splitlines()[0]
    assert main(shlex.split(fix.replace(os.sep, "/"))[1:]) == 0
    assert xcompat.check("dist-portable", "x86-1.3", **options).ok
    assert not xcompat.check("dist", "x86-1.3", **options).ok


def test_no_command_is_printed_that_would_be_refused():
    Path("own.pt").write_bytes(save_zip(Made("torch.nn.modules.activation.Mish")))
    text = str(xcompat.check("own.pt", "x86-1.3"))
    assert "convert cannot repair all of own.pt" in text
    assert "--targets" not in text


def test_the_fix_for_what_weights_only_refuses_is_plain():
    Path("own.pt").write_bytes(save_zip(Made("mine.Config", state={"rate": 0.1})))
    text = str(xcompat.check("own.pt", "x86-1.3,x86-2.13", provides="mine"))
    fix = next(line.split("fix: ")[1] for line in text.splitlines() if "fix: xcompat convert" in line)
    assert (fix.split()[-1], main(shlex.split(fix.replace(os.sep, "/"))[1:])) == ("--plain", 0)


def test_the_config_gives_the_defaults():
    Path("xcompat.toml").write_text('targets = ["x86-1.6"]\nprovides = ["my_package"]\n')
    assert xcompat.check("own.pt")
    assert not xcompat.check("own.pt", provides=[])
    assert not xcompat.check("zip.pt", "x86-1.3")


@not_on_windows("file names with control characters")
def test_junit_tells_fails_unknown_and_skipped_apart(tmp_path):
    put(tmp_path, {f"dist/{AWKWARD}": zip_file(), "dist/model.onnx": ONNX})
    assert main(["check", "dist", "--targets", "x86-1.3,x86-1.6,x86-9.9", "--junit", "out/check.xml"]) == 1
    root = ElementTree.parse("out/check.xml").getroot()
    counts = [len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")]
    assert counts == [4, 1, 1, 1]
    assert [int(root[0].get(key)) for key in ("tests", "failures", "errors", "skipped")] == counts
    # Jenkins' xUnit schema has no `skipped` on the root.
    assert root.attrib == {"name": "xcompat", "tests": "4", "failures": "1", "errors": "1"}
    assert root.find(".//testcase").get("classname") == f"dist/{AWKWARD}".replace("\x1b", "\\x1b")


def test_junit_never_replaces_a_checkpoint():
    assert main(["check", "--junit", "legacy.pt", "zip.pt", "--targets", "x86-1.6"]) == 2
    assert Path("legacy.pt").read_bytes() == legacy_file()


@not_on_windows("file names with control characters")
def test_a_name_cannot_become_a_workflow_command(capsys):
    Path("zip.pt").rename(AWKWARD)
    main(["check", AWKWARD, "--targets", "x86-1.3,x86-1.6,x86-9.9", "--format", "github"])
    error, warning, _ = capsys.readouterr().out.splitlines()
    assert error.startswith(
        "::error file=%3A%3Awarning it's <a>%2Cb%25%0A\\x1b[31m.pt,title=xcompat%3A fails on"
    )
    assert warning.startswith("::warning file=")
    main(["check", AWKWARD, "--targets", "x86-1.3"])
    assert not any(line.lstrip().startswith("::") for line in capsys.readouterr().out.splitlines())


@pytest.mark.parametrize("command", [["check", "--targets", "x86-1.6"], ["inspect"]])
def test_nothing_that_a_file_names_is_imported_or_called(tmp_path, command):
    calls = b"(" + call("os", "mkdir", text("called")) + call("planted", "Thing") + b"t"
    put(tmp_path, {"planted.py": b"open('imported', 'w')", "torch.py": b"open('imported', 'w')"})
    put(tmp_path, {"model.pt": zip_file(extra=calls)})
    done = subprocess.run(
        [sys.executable, "-m", "xcompat", *command, "model.pt"], capture_output=True, text=True
    )
    assert "planted.Thing" in done.stdout
    assert not Path("imported").exists()
    assert not Path("called").exists()


def pasted_commands(text):
    found = re.findall(r"(?m)^ *fix(?: for .*?)?: (xcompat convert .*)$", text)
    return [shlex.split(command.replace(os.sep, "/"))[1:] for command in found]


def test_targets_that_cannot_share_an_output_get_a_command_each():
    commands = pasted_commands(str(xcompat.check("legacy.pt", "x86-1.3,x86-1.4,x86-2.16", provides=[])))
    assert [main(words) for words in commands] == [0] * len(commands)
    assert "x86-2.16" in {words[words.index("--targets") + 1] for words in commands}
    assert len({words[2] for words in commands} | {"legacy.pt"}) == len(commands) + 1


def test_a_command_replaces_no_file():
    Path("zip.portable.pt").write_bytes(b"mine")
    ((*_, output, _, _),) = pasted_commands(str(xcompat.check("zip.pt", "x86-1.3")))
    assert output == "zip.portable-2.pt"


def test_a_folder_gets_a_table_each_cause_once_and_one_command(tmp_path, capsys):
    put(tmp_path, {f"run/{number:02}.pt": zip_file() for number in range(40)})
    main(["check", "run", "--targets", "ppc64le-1.3,x86>=1.3<2.16"])
    text = capsys.readouterr().out
    assert "to 2.15" in text.splitlines()[0]
    assert (text.count("zip-container"), len(pasted_commands(text))) == (1, 1)
    assert len(text.splitlines()) < 12
    assert "assumed:" not in text
    main(["check", "run", "--targets", "x86-1.6", "--verbose"])
    assert "assumed:" in capsys.readouterr().out


def test_each_command_for_other_peoples_files_works_when_pasted(tmp_path):
    ran = 0
    for path in sorted(public().iterdir()):
        link = tmp_path / path.name
        link.write_bytes(path.read_bytes())
        for targets in ("ppc64le-1.3,x86-1.6", "x86-1.13,x86-2.16"):
            result = xcompat.check(link, targets)
            text = str(result)
            for words in pasted_commands(text):
                assert main(words) == (3 if "may still not load" in text else 0), words
                after = xcompat.check(words[2], words[words.index("--targets") + 1])
                assert after.verdict != "fails", words
                ran += 1
            if result.ok:
                assert xcompat.convert(link, tmp_path / "same", targets, dry_run=True).ok
    assert ran > 20


def test_a_bar_is_drawn_on_a_terminal_and_wiped(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("xcompat.cli.meter._QUIET_SECONDS", 0)
    put(tmp_path, {"run/a.pt": zip_file(), "run/b.pt": zip_file()})
    main(["check", "run", "--targets", "x86-1.6"])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    main(["check", "run", "--targets", "x86-1.6"])
    drawn = capsys.readouterr().err
    assert "[##########..........] checked 1 of 2 files (50%)" in drawn
    assert drawn.endswith(" \r")
