"""Reads the arrays and scalars of numpy, and Python's own arrays, from their pickles. numpy is not needed."""

from __future__ import annotations

import array
import contextlib
import functools
import operator
import struct
from typing import Iterator, NamedTuple

from xcompat.formats.io.blobs import Blob, Memory, checked_chunks, in_chunks
from xcompat.formats.model.dtypes import ITEM_SIZES, word_size
from xcompat.formats.model.nodes import Call, Global, List, Py2Str, Value
from xcompat.formats.model.tensors import FROM_ARRAY, make_tensor, unwrapped
from xcompat.formats.model.transcode import swap_bytes
from xcompat.formats.model.values import as_blob, call, integers

UNUSUAL = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, struct.error)
"""What the functions here raise for an object that is not pickled in the way that its class pickles it."""
MOST_LISTED = 1 << 20
"""The most items that an array may have to become a list."""

# For each numpy type code: the struct code of one item, and torch's dtype.
_NUMBERS = {
    "f2": ("e", "float16"),
    "f4": ("f", "float32"),
    "f8": ("d", "float64"),
    "c8": ("ff", "complex64"),
    "c16": ("dd", "complex128"),
    "b1": ("?", "bool"),
    "i1": ("b", "int8"),
    "i2": ("h", "int16"),
    "i4": ("i", "int32"),
    "i8": ("q", "int64"),
    "u1": ("B", "uint8"),
    "u2": ("H", "uint16"),
    "u4": ("I", "uint32"),
    "u8": ("Q", "uint64"),
}
_NUMPY_MAKERS = ("_reconstruct", "_frombuffer", "_mareconstruct")
_PYTHON_MAKERS = ("array.array", "array._array_reconstructor")
# The `array` module numbers its machine formats in this order.
_MACHINE_FORMATS = (
    "<u1",
    "<i1",
    *(o + c for c in ["u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"] for o in "<>"),
)


class Array(NamedTuple):
    """An array as its pickle describes it."""

    code: str
    """numpy's type code, such as `f4`, `U3` or `O8`."""
    order: str
    """`<` or `>`."""
    shape: tuple[int, ...]
    is_fortran: bool
    data: Value
    """The node with its bytes, or the list of its objects."""

    @property
    def dtype(self) -> str | None:
        """torch's name for the type of its items, if torch has that type."""
        return _NUMBERS[self.code][1] if self.code in _NUMBERS else None

    @property
    def numel(self) -> int:
        return functools.reduce(operator.mul, self.shape, 1)

    @property
    def strides(self) -> list[int]:
        """Counted in items."""
        steps, count = [], 1
        for length in self.shape if self.is_fortran else reversed(self.shape):
            steps.append(count)
            count *= max(length, 1)
        return steps if self.is_fortran else steps[::-1]

    def as_tensor(self, byteorder: str | None) -> Call:
        """Make a tensor on the array's bytes, for a file whose storages have this byte order."""
        dtype, blob = _NUMBERS[self.code][1], _bytes(self.data)
        if self.numel * ITEM_SIZES[dtype] != blob.size or max(self.strides, default=0) >= 1 << 63:
            raise ValueError
        tensor = make_tensor(dtype, self.shape, blob, self.strides)
        if (self.order == ">") != (byteorder == "big"):
            swap_bytes(tensor.args[0], word_size(dtype))
        return tensor

    def as_lists(self) -> Value:
        """Make nested lists of the items, as `tolist` does."""
        if functools.reduce(operator.mul, (max(length, 1) for length in self.shape), 1) > MOST_LISTED:
            raise ValueError
        if self.code.startswith("O"):
            items = list(self.data.items)  # numpy lists objects in row-major order, whatever their layout is.
        else:
            stored = _items(self.code, self.order, _bytes(self.data), self.numel)
            positions = [0]
            for length, step in zip(self.shape, self.strides):
                positions = [start + index * step for start in positions for index in range(length)]
            items = [stored[position] for position in positions]
        if len(items) != self.numel:
            raise ValueError
        for depth, length in reversed(list(enumerate(self.shape))):
            count = functools.reduce(operator.mul, self.shape[:depth], 1)
            items = [List(items[row * length : (row + 1) * length]) for row in range(count)]
        return items[0]


def is_array(value: Value) -> bool:
    """Whether `value` is an array of any dtype and class, even one that `read_array` cannot read."""
    if type(value) is not Call or type(value.func) is not Global:
        return False
    is_numpy = value.func.name in _NUMPY_MAKERS and value.func.module.startswith("numpy.")
    return is_numpy or value.path in _PYTHON_MAKERS


