"""The names that `xcompat` exports, and the verdicts that its functions share."""

import enum
import pickle
import subprocess
import sys
from collections.abc import Mapping

import pytest

import xcompat
from support.checkpoints import Made, call, legacy_file, put, save_zip, tensor, zip_file
from xcompat import errors
from xcompat.evidence import load_evidence
from xcompat.formats.reader import open_checkpoint
from xcompat.rules.registry import judge
from xcompat.targets.names import parse_target

EXPORTED = {name: getattr(xcompat, name) for name in xcompat.__all__}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XCOMPAT_CONFIG", raising=False)
    own = legacy_file(extra=call("my_package", "Thing"))
    put(tmp_path, {"zip.pt": zip_file(), "legacy.pt": legacy_file(), "own.pt": own})


def types_in(value):
    """Yield the type of `value` and of everything that it holds."""
    yield type(value)
    if isinstance(value, Mapping):
        children = value.values()
    elif isinstance(value, (list, tuple)):
        children = value
    else:
        attributes = {} if isinstance(value, enum.Enum) else getattr(value, "__dict__", {})
        children = [item for name, item in attributes.items() if not name.startswith("_")]
    for child in children:
        yield from types_in(child)


def refusal():
    with pytest.raises(xcompat.Refused) as raised:
        xcompat.convert("zip.pt", "out.pt", "x86-1.6,libtorch-1.6")
    return raised.value


RESULTS = {
    "check": lambda: xcompat.check(".", "x86-1.3,x86>=2.13"),
    "convert": lambda: xcompat.convert("own.pt", "out.pt", "ppc64le-1.3,x86-1.6", strip_prefix="w"),
    "refusal": refusal,
    "recommend": lambda: xcompat.recommend("x86-1.3,x86-1.6", writer="x86-1.6"),
    "inspect": lambda: xcompat.inspect("own.pt"),
    "explain": lambda: xcompat.explain("invalid load key, 'v'"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_plain_data_of_exported_types(name):
    result = RESULTS[name]()
    found = {kind for kind in types_in(result) if kind.__module__ != "builtins"}
    assert {kind for kind in found if EXPORTED.get(kind.__name__) is not kind} == set()
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


def test_every_error_is_exported():
    classes = {name: item for name, item in vars(errors).items() if isinstance(item, type)}
    assert classes == {name: EXPORTED.get(name) for name in classes}


def test_each_lazy_name_is_listed():
    assert {name for names in xcompat._HOMES.values() for name in names} <= set(xcompat.__all__)
    assert set(xcompat.__all__) <= set(dir(xcompat))
    assert not hasattr(xcompat, "nonsense")


def test_importing_the_package_imports_only_the_errors():
    code = "import sys, xcompat; print(*sorted(name for name in sys.modules if name.startswith('xcompat.')))"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert imported == ["xcompat._redaction", "xcompat._version", "xcompat.errors", "xcompat.reason_codes"]


def test_check_and_convert_give_the_same_verdict():
    converted = xcompat.convert("own.pt", "out.pt", "ppc64le-1.3").verdicts["ppc64le-1.3"]
    checked = xcompat.check("out.pt", "ppc64le-1.3").files[0].targets["ppc64le-1.3"]
    assert type(converted) is xcompat.Verdict
    assert converted == checked
    assert (str(converted.target), converted.evidence, len(converted.obstacles)) == (
        "ppc64le-1.3",
        "inferred",
        1,
    )


def test_the_basis_of_a_refusal_is_text():
    assert refusal().verdicts["libtorch-1.6"].basis == "measured"


def test_a_repair_is_reported_but_its_function_is_not_kept(tmp_path):
    put(tmp_path, {"lossy.pt": save_zip({"steps": Made("collections.deque", [1, 2]), "weight": tensor([1])})})
    with open_checkpoint("lossy.pt") as checkpoint:
        (evaluation,) = judge(checkpoint, [parse_target("x86-2.6")], load_evidence([])).values()
    (live,) = evaluation.obstacles
    assert live.repair
    (reason,) = pickle.loads(pickle.dumps(xcompat.Verdict.of(evaluation))).obstacles
    assert (reason.convertible, reason.loss, reason.fix) == (True, live.loss, live.fix)
