"""The probe as text: what is sent into an environment, and the digests that results are cached under."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

from xcompat.lab.digests import digest

PACKAGE = "xcompat_probe"
_PROFILE = f"{PACKAGE}/profile/"
SAVING = f"{PACKAGE}/saving.py"
_PLATFORMS = f"{PACKAGE}/platforms/"


@functools.cache
def probe_sources() -> Mapping[str, str]:
    root = Path(__file__).parent / "probe"
    return {
        f"{PACKAGE}/{path.relative_to(root).as_posix()}": path.read_text(encoding="utf-8")
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".cpp")
    }


@functools.cache
def probe_digest() -> str:
    """Of the part that every cell depends on."""
    optional = (_PROFILE, _PLATFORMS, SAVING)
    return digest({name: text for name, text in probe_sources().items() if not name.startswith(optional)})


@functools.cache
def section_digests() -> Mapping[str, str]:
    return _digests(_PROFILE)


@functools.cache
def platform_digests() -> Mapping[str, str]:
    return _digests(_PLATFORMS)


def _digests(folder: str) -> dict[str, str]:
    """Each module or package in `folder`, with a digest of its files and of those that all share (`_*`)."""
    files: dict[str, dict[str, str]] = {}
    for name, text in probe_sources().items():
        if name.startswith(folder):
            top = name.removeprefix(folder).split("/")[0].removesuffix(".py")
            files.setdefault("" if top.startswith("_") else top, {})[name] = text
    shared = files.pop("", {})
    return {top: digest(shared, own) for top, own in files.items()}
