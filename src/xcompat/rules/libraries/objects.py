"""Judges each class and function of a library by the source that the target has installed.

What is certain fails, and what is only likely is `unknown`.
"""

from __future__ import annotations

import contextlib
import itertools
from typing import Iterator, Sequence, Tuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Remedy, Severity, condition, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import NEW, REDUCE, Call, Global
from xcompat.formats.model.state_dicts import fields
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import class_of
from xcompat.libraries.installation import Installation, Unseen
from xcompat.libraries.lookup import Found, Kind, Lookup
from xcompat.libraries.summary import COMPILED
from xcompat.profiles.sections import MODULES
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.edits import each, rename
from xcompat.rules.common.name_lookup import Presence, has, presence
from xcompat.rules.common.recorded_versions import recorded_version
from xcompat.rules.libraries import changed_code, kinds, neighbours, state_forms
from xcompat.rules.libraries.attributes import ClassNeeds, active_parts, lookup_in
from xcompat.rules.objects import side_effects
from xcompat.rules.objects.imports import is_library
from xcompat.rules.state.class_profiles import BASE_CLASS, class_profiles_of

Pairs = Tuple[Tuple[str, str], ...]

_TRY = "run `xcompat check --verify --smoke MODULE:FUNCTION` to try it there"


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    installation = reader.target.installation
    assert installation is not None
    judge = _Judge(file, reader, installation)
    for path, places in file.globals.items():
        name: Global = places[0].node
        if is_library(name.module) and not side_effects.may_act(file, name):
            yield from map(_with_remedy, judge.name(name, places, file.calls.get(path, [])))
    for place in file.calls.get(side_effects.GETATTR, ()):
        yield from map(_with_remedy, judge.member(place))


def _with_remedy(item: Finding | Assumption) -> Finding | Assumption:
    """A state dict needs none of the library's classes."""
    return item._replace(remedy=Remedy.WEIGHTS) if isinstance(item, Finding) else item


