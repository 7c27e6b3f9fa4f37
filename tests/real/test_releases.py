"""`check` on folders that the real libraries wrote, whole and broken, beside what those libraries then do."""

import contextlib
import shutil

import pytest

import xcompat
from support.real_work import LIBRARIES

KINDS = ("single", "sharded", "variant", "adapter", "pipeline", "pickled-pipeline", "sentence", "trainer")
PROVIDES = "transformers,accelerate"
HUB_MODELS = (
    "distilbert/distilgpt2",
    "google-t5/t5-small",
    "microsoft/resnet-50",
    "openai/whisper-tiny",
    "sentence-transformers/all-MiniLM-L6-v2",
    "timm/resnet18.a1_in1k",
)
# The libraries load a folder without these, or never open them. `check` may still refuse a damaged one.
OPTIONAL = ("README.md", "training_args.bin", "rng_state.pth", "optimizer.pt", "scheduler.pt")


@pytest.fixture(scope="module")
def releases(inside, tmp_path_factory):
    folder = tmp_path_factory.mktemp("releases")
    inside(LIBRARIES, folder, "releases", ["save_all"])
    return folder


def breakages(folder):
    """Yields a name and a function for each way to break a copy of the folder."""
    files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    shards = [path for path in files if "-of-" in path.name]
    for path in (path for path in files if path not in shards[2:] and path.name != "README.md"):
        yield f"cut {path}", lambda copy, p=path: (copy / p).write_bytes((copy / p).read_bytes()[:-9])
        yield f"emptied {path}", lambda copy, p=path: (copy / p).write_bytes(b"")
        if path.suffix in (".safetensors", ".bin") or "index." in path.name.replace("model_index", ""):
            yield f"removed {path}", lambda copy, p=path: (copy / p).unlink()
    if shards:
        yield "one shard over another", lambda copy: shutil.copy(copy / shards[0], copy / shards[1])


def verdict(folder):
    return str(xcompat.check(folder, "x86-2.14", provides=PROVIDES).verdict)


@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_release_is_ok_and_a_broken_one_fails(inside, releases, tmp_path, kind):
    assert verdict(releases / kind) == "ok"
    cases = dict(breakages(releases / kind))
    for number, change in enumerate(cases.values()):
        change(shutil.copytree(releases / kind, tmp_path / str(number)))
    calls = [["load", kind, folder] for folder in (releases / kind, *map(str, range(len(cases))))]
    whole, *loaded = inside(LIBRARIES, tmp_path, "releases", *calls, may_fail=True)
    assert "error" not in whole
    found = {name: verdict(tmp_path / str(number)) for number, name in enumerate(cases)}
    expected = {name: "ok" if result == whole else "fails" for name, result in zip(cases, loaded)}
    for name in cases:
        if name.endswith(OPTIONAL) and not name.startswith("removed"):
            expected[name] = "fails"
    print(f"{kind}: {len(cases)} broken copies")
    assert found == expected


def test_diffusers_refuses_its_own_pickled_shards_until_they_are_converted(inside, releases, tmp_path):
    unet = shutil.copytree(releases / "pickled-shards", tmp_path / "copy") / "unet"
    assert verdict(unet.parent) == "fails"
    xcompat.convert(
        unet / "diffusion_pytorch_model.bin.index.json", unet / "diffusion_pytorch_model.safetensors"
    )
    assert verdict(unet.parent) == "ok"
    folders = (releases / "pipeline", releases / "pickled-shards", "copy")
    calls = [["load", "pipeline", folder] for folder in folders]
    whole, refused, converted = inside(LIBRARIES, tmp_path, "releases", *calls, may_fail=True)
    assert "no file named diffusion_pytorch_model.bin" in refused["error"]
    assert converted == whole


CONVERSIONS = (
    {"to": "zip"},
    {"to": "safetensors"},
    {"max_shard_size": "4KB"},
    {"to": "zip", "max_shard_size": "4KB"},
)


@pytest.mark.parametrize("kind", [*KINDS, "accelerate"])
def test_a_converted_release_loads_with_the_same_weights(inside, releases, tmp_path, kind):
    outputs = []
    for number, options in enumerate(CONVERSIONS):
        # Sharding is refused where no loader reads shards.
        with contextlib.suppress(*([xcompat.Refused] if "max_shard_size" in options else [])):
            xcompat.convert(releases / kind, tmp_path / str(number), **options)
            outputs.append(str(number))
    calls = [["load", kind, folder] for folder in (releases / kind, *outputs)]
    whole, *loaded = inside(LIBRARIES, tmp_path, "releases", *calls)
    assert loaded == [whole] * len(outputs)
    assert all(xcompat.diff(releases / kind, tmp_path / name).equal for name in outputs)


@pytest.mark.parametrize("name", HUB_MODELS)
def test_a_published_model_is_ok_where_it_lies(name):
    result = xcompat.check(f"hf://{name}", "x86-2.4,x86-2.13", quick=True)
    assert result.ok, str(result)
    assert any(file.kind == "safetensors" for file in result.files)
