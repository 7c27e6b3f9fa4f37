"""Plans the file that satisfies a set of targets, or explains why there is none. Nothing is written.

For each layout, the file is planned, read back and judged, and the repairs that the rules offer are applied.
This repeats until nothing is left to repair, so a plan's verdicts are about the exact bytes that it writes.
"""

from __future__ import annotations

import functools
from typing import Iterable, Mapping, NamedTuple

from xcompat._convert.plan.goal import Goal
from xcompat._convert.results import Change, Refused, list_reasons, without_repeats
from xcompat._util.text import inline
from xcompat.engine.findings import CHANGES_OF_MEANING, Evaluation, MergedFinding, Severity
from xcompat.errors import CannotConvert
from xcompat.formats.containers.zip.writer import is_foreign_member
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.edits import substitute
from xcompat.formats.model.tensors import embedded_storage
from xcompat.formats.writer import Layout, lay_out, planned_copy, reread
from xcompat.reason_codes import ReasonCode
from xcompat.results import Verdict
from xcompat.targets.alternatives import Alternatives, find_alternatives
from xcompat.targets.names import Target

# One repair can reveal the next obstacle, but real files need only three or four rounds.
_MAX_ROUNDS = 8
Evaluations = Mapping[Target, Evaluation]


class Plan(NamedTuple):
    """A file that is ready to be written, with the verdicts on it and the changes that were made."""

    file: PlannedFile
    layout: Layout | None
    """None when the file is copied as it is."""
    verdicts: Evaluations
    changes: tuple[Change, ...] = ()

    @property
    def verdicts_by_name(self) -> dict[str, Verdict]:
        return {str(target): Verdict.of(verdict) for target, verdict in self.verdicts.items()}

    @property
    def losses(self) -> list[Change]:
        return [change for change in self.changes if change.loss]

    @property
    def risks(self) -> list[MergedFinding]:
        """The reasons why a target may load the file and silently compute different results."""
        doubts = (item for item in _obstacles(self.verdicts) if item.severity is Severity.UNKNOWN)
        return [item for item in doubts if item.code in CHANGES_OF_MEANING]

    def with_risks_as_losses(self) -> Plan:
        losses = (Change.of(item)._replace(loss="it may behave differently") for item in self.risks)
        return self._replace(changes=(*self.changes, *without_repeats(dict.fromkeys(losses))))

    def failures(self, goal: Goal) -> list[MergedFinding]:
        return [item for item in _obstacles(self.verdicts) if _is_failure(item, goal)]

    def satisfies(self, goal: Goal) -> bool:
        return not self.failures(goal) and all(goal.allows(change.code) for change in self.losses)

    def makes_deprecated(self, checkpoint: Checkpoint) -> bool:
        """Whether it moves `checkpoint` into a container that the newest torch may refuse."""
        return bool(self.layout and self.layout.format.is_legacy and not checkpoint.format.is_legacy)


def plan_file(checkpoint: Checkpoint, goal: Goal, verdicts: Evaluations, edits: list[Change]) -> Plan:
    """Plan to copy or rewrite a file. `edits` were already made to it, and `verdicts` are from after them."""
    if checkpoint.format.is_plain_pickle:
        substitute(checkpoint, lambda value: embedded_storage(value) or value, enter_nested=False)
        edits = [*edits, Change(ReasonCode.PLAIN_PICKLE, "torch.load does not read a plain pickle")]
    if not edits and (not checkpoint.format.converts_to or _needs_no_change(verdicts, goal)):
        return Plan(planned_copy(checkpoint), None, verdicts)
    reasons = {reason.code: reason for reason in _obstacles(verdicts)}
    edits = [*edits, *(Change.of(reason) for reason in reasons.values() if reason.by_layout)]
    plan = best_plan(checkpoint, goal)
    return plan._replace(changes=(*edits, *plan.changes))


def _needs_no_change(verdicts: Evaluations, goal: Goal) -> bool:
    return not any(
        item.by_layout or _is_failure(item, goal) or _should_repair(item, goal, goal.allows(item.code))
        for item in _obstacles(verdicts)
    )


def byteorder_doubt(verdicts: Evaluations) -> MergedFinding | None:
    """Find values that look byte-swapped. A rewritten file would state an order, and hide the problem."""
    return next((reason for reason in _obstacles(verdicts) if reason.code == ReasonCode.SWAPPED_VALUES), None)


def lacks_byteorder(checkpoint: Checkpoint) -> bool:
    """Whether the file has tensors in its writer's byte order, and nothing says which order that is."""
    return _has_either_order(checkpoint.format) and bool(checkpoint.storages) and not checkpoint.byteorder


def _has_either_order(container: Format) -> bool:
    return container.has_members and not container.is_scripted


def best_plan(checkpoint: Checkpoint, goal: Goal) -> Plan:
    """Find the plan that comes closest to the goal, which it may not satisfy. Repairs are made on a copy."""
    if not checkpoint.format.converts_to:
        return Plan(planned_copy(checkpoint), None, goal.judge(checkpoint))
    plans, errors = [], []
    layouts = goal.layouts_to_try(checkpoint)
    for layout in layouts:
        try:
            plan = _repair_in_layout(checkpoint, layout, goal)
        except CannotConvert as error:
            errors.append(error)
            continue
        plans.append(plan)
        codes = {reason.code for reason in _obstacles(plan.verdicts) if reason.by_layout}
        if not (plan.failures(goal) or plan.losses or codes):
            break
        if plan.failures(goal) and _is_hopeless(checkpoint, goal):
            break
        can_be_big_endian = layout.byteorder == "little" and _has_either_order(layout.format)
        if ReasonCode.BYTE_ORDER in codes and can_be_big_endian:
            layouts.append(layout._replace(byteorder="big"))
    if not plans:
        raise Refused(errors[0].cause, errors[0].fix)
    return min(
        plans, key=lambda one: (len(one.failures(goal)), len(one.losses), len(_obstacles(one.verdicts)))
    )


