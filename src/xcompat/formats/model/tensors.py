"""Finds tensors in the graph, by the calls that rebuild them."""

from __future__ import annotations

from typing import Iterator, NamedTuple, Sequence

from xcompat.formats.io.blobs import Blob
from xcompat.formats.model import nodes
from xcompat.formats.model.checkpoint import Checkpoint, Nested
from xcompat.formats.model.dtensors import as_dtensor
from xcompat.formats.model.dtypes import ITEM_SIZES, STORAGE_NAMES
from xcompat.formats.model.nodes import Call, Global, Storage, StorageView, Tuple, Value
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.model.values import call, entries_of_state
from xcompat.formats.model.values import integers as integers

# Each takes (storage, offset, shape, strides, ...).
_DENSE = ("_rebuild_tensor_v2", "_rebuild_tensor_v3", "_rebuild_tensor", "_rebuild_qtensor")
# Each takes a tensor first.
_WRAPPERS = (
    "torch._utils._rebuild_parameter",
    "torch._utils._rebuild_parameter_with_state",
    "torch._utils._rebuild_device_tensor_from_cpu_tensor",
    "torch.nn.parameter.Parameter",
)
# Each takes (function, class, the function's arguments, state).
_SUBCLASSES = ("_rebuild_from_type", "_rebuild_from_type_v2")
FROM_ARRAY = ("torch._utils._rebuild_device_tensor_from_numpy", "torch._utils._rebuild_xla_tensor")
"""Each takes (numpy array, dtype, device, requires_grad)."""
_MOST_WRAPPERS = 8
# Several items of these dtypes share a byte.
PACKED = ("quint4x2", "quint2x4")


class Tensor(NamedTuple):
    """A read-only description of a strided tensor. To change the tensor, edit `call`."""

    call: Call
    rebuild: Global
    """The function that makes the tensor. For a subclass, it and `args` lie among the call's arguments."""
    args: list[Value]
    storage: Storage
    dtype: str | None
    offset: int
    """Counted in items, like the strides."""
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @property
    def device(self) -> str:
        return self.storage.device

    @property
    def numel(self) -> int:
        count = 1
        for length in self.shape:
            count = min(count * length, 1 << 64)
        return count

    @property
    def item_size(self) -> int | None:
        """The bytes in one item, or None if xcompat does not know the dtype."""
        return ITEM_SIZES.get(self.dtype or "")

    @property
    def nbytes(self) -> int | None:
        size = self.item_size
        return size and size * self.numel

    @property
    def fits_storage(self) -> bool | None:
        """Whether every item lies within the storage, or None if the size of an item is unknown."""
        if len(self.shape) != len(self.strides) or min((self.offset, *self.shape, *self.strides)) < 0:
            return False
        size, held = self.item_size, self.storage.nbytes
        if size is None or held is None:
            return None
        if self.dtype in PACKED or 0 in self.shape:
            return True
        last = self.offset
        for length, step in zip(self.shape, self.strides):
            last += (length - 1) * step
        return (last + 1) * size <= held


def as_tensor(value: Value, unwrap: bool = False) -> Tensor | None:
    """Return the tensor that `value` rebuilds from a storage. `unwrap` also looks inside a `Parameter`."""
    if unwrap:
        for _ in range(_MOST_WRAPPERS):
            if not (type(value) is Call and value.args and value.path in _WRAPPERS):
                break
            value = value.args[0]
    if type(value) is not Call or type(value.func) is not Global:
        return None
    func, args = value.func, value.args
    if func.name in _SUBCLASSES and len(args) == 4 and type(args[0]) is Global and type(args[2]) is Tuple:
        func, args = args[0], args[2].items
    if func.name not in _DENSE or func.module != "torch._utils" or len(args) < 4:
        return None
    storage, offset, shape, strides = args[0], args[1], integers(args[2]), integers(args[3])
    if type(offset) is not int or shape is None or strides is None:
        return None
    if type(storage) is StorageView:
        offset += storage.offset
        storage = storage.base
    elif type(storage) is Call:
        storage = embedded_storage(storage)
    if type(storage) is not Storage:
        return None
    names_dtype = func.name == "_rebuild_tensor_v3" and len(args) > 6 and type(args[6]) is Global
    dtype = args[6].name if names_dtype else storage.dtype
    return Tensor(value, func, args, storage, dtype, offset, shape, strides)


