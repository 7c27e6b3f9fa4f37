"""The rule for TorchScript: it checks that a build loads and runs an archive, and offers repairs."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Remedy, Severity
from xcompat.engine.readers import Reader
from xcompat.errors import LimitError, NotACheckpoint
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import TRY, Analysis
from xcompat.rules.torchscript.checks import android, backport, byte_order, devices, lite
from xcompat.targets.platforms import WITHOUT_PYTHON


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if not file.checkpoint.format.is_scripted:
        loader = "the lite interpreter" if reader.target.lite else reader.target.platform
        message = f"this file is for {file.checkpoint.format.loader}, and {loader} loads only TorchScript"
        save = "_save_for_lite_interpreter" if reader.target.lite else "torch.jit.save"
        fix = f"export the model with torch.jit.trace or torch.jit.script, and {save}"
        yield Finding(ReasonCode.NOT_TORCHSCRIPT, message, fix)
        return
    try:
        analysis = file.derived(Analysis)
        for item in _archive(analysis, reader):
            if reader.target.platform == "android":
                item = android.allow_for_xnnpack(item, reader)
            if analysis.script.is_flatbuffer and isinstance(item, Finding):
                item = item._replace(repair=None)  # xcompat reads flatbuffers, but cannot write them.
            yield item
    except (NotACheckpoint, LimitError) as error:
        severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
        yield Finding(error.code, error.cause, error.fix, severity=severity)
    except RecursionError:
        message = "its TorchScript types or values are nested too deeply to follow"
        yield Finding(LimitError.code, message, TRY, severity=Severity.UNKNOWN)


def _archive(analysis: Analysis, reader: Reader) -> Iterator[Finding | Assumption]:
    is_lite = lite.is_loader(analysis, reader)
    if "load" in reader.torchscript.get("absent", ()) and not is_lite:
        message, severity = f"{reader.label} has no torch.jit.load", Severity.FAILS
        if reader.target.platform in WITHOUT_PYTHON:
            message, severity = f"{message}, and its C++ loader is unmeasured", Severity.UNKNOWN
        fix = "load it with an older torch, or take its state dict out with `xcompat convert --weights`"
        yield Finding(ReasonCode.NO_TORCHSCRIPT, message, fix, severity=severity, remedy=Remedy.WEIGHTS)
        return
    yield from devices.detect(analysis, reader)
    yield from byte_order.detect(analysis, reader)
    if is_lite:
        yield from lite.detect(analysis, reader)
    elif analysis.script.is_flatbuffer and not reader.torchscript["features"]["layout flatbuffer"]:
        message = f"{reader.label} does not read TorchScript flatbuffers"
        yield Finding(ReasonCode.SCRIPT_LAYOUT, message, "save the module with torch.jit.save")
    else:
        if analysis.script.bytecode_version is not None:
            yield Assumption(
                "it is loaded with torch.jit.load; the target's modifier +lite means the lite interpreter"
            )
        yield from backport.with_repairs(analysis, reader)
        if analysis.script.is_flatbuffer:
            yield from lite.of_flatbuffer(analysis, reader)
    if reader.target.platform == "android":
        yield from android.detect(analysis, reader)
