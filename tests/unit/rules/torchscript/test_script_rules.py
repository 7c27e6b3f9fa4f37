"""Verdicts and repairs on the shipped evidence. tests/integration has real builds judge the repairs."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xcompat
from support.checkpoints import public
from support.judging import verdict as verdict_on
from support.scripts import archive, records_of, source, tensor, zipped
from xcompat.errors import CannotConvert
from xcompat.evidence import load_evidence
from xcompat.evidence.layers import overlay
from xcompat.evidence.model import Evidence
from xcompat.formats.model.nodes import Dict, List
from xcompat.formats.model.values import call
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.torchscript.pickles import dump
from xcompat.rules.registry import judge
from xcompat.targets.names import parse_target

EVIDENCE = load_evidence()
COUNTS = {"members": "n : Tensor", "state": {"n": tensor(kind="Long")}}
WEIGHT = {"members": "w : Tensor", "state": {"w": tensor()}}


def verdict(data, target, evidence=EVIDENCE, **options):
    (found,) = judge(open_checkpoint(data), [parse_target(target)], evidence, **options).values()
    return found


def said(data, target, **options):
    found = verdict(data, target, **options)
    return (str(found.answer), *sorted({reason.code for reason in found.obstacles}))


def converted(data, targets, **options):
    out = io.BytesIO()
    assert xcompat.convert(data, out, targets, evidence=EVIDENCE, **options).ok
    return out.getvalue()


def code(data):
    return records_of(data)["code/__torch__.py"].decode()


def with_phones():
    """The shipped evidence, where each C++ reader has the profile of its x86 twin."""
    twins = {f"libtorch-{version}": f"x86-{version}" for version in ("1.6", "1.13")}
    builds = {
        **EVIDENCE.environments,
        **{name: EVIDENCE.environments[twin]._replace(name=name) for name, twin in twins.items()},
    }
    profiles = {
        (name, "torchscript"): EVIDENCE.profile_sources[twin, "torchscript"] for name, twin in twins.items()
    }
    return Evidence(builds.values(), [], [], {}, {**EVIDENCE.profile_sources, **profiles})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return torch.relu(x)", ("ok",)),
        ("return torch.silu(x)", ("fails", "script-operator")),
        ("return torch.slice(x, 0, None, 2)", ("fails", "script-arguments")),
        ("a = torch.sum(torch.size(x))\nreturn x", ("fails", "script-arguments")),
        ("a = uninitialized(Union[int, str])\nreturn x", ("fails", "script-syntax")),
        ("a = uninitialized(Unheard)\nreturn x", ("unknown", "script-unchecked")),
        ("return unheard(x)", ("unknown", "script-unchecked")),
        ("return torch.clamp_min(x, x)", ("unknown", "script-unchecked")),
        ("return x + 1", ("unknown", "script-unchecked")),
        ("return torch.add(x, x, out=x)", ("unknown", "script-unchecked")),
        ("f = __torch__.gone\nreturn f(x)", ("fails", "corrupt")),
        ("return ops.torchvision.nms(x, x, 0.5)", ("unknown", "custom-operator")),
    ],
)
def test_code_on_an_old_build(body, expected):
    assert said(archive(body), "x86-1.6") == expected


def test_a_missing_operator_names_its_line_and_a_version_that_has_it():
    (reason,) = verdict(archive("return torch.silu(x)"), "x86-1.6").reasons
    assert reason.place == "code/__torch__.py:7"
    since = reason.message.rpartition(" ")[2]
    assert said(archive("return torch.silu(x)"), f"x86-{since}") == ("ok",)


def test_what_optimize_for_inference_leaves_is_no_pass():
    assert said(archive("return ops.prim.ConstantMKLDNNTensor()"), "x86-1.13")[0] != "ok"


def test_a_provided_operator_is_an_assumption():
    found = verdict(
        archive("return torch.relu(ops.torchvision.nms(x, x, 0.5))"), "x86-1.13", provides=["torchvision"]
    )
    assert str(found.answer) == "ok"
    assert "torchvision::nms" in found.assumptions[0].text


@pytest.mark.parametrize(
    ("body", "holds", "expected"),
    [
        ("return torch.div(self.n, 2)", COUNTS, "fails"),
        ("return torch.div(torch.to(x, 4), 2)", {}, "fails"),
        ("return torch.div(x, 2)", {}, "unknown"),
        ("return torch.div(x, 2.)", {}, "ok"),
        ("return torch.div(torch.mul(x, self.w), 2)", WEIGHT, "ok"),
        ("y = self.w\nfor i in range(2):\n  z = torch.div(y, 2)\n  y = x\nreturn x", WEIGHT, "unknown"),
        ("return torch.floor_divide(x, 2)", {}, "fails"),
        ("return torch.floor_divide(ops.prim.NumToTensor(torch.size(x, 0)), 2)", {}, "ok"),
        ("return torch.full([2], 3)", {}, "fails"),
        ("return torch.full([2], 3, dtype=4)", {}, "ok"),
    ],
)
def test_changed_meanings(body, holds, expected):
    assert said(archive(body, version=5, **holds), "x86-1.6")[0] == expected
    assert said(archive(body, version=5, **holds), "x86-2.13") == ("ok",)


def with_profile(name, change):
    profile = change(dict(EVIDENCE.profile(name, "torchscript")))
    sources = {**EVIDENCE.profile_sources, (name, "torchscript"): lambda: profile}
    return Evidence(EVIDENCE.environments.values(), [], [], {}, sources)


@pytest.mark.parametrize(
    "change",
    [
        lambda profile: {**profile, "meanings": dict.fromkeys(profile["meanings"], "float32 0000")},
        lambda profile: {**profile, "results": {"F": {"abs T": "F0 aa"}}},
    ],
)
def test_results_on_other_operands_are_not_compared(change):
    evidence = with_profile("x86-1.13", change)
    assert said(archive("return torch.relu(x)"), "x86-1.13", evidence=evidence) == ("unknown", "unmeasured")


def without_results(profile):
    return {key: value for key, value in profile.items() if key != "results"}


def test_only_the_results_in_the_given_evidence_are_used():
    data = archive("return torch.relu(x)")
    assert said(data, "x86-1.6", evidence=with_profile("x86-1.6", without_results)) == (
        "unknown",
        "unmeasured",
    )
    twin_has_them = with_profile("aarch64-1.13", without_results)
    assert said(data, "aarch64-1.13", evidence=twin_has_them) == ("ok",)


def test_a_profile_from_before_the_results_takes_those_of_the_layer_below():
    evidence = overlay([EVIDENCE, with_profile("x86-1.6", without_results)])
    assert said(archive("return torch.relu(x)"), "x86-1.6", evidence=evidence) == ("ok",)
    assert said(archive("return torch.all(self.w)", **WEIGHT), "x86-1.6", evidence=evidence)[0] == "fails"


DOUBLE = "torch.to(x, 7)"


@pytest.mark.parametrize(
    ("body", "version", "expected"),
    [
        ("return torch.all(self.w)", "1.7", "fails"),
        ("return torch.any(x, 1)", "1.6", "unknown"),
        ("return torch.any(torch.gt(x, 0), 1)", "1.6", "ok"),
        ("return torch.any(self.w)", "1.10", "unknown"),
        (f"return torch.where(torch.gt(x, 0), self.w, {DOUBLE})", "1.10", "fails"),
        (f"return torch.where(torch.gt(x, 0), x, {DOUBLE})", "1.6", "unknown"),
        ("return torch.where(torch.gt(x, 0), x, self.w)", "1.6", "ok"),
        ("return torch.where(torch.gt(x, 0), self.w, 0.)", "1.10", "fails"),
        ("return torch.clamp(torch.gt(x, 0), None, torch.lt(x, 0))", "1.10", "fails"),
        ("return torch.histc(x, 4)", "1.10", "unknown"),
        ("return torch.angle(self.w)", "1.7", "unknown"),
        ("return torch.grid_sampler(x, x, 2, 0, False)", "1.7", "unknown"),
        ("return torch.grid_sampler(x, x, 0, 0, False)", "1.7", "ok"),
        ("return torch.exp(torch.flip(torch.to(x, 4), [0]))", "1.6", "fails"),
        ("a, b, = torch.chunk(torch.to(x, 4), 2)\nreturn torch.exp(b)", "1.6", "fails"),
        ("return torch.exp(torch.sum(torch.to(x, 4), dtype=6))", "1.6", "ok"),
        ("return torch.embedding(self.w, x)", "1.6", "ok"),
        ("return torch.embedding(self.w, torch.to(x, 3))", "1.6", "fails"),
        ("return torch.index(self.w, annotate(List[Optional[Tensor]], [torch.to(x, 3)]))", "1.10", "fails"),
        (f"return torch.atan2(torch.gt(x, 0), {DOUBLE})", "1.6", "unknown"),
        ("a, b = torch.topk(x, 2)\nreturn torch.floor_divide(torch.flatten(b), 4)", "1.6", "ok"),
        ("a = [torch.to(x, 4)]\nb = torch.append(a, x)\nreturn torch.exp(torch.cat(a))", "1.6", "ok"),
    ],
)
def test_results_by_dtype(body, version, expected):
    data = archive(body, **WEIGHT)
    assert said(data, f"x86-{version}") == ((expected, "script-meaning") if expected != "ok" else ("ok",))
    assert said(data, "x86-2.14") == ("ok",)


def test_dtypes_follow_calls():
    callee = "def f(self: __torch__.M, a: Tensor) -> Tensor:\n  return torch.exp(a)"
    caller = "class M(Module):\n  training : bool\n  def forward(self: __torch__.M, x: Tensor) -> Tensor:\n"
    code = caller + "    return (self).f(torch.to(x, 4), )\n  " + callee.replace("\n", "\n  ") + "\n"
    assert said(archive(records={"code/__torch__.py": code}), "x86-1.6") == ("fails", "script-meaning")


def test_a_trace_shows_its_inputs():
    tag = "torch.jit._pickle.restore_type_tag"
    given = call(tag, List([tensor(kind="Long")]), "List[Any]")
    inputs = dump(call(tag, Dict([("forward", given)]), "Dict[str, List[Any]]"))
    records = {"traced_inputs.pkl": inputs, "traced_inputs/0": bytes(8)}
    assert said(archive("return torch.exp(x)", records=records), "x86-1.6") == ("unknown", "script-meaning")
    assert said(archive("return torch.exp(x)", records={"traced_inputs.pkl": b"?"}), "x86-1.6") == ("ok",)


@pytest.mark.parametrize(
    ("body", "assumed"),
    [
        ("return torch.sigmoid(x)", ["given to aten::sigmoid are float32"]),
        ("return torch.sigmoid(self.w)", []),
        ("return torch.digamma(self.w)", ["with aten::digamma: those", "if it computes aten::digamma"]),
        (
            "return torch.sigmoid(torch.to(x, 5))",
            ["with aten::sigmoid: those", "if it computes aten::sigmoid"],
        ),
        ("return torch.argmax(self.w, 0)", ["if it does not matter which of several equal"]),
    ],
)
def test_what_is_taken_for_granted_is_listed(body, assumed):
    found = verdict(archive(body, **WEIGHT), "x86-1.6")
    assert str(found.answer) == "ok"
    assert len(found.assumptions) == len(assumed)
    texts = [f"if {item.text}" if item.is_condition else item.text for item in found.assumptions]
    assert all(part in text for part, text in zip(assumed, texts))


def test_buffers_are_a_loss_only_where_a_target_knows_them():
    text = source("return x", "w : Tensor").replace("__buffers__ = []", '__buffers__ = ["w", ]')
    data = archive(state=WEIGHT["state"], records={"code/__torch__.py": text})
    assert "__buffers__" not in code(converted(data, "x86-1.3,x86-1.5"))
    with pytest.raises(CannotConvert, match=r"state_dict\(\) and .to\(\) ignore its buffers"):
        converted(data, "x86-1.3,x86-1.6")
    assert said(converted(data, "x86-1.3,x86-1.6", allow_loss=True), "x86-1.3") == ("ok",)


def test_byte_orders():
    data = archive(**WEIGHT, records={"data/0": b"\1\2\3\4"})
    big = converted(data, "s390x-1.13")
    assert (records_of(big)["data/0"], records_of(big)["byteorder"]) == (b"\4\3\2\1", b"big")
    assert said(big, "x86-1.13") == ("fails", "script-byte-order")
    assert records_of(converted(big, "x86-1.13")).items() >= records_of(data).items()
    with pytest.raises(CannotConvert, match="endian"):
        converted(data, "s390x-1.13,x86-1.13")


@pytest.mark.parametrize("reduces_range", [True, False])
def test_only_a_reduced_range_is_unpacked(reduces_range):
    body = f"return ops.quantized.linear_dynamic(x, ops.quantized.linear_prepack(x, None), {reduces_range})"
    packed = "a : Optional[__torch__.torch.classes.quantized.LinearPackedParamsBase]"
    data = archive(body, members=packed, state={"a": None})
    with pytest.raises(CannotConvert, match="only with loss" if reduces_range else "no engine"):
        converted(data, "ppc64le-1.13")
    if reduces_range:
        for target in ("ppc64le-1.13", "ppc64le-1.6"):
            assert "quantized" not in code(converted(data, target, allow_loss=True))


def test_backport():
    tagged = call("torch.jit._pickle.restore_type_tag", List(["a"]), "List[str]")
    data = archive(
        "return torch.full_like(torch.slice(torch.div(self.n, 2), 0, None, 2), 1.)",
        members="n : Tensor\nhook : NoneType\nnames : List[str]\nsize : Final[int] = 1",
        state={"n": tensor(kind="Long"), "hook": None, "names": tagged},
        records={"version": None, ".data/version": "10\n"},
    )
    assert said(data, "x86-1.3")[0] == "fails"
    old = converted(data, "x86-1.3,x86-2.13")
    assert records_of(old)["version"] == b"1\n"
    assert "torch.slice(torch.div(torch.neg(torch.mul(self.n, -1.)), 2), 0, 0, 2)" in code(old)
    assert said(old, "x86-1.3") == said(old, "x86-1.6") == ("ok",)


@pytest.mark.parametrize(
    "body", ["return torch.floor_divide(x, 2)", 'return torch.gelu(x, approximate="tanh")']
)
def test_no_backport_across_a_change_of_meaning(body):
    with pytest.raises(CannotConvert, match="cannot be lowered"):
        converted(archive(body, version=10), "x86-1.6")


def test_no_backport_from_a_version_that_was_never_measured():
    with pytest.raises(CannotConvert, match="what version 99 means"):
        converted(archive(version=99), "x86-2.13")


ON_GPU = {
    "parameter": archive(members="w : Tensor", state={"w": tensor(device="cuda:0")}),
    "constant": archive("return torch.add(x, CONSTANTS.c0)", constants=[tensor(device="cuda:0")]),
    "code": archive('return torch.zeros([1], device=torch.device("cuda:0"))'),
    "method": archive("return torch.cuda(x)"),
    "pinned": archive("return torch.zeros([1], pin_memory=True)"),
}


@pytest.mark.parametrize("where", ON_GPU)
def test_cuda_is_found_and_moved(where):
    assert said(ON_GPU[where], "x86-1.13") == ("fails", "script-device")
    assert said(ON_GPU[where], "x86-1.13+cuda") == ("ok",)
    assert not any(b"cuda" in data for data in records_of(converted(ON_GPU[where], "x86-1.13")).values())


def test_a_second_gpu():
    data = archive(members="w : Tensor", state={"w": tensor(device="cuda:1")})
    assert said(data, "x86-1.13+cuda")[0] == "fails"
    assert said(data, "x86-1.13+cuda:2")[0] == "ok"


def test_a_device_that_is_only_compared_or_in_a_branch():
    test = 'if torch.eq(ops.prim.device(x), torch.device("cuda")):\n  y = {}\nelse:\n  y = x\nreturn y'
    assert said(archive(test.format("x")), "x86-1.13") == ("ok",)
    assert said(archive(test.format("torch.cuda(x)")), "x86-1.13") == ("unknown", "script-device")


def test_cudnn_cannot_be_moved():
    body = "return torch.cudnn_convolution_relu(x, x, None, [1], [1], [1], 1)"
    with pytest.raises(CannotConvert, match="cudnn"):
        converted(archive(body), "x86-1.13")


def test_an_unmeasured_target_does_not_hide_the_verdict_on_another():
    profiles = {
        key: item for key, item in EVIDENCE.profile_sources.items() if key != ("x86-1.9", "torchscript")
    }
    evidence = Evidence(EVIDENCE.environments.values(), [], [], {}, profiles)
    arguments = "x, x, None, [1], [0], [1], False, [0], 1, False, False, True, True"
    data = archive(f"return torch._convolution({arguments})")
    found = judge(open_checkpoint(data), [parse_target("x86-1.6"), parse_target("x86-1.9")], evidence)
    assert [str(item.answer) for item in found.values()] == ["fails", "unknown"]


def test_quantized_weights_need_an_engine():
    data = archive("a = ops.quantized.linear_prepack(x, None)\nreturn x")
    assert said(data, "x86-1.13") == ("ok",)
    assert said(data, "ppc64le-1.13") == ("fails", "script-quantized")


def test_targets_without_python():
    evidence = with_phones()
    eager = zipped({"data.pkl": b"\x80\x02N.", "version": "3\n"})
    for target in ("libtorch-1.13", "libtorch-2.13", "android-1.13"):
        assert said(eager, target, evidence=evidence) == ("fails", "not-torchscript")
        assert said(archive(), target, evidence=evidence) == ("ok",)
    assert str(verdict(archive(), "android-1.13", evidence).basis) == "inferred from libtorch-1.13"


def test_types_that_double_on_each_line_are_past_a_limit():
    assert said(archive("x = (x, x)\n" * 100 + "return x"), "x86-1.13") == ("unknown", "past-limit")


WORDS = """
x self self.w None 1 -1 2. Tensor List Tuple Dict Optional __torch__.M CONSTANTS.c0 CONSTANTS.c9 "cuda"
getattr annotate fork range isinstance unchecked_cast int ops.prim.NumToTensor torch.upsample_nearest2d
torch.div torch.wait torch.device torch.slice torch.to torch.full torch.cuda
"""
EXPRESSIONS = st.recursive(
    st.sampled_from(WORDS.split()),
    lambda inner: st.builds(
        lambda form, head, rest: form.format(head, ", ".join(rest)),
        st.sampled_from(["{}({})", "{}({})", "{}[{}]", "({}, {})", "[{}, {}]", "{}.a({})", "{}(dtype=[{}])"]),
        inner,
        st.lists(inner, max_size=3),
    ),
    max_leaves=6,
)
FORMS = [
    "y = {1}",
    "{0} = {1}",
    "{0} : {1}",
    "for {0} in {1}:\n  pass",
    "with {0} as {1}:\n  pass",
    "class A({0}):\n  {1}",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(FORMS), EXPRESSIONS, EXPRESSIONS, st.sampled_from(["body", "members", "top"]))
def test_any_code_ends_in_a_verdict_and_repairs_that_run(form, left, right, where):
    text = form.format(left, right)
    parts = (
        f"{text}\nreturn x" if where == "body" else "return x",
        "w : Tensor\n" + (text if where == "members" else ""),
    )
    records = {"code/__torch__.py": source(*parts) + (text if where == "top" else "")}
    found = verdict(
        archive(state={"w": tensor()}, constants=[tensor()], version=5, records=records), "x86-1.3"
    )
    assert str(found.answer) == "fails"
    for reason in found.reasons:
        if reason.repair:
            reason.repair()


def test_other_peoples_archives():
    compared = 0
    with open(public("OUTCOMES.csv"), newline="") as stream:
        for row in csv.DictReader(stream):
            data = public(row["file"]).read_bytes()
            if row["target"] in EVIDENCE.readers and (b"constants.pkl" in data or b"model.json" in data):
                assert said(data, row["target"])[0] == {"yes": "ok", "no": "fails"}[row["loads"]], row
                compared += 1
    assert compared


def test_a_device_that_tracing_froze_is_noted_where_there_is_a_choice_of_devices():
    data = archive('return torch.to(x, torch.device("cpu"), 6)')
    assert not verdict_on(data, "x86-1.13").reasons
    (note,) = verdict_on(data, "x86-1.13+cuda").reasons
    assert (note.severity, note.code) == ("note", "script-device")
