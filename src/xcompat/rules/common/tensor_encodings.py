"""Finds the tensor encodings that a file uses, and looks up whether a build loads them.

An encoding has the name of the census's trial for it, such as `dtype float32` or `sparse coo`.
One tensor can use several encodings.
"""

from __future__ import annotations

import functools
from typing import Callable, NamedTuple, Sequence

from xcompat.engine.file_index import FileIndex
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.formats.model import nodes
from xcompat.formats.model.checkpoint import Nested
from xcompat.formats.model.nodes import Call, Dict, Global, List, Storage, StorageView, Tuple, Value
from xcompat.formats.model.tensors import embedded_storage
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import named
from xcompat.profiles.encodings import OK

REBUILD = "torch._utils._rebuild_"
DENSE = REBUILD + "tensor_v2"
WITH_DTYPE = REBUILD + "tensor_v3"
QUANTIZED = REBUILD + "qtensor"
SPARSE = REBUILD + "sparse_tensor"
SPARSE_CSR = REBUILD + "sparse_csr_tensor"
META = REBUILD + "meta_tensor_no_storage"
PARAMETER = REBUILD + "parameter"
PARAMETER_CLASS = "torch.nn.parameter.Parameter"
LAYOUT = "torch.serialization._get_layout"
# These wrap another rebuild function, to give the tensor a subclass or attributes.
FROM_TYPE = tuple(
    f"torch.{home}._rebuild_from_type{version}" for version in ("_v2", "") for home in ("_tensor", "tensor")
)
# These rebuild a tensor on the CPU, and then copy it to a device.
MOVED_TO_DEVICE = tuple(
    REBUILD + name for name in ("device_tensor_from_cpu_tensor", "device_tensor_from_numpy", "xla_tensor")
)


class TensorIndex(NamedTuple):
    places: dict[str, list[Place]]
    """The calls and storages that use each encoding."""
    unrecognised: dict[str, list[Place]]
    """For each rebuild function, the calls that match no known encoding."""
    functions: set[str]
    """The rebuild functions and tensor classes that the file calls."""


def index_tensors(file: FileIndex) -> TensorIndex:
    """Group the file's tensors by how they are encoded. Use it through `file.derived`."""
    found = TensorIndex({}, {}, set())
    for path in filter(is_known_function, file.calls):
        found.functions.add(path)
        for alike in file.distinct_calls(path):
            encodings = () if _is_dtensor(alike[0].node) else _of_call(path, alike[0].node)
            if encodings is None:
                found.unrecognised.setdefault(path, []).extend(alike)
            for encoding in encodings or ():
                found.places.setdefault(encoding, []).extend(alike)
    untyped = [places for encoding, places in found.places.items() if encoding.startswith("untyped ")]
    under_tensors = {storage_under(place.node) for places in untyped for place in places}
    by_class: dict[Global, list[Place]] = {}
    for place in file.storages:
        storage = place.node
        if storage not in under_tensors:
            if storage.type not in by_class:
                by_class[storage.type] = found.places.setdefault(_of_storage(storage), [])
            by_class[storage.type].append(place)
    return found


def _is_dtensor(call: Call) -> bool:
    """Whether the call wraps a DTensor around its local tensor. The rule for DTensors checks that."""
    if call.path != FROM_TYPE[0] or [type(arg) for arg in call.args[:-1]] != [Global, Global, Tuple]:
        return False
    function, kind, arguments, _ = call.args
    is_wrapper = function.path == REBUILD + "wrapper_subclass" and len(arguments.items) == 8
    return is_wrapper and kind.name == "DTensor" and kind.module.startswith("torch.distributed.")


def encodings_in(file: FileIndex) -> dict[str, list[Place]]:
    """Map each encoding that the file uses to the calls and storages that use it."""
    return file.derived(index_tensors).places


def outcome(file: FileIndex, reader: Reader, encoding: str) -> str | None:
    """Return the outcome of loading an encoding from filled storages, or None if that was never tried."""
    tables = reader.torch_census["tensors"]
    containers = ["zip"] if file.checkpoint.format.has_members and "zip" in tables else list(tables)
    outcomes = [tables[container].get(encoding) for container in containers]
    return OK if OK in outcomes else outcomes[-1]


