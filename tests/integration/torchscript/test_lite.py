"""Real lite interpreters judge the verdicts on bytecode, and what `convert --lower-bytecode` writes."""

import json

import pytest

import xcompat
from support import lab

pytestmark = pytest.mark.slow  # Nothing else needs x86-1.9.

WRITERS = ("x86-1.9", "x86-2.13")
READERS = ("x86-1.6", "x86-1.9", "x86-1.13", "x86-2.13")
MODELS = """
from typing import Dict, List, Optional, Tuple
import torch
from torch import nn

class Applies(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)

class Checked(nn.Module):
    def __init__(self):
        super().__init__()
        self.calls, self.table = 0, {"a": [1.5, 2.0]}

    def forward(self, x, shift: Optional[float] = None):
        self.calls += 1
        if x.dim() != 2 or not x.size(0) > 0:
            raise ValueError("{} dimensions".format(x.dim()))
        rows, columns = x.size()
        counts: List[int] = x.long().sum(0).tolist()
        pair = (x * self.table["a"][1], rows + counts[0])
        return pair[0].to(x.device, x.dtype) + (pair[1] if shift is None else columns)

def traced(module):
    return lambda: torch.jit.trace(module.eval(), torch.ones(2, 4))

MODELS = {
    "layers": traced(nn.Sequential(nn.Linear(4, 6), nn.LayerNorm(6), nn.Hardswish(), nn.Softmax(1))),
    "gelu": traced(nn.Sequential(nn.Linear(4, 3), nn.GELU())),
    "mish": traced(nn.Mish()),
    "halves": traced(Applies(lambda x: torch.cat(x.chunk(2, 1)[::-1], 1).mean(0))),
    "spread": traced(Applies(lambda x: x.std(1) + torch.linspace(0, 1, 2))),
    "attention": traced(Applies(lambda x: nn.functional.scaled_dot_product_attention(x, x, x))),
    "checked": lambda: torch.jit.script(Checked()),
    "normed": lambda: torch.jit.script(nn.BatchNorm1d(4).eval()),
}
"""
WRITE = """
import json, os, sys, warnings, torch, torch.jit.mobile
warnings.simplefilter("ignore")
os.chdir(sys.argv[1])
sys.path.insert(0, "")
from models import MODELS
expected = {}
for name, make in MODELS.items():
    try:
        module = make()
    except AttributeError:
        continue
    stem = f"{sys.argv[2]}-{name}"
    module._save_for_lite_interpreter(f"{stem}.ptl")
    files = [f"{stem}.ptl"]
    if torch.__version__.startswith("2."):
        module._save_for_lite_interpreter(f"{stem}.ff", _use_flatbuffer=True)
        assert torch.jit.mobile._backport_for_mobile(f"{stem}.ptl", f"{stem}-5.ptl", 5)
        files += [f"{stem}.ff", f"{stem}-5.ptl"]
    output = module(torch.arange(8.0).reshape(2, 4) / 3 - 1)
    expected.update(dict.fromkeys(files, output.reshape(-1).tolist()))
print(json.dumps(expected))
"""
# Each in a child, as bytecode that does not fit can crash the interpreter.
READ = """
import json, os, sys, warnings, torch, torch.jit.mobile
warnings.simplefilter("ignore")
os.chdir(sys.argv[1])
LOADERS = {"+lite": torch.jit.mobile._load_for_lite_interpreter, "": torch.jit.load}

def works(load, name, expected):
    child = os.fork()
    if not child:
        try:
            output = load(name)(torch.arange(8.0).reshape(2, 4) / 3 - 1).reshape(-1)
            os._exit(not torch.allclose(output, torch.tensor(expected), atol=1e-5))
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0

files = json.loads(sys.argv[2]).items()
cases = [(name, key, value) for name, value in files for key in LOADERS]
print(json.dumps([[name, key, works(LOADERS[key], name, value)] for name, key, value in cases]))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lite")


@pytest.fixture(scope="module")
def expected(run_python, folder):
    (folder / "models.py").write_text(MODELS)
    outputs = [json.loads(run_python(writer, WRITE, folder, writer)) for writer in WRITERS]
    return {name: output for found in outputs for name, output in found.items()}


def verdict(path, target):
    return xcompat.check(path, target).to_json()["files"][0]["targets"][target]


@pytest.mark.parametrize("reader", READERS)
def test_verdicts_agree_with_both_loaders(run_python, folder, expected, reader):
    outcomes = json.loads(run_python(reader, READ, folder, json.dumps(expected)))
    said = {(name, key, works): verdict(folder / name, reader + key) for name, key, works in outcomes}
    contradicted = {
        case: found["reasons"]
        for case, found in said.items()
        if found["verdict"] == ("fails", "ok")[not case[2]]
    }
    assert contradicted == {}
    assert sum(found["verdict"] == "unknown" for found in said.values()) < len(said) / 10
    assert reader == "x86-1.6" or any(works for _, key, works in outcomes if key)


@pytest.mark.parametrize("source", ["x86-2.13-layers.ptl", "x86-2.13-layers.ff", "x86-2.13-halves.ptl"])
def test_lowered_bytecode_runs_on_an_old_interpreter(run_python, folder, expected, source, tmp_path):
    out = tmp_path / "old.ptl"
    command = ("convert", folder / source, out, "--targets", "android-1.9,x86-1.9+lite", "--json")
    assert "--lower-bytecode" in lab.xcompat(*command, expect=1).stdout
    assert not out.exists()

    done = lab.xcompat(*command, "--lower-bytecode")
    assert "runs any code" in done.stderr
    assert "lowered the bytecode" in json.loads(done.stdout)["changes"][0]["message"]
    outcomes = json.loads(run_python("x86-1.9", READ, tmp_path, json.dumps({out.name: expected[source]})))
    assert [out.name, "+lite", True] in outcomes


@pytest.mark.parametrize("name", ["gelu", "checked"])
def test_lowering_is_refused_where_an_operator_changed(folder, expected, tmp_path, name):
    out = tmp_path / "old.ptl"
    source = folder / f"x86-2.13-{name}.ptl"
    done = lab.xcompat("convert", source, out, "--targets", "x86-1.9+lite", "--lower-bytecode", expect=1)
    assert "cannot be converted for x86-1.9+lite" in done.stderr
    assert not out.exists()


def test_bytecode_that_fits_is_copied_and_never_loaded(folder, expected, tmp_path):
    source, out = folder / "x86-2.13-layers.ptl", tmp_path / "same.ptl"
    done = lab.xcompat("convert", source, out, "--targets", "x86-1.13+lite", "--lower-bytecode")
    assert done.stderr == ""
    assert out.read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    ("writer", "status", "code"), [("x86-1.9", 0, "verified"), ("x86-2.13", 1, "load-failed")]
)
def test_verify_loads_with_the_lite_interpreter(folder, expected, writer, status, code):
    path = folder / f"{writer}-layers.ptl"
    done = lab.xcompat("check", path, "--targets", "x86-1.9+lite", "--verify", expect=status)
    assert code in done.stdout
