"""Defines `Reader`, through which a rule asks one measured build what it can read."""

from __future__ import annotations

import functools
import itertools
from typing import Any, Dict, NamedTuple, TypeVar, cast

from xcompat.evidence.basis import Basis, basis_of, pairs_around
from xcompat.evidence.model import Evidence, Section
from xcompat.evidence.schema import Provenance
from xcompat.profiles import sections
from xcompat.profiles.containers import ContainerSupport
from xcompat.profiles.sections import BEHAVIOUR, CENSUS, DISTRIBUTED, TORCHSCRIPT, SectionName
from xcompat.targets.names import Target, dotted, minor_version, parse_target

T = TypeVar("T")


class Unmeasured(Exception):
    """A rule needs a measurement that the evidence lacks. The verdict is then `unknown`."""


class _Recorded(Dict[str, Any]):
    """A table of a profile. Evidence from another release may lack an entry, which is then unmeasured."""

    def __init__(self, table: Section) -> None:
        for key, value in table.items():
            self[key] = _Recorded(value) if type(value) is dict else value

    def __missing__(self, key: str) -> Any:
        raise Unmeasured(f"a profile has no entry {key!r}: another release of xcompat measured it")


@functools.lru_cache(maxsize=256)
def _cached_section(evidence: Evidence, build: str, name: str) -> Section | None:
    section = evidence.profile(build, name)
    return None if section is None else _Recorded(section)


def section_of(evidence: Evidence, build: str, name: SectionName[T]) -> T | None:
    """Return a section of any build's profile. Indexing it with a key that it lacks raises `Unmeasured`."""
    return cast("T | None", _cached_section(evidence, build, name))


class Reader(NamedTuple):
    """One measured build, with the modifiers of the target that it is used for."""

    target: Target
    evidence: Evidence
    environment: Provenance
    """The build that gives the answers about torch."""
    machine: Provenance
    """The build whose processor the target has."""
    python: Provenance | None
    """The build whose Python the target has. None when no such Python was measured."""
    numpy: Provenance | None

    @property
    def label(self) -> str:
        """How a message names the target. It is the same for all builds that are used for that target."""
        return f"torch {dotted(self.target.version)}"

    @property
    def is_restricted(self) -> bool:
        """Whether it loads with `weights_only`."""
        return self.environment.weights_only and not self.target.trusted

    @property
    def trusting(self) -> Reader:
        """The same build, for a loader that passes `weights_only=False`."""
        return self._replace(target=self.target._replace(trusted=True))

    @property
    def restricted(self) -> Reader:
        """The same build, for a loader that passes `weights_only=True`."""
        environment = self.environment._replace(weights_only=True)
        return self._replace(target=self.target._replace(trusted=False), environment=environment)

    # Ask for a section only when the file needs it, because a missing section makes the verdict `unknown`.

    @property
    def torch_census(self) -> sections.TorchCensus:
        return self._section(self.environment, CENSUS)["torch"]

    @property
    def python_census(self) -> sections.PythonCensus:
        return self._census_with("python")["python"]

    @property
    def containers(self) -> ContainerSupport:
        return ContainerSupport(self.torch_census["containers"])

    @property
    def behaviour(self) -> sections.Behaviour:
        return self._section(self.environment, BEHAVIOUR)

    @property
    def torchscript(self) -> sections.TorchScript:
        return self._section(self.environment, TORCHSCRIPT)

    @property
    def distributed(self) -> sections.Distributed:
        """This is empty if the profile has no such section."""
        return section_of(self.evidence, self.environment.name, DISTRIBUTED) or {}

    @property
    def safetensors(self) -> sections.Safetensors:
        return self._section(self.environment, sections.SAFETENSORS)

    @property
    def export(self) -> sections.Export:
        return self._section(self.environment, sections.EXPORT)

    def census(self, part: sections.Library) -> sections.LibraryCensus:
        """Return the census of a library, from the build that has the target's version of it."""
        return self._census_with(part)[part]

    def library(self, part: sections.Library) -> str:
        """Name the target's version of a library, such as `numpy 1.17` or `Python 3.7`."""
        if part == "torch":
            return self.label
        source = self.python if part == "python" else self.numpy
        version = getattr(self.target, part) or minor_version(getattr(source, part, ""))
        return f"{part.replace('python', 'Python')} {dotted(version) if version else 'of an unknown version'}"

    def _census_with(self, part: sections.Library) -> sections.Census:
        source = {"torch": self.environment, "python": self.python, "numpy": self.numpy}[part]
        if source is None:
            raise Unmeasured(f"no build with {self.library(part)} has been measured")
        return self._section(source, CENSUS)

    def _section(self, environment: Provenance, name: SectionName[T]) -> T:
        section = section_of(self.evidence, environment.name, name)
        if section is None:
            raise Unmeasured(f"the profile of {environment.name} has no {name} section")
        return section


