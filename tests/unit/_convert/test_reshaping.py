"""--weights, --plain, --to, shards, folders and --allow. tests/integration judges the same in real builds."""

import argparse
import collections
import contextlib
import json
import os
import pathlib

import pytest

import xcompat
from support.checkpoints import Made, Name, Storage, load, put, save_legacy, save_zip, tensor, values
from support.objects import array, dtensor, module, on_xla, placement, subclass, wrapper
from support.releases import CONFIG, INDEX, SHARDS, sharded_model
from xcompat.formats.model import expansion

ONE, TWO = tensor([1.0]), tensor([2.0, 3.0])


@pytest.fixture(autouse=True)
def _in_an_empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XCOMPAT_TARGETS", raising=False)


def converted(value, **options):
    result = xcompat.convert(save_zip(value), "out.pt", **options)
    return load(pathlib.Path("out.pt").read_bytes()), result


def test_a_modules_state_dict_has_torchs_keys_in_torchs_order():
    layer = module([("weight", ONE), ("bias", None)], [("mean", TWO), ("cache", TWO)], ["cache"])
    wrapped = module(_checkpoint_wrapped_module=layer)
    model = module(buffers=[("top", TWO)], first=layer, gone=None, again=wrapped)
    weights, result = converted({"epoch": 1, "model": model}, weights=True)
    assert list(weights) == ["top", "first.weight", "first.mean", "again.weight", "again.mean"]
    assert weights["first.weight"].args[0] is weights["again.weight"].args[0]
    assert "hooks" in result.notes[0]


@pytest.mark.parametrize("place", ["ema", '["ema"]', "['ema']", ".ema", "ema.inner", '["ema"].inner'])
def test_several_sets_of_weights_need_a_place(place):
    optimizer = {"state": {0: {"average": ONE}}, "param_groups": []}
    saved = {"model": {"w": ONE}, "ema": module(inner=module([("w", TWO)])), "optimizer": optimizer}
    with pytest.raises(xcompat.UsageError, match=r"2 sets(.|\n)*model \(1 tensor\), ema \(1 tensor\)"):
        converted(saved, weights=True)
    assert [values(item) for item in converted(saved, weights=place)[0].values()] == [[2.0, 3.0]]


@pytest.mark.parametrize(
    ("saved", "place", "words"),
    [
        ({"model": {"w": ONE}}, "modle", "did you mean model"),
        ({"model": {"w": ONE}, "epoch": 1}, "epoch", "neither a model nor"),
        ({"epoch": 1}, True, "no model and no state dict"),
        (module([("w", ONE)], odd=Made("absent.Odd", state=(1, 2, 3))), True, "form of its own"),
    ],
)
def test_weights_that_cannot_be_taken_leave_no_file(saved, place, words):
    with pytest.raises(xcompat.XcompatError, match=words):
        converted(saved, weights=place)
    assert os.listdir() == []


LAYER = {"weight": TWO, "bias": ONE}
SCORE = Made(ONE.path, Storage([0.5]), 0, (), (), False, {})
RANDOM_STATE = tensor(Storage([1] * 50, "Byte"))


@pytest.mark.parametrize(
    "saved",
    [
        {**LAYER, "epoch": 3},
        {"model": {**LAYER, "version": 2}, "metrics": {"loss": SCORE}},
        {"policy": LAYER, "best": {"top1": SCORE}, "last": {"top1": ONE}, "loss": SCORE},
        {"state_dict": LAYER, "callbacks": {"Checkpoint": {"best_k_models": {"a.ckpt": SCORE}}}},
        {"model": LAYER, "class_weight": tensor([1.0] * 9), "rng": {"cpu": RANDOM_STATE}},
        {"model": LAYER, "metrics": {"per_class": tensor([1.0] * 9)}},
        Made("absent.Holder", LAYER),
        Made("torch.fx.graph_module.reduce_graph_module", module(LAYER.items()).state, "import torch"),
    ],
)
def test_the_model_is_told_from_stray_tensors(saved):
    assert list(converted(saved, weights=True)[0]) == ["weight", "bias"]


