"""Lends the torch of one Python to a new environment, so that torch is not downloaded again."""

from __future__ import annotations

import os
import re
import zipfile
from pathlib import Path
from typing import Callable, NamedTuple

from xcompat.libraries.installation import Installation
from xcompat.libraries.interpreters import Image, Interpreter

LENT = ("torch", "torchvision")
"""torchvision works only with the build of torch that it was compiled for."""
_GPU_PACKAGES = r"(?i)nvidia|cuda|(?:pytorch[-_])?triton"


class Donor(NamedTuple):
    """A Python with a torch that runs on this machine, or one that can be built."""

    torch: str
    python: str
    has_vision: bool
    is_ready: bool
    obtain: Callable[[], Interpreter]
    """Builds it if need be. Raises `EnvironmentUnavailable`."""


def donor_of(installation: Installation) -> Donor | None:
    """Return an installation as a donor, if it is a Python on this machine with an installed torch."""
    if not isinstance(installation, Interpreter) or isinstance(installation, Image):
        return None
    interpreter = installation
    if not _metadata(interpreter, "torch"):
        return None
    facts, has_vision = interpreter.facts, bool(_metadata(interpreter, "torchvision"))
    return Donor(facts["torch"], facts["python"].rpartition(".")[0], has_vision, True, lambda: interpreter)


def needs(interpreter: Interpreter, name: str) -> list[str]:
    """Return what a lent distribution requires. It finds the libraries for GPUs beside its own files."""
    info = _metadata(interpreter, name)
    text = (info / "METADATA").read_text("utf-8", "replace") if info and (info / "METADATA").is_file() else ""
    lines = re.findall(r"(?m)^Requires-Dist: (.+)$", text.partition("\n\n")[0])
    return [line for line in lines if not re.match(rf"{_GPU_PACKAGES}|torch\b", line)]


def stand_in(folder: Path, name: str, version: str, requires: list[str]) -> str:
    """Write an empty wheel through which uv sees a lent distribution, and return the requirement for it."""
    path = folder / f"{name}-{version}-py3-none-any.whl"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    with zipfile.ZipFile(path, "w") as wheel:
        lines = [*fields, *(f"Requires-Dist: {line}" for line in requires)]
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(lines) + "\n")
        wheel.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        wheel.writestr(f"{name}-{version}.dist-info/RECORD", "")
    return f"{name} @ {path.as_uri()}"


def lend(interpreter: Interpreter, name: str, site: Path) -> None:
    """Link a distribution into `site`. A `.pth` line would bring along all else that the donor has."""
    info = _metadata(interpreter, name)
    assert info is not None
    packages = (name, "torchgen", "functorch") if name == "torch" else (name,)
    for path in (info, *(info.with_name(package) for package in packages)):
        if path.exists():
            os.symlink(path, site / path.name, target_is_directory=True)


def _metadata(interpreter: Interpreter, name: str) -> Path | None:
    beside = [Path(place).parent for place in interpreter.places(name)[:1]]
    return next((path for folder in beside for path in sorted(folder.glob(f"{name}-*-info"))), None)
