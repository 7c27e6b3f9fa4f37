import json
import os
import subprocess
import sys

import pytest

from support.lab import XCOMPAT, xcompat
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


def test_targets_gives_each_basis():
    answer = json.loads(xcompat("targets", "--json").stdout)
    assert answer["schema"] == 1
    bases = {name: entry["basis"] for name, entry in answer["targets"].items()}
    assert [bases[name] for name in ("x86-1.6", "x86-2.13+trusted", "s390x-1.13")] == ["measured"] * 3
    assert bases["ppc64le-1.3"] == "inferred"
    assert answer["targets"]["ppc64le-1.3"]["rests_on"] == ["x86-1.3", "ppc64le-1.13"]


def test_a_target_that_nothing_speaks_for_is_unknown():
    assert "unknown" in xcompat("targets", "--targets", "x86-9.0", expect=3).stdout


def test_typed_text_cannot_drive_the_terminal():
    assert (
        "\x1b" not in xcompat("recommend", "--targets", "x86-1.6", "--evidence", "\x1b[2J", expect=2).stderr
    )


def test_a_closed_pipe_is_quiet():
    source, sink = os.pipe()
    os.close(source)
    done = subprocess.run([*XCOMPAT, "targets"], stdout=sink, stderr=subprocess.PIPE)
    os.close(sink)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_gets_one_message():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*XCOMPAT, "targets"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("xcompat: cannot write the output: the disk is full")
    assert len(done.stderr.splitlines()) == 2
