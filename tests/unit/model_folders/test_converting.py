"""`convert` on model folders, with stand-ins for the libraries."""

import json
import os

import pytest

import xcompat
from support.model_libraries import NEW, OLD, make_libraries, toy_folder
from xcompat._convert.folder import converting
from xcompat._convert.results import Refused
from xcompat.libraries import prepared
from xcompat.targets.environments import parse_environment

ROPE = {"rope_parameters": {"rope_theta": 500000, "rope_type": "default"}}


def test_only_what_the_target_needs_is_rewritten(tmp_path, old, new):
    source = toy_folder(tmp_path / "in", {"README.md": b"text", "tokenizer_config.json": b"{ }"}, **ROPE)
    result = xcompat.convert(source, tmp_path / "out", old, writer=new)
    assert (result.ok, result.copied, [item.place for item in result.changes]) == (
        True,
        False,
        ["config.json"],
    )
    assert json.loads((tmp_path / "out/config.json").read_text())["rope_theta"] == 500000
    for name in ("README.md", "tokenizer_config.json", "model.safetensors"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "in" / name).read_bytes()


def test_a_folder_that_works_is_copied(tmp_path, old, new):
    result = xcompat.convert(toy_folder(tmp_path / "in"), tmp_path / "out", old, writer=new)
    assert (result.ok, result.copied) == (True, True)


def test_the_weights_lose_the_prefix_of_a_wrapper(tmp_path, old, new):
    source = toy_folder(tmp_path / "in", weights=["_orig_mod.layers.0.weight"])
    assert xcompat.convert(source, tmp_path / "out", old, writer=new).ok
    expected = toy_folder(tmp_path / "expected")
    assert xcompat.diff(os.path.join(expected, "model.safetensors"), tmp_path / "out/model.safetensors").equal


def test_the_proof_is_on_what_was_written(tmp_path, monkeypatch, old, new):
    write = converting._write

    def write_wrongly(plan, draft, request):
        write(plan, draft, request)
        with open(os.path.join(draft, "config.json"), "wb") as stream:
            stream.write((tmp_path / "in/config.json").read_bytes())

    monkeypatch.setattr(converting, "_write", write_wrongly)
    with pytest.raises(Refused, match="rope_parameters"):
        xcompat.convert(toy_folder(tmp_path / "in", **ROPE), tmp_path / "out", old, writer=new)
    assert os.listdir(tmp_path) == ["in"]


def test_a_repair_without_a_writer_is_not_called_proved(tmp_path, old):
    source = toy_folder(tmp_path / "in", weights=["_orig_mod.layers.0.weight"])
    result = xcompat.convert(source, tmp_path / "out", old)
    assert [reason.code for reason in result.verdicts[old].obstacles] == ["not-compared"]


@pytest.mark.parametrize(
    ("releases", "tries"),
    [
        (["4.58.0", "4.59.0", "5.0.0", "5.1.0", "5.2.0", "5.3.0", "5.4.0"], ["5.1.0", "4.59.0", "5.0.0"]),
        # Only the last patch speaks for a minor release.
        (["4.59.0", "5.0.0", "5.0.1", "5.1.0", "5.1.1", "5.1.2", "5.1.3"], ["5.0.1", "4.59.0", "5.0.0"]),
    ],
)
def test_a_refusal_names_the_oldest_version_that_works(tmp_path, monkeypatch, old, new, releases, tries):
    tried = []

    def install(versions, **options):
        tried.append(versions["transformers"])
        return parse_environment(make_libraries(tmp_path / tried[-1], tried[-1])).installation

    monkeypatch.setattr(prepared, "releases", lambda library: [OLD, *releases, NEW])
    monkeypatch.setattr(prepared, "with_versions", install)
    with pytest.raises(Refused, match="KeyError: 'toy'") as refusal:
        xcompat.convert(
            toy_folder(tmp_path / "in", behaviour=["raise if old", "toy"]), tmp_path / "out", old, writer=new
        )
    assert refusal.value.fix == "the oldest transformers in which the folder works is 5.0.0"
    assert tried == tries
    assert not (tmp_path / "out").exists()


def test_a_bare_torch_gets_the_same_condition_as_in_check(tmp_path):
    result = xcompat.convert(toy_folder(tmp_path / "in", **ROPE), tmp_path / "out", "x86-2.13")
    assert "it has transformers 5.27" in result.verdicts["x86-2.13"].conditions
