"""States what holds between one writer and one target, as a set of facts.

What holds for several targets is the intersection of their sets, and `common_answer` turns that into advice.
So the report's page can look up the answer for any targets, and needs no rule of its own.
"""

from __future__ import annotations

import enum
import functools
from typing import Any, Callable, Iterable, Mapping, NamedTuple, Tuple

from xcompat._recommend import screen
from xcompat._recommend.cell_lookup import CellLookup, Miss, setting_for
from xcompat._recommend.layouts import loadable_layouts
from xcompat._recommend.recommend import choices, loads_safetensors, needs_optimizer, with_choice
from xcompat._recommend.recommendation import Recommendation
from xcompat._recommend.torchscript import export_writers, loads_once_lowered, recommend_export
from xcompat._recommend.writers import reads_only_scripts, runs_xcompat
from xcompat.advice import remedies
from xcompat.advice.cells import best_ways, harm
from xcompat.errors import Exit
from xcompat.evidence.basis import Basis
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import NOT_MEASURED, Outcome, Row

Lines = Tuple[Tuple[str, str], ...]
"""Each label, such as `Safe for`, with the contents that it holds for."""
_Files = Tuple[Tuple[str, str], ...]


class Kind(enum.IntEnum):
    """What a fact says. Each holds for several targets exactly if it holds for every one of them."""

    RUNS_XCOMPAT = enum.auto()
    """The writer can run `xcompat.save`."""
    TAKES_ADAMW = enum.auto()
    """`xcompat.save` takes the state of AdamW without `optimizer`."""
    HAS_TORCH_LOAD = enum.auto()
    HAS_FULL_INTERPRETER = enum.auto()
    LOADS_SAFETENSORS = enum.auto()
    LOADS_LAYOUT = enum.auto()
    """The subject is a container and a byte order that `xcompat.save` can write."""
    LOADS_EXPORTS_OF = enum.auto()
    """The subject is an x86 build."""
    LOADS_ONCE_LOWERED = enum.auto()
    WORKS = enum.auto()
    """The essential payloads work. The subject of this kind, and of those below, is a `Way`."""
    NOT_RULED_OUT = enum.auto()
    FLAWLESS = enum.auto()
    LEAST_HARM = enum.auto()
    FEWEST_SILENT_FAILURES = enum.auto()


class Way(NamedTuple):
    """A way to save with torch alone. The simplest sorts first."""

    rank: int
    container: str
    call: str = ""
    warning: str = ""


EXPORT = Way(-1, "torchscript")
PICKLE = "pickle"
"""The family of the files of `torch.save`. The other family is `EXPORT.container`."""


class Fact(NamedTuple):
    kind: Kind
    subject: Any = None
    with_trust: bool = False
    """Whether this is about the target when it passes `weights_only=False`."""


class Pair(NamedTuple):
    """What is known of one writer and one target."""

    facts: frozenset[Fact]
    lines: Mapping[str, Lines]
    """For each container that works, what it is safe for and what not."""
    obstacles: Mapping[str, tuple[str, ...]]
    """For `pickle` and for `torchscript`, a sentence on each such file that does not work."""


