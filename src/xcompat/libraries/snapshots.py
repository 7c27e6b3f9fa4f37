"""A snapshot: the versions and the summarised source of an environment's libraries, in one small file."""

from __future__ import annotations

import contextlib
import gzip
import io
import json
import re
import zlib
from typing import Any, Collection, Iterator

from xcompat.errors import TargetError
from xcompat.libraries.digests import Digests
from xcompat.libraries.installation import Installation, Unseen
from xcompat.libraries.summary import Summary

FORMAT, VERSION = "xcompat-snapshot", 1
MAX_BYTES = 256 << 20
# The evidence has torch and numpy, and no checkpoint names the others.
_LEFT_OUT = r"torch(gen)?|functorch|numpy|pip|setuptools|pkg_resources|sympy|mpmath|triton|nvidia|cuda"


class Snapshot(Installation):
    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document["facts"], document["versions"], document["owners"])
        self.assumptions = tuple(document["assumptions"])
        self._modules: dict[str, Summary] = document["modules"]
        self._packages: dict[str, bool] = document["packages"]

    def packages(self) -> list[str]:
        return list(self._packages)

    def modules(self, package: str, defining: str = "") -> Iterator[str]:
        self._summarise(package)
        return (module for module in self._modules if module.partition(".")[0] == package)

    def _summarise(self, module: str) -> Summary | None:
        package = module.partition(".")[0]
        if not self._packages.get(package, True) or _is_test(module):
            raise Unseen(f"the snapshot leaves out {module}")
        return self._modules.get(module)

    def _digest(self, module: str) -> Digests | None:
        return (self._summarise(module) or {}).get("digests")


def _is_test(module: str) -> bool:
    return bool(re.search(r"\.tests(?:\.|$)", module))


def capture(installation: Installation, wanted: Collection[str] = ()) -> bytes:
    """Return a snapshot of the `wanted` packages, or of all. The same packages always give the same bytes."""
    packages = {}
    modules: dict[str, Summary | None] = {}
    for package in dict.fromkeys((*installation.packages(), *wanted)):
        packages[package] = package in wanted or not (wanted or re.fullmatch(_LEFT_OUT, package))
        try:
            names = (
                [name for name in installation.modules(package) if not _is_test(name)]
                if packages[package]
                else []
            )
            folders = {name.rsplit(".", depth)[0] for name in names for depth in range(name.count(".") + 1)}
            modules.update({name: _with_digests(installation, name) for name in sorted(folders)})
        except Unseen:
            packages[package] = False
        if package in wanted and not modules.get(package):
            raise TargetError(
                f"the environment has no package {package!r}", "name packages as you import them"
            )
    document = {
        "format": FORMAT,
        "version": VERSION,
        **{key: getattr(installation, key) for key in ("facts", "versions", "owners", "assumptions")},
        "packages": packages,
        "modules": {name: summary for name, summary in modules.items() if summary is not None},
    }
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream:
        stream.write(json.dumps(document, separators=(",", ":")).encode())
    return packed.getvalue()


def _with_digests(installation: Installation, module: str) -> Summary | None:
    summary = installation.summary(module)
    with contextlib.suppress(Unseen):
        return summary and {**summary, "digests": installation.digests(module)}
    return summary


def read_snapshot(path: str) -> Snapshot:
    fix = "make it again with `xcompat env capture`"
    try:
        with gzip.open(path) as stream:
            document = json.loads(stream.read(MAX_BYTES))
        if document["format"] == FORMAT and document["version"] > VERSION:
            raise TargetError(
                f"the snapshot {path} is in format {document['version']}, and xcompat reads {VERSION}",
                "upgrade xcompat",
            )
        return Snapshot(document)
    except TargetError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, RecursionError) as error:
        raise TargetError(f"{path} is not a whole snapshot", fix) from error
