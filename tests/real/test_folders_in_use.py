"""Faults that the matrix of model folders cannot show: they need a long input, a processor or a base."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import xcompat
from xcompat.errors import CannotConvert
from xcompat.lab.model_matrix.generations import load_generations
from xcompat.model_folders import other_versions
from xcompat.model_folders.panel import kept_running

PROGRAM = Path(__file__).parent / "programs/folders_in_use.py"


@pytest.fixture(scope="module")
def pythons():
    generations = load_generations(["4.44", "4.57", "5.27"])
    for generation in generations:
        generation.build()
    with kept_running(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(other_versions, "MOST_TRIES", 0)
        yield {generation.name: generation.python for generation in generations}


def outputs(python, *arguments):
    """Gives the numbers that the program prints, or its error."""
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([python, PROGRAM, *arguments], capture_output=True, text=True, env=offline)
    return done.stderr if done.returncode else json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize(
    ("case", "writer", "reader", "outcome"),
    [
        ("long_window", "5.27", "4.44", "refused"),
        ("long_window", "5.27", "4.57", "works"),
        ("beam_groups", "4.44", "5.27", "refused"),
        ("stretched_positions", "5.27", "4.44", "refused"),
        ("picture_tokens", "4.44", "5.27", "repaired"),
        ("tied_head", "5.27", "4.44", "repaired"),
        ("timm_backbone", "5.27", "4.57", "repaired"),
        ("sparse_encoder", "5.27", "4.57", "repaired"),
        ("adapter_for_a_tower", "5.27", "4.57", "repaired"),
        ("adapter_for_renamed_layers", "4.44", "5.27", "refused"),
        ("adapter_with_a_head", "5.27", "4.57", "works"),
        ("adapter_with_a_head", "4.44", "5.27", "works"),
    ],
)
def test_the_verdict_and_the_repair_agree_with_a_real_run(pythons, tmp_path, case, writer, reader, outcome):
    folder, converted = tmp_path / "in", tmp_path / "out"
    if case.startswith("adapter") and reader < writer:
        outputs(pythons[reader], "save", case, folder)  # This leaves a base model that both can load.
    saved = outputs(pythons[writer], "save", case, folder)
    assert isinstance(saved, list), saved
    expected = pytest.approx(saved, abs=1e-4 * max(map(abs, saved)))
    assert (outputs(pythons[reader], "run", case, folder) == expected) == (outcome == "works")
    target, source = f"env:{pythons[reader]}", f"env:{pythons[writer]}"
    checked = xcompat.check(folder, target, writer=source)
    assert checked.verdict == ("ok" if outcome == "works" else "fails"), str(checked)
    if outcome == "refused":
        with pytest.raises(CannotConvert):
            xcompat.convert(folder, converted, target, writer=source)
    elif outcome == "repaired":
        assert xcompat.convert(folder, converted, target, writer=source).ok
        assert outputs(pythons[reader], "run", case, converted) == expected
