"""Chooses the file that `save` writes. The planner is imported only if torch's own pickle will not do."""

from __future__ import annotations

import contextlib
import functools
import pickle
from typing import Any, Callable, Sequence

from xcompat._convert.live import local_torch
from xcompat._convert.live.from_live_object import Captured, Uncapturable, as_checkpoint
from xcompat._convert.live.save_choice import SaveChoice
from xcompat._convert.live.writer_stamp import writer_stamp
from xcompat.engine.findings import Severity
from xcompat.errors import TargetError, XcompatError
from xcompat.evidence.basis import basis_of
from xcompat.evidence.model import Evidence
from xcompat.formats import outline
from xcompat.formats.containers.legacy.format import LEGACY
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.rules.registry import judge
from xcompat.settings import Settings
from xcompat.targets.names import Target


def likely_container(settings: Callable[[], Settings], wanted: Format) -> Format:
    """Guess the container from the targets alone. If they are wrong, `plan_save` finds that out."""
    with contextlib.suppress(Exception):
        return _least_refused(wanted, settings().targets, settings().evidence)
    return wanted


@functools.lru_cache(maxsize=16)
def _least_refused(wanted: Format, targets: tuple[Target, ...], evidence: Evidence) -> Format:
    refusals = {}
    for format in dict.fromkeys((wanted, ZIP, LEGACY)):
        refusals[format] = sum(
            any(reason.by_layout and reason.severity is Severity.FAILS for reason in verdict.reasons)
            for verdict in judge(outline.sample_in(format), targets, evidence).values()
        )
        if not refusals[format]:
            break
    return min(refusals, key=refusals.__getitem__)


def require_possible(settings: Settings) -> list[str]:
    """Raise unless one file can give all the targets a float tensor. Return a warning for each doubt."""
    for basis in (basis_of(target, settings.evidence) for target in settings.targets):
        if basis.kind is None and basis.fix:
            raise TargetError(basis.why, basis.fix)
    sample = outline.sample_in(_least_refused(ZIP, settings.targets, settings.evidence))
    if _has_no_obstacle(sample, settings.targets, settings):
        return []
    from xcompat._convert.live.save_repairs import require_plan

    return require_plan(sample, settings)


def plan_save(
    torch: Any,
    captured: Captured,
    wanted: Format,
    resolved: Callable[[], Settings],
    subject: str,
    strict: bool,
    allow_loss: bool,
) -> SaveChoice:
    """Plan the file. This never raises, because the job must keep its checkpoint whatever goes wrong."""
    try:
        settings, stamp = resolved(), writer_stamp(torch, captured.modules)
        with reading_large_graph():
            checkpoint = as_checkpoint(torch, captured)
            checkpoint.format = wanted
            # The job may resume from the file, so one that the running torch also reads is preferred.
            devices = {storage.device for storage in checkpoint.storages}
            local = local_torch.measured_local(torch, settings.evidence, devices, trusted=True)
            everyone = tuple(dict.fromkeys((*settings.targets, local))) if local else settings.targets
            seen = outline.outline_of(checkpoint, stamp) if captured.pickle_module is pickle else None
            if seen and _has_no_obstacle(seen, everyone, settings):
                file = captured.container.write(checkpoint, checkpoint.protocol, "little", stamp)
                plan = SaveChoice(file, container=captured.container)
            else:
                from xcompat._convert.live.save_repairs import plan_repairs

                plan = plan_repairs(checkpoint, settings, stamp, local, subject, strict, allow_loss)
        if plan.container and plan.container.is_legacy and not wanted.is_legacy:
            plan = plan._replace(remarks=(*_legacy_remarks(torch, settings, local), *plan.remarks))
    except XcompatError as error:
        plan = SaveChoice(None, error)
    except Exception as error:
        why = str(error) if isinstance(error, Uncapturable) else f"{type(error).__name__}: {error}"
        cause = f"it could not be checked ({why})"
        plan = SaveChoice(
            None, XcompatError(cause, "run `xcompat check` on the file, to see whether the targets read it")
        )
    return plan._replace(remarks=(*captured.remarks, *plan.remarks))


def _has_no_obstacle(checkpoint: Checkpoint, targets: Sequence[Target], settings: Settings) -> bool:
    verdicts = judge(checkpoint, targets, settings.evidence, provides=settings.provides)
    return not any(verdict.obstacles for verdict in verdicts.values())


def _legacy_remarks(torch: Any, settings: Settings, local: Target | None) -> list[str]:
    """Warn if a plain torch.load refuses legacy files here, unless this torch is a target itself."""
    is_target = local is not None and any(target.bare == local.bare for target in settings.targets)
    if is_target or local_torch.reads_legacy(torch, weights_only=None):
        return []
    from xcompat.advice.remedies import LOAD_LEGACY, TRUST

    # This names no file, so Python shows it only once, however often the job saves.
    cause = "the targets need a legacy file, which a plain torch.load refuses on this torch"
    return [f"{cause}: here, {LOAD_LEGACY}, or {TRUST}"]
