"""`xcompat.save`: a drop-in for torch.save that writes files for other versions of torch."""

from __future__ import annotations

import functools
import os
import pickle
import warnings
from typing import IO, Any, Callable, NamedTuple

from xcompat._convert.live import local_torch
from xcompat._convert.live.from_live_object import as_checkpoint, capture
from xcompat._convert.live.local_torch import CompatibilityWarning, original
from xcompat._convert.live.streams import ErrorDelayingStream
from xcompat._convert.output import is_path, write_planned_file, write_to
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.planner import Plan, best_plan, refusal
from xcompat._convert.results import Refused, list_reasons
from xcompat._util.files import is_device
from xcompat.engine.findings import Severity
from xcompat.errors import XcompatError
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.gc_pause import collector_paused, reading_large_graph
from xcompat.formats.registry import LEGACY, ZIP
from xcompat.settings import EvidenceSource, Names, Path, resolve
from xcompat.targets.names import Target

KEPT_SUFFIX = ".local"
# This warning names no file, so Python shows it only once, however often the job saves.
_LEGACY_NOT_LOADABLE = (
    "the targets need the legacy container, which a plain torch.load refuses on this torch: "
    "load such files here with xcompat.load, or with weights_only=False"
)


class _SaveChoice(NamedTuple):
    file: PlannedFile | None
    """None when only torch.save can write the file."""
    problem: XcompatError | None = None
    """Why the file does not satisfy the targets."""
    remarks: tuple[str, ...] = ()


@collector_paused()
def save(
    obj: object,
    f: str | os.PathLike[str] | IO[bytes],
    pickle_module: Any = pickle,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
    _disable_byteorder_record: bool = False,
    *,
    targets: Names = None,
    strict: bool = False,
    allow_loss: bool = False,
    evidence: EvidenceSource = None,
    provides: Names = None,
    config: Path | None = None,
    optimizer: str | None = None,
) -> None:
    """Save `obj` so that plain `torch.load` reads it on each of `targets`. `obj` is never changed.

    The requested container and protocol are used if the targets read them. If no file satisfies the targets,
    a file that the running torch reads is written, with a `CompatibilityWarning`. With `strict`, that file is
    written beside `f` as `NAME.local` instead, and `Refused` is raised.
    """
    torch = local_torch.import_torch("xcompat.save")
    path = os.fsdecode(f) if is_path(f) else None  # type: ignore[arg-type]
    subject = path or "the checkpoint"
    wanted = ZIP if _use_new_zipfile_serialization else LEGACY
    # It is made once, but an error in it is raised only after the object has been pickled.
    options: dict[str, Any] = {
        "evidence": evidence,
        "provides": provides,
        "config": config,
        "optimizer": optimizer,
    }
    goal_of = functools.lru_cache(None)(lambda: Goal.of(resolve(targets, **options), allow_loss))
    captured = capture(torch, obj, pickle_module, pickle_protocol, _likely_container(goal_of, wanted))
    try:
        goal = goal_of()
        with reading_large_graph():
            checkpoint = as_checkpoint(torch, captured)
            libraries = local_torch.library_versions(captured.modules)
            goal = goal._replace(stamp={**local_torch.writer_stamp(torch), **libraries})
            checkpoint.format = wanted
            choice = _choose(torch, checkpoint, goal, subject, strict)
    except XcompatError as error:
        choice = _SaveChoice(None, error)
    except Exception as error:  # The job must keep its checkpoint, whatever goes wrong in checking it.
        cause = f"{subject} could not be checked: {type(error).__name__}: {error}"
        choice = _SaveChoice(None, Refused(cause))

    def save_with_torch(stream: IO[bytes]) -> None:
        # Use torch's default container: some versions misread the files that the legacy flag makes.
        with ErrorDelayingStream(stream) as guarded:
            original(torch, "save")(obj, guarded, pickle_module, pickle_protocol)

    kept = path + KEPT_SUFFIX if strict and choice.problem and path and not is_device(path) else None
    destination = kept or path or f
    remarks = [*captured.remarks, *choice.remarks]
    if choice.file is None:
        remarks += write_to(destination, save_with_torch)
    else:
        remarks += write_planned_file(choice.file, destination, may_overwrite=True, is_live=True)
    if choice.problem and strict:
        raise _with_kept(choice.problem, kept)
    if choice.problem:
        remarks.insert(0, f"{subject} was saved for this torch only: {choice.problem}")
    # Warn only after writing, since a filter can turn a warning into an error.
    for remark in remarks:
        warnings.warn(remark, CompatibilityWarning, stacklevel=3)