class TargetReaders(NamedTuple):
    """The readers from which one target's verdict is inferred."""

    basis: Basis
    versions: tuple[Reader, ...]
    """A result is certain only if all of these agree on it."""
    architectures: tuple[tuple[Reader, Reader], ...]
    """The platform's builds on either side of the target's version, each with its x86 twin.

    They get the target's Python and numpy. For Windows each keeps its own numpy, which has other dtypes.
    """
    assumptions: tuple[str, ...]


@functools.lru_cache(maxsize=256)
def readers_of(target: Target, evidence: Evidence) -> TargetReaders:
    """Choose the measured builds that the rules ask about `target`."""
    basis = basis_of(target, evidence)
    assumptions = list(basis.assumptions)
    versions = []
    for build in basis.versions:
        machine = basis.architecture[0] if basis.architecture else build
        pythons = _sources("python", target, build, evidence, assumptions)
        numpys = _sources("numpy", target, build, evidence, assumptions)
        for python, numpy in itertools.product(pythons, numpys):
            versions.append(Reader(target, evidence, build, machine, python, numpy))

    def reader(build: Provenance) -> Reader:
        return versions[0]._replace(
            environment=build, numpy=versions[0].numpy if target.traits.is_posix else build
        )

    pairs = tuple((reader(build), reader(twin)) for build, twin in pairs_around(basis, evidence))
    return TargetReaders(basis, tuple(versions), pairs, tuple(dict.fromkeys(assumptions)))


def _sources(
    part: str, target: Target, build: Provenance, evidence: Evidence, assumptions: list[str]
) -> list[Provenance | None]:
    """Find a build with the target's Python or numpy, or else the nearest older and newer ones."""
    wanted = getattr(target, part)
    if wanted is None or wanted == minor_version(getattr(build, part)):
        return [build]
    # A build on the same operating system is preferred. Only Windows may borrow from the other.
    builds = {item: parse_target(item.name).traits.is_posix for item in evidence.environments.values()}
    own = [item for item, is_posix in builds.items() if is_posix == target.traits.is_posix]
    measured = {
        version: item
        for item in reversed(
            [*own, *(item for item, is_posix in builds.items() if is_posix and item not in own)]
        )
        for version in [minor_version(getattr(item, part))]
        if version and (item.name, CENSUS) in evidence.profile_sources
    }
    if wanted in measured:
        return [measured[wanted]]
    older, newer = [v for v in measured if v < wanted], [v for v in measured if v > wanted]
    if older and newer:
        return [measured[max(older)], measured[min(newer)]]
    # Every file needs some Python, and pickle's core is the same in all of Python 3.
    if part == "python" and wanted[0] == 3 and len(measured) > 1:
        span = f"{dotted(min(measured))} and {dotted(max(measured))}"
        assumptions.append(f"Python {dotted(wanted)} reads what Python {span} both read")
        return [measured[min(measured)], measured[max(measured)]]
    return [None]
