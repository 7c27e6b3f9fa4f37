"""Recognises models and state dicts, and builds a pickled module's state dict without its class."""

from __future__ import annotations

from typing import Container, Hashable, Iterator, Sequence

from xcompat.errors import CannotConvert
from xcompat.formats.model.checkpoint import Nested
from xcompat.formats.model.expansion import Expansion
from xcompat.formats.model.inventory import data_in, holders_of, left_out, outermost_tensor
from xcompat.formats.model.nodes import Call, Collection, Dict, Keyed, Node, Value
from xcompat.formats.model.tensors import is_tensor, unwrapped
from xcompat.formats.model.values import as_mapping, call, class_of, entries_of_state, from_plain
from xcompat.formats.model.values import fields as fields

OTHER_TENSORS = "_other_tensors"
"""The attribute of a state dict with those tensors of its model that have no key. torch ignores it."""
CONSTANTS = "CONSTANTS."
"""How the keys of a frozen TorchScript model start. Its code has the same names for those tensors."""
WRAPPERS = {
    "module.": "DataParallel or DistributedDataParallel",
    "_orig_mod.": "torch.compile",
    "_checkpoint_wrapped_module.": "activation checkpointing",
    "_fsdp_wrapped_module.": "FullyShardedDataParallel",
}
"""The names under which wrappers hold a model, and so put into its keys."""
# torch's own hooks take these wrappers' names out of the keys.
_UNNAMED_WRAPPERS = ("_checkpoint_wrapped_module", "_fsdp_wrapped_module")
_GRAPH_MODULES = (
    "torch.fx.graph_module.reduce_graph_module",
    "torch.fx.graph_module.deserialize_graphmodule",
)
_TABLES = ("_parameters", "_buffers", "_modules")
_NOT_TENSORS = ("_extra_state", "_packed_params", "_packed_params.dtype")


def is_module(value: Value) -> bool:
    state = _module_state(value)
    return "_parameters" in state and "_modules" in state


def _module_state(value: Value) -> dict[str, Value]:
    """Return an object's attributes. Two of torch's modules are pickled as calls that take them apart."""
    if type(value) is Call and value.args and not value.states:
        if value.path == "torch._dynamo.eval_frame.OptimizedModule":
            return {"_parameters": Dict(), "_modules": Dict([("_orig_mod", value.args[0])])}
        if value.path in _GRAPH_MODULES:
            return entries_of_state(value.args[0])
    return fields(value)


def is_state_dict(value: Value) -> bool:
    """Whether `value` is a dict of tensors by name, with the few other entries that torch's layers add."""
    entries = value.entries if isinstance(value, Keyed) else ()
    are_named = all(isinstance(key, str) and belongs_in_state_dict(key, item) for key, item in entries)
    return are_named and any(is_tensor(item) for _, item in entries)


def belongs_in_state_dict(key: Value, item: Value) -> bool:
    """Whether this entry is a tensor, or one of the few others that torch's layers add."""
    return is_tensor(item) or (isinstance(key, str) and key.endswith(_NOT_TENSORS))


def wrapped_keys(keys: Sequence[str], wrapper: str) -> dict[str, str]:
    """Map each key that has a wrapper's name, at any depth, to the key without it."""
    found = {key: f".{key}".replace(f".{wrapper}", ".")[1:] for key in keys if f".{wrapper}" in f".{key}"}
    if wrapper != "module.":
        return found
    # A layer may be called `module` too. It is a wrapper only where it is all that its parent holds.
    parents = {key: key[: f".{key}".index(".module.")] for key in found}
    others = {
        key[: end + 1]
        for key in keys
        if key not in found
        for end in range(-1, min(len(key), 1000))
        if end < 0 or key[end] == "."
    }
    return {
        key: parent + key[len(parent) + len(wrapper) :]
        for key, parent in parents.items()
        if parent not in others
    }


def members(value: Value) -> Iterator[tuple[str, Value]]:
    """Yield what `value` holds under a name or a number: its entries, items, submodules and attributes."""
    if is_tensor(value):
        return
    if type(value) is Nested:
        yield "content", value.checkpoint.root
    if isinstance(value, Keyed):
        yield from ((str(key), item) for key, item in value.entries if isinstance(key, (str, int)))
    if isinstance(value, (Collection, Call)):
        yield from ((str(number), item) for number, item in enumerate(value.items))
    if is_module(value):
        yield from _table(value, "_modules")
    elif type(value) is Call:
        parts = value.args if fields(value) else [*value.args, *value.states]
        yield from ((f"arg{number}", item) for number, item in enumerate(parts) if isinstance(item, Node))
    yield from _module_state(value).items()


