"""Finds tensors whose rebuild function is missing on the target, or takes other arguments there."""

from __future__ import annotations

import collections
import functools
from typing import Callable, Iterable, Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.model.dtypes import ITEM_SIZES, word_size
from xcompat.formats.model.nodes import Call, Dict, Storage
from xcompat.formats.model.tensors import as_tensor, tensors
from xcompat.formats.model.transcode import Recoded
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import named
from xcompat.profiles.encodings import OK
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common import tensor_encodings
from xcompat.rules.common.call_signatures import wrong_count
from xcompat.rules.common.edits import each
from xcompat.rules.common.name_lookup import allows, has
from xcompat.rules.common.tensor_encodings import FROM_TYPE, SPARSE, SPARSE_CSR, all_read, outcome, rebuilt_by
from xcompat.rules.objects.imports import is_importable
from xcompat.rules.tensors.devices import to_cpu

_CHANGED, _UNSUPPORTED = ReasonCode.CHANGED_ARGUMENTS, ReasonCode.UNSUPPORTED_TENSOR
_COMPLEX = ("complex64", "complex128")
# The dtypes in which applying each bit only flips sign bits. That is not true of integers.
_BIT_DTYPES = {"conj": _COMPLEX, "neg": (*_COMPLEX, "float16", "bfloat16", "float32", "float64")}
_FLIPPED = bytes(byte ^ 0x80 for byte in range(256))


def covers(file: FileIndex, reader: Reader) -> Iterable[str]:
    """Name the rebuild functions whose calls `detect` checks."""
    return file.derived(tensor_encodings.index_tensors).functions


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    index = file.derived(tensor_encodings.index_tensors)
    for encoding, places in index.places.items():
        if tensor_encodings.is_dtype(encoding) or _is_reported(file, reader, encoding):
            continue
        result = outcome(file, reader, encoding)
        if "attributes" in encoding and result == OK:
            # The trial used this build's name for the function. The file may use a name that it lacks.
            places = [place for place in places if not is_importable(file, reader, place.node.path)]
            result = "error" if places else OK
        if result is None:
            message = f"tensors of the form '{encoding}' were never tried on {reader.label}"
            yield uncertain(ReasonCode.UNMEASURED, message, VERIFY, places[0])
        elif result != OK:
            finding = _finding(file, reader, encoding, places)
            names = {place.node.path for place in places[:100]}
            if names & {SPARSE, SPARSE_CSR}:
                names.add(tensor_encodings.LAYOUT)
            yield finding._replace(place=places[0], places=len(places), explains=tuple(names))
    for path, places in index.unrecognised.items():
        message = f"{path} is called in a way that was never tried on {reader.label}"
        untried = uncertain(ReasonCode.OPAQUE_OBJECT, message, VERIFY, places[0], subject=f"{path}()")
        yield wrong_count(reader, path, places) or untried


def _is_reported(file: FileIndex, reader: Reader, encoding: str) -> bool:
    """Whether the encoding is a detail of another one that already fails."""
    if tensor_encodings.is_sparse_dtype(encoding):
        return outcome(file, reader, "sparse coo") != OK
    return encoding.startswith("state ") and outcome(file, reader, "subclass attributes_v2") != OK


def _finding(file: FileIndex, reader: Reader, encoding: str, places: list[Place]) -> Finding:
    words = encoding.split()
    if "attributes" in encoding:
        repair, loss = _attributes_repair(file, words[0], places)
        what = "a subclass of Tensor" if words[0] == "subclass" else f"the attributes of a {words[0]}"
        message = f"{reader.label} cannot restore {what} as this file records it"
        fix = "save a plain tensor, and the rest beside it"
        return Finding(ReasonCode.TENSOR_ATTRIBUTES, message, fix, repair=repair, loss=loss)
    if encoding == "state none":
        message = f"the tensor's state is None, where {reader.label} expects a dict"
        return Finding(_CHANGED, message, "save a plain tensor", repair=each(_give_state, places))
    if encoding == "metadata":
        message = f"the tensor is rebuilt with a metadata argument, which {reader.label} does not take"
        return Finding(_CHANGED, message, "save it again", repair=each(_drop_metadata, places))
    if words[0] == "metadata":
        message = f"the tensor has its {words[1]} bit set, which {reader.label} cannot restore"
        apply_bit, loss = _bit_repair(file, words[1], places)
        return Finding(_CHANGED, message, f"save tensor.resolve_{words[1]}()", repair=apply_bit, loss=loss)
    if words[0] == "sparse":
        return _sparse(file, reader, encoding, places)
    if encoding.endswith(" cpu"):
        message = f"{reader.label} lacks {places[0].node.path}, which puts a tensor on its device"
        return Finding(ReasonCode.DEVICE_TAG, message, "save tensor.cpu()", repair=each(to_cpu, places))
    is_per_channel = encoding.startswith("per_")
    what = "tensors quantized by channel in this way" if is_per_channel else f"'{encoding}' tensors"
    return Finding(_UNSUPPORTED, f"{reader.label} cannot rebuild {what}", "save a dense float tensor")


