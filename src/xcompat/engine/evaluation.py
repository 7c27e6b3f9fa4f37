"""Runs the rules on each build that is used for a target, and combines their findings."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Callable, Dict, Iterable, List, Sequence, Tuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import (
    VERIFY,
    Assumption,
    Evaluation,
    Finding,
    MergedFinding,
    Severity,
    condition,
    uncertain,
)
from xcompat.engine.readers import Reader, TargetReaders, Unmeasured, readers_of
from xcompat.errors import LimitError, NotACheckpoint
from xcompat.evidence.model import Evidence
from xcompat.formats.loaders import Loader
from xcompat.reason_codes import ReasonCode
from xcompat.targets.names import Target

if TYPE_CHECKING:
    from xcompat.engine.rule import Rule, SelectRules

Findings = Dict[Tuple[str, str], List[Finding]]
"""The findings for one build, by code and subject."""

_MEASURE = "measure it with `xcompat matrix`, and add the result to your `evidence`"
_ORDER = (Severity.FAILS, Severity.UNKNOWN, Severity.NOTE)


def evaluate(
    file: FileIndex, targets: Sequence[Target], evidence: Evidence, select: SelectRules
) -> dict[Target, Evaluation]:
    """Give the verdict on each target, by the rules that `select` chooses for each of its builds."""
    groups = [_for_loader(readers_of(target, evidence), file.loader) for target in targets]
    file.readers = [reader for readers in groups for reader in readers.versions]
    verdicts = {readers.basis.target: _verdict(file, readers, select) for readers in groups}
    if file.loader is Loader.TRAINER_ARGUMENTS:
        return {target: _never_read(verdict) for target, verdict in verdicts.items()}
    return verdicts


def _for_loader(readers: TargetReaders, loader: Loader) -> TargetReaders:
    """Turn `weights_only` on or off, where the program that opens the file does."""
    if not (loader.library or loader.is_trusted):
        return readers
    from xcompat.engine.library_calls import as_called_by

    def called(reader: Reader) -> Reader:
        return reader.trusting if loader.is_trusted else as_called_by(loader, reader)

    pairs = tuple((called(own), called(twin)) for own, twin in readers.architectures)
    return readers._replace(versions=tuple(map(called, readers.versions)), architectures=pairs)


def _never_read(verdict: Evaluation) -> Evaluation:
    """A file that nothing reads back cannot stop a target. Code that it would run is still reported."""
    kept = [reason for reason in verdict.obstacles if reason.code == ReasonCode.RUNS_CODE]
    for reason in verdict.reasons[:1]:
        if reason.severity is Severity.FAILS:
            message = f"nothing reads this file back, and torch.load would fail: {reason.message}"
            kept.append(MergedFinding(reason.code, message, "", reason.place, Severity.NOTE))
    return Evaluation(verdict.basis, tuple(kept), (Assumption("nothing reads this file back"),))


def _verdict(file: FileIndex, readers: TargetReaders, select: SelectRules) -> Evaluation:
    if not readers.versions:
        gap = uncertain(ReasonCode.UNMEASURED, readers.basis.why, readers.basis.fix or _MEASURE)
        return Evaluation(readers.basis, (_merge([gap]),))
    assumptions = [Assumption(text) for text in readers.assumptions]
    installation = readers.basis.target.installation
    if installation:
        assumptions += [*map(Assumption, installation.assumptions), *map(condition, installation.conditions)]
    found = _agreed([(reader, _findings(file, reader, select, assumptions)) for reader in readers.versions])
    carried = []
    for pair in readers.architectures:
        foreign, twin = (_findings(file, reader, select, []) for reader in pair)
        carried.append((pair[0], _carried_over(found, foreign, twin, pair[0].environment.name)))
    if carried:
        found = _agreed(carried)
    reasons = sorted(map(_merge, found.values()), key=lambda reason: _ORDER.index(reason.severity))
    return Evaluation(readers.basis, _mark_weights_only(reasons), tuple(dict.fromkeys(assumptions)))


def _findings(
    file: FileIndex, reader: Reader, select: SelectRules, assumptions: list[Assumption]
) -> Findings:
    found: Findings = {}
    for item in _detected(file, reader, select(file, reader)):
        if isinstance(item, Assumption):
            assumptions.append(item)
        else:
            found.setdefault((item.code, item.subject or item.message), []).append(item)
    failing = [(key, item) for key, findings in found.items() if _fails(findings) for item in findings]
    explained = {subject for key, item in failing for subject in item.explains if subject != key[1]}
    return {key: findings for key, findings in found.items() if key[1] not in explained}


def _detected(file: FileIndex, reader: Reader, rules: Sequence[Rule]) -> Iterable[Finding | Assumption]:
    format, gaps = file.checkpoint.format, set()
    for rule in rules:
        try:
            for item in rule.detect(file, reader):
                # A repair is of no use in a format that xcompat cannot write.
                yield (
                    item if format.converts_to or isinstance(item, Assumption) else item._replace(repair=None)
                )
        except Unmeasured as gap:
            if str(gap) not in gaps:
                gaps.add(str(gap))
                yield uncertain(ReasonCode.UNMEASURED, str(gap), _MEASURE)
        except (NotACheckpoint, LimitError, RecursionError) as error:
            # TorchScript is parsed when a rule first needs it. Every later rule would meet the same error.
            if not format.is_scripted:
                raise
            yield _unreadable(error)
            break


def _unreadable(error: NotACheckpoint | LimitError | RecursionError) -> Finding:
    if isinstance(error, RecursionError):
        return uncertain(LimitError.code, "its types or values are nested too deeply to follow", VERIFY)
    severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
    return Finding(error.code, error.cause, error.fix, severity=severity)


def _fails(findings: Sequence[Finding]) -> bool:
    return any(finding.severity is Severity.FAILS for finding in findings)


def _doubted(findings: list[Finding], why: str) -> list[Finding]:
    """Lower each failure to `unknown`, and say why."""
    return [
        item._replace(severity=Severity.UNKNOWN, message=f"{item.message} ({why})")
        if item.severity is Severity.FAILS
        else item
        for item in findings
    ]


def _agreed(results: list[tuple[Reader, Findings]]) -> Findings:
    """Combine the findings of several builds. A failure is certain only if every build has it."""
    shared = {key for key in results[0][1] if all(_fails(found.get(key, ())) for _, found in results)}
    agreed: Findings = {}
    for reader, found in results:
        for key, findings in found.items():
            if key not in agreed:
                agreed[key] = findings if key in shared else _doubted(findings, _only_on(reader, results))
    return agreed


def _only_on(reader: Reader, results: list[tuple[Reader, Findings]]) -> str:
    if any(other.environment != reader.environment for other, _ in results):
        return f"so on {reader.environment.name}; the measured versions on either side differ"
    return "the measured versions of Python or numpy on either side differ"


def _carried_over(found: Findings, foreign: Findings, twin: Findings, name: str) -> Findings:
    """Assume that the target differs from x86 in the same way as its platform's build from its twin."""
    result = dict(found)
    for key, findings in foreign.items():
        is_new = key not in twin or (_fails(findings) and not _fails(twin[key]))
        if is_new and not _fails(result.get(key, ())):
            result[key] = findings
    for key in twin.keys() - foreign.keys():
        if key in result:
            result[key] = _doubted(result[key], f"on x86; {name} differs")
    return result


