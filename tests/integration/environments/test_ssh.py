import contextlib
import json
import os
import signal
import subprocess
import sys

import pytest

from support.servers import is_running, program, sshd, wait_until
from xcompat.config import load_config
from xcompat.errors import EnvironmentUnavailable
from xcompat.evidence.storage import read_evidence
from xcompat.lab.environments import load_catalog

PAYLOADS = ("--payloads", "state_dicts,sparse", "--settings", "zip,legacy")

_STALLS_ONCE = """
import os
import time

from xcompat_probe.payloads import payload


def stall(writer):
    if writer != os.getpid() and not os.path.exists({reader!r}):
        with open({reader!r}, "w") as stream:
            print(os.getpid(), file=stream)
        time.sleep(600)


@payload(use=stall, opaque=True)
def stalls():
    "a number whose first reader stalls"
    return os.getpid()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with sshd(tmp_path_factory.mktemp("sshd")) as running:
        yield running


@pytest.fixture
def configure(server, environment, tmp_path):
    """Writes a config in which x86-1.6 is the real build, reached through ssh; gives that environment."""

    def write(**keys):
        python = str(environment("x86-1.6").runner().python)
        keys = {"host": "cluster", "python": python, "ssh_options": ["-F", str(server[0])], **keys}
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        (tmp_path / "far.toml").write_text("\n".join(['[environments."x86-1.6"]', *lines]))
        return load_catalog(load_config(tmp_path / "far.toml"))["x86-1.6"]

    return write


def drop_connections(server):
    """Kill the server's end of each connection, as a failing network would."""
    children = subprocess.run(
        [program("pgrep"), "-P", str(server[1].pid)], capture_output=True, text=True
    ).stdout
    for pid in map(int, children.split()):
        # For a user other than root, the connection is held by a further child.
        inner = subprocess.run(
            [program("pgrep"), "-P", str(pid), "sshd"], capture_output=True, text=True
        ).stdout
        for each in (*map(int, inner.split()), pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(each, signal.SIGKILL)


def test_cells_through_ssh_and_a_chatty_wrapper_equal_native_ones(configure, environment, matrix):
    environment("x86-1.3")
    configure(wrapper=["sh", "-c", 'echo "job 17 has started"; exec "$@"', "sh"])
    far = matrix("--config", "far.toml", "--envs", "x86-1.3,x86-1.6", *PAYLOADS)
    near = matrix("--envs", "x86-1.3,x86-1.6", *PAYLOADS)
    assert (far.code, far.environments["x86-1.6"].runner) == (0, "ssh")
    assert far.cells == near.cells
    assert {"ok", "error"} <= set(far.cells.values())


def test_env_run_carries_words_input_and_status(configure, tmp_path):
    configure()
    code = "import os, sys; print(sys.argv[1], input(), os.getenv('PYTHONPATH')); sys.exit(7)"
    command = [sys.executable, "-m", "xcompat", "env", "run", "--config", tmp_path / "far.toml", "x86-1.6"]
    result = subprocess.run(
        [*command, "--", "python", "-c", code, "it's $HOME"], input="in\n", capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (7, "it's $HOME in None\n")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"host": "stranger"}, "ssh cannot log in to stranger: .*Permission denied"),
        ({"python": "~/no such/python"}, "on cluster, .* did not start: .*/no such/python"),
    ],
)
def test_a_host_that_does_not_work_says_why(configure, keys, words):
    with pytest.raises(EnvironmentUnavailable, match=words):
        configure(**keys).build()


def test_a_dropped_connection_ends_the_far_program(configure, server):
    code = "import os, time; print(os.getpid(), flush=True); time.sleep(600)"
    process = configure().runner().start(["-c", code], {})
    pid = int(process.stdout.readline())
    drop_connections(server)
    assert process.stdout.read() == b""
    assert process.stop()[0] == 255
    wait_until(lambda: not is_running(pid), "the far program has ended", 10)


def test_a_connection_dropped_mid_run_is_never_a_failed_cell(configure, server, start_matrix, tmp_path):
    configure()
    reader = tmp_path / "reader"
    (tmp_path / "slow.py").write_text(_STALLS_ONCE.format(reader=str(reader)))
    config = tmp_path / "far.toml"
    config.write_text(f'payloads = ["slow.py"]\n{config.read_text()}')
    options = (
        "--config",
        config,
        "--envs",
        "x86-1.6",
        "--payloads",
        "stalls",
        "--settings",
        "zip",
        "-n",
        "1",
    )
    run, out = start_matrix(*options)
    wait_until(lambda: run.poll() is not None or (reader.exists() and reader.read_text()), "it reads", 300)
    drop_connections(server)
    assert run.wait() == 3
    assert {cell.outcome.value for cell in read_evidence(out).cells()} == {"unmeasured"}
    wait_until(lambda: not is_running(int(reader.read_text())), "the far reader has ended", 10)

    assert subprocess.run(run.args).returncode == 0
    assert [cell.outcome.value for cell in read_evidence(out).cells()] == ["ok"]
