"""Pooling, padding and convolution layers whose options act together."""

import itertools

import pytest
from unit.rules.state.test_attributes import module

from support.checkpoints import Made, save_legacy, tensor
from support.judging import EVIDENCE, repaired, said, verdict
from xcompat import Refused
from xcompat.profiles.sections import GEOMETRY
from xcompat.rules.common.geometry import Effect, compare, layer_of

NEW = "x86-2.13+trusted"
CHANGED = "fails changed-meaning"


def max_pool(kernel, stride, version="2.13", path="pooling.MaxPool2d", **options):
    state = {"padding": 0, "dilation": 1, "return_indices": False, "ceil_mode": True, **options}
    return module(version, path, kernel_size=kernel, stride=stride, **state)


def average_pool(kernel, stride, **options):
    state = {"padding": 0, "ceil_mode": True, "count_include_pad": True, "divisor_override": None, **options}
    return module("2.13", "pooling.AvgPool3d", kernel_size=kernel, stride=stride, **state)


def lp_pool(norm, kernel, stride):
    return module(
        "2.13", "pooling.LPPool1d", norm_type=norm, kernel_size=kernel, stride=stride, ceil_mode=True
    )


def convolution(**options):
    state = {"in_channels": 8, "out_channels": 8, "kernel_size": (1, 7), "stride": (1, 2), "padding": (0, 3)}
    state.update(dilation=(1, 1), transposed=False, output_padding=(0, 0), groups=8, padding_mode="zeros")
    state.update(options, _reversed_padding_repeated_twice=(3, 3, 0, 0))
    return module("2.13", "conv.Conv2d", {"weight": tensor([1.0]), "bias": None}, **state)


def numpy_number():
    return Made("numpy.core.multiarray.scalar", Made("numpy.dtype", "i8", False, True), bytes(8))


def on(target, value, evidence=EVIDENCE):
    return said(save_legacy(value), target, evidence, provides=["mine"])


def without_geometry(*builds):
    lacking = {(build, GEOMETRY) for build in builds}
    kept = {key: source for key, source in EVIDENCE.profile_sources.items() if key not in lacking}
    return EVIDENCE.with_profiles(kept)


@pytest.mark.parametrize(
    "layer",
    [
        max_pool(1, 2),
        max_pool(7, 9),
        max_pool(7, 14, dilation=2, return_indices=True),
        max_pool((3, 7), (2, 9)),
        max_pool([1], [2], path="pooling.MaxPool1d"),
        average_pool(5, 6, count_include_pad=False, divisor_override=2),
        lp_pool(4.0, 5, 8),
    ],
)
def test_old_builds_keep_a_last_window_that_starts_past_the_input(layer):
    assert [on(target, layer) for target in ("x86-1.3", "x86-1.6")] == [CHANGED, CHANGED]
    assert [on(target, layer) for target in ("x86-1.13", NEW)] == ["ok", "ok"]


@pytest.mark.parametrize(
    "layer",
    [
        max_pool(3, 2),
        max_pool(9, 9),
        max_pool(7, 9, ceil_mode=False),
        max_pool(7, 9, padding=3),
        max_pool(7, 13, dilation=2),
        max_pool((2, 2), (2, 1), padding=(0, 1)),
        average_pool((1, 3, 3), (1, 2, 2), padding=(0, 1, 1)),
        lp_pool(2, 5, None),
        convolution(),
        module("2.13", "padding.ReflectionPad2d", padding=(3, 0, 5, 7)),
        module("2.13", "pooling.AdaptiveAvgPool2d", output_size=(None, 14)),
    ],
)
def test_layers_whose_relations_agree_are_ok(layer):
    assert on("x86-1.6", layer) == "ok"


def test_the_reason_names_the_options():
    (reason,) = verdict(save_legacy({"pool": max_pool(1, 2)}), "x86-1.6").reasons
    assert reason.place == '["pool"]'
    assert reason.message.startswith("this MaxPool2d with kernel_size=1, stride=2, ceil_mode=True gives diff")


def test_a_layer_from_an_old_build_fails_on_a_new_one_and_is_not_converted():
    old = max_pool(1, 2, "1.3")
    assert [on(target, old) for target in ("x86-1.6", "x86-1.13")] == ["ok", CHANGED]
    with pytest.raises(Refused):
        repaired(save_legacy(old), ["x86-1.13"])


