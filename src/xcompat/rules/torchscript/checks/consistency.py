"""Checks that the parts of an archive agree: its classes, its pickled values and its bytecode.

None of this depends on the build. Every torch writes archives that pass, so a finding means that the file
was damaged or edited before its CRCs were computed.
"""

from __future__ import annotations

import collections
import re
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, Severity
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import NEW, Call, Dict, Global, List, Storage, Tuple, Value
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.torchscript.archive import ROOT, has_sound_debug_record
from xcompat.formats.torchscript.features import TYPE_TAG, where
from xcompat.formats.torchscript.flat_schema import is_well_formed
from xcompat.formats.torchscript.syntax import Syntax, render
from xcompat.reason_codes import ReasonCode
from xcompat.rules.tensors import bounds
from xcompat.rules.torchscript.analysis import Analysis, unchecked
from xcompat.rules.torchscript.topics import MalformedValue
from xcompat.rules.torchscript.typecheck import types
from xcompat.rules.torchscript.typecheck.declarations import NAME_LISTS, Declarations
from xcompat.rules.torchscript.typecheck.types import LITERAL_NAMES, NONE, TENSOR, UNKNOWN, Type

_FIX = "get a fresh copy, or export it again"
_STRIDED = ("torch._utils._rebuild_tensor_v2", "torch._utils._rebuild_qtensor")
_LISTS = {
    f"torch.jit._pickle.build_{name}list": kind
    for name, kind in (("int", int), ("double", float), ("bool", bool), ("tensor", Call))
}
_DEVICE = re.compile(r"(cpu|cuda|mps|xla|xpu|hpu|meta|lazy|vulkan|metal)(:[0-9]+)?")
_RESERVED = {*LITERAL_NAMES, "class", "def", "else", "for", "if", "in", "pass", "return", "while"}
_ASSIGNABLE = ("name", "subscript")
_STATE_METHODS = ("__getstate__", "__setstate__")
_FIRST_WITH_SIGNATURES = 5
_KEYS = (str, int, float, bool, Call)
_OPTIONAL_TENSOR = types.generic("Optional", [TENSOR])


def findings(file: FileIndex) -> list[Finding]:
    """Compare the pickled values with the classes in the code. Use it through `file.derived`."""
    analysis = file.derived(Analysis)
    script, declared = analysis.script, analysis.declared
    found = [item for pickled in script.pickles.values() for item in _values(pickled, declared)]
    if script.model is None:
        found += _roots(script.pickles, declared)
        for name, (member, definition) in script.definitions.items():
            found += _of_class(declared, name, member, definition) if definition.kind == "class" else ()
    if script.is_flatbuffer:
        # A flatbuffer's objects are not looked up by the names in its code.
        return [
            item if isinstance(item.topic, MalformedValue) else item._replace(severity=Severity.UNKNOWN)
            for item in found
        ]
    return found


def of_bytecode(file: FileIndex) -> list[Finding]:
    """Check the parts that are read with the bytecode. Use it through `file.derived`."""
    analysis = file.derived(Analysis)
    found = list(_values(analysis.script.bytecode, analysis.declared))
    if analysis.script.is_flatbuffer and not is_well_formed(file.checkpoint.source):
        found.append(_doubt("a table in the flatbuffer is malformed, and not every build lets that pass", ""))
    for member in analysis.script.sources:
        if not has_sound_debug_record(analysis.script, member):
            found.append(_doubt("the debug record is malformed, and the lite interpreter reads it", member))
    for method in analysis.script.methods:
        if not method.signature and (analysis.script.bytecode_version or 0) >= _FIRST_WITH_SIGNATURES:
            found.append(_doubt("the bytecode of the method has no signature", method.name))
        step = method.stray_instruction()
        if step is not None:
            what = f"the instruction {step.opcode} {step.x} refers to something that its method does not have"
            found.append(_doubt(what, method.name))
    return found


def _mismatch(message: str, place: Place | str) -> Finding:
    """torch.jit.load refuses the archive."""
    return Finding(ReasonCode.CORRUPT, message, _FIX, place)


def _malformed(message: str, place: Place | str) -> Finding:
    """Every loader refuses the archive."""
    return Finding(ReasonCode.CORRUPT, message, _FIX, place, topic=MalformedValue())


def _doubt(message: str, place: Place | str) -> Finding:
    return unchecked(message, place, fix=VERIFY)


