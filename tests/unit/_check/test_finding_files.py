import gzip
import io
import json
import os
import pickle
import zipfile

import pytest

import xcompat
from support.checkpoints import LFS_POINTER, ONNX, instance, legacy_file, put, zip_file
from support.systems import not_on_windows
from xcompat.errors import UsageError
from xcompat.evidence import load_evidence

TARGET = "x86-1.13"
INDEX = "pytorch_model.bin.index.json"
SHARDS = ["pytorch_model-00001-of-00002.bin", "pytorch_model-00002-of-00002.bin"]


def failures(paths):
    """For each checked file, the codes that it fails with."""
    result = xcompat.check(paths, TARGET)
    return {
        os.path.normpath(file.path).replace(os.sep, "/"): [
            item.code for item in file.targets[TARGET].reasons if item.severity == "fails"
        ]
        for file in result.files
    }


def wheel():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("package/__init__.py", "")
    return buffer.getvalue()


def test_content_decides_what_is_checked_in_a_folder(tmp_path):
    others = {
        "model.onnx": ONNX,
        "vocabulary.pt": pickle.dumps({"a": 1}, 2),
        "__init__.py": b"",
        "index.html": b"<!doctype html>",
        "README.md": b"A model.\n",
        "tokenizer.bin": b"\x01\x02\x03\x04\x05",
        "package.whl": wheel(),
        "package.tar.gz": gzip.compress(b"source"),
        "search.index.json": b"[]",
    }
    put(tmp_path, {"notes.txt": zip_file(), "deep/er/weights": legacy_file(), ".git/object": b"PK", **others})
    assert failures(".") == {"notes.txt": [], "deep/er/weights": []}
    skipped = {os.path.basename(item.path): item.code for item in xcompat.check(".", TARGET).skipped}
    assert skipped.keys() == others.keys()
    assert (skipped["model.onnx"], skipped["vocabulary.pt"]) == ("onnx", "plain-pickle")


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("model.pt", b"", "empty"),
        ("weights.bin", b"", "empty"),
        ("MODEL.CKPT", b"<!DOCTYPE html><p>Sign in", "web-page"),
        ("weights", LFS_POINTER, "lfs-pointer"),
        ("weights", zip_file()[:-40], "truncated"),
        ("weights", legacy_file()[:-3], "truncated"),
        ("model.pth.tar.gz", gzip.compress(zip_file()), "wrapped"),
        ("model.pt", b"\x01\x02\x03\x04\x05", "unrecognized"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_checkpoint_in_a_folder_fails(tmp_path, name, data, code):
    put(tmp_path, {name: data, "good.pt": zip_file()})
    assert failures(".") == {name: [code], "good.pt": []}


@pytest.mark.parametrize("paths", ["model.onnx", "*.onnx", [".", "model.onnx"]])
def test_another_format_fails_when_it_is_named(tmp_path, paths):
    put(tmp_path, {"model.onnx": ONNX})
    assert failures(paths) == {"model.onnx": ["onnx"]}


def test_globs_reach_any_depth_and_a_real_name_is_no_glob(tmp_path):
    put(tmp_path, {"a/b/one.pt": zip_file(), "two[1].pt": zip_file(), "two1.pt": zip_file()})
    assert list(failures(["a/**/*.pt", "two[1].pt", tmp_path / "two[1].pt"])) == ["a/b/one.pt", "two[1].pt"]


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        ("absent.pt", "no file or folder"),
        ("", "no file or folder"),
        ("*.ckpt", "no file matches"),
        (".", r"no checkpoint in \., only files of other kinds \(onnx\)"),
        ([], "no path"),
        (io.BytesIO(), "takes paths"),
        (b"PK\3\4\0\x80", "takes paths"),
    ],
)
def test_finding_nothing_is_an_error(tmp_path, paths, message):
    put(tmp_path, {"model.onnx": ONNX})
    with pytest.raises(UsageError, match=message):
        xcompat.check(paths, TARGET)