def all_read(file: FileIndex, encoding: str) -> bool:
    """Whether every target is known to load the encoding."""
    try:
        return all(outcome(file, reader, encoding) == OK for reader in file.readers)
    except Unmeasured:
        return False


def all_read_zip(file: FileIndex) -> bool:
    """Whether every target reads a zip, so that one may be advised."""
    try:
        return all(reader.containers.reads_zip() for reader in file.readers)
    except Unmeasured:
        return True


def is_known_function(path: str) -> bool:
    """Whether `path` is one of torch's functions or classes that rebuild a tensor."""
    return path in _FUNCTIONS or path in FROM_TYPE or _is_tensor_class(path)


def makes_tensor(path: str) -> bool:
    """Whether `path` is `Parameter` or any rebuild function, even an unknown one."""
    return "._rebuild_" in path or path == PARAMETER_CLASS


def is_dtype(encoding: str) -> bool:
    """Whether the encoding describes only a dtype or a storage class."""
    return encoding.partition(" ")[0] in ("dtype", "untyped", "quantized", "storage", "bare")


def is_sparse_dtype(encoding: str) -> bool:
    """Whether it is the dtype of a sparse tensor. Such a tensor also has the encoding `sparse coo`."""
    return encoding.startswith("sparse ") and encoding.split()[1] not in ("coo", "csr", "csc", "bsr", "bsc")


def rebuilt_by(call: Call) -> tuple[Value, list[Value]]:
    """Return the rebuild function and its arguments, looking inside a `FROM_TYPE` wrapper."""
    return (call.args[0], call.args[2].items) if call.path in FROM_TYPE else (call.func, call.args)


def set_rebuild_function(call: Call, path: str) -> None:
    """Replace the function that `rebuilt_by` returns."""
    if call.path in FROM_TYPE:
        call.args[0] = named(path)
    else:
        call.func = named(path)


def storage_under(node: Call | Storage) -> Storage | None:
    """Return the storage of a strided tensor, or `node` if it is a storage itself."""
    return node if isinstance(node, Storage) else _as_storage(rebuilt_by(node)[1][0])


def _as_storage(value: Value) -> Storage | None:
    if type(value) is StorageView:
        return value.base
    return value if type(value) is Storage else embedded_storage(value)


def _is_tensor_class(path: str) -> bool:
    return path.endswith("Tensor") and path.rpartition(".")[0] == "torch"


def _of_storage(storage: Storage) -> str:
    if "Untyped" in storage.type.name:
        return "bare untyped storage"
    if storage.type.module != "torch" or storage.dtype is None:
        return f"storage {storage.type.path}"
    return f"quantized {storage.dtype}" if storage.dtype.startswith("q") else f"dtype {storage.dtype}"


def _of_call(path: str, call: Call) -> Sequence[str] | None:
    """List the encodings that a call uses, or return None if torch never writes such a call."""
    if call.states and not call.args and call.kind == nodes.NEW and type(call.state) is Tuple:
        state = call.state.items
        if path == PARAMETER_CLASS:
            return ["parameter state"] if len(state) == 5 else None
        is_tensor = _is_tensor_class(path) and len(state) == 4 and _as_storage(state[0])
        return ["tensor state"] if is_tensor else None
    if call.kind != nodes.REDUCE or call.states or call.spread or call.items or call.entries:
        return None
    return _from_type(path, call.args) if path in FROM_TYPE else _of_arguments(path, call.args)


def _of_arguments(path: str, args: list[Value]) -> Sequence[str] | None:
    counts, read = _FUNCTIONS.get(path, ((), None))
    return read(args) if read and len(args) in counts else None


def _from_type(path: str, args: list[Value]) -> Sequence[str] | None:
    if len(args) != 4 or [type(arg) for arg in args[:3]] != [Global, Global, Tuple]:
        return None
    inner = _of_arguments(args[0].path, args[2].items)
    kind = "tensor" if args[1].path == "torch.Tensor" else "subclass"
    state = [] if type(args[3]) is Dict else ["state none" if args[3] is None else "state of its own"]
    return None if inner is None else [with_attributes(kind, path), *state, *inner]


