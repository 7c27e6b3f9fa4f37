"""Checks every call that no other rule checks. A call that was never tried on the target is `unknown`."""

from __future__ import annotations

import contextlib
import functools
import re
from typing import TYPE_CHECKING, Iterator, NamedTuple, Sequence

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, uncertain
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.formats.model.nodes import ITSELF, NEW, Call, Global, Value
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import call, class_of, named
from xcompat.profiles.encodings import ANY_SIGNATURE, OK
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.call_signatures import signature_of, tried, wrong_count
from xcompat.rules.common.edits import each
from xcompat.rules.common.name_lookup import Presence, has, library_of, presence
from xcompat.rules.objects import side_effects
from xcompat.rules.objects.dill_functions import builds_function, fills_cell
from xcompat.rules.objects.imports import is_library
from xcompat.rules.objects.standard_library import is_standard

if TYPE_CHECKING:
    from xcompat.engine.rule import CallRule

_OPAQUE, _MISSING = ReasonCode.OPAQUE_OBJECT, ReasonCode.MISSING_GLOBAL
_VERIFY = f"{VERIFY} if you trust the file, or save plain data in its place"
# torch's builtin functions are pickled as attributes of these. Each function is also in `torch` itself.
_FUNCTION_HOLDERS = ("torch._C._VariableFunctions", "torch._C._VariableFunctionsClass")
# `encode` is here because the bytes of a nested checkpoint are pickled as a call of it.
_CONTAINER_NAME = re.compile(r"torch\.(cuda\.)?[A-Za-z]+(Tensor|Storage)|_codecs\.encode")
_LONG_DOUBLES = ("f12", "f16", "c24", "c32")
_MOST_NESTED_CLASSES = 8


class OtherCalls(NamedTuple):
    """The rule for every call that none of the rules in `covered_by` checks."""

    covered_by: Sequence[CallRule]

    def detect(self, file: FileIndex, reader: Reader) -> Iterator[Finding]:
        yield from file.derived(side_effects.findings)
        covered: set[str] = set()
        for rule in self.covered_by:
            with contextlib.suppress(Unmeasured):
                covered.update(rule.covers(file, reader))
        for path, places in file.calls.items():
            if path == side_effects.GETATTR:
                yield from (found for place in places for found in _attribute(file, reader, place))
            elif not path:
                untrusted = (place for place in places if not _is_trusted(file, reader, place.node))
                message = "it is made by a call that is itself computed"
                yield from (uncertain(_OPAQUE, message, _VERIFY, place) for place in untrusted)
            elif path not in covered and has(reader, path):
                yield from _calls(file, reader, path, places)
        yield from _values(file, reader)
        yield from file.derived(_outside_the_object)
        yield from _changed_globals(file)


def _changed_globals(file: FileIndex) -> Iterator[Finding]:
    """Find classes on which the pickle sets items or attributes. Python's pickler never does that."""
    for stray in (stray for stream in file.streams for stray in stream.strays):
        if type(stray) is Call and stray.kind == ITSELF:
            yield uncertain(_OPAQUE, f"loading changes {stray.path} itself", _VERIFY)


def _outside_the_object(file: FileIndex) -> list[Finding]:
    """Check the header pickles of a legacy or tar file. They run too, so may name only tensor classes."""
    names = [name for stream in file.streams for name in stream.globals]
    within = {place.node for places in file.globals.values() for place in places}
    odd = [name.path for name in names if name not in within and not _CONTAINER_NAME.fullmatch(name.path)]
    return [uncertain(_OPAQUE, f"a pickle of its container names {path}", _VERIFY) for path in odd[:1]]


def _calls(file: FileIndex, reader: Reader, path: str, places: list[Place]) -> Iterator[Finding]:
    if side_effects.may_act(file, file.globals[path][0].node):
        return  # It is already reported.
    outcomes, name = tried(reader, path), path.rpartition(".")[2]
    is_path = path.startswith("pathlib.") and name in ("PosixPath", "WindowsPath")
    if is_path and _has_path_class(reader, name):
        return
    if is_path:
        message = f"a {name} cannot be made on the target's operating system"
        found = Finding(ReasonCode.PATH_CLASS, message, "save str(path)", places[0], places=len(places))
        yield found._replace(repair=each(_to_pure_path, places))
        return
    if outcomes.get(ANY_SIGNATURE) == OK:
        return
    miscounted = wrong_count(reader, path, places)
    if miscounted:
        yield miscounted
        return
    for place in places:
        result = outcomes.get(ANY_SIGNATURE) or outcomes.get(signature_of(place.node))
        if result is None:
            yield _untried(reader, place, path)
        elif result != OK:
            message = f"{reader.library(library_of(path))} does not accept {path} as this file calls it"
            fix = "save plain data in its place"
            yield Finding(ReasonCode.CHANGED_ARGUMENTS, message, fix, place, subject=f"{path}()")


def _has_path_class(reader: Reader, name: str) -> bool:
    """Python makes only its own system's paths. The census of an inferred target is another system's."""
    return (name == "PosixPath") == reader.target.traits.is_posix


