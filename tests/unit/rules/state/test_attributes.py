"""Modules, optimizers and schedulers, with the attributes that each version of torch gives them."""

import itertools
from collections import Counter, OrderedDict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.checkpoints import Made, Name, load, save_legacy, tensor
from support.judging import EVIDENCE, repaired, said, verdict
from xcompat import Refused
from xcompat.evidence.model import Evidence
from xcompat.formats.model.nodes import Dict
from xcompat.rules.state.class_profiles import agree, class_profiles_of
from xcompat.rules.state.compare import MISSING, StateProblem
from xcompat.rules.state.derived_attributes import DERIVATIONS
from xcompat.rules.state.extract import SavedObject
from xcompat.rules.state.repairs import RelevantBuilds, find_repair

NEW = "x86-2.13+trusted"
HOOKS = {
    "1.3": "_backward_hooks _forward_hooks _forward_pre_hooks _state_dict_hooks _load_state_dict_pre_hooks",
    "2.13": "_backward_pre_hooks _forward_hooks_with_kwargs _forward_hooks_always_called "
    "_forward_pre_hooks_with_kwargs _state_dict_pre_hooks _load_state_dict_post_hooks",
}


def module(version, path, parameters=(), children=(), **own):
    state = {"training": True, "_parameters": OrderedDict(parameters), "_buffers": OrderedDict()}
    state.update({name: OrderedDict() for name in HOOKS["1.3"].split()}, _modules=OrderedDict(children))
    if version != "1.3":
        state["_non_persistent_buffers_set"] = set()
    if version == "2.13":
        state.update({name: OrderedDict() for name in HOOKS["2.13"].split()}, _is_full_backward_hook=None)
    return Made(path if path.startswith("mine") else f"torch.nn.modules.{path}", state={**state, **own})


def conv(version, path="conv.Conv2d", **options):
    state = {"in_channels": 64, "out_channels": 128, "kernel_size": (3, 5), "stride": (2, 2), "groups": 1}
    state.update(
        padding=(1, 2), dilation=(1, 1), transposed=False, output_padding=(0, 0), padding_mode="zeros"
    )
    if version != "1.3":
        state["_reversed_padding_repeated_twice"] = (2, 2, 1, 1)
    return module(version, path, {"weight": tensor([1.0]), "bias": None}, **{**state, **options})


def upsample(version, factor, **own):
    options = {"name": "Upsample", "size": None, "mode": "nearest", "align_corners": None}
    return module(version, "upsampling.Upsample", scale_factor=factor, **options, **own)


def adam(version, **options):
    group = {"lr": 3e-4, "betas": (0.8, 0.95), "eps": 1e-6, "weight_decay": 0, "amsgrad": False}
    kept = {"step": 7, "exp_avg": tensor([1.0]), "exp_avg_sq": tensor([1.0])}
    if version == "2.13":
        group.update(maximize=False, foreach=None, capturable=False, differentiable=False, fused=None)
        group["decoupled_weight_decay"], kept["step"] = False, tensor([7.0])
    return {"state": {0: kept}, "param_groups": [{**group, **options, "params": [0]}]}


def multi_step(milestones, **own):
    state = {"milestones": milestones, "gamma": 0.2, "base_lrs": [0.1], "last_epoch": 40, "_step_count": 41}
    return {"lr_schedulers": [{**state, **own}]}


def on(target, value, **options):
    return said(save_legacy(value), target, **options)


def after(targets, value, **options):
    return load(repaired(save_legacy(value), targets, **options))


def test_digests_agree_within_the_tolerance_even_across_the_wrap():
    assert agree(99_999, 1)
    assert agree(500, 503)
    assert not agree(500, 504)
    assert not agree("forward", "forward")


@pytest.mark.parametrize("target", ["x86-1.3", "x86-1.6", "x86-1.13", NEW])
def test_ordinary_sizes_and_rates_are_known(target):
    assert on(target, {"model": conv("2.13"), "optimizer": adam("2.13")}) == "ok"


def test_a_missing_attribute_is_named_with_its_place_and_filled():
    net = {"net": module("1.6", "container.Sequential", children={"0": module("1.6", "activation.GELU")})}
    (reason,) = verdict(save_legacy(net), "x86-1.13").reasons
    assert (reason.code, reason.place) == ("missing-attribute", '["net"][0]')
    assert "`approximate`, without which `forward` fails on torch 1.13" in reason.message
    assert after("x86-1.6,x86-1.13", net)["net"].state["_modules"]["0"].state["approximate"] == "none"


