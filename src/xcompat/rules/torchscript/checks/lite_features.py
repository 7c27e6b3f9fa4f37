"""Lists the instructions and types in lite bytecode, and finds those that a lite interpreter lacks."""

from __future__ import annotations

import enum
import re
from typing import Iterator, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Call
from xcompat.formats.model.traversal import walk
from xcompat.formats.torchscript.features import NATIVE, type_tag
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import EXPORT, Analysis, unchecked
from xcompat.targets.platforms import WITHOUT_PYTHON

# Bytecode spells a type as text, such as `Dict[str, __torch__.Pair[NamedTuple, [[a, Tensor],[b, int]]]]`.
_WHOLE_TYPE = re.compile(r"\w[\w.,()\[\]\s]*")
_FIELD_NAME = re.compile(r"(?:\[ ?\[|\], ?\[) ?\w+,")
_TYPE_NAME = re.compile(r"Tuple\[\(\)\]|[\w.]+(?:\[NamedTuple)?")
# torch writes these instructions too, but the profile has no experiment for them.
_UNTRIED = ("CALL", "CREATE_OBJECT", "INTERFACE_CALL")


class Kind(enum.Enum):
    INSTRUCTION = "instruction"
    TYPE = "type"


class Need(NamedTuple):
    """One instruction or type that the bytecode uses. `str()` gives its name in a profile."""

    kind: Kind
    name: str

    def __str__(self) -> str:
        return f"{self.kind.value} {self.name}"

    @property
    def is_written_by_torch(self) -> bool:
        """Whether it is a regular instruction, although no profile has tried it."""
        return self.kind is Kind.INSTRUCTION and self.name in _UNTRIED


_NAMED_TUPLE, _BUILD_NAMED_TUPLE = (
    Need(Kind.TYPE, "NamedTuple"),
    Need(Kind.INSTRUCTION, "NAMED_TUPLE_CONSTRUCT"),
)


def unmet(file: FileIndex, reader: Reader) -> Iterator[tuple[Need, Finding]]:
    """Yield each need that the target's lite interpreter fails on, or that was not tried on it."""
    works, interpreter = reader.torchscript["lite"]["features"], f"the lite interpreter of {reader.label}"
    has_python = reader.target.platform not in WITHOUT_PYTHON
    for need, place in file.derived(_needs).items():
        name = str(need)
        if name not in works:
            yield need, unchecked(f"whether {interpreter} knows the {name} was not measured", place, name)
        elif works[name]:
            continue
        elif need == _BUILD_NAMED_TUPLE and not has_python and works[str(_NAMED_TUPLE)]:
            message = f"{interpreter} failed to return a named tuple to Python, and was not tried from C++"
            yield need, unchecked(message, place, name)
        else:
            message = f"{interpreter} fails on the {name}"
            yield need, Finding(ReasonCode.SCRIPT_BYTECODE, message, EXPORT, place, subject=name)


def _needs(file: FileIndex) -> dict[Need, str]:
    """Map each need to the first method or pickle that has it."""
    found: dict[Need, str] = {}
    for need, place in _uses(file.derived(Analysis)):
        found.setdefault(need, place)
    return found


def _uses(analysis: Analysis) -> Iterator[tuple[Need, str]]:
    for method in analysis.script.methods:
        needs = [Need(Kind.INSTRUCTION, instruction.opcode) for instruction in method.instructions]
        # The interpreter resolves the archive's own classes in a signature, but not in the table of types.
        needs += [need for text in method.types for need in _types_in(text, resolved=NATIVE)]
        needs += [need for text in method.signature for need in _types_in(text)]
        yield from ((need, method.name) for need in needs)
    for member, pickled in analysis.script.pickles.items():
        for node, _ in walk(pickled):
            if isinstance(node, Call) and type_tag(node):
                yield from ((need, member) for need in _types_in(node.args[1]))


def _types_in(text: str, resolved: str = "__torch__.") -> list[Need]:
    """List the types that `text` is made of, without the classes whose names start with `resolved`."""
    is_whole = _WHOLE_TYPE.fullmatch(text) and text.count("[") == text.count("]")
    if "[NamedTuple" in text:
        text = _FIELD_NAME.sub("[", text)
    if not is_whole:
        return [Need(Kind.TYPE, repr(text[:80]))]
    return [
        _NAMED_TUPLE if name.endswith("[NamedTuple") else Need(Kind.TYPE, name)
        for name in _TYPE_NAME.findall(text)
        if name.endswith("[NamedTuple") or not name.startswith(resolved)
    ]
