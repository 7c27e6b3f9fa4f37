"""Defines `Installation`, the libraries of one target, and the kind whose source lies in folders."""

from __future__ import annotations

import contextlib
import glob
import os
import re
from typing import Callable, Iterator, Mapping, Sequence

from xcompat.libraries.describe import files_of
from xcompat.libraries.digests import Digests, digests
from xcompat.libraries.summary import COMPILED, Summary, opening, summarise

NAME_AN_ENVIRONMENT = "name an environment's folder, its python, requirements.txt, a lock file or a snapshot"


class Unseen(Exception):
    """The source of a package is not available, so nothing can be said about it."""


class Installation:
    """The packages of a Python environment. A subclass says where their source is."""

    def __init__(
        self, facts: Mapping[str, str], versions: Mapping[str, str], owners: Mapping[str, str]
    ) -> None:
        self.facts = facts
        """Its `system`, `machine` and `python`, and the versions of `torch` and `numpy`."""
        self.versions = versions
        """The version of each distribution."""
        self.owners = owners
        """The distribution of each top-level package."""
        self.command: Sequence[str] = ()
        """What starts its Python, if that can be started here."""
        self.assumptions: tuple[str, ...] = ()
        self.conditions: tuple[str, ...] = ()
        """The assumptions that a user could well fail to meet."""
        self._summaries: dict[str, Summary | None] = {}
        self._openings: dict[str, Summary | None] = {}
        self._digests: dict[str, Digests | None] = {}

    def distribution(self, package: str) -> str:
        return self.owners.get(package) or package.lower().replace("_", "-")

    def version(self, package: str) -> str:
        """Return the version of a top-level package, or "" if it states none."""
        return self.versions.get(self.distribution(package), "")

    def summary(self, module: str) -> Summary | None:
        """Summarise a module, or return None if it is absent. Raises `Unseen`."""
        if module not in self._summaries:
            is_name = len(module) < 500 and all(map(str.isidentifier, module.split(".")))
            self._summaries[module] = self._summarise(module) if is_name else None
        return self._summaries[module]

    def digests(self, module: str) -> Digests:
        """Digest the code of a module that it has. Raises `Unseen`."""
        if module not in self._digests:
            self._digests[module] = self._digest(module)
        found = self._digests[module]
        if found is None:
            raise Unseen(f"the code of {module} is not available")
        return found

    def requires(self, module: str) -> Sequence[str]:
        """List the dotted names that a module always imports. It is empty for one that cannot be seen."""
        with contextlib.suppress(Unseen):
            return list((self._opening(module) or {}).get("requires", ()))
        return ()

    def may_have(self, package: str) -> bool:
        """Whether it has a package, or a distribution such as pyyaml for yaml, which is all a lock names."""
        return package in self.packages() or any(self.distribution(package) in name for name in self.versions)

    def packages(self) -> list[str]:
        """List the top-level packages."""
        return sorted(self.owners)

    def modules(self, package: str, defining: str = "") -> Iterator[str]:
        """Yield a package's modules. With `defining`, those that cannot hold such a class may be left out."""
        raise NotImplementedError

    def _opening(self, module: str) -> Summary | None:
        """Summarise at least the part of a module before its first function or class."""
        return self.summary(module)

    def _summarise(self, module: str) -> Summary | None:
        raise NotImplementedError

    def _digest(self, module: str) -> Digests | None:
        raise NotImplementedError


class InFolders(Installation):
    """An installation whose source is on this machine. `places` finds a top-level package."""

    def places(self, package: str) -> Sequence[str]:
        """Return the package's folders, or the module's file. There is none if it is absent."""
        raise NotImplementedError

    def parts(self, package: str) -> Mapping[str, Sequence[str]]:
        """Return the places of a package, and of its modules that an editable install keeps elsewhere."""
        return {package: self.places(package)}

    def modules(self, package: str, defining: str = "") -> Iterator[str]:
        wanted = re.compile(rb"class %s\b" % re.escape(defining.encode("utf-8", "replace")))
        files = [
            file for name, places in self.parts(package).items() for file in files_of(name, list(places))
        ]
        for path, name in sorted(files):
            if not defining or (path.endswith(".py") and wanted.search(_read(path))):
                words = name.partition(".")[0].split("/")
                yield ".".join(words[:-1] if words[-1] == "__init__" else words)

    def _opening(self, module: str) -> Summary | None:
        if module not in self._openings:
            self._openings[module] = self._summaries.get(module) or self._summarise(module, opening)
        return self._openings[module]

    def _summarise(self, module: str, part: Callable[[bytes], bytes] = bytes) -> Summary | None:
        found = self._locate(module)
        if isinstance(found, str):
            return summarise(part(_read(found)), module, found.endswith("__init__.py"))
        return found

    def _digest(self, module: str) -> Digests | None:
        found = self._locate(module)
        return digests(_read(found)) if isinstance(found, str) else None

    def _locate(self, module: str) -> str | Summary | None:
        """Return the path of a module's source, the summary of one that has none, or None if it is absent."""
        is_namespace = False
        for name, places in self.parts(module.partition(".")[0]).items():
            is_namespace |= name.startswith(f"{module}.")
            for place in places if f"{module}.".startswith(f"{name}.") else ():
                root = place[:-3] if place.endswith(".py") and not os.path.isdir(place) else place
                stem = os.path.join(root, *module[len(name) :].split(".")[1:])
                for path in (os.path.join(stem, "__init__.py"), f"{stem}.py"):
                    if os.path.isfile(path):
                        return path
                compiled = [stem] if os.path.isfile(stem) else glob.glob(f"{glob.escape(stem)}.*")
                if any(path.endswith((".so", ".pyd", ".pyc")) for path in compiled):
                    return COMPILED
                is_namespace |= os.path.isdir(stem)
        return {"names": {}} if is_namespace else None


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except OSError as error:
        raise Unseen(f"{path} cannot be read ({error.strerror})") from error
