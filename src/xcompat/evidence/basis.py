"""Chooses the basis of a target: the measured builds from which answers about it are taken."""

from __future__ import annotations

from typing import Any, Iterable, Iterator, List, NamedTuple, Tuple

from xcompat.errors import TargetError
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Provenance
from xcompat.targets.names import Target, dotted, local_target, minor_version, parse_target, sort_key
from xcompat.targets.platforms import PLATFORMS, REFERENCE
from xcompat.targets.releases import LAST_MINOR, why_unpublished

_Measured = List[Tuple[Target, Provenance]]

_CHECK_THE_NAME = "correct the target (`xcompat targets` lists them), or measure a build that you compiled"


class Basis(NamedTuple):
    """The measured builds behind the answers for one target, and what those answers assume."""

    target: Target
    kind: str | None
    """`measured`, `inferred`, or None when nothing can be said; `why` then gives the reason."""
    versions: tuple[Provenance, ...] = ()
    """The build with the target's torch version, or its two neighbours. Two must agree on an answer."""
    architecture: tuple[Provenance, Provenance] | None = None
    """A build for the target's processor, and its twin: the x86 build with the same torch version.

    The target is assumed to differ from x86 in the same way as these two differ.
    """
    differs: tuple[str, ...] = ()
    """Holds `python` or `numpy` if the target names a version of it other than the measured one."""
    assumptions: tuple[str, ...] = ()
    why: str = ""
    fix: str = ""
    """What to do about `why`, if measuring the target would not help."""

    @property
    def rests_on(self) -> list[str]:
        """The names of the builds that the answers come from."""
        foreign = self.architecture[:1] if self.architecture else ()
        return [environment.name for environment in (*self.versions, *foreign)]

    def reader(self, environment: Provenance) -> str:
        """Return the name of the reader in `environment` that loads files as this target does."""
        return environment.readers[-1 if self.target.trusted else 0]

    def to_json(self) -> dict[str, Any]:
        return {
            "basis": self.kind,
            "rests_on": self.rests_on,
            "assumptions": list(self.assumptions),
            "why": self.why,
        }

    def __str__(self) -> str:
        if self.kind == "inferred":
            return f"inferred from {', '.join(self.rests_on)}"
        return self.kind or f"unknown: {self.why}"


def select(selection: str | Iterable[str], evidence: Evidence) -> list[Target]:
    """Read target names and ranges. A range covers the versions that the evidence spans."""
    from xcompat.targets.selection import read_selection

    return read_selection(selection, measured_targets(evidence)).targets


def measured_targets(evidence: Evidence) -> set[Target]:
    return {target for target, _ in _measured(evidence)}


def known_targets(evidence: Evidence) -> list[Target]:
    """Return every target that was measured or can be inferred."""
    from xcompat.targets.selection import spanned_versions

    measured = measured_targets(evidence)
    versions = spanned_versions({target.version for target in measured})
    everywhere = [Target(platform, version) for platform in PLATFORMS for version in versions]
    trusting = {target._replace(trusted=True) for target, item in _measured(evidence) if item.weights_only}
    inferred = {target for target in everywhere if basis_of(target, evidence).kind}
    return sorted(measured | trusting | inferred, key=lambda target: sort_key(str(target)))


def basis_of(target: Target, evidence: Evidence) -> Basis:
    """Choose the measured builds from which answers about `target` are taken."""
    measured = _measured(evidence)
    own = _same_version(target, target.platform, measured)
    if own:
        return _basis(target, own)
    unpublished = why_unpublished(target, [other for other, _ in measured])
    if unpublished and not _is_installed_here(target):
        return Basis(target, None, why=unpublished, fix=_CHECK_THE_NAME)
    if not target.traits.can_be_inferred:
        return Basis(target, None, why=f"{target.bare} has not been measured")
    return _inferred_basis(target, measured)


def _inferred_basis(target: Target, measured: _Measured) -> Basis:
    traits = target.traits
    stand_in = traits.stand_in or target.platform
    desktop = _same_version(target, stand_in, measured) if traits.is_phone and not target.lite else ()
    versions = desktop or _same_version(target, REFERENCE, measured) or _neighbours(target, measured)
    if not versions:
        return Basis(target, None, why=f"torch {dotted(target.version)} is outside the measured versions")
    # A phone's lite interpreter is inferred from Python builds. Python can call the lite interpreter of
    # every version, while C++ can call only that of recent versions.
    if desktop or (traits.is_phone and target.lite):
        return _basis(target, versions, None, traits.assumption)
    own_pair = _build_and_twin(target, target.platform, measured)
    architecture = own_pair or _build_and_twin(target, stand_in, measured)
    if architecture is None and stand_in != REFERENCE:
        return Basis(target, None, why=f"no {stand_in} build has been measured beside an {REFERENCE} twin")
    needs_assumption = traits.is_phone or not own_pair
    return _basis(target, versions, architecture, traits.assumption if needs_assumption else "")


