"""`diff` of two folders compares every file, or says which it did not."""

import pytest

import xcompat
from support.checkpoints import put, save_legacy, save_zip, tensor
from support.releases import as_json, safetensors_file


def checkpoint(value):
    return save_zip({"w": tensor([value])})


SAME = {"adapter_model.safetensors": safetensors_file(), "model.safetensors": safetensors_file()}


def compared(tmp_path, first, second, **options):
    put(tmp_path / "a", {**SAME, **first})
    put(tmp_path / "b", {**SAME, **second})
    return xcompat.diff(tmp_path / "a", tmp_path / "b", **options)


@pytest.mark.parametrize(
    "name", ["pytorch_model.bin", "model_best.pth.tar", "ckpt_0.91", "training_args.bin", "deep/.x/model.pt"]
)
def test_a_checkpoint_under_any_name_is_compared(tmp_path, name):
    (difference,) = compared(tmp_path, {name: checkpoint(1)}, {name: checkpoint(3)}).differences
    assert (difference.kind, difference.largest) == ("values", 2)


def test_a_config_is_compared_by_its_values(tmp_path):
    first = {
        "config.json": as_json({"a": 1, "rope": {"theta": 10}, "old": True}),
        "same.json": b'{"a":1,"b":2}',
    }
    second = {
        "config.json": as_json({"a": True, "rope": {"theta": 11}}),
        "same.json": b'{"b": 2, "a": 1}\r\n',
    }
    assert [difference[:4] for difference in compared(tmp_path, first, second).differences] == [
        ("config.json/a", "values", "1", "true"),
        ("config.json/rope.theta", "values", "10", "11"),
        ("config.json/old", "removed", "true", None),
    ]


def test_any_other_file_is_compared_by_its_bytes(tmp_path):
    first, second = {"vocab.txt": b"a", "model.onnx": b"1", "x": b""}, {"vocab.txt": b"b", "model.onnx": b"2"}
    found = compared(tmp_path, first, second).differences
    assert sorted(item[:2] for item in found) == [
        ("model.onnx", "values"),
        ("vocab.txt", "values"),
        ("x", "removed"),
    ]


def test_what_is_not_compared_is_named(tmp_path):
    found = compared(
        tmp_path, {".env": b"a", ".git/HEAD": b"", "a.txt": b"a"}, {"a.txt": b"b"}, keys_only=True
    )
    assert (found.equal, found.not_compared) == (True, (".env", ".git", "a.txt"))
    assert "not compared: .env, .git, a.txt" in str(found)


def test_a_damaged_checkpoint_is_an_error(tmp_path):
    with pytest.raises(xcompat.NotACheckpoint, match=r"m\.pt"):
        compared(tmp_path, {"m.pt": checkpoint(1)[:-40]}, {"m.pt": checkpoint(1)[:-40]})


@pytest.mark.parametrize("tail", [save_legacy({"y": tensor([3])}), b"some bytes", b""])
def test_what_follows_a_legacy_checkpoint_is_compared_too(tmp_path, tail):
    head = save_legacy({"x": tensor([1])})
    put(tmp_path, {"a.pt": head + save_legacy({"y": tensor([2])}), "b.pt": head + tail})
    assert not xcompat.diff(tmp_path / "a.pt", tmp_path / "b.pt").equal
    assert xcompat.diff(tmp_path / "b.pt", tmp_path / "b.pt").equal