def test_a_compiled_model_has_its_wrappers_name_in_its_keys():
    saved = Made("torch._dynamo.eval_frame.OptimizedModule", module(LAYER.items()), None)
    assert list(converted(saved, weights=True)[0]) == ["_orig_mod.weight", "_orig_mod.bias"]


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ({"loss": SCORE, "epoch": 1}, "no model"),
        ({"epoch": 1, "metrics": {"top1": SCORE}}, "no model"),
        ({"layers": [tensor([1.0] * 9)], "normal": {"mean": TWO}}, "normal may not be the model"),
        ({"generator": {"a": TWO}, "critic": LAYER}, "2 sets"),
        ({**LAYER, "stats": {"mean": tensor([0.0])}}, r'tensor-lost  \["stats"\]\["mean"\]'),
        ({"model": {**LAYER, "mean": array([1.0])}}, r'tensor-lost  \["model"\]\["mean"\]'),
        (module([("w", subclass(TWO, scale=ONE))]), "tensor-lost  .w"),
    ],
)
def test_weights_asks_rather_than_guess_or_leave_a_part_out(saved, words):
    with pytest.raises(xcompat.XcompatError, match=words):
        converted(saved, weights=True)


def test_weights_names_what_it_leaves_out():
    model = module([("w", tensor([5.0]))], [("cache", TWO)], ["cache"])
    _, result = converted(
        {"model": model, "optimizer": {"state": {0: {"a": ONE}}, "param_groups": []}}, weights=True
    )
    assert [loss.place for loss in result.losses] == ["model", '["model"].cache', '["optimizer"]']
    assert converted(LAYER, weights=True)[1].losses == []


def test_plain_carries_the_tensors_inside_tensors_and_models():
    scale, cache = tensor([7.0]), tensor([8.0])
    saved = {
        "whole": dtensor(TWO, (2,), (placement("Shard", dim=0),)),
        "quantized": wrapper((2,), {"impl": wrapper((2,), {"int_data": ONE}), "block": 4}),
        "scaled": subclass(TWO, scale=scale),
        "model": module([("w", ONE)], [("cache", cache)], ["cache"]),
    }
    found, _ = converted(saved, plain=True)
    assert values(found["whole"]) == [2, 3]
    assert (values(found["quantized"]["impl"]["int_data"]), found["quantized"]["shape"]) == ([1], (2,))
    assert {key: values(item) for key, item in found["scaled"].items()} == {"data": [2, 3], "scale": [7]}
    assert (list(found["model"]), values(found["model"]._other_tensors["cache"])) == (["w"], [8])


@pytest.mark.parametrize(
    "value",
    [
        dtensor(TWO, (4,), (placement("Shard", dim=0),)),
        dtensor(TWO, (2,), (placement("Partial", reduce_op="sum"),)),
        array(bytes(16), "f16", (1,)),
    ],
)
def test_plain_does_not_accept_the_loss_of_a_tensor(value):
    with pytest.raises(xcompat.Refused, match=r'tensor-lost  \["w"\]'):
        converted({"w": value}, plain=True)
    assert [loss.code for loss in converted({"w": value}, plain=True, allow="tensor-lost")[1].losses] == [
        "tensor-lost"
    ]


@pytest.mark.parametrize(
    ("value", "is_suggested"),
    [
        (subclass(TWO), True),
        (wrapper((2,), {"int_data": ONE}), False),
        (array(bytes(16), "f16", (1,)), False),
    ],
)
def test_check_suggests_plain_only_where_the_weights_stay_usable(value, is_suggested):
    pathlib.Path("in.pt").write_bytes(save_zip({"w": value, "config": Made("absent.Config", state={"a": 1})}))
    assert ("xcompat convert in.pt" in str(xcompat.check("in.pt", "x86-2.13"))) == is_suggested


@pytest.mark.parametrize("options", [{"targets": "x86-2.13"}, {"weights": True}, {"plain": True}])
def test_a_tensor_that_torch_xla_saved_as_an_array_is_carried_without_loss(options):
    found, result = converted({"w": on_xla(array([1.0, 2.0], order=">"))}, **options)
    assert (values(found["w"]), result.losses) == ([1, 2], [])


def doubled(value, pair):
    for _ in range(40):
        value = pair(value)
    return value


