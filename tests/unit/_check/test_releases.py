"""Folders as their loaders see them. tests/real does the same with the real libraries."""

import os

import pytest

import xcompat
from support.checkpoints import LFS_POINTER, Made, Name, pickled, put, save_zip, tensor, zip_file
from support.releases import CONFIG, INDEX, SHARDS, as_json, safetensors_file, sharded_model
from xcompat.testing import assert_portable

TARGET = "x86-2.13"
WEIGHTS = safetensors_file()
ARGUMENTS = save_zip(Made("transformers.training_args.TrainingArguments", state={"seed": 1}))


def problems(paths=".", target=TARGET, **options):
    """The codes of each file that is not ok."""
    files = [file for file in xcompat.check(paths, target, **options).files if file.kind != "model-folder"]
    found = {os.path.normpath(file.path): [r.code for r in file.targets[target].obstacles] for file in files}
    return {
        path.replace(os.sep, "/"): " ".join(dict.fromkeys(codes)) for path, codes in found.items() if codes
    }


def without(files, *names):
    return {name: data for name, data in files.items() if name not in names}


@pytest.mark.parametrize(
    ("dtype", "target", "expected"),
    [
        ("F32", "x86-1.13", {}),
        ("F32", "s390x-1.13", {}),
        ("F32", "macos-2.4", {}),
        ("F32", "ppc64le-1.3", {"m.safetensors": "safetensors"}),
        ("F32", "libtorch-2.13", {"m.safetensors": "not-torchscript"}),
        ("U16", "x86-1.13", {"m.safetensors": "missing-dtype"}),
        ("F8_E8M0", "x86-2.4", {"m.safetensors": "missing-dtype"}),
        ("F8_E8M0", "x86-2.16", {}),
    ],
)
def test_safetensors_is_judged_by_what_each_build_loaded(tmp_path, dtype, target, expected):
    put(tmp_path, {"m.safetensors": safetensors_file(dtype=dtype)})
    assert problems(target=target) == expected


def test_a_verdict_names_its_loader(tmp_path):
    put(tmp_path, {"m.safetensors": WEIGHTS, "m.pt": zip_file()})
    result = assert_portable(".", TARGET)
    assert [file["loader"] for file in result.to_json()["files"]] == [
        "torch.load",
        "safetensors.torch.load_file",
    ]
    assert "m.safetensors ok with safetensors.torch.load_file" in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("m.safetensors", zip_file(), "safetensors"),
        ("pytorch_model.bin", WEIGHTS, "safetensors"),
        ("m.safetensors", b"\x01\x02\x03", "corrupt"),
        ("m.safetensors", b"", "empty"),
        ("m.safetensors", LFS_POINTER, "lfs-pointer"),
        ("m.pt2", b"\x01\x02\x03", "unrecognized"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_name_and_its_content_must_agree(tmp_path, name, data, code):
    put(tmp_path, {name: data})
    assert problems() == {name: code}


@pytest.mark.parametrize("named", [".", INDEX, SHARDS[0]])
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, {}),
        ({SHARDS[0]: safetensors_file("a")[:-1]}, {SHARDS[0]: "truncated"}),
        ({SHARDS[0]: safetensors_file("b")}, {SHARDS[0]: "shard-mismatch"}),
        ({SHARDS[1]: None}, {SHARDS[1]: "missing-file"}),
        ({INDEX: b'{"weight_map": {"a'}, {INDEX: "corrupt"}),
        ({INDEX: b"{}"}, {INDEX: "corrupt"}),
        ({INDEX: as_json({"weight_map": dict(zip("ab", SHARDS))})}, {INDEX: "corrupt"}),
    ],
)
def test_shards_and_their_index_are_one_artifact(tmp_path, named, changes, expected):
    put(tmp_path, {name: data for name, data in {**sharded_model(), **changes}.items() if data})
    assert problems(named) == expected


def test_shards_need_their_index_where_from_pretrained_loads_them(tmp_path):
    put(tmp_path, without(sharded_model(), INDEX))
    assert problems() == {INDEX: "missing-file"}
    (tmp_path / "config.json").unlink()
    assert problems() == {}


def test_a_variant_has_its_own_index(tmp_path):
    shard = "model.fp16-00001-of-00001.safetensors"
    index = as_json({"metadata": {}, "weight_map": {"a": shard}})
    put(tmp_path, {**sharded_model(), "model.safetensors.index.fp16.json": index})
    assert problems() == {shard: "missing-file"}


def test_other_frameworks_never_fail(tmp_path):
    others = {
        "tf_model.h5.index.json": as_json({"weight_map": {"a": "tf_model-00001-of-00002.h5"}}),
        "flax_model.msgpack.index.json": b"{",
        "flax_model.msgpack": LFS_POINTER,
        "onnx/model.onnx_data": bytes(2000),
        "openvino/openvino_model.bin": bytes(2000),
        "model.gguf": b"GGUF",
    }
    put(tmp_path, {**sharded_model(), **others})
    result = xcompat.check(".", TARGET)
    assert result.summary == "3 files: 3 ok; 7 other files skipped"


