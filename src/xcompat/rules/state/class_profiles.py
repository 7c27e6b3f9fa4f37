"""The `behaviour` sections of all builds, indexed by class.

The probe constructs each class with base arguments, and again with other options. Each such trial is a case.
A class is listed under its kind and its label, which is a short name such as `Conv2d`.
"""

from __future__ import annotations

import functools
from typing import Any, FrozenSet, Mapping, NamedTuple, Union, cast

from xcompat.evidence.model import Evidence
from xcompat.profiles import sections
from xcompat.profiles.encodings import ABSENT, digests_agree
from xcompat.profiles.sections import BEHAVIOUR, MODULES, OPTIMIZERS, SCHEDULERS
from xcompat.rules.state.placeholders import from_profile, is_numeric
from xcompat.targets.platforms import REFERENCE

BASE_CLASS = "Module"

CaseResult = Union[int, str, None]
"""A digest of the outputs, the name of the use that failed, or None for a success with random outputs."""
CaseOptions = FrozenSet[str]
"""The options of a case, each a token such as `padding=2`. The base case has none."""


def agree(first: CaseResult, second: CaseResult) -> bool:
    """Whether both uses succeeded, and their outputs are not known to differ."""
    if isinstance(first, str) or isinstance(second, str):
        return False
    return first is None or second is None or digests_agree(first, second)


def option_of(token: str) -> str:
    """Return the name in a profile's `name=value`."""
    return token.partition("=")[0]


class MeasuredCase(NamedTuple):
    """What one build did with one choice of options."""

    state: Mapping[str, Any]
    """The attributes that differ from those of the base case."""
    restored: CaseResult
    live: CaseResult
    """The result before saving, which is what the writer of a file computed."""
    needs: Mapping[str, CaseResult]
    """For each needed attribute, the result without it."""
    forms: Mapping[str, Mapping[str, bool]]


class ClassProfile:
    """What was measured for one class in one build. `common` is that build's profile of `Module`."""

    def __init__(self, found: sections.ClassRecord, common: ClassProfile | None) -> None:
        self.path: str = found["class"]
        self.parent: str = found.get("parent", "")
        self.keys = {label: frozenset(keys.split()) for label, keys in found.get("keys", {}).items()}
        """The keys of its state dict, by case. They are recorded for only a few classes."""
        self.version: int = found.get("version", 0)
        self.is_tried = "digest" in found
        base = _case(found)
        self.is_positional = "[0]" in base.state
        """Whether its state is a tuple. The items are then named `[0]`, `[1]` and so on."""
        inherited = common.state if common and not self.is_positional else {}
        self.state: dict[str, Any] = {**inherited, **base.state}
        """The attributes of the base case, including those that every module has."""
        self.base = base._replace(state={})
        self.cases = {frozenset(key.split()): _case(case) for key, case in found.get("cases", {}).items()}
        self.options = {option_of(token) for key in self.cases for token in key} | {*found.get("untried", ())}
        self.seen: dict[str, set[Any]] = {name: {value} for name, value in self.state.items()}
        """The values that each attribute had in any case."""
        for case in self.cases.values():
            for name, value in case.state.items():
                self.seen.setdefault(name, {ABSENT}).add(value)
        self.always = [
            name for name, seen in self.seen.items() if ABSENT not in seen and not is_child_option(name)
        ]
        """The attributes that it has in every case."""
        self.has_state = any(name.startswith("state.") for name in self.seen)
        self.conditions = {key: self._conditions(key) for key in self.cases}
        """For each case, the attribute values that show that a saved object has those options."""

    def _conditions(self, key: CaseOptions) -> dict[str, Any]:
        state = self.cases[key].state
        names = {option_of(token) for token in key}
        conditions = {name: value for name, value in state.items() if name in names or is_child_option(name)}
        for name in names - state.keys() if conditions else ():
            if name in self.state and not is_numeric(self.state[name]):
                conditions[name] = self.state[name]
        return conditions or {name: value for name, value in state.items() if not is_numeric(value)}

    def case(self, key: CaseOptions) -> MeasuredCase | None:
        """The case that this build runs for the options `key`. It ignores options that it does not have."""
        known = frozenset(token for token in key if option_of(token) in self.options)
        if known not in self.cases:
            # A value that is a separate case in one build can be the default in another.
            known -= {f"{name}={self.state[name]}" for name in map(option_of, known) if name in self.state}
        return self.cases.get(known) if known else self.base


