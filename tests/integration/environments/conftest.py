import itertools
import subprocess
import sys
from types import SimpleNamespace

import pytest

from xcompat.evidence.storage import read_evidence


@pytest.fixture
def start_matrix(tmp_path):
    """Starts `xcompat matrix` with results of its own, so that no cell comes from another run."""
    numbers = itertools.count()

    def start(*options, **popen):
        out = tmp_path / f"run-{next(numbers)}"
        command = [sys.executable, "-m", "xcompat", "matrix", "--no-profiles", *map(str, options)]
        command += ["--out", out, "--results", out / "results"]
        return subprocess.Popen(command, cwd=tmp_path, **popen), out / "evidence"

    return start


@pytest.fixture
def matrix(start_matrix):
    def run(*options):
        process, out = start_matrix(*options)
        code = process.wait()
        evidence = read_evidence(out)
        cells = {cell[:4]: cell.outcome.value for cell in evidence.cells()}
        return SimpleNamespace(code=code, cells=cells, environments=evidence.environments)

    return run
