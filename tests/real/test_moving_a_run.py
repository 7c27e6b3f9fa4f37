"""One training run that moves from torch 1.3 to the newest, to POWER, and back."""

import pytest

from support.lab import xcompat
from support.real_work import ADAMW, NEWEST, POWER, same_losses, verdicts

FIRST = "x86-1.3"
ROUTE = (FIRST, NEWEST, POWER, FIRST)
STEPS = 10
PARTS = ("model", "optimizer", "scheduler", "torch", "numpy", "python")


@pytest.fixture(scope="module")
def uninterrupted(inside, tmp_path_factory):
    (losses,) = inside(FIRST, tmp_path_factory.mktemp("run"), "training", ["train", STEPS * len(ROUTE)])
    assert sum(losses[-STEPS:]) < sum(losses[:STEPS]) / 2
    return losses


def legs():
    """Each build, the file that it resumes from, and the next target. numpy's state needs a trusting one."""
    following = [f"{build}+trusted" for build in (*ROUTE[1:], ROUTE[-1])]
    return zip(ROUTE, (None, *["run.pt"] * len(ROUTE)), following)


def test_with_xcompat_save(inside, lend_xcompat, uninterrupted, tmp_path):
    losses = []
    for build, source, target in legs():
        options = {"targets": target, "provides": ADAMW, "strict": True}
        losses += inside(
            build, tmp_path, "training", lend_xcompat, ["train", STEPS, source, "run.pt", options]
        )[1]
    assert losses == same_losses(uninterrupted)


def test_with_torch_save_and_convert(inside, uninterrupted, tmp_path):
    losses, said = [], []
    for (build, source, target), status in zip(legs(), (1, 1, 1, 0)):
        losses += inside(build, tmp_path, "training", ["train", STEPS, source, "run.pt"])[0]
        said += verdicts(tmp_path / "run.pt", [target], "--provides", ADAMW, expect=status)
        if status:
            as_saved = inside(
                target.partition("+")[0], tmp_path, "training", ["train", STEPS, "run.pt"], may_fail=True
            )
            assert "error" in as_saved[0]
        xcompat("convert", "run.pt", "run.pt", "--targets", target, "--provides", ADAMW, cwd=tmp_path)
    assert said == ["fails", "fails", "fails", "ok"]
    assert losses == same_losses(uninterrupted)


def test_every_part_of_the_state_shows_in_the_losses(inside, uninterrupted, tmp_path):
    resumptions = [["train", STEPS, "run.pt", None, None, part] for part in (None, *PARTS)]
    _, whole, *partial = inside(FIRST, tmp_path, "training", ["train", STEPS, None, "run.pt"], *resumptions)
    expected = uninterrupted[STEPS : 2 * STEPS]
    assert whole == expected
    assert [part for part, losses in zip(PARTS, partial) if losses == pytest.approx(expected, rel=0.01)] == []


def test_a_shuffling_loader_draws_otherwise_from_the_same_state(inside, tmp_path):
    old, new = (inside(build, tmp_path, "training", ["shuffled"])[0] for build in (FIRST, NEWEST))
    assert old != new
    assert sorted(old) == sorted(new)
