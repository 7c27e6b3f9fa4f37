"""The remedies that do not depend on what a file holds, as calls to paste and as instructions.

`recommend`, the rules, `explain`, `save` and the report all take their words from here.
"""

from __future__ import annotations

import functools
import json
from typing import Any, Mapping

from xcompat.evidence.legacy_support import legacy_warning
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Setting
from xcompat.targets.names import dotted, parse_target
from xcompat.targets.platforms import REFERENCE

CONTAINER_FLAG = "_use_new_zipfile_serialization"
ANY_TARGETS = "TARGETS"
"""Stands for the user's targets where they are not known."""

CONVERT = f"xcompat convert FILE portable.pt --targets {ANY_TARGETS}"
CHECK = f"xcompat check FILE --targets {ANY_TARGETS}"
TRUST = "load it with weights_only=False if you trust it"
TRUST_AS_TARGET = f"{TRUST} (the target is then +trusted)"
LOAD_LEGACY = "load it with xcompat.load, which keeps weights_only on"
"""For a legacy file on a torch whose plain `torch.load` refuses that container."""
USE_SAVE = "save it with xcompat.save"
AS_ZIP = "save it as a zip"
AS_PROGRAM = (
    "make an exported program of it with "
    f"`xcompat convert FILE model.pt2 --targets {ANY_TARGETS} --example SHAPE`"
)

_TRACE = "torch.jit.trace(model.eval(), example)"
_OTHER_CALLS = {
    "torchscript": f"torch.jit.save({_TRACE}, path)",
    "lite": f"{_TRACE}._save_for_lite_interpreter(path)",
    "flatbuffer": f"{_TRACE}._save_for_lite_interpreter(path, _use_flatbuffer=True)",
    "safetensors": "safetensors.torch.save_file(state_dict, path, metadata={'format': 'pt'})",
    "distributed": "torch.distributed.checkpoint.save(state, checkpoint_id=folder)",
    "pt2": "torch.export.save(torch.export.export(model, example), path)",
}


def xcompat_save_call(targets: str, path: str = "path") -> str:
    """Return the line that saves a file for `targets` with xcompat."""
    return f"xcompat.save(obj, {path}, targets={json.dumps(targets, ensure_ascii=False)})"


def torch_save_call(kwargs: Mapping[str, Any]) -> str:
    """Return the line that calls `torch.save` with `kwargs`."""
    return _call("torch.save(obj, path", kwargs)


def torch_load_call(kwargs: Mapping[str, Any]) -> str:
    """Return the line that calls `torch.load` with `kwargs`."""
    return _call("torch.load(path", kwargs)


def format_call(container: str) -> str:
    """Return the line that saves in a format with a loader of its own, such as `safetensors`."""
    return _OTHER_CALLS[container]


def export_call(is_lite: bool) -> str:
    """Return the line that exports TorchScript, with bytecode if the lite interpreter must read it."""
    return format_call("lite" if is_lite else "torchscript")


def setting_call(setting: Setting, default_container: str = "") -> str:
    """Return the line that saves with `setting`. The writer's default container needs no flag."""
    if setting.is_repair:
        return CONVERT if setting.name == "convert" else xcompat_save_call(ANY_TARGETS)
    if not setting.is_torch_save:
        return _OTHER_CALLS.get(setting.container, setting.name)
    kwargs: dict[str, Any] = {}
    if setting.container != default_container:
        kwargs[CONTAINER_FLAG] = setting.container == "zip"
    if setting.protocol != 2:
        kwargs["pickle_protocol"] = setting.protocol
    if setting.pickle_module != "pickle":
        kwargs["pickle_module"] = setting.pickle_module
    return torch_save_call(kwargs)


def as_legacy(evidence: Evidence, harms_file: bool) -> str:
    """Say how to get a legacy file. `harms_file` is whether the flag of `torch.save` breaks this one."""
    if harms_file:
        return f"{USE_SAVE} (the legacy flag of torch.save would break some of its tensors)"
    warning = legacy_warning(evidence)
    fix = f"save it with {CONTAINER_FLAG}=False"
    return f"{fix} (but {warning})" if warning else fix


def as_torchscript(evidence: Evidence, is_lite: bool = False) -> str:
    """Say how to get a file for a target that loads only TorchScript."""
    save = "_save_for_lite_interpreter" if is_lite else "torch.jit.save"
    fix = f"export the model with torch.jit.trace or torch.jit.script, and {save}"
    last = last_with_torchscript(evidence)
    return f"{fix}, on torch {last} or older" if last else fix


@functools.lru_cache(maxsize=8)
def last_with_torchscript(evidence: Evidence) -> str:
    """Return the last torch version that writes TorchScript, or "" if no later one is known to lack it."""
    names = [name for name in evidence.environments if parse_target(name).platform == REFERENCE]
    is_gone = False
    for name in reversed(names):
        cells = evidence.line(name, name).items()
        outcomes = {result.outcome for (_, setting), result in cells if result and setting == "torchscript"}
        if Outcome.OK in outcomes:
            return dotted(parse_target(name).version) if is_gone else ""
        is_gone = is_gone or outcomes == {Outcome.UNWRITABLE}
    return ""


def _call(start: str, kwargs: Mapping[str, Any]) -> str:
    return start + "".join(f", {name}={value}" for name, value in kwargs.items()) + ")"
