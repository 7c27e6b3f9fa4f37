"""Reads a requirements file as what uv resolves from it today."""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

from xcompat._util.text_files import read_text
from xcompat.errors import TargetError
from xcompat.libraries.locked import PYTORCH_INDEX, TORCH_FAMILY, Locked, Package, at_address, normal
from xcompat.libraries.uv import X86_LINUX, UvFailed, uv

_FAMILY = "|".join(TORCH_FAMILY)
_PINNED_BUILD = rf"(?i)({_FAMILY})(?:\[.*\])?\s*===?\s*([0-9][\w.]*)\+[\w.]+"
_WHEEL = rf"(?i)(?:\S+\s*@\s*)?(?:\S*[/\\])?({_FAMILY})-([0-9][\w.]*)(?:\+[\w.]+)?-\S*-([\w.]+)\.whl\S*"
_INCLUDE = r"(-r|-c|--requirement|--constraint)[\s=]*(\S.*)"
_INDEX_OPTION = r"(?m)^(--index-url|--extra-index-url|--find-links|--no-index)(?: (.+))?$"
_MOST_FILES = 100


def read_requirements(path: Path, python: str | None, otherwise: str | None) -> Locked:
    """Resolve the file for `python`. With none, use the one in its header, `otherwise` or the running one."""
    stated = re.search(r"(?:--python-version[= ]|with Python )(3\.[0-9]+)", read_text(path))
    python = python or (stated[1] if stated else otherwise or "{}.{}".format(*sys.version_info))
    with tempfile.TemporaryDirectory(prefix="xcompat-") as scratch:
        portable = _PortableCopy(Path(scratch))
        copy = portable.of(path)
        resolved = _resolved(path, python, [copy], portable.overrides())
        packages = [*_packages(resolved, path.parent), *portable.unlisted]
        lacks_torch = bool(packages) and all(package.name != "torch" for package in packages)
        if lacks_torch:
            Path(scratch, "torch.txt").write_text("torch")
            resolved = _resolved(path, python, [copy, Path(scratch, "torch.txt")], portable.overrides())
            packages = [*_packages(resolved, path.parent), *portable.unlisted]
    if not packages:
        raise TargetError(f"{path} names no packages", "name the file that the target is installed from")
    options = [word for option in re.findall(_INDEX_OPTION, resolved) for word in option if word]
    installation = Locked(packages, python, *portable.platform, options=_absolute(options, path.parent))
    installation.assumptions = (
        f"{path.name} is installed as uv resolves it today, on x86 with Python {python}",
    )
    if lacks_torch:
        installation.conditions = (f"its torch is {installation.facts['torch']} ({path.name} names none)",)
    return installation


class _PortableCopy:
    """Copies requirements files, asking for the default index's torch in place of one build of it.

    Such a build has the same source, and is gigabytes large, or on an index that may be out of reach.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Path, Path] = {}
        self.platform = ("linux", "x86_64")
        """The system and the machine, which a wheel's name may show."""
        self.unlisted: list[Package] = []
        """The nightly builds and the like, which no index has."""

    def of(self, path: Path) -> Path:
        """Copy a file with those that it includes, and return the copy."""
        key = path.resolve()
        if key not in self._copies:
            if len(self._copies) == _MOST_FILES:
                raise TargetError(f"{path} is one of over {_MOST_FILES} included files", "join some of them")
            self._copies[key] = self._folder / str(len(self._copies)) / "requirements.txt"
            lines = [
                self._line(line, path.parent) for line in read_text(path).replace("\\\n", " ").split("\n")
            ]
            self._copies[key].parent.mkdir()
            self._copies[key].write_text("\n".join(lines), encoding="utf-8")
        return self._copies[key]

    def overrides(self) -> str:
        """Return the overrides that keep uv from looking for the unlisted builds."""
        return "\n".join(f"{package.name}; sys_platform == 'none'" for package in self.unlisted)

    def _line(self, line: str, folder: Path) -> str:
        line = re.sub(r"(?:^|\s)#.*|\s--hash[=\s]\S+", "", line).strip()
        include = re.fullmatch(_INCLUDE, line)
        if include and "://" not in include[2]:
            return f"{include[1]} {self.of(folder / include[2]).as_uri()}"
        if line.startswith("-"):
            return "" if re.search(PYTORCH_INDEX, line) else line
        requirement, separator, marker = line.partition(";")
        requirement = unquote(requirement.strip())
        wheel = re.fullmatch(_WHEEL, requirement)
        build = wheel or re.fullmatch(_PINNED_BUILD, requirement)
        if not build:
            return line
        if wheel and not marker and wheel[1].lower() == "torch":
            self.platform = _platform(wheel[3])
        if re.search("[a-z]", build[2]) and not marker:
            self.unlisted.append(Package(build[1].lower(), build[2], elsewhere="a build that no index has"))
            return ""
        return f"{build[1]}=={build[2]} {separator}{marker}"


def _platform(tag: str) -> tuple[str, str]:
    system = "darwin" if tag.startswith("macosx") else "win32" if tag.startswith("win") else "linux"
    machine = re.search(r"aarch64|arm64|ppc64le|s390x", tag)
    return system, machine[0] if machine else "x86_64"


def _resolved(path: Path, python: str, files: list[Path], overrides: str) -> str:
    options = ["--no-header", "--no-annotate", "--emit-index-url", "--emit-find-links", X86_LINUX]
    options += [f"--python={sys.executable}", f"--python-version={python}", "--overrides=-"]
    try:
        return uv("pip", "compile", *options, *map(str, files), text=overrides, cwd=path.parent)
    except UvFailed as error:
        fix = f"{error.fix}; to name another Python, write env:{path}+py3.10"
        raise TargetError(f"{path} does not resolve for Python {python}: {error.cause}", fix) from None


def _packages(resolved: str, folder: Path) -> list[Package]:
    packages = []
    for line in resolved.splitlines():
        pin = re.match(r"(\w[\w.-]*)(?:==(\S+)| @ (\S+))", line)
        if pin and pin[2]:
            packages.append(Package(normal(pin[1]), pin[2]))
        elif pin:
            packages.append(at_address(normal(pin[1]), "", pin[3], folder))
        elif line.strip() and not line.startswith(("--", "#")):
            # uv repeats a path as it was written, without the name of its project.
            package = at_address("", "", re.sub(r"^-e |\[.*\]$", "", line.strip()), folder)
            name = (
                Path(package.wheel).name.partition("-")[0] or Path(package.folder or package.elsewhere).name
            )
            packages.append(package._replace(name=normal(name)))
    return packages


def _absolute(options: list[str], folder: Path) -> list[str]:
    """The wheels are fetched later, from another working folder."""
    return [
        word if word.startswith("--") or "://" in word else str((folder / word).absolute())
        for word in options
    ]
