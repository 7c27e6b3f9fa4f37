"""Advises on targets that load only TorchScript."""

from __future__ import annotations

from typing import Mapping

from xcompat._recommend.cell_lookup import CellLookup, Miss
from xcompat._recommend.recommendation import Recommendation
from xcompat._recommend.writers import bases_of, x86_builds
from xcompat.advice.cells import CONVERT_SETTING, Adviser
from xcompat.errors import Exit
from xcompat.evidence.basis import Basis
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Payload
from xcompat.targets.names import parse_target, sort_key


def recommend_export(
    answer: Recommendation, targets: Mapping[str, Basis], evidence: Evidence
) -> Recommendation:
    """Complete `answer` with the writers whose TorchScript works on all `targets`."""
    groups = _payloads_by_loader(targets, evidence)
    misses = _simplest_misses(answer.writers, targets, evidence)
    working = {name: basis for name, basis in answer.writers.items() if all(m.writer != name for m in misses)}
    if groups and working and not (misses and answer.is_writer_named):
        lookup, containers = CellLookup(evidence, working, targets), dict.fromkeys(working, "lite")
        scripts = [payload for group in groups for payload in group]
        misses = list(lookup.misses(containers, scripts))
        safe = tuple(payload for payload in lookup.safe(containers, misses) if payload in scripts)
        losses = lookup.losses(misses)
        return answer._replace(exports=True, writers=working, losses=losses, safe=safe, exit_code=Exit.OK)
    losses = CellLookup(evidence, answer.writers, targets).losses(misses)
    is_ruled_out = any(miss.result.outcome is not Outcome.UNMEASURED for miss in misses)
    others = export_writers(targets, evidence) if is_ruled_out else []
    return answer._replace(
        exports=bool(groups),
        losses=[loss._replace(payload=loss.payload._replace(essential=True)) for loss in losses],
        exit_code=Exit.FAILS if is_ruled_out else Exit.UNKNOWN,
        export_writers=tuple(others),
        can_lower=bool(others)
        and all(
            _can_lower(miss, answer.writers[miss.writer], targets[miss.target], others[0], evidence)
            for miss in misses
        ),
    )


def export_writers(targets: Mapping[str, Basis], evidence: Evidence) -> list[str]:
    """Name the x86 builds whose simplest TorchScript works on all `targets`, the oldest first."""
    if not _payloads_by_loader(targets, evidence):
        return []
    writers = bases_of(map(parse_target, sorted(x86_builds(evidence), key=sort_key)), evidence)
    failing = {miss.writer for miss in _simplest_misses(writers, targets, evidence)}
    return [name for name in writers if name not in failing]


def loads_once_lowered(writer: Basis, target: Basis, oldest: str, evidence: Evidence) -> bool:
    """Whether the writer's simplest TorchScript works on `target`, or `convert` may make it work.

    `oldest` is the first of the target's `export_writers`.
    """
    misses = _simplest_misses({str(writer.target): writer}, {str(target.target): target}, evidence)
    return all(_can_lower(miss, writer, target, oldest, evidence) for miss in misses)


def _can_lower(miss: Miss, writer: Basis, target: Basis, oldest: str, evidence: Evidence) -> bool:
    """Whether `convert` may repair a miss. It makes a new file older, and never an old file newer."""
    if miss.result.outcome is Outcome.UNWRITABLE or writer.target.version < parse_target(oldest).version:
        return False
    converted = Adviser(target, evidence).result(writer, miss.payload, CONVERT_SETTING)
    return converted.outcome in (Outcome.OK, Outcome.UNMEASURED)


def _simplest_misses(
    writers: Mapping[str, Basis], targets: Mapping[str, Basis], evidence: Evidence
) -> list[Miss]:
    """Try the first, simplest payload of each loader.

    A file with lite bytecode also holds the TorchScript archive, so both loaders read it.
    """
    simplest = [group[0]._replace(essential=True) for group in _payloads_by_loader(targets, evidence)]
    return list(CellLookup(evidence, writers, targets).misses(dict.fromkeys(writers, "lite"), simplest))


def _payloads_by_loader(targets: Mapping[str, Basis], evidence: Evidence) -> list[list[Payload]]:
    """Return the payloads for each loader that the targets use, or nothing if a loader has none."""
    loaders = dict.fromkeys("lite" if basis.target.lite else "torchscript" for basis in targets.values())
    groups = [[item for item in evidence.payloads.values() if name in item.settings] for name in loaders]
    return groups if all(groups) else []
