"""Finds the versions that `save` records in a file: of xcompat, torch, Python and the libraries it needs."""

from __future__ import annotations

import contextlib
import importlib
import re
import sys
from typing import Any, Iterable

from xcompat._version import __version__

_MOST_LIBRARIES = 40


def writer_stamp(torch: Any, modules: Iterable[str]) -> dict[str, str]:
    """Return the versions to record in a file whose pickle names `modules`."""
    stamp = {
        "xcompat": __version__,
        "torch": str(torch.__version__),
        "python": ".".join(map(str, sys.version_info[:3])),
        "byteorder": sys.byteorder,
    }
    if "numpy" in sys.modules:
        stamp["numpy"] = str(sys.modules["numpy"].__version__)
    return {**stamp, **_library_versions(modules)}


def _library_versions(modules: Iterable[str]) -> dict[str, str]:
    """Return the version of each library that one of these modules belongs to."""
    packages = sorted({module.partition(".")[0] for module in modules} - {"torch", "numpy", "xcompat"})
    versions = {name: vars(sys.modules[name]).get("__version__") for name in packages if name in sys.modules}
    versions = {name: version or _distribution_version(name) for name, version in versions.items()}
    found = [
        (name, version)
        for name, version in versions.items()
        if re.fullmatch(r"[0-9][\w.+!-]{0,40}", str(version))
    ]
    return {
        name: str(version) for name, version in found[:_MOST_LIBRARIES] if name not in ("python", "byteorder")
    }


def _distribution_version(package: str) -> object:
    """A lazy module keeps `__version__` out of its dict, and some packages have only their metadata."""
    module = sys.modules[package]
    if "-packages" not in str(vars(module).get("__file__") or vars(module).get("__path__")):
        return None
    with contextlib.suppress(Exception):
        return getattr(module, "__version__", None) or importlib.import_module("importlib.metadata").version(
            package
        )
    return None
