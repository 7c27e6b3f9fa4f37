"""Lists everything that a checkpoint holds, as tensors and plain values by dotted name."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from xcompat._diff.forms import Forms, Symbol, as_node
from xcompat.formats import damage
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.expansion import Expansion
from xcompat.formats.model.nodes import Node, Value
from xcompat.formats.model.tensors import Tensor

_DEEPEST = 500


class Leaf(NamedTuple):
    """A tensor with the byte order of its storage, or else a plain value."""

    tensor: Tensor | None
    byteorder: str = "little"
    value: Any = None
    holder: str = ""
    """The dotted place of the dict or the model that holds it."""
    key_types: tuple[str, ...] = ()
    """The type of each key on the way to it."""
    is_extra: bool = False
    """Whether a state dict would leave it out. It is then compared only if both files have it."""


def leaves_in(checkpoint: Checkpoint) -> dict[str, Leaf]:
    """Return the leaves by their dotted names."""
    found: dict[str, Leaf] = {}
    # `{"a.b": 1}` and `{"a": {"b": 1}}` have the same dotted name. The order of keys must not decide
    # which of them keeps it.
    rivals: dict[str, list[Leaf]] = {}
    for name, leaf in _walk(checkpoint):
        if name in found:
            rivals.setdefault(name, [found[name]]).append(leaf)
        found[name] = leaf
    for name, leaves in rivals.items():
        leaves.sort(key=lambda leaf: (leaf.is_extra, leaf.key_types, leaf.holder))
        found[name], number = leaves[0], 1
        for leaf in leaves[1:]:
            while f"{name} ({number})" in found:
                number += 1
            found[f"{name} ({number})"] = leaf
    return found


def _walk(checkpoint: Checkpoint) -> Iterator[tuple[str, Leaf]]:
    order = checkpoint.byteorder or "little"
    expansion = Expansion()
    forms = Forms(order, expansion)
    pending: list[tuple[str, str, tuple[str, ...], bool, Value]] = [("", "", (), False, checkpoint.root)]
    around: list[Node] = []
    while pending:
        name, holder, types, is_extra, value = pending.pop()
        value = as_node(value)
        if not isinstance(value, Node):
            yield name or ".", Leaf(None, order, forms.atom(value), holder, types, is_extra)
            continue
        del around[len(types) :]
        if value in around:
            back = Symbol(f"the object {len(around) - around.index(value)} levels up")
            yield name, Leaf(None, order, back, holder, types, is_extra)
            continue
        if len(around) > _DEEPEST:
            raise damage.past_limit("objects are nested too deeply to compare", _DEEPEST)
        around.append(value)
        form = forms.of(value)
        if form.tensor or all(part.is_extra for part in form.parts):
            yield name or ".", Leaf(form.tensor, order, form.value, holder, types, is_extra)
        pending += [
            (f"{name}.{key}" if name else key, name, (*types, key_type), is_extra or is_aside, item)
            for key, item, key_type, is_aside in reversed(form.parts)
        ]
