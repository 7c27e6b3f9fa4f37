"""Checks functions that dill or cloudpickle stored as bytecode, which is tied to one Python.

The file does not name that Python. It may be any measured Python whose code objects have the same fields,
and for which the bytecode is valid.
"""

from __future__ import annotations

import functools
from typing import Iterable, Iterator, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Remedy, condition, uncertain
from xcompat.engine.readers import Reader, section_of
from xcompat.evidence.model import Evidence
from xcompat.formats.model.nodes import Call, Tuple
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import as_bytes
from xcompat.profiles import sections
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.call_signatures import wrong_count
from xcompat.rules.common.edits import each, is_call, rename
from xcompat.rules.common.name_lookup import has

MAIN_GLOBALS = "__main__.__dict__"
MODULE = "dill._dill"
_DILL_MAIN = "builtins.__main__"
_DILL = "dill._dill."
_HARMLESS = tuple(_DILL + name for name in ("_create_function", "_create_code", "_create_cell", "_load_type"))
_IMPORT = _DILL + "_import_module"
_ARRAY = _DILL + "_create_array"
_FIX = "define the function in a package that the target has, so that it is saved by name"
_LAST = ("RETURN_", "RERAISE", "RAISE_", "JUMP_")
# Maps the number of arguments that dill stored to the `code fields` in the census of the writer's Python.
_FIELDS = {15: 0, 16: 1, 17: 2, 19: 3}
# The same for cloudpickle, which stores just what that Python's code type takes.
_CLOUDPICKLE_FIELDS = {15: 0, 16: 1, 18: 3}
_FUNCTION_TYPES = ("CodeType", "FunctionType", "LambdaType", "MethodType", "CellType")


class Code(NamedTuple):
    fields: int | None
    instructions: bytes
    names: list[object]
    pickler: str


def covers(file: FileIndex, reader: Reader) -> Iterable[str]:
    """Name the functions of dill whose calls `detect` checks."""
    # `_create_array` calls its first argument.
    arrays = [place.node.args[:1] for place in file.calls.get(_ARRAY, ())]
    are_plain = all([getattr(maker, "name", "") for maker in first] == ["_reconstruct"] for first in arrays)
    return (*_HARMLESS, _IMPORT, _ARRAY) if are_plain else (*_HARMLESS, _IMPORT)


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    for path in _HARMLESS:
        miscounted = wrong_count(reader, path, file.calls[path]) if path in file.calls else None
        if miscounted:
            yield miscounted
    for place in file.calls.get(_DILL + "_create_code", ()):
        yield from _code(file, reader, place)
    for place in file.calls.get("", ()):
        if _cloudpickle_type(place.node) == "CodeType":
            yield from _code(file, reader, place)
    importers = [path for path in file.calls if path == _IMPORT or _is_of_cloudpickle(path, "subimport")]
    for place in (place for path in importers for place in file.calls[path]):
        module = str(next(iter(place.node.args), ""))
        package, installation = module.partition(".")[0], reader.target.installation
        is_there = package in ("torch", "numpy") or module in reader.python_census["names"]
        is_there |= installation is not None and package in installation.packages()
        if not is_there and not file.is_provided(module):
            message = f"a stored function needs {module}, and nothing says that the target has it"
            yield uncertain(ReasonCode.UNKNOWN_GLOBAL, message, f"if it has, pass --provides {module}", place)
    places = file.globals.get(_DILL_MAIN)
    if places:
        message = "a stored function names its globals in a way that only dill's own loader reads"
        found = Finding(ReasonCode.MISSING_GLOBAL, message, "load it with pickle_module=dill", places[0])
        yield found._replace(repair=each(rename, places, MAIN_GLOBALS), explains=(_DILL_MAIN,))


def fills_cell(call: Call) -> bool:
    """Whether this is `getattr(dill._dill, "_setattr", setattr)`, or its use to fill a closure's cell."""
    is_use = call.args[1:2] == ["cell_contents"] and is_call(call.args[0], "_create_cell")
    lookup = call.func if is_use else call
    names = [getattr(arg, "path", arg) for arg in lookup.args] if is_call(lookup, "getattr") else []
    return names == [MODULE, "_setattr", "builtins.setattr"]


def builds_function(call: Call) -> bool:
    """Whether cloudpickle makes a function or its code with this call, which runs none of that code."""
    return _cloudpickle_type(call) in _FUNCTION_TYPES


