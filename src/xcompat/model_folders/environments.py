"""Finds a Python that can be started for each target, and one that stands for a folder's writer."""

from __future__ import annotations

from typing import Callable, Mapping, Sequence

from xcompat.libraries.installation import Installation
from xcompat.model_folders.parts import release_of

# The libraries take these up if they are installed, and some folders do not load without them.
_HELPERS = ("accelerate", "jinja2", "pillow", "protobuf", "safetensors", "sentencepiece")


def runnable(
    installation: Installation, libraries: Sequence[str], tell: Callable[[str], None]
) -> Installation:
    """Return the installation itself, or install a lock's versions. Raises `EnvironmentUnavailable`."""
    if installation.command:
        return installation
    from xcompat.libraries import prepared

    return prepared.runnable(installation, [*libraries, "transformers", "tokenizers", *_HELPERS], tell=tell)


def with_versions(
    versions: Mapping[str, str],
    libraries: Sequence[str],
    at_hand: Sequence[Installation],
    tell: Callable[[str], None],
) -> Installation:
    """Find these versions at hand, or install them. Raises `EnvironmentUnavailable`."""
    for installation in at_hand:
        has = {name: release_of(installation.versions.get(name, "")) for name in libraries}
        if all(has.values()) and all(has[name] == version for name, version in versions.items()):
            return installation
    from xcompat.libraries import prepared

    others = [name for name in libraries if name not in versions]
    return prepared.with_versions(versions, also=[*others, *_HELPERS], beside=at_hand, tell=tell)
