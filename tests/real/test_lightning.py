"""Checkpoints of a real Trainer.fit, resumed by another Lightning and by builds that have none."""

import pytest

from support.lab import xcompat
from support.real_work import ADAMW, BUILDS, MIDDLE, NEW, NEWEST, OLD, same_losses, verdicts

WRITERS = (MIDDLE, NEW)
SAVED_AT, EPOCHS, BATCHES = 2, 5, 4


@pytest.fixture(scope="module")
def fitted(inside, tmp_path_factory):
    """The folder, and by writer the tensors of WRITER/last.ckpt and the losses that should follow it."""
    folder, expected = tmp_path_factory.mktemp("lightning"), {}
    for writer in WRITERS:
        saved = f"{writer}/last.ckpt"
        calls = ["fit", SAVED_AT, writer], ["tensors", saved], ["fit", EPOCHS, f"uninterrupted-{writer}"]
        _, tensors, losses = inside(writer, folder, "fitting", *calls)
        expected[writer] = tensors, losses[SAVED_AT * BATCHES :]
        options = "--targets", ",".join(BUILDS), "--provides", ADAMW
        xcompat("convert", saved, f"{writer}.ckpt", *options, cwd=folder)
    return folder, expected


def test_adamw_is_in_doubt_on_old_builds_until_it_is_named(fitted):
    saved = fitted[0] / NEW / "last.ckpt"
    said = dict(zip(BUILDS, verdicts(saved, BUILDS, expect=1)))
    assert said == {**dict.fromkeys(BUILDS, "unknown"), OLD: "fails", NEW: "ok", NEWEST: "ok"}
    refused = xcompat("convert", saved, fitted[0] / "refused.ckpt", "--targets", OLD, expect=1)
    assert f"--provides {ADAMW}" in refused.stderr
    assert verdicts(saved, BUILDS, "--provides", ADAMW, expect=1) == ["fails", *["ok"] * (len(BUILDS) - 1)]


@pytest.mark.parametrize("build", BUILDS)
def test_a_plain_loop_goes_on_from_it(inside, fitted, build):
    folder, expected = fitted
    calls = [
        [name, f"{writer}.ckpt", *rest]
        for writer in WRITERS
        for name, *rest in (["tensors"], ["resume_by_hand", EPOCHS])
    ]
    results = inside(build, folder, "fitting", *calls)
    for writer, tensors, losses in zip(WRITERS, results[::2], results[1::2]):
        assert (tensors, losses) == (expected[writer][0], same_losses(expected[writer][1])), writer


@pytest.mark.parametrize(("writer", "reader"), [WRITERS, WRITERS[::-1]])
def test_the_other_lightning_goes_on_from_it(inside, fitted, writer, reader):
    folder, expected = fitted
    (losses,) = inside(reader, folder, "fitting", ["fit", EPOCHS, f"resumed-{reader}", f"{writer}.ckpt"])
    assert losses == same_losses(expected[writer][1])
