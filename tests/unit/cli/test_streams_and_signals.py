"""Closed pipes, a full disk, `NO_COLOR` and Ctrl-C, for the runtime's commands."""

import os
import pty
import struct
import subprocess
import threading
from pathlib import Path

import pytest

from support.checkpoints import VALUES, legacy_file, put, zip_file
from support.lab import XCOMPAT, xcompat
from support.servers import wait_until
from support.terminals import interrupt, into_closed_pipe, on_terminal, start
from xcompat import cli

INTERRUPTED = (130, "xcompat: interrupted\n")
each_command = pytest.mark.parametrize(
    "words",
    [
        "--help",
        "--version",
        "check --help",
        "check m.pt --targets x86-1.6",
        "convert m.pt out.pt --targets x86-1.3 --json",
        "recommend --targets x86-1.6 --from x86-1.6",
        "inspect m.pt",
        "explain is a zip archive",
        "targets",
        "completion bash",
    ],
)


@pytest.fixture(autouse=True)
def _beside_a_checkpoint(tmp_path, monkeypatch):
    put(tmp_path, {"m.pt": zip_file()})
    monkeypatch.chdir(tmp_path)


@each_command
def test_a_closed_pipe_is_quiet(words):
    assert into_closed_pipe(*words.split()) == (141, "")


def test_an_error_keeps_its_exit_code_when_nothing_reads_it():
    assert into_closed_pipe("check", "absent.pt", "--targets", "x86-1.6", both=True)[0] == 2


def test_streams_that_were_closed_beforehand():
    closing = ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"]
    xcompat("check", "m.pt", "--targets", "x86-1.6", prefix=closing)
    xcompat("explain", prefix=closing, expect=2)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_gets_one_message():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*XCOMPAT, "targets"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("xcompat: cannot write the output: the disk is full")
    assert len(done.stderr.splitlines()) == 2


@each_command
def test_no_color(words):
    shown = on_terminal(*words.split(), variables={"NO_COLOR": "1"})
    assert shown.strip()
    assert "\x1b" not in shown


def test_ctrl_c_while_waiting_for_a_paste():
    keyboard, terminal = pty.openpty()
    process = start("explain", stdin=terminal)
    assert "paste" in process.stderr.readline()
    assert interrupt(process) == INTERRUPTED
    os.close(keyboard)
    os.close(terminal)


def test_a_lock_that_ctrl_c_left_half_released_is_no_traceback(monkeypatch, capsys):
    def interrupted(words):
        try:
            raise KeyboardInterrupt
        finally:
            threading.Lock().release()

    monkeypatch.setattr(cli, "_dispatch", interrupted)
    assert (cli.main([]), capsys.readouterr().err) == INTERRUPTED
    monkeypatch.setattr(cli, "_dispatch", lambda words: threading.Lock().release())
    with pytest.raises(RuntimeError):
        cli.main([])


def test_ctrl_c_in_the_midst_of_convert_leaves_the_old_output():
    count = 1 << 30
    # In the pickle, the storage's id ends with its length (4) and None.
    start_of_file, rest = legacy_file()[: -8 - len(VALUES)].split(b"K\x04N")
    head = start_of_file + b"J" + struct.pack("<i", count) + b"N" + rest
    with open("large.pt", "wb") as large:
        large.write(head + struct.pack("<q", count))
        large.truncate(large.tell() + 4 * count)  # a hole, which takes no disk
    before, old = set(Path().iterdir()), Path("m.pt").read_bytes()
    process = start("convert", "large.pt", "m.pt", "--targets", "x86-1.6")

    def is_writing():
        assert process.poll() is None, process.communicate()
        return any(path.stat().st_size for path in set(Path().iterdir()) - before)

    wait_until(is_writing, "convert writes")
    assert interrupt(process) == INTERRUPTED
    assert set(Path().iterdir()) == before
    assert Path("m.pt").read_bytes() == old
