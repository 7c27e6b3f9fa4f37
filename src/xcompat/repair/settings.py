"""Targets, evidence and provided packages: as passed, or else from the config."""

from __future__ import annotations

import functools
import os
from typing import Iterable, Union

from xcompat._version import __version__
from xcompat.config import Config, load_config
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import select
from xcompat.evidence.model import Evidence
from xcompat.repair.planning import Goal
from xcompat.targets import split_names

Names = Union[str, Iterable[str], None]
EvidenceSource = Union[Evidence, str, "os.PathLike[str]", Iterable[Union[str, "os.PathLike[str]"]], None]


def make_goal(
    targets: Names,
    evidence: EvidenceSource,
    provides: Names,
    allow_loss: bool,
    targets_optional: bool = False,
) -> Goal:
    config = load_config() if targets is None or evidence is None or provides is None else Config()
    if not isinstance(evidence, Evidence):
        given = [evidence] if isinstance(evidence, (str, os.PathLike)) else evidence
        paths = [os.path.abspath(path) for path in (config.evidence if given is None else given)]
        evidence = _evidence(tuple((path, _changed_at(path)) for path in paths))
    names = split_names(config.targets if targets is None else targets)
    chosen = select(names, evidence) if names or not targets_optional else []
    provided = split_names(config.provides if provides is None else provides)
    return Goal(tuple(chosen), evidence, tuple(provided), allow_loss, {"xcompat": __version__})


@functools.lru_cache(maxsize=4)
def _evidence(versions: tuple[tuple[str, int], ...]) -> Evidence:
    """A training job saves many times, and the rules keep what they derive from one `Evidence`."""
    return load_evidence([path for path, _ in versions])


def _changed_at(path: str) -> int:
    places = (path, os.path.join(path, "evidence"))
    return max((os.stat(place).st_mtime_ns for place in places if os.path.exists(place)), default=0)
