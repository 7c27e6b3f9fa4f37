"""safetensors, .pt2 archives, distributed checkpoints and DTensors, as real builds write and load them."""

import json
import random
import re
import shutil
import zipfile

import pytest

import xcompat
from support.real_torch import ask
from support.releases import safetensors_from

NEW = "x86-2.13"
MUTANTS = 3000
WORDS = [
    *(
        "-0",
        "-1",
        "0",
        "1",
        "2",
        "8",
        "2.0",
        "1e1",
        "1e999",
        "NaN",
        "true",
        "null",
        "[]",
        "{}",
        '"F4"',
        '"F64"',
    ),
    *(
        '"U8"',
        '"dtype"',
        '"__metadata__"',
        '"\\ud800"',
        '"\\u0041"',
        str(2**64),
        str(2**62),
        ",",
        " ",
        "\t",
        "\0",
    ),
]


def said(path, target):
    verdicts = [file.targets[target] for file in xcompat.check(path, target).files]
    return " ".join(
        dict.fromkeys(f"{item.severity} {item.code}" for one in verdicts for item in one.obstacles)
    )


def mutant(chance, whole):
    """Changes one word of the header, one byte of the file, or its length."""
    length = int.from_bytes(whole[:8], "little")
    way, position = chance.random(), chance.randrange(8 + length)
    if way < 0.1:
        return whole[: chance.randrange(len(whole))] if way < 0.08 else whole + b"\0"
    if way < 0.35:
        return whole[:position] + bytes([whole[position] ^ 1 << chance.randrange(8)]) + whole[position + 1 :]
    words = re.findall(r'"[^"]*"|[0-9]+|.', whole[8 : 8 + length].decode())
    at = chance.randrange(len(words))
    words[at : at + (way < 0.85)] = [chance.choice(WORDS + words)]
    return safetensors_from("".join(words).encode(), whole[8 + length :])


def test_check_refuses_the_safetensors_files_that_the_library_refuses(run_python, tmp_path):
    code = """
        from safetensors.torch import save_file
        tensors = {"a": torch.ones(2, 4), "b": torch.ones(8).byte(), "c": torch.ones(0, 2)}
        save_file({**tensors, "d": torch.ones(())}, "whole", {"format": "pt"})
    """
    ask(run_python, NEW, tmp_path, code)
    chance, whole = random.Random(1), (tmp_path / "whole").read_bytes()
    for number in range(MUTANTS):
        (tmp_path / f"{number}.safetensors").write_bytes(mutant(chance, whole))
    code = f"""
        from safetensors.torch import load_file
        for name in (f"{{number}}.safetensors" for number in range({MUTANTS})):
            try:
                answer[name] = "ok" if load_file(name) is not None else ""
            except BaseException:
                answer[name] = "fails"
    """
    real = ask(run_python, NEW, tmp_path, code)
    files = xcompat.check(tmp_path / "*.safetensors", NEW).files
    found = {file.path.rpartition("/")[2]: str(file.verdict) for file in files}
    assert MUTANTS // 20 < list(real.values()).count("ok") < MUTANTS // 2
    assert found == real


