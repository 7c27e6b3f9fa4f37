"""Finds names through which loading a file may act on the machine. `provides` never makes them `ok`.

A name counts wherever it appears, because a pickle can hand a function to something else that calls it.
"""

from __future__ import annotations

import re
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.formats.model.nodes import Call, Global
from xcompat.formats.model.traversal import Place, walk
from xcompat.reason_codes import ReasonCode
from xcompat.rules.objects import dill_functions
from xcompat.rules.objects.standard_library import is_acting_module, is_harmless, is_standard

GETATTR = "builtins.getattr"
_FIX = "do not load this file unless you trust its source, or save plain data in its place"
_CLASS_NAME = re.compile(r"_*[A-Z]\w*")
# dill's other helpers wrap `open`, `eval`, `getattr` and `pickle.loads`.
_DILL_HARMLESS = re.compile(r"_dill|_create_(?!filehandle)\w+|_load_type|_import_module|_setattr|[A-Z]\w+")
# A function that dill stored names these for its globals and its closure.
_WITH_STORED_FUNCTIONS = ("builtins.__main__", "builtins.setattr")
# These import the module that their first argument names.
_IMPORTERS = ("._ufunc_reconstruct", f"{dill_functions.MODULE}._import_module")


def findings(file: FileIndex) -> list[Finding]:
    """Report everything in the pickle that may act on the machine that loads it."""
    found = [
        _finding(f"it {'calls' if path in file.calls else 'names'} {path}", file.calls.get(path) or places)
        for path, places in file.globals.items()
        if any(may_act(file, place.node) for place in places)
    ]
    return [*found, *_imports(file), *_getattr_as_a_value(file)]


def may_act(file: FileIndex, name: Global) -> bool:
    """Whether calling `name` could do more than build a value, such as open a file or run a command."""
    if name.path == GETATTR:
        return False  # `calls` checks each use of it.
    if name.path in _WITH_STORED_FUNCTIONS:
        return f"{dill_functions.MODULE}._create_function" not in file.calls
    if is_standard(name.module):
        return not is_harmless(name.module, name.name)
    if name.module.partition(".")[0] == "dill":
        return not _DILL_HARMLESS.fullmatch(name.name)
    # Python pickles a dotted name only for a member of a class. Any other can lead into an imported module.
    *owners, last = name.name.split(".")
    return bool(owners) and (is_special(last) or not all(map(is_class_name, owners)))


def is_class_name(name: str) -> bool:
    return _CLASS_NAME.fullmatch(name) is not None


def is_special(attribute: str) -> bool:
    """Attributes such as `__globals__` and `__subclasses__` lead from any object to the whole interpreter."""
    return attribute.startswith("__") and attribute.endswith("__")


def _imports(file: FileIndex) -> Iterator[Finding]:
    for path, places in file.calls.items():
        for place in places if path.endswith(_IMPORTERS) else ():
            module, name = (*place.node.args, "", "")[:2]
            if place.node.spread or not isinstance(module, str) or not isinstance(name, str):
                yield _finding(f"{path} imports a computed name", [place])
            elif may_act(file, Global(module, name)) if name else is_acting_module(module):
                yield _finding(f"it imports {module[:200]} through {path}", [place])


def _getattr_as_a_value(file: FileIndex) -> Iterator[Finding]:
    names = {place.node for place in file.globals.get(GETATTR, ())}
    for node, place in walk(file.checkpoint) if names else ():
        held = node.children()[type(node) is Call :]
        if any(type(value) is Global and value in names for value in held):
            yield _finding(f"it passes on {GETATTR}", [place])
            return


def _finding(what: str, places: list[Place]) -> Finding:
    message = f"{what}, which may act on the machine that loads the file"
    return Finding(ReasonCode.RUNS_CODE, message, _FIX, places[0], Severity.UNKNOWN, places=len(places))
