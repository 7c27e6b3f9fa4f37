"""Finds a Python that can be started for each target, and one that stands for a folder's writer."""

from __future__ import annotations

from typing import Callable, Mapping, Sequence

from xcompat.libraries.installation import Installation
from xcompat.model_folders.contents import Contents
from xcompat.model_folders.parts import (
    DIFFUSERS,
    PEFT,
    SENTENCE_TRANSFORMERS,
    TRANSFORMERS,
    libraries_of,
    pieces_of,
    recorded_versions,
    release_of,
    version_key,
)
from xcompat.model_folders.problems import Part

# The libraries take these up if they are installed, and some folders do not load without them.
_HELPERS = ("accelerate", "jinja2", "pillow", "protobuf", "safetensors", "sentencepiece")


# An older writer is replaced by these. Its own release may not read safetensors, or run on a recent Python.
_OLDEST_WRITERS = {TRANSFORMERS: "4.30.2", PEFT: "0.4.0", DIFFUSERS: "0.20.2", SENTENCE_TRANSFORMERS: "2.2.2"}


def writer_versions(contents: Contents, at_hand: Sequence[Installation]) -> dict[str, str]:
    """Return the versions that stand for a folder's writer."""
    recorded = recorded_versions(contents)
    if any(_has(installation, recorded, contents) for installation in at_hand):
        return recorded
    return {name: max(version, _OLDEST_WRITERS[name], key=version_key) for name, version in recorded.items()}


def _has(installation: Installation, versions: Mapping[str, str], contents: Contents) -> bool:
    has = {name: release_of(installation.versions.get(name, "")) for name in libraries_of(contents)}
    return all(has.values()) and all(has[name] == version for name, version in versions.items())


def packages_for(contents: Contents) -> list[str]:
    """Name the distributions to install for a folder."""
    has_processor = any(piece.part is Part.PROCESSOR for piece in pieces_of(contents))
    return [*libraries_of(contents), *_HELPERS, *(["torchvision"] if has_processor else [])]


def runnable(
    installation: Installation, packages: Sequence[str], tell: Callable[[str], None]
) -> Installation:
    """Return the installation itself, or install a lock's versions. Raises `EnvironmentUnavailable`."""
    if installation.command or not any(
        name in installation.versions for name in packages if name not in _HELPERS
    ):
        return installation
    from xcompat.libraries import prepared

    return prepared.runnable(installation, [*packages, TRANSFORMERS, "tokenizers"], tell=tell)


def with_versions(
    versions: Mapping[str, str],
    contents: Contents,
    at_hand: Sequence[Installation],
    tell: Callable[[str], None],
) -> Installation:
    """Find these versions at hand, or install them. Raises `EnvironmentUnavailable`."""
    from xcompat.libraries import prepared
    from xcompat.libraries.interpreters import of_this_python

    for installation in (*at_hand, of_this_python()):
        if _has(installation, versions, contents):
            return installation
    others = [name for name in packages_for(contents) if name not in versions]
    return prepared.with_versions(versions, also=others, beside=at_hand, tell=tell)