def _untried(reader: Reader, place: Place, path: str) -> Finding:
    message = f"{path}, as this file builds it, was never tried on {reader.library(library_of(path))}"
    return uncertain(_OPAQUE, message, _VERIFY, place, subject=f"{path}()")


def _is_own(file: FileIndex, reader: Reader, value: Value) -> bool:
    """Whether `value` is a name that the user provides, or that is judged by the target's source."""
    if type(value) is not Global or is_standard(value.module):
        return False
    return file.is_provided(value.path) or bool(reader.target.installation and is_library(value.module))


def _is_own_class(file: FileIndex, reader: Reader, value: Value) -> bool:
    """Whether `value` is a provided class, or a class within one. A module could hold anything."""
    for _ in range(_MOST_NESTED_CLASSES):
        holder, name = _looked_up(value)
        if not side_effects.is_class_name(name):
            break
        value = holder
    return _is_own(file, reader, value) and side_effects.is_class_name(value.name.rpartition(".")[2])


def _is_own_member(file: FileIndex, reader: Reader, value: Value) -> bool:
    """Whether `value` looks up an ordinary member of a provided class, or of an instance of one."""
    holder, name = _looked_up(value)
    if not name or side_effects.is_special(name):
        return False
    if type(holder) is Call and holder.path != side_effects.GETATTR:
        maker = class_of(holder) or holder.func
        return _is_own(file, reader, maker) or _is_own_class(file, reader, maker)
    return _is_own_class(file, reader, holder)


def _looked_up(value: Value) -> tuple[Value, str]:
    """Return the arguments of a call of `getattr`. For anything else, the name is empty."""
    is_lookup = type(value) is Call and value.path == side_effects.GETATTR and len(value.args) == 2
    return (value.args[0], value.args[1]) if is_lookup and isinstance(value.args[1], str) else (None, "")


def _is_trusted(file: FileIndex, reader: Reader, node: Call) -> bool:
    """Whether a call of something computed runs only code that was tried, or that the user provides."""
    maker = node.func
    if type(maker) is Call and maker.path == "dill._dill._load_type" and len(maker.args) == 1:
        return tried(reader, f"builtins.{maker.args[0]}").get(ANY_SIGNATURE) == OK
    if fills_cell(node) or builds_function(node):
        return True
    if node.kind == ITSELF or type(maker) is not Call:
        return False
    if maker.path == side_effects.GETATTR:
        return _is_own_member(file, reader, maker) and _is_own_class(file, reader, maker.args[0])
    return node.kind == NEW and _is_own(file, reader, maker.func)


def _attribute(file: FileIndex, reader: Reader, place: Place) -> Iterator[Finding]:
    """Check one call of `getattr`."""
    node = place.node
    holder, name = _looked_up(node)
    if type(holder) is Global and holder.path in _FUNCTION_HOLDERS and name.isidentifier():
        yield from _builtin(file, reader, place, holder.path, f"torch.{name}")
    elif not _is_own_member(file, reader, node) and not fills_cell(node):
        owner = holder if type(holder) is Global else class_of(holder)
        path = f"{owner.path}.{name}" if owner and name.isidentifier() else "builtins.getattr"
        found = presence(reader, path) if path.startswith("torch.") else Presence.UNLISTED
        if found is Presence.ABSENT:
            yield Finding(_MISSING, f"{reader.label} has no {path}", "leave it out", place, subject=path)
        elif found is Presence.UNLISTED:
            yield _untried(reader, place, path)


def _builtin(file: FileIndex, reader: Reader, place: Place, owner: str, path: str) -> Iterator[Finding]:
    found = presence(reader, path)
    if found is Presence.ABSENT:
        yield Finding(_MISSING, f"{reader.label} has no {path}", "use a function that it has", place)
    elif found is Presence.UNLISTED:
        yield _untried(reader, place, path)
    elif not has(reader, owner):
        message = f"{reader.label} has {path}, but not where this file looks for it"
        fix = "keep its name instead of the function"
        repair = functools.partial(file.checkpoint.replace, place.node, named(path))
        yield Finding(_MISSING, message, fix, place, repair=repair, explains=(owner,))


def _values(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    """Check the calls that work with every signature, but not with every value."""
    for place in file.calls.get("numpy.dtype", ()):
        if any(code in _LONG_DOUBLES for code in place.node.args[:1]):
            message = "a numpy long double has another format on each processor, and the file names none"
            yield uncertain(_OPAQUE, message, "save it as float64", place)
    for place in file.calls.get("torch.serialization._get_layout", ()):
        layout = next((arg for arg in place.node.args if isinstance(arg, str)), "")
        if not layout.startswith("torch.") or not has(reader, layout):
            message = f"{reader.label} has no layout {layout}"
            yield Finding(_MISSING, message, "leave it out", place, subject=layout)


def _to_pure_path(node: Call) -> None:
    """The pure class has the same text and compares equal. Only the file system's methods are gone."""
    if not node.func.name.startswith("Pure"):
        node.become(call(f"pathlib.Pure{node.func.name}", *node.args))