@pytest.fixture(scope="module")
def saved(run_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    code = """
        import torch.distributed.checkpoint as dcp
        from torch.distributed.tensor import DeviceMesh, Shard, distribute_tensor
        from torch.testing._internal.distributed.fake_pg import FakeStore

        class Marked(torch.Tensor):
            pass

        state = {"model": {"w": torch.arange(6.0).reshape(2, 3)}, "step": 3}
        dcp.save(state, checkpoint_id="plain")
        dcp.save(state, storage_writer=dcp.FileSystemWriter("idle", thread_count=4))
        dcp.save(state, checkpoint_id="per-rank", use_collectives=False)
        dcp.save({"w": torch.ones(2).as_subclass(Marked)}, checkpoint_id="subclass")
        torch.export.save(torch.export.export(torch.nn.Linear(2, 3), (torch.ones(1, 2),)), "linear.pt2")
        torch.distributed.init_process_group("fake", rank=0, world_size=2, store=FakeStore())
        mesh = DeviceMesh("cpu", [0, 1], mesh_dim_names=("data",))
        torch.save({"w": distribute_tensor(torch.ones(4, 2), mesh, [Shard(0)]) * 2}, "dtensor.pt")
    """
    ask(run_python, NEW, folder, code)
    return folder


@pytest.mark.parametrize(
    ("name", "target", "expected"),
    [
        ("plain", "x86-2.4", ""),
        ("plain", "x86-2.16", ""),
        ("plain", "x86-2.3", "fails distributed-format"),
        ("plain", "x86-1.13", "fails distributed-format"),
        ("idle", NEW, ""),
        ("per-rank", NEW, ""),
        ("per-rank", "x86-2.4", "fails distributed-format"),
        ("subclass", f"{NEW}+trusted", "fails weights-only unknown main-class"),
        ("dtensor.pt", f"{NEW}+trusted", ""),
        ("dtensor.pt", NEW, "fails weights-only"),
        ("dtensor.pt", "x86-2.4", "fails dtensor"),
        ("dtensor.pt", "x86-2.16", "fails dtensor"),
        ("linear.pt2", "x86-2.9", ""),
        ("linear.pt2", "x86-2.16", ""),
        ("linear.pt2", "x86-2.8", "fails export-format"),
        ("linear.pt2", "x86-1.13", "fails export-format"),
    ],
)
def test_verdicts(saved, name, target, expected):
    assert said(saved / name, target) == expected


def test_the_fix_for_a_dtensor_works(run_python, saved):
    (reason,) = xcompat.check(saved / "dtensor.pt", NEW).files[0].targets[NEW].obstacles
    assert reason.fix.startswith("import torch.distributed.tensor")
    code = """
        try:
            torch.load("dtensor.pt")
        except Exception as error:
            answer["error"] = str(error)
        import torch.distributed.tensor
        answer["sum"] = torch.load("dtensor.pt")["w"].to_local().numel()
    """
    answer = ask(run_python, NEW, saved, code)
    assert (answer["sum"], xcompat.explain(answer["error"]).known[0].fix) == (4, reason.fix)


@pytest.mark.parametrize("name", ["plain", "idle", "per-rank"])
@pytest.mark.parametrize("harm", ["missing-file", "truncated"])
def test_each_file_of_a_distributed_checkpoint_is_needed(saved, tmp_path, name, harm):
    for path in (path for path in (saved / name).iterdir() if path.stat().st_size):
        copy = shutil.copytree(saved / name, tmp_path / path.name) / path.name
        copy.unlink() if harm == "missing-file" else copy.write_bytes(path.read_bytes()[:-9])
        assert said(copy.parent, NEW) == f"fails {harm}"


def test_inspect_lists_the_tensors(saved):
    listed = [item[:3] for name in ("idle", "linear.pt2") for item in xcompat.inspect(saved / name).tensors]
    assert listed == [
        ('["model.w"]', "float32", [2, 3]),
        ('["weight"]', "float32", [3, 2]),
        ('["bias"]', "float32", [3]),
    ]


def edited(source, path, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            data = change(old.read(member)) if member.endswith(name) else old.read(member)
            if data is not None:
                new.writestr(member, data)


def test_no_edited_program_that_torch_refuses_is_ok(run_python, saved, tmp_path):
    def swap(old, new):
        return "model.json", lambda data: data.replace(old, new)

    def drop(key):
        return "model.json", lambda data: json.dumps({**json.loads(data), key: None}).encode()

    edits = [
        swap(b"aten.linear.default", b"aten.brand_new.default"),
        swap(b"aten.linear.default", b"aten.linear.other"),
        swap(b"aten.linear.default", b"mine.linear.default"),
        swap(b"as_tensor", b"as_novelty"),
        swap(b'"major": 8', b'"major": 9'),
        swap(b'"dtype": 7', b'"dtype": 99'),
        swap(b'"outputs"', b'"results"'),
        swap(b"builtins.tuple", b"mine.Output"),
        drop("graph_module"),
        ("model.json", lambda data: data[:-1]),
        ("model.json", lambda data: None),
        ("weight_0", lambda data: data[:-4]),
        ("weight_0", lambda data: None),
        ("model_weights_config.json", lambda data: None),
        ("model.pt", lambda data: data[:-30]),
        ("archive_version", lambda data: b"7"),
    ]
    for number, edit in enumerate(edits):
        edited(saved / "linear.pt2", tmp_path / f"{number}.pt2", *edit)
    code = f"""
        for number in range({len(edits)}):
            try:
                answer[number] = bool(torch.export.load(f"{{number}}.pt2").module()(torch.ones(1, 2)).numel())
            except BaseException:
                answer[number] = False
    """
    works = ask(run_python, NEW, tmp_path, code)
    assert not any(works.values())
    assert [number for number in works if not said(tmp_path / f"{number}.pt2", NEW)] == []


def test_the_path_in_distributed_metadata_is_repaired_for_windows(run_python, saved, tmp_path):
    assert "fails path-class" in said(saved / "plain", "windows-2.16")
    xcompat.convert(saved / "plain", tmp_path / "out", f"windows-2.16,{NEW}")
    assert "path-class" not in said(tmp_path / "out", "windows-2.16")
    code = """
        import torch.distributed.checkpoint as dcp
        state = {"model": {"w": torch.zeros(2, 3)}}
        dcp.load(state, checkpoint_id="out")
        answer["w"] = state["model"]["w"].tolist()
    """
    assert ask(run_python, NEW, tmp_path, code) == {"w": [[0, 1, 2], [3, 4, 5]]}
