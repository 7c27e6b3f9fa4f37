"""Finds the attributes that the target's class reads and that a pickled instance lacks.

Unpickling fills `__dict__` and never runs `__init__`. So an attribute that a newer `__init__` sets is missing
from an older object, and the first method that reads it raises.
"""

from __future__ import annotations

from typing import Collection, Iterable, Iterator, Mapping, NamedTuple

from xcompat.formats.model.nodes import Value
from xcompat.formats.model.state_dicts import fields
from xcompat.formats.model.values import entries_of_state
from xcompat.libraries.installation import Installation
from xcompat.libraries.lookup import Found, Kind, Lookup
from xcompat.libraries.methods import CALLED, COMPUTED
from xcompat.libraries.summary import Summary
from xcompat.rules.objects.imports import is_library

# These run when the object is made or restored, and not when it is used.
_NOT_USES = ("__init__", "__post_init__", "__new__", "__getstate__", "__setstate__", "__reduce__", "__del__")
_PLAIN_BASES = ("nn.Module", "nn.modules.module.Module", "loss._Loss", "builtins.object", "abc.ABC")
# Through these, a class adds or runs layers without naming them.
_ANY_LAYER = (COMPUTED, "add_module", "register_module", "_modules", "children", "named_children")
# torch's bases set the first two. The third hides a method of every module, so it is a label from outside.
_OF_MODULES = ("training", "reduction", "type")


class Read(NamedTuple):
    """A place in the target's source that reads an attribute."""

    attribute: str
    where: str


class Method(NamedTuple):
    """A method, or a function that is given the instance."""

    path: str
    module: str
    summary: Summary

    def reads(self, *keys: str) -> Iterator[Read]:
        """Yield what its summary lists under these keys."""
        for key in keys:
            for name, line in self.summary.get(key, {}).items():
                yield Read(name, f"{self.path} reads it on line {line}")


def lookup_in(installation: Installation) -> Lookup:
    """Make a lookup that does not enter torch, numpy or the standard library, which are measured."""
    return Lookup(installation, lambda module: not is_library(module))


def held_values(value: Value) -> dict[str, Value]:
    """Return an instance's attributes, with a module's parameters, buffers and layers."""
    return {
        **fields(value),
        **_table(value, "_parameters"),
        **_table(value, "_buffers"),
        **_table(value, "_modules"),
    }


def active_parts(value: Value) -> tuple[tuple[str, str], ...]:
    """List what should shape a module's output: its weights, layers with weights, and options that are on.

    Each comes with what it is. Integers are left out, since most are sizes that are kept for reference.
    """
    state = fields(value)
    options = [name for name, item in state.items() if item and type(item) in (bool, float, str)]
    return (
        *((name, "a parameter {}") for name, item in _table(value, "_parameters").items() if item),
        *(
            (name, "a layer {} with weights")
            for name, item in _table(value, "_modules").items()
            if _has_weights(item)
        ),
        *((name, "the option {}") for name in options if name[:1] != "_" and name not in _OF_MODULES),
    )


def _table(module: Value, name: str) -> dict[str, Value]:
    return entries_of_state(fields(module).get(name))


def _has_weights(layer: Value) -> bool:
    """Whether a layer, or one directly inside it, has parameters."""
    layers = (layer, *_table(layer, "_modules").values())
    return any(any(_table(item, "_parameters").values()) for item in layers)


