"""Finds the remedies that were measured to work for one payload, from one writer to one target."""

from __future__ import annotations

import functools
from typing import Container, Iterable, Mapping, NamedTuple, Sequence, TypeVar

from xcompat.evidence.basis import Basis
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Result
from xcompat.reason_codes import ReasonCode

SAVE_SETTING, CONVERT_SETTING = "xcompat.save", "convert"
MEASURED_REMEDIES = frozenset(
    {
        ReasonCode.ZIP_CONTAINER,
        ReasonCode.CONTAINER_VERSION,
        ReasonCode.ZIP_LAYOUT,
        ReasonCode.LEGACY_CONTAINER,
        ReasonCode.PICKLE_PROTOCOL,
        ReasonCode.READ_BEFORE_FILL,
        ReasonCode.WEIGHTS_ONLY,
    }
)
"""The reasons whose usual remedy is another setting, or trust. The matrix tries those remedies, so for one
of its cells `Adviser.fixes` replaces the usual words."""

_SILENT = (Outcome.WRONG, Outcome.FLAKY)

_Way = TypeVar("_Way")


class Fix(NamedTuple):
    """A way to save and load a payload that works."""

    setting: str
    needs_trust: bool = False
    """Whether the target must also load with `weights_only=False`."""


class Adviser:
    """Says what each way of saving does on one target."""

    def __init__(self, basis: Basis, evidence: Evidence) -> None:
        self._evidence = evidence
        self.predictor = Predictor(basis, evidence)
        self._trusting = None
        if basis.versions[-1].weights_only and not basis.target.trusted:
            self._trusting = Predictor(basis._replace(target=basis.target._replace(trusted=True)), evidence)

    def result(self, writer: Basis, payload: str, setting: str) -> Result:
        """Return what the target does with one file, as measured or inferred."""
        return self.predictor.result_from(writer, payload, setting)

    def works(self, writer: Basis, payload: str, fix: Fix) -> bool:
        """Whether `fix` is known to work."""
        predictor = self._trusting if fix.needs_trust else self.predictor
        if predictor is None or fix.setting not in self._evidence.payloads[payload].settings:
            return False
        return predictor.result_from(writer, payload, fix.setting).outcome is Outcome.OK

    def fixes(self, writer: Basis, payload: str, setting: str) -> list[Fix]:
        """List what works in place of `setting`: xcompat's tools, the simplest stock setting, and trust."""
        tools, stock = _other_settings(self._evidence, payload, setting)
        works = functools.partial(self.works, writer, payload)
        found = list(filter(works, map(Fix, tools)))
        simplest = next(filter(works, map(Fix, stock)), None)
        if simplest:
            found.append(simplest)
        if self._trusting:
            # Trust with another setting is two changes, which is worth giving only if no single one works.
            trusted = (setting,) if found else (setting, *stock, *tools)
            first = next(filter(works, (Fix(name, needs_trust=True) for name in trusted)), None)
            if first:
                found.append(first)
        return found


def harm(outcomes: Iterable[Outcome]) -> tuple[int, int]:
    """Sort key: silent failures rank worst, and then the number of files that do not work counts."""
    misses = [outcome for outcome in outcomes if outcome is not Outcome.OK]
    return sum(outcome in _SILENT for outcome in misses), len(misses)


def best_ways(harms: Mapping[_Way, tuple[int, int]]) -> tuple[set[_Way], set[_Way]]:
    """Return the ways with the least `harm` on one target, and those with the fewest silent failures."""
    least = min(harms.values(), default=(0, 0))
    return {way for way in harms if harms[way] == least}, {way for way in harms if harms[way][0] == least[0]}


def choose_way(working: Sequence[_Way], least_harmful: Container[_Way], quietest: Container[_Way]) -> _Way:
    """Choose among the ways that work, the simplest first, by the `best_ways` that all the targets share.

    So a flag is never advised for one target if it makes another one fail in silence more often.
    """
    return min(working, key=lambda way: (way not in least_harmful, way not in quietest))


def best_setting(outcomes: Mapping[tuple[str, str], Outcome], advised: str) -> str:
    """Choose the least harmful setting, from the outcomes by payload and setting. It is "" if none works.

    A tie goes to `advised`. A setting gains nothing from a payload that it was not tried on: that payload
    counts as not working, and as a silent failure if it is one with any setting.
    """
    untried = {payload: Outcome.UNMEASURED for payload, _ in outcomes}
    untried.update((payload, outcome) for (payload, _), outcome in outcomes.items() if outcome in _SILENT)

    def rank(setting: str) -> tuple[tuple[int, int], bool]:
        own = {payload: outcomes.get((payload, setting), Outcome.UNMEASURED) for payload in untried}
        assumed = (untried[name] if found is Outcome.UNMEASURED else found for name, found in own.items())
        return harm(assumed), setting != advised

    working = dict.fromkeys(setting for (_, setting), outcome in outcomes.items() if outcome is Outcome.OK)
    return min(working, key=rank, default="")


@functools.lru_cache(maxsize=4096)
def _other_settings(evidence: Evidence, payload: str, setting: str) -> tuple[list[str], list[str]]:
    """Split the payload's other settings into xcompat's own and the stock ones."""
    others = [name for name in evidence.payloads[payload].settings if name != setting]
    tools = [name for name in (SAVE_SETTING, CONVERT_SETTING) if name in others]
    return tools, [name for name in others if name not in tools]
