"""The comparison of two views, with views made by hand."""

import math

import pytest

from xcompat.model_folders.compare.folder import Seen, compare
from xcompat.model_folders.inside.reports import BASE
from xcompat.model_folders.parts import Piece
from xcompat.model_folders.problems import Part


def found(target, writer, part=Part.MODEL):
    piece = Piece(part, "", "transformers")
    seen = (
        Seen({piece: view}, {"transformers": version}) for view, version in ((target, "4"), (writer, "5"))
    )
    return compare(*seen)


def severities(*arguments):
    return [f"{problem.severity} {problem.code}" for problem in found(*arguments).problems]


def numbers(*values):
    return {"shape": [len(values)], "values": list(values)}


def ran(*values, section="outputs"):
    return {section: {"ids": {"value": {"logits": numbers(*values)}}}}


def option(key, value, **facts):
    return {"options": {"config.json": {key: {"value": value, "heeded": False, "matters": False, **facts}}}}


@pytest.mark.parametrize(
    ("actual", "expected", "is_same"),
    [
        ((10.0005, 1), (10, 1), True),
        ((10, 1.01), (10, 1), False),
        ((-3e38, 1.01), (-3e38, 1), False),
        ((-math.inf, math.nan, 1), (-3e38, math.nan, 1), True),
        ((math.nan, 1), (1, 1), False),
        ((1,), (1, 1), False),
    ],
)
def test_outputs_may_differ_only_by_rounding(actual, expected, is_same):
    assert severities(ran(*actual), ran(*expected)) == ([] if is_same else ["fails other-outputs"])


def test_a_model_that_amplifies_rounding_gets_more_room():
    writer = {**ran(10, 1), **ran(10, 1.001, section="rounded")}
    assert severities(ran(10, 1.01), writer) == []
    assert severities(ran(10, 1.1), writer) == ["fails other-outputs"]


@pytest.mark.parametrize("extra", [{"unshared": ["experts"]}, ran(5, 1, section="rounded")])
def test_outputs_that_say_nothing_are_not_called_the_same(extra):
    comparison = found(ran(10, 2), {**ran(10, 1), **extra})
    assert (comparison.problems, len(comparison.gaps)) == ([], 1)


def test_a_low_frequency_counts_although_the_outputs_agree():
    target, writer = ({**ran(1), "buffers": {"inv_freq": [numbers(1, low)]}} for low in (1e-6, 8e-6))
    assert severities(target, writer) == ["fails other-outputs"]


def test_a_model_that_loads_and_does_not_run_fails():
    assert severities({"outputs": {"ids": {"error": "TypeError"}}}, ran(1)) == ["fails library-error"]


@pytest.mark.parametrize(
    ("key", "value", "config", "expected"),
    [
        ("rope", {"kind": "dynamic", "theta": 9}, {"base": 9}, ["fails ignored-option"]),
        ("rope", {"kind": "plain", "theta": 9}, {"base": 9}, []),
        ("window", 4096, {}, ["unknown ignored-option"]),
        ("window", 4096, {"other_name": 4096}, []),
        ("dropout", 0.5, {}, []),
    ],
)
def test_an_option_for_long_inputs_counts_although_the_outputs_agree(key, value, config, expected):
    target = {**ran(1), **option(key, value), "config": {key: value, **config}}
    writer = {**ran(1), **option(key, value, matters=True, default={"kind": "plain"})}
    assert severities(target, writer) == expected


def test_a_repair_may_not_just_drop_an_option_that_matters():
    writer = {**ran(1), **option("scaled", True, matters=True)}
    assert severities({**ran(1), "options": {"config.json": {}}}, writer, Part.ADAPTER) == [
        "fails ignored-option"
    ]
    assert severities({**ran(1), **option("alpha", 4, heeded=True)}, writer, Part.ADAPTER) == []


def test_tied_weights_and_constants_are_not_missing():
    view = {"parameters": ["shared.weight"], "missing": ["decoder.embed.weight", "attention.bias"]}
    assert severities(view, {"class": "Model"}) == []


def test_a_vector_for_training_may_be_missing_if_it_was_for_the_writer():
    view = {"parameters": ["mask"], "missing": ["mask"], "idle": ["mask"]}
    assert severities(view, view) == []
    assert severities(view, {"missing": []}) == ["fails missing-weights"]


def test_a_part_that_the_writer_did_not_load_is_a_condition():
    (condition,) = found(ran(1), {"ended": "crashed"}).conditions
    assert condition.endswith("transformers 5 did not load it here")


@pytest.mark.parametrize(
    ("on_target", "for_writer", "by_ending", "expected"),
    [
        (True, False, [], ["unknown not-compared"]),
        (False, True, ["input_layernorm.weight"], ["fails unused-weights"]),
        (False, True, [], []),
        (True, True, ["input_layernorm.weight"], []),
    ],
)
def test_versions_may_save_other_modules_whole(on_target, for_writer, by_ending, expected):
    target, writer = (
        {"saved_modules": {"names": ["norm"], "matches_endings": matches, "by_ending": by_ending}}
        for matches in (on_target, for_writer)
    )
    assert severities(target, writer, Part.ADAPTER) == expected


def test_a_saved_module_with_its_parents_name_is_no_siblings_ending():
    target, writer = (
        {"saved_modules": {"names": ["model.norm"], "matches_endings": matches, "by_ending": []}}
        for matches in (True, False)
    )
    assert severities(target, writer, Part.ADAPTER) == []


def test_a_bias_that_a_loader_loses_counts_only_on_the_target():
    sound, lossy = ran(1, 2), {**ran(1, 2), "lost": ["lm_head.bias"]}
    assert severities(lossy, sound) == severities(lossy, lossy) == ["fails missing-weights"]
    assert severities(sound, lossy) == []


def test_a_setting_that_only_one_version_replaces_when_it_generates_fails():
    kept = {**ran(1), "generation": {"num_beams": 4}, "generates": {"num_beams": 4}}
    replaced = {**kept, "generates": {}}
    (problem,) = found(replaced, kept).problems
    assert problem.message.endswith("sets num_beams to 4, which transformers 4 drops when it generates")
    assert severities(kept, replaced) == severities(replaced, {}) == ["fails ignored-option"]
    assert severities(replaced, replaced) == []


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        ({"value": ["spare"]}, []),
        ({"value": ["spare", "renamed"]}, ["fails unused-weights"]),
        ({"error": "no such module"}, ["fails library-error"]),
    ],
)
def test_an_adapter_is_judged_on_its_base_model_where_that_is_known(outcome, expected):
    target, writer = ({**ran(1), "on_base": {BASE: item}} for item in (outcome, {"value": ["spare"]}))
    assert severities(target, writer, Part.ADAPTER) == expected
    assert found(target, writer, Part.ADAPTER).conditions == ["its base model works there"]
    assert severities(target, ran(1), Part.ADAPTER)[0].startswith("unknown")
    assert "has the same layers" in found(ran(1), writer, Part.ADAPTER).conditions[0]


def test_a_model_that_could_not_be_run_says_so_in_its_verdict():
    assert found(ran(1), ran(1)).conditions == []
    assert "could not be run" in found({"class": "A"}, ran(1)).conditions[0]


def test_a_scaling_is_lost_even_if_the_config_has_its_number_elsewhere():
    rope = {"rope_type": "dynamic", "factor": 2}
    target = {**ran(1), **option("rope", rope), "config": {"layers": 2}}
    writer = {**ran(1), **option("rope", rope, matters=True)}
    assert severities(target, writer) == ["fails ignored-option"]
