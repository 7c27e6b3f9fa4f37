"""Binds the operator calls in an archive's code to one build's schemas, and records them."""

from __future__ import annotations

from typing import Mapping, NamedTuple, Sequence

from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.typecheck import result_dtypes
from xcompat.rules.torchscript.typecheck.measured_cases import CaseFinder, MatchedCases
from xcompat.rules.torchscript.typecheck.schemas import CallSite
from xcompat.rules.torchscript.typecheck.types import LITERAL_NAMES, UNKNOWN, Type


class CallGroup(NamedTuple):
    """The calls of one operator with the same types and literals. What holds for one holds for all."""

    cases: MatchedCases
    result: Type
    sites: list[CallSite]


class OperatorCalls:
    def __init__(
        self, schemas: Mapping[str, str], others: Sequence[Mapping[str, str]], finder: CaseFinder
    ) -> None:
        """`schemas` are the build's own. `others` are those of the reference builds, newest first."""
        self._schemas, self._others, self._finder = schemas, others, finder
        self.sites: list[CallSite] = []
        """A call is listed once for each set of dtypes that its function is called with."""
        self._site_of: dict[Syntax, CallSite] = {}
        self.groups: dict[object, CallGroup] = {}

    def add(self, site: CallSite) -> Type:
        """Bind and record a call, and give the type of its result."""
        key = (site.operator, site.positional, *site.keywords.items(), *map(_literal, site.call.parts))
        group = self.groups.get(key)
        if group is None:
            group = self.groups[key] = self._new_group(site)
        else:
            first = group.sites[0]
            group.sites.append(site._replace(binding=first.binding, fallback=first.fallback))
        self.sites.append(group.sites[-1])
        return group.result

    def repeat(self, other: OperatorCalls) -> bool:
        """Record the calls that another build saw, unless one gives another type here. Say if it did."""
        groups = {}
        for key, theirs in other.groups.items():
            groups[key] = self._new_group(theirs.sites[0])
            if groups[key].result != theirs.result:
                return False
        rebound: dict[int, CallSite] = {}
        for group, theirs in zip(groups.values(), other.groups.values()):
            bindings = group.sites[0][-2:]
            if bindings == theirs.sites[0][-2:]:
                group.sites[:] = theirs.sites
            else:
                group.sites[:] = (CallSite._make(site[:-2] + bindings) for site in theirs.sites)
                rebound.update(zip(map(id, theirs.sites), group.sites))
        self.groups, self.sites = groups, [rebound.get(id(site), site) for site in other.sites]
        return True

    @property
    def site_of(self) -> dict[Syntax, CallSite]:
        """The last site of each call."""
        self._site_of = self._site_of or {site.call: site for site in self.sites}
        return self._site_of

    def _new_group(self, site: CallSite) -> CallGroup:
        own, fallback = site.bind(self._schemas), None
        if own is None or own.converts:
            fallback = next(filter(None, map(site.bind, self._others)), None)
        site, binding = site._replace(binding=own, fallback=fallback), own or fallback
        cases = self._finder.cases(site)
        result = result_dtypes.of_result(site, binding.result, cases) if binding else UNKNOWN
        return CallGroup(cases, result, [site])


def _literal(argument: Syntax) -> str:
    """Give the text of a literal argument, since the result can depend on it. Others give no text."""
    node = argument.parts[0] if argument.kind == "keyword" else argument
    return node.text if node.kind in ("number", "string") or node.text in LITERAL_NAMES else ""
