import random
import struct

import pytest

from support.calls import UTILS, on_xla, per_channel, sparse, tagged, unsigned
from support.checkpoints import Made, Name, Storage, load, save_legacy, save_tar, save_zip, tensor, values
from support.judging import repaired, said, verdict
from xcompat import Refused
from xcompat.formats.model.tensors import as_tensor
from xcompat.formats.reader import open_checkpoint

WEIGHTS = {"w": tensor([0.1, -0.7, 1.3, 2.9])}


@pytest.mark.parametrize(
    ("data", "target", "expected"),
    [
        (save_zip(WEIGHTS), "x86-1.3", "fails zip-container"),
        (save_zip(WEIGHTS), "ppc64le-1.3", "fails zip-container"),
        (save_zip(WEIGHTS), "x86-1.6", "ok"),
        (save_zip(WEIGHTS, folder="tensors"), "x86-1.6", "fails zip-layout"),
        (save_zip(WEIGHTS, records={".data/version": b"9\n"}), "x86-1.6", "fails container-version"),
        (save_zip(WEIGHTS, protocol=0), "x86-1.6", "fails pickle-protocol"),
        (save_legacy(WEIGHTS), "ppc64le-1.3", "ok"),
        (save_legacy(WEIGHTS), "s390x-1.13", "fails legacy-container"),
        (save_legacy(tensor(Storage([1], "Byte"))), "s390x-1.13", "ok"),
        (save_legacy(WEIGHTS).replace(b"\x80\x02}", b"\x80\x05}"), "x86-1.3", "fails pickle-protocol"),
        (save_legacy(WEIGHTS).replace(b"\x80\x02}", b"\x80\x05}"), "x86-1.3+py3.11", "ok"),
        (save_legacy(WEIGHTS, protocol=4), "x86-2.13", "fails weights-only"),
        (save_tar(), "x86-1.3", "ok"),
        (save_tar(), "x86-2.13", "fails weights-only"),
        (save_tar(), "x86-2.13+trusted", "ok"),
        (save_zip(unsigned()), "x86-1.13", "fails missing-dtype"),
        (save_zip(unsigned()), "x86-2.13", "ok"),
        (save_zip(unsigned("uint99")), "x86-2.13+trusted", "fails missing-dtype"),
        (save_legacy(unsigned()), "x86-2.13", "fails legacy-container"),
        (save_zip(sparse()), "x86-1.6", "ok"),
        (save_legacy(sparse()), "x86-1.3", "fails unsupported-tensor"),
        (save_legacy(sparse()), "x86-1.6", "fails read-before-fill"),
        (save_legacy(sparse()), "x86-1.13", "ok"),
        (save_zip(sparse(True)), "x86-1.13", "fails changed-arguments"),
        (save_zip(sparse(True, 1)), "x86-2.13", "unknown opaque-object"),
        (save_zip(tagged()), "x86-1.6", "fails tensor-attributes"),
        (save_zip(tagged()), "x86-2.13", "ok"),
        (
            save_zip(Made(tensor([1]).path, *tensor([1]).args, {"neg": True})),
            "x86-1.6",
            "fails changed-arguments",
        ),
        (save_zip(Made(tensor([1]).path, *tensor([1]).args[:5])), "x86-1.6", "fails changed-arguments"),
        (save_zip(tensor([1.0, 2.0], shape=(3,))), "x86-1.6", "fails corrupt"),
        (save_zip(tensor([1.0, 2.0], strides=(-1,))), "x86-1.6", "fails corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_verdict(data, target, expected):
    assert said(data, target) == expected


@pytest.mark.parametrize(
    ("device", "modifier", "answer"),
    [
        ("cuda:0", "", "fails device-tag"),
        ("cuda:0", "+cuda", "ok"),
        ("cuda:3", "+cuda", "fails device-tag"),
        ("cuda:3", "+cuda:4", "ok"),
        ("cuda:0", "+mps", "fails device-tag"),
        ("mps", "+mps", "ok"),
        ("npu:0", "+cuda", "fails device-tag"),
    ],
)
def test_device_tags(device, modifier, answer):
    assert said(save_zip(tensor(Storage([1.0], device=device))), f"x86-2.13{modifier}") == answer


def test_many_tensors_on_a_gpu_are_one_reason_and_all_move():
    data = save_legacy({f"w{n}": tensor(Storage([n], device="cuda:0")) for n in range(5)})
    (reason,) = verdict(data, "x86-1.3").reasons
    assert (reason.place, reason.places) == ('["w0"]', 5)
    assert {made.args[0].device for made in load(repaired(data, "x86-1.3")).values()} == {"cpu"}


def test_a_copy_to_a_device_reads_the_tensor():
    made = Made(on_xla().path, tensor([1.5]), Name("torch.float32"), "mps:0", False)
    assert said(save_zip(made), "x86-2.13+mps") == "ok"
    assert said(save_legacy(made), "x86-2.13+mps") == "fails read-before-fill"
    assert said(save_legacy(made), "x86-2.13") == "fails device-tag"


def test_an_xla_tensor_becomes_the_cpu_tensor_within_it():
    data = save_zip(on_xla())
    assert said(data, "x86-2.13") == "fails device-tag"
    made = load(repaired(data, "x86-1.3,x86-2.13"))
    assert (values(made), made.args[4]) == ([1.5], True)


@pytest.mark.parametrize(
    ("order", "record", "target", "answer"),
    [
        ("<", None, "s390x-1.13", "fails byte-order"),
        (">", "big", "s390x-1.13", "ok"),
        (">", "big", "x86-1.13", "fails byte-order"),
        (">", "big", "x86-2.13", "ok"),
        (">", None, "x86-1.13", "unknown swapped-values"),
        ("<", "little", "s390x-2.13", "ok"),
        ("<", "little", "s390x-1.6", "fails byte-order"),
    ],
)
def test_byte_order(order, record, target, answer):
    assert (
        said(save_zip(WEIGHTS, order=order, records={"byteorder": record} if record else {}), target)
        == answer
    )


def test_a_stated_byte_order_replaces_the_assumption():
    assert any("little-endian" in item.text for item in verdict(save_zip(WEIGHTS), "x86-1.6").assumptions)
    assert not verdict(save_zip(WEIGHTS), "x86-1.6", byteorder="little").assumptions
    assert said(save_zip(WEIGHTS, order=">"), "x86-2.13", byteorder="big") == "fails byte-order"
    assert said(save_zip(WEIGHTS, order=">"), "s390x-1.13", byteorder="big") == "ok"


def test_values_on_an_untyped_storage_are_never_swapped():
    assert said(save_zip(unsigned(), records={"byteorder": "big"}), "x86-2.13") == "fails byte-order"


@pytest.mark.parametrize("scale", [1e-20, 1e-12, 1e-3, 1.0, 1e6, 1e20])
@pytest.mark.parametrize("kind", ["Float", "Double"])
def test_values_of_any_size_do_not_look_swapped(scale, kind):
    draw = random.Random(1).gauss
    assert said(save_zip(tensor(Storage([draw(0, scale) for _ in range(64)], kind))), "x86-1.6") == "ok"


def test_widening_needs_leave_and_keeps_the_values():
    with pytest.raises(Refused, match="uint16 becomes int32"):
        repaired(save_zip(unsigned()), "x86-1.3")
    made = load(repaired(save_zip(unsigned()), "x86-1.3", allow_loss=True))
    assert (made.path, made.args[0].kind, values(made)) == (UTILS + "_rebuild_tensor_v2", "Int", [1, 65535])


def test_dropping_attributes_needs_leave():
    with pytest.raises(Refused, match="attributes of a tensor are dropped"):
        repaired(save_zip(tagged()), "x86-1.6")
    assert values(load(repaired(save_zip(tagged()), "x86-1.6", allow_loss=True))) == [1.0]


@pytest.mark.parametrize("order", "<>")
def test_a_negative_bit_is_carried_out(order):
    base = tensor([1.5, -2.0])
    view = Made(base.path, *base.args, {"neg": True})
    records = {"byteorder": "big" if order == ">" else "little"}
    made = load(repaired(save_zip(view, order=order, records=records), "x86-1.6"))
    assert (values(made), len(made.args)) == ([-1.5, 2.0], 6)
    with pytest.raises(Refused, match="no longer shares memory"):
        repaired(save_zip([base, view]), "x86-1.6")
    both = load(repaired(save_zip([base, view]), "x86-1.6", allow_loss=True))
    assert list(map(values, both)) == [[1.5, -2.0], [-1.5, 2.0]]


@pytest.mark.parametrize("order", "<>")
def test_a_random_state_is_rewritten_for_the_other_byte_order(order):
    def state(mark):
        return struct.pack(f"{mark}QiiQ624Q3di4xf?3x", 7, 1, 1, 0, *range(1, 625), 0.5, 0, 0, 1, 0.25, True)

    other, target = (">", "s390x-1.13") if order == "<" else ("<", "x86-1.13")
    data = save_zip(tensor(Storage(state(order), "Byte")))
    assert said(data, target) == "fails random-state"
    assert bytes(values(load(repaired(data, target)))) == state(other)
    with pytest.raises(Refused):
        repaired(data, "x86-1.13,s390x-1.13")


def test_sparse_arguments_are_rewritten_in_both_directions():
    assert len(load(repaired(save_zip(sparse(True)), "x86-1.6,x86-2.13")).args[1]) == 3
    old = save_zip(sparse(layout="csr", rebuild="_rebuild_sparse_csr_tensor"))
    assert load(repaired(old, "x86-2.13")).path == UTILS + "_rebuild_sparse_tensor"
    assert (
        load(repaired(save_zip(sparse(layout="csr")), "x86-1.13")).path
        == UTILS + "_rebuild_sparse_csr_tensor"
    )
    with pytest.raises(Refused):
        repaired(old, "x86-1.13,x86-2.13")


def test_a_legacy_file_carries_channel_scales_as_lists():
    data = save_legacy(per_channel())
    assert said(data, "x86-1.3") == "fails read-before-fill"
    with open_checkpoint(repaired(data, "x86-1.3,x86-2.13")) as checkpoint:
        _, scales, points, _ = as_tensor(checkpoint.root).args[4].items
    assert (scales.items, points.items) == ([0.5, 2.0], [1, 3])


def test_tensors_that_a_reducer_may_read_are_put_inside_a_legacy_pickle():
    data = save_legacy(Made("mine.Summed", tensor([1.0])))
    assert said(data, "x86-1.3", provides=["mine"]) == "unknown read-before-fill"
    with open_checkpoint(repaired(data, "x86-1.3", provides=["mine"])) as checkpoint:
        assert (len(checkpoint.storages), len(checkpoint.nested)) == (0, 1)


@pytest.mark.parametrize("prefix", ["module.", "_orig_mod.", "module._orig_mod."])
def test_a_key_prefix_is_a_note(prefix):
    found = verdict(save_zip({"model": {f"{prefix}fc.weight": tensor([1.0])}}), "x86-1.6")
    assert (str(found.answer), found.reasons[-1].code, found.reasons[-1].place) == (
        "ok",
        "key-prefix",
        '["model"]',
    )
    assert found.reasons[-1].fix.endswith(
        "".join(f" --strip-prefix {name}." for name in prefix.split(".")[:-1]) + "`"
    )


def test_one_submodule_named_module_is_no_prefix():
    assert said(save_zip({"module.w": tensor([1.0]), "head.w": tensor([1.0])}), "x86-1.6") == "ok"
