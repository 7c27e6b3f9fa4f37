"""Reads the locks of uv, poetry, pdm, pip and conda-lock as the installations that they may give."""

from __future__ import annotations

import importlib
import itertools
import re
import sys
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

from xcompat._util.text import one_line
from xcompat._util.text_files import parse_toml, read_text, read_toml
from xcompat.errors import TargetError
from xcompat.libraries.installation import NAME_AN_ENVIRONMENT
from xcompat.libraries.locked import Locked, Package, at_address, normal
from xcompat.libraries.requirements import read_requirements
from xcompat.libraries.uv import uv

_SUBDIRS = {
    "linux-64": ("linux", "x86_64"),
    "linux-aarch64": ("linux", "aarch64"),
    "linux-ppc64le": ("linux", "ppc64le"),
    "osx-arm64": ("darwin", "arm64"),
    "osx-64": ("darwin", "x86_64"),
}
_LINUX = {
    "sys_platform": "linux",
    "platform_system": "Linux",
    "os_name": "posix",
    "platform_machine": "x86_64",
    "implementation_name": "cpython",
    "platform_python_implementation": "CPython",
}
_MINORS = range(7, 25)
_MOST_CHOICES = 64


class _Outcome(NamedTuple):
    """What a lock installs for one Python, and one choice among the things that exclude each other."""

    choice: tuple[str, ...]
    python: str
    packages: list[Package]

    def minor(self, name: str) -> str:
        return _minor(next((package.version for package in self.packages if package.name == name), ""))


def read_lock(
    path: Path, python: str | None = None, choice: Sequence[str] | None = None
) -> dict[str, Locked]:
    """Read a lock or a requirements file. `python` and `choice` are what the target's name says.

    Return an installation for each torch that it may install, under the ending that makes a target name it.
    """
    text = read_text(path)
    pinned = python or _python_beside(path)
    try:
        if re.search(r"(?m)^\s*\[\[packages?\]\]", text):
            return _of_toml(read_toml(path), path, pinned, choice)
        if choice is not None:
            raise TargetError(f"{path} has no extras to choose from", "remove the brackets")
        if re.search(r"(?m)^package:", text):
            return {"": _of_conda_lock(text, path)}
    except TargetError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"{path} is not a valid lock file ({one_line(str(error), 200)})"
        raise TargetError(cause, "make it again") from error
    if not re.search(r"\.(?:txt|in)$|requirements", path.name.lower()):
        raise TargetError(f"{path} is not an environment", NAME_AN_ENVIRONMENT)
    return {"": read_requirements(path, python, pinned)}


def _of_toml(
    document: dict[str, Any], path: Path, python: str | None, choice: Sequence[str] | None
) -> dict[str, Locked]:
    pythons = _pythons(document, path, python)
    outcomes = [
        outcome
        for made, rows in _choices(document, path)
        for version in pythons
        for outcome in _outcomes(made, rows, version, path.parent)
    ]
    if choice is not None:
        known = sorted({word for outcome in outcomes for word in outcome.choice})
        wanted = set(map(normal, choice))
        outcomes = [
            item
            for item in outcomes
            if (wanted <= set(map(normal, item.choice)) if wanted else not item.choice)
        ]
        if not outcomes:
            fix = f"choose among {', '.join(known)}" if known else "remove the brackets"
            raise TargetError(f"{path} does not offer the choice {', '.join(choice) or 'of nothing'}", fix)
    groups: dict[tuple[str, str], list[_Outcome]] = {}
    for outcome in [item for item in outcomes if item.minor("torch")] or outcomes:
        # numpy 1 cannot read what numpy 2 pickles.
        groups.setdefault((outcome.minor("torch"), outcome.minor("numpy").partition(".")[0]), []).append(
            outcome
        )
    has_choices = len({outcome.choice for outcome in outcomes}) > 1
    installations = {}
    for group in groups.values():
        first = group[0]
        brackets = "".join(f"[{word}]" for word in first.choice if word not in (choice or ()))
        ending = (brackets or "[]") if has_choices else ""
        ending += f"+py{_minor(first.python)}" if len(pythons) > 1 else ""
        installation = Locked([package for item in group for package in item.packages], _minor(first.python))
        installation.assumptions = (
            f"all of {path.name} is installed, on x86 with Python {_minor(first.python)}",
        )
        installations[ending if len(groups) > 1 else ""] = installation
    return installations


