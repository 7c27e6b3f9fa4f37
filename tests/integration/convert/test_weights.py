"""--weights, --plain, safetensors and diff, judged in real builds against the real `state_dict()`."""

import contextlib
import textwrap

import pytest

import xcompat
from support.checkpoints import public
from support.real_torch import ask

NEW = "x86-2.13"
DESCRIBE = """
def described(state):
    owners, rows = {}, []
    for key, item in state.items():
        owner = owners.setdefault(item.data_ptr(), key) if item.numel() else key
        values = item.dequantize() if item.is_quantized else item
        values = torch.view_as_real(values) if "complex" in str(item.dtype) else values
        rows.append([key, str(item.dtype), list(item.shape), repr(values.double().tolist()), owner])
        assert type(item) is torch.Tensor and not item.requires_grad, key
    return rows
"""
MODEL = """
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.head = nn.Embedding(3, 2), nn.Linear(2, 3, bias=False)
        self.head.weight = self.embedding.weight
        self.body = nn.DataParallel(nn.Sequential(nn.Conv1d(2, 2, 1), nn.BatchNorm1d(2), nn.ReLU()))
        self.again, self.memory = self.body.module[1], nn.LSTM(2, 2)
        self.scales = nn.ParameterList([nn.Parameter(torch.rand(2, 3).t())])
        self.spectral = nn.utils.spectral_norm(nn.Linear(2, 2))
        self.register_buffer("absent", None)
        if hasattr(self, "_non_persistent_buffers_set"):
            self.register_buffer("cache", torch.ones(2), persistent=False)
"""


def run(run_python, build, folder, *pieces):
    return ask(run_python, build, folder, "\n".join(map(textwrap.dedent, (DESCRIBE, *pieces))))


@pytest.mark.parametrize("writer", ["x86-1.3", "x86-1.6", NEW])
def test_the_weights_of_a_pickled_model_are_its_state_dict(run_python, tmp_path, writer):
    save = """
        model = Net()
        torch.save({"model": model, "optimizer": torch.optim.SGD(model.parameters(), 0.1)}, "in.pt")
        answer["rows"] = described(model.state_dict())
    """
    expected = run(run_python, writer, tmp_path, MODEL, save)["rows"]
    assert xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", [writer, "x86-2.13"], weights=True).ok
    load = """
        answer["rows"] = described(torch.load("out.pt"))
        Net().load_state_dict(torch.load("out.pt"))
    """
    for reader in (writer, NEW):
        assert run(run_python, reader, tmp_path, MODEL, load)["rows"] == expected


PUBLIC_WEIGHTS = """
import functools, pickle, types

class Unpickler(pickle.Unpickler):
    def find_class(self, module, name):
        try:
            return super().find_class(module, name)
        except (ImportError, AttributeError):
            return type(name, (torch.nn.Module,), {})

stand_in = types.ModuleType("stand_in")
stand_in.Unpickler, stand_in.load = Unpickler, pickle.load

def real_weights(path, kind, place):
    is_script = kind == "torchscript"
    value = torch.jit.load(path, "cpu") if is_script else torch.load(path, "cpu", stand_in, encoding="latin1")
    for key in filter(None, place.split(".")):
        value = value[key]
    if is_script and not list(value.buffers()):
        # An old archive lists no buffers. Its writer took every other tensor for one, unlike these builds.
        weights = dict(value.state_dict())
        for key in torch.load(f"{number}.pt").keys() - weights.keys():
            weights[key] = functools.reduce(getattr, key.split("."), value)
        return {key: weights[key] for key in (*torch.load(f"{number}.pt"), *weights)}
    return value.state_dict() if isinstance(value, torch.nn.Module) else value

for number, (path, kind, place) in enumerate(FILES):
    try:
        real = real_weights(path, kind, place)
    except Exception:
        continue
    ours = torch.load(f"{number}.pt")
    real = {key: item for key, item in real.items() if isinstance(item, torch.Tensor)}
    answer[path] = list(ours) == list(real) and all(torch.equal(ours[key], real[key]) for key in real)
"""


