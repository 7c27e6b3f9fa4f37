import argparse
import collections
import datetime
import decimal
import pathlib
import struct

import pytest

from support.calls import array, dtype, generator, scalar, stored_function
from support.checkpoints import Made, Name, load, save_legacy, save_zip, tensor, values
from support.judging import repaired, said, verdict
from xcompat import Refused

PRUNING = Made("torch.nn.utils.prune.L1Unstructured", state={"_tensor_name": "weight", "amount": 2})


def python2(raw, holder=lambda text: text):
    marker = "marker"
    return save_legacy(holder(marker)).replace(b"X\x06\0\0\0marker", b"U" + bytes([len(raw)]) + raw)


@pytest.mark.parametrize(
    ("value", "target", "expected"),
    [
        (scalar(), "x86-1.3", "fails missing-global"),
        (scalar(), "x86-2.13+trusted", "ok"),
        (scalar(), "x86-2.13+trusted+numpy1.17", "fails missing-global"),
        (scalar(), "x86-1.3+numpy9.0", "unknown unmeasured"),
        (scalar("core"), "x86-2.13+trusted", "ok"),
        (scalar("core"), "x86-2.13", "fails weights-only"),
        (dtype("f16"), "ppc64le-1.13", "unknown opaque-object"),
        (PRUNING, "x86-1.3", "fails missing-global"),
        (PRUNING, "x86-1.13", "ok"),
        (generator(), "x86-1.6", "fails changed-arguments"),
        (generator(), "x86-2.13+trusted", "ok"),
        (Name("torch.nn.modules.activation.Mish"), "x86-1.6", "fails missing-global"),
        (Name("torch.nn.modules.activation.Mish"), "x86-1.13", "ok"),
        (Name("torch._dynamo.eval_frame.OptimizedModule"), "x86-1.6", "fails missing-global"),
        (Name("torch._dynamo.eval_frame.OptimizedModule"), "x86-2.13+trusted", "unknown unknown-global"),
        (Name("torch.utils.checkpoint.checkpoint"), "x86-1.6", "unknown unknown-global"),
        (Made("torch.torch_version.TorchVersion", "2.0"), "x86-1.6", "fails missing-global"),
        (Made("torch.device", "cuda", 1), "x86-1.3", "ok"),
        (Made("torch.device", "mps"), "x86-1.3", "fails device-tag"),
        (Made("torch.distributions.normal.Normal", state={"new": 1}), "x86-1.6", "unknown opaque-object"),
        (Made("torch.nn.quantized.modules.linear.Linear"), "ppc64le-1.13", "fails quantization-engine"),
        (Made("pathlib.WindowsPath", "C:\\", "runs"), "x86-1.6", "fails path-class"),
        (Made("pathlib._local.PosixPath", "runs"), "x86-1.6", "fails missing-global"),
        (Made("os.system", "true"), "x86-1.6", "unknown runs-code"),
        (Made("builtins.eval", "1"), "x86-1.6", "unknown runs-code"),
        (Made("builtins.max", 1, 2), "x86-1.6", "unknown opaque-object"),
        (Made("builtins.getattr", Name("builtins.int"), "real"), "x86-1.6", "unknown opaque-object"),
        (Made("__main__.Net"), "x86-1.6", "unknown main-class"),
        (Made("mine.Net"), "x86-1.6", "unknown unknown-global"),
        (Made("mine.Net"), "x86-2.13", "fails weights-only unknown-global"),
        ([collections.Counter("a"), {1}, 1j, b"a"], "x86-2.13", "ok"),
        (1 << 3000, "x86-2.13", "fails weights-only"),
        (stored_function(b"|\0d\0\x14\0S\0"), "x86-1.3", "ok"),
        (stored_function(b"|\0d\0\x14\0S\0"), "x86-1.8", "unknown dill-bytecode"),
        (stored_function(b"|\0d\0\x14\0S\0"), "x86-1.13", "fails dill-bytecode"),
        (stored_function(b"t\0S\0", ("helper",)), "x86-1.3", "unknown main-class"),
    ],
    ids=lambda value: value if isinstance(value, str) else "value",
)
def test_verdict(value, target, expected):
    assert said(save_legacy(value), target).split()[: len(expected.split())] == expected.split()


@pytest.mark.parametrize(
    ("provides", "answer"),
    [("mine", "ok"), ("mine.models", "ok"), ("min", "unknown"), ("mine.other", "unknown")],
)
def test_provides_names_whole_packages(provides, answer):
    assert str(verdict(save_zip(Made("mine.models.Net")), "x86-1.6", provides=[provides]).answer) == answer


def test_a_call_in_the_header_of_a_legacy_file_is_not_passed():
    data = save_legacy(1).replace(b"little_endianq\x01\x88", b"little_endianq\x01cbuiltins\nprint\n)R")
    assert said(data, "x86-1.6") == "unknown opaque-object"


def test_bytes_that_are_loaded_as_a_checkpoint_are_judged_as_one():
    def holding(inner):
        return save_legacy(Made("torch.storage._load_from_bytes", inner))

    assert said(holding(save_legacy(tensor([1.0]))), "x86-1.3") == "ok"
    assert said(holding(save_zip(tensor([1.0]))), "x86-1.3") == "fails zip-container"
    assert said(holding(save_legacy(scalar())), "x86-1.3") == "fails missing-global"
    assert said(holding(save_legacy(1) + b"more"), "x86-1.3") == "unknown opaque-object"


def test_provides_does_not_overrule_a_measurement():
    assert said(save_zip(scalar()), "x86-1.6", provides=["numpy"]) == "fails missing-global"


