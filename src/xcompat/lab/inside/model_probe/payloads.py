"""The register of payloads. A payload saves one kind of folder, and says how that folder is run."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any, Callable, Mapping, NamedTuple

Step = Callable[[Path], Any]


class Unavailable(Exception):
    """This generation's libraries lack what the payload saves."""


class Payload(NamedTuple):
    """How to write one kind of folder."""

    family: str
    """The name of the file that defines it."""
    description: str
    library: str
    save: Step
    """Writes the folder. If it returns a model of transformers, readers must give that model's outputs."""
    parts: Mapping[str, Mapping[str, Any]]
    """The arguments of each function of `outputs.PARTS` that runs the folder."""
    damage: Step | None
    """Changes the folder after the writer's outputs were recorded."""


PAYLOADS: dict[str, Payload] = {}


def payload(
    name: str,
    description: str,
    save: Step,
    *,
    library: str = "transformers",
    damage: Step | None = None,
    **parts: Mapping[str, Any],
) -> None:
    """Register a payload. Its name starts with its family, as in `adapters/rslora`."""
    family = name.partition("/")[0]
    if name in PAYLOADS:
        raise ValueError(f"the payload {name} is defined twice")
    PAYLOADS[name] = Payload(family, description, library, save, parts, damage)


def is_at_least(library: str, version: str) -> bool:
    """Whether the installed library has this version or a later one."""
    installed = importlib.import_module(library).__version__
    return [int(part) for part in installed.split(".")[:2]] >= [int(part) for part in version.split(".")]


def needs(library: str, version: str) -> None:
    """Leave the payload out of a generation whose library is older than `version`."""
    if not is_at_least(library, version):
        raise Unavailable(f"it needs {library} {version}")