def test_an_own_class_needs_what_every_module_needs():
    assert on("x86-1.6", module("1.3", "mine.Net"), provides=["mine"]) == "ok"
    own = module("1.3", "mine.Net", _buffers=OrderedDict(mask=tensor([1.0])))
    assert on("x86-1.6", own, provides=["mine"]) == "fails missing-attribute"
    assert on("x86-1.13", own, provides=["mine"]) == "ok"
    assert after("x86-1.6", own, provides=["mine"]).state["_non_persistent_buffers_set"] == set()


def test_an_own_class_that_looks_like_a_subclass_is_doubted_for_what_its_parent_ignores():
    assert on("x86-1.3", conv("2.13", "mine.Conv"), provides=["mine"]) == "ok"
    reflecting = conv("2.13", "mine.Conv", padding_mode="reflect")
    assert on("x86-1.3", reflecting, provides=["mine"]) == "unknown ignored-option"


@pytest.mark.parametrize(
    ("target", "value", "expected"),
    [
        ("x86-1.3", conv("2.13", padding_mode="reflect"), "fails ignored-option"),
        ("x86-1.6", conv("2.13", padding_mode="reflect"), "ok"),
        ("x86-1.6", conv("2.13", padding_mode="wrap"), "unknown untried-option"),
        ("x86-1.3", conv("1.6", padding_mode="circular"), "fails changed-meaning"),
        ("x86-1.6", module("2.13", "activation.GELU", approximate="tanh"), "fails ignored-option"),
        ("x86-1.6", module("2.13", "activation.GELU", approximate="none"), "ok"),
        ("x86-1.3", upsample("1.6", 1.7), "fails changed-meaning"),
        ("x86-1.3", upsample("1.6", 4.0), "ok"),
        (NEW, upsample("1.3", 2.5), "ok"),
        (NEW, upsample("1.6", 2.5), "fails missing-attribute"),
        ("x86-1.6", adam("2.13", maximize=True), "fails ignored-option"),
        ("x86-1.13", adam("2.13", maximize=True), "ok"),
        ("x86-1.6", adam("2.13", decoupled_weight_decay=True), "ok"),
        ("x86-1.6", adam("2.13", decoupled_weight_decay=True, weight_decay=0.01), "unknown ignored-option"),
        ("x86-2.13", adam("1.3", name="backbone", initial_lr=0.1), "ok"),
        ("x86-1.13", adam("2.13", fused=False), "ok"),
        ("x86-1.13", adam("2.13", capturable=True), "fails unusable-object"),
    ],
)
def test_options(target, value, expected):
    assert on(target, value) == expected


@pytest.mark.parametrize(
    ("provides", "options", "expected"),
    [
        ("torch.optim.AdamW", {}, "ok"),
        ("torch.optim.AdamW", {"maximize": True}, "fails ignored-option"),
        ("torch.optim.Adam", {}, "fails ignored-option"),
        ("torch.optim.Adam torch.optim.AdamW", {}, "unknown ignored-option"),
        ("torch torch.optim torch.optim.SGD", {}, "unknown ignored-option"),
    ],
)
def test_state_that_two_classes_write_alike_is_judged_for_the_one_that_is_named(provides, options, expected):
    state = adam("2.13", decoupled_weight_decay=True, weight_decay=0.01, **options)
    assert on("x86-1.6", state, provides=provides.split()) == expected


def test_naming_the_class_is_an_assumption_only_where_the_state_may_be_of_that_class():
    def assumed(**options):
        found = verdict(save_legacy(adam("2.13", **options)), "x86-1.6", provides=["torch.optim.AdamW"])
        return any("resumed with AdamW" in item.text for item in found.assumptions)

    assert assumed(decoupled_weight_decay=True)
    assert not assumed(decoupled_weight_decay=False)


@pytest.mark.parametrize(
    ("target", "options", "expected"),
    [
        ("x86-1.13", {"decoupled_weight_decay": True, "weight_decay": 0.1}, "unknown ignored-option"),
        ("x86-1.3", {"decoupled_weight_decay": True, "weight_decay": 0.1}, "unknown ignored-option"),
        ("x86-1.13", {"decoupled_weight_decay": False, "weight_decay": 0.1}, "ok"),
        ("x86-2.13", {"decoupled_weight_decay": True, "weight_decay": 0.1}, "ok"),
        ("x86-1.6", {"maximize": True}, "fails ignored-option"),
        ("x86-1.6", {"maximize": False}, "ok"),
    ],
)
def test_a_new_option_counts_in_a_group_that_otherwise_looks_old(target, options, expected):
    assert on(target, adam("1.3", **options)) == expected


@pytest.mark.parametrize(
    ("target", "value"),
    [("x86-1.13", conv("1.3", padding_mode="circular")), ("x86-1.6", upsample("1.3", 1.7))],
)
def test_filling_attributes_never_hides_that_the_meaning_changed(target, value):
    with pytest.raises(Refused, match="different results"):
        after(target, value, allow_loss=True)


