"""Installations that describe themselves: an environment's Python, or that of an image."""

from __future__ import annotations

import atexit
import io
import json
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
import zipfile
from typing import Any, Mapping, Sequence

from xcompat._util.text import one_line
from xcompat.errors import TargetError
from xcompat.libraries import describe
from xcompat.libraries.installation import InFolders

_TIMEOUT = 300
_PYTHONS = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
_NOT_THEIRS = ("PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "PYTHONINSPECT")


class Interpreter(InFolders):
    """The packages that one Python finds, with `.pth` files and editable installs followed."""

    def __init__(self, description: dict[str, Any], command: Sequence[str]) -> None:
        versions = description["versions"]
        torch = next(
            (versions[name] for name in (description["owners"].get("torch"), "torch") if name in versions), ""
        )
        facts = {
            **description,
            "torch": torch if "torch" in description["places"] else "",
            "numpy": versions.get("numpy", ""),
        }
        kept = {key: facts[key] for key in ("system", "machine", "python", "torch", "numpy")}
        super().__init__(kept, versions, description["owners"])
        self.command = command
        self._places: dict[str, list[str]] = description["places"]

    def packages(self) -> list[str]:
        return sorted({name.partition(".")[0] for name in self._places})

    def parts(self, package: str) -> Mapping[str, Sequence[str]]:
        inner = {name: found for name, found in self._places.items() if name.startswith(f"{package}.")}
        return {package: self.places(package), **inner}

    def places(self, package: str) -> Sequence[str]:
        return self._places.get(package, ())


class Image(Interpreter):
    """The Python of a Docker image. A package's source is copied out when it is first needed."""

    def __init__(self, description: dict[str, Any], command: Sequence[str]) -> None:
        super().__init__(description, command)
        self._copies: dict[str, list[str]] = {}

    def parts(self, package: str) -> Mapping[str, Sequence[str]]:
        return {package: self.places(package)}

    def places(self, package: str) -> Sequence[str]:
        if package in self.packages() and package not in self._copies:
            folder = tempfile.mkdtemp(prefix="xcompat-")
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            zipfile.ZipFile(io.BytesIO(_run(self.command, "the image", package))).extractall(folder)
            self._copies[package] = [os.path.join(folder, name) for name in os.listdir(folder)]
        return self._copies.get(package, ())


def python_in(folder: str) -> str | None:
    """Find the interpreter of an environment's folder, or of the `.venv` in a project's folder."""
    paths = (os.path.join(folder, inner, name) for inner in ("", ".venv") for name in _PYTHONS)
    return next((path for path in paths if os.path.lexists(path)), None)


def of_interpreter(python: str) -> Interpreter:
    command = [os.path.abspath(python)]
    return Interpreter(_description(command, python), command)


def of_this_python() -> Interpreter:
    return Interpreter(describe.describe(), [sys.executable])


def of_image(image: str) -> Image:
    """Describe an image by running its Python, with no network. The image is never pulled."""
    if not shutil.which("docker"):
        raise TargetError(f"docker:{image} needs Docker, which is not installed", _USE_A_SNAPSHOT)
    if image.startswith("-"):
        raise TargetError(f"{image!r} is not the name of an image", "write it as in docker:trainer:1.2")
    found = subprocess.run(["docker", "image", "inspect", image], capture_output=True, text=True)
    if found.returncode:
        if "no such image" in found.stderr.lower() or "invalid reference" in found.stderr.lower():
            raise TargetError(f"Docker has no image {image}", f"build it, or run `docker pull {image}`")
        raise TargetError(
            f"no Docker engine answers: {one_line(found.stderr, 200)}", f"start one, or {_USE_A_SNAPSHOT}"
        )
    run = ["docker", "run", "--rm", "--interactive", "--network=none", "--pull=never"]
    details = json.loads(found.stdout)[0]
    entrypoint = (details.get("Config") or {}).get("Entrypoint") or []
    own = [word for word in entrypoint[:1] if os.path.basename(word).startswith("python")]
    for name in own or ("python", "python3"):
        command = [*run, f"--entrypoint={name}", details["Id"]]
        try:
            return Image(_description(command, f"the {name} of {image}"), command)
        except TargetError as error:
            problem = error
    raise problem


_USE_A_SNAPSHOT = "use a snapshot that `xcompat env capture` made where the image runs"


def _description(command: Sequence[str], name: str) -> dict[str, Any]:
    _, marker, text = _run(command, name).decode(errors="replace").rpartition(describe.MARKER)
    if not marker:
        raise TargetError(
            f"{name} is not a Python interpreter", "name an environment's folder, or its python"
        )
    description: dict[str, Any] = json.loads(text.partition("\n")[0])
    return description


def _run(command: Sequence[str], name: str, *arguments: str) -> bytes:
    variables = {key: value for key, value in os.environ.items() if key not in _NOT_THEIRS}
    # The first line takes the working folder off the path, before anything can be imported from it.
    source = (pkgutil.get_data(__package__, "describe.py") or b"").decode()
    program = (
        f"import sys; sys.path[:] = filter(None, sys.path); exec(compile({source!r}, 'describe', 'exec'))"
    )
    fix = "it must be Python 3.7 or later, and run here; on another machine, use `xcompat env capture`"
    try:
        words = [*command, "-B", "-c", program, *arguments]
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, env=variables, timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise TargetError(
            f"cannot run {name}: {getattr(error, 'strerror', 'it does not end')}", fix
        ) from error
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TargetError(f"cannot run {name}: {one_line(last, 200)}", fix)
    return done.stdout
