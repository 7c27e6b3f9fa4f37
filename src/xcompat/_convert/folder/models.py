"""Plans the repairs of the model folders within a folder, and proves them on what was written."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import Callable, Iterator, Mapping, NamedTuple, Sequence

from xcompat._convert.one_model import Input, plan_model
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.user_edits import UserEdits
from xcompat._convert.request import SAFETENSORS_OUTPUT, Request
from xcompat._convert.results import Change, Conversion, Refused, list_reasons
from xcompat._util.text import inline
from xcompat.engine.findings import Answer, Severity
from xcompat.formats.drafts import holding
from xcompat.formats.folders import names
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Dict
from xcompat.formats.reader import open_checkpoint
from xcompat.model_folders.compare.options import NAME_THE_WRITER
from xcompat.model_folders.contents import Weights, tensors_in
from xcompat.model_folders.judge import FolderJudge, Repaired
from xcompat.model_folders.other_versions import working_versions
from xcompat.model_folders.panel import Comparisons, Reference
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict


class Rewritten(NamedTuple):
    """What the repairs of model folders write in place of the input's files."""

    replaced: set[str]
    """The inputs that are neither converted nor copied, by their paths within the folder."""
    files: dict[str, tuple[Blob, tuple[str, ...]]]
    """The content of each new file and the inputs that it comes from, by its path within the output."""
    results: list[Conversion]


class ModelRepairs:
    """The model folders of one conversion."""

    def __init__(self, judge: FolderJudge, release: Release, stack: contextlib.ExitStack) -> None:
        self._judge, self._release, self._stack = judge, release, stack
        self._within = functools.partial(paths.relative, folder=release.trees[0].top)
        self._planned: dict[str, Repaired] = {}
        self._open: Callable[[str], Checkpoint] = functools.lru_cache(maxsize=None)(
            lambda path: stack.enter_context(open_checkpoint(path, other_loaders=True))
        )

    def plan(self, goal: Goal, request: Request, is_left_out: Callable[[str], bool]) -> Rewritten:
        """Plan the files to rewrite. Raises `Refused` if a folder still fails on a target."""
        rewritten = Rewritten(set(), {}, [])
        environments = [str(target) for target in goal.targets if target.installation]
        self._planned = {}
        for root in self._release.model_folders():
            if is_left_out(root) or not goal.targets:
                continue
            self._planned[root] = repaired = self._judge.repair(root, environments)
            verdicts = self._verdicts(repaired, repaired.comparisons, repaired.original.reference, goal)
            # The user's own edits may mend what is left. The proof on the written folder decides then.
            if not request.is_an_edit or request.dry_run:
                self._require_working(root, repaired, verdicts, goal)
            size = self._rewrite(root, repaired, goal, request, rewritten)
            changes = tuple(
                Change(item.code, item.description, self._name(root, item.files[0]), len(item.files))
                for item in repaired.repairs
                if not (request.is_an_edit and _changes_weights(item.files, repaired))
            )
            notes = tuple(self._notes(root, repaired))
            rewritten.results.append(Conversion(not changes, "", None, size, {}, changes, notes=notes))
        return rewritten

    def verdicts(self, goal: Goal, draft: str | None = None) -> Iterator[dict[str, Verdict]]:
        """Judge each folder as it was planned, or as it was written in `draft`. Raises `Refused`."""
        for root, repaired in self._planned.items():
            found, reference = repaired.comparisons, repaired.original.reference
            if draft is not None and found:
                found, reference = self._judge.prove(repaired, os.path.join(draft, self._name(root, "")))
            verdicts = self._verdicts(repaired, found, reference, goal)
            self._require_working(root, repaired, verdicts, goal._replace(finds_alternatives=False))
            yield verdicts

    def _name(self, root: str, name: str) -> str:
        return os.path.normpath(os.path.join(self._within(root), name))

    def _verdicts(
        self, repaired: Repaired, found: Comparisons, reference: Reference, goal: Goal
    ) -> dict[str, Verdict]:
        verdicts = self._judge.verdicts(repaired.contents, found, reference, goal.targets)
        if repaired.repairs and reference.absence:
            message = f"it loads now, but the repairs are not proved: {reference.absence}"
            doubt = Reason(ReasonCode.NOT_COMPARED, message, NAME_THE_WRITER, Severity.UNKNOWN)
            verdicts.update((name, verdicts[name].adding(doubt)) for name in found)
        return verdicts

    def _require_working(
        self, root: str, repaired: Repaired, verdicts: Mapping[str, Verdict], goal: Goal
    ) -> None:
        failing = [name for name, verdict in verdicts.items() if verdict.verdict is Answer.FAILS]
        if not failing:
            return
        lines = [f"{paths.shown(root)} cannot be repaired for {', '.join(failing)}"]
        lines += list_reasons(verdicts, Severity.FAILS)
        sentences: list[str] = []
        for name in failing if goal.finds_alternatives else ():
            sentences += working_versions(self._judge.panel, repaired, name)
        error = Refused("\n".join(map(inline, lines)), "; ".join(dict.fromkeys(sentences)))
        error.verdicts = verdicts
        raise error

    def _notes(self, root: str, repaired: Repaired) -> Iterator[str]:
        for problem in self._judge.problems_of_writer(repaired)[:1]:
            yield f"the output of {paths.shown(root)} does not work for its writer: {problem.message}"

    def _rewrite(self, root: str, repaired: Repaired, goal: Goal, request: Request, into: Rewritten) -> int:
        """Add the folder's changed files to `into`, and return the size of those that hold no weights."""
        before, after, size = repaired.original.contents, repaired.contents, 0
        for name in dict.fromkeys(name for item in repaired.repairs for name in item.files):
            if request.is_an_edit and _changes_weights([name], repaired):
                continue  # The user has said how to lay out the weights.
            place = self._name(root, name)
            into.replaced.add(place)
            if name in after.files:
                source = name if name in before.files else next(iter(before.files))
                into.files[place] = Memory(after.files[name]), (paths.join(root, source),)
                size += len(after.files[name])
            elif name in after.weights:
                self._rewrite_weights(root, name, after.weights[name], goal, into)
        return size

    def _rewrite_weights(self, root: str, name: str, weights: Weights, goal: Goal, into: Rewritten) -> None:
        sources = {item.file: paths.join(root, item.file) for item in weights.tensors.values()}
        opened = {file: self._open(path) for file, path in sources.items()}
        tensors = {file: tensors_in(checkpoint) or {} for file, checkpoint in opened.items()}
        orders = {checkpoint.byteorder or "little" for checkpoint in opened.values()}
        if len(orders) > 1:
            raise Refused(
                f"the shards of {paths.shown(root)} differ in byte order", "take them from one save"
            )
        entries = Dict((key, tensors[item.file][item.name].call) for key, item in weights.tensors.items())
        path = paths.join(root, name)
        output = plan_model(
            Input(paths.shown(path), holding(entries, weights.metadata, next(iter(orders), "little"))),
            paths.name_of(path),
            goal._replace(loader=self._release.loader_of(path)),
            Request(
                UserEdits(None, None, None), SAFETENSORS_OUTPUT if names.is_safetensors_name(name) else None
            ),
        )
        (content,) = output.files.values()
        into.files[self._name(root, name)] = content, tuple(sources.values())
        into.results.append(output.result._replace(copied=False, changes=tuple(output.result.losses)))


def _changes_weights(files: Sequence[str], repaired: Repaired) -> bool:
    both = {*repaired.original.contents.weights, *repaired.contents.weights}
    return any(name in both or names.is_index(name) for name in files)
