"""Follows a dotted name through an installation's source, as an import would, without importing anything."""

from __future__ import annotations

import builtins
import enum
from typing import Any, Callable, Iterator, Mapping, NamedTuple

from xcompat.libraries.installation import Installation, Unseen
from xcompat.libraries.summary import Summary

_MOST_STEPS = 2000


class Kind(enum.Enum):
    CLASS = "class"
    FUNCTION = "function"
    VALUE = "value"
    MODULE = "module"
    OUTSIDE = "outside"
    """It belongs to a package that is judged otherwise, such as torch or the standard library."""
    COMPILED = "compiled"
    ABSENT = "absent"
    UNCERTAIN = "uncertain"
    """The source does not show whether it is there."""


class Found(NamedTuple):
    """Where a name leads."""

    kind: Kind
    module: str
    name: str = ""
    summary: Mapping[str, Any] = {}
    """The summary of a class, or of a function with its `signature`. For an uncertain name, `why`."""

    @property
    def path(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module


class Lookup:
    """Looks names up in `installation`. `is_outside` tells the modules that it must not enter."""

    def __init__(self, installation: Installation, is_outside: Callable[[str], bool]) -> None:
        self._installation, self._is_outside = installation, is_outside
        self._followed: set[str] = set()

    def find(self, module: str, name: str) -> Found:
        """Find what a pickle gets when it imports `module` and takes `name` from it."""
        try:
            return self._within(self._module(module), name.split("."), set())
        except Unseen as gap:
            return _uncertain(module, name, str(gap))

    def ancestry(self, found: Found) -> list[Found]:
        """Return a class and all its bases, each class before its own bases."""
        order: list[Found] = []

        def visit(item: Found, depth: int) -> None:
            order[:] = [*(other for other in order if other.path != item.path), item]
            for base in item.summary.get("bases", ()) if item.kind is Kind.CLASS and depth < 20 else ():
                visit(self._base(item, base), depth + 1)

        visit(found, 0)
        return order

    def homes_of(self, package: str, name: str) -> Iterator[str]:
        """Yield the modules of a package that define a class of this name."""
        for module in self._installation.modules(package, defining=name):
            if "class" in (self._installation.summary(module) or {}).get("names", {}).get(name, ()):
                yield module

    def imported_with(self, module: str) -> Iterator[tuple[str, str]]:
        """Yield the names from other packages that importing a module always imports, each with its importer.

        The module's own package is followed through. A module that was followed before is left out.
        """
        package, pending = module.partition(".")[0], [module]
        for importer in pending:
            if importer not in self._followed:
                self._followed.add(importer)
                pending.append(importer.rpartition(".")[0] or package)
                for name in self._installation.requires(importer):
                    if name.partition(".")[0] == package:
                        pending.append(name)
                    else:
                        yield name, importer

    def _base(self, child: Found, base: str) -> Found:
        first = base.partition(".")[0]
        if first not in (self._installation.summary(child.module) or {})["names"] and hasattr(
            builtins, first
        ):
            return Found(Kind.OUTSIDE, "builtins", base)
        found = self.find(child.module, base) if base else None
        is_followed = (
            found and found.kind in (Kind.CLASS, Kind.OUTSIDE, Kind.COMPILED) and found.path != child.path
        )
        return found if found and is_followed else _uncertain(child.module, base or "?", "it is computed")

    def _module(self, module: str) -> Found:
        if self._is_outside(module):
            return Found(Kind.OUTSIDE, module)
        summary = self._installation.summary(module)
        if summary is not None:
            return Found(Kind.COMPILED if summary.get("compiled") else Kind.MODULE, module, "", summary)
        parent = module
        while "." in parent:
            parent = parent.rpartition(".")[0]
            around = self._installation.summary(parent) or {}
            if around.get("shims") or around.get("compiled"):
                return _uncertain(module, "", f"{parent} may register it while it is imported")
        return Found(Kind.ABSENT, module if self._installation.summary(parent) else parent)

    def _within(self, found: Found, names: list[str], seen: set[tuple[str, str]]) -> Found:
        for name in names:
            if found.kind is Kind.MODULE:
                found = self._member(found, name, seen)
            elif found.kind is Kind.CLASS:
                found = self._of_class(found, name)
            elif found.kind in (Kind.OUTSIDE, Kind.COMPILED):
                found = found._replace(name=f"{found.name}.{name}".lstrip("."))
            elif found.kind in (Kind.FUNCTION, Kind.VALUE):
                found = _uncertain(found.path, name, f"{found.path} is computed")
        return found

    def _of_class(self, owner: Found, name: str) -> Found:
        ancestry, inner = self.ancestry(owner), f"{owner.name}.{name}"
        for item in ancestry:
            if name in item.summary.get("classes", ()):
                return Found(Kind.CLASS, item.module, f"{item.name}.{name}", item.summary["classes"][name])
            if name in item.summary.get("methods", ()) or name in item.summary.get("members", ()):
                return Found(Kind.VALUE, owner.module, inner)
        if all(item.kind is Kind.CLASS or item.module in ("enum", "builtins") for item in ancestry):
            return Found(Kind.ABSENT, owner.module, inner)
        return _uncertain(owner.module, inner, "it may come from a base class")

    def _member(self, module: Found, name: str, seen: set[tuple[str, str]]) -> Found:
        is_new = (module.module, name) not in seen and len(seen) < _MOST_STEPS
        seen.add((module.module, name))
        entry = module.summary["names"].get(name) if is_new else None
        if entry is not None:
            return self._entry(module, name, entry, seen)
        inner = self._module(f"{module.module}.{name}")
        if inner.kind in (Kind.MODULE, Kind.COMPILED):
            return inner
        is_certain = not module.summary.get("dynamic")
        for star in module.summary.get("stars", ()) if is_new and not name.startswith("_") else ():
            source = self._module(star)
            found = self._member(source, name, seen) if source.kind is Kind.MODULE else None
            if found and found.kind not in (Kind.ABSENT, Kind.UNCERTAIN):
                return found
            is_certain &= found is not None and found.kind is Kind.ABSENT
        if is_certain:
            return Found(Kind.ABSENT, module.module, name)
        return _uncertain(module.module, name, f"{module.module} makes names while it is imported")

    def _entry(self, module: Found, name: str, entry: Summary, seen: set[tuple[str, str]]) -> Found:
        if "class" in entry:
            return Found(Kind.CLASS, module.module, name, entry["class"])
        if "function" in entry:
            return Found(Kind.FUNCTION, module.module, name, {**entry, "signature": entry["function"]})
        if "alias" in entry:
            first = entry["alias"].partition(".")[0]
            if first not in module.summary["names"] and hasattr(builtins, first):
                return Found(Kind.OUTSIDE, "builtins", entry["alias"])
            found = self._within(module, entry["alias"].split("."), seen)
        elif "import" in entry:
            source, _, last = entry["import"].rpartition(".")
            found = self._within(self._module(source), [last], seen) if source else self._module(last)
        else:
            return Found(Kind.VALUE, module.module, name)
        # The import may be optional, with a fallback that the summary does not keep.
        return (
            _uncertain(module.module, name, f"it comes from {found.path}")
            if found.kind is Kind.ABSENT
            else found
        )


def _uncertain(module: str, name: str, why: str) -> Found:
    return Found(Kind.UNCERTAIN, module, name, {"why": why})
