"""Generations of the libraries. Each is a locked virtual environment on top of one of the lab's builds."""

from __future__ import annotations

import functools
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xcompat._util.cache_folder import cache_dir
from xcompat._util.files import write_atomically
from xcompat._util.progress import step
from xcompat._util.text_files import read_text
from xcompat.config import load_config
from xcompat.errors import ConfigError, UsageError
from xcompat.lab.datafiles import data_dir
from xcompat.lab.digests import digest
from xcompat.lab.environments import load_catalog
from xcompat.lab.environments.cached import exclusively
from xcompat.lab.environments.conda.environment import CondaEnvironment
from xcompat.lab.environments.conda.mirrors import pip_index
from xcompat.lab.environments.tools import run_tool

HOME = data_dir("matrix") / "model_folders"
TORCH = "x86-2.13+py3.11"
"""The build that has torchvision, and a Python that the oldest generation runs on."""

DISK_GB = 0.5
"""What one generation takes on the disk besides its torch, with uv's cache."""

_BUILT_MARKER = ".xcompat-built"
_PIN = re.compile(r"^([\w.-]+)==(\S+)", re.MULTILINE)
_NAME = re.compile(r"^[\w.-]+", re.MULTILINE)


@dataclass(frozen=True)
class Generation:
    """The libraries of one time. It is named after its version of transformers."""

    name: str
    torch: CondaEnvironment

    @property
    def spec_path(self) -> Path:
        return HOME / "generations" / f"{self.name}.in"

    @property
    def lock_path(self) -> Path:
        return self.spec_path.with_suffix(".txt")

    @property
    def python(self) -> Path:
        return cache_dir() / "model-generations" / self.name / self.fingerprint[:12] / "bin/python"

    def pins(self) -> dict[str, str]:
        """Return the locked version of each package. Raises `ConfigError` if the lock is absent or stale."""
        pins = dict(_PIN.findall(read_text(self.lock_path))) if self.lock_path.exists() else {}
        spec = read_text(self.spec_path)
        if not (set(_NAME.findall(spec)) <= pins.keys() and set(_PIN.findall(spec)) <= pins.items()):
            fix = f"run `xcompat models --lock --generations {self.name}`"
            raise ConfigError(f"the generation {self.name} has no lock that matches {self.spec_path}", fix)
        return pins

    def versions(self) -> dict[str, str]:
        """Return the locked versions of the libraries that the spec names."""
        pins = self.pins()
        return {name: pins[name] for name in _NAME.findall(read_text(self.spec_path))}

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of what is installed."""
        return digest(self.torch.fingerprint(), self.pins())

    def lock(self) -> None:
        """Resolve the spec again. torch and torchvision are left out, because the build has them."""
        with tempfile.TemporaryDirectory() as scratch:
            excluded, output = Path(scratch, "excluded.txt"), Path(scratch, "lock.txt")
            excluded.write_text("torch\ntorchvision\n")
            _uv(
                f"uv cannot resolve {self.spec_path}",
                *("pip", "compile", self.spec_path, "--excludes", excluded, "--output-file", output),
                *("--python", sys.executable, "--python-version=3.11"),
                *(
                    "--python-platform=x86_64-manylinux_2_28",
                    "--generate-hashes",
                    "--no-annotate",
                    "--no-header",
                ),
            )
            write_atomically(self.lock_path, output.read_bytes())

    def build(self) -> None:
        """Make it ready to run, unless it is."""
        self.torch.build()
        folder = self.python.parents[1]
        with exclusively(f"generation-{self.name}"):
            if (folder / _BUILT_MARKER).exists():
                return
            with step(f"{self.name}: installing {len(self.pins())} packages on {self.torch.name}"):
                shutil.rmtree(folder, ignore_errors=True)
                failure = f"uv cannot install the generation {self.name} on {self.torch.name}"
                base = self.torch.folder / "bin/python"
                _uv(failure, "venv", "--system-site-packages", "--python", base, folder)
                options = ("--no-deps", "--require-hashes", "--requirements", self.lock_path)
                _uv(failure, "pip", "install", "--python", self.python, *options)
            write_atomically(folder / _BUILT_MARKER, b"")


def load_generations(names: Sequence[str] = (), torch: str = TORCH) -> list[Generation]:
    """Return the generations with these names, or all of them, oldest first."""
    (build, *others) = load_catalog(load_config(HOME / "xcompat.toml")).select(torch)
    if others or type(build) is not CondaEnvironment:
        raise UsageError(f"{torch} is not one native build of the lab", f"name one, such as {TORCH}")
    known = [path.stem for path in (HOME / "generations").glob("*.in")]
    known.sort(key=lambda name: [int(number) for number in re.findall(r"[0-9]+", name)])
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"there is no generation {unknown[0]}", f"choose from {', '.join(known)}")
    return [Generation(name, build) for name in known if name in names or not names]


def _uv(failure: str, *arguments: str | Path) -> None:
    # In a variable, a mirror's password does not show in the list of processes.
    index = pip_index()
    run_tool(
        [sys.executable, "-m", "uv", "--no-config", "--quiet", *arguments],
        failure,
        "check the network; behind a mirror, set pip's `index-url`",
        env={**({"UV_DEFAULT_INDEX": index} if index else {}), **os.environ},
    )