def test_it_is_unknown_where_the_possible_writers_disagree():
    sources = EVIDENCE.profile_sources
    evidence = EVIDENCE.with_profiles({**sources, ("x86-2.12", GEOMETRY): sources["x86-1.6", GEOMETRY]})
    assert on("x86-1.6", max_pool(1, 2), evidence) == "unknown changed-meaning"


def test_a_subclass_may_have_a_forward_of_its_own():
    assert on("x86-1.6", max_pool(1, 2, path="mine.Pool")) == "unknown changed-meaning"


def test_a_size_that_cannot_be_read_may_be_any():
    def codes(layer):
        return {(item.code, item.severity) for item in verdict(save_legacy(layer), "x86-1.6").obstacles}

    assert codes(max_pool(3, numpy_number())) == {("changed-meaning", "unknown")}
    assert codes(max_pool(3, numpy_number(), ceil_mode=False)) == set()


@pytest.mark.parametrize(
    "layer",
    [
        max_pool(3, 2, padding=2),
        max_pool(3, 0),
        lp_pool(float("inf"), 3, 2),
        module("2.13", "pooling.AdaptiveAvgPool2d", output_size=0),
    ],
)
def test_relations_that_were_not_measured_are_unknown(layer):
    assert on("x86-1.13", layer) == "unknown untried-option"


def test_what_one_option_already_breaks_is_reported_once():
    assert len(verdict(save_legacy(convolution(padding_mode="reflect")), "x86-1.3").obstacles) == 1


@pytest.mark.parametrize("build", ["x86-1.13", "x86-2.13"])
def test_a_reader_or_writer_without_the_section_is_unknown_only_where_builds_disagree(build):
    evidence = without_geometry(build)
    assert on("x86-1.13", max_pool(1, 2), evidence) == "unknown unmeasured"
    found = verdict(save_legacy([max_pool(3, 2), convolution()]), "x86-1.13", evidence)
    assert found.answer == "ok"
    assert any("pools, pads and convolves" in item.text for item in found.assumptions)


def test_evidence_with_no_such_section_leaves_only_these_layers_unknown():
    evidence = EVIDENCE.without_section(GEOMETRY)
    assert on("x86-1.13", max_pool(3, 2), evidence) == "unknown unmeasured"
    assert on("x86-1.13", module("2.13", "activation.ReLU", inplace=True), evidence) == "ok"


def test_odd_values_get_a_verdict():
    odd = [None, "text", (), (1, None), (1, 2, 3), 2.5, -1, 10**40, float("nan"), {"a": 1}, tensor([1.0])]
    for name, value in itertools.product(("kernel_size", "stride", "padding", "dilation", "groups"), odd):
        pool = max_pool(1, 2)
        pool.state[name] = value
        pad = module("2.13", "padding.ZeroPad2d", value=0.0, **{"padding": (1,) * 4, name: value})
        assert on("x86-1.6", [max_pool(7, 9), pool, pad, convolution(**{name: value})]).startswith(CHANGED)


def test_the_relations_explain_every_difference_between_the_shipped_builds():
    """If combinations with the same relations fared differently, a relation would be missing."""
    newest = "x86-2.13"
    distinct = {str(EVIDENCE.profile(build, GEOMETRY)): build for build in EVIDENCE.environments}
    effects = set()
    for label, (table, *_) in EVIDENCE.profile(newest, GEOMETRY).items():
        family, dimensions, values = label[:-2], int(label[-2]), table["options"]
        cases = (dict(zip(values, chosen)) for chosen in itertools.product(*values.values()))
        fixed = {"padding": 0, "dilation": 1, "in_channels": 4}
        layers = {layer_of(family, [{**fixed, **case}] * dimensions) for case in cases}
        for layer, build in itertools.product(layers, distinct.values()):
            effect, doubt = compare(layer, (newest,), build, EVIDENCE)
            assert not doubt, (build, layer)
            effects.add(effect)
    assert {Effect.SAME, Effect.DIFFERS, Effect.RAISES} <= effects
