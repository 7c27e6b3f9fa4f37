"""Finds the devices that an archive's tensors, attributes and code name, and moves them to the CPU."""

from __future__ import annotations

import functools
import json
import re
from typing import Iterator, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.nodes import Call, Storage
from xcompat.formats.model.traversal import walk
from xcompat.formats.torchscript.features import where
from xcompat.formats.torchscript.model_json import MODEL_JSON
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import Analysis, Edit
from xcompat.rules.torchscript.loading import loader_of

_CPU = "cpu"
_GPU_ONLY = re.compile(r"aten::_?(cudnn|miopen)_(?!is_)|aten::_thnn_fused|cuda::")
_LAYERS = re.compile("conv|linear|mm|matmul|lstm")
_ACCELERATOR = re.compile(r"(cuda|mps|xla|xpu)(:[0-9]+)?")
_HALVES = {"value torch.HalfStorage": "float16", "value torch.BFloat16Storage": "bfloat16"}
_IN_CODE = "the code asks for"
FIX = "move the model and its example inputs to the CPU before tracing it"


class _Mention(NamedTuple):
    device: str
    what: str
    place: str
    is_certain: bool = True
    is_asked_for: bool = False
    """Whether the code asks for the device, by name or with `.cuda()`."""


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    if loader_of(file, reader) is None:
        return
    analysis, found = file.derived(Analysis), file.derived(_Devices)
    for mention in found.mentions:
        if not _has(reader, mention.device):
            is_known = mention.is_certain and bool(_ACCELERATOR.fullmatch(mention.device))
            message = f"{mention.what} {mention.device}, which the target does not have"
            severity = Severity.FAILS if is_known else Severity.UNKNOWN
            repair = found.move if found.is_movable else None
            yield Finding(ReasonCode.SCRIPT_DEVICE, message, FIX, mention.place, severity, repair)
    if reader.target.cuda or reader.target.mps:
        named = {
            mention.device: mention.place for mention in reversed(found.mentions) if mention.is_asked_for
        }
        for device, place in {**named, **found.cpu}.items():
            if _has(reader, device):
                message = f"the code names the device {device}, which fails with inputs on any other"
                fix = "trace it on the device that will run it, or use torch.jit.script"
                yield Finding(ReasonCode.SCRIPT_DEVICE, message, fix, place, Severity.NOTE)
    else:
        features = reader.torchscript["features"]
        for need, dtype in _HALVES.items():
            if need in analysis.needs and found.has_layers and not features[f"compute {dtype}"]:
                cause = f"{reader.label} cannot run common layers in {dtype} on a CPU"
                message = f"it has {dtype} tensors, and {cause}"
                fix = "call .float() on the model before exporting it"
                yield Finding(ReasonCode.SCRIPT_DEVICE, message, fix, analysis.needs[need], Severity.UNKNOWN)


def _has(reader: Reader, device: str) -> bool:
    kind, _, index = device.partition(":")
    if kind == "cuda":
        return (int(index) if index.isdecimal() and len(index) < 6 else len(index)) < reader.target.cuda
    return kind == _CPU or (kind == "mps" and reader.target.mps) or kind == reader.target.platform == "xla"


class _Devices:
    """Every mention of a device other than the CPU, with the edits that remove them."""

    def __init__(self, file: FileIndex) -> None:
        self.script = file.derived(Analysis).script
        self.mentions: list[_Mention] = []
        self.cpu: dict[str, str] = {}
        """The first place where the code names the CPU, if it does. Tracing freezes the device there."""
        self.has_layers = False
        # Lite bytecode has its own copy of each constant, which xcompat does not edit.
        self.is_movable = self.script.bytecode_version is None
        self._edits: list[Edit] = []
        self._members: dict[str, None] = {}
        self._takes_names = False
        for member, source in self.script.sources.items():
            self._in_code(member, source, is_certain=True)
        self._in_pickles()
        for tensor in self.script.model["tensors"] if self.script.model else ():
            mention = _Mention(tensor.get("device") or _CPU, "a tensor is on", MODEL_JSON)
            self._record(mention, MODEL_JSON, functools.partial(tensor.update, device=_CPU))

    def _record(self, mention: _Mention, member: str, edit: Edit | None) -> None:
        if mention.device.partition(":")[0] == _CPU:
            return
        self.mentions.append(mention)
        if edit is None or not _ACCELERATOR.fullmatch(mention.device):
            self.is_movable = False
        else:
            self._edits.append(edit)
            self._members[member] = None

    def _in_code(self, member: str, node: Syntax, is_certain: bool) -> None:
        operator = node.operator if node.kind == "call" else ""
        if node.kind in ("call", "keyword"):
            self._in_node(member, node, operator, is_certain)
        # A comparison with a device does not use that device, and editing it would change the result.
        is_comparison = operator in ("aten::eq", "aten::ne")
        for part in node.parts:
            if part.parts and not (is_comparison and part.callee == "torch.device"):
                self._in_code(member, part, is_certain and node.kind != "if")

    def _in_node(self, member: str, node: Syntax, operator: str, is_certain: bool) -> None:
        self.has_layers = self.has_layers or bool(_LAYERS.search(operator))
        device, edit, is_asked_for = "cuda", None, True
        if not operator and node.callee == "torch.device" and len(node.parts) == 2:
            name = node.parts[1]
            self._takes_names |= name.string is None
            if name.string == _CPU:
                self.cpu.setdefault(_CPU, where(member, node))
            device, what = name.string or _CPU, _IN_CODE
            edit = functools.partial(name.become, Syntax("string", f'"{_CPU}"'))
        elif operator == "aten::cuda":
            what, edit = _IN_CODE, functools.partial(setattr, node.parts[0], "text", _CPU)
        elif _GPU_ONLY.match(operator):
            what, is_asked_for = f"{operator} runs only on", False
        elif node.text == "pin_memory" and node.parts[0].text == "True":
            what, edit = "pinned memory needs", functools.partial(setattr, node.parts[0], "text", "False")
            is_asked_for = False
        else:
            return
        self._record(_Mention(device, what, where(member, node), is_certain, is_asked_for), member, edit)

    def _in_pickles(self) -> None:
        for member, pickled in self.script.pickles.items():
            prefix = "" if member == "data.pkl" else member
            for node, place in walk(pickled, atoms=self._takes_names):
                holder = place.parent.node if place.parent else None
                if isinstance(node, Storage) and node.device != _CPU:
                    mention = _Mention(str(node.device), "a tensor is on", prefix + place.path)
                    self._record(mention, member, functools.partial(setattr, node, "device", _CPU))
                elif isinstance(node, Call) and node.path == "torch.device" and node.args:
                    mention = _Mention(str(node.args[0]), "an attribute names", prefix + place.path, False)
                    self._record(mention, member, functools.partial(setattr, node, "args", [_CPU]))
                elif isinstance(node, str) and _ACCELERATOR.fullmatch(node) and not isinstance(holder, Call):
                    mention = _Mention(node, "an attribute names", prefix + place.path, False)
                    self._record(mention, member, None)

    def move(self) -> None:
        """Moves everything, since an operator's tensors must share a device."""
        script, members = self.script, self.script.checkpoint.members
        for edit in self._edits:
            edit()
        for member in self._members:
            if member == MODEL_JSON:
                members[member] = Memory(json.dumps(script.model).encode())
            else:
                (script.store_source if member in script.sources else script.store_pickle)(member)
        # The example inputs of a trace are on the old device too, and are read only on request.
        for member in [name for name in members if name.startswith("traced_inputs")]:
            del members[member]
        self._edits, self._members = [], {}
