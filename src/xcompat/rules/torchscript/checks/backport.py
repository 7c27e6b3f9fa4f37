"""Makes an archive readable by older builds, with all the necessary edits or with none.

The checks of syntax, operators and results each give a finding its own edit as `repair`. Such an edit must
not run alone: it may erase the version or the writer's traits, which show what the archive means. This
module replaces it by one repair, and only if every operator then keeps its meaning on every target.
"""

from __future__ import annotations

import functools
import itertools
from typing import Iterable, Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.formats.torchscript.features import ENGINE
from xcompat.formats.torchscript.syntax import render
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, Analysis, Edit, reference_builds
from xcompat.rules.torchscript.checks import operators, syntax_support
from xcompat.rules.torchscript.results import semantics
from xcompat.rules.torchscript.rewrites import packed_weights
from xcompat.rules.torchscript.topics import Feature


def with_repairs(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """Check the archive for torch.jit.load, and offer the backport as the repair wherever it helps."""
    found: Iterable[Finding | Assumption] = load_findings(analysis, reader)
    if analysis.version in reader.torchscript["versions"]:
        found = itertools.chain(found, semantics.detect(analysis, reader, analysis.version))
    else:
        backport, finding = analysis.file.derived(_Backport), wrong_version(analysis, reader)
        if backport.refusal:
            finding = finding._replace(message=f"{finding.message}. It cannot be lowered: {backport.refusal}")
        yield backport.offered(finding)
    for item in found:
        if isinstance(item, Finding) and item.repair:
            item = analysis.file.derived(_Backport).offered(item)
        yield item


def load_findings(analysis: Analysis, reader: Reader) -> list[Finding | Assumption]:
    """List what stops `reader` from loading the archive. The caller must replace or remove each `repair`."""
    if reader not in analysis.load_findings:
        found = [*syntax_support.detect(analysis, reader), *operators.detect(analysis, reader)]
        if packed_weights.can_unpack(analysis, reader):
            unpack = functools.partial(packed_weights.unpack, analysis)
            for number, item in enumerate(found):
                if isinstance(item, Finding) and packed_weights.is_cause_of(item):
                    found[number] = item._replace(repair=unpack, loss=packed_weights.LOSS)
        analysis.load_findings[reader] = found
    return analysis.load_findings[reader]


def wrong_version(analysis: Analysis, reader: Reader) -> Finding:
    """Make the finding for an archive whose container version the build does not read."""
    highest = max(reader.torchscript["versions"])
    message = f"the archive has version {analysis.version}, and {reader.label} reads up to {highest}"
    return Finding(ReasonCode.SCRIPT_VERSION, message, EXPORT, subject="version")


def _of_machine(analysis: Analysis, reader: Reader) -> list[Finding]:
    """An inferred target takes its version from one build, and its quantization engine from another."""
    if reader.machine == reader.environment:
        return []
    found = load_findings(analysis, reader._replace(environment=reader.machine))
    return [item for item in found if isinstance(item, Finding) and item.topic == Feature(ENGINE)]


class _Backport:
    def __init__(self, file: FileIndex) -> None:
        self.analysis = file.derived(Analysis)
        self.version = self.analysis.version
        self.edits: list[Edit] = []
        self.losses: dict[str, None] = {}
        try:
            self.refusal = self._plan(self.analysis.readers)
        except Unmeasured as gap:
            self.refusal = str(gap)
        self._is_applied = False

    def offered(self, finding: Finding) -> Finding:
        """Give `finding` the repair that makes all the edits, with all their losses, if there is one."""
        if self.refusal:
            return finding._replace(repair=None)
        return finding._replace(repair=self._apply, loss="; ".join(filter(None, self.losses)))

    def _plan(self, readers: list[Reader]) -> str:
        """Choose the version and collect the edits. Return why a backport is impossible, or no text."""
        analysis = self.analysis
        if analysis.script.bytecode_version is not None:
            return "its lite bytecode would no longer match its code"
        if analysis.script.model is not None:
            return "xcompat does not rewrite the model.json layout"
        common = set.intersection(*(set(reader.torchscript["versions"]) for reader in readers))
        self.version = max((version for version in common if version <= analysis.version), default=-1)
        builds = reference_builds(readers[0].evidence).values()
        if self.version < 0 or not any(analysis.version in build["versions"] for build in builds):
            return f"no measured torch shows what version {analysis.version} means"
        for reader in readers:
            found = (*load_findings(analysis, reader), *semantics.detect(analysis, reader, self.version))
            for item in (*found, *_of_machine(analysis, reader)):
                if isinstance(item, Finding) and item.repair:
                    self.edits.append(item.repair)
                    self.losses[item.loss] = None
                elif isinstance(item, Finding) and item.code != ReasonCode.CUSTOM_OPERATOR:
                    return item.message
        return ""

    def _apply(self) -> None:
        if self._is_applied:
            return
        self._is_applied = True
        script = self.analysis.script
        before = {member: render(source) for member, source in script.sources.items()}
        # `rewrite_call` replaces all of a call's arguments, so its edits run before those that adjust them.
        edits = dict.fromkeys(self.edits)
        for edit in sorted(edits, key=lambda edit: getattr(edit, "func", None) is not setattr):
            edit()
        for member, source in script.sources.items():
            if render(source) != before.get(member):
                script.store_source(member)
        if self.version != self.analysis.version:
            script.store_version(self.version)
