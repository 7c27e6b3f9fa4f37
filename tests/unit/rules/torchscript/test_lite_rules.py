"""Lite bytecode and flatbuffers on the shipped evidence. In tests/integration, real builds judge."""

import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xcompat
from support.scripts import archive, records_of, zipped
from xcompat.cli import main
from xcompat.evidence import load_evidence
from xcompat.formats.model.nodes import Tuple
from xcompat.formats.model.values import call
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.torchscript.archive import Script
from xcompat.formats.torchscript.bytecode import Operator
from xcompat.formats.torchscript.pickles import dump
from xcompat.rules.registry import judge
from xcompat.targets.names import parse_target

EVIDENCE = load_evidence()
# From torch 2.13: a scripted module with a Linear, a buffer, a dict, a list, a device, a loop and a GELU.
SAMPLE = Path(__file__).parents[3] / "samples" / "flatbuffer.pt"
FLATBUFFER = SAMPLE.read_bytes()
X = ("MOVE", 2, 0)


def nodes(value):
    return Tuple([nodes(item) for item in value]) if isinstance(value, (tuple, list)) else value


def lite(version=8, steps=(X,), operators=(), types=(), constants=(), container=3):
    steps = [("STOREN", 1, 2), ("DROPR", 1, 0), *steps, ("RET", 0, 0)]
    code = [("instructions", steps), ("operators", operators), ("constants", constants), ("types", types)]
    code.append(("register_size", 2))
    result = [("name", ""), ("type", "Tensor"), ("default_value", None)]
    schema = [("arguments", []), ("returns", [result])]
    bytecode = dump(nodes([version, ["__torch__.M.forward", code, schema]]))
    return archive(records={"bytecode.pkl": bytecode}, version=container)


def calling(*operator, pushed=1, **options):
    return lite(steps=[*[("LOAD", 2, 0)] * pushed, ("OP", 0, 0)], operators=[operator], **options)


def verdict(data, target):
    (found,) = judge(open_checkpoint(data), [parse_target(target)], EVIDENCE).values()
    return found


def said(data, target):
    found = verdict(data, target)
    return (str(found.answer), *sorted({reason.code for reason in found.obstacles}))


@pytest.mark.parametrize(
    ("version", "target", "expected"),
    [
        (8, "android-1.13", ("ok",)),
        (12, "android-1.13", ("fails", "script-bytecode")),
        (12, "x86-1.13", ("ok",)),
        (12, "x86-1.13+lite", ("fails", "script-bytecode")),
        (5, "android-1.9+lite", ("ok",)),
        (8, "x86-1.4+lite", ("fails", "script-bytecode", "script-version")),
    ],
)
def test_the_bytecode_version_concerns_the_lite_interpreter_alone(version, target, expected):
    assert said(lite(version), target) == expected


def test_each_loader_is_named_as_an_assumption():
    assert "torch.jit.load" in " ".join(item.text for item in verdict(lite(), "x86-1.13").assumptions)
    assert "lite interpreter" in " ".join(item.text for item in verdict(lite(), "android-1.13").assumptions)


def test_android_has_the_lite_interpreter_only_from_1_9():
    assert said(lite(12), "android-1.8") == ("ok",)
    assert "torch.jit.load" in " ".join(item.text for item in verdict(lite(12), "android-1.8").assumptions)
    assert said(lite(12), "android-1.9") == ("fails", "script-bytecode")
    assert said(lite(4), "android-1.8+lite") == ("unknown", "unmeasured")


def test_only_bytecode_that_is_too_new_can_be_lowered():
    assert "--lower-bytecode" in verdict(lite(8), "android-1.9").reasons[0].fix
    assert "--lower-bytecode" not in verdict(lite(3), "android-1.13").reasons[0].fix


def test_the_lite_interpreter_reads_nothing_but_bytecode():
    assert said(archive(), "x86-1.13+lite") == ("fails", "script-bytecode")
    eager = zipped({"data.pkl": b"\x80\x02N.", "version": "3\n"})
    assert said(eager, "x86-1.13+lite") == ("fails", "not-torchscript")


@pytest.mark.parametrize(
    ("operator", "expected"),
    [
        (("aten::add", "Tensor", 2), ("ok",)),
        (("aten::add", "Tensor", 3), ("ok",)),
        (("aten::add", "Tensor", 1), ("fails", "script-arguments")),
        (("aten::add", "Tensor", 4), ("fails", "script-arguments")),
        (("aten::scaled_dot_product_attention", "", 3), ("fails", "script-operator")),
        (("aten::add", "unheard_of", 2), ("unknown", "script-unchecked")),
    ],
)
def test_calls_are_checked_by_overload_and_count(operator, expected):
    assert said(calling(*operator), "x86-1.13+lite") == expected


@pytest.mark.parametrize(
    ("pushed", "container", "target", "answer"),
    [
        (1, 3, "x86-1.9+lite", "ok"),
        (2, 3, "x86-1.9+lite", "fails"),
        (1, 3, "x86-1.13+lite", "ok"),
        (2, 10, "x86-1.13+lite", "ok"),
        (1, 10, "x86-1.13+lite", "fails"),
    ],
)
def test_old_bytecode_shows_its_argument_count_on_the_stack(pushed, container, target, answer):
    data = calling("aten::gelu", "", pushed=pushed, version=5, container=container)
    assert said(data, target)[0] == answer