class ClassProfiles:
    """The profiles of all classes in all builds. Each is parsed when it is first needed."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        measured = [name for name in evidence.environments if (name, BEHAVIOUR) in evidence.profile_sources]
        # Use only x86 builds as the reference for the writer's results, since processors compute differently.
        self.writers = [name for name in measured if name.startswith(f"{REFERENCE}-")] or measured
        self._parsed: dict[tuple[str, str, str], ClassProfile | None] = {}
        self._distinct: dict[object, list[tuple[sections.ClassRecord, ClassProfile]]] = {}
        self.classes: dict[str, tuple[str, str]] = {}
        """The kind and label of each class, under every dotted name that a build gives it."""
        self.labels: dict[str, dict[str, None]] = {}
        self._public: dict[str, set[str]] = {}
        for build in measured:
            for kind, classes in self._section(build).items():
                self.labels.setdefault(kind, {}).update(dict.fromkeys(classes))
                if kind in (MODULES, OPTIMIZERS, SCHEDULERS):
                    self.classes.update({found["class"]: (kind, label) for label, found in classes.items()})

    def get(self, build: str, kind: str, label: str) -> ClassProfile | None:
        """Return one build's profile of a class, or None if the build does not have the class."""
        key = (build, kind, label)
        if key not in self._parsed:
            found = self._section(build).get(kind, {}).get(label)
            inherits = found and kind == MODULES and label != BASE_CLASS and ".utils." not in found["class"]
            common = self.get(build, kind, BASE_CLASS) if inherits else None
            self._parsed[key] = self._shared(found, common) if found else None
        return self._parsed[key]

    def _shared(self, found: sections.ClassRecord, common: ClassProfile | None) -> ClassProfile:
        """Builds with equal measurements share one object, so that it is compared only once."""
        alike = self._distinct.setdefault((found["class"], common), [])
        profile = next((profile for other, profile in alike if other == found), None)
        if profile is None:
            profile = ClassProfile(found, common)
            alike.append((found, profile))
        return profile

    def by_writer(self, kind: str, label: str) -> dict[str, ClassProfile]:
        """The class's profile in each build that may have written such an object."""
        found = ((build, self.get(build, kind, label)) for build in self.writers)
        return {build: profile for build, profile in found if profile and profile.state}

    def with_keys(self, build: str) -> dict[str, ClassProfile]:
        """The module classes whose state dict keys were recorded for `build`, by label."""
        labels = (label for label, found in self._section(build).get(MODULES, {}).items() if "keys" in found)
        return {label: one for label in labels for one in [self.get(build, MODULES, label)] if one}

    def public_attributes(self) -> dict[str, set[str]]:
        """For each class of `torch.nn`, the public attributes that it has in every build."""
        for build in () if self._public else self.writers:
            for label, found in self._section(build).get(MODULES, {}).items():
                if found["class"].startswith("torch.nn.modules.") and not label.startswith("Lazy"):
                    names = {name for name in found.get("state", ()) if name[0].isalpha() and "." not in name}
                    self._public[label] = self._public.get(label, names) & names
        return self._public

    def _section(self, build: str) -> sections.Behaviour:
        return cast("sections.Behaviour", self._evidence.profile(build, BEHAVIOUR) or {})


@functools.lru_cache(maxsize=8)
def class_profiles_of(evidence: Evidence) -> ClassProfiles:
    return ClassProfiles(evidence)


def is_child_option(name: str) -> bool:
    """Whether `name` is an option of a submodule, such as `self_attn.batch_first`."""
    return "." in name and not name.startswith(("state.", "defaults."))


def _case(found: sections.CaseRecord) -> MeasuredCase:
    restored = found.get("digest")
    state = {name: from_profile(value) for name, value in found.get("state", {}).items()}
    needs, forms = found.get("needs", {}), found.get("forms", {})
    return MeasuredCase(state, restored, found.get("live", restored), needs, forms)
