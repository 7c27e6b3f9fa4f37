"""`--plain`: rebuilds a saved object from tensors and plain containers alone.

The result is a new graph, into which only calls from a short list are copied. So nothing else that the file
names can survive, wherever it hides. The tensors and arrays of both graphs are then compared, so none is
dropped unless a loss names it.
"""

from __future__ import annotations

import json
import re
from typing import Collection as Names
from typing import Hashable, Iterable, Sequence

from xcompat._convert.reshape.losses import at_each
from xcompat._convert.results import Change
from xcompat.engine.readers import Reader
from xcompat.errors import CannotConvert, LimitError
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model import arrays, inventory, state_dicts, tensors, values
from xcompat.formats.model.checkpoint import Checkpoint, Nested
from xcompat.formats.model.dtensors import as_dtensor
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import (
    NEW,
    REDUCE,
    Call,
    Collection,
    Dict,
    Global,
    List,
    Node,
    Py2Str,
    Storage,
    StorageView,
    Tuple,
    Value,
)
from xcompat.formats.model.tensors import embedded_storage, make_tensor
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.model.values import as_bytes, call, class_of, large_bytes
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common import to_plain_data

_REBUILDS = (
    "tensor tensor_v2 tensor_v3 parameter qtensor sparse_tensor sparse_csr_tensor nested_tensor "
    "meta_tensor_no_storage"
)
_TORCH_CALLS = {
    "torch.serialization._get_layout",
    *(f"torch._utils._rebuild_{name}" for name in _REBUILDS.split()),
}
_TORCH_CONSTANTS = r"per_\w+|[A-Z]\w*Storage"
_ORDERED = "collections.OrderedDict"
# These stay as they are where every target's `weights_only` allows them.
_OPTIONAL = "builtins.set builtins.bytearray builtins.complex collections.Counter _codecs.encode torch.device"
# The classes with a lower-case name whose arguments are their value.
_VALUE_CLASSES = ("builtins.set", "builtins.complex", "builtins.slice", "numpy.dtype", "torch.device")
_MUTABLE = (_ORDERED, "builtins.set", "collections.Counter", "builtins.bytearray")
_DROPPED = object()
_NO_FORM = "it has no plain form"
_LOST = Change(
    ReasonCode.TENSOR_LOST, "this tensor or array has no plain form", loss="its values are dropped"
)
_SHARD = Change(
    ReasonCode.TENSOR_LOST,
    "the file has only one rank's part of this DTensor; convert the folder of all ranks' files to join them",
    loss="the part takes the place of the whole tensor",
)


def allowed_containers(readers: Sequence[Reader]) -> set[str]:
    """Return the optional containers that these readers all allow. Some have no `weights_only` at all."""
    loaders = (reader.torch_census["weights_only"] for reader in readers)
    lists = [loader["globals"].split() for loader in loaders if loader]
    return {path for path in _OPTIONAL.split() if all(path in names for names in lists)}


def make_plain(checkpoint: Checkpoint, allowed: Names[str]) -> tuple[Value, list[Change]]:
    """Return the saved object as plain data, and the changes. A change that repeats is listed once."""
    everything = inventory.data_in(checkpoint.root, *checkpoint.strays)
    builder = _Builder(checkpoint.byteorder, allowed, {})
    root = builder.build(checkpoint.root)
    missing = builder.left_out(everything, root)
    if missing:
        # The usual forms leave out parts of some objects. This time, the parts that hold data are kept.
        builder = _Builder(checkpoint.byteorder, allowed, missing)
        root = builder.build(checkpoint.root)
        missing = builder.left_out(everything, root)
    if root is _DROPPED:
        raise CannotConvert("the saved object has no plain form", "`xcompat inspect` shows what it holds")
    if checkpoint.strays:
        builder.record("calls whose results the pickle does not keep are dropped", "", _NO_FORM)
    losses = [*at_each(_SHARD, builder.shards), *at_each(_LOST, (place.path for place in missing.values()))]
    return root, [*builder.changes.values(), *losses]


