"""The probe as text: what is sent into an environment, and the digests that results are cached under."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

from xcompat.lab.suite import digest

PACKAGE = "xcompat_probe"
_PROFILE = f"{PACKAGE}/profile/"

ENVIRONMENT = {
    # Thread pools do not survive a fork.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc does not overwrite the chunks that it hands out from its per-thread cache.
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
    # On macOS: fill new memory, and allow a fork after Objective-C has started.
    "MallocPreScribble": "1",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
    # A bare target has no GPU.
    "CUDA_VISIBLE_DEVICES": "",
    "PYTHONHASHSEED": "0",
}


@functools.cache
def probe_sources() -> Mapping[str, str]:
    root = Path(__file__).parent / "probe"
    return {
        f"{PACKAGE}/{path.relative_to(root).as_posix()}": path.read_text(encoding="utf-8")
        for path in sorted(root.rglob("*.py"))
    }


@functools.cache
def probe_digest() -> str:
    """Of all but the profile sections, which have no part in a cell."""
    return digest({name: text for name, text in probe_sources().items() if not name.startswith(_PROFILE)})


@functools.cache
def section_digests() -> Mapping[str, str]:
    """Each profile section, with a digest of its files and of those that all share (`_*.py`)."""
    files: dict[str, dict[str, str]] = {}
    for name, text in probe_sources().items():
        if name.startswith(_PROFILE):
            top = name.removeprefix(_PROFILE).split("/")[0].removesuffix(".py")
            files.setdefault("" if top.startswith("_") else top, {})[name] = text
    shared = files.pop("", {})
    return {section: digest(shared, own) for section, own in files.items()}