def test_other_peoples_files_give_the_state_dicts_that_real_builds_give(run_python, tmp_path):
    """Where a writer's class is not installed, a stand-in takes `state_dict` from `nn.Module`."""
    files = []
    for path in sorted(public().iterdir()):
        with contextlib.suppress(xcompat.XcompatError):
            result = xcompat.convert(path, tmp_path / f"{len(files)}.pt", weights=True)
            files.append((str(path), xcompat.inspect(path).kind, result.changes[0].place))
    agrees = {}
    for build in ("x86-1.13", "x86-1.6"):
        agrees = {**ask(run_python, build, tmp_path, f"FILES = {files!r}\n{PUBLIC_WEIGHTS}"), **agrees}
    print(f"{len(agrees)} of {len(files)} files were compared")
    assert (len(agrees) > 15, [path for path, is_same in agrees.items() if not is_same]) == (True, [])


@pytest.mark.parametrize(
    ("writer", "save"),
    [
        ("x86-1.3", "torch.jit.trace(model, example).save('in')"),
        (NEW, "torch.jit.script(model).save('in')"),
        (
            NEW,
            "torch.export.save(torch.export.export(model, (example,)), 'in.pt2'); os.rename('in.pt2', 'in')",
        ),
    ],
)
def test_the_weights_of_an_exported_model(run_python, tmp_path, writer, save):
    code = f"""
        layers = torch.nn.Linear(2, 3), torch.nn.BatchNorm1d(3), torch.nn.Linear(3, 1, bias=False)
        model, example = torch.nn.Sequential(*layers).eval(), torch.ones(2, 2)
        {save}
        answer["rows"] = sorted(described(model.state_dict()))
    """
    expected = run(run_python, writer, tmp_path, code)
    xcompat.convert(tmp_path / "in", tmp_path / "out.pt", weights=True)
    assert (
        run(run_python, NEW, tmp_path, 'answer["rows"] = sorted(described(torch.load("out.pt")))') == expected
    )


def test_plain_is_accepted_by_weights_only_and_keeps_the_content(run_python, tmp_path):
    save = """
        import argparse, collections, dataclasses, datetime, enum, fractions, functools, pathlib, numpy

        @dataclasses.dataclass
        class Config:
            rate: float
            colour: object

        @dataclasses.dataclass(frozen=True, slots=True)
        class Frozen:
            a: int
            b: int

        class Table(dict):
            pass

        Colour, Level = enum.Enum("Colour", {"RED": "red"}), enum.IntEnum("Level", "LOW HIGH")
        Point = collections.namedtuple("Point", "x y")
        loop = argparse.Namespace(name="loop")
        loop.itself, layer = loop, torch.nn.Linear(1, 1)
        torch.save({
            "config": Config(0.1, Colour.RED), "level": Level.HIGH, "point": Point(1, 2),
            "frozen": Frozen(1, 2),
            "table": Table(a=pathlib.Path("/a/b")), "day": datetime.date(2020, 1, 2), "loop": loop,
            "numbers": [numpy.float32(1.5), numpy.array(["a", "bc"]), numpy.array([None, 1]), range(2)],
            "wide": numpy.arange(4, dtype="u4").reshape(2, 2), "third": fractions.Fraction(1, 3),
            "kept": [{1}, b"\\xff", torch.Size([2]), torch.float16, torch.device("cpu"), 1j],
            "function": functools.partial(print, 1), "version": torch.__version__,
            "tensors": {"array": numpy.ones(2), "sparse": torch.eye(2).to_sparse(), "own": layer},
        }, "in.pt", pickle_protocol=PROTOCOL)
    """
    load = """
        found = torch.load("out.pt", weights_only=True)
        tensors = found.pop("tensors")
        dense = tensors["sparse"].to_dense()
        answer["tensors"] = [tensors["array"].tolist(), dense.tolist(), list(tensors["own"])]
        answer["rest"] = {key: repr(item) for key, item in found.items() if key != "version"}
    """
    expected = {
        "config": {"rate": 0.1, "colour": "red"},
        "level": 2,
        "point": (1, 2),
        "frozen": [1, 2],
        "table": {"a": "/a/b"},
        "day": "2020-01-02",
        "loop": {"name": "loop"},
        "third": (1, 3),
        "numbers": [1.5, ["a", "bc"], [None, 1], [0, 1]],
        "wide": [[0, 1], [2, 3]],
    }
    kept = "[{1}, b'\\xff', torch.Size([2]), torch.float16, device(type='cpu'), 1j]"
    for protocol in (2, 5):
        ask(run_python, NEW, tmp_path, save.replace("PROTOCOL", str(protocol)))
        result = xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", plain=True)
        assert [change.place for change in result.losses] == ['["loop"]["itself"]', '["function"]']
        assert ask(run_python, NEW, tmp_path, load) == {
            "tensors": [[1, 1], [[1, 0], [0, 1]], ["weight", "bias"]],
            "rest": {**{key: repr(item) for key, item in expected.items()}, "kept": kept},
        }
    xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", "x86-1.13", plain=True, weights=False)
    assert "config" in ask(
        run_python, "x86-1.13", tmp_path, 'answer["config"] = torch.load("out.pt")["config"]'
    )