class _Judge:
    def __init__(self, file: FileIndex, reader: Reader, installation: Installation) -> None:
        self.file, self.reader, self.installation = file, reader, installation
        self.lookup = lookup_in(installation)
        self._needs: dict[str, ClassNeeds] = {}
        self._packages: dict[str, bool] = {}
        """Whether each package that a library imports is there."""
        for path, places in file.calls.items():
            name = places[0].node.func
            if path and is_library(name.module) and not side_effects.may_act(file, name):
                found = self.lookup.find(name.module, name.name)
                if found.kind is Kind.CLASS and not self._matches(name.module.partition(".")[0]):
                    self._needs[path] = ClassNeeds(found, self.lookup)
        neighbours.spread_uses(self._needs, file.derived(neighbours.holdings))

    def name(self, name: Global, places: list[Place], calls: list[Place]) -> Iterator[Finding | Assumption]:
        """Judge one name, and the objects that it makes."""
        package, place = name.module.partition(".")[0], (calls or places)[0]
        found = self.lookup.find(name.module, name.name)
        if found.kind in (Kind.ABSENT, Kind.UNCERTAIN):
            # `--provides` speaks only for a package that the environment itself does not have.
            if self.file.is_provided(name.path) and package not in self.installation.packages():
                yield condition(f"it has {package} from outside this environment")
            else:
                yield self._absent(name, found, places)._replace(place=place)
            return
        library = self._library(package)
        if found.kind is Kind.OUTSIDE:
            if (
                side_effects.may_act(self.file, Global(found.module, found.name))
                or calls
                or not has(self.reader, found.path)
            ):
                message = f"in {library}, {name.path} is another name for {found.path}"
                yield uncertain(ReasonCode.OPAQUE_OBJECT, message, _TRY, place)
            return
        yield from self._imports(library, name.module, place)
        if self.file.writer and found.kind is not Kind.COMPILED:
            yield from self._changes(self.file.writer, name, place)
        if self._matches(package):
            yield Assumption(f"{library} reads what the same version saved")
            return
        ancestry = self.lookup.ancestry(found) if found.kind is Kind.CLASS else [found]
        compiled = next((item for item in ancestry if item.kind is Kind.COMPILED), None)
        if compiled and not self._matches(compiled.module.partition(".")[0]):
            message = f"{compiled.path} is compiled code, and nothing shows that {library} wrote the file"
            yield uncertain(
                ReasonCode.COMPILED_CLASS, message, self._fix(package), place, subject=compiled.path
            )
            return
        if calls and found.kind in (Kind.VALUE, Kind.MODULE):
            message = (
                f"{library} computes {name.path} while it is imported, so its source does not show what it is"
            )
            yield uncertain(ReasonCode.OPAQUE_OBJECT, message, _TRY, place)
            return
        yield from self._arguments(library, ancestry, calls)
        if name.path in self._needs:
            yield from self._instances(library, found, self._needs[name.path], calls)
        yield Assumption(f"{library} was judged by its source, and not run")
        yield condition(f"{library} computes what the writer's version did")

    def _changes(self, writer: Installation, name: Global, place: Place) -> Iterator[Finding]:
        """Compare the code that a name runs with the writer's. They may differ under one version."""
        package = name.module.partition(".")[0]
        try:
            changed = changed_code.first_change(writer, self.installation, name)
        except Unseen as gap:
            message = f"the code of {package} was not compared with that of --from: {gap}"
            yield Finding(ReasonCode.CHANGED_CODE, message, "", place, Severity.NOTE, subject=package)
            return
        if changed:
            theirs = f"the writer's {package} {writer.version(package)}".strip()
            message = f"{self._library(package)} may give other results: {changed} is not as in {theirs}"
            fix = f"compare the outputs in both environments, or install {theirs}"
            yield uncertain(ReasonCode.CHANGED_CODE, message, fix, place, subject=changed)

    def member(self, place: Place) -> Iterator[Finding | Assumption]:
        """Judge a lookup on a class, or on an object, which is how a bound method is pickled."""
        holder, member = (*place.node.args, None, None)[:2]
        owner = holder if type(holder) is Global else class_of(holder)
        if not owner or type(member) is not str or not is_library(owner.module) or member in fields(holder):
            return
        if self.lookup.find(owner.module, owner.name).kind is Kind.CLASS:
            has_hook = self.lookup.find(owner.module, f"{owner.name}.__getattr__").kind is Kind.VALUE
            for item in self.name(Global(owner.module, f"{owner.name}.{member}"), [place], []):
                if isinstance(item, Finding) and has_hook and owner is not holder:
                    item = item._replace(severity=Severity.UNKNOWN)
                yield item

    def _imports(self, library: str, module: str, place: Place) -> Iterator[Finding]:
        """Find what importing a module needs and the environment lacks. Its code may still supply that."""
        for path, importer in self.lookup.imported_with(module):
            package = path.partition(".")[0]
            if package not in self._packages:
                self._packages[package] = not is_library(package) or self.installation.may_have(package)
            if not self._packages[package] and not self.file.is_provided(package):
                lacked, fix = (
                    package,
                    f"install it; or, if it gets there another way, pass --provides {package}",
                )
            elif (
                package in ("torch", "numpy")
                and "." in path
                and presence(self.reader, path) is Presence.ABSENT
            ):
                lacked, fix = (
                    path,
                    f"install a version of {library.partition(' ')[0]} that suits this {package}",
                )
            else:
                continue
            message = f"in {library}, {importer} imports {lacked}, which the environment does not have"
            yield uncertain(ReasonCode.UNKNOWN_GLOBAL, message, fix, place, subject=lacked)

    def _library(self, package: str) -> str:
        return f"{package} {self.installation.version(package) or 'in this environment'}"

    def _matches(self, package: str) -> bool:
        recorded = recorded_version(self.file, package).partition("+")[0]
        return bool(recorded) and recorded == self.installation.version(package).partition("+")[0]

    def _fix(self, package: str) -> str:
        recorded, weights = (
            recorded_version(self.file, package),
            "take its weights with `xcompat convert --weights`",
        )
        wanted = f"=={recorded}" if recorded and not self._matches(package) else " in the writer's version"
        return f"install {self.installation.distribution(package)}{wanted}, or {weights}"

    def _absent(self, name: Global, found: Found, places: list[Place]) -> Finding:
        package = name.module.partition(".")[0]
        if found.kind is Kind.ABSENT and found.module == package and not found.name:
            for module in self._compiled_as(package):
                message = (
                    f"the environment has no {package}, but {module} may register itself under that name"
                )
                return uncertain(ReasonCode.UNKNOWN_GLOBAL, message, _TRY, subject=package)
            message = f"the environment has no {package}, which {name.path} needs"
            return Finding(ReasonCode.MISSING_GLOBAL, message, self._fix(package), subject=package)
        if found.kind is Kind.UNCERTAIN and package not in self.installation.packages():
            message = f"it needs {package}, and {found.summary['why']}"
            fix = f"add it to the environment; or, if it gets there another way, pass --provides {package}"
            return uncertain(ReasonCode.UNKNOWN_GLOBAL, message, fix, subject=package)
        homes = self._homes(self.lookup, package, name.name)
        message = f"{self._library(package)} has no {name.path}"
        finding = Finding(ReasonCode.MISSING_GLOBAL, message, self._fix(package), subject=name.path)
        if found.kind is Kind.UNCERTAIN:
            message = f"{name.path} was not found in {self._library(package)}, but {found.summary['why']}"
            finding = uncertain(ReasonCode.UNKNOWN_GLOBAL, message, _TRY, subject=name.path)
        if len(homes) == 1:
            finding = finding._replace(message=f"{finding.message}; the class is in {homes[0]}")
            if all(self._has(other, homes[0], name.name) for other in self.file.readers):
                finding = finding._replace(repair=each(rename, places, f"{homes[0]}.{name.name}"))
        return finding

    def _compiled_as(self, name: str) -> Iterator[str]:
        """Yield the extensions of the file's libraries that end in `name`. Cython may pickle one so."""
        for package in sorted({path.partition(".")[0] for path in self.file.globals if is_library(path)}):
            with contextlib.suppress(Unseen):
                for module in (
                    self.installation.modules(package) if self.installation.summary(package) else ()
                ):
                    if module.endswith(f".{name}") and self.installation.summary(module) == COMPILED:
                        yield module

    @staticmethod
    def _homes(lookup: Lookup, package: str, name: str) -> list[str]:
        try:
            return list(lookup.homes_of(package, name)) if name.isidentifier() else []
        except Unseen:
            return []

    @staticmethod
    def _has(reader: Reader, module: str, name: str) -> bool:
        installation = reader.target.installation
        return installation is not None and lookup_in(installation).find(module, name).kind is Kind.CLASS

    def _arguments(self, library: str, ancestry: Sequence[Found], calls: list[Place]) -> Iterator[Finding]:
        first = ancestry[0]
        is_enum = any(item.module == "enum" for item in ancestry)
        package = first.module.partition(".")[0]
        for place in (place for place in calls if place.node.path and not place.node.spread):
            node = place.node
            problem = _wrong_member(ancestry, node) if is_enum else _wrong_count(ancestry, node)
            if problem:
                message, severity = f"{library} {problem[0]}", problem[1]
                yield Finding(ReasonCode.CHANGED_ARGUMENTS, message, self._fix(package), place, severity)

    def _instances(
        self, library: str, first: Found, needs: ClassNeeds, calls: list[Place]
    ) -> Iterator[Finding]:
        fix = self._fix(first.module.partition(".")[0])
        groups: dict[tuple[Pairs, Pairs], list[Place]] = {}
        items = state_forms.ItemNeeds(needs)
        for place in calls:
            node = place.node
            problem = state_forms.misfit(needs, node) or (_skips_init(node) and items.misfit(node))
            if problem:
                message = f"this {first.name} was saved in another form; in {library}, {problem}"
                yield uncertain(ReasonCode.STATE_FORM, message, fix, place, subject=first.path)
            # A call of the class runs `__init__`, and a state of another form goes to the class's own code.
            elif _skips_init(node) and (fields(node) or not node.states):
                held = tuple((name, kinds.kind_of(value)) for name, value in needs.held_by(node).items())
                groups.setdefault((held, active_parts(node)), []).append(place)
        for (held, parts), places in groups.items():
            for code, lack, where in self._problems(needs, dict(held), dict(parts)):
                message = f"this {first.name} {lack}; in {library}, {where}"
                yield uncertain(code, message, fix, places[0], subject=first.path)._replace(
                    places=len(places)
                )

    def _problems(
        self, needs: ClassNeeds, held: dict[str, str], parts: dict[str, str]
    ) -> Iterator[tuple[ReasonCode, str, str]]:
        """Yield what is wrong with an instance whose attributes have these kinds, and where that shows."""
        profiles = class_profiles_of(self.reader.evidence)
        base = profiles.get(self.reader.environment.name, MODULES, BASE_CLASS)
        reads = [*needs.missing(held), *needs.skipped_defaults(held, base.always if base else ())]
        if needs.is_module:
            reads += needs.missing_of_bases(held, profiles.public_attributes())
        if reads:
            more = f" (and {', '.join(read.attribute for read in reads[1:4])})" if reads[1:] else ""
            yield (
                ReasonCode.MISSING_ATTRIBUTE,
                f"lacks the attribute {reads[0].attribute}{more}",
                reads[0].where,
            )
        for name, where in itertools.islice(kinds.misfits(needs, held), 1):
            yield ReasonCode.STATE_FORM, f"has {kinds.described(held[name])} as its {name}", where
        for name in needs.ignored(parts)[:1]:
            yield ReasonCode.STATE_FORM, f"has {parts[name].format(name)}", "the class never uses it"