def _measured(evidence: Evidence) -> _Measured:
    return [(parse_target(name), item) for name, item in evidence.environments.items() if item.measured]


def _is_installed_here(target: Target) -> bool:
    """The torch of the running interpreter exists, even if PyTorch did not publish that build."""
    try:
        return local_target().bare == target.bare
    except TargetError:
        return False


def _differences(target: Target, environment: Provenance) -> list[str]:
    pairs = (("python", target.python, environment.python), ("numpy", target.numpy, environment.numpy))
    return [library for library, wanted, found in pairs if wanted and wanted != minor_version(found)]


def _same_version(target: Target, platform: str, measured: _Measured) -> tuple[Provenance, ...]:
    """Return the build with the target's torch version that is closest in Python and numpy, if any."""
    found = [item for other, item in measured if other.bare == Target(platform, target.version)]
    found.sort(key=lambda item: (len(_differences(target, item)), item.name != target.environment))
    return tuple(found[:1])


def _neighbours(target: Target, measured: _Measured) -> tuple[Provenance, ...]:
    """Return the nearest older and newer x86 builds, or nothing if either is missing."""
    versions = sorted(other.version for other, _ in measured if other.platform == REFERENCE)
    older = [version for version in versions if version < target.version]
    newer = [version for version in versions if version > target.version]
    major = target.version[0]
    if major not in LAST_MINOR:
        # Nothing says where this major version ends, so only a later minor shows that the target exists.
        newer = [version for version in newer if version[0] == major]
    if not older or not newer:
        return ()
    below, above = (target._replace(version=version) for version in (older[-1], newer[0]))
    return _same_version(below, REFERENCE, measured) + _same_version(above, REFERENCE, measured)


def _build_and_twin(
    target: Target, platform: str, measured: _Measured
) -> tuple[Provenance, Provenance] | None:
    """Return the build for `platform` that is nearest in version and has an x86 twin, with that twin."""
    return next(_builds_and_twins(target, platform, measured), None)


def twins_of(build: Provenance, evidence: Evidence) -> list[tuple[Provenance, Provenance]]:
    """Return every build of the same platform that has an x86 twin, with that twin."""
    target = parse_target(build.name)
    return list(_builds_and_twins(target, target.platform, _measured(evidence)))


def pairs_around(basis: Basis, evidence: Evidence) -> list[tuple[Provenance, Provenance]]:
    """Return `basis.architecture`, and the nearest such pair on the other side of the target's version."""
    if not basis.architecture:
        return []
    wanted, nearest = basis.target.version, parse_target(basis.architecture[0].name)
    # libtorch gains features from version to version, so its builds are expected to differ.
    if nearest.version == wanted or not basis.target.traits.has_python:
        return [basis.architecture]
    pairs = {parse_target(pair[0].name).version: pair for pair in twins_of(basis.architecture[0], evidence)}
    beyond = sorted(version for version in pairs if (version < wanted) != (nearest.version < wanted))
    others = beyond[:1] if nearest.version < wanted else beyond[-1:]
    return [basis.architecture, *(pairs[version] for version in others)]


def _builds_and_twins(
    target: Target, platform: str, measured: _Measured
) -> Iterator[tuple[Provenance, Provenance]]:
    builds = [pair for pair in measured if pair[0].platform == platform != REFERENCE]
    builds.sort(key=lambda pair: [abs(a - b) for a, b in zip(pair[0].version, target.version)])
    for other, build in builds:
        alike = other._replace(python=minor_version(build.python), numpy=minor_version(build.numpy))
        twin = _same_version(alike, REFERENCE, measured)
        if twin:
            yield build, twin[0]


def _basis(
    target: Target,
    versions: tuple[Provenance, ...],
    architecture: tuple[Provenance, Provenance] | None = None,
    assumption: str = "",
) -> Basis:
    differs = tuple(sorted({library for item in versions for library in _differences(target, item)}))
    is_itself = parse_target(versions[0].name).bare == target.bare
    is_measured = is_itself and not (differs or target.cuda or target.mps)
    assumptions: tuple[str, ...] = (assumption,) if assumption else ()
    if target.cuda or target.mps:
        assumptions += ("a build with a GPU reads what the CPU build reads",)
    kind = "measured" if is_measured else "inferred"
    return Basis(target, kind, versions, architecture, differs, assumptions)
