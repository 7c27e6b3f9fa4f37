"""Models from Hugging Face and torchvision: one converted file each, on old and new builds."""

import shutil

import pytest

from support.lab import xcompat
from support.real_work import BUILDS, CONFIG, NEW, OLD, WITH_LIBRARIES, same_outputs, verdicts

GPT2 = "distilgpt2/pytorch_model.bin"
# The function of programs/models.py that uses each file, and the one build on which it fails as it was saved.
FILES = {
    "resnet.pth": ("use_resnet", OLD),
    GPT2: ("use_gpt2", OLD),
    "whole-new.pt": ("use_whole", OLD),
    "whole-old.pt": ("use_whole", "x86-1.6"),
}
OPTIONS = ("--provides", "torchvision")


def targets_of(name):
    return [f"{build}+trusted" if name.startswith("whole") else build for build in BUILDS]


@pytest.fixture(scope="module")
def converted(published, tmp_path_factory):
    source, folder = published[0], tmp_path_factory.mktemp("converted")
    shutil.copytree(source / "distilgpt2", folder / "distilgpt2", ignore=shutil.ignore_patterns("*.bin"))
    for name in FILES:
        xcompat("convert", source / name, folder / name, "--targets", ",".join(targets_of(name)), *OPTIONS)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("name", FILES)
def test_check_names_the_build_that_fails_until_the_file_is_converted(published, converted, name):
    expected = ["fails" if build == FILES[name][1] else "ok" for build in BUILDS]
    assert verdicts(published[0] / name, targets_of(name), *OPTIONS, expect=1) == expected
    assert set(verdicts(converted / name, targets_of(name), *OPTIONS, expect=0)) == {"ok"}


@pytest.mark.parametrize("build", BUILDS)
def test_as_saved_they_fail_only_where_check_says(inside, lend_resnet, published, build):
    folder, expected = published
    calls = [[use, name, False] for name, (use, _) in FILES.items()]
    _, *results = inside(build, folder, "models", lend_resnet, *calls, may_fail=True)
    for (name, (_, failing)), found in zip(FILES.items(), results):
        assert "error" in found if build == failing else found["tensors"] == expected[name]["tensors"], name


@pytest.mark.parametrize("build", BUILDS)
def test_converted_they_hold_and_compute_the_same(inside, lend_resnet, published, converted, build):
    runs = {name: build in WITH_LIBRARIES or use == "use_whole" for name, (use, _) in FILES.items()}
    calls = [[use, name, runs[name]] for name, (use, _) in FILES.items()]
    _, *results = inside(build, converted, "models", lend_resnet, *calls)
    for name, found in zip(FILES, results):
        expected = published[1][name]
        assert found["tensors"] == expected["tensors"], name
        assert not runs[name] or found["outputs"] == same_outputs(expected["outputs"]), name


def test_what_is_compared_is_the_trained_model_with_its_tied_weights(published):
    expected = published[1]
    assert expected[GPT2]["tensors"]["/lm_head.weight"][-1] == "/transformer.wte.weight"
    assert len(expected[GPT2]["outputs"]) == 50257
    assert len(expected["resnet.pth"]["tensors"]) == 122
    assert expected["whole-old.pt"]["outputs"] == same_outputs(expected["resnet.pth"]["outputs"])


def test_only_verify_sees_a_class_that_the_provided_package_has_dropped(inside, tmp_path):
    inside(OLD, tmp_path, "models", ["save_whole", "mobilenet_v2", None, "model.pt"])
    check = ("check", tmp_path / "model.pt", "--targets", f"{NEW}+trusted", "--config", CONFIG)
    xcompat(*check, expect=3)
    assert "it has a version of torchvision that is compatible" in xcompat(*check, *OPTIONS).stdout
    assert "ConvBNReLU" in xcompat(*check, *OPTIONS, "--verify", expect=3).stdout