@pytest.mark.parametrize(
    "shared",
    [
        doubled([1.0], lambda inner: [inner, inner]),
        doubled(ONE, lambda inner: {"a": inner, "b": inner}),
        Made("builtins.set", [doubled(1, lambda inner: (inner, inner))]),
        doubled(module([("w", ONE)]), lambda inner: module(a=inner, b=inner)),
    ],
    ids=["lists", "dicts", "tuples", "modules"],
)
def test_shared_objects_are_not_expanded_without_end(monkeypatch, shared):
    monkeypatch.setattr(expansion, "FLOOR", 1000)
    pathlib.Path("in.pt").write_bytes(save_zip({"shared": shared, "w": TWO}))
    modes = [
        {"plain": True},
        {"weights": "shared"},
        {"weights": True},
        {"to": "safetensors"},
        {"to": "legacy"},
    ]
    for options in (*modes, {"targets": "x86-1.3"}, {"max_shard_size": 4}):
        with contextlib.suppress(xcompat.XcompatError):
            xcompat.convert("in.pt", "out.pt", allow_loss=True, **options)
    assert xcompat.inspect("in.pt").tensors
    with pytest.raises(xcompat.LimitError, match="shared objects"):
        xcompat.diff("in.pt", "in.pt")


def test_plain_keeps_content_and_lists_what_it_drops():
    saved = {
        "arguments": argparse.Namespace(path=pathlib.PurePosixPath("/a"), sizes=collections.deque([1])),
        "config": Made("absent.Config", state={"rate": 0.1, "act": Name("absent.relu")}),
        "colour": Made("absent.Colour", "red"),
        "calls": [Made("os.system", "true"), 1],
        "hooked": Made("torch._utils._rebuild_parameter", ONE, True, {0: Made("os.system", "true")}),
        "model": module([("w", TWO)]),
    }
    found, result = converted(saved, plain=True)
    assert list(found.pop("model")) == ["w"]
    assert found.pop("hooked").args[2] == {}
    arguments = {"path": "/a", "sizes": [1]}
    assert found == {"arguments": arguments, "config": {"rate": 0.1}, "colour": "red", "calls": [None, 1]}
    assert [(change.place, change.places) for change in result.losses] == [
        ('["config"]["act"]', 1),
        ('["calls"][0]', 2),
    ]
    assert xcompat.check("out.pt", "x86>=2.6").ok


def test_safetensors_says_what_it_changes_and_asks_before_a_loss():
    storage = Storage([1.0, 2.0, 3.0, 4.0])
    saved = save_zip({"a": tensor(storage), "b": {"t": tensor(storage, 0, (2, 2), (1, 2))}, "c": 1, "d": 2})
    with pytest.raises(xcompat.Refused, match="--allow nested-keys,not-a-tensor"):
        xcompat.convert(saved, "out.safetensors")
    with pytest.raises(xcompat.Refused, match="--allow not-a-tensor,"):
        xcompat.convert(saved, "out.safetensors", allow="nested-keys")
    result = xcompat.convert(saved, "out.safetensors", allow=["Nested-Keys, not-a-tensor"])
    assert {change.code: change.places for change in result.changes} == {
        "nested-keys": 1,
        "tied-tensors": 1,
        "not-a-tensor": 2,
    }
    xcompat.convert("out.safetensors", "back.pt", "x86-1.3")
    back = load(pathlib.Path("back.pt").read_bytes())
    assert {key: values(item) for key, item in back.items()} == {"a": [1, 2, 3, 4], "b.t": [1, 3, 2, 4]}


