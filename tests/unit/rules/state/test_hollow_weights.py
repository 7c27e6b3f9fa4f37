"""Weights that load, and that no model can use."""

import collections
import re
import struct

import pytest

from support.checkpoints import Made, Name, save_legacy, save_zip, tensor
from support.judging import said, verdict

TARGET = "x86-2.13"
ZEROS, ONES = tensor([0.0] * 100, 0, (10, 10), (10, 1)), tensor([1.0] * 4)


def meta():
    return Made("torch._utils._rebuild_meta_tensor_no_storage", Name("torch.float32"), (2,), (1,), False)


def without_crcs(data, folder):
    """Record zero as the CRC of the members in `folder`, as torch does where it computes none."""
    edited = bytearray(data)
    for entry in re.finditer(b"PK\x01\x02", data):
        (length,) = struct.unpack_from("<H", data, entry.start() + 28)
        name = data[entry.start() + 46 :][:length]
        if name.partition(b"/")[2].startswith(folder):
            struct.pack_into("<I", edited, entry.start() + 16, 0)
    return bytes(edited)


def skipped(saved):
    return without_crcs(save_zip(saved), b"data/")


def conditions(data):
    return [item.text for item in verdict(data, TARGET).assumptions if item.is_condition]


def test_a_file_that_was_never_filled_fails():
    assert said(skipped({"weight": ZEROS, "bias": tensor([0.0])}), TARGET) == "fails unusable-state"


@pytest.mark.parametrize(
    "data",
    [
        skipped({"weight": ONES, "bias": tensor([0.0])}),
        skipped({"mask": tensor([0.0] * 999 + [1.0])}),
        without_crcs(save_zip({"weight": ONES, "other": ZEROS}), b""),
        save_zip({"weight": ZEROS}),
        save_legacy({"weight": ZEROS}),
    ],
    ids=["filled", "zeros at its start", "no CRCs", "real zeros", "legacy"],
)
def test_a_file_with_its_data_is_ok(data):
    assert (said(data, TARGET), conditions(data)) == ("ok", [])


def test_zeros_that_may_be_unfilled_space_are_a_condition(tmp_path):
    (half_filled,) = conditions(skipped({"first": ONES, "second": ZEROS}))
    assert half_filled.startswith('["second"] is meant to be zeros')
    path = tmp_path / "no_crcs.pt"
    path.write_bytes(without_crcs(save_zip({"weight": ZEROS}), b""))
    assert said(path, TARGET) == "ok"
    assert "meant to be zeros" in conditions(path)[0]


@pytest.mark.parametrize(
    ("saved", "place"),
    [
        ({"weight": meta(), "bias": meta()}, '["weight"]'),
        ({"weight": ONES, "head": meta()}, '["head"]'),
        ({"weight": meta(), "step": 3}, '["weight"]'),
        ({"epoch": 1, "model": {"weight": ONES, "bias": meta()}}, '["model"]["bias"]'),
        (
            {
                "w": Made("torch._utils._rebuild_parameter", meta(), True, collections.OrderedDict()),
                "b": None,
            },
            '["w"]',
        ),
    ],
)
def test_a_meta_tensor_among_weights_fails(saved, place):
    (reason,) = verdict(save_zip(saved), TARGET).reasons
    assert (reason.code, reason.severity, reason.place) == ("unusable-state", "fails", place)


@pytest.mark.parametrize("saved", [[meta()], {"model": {"weight": ONES}, "example_input": meta()}])
def test_a_meta_tensor_elsewhere_is_noted(saved):
    assert said(save_zip(saved), TARGET) == "ok unusable-state"


def state_dict(entries, versioned):
    made = collections.OrderedDict(entries)
    made._metadata = {layer: {"version": 3} for layer in versioned}
    return made


@pytest.mark.parametrize(
    ("prefix", "versioned", "expected"),
    [
        ("fc.", ["", "fc", "fc._packed_params"], "ok"),
        ("", ["", "_packed_params"], "ok"),
        ("fc.", [], "fails unusable-state"),
        ("fc.", ["fc"], "fails unusable-state"),
        ("fc.", ["net.fc", "net.fc._packed_params"], "fails unusable-state"),
    ],
)
def test_a_quantized_layer_needs_its_version(prefix, versioned, expected):
    keys = ("scale", "zero_point", "_packed_params.dtype", "_packed_params._packed_params")
    entries = {prefix + key: ONES for key in keys}
    assert said(save_zip(state_dict(entries, versioned)), TARGET) == expected
    assert said(save_zip(entries), TARGET) == "fails unusable-state"


def test_a_per_channel_observer_needs_its_version_on_older_builds():
    layer = "conv.weight_fake_quant.activation_post_process"
    entries = {f"{layer}.min_val": ONES}
    assert said(save_zip(entries), "x86-1.13") == "unknown unusable-state"
    assert said(save_zip(entries), TARGET) == "ok"
    assert said(save_zip(state_dict(entries, [layer])), "x86-1.13") == "ok"
