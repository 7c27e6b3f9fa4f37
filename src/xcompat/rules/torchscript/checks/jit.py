"""Checks that torch.jit.load compiles an archive, and that the result computes what the writer meant."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity, condition
from xcompat.engine.readers import Reader
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import Analysis
from xcompat.rules.torchscript.checks import android, backport, consistency, lite_calls, lite_features
from xcompat.rules.torchscript.loading import ScriptLoader, loader_of


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if loader_of(file, reader) is ScriptLoader.JIT:
        yield from (
            android.allow_for_xnnpack(item, reader) for item in _archive(file.derived(Analysis), reader)
        )


def _archive(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    script = analysis.script
    if script.is_flatbuffer and not reader.torchscript["features"]["layout flatbuffer"]:
        message = f"{reader.label} does not read TorchScript flatbuffers"
        yield Finding(ReasonCode.SCRIPT_LAYOUT, message, "save the module with torch.jit.save")
        return
    if script.bytecode_version is not None:
        yield condition("it loads the file with torch.jit.load, and not with the lite interpreter (+lite)")
    yield from backport.with_repairs(analysis, reader)
    if script.is_flatbuffer:
        yield from _bytecode(analysis, reader)


def _bytecode(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """torch.jit.load builds a flatbuffer's bytecode before it compiles the code, but never runs it.

    So an operator must exist, a type may have to, and an instruction need only be one that torch writes.
    """
    yield from analysis.file.derived(consistency.of_bytecode)
    if not reader.torchscript.get("lite"):
        return
    for method in analysis.script.methods:
        yield from lite_calls.missing_operators(analysis, reader, method)
    for need, finding in lite_features.unmet(analysis.file, reader):
        is_unheard_of = finding.severity is Severity.UNKNOWN and not need.is_written_by_torch
        if need.kind is lite_features.Kind.TYPE or is_unheard_of:
            yield finding._replace(severity=Severity.UNKNOWN)
