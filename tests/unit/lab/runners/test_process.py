"""What every runner promises, on those that need no server."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from support.servers import is_running, wait_until
from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.runners import process as process_module
from xcompat.lab.runners.native import NativeRunner
from xcompat.lab.runners.ssh import WrappedRunner

NOISY = ["sh", "-c", 'printf "Welcome"; exec "$@"', "sh"]


@pytest.fixture(params=[NativeRunner(Path(sys.executable)), WrappedRunner(sys.executable, NOISY)])
def runner(request):
    return request.param


def test_bytes_arguments_status_and_stderr_pass_unchanged(runner):
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.exit(sys.argv[1])"
    words = "it's $HOME\n`é`"
    process = runner.start(["-c", code, words], {})
    process.stdin.write(bytes(range(256)))
    process.stdin.close()
    assert process.stdout.read() == bytes(range(256))
    assert process.stop() == process.stop() == (1, f"{words}\n")


def test_the_callers_python_settings_and_folder_stay_out(runner, monkeypatch, tmp_path):
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTHONOPTIMIZE"):
        monkeypatch.setenv(name, "1")
    (tmp_path / "json.py").write_text("raise SystemExit('shadowed')")
    monkeypatch.chdir(tmp_path)
    code = "import json, os; print(json.dumps([dict(os.environ), os.getcwd()]))"
    process = runner.start(["-c", code], {"MALLOC_PERTURB_": "165"})
    variables, folder = json.load(process.stdout)
    process.stop()
    assert variables["MALLOC_PERTURB_"] == "165"
    assert {name for name in variables if name.startswith("PYTHON")} <= {"PYTHONNOUSERSITE"}
    assert not os.path.exists(folder)


def test_stop_ends_a_blocked_read_a_blocked_write_and_the_children(runner, monkeypatch):
    monkeypatch.setattr(process_module, "GRACE_SECONDS", 0.2)
    code = "import os, time\nif not os.fork(): print(os.getpid(), flush=True)\ntime.sleep(600)"
    process = runner.start(["-c", code], {})
    child = int(process.stdout.readline())

    def write():
        with contextlib.suppress(OSError, ValueError):
            process.stdin.write(bytes(10**7))

    writing = threading.Thread(target=write)
    writing.start()
    threading.Timer(0.1, process.stop).start()
    assert process.stdout.read() == b""
    assert process.stop()[0] != 0
    writing.join()
    wait_until(lambda: not is_running(child), "the child has ended", 10)


def test_a_flood_on_stderr_neither_blocks_nor_is_kept(runner):
    process = runner.start(["-c", "import sys; sys.stderr.write('x' * 10**7 + 'end')"], {})
    process.stdout.read()
    status, stderr = process.stop()
    assert (status, stderr[-3:]) == (0, "end")
    assert len(stderr) < 10_000


@pytest.mark.parametrize("runner", [NativeRunner(Path("/no/python")), WrappedRunner("/no/python", ["env"])])
def test_a_python_that_is_not_there(runner):
    with pytest.raises(EnvironmentUnavailable, match="/no/python"):
        runner.start([], {})


def test_conda_run_is_told_to_stream(tmp_path):
    conda = tmp_path / "conda"
    conda.write_text('#!/bin/sh\n[ "$2" = --no-capture-output ] || exit 1\nshift 4\nexec "$@"\n')
    conda.chmod(0o755)
    process = WrappedRunner(sys.executable, [str(conda), "run", "-n", "mine"]).start(["-c", "print(1)"], {})
    assert process.stdout.read() == b"1\n"
    process.stop()


def test_a_busy_program_and_its_children_end_when_their_starter_is_killed(tmp_path):
    busy = (
        "import os, signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); child = os.fork()\n"
        "if child: print(os.getpid(), child, flush=True)\n"
        "time.sleep(60)"
    )
    code = (
        "import pathlib, sys; from xcompat.lab.runners.native import NativeRunner\n"
        f"process = NativeRunner(pathlib.Path(sys.executable)).start(['-c', {busy!r}], {{}})\n"
        "print(process.stdout.readline().decode(), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", code], env={**os.environ, "TMPDIR": str(tmp_path)}, **pipes
    ) as starter:
        first, second = map(int, starter.stdout.readline().split())
        assert is_running(first)
        assert list(tmp_path.glob("xcompat-*"))
        starter.kill()
    wait_until(lambda: not (is_running(first) or is_running(second)), "both have ended", 30)
    assert not list(tmp_path.glob("xcompat-*"))