def _merge(findings: list[Finding]) -> MergedFinding:
    first = min(findings, key=lambda finding: _ORDER.index(finding.severity))
    repairs = [finding.repair for finding in findings if finding.repair is not None]
    is_repairable = len(repairs) == len(findings)
    losses = dict.fromkeys(finding.loss for finding in findings if finding.loss and is_repairable)
    return MergedFinding(
        first.code,
        first.message,
        first.fix,
        first.place if isinstance(first.place, str) else first.place.path,
        first.severity,
        functools.partial(_run_all, repairs) if is_repairable else None,
        "; ".join(losses),
        sum(finding.places for finding in findings),
        all(finding.by_layout for finding in findings),
        first.remedy,
        first.unless,
    )


def _run_all(repairs: list[Callable[[], None]]) -> None:
    for repair in repairs:
        repair()


def _mark_weights_only(reasons: list[MergedFinding]) -> tuple[MergedFinding, ...]:
    """If `weights_only` is the only obstacle, say so in the first reason."""
    obstacles = [reason for reason in reasons if reason.severity is not Severity.NOTE]
    if obstacles and all(reason.code == ReasonCode.WEIGHTS_ONLY for reason in obstacles):
        reasons[0] = reasons[0]._replace(message=f"only weights_only is in the way: {reasons[0].message}")
    return tuple(reasons)