def _sparse(file: FileIndex, reader: Reader, encoding: str, places: list[Place]) -> Finding:
    layout = f"sparse {encoding.split()[1]}"
    fix = "save the indices and values as dense tensors, or tensor.to_dense()"
    if encoding == "sparse coo flagged" and outcome(file, reader, "sparse coo") == OK:
        message = f"the sparse tensor has a fourth field, is_coalesced, and {reader.label} unpacks three"
        return Finding(_CHANGED, message, fix, repair=each(_drop_coalesced, places))
    # An encoding that ends in `apart` uses `SPARSE_CSR`, a separate function for the compressed layouts.
    other, function = (layout, SPARSE) if encoding.endswith("apart") else (f"{layout} apart", SPARSE_CSR)
    if outcome(file, reader, other) == OK:
        message = f"{reader.label} rebuilds {layout} tensors with another function than this file names"
        repair = each(tensor_encodings.set_rebuild_function, places, function)
        return Finding(_CHANGED, message, fix, repair=repair if all_read(file, other) else None)
    return Finding(_UNSUPPORTED, f"{reader.label} cannot rebuild {layout} tensors", fix)


def _attributes_repair(file: FileIndex, kind: str, places: list[Place]) -> tuple[Callable[[], None], str]:
    """Return the repair and its loss. It uses a wrapper that all targets have, or else drops the wrapper."""
    states = [place.node.args[3] for place in places]
    is_bare = all(state is None or (type(state) is Dict and not state.entries) for state in states)
    if kind != "parameter" and all(state is None or type(state) is Dict for state in states):
        for path in FROM_TYPE:
            is_read = all_read(file, tensor_encodings.with_attributes(kind, path))
            if is_read and all(has(reader, path) and allows(reader, path) for reader in file.readers):
                return each(_change_wrapper, places, path), ""
    if kind == "subclass":
        return each(_unwrap, places), "a subclass of Tensor becomes a plain tensor"
    return each(_unwrap, places), "" if is_bare else f"the attributes of a {kind} are dropped"


def _change_wrapper(call: Call, path: str) -> None:
    if call.path in FROM_TYPE:
        call.func = named(path)
        _give_state(call)


def _give_state(call: Call) -> None:
    if call.path in FROM_TYPE and call.args[3] is None:
        call.args[3] = Dict()


def _unwrap(call: Call) -> None:
    if call.path in FROM_TYPE:
        call.func, call.args = rebuilt_by(call)
    elif call.path.endswith("_with_state"):
        call.func, call.args = named(tensor_encodings.PARAMETER), call.args[:3]


def _drop_metadata(call: Call) -> None:
    function, args = rebuilt_by(call)
    del args[6 if function.path == tensor_encodings.DENSE else 7 :]


def _drop_coalesced(call: Call) -> None:
    del rebuilt_by(call)[1][1].items[3:]


def _bit_repair(file: FileIndex, bit: str, places: list[Place]) -> tuple[Callable[[], None] | None, str]:
    """Return a repair that applies the conj or neg bit to the stored values, if possible, and its loss."""
    found = [as_tensor(place.node) for place in places]
    dense = [tensor for tensor in found if tensor and tensor.rebuild.path == tensor_encodings.DENSE]
    storages = [tensor.storage for tensor in dense if tensor.storage.dtype in _BIT_DTYPES.get(bit, ())]
    if len(storages) < len(places):
        return None, ""
    users = file.derived(_tensor_counts)
    is_shared = any(users[storage] > 1 for storage in storages)
    order = file.checkpoint.byteorder or file.byteorder or "little"
    loss = "it no longer shares memory with its base" if is_shared else ""
    return each(_apply_bit, places, bit, order), loss


def _tensor_counts(file: FileIndex) -> collections.Counter[Storage]:
    return collections.Counter(tensor.storage for tensor, _ in tensors(file.checkpoint))


def _apply_bit(call: Call, bit: str, order: str) -> None:
    tensor, args = as_tensor(call), rebuilt_by(call)[1]
    if tensor is None or len(args) < 7 or not args[6].get(bit):
        return
    # Make a new dict, since the pickle may share this one among tensors.
    args[6] = Dict(entry for entry in args[6].entries if entry[0] != bit)
    old = tensor.storage
    width = word_size(old.dtype)
    sign = 0 if order == "big" else width - 1
    # A conjugate changes only each second number, which is the imaginary part.
    first, step = (width + sign, 2 * width) if bit == "conj" else (sign, width)
    data = Recoded(old.data, functools.partial(_flipped, first, step), ITEM_SIZES[old.dtype or ""])
    args[0], args[1] = Storage(f"{old.key}-{id(call)}", old.type, old.device, old.numel, data), tensor.offset


def _flipped(first: int, step: int, data: bytes) -> bytes:
    result = bytearray(data)
    result[first::step] = data[first::step].translate(_FLIPPED)
    return bytes(result)
