"""Defines `FolderJudge`, which gives model folders their verdicts and finds their repairs."""

from __future__ import annotations

import contextlib
import logging
from typing import NamedTuple, Sequence

from xcompat._util.text import inline
from xcompat.engine.findings import Severity
from xcompat.evidence.basis import basis_of
from xcompat.formats.folders.release import PathTest, Release
from xcompat.model_folders.bare_torch import NAME_AN_ENVIRONMENT, on_bare_torch
from xcompat.model_folders.compare.folder import Comparison, compare
from xcompat.model_folders.compare.options import NAME_THE_WRITER
from xcompat.model_folders.contents import Contents, read_contents
from xcompat.model_folders.panel import Comparisons, Panel, Reference
from xcompat.model_folders.parts import libraries_of
from xcompat.model_folders.problems import Problem
from xcompat.model_folders.repairs import Repair, repair
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict
from xcompat.settings import Settings
from xcompat.targets.names import Target

_CONVERT = "run `xcompat convert`"
_MOST_REMEMBERED = 8
"""Beyond this many, a folder that needs no repair is forgotten. Each holds its vocabulary."""


class Examined(NamedTuple):
    """A folder, with what the writer and the targets see in it."""

    contents: Contents
    comparisons: Comparisons
    reference: Reference


class Repaired(NamedTuple):
    """A folder as the repairs leave it. It may still have problems."""

    original: Examined
    contents: Contents
    repairs: Sequence[Repair]
    comparisons: Comparisons


def _tell(message: str) -> None:
    logging.getLogger("xcompat").warning("xcompat: %s", inline(message))