def _pythons(document: dict[str, Any], path: Path, python: str | None) -> list[str]:
    """Return the newest patch of each Python that the lock allows, or of the one that was named."""
    metadata = document.get("metadata", {})
    pdm = (metadata.get("targets") or [{}])[0].get("requires_python")
    wanted = document.get("requires-python") or metadata.get("python-versions") or pdm
    if not wanted and not python:
        python = "{}.{}".format(*sys.version_info)
    found: list[str] = []
    for minor in [python] if python else [f"3.{number}" for number in _MINORS]:
        patches = (f"{minor}.{patch}" for patch in range(30, -1, -1))
        found += itertools.islice((version for version in patches if _allows(wanted or "*", version)), 1)
    if not found:
        cause = f"{path} needs Python {wanted}, and not {python or '3.7 or later'}"
        raise TargetError(cause, f"name the target's Python, as in env:{path}+py3.11")
    return found


def _allows(constraint: str, python: str) -> bool:
    """Evaluate a range of Pythons, which poetry may write with `^`, `~` and `||`."""
    lowest = re.fullmatch(r"(?:>=|\^) ?3\.([0-9]+)(?:\.0)?|\*", constraint)
    if lowest:  # The usual case works without the package `packaging`.
        return int(python.split(".")[1]) >= int(lowest[1] or 0)
    text = re.sub(r"~(?!=) *(3\.[0-9]+)[.0-9]*", r"==\1.*", constraint.replace("^", ">="))
    ranges = (re.sub(r"^(3\.[0-9]+)$", r"\1.*", part.strip()) for part in re.split(r"\|\|?", text))
    specifiers = _needing("packaging.specifiers").SpecifierSet
    return any(python in specifiers(f"=={part}" if part[:1].isdigit() else part) for part in ranges)


def _choices(document: dict[str, Any], path: Path) -> list[tuple[tuple[str, ...], list[Any]]]:
    """Return the lock's rows for each choice among its conflicting extras, groups and members."""
    rows = document.get("package") or document["packages"]
    members = [row["name"] for row in rows if {"editable", "virtual"} & set(row.get("source", ()))]
    if path.name == "uv.lock" and members:
        members = document.get("manifest", {}).get("members", members[:1])
        try:
            return list(_exports(document.get("conflicts", []), members, path))
        except TargetError:
            pass  # uv is absent, or needs the project's other files. The rows hold all that it could choose.
    return [((), rows)]