@pytest.mark.parametrize(
    ("options", "target", "answer"),
    [
        ({"version": 5, "steps": [X, ("DIM", 0, 0)]}, "x86-1.9+lite", "fails"),
        ({"steps": [X, ("DIM", 0, 0)]}, "x86-1.13+lite", "ok"),
        ({"steps": [X, ("FORK", 0, 0)]}, "x86-1.13+lite", "unknown"),
        ({"types": ["Dict[str, List[Tensor]]"]}, "x86-1.13+lite", "ok"),
        ({"types": ["List[Union[int, str]]"]}, "x86-1.13+lite", "fails"),
        ({"types": ["__torch__.P[NamedTuple, [[a, Tensor],[b, List[int]]]]"]}, "x86-2.13+lite", "ok"),
        ({"types": ["__torch__.P"]}, "x86-2.13+lite", "unknown"),
        ({"constants": [call("torch.device", "cuda:0")]}, "x86-2.13+lite", "fails"),
        ({"operators": [("aten::relu",)]}, "x86-2.13+lite", "fails"),
    ],
)
def test_instructions_types_and_constants(options, target, answer):
    assert said(lite(**options), target)[0] == answer


def test_a_desktop_build_without_xnnpack_says_nothing_of_a_phone():
    data = archive("return ops.prepacked.linear_clamp_run(x, x)")
    assert said(data, "x86-2.13") == ("fails", "script-operator")
    assert said(data, "android-2.1") == ("unknown", "script-unchecked")


def test_a_flatbuffer_reads_as_the_archive_with_the_same_content():
    script = Script(open_checkpoint(FLATBUFFER))
    assert script.bytecode_version == 9
    assert sorted(script.definitions) == ["__torch__.M", "__torch__.torch.nn.modules.linear.Linear"]
    (method,) = script.methods
    assert Operator("aten::select", "int", 3) in method.operators
    assert method.instructions[0] == ("STOREN", 1, 3)
    assert method.signature == ["__torch__.M", "Tensor", "Optional[float]", "Tuple[Tensor, int]"]


def test_inspect_lists_the_tensors_of_a_flatbuffer(capsys):
    assert main(["inspect", str(SAMPLE), "--json"]) == 0
    tensors = json.loads(capsys.readouterr().out)["tensors"]
    assert [(item["dtype"], item["shape"]) for item in tensors] == [
        ("int64", [2]),
        ("float32", [3, 4]),
        ("float32", [3]),
    ]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("x86-2.13", ("ok",)),
        ("x86-1.13+lite", ("ok",)),
        ("android-1.13", ("ok",)),
        ("x86-1.6", ("fails", "script-layout")),
        ("android-1.9", ("fails", "script-bytecode", "script-version")),
    ],
)
def test_verdicts_on_a_flatbuffer(target, expected):
    assert said(FLATBUFFER, target) == expected


def test_a_flatbuffer_is_taken_to_be_little_endian():
    assert "little-endian" in " ".join(item.text for item in verdict(FLATBUFFER, "x86-2.13").assumptions)
    assert not xcompat.check(SAMPLE, "x86-2.13", byteorder="big").ok


def test_a_flatbuffer_is_never_edited():
    on_gpu = FLATBUFFER.replace(b"\x03\0\0\0cpu", b"\x03\0\0\0mps")
    (reason,) = verdict(on_gpu, "x86-2.13").reasons
    assert (reason.code, reason.convertible) == ("script-device", False)
    out = io.BytesIO()
    assert not xcompat.convert(on_gpu, out, "x86-2.13", evidence=EVIDENCE).ok
    assert out.getvalue() == on_gpu


def test_a_flatbuffer_that_is_cut_short_fails():
    for size in (*range(8, len(FLATBUFFER), 97), len(FLATBUFFER) - 4):
        assert said(FLATBUFFER[:size], "x86-2.13") == ("fails", "truncated"), size


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(8, len(FLATBUFFER) - 1), st.integers(0, 255), min_size=1, max_size=6))
def test_a_damaged_flatbuffer_is_never_blamed_on_the_evidence_or_offered_a_repair(changes):
    data = bytes(changes.get(place, byte) for place, byte in enumerate(FLATBUFFER))
    for reason in verdict(data, "android-1.13").obstacles:
        assert reason.code != "unmeasured"
        assert reason.fix
        assert not reason.convertible


def test_a_flatbuffer_whose_operator_name_is_damaged_fails():
    assert said(FLATBUFFER.replace(b"aten::select", b"aten::selecx"), "android-1.13") == (
        "fails",
        "script-operator",
    )


def test_an_edit_of_the_code_is_not_offered_for_bytecode():
    bytecode = records_of(lite())["bytecode.pkl"]
    data = archive("return torch.div(x, 2)", records={"bytecode.pkl": bytecode}, version=3)
    for target in ("x86-1.13+lite", "x86-1.5"):
        assert not any(reason.convertible for reason in verdict(data, target).reasons)
    assert said(data, "x86-1.13+lite") == ("unknown", "script-meaning")


def test_advice_for_the_lite_interpreter():
    answer = xcompat.recommend("android-1.9+lite,x86-1.13")
    assert answer.save_call.endswith("._save_for_lite_interpreter(path)")
    assert answer.load_call("android-1.9+lite") == "LiteModuleLoader.load(path)"
    assert answer.load_call("x86-1.13") == "torch.jit.load(path)"
    assert "x86-1.9" in answer.writers
    assert "x86-2.13" not in answer.writers
