"""An installation that exists only as a list of packages, such as a lock.

uv fetches the wheel of a package when a checkpoint first names it. torch is never fetched.
"""

from __future__ import annotations

import hashlib
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Iterable, NamedTuple, Sequence

from xcompat._util.cache_folder import cache_dir
from xcompat.errors import TargetError
from xcompat.libraries.installation import InFolders, Unseen
from xcompat.libraries.uv import X86_LINUX, uv

TORCH_NAMES = ("torch", "pytorch", "pytorch-cpu", "pytorch-gpu")
TORCH_FAMILY = ("torch", "torchvision", "torchaudio")
"""PyTorch's own index has these in several builds, such as `+cpu`. The default index has the same source."""
PYTORCH_INDEX = r"https?://download\.pytorch\.org\b"
# The distributions whose names do not contain that of their package.
_OWNERS = {"sklearn": "scikit-learn", "skimage": "scikit-image", "PIL": "pillow", "cv2": "opencv-python"}


class Package(NamedTuple):
    """One distribution in a lock. If it names no origin, the default index has it."""

    name: str
    version: str = ""
    registry: str = ""
    """The URL or the folder of its index."""
    wheel: str = ""
    """The URL or the path of its wheel."""
    folder: str = ""
    """Its source tree, as for a member of a workspace."""
    elsewhere: str = ""
    """Any other origin, such as a git repository. Installing it would run its build."""

    def requirement(self) -> str:
        """Return the lines of a requirements file that ask for this very package. Raises `Unseen`."""
        if self.folder or self.elsewhere:
            raise Unseen(f"{self.name} is built from {self.folder or self.elsewhere}, and has no wheel")
        if self.wheel:
            return f"{self.name} @ {self.wheel}"
        version = self.version.partition("+")[0] if self.name in TORCH_FAMILY else self.version
        return f"{self.name}=={version}"

    def index_options(self) -> list[str]:
        """Return the options with which uv looks where the lock found it, and not at a namesake elsewhere."""
        if not self.registry or re.match(rf"{PYTORCH_INDEX}|https://pypi\.org/", self.registry):
            return []
        if re.match("https?://", self.registry):
            return [f"--default-index={self.registry}"]
        return ["--no-index", f"--find-links={self.registry}"]


class Locked(InFolders):
    """The packages that a lock installs. A name may come twice, where the lock leaves its version open."""

    def __init__(
        self,
        packages: Iterable[Package],
        python: str,
        system: str = "linux",
        machine: str = "x86_64",
        options: Sequence[str] = (),
    ) -> None:
        self.options = options
        """The options for uv that name the indexes of a requirements file."""
        self._packages: dict[str, list[Package]] = {}
        self.entries = list(dict.fromkeys(packages))
        for package in self.entries:
            self._packages.setdefault(package.name, []).append(package)
        versions = {name: found[0].version for name, found in self._packages.items()}
        torch = next((versions[name] for name in TORCH_NAMES if name in versions), "")
        facts = {"system": system, "machine": machine, "python": python, "torch": torch}
        super().__init__({**facts, "numpy": versions.get("numpy", "")}, versions, dict(_OWNERS))

    def locked(self, name: str) -> Package:
        """Return the package of a name in `versions`. Raises `Unseen` if it could be one of several."""
        found = self._packages[name]
        if len(found) > 1:
            versions = " or ".join(dict.fromkeys(package.version for package in found))
            how = "name the Python or the extra, as in env:uv.lock[cpu]+py3.11"
            raise Unseen(f"the lock may install {name} {versions}; {how}")
        return found[0]

    def version(self, package: str) -> str:
        found = {item.version for item in self._packages.get(self.distribution(package), ())}
        return found.pop() if len(found) == 1 else ""

    def packages(self) -> list[str]:
        packages = {owner: package for package, owner in _OWNERS.items()}
        return sorted(packages.get(name, name.replace("-", "_")) for name in self.versions)

    def places(self, package: str) -> Sequence[str]:
        own = self.distribution(package)
        in_folders = [name for name, found in self._packages.items() if found[0].folder]
        similar = [name for name in self.versions if own in name and name not in TORCH_NAMES]
        for name in dict.fromkeys(
            [own, *in_folders] if own in self.versions else [*in_folders, *similar[:3]]
        ):
            locked = self.locked(name)
            roots = (
                [Path(locked.folder), Path(locked.folder, "src")]
                if locked.folder
                else [self._fetched(locked)]
            )
            paths = [root / entry for root in roots for entry in (package, f"{package}.py")]
            found = [str(path) for path in paths if path.exists()]
            if found:
                self.owners = {**self.owners, package: name}
                return found
        # Only the wheels show which distribution has a package, and fetching them all would take gigabytes.
        raise Unseen(f"no distribution in the lock that has a name like {package} holds it")

    def _fetched(self, package: Package) -> Path:
        python = ".".join(self.facts["python"].split(".")[:2])
        requirement, sources = package.requirement(), [*self.options, *package.index_options()]
        built = os.stat(package.wheel).st_mtime_ns if os.path.isfile(package.wheel) else 0
        digest = hashlib.sha256(repr((requirement, sources, built)).encode()).hexdigest()[:12]
        folder = cache_dir() / "wheels" / re.sub(r"[^\w.-]", "-", f"{package.name}-py{python}-{digest}")
        options = ["--no-deps", "--only-binary=:all:", f"--python-version={python}", X86_LINUX, *sources]
        try:
            if not folder.is_dir():
                folder.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    target = f"--target={scratch}/wheel"
                    uv("pip", "install", f"--python={sys.executable}", *options, target, "--", requirement)
                    os.rename(f"{scratch}/wheel", folder)
        except (TargetError, OSError) as error:
            if not folder.is_dir():  # Another process may have been first.
                why = error.cause if isinstance(error, TargetError) else error
                raise Unseen(f"the wheel of {package.name} could not be fetched ({why})") from error
        return folder


def at_address(name: str, version: str, address: str, base: Path) -> Package:
    """Return the package at a URL, or at a path from the folder `base`."""
    if address.startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        address = url2pathname(urlsplit(address).path)
    is_local = "://" not in address and not address.startswith("git@")
    address = os.path.abspath(base / address) if is_local else address
    if re.search(r"\.whl(?:$|[?#])", address):
        return Package(name, version, wheel=address)
    if is_local and not os.path.isfile(address):
        return Package(name, version, folder=address)
    return Package(name, version, elsewhere=address)


def normal(name: str) -> str:
    """Return a distribution's name as indexes compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()
