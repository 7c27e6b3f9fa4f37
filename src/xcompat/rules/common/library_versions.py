"""What a verdict takes for granted of the Python, numpy and dill of a target, or finds in its environment."""

from __future__ import annotations

import functools
from typing import Iterator

from xcompat.engine.findings import Assumption, Finding, condition
from xcompat.engine.library_calls import installed, release_of
from xcompat.engine.readers import Reader
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Provenance
from xcompat.profiles import sections
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.name_lookup import has
from xcompat.targets.names import Version, dotted, minor_version, parse_target


def of_name(reader: Reader, part: sections.Library, path: str) -> Iterator[Assumption]:
    """Say which Python or numpy has the name `path`, unless the target states its own.

    It is a condition if a measured version lacks the name, because a torch runs with several of them.
    """
    if getattr(reader.target, part) is not None:
        return
    builds = _by_version(reader.evidence, part)
    versions, title = list(builds), part.replace("python", "Python")

    def is_in(version: Version) -> bool:
        build = builds[version]
        return has(reader._replace(python=build) if part == "python" else reader._replace(numpy=build), path)

    if not (versions and has(reader, path)) or (is_in(versions[0]) and is_in(versions[-1])):
        yield Assumption(f"it has {reader.library(part)}")
    elif is_in(versions[-1]):
        yield condition(f"it has {title} {dotted(next(filter(is_in, versions)))} or later")
    else:
        yield condition(f"it has {reader.library(part)}")


def of_dill(reader: Reader) -> Iterator[Assumption]:
    """Say which dill the verdict rests on. The census has the newest one for the target's Python."""
    measured, release = reader.python.dill if reader.python else "", installed(reader.target, "dill")
    if release is None:
        yield condition(f"it has dill {measured}".strip())
    elif release and release < release_of(measured):
        yield condition(f"the writer's dill was no newer than {'.'.join(map(str, release))}")


def absence(reader: Reader, package: str, path: str) -> Finding | None:
    """Return the failure for a name of numpy or dill, if the target's environment lacks that package."""
    if package not in ("numpy", "dill") or installed(reader.target, package) != ():
        return None
    message = f"the environment has no {package}, which {path} needs"
    return Finding(ReasonCode.MISSING_GLOBAL, message, f"install {package} there", subject=package)


@functools.lru_cache(maxsize=8)
def _by_version(evidence: Evidence, part: sections.Library) -> dict[Version, Provenance]:
    """Choose a build with a census for each measured version of Python or numpy, oldest first."""
    builds = {
        version: build
        for build in evidence.environments.values()
        for version in [minor_version(getattr(build, part))]
        if version
        and parse_target(build.name).traits.is_posix
        and (build.name, sections.CENSUS) in evidence.profile_sources
    }
    return dict(sorted(builds.items()))
