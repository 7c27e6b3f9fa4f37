"""Reads an exported program by the reader's own schema, and looks up what it calls."""

from __future__ import annotations

import json
import re
from typing import Any, Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, condition, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.containers.exported import Program
from xcompat.profiles import sections
from xcompat.profiles.encodings import UNRECORDED
from xcompat.reason_codes import ReasonCode

_AGAIN = "export it with the target's torch"
_CONTAINERS = {"list": list, "dict": dict}
_MARKS = {
    "exported_dynamic_shape": '"as_expr"(?!: null)',
    "exported_branch": '"as_graph"(?!: null)',
    # Some builds trip over an argument that is called `input`, or over the numbered layers of a Sequential.
    "exported_linear": r'{"name": "(?:l_)?input_?"}|"parameter_name": "(?:[^"]*\.)?[0-9]+\.',
}


def payloads_like(file: FileIndex) -> list[str]:
    """Name the payloads that use the same parts of the format as this program does."""
    text = json.dumps(file.checkpoint.content_as(Program).document)
    return [payload for payload, mark in _MARKS.items() if re.search(mark, text)]


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if "records" not in reader.export:
        message = f"{reader.label} could not export a program, so the schema that it reads was not measured"
        yield uncertain(ReasonCode.UNMEASURED, message, "load the archive there once to find out")
        return
    walk = _Walk(reader.export)
    walk.visit(file.checkpoint.content_as(Program).document, "ExportedProgram")
    for problem in walk.problems:
        yield Finding(ReasonCode.EXPORT_SCHEMA, f"{reader.label} {problem}", _AGAIN, subject=problem)
    for target, names in walk.calls:
        yield from _call(file, reader, target, names)
    for device in walk.devices - {"cpu", "meta"}:
        if not {"cuda": reader.target.cuda, "mps": reader.target.mps}.get(device):
            message = (
                f"the program puts tensors on the device {device}, which the target is not known to have"
            )
            yield uncertain(ReasonCode.DEVICE_TAG, message, "export it on the CPU")
    for name in walk.containers - set(reader.export["containers"].split()):
        if file.is_provided(name):
            yield condition(f"it imports {name.partition('.')[0]} first")
        else:
            message = f"the program takes or returns a {name}, which its library must register first"
            fix = (
                f"if the target imports it, pass --provides {name.partition('.')[0]}; or return plain tuples"
            )
            yield uncertain(ReasonCode.UNKNOWN_GLOBAL, message, fix)


class _Walk:
    """Goes through the JSON as the reader's loader does. That ignores the fields that it does not know."""

    def __init__(self, section: sections.Export) -> None:
        self._records, self._enums = section["records"], section["enums"]
        self._unions = set(section["unions"].split())
        self.problems: dict[str, None] = {}
        self.calls: dict[tuple[str, tuple[str, ...]], None] = {}
        """Each operator that is called, with the names of its arguments."""
        self.devices: set[str] = set()
        self.containers: set[str] = set()
        """The types of the containers that hold the program's inputs and outputs."""

    def visit(self, document: Any, kind: str) -> None:
        pending = [(document, kind)]
        while pending:
            value, kind = pending.pop()
            outer, _, inner = kind.partition(" ")
            wanted = _CONTAINERS.get(outer) or (dict if outer in self._records else None)
            if outer == "optional":
                pending += [] if value is None else [(value, inner)]
            elif wanted and type(value) is not wanted:
                self.problems[f"expects a {kind} where the program has {str(value)[:40]!r}"] = None
            elif outer in _CONTAINERS:
                pending += [(item, inner or "any") for item in (value.values() if wanted is dict else value)]
            elif wanted:
                pending += self._fields(value, outer)
            elif outer in self._enums and value not in self._enums[outer]:
                self.problems[f"does not know the {outer} {str(value)[:40]}"] = None

    def _fields(self, value: dict[str, Any], record: str) -> list[tuple[Any, str]]:
        fields = self._records[record]
        if record in self._unions:
            # The first schemas write every choice of a union, or its name and its value as two fields.
            chosen = {value["$type"]: value.get("$value")} if isinstance(value.get("$type"), str) else value
            value = {name: item for name, item in chosen.items() if item is not None}
            self.problems.update(
                {f"does not know the {record} {name[:40]}": None for name in value.keys() - fields}
            )
        else:
            absent = (name for name, kind in fields.items() if name not in value and not kind.endswith("="))
            self.problems.update({f"needs the field {name} in each {record}": None for name in absent})
        self._collect(value, record)
        return [(value[name], kind.rstrip(" =")) for name, kind in fields.items() if name in value]

    def _collect(self, value: dict[str, Any], record: str) -> None:
        if record == "Node" and isinstance(value.get("inputs"), list):
            names = tuple(str(item.get("name")) for item in value["inputs"] if isinstance(item, dict))
            self.calls[str(value.get("target")), names] = None
        elif record == "Device":
            self.devices.add(str(value.get("type"))[:40])
        elif record == "ModuleCallSignature":
            self.containers.update(
                re.findall(r'"type": "([^"]{1,200})"', f"{value.get('in_spec')}{value.get('out_spec')}")
            )


def _call(
    file: FileIndex, reader: Reader, target: str, names: tuple[str, ...]
) -> Iterator[Finding | Assumption]:
    code = ReasonCode.EXPORT_OPERATOR
    if target in reader.export["functions"].split():
        return
    match = re.fullmatch(r"torch\.ops\.(\w+)\.(\w+)\.(\w+)", target)
    if not match:
        yield uncertain(code, f"{reader.label} is not known to run {target[:200]}", _AGAIN)
        return
    space, operator, overload = match[1], f"{match[1]}::{match[2]}", match[3]
    signatures = reader.torchscript["operators"].get(operator)
    if signatures is None and space != "aten":
        if file.is_provided(space):
            yield condition(f"it registers {operator} first")
        else:
            message = f"it calls {operator}, which a library must register first"
            yield uncertain(
                ReasonCode.CUSTOM_OPERATOR, message, f"if the target imports it, pass --provides {space}"
            )
    elif signatures is None:
        yield Finding(code, f"{reader.label} has no operator {operator}", _AGAIN, subject=operator)
    elif signatures != UNRECORDED:
        labels = reader.torchscript["lite"]["overloads"].get(operator, "").split(";")
        wanted = "" if overload == "default" else overload
        fitting = [text for text, label in zip(signatures.split(";"), labels) if wanted in label.split(" ")]
        if not fitting:
            yield uncertain(code, f"{reader.label} is not known to have {operator}.{overload}", _AGAIN)
        elif _unknown_arguments(fitting[0], names):
            # The loader binds arguments by name, and drops one that it does not know without a word.
            name = _unknown_arguments(fitting[0], names)[0][:80]
            message = f"{reader.label} ignores the argument {name} of {operator}"
            yield uncertain(code, message, _AGAIN, subject=operator)


def _unknown_arguments(signature: str, names: tuple[str, ...]) -> list[str]:
    """A profile names only the optional and keyword arguments. The others come first in a call."""
    declared = [item.partition("=")[0].partition(" ")[2] for item in signature.rpartition(">")[0].split("|")]
    unnamed = sum(not name for name in declared) - ("*" in signature.rpartition(">")[0].split("|"))
    return [name for name in names[unnamed:] if name not in declared]