class FolderJudge:
    """Judges the model folders of one command. Each environment starts once, and ends with the block."""

    def __init__(self, settings: Settings, release: Release, is_left_out: PathTest) -> None:
        self._settings, self._is_left_out = settings, is_left_out
        roots = release.model_folders()
        self._targets = {str(target): target for target in settings.targets}
        environments = {name: item.installation for name, item in self._targets.items() if item.installation}
        writer = settings.writer.installation if settings.writer else None
        self.panel = Panel(environments, writer, False, _tell, roots)
        self._trusted = Panel(environments, writer, True, _tell) if settings.verify else None
        self._examined: dict[str, Examined] = {}
        self._repaired: dict[tuple[str, ...], Repaired] = {}

    def __enter__(self) -> FolderJudge:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.ExitStack() as stack:
            for panel in filter(None, (self.panel, self._trusted)):
                stack.callback(panel.close)

    def examine(self, root: str) -> Examined:
        """Have the libraries load a folder without its weights."""
        if root not in self._examined:
            contents = read_contents(root, not self.panel.targets, self._is_left_out)
            self._examined[root] = Examined(contents, *self.panel.examine(contents))
        return self._examined[root]

    def loader(self, root: str) -> str:
        """Name the libraries that the verdicts on a folder are about."""
        return " and ".join(libraries_of(read_contents(root, configs_only=True))) or "from_pretrained"

    def check(self, root: str) -> dict[str, Verdict]:
        """Return the verdict on each target. It says which reasons `convert` repairs."""
        contents, comparisons, reference = self.examine(root)
        failing = [name for name, found in comparisons.items() if found.obstacles]
        repairable = failing if failing and self._is_repairable(root, failing) else []
        if len(failing) > 1 and not repairable:
            repairable = [name for name in failing if self._is_repairable(root, [name])]
        if self._trusted:
            comparisons, reference = self._verify(contents, contents, list(comparisons))
        verdicts = self.verdicts(contents, comparisons, reference, self._settings.targets, repairable)
        if len(self._examined) > _MOST_REMEMBERED and not failing:
            del self._examined[root]
        return verdicts

    def repair(self, root: str, names: Sequence[str]) -> Repaired:
        """Find the repairs that make a folder work on all these environments. Nothing is written."""
        key = (root, *names)
        if key not in self._repaired:
            original = self.examine(root)

            def comparisons(candidate: Contents) -> Comparisons:
                if candidate is original.contents:
                    return {name: original.comparisons[name] for name in names}
                return self.panel.examine(candidate, original.reference, names)[0]

            def obstacles(candidate: Contents) -> list[Problem]:
                return [problem for found in comparisons(candidate).values() for problem in found.obstacles]

            contents, repairs = repair(original.contents, obstacles) if names else (original.contents, [])
            self._repaired[key] = Repaired(original, contents, repairs, comparisons(contents))
        return self._repaired[key]

    def prove(self, planned: Repaired, root: str) -> tuple[Comparisons, Reference]:
        """Compare what the targets see in the written folder with what the writer saw in the input."""
        written = read_contents(root).seeded_like(planned.contents)
        if self._trusted:
            return self._verify(planned.original.contents, written, list(planned.comparisons))
        return self.panel.examine(written, planned.original.reference, list(planned.comparisons))

    def problems_of_writer(self, planned: Repaired) -> list[Problem]:
        """List what the repairs have broken for the writer's own libraries."""
        reference = planned.original.reference
        if not (planned.repairs and reference.installation):
            return []
        session = self.panel.session_of(reference.installation, planned.contents)
        seen = self.panel.look(planned.contents, [session])[session]
        return compare(seen, reference.completed_by(seen)).obstacles

    def verdicts(
        self,
        contents: Contents,
        comparisons: Comparisons,
        reference: Reference,
        targets: Sequence[Target],
        repairable: Sequence[str] = (),
    ) -> dict[str, Verdict]:
        """Turn comparisons into verdicts. A target that has none is a bare torch."""
        verdicts = {}
        for target in targets:
            name, verdict = str(target), Verdict.on(basis_of(target, self._settings.evidence))
            if name in comparisons:
                verdict = verdict._replace(evidence="measured", rests_on=(name,))
                verdicts[name] = _with_comparison(verdict, comparisons[name], reference, name in repairable)
            elif self._trusted:
                message = "it was not run: a bare torch has none of its libraries"
                unverified = Problem(ReasonCode.UNVERIFIED, message, NAME_AN_ENVIRONMENT, Severity.UNKNOWN)
                verdicts[name] = on_bare_torch(contents, target, verdict).adding(_reason(unverified, False))
            else:
                verdicts[name] = on_bare_torch(contents, target, verdict)
        return verdicts

    def _is_repairable(self, root: str, names: Sequence[str]) -> bool:
        repaired = self.repair(root, names)
        return bool(repaired.repairs) and not any(found.obstacles for found in repaired.comparisons.values())

    def _verify(
        self, original: Contents, contents: Contents, names: Sequence[str]
    ) -> tuple[Comparisons, Reference]:
        """Run `contents` with its weights on the targets, and `original` for the writer."""
        assert self._trusted
        if not names:
            return {}, Reference()
        reference = None if original is contents else self._trusted.examine(original, None, [])[1]
        comparisons, reference = self._trusted.examine(contents, reference, names)
        smoke, verified = self._settings.smoke, {}
        for name, found in comparisons.items():
            outcome = [] if found.obstacles else [self._outcome(contents, name, found, reference, smoke)]
            verified[name] = found._replace(problems=[*found.problems, *outcome])
        return verified, reference

    def _outcome(
        self, contents: Contents, name: str, found: Comparison, reference: Reference, smoke: str | None
    ) -> Problem:
        assert self._trusted
        if smoke:
            error = self._trusted.session_of(self._trusted.targets[name], contents).call(contents, smoke)
            if error:
                return Problem(ReasonCode.LOAD_FAILED, f"{smoke} failed in {name}: {error}")
            return Problem(ReasonCode.VERIFIED, f"{name} loaded it, and {smoke} ran", severity=Severity.NOTE)
        if found.gaps:
            why = reference.absence or "xcompat could not run it in both environments"
            fix = NAME_THE_WRITER if reference.absence else "run it with a function of your own, with --smoke"
            message = f"it loads, but its outputs were not compared: {why}"
            return Problem(ReasonCode.UNVERIFIED, message, fix, Severity.UNKNOWN)
        message = f"with its weights, it gives the writer's outputs in {name}"
        return Problem(ReasonCode.VERIFIED, message, severity=Severity.NOTE)


def _with_comparison(
    verdict: Verdict, found: Comparison, reference: Reference, is_repairable: bool
) -> Verdict:
    verdict = verdict.adding(*(_reason(problem, is_repairable) for problem in found.problems))
    conditions, gaps = tuple(found.conditions), found.gaps
    if reference.absence:
        conditions += (f"it computes what its writer did: {reference.absence}, and --from names no writer",)
        gaps = []
    assumptions = tuple(dict.fromkeys((*conditions, *gaps, *found.caveats)))
    return verdict._replace(assumptions=assumptions, conditions=conditions)


def _reason(problem: Problem, is_repairable: bool) -> Reason:
    reason = Reason(problem.code, problem.message, problem.fix, problem.severity, way_out=problem.fix)
    if not is_repairable or problem.severity is Severity.NOTE:
        return reason
    return reason._replace(convertible=True, fix=f"{_CONVERT}, or {problem.fix}" if problem.fix else _CONVERT)
