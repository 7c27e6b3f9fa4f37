"""Gives equal data one form, whichever pickle protocol and library versions saved it."""

from __future__ import annotations

import contextlib
import hashlib
import re
from typing import Any, Iterable, NamedTuple, Sequence

from xcompat.errors import CannotConvert, LimitError, NotACheckpoint
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model import arrays, state_dicts, tensors, values
from xcompat.formats.model.checkpoint import Nested
from xcompat.formats.model.expansion import Expansion
from xcompat.formats.model.inventory import data_in
from xcompat.formats.model.nodes import (
    Call,
    Collection,
    Dict,
    FrozenSet,
    Global,
    Keyed,
    LargeBytes,
    List,
    Node,
    Py2Str,
    Set,
    Storage,
    StorageView,
    Tuple,
    Value,
)
from xcompat.formats.model.tensors import Tensor, as_tensor, make_tensor
from xcompat.formats.reader import open_checkpoint
from xcompat.rules.common.to_plain_data import as_plain_data

_SHOWN_BYTES = 256
_DEEPEST = 50
_DEEPEST_NAME = 4
_LONGEST_KEY = 200
_PRIVATE_HOMES = re.compile(r"(?<=^numpy\.)_(?=core\.)|(?<=^pathlib\.)_local\.|(?<=^torch\.)_(?=tensor\.)")
_SETS = ("builtins.set", "builtins.frozenset")
_SPARSE = ("torch._utils._rebuild_sparse_tensor", "torch._utils._rebuild_sparse_csr_tensor")
_META = "torch._utils._rebuild_meta_tensor_no_storage"


class Symbol(NamedTuple):
    """Stands for a value that is no atom. It equals no string."""

    text: str

    def __repr__(self) -> str:
        return f"<{self.text}>"


class Part(NamedTuple):
    """A value that another one holds."""

    name: str
    value: Value
    key_type: str = "str"
    is_extra: bool = False
    """Whether a state dict leaves it out."""


class Form(NamedTuple):
    """A node as it is compared: a tensor or a plain value, and the parts that it holds."""

    tensor: Tensor | None = None
    value: Any = None
    parts: Sequence[Part] = ()


