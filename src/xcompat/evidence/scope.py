"""Resolves the arguments that the public functions share: targets, evidence and provided packages."""

from __future__ import annotations

import functools
import os
from typing import Any, Iterable, NamedTuple, Union

from xcompat._util.text import split_names
from xcompat.config import Config, load_config, optimizer_class
from xcompat.errors import UsageError
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import measured_targets
from xcompat.evidence.model import Evidence
from xcompat.evidence.storage import revision
from xcompat.targets.names import Target
from xcompat.targets.selection import OpenRange, as_list, read_selection, split_targets

Path = Union[str, "os.PathLike[str]"]
Names = Union[str, Iterable[str], None]
EvidenceSource = Union[Evidence, Path, Iterable[Path], None]


class Scope(NamedTuple):
    """The resolved targets, evidence and provided packages of one call."""

    targets: tuple[Target, ...]
    evidence: Evidence
    provides: tuple[str, ...]
    open_ranges: tuple[OpenRange, ...] = ()


def resolve(
    targets: Names,
    evidence: EvidenceSource,
    provides: Names,
    *,
    config: Path | None = None,
    targets_optional: bool = False,
    optimizer: str | None = None,
) -> Scope:
    """Resolve the arguments, taking each one that is None from the config.

    If all are given, the config is read only when `config` names a file.
    """
    is_needed = config or targets is None or evidence is None or provides is None
    settings = load_config(config) if is_needed else Config()
    if not isinstance(evidence, Evidence):
        own = settings.evidence if evidence is None else evidence
        paths = path_list(own, "`evidence` takes paths", "name the folder that `xcompat matrix --out` wrote")
        evidence = _loaded(tuple(map(revision, paths)))
    names = as_list(settings.targets if targets is None else targets)
    provided = tuple(split_names(settings.provides if provides is None else provides))
    provided += (optimizer_class(optimizer),) if optimizer else ()
    if targets_optional and not split_targets(names):
        return Scope((), evidence, provided)
    selection = read_selection(names, measured_targets(evidence))
    return Scope(tuple(selection.targets), evidence, provided, selection.open_ranges)


def path_list(paths: Any, message: str, fix: str) -> list[str]:
    """Turn one path or several into a list. For anything else, raise a `UsageError` with `message`."""
    is_one = isinstance(paths, (str, bytes, os.PathLike)) or hasattr(paths, "read")
    try:
        names = [os.fsdecode(path) for path in ([paths] if is_one else paths)]
    except (TypeError, UnicodeError) as error:
        raise UsageError(message, fix) from error
    if isinstance(paths, bytes) and b"\0" in paths:  # This is a file's content, and too long to quote.
        raise UsageError(message, fix)
    return names


@functools.lru_cache(maxsize=4)
def _loaded(revisions: tuple[tuple[str, object], ...]) -> Evidence:
    """Load evidence once: a training job saves often, and the rules cache their work for each `Evidence`."""
    return load_evidence([folder for folder, _ in revisions])
