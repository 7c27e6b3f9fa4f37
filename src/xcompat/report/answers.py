"""Tables of `recommend`'s answers, in which the page looks up the one for any writer and readers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from xcompat._recommend import screen
from xcompat._recommend.common_answer import common_answer
from xcompat._recommend.pairs import EXPORT, PICKLE, Fact, Pairs, blank_answer
from xcompat.evidence.basis import Basis
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.report.table import Numbering


class Answers:
    """The facts of each pair, and the answer for each set of facts that some readers have in common."""

    def __init__(
        self, evidence: Evidence, writers: Mapping[str, Basis], readers: Mapping[str, Basis]
    ) -> None:
        self._evidence, self._writers, self._readers = evidence, writers, readers
        describe = Pairs(evidence).describe
        self._pairs = {
            name: {reader: describe(writer, basis) for reader, basis in readers.items()}
            for name, writer in writers.items()
        }
        lines = dict.fromkeys(frozenset(pair.facts for pair in own.values()) for own in self._pairs.values())
        self._common = {facts: common_answer(facts) for facts in set().union(*map(_intersections, lines))}

    def container(self, writer: str, reader: str) -> str:
        """Return the container that torch alone should write for one pair, or ""."""
        pair = self._pairs.get(writer, {}).get(reader)
        return self._common[pair.facts].container if pair else ""

    def to_json(self) -> dict[str, Any]:
        numbers = {fact: number for number, fact in enumerate(sorted(set().union(*self._common)))}
        keys = {facts: tuple(sorted(map(numbers.__getitem__, facts))) for facts in self._common}
        fact_sets: Numbering[tuple[int, ...]] = Numbering()
        texts: Numbering[object] = Numbering()

        def pair_json(writer: str, reader: str) -> dict[str, Any]:
            pair = self._pairs[writer][reader]
            return {
                "facts": fact_sets.number(keys[pair.facts]),
                "lines": {container: texts.number(lines) for container, lines in pair.lines.items()},
                "obstacles": {family: texts.number(found) for family, found in pair.obstacles.items()},
                "grounds": texts.number(self._grounds(writer, reader)),
            }

        def answer_json(facts: frozenset[Fact]) -> dict[str, Any]:
            answer = self._common[facts]
            steps = [
                {**step._asdict(), "trust_for": step.trust_for and numbers[step.trust_for]}
                for step in answer.steps
            ]
            return {**answer._asdict(), "steps": steps}

        return {
            "pairs": {
                name: {reader: pair_json(name, reader) for reader in self._readers} for name in self._writers
            },
            "common": {
                ",".join(map(str, keys[facts])): answer_json(facts)
                for facts in sorted(keys, key=keys.__getitem__)
            },
            "loaders": {name: self._loaders(basis) for name, basis in self._readers.items()},
            "factSets": fact_sets,
            "texts": texts,
        }

    def _loaders(self, reader: Basis) -> dict[str, str]:
        blank, name = blank_answer(reader, reader, self._evidence), str(reader.target)
        return {PICKLE: blank.loader(name), EXPORT.container: blank._replace(exports=True).loader(name)}

    def _grounds(self, writer: str, reader: str) -> str:
        """Say what is inferred about a pair, or nothing if it was measured."""
        own, other = self._writers[writer], self._readers[reader]
        unmet = () if Predictor(other, self._evidence).has_met(own) else ((writer, reader),)
        if other.kind == "measured" and not unmet:
            return ""
        return " ".join(
            screen.grounds(blank_answer(own, other, self._evidence)._replace(inferred_pairs=unmet))
        )


def _intersections(sets: Iterable[frozenset[Fact]]) -> set[frozenset[Fact]]:
    """Return the intersection of every choice of one or more of `sets`. Few of them differ."""
    found: set[frozenset[Fact]] = set()
    for facts in sets:
        found |= {facts, *(facts & other for other in found)}
    return found
