"""Tells when a file needs none of the rules for its contents, so that they need not be imported.

This gives no verdict. It only recognises plain data and ordinary tensors that a build was measured to read,
and in any doubt all the rules run. A test runs them anyway on such files, and expects no finding.
"""

from __future__ import annotations

from xcompat.engine.file_index import FileIndex
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.formats.loaders import Loader
from xcompat.formats.model.dtypes import STORAGE_NAMES
from xcompat.formats.model.nodes import REDUCE, Call, Keyed, Storage, Tuple
from xcompat.formats.model.tensors import as_tensor
from xcompat.profiles.encodings import OK

_TENSOR, _ORDERED_DICT = "torch._utils._rebuild_tensor_v2", "collections.OrderedDict"
_FLOATS = ("float64", "float32", "float16", "bfloat16")
# Not uint8, which may hold the state of a random generator.
_DTYPES = (*_FLOATS, "int64", "int32", "int16", "int8", "bool")
_NAMES = {_TENSOR, _ORDERED_DICT, *(f"torch.{STORAGE_NAMES[dtype]}" for dtype in _DTYPES)}

KEY_WORDS = (
    *("module.", "_orig", "parametrizations.", "_proj_weight", "_packed_params", "min_val"),
    *("param_groups", "base_lrs", "num_bad_epochs", "_schedulers", "scaler"),
)
"""A rule has something to say about a dict that has one of these in a key, in any letter case."""


def are_plain_for(file: FileIndex, reader: Reader) -> bool:
    """Whether only the file's container and pickle protocol are left to be judged for this build."""
    return has_native_order(file, reader) and are_plain_but_for_order(file, reader)


def has_native_order(file: FileIndex, reader: Reader) -> bool:
    """Whether the file's byte order needs no thought. A zip from before torch 2.1 does not record it."""
    checkpoint = file.checkpoint
    is_native = checkpoint.byteorder_recorded and checkpoint.byteorder == reader.machine.byteorder
    return is_native or not checkpoint.format.has_members


def are_plain_but_for_order(file: FileIndex, reader: Reader) -> bool:
    """Whether only the container, the pickle protocol and the byte order are left to be judged."""
    if not file.derived(is_plain):
        return False
    try:
        return _was_measured_to_load(file, reader) and (not reader.is_restricted or _is_allowed(file, reader))
    except Unmeasured:
        return False


def is_plain(file: FileIndex) -> bool:
    """Whether it holds only plain data and ordinary tensors, under keys that concern no rule."""
    checkpoint = file.checkpoint
    if file.loader not in (Loader.PLAIN, Loader.TRUSTED) or not checkpoint.storages:
        return False
    if checkpoint.nested or checkpoint.strays or file.python2_strings or checkpoint.writer_byteorder == "big":
        return False
    if any(name.path not in _NAMES or name.spelled != name.path for name in checkpoint.globals):
        return False
    # A zip with no checksum for its tensors may be one that skip_data() left unfilled.
    is_unfilled = checkpoint.format.has_members and all(item.data.crc is None for item in checkpoint.storages)
    if is_unfilled and (checkpoint.name or checkpoint.checksummed):
        return False
    return (
        file.calls.keys() <= {_TENSOR, _ORDERED_DICT}
        and all(_is_bare(place.node) and not place.node.args for place in file.calls.get(_ORDERED_DICT, ()))
        and all(place.model or _is_ordinary_tensor(place.node) for place in file.calls.get(_TENSOR, ()))
        and all(_has_plain_keys(place.node) for place in file.mappings)
    )


def _is_bare(call: Call) -> bool:
    return call.kind == REDUCE and call.kwargs is None and not (call.spread or call.items or call.effects)


def _is_ordinary_tensor(call: Call) -> bool:
    tensor = as_tensor(call)
    if tensor is None or not _is_bare(call) or call.entries or call.states or len(call.args) != 6:
        return False
    storage, _, shape, strides, requires_grad, hooks = call.args
    return (
        (type(storage), type(shape), type(strides), type(hooks)) == (Storage, Tuple, Tuple, Call)
        and (requires_grad is False or (requires_grad is True and tensor.dtype in _FLOATS))
        and hooks.path == _ORDERED_DICT
        and not hooks.entries
        and bool(tensor.fits_storage)
    )


def _has_plain_keys(mapping: Keyed) -> bool:
    keys = mapping.keys()
    if not set(map(type, keys)) <= {str, int}:
        return False
    text = "".join([key for key in keys if type(key) is str]).lower()
    return not any(word in text for word in KEY_WORDS)


def _kinds_of_storage(file: FileIndex) -> set[tuple[str | None, str]]:
    kinds = {(storage.type, storage.device): storage for storage in file.checkpoint.storages}
    return {(storage.dtype, storage.device) for storage in kinds.values()}


def _was_measured_to_load(file: FileIndex, reader: Reader) -> bool:
    if reader.evidence.profile(reader.environment.name, "contradictions"):  # Failures that no rule explains.
        return False
    tables = reader.torch_census["tensors"].values()
    return "collections" in reader.python_census["names"] and all(
        reader.containers.reads_device_tag(device) and all(table[f"dtype {dtype}"] == OK for table in tables)
        for dtype, device in file.derived(_kinds_of_storage)
    )


def _is_allowed(file: FileIndex, reader: Reader) -> bool:
    loader, format = reader.torch_census["weights_only"], file.checkpoint.format
    return (
        (format.has_members or (format.is_legacy and loader["legacy"] == OK))
        and file.checkpoint.opcodes <= set(loader["opcodes"].split())
        and file.globals.keys() <= set(loader["globals"].split())
        and _ORDERED_DICT in loader["fillable"].split()
    )