def _exports(
    conflicts: list[Any], members: list[str], path: Path
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    def named(item: dict[str, str]) -> tuple[str, str]:
        return next((kind, item[kind]) for kind in ("extra", "group", "package") if kind in item)

    rivals = [set(map(named, conflict)) for conflict in conflicts]
    items = sorted(set().union(*rivals))
    subsets = (
        chosen for size in range(len(rivals), -1, -1) for chosen in itertools.combinations(items, size)
    )
    allowed = [
        chosen
        for chosen in itertools.islice(subsets, _MOST_CHOICES**2)
        if all(len(rival.intersection(chosen)) <= 1 for rival in rivals)
    ]
    if () not in allowed or len(allowed) > _MOST_CHOICES:
        raise TargetError(f"{path} has too many conflicts to try them all")
    for chosen in allowed:
        left_out = [item for item in items if item not in chosen]
        options = [f"--no-{kind}={name}" for kind, name in left_out if kind != "package"]
        kept = [f"--package={name}" for name in members if ("package", name) not in left_out]
        options += ["--all-packages"] if len(kept) == len(members) else kept
        words = ["export", "--frozen", "--offline", "--format=pylock.toml", "--all-extras", "--all-groups"]
        rows = parse_toml(uv(*words, *options, cwd=path.parent)).get("packages", [])
        yield tuple(name for _, name in chosen), rows


def _outcomes(choice: tuple[str, ...], rows: list[Any], python: str, folder: Path) -> Iterator[_Outcome]:
    """Yield what the rows install. Of several torches, each is a choice, such as `torch2.4`."""
    packages = [_package(row, folder) for row in rows if _may_install(row, python)]
    torches = {_minor(package.version): package for package in packages if package.name == "torch"}
    if len(torches) <= 1:
        yield _Outcome(choice, python, packages)
        return
    others = [package for package in packages if package.name != "torch"]
    for minor, torch in torches.items():
        yield _Outcome((*choice, f"torch{minor}"), python, [torch, *others])


def _may_install(row: dict[str, Any], python: str) -> bool:
    needed = row.get("python-versions") or row.get("requires_python")
    if needed and row["name"].lower() in ("torch", "numpy") and not _allows(needed, python):
        return False
    markers = row.get("resolution-markers") or row.get("markers") or row.get("marker") or ""
    # poetry may give a marker for each group.
    markers = (
        [markers] if isinstance(markers, str) else markers.values() if isinstance(markers, dict) else markers
    )
    return any(_fits(marker, python) for marker in markers)


def _fits(marker: str, python: str) -> bool:
    """Whether a marker holds on x86 Linux, for some choice of extras and groups."""
    if not marker:
        return True
    about_extras = (
        r"""extra *[=!]= *["'][^"']*["']|["'][^"']*["'] +(?:not +)?in +(?:extras|dependency_groups)"""
    )
    values = {**_LINUX, "python_version": _minor(python), "python_full_version": python}
    parsed = _needing("packaging.markers").Marker(re.sub(about_extras, "os_name == 'posix'", marker))
    return bool(parsed.evaluate(values))


def _package(row: dict[str, Any], folder: Path) -> Package:
    """Read a row. Each tool has its own keys for where a package comes from."""
    name, version, source = normal(row["name"]), row.get("version", ""), row.get("source", {})
    if not isinstance(version, str):
        raise TypeError(f"the version of {name} is not in quotes")
    repository = source.get("git") or row.get("git") or row.get("vcs", {}).get("url")
    if repository or "vcs" in row or source.get("type") == "git":
        return Package(name, version, elsewhere=repository or source.get("url", "a repository"))
    index = (
        source.get("url") if source.get("type") == "legacy" else source.get("registry") or row.get("index")
    )
    if index:
        return Package(name, version, index if "://" in index else str((folder / index).absolute()))
    places = {**row, **source, **row.get("archive", {}), **row.get("directory", {})}
    keys = ("path", "url", "editable", "virtual", "directory")
    address = next((places[key] for key in keys if isinstance(places.get(key), str)), None)
    if address is None and not version:
        raise KeyError(f"{name} has no version")
    return Package(name, version) if address is None else at_address(name, version, address, folder)


def _of_conda_lock(text: str, path: Path) -> Locked:
    yaml = _needing("yaml")
    try:
        # Every value is read as text, since YAML would take the version 1.10 for the number 1.1.
        rows = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))["package"]
    except yaml.YAMLError as error:
        raise TargetError(f"{path} is not valid YAML", "make it again") from error
    subdir = next((name for name in _SUBDIRS if any(row["platform"] == name for row in rows)), None)
    if subdir is None:
        raise TargetError(
            f"{path} has no platform that xcompat knows", f"lock it for one of {', '.join(_SUBDIRS)}"
        )
    packages = {}
    for row in rows:
        if row["platform"] == subdir:
            name, address = normal(row["name"]), (row.get("source") or {}).get("url")
            version = row["version"].strip()
            packages[name] = (
                at_address(name, version, address, path.parent) if address else Package(name, version)
            )
    installation = Locked(packages.values(), packages["python"].version, *_SUBDIRS[subdir])
    installation.assumptions = (
        f"the conda packages of {path.name} have the source of the same wheels, on {subdir}",
    )
    return installation


def _python_beside(path: Path) -> str | None:
    pinned = path.with_name(".python-version")
    match = re.search(r"3\.[0-9]+", read_text(pinned)) if pinned.is_file() else None
    return match[0] if match else None


def _minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def _needing(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise TargetError(
            f"reading this lock needs the package {module.partition('.')[0]!r}",
            "install xcompat's `env` extra",
        ) from None
