"""No conversion destroys what it does not carry, and none passes an output that `check` fails."""

import os

import pytest

import xcompat
from support.checkpoints import Made, put, save_legacy, save_zip, state_dict, tensor
from support.releases import SHARDS, safetensors_file, sharded_model

TRAINING = save_zip({"model": state_dict(), "optimizer": {"step": 7}})
TWO_SAVES = save_legacy({"x": tensor([1]), "z": tensor([3])}) + save_legacy({"y": tensor([2])})


@pytest.fixture(autouse=True)
def _in_an_empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("spelling", ["in.pt", os.path.join("sub", "..", "in.pt")])
@pytest.mark.parametrize(
    ("data", "options"),
    [
        (TRAINING, {"weights": "model"}),
        (TRAINING, {"weights": "model", "dry_run": True}),
        (TRAINING[:-300], {"salvage": True}),
        (save_zip({"a": Made("mine.Thing", state={"b": 1})}), {"plain": True}),
        (save_zip({"a": Made("collections.deque", [1])}), {"targets": "x86-2.6", "allow_loss": True}),
        (TWO_SAVES, {"to": "zip", "allow_loss": True}),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_a_conversion_that_loses_anything_never_replaces_its_input(tmp_path, data, options, spelling):
    put(tmp_path, {"in.pt": data, "sub/x": b""})
    with pytest.raises(xcompat.UsageError, match="would replace its input"):
        xcompat.convert("in.pt", spelling, **options)
    with open("in.pt", "rb") as stream, pytest.raises(xcompat.UsageError, match="would replace its input"):
        xcompat.convert(stream, "in.pt", **options)
    assert (tmp_path / "in.pt").read_bytes() == data
    xcompat.convert("in.pt", "out.pt", **options)


def test_a_lossless_conversion_may_replace_its_input(tmp_path):
    put(tmp_path, {"in.pt": TRAINING, "before.pt": TRAINING})
    assert xcompat.convert("in.pt", "in.pt", "x86-1.3").container == "legacy"
    assert xcompat.diff("before.pt", "in.pt").equal


def test_joined_shards_do_not_replace_one_of_them(tmp_path):
    put(tmp_path / "in", sharded_model())
    with pytest.raises(xcompat.UsageError, match="would replace its input"):
        xcompat.convert("in", f"in/{SHARDS[0]}")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("out.safetensors", {}),
        ("out.pt", {"weights": True}),
        ("out.pt", {"plain": True}),
        ("out.pt", {"to": "zip"}),
        ("out", {"max_shard_size": 1}),
    ],
)
def test_dropping_a_second_checkpoint_needs_consent(tmp_path, name, options):
    put(tmp_path, {"in.pt": TWO_SAVES})
    with pytest.raises(xcompat.Refused, match="perhaps another one"):
        xcompat.convert("in.pt", name, **options)
    assert [loss.code for loss in xcompat.convert("in.pt", name, allow="extra-bytes", **options).losses] == [
        "extra-bytes"
    ]


def test_check_suggests_no_command_that_drops_a_second_checkpoint(tmp_path):
    put(tmp_path, {"in.pt": TWO_SAVES})
    text = str(xcompat.check("in.pt", "x86-2.16"))
    assert "fix: xcompat convert" not in text
    assert "convert cannot repair" in text


@pytest.mark.parametrize(("to", "name"), [("safetensors", "out.pt"), ("zip", "out.safetensors")])
def test_an_output_is_not_given_the_name_of_another_format(tmp_path, to, name):
    put(tmp_path, {"in.safetensors": safetensors_file()})
    with pytest.raises(xcompat.UsageError, match="another kind of file"):
        xcompat.convert("in.safetensors", name, to=to)


def test_with_no_targets_a_legacy_file_that_no_torch_reads_is_refused(tmp_path):
    put(tmp_path, {"in.safetensors": safetensors_file(dtype="U16")})
    with pytest.raises(xcompat.Refused, match="a legacy file cannot hold"):
        xcompat.convert("in.safetensors", "out.pt", to="legacy")


def test_the_output_is_judged_for_the_loader_that_will_open_it(tmp_path):
    put(
        tmp_path,
        {
            "in.pt": save_zip(Made("argparse.Namespace", state={"a": 1})),
            "xcompat.toml": b'trusted = "*.ckpt"',
        },
    )
    assert xcompat.convert("in.pt", "out.ckpt", "x86-2.13").ok
    assert xcompat.check("out.ckpt", "x86-2.13").ok
    with pytest.raises(xcompat.Refused):
        xcompat.convert("out.ckpt", "out.pt", "x86-2.13")


def test_a_dry_run_finds_that_the_outputs_folder_is_missing(tmp_path):
    put(tmp_path, {"in.pt": TRAINING})
    with pytest.raises(xcompat.FolderMissing, match="make that folder"):
        xcompat.convert("in.pt", "none/out.pt", "x86-1.3", dry_run=True)
