"""Checks pickled modules, optimizers and schedulers, and the state dicts of optimizers and schedulers.

Such a file loads, but an object may then lack an attribute, or have an option that the reader misreads.
"""

from __future__ import annotations

import functools
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, uncertain
from xcompat.engine.readers import Reader
from xcompat.profiles.sections import OPTIMIZER_STATES, SCHEDULER_STATES
from xcompat.reason_codes import ReasonCode
from xcompat.rules.state import compare, messages, state_dict_keys, wrappers
from xcompat.rules.state.class_profiles import BASE_CLASS, class_profiles_of
from xcompat.rules.state.compare import StateProblem
from xcompat.rules.state.identify import ObjectGroup, groups_in
from xcompat.rules.state.repairs import RelevantBuilds, find_repair

_SAME_CLASS = "optimizer and scheduler state is loaded into the class that saved it"
_SAME_SCHEDULE = "a scheduler is constructed with the same arguments before its state is loaded"
_OWN_CLASS = "optimizer or scheduler state that no torch class writes is read by code of your own"
_PACKAGES = {OPTIMIZER_STATES: "torch.optim", SCHEDULER_STATES: "torch.optim.lr_scheduler"}


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    yield from state_dict_keys.detect(file, reader)
    groups = file.derived(groups_in)
    if not groups:
        return
    reader.behaviour  # noqa: B018 (raises Unmeasured if the section is missing)
    yield from wrappers.detect(file, reader, groups)
    for group in groups:
        saved = group.first
        if saved.path:
            yield from _pickled(file, reader, group)
        elif not group.writers:
            yield Assumption(_OWN_CLASS)
        else:
            yield Assumption(_SAME_CLASS if saved.kind == OPTIMIZER_STATES else _SAME_SCHEDULE)
            yield from _state_dict(file, reader, group)


def covers(file: FileIndex, reader: Reader) -> set[str]:
    """The torch classes in the file whose objects `detect` checks, so that no other rule needs to."""
    groups = file.derived(groups_in)
    covered = {group.first.path for group in groups if group.writers and group.first.path}
    return covered | {"torch.nn.modules.module.Module", wrappers.WRAPPER}


def _pickled(file: FileIndex, reader: Reader, group: ObjectGroup) -> Iterator[Finding]:
    saved = group.first
    reported: list[StateProblem] = []
    for label, problem in _pickled_problems(reader, group):
        if problem in reported or (saved.is_unused and problem.use != "load"):
            continue
        reported.append(problem)
        who = "this module" if label == BASE_CLASS else f"this {saved.path.rpartition('.')[2]}"
        if label != BASE_CLASS and group.is_probable_subclass:
            problem = problem._replace(doubt=f"if it is a subclass of {label} and runs its code")
        found = _finding(file, reader, group, problem, label, who)
        yield found._replace(repair=None, loss="") if found.repair and _is_misread(file, group) else found


def _pickled_problems(reader: Reader, group: ObjectGroup) -> Iterator[tuple[str, StateProblem]]:
    for label in (BASE_CLASS, *group.writers) if group.as_module else group.writers:
        yield from ((label, problem) for problem in _problems(reader, group, label) or ())


def _is_misread(file: FileIndex, group: ObjectGroup) -> bool:
    """Whether any reader computes different results with these objects, which must then not be repaired.

    Their missing attributes are the only trace of the writer. With those filled in, the objects would look
    like the reader's own, and a later check would miss the difference.
    """
    if group.is_misread is None:
        problems = (problem for reader in file.readers for _, problem in _pickled_problems(reader, group))
        group.is_misread = any(problem.code in (compare.CHANGED, compare.IGNORED) for problem in problems)
    return group.is_misread


def _state_dict(file: FileIndex, reader: Reader, group: ObjectGroup) -> Iterator[Finding | Assumption]:
    saved = group.first
    package = _PACKAGES[saved.kind]
    stated = [label for label in group.writers if f"{package}.{label}" in file.provides]
    if stated and len(stated) < len(group.writers):
        yield Assumption(f"state that may be of several classes is resumed with {' or '.join(stated)}")
    outcomes = {label: _problems(reader, group, label) for label in stated or group.writers}
    present = {label: problems for label, problems in outcomes.items() if problems is not None}
    if not present:
        names = " or ".join(outcomes)
        message = f"this looks like the state of {names}, which {reader.label} does not have"
        fix = "resume it with an implementation of your own, or leave this target out"
        yield uncertain(ReasonCode.UNOWNED_STATE, message, fix, saved.place, subject=names)
    yield from _state_dict_findings(file, reader, group, present)


def _state_dict_findings(
    file: FileIndex, reader: Reader, group: ObjectGroup, by_class: dict[str, list[StateProblem]]
) -> Iterator[Finding]:
    """Report each problem once. It is certain only if every possible class has it."""
    package = _PACKAGES[group.first.kind]
    for problem in dict.fromkeys(problem for problems in by_class.values() for problem in problems):
        label = next(label for label, problems in by_class.items() if problem in problems)
        unaffected = [other for other, problems in by_class.items() if problem not in problems]
        if not unaffected:
            yield _finding(file, reader, group, problem, label, f"this {' or '.join(by_class)} state")
            continue
        other = unaffected[0]
        doubt = f"the state of {' or '.join(unaffected)} looks the same, and does not have this problem"
        found = _finding(file, reader, group, problem._replace(doubt=doubt), label, f"this {label} state")
        flag, value = ("optimizer", other) if package == "torch.optim" else ("provides", f"{package}.{other}")
        fix = f"if the target resumes it with {other}, say so with --{flag} {value}"
        yield found._replace(fix=f"{fix} (`{flag}` in Python and in the config)", unless=f"{package}.{other}")


def _problems(reader: Reader, group: ObjectGroup, label: str) -> list[StateProblem] | None:
    """List the reader's problems with the group, or return None if the reader does not have the class."""
    saved, has_gpu = group.first, bool(reader.target.cuda)
    profile = class_profiles_of(reader.evidence).get(reader.environment.name, saved.kind, label)
    if profile is None:
        return None
    key = (label, profile, has_gpu)
    if key not in group.problems:
        group.problems[key] = compare.find_problems(saved.state, group.writers_of(label), profile, has_gpu)
    return group.problems[key]


def _finding(
    file: FileIndex, reader: Reader, group: ObjectGroup, problem: StateProblem, label: str, who: str
) -> Finding:
    profiles, saved = class_profiles_of(reader.evidence), group.first
    names = dict.fromkeys(other.environment.name for other in (reader, *file.readers))
    readers = list(filter(None, (profiles.get(name, saved.kind, label) for name in names)))
    measured = list(profiles.by_writer(saved.kind, label).values())
    found = messages.finding(problem, saved, who, reader.label)._replace(places=len(group.members))
    repair = find_repair(problem, saved, RelevantBuilds(group.writers_of(label), readers, measured))
    if repair is None:
        return found
    return found._replace(repair=functools.partial(group.edit_all, repair.edit), loss=repair.loss)
