"""Running the `xcompat` command as a user does, and reading what the matrix wrote."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from xcompat.evidence.storage import read_evidence

ROOT = Path(__file__).parents[2]
CI_BUILDS = ("x86-1.3", "x86-1.6", "x86-1.13", "x86-2.13", "ppc64le-1.13", "s390x-1.13")
XCOMPAT = (sys.executable, "-m", "xcompat")


def missing(reason):
    """Skips the test, except in CI, where nothing may be missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def xcompat(*arguments, expect=0, prefix=(), **options):
    done = subprocess.run(
        [*prefix, *XCOMPAT, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def outcomes(out):
    """`{(writer, payload, setting, reader): outcome}` of the evidence in `out`."""
    return {cell[:4]: cell.outcome.value for cell in read_evidence(out).cells()}
