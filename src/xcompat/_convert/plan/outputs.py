"""Plans one output file in the format that the goal asks for, or refuses."""

from __future__ import annotations

from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.planner import (
    Evaluations,
    Plan,
    byteorder_doubt,
    lacks_byteorder,
    plan_file,
    refusal,
)
from xcompat._convert.results import Change, Refused, describe
from xcompat.formats.containers.zip.writer import alignment_of
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.writer import Layout, lay_out, reread
from xcompat.reason_codes import ReasonCode
from xcompat.rules.state import hollow_weights
from xcompat.targets.names import parse_target

# With these, no torch at all reads a legacy file correctly.
_LEGACY_HARMS = (ReasonCode.READ_BEFORE_FILL, ReasonCode.LEGACY_CONTAINER, ReasonCode.MISSING_DTYPE)


def plan_output(
    checkpoint: Checkpoint, goal: Goal, edits: list[Change], subject: str, original: Checkpoint
) -> Plan:
    """Plan the file for `checkpoint`, which `edits` made of `original`, or raise `Refused`."""
    wanted = goal.container
    if wanted and wanted.holds_only_tensors:
        return _safetensors(checkpoint, wanted, goal, [*edits, *_trailing_bytes(original)], subject)
    if checkpoint.is_draft:
        checkpoint.stamp = dict(goal.stamp)
    verdicts = goal.judge(checkpoint)
    _require_known_order(verdicts, subject)
    if wanted and wanted is not checkpoint.format:
        edits = [*edits, Change(ReasonCode.CONTAINER, f"it becomes a {wanted.name} file")]
    elif wanted and wanted.has_members and alignment_of(checkpoint) is None:
        edits = [
            *edits,
            Change(ReasonCode.CONTAINER, "its tensors are stored whole and aligned, as mmap needs"),
        ]
    elif checkpoint.is_draft and not edits:
        edits = [Change(ReasonCode.CONTAINER, "its tensors are written to new files")]
    if checkpoint.is_draft and _is_final(checkpoint, goal, verdicts):
        plan = Plan(lay_out(checkpoint, Layout(), checkpoint.stamp), Layout(), verdicts, tuple(edits))
    else:
        plan = plan_file(checkpoint, goal, verdicts, edits).with_risks_as_losses()
    if plan.layout:
        plan = plan._replace(changes=(*plan.changes, *_trailing_bytes(original)))
    if not plan.satisfies(goal):
        raise refusal(subject, plan, goal, checkpoint)
    if wanted and wanted.is_legacy and plan.layout and not goal.targets:
        _require_readable_legacy(plan, goal, subject)
    return plan


def _is_final(draft: Checkpoint, goal: Goal, verdicts: Evaluations) -> bool:
    """Whether a draft can be written as it is. The verdicts on it then hold, and it need not be read back."""
    is_unchanged = goal.container in (None, draft.format) and not draft.replacements
    return is_unchanged and not any(verdict.obstacles for verdict in verdicts.values())


def require_sound_values(original: Checkpoint, goal: Goal, is_reshaped: bool, subject: str) -> None:
    """Refuse an input whose values are in doubt. The output's checksums and byte order would hide that."""
    if hollow_weights.is_unfilled(original):
        raise Refused(f"{subject}: {hollow_weights.UNFILLED.message}", hollow_weights.UNFILLED.fix)
    # A file that is only repaired is judged anyway, and `plan_output` raises the doubt then.
    if lacks_byteorder(original) and (is_reshaped or not goal.targets):
        _require_known_order((goal if goal.targets else _for_newest_build(goal)).judge(original), subject)


def _require_known_order(verdicts: Evaluations, subject: str) -> None:
    doubt = byteorder_doubt(verdicts)
    if doubt:
        raise Refused(f"the values in {subject} are in doubt\n  {describe(doubt)}", doubt.way_out)


def _trailing_bytes(original: Checkpoint) -> list[Change]:
    """Two calls of torch.save on one open file leave a second checkpoint behind the first."""
    if original.end == original.size or not original.format.has_pickles:
        return []
    message = f"{original.size - original.end:,} bytes follow the checkpoint, perhaps another one"
    return [Change(ReasonCode.EXTRA_BYTES, message, loss="they are dropped")]


def _for_newest_build(goal: Goal) -> Goal:
    """With no target to ask, the newest x86 build says what is wrong with a file on any torch."""
    builds = [parse_target(name) for name, build in goal.evidence.environments.items() if build.measured]
    newest = sorted(
        (target for target in builds if target.platform == "x86"), key=lambda target: target.version
    )
    return goal._replace(targets=tuple(target._replace(trusted=True) for target in newest[-1:]))


def _require_readable_legacy(plan: Plan, goal: Goal, subject: str) -> None:
    for verdict in _for_newest_build(goal).judge(reread(plan.file)).values():
        for reason in verdict.obstacles:
            if reason.code in _LEGACY_HARMS:
                raise Refused(
                    f"a legacy file cannot hold {subject}\n  {describe(reason)}", "convert it --to zip"
                )


def _safetensors(
    checkpoint: Checkpoint, format: Format, goal: Goal, edits: list[Change], subject: str
) -> Plan:
    from xcompat._convert.reshape.flat_tensors import WEIGHTS_INSTEAD, ZIP_INSTEAD, flat_tensors
    from xcompat.formats.containers.safetensors.tensors import plan_safetensors

    tensors, changes = flat_tensors(checkpoint)
    planned = plan_safetensors(
        tensors, {"format": "pt", **checkpoint.metadata}, checkpoint.byteorder or "little"
    )
    verdicts = goal.judge(format.read(planned, ()))
    plan = Plan(planned, Layout(format), verdicts, (*edits, *changes))
    if not plan.satisfies(goal):
        error = refusal(subject, plan, goal)
        has_more = any(loss.code in (ReasonCode.NESTED_KEYS, ReasonCode.NOT_A_TENSOR) for loss in plan.losses)
        is_taken = any(edit.code == ReasonCode.WEIGHTS for edit in edits)
        other = WEIGHTS_INSTEAD if has_more and not (is_taken or plan.failures(goal)) else ZIP_INSTEAD
        error.fix = ", or ".join(filter(None, (other, error.fix)))
        raise error
    return plan
