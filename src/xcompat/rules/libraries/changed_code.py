"""Finds code that an object runs on the target, and that differs from what it ran for its writer.

The source cannot show whether a change alters the results, so any change is reported.
"""

from __future__ import annotations

import itertools
from typing import Iterator, Mapping, NamedTuple

from xcompat.formats.model.nodes import Global
from xcompat.libraries.installation import Installation
from xcompat.libraries.lookup import Found, Kind
from xcompat.rules.libraries.attributes import ClassNeeds, lookup_in

_DEFINED = {Kind.CLASS, Kind.FUNCTION, Kind.VALUE}
_CALLS = ("forward", "__call__")
# A class such as a data frame reaches most of its library, which would take a minute to read.
_MOST_NAMES = 100


class Comparison(NamedTuple):
    changed: str = ""
    """The target's name for the nearest definition that differs."""
    other_packages: tuple[str, ...] = ()
    """The packages that the code calls into, and that were not compared although their versions differ."""


class _Definition(NamedTuple):
    module: str
    name: str
    digest: str
    uses: list[str]


def compare(
    writer: Installation, target: Installation, name: Global, asked: Mapping[str, str]
) -> Comparison | None:
    """Compare a name of the file, and all that it calls in its package. `asked` is as in `ClassNeeds`.

    Return None if either side lacks the name, or if it reaches too many others and the nearest are unchanged.
    Raises `Unseen` if a module's code is not available.
    """
    old, new = lookup_in(writer), lookup_in(target)
    first = (old.find(name.module, name.name), new.find(name.module, name.name))
    if not {first[0].kind, first[1].kind} <= _DEFINED:
        return None
    # A method may name its own class, as in `super(Layer, self)`, without making an instance.
    seen = {item.path for item in new.ancestry(first[1])}
    pending, others = [first], set()
    for pair in itertools.islice(pending, _MOST_NAMES):
        starts = asked if pair is first else {"__init__": ""}
        for before, after in _matched(_parts(writer, pair[0], starts), _parts(target, pair[1], starts)):
            if before is None or after is None:
                return Comparison(pair[1].path)
            if before.digest != after.digest:
                return Comparison(f"{after.module}.{after.name}")
            for used in after.uses:
                was, now = old.find(before.module, used), new.find(after.module, used)
                if _is_replaced(was, now):
                    return Comparison(f"{after.module}.{used}")
                if {was.kind, now.kind} <= _DEFINED and now.path not in seen:
                    seen.add(now.path)
                    if _package(now.module) == _package(after.module):
                        pending.append((was, now))
                    else:
                        others.add(_package(now.module))
    differing = tuple(item for item in sorted(others) if writer.version(item) != target.version(item))
    return Comparison("", differing) if len(pending) <= _MOST_NAMES else None


def _parts(
    installation: Installation, found: Found, asked: Mapping[str, str]
) -> dict[str, list[_Definition]]:
    """Return what using a name runs. For a class, that is each method and value that its use reaches."""

    def definition(module: str, name: str) -> _Definition:
        name = name.rstrip("=")  # A property's setter has one digest with its getter.
        digest, *uses = installation.digests(module).get(name, [""])
        return _Definition(module, name, digest, uses)

    if found.kind is not Kind.CLASS:
        return {"__call__": [definition(found.module, found.name)]}
    needs = ClassNeeds(found, lookup_in(installation))
    needs.asked.update(asked)
    used = {method.path: method for method in needs.used()}
    parts = {
        name: [definition(item.module, item.path[len(item.module) + 1 :]) for item in chain]
        for name, chain in needs.methods.items()
        if chain[0].path in used
    }
    reads = {read.attribute for method in used.values() for read in method.reads("reads", "may read")}
    for owner in needs.ancestry:
        for name in reads.intersection(owner.summary.get("members", ())).difference(parts):
            parts[name] = [definition(owner.module, f"{owner.name}.{name}")]
    return parts


def _matched(
    old: Mapping[str, list[_Definition]], new: Mapping[str, list[_Definition]]
) -> Iterator[tuple[_Definition | None, _Definition | None]]:
    """Pair the definitions, those that a call runs first. Another method that one side lacks is left out."""
    for name in (*_CALLS, *sorted(old.keys() & new.keys() - set(_CALLS))):
        yield from itertools.zip_longest(old.get(name, ()), new.get(name, ()))


def _is_replaced(was: Found, now: Found) -> bool:
    """Whether a name stands for something of torch, numpy or Python on only one side, or for another such."""
    return Kind.OUTSIDE in (was.kind, now.kind) and was.path != now.path


def _package(module: str) -> str:
    return module.partition(".")[0]
