"""Chooses how to save for a set of targets: with `xcompat.save`, and with `torch.save` alone."""

from __future__ import annotations

import functools
import itertools
from typing import Any, Iterator, Mapping, NamedTuple, Sequence

from xcompat._recommend.cell_lookup import CellLookup, Miss
from xcompat._recommend.recommendation import Recommendation
from xcompat._recommend.torchscript import export_writers, recommend_export
from xcompat._recommend.writers import bases_of, reads_only_scripts, runs_xcompat, usual_writers
from xcompat.advice.cells import best_ways, choose_way, harm
from xcompat.advice.remedies import CONTAINER_FLAG, xcompat_save_call
from xcompat.errors import EvidenceError, Exit
from xcompat.evidence.basis import Basis, measured_targets
from xcompat.evidence.inference import Predictor
from xcompat.evidence.legacy_support import legacy_warning
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Payload, Row
from xcompat.settings import EvidenceSource, Names, Path, resolve
from xcompat.targets.alternatives import Alternatives, find_alternatives
from xcompat.targets.names import Target
from xcompat.targets.runs import as_ranges
from xcompat.targets.selection import read_selection


class Choice(NamedTuple):
    """One way to call `torch.save`."""

    kwargs: dict[str, Any]
    containers: Mapping[str, str]
    """The container that each writer writes with these arguments."""


def recommend(
    targets: Names = None,
    *,
    writer: Names = None,
    evidence: EvidenceSource = None,
    config: Path | None = None,
) -> Recommendation:
    """Return the ways to save that work on all `targets`, and what will still not load there.

    Without `writer`, the answer holds for files saved on a target, or on any measured x86 build that is
    new enough to write a container that the targets read.
    `evidence` names your own measurements. It and `targets` default to those of the config.
    """
    settings = resolve(targets, evidence=evidence, provides=(), config=config)
    chosen, evidence, open_ranges = settings.targets, settings.evidence, settings.open_ranges
    essentials = [payload for payload in evidence.payloads.values() if payload.essential]
    if not essentials:
        raise EvidenceError("the evidence has no essential payload", "measure without --payloads")
    bases = bases_of(chosen, evidence)
    known = {name: basis for name, basis in bases.items() if basis.kind}
    if writer:
        named = read_selection(writer, measured_targets(evidence))
        writers = bases_of(named.targets, evidence)
        open_ranges = tuple(dict.fromkeys((*open_ranges, *named.open_ranges)))
    else:
        writers = usual_writers(known, essentials[0], evidence)

    answer = Recommendation(None, bases, writers, (), Exit.UNKNOWN, evidence.date)._replace(
        open_ranges=open_ranges,
        is_writer_named=bool(writer),
        script_targets=tuple(name for name, basis in known.items() if reads_only_scripts(basis)),
    )
    if any(target.installation for target in chosen):
        from xcompat._recommend.pretrained import pretrained_advice

        answer = answer._replace(pretrained=pretrained_advice(chosen))
    if not known or not writers or not all(basis.kind for basis in writers.values()):
        return answer
    if answer.script_targets:
        answer = recommend_export(answer, known, evidence)
    else:
        answer = _recommend_save(answer, known, essentials, evidence)
    answer = _with_xcompat_save(answer, known, evidence)
    answer = answer._replace(inferred_pairs=tuple(_inferred_pairs(answer.writers, known, evidence)))
    if len(known) < len(bases):
        return answer._replace(exit_code=Exit.UNKNOWN) if answer.exit_code is Exit.OK else answer
    if answer.exit_code is Exit.FAILS and not answer.script_targets:
        found = _alternatives(chosen, writers if writer else None, essentials, evidence)
        answer = answer._replace(alternatives=found)
    exported = _writers_of(("exported_constants", "exported_linear"), "pt2", answer.writers, known, evidence)
    has_safetensors = loads_safetensors(writers, known, evidence)
    return answer._replace(safetensors=has_safetensors, pt2_writers=tuple(exported))


def _with_xcompat_save(
    answer: Recommendation, known: Mapping[str, Basis], evidence: Evidence
) -> Recommendation:
    """Add the call of `xcompat.save`, or what to do if even that cannot serve all the targets."""
    if not all(map(runs_xcompat, answer.writers.values())) or (answer.exports and answer.save_call):
        return answer

    @functools.lru_cache(maxsize=None)
    def loadable(target: Target, is_scripted: bool) -> frozenset[object]:
        """Return the builds whose TorchScript the target loads, or else the layouts that it loads."""
        if is_scripted:
            return frozenset(export_writers(bases_of([target], evidence), evidence))
        from xcompat._recommend.layouts import loadable_layouts

        return loadable_layouts(target, evidence)

    def works(some: Sequence[Target]) -> bool:
        is_scripted = any(map(reads_only_scripts, bases_of(some, evidence).values()))
        return bool(frozenset.intersection(*(loadable(target, is_scripted) for target in some)))

    targets = [basis.target for basis in known.values()]
    # Wherever a call of `torch.save` works, `xcompat.save` can write the same file.
    if not answer.script_targets and (answer.save_call or works(targets)):
        pairs = itertools.product(map(answer.writers.__getitem__, answer.likely_writers), known.values())
        return answer._replace(
            xcompat_call=xcompat_save_call(as_ranges(answer.targets)),
            needs_optimizer=any(needs_optimizer(*pair, evidence) for pair in pairs),
        )
    if answer.exit_code is Exit.FAILS and not answer.export_writers:
        return answer._replace(xcompat_alternatives=find_alternatives(targets, works))
    return answer


