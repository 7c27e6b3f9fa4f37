"""The training jobs of docs/guide/save-and-load.md, run as they stand."""

import re

from support.lab import ROOT
from support.real_work import ADAMW, MIDDLE, NEW, NEWEST, POWER, same_losses, same_outputs, verdicts

BLOCKS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guide/save-and-load.md").read_text(), re.S)
LOOP, PLUGIN = (block for block in BLOCKS if "epochs" in block)


def test_the_training_loop_resumes_on_each_of_its_targets(inside, lend_xcompat, tmp_path, tmp_path_factory):
    def weights(build, folder, epochs):
        return inside(build, folder, "fitting", lend_xcompat, ["run_loop", LOOP, epochs])[1]

    *_, before, moved = (
        weights(build, tmp_path, 2 * (leg + 1))
        for leg, build in enumerate(("x86-1.3", NEWEST, POWER, "x86-1.3"))
    )
    uninterrupted = weights("x86-1.3", tmp_path_factory.mktemp("uninterrupted"), 8)
    assert moved == same_outputs(uninterrupted)
    assert before != same_outputs(uninterrupted)


def test_the_lightning_plugin_writes_what_older_builds_resume(inside, lend_xcompat, tmp_path):
    calls = lend_xcompat, ["run_trainer", PLUGIN, 2], ["fit", 4, "uninterrupted"]
    _, first, uninterrupted = inside(NEW, tmp_path, "fitting", *calls)
    (saved,) = tmp_path.glob("lightning_logs/*/checkpoints/*.ckpt")
    assert set(verdicts(saved, ["x86-1.3", "x86-1.13", NEWEST], "--provides", ADAMW, expect=0)) == {"ok"}
    for build, call in ((MIDDLE, ["fit", 4, "resumed", saved]), ("x86-1.3", ["resume_by_hand", saved, 4])):
        assert first + inside(build, tmp_path, "fitting", call)[0] == same_losses(uninterrupted), build
