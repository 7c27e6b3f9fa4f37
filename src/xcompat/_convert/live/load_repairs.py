"""Converts a file in memory for `xcompat.load`, when the running torch would not read it as it is."""

from __future__ import annotations

import sys
from typing import Any

from xcompat._convert.live import local_torch
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.planner import Evaluations, byteorder_doubt, lacks_byteorder, plan_file, refusal
from xcompat._convert.plan.user_edits import UserEdits
from xcompat._convert.results import Change, describe
from xcompat.engine.findings import CHANGES_OF_MEANING
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.pickle.writer import LOWEST_PROTOCOL
from xcompat.formats.registry import ZIP, format_of
from xcompat.formats.writer import Layout, lay_out, reread
from xcompat.reason_codes import ReasonCode
from xcompat.settings import Settings

# torch.load itself raises an error for these. The process may have removed the cause, with add_safe_globals
# or by defining the name, and the evidence cannot know that.
_TORCH_DECIDES = frozenset({ReasonCode.WEIGHTS_ONLY, ReasonCode.MISSING_GLOBAL})
# torch.load reads such a file, and the caller may know how to use it, so this only gives a warning.
_ONLY_WARNED = frozenset({ReasonCode.UNUSABLE_STATE})
# A torch that is newer than the evidence may have learnt to read anything, but not what an old file meant.
_A_NEWER_TORCH_DECIDES = frozenset(ReasonCode).difference(CHANGES_OF_MEANING)
_NO_BYTEORDER = "the zip states no byte order, and is read as little-endian unless byteorder= says big"


def goal_for(settings: Settings, allow_loss: bool, is_covered: bool, pickle_args: dict[str, Any]) -> Goal:
    """Make the goal of a load. `is_covered` is whether the target is the running torch, and no stand-in."""
    tolerated = _TORCH_DECIDES | _ONLY_WARNED if is_covered else _A_NEWER_TORCH_DECIDES
    if pickle_args.get("encoding", "utf-8") != "utf-8":
        tolerated |= {ReasonCode.PYTHON2_STRING}
    return Goal.of(settings, allow_loss)._replace(tolerated=tolerated, is_drop_in=True)


@reading_large_graph()
def plan_load(
    torch: Any,
    checkpoint: Checkpoint,
    goal: Goal,
    user_edits: UserEdits | None,
    verdicts: Evaluations | None,
    is_restricted: bool,
) -> tuple[PlannedFile | None, list[str]]:
    """Return the converted file, or None if it needs no conversion, and the warnings to give.

    `verdicts` are those on `checkpoint`, if the caller has them and there are no `user_edits`.
    """
    edits: list[Change] = []
    remarks = []
    if user_edits:
        user_edits.state_byteorder(checkpoint)
        edits = user_edits.apply(checkpoint)[0]
    verdicts = goal.judge(checkpoint) if verdicts is None else verdicts
    doubt = byteorder_doubt(verdicts)
    if doubt:
        remarks.append(f"{describe(doubt)}; they are read as they are, unless byteorder= says otherwise")
        checkpoint.byteorder = checkpoint.byteorder or sys.byteorder
        verdicts = goal.judge(checkpoint)
    elif sys.byteorder == "big" and lacks_byteorder(checkpoint):
        remarks.append(_NO_BYTEORDER)
    # The evidence covers only builds whose default is `weights_only`, but a caller can ask for it on others.
    has_wrong_protocol = is_restricted and checkpoint.protocol != LOWEST_PROTOCOL
    # torch reads a tar only from the start of a real file, so a tar is always rewritten.
    if checkpoint.format.is_obsolete or (has_wrong_protocol and not checkpoint.format.is_scripted):
        checkpoint.protocol = LOWEST_PROTOCOL
        edits.append(Change(ReasonCode.WEIGHTS_ONLY, "it reads only protocol 2, in a zip or legacy file"))
    plan = plan_file(checkpoint, goal, verdicts, edits)
    if not plan.satisfies(goal):
        raise refusal(checkpoint.name or "the checkpoint", plan, goal)
    # These come from the file as it was, because a rewritten file no longer shows that it was never filled.
    unusable = [
        item for verdict in verdicts.values() for item in verdict.obstacles if item.code in _ONLY_WARNED
    ]
    remarks += dict.fromkeys(f"{describe(item)}\n  fix: {item.way_out}" for item in (*unusable, *plan.risks))
    if plan.losses:
        remarks.append("\n  ".join(["it was loaded with loss", *map(str, plan.losses)]))
    return _avoid_legacy(torch, checkpoint, plan.file if plan.layout else None, is_restricted), remarks


def _avoid_legacy(
    torch: Any, checkpoint: Checkpoint, planned: PlannedFile | None, is_restricted: bool
) -> PlannedFile | None:
    """Return `planned`, or the same content as a zip if torch would otherwise refuse its container."""
    container = checkpoint.format if planned is None else format_of(planned)
    if not (container and container.is_legacy) or local_torch.reads_legacy(torch, is_restricted):
        return planned
    legacy = checkpoint if planned is None else reread(planned)
    return lay_out(legacy, Layout(ZIP, max(legacy.protocol, LOWEST_PROTOCOL)), {})