def test_models_arrays_and_tensors_that_are_saved_in_forms_of_their_own(run_python, tmp_path):
    save = """
        import array, numpy, zipfile
        import torch.distributed.tensor as spread
        from torch.testing._internal.two_tensor import TwoTensor

        class OnTpu:
            def __reduce__(self):
                values = numpy.array([1.5, -3], "f4")
                return torch._utils._rebuild_xla_tensor, (values, torch.bfloat16, "xla:0", False)

        model, example = torch.nn.Sequential(torch.nn.Linear(2, 3)).eval(), (torch.ones(1, 2),)
        answer["weights"] = [item.tolist() for item in model.state_dict().values()]
        torch.save(torch.compile(model, backend="eager"), "compiled")
        torch.save(torch.fx.symbolic_trace(model), "fx")
        torch.jit.freeze(torch.jit.script(model)).save("frozen")
        with zipfile.ZipFile("old_pt2", "w") as old:  # It has the members' names of torch 2.2.
            torch.save(model.state_dict(), "state")
            old.write("state", "serialized_state_dict.json")
            old.writestr("serialized_exported_program.json", '{"schema_version": 2}')
            old.writestr("version", "2")
        torch.save({"w": OnTpu()}, "xla")
        store = torch.distributed.HashStore()
        torch.distributed.init_process_group("gloo", store=store, rank=0, world_size=1)
        mesh, grid = spread.init_device_mesh("cpu", (1,)), numpy.arange(6).reshape(2, 3)
        torch.save({
            "dtensor": spread.distribute_tensor(torch.ones(2), mesh, [spread.Shard(0)]),
            "two": TwoTensor(torch.ones(1), torch.zeros(1)), "large": numpy.ones(2**20 + 1, "u2"),
            "complex": numpy.array([1 + 2j], ">c8"), "columns": numpy.asfortranarray(grid, "u2"),
            "objects": numpy.asfortranarray(grid, "O"), "matrix": numpy.matrix(grid),
            "masked": numpy.ma.masked_array([1, 2], [0, 1]), "array": array.array("h", [-1, 2]),
        }, "mixed", pickle_protocol=5)
    """
    expected = ask(run_python, NEW, tmp_path, save)["weights"]
    models = ["compiled", "fx", "frozen", "old_pt2"]
    for name in models:
        xcompat.convert(tmp_path / name, tmp_path / f"{name}.pt", weights=True)
    assert xcompat.convert(tmp_path / "xla", tmp_path / "xla.pt", NEW).losses == []
    xcompat.convert(tmp_path / "mixed", tmp_path / "mixed.pt", plain=True)
    load = f"""
        def listed(value):
            if isinstance(value, dict):
                return {{key: listed(item) for key, item in value.items()}}
            return value.tolist() if torch.is_tensor(value) else value

        answer["models"] = [list(listed(torch.load(name + ".pt")).values()) for name in {models}]
        answer["xla"] = repr(torch.load("xla.pt")["w"])
        mixed = torch.load("mixed.pt")
        answer["large"] = mixed.pop("large").int().sum().item()
        answer["mixed"] = repr(listed(mixed))
    """
    grid = [[0, 1, 2], [3, 4, 5]]
    mixed = (
        "{'dtensor': [1.0, 1.0], 'two': {'a': [1.0], 'b': [0.0], 'dtype': torch.float32, 'shape': (1,)}, "
        f"'complex': [(1+2j)], 'columns': {grid}, 'objects': {grid}, 'matrix': {grid}, "
        "'masked': {'data': [1, 2], 'mask': [False, True]}, 'array': [-1, 2]}"
    )
    assert ask(run_python, NEW, tmp_path, load) == {
        "models": [expected] * 4,
        "xla": "tensor([ 1.5000, -3.0000], dtype=torch.bfloat16)",
        "large": 2**20 + 1,
        "mixed": mixed,
    }