def with_attributes(kind: str, wrapper: str) -> str:
    """Name the encoding of a tensor or subclass whose attributes the function `wrapper` restores."""
    return f"{kind} attributes_v2" if wrapper.endswith("_v2") else f"{kind} attributes"


def _metadata(extra: list[Value]) -> Sequence[str] | None:
    if not extra:
        return ()
    if extra[0] is not None and type(extra[0]) is not Dict:
        return None
    entries = extra[0].entries if extra[0] else ()
    return [f"metadata {key}" for key, value in entries if value] or ["metadata"]


def _dense(args: list[Value]) -> Sequence[str] | None:
    return _metadata(args[6:]) if type(args[0]) is Storage or _as_storage(args[0]) else None


def _untyped(args: list[Value]) -> Sequence[str] | None:
    storage, metadata = _as_storage(args[0]), _metadata(args[7:])
    if storage is None or metadata is None or type(args[6]) is not Global or args[6].module != "torch":
        return None
    return [f"untyped {args[6].name}", *metadata] if "Untyped" in storage.type.name else None


def _quantized(args: list[Value]) -> Sequence[str] | None:
    parameters = args[4].items if type(args[4]) is Tuple else []
    if not parameters or type(parameters[0]) is not Global or not _as_storage(args[0]):
        return None
    scheme = parameters[0].name
    if scheme == "per_tensor_affine" or len(parameters) != 4:
        return () if scheme == "per_tensor_affine" and len(parameters) == 3 else None
    if type(parameters[2]) is List:
        return [f"{scheme} lists"]
    is_float = scheme == "per_channel_affine" and _dtype(parameters[2]) == "float32"
    return [f"{scheme} float tensors" if is_float else f"{scheme} tensors"]


def _dtype(tensor: Value) -> str | None:
    storage = _as_storage(tensor.args[0]) if type(tensor) is Call and tensor.args else None
    return storage.dtype if storage else None


def _sparse(args: list[Value], suffix: str = "") -> Sequence[str] | None:
    layout, data = args
    if type(layout) is not Call or layout.path != LAYOUT or type(data) is not Tuple or len(layout.args) != 1:
        return None
    name = str(layout.args[0]).rpartition("_")[2]
    if name == "coo" and len(data.items) in (3, 4) and not suffix:
        return [
            "sparse coo flagged" if len(data.items) == 4 else "sparse coo",
            f"sparse {_dtype(data.items[1])}",
        ]
    return [f"sparse {name}{suffix}"] if name != "coo" and len(data.items) == 4 else None


def _moved(name: str, args: list[Value]) -> Sequence[str] | None:
    # The encoding always says `cpu`, because the rule for devices checks the real device.
    return [f"{name} cpu"] if isinstance(args[2], str) else None


# For each rebuild function: the numbers of arguments that it takes, and how to list a call's encodings.
_FUNCTIONS: dict[str, tuple[tuple[int, ...], Callable[[list[Value]], Sequence[str] | None]]] = {
    DENSE: ((6, 7), _dense),
    REBUILD + "tensor": ((4,), lambda args: ["tensor v1"] if _as_storage(args[0]) else None),
    WITH_DTYPE: ((7, 8), _untyped),
    QUANTIZED: ((7,), _quantized),
    PARAMETER: ((3,), lambda args: ["parameter"]),
    REBUILD + "parameter_with_state": ((4,), lambda args: ["parameter attributes"]),
    SPARSE: ((2,), _sparse),
    SPARSE_CSR: ((2,), lambda args: _sparse(args, " apart")),
    META: ((4,), lambda args: ["meta"]),
    REBUILD + "nested_tensor": ((4,), lambda args: ["nested"]),
    nodes.LOAD_FROM_BYTES: ((1,), lambda args: () if type(args[0]) is Nested else None),
    PARAMETER_CLASS: ((1, 2), lambda args: ["parameter call"]),
    **{path: ((4,), functools.partial(_moved, path[len(REBUILD) :])) for path in MOVED_TO_DEVICE},
}
