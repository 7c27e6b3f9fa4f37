"""Each outcome, provoked on a real build by a user's own payloads."""

import pytest

from support.lab import xcompat
from xcompat.evidence.schema import Row
from xcompat.evidence.storage import read_evidence

PAYLOADS = """
import ctypes, os, time
import torch
from xcompat_probe import payload, ramp

class Loads:
    "Is loaded as whatever `function(*arguments)` gives."
    def __init__(self, function, *arguments):
        self.call = function, arguments
    def __reduce__(self):
        return self.call

class Copies:
    "Reads its tensor while it is being loaded, when a legacy file has not filled it yet."
    def __init__(self):
        self.tensor = torch.zeros(64)
    def __setstate__(self, state):
        self.tensor = state["tensor"].clone()

class Forgets:
    def __init__(self):
        self.size = 3
    def __getstate__(self):
        return {"other": 1}

class Unties:
    def __init__(self):
        self.base = ramp(4)
        self.view = self.base[:]
    def __getstate__(self):
        return {"base": self.base, "view": self.view.clone()}

@payload()
def is_ok_first(): return ramp(2)
@payload()
def is_error(): return Loads(int, "no number")
@payload()
def is_crash_by_signal(): return Loads(ctypes.string_at, 0)
@payload()
def is_crash_by_exit(): return Loads(os._exit, 0)
@payload()
def is_crash_by_hanging(): return Loads(time.sleep, 600)
@payload()
def is_wrong_in_content(): return Forgets()
@payload()
def is_wrong_in_sharing(): return Unties()
@payload(use=lambda saved: getattr(saved, "size", 4), opaque=True)
def is_wrong_in_use(): return Forgets()
@payload(use=lambda saved: saved.size, opaque=True)
def is_unusable(): return Forgets()
@payload()
def is_flaky(): return Copies()
@payload()
def is_unwritable(): return torch.no_such_feature()
@payload()
def is_unwritable_by_crashing(): return ctypes.string_at(0)
@payload()
def is_ok_last(): return ramp(2)
"""
EXPECTED = {
    "is_ok_first": "",
    "is_error": "ValueError: invalid literal",
    "is_crash_by_signal": "killed by SIGSEGV",
    "is_crash_by_exit": "exited with status 0",
    "is_crash_by_hanging": "timed out after 3 s",
    "is_wrong_in_content": ".size type: missing",
    "is_wrong_in_sharing": ".view storage: that of .view where the writer had that of .base",
    "is_wrong_in_use": "in use, value: 4 where the writer had 3",
    "is_unusable": "has no attribute 'size'",
    "is_flaky": "depends on uninitialised memory",
    "is_unwritable": "no_such_feature",
    "is_unwritable_by_crashing": "the writer crashed",
    "is_ok_last": "",
}


@pytest.fixture(scope="module")
def evidence(environment, tmp_path_factory):
    environment("x86-1.3")
    folder = tmp_path_factory.mktemp("outcomes")
    (folder / "provoking.py").write_text(PAYLOADS)
    (folder / "xcompat.toml").write_text(
        'payloads = "provoking.py"\n[environments."x86-1.9"]\npython = "./no-such-python"\n'
    )
    done = xcompat(
        *("matrix", "--envs", "x86-1.3,x86-1.9", "--payloads", "provoking", "--settings", "legacy"),
        *("--no-profiles", "--cell-timeout", "3", "--results", "results"),
        cwd=folder,
        expect=3,
    )
    assert "x86-1.9 is unmeasured" in done.stderr
    return read_evidence(folder / "xcompat-out")


@pytest.mark.parametrize("payload", EXPECTED)
def test_outcome(evidence, payload):
    result = evidence.result(Row("x86-1.3", payload, "legacy"), "x86-1.3")
    assert result.outcome.value == payload.split("_")[1], result.message
    assert EXPECTED[payload] in result.message


def test_a_broken_environment_is_unmeasured_as_writer_and_as_reader(evidence):
    cells = [cell for cell in evidence.cells() if "x86-1.9" in (cell.writer, cell.reader)]
    assert len(cells) == 3 * len(EXPECTED)
    assert {cell.outcome.value for cell in cells} == {"unmeasured"}
    assert all("no-such-python" in cell.message for cell in cells)
