"""Sharded checkpoints of real runs in four processes, against the full state that torch gathers."""

from pathlib import Path

import pytest

import xcompat
from support.lab import xcompat as command

RUNS = Path(__file__).parent / "programs" / "sharded_runs.py"
COMPARE = """
import sys, torch

def same(ours, real):
    if isinstance(real, dict):
        return ours.keys() == real.keys() and all(same(ours[key], real[key]) for key in real)
    if isinstance(real, torch.Tensor):
        return type(ours) is torch.Tensor and ours.dtype == real.dtype and torch.equal(ours, real)
    return ours == real

for name in sys.argv[1:]:
    real = torch.load(name.partition("-")[0] + ".pt")
    assert same(torch.load(name + ".joined.pt"), real), name
    assert same(torch.load(name + ".weights.pt"), real.get("model", real)), name
"""


@pytest.mark.parametrize(("build", "least"), [("x86-2.4", 6), ("x86-2.13", 18)])
def test_every_form_joins_to_the_full_state(tmp_path, build, least):
    command("env", "run", build, "--", "python", RUNS, cwd=tmp_path)
    folders = sorted(path for path in tmp_path.iterdir() if path.is_dir())
    assert len(folders) >= least
    for folder in folders:
        xcompat.convert(folder, f"{folder}.joined.pt")
        xcompat.convert(folder, f"{folder}.weights.pt", build, weights=True)
        assert xcompat.diff(folder, tmp_path / f"{folder.name.partition('-')[0]}.pt").equal
    command(
        "env", "run", build, "--", "python", "-c", COMPARE, *(path.name for path in folders), cwd=tmp_path
    )