def _roots(pickles: dict[str, Checkpoint], declared: Declarations) -> Iterator[Finding]:
    root = pickles["data.pkl"].root
    if pickles["data.pkl"].strays:
        yield _doubt("data.pkl builds values that are not part of its module", "data.pkl")
    elif type(root) is not Call or root.kind != NEW:
        yield _malformed("data.pkl does not hold a module", "data.pkl")
    elif root.path in declared.script.definitions and declared.base(root.path) != "Module":
        yield _mismatch(f"data.pkl holds a {root.path}, which is not a module", "data.pkl")
    if type(pickles["constants.pkl"].root) is not Tuple:
        yield _mismatch("constants.pkl does not hold a tuple", "constants.pkl")


def _values(pickled: Checkpoint, declared: Declarations) -> Iterator[Finding]:
    for node, place in walk(pickled):
        if type(node) is Dict and not all(type(key) in _KEYS for key, _ in node.entries):
            yield _malformed("a dict has a key of a type that TorchScript cannot hash", place)
        elif type(node) is Call:
            path = node.path
            if path in _STRIDED:
                yield from _of_tensor(node, path, place)
            elif path in declared.script.definitions:
                yield from _of_object(declared, node, place)
            elif not path.startswith(f"{ROOT}.") and not _is_well_formed(node, path):
                yield _doubt(f"{path} is given values that torch does not write", place)


def _of_tensor(node: Call, path: str, place: Place) -> Iterator[Finding]:
    args = node.args
    if len(args) > 3 and not _is_strided(*args[:4]):
        yield _malformed("the tensor's storage, offset, size or stride has the wrong type", place)
    elif node.entries or node.states or node.kind == NEW:
        yield _doubt("a tensor is built in a way that torch does not write", place)
    else:
        for item in bounds.of_tensor(place, path):
            yield item._replace(topic=MalformedValue())


def _is_strided(storage: Value, offset: Value, *sizes: Value) -> bool:
    """The C++ reader converts nothing, so unlike Python it refuses a list or a bool here."""
    are_tuples = all(type(size) is Tuple and set(map(type, size.items)) <= {int} for size in sizes)
    return are_tuples and type(storage) is Storage and type(offset) is int


def _is_well_formed(node: Call, path: str) -> bool:
    kinds = [type(arg) for arg in node.args]
    if node.spread or node.kind == NEW or node.items or node.entries or node.states:
        return False
    if path == TYPE_TAG:
        is_tagged = kinds in ([List, str], [Dict, str])
        return is_tagged and node.args[1].startswith("List[" if kinds[0] is List else "Dict[")
    if path in _LISTS:
        return kinds == [List] and all(type(item) is _LISTS[path] for item in node.args[0].items)
    if path == "torch.device":
        return kinds == [str] and _DEVICE.fullmatch(node.args[0]) is not None
    return path.startswith("torch.") or path in ("collections.OrderedDict", "builtins.complex")


def _of_object(declared: Declarations, node: Call, place: Place) -> Iterator[Finding]:
    name = node.path
    members = declared.members(name)
    if declared.base(name) == "Enum":
        if node.kind == NEW or len(node.args) != 1 or not _is_member(node.args[0], members):
            yield _doubt(f"the value is not a member of the enum {name}", place)
    elif node.kind != NEW or not node.states or declared.script.definitions[name][1].kind != "class":
        yield _doubt(f"an object of {name} is built in a way that torch does not write", place)
    elif all(method in members and members[method].kind == "def" for method in _STATE_METHODS):
        for parameter in members["__setstate__"].parts[0].parts[1:2]:
            wanted = declared.annotated(parameter.parts[0]) if parameter.parts else UNKNOWN
            if not _holds(declared, wanted, node.state):
                yield _doubt(f"the saved state of {name} is not the {wanted} that it restores", place)
    elif type(node.state) is not Dict:
        yield _mismatch(f"the saved state of {name} is not a dict of its attributes", place)
    else:
        yield from _of_attributes(declared, name, node.state, place)


def _is_member(value: Value, members: dict[str, Syntax]) -> bool:
    """Strings are not compared, since the code spells them with escapes."""
    if isinstance(value, str):
        return any(part.kind == "string" for part in members.values())
    numbers = [part.text for part in members.values() if part.kind == "number" and "j" not in part.text]
    return type(value) in (int, float) and any(abs(float(text) - value) < 1e-6 for text in numbers)


