"""Checks that the lite interpreter loads and runs an archive.

That interpreter reads the archive's bytecode and pickled values, and never its code. The code has the same
meaning as the bytecode and also has types, so the checks of operators and results still read the code.
Their repairs are dropped, because an edit of the code would leave the bytecode as it is.
"""

from __future__ import annotations

import functools
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Remedy, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Call, Storage, Value
from xcompat.formats.model.traversal import walk
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, TRY, Analysis
from xcompat.rules.torchscript.checks import (
    android,
    backport,
    consistency,
    devices,
    lite_calls,
    lite_features,
    syntax_support,
)
from xcompat.rules.torchscript.loading import ScriptLoader, loader_of
from xcompat.rules.torchscript.results import semantics
from xcompat.rules.torchscript.topics import Feature, MalformedValue
from xcompat.targets.platforms import WITHOUT_PYTHON

CODE = ReasonCode.SCRIPT_BYTECODE
LOWER = "run `xcompat convert --lower-bytecode`, or export it again with the target's torch"

_DEBUG_TABLE = "debug table"
# Bytecode of this version does not state it, and is recorded as version 0. Nothing can be lowered to it.
_FIRST_VERSION = 3


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if loader_of(file, reader) is not ScriptLoader.LITE:
        return
    analysis = file.derived(Analysis)
    if not reader.target.lite:
        yield Assumption("the app loads it with the lite interpreter")
    refusals = list(_refusals(analysis, reader))
    yield from refusals or (android.allow_for_xnnpack(item, reader) for item in _content(analysis, reader))


def _refusals(analysis: Analysis, reader: Reader) -> Iterator[Finding]:
    """Say why the interpreter does not even open the file."""
    profile, version = reader.torchscript, analysis.script.bytecode_version
    accepted = profile["bytecode"]
    if version is None:
        fix = "save the module with _save_for_lite_interpreter"
        yield Finding(CODE, "the archive has no bytecode for the lite interpreter", fix)
    elif not accepted and reader.target.platform in WITHOUT_PYTHON:
        message = f"the lite interpreter of {reader.label} was not measured, because Python cannot call it"
        yield Finding(CODE, message, TRY, severity=Severity.UNKNOWN, subject="absent")
    elif not accepted:
        message = f"{reader.label} on {reader.target.platform} has no lite interpreter that works"
        yield Finding(CODE, message, "load it with torch.jit.load", subject="absent")
    elif version not in accepted:
        yield _wrong_bytecode(reader, version or _FIRST_VERSION, min(accepted), max(accepted))
    elif analysis.script.is_flatbuffer and not profile["lite"]["features"]["layout flatbuffer"]:
        message = f"{reader.label} does not read flatbuffers"
        yield Finding(ReasonCode.SCRIPT_LAYOUT, message, LOWER, remedy=Remedy.LOWER_BYTECODE)
    if analysis.version not in profile["versions"]:
        yield backport.wrong_version(analysis, reader)


def _wrong_bytecode(reader: Reader, version: int, lowest: int, highest: int) -> Finding:
    lowest, highest = lowest or _FIRST_VERSION, highest or _FIRST_VERSION
    span = str(lowest) if lowest == highest else f"{lowest} to {highest}"
    message = f"its lite bytecode has version {version}, and {reader.label} reads {span}"
    if version > highest > _FIRST_VERSION:
        return Finding(CODE, message, LOWER, subject="version", remedy=Remedy.LOWER_BYTECODE)
    return Finding(CODE, message, EXPORT, subject="version")


def _content(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """Check the values, the instructions and the calls of a file that the interpreter opens."""
    yield from _shared_with_jit(analysis, reader)
    if _DEBUG_TABLE in analysis.needs and not reader.torchscript["lite"]["features"][_DEBUG_TABLE]:
        message = f"the lite interpreter of {reader.label} fails on its debug records"
        repair = functools.partial(syntax_support.drop_debug_records, analysis)
        yield Finding(CODE, message, EXPORT, repair=repair, subject=_DEBUG_TABLE)
    yield from (finding for _, finding in lite_features.unmet(analysis.file, reader))
    for node, _ in walk(analysis.script.bytecode):
        if _device_of(node) != "cpu":
            message = f"its bytecode names the device {_device_of(node)[:40]}"
            yield Finding(ReasonCode.SCRIPT_DEVICE, message, devices.FIX, "bytecode", subject="bytecode")
    yield from analysis.file.derived(consistency.of_bytecode)
    for method in analysis.script.methods:
        yield from lite_calls.detect(analysis, reader, method)
    yield from _results(analysis, reader)


def _shared_with_jit(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """Take what would stop torch.jit.load, and keep the part that also stops the lite interpreter."""
    for item in backport.load_findings(analysis, reader):
        if isinstance(item, Assumption):
            yield item
        elif item.code == ReasonCode.CORRUPT and not isinstance(item.topic, MalformedValue):
            # The damage is in the code, or in how the values match it, so the bytecode may still run.
            yield item._replace(severity=Severity.UNKNOWN)
        elif not (item.code == ReasonCode.SCRIPT_SYNTAX and _is_in_code(item)):
            yield item._replace(repair=None)


def _is_in_code(finding: Finding) -> bool:
    return isinstance(finding.topic, Feature) and finding.topic.is_in_code


def _device_of(node: Value) -> str:
    if isinstance(node, Storage):
        return str(node.device)
    return (
        str(node.args[0]) if isinstance(node, Call) and node.path == "torch.device" and node.args else "cpu"
    )


def _results(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    """Find the calls whose results differ from the writer's.

    torch.jit.load gives an operator the meaning that it had at the archive's version. Whether the lite
    interpreter does so was not measured, so a call that differs only under the newest meaning is `unknown`.
    """
    reported = set()
    for item in semantics.detect(analysis, reader, analysis.version):
        if isinstance(item, Finding):
            reported.add((item.subject, item.place))
            item = item._replace(repair=None)
        yield item
    for item in semantics.detect(analysis, reader, max(reader.torchscript["versions"])):
        if isinstance(item, Finding) and (item.subject, item.place) not in reported:
            message = f"{item.message}, unless its lite interpreter keeps the old meaning"
            yield item._replace(message=message, severity=Severity.UNKNOWN, repair=None)
