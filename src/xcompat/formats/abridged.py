"""Makes a small stand-in for a checkpoint of very many tensors, on which to try conversions quickly.

What must be done to a file depends on the kinds of its tensors and keys, and not on how many there are. A
stand-in is only planned for. It is never written, and no verdict on it is reported.
"""

from __future__ import annotations

import copy
import re
from typing import Hashable, Iterable, Sequence, TypeVar

from xcompat.formats.containers.safetensors.reader import Header
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Dict, List, Node, Storage, Value
from xcompat.formats.model.values import as_mapping

T = TypeVar("T")

_MANY = 200
_DEEPEST = 4
_PLAIN_TENSOR = "torch._utils._rebuild_tensor_v2"
_NUMBERS = re.compile(r"[0-9]+")


def abridged(checkpoint: Checkpoint) -> Checkpoint:
    """Return a copy in which each large dict or list keeps only the first of its entries of each kind."""
    small = copy.copy(checkpoint)
    if checkpoint.format.holds_only_tensors:
        header = checkpoint.content_as(Header)
        entries = list(header.tensors.items())
        kinds = ((_pattern(name), entry["dtype"], len(entry["shape"])) for name, entry in entries)
        small.content = header._replace(tensors=dict(_first_of_each(entries, kinds)))
    elif not checkpoint.format.is_exported:
        small.root = _abridged(checkpoint.root, _DEEPEST, set())
    return small


def _abridged(value: Value, depth: int, seen: set[Node]) -> Value:
    is_dict = as_mapping(value) is not None
    if not depth or not (is_dict or type(value) is List) or value in seen:
        return value
    seen.add(value)
    small = copy.copy(value)
    if is_dict:
        kinds = (_entry_kind(key, item) for key, item in value.entries)
        small.entries = [
            (key, _abridged(item, depth - 1, seen)) for key, item in _first_of_each(value.entries, kinds)
        ]
    else:
        kept = _first_of_each(value.items, map(_tensor_kind, value.items))
        small.items = [_abridged(item, depth - 1, seen) for item in kept]
    return small


def _first_of_each(items: Sequence[T], kinds: Iterable[Hashable]) -> Sequence[T]:
    """Drop each item whose kind came before, if there are many items. The kind None is never dropped."""
    if len(items) <= _MANY:
        return items
    first: dict[Hashable, T] = {}
    for position, (item, kind) in enumerate(zip(items, kinds)):
        first.setdefault(position if kind is None else kind, item)
    return list(first.values())


def _entry_kind(key: Value, item: Value) -> Hashable:
    """Describe a tensor, or a dict of tensors as an optimizer keeps for each parameter, with its key."""
    if isinstance(key, Node):
        return None
    if type(item) is Dict:
        inner = tuple((name, _tensor_kind(part)) for name, part in item.entries)
        return (_pattern(key), inner) if all(kind for _, kind in inner) else None
    kind = _tensor_kind(item)
    return kind and (_pattern(key), kind)


def _tensor_kind(value: Value) -> Hashable:
    """Describe an ordinary dense tensor. Any other value gives None."""
    if type(value) is not Call or len(value.args) != 6 or value.path != _PLAIN_TENSOR or value.states:
        return None
    storage = value.args[0]
    return (storage.dtype, storage.device) if type(storage) is Storage else None


def _pattern(key: Value) -> str:
    """Keys that differ only in their numbers, as those of a model's layers do, are of one kind."""
    return _NUMBERS.sub("0", key) if isinstance(key, str) else type(key).__name__