def test_allow_accepts_one_kind_of_loss_and_reports_it_once():
    saved = [argparse.Namespace(a=number) for number in range(3)]
    with pytest.raises(xcompat.Refused, match="--allow weights-only"):
        converted(saved, targets="x86-2.13", allow="missing-dtype")
    found, result = converted(saved, targets="x86-2.13", allow="weights-only")
    assert (found[2], [change.places for change in result.losses]) == ({"a": 2}, [3])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"allow": "weight-only"}, "did you mean weights-only"),
        ({"to": "onnx"}, "use one of zip, legacy, safetensors"),
        ({"max_shard_size": "5 gigs"}, "not a size"),
        ({"max_shard_size": 0}, "not a size"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(xcompat.UsageError, match=words):
        converted({"w": ONE}, **{"weights": True, **options})


def test_to_changes_the_container_with_no_targets():
    assert xcompat.convert(save_legacy({"w": ONE}), "a.pt", to="zip").container == "zip"
    assert xcompat.convert("a.pt", "b.pt", to="zip").copied
    assert xcompat.convert("b.pt", "c.pt", to="legacy").container == "legacy"


@pytest.mark.parametrize(("to", "name"), [("safetensors", "model.safetensors"), ("zip", "pytorch_model.bin")])
def test_shards_get_an_index_and_join_again(tmp_path, to, name):
    put(tmp_path, {"in.pt": save_zip({"z": TWO, "a": ONE, "m": tensor([4.0])}), "out/config.json": CONFIG})
    xcompat.convert("in.pt", "out", to=to, max_shard_size="8B")
    index = json.loads((tmp_path / f"out/{name}.index.json").read_text())
    assert (index["metadata"], len(set(index["weight_map"].values()))) == ({"total_size": 16}, 2)
    assert xcompat.check("out", "x86-2.13").ok
    with pytest.raises(xcompat.UsageError, match="there already"):
        xcompat.convert("in.pt", "out", to=to)
    xcompat.convert("out", "joined.pt", "ppc64le-1.3")
    assert list(load((tmp_path / "joined.pt").read_bytes())) == ["z", "a", "m"]
    assert xcompat.diff("in.pt", "joined.pt").equal


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_a_folder_is_converted_where_needed_and_copied_elsewhere(tmp_path):
    files = {"extra/new.pt": save_zip(ONE), "extra/old.pt": save_legacy(ONE), "README.md": b"Hello"}
    put(tmp_path / "in", {**sharded_model(), **files})
    assert not xcompat.convert("in", "out", "x86-1.3", dry_run=True).copied
    assert os.listdir() == ["in"]
    assert xcompat.convert("in/", "out/", "x86-1.3").ok
    shards = [
        name.replace("model", "pytorch_model").replace("safetensors", "bin") for name in (*SHARDS, INDEX)
    ]
    assert set(listing(tmp_path / "out")) - {*files, "config.json"} in ({*shards}, {"pytorch_model.bin"})
    assert (tmp_path / "out/extra/old.pt").read_bytes() == files["extra/old.pt"]
    assert xcompat.check("out", "x86-1.3").ok
    assert xcompat.diff("in", "out").equal


@pytest.mark.parametrize(
    ("files", "destination", "words"),
    [
        ({"z.pt": save_zip(Made("torch.nn.modules.activation.Mish"))}, "out", "cannot be converted"),
        ({"z.pt": save_zip(ONE)[:-30]}, "out", "cut short"),
        ({}, "in/inner", "lies in the folder"),
        ({}, "in", "lies in the folder"),
        ({}, "taken", "there already"),
    ],
)
def test_a_folder_appears_whole_or_not_at_all(tmp_path, files, destination, words):
    put(
        tmp_path,
        {"taken/x": b"", **{f"in/{name}": data for name, data in {"a.pt": save_zip(ONE), **files}.items()}},
    )
    before = listing(tmp_path), sorted(os.listdir())
    with pytest.raises(xcompat.XcompatError, match=words):
        xcompat.convert("in", destination, "x86-1.3")
    assert (listing(tmp_path), sorted(os.listdir())) == before


@pytest.mark.parametrize(
    ("keys", "prefix", "expected"),
    [
        ("a._orig_mod.w b.w", "_orig_mod.", "a.w b.w"),
        ("a.module.w b.w", "module.", "a.w b.w"),
        ("a.module.w a.scale", "module.", "a.module.w a.scale"),
        ("module.a.module.w", "module.", "a.module.w"),
        ("model.model.w", "model.", "model.w"),
    ],
)
def test_a_wrappers_name_is_stripped_wherever_it_is(keys, prefix, expected):
    assert list(converted(dict.fromkeys(keys.split(), ONE), strip_prefix=prefix)[0]) == expected.split()
