"""Chooses among the ways to call `torch.save`."""

from __future__ import annotations

import os
from typing import Any, Iterable, Iterator, Mapping, NamedTuple

from xcompat.advice.recommendation import CONTAINER_FLAG, Recommendation
from xcompat.advice.trial import Miss, Trial
from xcompat.config import load_config
from xcompat.errors import EvidenceError, Exit
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import REFERENCE, Basis, basis_of, select
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Payload, Row
from xcompat.targets import Target, parse_target, sort_key


class Choice(NamedTuple):
    kwargs: dict[str, Any]
    containers: Mapping[str, str]
    """What each writer then writes."""


def recommend(
    targets: str | Iterable[str] | None = None,
    *,
    writer: str | Iterable[str] | None = None,
    evidence: Evidence | Iterable[os.PathLike[str] | str] | None = None,
) -> Recommendation:
    """The `torch.save` settings that serve all `targets`, and what will still not travel.

    Without `writer` the answer holds for files saved on any measured x86 build or on a target.
    `evidence` names your own measurements. It and `targets` default from the config.
    """
    if targets is None or evidence is None:
        config = load_config()
        targets = config.targets if targets is None else targets
        evidence = config.evidence if evidence is None else evidence
    if not isinstance(evidence, Evidence):
        evidence = load_evidence(evidence)
    essentials = [payload for payload in evidence.payloads.values() if payload.essential]
    if not essentials:
        raise EvidenceError("the evidence has no essential payload", "measure without --payloads")
    bases = _bases(select(targets, evidence), evidence)
    known = {name: basis for name, basis in bases.items() if basis.kind}
    writers = (
        _bases(select(writer, evidence), evidence) if writer else _usual_writers(known, essentials, evidence)
    )

    def answer(kwargs: dict[str, Any] | None, misses: Iterable[Miss], code: Exit) -> Recommendation:
        return Recommendation(kwargs, bases, writers, trial.losses(misses), code, evidence.date)

    trial = Trial(evidence, writers, known)
    if not known or not writers or not all(basis.kind for basis in writers.values()):
        return answer(None, (), Exit.UNKNOWN)
    tried = [(choice, list(trial.misses(choice.containers, essentials))) for choice in _choices(writers)]
    serving = [choice for choice, misses in tried if not misses]
    if not serving:
        is_ruled_out = bool(tried) and all(any(m.result.outcome.fails for m in misses) for _, misses in tried)
        refusal = answer(None, (), Exit.FAILS if is_ruled_out else Exit.UNKNOWN)
        return refusal._replace(losses=[loss for _, misses in tried for loss in trial.losses(misses)])
    measured = [
        (choice, list(trial.misses(choice.containers, evidence.payloads.values()))) for choice in serving
    ]
    choice, misses = min(measured, key=lambda pair: _harm(pair[1]))
    misses += trial.self_inflicted(choice.containers)
    return answer(choice.kwargs, misses, Exit.OK if len(known) == len(bases) else Exit.UNKNOWN)


def _bases(targets: Iterable[Target], evidence: Evidence) -> dict[str, Basis]:
    return {str(target): basis_of(target, evidence) for target in targets}


def _usual_writers(
    targets: Mapping[str, Basis], essentials: list[Payload], evidence: Evidence
) -> dict[str, Basis]:
    """The targets themselves, and each x86 build whose files all the targets were measured with."""
    columns = [evidence.column(basis.reader(item)) for basis in targets.values() for item in basis.versions]
    names = {basis.target.environment for basis in targets.values() if basis.versions[0].containers}
    for name, item in evidence.environments.items():
        if item.measured and item.containers and parse_target(name).platform == REFERENCE:
            names.add(name)
    writers = _bases(map(parse_target, sorted(names, key=sort_key)), evidence)
    return {
        name: basis
        for name, basis in writers.items()
        if all(
            Row(item.name, essentials[0].name, item.containers[0]) in column
            for item in basis.versions
            for column in columns
        )
    }


def _choices(writers: Mapping[str, Basis]) -> Iterator[Choice]:
    """The plainest call first. A writer without the flag leaves it out, and writes legacy."""
    offers = {name: {item.containers for item in basis.versions} for name, basis in writers.items()}
    if not all(all(options) for options in offers.values()):
        return
    defaults = {name: {containers[0] for containers in options} for name, options in offers.items()}
    seen = []
    if all(len(found) == 1 for found in defaults.values()):
        seen.append({name: min(found) for name, found in defaults.items()})
        yield Choice({}, seen[0])
    for container in ("legacy", "zip"):
        containers = dict.fromkeys(writers, container)
        is_offered = all(container in offer for options in offers.values() for offer in options)
        if is_offered and containers not in seen:
            yield Choice({CONTAINER_FLAG: container == "zip"}, containers)


def _harm(misses: list[Miss]) -> tuple[int, int]:
    """Files that pass for good and are not count first."""
    return sum(miss.result.outcome in (Outcome.WRONG, Outcome.FLAKY) for miss in misses), len(misses)
