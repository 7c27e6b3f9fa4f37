"""Turns objects into plain data, for targets that lack their class or refuse it.

Each conversion raises an error if the object is unusual in any way. numpy itself is not needed.
"""

from __future__ import annotations

import functools
import ntpath
import operator
import posixpath
import struct
from typing import Callable, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model.dtypes import STORAGE_NAMES, word_size
from xcompat.formats.model.nodes import Call, Collection, Dict, Global, List, Py2Str, Storage, Tuple, Value
from xcompat.formats.model.transcode import swap_bytes
from xcompat.formats.model.values import as_blob, as_bytes, attributes, call
from xcompat.rules.common.edits import is_call, names_within
from xcompat.rules.common.tensor_encodings import DENSE

_NUMPY_NOUNS = {"scalar": "scalar", "_reconstruct": "array", "_frombuffer": "array"}
# For each numpy type code: the struct code, and the torch dtype if every torch has one.
_NUMBERS = {
    "f2": ("e", "float16"),
    "f4": ("f", "float32"),
    "f8": ("d", "float64"),
    "b1": ("?", "bool"),
    "i1": ("b", "int8"),
    "i2": ("h", "int16"),
    "i4": ("i", "int32"),
    "i8": ("q", "int64"),
    "u1": ("B", "uint8"),
    "u2": ("H", ""),
    "u4": ("I", ""),
    "u8": ("Q", ""),
}
_MOST_LISTED = 1 << 20
_UNUSUAL = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, struct.error)


class PlainRepair(NamedTuple):
    repair: Callable[[], None]
    loss: str
    helpers: tuple[str, ...]
    """The other globals that the repair removes, because only these objects use them."""


def described(path: str) -> str:
    """Return the name for a message, with an explanation if it is one of numpy's private functions."""
    noun = _NUMPY_NOUNS.get(path.rpartition(".")[2]) if path.startswith("numpy.") else None
    return f"{path} (a numpy {noun})" if noun else path


def plain_repair(file: FileIndex, path: str) -> PlainRepair | None:
    """Find a repair that turns every object that `path` makes into plain data, if that is possible."""
    family, name = _family(path), path.rpartition(".")[2]
    convert, loss = _CONVERSIONS.get(family, (None, ""))
    calls = [place.node for place in file.calls.get(path, ())]
    if convert is None or not calls:
        return None
    try:
        pairs = [(node, convert(node, file.checkpoint.byteorder or file.byteorder)) for node in calls]
    except _UNUSUAL:
        return None  # An object is not pickled in the way that its class pickles it.

    def repair() -> None:
        for node, value in pairs:
            file.checkpoint.replace(node, value)

    has_helpers = family.startswith("numpy") or name in ("defaultdict", "datetime")
    parts = [part for node in calls[:100] for part in (*node.args, *node.states) if has_helpers]
    return PlainRepair(repair, loss, tuple({helper for part in parts for helper in names_within(part)}))


def as_plain_data(node: Call, byteorder: str | None) -> tuple[Value, str] | None:
    """Convert one object of a known class, and name the loss. `byteorder` is that of the file's tensors."""
    convert, loss = _CONVERSIONS.get(_family(node.path), (None, ""))
    try:
        return (convert(node, byteorder), loss) if convert else None
    except _UNUSUAL:
        return None


def _family(path: str) -> str:
    module, _, name = path.rpartition(".")
    return module if module == "torch.return_types" else f"{module.partition('.')[0]} {name}"


def _text(node: Call, byteorder: str | None) -> Value:
    (text,) = node.args
    return "".join([text])


def _tuple(node: Call, byteorder: str | None) -> Value:
    (given,) = node.args
    if not isinstance(given, Collection):
        raise TypeError
    return Tuple(list(given.items))


def _queue(node: Call, byteorder: str | None) -> Value:
    # Python 2 hands a deque its items as an argument.
    return List([*(item for given in node.args[:1] for item in given.items), *node.items])


def _attributes(node: Call, byteorder: str | None) -> Value:
    return Dict(attributes(node).entries if node.states else ())  # type: ignore[union-attr]


def _path(separator: str, node: Call, byteorder: str | None) -> Value:
    # Newer Pythons can leave forward slashes in a pickled Windows path.
    joined = (posixpath if separator == "/" else ntpath).join(*node.args) if node.args else "."
    return joined.replace("/", separator)


def _moment(node: Call, byteorder: str | None) -> Value:
    import datetime

    def build(made: Call) -> Value:
        args = [as_bytes(arg) or (build(arg) if isinstance(arg, Call) else arg) for arg in made.args]
        return getattr(datetime, _MOMENTS[made.path])(*args)

    value = build(node)
    return value.total_seconds() if isinstance(value, datetime.timedelta) else value.isoformat()


def _empty_bytes(node: Call, byteorder: str | None) -> Value:
    if node.args:
        raise ValueError
    return call("_codecs.encode", "", "latin1")


