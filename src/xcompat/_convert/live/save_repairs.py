"""Plans the file for an object that some target cannot read as torch has pickled it."""

from __future__ import annotations

from xcompat._convert.live.save_choice import SaveChoice
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.planner import Plan, best_plan, refusal
from xcompat._convert.results import Refused, describe, list_reasons
from xcompat._util.text import inline
from xcompat.engine.findings import Severity
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.writer import reread
from xcompat.reason_codes import ReasonCode
from xcompat.settings import Settings
from xcompat.targets.names import Target

# Weights that hold no data are the same on every torch, so they are no reason to give up on the targets.
_ONLY_WARNED = frozenset({ReasonCode.UNUSABLE_STATE})


def require_plan(sample: Checkpoint, settings: Settings) -> list[str]:
    """Raise `Refused` unless `sample` can be saved for the targets. Return a warning for what is unknown."""
    goal = Goal.of(settings)
    plan = best_plan(sample, goal)
    if not plan.satisfies(goal):
        error = refusal("even a float tensor", plan, goal, sample)
        raise _with_common_fix_first(error) if error.fix and plan.failures(goal) else error
    return _listed("it is unknown if every target reads what will be saved", plan, Severity.UNKNOWN)


def _with_common_fix_first(error: Refused) -> Refused:
    """Move each target's own fix below the one that suits all targets, since it may break the others."""
    causes: dict[str, list[str]] = {}
    own_fixes: dict[str, list[str]] = {}
    for name, verdict in error.verdicts.items():
        for reason in verdict.reasons:
            if reason.severity is Severity.FAILS:
                causes.setdefault(describe(reason), []).append(name)
                own_fixes.setdefault(reason.way_out if reason.convertible else reason.fix, []).append(name)
    lines = [f"no one file gives even a float tensor to {', '.join(error.verdicts)}"]
    lines += [f"  on {', '.join(names)}: {cause}" for cause, names in causes.items()]
    fixes = [
        error.fix,
        *(f"  for {', '.join(names)} alone: {fix}" for fix, names in own_fixes.items() if fix),
    ]
    reordered = Refused("\n".join(map(inline, lines)), "\n".join(map(inline, fixes)))
    reordered.verdicts, reordered.losses, reordered.groups = error.verdicts, error.losses, error.groups
    return reordered


def plan_repairs(
    checkpoint: Checkpoint,
    settings: Settings,
    stamp: dict[str, str],
    local: Target | None,
    subject: str,
    strict: bool,
    allow_loss: bool,
) -> SaveChoice:
    """Plan a file for the targets and the running torch, or else for the targets, or else for that torch."""
    goal = Goal.of(settings, allow_loss)._replace(stamp=stamp, tolerated=_ONLY_WARNED, is_drop_in=True)
    everyone = goal._replace(targets=tuple(dict.fromkeys((*goal.targets, local)))) if local else goal
    plan = best_plan(checkpoint, everyone)
    remarks = []
    if local and not plan.satisfies(everyone):
        plan = best_plan(checkpoint, goal)
        if plan.satisfies(goal):
            remarks.append(_not_for_local(plan, goal, local, subject))
    plan = plan._replace(verdicts={target: plan.verdicts[target] for target in goal.targets})
    # Without `strict`, a risk gives only a warning: a file that the targets cannot open would be worse.
    plan = plan.with_risks_as_losses() if strict else plan
    if not plan.satisfies(goal):
        return SaveChoice(_for_local(checkpoint, goal, local), refusal("it", plan, goal, checkpoint))
    if plan.losses:
        remarks.append(
            "\n  ".join([f"{subject} was saved with loss, as allow_loss permits", *map(str, plan.losses)])
        )
    remarks += _listed(f"{subject} was saved, but it cannot be used as it is", plan, Severity.FAILS)
    remarks += _listed(
        f"{subject} was saved, but it is unknown if every target reads it", plan, Severity.UNKNOWN
    )
    return SaveChoice(plan.file, None, tuple(remarks), plan.layout.format if plan.layout else None)


def _not_for_local(plan: Plan, goal: Goal, local: Target, subject: str) -> str:
    """Say why the running torch cannot read the file that the targets need, and how to load it here."""
    here = plan._replace(verdicts=goal._replace(targets=(local,)).judge(reread(plan.file)))
    reasons = [describe(reason) for reason in here.failures(goal)]
    needs_loss = any(reason.loss for reason in here.failures(goal))
    fix = "fix: here, load it with xcompat.load" + (" and allow_loss=True" if needs_loss else "")
    return "\n  ".join([f"{subject} suits its targets, but not the torch that saved it", *reasons, fix])


def _for_local(checkpoint: Checkpoint, goal: Goal, local: Target | None) -> PlannedFile | None:
    """Plan a file for the running torch alone, or return None if that is not possible without loss."""
    if local is None:
        return None
    alone = goal._replace(targets=(local,), allow_loss=False)
    plan = best_plan(checkpoint, alone)
    return plan.file if plan.satisfies(alone) else None


def _listed(title: str, plan: Plan, severity: Severity) -> list[str]:
    """Make one warning of the reasons of this severity, each with its fix."""
    lines = list_reasons(plan.verdicts_by_name, severity)
    return ["\n".join([title, *lines])] if lines else []