def test_safetensors_both_ways(run_python, tmp_path):
    save = """
        from safetensors.torch import save_file
        base = torch.rand(4, 5, 6)
        state = {
            "permuted": base.permute(2, 0, 1), "slice": base[1:3, ::2, 1], "whole": base,
            "expanded": base[0, :1].expand(3, 6), "empty": torch.ones(0, 2), "mask": base[0] > 0.5,
            "last": torch.rand(2, 3, 2, 2).half().to(memory_format=torch.channels_last),
            "brain": base.bfloat16().transpose(0, 2), "long": torch.arange(3), "scalar": base[0, 0, 0],
        }
        torch.save(state, "in.pt")
        save_file({key: item.contiguous().clone() for key, item in state.items()}, "real.safetensors")
        answer["rows"] = sorted(row[:4] for row in described(state))
    """
    expected = run(run_python, NEW, tmp_path, save)["rows"]
    xcompat.convert(tmp_path / "in.pt", tmp_path / "out.safetensors")
    xcompat.convert(tmp_path / "real.safetensors", tmp_path / "out.pt", "x86-1.3")
    loads = {
        NEW: "from safetensors.torch import load_file\nstate = load_file('out.safetensors')",
        "x86-1.3": "state = torch.load('out.pt')",
    }
    for build, load in loads.items():
        rows = run(
            run_python, build, tmp_path, load, "answer['rows'] = sorted(row[:4] for row in described(state))"
        )
        assert rows["rows"] == expected
    assert xcompat.diff(tmp_path / "in.pt", tmp_path / "real.safetensors").equal


def test_to_zip_gives_a_legacy_file_what_mmap_needs(run_python, tmp_path):
    ask(run_python, "x86-1.3", tmp_path, 'torch.save({"w": torch.arange(3.0)}, "in.pt")')
    xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", to="zip")
    code = 'answer["w"] = torch.load("out.pt", mmap=True)["w"].tolist()'
    assert ask(run_python, NEW, tmp_path, code) == {"w": [0, 1, 2]}


@pytest.mark.parametrize(
    ("utility", "reader"),
    [
        ("weight_norm", "x86-1.13"),
        ("weight_norm", "x86-1.3"),
        ("spectral_norm", "x86-1.6"),
        ("spectral_norm", "x86-1.3"),
    ],
)
def test_the_keys_of_a_parametrization_are_repaired(run_python, tmp_path, utility, reader):
    build = "model = torch.nn.Sequential(torch.nn.utils.{}(torch.nn.Linear(3, 2))).eval()\n"
    output = "answer['output'] = model(torch.ones(3)).tolist()\n"
    save = build.format(f"parametrizations.{utility}") + "torch.save(model.state_dict(), 'in.pt')\n"
    expected = ask(run_python, NEW, tmp_path, save + output)["output"]
    assert xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", reader).ok
    load = build.format(utility) + "model.load_state_dict(torch.load('out.pt'))\n"
    assert ask(run_python, reader, tmp_path, load + output)["output"] == pytest.approx(expected, abs=1e-6)
