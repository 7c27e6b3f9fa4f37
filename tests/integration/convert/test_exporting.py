"""TorchScript becomes an exported program only if that gives the module's outputs."""

import pytest

from support.lab import ROOT, xcompat
from xcompat.errors import CannotConvert, UsageError
from xcompat.lab.verify.exporting import Exporter
from xcompat.settings import resolve

BUILD = "x86-2.13"
WRITE = """
import sys, torch
def save(name, source):
    wrapper = torch.jit.ScriptModule()
    wrapper.define(source)
    torch.jit.save(wrapper, f"{sys.argv[1]}/{name}.pt")
torch.jit.save(torch.jit.trace(torch.nn.Linear(4, 3), torch.ones(1, 4)), f"{sys.argv[1]}/linear.pt")
dropout = torch.nn.Sequential(torch.nn.Dropout(0.5))
torch.jit.save(torch.jit.script(dropout), f"{sys.argv[1]}/scripted.pt")
torch.jit.save(torch.jit.trace(dropout, torch.ones(1, 4), check_trace=False), f"{sys.argv[1]}/traced.pt")
save("branch", "def forward(self, x):\\n  while bool(x.sum() > 1):\\n    x = x / 2\\n  return x\\n")
"""
COMPARE = """
import runpy, sys, torch
x = torch.randn(5, 4)
module, program = torch.jit.load(sys.argv[1]), torch.export.load(sys.argv[2]).module()
print(torch.allclose(module(x), program(x)))
inside = runpy.run_path(sys.argv[3], run_name="inside")
try:
    inside["_replayed"](open(sys.argv[2], "rb").read(), [inside["Trial"]([x], module(x) * 1.001, True)])
except inside["Refusal"] as refusal:
    print(refusal)
"""
KEEPS_ALL = "import sys, torch; print(torch.export.load(sys.argv[1]).module()(torch.ones(9, 4)).unique())"


@pytest.fixture(scope="module")
def folder(run_python, tmp_path_factory):
    made = tmp_path_factory.mktemp("exporting")
    run_python(BUILD, WRITE, made)
    return made


def test_the_program_gives_the_modules_outputs_on_another_batch(folder, run_python):
    done = xcompat("convert", "linear.pt", "linear.pt2", "--targets", BUILD, "--example", "1x4", cwd=folder)
    assert "This runs the file" in done.stderr
    assert "for 1x4:float32, 3x4:float32" in done.stdout
    inside = ROOT / "src/xcompat/lab/inside/export_program.py"
    is_same, refusal = run_python(
        BUILD, COMPARE, folder / "linear.pt", folder / "linear.pt2", inside
    ).splitlines()
    assert is_same == "True"
    assert "gives other outputs" in refusal  # The trials notice a difference of one part in a thousand.


def test_what_cannot_be_exported_is_refused_with_its_cause_and_nothing_is_written(folder):
    output = str(folder / "refused.pt2")
    with Exporter(resolve(BUILD), False, print) as exporter:
        with pytest.raises(UsageError, match=r"does not take 1x5:float32.*cannot be multiplied"):
            exporter.convert(str(folder / "linear.pt"), output, ["1x5"])
        with pytest.raises(CannotConvert, match=r"(?s)cannot be exported.*--weights"):
            exporter.convert(str(folder / "branch.pt"), output, ["2x4"])
        with pytest.raises(CannotConvert, match="fixes aten::dropout in training mode"):
            exporter.convert(str(folder / "traced.pt"), output, ["2x4"])
    assert not (folder / "refused.pt2").exists()


def test_a_module_in_training_mode_is_exported_in_eval_mode(folder, run_python):
    with Exporter(resolve(BUILD), False, print) as exporter:
        result = exporter.convert(str(folder / "scripted.pt"), str(folder / "eval.pt2"), ["9x4"])
    assert any("in eval mode" in note for note in result.notes)
    assert run_python(BUILD, KEEPS_ALL, folder / "eval.pt2").strip() == "tensor([1.])"