def _of_attributes(declared: Declarations, owner: str, state: Dict, place: Place) -> Iterator[Finding]:
    saved, wanted = dict(state.entries), declared.attributes(owner)
    for name, annotation in wanted.items():
        if name not in saved:
            message = f"the code of {owner} has the attribute {name}, and its saved state does not"
            yield _mismatch(message, place)
            return
        if not _holds(declared, declared.annotated(annotation), saved[name]):
            yield _doubt(f"the saved {name} of {owner} is not the {render(annotation)} of its code", place)
    # The lite interpreter finds an attribute by its position in the saved state.
    is_shifted = wanted and list(wanted) != state.keys()
    if (is_shifted and declared.script.bytecode_version is not None) or set(map(type, saved)) - {str}:
        yield _doubt(f"the saved state of {owner} lists other attributes than its code", place)


def _holds(declared: Declarations, wanted: Type, value: Value) -> bool:
    """Whether a pickled value has the type `wanted`. Old builds declare an absent parameter as a tensor."""
    if type(value) is Call and value.path == TYPE_TAG and value.args:
        return declared.accepts(wanted, declared.of_value(value)) and _holds(declared, wanted, value.args[0])
    if wanted.name == "Optional" and value is not None:
        return _holds(declared, wanted.arguments[0], value)
    if wanted.name == "Tuple" and type(value) is Tuple:
        pairs = list(zip(wanted.arguments, value.items))
    elif wanted.name == "List" and type(value) is List:
        pairs = [(wanted.arguments[0], item) for item in value.items]
    elif wanted.name == "Dict" and type(value) is Dict:
        pairs = [pair for entry in value.entries for pair in zip(wanted.arguments, entry)]
    elif isinstance(value, (List, Dict, Tuple, Storage, Global)):
        return wanted.name in (UNKNOWN.name, "Any", "Union")
    else:
        return (value is None and wanted == TENSOR) or declared.accepts(wanted, declared.of_value(value))
    is_complete = wanted.name != "Tuple" or len(value.items) == len(wanted.arguments)
    return is_complete and all(_holds(declared, kind, item) for kind, item in pairs)


def _of_class(declared: Declarations, name: str, member: str, definition: Syntax) -> Iterator[Finding]:
    body, members = definition.parts[1].parts, declared.members(name)
    targets = [part.parts[0] for part in body if part.kind in ("declare", "assign")]
    names = [render(target) for target in targets if target.text not in NAME_LISTS]
    names += {part.text for part in body if part.kind == "def"}
    repeated = [text for text, count in collections.Counter(names).items() if count > 1]
    odd = [render(part) for part in targets if part.kind not in _ASSIGNABLE or part.text in LITERAL_NAMES]
    if any(part.kind != "name" for part in definition.parts[0].parts):
        odd.append("its base")
    odd += [part.text for part in body if part.kind == "def" and _has_reserved_word(part)]
    if declared.base(name) == "Enum":
        kinds = {types.literal_type(value) for value in members.values()}
        if len(kinds) != 1 or UNKNOWN in kinds:
            odd.append("its values")
    else:
        odd += [listed for listed in NAME_LISTS if not _lists_tensors(declared, name, listed)]
        odd += _left_unset(declared, name)
    for what in (*repeated, *odd)[:1]:
        yield _doubt(f"the class {name} does not define {what} as torch would", where(member, definition))


def _has_reserved_word(method: Syntax) -> bool:
    attributes = (node.text for node in method.parts[0].walk() if node.kind == "attribute")
    return method.text in _RESERVED or not _RESERVED.isdisjoint(attributes)


def _lists_tensors(declared: Declarations, owner: str, listed: str) -> bool:
    names = declared.members(owner).get(listed, Syntax("list"))
    if names.kind != "list" or any(part.kind != "string" for part in names.parts):
        return False
    kinds = (declared.attribute(owner, part.string or "") or NONE for part in names.parts)
    return all(declared.accepts(_OPTIONAL_TENSOR, kind) for kind in kinds)


def _left_unset(declared: Declarations, owner: str) -> list[str]:
    """The attributes that `__setstate__` must give a value, and that no method of the class assigns."""
    members = declared.members(owner)
    if "__setstate__" not in members:
        return []
    statements = (node for part in members.values() for node in part.walk() if node.kind == "assign")
    assigned = {node.parts[0].text for node in statements if node.parts[0].kind == "attribute"}
    return [
        name
        for name, annotation in declared.attributes(owner).items()
        if name not in assigned and not declared.accepts(declared.annotated(annotation), NONE)
    ]