class Pairs:
    """Describes pairs of a measured writer and a target. Most fare like another, and share its work."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._payloads = [item for item in evidence.payloads.values() if "torchscript" not in item.settings]
        self._essentials = [payload for payload in evidence.payloads.values() if payload.essential]
        files = (
            (payload, setting_for(evidence, payload, container))
            for payload in evidence.payloads
            for container in ("zip", "legacy", "lite")
        )
        tried = [file for file in dict.fromkeys(files) if file[1]]
        self._scripts = tuple(file for file in tried if evidence.settings[file[1]].is_scripted)
        self._pickles = tuple(file for file in tried if file not in self._scripts)
        self._known: dict[object, Pair] = {}
        self._plain = functools.lru_cache(maxsize=None)(self._without_trust)
        self._fate = functools.lru_cache(maxsize=1024)(self._outcomes)
        self._loads = functools.lru_cache(maxsize=None)(self._what_it_loads)

    def describe(self, writer: Basis, target: Basis) -> Pair:
        """Return the facts of a pair, and the lines that say what becomes of the writer's files."""
        pair = self._plain(writer, target)
        trusted = self._plain(writer, _trusting(target)).facts
        helped = (Fact(*fact[:2], True) for fact in trusted if fact.kind in (Kind.WORKS, Kind.LOADS_LAYOUT))
        return pair._replace(facts=pair.facts.union(helped))

    def _without_trust(self, writer: Basis, target: Basis) -> Pair:
        evidence = self._evidence
        saved = self._shared(self._saved, writer, target, self._pickles)
        exported = self._shared(self._exported, writer, target, self._scripts)
        exporters, facts = self._loads(target)
        holds = {
            Kind.RUNS_XCOMPAT: runs_xcompat(writer),
            Kind.TAKES_ADAMW: not needs_optimizer(writer, target, evidence),
            Kind.LOADS_SAFETENSORS: loads_safetensors(_named(writer), _named(target), evidence),
            Kind.LOADS_ONCE_LOWERED: Fact(Kind.WORKS, EXPORT) in exported.facts
            or (exporters and loads_once_lowered(writer, target, exporters[0], evidence)),
        }
        every = saved.facts.union(exported.facts, facts, (Fact(kind) for kind in holds if holds[kind]))
        return Pair(every, {**saved.lines, **exported.lines}, {**saved.obstacles, **exported.obstacles})

    def _shared(
        self, describe: Callable[[Recommendation], Pair], writer: Basis, target: Basis, files: _Files
    ) -> Pair:
        """Call `describe`, unless `files` fared alike between another pair."""
        fates = (self._fate(writer, each, files) for each in (_trusting(writer), target, _trusting(target)))
        key = (describe, writer.versions[0].containers, target.target.lite, *fates)
        if key not in self._known:
            self._known[key] = describe(blank_answer(writer, target, self._evidence))
        return self._known[key]

    def _outcomes(self, writer: Basis, target: Basis, files: _Files) -> tuple[Outcome, ...]:
        name, predictor = writer.versions[0].name, Predictor(target, self._evidence)
        line = (
            self._evidence.line(name, target.reader(target.versions[0])) if target.kind == "measured" else {}
        )
        recorded = ((line.get(file) or NOT_MEASURED).outcome for file in files)
        return tuple(
            predictor.result(Row(name, *file)).outcome if outcome is Outcome.UNMEASURED else outcome
            for file, outcome in zip(files, recorded)
        )

    def _what_it_loads(self, target: Basis) -> tuple[list[str], list[Fact]]:
        exporters = export_writers(_named(target), self._evidence)
        facts = [Fact(Kind.LOADS_EXPORTS_OF, name) for name in exporters]
        if not target.target.lite:
            facts.append(Fact(Kind.HAS_FULL_INTERPRETER))
        if not reads_only_scripts(target):
            layouts = loadable_layouts(target.target, self._evidence)
            facts += [Fact(Kind.LOADS_LAYOUT, (item.format.name, item.byteorder)) for item in layouts]
            facts.append(Fact(Kind.HAS_TORCH_LOAD))
        return exporters, facts

    def _saved(self, blank: Recommendation) -> Pair:
        evidence = self._evidence
        lookup = CellLookup(evidence, blank.writers, blank.targets)
        facts, lines, harms = set(), {}, {}
        obstacles: list[Miss] = []
        for rank, choice in enumerate(choices(blank.writers)):
            (container,) = choice.containers.values()
            way = Way(rank, container, remedies.torch_save_call(choice.kwargs))
            misses = list(lookup.misses(choice.containers, self._essentials))
            if not any(miss.result.outcome.fails for miss in misses):
                facts.add(Fact(Kind.NOT_RULED_OUT, way))
            obstacles += misses
            if self._essentials and not misses:
                misses = list(lookup.misses(choice.containers, self._payloads))
                answer = with_choice(blank, choice, misses, lookup, evidence)
                way = way._replace(warning=answer.warning)
                harms[way] = harm(miss.result.outcome for miss in misses)
                lines[container] = _lines(answer)
                if not screen.shown_losses(answer):
                    facts.add(Fact(Kind.FLAWLESS, way))
        kinds = (Kind.WORKS, Kind.LEAST_HARM, Kind.FEWEST_SILENT_FAILURES)
        facts.update(Fact(kind, way) for kind, ways in zip(kinds, (harms, *best_ways(harms))) for way in ways)
        found = (screen.obstacle(miss.setting, miss.result.outcome) for miss in obstacles)
        return Pair(frozenset(facts), lines, {PICKLE: _sentences("With torch.save, ", found)})

    def _exported(self, blank: Recommendation) -> Pair:
        answer = recommend_export(blank, blank.targets, self._evidence)
        possible = frozenset([] if answer.exit_code is Exit.FAILS else [Fact(Kind.NOT_RULED_OUT, EXPORT)])
        if answer.exit_code is Exit.OK:
            return Pair(possible | {Fact(Kind.WORKS, EXPORT)}, {EXPORT.container: _lines(answer)}, {})
        found = (screen.obstacle(loss.setting, loss.outcome) for loss in answer.losses)
        return Pair(possible, {}, {EXPORT.container: _sentences("From this writer, ", found)})


def _sentences(start: str, endings: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{start}{ending}." for ending in dict.fromkeys(endings))


def blank_answer(writer: Basis, target: Basis, evidence: Evidence) -> Recommendation:
    """Return an answer for one pair that advises nothing yet."""
    return Recommendation(
        None, _named(target), _named(writer), (), Exit.UNKNOWN, evidence.date, is_writer_named=True
    )


def _named(basis: Basis) -> dict[str, Basis]:
    return {str(basis.target): basis}


def _trusting(basis: Basis) -> Basis:
    if not basis.versions[-1].weights_only:
        return basis
    return basis._replace(target=basis.target._replace(trusted=True))


def _lines(answer: Recommendation) -> Lines:
    return tuple((row.label, row.lead + ", ".join(row.items)) for row in screen.rows(answer) if row.items)
