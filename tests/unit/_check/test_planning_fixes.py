"""The commands that `check` suggests are planned once, and a result then needs no file."""

import json
import pickle
import re
import shlex

import pytest

import xcompat
from support import scripts
from support.checkpoints import Made, put, save_zip, tensor, zip_file, zipped
from support.releases import INDEX, SHARDS, safetensors_file, sharded_model
from xcompat.cli import main
from xcompat.formats.model.checkpoint import Checkpoint

MANY = {f"layers.{n}.weight": tensor([n]) for n in range(1000)}


@pytest.fixture(autouse=True)
def _in_an_empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def parses(monkeypatch):
    """Count the checkpoints that are read from as many bytes as `MANY` needs."""
    sizes = []
    original = Checkpoint.__init__

    def counting(self, *arguments, **options):
        original(self, *arguments, **options)
        sizes.append(self.size)

    monkeypatch.setattr(Checkpoint, "__init__", counting)
    return lambda: sum(size > 20_000 for size in sizes)


def commands(result):
    return [shlex.split(line)[1:] for line in re.findall(r"fix[^:]*: (xcompat convert .*)", str(result))]


def test_the_text_of_a_result_reads_no_file(tmp_path):
    put(tmp_path, {"m.pt": zip_file()})
    result = xcompat.check("m.pt", "x86-1.3")
    (tmp_path / "m.pt").unlink()
    assert commands(pickle.loads(pickle.dumps(result))) == [
        ["convert", "m.pt", "m.portable.pt", "--targets", "x86-1.3"]
    ]


@pytest.mark.parametrize("extra", [{}, {"steps": Made("collections.deque", [1])}])
def test_a_large_file_is_parsed_once_for_its_fixes(tmp_path, parses, extra):
    put(tmp_path, {"m.pt": save_zip({"model": MANY, **extra})})
    found = commands(xcompat.check("m.pt", "x86-1.3,x86-1.6,x86-2.16"))
    assert parses() == 1
    assert found
    assert [main(words) for words in found] == [0] * len(found)


def test_a_refusal_parses_a_large_file_at_most_three_times(tmp_path, parses):
    put(tmp_path, {"m.pt": save_zip(MANY)})
    with pytest.raises(xcompat.Refused) as refusal:
        xcompat.convert("m.pt", "out.pt", "x86-1.3,x86-1.6,x86-2.16")
    assert refusal.value.groups == [["x86-1.3", "x86-1.6"], ["x86-2.16"]]
    assert 1 <= parses() <= 3


def test_the_one_odd_value_among_many_tensors_is_planned_for(tmp_path):
    put(
        tmp_path, {"m.pt": save_zip({**MANY, "layers.1000.weight": Made("torch.nn.modules.activation.Mish")})}
    )
    assert commands(xcompat.check("m.pt", "x86-1.3")) == []


@pytest.mark.parametrize(
    ("named", "source"), [("best-of-3.safetensors",) * 2, (SHARDS[0], INDEX), (INDEX, INDEX), (".", ".")]
)
def test_a_fix_converts_what_was_named_and_no_more(tmp_path, named, source):
    put(tmp_path, {**sharded_model(), "best-of-3.safetensors": safetensors_file()})
    (words,) = commands(xcompat.check(named, "x86-1.3"))
    assert words[1] == source
    assert main([*words, "--dry-run"]) == 0


@pytest.mark.parametrize("option", ["--exclude=old.pt", "--config=c.toml"])
def test_a_fix_repeats_the_options_of_the_check(tmp_path, capsys, option):
    put(tmp_path, {"a/m.pt": zip_file(), "a/old.pt": b"cut", "c.toml": b'skip = ["old.pt"]'})
    assert main(["check", "a", "--targets", "x86-1.3", option]) == 1
    (words,) = commands(capsys.readouterr().out)
    assert (words[-1], main(words)) == (option, 0)


def test_the_config_gives_the_paths_and_allows_unknown(tmp_path, monkeypatch, capsys):
    config = b'targets = "x86-0.4"\npaths = ["dist/*.pt"]\nallow_unknown = true'
    put(tmp_path, {"xcompat.toml": config, "dist/m.pt": zip_file(), "sub/cut.pt": b""})
    monkeypatch.chdir("sub")
    assert main(["check", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "unknown"
    assert xcompat.check(allow_unknown=False).exit_code == 3
    (tmp_path / "xcompat.toml").write_text('targets = "x86-1.6"\nallow_unknown = "yes"')
    with pytest.raises(xcompat.ConfigError, match="true or false"):
        xcompat.check("cut.pt")
    (tmp_path / "xcompat.toml").write_text('targets = "x86-1.6"')
    with pytest.raises(xcompat.UsageError, match="no path was given"):
        xcompat.check()


def test_a_doubt_about_the_optimizer_is_settled_and_not_accepted_as_a_loss(tmp_path):
    options = {"lr": 0.1, "betas": (0.9, 0.999), "eps": 1e-8, "weight_decay": 0.01, "amsgrad": False}
    flags = dict.fromkeys(("maximize", "capturable", "differentiable"), False)
    group = {
        **options,
        **flags,
        "foreach": None,
        "fused": None,
        "decoupled_weight_decay": True,
        "params": [0],
    }
    put(tmp_path, {"m.pt": save_zip({"state": {}, "param_groups": [group]})})
    result = xcompat.check("m.pt", "x86-1.3")
    (words,) = commands(result)
    assert words[3:] == ["--targets", "x86-1.3", "--optimizer", "AdamW"]
    assert "if the target resumes the optimizer with AdamW" in str(result)
    assert main(words) == 0


def test_the_export_command_names_the_file_and_its_targets_and_is_not_given_for_an_archive(tmp_path):
    put(tmp_path, {"net.pt": scripts.archive(), "net.zip": zipped({"net.pt": scripts.archive()})})
    result = xcompat.check("net.pt", "x86-2.13,x86-2.16")
    command = "xcompat convert net.pt net.portable.pt2 --targets x86-2.16 --example SHAPE"
    assert f"fill in and run for x86-2.16: {command}\n" in str(result)
    assert commands(result) == []  # It does not work as it stands, so it is not shown as a fix.
    text = str(xcompat.check("net.zip", "x86-2.16"))
    assert ("unpack it" in text, "--example" in text) == (True, False)
