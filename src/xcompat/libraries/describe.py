"""Describes the Python that runs it. It is sent as text to a target's interpreter, and imports no library.

With a package's name as its argument, it writes that package's source to stdout as a zip instead.
"""

from __future__ import annotations

import glob
import importlib.util
import io
import json
import os
import platform
import sys
import zipfile
from typing import Any, Iterator

MARKER = "xcompat-description "


def describe() -> dict[str, Any]:
    """Return the platform, the version of each distribution, and where each top-level module is."""
    versions: dict[str, str] = {}
    owners: dict[str, str] = {}
    names: set[str] = set()
    for folder in filter(os.path.isdir, sys.path):
        for entry in sorted(os.listdir(folder)):
            if entry.endswith((".dist-info", ".egg-info")):
                name, version = _identity(os.path.join(folder, entry))
                versions.setdefault(name, version)
                owners.update({top: name for top in _tops(os.path.join(folder, entry)) if top not in owners})
            else:
                names.add(entry.partition(".")[0])
    # Only its finder knows the packages of an editable install. They are often named as the distribution is.
    names.update(name.replace("-", "_") for name in versions)
    names.update(name.partition(".")[0] for name in _mapped())
    places = {name: _places(name) for name in sorted(names | set(owners)) if name.isidentifier()}
    places.update((name, found) for name, found in _mapped().items() if "." in name)
    return {
        "system": sys.platform,
        "machine": platform.machine(),
        "python": platform.python_version(),
        "executable": sys.executable,
        "versions": versions,
        "owners": owners,
        "places": {name: found for name, found in places.items() if found},
    }


def _mapped() -> dict[str, list[str]]:
    """Return the places of the modules that editable installs map by name, such as `company.models`."""
    mapped: dict[str, list[str]] = {}
    # site.py has imported the finders of setuptools.
    for finder in [module for name, module in list(sys.modules.items()) if name.startswith("__editable__")]:
        for name, stem in getattr(finder, "MAPPING", {}).items():
            mapped.setdefault(name, []).extend(filter(os.path.exists, (stem, f"{stem}.py")))
    return mapped


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8", errors="replace") as stream:
            return stream.read().splitlines()
    except OSError:
        return []


def _identity(info: str) -> tuple[str, str]:
    name, _, rest = os.path.basename(info).rpartition(".")[0].partition("-")
    stated = (
        ()
        if rest
        else (line[9:] for line in _lines(os.path.join(info, "PKG-INFO")) if line[:9] == "Version: ")
    )
    return name.lower().replace("_", "-").replace(".", "-"), rest.partition("-py")[0] or next(
        iter(stated), ""
    )


def _tops(info: str) -> set[str]:
    listed = _lines(os.path.join(info, "top_level.txt"))
    paths = listed or (line.partition(",")[0] for line in _lines(os.path.join(info, "RECORD")))
    return {path.partition("/")[0].replace(".py", "") for path in paths}


def _places(name: str) -> list[str]:
    """Return a package's folders, or a module's file. The standard library is left out."""
    try:
        # Looking for distutils makes setuptools import itself.
        spec = importlib.util.find_spec(name) if name not in ("__main__", "distutils") else None
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    found = spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    if spec.submodule_search_locations and spec.origin and _extends_its_path(spec.origin):
        portions = (os.path.join(folder, name) for folder in sys.path)
        found = list(dict.fromkeys([*found, *filter(os.path.isdir, portions)]))
    standard = os.path.dirname(os.__file__)
    return [
        str(path) for path in found if os.path.dirname(str(path)) not in (standard, f"{standard}/lib-dynload")
    ]


def _extends_its_path(source: str) -> bool:
    """Whether a package is a namespace of the older kind, whose `__init__.py` looks for its other parts."""
    return any("extend_path(" in line or "declare_namespace(" in line for line in _lines(source)[:60])


def files_of(module: str, places: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the path of each module's file, and the path that its dotted name stands for."""
    for place in places:
        inner = glob.iglob(os.path.join(glob.escape(place), "**", "*.*"), recursive=True)
        for path in inner if os.path.isdir(place) else [place]:
            if path.endswith((".py", ".so", ".pyd")):
                suffix = os.path.basename(path)[len(os.path.basename(path).partition(".")[0]) :]
                rest = suffix if path == place else "/" + os.path.relpath(path, place).replace(os.sep, "/")
                yield path, module.replace(".", "/") + rest


def main() -> None:
    sys.path[:] = filter(None, sys.path)  # The working folder is not part of the environment.
    if len(sys.argv) == 1:
        print(f"\n{MARKER}{json.dumps(describe())}")
        return
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        package = sys.argv[1]
        parts = {name: found for name, found in _mapped().items() if name.startswith(f"{package}.")}
        for module, places in {package: _places(package), **parts}.items():
            for path, name in files_of(module, places):
                archive.write(path, name) if path.endswith(".py") else archive.writestr(name, b"")
    sys.stdout.buffer.write(packed.getvalue())


if __name__ == "__main__":
    main()
