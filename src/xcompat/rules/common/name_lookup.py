"""Looks up in the census whether a build has a dotted name, and which other names the same object has."""

from __future__ import annotations

import enum
import functools
import re
from typing import Iterator, Sequence

from xcompat.engine.readers import Reader, Unmeasured, section_of
from xcompat.evidence.model import Evidence
from xcompat.profiles import sections
from xcompat.profiles.encodings import CLASS_NAMES
from xcompat.profiles.sections import CENSUS

NO_ENGINE = "none"
_LIBRARIES: dict[str, sections.Library] = {"torch": "torch", "numpy": "numpy"}


class Presence(enum.Enum):
    PRESENT = enum.auto()
    ABSENT = enum.auto()
    UNLISTED = enum.auto()  # The census did not look for the name.


def library_of(path: str) -> sections.Library:
    """Name the part of the census that lists a dotted name."""
    return _LIBRARIES.get(path.partition(".")[0], "python")


def presence(reader: Reader, path: str) -> Presence:
    """Say whether the build has the dotted name `path`, or that the census did not look for it."""
    part = reader.census(library_of(path))
    module, _, name = path.rpartition(".")
    if module not in part["names"]:
        return Presence.ABSENT if _lacks_module(part, module) else Presence.UNLISTED
    if part["names"][module] is None:
        return Presence.ABSENT
    if _home(part, module, name) is not None:
        return Presence.PRESENT
    # For a subpackage, the census leaves out the names that it only imports from its own modules.
    is_listed_whole = "." not in module or module not in part["children"]
    is_in_scope = re.match(part["scope"].get(module, CLASS_NAMES), name)
    return Presence.ABSENT if is_listed_whole and is_in_scope else Presence.UNLISTED


def has(reader: Reader, path: str) -> bool:
    """Whether the census found the dotted name `path`. A name that it did not look for gives False."""
    return presence(reader, path) is Presence.PRESENT


def defined_as(reader: Reader, path: str) -> str:
    """Return the name that this build would write in a pickle for the object at `path`."""
    module, _, name = path.rpartition(".")
    home = _home(reader.census(library_of(path)), module, name)
    return f"{home}.{name}" if home else path


def allows(reader: Reader, path: str) -> bool:
    """Whether `weights_only`, where it is on, lets a pickle name `path`."""
    return not reader.is_restricted or path in reader.torch_census["weights_only"]["globals"].split()


def common_name(readers: Sequence[Reader], path: str) -> str | None:
    """Find another name for the object at `path` that all `readers` have. Prefer one that they allow."""
    try:
        names = _synonyms(readers[0].evidence, path)
        shared = [name for name in names if all(has(reader, name) for reader in readers)]
        return max(shared, key=lambda name: sum(allows(reader, name) for reader in readers), default=None)
    except Unmeasured:
        return None


@functools.lru_cache(maxsize=1024)
def _synonyms(evidence: Evidence, path: str) -> list[str]:
    """List the object's other names in all builds. Names that some build writes come first."""
    name = path.rpartition(".")[2]
    links = set(_links(evidence, library_of(path), name))
    found, size = {path}, 0
    while size != len(found):
        size = len(found)
        found.update(side for link in links if not found.isdisjoint(link) for side in link)
    homes = {home for _, home in links}
    return sorted(
        found - {path}, key=lambda other: (other not in homes, other.count("._"), len(other), other)
    )


def _links(evidence: Evidence, part: sections.Library, name: str) -> Iterator[tuple[str, str]]:
    """Pair each dotted name that ends in `name` with the dotted name under which it is defined."""
    for environment in evidence.environments:
        census = section_of(evidence, environment, CENSUS)
        for module, groups in census[part]["names"].items() if census else ():
            for home, members in groups.items() if groups else ():
                if name in members and name in members.split():
                    yield f"{module}.{name}", f"{home or module}.{name}"


def _home(part: sections.LibraryCensus, module: str, name: str) -> str | None:
    groups = part["names"].get(module) or {}
    return next((home for home, members in groups.items() if name in members.split()), None)


def _lacks_module(part: sections.LibraryCensus, module: str) -> bool:
    while "." in module:
        package, _, child = module.rpartition(".")
        if package in part["children"]:
            is_listed = part["names"].get(module) is not None
            return not is_listed and child not in part["children"][package].split()
        if part["names"].get(package, ()) is None:
            return True
        module = package
    return False
