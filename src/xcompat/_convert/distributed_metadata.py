"""Repairs the metadata of a distributed checkpoint, such as a path that only its writer's system can make."""

from __future__ import annotations

from xcompat._convert.one_model import Output
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.planner import Plan, refusal
from xcompat._convert.results import Change, Conversion, without_repeats
from xcompat.errors import CannotConvert
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.edits import apply_replacements
from xcompat.formats.model.nodes import Node, Value
from xcompat.formats.pickle.writer import LOWEST_PROTOCOL, dump
from xcompat.formats.reader import open_checkpoint


def plan_metadata(path: str, goal: Goal) -> Output:
    """Make the lossless repairs, and judge the result. It stays a plain pickle, as its loader expects."""
    with open_checkpoint(path, plain_pickles=True) as metadata:
        reasons = [item for verdict in goal.judge(metadata).values() for item in verdict.obstacles]
        changes = []
        for item in reasons:
            if item.repair and not item.loss:
                item.repair()
                changes.append(Change.of(item))
        apply_replacements(metadata)
        protocol = max(metadata.protocol, LOWEST_PROTOCOL)
        planned = dump(metadata.root, protocol, _refuse_storage, metadata.strays)
        data = planned.render()
    with open_checkpoint(data, plain_pickles=True) as repaired:
        plan = Plan(planned, None, goal.judge(repaired), without_repeats(dict.fromkeys(changes)))
    if not plan.satisfies(goal):
        raise refusal(path, plan, goal)
    result = Conversion(False, metadata.format.name, protocol, len(data), plan.verdicts_by_name, plan.changes)
    return Output({paths.name_of(path): Memory(data)}, result)


def _refuse_storage(node: Node) -> Value:
    raise CannotConvert("the metadata holds a tensor", "save the checkpoint again without it")