def test_the_switch_that_keeps_the_old_meaning_is_filled_in():
    assert after("x86-1.13", upsample("1.3", 2.0)).state["recompute_scale_factor"] is None
    assert after("x86-1.13", upsample("1.6", 1.7)).state["recompute_scale_factor"] is None
    assert after("x86-1.13", upsample("1.3", 1.7)).state["recompute_scale_factor"] is True


def test_same_padding_becomes_numbers_only_where_it_is_even():
    assert after("x86-1.3", conv("2.13", padding="same")).state["padding"] == (1, 2)
    with pytest.raises(Refused):
        after("x86-1.3", conv("2.13", padding="same", _reversed_padding_repeated_twice=(1, 2, 1, 1)))


def test_computed_attributes_come_from_the_object_and_not_from_the_experiment():
    five = module("1.6", "container.ParameterList", {str(n): tensor([n]) for n in range(5)})
    assert after("x86-1.13", five).state["_size"] == 5


def test_an_attribute_that_every_measured_build_has_is_filled_only_as_a_loss():
    ancient = module("1.3", "activation.ReLU")
    with pytest.raises(Refused, match="older than every measured build"):
        after("x86-1.3", ancient)
    assert after("x86-1.3", ancient, allow_loss=True).state["inplace"] is False
    with pytest.raises(Refused):
        after("x86-1.3", module("1.3", "activation.Softshrink"), allow_loss=True)


def test_torchs_gru_is_not_judged_by_the_one_that_torch_xla_puts_in_its_place():
    entries = [class_profiles_of(EVIDENCE).get(build, "module", "GRU") for build in ("xla-2.9", "x86-2.9")]
    assert len({(profile.path, profile.base.restored, *profile.base.needs) for profile in entries}) == 1


def test_hooks_in_a_table_that_the_reader_lacks_are_unknown():
    hooked = module("2.13", "activation.Tanh", _backward_pre_hooks=OrderedDict({0: Name("mine.hook")}))
    assert on("x86-1.6", hooked, provides=["mine"]) == "unknown untried-option"
    assert on(NEW, hooked, provides=["mine"]) == "ok"


def test_attentions_private_output_layer_becomes_a_linear():
    parameters = {"weight": tensor([1.0]), "bias": None}
    layer = module("1.6", "linear._LinearWithBias", parameters, in_features=1, out_features=1)
    assert on("x86-1.13", layer) == "fails helper-class"
    assert after("x86-1.3,x86-1.13", layer).path == "torch.nn.modules.linear.Linear"


def test_milestones_are_translated_either_way_and_dropped_for_both():
    old, new = multi_step([30, 30, 60]), multi_step(Counter([60, 30, 30]), _last_lr=[0.004])
    assert on("x86-1.6", old) == on("x86-1.3", new) == "fails state-form"
    assert after("x86-1.6", old)["lr_schedulers"][0]["milestones"] == {30: 2, 60: 1}
    assert after("x86-1.3", new)["lr_schedulers"][0]["milestones"] == [30, 30, 60]
    with pytest.raises(Refused):
        after("x86-1.3,x86-1.6", new)
    assert "milestones" not in after("x86-1.3,x86-1.6", new, allow_loss=True)["lr_schedulers"][0]


def test_the_state_of_an_own_scheduler_is_left_alone():
    found = verdict(save_legacy(multi_step([30], warmup_iters=500)), "x86-1.6")
    assert not found.reasons
    assert any("code of your own" in item.text for item in found.assumptions)


def test_a_momentum_buffer_of_none_is_dropped_where_it_would_be_used():
    def sgd(momentum):
        group = {"lr": 0.1, "momentum": momentum, "dampening": 0, "weight_decay": 0, "nesterov": False}
        kept = {0: {"momentum_buffer": tensor([1.0])}, 1: {"momentum_buffer": None}}
        return {"state": kept, "param_groups": [{**group, "params": [0, 1]}]}

    assert on("x86-1.6", sgd(0)) == "ok"
    assert on("x86-1.6", sgd(0.9)) == "fails state-form"
    assert [list(kept) for kept in after("x86-1.6", sgd(0.9))["state"].values()] == [["momentum_buffer"], []]


def test_the_state_of_an_optimizer_that_the_reader_lacks_is_unknown():
    nadam = adam("2.13", momentum_decay=0.004)
    nadam["state"][0]["mu_product"] = tensor([0.5])
    del nadam["param_groups"][0]["amsgrad"], nadam["param_groups"][0]["fused"]
    assert on("x86-1.6", nadam) == "unknown unowned-state"