def is_tensor(value: Value) -> bool:
    """Whether `value` is a tensor of any kind: strided, sparse, quantized, a parameter or a subclass."""
    path = value.path if type(value) is Call else ""
    return path in _WRAPPERS or (path.startswith("torch.") and "._rebuild_" in path)


def unwrapped(value: Value) -> Value:
    """Return the plain tensor inside a parameter, a subclass, or a `DTensor` of which this rank has all.

    Any other value is returned as it is.
    """
    for _ in range(_MOST_WRAPPERS):
        inner = inside(value)
        if inner is None:
            break
        value = inner
    return value


def is_wrapper_subclass(value: Value) -> bool:
    """Whether `value` is a tensor with no storage, whose class computes its values from its attributes."""
    if not _is_subclass(value) or type(value.args[0]) is not Global:
        return False
    return value.args[0].name == "_rebuild_wrapper_subclass"


def tensor_state(value: Value) -> Value:
    """Return the state that a subclass or a parameter is given, which is usually a dict of attributes."""
    has_state = _is_subclass(value) or (is_tensor(value) and value.path.endswith("_parameter_with_state"))
    return value.args[3] if has_state and len(value.args) == 4 else None


def tensor_attributes(value: Value) -> dict[str, Value]:
    """Return the attributes of a tensor, except those that torch uses to describe it."""
    held = entries_of_state(tensor_state(value))
    own = ("_is_param", "_local_tensor", "_spec") if as_dtensor(value) else ("_is_param",)
    return {name: item for name, item in held.items() if name not in own}


def _is_subclass(value: Value) -> bool:
    is_named = is_tensor(value) and value.func.name in _SUBCLASSES
    return is_named and len(value.args) == 4 and type(value.args[2]) is Tuple


def inside(value: Value) -> Value:
    """Take one step of `unwrapped`, or return None if `value` wraps no tensor."""
    if not is_tensor(value):
        return None
    if value.path in _WRAPPERS:
        # Before torch 0.4, a parameter could get its tensor as the first item of its state.
        return next(iter(value.args or getattr(value.state, "items", ())), None)
    if is_wrapper_subclass(value):
        spread = as_dtensor(value)
        is_whole = spread and spread.only_splits and _shape(spread.local) == spread.shape
        return spread.local if spread and is_whole else None
    inner = Call(value.args[0], list(value.args[2].items)) if _is_subclass(value) else None
    return inner if is_tensor(inner) else None


def _shape(value: Value) -> tuple[int, ...] | None:
    if is_wrapper_subclass(value):
        return integers(value.args[2].items[2]) if len(value.args[2].items) > 2 else None
    tensor = as_tensor(value, unwrap=True)
    return tensor.shape if tensor else None


def make_tensor(
    dtype: str, shape: Sequence[int], data: Blob, strides: Sequence[int] | None = None, offset: int = 0
) -> Call:
    """Make the call with which torch.save stores a tensor on these bytes. By default it is contiguous."""
    if strides is None:
        strides = [1] * len(shape)
        for index in reversed(range(len(shape) - 1)):
            strides[index] = strides[index + 1] * max(shape[index + 1], 1)
    is_typed = dtype in STORAGE_NAMES
    kind = Global("torch", STORAGE_NAMES[dtype]) if is_typed else Global("torch.storage", "UntypedStorage")
    storage = Storage("", kind, "cpu", data.size // (ITEM_SIZES[dtype] if is_typed else 1), data)
    args = (storage, offset, Tuple(list(shape)), Tuple(list(strides)), False, call("collections.OrderedDict"))
    if is_typed:
        return call("torch._utils._rebuild_tensor_v2", *args)
    return call("torch._utils._rebuild_tensor_v3", *args, Global("torch", dtype))


def embedded_storage(value: Value) -> Storage | None:
    """Return the storage that `value` loads from bytes inside the pickle, or None for any other value."""
    is_loader = type(value) is Call and value.path == nodes.LOAD_FROM_BYTES and len(value.args) == 1
    root = value.args[0].checkpoint.root if is_loader and type(value.args[0]) is Nested else None
    return root if type(root) is Storage else None


def tensors(start: Checkpoint | Value) -> Iterator[tuple[Tensor, Place]]:
    """Yield each strided tensor once, including those inside parameters and sparse tensors."""
    for node, place in walk(start):
        tensor = as_tensor(node) if type(node) is Call else None
        if tensor is not None:
            yield tensor, place
