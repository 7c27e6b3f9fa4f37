import subprocess
import sys

import pytest

from support.checkpoints import put, save_zip, state_dict, zip_file
from support.imports import LINES_IMPORTED
from support.lab import xcompat
from xcompat.evidence import load_evidence


def test_the_runtime_imports_neither_torch_nor_the_lab():
    code = (
        "import sys, xcompat\n"
        "for name in xcompat.__all__: getattr(xcompat, name)\n"
        "xcompat.recommend('x86-1.6', evidence=())\n"
        "print([name for name in sys.modules if name.startswith(('torch', 'numpy', 'xcompat.lab'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_version_has_the_date_of_the_evidence():
    assert load_evidence().date in xcompat("--version").stdout


def test_typed_text_cannot_drive_the_terminal():
    assert (
        "\x1b" not in xcompat("recommend", "--targets", "x86-1.6", "--evidence", "\x1b[2J", expect=2).stderr
    )


def test_no_command_gives_the_help():
    assert "examples:" in xcompat(expect=2).stderr


@pytest.mark.parametrize("command", [["check", "m.pt"], ["convert", "m.pt", "out.pt"]])
def test_a_byte_order_in_any_letter_case(tmp_path, command):
    put(tmp_path, {"m.pt": zip_file()})
    assert "ok on" in xcompat(*command, "--targets", "x86-1.6", "--byteorder", "Little", cwd=tmp_path).stdout


def test_check_keeps_to_its_budget_of_imports(tmp_path):
    """Starting takes most of the time of `check --quick`."""
    put(tmp_path, {"m.pt": save_zip(state_dict(), records={"byteorder": b"little"})})
    # What argparse imports by itself differs between Pythons.
    code = (
        "import argparse, sys\n"
        "argparse.HelpFormatter('', width=80).format_help()\n"
        "before = set(sys.modules)\n"
        "from xcompat.cli import main\n"
        "assert main(['check', 'm.pt', '--quick', '--targets', 'x86-1.6,x86-2.13']) == 0\n"
        f"print({LINES_IMPORTED}, *set(sys.modules) - before)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    lines, *imported = output.splitlines()[-1].split()
    assert 1000 < int(lines) <= 10_500
    slow = "concurrent dataclasses difflib glob inspect pathlib pickle shutil subprocess tarfile"
    assert not {*slow.split(), "tempfile", "tomli", "tomllib", "xml", "zipfile"}.intersection(imported)