def _skips_init(node: Call) -> bool:
    return node.kind != REDUCE or node.path.startswith("copyreg.")


def _wrong_count(ancestry: Sequence[Found], node: Call) -> tuple[str, Severity] | None:
    first = ancestry[0]
    signatures = [first.summary["signature"]] if first.kind is Kind.FUNCTION else []
    for name in (
        ()
        if node.path.startswith("copyreg.") or node.kwargs
        else ("__new__", "__init__")[: 1 + (node.kind != NEW)]
    ):
        for item in ancestry:
            if item.kind is not Kind.CLASS or name in item.summary.get("methods", ()):
                signatures += [item.summary["methods"][name]["signature"]] if item.kind is Kind.CLASS else []
                break
    for fewest, most, is_decorated in signatures:
        if len(node.args) < fewest or (most is not None and len(node.args) > most):
            takes = f"at least {fewest}" if len(node.args) < fewest else f"at most {most}"
            message = f"has a {first.path} that takes {takes} arguments, and the file passes {len(node.args)}"
            return message, Severity.UNKNOWN if is_decorated else Severity.FAILS
    return None


def _wrong_member(ancestry: Sequence[Found], node: Call) -> tuple[str, Severity] | None:
    values = list(ancestry[0].summary.get("members", {}).values())
    if len(node.args) != 1 or type(node.args[0]) is not str or node.args[0] in values or None in values:
        return None
    has_fallback = any("_missing_" in item.summary.get("methods", ()) for item in ancestry)
    message = f"has no member {node.args[0][:80]!r} in {ancestry[0].path}"
    return message, Severity.UNKNOWN if has_fallback else Severity.FAILS