def _numpy_scalar(node: Call, byteorder: str | None) -> Value:
    code, order = _numpy_dtype(node.args[0])
    data = _numpy_bytes(node.args[1]).read()
    if code.startswith("U"):
        return _numpy_text(data, order)
    return struct.unpack(order + _NUMBERS[code][0], data)[0]


def _numpy_array(node: Call, byteorder: str | None) -> Value:
    """Turn an array into a tensor, or into a list if old builds of torch lack its dtype."""
    if is_call(node, "_frombuffer"):
        raw, dtype, shape, layout = node.args
        is_fortran = layout == "F"
    elif node.args[0].path == "numpy.ndarray":
        _, shape, dtype, is_fortran, raw = node.state.items
    else:
        raise TypeError
    (code, order), lengths = _numpy_dtype(dtype), list(shape.items)
    if code.startswith("O"):
        return _nested(list(raw.items), lengths)
    blob = _numpy_bytes(raw)
    if code.startswith("U") and not (is_fortran and len(lengths) > 1):
        width, data = 4 * int(code[1:]), _listable(blob, lengths)
        return _nested([_numpy_text(data[n : n + width], order) for n in range(0, len(data), width)], lengths)
    letter, name = _NUMBERS[code]
    count, strides = 1, []
    for length in lengths if is_fortran else reversed(lengths):
        strides.append(count)
        count *= operator.index(length)
        if length < 0 or count > 1 << 63:
            raise ValueError
    if count * struct.calcsize(order + letter) != blob.size:
        raise ValueError
    if not name:
        if is_fortran and len(lengths) > 1:
            raise ValueError
        return _nested(list(struct.unpack(f"{order}{count}{letter}", _listable(blob, lengths))), lengths)
    storage = Storage(f"array{id(node)}", Global("torch", STORAGE_NAMES[name]), "cpu", count, blob)
    if (order == ">") != (byteorder == "big"):
        swap_bytes(storage, word_size(name))
    steps = Tuple(list(strides if is_fortran else reversed(strides)))
    return call(DENSE, storage, 0, Tuple(lengths), steps, False, call("collections.OrderedDict"))


def _listable(blob: Blob, lengths: list[int]) -> bytes:
    """Read the bytes of an array that is to become a list, unless it has too many items for that."""
    if functools.reduce(operator.mul, lengths, 1) > _MOST_LISTED:
        raise ValueError
    return blob.read()


def _nested(items: list[Value], lengths: list[int]) -> Value:
    """Arrange row-major items as nested lists."""
    if len(items) != functools.reduce(operator.mul, lengths, 1) or len(items) > _MOST_LISTED:
        raise ValueError
    for length in reversed(lengths if items else []):
        items = [List(items[start : start + length]) for start in range(0, len(items), length)]
    return items[0] if items else List([])


def _numpy_text(data: bytes, order: str) -> str:
    return data.decode("utf-32-be" if order == ">" else "utf-32-le").rstrip("\0")


def _numpy_dtype(node: Call) -> tuple[str, str]:
    return "".join([node.args[0]]), ">" if node.state.items[1] == ">" else "<"


def _numpy_bytes(value: Value) -> Blob:
    if is_call(value, "bytearray"):
        value = value.args[0] if value.args else b""
    if isinstance(value, (bytearray, Py2Str)):
        return Memory(bytes(value) if isinstance(value, bytearray) else value.raw)
    data = as_blob(value)
    if data is None:
        raise TypeError
    return data


# These are the only constructors that xcompat calls with values from a file.
_MOMENTS = {f"datetime.{name}": name for name in ("datetime", "date", "time", "timedelta", "timezone")}
# By package and name: the function that converts one object, and the loss.
_CONVERSIONS: dict[str, tuple[Callable[[Call, str | None], Value], str]] = {
    "torch TorchVersion": (_text, ""),
    "builtins bytes": (_empty_bytes, ""),
    "torch.return_types": (_tuple, "a named result becomes a tuple"),
    "argparse Namespace": (_attributes, "a Namespace becomes a dict"),
    "types SimpleNamespace": (_attributes, "a SimpleNamespace becomes a dict"),
    "collections defaultdict": (lambda node, _: Dict(node.entries), "a defaultdict becomes a dict"),
    "collections deque": (_queue, "a deque becomes a list"),
    "builtins frozenset": (_tuple, "a frozenset becomes a tuple"),
    "decimal Decimal": (_text, "a Decimal becomes a string"),
    "datetime timedelta": (_moment, "a timedelta becomes seconds"),
    **{f"datetime {name}": (_moment, f"a {name} becomes ISO text") for name in ("datetime", "date", "time")},
    **{
        f"pathlib {pure}{system}Path": (functools.partial(_path, separator), "a path becomes a string")
        for pure in ("", "Pure")
        for system, separator in (("Posix", "/"), ("Windows", "\\"))
    },
    "numpy scalar": (_numpy_scalar, "a numpy scalar becomes a Python value"),
    "numpy _reconstruct": (_numpy_array, "a numpy array becomes a tensor or a list"),
    "numpy _frombuffer": (_numpy_array, "a numpy array becomes a tensor or a list"),
}
