import json
import shutil
from pathlib import Path

import pytest

import xcompat as package
from support.lab import missing, xcompat
from support.real_work import CONFIG, NEW, OLD
from xcompat.config import load_config
from xcompat.lab.environments import load_catalog

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def inside():
    """Gives the results of calls, each `[function, *arguments]`, to one of programs/ in a build."""
    catalog = load_catalog(load_config(CONFIG))

    def run(build, folder, program, *calls, may_fail=False):
        obstacle = catalog[build].obstacle()
        if obstacle:
            missing(f"{build}: {obstacle}")
        words = [json.dumps(call, default=str) for call in calls]
        command = ["python", "-B", PROGRAMS / f"{program}.py", *words]
        done = xcompat("env", "run", "--config", CONFIG, build, "--", *command, cwd=folder)
        results = json.loads(done.stdout.splitlines()[-1])
        assert may_fail or not any("error" in (result or ()) for result in results), (build, results)
        return results

    return run


@pytest.fixture(scope="session")
def lend_xcompat(tmp_path_factory):
    """The call that makes xcompat importable in a build. Without it, a build has only its own packages."""
    folder = tmp_path_factory.mktemp("runtime")
    (folder / "xcompat").symlink_to(Path(package.__file__).parent)
    return ["lend", folder]


@pytest.fixture(scope="session")
def lend_resnet(inside, tmp_path_factory):
    """The call that gives a build without torchvision the old one's ResNet, which is plain Python."""
    folder = tmp_path_factory.mktemp("resnet")
    (source,) = inside(OLD, folder, "models", ["folder_of", "torchvision.models"])
    (folder / "torchvision/models").mkdir(parents=True)
    for name in ("resnet.py", "utils.py"):
        shutil.copy(Path(source, name), folder / "torchvision/models")
    return ["lend", folder]


@pytest.fixture(scope="session")
def published(inside, tmp_path_factory):
    """A folder of models as their users save them, and by file what its writer held and computed."""
    from huggingface_hub import snapshot_download

    def download(name):
        return snapshot_download(name, allow_patterns=["config.json", "model.safetensors"])

    folder = tmp_path_factory.mktemp("published")
    calls = {
        "resnet.pth": ["save_resnet", download("timm/resnet18.a1_in1k")],
        "distilgpt2/pytorch_model.bin": ["save_gpt2", download("distilbert/distilgpt2")],
        "whole-new.pt": ["save_whole", "resnet18", "resnet.pth"],
    }
    results = inside(NEW, folder, "models", *([*call, name] for name, call in calls.items()))
    xcompat("convert", "resnet.pth", "for-old.pth", "--targets", OLD, cwd=folder)
    results += inside(OLD, folder, "models", ["save_whole", "resnet18", "for-old.pth", "whole-old.pt"])
    yield folder, dict(zip([*calls, "whole-old.pt"], results))
    shutil.rmtree(folder)
