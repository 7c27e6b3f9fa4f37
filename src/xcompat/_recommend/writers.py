"""Chooses the writers that an answer holds for, when the user names none."""

from __future__ import annotations

from typing import Iterable, Mapping

from xcompat.evidence.basis import Basis, basis_of
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Payload
from xcompat.targets.names import Target, parse_target, sort_key
from xcompat.targets.platforms import REFERENCE

_OLDEST_PYTHON = (3, 7)


def bases_of(targets: Iterable[Target], evidence: Evidence) -> dict[str, Basis]:
    """Return the basis of each target, by its name."""
    return {str(target): basis_of(target, evidence) for target in targets}


def reads_only_scripts(basis: Basis) -> bool:
    """Whether the target loads only TorchScript. A build that writes no container is C++ only."""
    builds = (*basis.versions, *(basis.architecture or ()))
    return basis.target.lite or not all(build.containers for build in builds)


def runs_xcompat(writer: Basis) -> bool:
    """Whether `xcompat.save` can run on a writer."""
    return not reads_only_scripts(writer) and (writer.target.python or _OLDEST_PYTHON) >= _OLDEST_PYTHON


def x86_builds(evidence: Evidence) -> set[str]:
    """Name the measured x86 builds that can save."""
    builds = (item for item in evidence.environments.values() if item.measured and item.containers)
    return {item.name for item in builds if parse_target(item.name).platform == REFERENCE}


def usual_writers(targets: Mapping[str, Basis], sample: Payload, evidence: Evidence) -> dict[str, Basis]:
    """Return the targets themselves and the x86 builds, if it is known what the targets do with their files.

    An x86 build is left out if it is older than the first one whose `sample` all targets can read.
    """
    own = {basis.target.environment for basis in targets.values() if not reads_only_scripts(basis)}
    candidates = bases_of(map(parse_target, sorted(own | x86_builds(evidence), key=sort_key)), evidence)
    readers = [Predictor(basis, evidence) for basis in targets.values()]
    writers, too_old, is_any_read = {}, set(), False
    for name, basis in candidates.items():
        containers = basis.versions[0].containers if basis.versions else ()
        tried = [
            {item.result_from(basis, sample.name, how).outcome for item in readers} for how in containers
        ]
        if all(Outcome.UNMEASURED in outcomes for outcomes in tried):
            continue
        writers[name] = basis
        if basis.target.platform == REFERENCE and not is_any_read:
            is_any_read = any(not any(outcome.fails for outcome in outcomes) for outcomes in tried)
            if not is_any_read and name not in own:
                too_old.add(name)
    return {name: basis for name, basis in writers.items() if not (is_any_read and name in too_old)}