class Forms:
    """Describes the nodes of one checkpoint. Each use of a node counts towards `expansion`."""

    def __init__(self, byteorder: str, expansion: Expansion) -> None:
        self._byteorder, self._expansion = byteorder, expansion
        self._known: dict[Node, Form] = {}

    def atom(self, value: Value) -> Any:
        if type(value) is Py2Str and not value.is_utf8:
            value = value.raw
        return _of_bytes(Memory(value)) if isinstance(value, (bytes, bytearray)) else value

    def of(self, node: Node, depth: int = 0) -> Form:
        """Describe `node`. `depth` counts the keys and the sets that it lies within."""
        form = self._known.get(node) if depth == 0 else None
        if form is None:
            form = self._form(node, depth)
            if depth == 0:
                self._known[node] = form
        self._expansion.enter(node, len(form.parts))
        return form

    def _form(self, node: Value, depth: int) -> Form:
        if not isinstance(node, Node):
            return Form(value=self.atom(node))
        if type(node) is Global:
            return Form(value=Symbol(_PRIVATE_HOMES.sub("", node.path)))
        if isinstance(node, (Storage, StorageView)):
            return Form(_over(node))
        if values.as_blob(node) is not None:
            return _of_blob(values.as_blob(node))
        if isinstance(node, (Set, FrozenSet)):
            return self._set(node.items, depth)
        if isinstance(node, Collection):
            return Form(value=Symbol("empty list"), parts=_numbered(node.items))
        if isinstance(node, Dict):
            return Form(value=Symbol("empty dict"), parts=self._entries(node, depth))
        if type(node) is Call:
            return self._tensor(node, depth) if tensors.is_tensor(node) else self._call(node, depth)
        return Form(parts=_arguments(node.children()))

    def _tensor(self, node: Call, depth: int) -> Form:
        inner = tensors.inside(node)
        if inner is None and node.path in tensors.FROM_ARRAY:
            plain = arrays.plain_tensor(node, self._byteorder)
            inner = None if plain is node else plain
        if inner is not None and depth < _DEEPEST:
            state = tensors.tensor_state(node)
            held = tensors.tensor_attributes(node) if values.is_only_attributes(state) else {"(state)": state}
            form = self._form(inner, depth + 1)
            own = [Part(name, item, is_extra=not data_in(item)) for name, item in held.items()]
            return form._replace(parts=[*form.parts, *own])
        tensor = as_tensor(node)
        if tensor and tensor.rebuild.name == "_rebuild_qtensor":
            parts = [Part("(options)", item) for item in tensor.args[4:5]]
            if tensor.dtype in tensors.PACKED:
                layout = Tuple([tensor.dtype, tensor.offset, *tensor.shape, *tensor.strides])
                return Form(_bytes_of(tensor.storage), parts=[*parts, Part("(layout)", layout)])
            return Form(tensor, parts=parts)
        if tensor:
            return Form(tensor)
        if node.path in _SPARSE and len(node.args) == 2 and type(node.args[1]) is Tuple:
            # Newer builds add whether the indices are sorted.
            data = [item for item in node.args[1].items if not (item is None or type(item) is bool)]
            return Form(parts=[Part("(layout)", node.args[0]), *_arguments(data)])
        if node.path == _META:
            return Form(parts=[Part("(class)", node.func), *_arguments(node.args[:2])])
        return self._object(node, depth)

    def _call(self, node: Call, depth: int) -> Form:
        path = node.path
        if tensors.embedded_storage(node):
            return self._form(tensors.embedded_storage(node), depth)
        if state_dicts.is_module(node):
            with contextlib.suppress(CannotConvert):
                weights = state_dicts.state_dict_of(node)
                others = Dict(state_dicts.other_tensors(node, weights).items())
                parts = [*self._entries(weights, depth), *_extra({state_dicts.OTHER_TENSORS: others})]
                return Form(value=Symbol("empty dict"), parts=parts)
        if not (node.args or node.items) and (values.as_mapping(node) or state_dicts.is_state_dict(node)):
            held = values.fields(node)
            held.pop("_metadata", None)
            return Form(value=Symbol("empty dict"), parts=[*self._entries(node, depth), *_extra(held)])
        if path in _SETS and [type(arg) for arg in node.args] == [List]:
            return self._set(node.args[0].items, depth)
        if path == "builtins.bytearray" and node.args[1:] == ["latin-1"] and isinstance(node.args[0], str):
            with contextlib.suppress(UnicodeEncodeError):  # Python 3.7 writes its bytes as text.
                return self._form(node.args[0].encode("latin-1"), depth + 1)
        if path == "builtins.bytearray" and len(node.args) <= 1 and depth < _DEEPEST:
            return self._form(node.args[0] if node.args else b"", depth + 1)
        if arrays.is_array(node):
            with contextlib.suppress(*arrays.UNUSUAL):
                return self._array(node, depth)
        elif path.startswith(("numpy.", "pathlib.")) or path.endswith(".TorchVersion"):
            known = as_plain_data(node, self._byteorder)
            if known and path.startswith("pathlib."):
                return Form(value=Symbol(f"{node.func.name} {known[0]}"))
            if known:
                return self._form(known[0], depth)
        return self._object(node, depth)

    def _array(self, node: Call, depth: int) -> Form:
        found = arrays.read_array(node)
        if arrays.is_masked(node):
            mask = [Part("(mask)", arrays.read_mask(node).as_tensor(self._byteorder))]
        else:
            mask = []
        if found.dtype:
            return Form(as_tensor(found.as_tensor(self._byteorder)), parts=mask)
        if found.code[0] in "OUS" and found.numel <= arrays.MOST_LISTED:
            form = self._form(found.as_lists(), depth)
            return form._replace(parts=[*form.parts, *mask])
        dtype = node.state.items[2] if node.states else node.args[1]
        layout = Tuple([*found.shape, found.is_fortran and len(found.shape) > 1])
        return Form(
            parts=[Part("(dtype)", dtype), Part("(layout)", layout), Part("(data)", found.data), *mask]
        )

    def _object(self, node: Call, depth: int) -> Form:
        """An object of an unknown class is compared by all that makes it."""
        parts = [Part("(class)", values.class_of(node) or node.func), *_arguments(values.arguments_of(node))]
        parts += [*self._entries(node, depth), *_numbered(node.items)]
        if len(node.states) == 1 and values.is_only_attributes(node.state):
            parts += [Part(name, item) for name, item in values.fields(node).items()]
        else:
            parts += [Part("(state)", state) for state in node.states]
        if node.kwargs is not None:
            parts.append(Part("(keywords)", node.kwargs))
        return Form(parts=[*parts, *(Part("(effect)", effect) for effect in node.effects)])

    def _set(self, items: Iterable[Value], depth: int) -> Form:
        parts = [Part(f"{{{self._text(item, depth)}}}", item) for item in items]
        return Form(value=Symbol("empty set"), parts=sorted(parts, key=lambda part: part.name))

    def _entries(self, mapping: Keyed, depth: int) -> list[Part]:
        parts = []
        for key, item in mapping.entries:
            if isinstance(key, str):
                parts.append(Part(key, item))
                continue
            if depth > _DEEPEST_NAME:  # A key can lead back to the dict that has it.
                parts.append(Part("...", item))
                continue
            form = self.of(key, depth + 1) if isinstance(key, Node) else Form(value=key)
            if isinstance(form.value, str) and not form.parts:
                parts.append(Part(form.value, item))
            elif form.tensor or form.parts:
                name = self._text(key, depth)
                parts += [Part(name, item, "object"), Part(f"{name} (key)", key, "object")]
            else:
                parts.append(Part(self._text(key, depth), item, _key_type(form.value)))
        return parts

    def _text(self, value: Value, depth: int) -> str:
        """Name a key or a set's member by its content, so that their order makes no difference."""
        if depth > _DEEPEST_NAME:
            return "..."
        form = self.of(value, depth + 1) if isinstance(value, Node) else Form(value=self.atom(value))
        if form.tensor:
            return f"tensor {list(form.tensor.shape)}"
        if not form.parts:
            is_huge = type(form.value) is int and form.value.bit_length() > 256
            return _shortened(hex(form.value) if is_huge else repr(form.value))
        parts = sorted(form.parts, key=lambda part: (len(part.name), part.name))
        return _shortened(f"({', '.join(self._text(part.value, depth + 1) for part in parts)})")


