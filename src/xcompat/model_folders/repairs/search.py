"""Finds the repairs that a folder needs, by trying those that its problems call for."""

from __future__ import annotations

import re
from typing import Callable, Iterator, NamedTuple, Sequence

from xcompat.model_folders.contents import Contents
from xcompat.model_folders.problems import Problem
from xcompat.model_folders.repairs.draft import Draft
from xcompat.model_folders.repairs.entries import ENTRIES, Entry
from xcompat.reason_codes import ReasonCode

Judge = Callable[[Contents], Sequence[Problem]]
"""Lists what keeps a folder from working on the targets as the original worked for its writer."""

# One entry may be needed again for another target, or for an option that the first error hid.
_USES_OF_AN_ENTRY = 3
_NUMBER = re.compile(r"-?[0-9][0-9.e+-]*")


class Repair(NamedTuple):
    """A change that was kept."""

    code: ReasonCode
    """The code of the problem that called for it."""
    files: tuple[str, ...]
    """The files that it rewrote, added or removed."""
    description: str
    save_argument: str = ""
    """An argument of `save_pretrained` that has the same effect, if there is one."""


class _Step(NamedTuple):
    entry: Entry
    problem: Problem


def repair(
    contents: Contents, judge: Judge, entries: Sequence[Entry] = ENTRIES
) -> tuple[Contents, list[Repair]]:
    """Return a folder with as few problems as the entries can leave, and the repairs that made it.

    One error hides the next, so a repair is kept if its problem goes away, even if another appears.
    Once none is left, each repair that the folder works without is taken back.
    """
    steps: list[_Step] = []
    current, problems = contents, judge(contents)
    while problems:
        for step, candidate in _candidates(current, problems, entries, steps):
            remaining = judge(candidate)
            if _has_helped(step.problem, problems, remaining):
                steps.append(step)
                current, problems = candidate, remaining
                break
        else:
            return _replay(contents, steps)
    # The folder had a problem until the last step, so that one is needed.
    for step in steps[:-1]:
        others = [other for other in steps if other is not step]
        if not judge(_replay(contents, others)[0]):
            steps = others
    return _replay(contents, steps)


def _candidates(
    contents: Contents, problems: Sequence[Problem], entries: Sequence[Entry], steps: Sequence[_Step]
) -> Iterator[tuple[_Step, Contents]]:
    for problem in problems:
        for entry in entries:
            uses = sum(step.entry is entry and step.problem.folder == problem.folder for step in steps)
            if entry.is_called_for(problem) and uses < _USES_OF_AN_ENTRY:
                candidate = _apply(contents, _Step(entry, problem))
                if _changed(contents, candidate):
                    yield _Step(entry, problem), candidate


def _has_helped(problem: Problem, before: Sequence[Problem], after: Sequence[Problem]) -> bool:
    """Whether the problem is gone, and not merely hidden by a new one that its part meets sooner."""
    known = set(map(_identity, before))
    return _identity(problem) not in map(_identity, after) and not any(
        (other.part, other.folder) == (problem.part, problem.folder)
        and _stage(other) < _stage(problem)
        and _identity(other) not in known
        for other in after
    )


def _stage(problem: Problem) -> int:
    """A part is loaded, then gets its weights and its options, and runs last."""
    if problem.code is ReasonCode.LIBRARY_ERROR:
        return 0
    if problem.code in (ReasonCode.MISSING_WEIGHTS, ReasonCode.UNUSED_WEIGHTS, ReasonCode.WEIGHT_SHAPE):
        return 1
    return 3 if problem.code is ReasonCode.OTHER_OUTPUTS else 2


def _identity(problem: Problem) -> object:
    """Another line number, or another wrong output, is still the same problem."""
    return problem.code, problem.part, problem.folder, problem.key, _NUMBER.sub("", problem.message)


def _apply(contents: Contents, step: _Step) -> Contents:
    draft = Draft(contents, step.problem)
    try:
        for edit in step.entry.edits:
            edit(draft)
        return draft.finish()
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
        # Anyone may have written these files. An entry does not apply to one of an unexpected shape.
        return contents


def _replay(contents: Contents, steps: Sequence[_Step]) -> tuple[Contents, list[Repair]]:
    repairs = []
    for step in steps:
        before, contents = contents, _apply(contents, step)
        files = _changed(before, contents)
        if files:
            repairs.append(Repair(step.problem.code, files, step.entry.description, step.entry.save_argument))
    return contents, repairs


def _changed(before: Contents, after: Contents) -> tuple[str, ...]:
    old, new = {**before.files, **before.weights}, {**after.files, **after.weights}
    return tuple(name for name in sorted({*old, *new}) if old.get(name) != new.get(name))
