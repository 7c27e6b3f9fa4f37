"""Each reported case gets its expected answer. Those that need more builds are in tests/real."""

import pytest

import xcompat
from support.cases import answers, explained, program
from support.real_torch import ask

NEW = "x86-2.13"


@pytest.fixture
def written(run_python, tmp_path):
    def write(name, suffix=".pt", writer=NEW):
        run_python(writer, program(name), tmp_path / f"input{suffix}")
        return tmp_path / f"input{suffix}"

    return write


def test_compiled_submodule_keys(written, tmp_path):
    path = written("compiled_submodule_keys")
    assert answers(path, NEW) == {NEW: "ok key-prefix"}
    xcompat.convert(path, tmp_path / "out.pt", NEW, strip_prefix="_orig_mod.")
    assert xcompat.inspect(tmp_path / "out.pt").tensors[0].place == '["state_dict"]["encoder.weight"]'
    error = 'Missing key(s) in state_dict: "a.weight". Unexpected key(s) in state_dict: "a._orig_mod.weight".'
    assert "--strip-prefix _orig_mod." in explained(error).fix


def test_cuda_rng_size(written):
    path = written("cuda_rng_size", writer="x86-1.13")
    assert answers(path, f"{NEW}+cuda") == {f"{NEW}+cuda": "ok unusable-state"}


def test_dcp_folder(written):
    assert set(answers(written("dcp_folder", ""), f"x86-2.4,{NEW}").values()) == {"ok"}


def test_dtensor_state(written):
    path = written("dtensor_state")
    found = answers(path, f"x86-1.13,x86-2.4,{NEW},{NEW}+trusted")
    assert list(found.values()) == ["fails dtensor", "fails dtensor", "fails weights-only", "ok"]
    assert "import torch.distributed.tensor" in str(xcompat.check(path, NEW))


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (
            "Cannot use ``weights_only=True`` with a checkpoint that is not in the zipfile format",
            "weights-only",
        ),
        ("module 'torch.jit' has no attribute 'load'", "no-torchscript"),
        ("node array from the pickle has an incompatible dtype", "compiled-class"),
        ("If capturable=False, state_steps should not be CUDA tensors", "state-form"),
        ("Could not run 'aten::empty_strided' with arguments from the 'XLATensorId' backend", "device-tag"),
        ("Error while deserializing header: MetadataIncompleteBuffer", "truncated"),
        ("Error while deserializing header: HeaderTooLarge", "corrupt"),
        ("Missing key in checkpoint state_dict: model.head.bias.", "state-dict-mismatch"),
        (
            "The source state dict is empty, possibly because it was saved from a disabled instance",
            "unusable-state",
        ),
        ("RNG state must be a torch.ByteTensor", "rng-state"),
        ("module 'lightning.pytorch.utilities' has no attribute 'OldMode'", "unknown-global"),
        ("'utf-8' codec can't decode byte 0xa7", "python2-string"),
        ("'ascii' codec can't decode byte 0xe9", "python2-string"),
        ("The model version must be between 3 and 7But the model version is 9", "script-bytecode"),
        ("GLOBAL argparse.Namespace was not an allowed global", "weights-only"),
    ],
)
def test_an_error_without_its_traceback_is_explained(error, code):
    assert explained(error).code == code


def test_legacy_mmap(written, run_python, tmp_path):
    assert explained("RuntimeError: mmap can only be used with files saved with").fix.endswith("--to zip")
    xcompat.convert(written("legacy_mmap"), tmp_path / "out.pt", NEW, to="zip")
    assert ask(run_python, NEW, tmp_path, "answer['items'] = len(torch.load('out.pt', mmap=True))")["items"]


def test_meta_state_dict(written):
    path = written("meta_state_dict")
    assert answers(path, NEW) == {NEW: "fails unusable-state"}
    assert [(item.dtype, item.device) for item in xcompat.inspect(path).tensors] == [("float32", "meta")] * 2
    assert explained("Cannot copy out of meta tensor; no data!").code == "unusable-state"


def test_posix_path_windows(written, tmp_path):
    path = written("posix_path_windows")
    assert "windows-2.4" in explained("cannot instantiate 'PosixPath' on your system").fix
    assert answers(path, "windows-2.4") == {"windows-2.4": "fails path-class"}
    xcompat.convert(path, tmp_path / "out.pt", "windows-2.4")
    assert "pathlib.PosixPath" not in xcompat.inspect(tmp_path / "out.pt").needs


def test_pt2_export(written):
    found = answers(written("pt2_export", ".pt2"), f"x86-2.4,{NEW}")
    assert list(found.values()) == ["fails export-format", "ok"]
    errors = (
        "Serialized version ['5', '3'] does not match our current schema version (8, 20).",
        "There is no item named 'version' in the archive",
    )
    assert {explained(error).code for error in errors} == {"export-format"}


def test_safetensors_cut_shard(written):
    assert answers(written("safetensors_cut_shard", ""), NEW) == {NEW: "fails truncated"}


def test_safetensors_whole(written):
    assert answers(written("safetensors_whole", ".safetensors"), NEW, provides="safetensors") == {NEW: "ok"}


def test_traced_cpu_constant(written):
    assert answers(written("traced_cpu_constant"), f"{NEW}+cuda") == {f"{NEW}+cuda": "ok script-device"}
    assert explained("Expected all tensors to be on the same device").code == "script-device"


def test_weight_norm_keys(written, run_python, tmp_path):
    path = written("weight_norm_keys")
    assert set(answers(path, "x86-1.6,x86-1.13").values()) == {"fails state-keys"}
    xcompat.convert(path, tmp_path / "out.pt", "x86-1.6,x86-1.13")
    code = """
        model = torch.nn.Sequential(torch.nn.utils.weight_norm(torch.nn.Conv1d(2, 2, 1)))
        answer["left"] = model.load_state_dict(torch.load("out.pt"))
    """
    assert ask(run_python, "x86-1.6", tmp_path, code) == {"left": [[], []]}