def needs_optimizer(writer: Basis, target: Basis, evidence: Evidence) -> bool:
    """Whether `xcompat.save` must be told that a state is AdamW's.

    Since Adam has `decoupled_weight_decay`, AdamW's state looks like that of an Adam with this option, which
    a target without the option would silently ignore.
    """

    def own_outcome(name: str) -> Outcome:
        return evidence.result(Row(name, "adam_decoupled", "zip"), name).outcome

    newest, oldest = writer.versions[-1].name, target.versions[0].name
    return own_outcome(newest) is Outcome.OK and own_outcome(oldest) is Outcome.UNWRITABLE


def loads_safetensors(writers: Mapping[str, Basis], targets: Mapping[str, Basis], evidence: Evidence) -> bool:
    """Whether all the targets load a state dict that one of the writers saves in safetensors."""
    return any(_writers_of(("safetensors_state_dict",), "safetensors", writers, targets, evidence))


def _inferred_pairs(
    writers: Mapping[str, Basis], targets: Mapping[str, Basis], evidence: Evidence
) -> Iterator[tuple[str, str]]:
    for target, basis in targets.items():
        predictor = Predictor(basis, evidence)
        yield from ((name, target) for name, writer in writers.items() if not predictor.has_met(writer))


def _writers_of(
    payloads: Sequence[str],
    setting: str,
    writers: Mapping[str, Basis],
    targets: Mapping[str, Basis],
    evidence: Evidence,
) -> Iterator[str]:
    """Yield the writers whose files of these payloads work on all the targets."""
    if set(payloads) <= evidence.payloads.keys() and not any(map(reads_only_scripts, targets.values())):
        readers = [Predictor(basis, evidence) for basis in targets.values()]
        for name, writer in writers.items():
            results = (reader.result_from(writer, item, setting) for item in payloads for reader in readers)
            if all(result.outcome is Outcome.OK for result in results):
                yield name


def _alternatives(
    targets: Sequence[Target],
    writers: Mapping[str, Basis] | None,
    essentials: list[Payload],
    evidence: Evidence,
) -> Alternatives:
    """Find what would work instead. `writers` is None if the user named none."""

    def works(some: Sequence[Target]) -> bool:
        bases = bases_of(some, evidence)
        saving = writers or usual_writers(bases, essentials[0], evidence)
        lookup = CellLookup(evidence, saving, bases)
        return any(not any(lookup.misses(choice.containers, essentials)) for choice in choices(saving))

    return find_alternatives(targets, works)


def _recommend_save(
    answer: Recommendation, targets: Mapping[str, Basis], essentials: list[Payload], evidence: Evidence
) -> Recommendation:
    """Complete `answer` with the least harmful way to call `torch.save` that keeps all `essentials`."""
    lookup = CellLookup(evidence, answer.writers, targets)
    tried = [
        (choice, list(lookup.misses(choice.containers, essentials))) for choice in choices(answer.writers)
    ]
    working = [choice for choice, misses in tried if not misses]
    if not working:
        losses = [loss for _, misses in tried for loss in lookup.losses(misses)]
        is_ruled_out = bool(tried) and all(any(m.result.outcome.fails for m in misses) for _, misses in tried)
        return answer._replace(losses=losses, exit_code=Exit.FAILS if is_ruled_out else Exit.UNKNOWN)
    payloads = evidence.payloads.values()
    measured = [list(lookup.misses(choice.containers, payloads)) for choice in working]
    harms = (
        {at: harm(m.result.outcome for m in misses if m.target == name) for at, misses in enumerate(measured)}
        for name in targets
    )
    least_harmful, quietest = (set.intersection(*sets) for sets in zip(*map(best_ways, harms)))
    best = choose_way(range(len(working)), least_harmful, quietest)
    choice, misses = working[best], measured[best]
    if choice.kwargs.get(CONTAINER_FLAG):
        # Only two old versions need a flag to write a zip. Unless the user has one, answer for the others.
        zipping = {name: basis for name, basis in answer.writers.items() if _writes_zip_by_default(basis)}
        if zipping.keys() >= set(answer.likely_writers):
            return _recommend_save(answer._replace(writers=zipping), targets, essentials, evidence)
    return with_choice(answer, choice, misses, lookup, evidence)


def with_choice(
    answer: Recommendation, choice: Choice, misses: list[Miss], lookup: CellLookup, evidence: Evidence
) -> Recommendation:
    """Complete `answer` with a way to call `torch.save` that works, and the `misses` that remain."""
    safe = lookup.safe(choice.containers, misses)
    misses = [*misses, *lookup.unreadable_by_writer(choice.containers)]
    is_legacy = any(choice.containers[name] == "legacy" for name in answer.likely_writers)
    return answer._replace(
        save_kwargs=choice.kwargs,
        losses=lookup.losses(misses),
        safe=tuple(payload for payload in safe if "torchscript" not in payload.settings),
        exit_code=Exit.OK,
        warning=legacy_warning(evidence) if is_legacy else "",
    )


def _writes_zip_by_default(writer: Basis) -> bool:
    return all(build.containers[0] == "zip" for build in writer.versions)


def choices(writers: Mapping[str, Basis]) -> Iterator[Choice]:
    """Yield the ways to save, the simplest first. A writer with no choice of container writes legacy."""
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