class ClassNeeds:
    """What a class and its bases set and read, taken together."""

    def __init__(self, found: Found, lookup: Lookup) -> None:
        self.lookup = lookup
        self.ancestry = lookup.ancestry(found)
        self.methods: dict[str, list[Method]] = {}
        """For each name, the definitions that a call reaches: the first, and those after `super()`."""
        self.provided: set[str] = set()
        """The attributes that the class itself has, or takes care of when an instance is restored."""
        self.asked: dict[str, str] = {}
        """The attributes and methods that the objects around an instance use, with where they do."""
        self._fields: dict[str, str] = {}
        self._helpers: dict[tuple[str, str], Found] = {}
        for owner in self.ancestry:
            summary = owner.summary
            self.provided.update(*(summary.get(key, ()) for key in ("members", "methods", "classes")))
            for name, line in summary.get("fields", {}).items():
                self._fields.setdefault(name, f"{owner.path} declares it as a field on line {line}")
            for name, method in summary.get("methods", {}).items():
                chain = self.methods.setdefault(name, [])
                if not chain or chain[-1].summary.get("super") or name == "__init__":
                    chain.append(Method(f"{owner.path}.{name}", owner.module, method))
        for name in ("__setstate__", "__getstate__", "__reduce__", "__getattr__"):
            for method in self.methods.get(name, ()):
                self.provided.update(
                    *(method.summary.get(key, ()) for key in ("sets", "may set", "mentions"))
                )
        uses = (
            read.attribute.split(".")
            for method in self.methods.get("__setstate__", ())
            for read in method.reads("inner reads", "inner may read")
        )
        for method in self.reached([name for name, use in uses if use == CALLED], "reads"):
            self.provided.update(method.summary.get("sets", ()))
        self.is_module = any(
            item.module.startswith("torch.nn") or item.name.startswith("nn.") for item in self.ancestry
        )

    def held_by(self, value: Value) -> dict[str, Value]:
        """Return the attributes that this class finds. Only a module looks among its layers and weights."""
        is_plain = all(
            item.kind is Kind.CLASS or item.module in ("builtins", "abc") for item in self.ancestry
        )
        found = fields(value) if is_plain else held_values(value)
        return {**found, **_table(value, "__dict__")}

    def used(self) -> list[Method]:
        """Return the methods that using an instance may run."""
        is_called = self.is_module and "forward" in self.methods
        starts = ["forward", "__call__", "train"] if is_called else self._public()
        return self.reached([*starts, "__setstate__", *self.asked])

    def always_used(self) -> list[Method]:
        """Return the methods that every call of an instance runs."""
        return self.reached(["forward", "__call__"] if self.is_module else ["__call__"], "reads")

    def makers(self, *keys: str) -> list[Method]:
        """Return the methods that making an instance may run. `keys` is as in `reached`."""
        return self.reached(["__init__", "__post_init__"], *keys)

    def set_later(self) -> set[str]:
        """Return the attributes that some method other than a maker may set."""
        makers = {method.path for method in self.makers()}
        others = (method for chain in self.methods.values() for method in chain if method.path not in makers)
        return _listed(others, "sets", "may set")

    def missing(self, held: Collection[str]) -> Iterator[Read]:
        """Yield the attributes that an instance with these should have, lacks, and needs in use."""
        absent, used = self._expected(set(held)), self.used()
        reads = [read for key in ("reads", "may read") for method in used for read in method.reads(key)]
        for method in (method for method in used if set(method.summary.get("named", ())) & set(held)):
            absent |= method.summary["named"].keys() - {*held, *self.provided}
            reads += method.reads("named")
        # A base such as pydantic's saves `__dict__` under that key, and leaves no default on the class.
        for owner in self.ancestry if "__dict__" in held else ():
            absent.update(
                name for name in owner.summary.get("annotated", ()) if name[0] != "_" and name not in held
            )
        # An object that is handed the instance may read any of its attributes.
        for method in (method for method in used if "hands over" in method.summary):
            where = f"{method.path} hands it to another object on line {method.summary['hands over']}"
            reads += [Read(name, where) for name in sorted(absent)]
        for read in (*reads, *_as_reads(self.asked), *_as_reads(self._fields)):
            if read.attribute in absent:
                absent.remove(read.attribute)
                yield read

    def ignored(self, parts: Collection[str]) -> list[str]:
        """Return those of a module's `parts` that neither its class nor an object around it names."""
        is_all_seen = all(
            item.kind is Kind.CLASS or item.path.endswith(_PLAIN_BASES) for item in self.ancestry
        )
        if not (parts and is_all_seen and self.is_module and "forward" in self.methods):
            return []
        named = _listed(self.reached(self.methods), "sets", "may set", "reads", "may read")
        if named.intersection(_ANY_LAYER):
            return []
        return [name for name in parts if name not in {*named, *self.asked, *self.provided}]

    def missing_of_bases(
        self, held: Collection[str], of_layers: Mapping[str, Collection[str]]
    ) -> Iterator[Read]:
        """Yield what an instance lacks of the attributes that its base in `torch.nn` always has."""
        for base in self.ancestry if "__setstate__" not in self.methods else ():
            name = base.name.rpartition(".")[2]
            if base.kind is Kind.OUTSIDE and name in of_layers:
                absent = {"_modules", *of_layers[name]}.difference(held, self.provided)
                yield from (Read(item, f"its class derives from {base.path}") for item in sorted(absent))

    def skipped_defaults(self, held: Collection[str], of_modules: Collection[str]) -> Iterator[Read]:
        """Yield what a module lacks because its class keeps `Module.__setstate__` from filling it in."""
        for method in self.methods.get("__setstate__", [])[-1:] if self.is_module else ():
            where = f"{method.path} replaces that of torch, which would add it"
            absent = (
                () if method.summary.get("super") else sorted(set(of_modules) - set(held) - self.provided)
            )
            yield from (Read(name, where) for name in absent)

    def reached(self, starts: Collection[str], *keys: str) -> list[Method]:
        """Return these methods, those that they call on `self`, and the functions to which they pass it.

        `keys` limits which calls are followed, to those under these keys of a summary.
        """
        found = [method for name in dict.fromkeys(starts) for method in self.methods.get(name, ())]
        seen = {method.path for method in found}
        for method in found:
            names = [name for key in keys or ("reads", "may read") for name in method.summary.get(key, ())]
            names += [f"{name}=" for name in method.summary.get("sets", ())]  # A property's setter.
            others = [other for name in names for other in self.methods.get(name, ())]
            for other in others if keys else (*others, *self._helpers_of(method)):
                if other.path not in seen:
                    seen.add(other.path)
                    found.append(other)
        return found

    def _helpers_of(self, method: Method) -> Iterator[Method]:
        for name in method.summary.get("helpers", ()):
            if (method.module, name) not in self._helpers:
                self._helpers[method.module, name] = self.lookup.find(method.module, name)
            found = self._helpers[method.module, name]
            if found.kind is Kind.FUNCTION:
                yield Method(found.path, found.module, dict(found.summary))

    def _expected(self, held: set[str]) -> set[str]:
        """Return the attributes that an instance made by this class would have, and this one lacks."""
        made = _listed(self.makers("reads"), "sets")
        made.update(self._fields)
        # A call such as `self.add_state("total")` sets that attribute, if its method computes a name.
        for maker in self.makers("reads"):
            for name, setter in maker.summary.get("declares", {}).items():
                if any(COMPUTED in item.summary.get("may set", ()) for item in self.methods.get(setter, ())):
                    made.add(name)
        # What is set only in a branch, but read by every call, must be set for every instance.
        in_branches = _listed(self.makers(), "sets", "may set")
        always_read = {read.attribute for method in self.always_used() for read in method.reads("reads")}
        made |= (in_branches & always_read) - self.set_later()
        # A method such as `fit` has run if the object has most of what only that method sets.
        for start, chain in self.methods.items():
            own = _listed(chain, "sets") - made
            # So has one of which it has a part, and more that the methods which it calls set.
            inner = _listed(self.reached([start]), "sets", "may set") - in_branches if own & held else set()
            if len(own & held) >= max(2, 0.6 * len(own)) or (
                2 * len(own & held) >= len(own) and len(inner & held) > 1
            ):
                made |= own
        return made - held - self.provided

    def _public(self) -> list[str]:
        return [
            name for name in self.methods if name not in _NOT_USES and (name[0] != "_" or name.endswith("__"))
        ]


def _listed(methods: Iterable[Method], *keys: str) -> set[str]:
    """Return the attributes that the summaries of these methods list under any of the keys."""
    return {name for method in methods for key in keys for name in method.summary.get(key, ())}


def _as_reads(places: Mapping[str, str]) -> Iterator[Read]:
    return (Read(name, where) for name, where in places.items())
