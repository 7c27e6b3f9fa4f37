"""Defines `Settings`: a caller's arguments and the config, resolved once at each public entry.

Nothing below a public function reads the config. The import contract enforces that.
"""

from __future__ import annotations

import functools
import os
import re
from typing import Any, Iterable, NamedTuple, Union

from xcompat._util.text import split_names
from xcompat.config import Config, load_config, optimizer_class
from xcompat.errors import UsageError
from xcompat.evidence import load_evidence, local_folder
from xcompat.evidence.age import note_if_old
from xcompat.evidence.basis import measured_targets
from xcompat.evidence.model import Evidence
from xcompat.evidence.storage import revision
from xcompat.targets.names import Target, is_environment
from xcompat.targets.selection import OpenRange, as_list, read_selection, split_targets

Path = Union[str, "os.PathLike[str]"]
Names = Union[str, Iterable[str], None]
EvidenceSource = Union[Evidence, Path, Iterable[Path], None]


class Settings(NamedTuple):
    """What one call judges files for, and how. An argument that the caller left out comes from the config."""

    targets: tuple[Target, ...]
    evidence: Evidence
    provides: tuple[str, ...] = ()
    open_ranges: tuple[OpenRange, ...] = ()
    byteorder: str | None = None
    """The byte order of a zip that records none."""
    quick: bool = False
    """Whether checksums are left unverified."""
    exclude: tuple[str, ...] = ()
    """Globs for the files that the caller leaves out."""
    allow_unknown: bool = False
    """Whether `check` passes when nothing fails and something is unknown."""
    config: Config = Config()
    flags: tuple[str, ...] = ()
    """The caller's own arguments, other than the targets, as a suggested command must repeat them."""
    writer: Target | None = None
    """The environment that wrote the files, if the caller named it."""
    verify: bool = False
    """Whether model folders are run with their weights, and with any code that they name."""
    smoke: str | None = None
    """The function, as `module:name`, that is then called with each folder's path."""


def resolve(
    targets: Names = (),
    *,
    evidence: EvidenceSource = None,
    provides: Names = None,
    config: Path | None = None,
    optimizer: str | None = None,
    byteorder: str | None = None,
    quick: bool = False,
    exclude: Names = None,
    allow_unknown: bool | None = None,
    needs_targets: bool = True,
    always_reads_config: bool = False,
    writer: str | None = None,
    verify: bool = False,
    smoke: str | None = None,
) -> Settings:
    """Validate the arguments, and take each one that is None from the config.

    A caller that gives `targets`, `evidence` and `provides` gets a config only if `config` names one, or with
    `always_reads_config`, which the commands pass.
    """
    if byteorder not in (None, "little", "big"):
        raise UsageError(f"unknown byte order {byteorder!r}", "use little or big")
    if smoke and not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", smoke):
        raise UsageError(f"{smoke!r} does not name a function", "write it as in --smoke mypackage.tests:run")
    is_needed = always_reads_config or config or targets is None or evidence is None or provides is None
    defaults = load_config(config) if is_needed else Config()
    flags = []
    if not isinstance(evidence, Evidence):
        folders = path_list(
            defaults.evidence if evidence is None else evidence,
            "`evidence` takes paths or addresses",
            "name the folder that `xcompat matrix --out` wrote",
        )
        if evidence is not None:
            flags += [f"--evidence={folder}" for folder in folders]
        evidence = _loaded(tuple(revision(local_folder(folder)) for folder in folders))
        note_if_old(evidence.date)
    provided = tuple(split_names(defaults.provides if provides is None else provides))
    if provided and provides is not None:
        flags.append(f"--provides={','.join(provided)}")
    if optimizer:
        provided += (optimizer_class(optimizer),)
        flags.append(f"--optimizer={provided[-1].rpartition('.')[2]}")
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude or ())
    flags += [f"--exclude={glob}" for glob in globs]
    if byteorder:
        flags.append(f"--byteorder={byteorder}")
    if config:
        flags.append(f"--config={os.fsdecode(config)}")
    if writer:
        flags.append(f"--from={writer}")
    if allow_unknown is None:
        allow_unknown = defaults.allow_unknown
    settings = Settings(
        (), evidence, provided, (), byteorder, quick, globs, allow_unknown, defaults, tuple(flags)
    )
    settings = settings._replace(writer=_writer(writer), verify=verify or bool(smoke), smoke=smoke)
    names = as_list(defaults.targets if targets is None else targets)
    if not needs_targets and not split_targets(names):
        return settings
    selection = read_selection(names, measured_targets(evidence))
    return settings._replace(targets=tuple(selection.targets), open_ranges=selection.open_ranges)


def _writer(name: str | None) -> Target | None:
    if name is None:
        return None
    from xcompat.targets.environments import parse_environment

    fix = "name the environment that wrote the files, as env:PATH, docker:IMAGE or local"
    if not is_environment(name):
        fix = f"write it as env:{name}" if os.path.exists(name) else fix
        raise UsageError(
            f"the writer must be an environment with its libraries, as in env:PATH, and not {name!r}", fix
        )
    return parse_environment(name)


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
