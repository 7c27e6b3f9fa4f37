"""Turns objects into plain data, for targets that lack their class or refuse it.

Each conversion raises an error if the object is unusual in any way. numpy itself is not needed.
"""

from __future__ import annotations

import functools
import ntpath
import posixpath
from typing import Callable, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.formats.model import arrays
from xcompat.formats.model.nodes import Call, Collection, Dict, List, Tuple, Value
from xcompat.formats.model.tensors import FROM_ARRAY
from xcompat.formats.model.values import as_bytes, attributes, call
from xcompat.rules.common.edits import names_within

_NUMPY_NOUNS = {"scalar": "scalar", "_reconstruct": "array", "_frombuffer": "array"}
_NEW_DTYPES = ("uint16", "uint32", "uint64")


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
    except arrays.UNUSUAL:
        return None  # An object is not pickled in the way that its class pickles it.

    def repair() -> None:
        for node, value in pairs:
            file.checkpoint.replace(node, value)

    has_helpers = family.startswith("numpy") or name in ("defaultdict", "datetime") or path in FROM_ARRAY
    parts = [part for node in calls[:100] for part in (*node.args, *node.states) if has_helpers]
    return PlainRepair(repair, loss, tuple({helper for part in parts for helper in names_within(part)}))


def as_plain_data(node: Call, byteorder: str | None) -> tuple[Value, str] | None:
    """Convert one object of a known class, and name the loss. `byteorder` is that of the file's tensors."""
    convert, loss = _CONVERSIONS.get(_family(node.path), (None, ""))
    try:
        return (convert(node, byteorder), loss) if convert else None
    except arrays.UNUSUAL:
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


def _array(node: Call, byteorder: str | None) -> Value:
    """Turn an array into a tensor. Text, objects, and small arrays of a dtype that is new become lists."""
    found = arrays.read_array(node)
    is_listed = not found.dtype or (found.dtype in _NEW_DTYPES and found.numel <= arrays.MOST_LISTED)
    return found.as_lists() if is_listed else found.as_tensor(byteorder)


def _masked_array(node: Call, byteorder: str | None) -> Value:
    return Dict([("data", _array(node, byteorder)), ("mask", arrays.read_mask(node).as_tensor(byteorder))])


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
    "numpy scalar": (lambda node, _: arrays.read_scalar(node), "a numpy scalar becomes a Python value"),
    "numpy _reconstruct": (_array, "a numpy array becomes a tensor or a list"),
    "numpy _frombuffer": (_array, "a numpy array becomes a tensor or a list"),
    "numpy _mareconstruct": (_masked_array, "a masked array becomes a dict of its data and its mask"),
    "array array": (_array, "an array becomes a tensor or a list"),
    "array _array_reconstructor": (_array, "an array becomes a tensor or a list"),
    **{f"torch {path.rpartition('.')[2]}": (arrays.tensor_from_array, "") for path in FROM_ARRAY},
}
