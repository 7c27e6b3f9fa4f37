"""Loading a stranger's folder runs nothing that its author chose. Each stand-in here is harmless."""

import collections
import pickle
import socket
import sys

import pytest

from support.checkpoints import Made, put, save_zip, state_dict
from support.installations import write_sources
from support.model_libraries import NEW, make_libraries, toy_folder
from support.releases import as_json
from support.systems import ON_WINDOWS
from xcompat.cli import main
from xcompat.model_folders import process
from xcompat.model_folders.contents import read_contents
from xcompat.model_folders.screening import dangers


def modules(kind, path=""):
    return {"modules.json": as_json([{"path": path, "type": kind}])}


def pipeline(**entries):
    return {"model_index.json": as_json({"_class_name": "DDPMPipeline", **entries})}


def dense(activation):
    config = {"2_Dense/config.json": as_json({"activation_function": activation})}
    return {**modules("sentence_transformers.models.Dense", "2_Dense"), **config}


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({}, {"auto_map": {"AutoModel": "mine.Model"}}),
        ({}, {"text_config": {"auto_map": {"AutoConfig": "mine.Config"}}}),
        ({"tokenizer_config.json": as_json({"auto_map": {"AutoTokenizer": ["mine.Slow", None]}})}, {}),
        ({"sentence_bert_config.json": as_json({"model_args": {"trust_remote_code": True}})}, {}),
        ({}, {"_attn_implementation_internal": "someone/kernel"}),
        ({}, {"attn_implementation": {"text_config": "someone/kernel"}}),
        ({}, {"transformers_weights": "../other.bin"}),
        (modules("mine.Module"), {}),
        (modules("sentence_transformers.util.os"), {}),
        (modules("sentence_transformers.models.Pooling", "../elsewhere"), {}),
        (dense("mine.Activation"), {}),
        ({"router_config.json": as_json({"types": {"query_0": "mine.Module"}})}, {}),
        (pipeline(unet=["mine.models", "UNet"]), {}),
        (pipeline(_class_name=["mine", "Pipeline"]), {}),
        ({"adapter_config.json": as_json({"megatron_config": {"a": 1}, "megatron_core": "mine"})}, {}),
        ({"pytorch_model.bin": save_zip({"weight": Made("mine.Thing")})}, {}),
    ],
)
def test_a_folder_that_names_code_is_refused(tmp_path, files, options):
    found = dangers(read_contents(toy_folder(tmp_path, files, **options)))
    assert [(problem.code, problem.severity) for problem in found] == [("runs-code", "unknown")]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (dense("torch.nn.modules.activation.Tanh"), {}),
        (pipeline(safety_checker=["stable_diffusion", "Checker"], other=[None, None]), {}),
        ({}, {"attn_implementation": "sdpa", "label2id": {"auto_map": 1}, "rope_scaling": {"type": "yarn"}}),
        ({"pytorch_model.bin": save_zip(state_dict())}, {}),
    ],
)
def test_ordinary_folders_are_not(tmp_path, files, options):
    assert dangers(read_contents(toy_folder(tmp_path, files, **options))) == []


def test_a_refused_folder_starts_no_library_until_verify(tmp_path, verdict, capsys):
    target = make_libraries(tmp_path / "env", NEW)
    folder = toy_folder(tmp_path / "model", auto_map={"AutoConfig": "mine.Config"})
    (reason,) = verdict(folder, target, None).reasons
    assert (reason.code, "--verify" in reason.fix) == ("runs-code", True)
    assert not (tmp_path / "env/starts").exists()
    main(["check", folder, "--targets", target, "--verify"])
    assert (tmp_path / "env/starts").exists()
    assert "runs any code" in capsys.readouterr().err


def test_the_library_is_shown_no_python_file_and_no_pickle(tmp_path, verdict):
    files = {
        "mine.py": b"",
        "vocab.pkl": pickle.dumps({}),
        "custom_generate/generate.py": b"",
        "merges.txt": b"a",
    }
    (reason,) = verdict(toy_folder(tmp_path, files, behaviour=["list", ""])).reasons
    assert reason.message.endswith("['config.json', 'merges.txt', 'model.safetensors']")


def test_neither_the_folder_nor_the_working_folder_is_on_the_path(tmp_path, monkeypatch, verdict):
    target = make_libraries(tmp_path / "env", NEW)
    folder, work = toy_folder(tmp_path / "model", behaviour=["import", "planted"]), tmp_path / "work"
    planted = f"open({str(tmp_path / 'ran')!r}, 'w').close()".encode()
    put(tmp_path, {"model/planted.py": planted, "work/planted.py": planted})
    monkeypatch.chdir(work)
    monkeypatch.setenv("PYTHONPATH", str(work))
    site = next((tmp_path / "env").rglob("site-packages"))
    write_sources(site, {"project.pth": f"{work}\n{folder}\n"})
    (reason,) = verdict(folder, target, None).reasons
    assert reason.message.endswith("No module named 'planted'")
    assert not (tmp_path / "ran").exists()


def test_the_library_cannot_connect(tmp_path, verdict):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        server.listen()
        server.setblocking(False)
        (reason,) = verdict(toy_folder(tmp_path, behaviour=["connect", server.getsockname()[1]])).reasons
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (reason.severity, reason.message.endswith("tried to reach the network")) == ("unknown", True)


@pytest.mark.skipif(sys.version_info < (3, 8), reason="audit hooks came with Python 3.8")
def test_a_pickle_under_another_name_is_not_loaded(tmp_path, verdict):
    files = {"other.model": pickle.dumps(collections.OrderedDict())}
    (reason,) = verdict(toy_folder(tmp_path, files, behaviour=["unpickle", "other.model"])).reasons
    assert (reason.code, reason.message.endswith("unpickle collections.OrderedDict")) == ("runs-code", True)


@pytest.mark.skipif(ON_WINDOWS, reason="memory is not capped on Windows")
def test_memory_is_capped(tmp_path, monkeypatch, verdict, new):
    monkeypatch.setattr(process, "MEMORY_BYTES", 1 << 27)
    (reason,) = verdict(toy_folder(tmp_path, behaviour=["grow", 150 << 20]), new).reasons
    assert (reason.severity, reason.message.endswith("more than 0.125 GiB of memory")) == ("unknown", True)
