"""Real builds judge what `check` says of TorchScript archives, and what `convert` makes of them."""

import json
import sys

import pytest

import xcompat
from support.lab import missing
from support.scripts import retagged
from support.traces import compare, write_traces
from xcompat.lab.probe_source import probe_sources

NEWEST = "x86-2.13"
RESNET = """
import json, sys, torch
from torch import nn

class Block(nn.Module):
    def __init__(self, given, made):
        super().__init__()
        stride = made // given
        self.conv1, self.bn1 = nn.Conv2d(given, made, 3, stride, 1, bias=False), nn.BatchNorm2d(made)
        self.conv2, self.bn2 = nn.Conv2d(made, made, 3, 1, 1, bias=False), nn.BatchNorm2d(made)
        cut = [nn.Conv2d(given, made, 1, stride, bias=False), nn.BatchNorm2d(made)]
        self.downsample = nn.Sequential(*cut) if stride > 1 else nn.Identity()

    def forward(self, x):
        out = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        out += self.downsample(x)
        return out.relu_()

layers = dict(conv1=nn.Conv2d(3, 64, 7, 2, 3, bias=False), bn1=nn.BatchNorm2d(64), relu=nn.ReLU(True))
layers["maxpool"] = nn.MaxPool2d(3, 2, 1)
for number, (given, made) in enumerate([(64, 64), (64, 128), (128, 256), (256, 512)], 1):
    layers[f"layer{number}"] = nn.Sequential(Block(given, made), Block(made, made))
layers.update(pool=nn.AdaptiveAvgPool2d(1), flatten=nn.Flatten(), fc=nn.Linear(512, 1000))
model = nn.Sequential()
for name, layer in layers.items():
    model.add_module(name, layer)

data = bytearray(open(sys.argv[2], "rb").read())
start = 8 + int.from_bytes(data[:8], "little")
model.load_state_dict({
    name: torch.frombuffer(
        data[start + item["data_offsets"][0] : start + item["data_offsets"][1]],
        dtype={"F32": torch.float32, "I64": torch.int64}[item["dtype"]],
    ).reshape(item["shape"])
    for name, item in json.loads(data[8:start]).items()
    if name != "__metadata__"
})
x = torch.linspace(-1, 1, 3 * 224 * 224).mul(700).sin().reshape(1, 3, 224, 224)
torch.jit.trace(model.eval(), x).save(f"{sys.argv[1]}/original.pt")
json.dump({"input": x.tolist(), "resnet18": model(x)[0].tolist()}, open(f"{sys.argv[1]}/expected.json", "w"))
"""
WRITE = """
import json, sys, warnings, torch
from torch import nn
from torch.nn import functional as F
warnings.simplefilter("ignore")

class Applies(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function, self.weight = function, nn.Parameter(torch.tensor(1.5))

    def forward(self, x):
        return self.function(x) * self.weight

torch.manual_seed(0)
models = {
    "convolution": nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(True), nn.MaxPool2d(3, 2, 1)),
    "quantized": torch.quantization.quantize_dynamic(nn.Sequential(nn.Linear(32, 8), nn.Linear(8, 3))),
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
        assert xcompat.convert(path, tmp_path / path.name, [reader, NEWEST], allow_loss=True).ok
    for name in (reader, NEWEST):
        assert_equal_outputs(outputs(name), written, [path.stem for path in paths])


def test_a_retagged_trace_moves_to_the_cpu(written, outputs, tmp_path):
    on_gpu = tmp_path / "gpu.pt"
    on_gpu.write_bytes(retagged((written / "devices.pt").read_bytes()))
    assert xcompat.convert(on_gpu, tmp_path / "devices.pt", [NEWEST]).ok
    found = outputs(NEWEST)
    assert "CUDA" in found.pop("gpu")
    assert_equal_outputs(found, written, ["devices"])


def test_archives_cross_byte_orders_both_ways(written, outputs, tmp_path):
    names = ["convolution", "division", "quantized"]
    for name in names:
        assert xcompat.convert(
            written / f"{name}.pt", tmp_path / f"{name}.pt", "s390x-1.13", allow_loss=True
        ).ok
    assert_equal_outputs(outputs("s390x-1.13"), written, names)
    for name in names:
        assert xcompat.convert((tmp_path / f"{name}.pt").read_bytes(), tmp_path / f"{name}.pt", NEWEST).ok
    assert_equal_outputs(outputs(NEWEST), written, names)


@pytest.fixture(scope="module")
def resnet(run_python, tmp_path_factory):
    """A folder with a trace of the pretrained ResNet-18."""
    try:
        from huggingface_hub import hf_hub_download

        weights = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
    except (ImportError, OSError) as error:
        missing(f"the weights of timm/resnet18.a1_in1k: {error}")
    folder = tmp_path_factory.mktemp("resnet")
    run_python(NEWEST, RESNET, folder, weights)
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="the C++ reader is linked as on Linux")
@pytest.mark.parametrize("version", ["1.3", pytest.param("1.4", marks=pytest.mark.slow)])
def test_the_cpp_reader_runs_a_backported_resnet(version, resnet, run_python, tmp_path):
    for name, text in probe_sources().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "original.pt").symlink_to(resnet / "original.pt")
    assert xcompat.convert(resnet / "original.pt", tmp_path / "resnet18.pt", [f"libtorch-{version}"]).ok
    found = json.loads(run_python(f"x86-{version}", READ, resnet / "expected.json", tmp_path, tmp_path))
    assert "maximum supported version" in found.pop("original")
    assert_equal_outputs(found, resnet, ["resnet18"])


@pytest.mark.parametrize(
    ("writer", "readers"), [(NEWEST, ["x86-1.3", "x86-1.6", "x86-1.13"]), ("x86-1.13", ["x86-1.6", NEWEST])]
)
def test_random_traces_get_no_false_ok_and_at_most_three_false_fails(writer, readers, run_python, tmp_path):
    traces = write_traces(run_python, writer, tmp_path, 100)
    for reader in readers:
        counts, false = compare(run_python, traces, reader, tmp_path)
        assert [item for item in false if item[0] != "fails"] == [], reader
        # Only false `fails` are left. They are expected when a step differs but the output does not.
        assert len(false) <= 3, false
        assert counts["ok", "right"] + counts["converted, ok", "right"] >= 40, (reader, counts)
