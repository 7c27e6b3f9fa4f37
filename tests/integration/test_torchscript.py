"""Real builds judge what `convert` makes of TorchScript archives."""

import json
import sys

import pytest

import xcompat
from support.scripts import retagged
from xcompat.lab.probe_source import probe_sources

NEWEST = "x86-2.13"
WRITE = """
import json, sys, warnings, torch
from torch import nn
from torch.nn import functional as F
warnings.simplefilter("ignore")

class Block(nn.Module):
    def __init__(self, given, made, stride):
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(given, made, 3, stride, 1, bias=False), nn.BatchNorm2d(made), nn.ReLU(True),
            nn.Conv2d(made, made, 3, 1, 1, bias=False), nn.BatchNorm2d(made))
        cut = [nn.Conv2d(given, made, 1, stride, bias=False), nn.BatchNorm2d(made)]
        self.cut = nn.Sequential(*cut) if stride > 1 else nn.Identity()

    def forward(self, x):
        out = self.body(x)
        out += self.cut(x)
        return F.relu(out)

def resnet18():
    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    blocks = [Block(a, b, b // a) for a, b in zip(widths, widths[1:])]
    stem = [nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64), nn.ReLU(True), nn.MaxPool2d(3, 2, 1)]
    model = nn.Sequential(*stem, *blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000))
    assert sum(item.numel() for item in model.parameters()) == 11689512
    model(torch.randn(4, 3, 32, 32))
    return model

class Applies(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function, self.weight = function, nn.Parameter(torch.tensor(1.5))

    def forward(self, x):
        return self.function(x) * self.weight

torch.manual_seed(0)
models = {
    "resnet18": resnet18(),
    "division": Applies(lambda x: (x * 9).long() / 2 + (x * 9).long() / torch.tensor([4])),
    "unseen_division": Applies(lambda x: (x * 9).long().flip(0) / (x * 0 + 4).long().flip(0)),
    "full": Applies(lambda x: torch.full((2,), 3) / 2 + torch.arange(2)),
    "upsampling": Applies(lambda x: F.interpolate(x, scale_factor=2, mode="bilinear")[:, 1:, :3]),
    "devices": Applies(lambda x: x + torch.ones(32) + torch.tensor([2.0]).to(x.device)),
}
x = torch.linspace(-1, 1, 3072).mul(700).sin().reshape(1, 3, 32, 32)
expected = {"input": x.tolist()}
for name, model in models.items():
    torch.jit.trace(model.eval(), x).save(f"{sys.argv[1]}/{name}.pt")
    expected[name] = model(x).reshape(-1).tolist()
torch.jit.script(nn.Sequential(nn.LayerNorm(32), nn.Softmax(-1))).save(f"{sys.argv[1]}/scripted.pt")
expected["scripted"] = F.layer_norm(x, [32]).softmax(-1).reshape(-1).tolist()
json.dump(expected, open(f"{sys.argv[1]}/expected.json", "w"))
"""
READ = """
import glob, json, os, sys, torch
load = torch.jit.load
if sys.argv[3:]:
    sys.path.insert(0, sys.argv[3])
    from xcompat_probe.platforms.libtorch import Module, Program, reader
    program = Program(reader(), 300)
    load = lambda path: Module(program, path)
x, found = torch.tensor(json.load(open(sys.argv[1]))["input"]), {}
for path in glob.glob(sys.argv[2] + "/*.pt"):
    try:
        found[os.path.basename(path)[:-3]] = load(path)(x).reshape(-1).tolist()
    except RuntimeError as error:
        found[os.path.basename(path)[:-3]] = str(error)
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def written(run_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    run_python(NEWEST, WRITE, folder)
    return folder


@pytest.fixture
def outputs(run_python, written, tmp_path):
    """What a build computes with each archive in `tmp_path`."""
    return lambda name, *more: json.loads(run_python(name, READ, written / "expected.json", tmp_path, *more))


def assert_equal_outputs(found, written, names):
    expected = json.loads((written / "expected.json").read_text())
    assert sorted(found) == sorted(names)
    for name in names:
        assert found[name] == pytest.approx(expected[name], abs=1e-4), name


@pytest.mark.parametrize("reader", ["x86-1.3", "x86-1.6"])
def test_a_backport_computes_the_same_on_old_and_new(reader, written, outputs, tmp_path):
    paths = sorted(written.glob("*.pt"))
    for path in paths:
        assert xcompat.convert(path, tmp_path / path.name, [reader, NEWEST]).ok
    for name in (reader, NEWEST):
        assert_equal_outputs(outputs(name), written, [path.stem for path in paths])


def test_a_retagged_trace_moves_to_the_cpu(written, outputs, tmp_path):
    on_gpu = tmp_path / "gpu.pt"
    on_gpu.write_bytes(retagged((written / "devices.pt").read_bytes()))
    assert xcompat.convert(on_gpu, tmp_path / "devices.pt", [NEWEST]).ok
    found = outputs(NEWEST)
    assert "CUDA" in found.pop("gpu")
    assert_equal_outputs(found, written, ["devices"])


@pytest.mark.skipif(sys.platform != "linux", reason="the C++ reader is linked as on Linux")
def test_the_cpp_reader_runs_a_backported_resnet(written, outputs, tmp_path):
    for name, text in probe_sources().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "original.pt").write_bytes((written / "resnet18.pt").read_bytes())
    assert xcompat.convert(written / "resnet18.pt", tmp_path / "resnet18.pt", ["x86-1.3"]).ok
    found = outputs("x86-1.3", tmp_path)
    assert "maximum supported version" in found.pop("original")
    assert_equal_outputs(found, written, ["resnet18"])