def _key_type(key: Any) -> str:
    return "number" if isinstance(key, (int, float)) else type(key).__name__


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_KEY:
        return text
    return f"{text[:100]}... {hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _numbered(items: Iterable[Value]) -> list[Part]:
    return [Part(str(number), item, "number") for number, item in enumerate(items)]


def _arguments(items: Iterable[Value]) -> list[Part]:
    return [Part(f"({number})", item) for number, item in enumerate(items)]


def _extra(attributes: dict[str, Value]) -> list[Part]:
    return [Part(name, item, is_extra=True) for name, item in attributes.items()]


def _over(storage: Storage | StorageView) -> Tensor | None:
    """Describe a storage as a tensor of all its items."""
    base, offset = (storage, 0) if isinstance(storage, Storage) else (storage.base, storage.offset)
    if base.dtype is None or base.dtype in tensors.PACKED:
        return _bytes_of(base)
    return as_tensor(make_tensor(base.dtype, [storage.numel], base.data, offset=offset))


def _bytes_of(storage: Storage) -> Tensor | None:
    return as_tensor(make_tensor("uint8", [storage.data.size], storage.data))


def as_node(value: Value) -> Value:
    """Return an atom as it is, unless it is bytes that may hold a checkpoint."""
    is_long = isinstance(value, bytes) and len(value) > _SHOWN_BYTES
    return LargeBytes(bytes, Memory(value)) if is_long else value


def _of_blob(data: Blob | None) -> Form:
    """A checkpoint that is stored as bytes is compared by its content, which `convert` may have rewritten."""
    assert data is not None
    if data.size > _SHOWN_BYTES and data.read(0, 2).startswith((b"PK", b"\x80")):
        with contextlib.suppress(NotACheckpoint, LimitError):
            inner = open_checkpoint(data, plain_pickles=True)
            is_all = inner.end == inner.size and not inner.format.is_exported
            if is_all and (inner.storages or inner.nested) and inner.byteorder != "big":
                return Form(parts=_arguments(Nested(inner).children()))
    return Form(value=_of_bytes(data))


def _of_bytes(data: Blob) -> Any:
    if data.size <= _SHOWN_BYTES:
        return data.read()
    digest = hashlib.sha256()
    for chunk in data.chunks():
        digest.update(chunk)
    return Symbol(f"{data.size:,} bytes with the sha256 {digest.hexdigest()}")