def _is_hopeless(checkpoint: Checkpoint, goal: Goal) -> bool:
    """Whether the targets have no layout in common, whatever the file holds. Finding that reads nothing."""
    return not checkpoint.format.is_scripted and all(map(goal.refuses, goal.layouts_to_try(checkpoint)))


def _repair_in_layout(checkpoint: Checkpoint, layout: Layout, goal: Goal) -> Plan:
    changes: dict[tuple[str, str], Change] = {}
    for name in () if layout.format.has_members else filter(is_foreign_member, checkpoint.members):
        message = f"a {layout.format.name} file has no place for the zip member {name}"
        code = ReasonCode.EXTRA_MEMBER
        changes[code, name] = Change(code, message, loss="the member is dropped")
    tried: set[frozenset[tuple[str, str, str, int]]] = set()
    while True:
        planned = lay_out(checkpoint, layout, dict(goal.stamp))
        checkpoint = reread(planned)
        verdicts = goal.judge(checkpoint)
        reasons = _obstacles(verdicts)
        # Lossy repairs come last, since a lossless one may remove the need. They are planned even when
        # they are not allowed, so that a refusal can say whether they would be enough.
        due = [item for item in reasons if _should_repair(item, goal, lossy=False)]
        if not due or _signature(due) in tried:
            due = [item for item in reasons if item.loss and _should_repair(item, goal, lossy=True)]
        if not due or _signature(due) in tried or len(tried) == _MAX_ROUNDS:
            return Plan(planned, layout, verdicts, without_repeats(changes.values()))
        tried.add(_signature(due))
        for reason in due:
            assert reason.repair is not None
            reason.repair()
            changes.setdefault((reason.code, reason.place + reason.loss or reason.message), Change.of(reason))


def _obstacles(verdicts: Evaluations) -> list[MergedFinding]:
    return [reason for verdict in verdicts.values() for reason in verdict.obstacles]


def _should_repair(reason: MergedFinding, goal: Goal, lossy: bool) -> bool:
    """A lossless repair is always made. With `lossy`, so is a lossy one that is allowed or needed."""
    if reason.repair is None:
        return False
    return not reason.loss or (lossy and (goal.allows(reason.code) or _is_failure(reason, goal)))


def _is_failure(reason: MergedFinding, goal: Goal) -> bool:
    return reason.severity is Severity.FAILS and reason.code not in goal.tolerated


def _signature(reasons: list[MergedFinding]) -> frozenset[tuple[str, str, str, int]]:
    return frozenset((item.code, item.message, item.place, item.places) for item in reasons)


def refusal(subject: str, plan: Plan, goal: Goal, checkpoint: Checkpoint | None = None) -> Refused:
    """Make the error for `plan`. If `checkpoint` is given, also suggest other targets that would work."""
    verdicts = plan.verdicts_by_name
    alternatives = Alternatives()
    if checkpoint is not None and goal.finds_alternatives:
        from xcompat.formats.abridged import abridged

        works = functools.lru_cache(maxsize=None)(functools.partial(_can_satisfy, abridged(checkpoint), goal))
        alternatives = find_alternatives(goal.targets, lambda targets: works(tuple(targets)))
    fixes: list[str] = []
    if plan.failures(goal):
        lines = [f"{subject} cannot be converted for {', '.join(verdicts)}"]
        lines += list_reasons(verdicts, Severity.FAILS)
    else:
        lines = [f"{subject} can be converted only with loss"]
        refused = [change for change in plan.losses if not goal.allows(change.code)]
        lines += [f"  {change}" for change in refused]
        fixes += dict.fromkeys(risk.way_out for risk in plan.risks)
        codes = ",".join(dict.fromkeys(change.code for change in refused))
        flags = f"--allow {codes}, or any loss with --allow-loss (allow_loss=True)"
        fixes.append(f"accept that with {'allow_loss=True' if goal.is_drop_in else flags}")
        if not alternatives.with_trust and ReasonCode.WEIGHTS_ONLY in (change.code for change in plan.losses):
            fixes.append("add +trusted to the targets whose readers pass weights_only=False")
    fixes += alternatives.fixes(list(verdicts))
    error = Refused("\n".join(map(inline, lines)), inline(", or ".join(fixes)))
    error.verdicts, error.losses = verdicts, plan.losses
    error.groups = [list(group) for group in alternatives.groups]
    return error


def _can_satisfy(checkpoint: Checkpoint, goal: Goal, targets: Iterable[Target]) -> bool:
    """Whether one file works on all of `targets`, in place of the goal's targets."""
    other = goal._replace(targets=tuple(targets))
    if _is_hopeless(checkpoint, other):
        return False
    try:
        return best_plan(checkpoint, other).with_risks_as_losses().satisfies(other)
    except Refused:
        return False
