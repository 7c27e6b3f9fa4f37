"""Workers start only in a process with one thread, so most of these tests run in a new Python."""

import os
import signal
import subprocess
import sys
import textwrap
import threading

import pytest

from support import checkpoints as toy
from xcompat._util.parallel import in_parallel

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")
PRELUDE = """
import functools, os, sys, time
from xcompat._util import parallel
parallel.usable_cores = lambda: 2
parent = os.getpid()
def each(job, count): return parallel.in_parallel([functools.partial(job, n) for n in range(count)])
"""


def command(code):
    return [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]


def printed(code, **options):
    return subprocess.run(command(code), check=True, capture_output=True, text=True, **options).stdout.strip()


@on_linux
def test_results_come_in_order_from_other_processes():
    code = "print(list(each(lambda n: n if os.getpid() != parent else None, 100)))"
    assert printed(code) == str(list(range(100)))


@on_linux
def test_the_jobs_of_a_worker_that_was_killed_are_not_lost():
    code = "print(list(each(lambda n: os._exit(9) if n == 5 and os.getpid() != parent else n, 9)))"
    assert printed(code) == str(list(range(9)))


def test_an_error_is_raised_after_the_results_before_it():
    code = """
    try:
        for result in each(lambda n: 6 // (3 - n), 9):
            print(result)
    except ZeroDivisionError:
        print("raised")
    """
    assert printed(code).split() == ["2", "3", "6", "raised"]


def test_a_process_with_other_threads_is_not_forked():
    stop = threading.Event()
    threading.Thread(target=stop.wait).start()
    try:
        assert set(in_parallel([os.getpid] * 4)) == {os.getpid()}
    finally:
        stop.set()


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_busy_workers_end_with_their_parent(name):
    code = """
    import signal
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores SIGINT.
    list(each(lambda n: (os.write(1, b"started\\n"), time.sleep(600)), 8))
    """
    with subprocess.Popen(command(code), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"started\n"] * 2
        process.send_signal(getattr(signal, name))
        # The output ends only when every process that holds it has ended.
        assert process.communicate(timeout=120)[0] == b""


@on_linux
def test_a_folder_gets_the_same_answer_from_workers(tmp_path):
    files = {f"run/{number}.pt": toy.zip_file() for number in range(40)}
    toy.put(tmp_path, {**files, "run/7.pt": toy.zip_file()[:-40], "run/notes.txt": b"notes"})
    code = """
    import resource, xcompat
    seen = []
    together = xcompat.check("run", "x86-1.3,x86-2.13", progress=lambda *counts: seen.append(counts))
    has_forked = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > before
    parallel.usable_cores = lambda: 1
    is_same = together.to_json() == xcompat.check("run", "x86-1.3,x86-2.13").to_json()
    print(has_forked, is_same, len(together.files), seen == [(n + 1, 41) for n in range(41)])
    """
    start = "import resource; before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss"
    assert printed(start + textwrap.dedent(code), cwd=tmp_path) == "True True 40 True"