class _Builder:
    def __init__(self, byteorder: str | None, allowed: Names[str], wanted: dict[Hashable, Place]) -> None:
        self.changes: dict[str, Change] = {}
        self.arrays: dict[Node, Value] = {}
        """The plain form of each array."""
        self.shards: list[str] = []
        """The places of the DTensors of which the result has only a part."""
        self._byteorder, self._allowed, self._wanted = byteorder, allowed, wanted
        self._needed = inventory.holders_of(wanted.values())
        self._done: dict[Node, Value] = {}
        self._unfinished: set[Node] = set()
        self._hashable: dict[Node, bool] = {}

    def build(self, root: Value) -> Value:
        try:
            return self.plain(root, "")
        except RecursionError:
            fix = "take a part with --weights"
            raise LimitError("the saved object is nested too deeply to rebuild", fix) from None

    def left_out(self, everything: dict[Hashable, Place], root: Value) -> dict[Hashable, Place]:
        """Return the entries of the inventory whose values `root` lacks."""
        missing = inventory.left_out(everything, root)
        if not self.arrays:
            return missing
        used = {node for node, _ in walk(root)}
        carried = {old for old, new in self.arrays.items() if not isinstance(new, Node) or new in used}
        return {key: place for key, place in missing.items() if key not in carried}

    def record(self, message: str, place: str, loss: str = "") -> None:
        code = ReasonCode.DROPPED if loss == _NO_FORM else ReasonCode.PLAIN
        earlier = self.changes.get(message, Change(code, message, place, 0, loss))
        self.changes[message] = earlier._replace(places=earlier.places + 1)

    def plain(self, value: Value, place: str) -> Value:
        if not isinstance(value, Node):
            return self._atom(value, place)
        if value in self._unfinished:
            return self._drop("a reference back to an object that holds it", place)
        if value not in self._done:
            self._unfinished.add(value)
            self._done[value] = self._node(value, place[:2000])
            self._unfinished.remove(value)
        elif self._done[value] is _DROPPED:
            self._drop(_described(value), place)
        return self._done[value]

    def _drop(self, what: str, place: str) -> Value:
        self.record(f"{what} is dropped", place, _NO_FORM)
        return _DROPPED

    def _becomes(self, value: Value, what: str, place: str, result: Value) -> Value:
        if result is not _DROPPED:
            self.record(f"{_described(value)} becomes {what}", place)
        return result

    def _atom(self, value: Value, place: str) -> Value:
        if type(value) is Py2Str:
            return str(value) if value.is_utf8 else self._atom(value.raw, place)
        if isinstance(value, (bytes, bytearray)):
            if "_codecs.encode" in self._allowed:
                return call("_codecs.encode", bytes(value).decode("latin1"), "latin1")
            return self._becomes(
                value, "a uint8 tensor", place, make_tensor("uint8", [len(value)], Memory(value))
            )
        if type(value) is int and value.bit_length() >= 2040:  # Protocol 2 needs an opcode that is refused.
            return self._becomes(value, "hexadecimal text", place, hex(value))
        return value

    def _node(self, node: Node, place: str) -> Value:
        if isinstance(node, (Storage, StorageView)):
            kind = (node.base if isinstance(node, StorageView) else node).type
            return node if _is_constant(kind) else self._drop(f"a storage of {kind.path}", place)
        large = large_bytes(node)
        if large and "_codecs.encode" in self._allowed:
            return node
        if large:
            tensor = make_tensor("uint8", [large.data().size], large.data())
            return self._becomes(b"", "a uint8 tensor", place, tensor)
        if isinstance(node, Nested):
            return self.plain(node.checkpoint.root, place)
        if isinstance(node, Dict):
            return Dict(self._entries(node.entries, place))
        if isinstance(node, (List, Tuple)):
            return type(node)(self._items(node.items, place))
        if isinstance(node, Collection):
            return self._node(call("builtins.set", List(node.items)), place)
        if isinstance(node, Call):
            return self._call(node, place)
        return (
            node if isinstance(node, Global) and _is_constant(node) else self._drop(_described(node), place)
        )

    def _items(self, items: Iterable[Value], place: str) -> list[Value]:
        """A dropped item becomes None, so that the others keep their positions."""
        found = (self.plain(item, f"{place}[{number}]") for number, item in enumerate(items))
        return [None if item is _DROPPED else item for item in found]

    def _entries(self, entries: Iterable[tuple[Value, Value]], place: str) -> list[tuple[Value, Value]]:
        kept: dict[Value, Value] = {}
        entries = list(entries)
        for old_key, old in entries:
            key = self.plain(old_key, place)
            inner = f"{place}[{'...' if isinstance(key, Node) or key is _DROPPED else json.dumps(key)[:200]}]"
            if not self._is_hashable(key) or key in kept:
                if self._is_needed(old_key, old):
                    name = _unused(f"entry {len(kept)}", [*kept, *(other for other, _ in entries)])
                    pair = Tuple(self._items([old_key, old], inner))
                    kept[name] = self._becomes("an entry whose key has no plain form", "a pair", inner, pair)
                else:
                    self._drop("an entry whose key has no distinct plain form", inner)
            else:
                kept[key] = self.plain(old, inner)
        return [entry for entry in kept.items() if entry[1] is not _DROPPED]

    def _is_needed(self, *parts: Value) -> bool:
        return any(isinstance(part, Node) and part in self._needed for part in parts)

    def _is_hashable(self, value: Value) -> bool:
        if type(value) is Tuple:
            if value not in self._hashable:
                self._hashable[value] = all(map(self._is_hashable, value.items))
            return self._hashable[value]
        is_mutable = type(value) is Call and value.path in _MUTABLE
        return not (value is _DROPPED or is_mutable or isinstance(value, (Dict, List)))

    def _call(self, node: Call, place: str) -> Value:
        path = node.path
        if embedded_storage(node):
            return self.plain(embedded_storage(node), place)
        if as_bytes(node) is not None:
            return self._atom(as_bytes(node), place)
        if path in _TORCH_CALLS or path == "torch.Size" or path in self._allowed:
            copied = self._copied(node, place)
            if copied is not None:
                return copied
        if tensors.inside(node) is not None or tensors.is_wrapper_subclass(node):
            return self._special_tensor(node, place)
        if path == _ORDERED:
            return self._ordered(node, place)
        if state_dicts.is_module(node):
            try:
                return self._module(node, place)
            except CannotConvert:
                pass  # It is then kept as its attributes.
        known = to_plain_data.as_plain_data(node, self._byteorder)
        if known:
            self.record(known[1] or f"{_described(node)} becomes plain data", place)
            result = self.plain(known[0], place)
            if arrays.is_array(node) or path in tensors.FROM_ARRAY:
                self.arrays[node.args[0] if path in tensors.FROM_ARRAY else node] = result
            return result
        return _DROPPED if arrays.is_array(node) else self._object(node, place)

    def _special_tensor(self, node: Call, place: str) -> Value:
        """A subclass or a parameter is its values. One that holds other tensors becomes a dict of them."""
        state, spread = tensors.tensor_state(node), as_dtensor(node)
        inner = tensors.inside(node)
        if inner is None and spread:
            inner = spread.local
            self.shards.append(place)
        held = tensors.tensor_attributes(node) if values.is_only_attributes(state) else {"state": state}
        if inner is None:
            described = node.args[2].items[1:3]
            held.update({_unused(name, held): item for name, item in zip(("dtype", "shape"), described)})
            loss = "its values are kept, but a model cannot load them in that form"
            self.record(f"{_described(node)} becomes a dict of its inner tensors and attributes", place, loss)
            return self._node(Dict(held.items()), place)
        if self._is_needed(*held.values()):
            content = self._node(Dict([(_unused("data", held), inner), *held.items()]), place)
            return self._becomes("a tensor with other tensors as attributes", "a dict", place, content)
        if held:
            self._drop("each attribute of a tensor", place)
        return self._becomes(node, "a plain tensor", place, self.plain(inner, place))

    def _module(self, node: Call, place: str) -> Value:
        state_dict = state_dicts.state_dict_of(node)
        if self._is_needed(node):
            others = state_dicts.other_tensors(node, state_dict, self._wanted)
            if others:
                where = f"the attribute {state_dicts.OTHER_TENSORS} of its state dict"
                self.record(f"the tensors of a model that have no key are kept in {where}", place)
                state_dicts.with_other_tensors(state_dict, others)
        return self._becomes(node, "its state dict", place, self._ordered(state_dict, place))

    def _copied(self, node: Call, place: str) -> Call | None:
        """Copy an allowed call with plain arguments. Return None if it is not an ordinary call."""
        if node.kind != REDUCE or node.spread or node.items or node.entries or node.states or node.effects:
            return None
        args = [self.plain(arg, place) for arg in node.args]
        if node.path.endswith("_parameter") and not all(map(tensors.is_tensor, args[:1])):
            return None
        is_set = node.path == "builtins.set"
        if _DROPPED in args or (
            is_set and not all(self._is_hashable(i) for arg in args for i in getattr(arg, "items", ()))
        ):
            return None
        return call(node.path, *args)

    def _ordered(self, node: Call, place: str) -> Call:
        # Python 2 passes the entries as a list of pairs.
        pairs = [
            pair.items
            for arg in node.args[:1]
            for pair in getattr(arg, "items", ())
            if isinstance(pair, Collection)
        ]
        result = call(_ORDERED)
        result.entries = self._entries(
            [*((pair[0], pair[1]) for pair in pairs if len(pair) == 2), *node.entries], place
        )
        attributes = self._entries(values.fields(node).items(), place)
        result.state = Dict(attributes) if attributes else None
        return result

    def _object(self, node: Call, place: str) -> Value:
        """Keep what an object of any other class holds: its entries, items, attributes or arguments."""
        kind, args = class_of(node), values.arguments_of(node)
        fields = values.fields(node) if values.is_only_attributes(node.state) else {}
        if kind and kind.module.startswith("omegaconf.") and fields.keys() & {"_content", "_val"}:
            content = self.plain(fields.get("_content", fields.get("_val")), place)
            return content if "_val" in fields else self._becomes(node, "plain data", place, content)
        if node.path == "builtins.getattr" and len(node.args) == 2 and str(node.args[1]).isupper():
            return self._becomes("an enum member", "its name", place, self.plain(node.args[1], place))
        is_class = kind is not None and (
            kind.name.rpartition(".")[2].lstrip("_")[:1].isupper() or node.states
        )
        if not (is_class or (kind and kind.module == "builtins")):
            return self._whole(node, place) if self._is_needed(node) else self._drop(_described(node), place)
        # A subclass of a number, a string or a tuple is given its value when it is made.
        is_value = bool(args) and (node.kind == NEW or node.path == "copyreg._reconstructor")
        if node.entries or node.items or (fields and is_value):
            keys = {key for key, _ in node.entries if isinstance(key, str)}
            extra = [item for name, item in fields.items() if name not in keys] if fields else node.states
            if self._is_needed(*node.states, node.kwargs, *(args if node.entries or node.items else ())):
                return self._whole(node, place)
            if extra:
                self._drop(f"each extra attribute of {_described(node)}", place)
            if not (node.entries or node.items):
                return self._by_arguments(node, args, place)
            content = Dict(node.entries) if node.entries else List(list(node.items))
            return self._becomes(
                node, "a dict" if node.entries else "a list", place, self._node(content, place)
            )
        if node.kwargs is not None or (fields and any(type(arg) is not Global for arg in args)):
            return self._whole(node, place)
        if fields:
            content = self._node(Dict(fields.items()), place)
            return self._becomes(node, "a dict of its attributes", place, content)
        return self._by_arguments(node, [*args, *node.states], place)

    def _whole(self, node: Call, place: str) -> Value:
        """Keep an object's attributes, and beside them everything else that it is made from."""
        is_named = values.is_only_attributes(node.state)
        held = values.fields(node) if is_named else {}
        parts = {
            "function": node.func if self._is_needed(node.func) else None,
            "args": Tuple(values.arguments_of(node)) if values.arguments_of(node) else None,
            "kwargs": node.kwargs,
            "entries": Dict(node.entries) if node.entries else None,
            "items": List(list(node.items)) if node.items else None,
            "state": None if is_named else node.state,
        }
        held.update({_unused(name, held): part for name, part in parts.items() if part is not None})
        return self._becomes(
            node, "a dict of all that it holds", place, self._node(Dict(held.items()), place)
        )

    def _by_arguments(self, node: Call, parts: list[Value], place: str) -> Value:
        """An enum member or a number's subclass is its one argument, and a named tuple is all of them."""
        name = class_of(node).name  # type: ignore[union-attr]
        if name in ("range", "xrange") and [type(part) for part in parts] == [int] * 3 and parts[2]:
            numbers = range(*parts)[: arrays.MOST_LISTED + 1]
            parts = [List(list(numbers))] if len(numbers) <= arrays.MOST_LISTED else parts
        elif node.path == "builtins.bytearray" and len(parts) <= 1:
            parts = parts or [b""]
        elif name.islower() and node.path not in _VALUE_CLASSES:
            parts = []
        if not parts or type(parts[0]) is Global:
            return self._whole(node, place) if self._is_needed(node) else self._drop(_described(node), place)
        if node.path in ("torch.device", "numpy.dtype"):
            words = parts[:2] if name == "device" else parts[:1]
            text = ":".join(str(word) for word in words if isinstance(word, (str, int)))
            return self._becomes(node, "text", place, text)
        result = self.plain(parts[0] if len(parts) == 1 else Tuple(parts), place)
        return self._becomes(node, "its value" if len(parts) == 1 else "a tuple", place, result)


def _unused(name: str, taken: Names[Value]) -> str:
    while name in taken:
        name += "_"
    return name


def _is_constant(name: Global) -> bool:
    """Whether this is a dtype, a quantization scheme or a storage class."""
    is_constant = name.name in ITEM_SIZES or re.fullmatch(_TORCH_CONSTANTS, name.name)
    return bool(is_constant) and name.module in ("torch", "torch.storage", "torch.cuda")


def _described(value: Value) -> str:
    if type(value) is Global:
        return f"the class or function {value.path[:200]}"
    kind = class_of(value)
    if tensors.tensor_state(value) is not None and type(value.args[1]) is Global:
        kind = value.args[1]
    if kind:
        return "a method or attribute" if kind.path == "builtins.getattr" else f"a {kind.path[:200]}"
    return (
        value
        if type(value) is str
        else "an object"
        if isinstance(value, Node)
        else f"a {type(value).__name__}"
    )
