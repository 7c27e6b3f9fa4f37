"""Chooses the loader that a target uses for TorchScript, and reports a target that has none for the file.

The other TorchScript rules ask `loader_of` first, and say nothing where there is no loader.
"""

from __future__ import annotations

import enum
from typing import Iterator

from xcompat.advice import remedies
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Remedy, Severity
from xcompat.engine.readers import Reader
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import Analysis
from xcompat.targets.platforms import WITHOUT_PYTHON
from xcompat.targets.releases import FIRST_ANDROID_LITE


class ScriptLoader(enum.Enum):
    JIT = enum.auto()
    """torch.jit.load, which compiles the archive's code."""
    LITE = enum.auto()
    """The lite interpreter, which runs the archive's bytecode."""


def loader_of(file: FileIndex, reader: Reader) -> ScriptLoader | None:
    """Return the target's loader. There is none if the file is not TorchScript, or torch has dropped it."""
    if not file.checkpoint.format.is_scripted:
        return None
    has_bytecode = file.derived(Analysis).script.bytecode_version is not None
    is_lite_app = reader.target.platform == "android" and reader.target.version >= FIRST_ANDROID_LITE
    if reader.target.lite or (is_lite_app and has_bytecode and reader.torchscript["bytecode"]):
        return ScriptLoader.LITE
    return None if "load" in reader.torchscript.get("absent", ()) else ScriptLoader.JIT


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    if not file.checkpoint.format.is_scripted:
        loader = "the lite interpreter" if reader.target.lite else reader.target.platform
        message = f"this file is for {file.checkpoint.format.loader}, and {loader} loads only TorchScript"
        fix = remedies.as_torchscript(reader.evidence, reader.target.lite)
        yield Finding(ReasonCode.NOT_TORCHSCRIPT, message, fix)
    elif loader_of(file, reader) is None:
        message, severity = f"{reader.label} has no torch.jit.load", Severity.FAILS
        if reader.target.platform in WITHOUT_PYTHON:
            message, severity = f"{message}, and its C++ loader is unmeasured", Severity.UNKNOWN
        fix = "make an exported program with `xcompat convert --example`, or take its weights with --weights"
        yield Finding(ReasonCode.NO_TORCHSCRIPT, message, fix, severity=severity, remedy=Remedy.WEIGHTS)
