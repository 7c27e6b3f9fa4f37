"""Whether a build loads and runs a TorchScript archive, and the repairs that make it."""

from __future__ import annotations

from typing import Iterator

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats.checkpoint import FLATBUFFER, TORCHSCRIPT
from xcompat.rules.readers import Reader
from xcompat.rules.survey import Survey
from xcompat.rules.torchscript import backport, devices, phones
from xcompat.rules.torchscript.study import SECTION, Study
from xcompat.rules.verdicts import Assumption, Finding, Severity


def detect(file: Survey, reader: Reader) -> Iterator[Finding | Assumption]:
    if file.checkpoint.kind == FLATBUFFER:
        yield _flatbuffer(reader)
    elif file.checkpoint.kind != TORCHSCRIPT:
        message = f"torch.save wrote this file, and {reader.target.platform} loads only TorchScript"
        yield Finding(
            "not-torchscript",
            message,
            "export the model with torch.jit.trace or torch.jit.script, and torch.jit.save",
        )
    else:
        yield from _archive(file, reader)


def _archive(file: Survey, reader: Reader) -> Iterator[Finding | Assumption]:
    try:
        study = file.derived(Study)
        yield from devices.detect(study, reader)
        yield from backport.with_repairs(study, reader)
        if reader.target.platform == "android":
            yield from phones.detect(study, reader)
    except (NotACheckpoint, LimitError) as error:
        severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
        yield Finding(error.code, error.cause, error.fix, severity=severity)
    except RecursionError:
        message = "its TorchScript types or values are nested too deeply to follow"
        yield Finding(LimitError.code, message, "try it on the target", severity=Severity.UNKNOWN)


def _flatbuffer(reader: Reader) -> Finding:
    fix = "save the module with torch.jit.save"
    if not reader.section(SECTION)["features"]["layout flatbuffer"]:
        return Finding("script-layout", f"{reader.label} does not read TorchScript flatbuffers", fix)
    message = f"{reader.label} reads flatbuffers, but xcompat does not look at the operators in one"
    return Finding("script-layout", message, fix, severity=Severity.UNKNOWN)
