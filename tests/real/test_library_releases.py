"""The releases that the rules name, beside what those releases of the libraries do."""

import json
import re
import struct
import subprocess
import sys

import pytest

from support.lab import xcompat
from xcompat.engine.library_calls import CALLS, RNG_RESTRICTED_EARLY, is_since, release_of
from xcompat.formats.containers.safetensors.reader import BITS
from xcompat.formats.loaders import Loader
from xcompat.rules.safetensors import FIRST_RELEASE

BUILD = "x86-2.13"
LOADS_EACH = """
import glob, sys
sys.path.insert(0, "site")
from safetensors.torch import load_file
for path in glob.glob("*.safetensors"):
    try:
        load_file(path)
        print(path.partition(".")[0])
    except Exception:
        pass
"""


def install(folder, *requirements, python="3.12"):
    options = ["--quiet", "--no-deps", "--target", folder / "site", "--python-version", python]
    subprocess.run([sys.executable, "-m", "uv", "pip", "install", *options, *requirements], check=True)
    return folder / "site"


def function(path, name):
    """The source of one function or method."""
    return re.search(rf"^( *)def {name}\(.*?(?=^\1(?:def|class|@) ?\w|\Z)", path.read_text(), re.S | re.M)[0]


@pytest.mark.parametrize(
    "version", ["4.36.2", "4.37.0", "4.46.3", "4.47.0", "4.50.3", "4.51.3", "4.52.1", "5.0.0"]
)
def test_how_transformers_calls_torch_load(tmp_path, version):
    package, release = install(tmp_path, f"transformers=={version}") / "transformers", release_of(version)
    sources = {
        Loader.TRANSFORMERS: function(package / "modeling_utils.py", "load_state_dict"),
        Loader.TRAINER_STATE: function(package / "trainer.py", "_load_optimizer_and_scheduler"),
        Loader.TRAINER_RNG: function(package / "trainer.py", "_load_rng_state"),
    }
    for loader, source in sources.items():
        call, is_early = CALLS[loader], loader is Loader.TRAINER_RNG and release[:2] == RNG_RESTRICTED_EARLY
        assert ("weights_only" in source) == (is_early or is_since(release, call.weights_only)), loader
        assert ("safe_globals" in source) == is_since(release, call.allows_numpy), loader
        assert ("check_torch_load_is_safe" in source) == is_since(release, call.needs_safe_torch), loader


@pytest.mark.parametrize("version", ["1.0.1", "1.1.0"])
def test_how_accelerate_calls_torch_load(tmp_path, version):
    path, release = (
        install(tmp_path, f"accelerate=={version}") / "accelerate/checkpointing.py",
        release_of(version),
    )
    has_own_load = "torch.load(" not in function(path, "load_accelerator_state")
    assert has_own_load == is_since(release, CALLS[Loader.ACCELERATE].weights_only)
    trusts = "weights_only=False" in function(path, "load_custom_state")
    assert trusts == is_since(release, CALLS[Loader.ACCELERATE_CUSTOM].trusts)


@pytest.mark.parametrize("version", ["0.4.1", "0.4.2", "0.5.3", "0.6.1", "0.7.0", "0.8.0"])
def test_which_dtypes_safetensors_loads(tmp_path, version):
    def python(program):
        return xcompat("env", "run", BUILD, "--", "python", "-c", program, cwd=tmp_path).stdout

    own = python("import sys; print('%d.%d' % sys.version_info[:2])").strip()
    install(tmp_path, f"safetensors=={version}", "packaging", python=own)
    for dtype in FIRST_RELEASE:
        header = json.dumps({"t": {"dtype": dtype, "shape": [8], "data_offsets": [0, BITS[dtype]]}}).ljust(
            120
        )
        (tmp_path / f"{dtype}.safetensors").write_bytes(
            struct.pack("<Q", 120) + header.encode() + bytes(BITS[dtype])
        )
    expected = {dtype for dtype, first in FIRST_RELEASE.items() if release_of(version) >= first}
    assert set(python(LOADS_EACH).split()) == expected