@not_on_windows("named pipes in folders")
def test_links_are_followed_but_loops_and_pipes_are_not(tmp_path):
    put(tmp_path, {"blobs/1": zip_file(), "dist/venv/pyvenv.cfg": b"", "dist/venv/site.pth": b"import x\n"})
    (tmp_path / "dist/model.bin").symlink_to("../blobs/1")
    (tmp_path / "dist/gone.pt").symlink_to("../blobs/2")
    (tmp_path / "dist/loop").symlink_to(".")
    os.mkfifo(tmp_path / "dist/pipe.pt")
    assert failures("dist") == {"dist/model.bin": [], "dist/gone.pt": ["missing-file"]}


@pytest.fixture
def sharded(tmp_path):
    index = json.dumps({"weight_map": {"a": SHARDS[0], "b": SHARDS[1]}}).encode()
    put(tmp_path, {INDEX: index, SHARDS[0]: zip_file(["a"]), SHARDS[1]: zip_file(["b"])})
    return tmp_path


@pytest.mark.parametrize("path", [".", INDEX])
def test_a_sharded_model_needs_every_shard_of_its_index(sharded, path):
    assert failures(path) == {SHARDS[0]: [], SHARDS[1]: []}
    put(sharded, {SHARDS[0]: zip_file(["other"])})
    (sharded / SHARDS[1]).unlink()
    assert failures(path) == {SHARDS[0]: ["shard-mismatch"], SHARDS[1]: ["missing-file"]}


def test_a_shard_is_missed_without_an_index_too(tmp_path):
    put(tmp_path, {SHARDS[0]: zip_file()})
    assert failures(".") == {SHARDS[0]: [], SHARDS[1]: ["missing-file"]}


@pytest.mark.parametrize("shard", ['"../elsewhere.bin"', '"/elsewhere.bin"', '"a\\u0000"', "3", '"cut'])
def test_an_index_cannot_lead_out_of_its_folder(sharded, shard):
    put(sharded, {INDEX: f'{{"weight_map": {{"a": {shard}}}}}'.encode()})
    assert failures(".") == {INDEX: ["corrupt"], SHARDS[0]: [], SHARDS[1]: []}


def test_a_distributed_checkpoint_is_held_to_its_metadata(tmp_path):
    part = zip_file()
    record = {"relative_path": "__0_0.distcp", "offset": len(part), "length": len(part)}
    metadata = (
        b"\x80\x02" + instance("torch.distributed.checkpoint.filesystem", "_StorageInfo", record) + b"."
    )
    put(tmp_path, {".metadata": metadata, "__0_0.distcp": part * 2})
    assert failures(".")["__0_0.distcp"] == []

    put(tmp_path, {"__0_0.distcp": part})
    assert failures(".")["__0_0.distcp"] == ["truncated"]
    put(tmp_path, {"__0_0.distcp": part.replace(b"weight", b"wEight") + part})
    assert failures(".")["__0_0.distcp"] == ["corrupt"]
    (tmp_path / "__0_0.distcp").unlink()
    assert failures(".")["__0_0.distcp"] == ["missing-file"]


def test_a_distributed_save_that_did_not_finish_has_no_metadata(tmp_path):
    put(tmp_path, {"__0_0.distcp": zip_file()})
    assert failures(".") == {"__0_0.distcp": [], ".metadata": ["missing-file"]}


@pytest.mark.parametrize(
    ("section", "verdict"),
    [
        ({"present": True, "forms": {"torch.distributed.checkpoint.Metadata": ["a b"]}}, "ok"),
        ({"present": True, "forms": {"torch.distributed.checkpoint.Metadata": ["a b c"]}}, "unknown"),
        ({"present": True, "forms": {"torch.distributed.checkpoint.Other": ["a b"]}}, "unknown"),
        ({"present": True, "forms": {}}, "unknown"),
        ({}, "unknown"),
        ({"present": False, "forms": {}}, "fails"),
    ],
)
def test_metadata_is_ok_only_in_the_form_that_the_target_writes(tmp_path, section, verdict):
    metadata = b"\x80\x02" + instance("torch.distributed.checkpoint", "Metadata", {"b": 1, "a": 2}) + b"."
    put(tmp_path, {".metadata": metadata, "__0_0.distcp": zip_file()})
    evidence = load_evidence()
    evidence.profile_sources = {**evidence.profile_sources, ("x86-2.13", "distributed"): lambda: section}
    assert xcompat.check(".", "x86-2.13", evidence=evidence).verdict == verdict
