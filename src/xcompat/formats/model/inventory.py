"""Lists every tensor and array in a saved object, wherever it is, to tell which ones an edit leaves out."""

from __future__ import annotations

from typing import Container, Hashable, Iterable, Iterator

from xcompat.formats.model.arrays import is_array
from xcompat.formats.model.dtensors import is_mesh
from xcompat.formats.model.nodes import Call, Node, Storage, StorageView, Value
from xcompat.formats.model.tensors import as_tensor, is_tensor
from xcompat.formats.model.traversal import Place


def data_in(*roots: Value) -> dict[Hashable, Place]:
    """Return the first place of each dense tensor, bare storage and array, by a key that copies of it share.

    A tensor of another kind, such as a sparse one, is listed as the dense tensors that it is made of.
    """
    found: dict[Hashable, Place] = {}
    seen: set[Node] = set()
    pending = [Place(None, 0, root) for root in reversed(roots) if isinstance(root, Node)]
    while pending:
        place = pending.pop()
        node, first = place.node, 0
        if node in seen:
            continue
        seen.add(node)
        tensor = as_tensor(node)
        if tensor:
            found.setdefault((tensor.storage, tensor.offset, tensor.shape, tensor.strides), place)
            first = 4  # Its storage and its shape come before that, and its scales or attributes after.
        elif type(node) is StorageView:
            found.setdefault(node.base, place)
            continue
        elif type(node) is Storage or is_array(node):
            found[node] = place
        elif is_mesh(node):
            continue
        parts = reversed(list(enumerate(node.children()))[first:])
        pending += [Place(place, index, part) for index, part in parts if isinstance(part, Node)]
    return found


def left_out(before: dict[Hashable, Place], *after: Value) -> dict[Hashable, Place]:
    """Return the entries of an inventory that are in none of the values `after`."""
    kept = set(data_in(*after))
    kept.update([key[0] for key in kept if isinstance(key, tuple)])
    return {key: place for key, place in before.items() if key not in kept}


def outermost_tensor(place: Place, besides: Container[Node] = ()) -> Place:
    """Return the place of the whole that a listed tensor is a part of, such as a sparse tensor."""
    wholes = [outer for outer in chain(place) if is_tensor(outer.node) and outer.node not in besides]
    return wholes[-1] if wholes else place


def chain(place: Place | None) -> Iterator[Place]:
    """Yield `place` and the places that it lies within, innermost first."""
    while place is not None:
        yield place
        place = place.parent


def holders_of(places: Iterable[Place]) -> set[Node]:
    """Return the nodes at these places, and those that they lie within."""
    visited: set[Place] = set()
    for place in places:
        for outer in chain(place):
            if outer in visited:
                break
            visited.add(outer)
    return {place.node for place in visited}


def all_holders(root: Value) -> set[Node]:
    """Return each tensor and array, and each node from which one can be reached by any way."""
    parents: dict[Node, list[Node]] = {}
    data: list[Node] = []
    pending = [root] if isinstance(root, Node) else []
    while pending:
        node = pending.pop()
        if type(node) is Storage or (type(node) is Call and (is_tensor(node) or is_array(node))):
            data.append(node)
            continue
        for part in node.children():
            if isinstance(part, Node):
                if part not in parents and part is not root:
                    pending.append(part)
                parents.setdefault(part, []).append(node)
    found = set(data)
    while data:
        fresh = set(parents.get(data.pop(), ())) - found
        found |= fresh
        data += fresh
    return found