def test_state_dict_keys_that_depend_on_the_version():
    def attention(*names):
        return {
            f"layers.0.attn.{name}": tensor([1.0]) for name in ("in_proj_weight", "out_proj.weight", *names)
        }

    assert on("x86-1.6", attention("in_proj_bias", "out_proj.bias")) == "ok"
    assert on("x86-1.13", attention()) == on("x86-1.6", attention("out_proj.bias")) == "ok"
    assert on("x86-1.6", attention()) == on("x86-1.13", attention("out_proj.bias")) == "fails state-keys"


def test_a_build_without_the_section_gives_unknown():
    profiles = {key: source for key, source in EVIDENCE.profile_sources.items() if key[1] != "behaviour"}
    evidence = Evidence(EVIDENCE.environments.values(), (), (), {}, profiles)
    assert on("x86-1.6", {"weights": tensor([1.0])}, evidence=evidence) == "ok"
    for value in (conv("1.6"), adam("1.3"), multi_step([3])):
        assert on("x86-1.6", value, evidence=evidence).startswith("unknown unmeasured")


def _samples():
    rnn = {"mode": "GRU", "_all_weights": [["weight_ih_l0"]], "num_layers": 1, "bias": True}
    cycle = {"total_steps": 9, "_schedule_phases": [{"end_step": 2.0}, {"end_step": 8}], "step_size_up": 2.0}
    return [
        conv("1.3", padding_mode="reflect"),
        conv("2.13", padding="same"),
        module("1.3", "rnn.GRU", {"weight_ih_l0": tensor([1.0])}, **rnn),
        module("1.6", "container.ParameterDict"),
        module(
            "1.6", "transformer.TransformerEncoderLayer", children={"self_attn": conv("1.6")}, activation=1
        ),
        Made("torch.optim.adam.Adam", state={**adam("2.13"), "defaults": {"lr": 0.1}}),
        Made("torch.optim.lr_scheduler.OneCycleLR", state={**cycle, "anneal_func": None, "mode": "x"}),
        adam("1.3"),
        multi_step([3])["lr_schedulers"][0],
        multi_step(Counter([3]))["lr_schedulers"][0],
    ]


def _dicts(value):
    value = value.state if isinstance(value, Made) else value
    if isinstance(value, dict) and value:
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _dicts(item)


ODD = [
    None,
    True,
    -1,
    1 << 2000,
    float("nan"),
    "",
    "<tensor>",
    b"x",
    (),
    (None, 1),
    [[1]],
    [{}],
    [{}, 1],
    {1: 2},
]
ODD += [{(1,): []}, set(), Counter({"a": 1}), Counter({1: 1 << 60}), Name("mine.f"), Made("builtins.getattr")]


@settings(derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_with_any_value_in_any_attribute_convert_mends_every_failure_or_refuses_for_one(data):
    value = data.draw(st.sampled_from(range(10)).map(lambda number: _samples()[number]))
    holders = list(_dicts(value))
    for _ in range(data.draw(st.integers(1, 3))):
        holder = holders[data.draw(st.integers(0, len(holders) - 1))]
        holder[data.draw(st.sampled_from(list(holder)))] = data.draw(st.sampled_from(ODD))
    targets, saved = ("x86-1.3", "x86-1.13", NEW), save_legacy(value)
    try:
        converted = repaired(saved, ",".join(targets), allow_loss=True)
    except Refused:
        assert any(verdict(saved, target).answer == "fails" for target in targets)
    else:
        assert not any(verdict(converted, target).answer == "fails" for target in targets)


def test_whatever_one_build_needs_and_another_does_not_write_can_be_filled():
    """If a new build makes this fail, teach `derived_attributes.py` how it computes the attribute."""
    profiles, unfilled = class_profiles_of(EVIDENCE), set()
    for kind, labels in profiles.labels.items():
        for label in (label for label in labels if not label.startswith("quantized.")):
            entries = list(dict.fromkeys(profiles.by_writer(kind, label).values()))
            for writer, reader in itertools.permutations(entries, 2):
                saved = SavedObject(kind, label, None, {"": [Dict()], "defaults.": [Dict()]})
                saved.state = dict(writer.state)
                needed = {name for case in (reader.base, *reader.cases.values()) for name in case.needs}
                for name in (needed & reader.state.keys()) - writer.seen.keys() - DERIVATIONS.keys():
                    if (
                        find_repair(
                            StateProblem(MISSING, (name,)), saved, RelevantBuilds([writer], [reader], entries)
                        )
                        is None
                    ):
                        unfilled.add(f"{kind} {label}.{name}")
    assert unfilled == {"scheduler CyclicLR._scale_fn_ref"}
