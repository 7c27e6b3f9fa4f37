"""Finds tensors that reach outside their storage, and other values that no torch writes."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, Severity, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Call, Collection, Dict, List, Set, Storage, Tuple, Value
from xcompat.formats.model.tensors import Tensor, as_tensor, integers
from xcompat.formats.model.traversal import Place
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.tensor_encodings import DENSE, PARAMETER, makes_tensor
from xcompat.rules.tensors.arguments import flaws, takes_gradients

_ORDERED_DICT = "collections.OrderedDict"
_CONSTRUCTORS = (_ORDERED_DICT, "torch.Size", "torch.device", "builtins.set", "builtins.frozenset")


def detect(file: FileIndex, reader: Reader) -> list[Finding]:
    return file.derived(_malformed)


def _malformed(file: FileIndex) -> list[Finding]:
    found = list(_unhashable_keys(file))
    for path, places in file.calls.items():
        if makes_tensor(path):
            for alike in file.distinct_calls(path):
                found += (item._replace(places=len(alike)) for item in of_tensor(alike[0], path))
        elif path in _CONSTRUCTORS:
            message = f"{path} is given values of another kind"
            filled = (place for place in places if place.node.args or place.node.items or place.node.entries)
            found += (_finding(one, message, Severity.UNKNOWN) for one in filled if not _is_usual(one.node))
    return found


def of_tensor(place: Place, path: str) -> list[Finding]:
    """Check one call of the rebuild function `path`."""
    call, args = place.node, place.node.args
    # A file can hold 100,000 parameters and plain tensors, so the usual ones skip the slower checks.
    if path == PARAMETER and len(args) == 3 and type(args[1]) is bool and _is_floating(args[0]):
        return []
    tensor = as_tensor(call)
    fits = tensor is None or tensor.fits_storage
    if tensor is not None and fits is False:
        # A reader refuses such a tensor, or grows the storage with garbage.
        held = tensor.storage.nbytes or tensor.storage.data.size
        message = f"the tensor's shape, strides and offset do not fit its storage of {held:,} bytes"
        fix = "get a fresh copy; if a sharded model's storage was freed, gather it before saving"
        return [Finding(ReasonCode.CORRUPT, message, fix, place, subject="bounds")]
    found = [_unknown_size(tensor, place)] if tensor is not None and fits is None else []
    is_plain = path == DENSE and tensor is not None and len(args) == 6
    if is_plain and (args[4] is False or (args[4] is True and _is_floating(call))):
        return found
    return found + [_finding(place, what, severity) for what, severity in flaws(call) if severity]


def _unknown_size(tensor: Tensor, place: Place) -> Finding:
    # The subject is the dotted name, so that this is not shown if the target lacks that name anyway.
    name = f"torch.{tensor.dtype}" if tensor.storage.dtype else tensor.storage.type.path
    message = f"xcompat does not know the item size of {name}, so the tensor may not fit its storage"
    return uncertain(ReasonCode.UNMEASURED, message, VERIFY, place, subject=name)


def _finding(place: Place, what: str, severity: Severity) -> Finding:
    if severity is Severity.FAILS:
        return Finding(ReasonCode.CORRUPT, what, "get a fresh copy, or save it again with torch", place)
    return uncertain(ReasonCode.OPAQUE_OBJECT, f"{what}, and torch may refuse that", VERIFY, place)


def _is_floating(value: object) -> bool:
    storage = value.args[0] if type(value) is Call and value.args else None
    return type(storage) is Storage and takes_gradients(storage.dtype)


def _is_usual(call: Call) -> bool:
    """Whether a call of one of `_CONSTRUCTORS` has the form in which Python and torch pickle it."""
    path, args = call.path, call.args
    if call.spread or call.items or (call.entries and path != _ORDERED_DICT):
        return False
    if path == "torch.Size":
        return not args or integers(call) is not None
    if path == "torch.device":
        return bool(args) and isinstance(args[0], str) and [type(arg) for arg in args[1:]] in ([], [int])
    if path == _ORDERED_DICT:
        return not args or (len(args) == 1 and _holds_pairs(args[0]))
    return not args or (len(args) == 1 and isinstance(args[0], Collection))


def _holds_pairs(value: Value) -> bool:
    if isinstance(value, Collection):
        return all(isinstance(pair, Collection) and len(pair.items) == 2 for pair in value.items)
    return type(value) is Dict


def _unhashable_keys(file: FileIndex) -> Iterator[Finding]:
    seen: set[Tuple] = set()
    for place in file.mappings:
        if type(place.node) is Dict or place.node.path == _ORDERED_DICT:
            keys = [key for key, _ in place.node.entries if type(key) is not str]
            for key in keys:
                if type(key) is Tuple and key not in seen:
                    seen.add(key)
                    keys += key.items
                elif type(key) in (List, Dict, Set) or (type(key) is Call and key.path == _ORDERED_DICT):
                    yield _finding(place, "a dict has a list, set or dict as a key", Severity.FAILS)
                    return