def _likely_container(goal_of: Callable[[], Goal], wanted: Format) -> Format:
    """Guess the container from the targets alone. If they are wrong, the caller finds that out later."""
    try:
        return goal_of().layouts_to_try(Checkpoint(wanted))[0].format
    except Exception:
        return wanted


def _choose(torch: Any, checkpoint: Checkpoint, goal: Goal, subject: str, strict: bool) -> _SaveChoice:
    """Plan the file. Prefer one that the running torch also reads, since the job may resume from it."""
    devices = {storage.device for storage in checkpoint.storages}
    local = local_torch.measured_local(torch, goal.evidence, devices, trusted=True)
    everyone = goal._replace(targets=tuple(dict.fromkeys((*goal.targets, local)))) if local else goal
    plan = best_plan(checkpoint, everyone)
    remarks = []
    if local and not plan.satisfies(everyone):
        plan = best_plan(checkpoint, goal)
        remarks.append(f"{subject} suits its targets; here it needs xcompat.load, perhaps with allow_loss")
    plan = plan._replace(verdicts={target: plan.verdicts[target] for target in goal.targets})
    # Without `strict`, a risk gives only a warning: a file that the targets cannot open would be worse.
    plan = plan.with_risks_as_losses() if strict else plan
    if not plan.satisfies(goal):
        return _SaveChoice(_for_local(checkpoint, goal, local), refusal("it", plan, goal, checkpoint))
    if plan.makes_deprecated(checkpoint) and not _loads_legacy_plainly(torch, goal, local):
        remarks.append(_LEGACY_NOT_LOADABLE)
    return _SaveChoice(plan.file, None, (*remarks, *_remarks(plan, subject)))


def _loads_legacy_plainly(torch: Any, goal: Goal, local: Target | None) -> bool:
    """Whether a plain torch.load reads a legacy file here. If this torch is a target, that target decides."""
    is_target = local is not None and any(target.bare == local.bare for target in goal.targets)
    return is_target or local_torch.reads_legacy(torch, weights_only=None)


def _for_local(checkpoint: Checkpoint, goal: Goal, local: Target | None) -> PlannedFile | None:
    """Plan a file for the running torch alone, or return None if that is not possible without loss."""
    if local is None:
        return None
    alone = goal._replace(targets=(local,), allow_loss=False)
    plan = best_plan(checkpoint, alone)
    return plan.file if plan.satisfies(alone) else None


def _remarks(plan: Plan, subject: str) -> list[str]:
    losses = [f"  {change}" for change in plan.losses]
    unknown = list_reasons(plan.verdicts_by_name, Severity.UNKNOWN)
    parts = {"was saved with loss": losses, "was saved, but it is unknown if every target reads it": unknown}
    return ["\n".join([f"{subject} {title}", *lines]) for title, lines in parts.items() if lines]


def _with_kept(problem: XcompatError, kept: str | None) -> Refused:
    where = f"kept as {kept}" if kept else "written"
    error = Refused(f"the checkpoint was {where}, for this torch only: {problem.cause}", problem.fix)
    if isinstance(problem, Refused):
        error.verdicts, error.losses, error.groups = problem.verdicts, problem.losses, problem.groups
    error.kept = kept
    return error
