"""Finds tensors whose values are read before torch has loaded them.

A legacy file's storages are filled after its pickle has run, so code that reads a tensor during the
pickle sees uninitialised memory. This does not happen in a zip, or to a storage that is inside the pickle.
"""

from __future__ import annotations

import struct
from typing import Iterator

from xcompat.advice.remedies import AS_ZIP, USE_SAVE
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity, condition
from xcompat.engine.readers import Reader
from xcompat.formats.containers.legacy.format import embed
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import NEW, Call, Collection, List, Storage, StorageView, Tuple, Value
from xcompat.formats.model.tensors import as_tensor
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import attributes
from xcompat.profiles.encodings import OK
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common import tensor_encodings
from xcompat.rules.common.edits import each
from xcompat.rules.common.name_lookup import defined_as, library_of
from xcompat.rules.common.tensor_encodings import (
    all_read,
    all_read_zip,
    encodings_in,
    is_dtype,
    is_sparse_dtype,
    outcome,
)
from xcompat.rules.tensors.devices import copied_to_devices

# A storage within the pickle is held in memory whole, several times over.
_MOST_INLINE_BYTES = 64 << 20
_MOST_NODES = 10_000
_CODES = {"float64": "d", "float32": "f", "int64": "q"}
# These only keep their arguments, and never read them.
_HOLDERS = ("builtins.", "collections.", "functools.partial", "dill.")


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if not file.checkpoint.format.is_legacy or not file.checkpoint.storages:
        return
    if not reader.containers.reads("legacy", wide_values=True):
        return
    if any(file.is_provided(path) and places[0].node.states for path, places in file.calls.items()):
        yield condition("no __setstate__ of yours reads a tensor's values while the file loads")
    yield from unfilled_reads(file, reader)


def unfilled_reads(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    """Yield what `reader` would read too early if the file were in the legacy container."""
    census = reader.torch_census
    for encoding, places in encodings_in(file).items():
        if is_dtype(encoding) or is_sparse_dtype(encoding) or outcome(file, reader, encoding) != OK:
            continue
        if census["tensors"]["legacy"][encoding] != OK:
            what = "a sparse tensor" if encoding.startswith("sparse") else "this tensor"
            yield from _findings(file, places, f"{reader.label} reads the parts of {what}", encoding)
    yield from _findings(file, copied_to_devices(file, reader), "this tensor's values go to its device")
    for path, places in file.derived(_handed_tensors).items():
        result = census["unfilled"].get(defined_as(reader, path)) if library_of(path) == "torch" else None
        if result is None:
            for found in _findings(file, places, f"{path} is handed tensors, and may read them"):
                yield found._replace(severity=Severity.UNKNOWN)
        elif result != OK:
            yield from _findings(file, places, f"{path} reads its tensors")


def _findings(file: FileIndex, places: list[Place], cause: str, encoding: str = "") -> Iterator[Finding]:
    unfilled = {place: _storages(place.node) for place in places}
    places = [place for place in places if unfilled[place]]
    if not places:
        return
    size = sum(storage.data.size for storage in set().union(*unfilled.values()))
    has_scales = encoding.startswith("per_channel") and "float " not in encoding
    repair = None
    if has_scales and all_read(file, f"{encoding.split()[0]} lists"):
        repair = each(_list_channels, places)
    elif not all_read_zip(file) and size <= _MOST_INLINE_BYTES:
        repair = each(_inline, places, file.checkpoint)
    if all_read_zip(file):
        fix = f"{AS_ZIP}, or save a state_dict"
    else:
        fix = USE_SAVE if repair else "save dense float tensors"
    yield Finding(
        ReasonCode.READ_BEFORE_FILL,
        f"{cause} before a legacy file has filled them, so the result depends on uninitialised memory",
        fix,
        places[0],
        repair=repair,
        places=len(places),
        by_layout=repair is None and all_read_zip(file),
    )


def _handed_tensors(file: FileIndex) -> dict[str, list[Place]]:
    """Find the calls that get tensors as arguments, or in a state that only a `__setstate__` can take."""
    found = {}
    rebuilders = file.derived(tensor_encodings.index_tensors).functions
    for path, places in file.calls.items():
        if path not in rebuilders and not path.startswith(_HOLDERS):
            # A user's class that gets tensors in `__new__` is a named tuple, which does not read them.
            is_own = library_of(path) == "python"
            handed = [place for place in places if _storages(place.node, skip_new=is_own)]
            if handed and path:
                found[path] = handed
    return found


def _storages(start: Call, skip_new: bool = False) -> list[Storage]:
    """Find the unfilled storages of the tensors that `start` is given."""
    given = [] if start.path.startswith("copyreg.") or (skip_new and start.kind == NEW) else start.args
    pending: list[Value] = [*given, *(start.states if attributes(start) is None else ())]
    found = []
    for _ in range(_MOST_NODES):
        if not pending:
            break
        value = pending.pop()
        if type(value) in (Storage, StorageView):
            found.append(value.base if type(value) is StorageView else value)
        elif isinstance(value, Collection):
            pending += value.items
        elif type(value) is Call and tensor_encodings.makes_tensor(value.path):
            pending += value.args
    return found


def _inline(node: Call, checkpoint: Checkpoint) -> None:
    for storage in _storages(node):
        embed(checkpoint, storage)


def _list_channels(node: Call) -> None:
    """Store the scales and zero points as lists, as early versions of torch did."""
    args = tensor_encodings.rebuilt_by(node)[1]
    scheme, scales, points, axis = args[4].items
    args[4] = Tuple([scheme, _as_list(scales), _as_list(points), axis])


def _as_list(value: Value) -> Value:
    tensor = as_tensor(value)
    if tensor is None or tensor.dtype not in _CODES or (tensor.numel > 1 and tensor.strides != (1,)):
        return value
    code = _CODES[tensor.dtype]
    width = struct.calcsize(code)
    data = tensor.storage.data.read(tensor.offset * width, tensor.numel * width)
    return List(list(struct.unpack(f"<{len(data) // width}{code}", data)))
