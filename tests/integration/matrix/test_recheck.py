"""`xcompat matrix --recheck` reads a changed cell again before the report can see it."""

import contextlib
import sqlite3

from support.lab import outcomes, xcompat

CELL = ("x86-1.6", "float32", "zip", "x86-1.6")


def test_a_passing_fault_is_measured_again_and_not_reported(environment, tmp_path):
    environment("x86-1.6")
    words = ["matrix", "--envs", "x86-1.6", "--payloads", "float32", "--settings", "zip", "--no-profiles"]
    words += ["-n", "0", "--results", tmp_path]
    xcompat(*words, "--out", tmp_path / "last")
    # This is what the cache holds after a read that timed out on a busy machine.
    with contextlib.closing(sqlite3.connect(tmp_path / "results-1.sqlite")) as cache, cache:
        assert cache.execute("UPDATE reads SET outcome = 'crash', message = 'timed out'").rowcount == 1
    done = xcompat(*words, "--out", tmp_path / "new", "--recheck", tmp_path / "last")
    assert "read 1 changed cell again; 1 gave another outcome" in done.stderr
    assert outcomes(tmp_path / "new") == {CELL: "ok"}
