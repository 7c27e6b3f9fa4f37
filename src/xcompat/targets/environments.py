"""Reads the targets that are an environment with its libraries: `env:PATH`, `docker:IMAGE` and `local`."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from xcompat.errors import TargetError
from xcompat.targets.names import (
    ENVIRONMENT_PREFIX,
    Target,
    dotted,
    minor_version,
    parse_target,
    platform_of,
    with_modifiers,
)
from xcompat.targets.platforms import PLATFORMS

if TYPE_CHECKING:
    from xcompat.libraries.installation import Installation

_MODIFIERS = r"(?i)(?:\+(?:trusted|cuda(?::[0-9]+)?|mps|lite|(?:py|python|numpy)[0-9]+\.[0-9]+))*$"


def parse_environment(text: str) -> Target:
    """Read such a target where only one will do. For a lock that may install several torches, ask which."""
    first, *others = parse_environments(text)
    if others:
        choices = ", ".join(f"{target} for torch {dotted(target.version)}" for target in (first, *others))
        raise TargetError(f"{text} may install more than one environment", f"name one: {choices}")
    return first


def parse_environments(text: str) -> list[Target]:
    """Read such a target, and find out what it has. Its name stays as it was typed, except for `local`.

    A lock that may install several torches gives a target for each, such as `env:uv.lock[cpu]+py3.9`.
    """
    text = text.strip()
    prefix = re.match(ENVIRONMENT_PREFIX, text, re.IGNORECASE)
    if not prefix:
        from xcompat.libraries.interpreters import of_this_python

        return [parse_target(text)._replace(installation=of_this_python())]
    from xcompat.libraries.sources import open_installations

    kind, rest = prefix[1].lower(), text[prefix.end() :].strip()
    source, choice, modifiers = _parts(rest, is_path=kind == "env")
    words = modifiers.lower().split("+")[1:]
    python = with_modifiers(Target("x86", (0, 0)), words, text).python
    installations = open_installations(kind, source.strip("\"'"), python and dotted(python), choice)
    head = text[: len(text) - len(modifiers)]
    return [
        with_modifiers(_target(installation, text), words, text)._replace(typed=head + ending + modifiers)
        for ending, installation in installations.items()
    ]


def _parts(text: str, is_path: bool) -> tuple[str, tuple[str, ...] | None, str]:
    """Split `uv.lock[cpu]+trusted` into its source, the words in brackets, and its modifiers."""
    # A path may itself end like a modifier, as the folder `x86-2.14+py3.11` does.
    starts = [match.start() for match in re.finditer(rf"(?=\+){_MODIFIERS[4:]}", text, re.IGNORECASE)]
    ends = [*starts, len(text)]
    existing = [end for end in ends if is_path and os.path.exists(os.path.expanduser(text[:end]))]
    if existing:
        return text[: max(existing)], None, text[max(existing) :]
    source, modifiers = text[: min(ends)], text[min(ends) :]
    brackets = re.search(r"(?:\[[\w.-]*\])+$", source)
    if not brackets:
        return source, None, modifiers
    return source[: brackets.start()], tuple(re.findall(r"[\w.-]+", brackets[0])), modifiers


def _target(installation: Installation, text: str) -> Target:
    facts = installation.facts
    version, platform = minor_version(facts["torch"]), platform_of(facts["system"], facts["machine"])
    if version is None:
        raise TargetError(f"{text} has no torch", "install torch there, or name another environment")
    if platform not in PLATFORMS:
        raise TargetError(
            f"{text} is {platform}, which is not a known platform", f"xcompat knows {', '.join(PLATFORMS)}"
        )
    python, numpy = minor_version(facts["python"]), minor_version(facts["numpy"])
    return Target(platform, version, python=python, numpy=numpy, installation=installation)