def _cloudpickle_type(call: Call) -> object:
    """Return the name of the builtin type that is called, if cloudpickle looks it up."""
    maker = call.func
    is_lookup = type(maker) is Call and _is_of_cloudpickle(maker.path, "_builtin_type")
    return next(iter(maker.args), None) if is_lookup else None


def _is_of_cloudpickle(path: str, name: str) -> bool:
    """Several libraries, such as ray and joblib, have a copy of cloudpickle inside them."""
    return path.endswith(f"cloudpickle.{name}")


def _code(file: FileIndex, reader: Reader, place: Place) -> Iterator[Finding | Assumption]:
    code, python = _read(place.node), reader.python_census
    if reader.target.python is None:
        yield condition(f"it has {reader.library('python')}")
    yield Assumption("what a stored function calls works on the target as it did for the writer")
    stamped = ".".join(file.checkpoint.stamp.get("python", "").split(".")[:2])
    writers = {
        version: _decode(code, other)
        for version, other in _pythons(reader.evidence).items()
        if other["code fields"] == code.fields and _decode(code, other)
    }
    # A stamp may be that of a later conversion, so it only chooses among the candidates.
    writers = {stamped: writers[stamped]} if stamped in writers else writers
    mine = _decode(code, python)
    origin = f"Python {' or '.join(writers)}" if writers else "another Python"
    stored = f"{code.pickler} stored a function as bytecode of {origin}"
    message = f"{stored}, and the target has {reader.library('python')}"
    if code.pickler != "dill" and code.fields is not None and code.fields != python["code fields"]:
        message += ", whose code objects have other fields"
        yield Finding(ReasonCode.DILL_BYTECODE, message, _FIX, place, subject=origin, remedy=Remedy.WEIGHTS)
    elif not mine or (writers and mine not in writers.values()):
        message += ": calling it can crash the process"
        yield Finding(ReasonCode.DILL_BYTECODE, message, _FIX, place, subject=origin)
    elif python["version"] not in writers or any(theirs != mine for theirs in writers.values()):
        yield uncertain(ReasonCode.DILL_BYTECODE, message, _FIX, place, subject=origin)
    elif MAIN_GLOBALS in file.globals or _DILL_MAIN in file.globals:
        for name in _globals_used(code, mine):
            if not has(reader, f"builtins.{name}") and not file.is_provided(f"__main__.{name}"):
                message = f"a stored function takes {name} from the script that loads it"
                yield uncertain(ReasonCode.MAIN_CLASS, message, _FIX, place)


def _read(call: Call) -> Code:
    args = call.args
    first = next((index for index, arg in enumerate(args) if index > 1 and type(arg) is not int), len(args))
    instructions, _, names = (args[first:] + [None] * 3)[:3]
    listed = names.items if type(names) is Tuple else []
    data = as_bytes(instructions) or b""
    if call.path:
        return Code(_FIELDS.get(len(args)), data, listed, "dill")
    # Python 3.10 has as many fields as 3.8, but its table of lines covers the code to its end.
    is_310 = len(args) == 16 and sum((as_bytes(args[13]) or b"")[::2]) == len(data)
    return Code(2 if is_310 else _CLOUDPICKLE_FIELDS.get(len(args)), data, listed, "cloudpickle")


def _decode(code: Code, python: sections.PythonCensus) -> list[tuple[str, int]]:
    """List the operations with their arguments, or nothing if this Python cannot have compiled them."""
    table = python["operations"].split(" ")
    data, position, found = code.instructions, 0, []
    while position + 1 < len(data):
        name, _, caches = (table[data[position]] if data[position] < len(table) else "").partition("+")
        end = position + 2 + 2 * int(caches or 0)
        if name in ("", "CACHE") or any(data[position + 2 : end]) or end > len(data):
            return []
        found.append((name, data[position + 1]))
        position = end
    starts_right = "RESUME" not in table or any(name == "RESUME" for name, _ in found)
    return found if found and starts_right and found[-1][0].startswith(_LAST) else []


def _globals_used(code: Code, operations: list[tuple[str, int]]) -> list[object]:
    # From 3.11, the argument's lowest bit is a flag.
    indexes = [argument >> (code.fields == 3) for name, argument in operations if name == "LOAD_GLOBAL"]
    return [code.names[index] for index in indexes if index < len(code.names)]


@functools.lru_cache(maxsize=4)
def _pythons(evidence: Evidence) -> dict[str, sections.PythonCensus]:
    censuses = [section_of(evidence, name, sections.CENSUS) for name in evidence.environments]
    return {census["python"]["version"]: census["python"] for census in censuses if census}
