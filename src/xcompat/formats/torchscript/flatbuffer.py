"""Converts a flatbuffer to the zip archive of the same module, so that one set of rules judges both.

The field numbers are those of torch's `mobile_bytecode.fbs`.
"""

from __future__ import annotations

from typing import NamedTuple

from xcompat.errors import CannotConvert
from xcompat.formats import damage
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import ITEM_SIZES, STORAGE_NAMES
from xcompat.formats.model.nodes import NEW, Call, Dict, Global, List, Storage, Tuple, Value
from xcompat.formats.model.values import call
from xcompat.formats.torchscript.bytecode import Instruction, Method, Operator
from xcompat.formats.torchscript.flat_tables import FlatBuffer, FlatTable
from xcompat.formats.torchscript.pickles import dump

# These lists follow the order of torch's enums.
_KINDS = (
    "none int bool double complex tensor string list tuple dict object intlist doublelist boollist device "
    "enum function"
)
_DTYPES = (
    "uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64 complex128 bool qint8 "
    "quint8 qint32 bfloat16 quint4x2 quint2x4"
)
_OPCODES = (
    "OP OPN LOAD MOVE STOREN STORE DROP DROPR LOADC JF JMP LOOP RET WAIT CALL GUARD TYPECHECK FAIL_GUARD "
    "PROFILE_OP TAIL_CALL INTERFACE_CALL GET_ATTR SET_ATTR LIST_UNPACK TUPLE_CONSTRUCT "
    "NAMED_TUPLE_CONSTRUCT LIST_CONSTRUCT DICT_CONSTRUCT CREATE_OBJECT ISINSTANCE TUPLE_SLICE TUPLE_INDEX "
    "RAISE_EXCEPTION DICT_INDEX UNCHECKED_CAST __IS__ UN_INITIALIZED __ISNOT__ FORMAT DEVICE DTYPE DIM "
    "__NOT__ TO_LIST NUM_TO_TENSOR IS_CUDA FORK WARN"
)
_OPCODE_NAMES = _OPCODES.split()
_OPCODE_NAMES += [f"number {code}" for code in range(len(_OPCODE_NAMES), 256)]
_NUMBERS = {"int": "q", "bool": "?", "double": "d"}
_TYPE_TAG = "torch.jit._pickle.restore_type_tag"
_HAS_FIELDS = 1


class Unpacked(NamedTuple):
    archive: Checkpoint
    version: int
    """The version of the bytecode."""
    methods: list[Method]
    constants: Checkpoint
    """Its root is a tuple of the constants that the methods load."""


def unpack(source: Blob) -> Unpacked:
    module = FlatBuffer(source).root
    archive = Checkpoint(ZIP, source)
    archive.version = module.number(10, "I")
    archive.members["version"] = Memory(b"%d\n" % archive.version)
    for file in module.tables(8):
        archive.members[f"code/{file.text(0).replace('.', '/')}.py"] = file.blob(1)
    try:
        values = _Values(module)
        roots = {"data": values.all[module.number(3, "I")], "constants": values.tuple(module.numbers(9, "I"))}
        for name, root in roots.items():
            archive.members[f"{name}.pkl"] = Memory(dump(root))
    except (IndexError, KeyError, ValueError, CannotConvert):
        raise damage.corrupt("the flatbuffer does not describe a module") from None
    for folder in ("constants", "data"):
        archive.members.update({f"{folder}/{key}": blob for key, blob in enumerate(values.storages)})
    constants = Checkpoint(ZIP)
    constants.root = Tuple(values.constants)
    return Unpacked(archive, module.number(0, "I"), values.methods, constants)


class _Values:
    """The module's list of values as nodes. Each refers only to those before it."""

    def __init__(self, module: FlatTable) -> None:
        self.storages = [table.blob(0) for table in module.tables(6)]
        self.methods: list[Method] = []
        self.constants: list[Value] = []
        self._classes = module.tables(7)
        self.all: list[Value] = []
        for table in module.tables(4):
            self.all.append(self._value(_KINDS.split()[table.number(0, "B")], table))

    def tuple(self, indices: list[int]) -> Tuple:
        return Tuple([self.all[index] for index in indices])

    def _value(self, kind: str, holder: FlatTable) -> Value:
        start = holder.target(1)
        if kind == "none":
            return None
        if kind in _NUMBERS:
            return holder.buffer.number(start, _NUMBERS[kind])
        if kind == "complex":
            return call("builtins.complex", *(holder.buffer.number(start + at, "d") for at in (0, 8)))
        return self._composite(kind, FlatTable(holder.buffer, start))

    def _composite(self, kind: str, table: FlatTable) -> Value:
        if kind == "string":
            return table.text(0)
        if kind == "tensor":
            return self._tensor(table)
        if kind == "object":
            return self._object(table)
        if kind == "function":
            self.methods.append(_method(table))
            self.constants += self.tuple(table.numbers(3, "I")).items
            return None
        if kind == "device":
            return call("torch.device", table.text(0))
        if kind == "enum":
            return call(table.text(0), self.all[table.number(1, "I")])
        if kind[:-4] in _NUMBERS:
            return call(f"torch.jit._pickle.build_{kind}", List(table.numbers(0, _NUMBERS[kind[:-4]])))
        items = self.tuple(table.numbers(0, "I"))
        if kind == "list":
            return call(_TYPE_TAG, List(items.items), table.text(1))
        if kind == "dict":
            return call(
                _TYPE_TAG, Dict(zip(items.items, self.tuple(table.numbers(1, "I")).items)), table.text(2)
            )
        return items

    def _tensor(self, table: FlatTable) -> Call:
        """Make the call that rebuilds a tensor. A quantized tensor keeps its dtype but loses its scales."""
        key, dtype = table.number(0, "I"), _DTYPES.split()[table.number(1, "B")]
        data, kind = self.storages[key], Global("torch", STORAGE_NAMES[dtype])
        storage = Storage(str(key), kind, "cpu", data.size // ITEM_SIZES[dtype], data)
        view = (table.number(2, "i"), Tuple(table.numbers(3, "i")), Tuple(table.numbers(4, "i")))
        hooks = call("collections.OrderedDict")
        return call("torch._utils._rebuild_tensor_v2", storage, *view, bool(table.number(5, "?")), hooks)

    def _object(self, table: FlatTable) -> Call:
        owner = self._classes[table.number(0, "I")]
        instance = call(owner.text(0))
        instance.kind = NEW
        if owner.number(1, "B") == _HAS_FIELDS:
            instance.states = [Dict(zip(owner.texts(2), self.tuple(table.numbers(2, "I")).items))]
        else:
            instance.states = [self.all[table.number(1, "I")]]
        return instance


def signature_of(function: FlatTable) -> list[FlatTable]:
    """Return the arguments and results of a function."""
    schema = function.table(6)
    return [*schema.tables(0), *schema.tables(1)] if schema else []


def _method(table: FlatTable) -> Method:
    calls = [(item.text(0), item.text(1), item.number(2, "i", -1)) for item in table.tables(2)]
    return Method(
        table.text(0),
        [Instruction(_OPCODE_NAMES[code], x, n) for code, n, x in table.structs(1, "BxHi")],
        [Operator(name, overload, passed if passed >= 0 else None) for name, overload, passed in calls],
        table.texts(4),
        [item.text(1) for item in signature_of(table)],
        len(table.numbers(3, "I")),
        table.number(5, "i"),
    )
