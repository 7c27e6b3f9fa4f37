"""The builds and tolerances of tests/real."""

import json

import pytest

from support.lab import ROOT, xcompat

CONFIG = ROOT / "tests/real/environments/xcompat.toml"
OLD, MIDDLE, NEW = "x86-1.3+py3.7", "x86-1.13+py3.10", "x86-2.13+py3.12"
NEWEST, POWER = "x86-2.14", "ppc64le-1.13"
LIBRARIES = "x86-2.14+py3.11"
WITH_LIBRARIES = (OLD, MIDDLE, NEW)
BUILDS = (*WITH_LIBRARIES, "x86-1.6", NEWEST, POWER)
ADAMW = "torch.optim.AdamW"
TOLERANCE = 1e-4


def same_losses(expected):
    return pytest.approx(expected, rel=TOLERANCE)


def same_outputs(expected):
    return pytest.approx(expected, abs=TOLERANCE * max(map(abs, expected)))


def verdicts(path, targets, *options, expect):
    """What `xcompat check` says of one file, in the order of `targets`."""
    done = xcompat("check", path, "--targets", ",".join(targets), *options, "--json", expect=expect)
    (file,) = json.loads(done.stdout)["files"]
    return [found["verdict"] for found in file["targets"].values()]