def read_array(node: Call) -> Array:
    """Describe an array. A masked one is read as its data, which `read_mask` completes."""
    if node.path == "array.array":
        numbers = array.array(node.args[0], node.args[1].items if node.args[1:] else ())
        kind = "f" if numbers.typecode in "fd" else "i" if numbers.typecode.islower() else "u"
        code = f"{kind}{numbers.itemsize}"
        data = struct.pack(f"<{len(numbers)}{_NUMBERS[code][0]}", *numbers)
        return Array(code, "<", (len(numbers),), False, data)
    if node.path in _PYTHON_MAKERS:
        form, data = _MACHINE_FORMATS[node.args[2]], node.args[3]
        return Array(form[1:], form[0], (_bytes(data).size // int(form[2:]),), False, data)
    if node.func.name == "_frombuffer":
        data, dtype, shape, layout = node.args
        is_fortran = {"C": False, "F": True}[layout]
    else:
        _, shape, dtype, is_fortran, data = node.state.items[:5]
        if len(node.state.items) != (7 if is_masked(node) else 5):
            raise ValueError
    lengths = integers(shape)
    if lengths is None or min(lengths, default=0) < 0:
        raise ValueError
    return Array(*_dtype(dtype), lengths, bool(is_fortran), data)


def is_masked(node: Call) -> bool:
    return node.path.endswith("._mareconstruct")


def read_mask(node: Call) -> Array:
    """Describe the mask of a masked array."""
    return read_array(node)._replace(code="b1", data=node.state.items[5])


def read_scalar(node: Call) -> Value:
    """Return the Python value of a numpy scalar."""
    return _items(*_dtype(node.args[0]), _bytes(node.args[1]), 1)[0]


def tensor_from_array(node: Call, byteorder: str | None) -> Call:
    """Turn a tensor that torch_xla saved as a numpy array into an ordinary tensor on the CPU."""
    data, dtype, _, requires_grad = node.args
    if node.path not in FROM_ARRAY or not is_array(data):
        raise ValueError
    found = read_array(data)
    tensor = found.as_tensor(byteorder)
    if (found.dtype, dtype.name) == ("float32", "bfloat16"):  # numpy has no bfloat16.
        halves = _UpperHalves(tensor.args[0].data, byteorder)
        tensor = make_tensor("bfloat16", found.shape, halves, found.strides)
    elif found.dtype != dtype.name:
        raise ValueError
    tensor.args[4] = requires_grad
    return tensor


def plain_tensor(value: Value, byteorder: str | None) -> Value:
    """Return `unwrapped(value)`, as an ordinary tensor if torch_xla saved it as an array."""
    value = unwrapped(value)
    if type(value) is Call and value.path in FROM_ARRAY:
        with contextlib.suppress(*UNUSUAL):
            return tensor_from_array(value, byteorder)
    return value


class _UpperHalves(Blob):
    """The bfloat16 values that were widened to these float32 values."""

    def __init__(self, base: Blob, byteorder: str | None) -> None:
        super().__init__(base.size // 2)
        self._base, self._first = base, 0 if byteorder == "big" else 1

    def chunks(self) -> Iterator[bytes]:
        return in_chunks(self._halved(bytes(chunk)) for chunk in checked_chunks(self._base))

    def _read(self, start: int, length: int) -> bytes:
        wide = self._base.read(start // 2 * 4, (length + 2) // 2 * 4)
        return self._halved(wide)[start % 2 :][:length]

    def _halved(self, wide: bytes) -> bytes:
        return array.array("H", wide)[self._first :: 2].tobytes()


def _items(code: str, order: str, blob: Blob, count: int) -> list[Value]:
    """Decode `count` numbers, strings or byte strings."""
    if code[0] in "US":
        width = int(code[1:]) * (4 if code[0] == "U" else 1)
    else:
        width = struct.calcsize(order + _NUMBERS[code][0])
    if count * width != blob.size:
        raise ValueError
    data = blob.read()
    if code[0] in "US":
        texts = [data[number * width : (number + 1) * width] for number in range(count)]
        encoding = "utf-32-be" if order == ">" else "utf-32-le"
        return [
            text.decode(encoding).rstrip("\0") if code[0] == "U" else text.rstrip(b"\0") for text in texts
        ]
    rows = struct.iter_unpack(order + _NUMBERS[code][0], data)
    return [call("builtins.complex", *row) if code[0] == "c" else row[0] for row in rows]


def _dtype(node: Call) -> tuple[str, str]:
    return "".join([node.args[0]]), ">" if node.state.items[1] == ">" else "<"


def _bytes(value: Value) -> Blob:
    if type(value) is Call and value.path == "builtins.bytearray":
        value = value.args[0] if value.args else b""
    if isinstance(value, (bytearray, Py2Str)):
        return Memory(bytes(value) if isinstance(value, bytearray) else value.raw)
    data = as_blob(value)
    if data is None:
        raise TypeError
    return data
