"""The real libraries load a model whose tensors are too large to be sent, and run it on stand-ins."""

import json
import subprocess

import pytest

import xcompat
from xcompat.cli import main
from xcompat.lab.model_matrix.generations import load_generations
from xcompat.model_folders import contents, session
from xcompat.model_folders.panel import kept_running

SAVE = """
import sys, torch, transformers
sizes = dict(hidden_size=320, intermediate_size=640, num_hidden_layers=2, num_attention_heads=4)
torch.manual_seed(0)
config = transformers.LlamaConfig(rope_theta=500000.0, vocab_size=600, **sizes)
transformers.LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained(sys.argv[1])
"""


@pytest.fixture(scope="module")
def setting(environment, tmp_path_factory):
    """The old and the new environment as targets, and a folder that the new one wrote."""
    environment("x86-2.13")
    old, new = load_generations(["4.44", "5.27"], "x86-2.13")
    for generation in (old, new):
        generation.build()
    folder = tmp_path_factory.mktemp("models") / "llama"
    subprocess.run([new.python, "-c", SAVE, folder], check=True)
    with kept_running(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(contents, "SMALL_MODEL_BYTES", 0)
        yield f"env:{old.python}", f"env:{new.python}", folder


def test_a_silent_break_is_found_and_repaired_without_the_weights(setting, tmp_path):
    old, new, folder = setting
    (reason,) = xcompat.check(folder, old, writer=new).files[0].targets[old].obstacles
    assert reason.message.endswith("it uses rope_theta = 10000.0, and not 500000.0")
    result = xcompat.convert(folder, tmp_path / "out", old, writer=new)
    assert result.ok
    assert not [text for text in result.verdicts[old].assumptions if "could not be run" in text]
    assert main(["check", str(tmp_path / "out"), "--targets", old, "--from", new, "--verify"]) == 0


def test_stand_ins_show_a_change_of_the_arithmetic_alone(setting, monkeypatch):
    old, new, folder = setting
    look = session.Session.look

    def look_at_another_activation(self, shown):
        config = {**shown.table("config.json"), "rope_theta": 500000.0}
        if self.installation.versions["transformers"].startswith("4."):
            config["hidden_act"] = "gelu"
        return look(self, shown._replace(files={**shown.files, "config.json": json.dumps(config).encode()}))

    monkeypatch.setattr(session.Session, "look", look_at_another_activation)
    (reason,) = xcompat.check(folder, old, writer=new).files[0].targets[old].obstacles
    assert (reason.code, "on stand-in weights" in reason.message) == ("other-outputs", True)
