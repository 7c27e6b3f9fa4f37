"""The .pt2 archive of `torch.export.save`: a program as JSON, with its weights and example inputs."""

from __future__ import annotations

import json
import re
from typing import Any, Iterable, Iterator, NamedTuple, Sequence

from xcompat.errors import CannotConvert, NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Keyed, Value
from xcompat.formats.model.state_dicts import with_other_tensors
from xcompat.formats.model.tensors import make_tensor
from xcompat.formats.model.values import as_mapping, call

_OLD_PROGRAM = "serialized_exported_program.json"
_PROGRAM = "models/model.json"
# Every archive of one layout has the members that match this. The others are tensors, records and extras.
_STRUCTURAL = r"serialized_\w+\.\w+|version|archive_\w+|models/.*|data/\w+/model(?:\.pt|_\w+\.json)"
_TENSOR_TABLES = ("data/weights/model_weights_config.json", "data/constants/model_constants_config.json")
# Up to torch 2.2, the weights and the constants are torch.save files with the suffix .json.
_PICKLED = r"(?:data/|serialized_).*\.pt|serialized_(?:state_dict|constants)\.json"
_PICKLED_WEIGHTS = ("serialized_state_dict.json", "serialized_state_dict.pt", "data/weights/model.pt")
# torch's names for the numbers of the schema's `ScalarType`.
_FROM_1 = "uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64 complex128 bool bfloat16"
_FROM_28 = "uint16 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz float8_e8m0fnu uint32 uint64"
_DTYPES = dict([*enumerate(_FROM_1.split(), 1), *enumerate(_FROM_28.split(), 28)])


class RawTensor(NamedTuple):
    """A weight or a constant that is stored as bare bytes."""

    name: str
    dtype: str | None
    shape: list[int]
    device: str
    strides: list[int]
    offset: int
    data: Blob
    is_weight: bool

    @property
    def items(self) -> int:
        """How many items its member must hold."""
        last = self.offset + sum((length - 1) * step for length, step in zip(self.shape, self.strides))
        return 0 if 0 in self.shape else last + 1

    def made(self) -> Call:
        """Make the call with which torch.save stores it. One of an unknown dtype becomes its bytes."""
        if not self.dtype:
            return make_tensor("uint8", [self.data.size], self.data)
        return make_tensor(self.dtype, self.shape, self.data, self.strides, self.offset)


class Program(NamedTuple):
    """The content of a .pt2 archive."""

    document: dict[str, Any]
    """The program's JSON. It is empty if the archive has no program named `model`."""
    version: list[int]
    """The major and the minor version of the schema that the JSON follows."""
    tensors: list[RawTensor]
    pickled: dict[str, Checkpoint]
    """The members that are `torch.save` files."""


def read_program(checkpoint: Checkpoint) -> Program:
    """Read the members of a .pt2 archive, or raise `NotACheckpoint`."""
    members = checkpoint.members
    if checkpoint.archive and "archive_format" not in members:
        cause = "the archive was unpacked and zipped again, and torch does not look inside its folder"
        raise damage.wrapped(cause, f"zip the files in {checkpoint.archive}, with no folder around them")
    pickled = {name: blob for name, blob in members.items() if re.fullmatch(_PICKLED, name)}
    try:
        document = _json(members, _PROGRAM if _PROGRAM in members else _OLD_PROGRAM)
        stated = document.get("schema_version", 0)
        version = [stated["major"], stated["minor"]] if isinstance(stated, dict) else [stated]
        tensors = [item for table in _TENSOR_TABLES for item in _tensors(members, table, pickled)]
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError) as error:
        what = f"its JSON is not that of an exported program ({type(error).__name__}: {str(error)[:100]})"
        raise damage.corrupt(what, fix=damage.FRESH_COPY) from None
    opened = {name: _read_inner(name, blob) for name, blob in pickled.items() if blob.size}
    return Program(document, version, tensors, opened)


def state_dict_in(program: Program) -> Value:
    """Return what `ExportedProgram.state_dict` has, with the constants as its other tensors."""
    is_readable = all(item.dtype for item in program.tensors if item.is_weight) and all(
        name in _PICKLED_WEIGHTS for name in program.pickled if name.startswith("data/weights/")
    )
    if not is_readable:
        fix = "save torch.export.load(path).state_dict"
        raise CannotConvert("some of its weights are not plain tensors", fix)
    weights = call("collections.OrderedDict")
    constants: dict[str, Value] = {}
    weights.entries = [(item.name, item.made()) for item in program.tensors if item.is_weight]
    for name, inner in program.pickled.items():
        if name in _PICKLED_WEIGHTS and isinstance(inner.root, Keyed):
            weights.entries = inner.root.entries
        elif "constants" in name:
            table = as_mapping(inner.root)
            constants.update(table.entries if table else {name: inner.root})
    constants.update({item.name: item.made() for item in program.tensors if not item.is_weight})
    return with_other_tensors(weights, constants)


def layout_of(names: Iterable[str]) -> frozenset[str]:
    """Return the members that make up an archive's layout, given their names within its folder."""
    return frozenset(name for name in names if re.fullmatch(_STRUCTURAL, name))


def _read_inner(name: str, member: Blob) -> Checkpoint:
    try:
        return ZIP.read(member, [ZIP])
    except NotACheckpoint as error:
        raise damage.corrupt(f"{name[:200]} is unreadable ({error.cause})", fix=damage.FRESH_COPY) from None


def _json(members: dict[str, Blob], name: str) -> Any:
    if name not in members:
        return {}
    members[name].require_small(f"the member {name}")
    return json.loads(members[name].read())


def _tensors(members: dict[str, Blob], table: str, pickled: dict[str, Blob]) -> Iterator[RawTensor]:
    """Yield the raw tensors that a table lists, and add its pickled ones to `pickled`."""
    for name, entry in _json(members, table)["config"].items() if table in members else ():
        member = f"{table.rpartition('/')[0]}/{entry['path_name']}"
        if member not in members:
            raise damage.corrupt(f"it lacks the member {member[:200]}", fix=damage.FRESH_COPY)
        if entry["use_pickle"]:
            pickled[member] = members[member]
            continue
        meta = entry["tensor_meta"]
        shape, strides = _integers(meta["sizes"]), _integers(meta["strides"])
        dtype, device, (offset,) = (
            _DTYPES.get(meta["dtype"]),
            meta["device"]["type"],
            _integers([meta["storage_offset"]]),
        )
        yield RawTensor(
            name, dtype, shape, device, strides, offset, members[member], table == _TENSOR_TABLES[0]
        )


def _integers(values: Sequence[Any]) -> list[int]:
    return [int(value["as_int"]) for value in values]