def test_a_reason_has_its_place_and_the_version_that_decides():
    found = verdict(save_zip({"best_score": scalar()}), "x86-1.6")
    assert found.reasons[0].place == '["best_score"]'
    assert "numpy 1.19" in found.reasons[0].message
    assert "it has numpy 1.19" in [item.text for item in found.assumptions]


def test_weights_only_is_said_first_only_when_it_is_alone():
    alone = verdict(save_zip(argparse.Namespace()), "x86-2.13")
    assert alone.reasons[0].message.startswith("only weights_only is in the way")
    among = verdict(save_zip([argparse.Namespace(), Made("pathlib.WindowsPath")]), "x86-2.13")
    assert not any("only weights_only" in reason.message for reason in among.reasons)


@pytest.mark.parametrize(
    ("value", "targets", "path"),
    [
        (scalar(), "x86-1.3,x86-2.13+trusted", "numpy.core.multiarray.scalar"),
        (Made("pathlib.WindowsPath", "runs"), "x86-1.6", "pathlib.PureWindowsPath"),
        (Made("builtins.getattr", Name("torch._C._VariableFunctionsClass"), "relu"), "x86-1.3", "torch.relu"),
        (Name("torch.tensor.Tensor"), "x86-1.3,x86-2.13", "torch.Tensor"),
    ],
)
def test_a_name_becomes_one_that_all_targets_have(value, targets, path):
    assert load(repaired(save_legacy(value), targets)).path == path


def test_torchs_generator_fails_where_it_cannot_be_unpickled():
    data = save_zip(Made("torch._C.Generator", Made("torch.device", "cpu"), state=(7, None, tensor([1.0]))))
    assert said(data, "x86-1.13") == "fails changed-arguments"
    assert said(data, "x86-2.13+trusted") == "ok"


def test_a_generator_takes_its_first_form():
    made = load(repaired(save_zip(generator()), "x86-1.3,x86-1.13"))
    assert (made.args, made.state["state"]) == (("PCG64",), {"state": 1, "inc": 3})


def test_a_torch_version_and_empty_bytes_lose_nothing():
    data = save_zip([Made("torch.torch_version.TorchVersion", "2.0.1"), b""])
    assert load(repaired(data, "x86-1.3,x86-2.13")) == ["2.0.1", b""]


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (argparse.Namespace(lr=0.1, out=Made("pathlib.PosixPath", "/", "a")), {"lr": 0.1, "out": "/a"}),
        (pathlib.PureWindowsPath("C:/a"), "C:\\a"),
        (scalar(), 0.875),
        (array("u4", struct.pack("<2I", 1, 2**31), (2,)), [1, 2**31]),
        (collections.defaultdict(list, a=[1]), {"a": [1]}),
        (collections.deque([1, 2]), [1, 2]),
        (Made("collections.deque", [1, 2], 5), [1, 2]),
        (frozenset([1]), (1,)),
        (decimal.Decimal("1.50"), "1.50"),
        (datetime.datetime(2020, 2, 29, tzinfo=datetime.timezone.utc), "2020-02-29T00:00:00+00:00"),
        (datetime.timedelta(minutes=1), 60.0),
    ],
)
def test_plain_data_for_weights_only_needs_leave(value, plain):
    with pytest.raises(Refused, match=r"allow.loss"):
        repaired(save_zip(value), "x86-2.13")
    assert load(repaired(save_zip(value), "x86-2.13", allow_loss=True)) == plain


@pytest.mark.parametrize("order", "<>")
def test_an_array_becomes_a_tensor_with_its_layout(order):
    value = array("f4", struct.pack(f"{order}6f", *range(6)), (2, 3), order, fortran=True)
    made = load(repaired(save_zip([value, tensor([1.0])]), "x86-2.13", allow_loss=True))[0]
    assert (values(made), made.args[2:4]) == (list(range(6)), ((2, 3), (1, 2)))


@pytest.mark.parametrize("value", [array("f4", b"abc", (1,)), array("f4", b"", (-1, 0)), scalar(data=7)])
def test_a_malformed_value_is_refused(value):
    with pytest.raises(Refused):
        repaired(save_zip(value), "x86-2.13", allow_loss=True)


def test_a_long_python2_string_is_respelled_for_weights_only():
    data = save_legacy("a" * 300).replace(b"X,\x01\0\0", b"T,\x01\0\0")
    assert said(data, "x86-2.13") == "fails weights-only"
    assert load(repaired(data, "x86-2.13")) == "a" * 300


def test_python2_strings():
    assert said(python2("é".encode()), "x86-1.3") == "ok"
    with pytest.raises(Refused, match="becomes bytes"):
        repaired(python2(b"\xe9"), "x86-1.3")
    assert load(repaired(python2(b"\xe9"), "x86-1.3", allow_loss=True)) == b"\xe9"


@pytest.mark.parametrize("raw", [b"\0\0\0\0\0\0\xec?", b"\0\0\0\0\0\xc3\xa9?"])
def test_the_data_of_a_python2_numpy_value_become_bytes_even_when_they_read_as_text(raw):
    data = python2(raw, lambda text: scalar("core", text))
    assert said(data, "x86-1.6") == "fails python2-string"
    assert load(repaired(data, "x86-1.6")).args[1] == raw


def test_plain_is_not_advised_for_a_tensor_that_wraps_others():
    def remedies(*more):
        reasons = verdict(save_zip([Made("mine.Packed", state={}), *more]), "x86-2.13").reasons
        return {reason.remedy.value for reason in reasons}

    assert "--plain" in remedies()
    assert "--plain" not in remedies(Name("torch._utils._rebuild_wrapper_subclass"))