PIPELINE = {
    "model_index.json": as_json({"unet": ["diffusers", "UNet"], "safety": [None, None], "clock": ["x", "Y"]}),
    "unet/config.json": b"{}",
    "unet/diffusion_pytorch_model.safetensors": WEIGHTS,
    "clock/scheduler_config.json": b"{}",
}
MODULES = [("", "Transformer"), ("1_Pooling", "Pooling"), ("2_Dense", "Dense"), ("3_Normalize", "Normalize")]
SENTENCES = {
    "modules.json": as_json([{"path": p, "type": f"sentence_transformers.models.{t}"} for p, t in MODULES]),
    "config.json": CONFIG,
    "model.safetensors": WEIGHTS,
    "1_Pooling/config.json": b"{}",
    "2_Dense/config.json": b"{}",
    "2_Dense/model.safetensors": WEIGHTS,
}
ADAPTER = {"adapter_config.json": b"{}", "adapter_model.safetensors": WEIGHTS}
TRAINER = {
    "config.json": CONFIG,
    "model.safetensors": WEIGHTS,
    "trainer_state.json": b"{}",
    "training_args.bin": ARGUMENTS,
    "optimizer.pt": zip_file(),
}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (PIPELINE, "unet/diffusion_pytorch_model.safetensors"),
        (PIPELINE, "unet/config.json"),
        (SENTENCES, "2_Dense/model.safetensors"),
        (SENTENCES, "1_Pooling/config.json"),
        (ADAPTER, "adapter_model.safetensors"),
        (ADAPTER, "adapter_config.json"),
        (TRAINER, "model.safetensors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_the_folder_calls_for_must_be_there(tmp_path, files, name):
    put(tmp_path, files)
    assert problems(provides="transformers") == {}
    (tmp_path / name).unlink()
    assert problems(provides="transformers") == {name: "missing-file"}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (PIPELINE, "clock/scheduler_config.json"),
        (SENTENCES, "1_Pooling/config.json"),
        (SENTENCES, "tokenizer.json"),
        (TRAINER, "tokenizer_config.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("content", [b"", b'{"cut": '])
def test_a_json_file_that_the_loader_reads_must_be_whole(tmp_path, files, name, content):
    put(tmp_path, {**files, name: content})
    assert problems(provides="transformers") == {name: "corrupt"}


def test_diffusers_gets_no_pickled_shards(tmp_path):
    shard, index = "diffusion_pytorch_model-00001-of-00001.bin", "diffusion_pytorch_model.bin.index.json"
    put(tmp_path, {"one.safetensors": WEIGHTS, "in/config.json": b"{}"})
    xcompat.convert("one.safetensors", f"in/{shard}", to="zip")
    keys = [tensor.place[2:-2] for tensor in xcompat.inspect(f"in/{shard}").tensors]
    put(tmp_path, {f"in/{index}": as_json({"metadata": {}, "weight_map": dict.fromkeys(keys, shard)})})
    assert problems("in") == {f"in/{index}": "missing-file"}
    xcompat.convert(f"in/{index}", "in/diffusion_pytorch_model.safetensors")
    assert problems("in") == {}

    put(
        tmp_path,
        {
            name.replace("model", "new/diffusion_pytorch_model"): data
            for name, data in sharded_model().items()
            if name != INDEX
        },
    )
    text = sharded_model()[INDEX].replace(b"model-", b"diffusion_pytorch_model-")
    put(tmp_path, {f"new/diffusion_pytorch_{INDEX}": text})
    xcompat.convert("new", "old", "x86-1.6")
    assert os.listdir("old") == ["diffusion_pytorch_model.bin"]


def test_another_programs_config_is_left_alone(tmp_path):
    put(tmp_path, {"m.pt": zip_file(), "config.json": b"// notes", "configs/bert/config.json": CONFIG})
    assert problems() == {}


@pytest.mark.parametrize(("module", "is_ok"), [("numpy._core", True), ("numpy.core", False)])
def test_the_trainer_allows_only_its_own_numpys_arrays(tmp_path, module, is_ok):
    dtype = Made("numpy.dtype", "u4", False, True, state=(3, "<", None, None, None, -1, -1, 0))
    state = (1, (1,), dtype, False, b"abcd")
    array = Made(f"{module}.multiarray._reconstruct", Name("numpy.ndarray"), (0,), b"b", state=state)
    put(tmp_path, {**TRAINER, "rng_state.pth": save_zip({"numpy": array}), "other.pth": save_zip(array)})
    expected = {"other.pth": "weights-only", **({} if is_ok else {"rng_state.pth": "weights-only"})}
    assert problems(provides="transformers") == expected


@pytest.mark.parametrize(
    "glob", ["bad.pt", "*.pt", "old", "old/", "./runs/old", "runs/**/b?d.pt", "runs\\old\\*", "[ab]ad.pt"]
)
def test_exclude_skips_files_and_folders(tmp_path, glob):
    put(tmp_path, {"runs/old/bad.pt": b"", "m.safetensors": WEIGHTS})
    result = xcompat.check(".", TARGET, exclude=glob)
    assert (result.ok, [item.code for item in result.skipped]) == (True, ["excluded"])


@pytest.mark.parametrize("glob", ["ad.pt", "runs/*.pt", "ol"])
def test_exclude_matches_whole_names(tmp_path, glob):
    put(tmp_path, {"runs/old/bad.pt": b"", "m.safetensors": WEIGHTS})
    assert problems(exclude=[glob]) == {"runs/old/bad.pt": "empty"}


def test_the_config_skips_and_trusts_by_glob(tmp_path):
    namespace = save_zip(Made("argparse.Namespace", state={"a": 1}))
    config = b'skip = "bad.pt"\nTrusted = ["ours/*"]'
    put(tmp_path, {"xcompat.toml": config, "bad.pt": b"", "ours/a.pt": namespace, "theirs/a.pt": namespace})
    assert problems(provides="argparse").keys() == {"theirs/a.pt"}


def test_inspect_adds_up_a_folder(tmp_path):
    put(tmp_path, sharded_model())
    found = xcompat.inspect(".")
    assert [(item.place, item.dtype, item.bytes) for item in found.tensors] == [
        (f'{SHARDS[0]}["a"]', "float32", 8),
        (f'{SHARDS[1]}["b"]', "float32", 8),
    ]
    assert (found.kind, found.readers[TARGET].verdict, found.readers["x86-1.6"].verdict) == (
        "folder",
        "ok",
        "fails",
    )
    (tmp_path / SHARDS[1]).unlink()
    with pytest.raises(xcompat.NotACheckpoint, match="missing"):
        xcompat.inspect(".")


@pytest.mark.parametrize("name", ["config.json", INDEX, "tokenizer.json", "tokenizer_config.json"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_json_must_be_utf8_without_a_mark_as_the_libraries_need(tmp_path, name, encoding):
    files = {**sharded_model(), "tokenizer.json": b"{}", "tokenizer_config.json": b"{}"}
    put(tmp_path, {**files, name: files[name].decode().encode(encoding)})
    assert problems() == {name: "corrupt"}


def test_a_plain_pickle_of_tensors_fails_in_a_folder_as_it_does_by_name(tmp_path):
    put(tmp_path, {"model.pt": pickled(Made("torch.nn.modules.activation.ReLU")), "m.safetensors": WEIGHTS})
    assert problems() == problems("model.pt") == {"model.pt": "plain-pickle"}
    assert xcompat.inspect("model.pt").readers[TARGET + "+trusted"].verdict == "fails"


def distributed(stored, shape=(2,), length=None, **fields):
    """A checkpoint whose metadata places one chunk of `shape` at the start of a shard that holds `stored`."""

    def made(name, **state):
        return Made(f"torch.distributed.checkpoint.{name}", state=state)

    place = made(
        "_StorageInfo", relative_path="__0_0.distcp", offset=0, length=length or len(stored), **fields
    )
    entry = made("Tensor", size=shape, chunks=[made("Chunk", offsets=(0,), sizes=shape)])
    storage = {made("Index", fqn="w", offset=(0,)): place}
    return {
        ".metadata": pickled(made("Metadata", state_dict_metadata={"w": entry}, storage_data=storage)),
        "__0_0.distcp": stored,
    }


CHUNK = save_zip(tensor([1, 2]))
ZSTD = {"transform_descriptors": ["stream.zstd/1"]}


@pytest.mark.parametrize(
    ("files", "verdict", "codes"),
    [
        (distributed(CHUNK), "ok", []),
        (distributed(CHUNK, shape=(3,)), "fails", ["shard-mismatch"]),
        (distributed(CHUNK, length=len(CHUNK) - 64), "fails", ["shard-mismatch"]),
        (distributed(b"\x28\xb5\x2f\xfd...", **ZSTD), "unknown", ["distributed-format"]),
        (distributed(CHUNK, **ZSTD), "fails", ["shard-mismatch"]),
    ],
)
def test_a_distributed_shard_must_hold_what_its_metadata_records(tmp_path, files, verdict, codes):
    put(tmp_path, files)
    shard = xcompat.check(".", TARGET).files[-1].targets[TARGET]
    assert (shard.verdict, [reason.code for reason in shard.obstacles]) == (verdict, codes)


def test_the_attributes_that_macos_leaves_beside_files_are_no_damage(tmp_path):
    put(tmp_path, {**sharded_model(), **{f"._{name}": b"\0\5\26\7" + bytes(60) for name in sharded_model()}})
    assert problems() == {}


def test_a_component_that_is_named_is_judged_as_a_model(tmp_path):
    put(tmp_path, {**PIPELINE, "unet/config.json": as_json({"_class_name": "UNet"})})
    for named in (".", "unet"):
        files = xcompat.check(named, TARGET).files
        assert [file.path for file in files if file.kind == "model-folder"] == [named]