def state_dict_of(module: Call) -> Call:
    """Return what `module.state_dict()` returns, but for the hooks and overrides of classes outside torch."""
    entries: list[tuple[Value, Value]] = []
    metadata: dict[str, Value] = {}
    pending: list[tuple[str, Value, int]] = [("", module, 0)]
    expansion = Expansion()
    while pending:
        prefix, layer, depth = pending.pop()
        _require_ordinary(layer, prefix, depth)
        state = _module_state(layer)
        expansion.enter(layer, len(state) + sum(1 for name in _TABLES for _ in _table(layer, name)))
        left_out = state.get("_non_persistent_buffers_set")
        while type(left_out) is Call and left_out.args:  # Protocol 2 writes a set as a call with a list.
            left_out = left_out.args[0]
        buffers = [
            pair for pair in _table(layer, "_buffers") if pair[0] not in getattr(left_out, "items", ())
        ]
        entries += [
            (prefix + name, _values(item, prefix + name))
            for name, item in (*_table(layer, "_parameters"), *buffers)
        ]
        metadata.update(_spectral_norm_versions(layer, prefix))
        for name, child in reversed(list(_table(layer, "_modules"))):
            pending.append((prefix if name in _UNNAMED_WRAPPERS else f"{prefix}{name}.", child, depth + 1))
    result = call("collections.OrderedDict")
    result.entries = entries
    result.state = Dict([("_metadata", from_plain(metadata))]) if metadata else None
    return with_other_tensors(result, dict(_table(module, OTHER_TENSORS)))


def other_tensors(
    module: Call, state_dict: Call, among: Container[Hashable] | None = None
) -> dict[str, Value]:
    """Return what `state_dict` lacks of the module's tensors and arrays, such as non-persistent buffers.

    With `among`, which has keys of an inventory, only those are returned.
    """
    found: dict[str, Value] = {}
    everything = data_in(module)
    missing = left_out(everything, state_dict)
    weights = holders_of(place for key, place in everything.items() if key not in missing) if missing else ()
    for key, place in missing.items():
        if among is None or key in among:
            whole = outermost_tensor(place, weights)
            name = whole.path.lstrip(".")
            while found.get(name, whole.node) is not whole.node:
                name += "_"
            found[name] = whole.node
    return found


def with_other_tensors(state_dict: Call, others: dict[str, Value]) -> Call:
    """Give a state dict the attribute `OTHER_TENSORS`, unless there are none, and return it."""
    if others:
        state_dict.state = Dict({**fields(state_dict), OTHER_TENSORS: Dict(others.items())}.items())
    return state_dict


def _table(module: Value, name: str) -> Iterator[tuple[str, Value]]:
    table = as_mapping(_module_state(module).get(name))
    entries = table.entries if table else ()
    return ((str(key), item) for key, item in entries if item is not None and not isinstance(key, Node))


def _require_ordinary(layer: Value, prefix: str, depth: int) -> None:
    kind = class_of(layer)
    name = f"the layer {prefix[:-1][:200] or 'at the top'} ({kind.path if kind else 'of an unknown class'})"
    fix = "load the model where its classes are installed, and save its state_dict() there"
    if depth > 200:
        raise CannotConvert("the model's layers are nested too deeply, or hold themselves", fix)
    if not is_module(layer):
        raise CannotConvert(f"{name} saves its state in a form of its own", fix)
    if kind and kind.module.startswith("torch.") and ".quantized" in kind.module:
        raise CannotConvert(f"{name} is quantized, and builds its state dict with code of its own", fix)


def _values(item: Value, key: str) -> Value:
    tensor = unwrapped(item)
    if not is_tensor(tensor):
        kind = class_of(item)
        raise CannotConvert(
            f"{key[:200]} is a {kind.path if kind else 'value'}, not a tensor", "run the model once"
        )
    if tensor.path.endswith(("_tensor_v2", "_tensor_v3")) and tensor.args[4:5] == [True]:
        return Call(tensor.func, [*tensor.args[:4], False, *tensor.args[5:]])  # A state dict is detached.
    return tensor


def _spectral_norm_versions(layer: Value, prefix: str) -> dict[str, Value]:
    """Without this record, spectral_norm takes a state dict for one in its first layout."""
    hooks = (fields(hook) for _, hook in _table(layer, "_forward_pre_hooks"))
    names = [hook.get("name") for hook in hooks if "n_power_iterations" in hook]
    return {prefix[:-1]: {"spectral_norm": {f"{name}.version": 1 for name in names}}} if names else {}
