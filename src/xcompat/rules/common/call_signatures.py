"""Compares the signature of a pickled call with the signatures that the census tried."""

from __future__ import annotations

import re

from xcompat.engine.findings import Finding
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Call, Dict, Global, List, Py2Str, Tuple, Value
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import as_bytes, as_mapping, large_bytes
from xcompat.profiles.encodings import ARGUMENT_KINDS, GLOBAL_KIND, OBJECT_KIND
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.edits import is_call
from xcompat.rules.common.name_lookup import defined_as, library_of

_PYTHON_TYPES: dict[type, type] = {Tuple: tuple, List: list, Dict: dict, Py2Str: str}
# Every Module has these attributes. The rules in `state` check them, so signatures leave them out.
_MODULE_KEY = re.compile(
    r"_\w*hook\w*|_(modules|parameters|buffers|non_persistent_buffers_set|backend)|training"
)


def tried(reader: Reader, path: str) -> dict[str, str]:
    """Return the outcome of each signature with which `path` was called on this build."""
    signatures = reader.census(library_of(path))["shapes"]
    found = {**signatures.get(defined_as(reader, path), {}), **signatures.get(path, {})}
    return {_without_module_keys(signature): outcome for signature, outcome in found.items()}


def signature_of(call: Call) -> str:
    """Spell a call's signature in the way that `profiles.encodings.call_signature` does."""
    args, state = call.args, call.state
    if call.path == "torch.ScriptObject" and type(state) is Tuple and state.items:
        return str(state.items[-1])
    if call.path == "copyreg._reconstructor":
        args = [] if args[2:] == [None] else [call]
    is_unusual = call.spread or call.kwargs is not None or len(call.states) > 1
    kinds = ("?" if is_unusual else "") + "".join(map(_kind, args))
    mapping = as_mapping(state)
    if state is None:
        return kinds
    if mapping is not None and all(isinstance(key, str) for key, _ in mapping.entries):
        return _without_module_keys(kinds + "{" + ",".join(sorted(mapping.keys())) + "}")
    return f"{kinds}({len(state.items)})" if type(state) is Tuple else f"{kinds}[{_kind(state)}]"


def wrong_count(reader: Reader, path: str, places: list[Place]) -> Finding | None:
    """Report the first call that gives the function `path` too many or too few arguments."""
    fewest, most = reader.census(library_of(path))["arities"].get(path, (0, 1 << 63))
    for place in places:
        count = len(place.node.args)
        if not place.node.spread and not fewest <= count <= most:
            message = f"{path} is given {count} arguments, and the target's takes {fewest} to {most}"
            fix = "save it again with the version that the target has"
            return Finding(ReasonCode.CHANGED_ARGUMENTS, message, fix, place, subject=f"{path}()")
    return None


def _kind(value: Value) -> str:
    if large_bytes(value) or as_bytes(value) is not None or is_call(value, "bytearray"):
        return ARGUMENT_KINDS[bytes]
    kind = _PYTHON_TYPES.get(type(value), type(value))
    return GLOBAL_KIND if kind is Global else ARGUMENT_KINDS.get(kind, OBJECT_KIND)


def _without_module_keys(signature: str) -> str:
    kinds, _, listed = signature.partition("{")
    keys = listed[:-1].split(",")
    if "_modules" not in keys:
        return signature
    return kinds + "{" + ",".join(key for key in keys if not _MODULE_KEY.fullmatch(key)) + "}"
