import json

import pytest

import xcompat
from support.checkpoints import Made, Name, Storage, flipped, put, save_legacy, save_zip, tensor
from support.objects import array, dtensor, module, on_xla, placement, scalar, subclass
from xcompat.cli import main

NAN, INFINITY = float("nan"), float("inf")


def compare(tmp_path, first, second, **options):
    put(tmp_path, {"a.pt": save_zip(first), "b.pt": save_legacy(second)})
    return xcompat.diff(tmp_path / "a.pt", tmp_path / "b.pt", **options)


def test_layout_and_container_make_no_difference(tmp_path):
    transposed = tensor([1.0, 3.0, 2.0, NAN], 0, (2, 2), (1, 2))
    dense = Made(
        "torch._utils._rebuild_parameter", tensor([9.0, 1.0, 2.0, 3.0, NAN], 1, (2, 2), (2, 1)), True, {}
    )
    assert compare(tmp_path, {"n": 1, "w": transposed}, {"w": dense, "n": 1}).equal


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (tensor([1.0, 2.0]), tensor([1.5, 0.0]), [("values", 2.0)]),
        (tensor([1.0, INFINITY]), tensor([NAN, INFINITY]), [("values", INFINITY)]),
        (tensor(Storage([2**62], "Long")), tensor(Storage([2**62 + 1], "Long")), [("values", 1)]),
        (tensor([1.0]), tensor(Storage([1.0], "Double")), [("dtype", None)]),
        (tensor([1.0]), tensor(Storage([3], "Long")), [("dtype", None), ("values", 2.0)]),
        (tensor([1.0]), tensor([1.0, 1.0]), [("shape", None)]),
        (tensor([1.0]), 1.0, [("dtype", None)]),
        ("a", "b", [("values", None)]),
        (Made("x.A", 1), Made("x.B", 1), [("values", None)]),
        (Made("x.A", state={"a": 1}), Made("x.A", state={"a": 2}), [("values", None)]),
        ([], {}, [("values", None)]),
    ],
)
def test_each_kind_of_difference(tmp_path, first, second, expected):
    found = compare(tmp_path, {"w": first}, {"w": second})
    assert [(row.kind, row.largest) for row in found.differences] == expected
    json.dumps(found.to_json(), allow_nan=False)
    keys_only = compare(tmp_path, {"w": first}, {"w": second}, keys_only=True)
    assert [row.kind for row in keys_only.differences] == [kind for kind, _ in expected if kind != "values"]


@pytest.mark.parametrize(
    ("wrapped", "flags"),
    [
        ({"module.a.w": tensor([1.0])}, "--strip-prefix module."),
        ({"a._orig_mod.w": tensor([1.0])}, "--strip-prefix _orig_mod."),
        ({"model": {"a.w": tensor([1.0])}, "epoch": 1}, "--weights model"),
        ({"state_dict": {"net.a.w": tensor([1.0])}}, "--weights state_dict --strip-prefix net."),
    ],
)
def test_the_flag_that_it_names_mends_the_keys(tmp_path, monkeypatch, wrapped, flags):
    monkeypatch.chdir(tmp_path)
    assert f"`xcompat convert {flags}`" in compare(tmp_path, wrapped, {"a.w": tensor([1.0])}).hint
    assert main(["diff", "b.pt", "a.pt"]) == 1
    assert main(["convert", "a.pt", "c.pt", *flags.split()]) == 0
    assert main(["diff", "b.pt", "c.pt"]) == 0


ONE, TWO = tensor([1.0]), tensor([2.0])
LONG = [float(number) for number in range(20_000)]


def complex_tensor(real, imaginary, **bits):
    storage = Storage([real, imaginary], "Double")
    dtype = Name("torch.complex128")
    return Made("torch._utils._rebuild_tensor_v3", storage, 0, (1,), (1,), False, {}, dtype, bits)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (scalar(0.5, home="_core"), scalar(0.5)),
        (scalar(0.5), 0.5),
        (array(LONG), array(LONG, order=">", home="_core")),
        (array([1, 2, 3, 4], shape=(2, 2)), array([1, 3, 2, 4], shape=(2, 2), is_fortran=True)),
        (array([1.0]), ONE),
        (on_xla(array([1.0])), ONE),
        (dtensor(ONE, (1,), (placement("Replicate"),)), ONE),
        (subclass(ONE, unit="m"), ONE),
        (module([("w", ONE)], [("cache", TWO)], ["cache"]), {"w": ONE}),
        (complex_tensor(1, 2, conj=True), complex_tensor(1, -2)),
        ({(1, 2): 1, (3, 4): 2}, {(3, 4): 2, (1, 2): 1}),
        ({"a.b": 1, "a": {"b": 2}}, {"a": {"b": 2}, "a.b": 1}),
        ({0, 8}, {8, 0}),
        (frozenset("abc"), frozenset("abc")),
        (bytes(range(256)) * 200, bytes(range(256)) * 200),
        (bytearray(), bytearray()),
        (save_zip(tensor(LONG[:99])), save_legacy(tensor(LONG[:99]))),
        (Made("pathlib.PosixPath", "/", "a"), Made("pathlib._local.PosixPath", "/a")),
        (Made("torch.torch_version.TorchVersion", "2.13"), "2.13"),
    ],
    ids=lambda _: "",
)
def test_equal_data_is_equal_however_it_was_pickled(tmp_path, first, second):
    put(tmp_path, {"a.pt": save_zip({"k": first}, 2), "b.pt": save_zip({"k": second}, 4)})
    assert xcompat.diff(tmp_path / "a.pt", tmp_path / "b.pt").differences == ()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({0: ONE}, {"0": ONE}),
        ({(1, 2): 1, (3, 4): 2}, {(1, 2): 2, (3, 4): 1}),
        ({"a.b": 1, "a": {"b": 2}}, {"a": {"b": 1}, "a.b": 2}),
        ({1}, [1]),
        (save_zip(ONE), save_zip(TWO)),
        ([], "<empty list>"),
        (array([1, 2, 3, 4], shape=(2, 2)), array([1, 2, 3, 4], shape=(2, 2), is_fortran=True)),
        (subclass(ONE, unit="m"), subclass(ONE, unit="s")),
        (subclass(ONE, scale=TWO), ONE),
        (module([("w", ONE)], attributes={"k": TWO}), module([("w", ONE)], attributes={"k": tensor([3.0])})),
        (Made("x.A", state=({"a": 1}, ONE)), Made("x.A", state=({"a": 1}, TWO))),
        (dtensor(ONE, (2,), (placement("Shard", dim=0),)), ONE),
        (complex_tensor(1, 2, conj=True), complex_tensor(1, 2)),
        (complex_tensor(NAN, 1), complex_tensor(NAN, 2)),
        (complex_tensor(1.5e308, 1.5e308), complex_tensor(0, 0)),
    ],
    ids=lambda _: "",
)
def test_different_data_is_never_equal(tmp_path, first, second):
    assert not compare(tmp_path, {"k": first}, {"k": second}).equal


def test_damage_is_no_difference(tmp_path):
    data = save_zip({"w": tensor([1.25] * 50)})
    put(tmp_path, {"a.pt": data, "b.pt": flipped(data, data.index(b"\0\0\xa0\x3f"))})
    with pytest.raises(xcompat.NotACheckpoint, match="checksum"):
        xcompat.diff(tmp_path / "a.pt", tmp_path / "b.pt")
