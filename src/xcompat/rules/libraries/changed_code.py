"""Finds code that an object runs on the target, and that differs from what it ran for its writer.

The source cannot show whether a change alters the results, so any change is reported. Nor can it show all
that Python calls, so finding none proves nothing.
"""

from __future__ import annotations

import itertools
from typing import Iterator, Mapping, NamedTuple

from xcompat.formats.model.nodes import Global
from xcompat.libraries.installation import Installation, Unseen
from xcompat.libraries.lookup import Found, Kind, Lookup
from xcompat.rules.libraries.attributes import ClassNeeds, lookup_in

_DEFINED = {Kind.CLASS, Kind.FUNCTION, Kind.VALUE}
_CALLS = ("forward", "__call__")
_NOT_COMPUTING = ("__repr__", "__str__", "extra_repr", "__doc__", "__constants__", "__getstate__")
# A class such as a data frame reaches most of its library, which would take a minute to read.
_MOST_NAMES = 100


class _Definition(NamedTuple):
    module: str
    name: str
    digest: str
    uses: list[str]


def first_change(writer: Installation, target: Installation, name: Global) -> str:
    """Compare a name of the file, and what it names in its package. Return the nearest change, or "".

    Raises `Unseen` if the code is not available on both sides.
    """
    old, new = lookup_in(writer), lookup_in(target)
    first = (_as_written(old, name), new.find(name.module, name.name))
    if not {first[0].kind, first[1].kind} <= _DEFINED:
        raise Unseen(f"the writer has no source of {name.path}")
    # A method may name its own class, as in `super(Layer, self)`, without making an instance.
    seen = {item.path for item in new.ancestry(first[1])}
    pending = [first]
    for pair in itertools.islice(pending, _MOST_NAMES):
        is_saved = pair is first
        for before, after in _matched(_parts(writer, pair[0], is_saved), _parts(target, pair[1], is_saved)):
            if before is None or after is None:
                return pair[1].path
            if before.digest != after.digest:
                return f"{after.module}.{after.name}"
            for used in after.uses:
                was, now = old.find(before.module, used), new.find(after.module, used)
                if Kind.OUTSIDE in (was.kind, now.kind) and was.path != now.path:
                    return f"{after.module}.{used}"
                is_own = now.module.partition(".")[0] == after.module.partition(".")[0]
                if is_own and {was.kind, now.kind} <= _DEFINED and now.path not in seen:
                    seen.add(now.path)
                    pending.append((was, now))
    return ""


def _as_written(lookup: Lookup, name: Global) -> Found:
    """Find a name in the writer's libraries. `convert` may have renamed a class that moved."""
    found = lookup.find(name.module, name.name)
    homes = (
        list(lookup.homes_of(name.module.partition(".")[0], name.name)) if found.kind is Kind.ABSENT else []
    )
    return lookup.find(homes[0], name.name) if len(homes) == 1 else found


def _parts(installation: Installation, found: Found, is_saved: bool) -> dict[str, list[_Definition]]:
    """Return the definitions of a name. For a class, those are its methods and values, with its bases'.

    What only makes an instance is left out if the instance comes from the file.
    """

    def definition(module: str, name: str) -> _Definition:
        digest, *uses = installation.digests(module).get(name, [""])
        return _Definition(module, name, digest, uses)

    if found.kind is not Kind.CLASS:
        return {"__call__": [definition(found.module, found.name)]}
    needs = ClassNeeds(found, lookup_in(installation))
    makers = (
        {item.path for item in needs.makers()} - {item.path for item in needs.used()} if is_saved else set()
    )
    parts: dict[str, list[_Definition]] = {}
    for owner in (item for item in needs.ancestry if item.kind is Kind.CLASS):
        for name in installation.digests(owner.module):
            member = name[len(owner.name) + 1 :] if name.startswith(f"{owner.name}.") else ""
            is_hidden = member in parts and len(parts[member]) >= len(needs.methods.get(member, ()))
            if (
                member not in ("", *_NOT_COMPUTING)
                and not is_hidden
                and f"{owner.module}.{name}" not in makers
            ):
                parts.setdefault(member, []).append(definition(owner.module, name))
    # A layer with no `forward` of its own runs that of its base in torch.
    layers = [item.name.rpartition(".")[2] for item in needs.ancestry if item.module.startswith("torch")]
    parts.setdefault("forward", [_Definition(found.module, found.name, name, []) for name in layers[:1]])
    return parts


def _matched(
    old: Mapping[str, list[_Definition]], new: Mapping[str, list[_Definition]]
) -> Iterator[tuple[_Definition | None, _Definition | None]]:
    """Pair the definitions, those that a call runs first. Another method that one side lacks is left out."""
    for name in (*_CALLS, *sorted(old.keys() & new.keys() - set(_CALLS))):
        yield from itertools.zip_longest(old.get(name, ()), new.get(name, ()))
