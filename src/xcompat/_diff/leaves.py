"""Lists everything that a file or a folder holds, as tensors and plain values by dotted name."""

from __future__ import annotations

import contextlib
import hashlib
from typing import Any, Iterator, NamedTuple

from xcompat.errors import CannotConvert
from xcompat.formats import damage, limits
from xcompat.formats.model import state_dicts
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Collection, Global, Keyed, Node, Storage, Value
from xcompat.formats.model.tensors import Tensor, as_tensor, embedded_storage, make_tensor, unwrapped
from xcompat.formats.model.values import as_blob, as_bytes, as_mapping, large_bytes

_LITERAL_LATER = ("builtins.bytearray", "builtins.set", "builtins.frozenset")
"""An old protocol calls these with their content, where a later one has an opcode for them."""


class Leaf(NamedTuple):
    """A tensor with the byte order of its storage, or else a plain value."""

    tensor: Tensor | None
    byteorder: str = "little"
    value: Any = None
    holder: str = ""
    """The dotted place of the dict or the model that holds it."""


def leaves_in(checkpoint: Checkpoint) -> dict[str, Leaf]:
    """Return the leaves by their dotted names."""
    found: dict[str, Leaf] = {}
    for name, leaf in _walk(checkpoint):
        while name in found:  # `{"a.b": 1}` and `{"a": {"b": 1}}` have the same dotted name.
            name += "'"
        found[name] = leaf
    return found


def _walk(checkpoint: Checkpoint) -> Iterator[tuple[str, Leaf]]:
    order = checkpoint.byteorder or "little"
    pending: list[tuple[str, str, Value, tuple[Node, ...]]] = [("", "", checkpoint.root, ())]
    for _ in range(2 * limits.MAX_OBJECTS):
        if not pending:
            return
        name, holder, value, around = pending.pop()
        value = embedded_storage(value) or unwrapped(value)
        if type(value) is Call and value.path in _LITERAL_LATER and len(value.args) == 1:
            value = value.args[0]
        if type(value) is Storage:
            value = make_tensor(
                value.dtype or "uint8", [value.numel if value.dtype else value.data.size], value.data
            )
        tensor = as_tensor(value)
        parts = _parts(value, tensor) if isinstance(value, Node) and value not in around else []
        if len(around) > 500:
            raise damage.past_limit("objects are nested too deeply to compare", 500)
        if tensor or not parts:
            yield name or ".", Leaf(tensor, order, None if tensor else _plain(value, around), holder)
        pending += [
            (f"{name}.{key}" if name else key, name, item, (*around, value)) for key, item in parts[::-1]
        ]
    raise damage.past_limit("it holds too many values to compare", 2 * limits.MAX_OBJECTS)


def _parts(value: Node, tensor: Tensor | None) -> list[tuple[str, Value]]:
    """Return what a node holds, by name. An object of an unknown class is compared by all that makes it."""
    if tensor:
        # A quantized tensor has its scales here, and another one its conj and neg bits.
        extra = (
            tensor.args[4:5]
            if "qtensor" in tensor.rebuild.name
            else [a for a in tensor.args[6:] if as_mapping(a)]
        )
        return [("(options)", item) for item in extra]
    if type(value) is Call and state_dicts.is_module(value):
        with contextlib.suppress(CannotConvert):
            value = state_dicts.state_dict_of(value)
    if (
        isinstance(value, Keyed)
        and (as_mapping(value) or state_dicts.is_state_dict(value))
        and not getattr(value, "args", 0)
    ):
        return _entries(value)
    if type(value) is Call and as_blob(value) is None:
        fields = list(state_dicts.fields(value).items()) or [("(state)", state) for state in value.states]
        made = [("(class)", value.func), *((f"({number})", arg) for number, arg in enumerate(value.args))]
        return [*made, *_entries(value), *((str(n), item) for n, item in enumerate(value.items)), *fields]
    if isinstance(value, Collection):
        return [(str(number), item) for number, item in enumerate(value.items)]
    return (
        [] if type(value) is Call else [(f"({number})", item) for number, item in enumerate(value.children())]
    )


def _entries(mapping: Keyed) -> list[tuple[str, Value]]:
    found: list[tuple[str, Value]] = []
    for number, (key, item) in enumerate(mapping.entries):
        found += (
            [(f"(key {number})", key), (f"(value {number})", item)]
            if isinstance(key, Node)
            else [(str(key), item)]
        )
    return found


def _plain(value: Value, around: tuple[Node, ...]) -> Any:
    if not isinstance(value, Node):
        return value
    if value in around:
        return f"<the object {len(around) - around.index(value)} levels up>"
    large = large_bytes(value)
    if large:
        digest = hashlib.sha256()
        for chunk in large.data().chunks():
            digest.update(chunk)
        return f"<{large.data().size:,} bytes with the sha256 {digest.hexdigest()}>"
    if as_bytes(value) is not None:
        return as_bytes(value)
    return (
        f"<{value.path}>"
        if type(value) is Global
        else "<empty dict>"
        if isinstance(value, Keyed)
        else "<empty list>"
    )
