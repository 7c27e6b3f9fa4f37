"""A model folder against an image, and against the released versions of a library."""

import subprocess

import docker
import pytest

from support.lab import xcompat
from support.servers import BASE_IMAGE, docker_engine, import_base_image
from xcompat.lab.model_matrix.generations import load_generations

SAVE = """
import sys, torch, transformers
sizes = dict(hidden_size=64, intermediate_size=96, num_hidden_layers=2, num_attention_heads=4, vocab_size=600)
torch.manual_seed(0)
for kind in ("llama", "qwen3"):
    config = transformers.AutoConfig.for_model(kind, rope_theta=500000.0, num_key_value_heads=4, **sizes)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(f"{sys.argv[1]}/{kind}")
"""


@pytest.fixture(scope="module")
def generations():
    found = load_generations(["4.44", "5.27"])
    for generation in found:
        generation.build()
    return found


@pytest.fixture(scope="module")
def saved(generations, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    subprocess.run([generations[1].python, "-c", SAVE, folder], check=True)
    return folder


@pytest.fixture
def engine(monkeypatch):
    with docker_engine() as host, docker.APIClient(host, timeout=600) as api:
        monkeypatch.setenv("DOCKER_HOST", host)
        yield api


@pytest.fixture
def image(engine, generations, tmp_path):
    """An image whose `python` is that of the older generation."""
    old = generations[0]
    import_base_image(engine, tmp_path)
    container = engine.create_container(BASE_IMAGE, "true", network_disabled=True)
    with subprocess.Popen(
        ["tar", "-c", old.torch.folder, old.python.parents[1]], stdout=subprocess.PIPE
    ) as tar:
        engine.put_archive(container, "/", iter(lambda: tar.stdout.read(1 << 20), b""))
    engine.commit(container, "serving", "1", changes=f"ENV PATH={old.python.parent}:/usr/bin")
    engine.remove_container(container)
    return "docker:serving:1"


def test_an_images_own_libraries_judge_a_folder_and_prove_its_repair(
    engine, image, generations, saved, tmp_path
):
    options = ("--targets", image, "--from", f"env:{generations[1].python}")
    printed = xcompat("check", saved / "llama", *options, "--json", expect=1).stdout
    assert "rope_theta = 10000.0, and not 500000.0" in printed
    xcompat("convert", saved / "llama", tmp_path / "out", *options)
    printed = xcompat("check", tmp_path / "out", *options, "--verify", "--json").stdout
    assert "it gives the writer's outputs" in printed
    assert engine.containers(all=True) == []


def test_a_refusal_names_the_oldest_release_that_has_the_architecture(generations, saved, tmp_path):
    old, new = (f"env:{generation.python}" for generation in generations)
    done = xcompat("convert", saved / "qwen3", tmp_path / "out", "--targets", old, "--from", new, expect=1)
    # Qwen3 came with 4.51.0, which reads it once the rotary parameters are repaired. 4.52.3 loads no Qwen3.
    assert "the oldest transformers in which the folder works is 4.51.0, once it is converted" in done.stderr
    assert not (tmp_path / "out").exists()
