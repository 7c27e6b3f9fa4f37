"""Makes an archive readable by older builds: all the edits at once, or none.

Some edits erase what shows the archive's meaning: its version, and the traits of its writer. So none is
offered unless every operator keeps its meaning on every target, as it stands or rewritten.
"""

from __future__ import annotations

import itertools
from typing import Iterable, Iterator

from xcompat.formats.torchscript.needs import ENGINE
from xcompat.formats.torchscript.syntax import render
from xcompat.rules.readers import Reader, Unmeasured
from xcompat.rules.survey import Survey
from xcompat.rules.torchscript import dialect, meanings, operators, packed
from xcompat.rules.torchscript.study import SECTION, Edit, Obstacle, Study
from xcompat.rules.verdicts import Assumption, Finding


def with_repairs(study: Study, reader: Reader) -> Iterator[Finding | Assumption]:
    versions = reader.section(SECTION)["versions"]
    found: Iterable[Obstacle | Assumption] = in_dialect(study, reader)
    if study.version in versions:
        found = itertools.chain(found, meanings.obstacles(study, reader, study.version))
    else:
        yield _version(study, reader, max(versions))
    for item in found:
        if isinstance(item, Assumption):
            yield item
        else:
            yield study.file.derived(_Backport).offered(item.finding) if item.edit else item.finding


def in_dialect(study: Study, reader: Reader) -> list[Obstacle | Assumption]:
    if reader not in study.found:
        found = [*dialect.obstacles(study, reader), *operators.obstacles(study, reader)]
        study.found[reader] = list(packed.with_edits(study, reader, found))
    return study.found[reader]


def _of_machine(study: Study, reader: Reader) -> list[Obstacle]:
    """An inferred target takes its version from one build, and its quantization engine from another."""
    if reader.machine == reader.environment:
        return []
    found = in_dialect(study, reader._replace(environment=reader.machine))
    return [item for item in found if isinstance(item, Obstacle) and item.finding.subject == ENGINE]


def _version(study: Study, reader: Reader, highest: int) -> Finding:
    backport = study.file.derived(_Backport)
    message = f"the archive has version {study.version}, and {reader.label} reads up to {highest}"
    if backport.refusal:
        message += f". It cannot be lowered: {backport.refusal}"
    return backport.offered(Finding("script-version", message, dialect.EXPORT, subject="version"))


class _Backport:
    def __init__(self, file: Survey) -> None:
        self.study = file.derived(Study)
        self.version = self.study.version
        self.edits: list[Edit] = []
        self.losses: dict[str, None] = {}
        try:
            self.refusal = self._plan(file.readers)
        except Unmeasured as gap:
            self.refusal = str(gap)
        self._is_applied = False

    def offered(self, finding: Finding) -> Finding:
        """Any finding's repair makes all the edits, so each has all their losses."""
        loss = "; ".join(filter(None, self.losses))
        return finding if self.refusal else finding._replace(repair=self._apply, loss=loss)

    def _plan(self, readers: list[Reader]) -> str:
        study = self.study
        if study.script.bytecode_version is not None:
            return "its lite bytecode would no longer match its code"
        if study.script.model is not None:
            return "xcompat does not rewrite the model.json layout"
        common = set.intersection(*(set(reader.section(SECTION)["versions"]) for reader in readers))
        self.version = max((version for version in common if version <= study.version), default=-1)
        if self.version < 0 or not any(
            study.version in p["versions"] for _, p in study.builds(readers[0].evidence)
        ):
            return f"no measured torch shows what version {study.version} means"
        for reader in readers:
            found = (*in_dialect(study, reader), *meanings.obstacles(study, reader, self.version))
            for item in (*found, *_of_machine(study, reader)):
                if isinstance(item, Obstacle) and item.edit:
                    self.edits.append(item.edit)
                    self.losses[item.finding.loss] = None
                elif isinstance(item, Obstacle) and item.finding.code != "custom-operator":
                    return item.finding.message
        return ""

    def _apply(self) -> None:
        if self._is_applied:
            return
        self._is_applied = True
        script = self.study.script
        before = {member: render(source) for member, source in script.sources.items()}
        # Respelling sets a call's arguments outright, so it goes before the edits that adjust them.
        for edit in sorted(
            dict.fromkeys(self.edits), key=lambda edit: getattr(edit, "func", None) is not setattr
        ):
            edit()
        for member, source in script.sources.items():
            if render(source) != before.get(member):
                script.store_source(member)
        if self.version != self.study.version:
            script.store_version(self.version)
