"""Merges the objects that several ranks saved: sharded tensors are joined, and all else must be equal."""

from __future__ import annotations

import itertools
from typing import Dict, Hashable, Mapping, Sequence

from xcompat.errors import LimitError
from xcompat.formats.io.blobs import Blob
from xcompat.formats.joining import placements
from xcompat.formats.joining.pieces import dense, joined, piece, same_bytes
from xcompat.formats.joining.unjoined import SAME_SAVE, FirstCopy, Unjoinable, stand_in
from xcompat.formats.model.checkpoint import Nested
from xcompat.formats.model.nodes import Call, Collection, Global, Keyed, Node, Storage, Value
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import PACKED, as_tensor
from xcompat.formats.model.values import as_blob
from xcompat.reason_codes import ReasonCode

Copies = Dict[str, Value]
"""One value as each file has it, by the file's name."""

_TAKE_FIRST = (
    "if each rank updates its own, as BatchNorm does with its statistics, keep the first rank's with "
    f"`xcompat convert --allow {ReasonCode.REPLICAS_DIFFER.value}`; otherwise take all files from one save"
)


class Merger:
    """Merges little-endian graphs into the nodes of the first, which it edits."""

    def __init__(self) -> None:
        self.ranks: dict[str, placements.Ranks] = {}
        """What each file's sharded tensors say of the ranks. The one that knows of the most is kept."""
        self._done: dict[tuple[int, ...], Value] = {}
        self._tensors: dict[Hashable, Value] = {}
        self._held: list[Copies] = []  # `_done` has the ids of these values, so they must stay alive.

    def merged(self, copies: Copies, name: str) -> Value:
        """Return the one value, or a stand-in for it."""
        try:
            return self._entry(copies, name)
        except RecursionError:
            raise LimitError(f"{name[:200] or 'the saved object'} is nested too deeply to join") from None

    def _entry(self, copies: Copies, name: str) -> Value:
        try:
            return self._value(copies, name)
        except Unjoinable as error:
            first = next(iter(copies.values()))
            known = placements.whole_of(first) or as_tensor(first, unwrap=True)
            if not known:
                return stand_in(name, error)
            copy = _first_copy(copies, name)
            if copy:
                error = Unjoinable(error.cause, _TAKE_FIRST)
            return stand_in(name, error, known.dtype, known.shape, copy)

    def _value(self, copies: Copies, name: str) -> Value:
        first = next(iter(copies.values()))
        if not isinstance(first, Node):
            _require_equal(
                {file: (type(item), item if item == item else "NaN") for file, item in copies.items()}
            )
            return first
        key = tuple(map(id, copies.values()))
        if key not in self._done:
            self._held.append(copies)
            self._done[key] = first  # An object may hold itself.
            try:
                self._done[key] = self._node(copies, first, name)
            except Unjoinable as error:
                self._done[key] = error
        if isinstance(self._done[key], Unjoinable):
            raise self._done[key]
        return self._done[key]

    def _node(self, copies: Copies, first: Node, name: str) -> Value:
        if any(map(placements.whole_of, copies.values())):
            return self._sharded(copies)
        _require_equal({file: _outline(item) for file, item in copies.items()})
        if type(first) is Storage or as_tensor(first) or as_blob(first) is not None:
            _require_same_bytes(copies)
        if isinstance(first, Collection):
            first.items = self._sequence({file: item.items for file, item in copies.items()}, name)
        elif type(first) is Nested:
            first.checkpoint.root = self._value({f: item.checkpoint.root for f, item in copies.items()}, name)
        elif type(first) is Call and as_blob(first) is None:
            self._call(copies, first, name)
        if isinstance(first, Keyed):
            first.entries = self._entries(copies, first, name)
        return first

    def _call(self, copies: Copies, first: Call, name: str) -> None:
        # A dense tensor was compared by its values, so its storage and its strides may differ.
        tensor = as_tensor(first)
        skipped = 0 if tensor is None else 4 if tensor.args is first.args else 3
        rest = self._sequence({file: item.args[skipped:] for file, item in copies.items()}, name)
        first.args = [*first.args[:skipped], *rest]
        first.kwargs = self._value({file: item.kwargs for file, item in copies.items()}, name)
        first.items = self._sequence({file: item.items for file, item in copies.items()}, name)
        first.states = self._sequence({file: item.states for file, item in copies.items()}, name)

    def _sequence(self, lists: Mapping[str, Sequence[Value]], name: str) -> list[Value]:
        _require_equal({file: len(items) for file, items in lists.items()})
        rows = enumerate(zip(*lists.values()))
        return [self._value(dict(zip(lists, row)), f"{name}.{number}"[-300:]) for number, row in rows]

    def _entries(self, copies: Copies, first: Keyed, name: str) -> list[tuple[Value, Value]]:
        """A dict gets the keys of all ranks, since each stage of a pipeline has layers of its own."""
        if any(isinstance(key, Node) for item in copies.values() for key, _ in item.entries):
            flat = {file: list(itertools.chain(*item.entries)) for file, item in copies.items()}
            merged = self._sequence(flat, name)
            return list(zip(merged[::2], merged[1::2]))
        by_key: dict[Value, Copies] = {}
        for file, mapping in copies.items():
            for key, item in mapping.entries:
                by_key.setdefault(key, {})[file] = item
        return [(key, self._entry(own, f"{name}.{key}".lstrip(".")[-300:])) for key, own in by_key.items()]

    def _sharded(self, copies: Copies) -> Value:
        wholes = {file: placements.whole_of(item) for file, item in copies.items()}
        _require_equal(wholes)
        for file, item in copies.items():
            ranks = placements.ranks_of(item)
            if ranks and (file not in self.ranks or len(ranks.all) > len(self.ranks[file].all)):
                self.ranks[file] = ranks
        whole = next(iter(wholes.values()))
        assert whole
        pieces = [one for file, item in copies.items() for one in placements.pieces_of(item, file)]
        if not all(one.box.values is one.box.storage for one in pieces):
            return joined(*whole, pieces)
        # Tied weights are two tensors on the same storages, and they stay tied.
        key = (whole, *(one.box for one in pieces))
        if key not in self._tensors:
            self._tensors[key] = joined(*whole, pieces)
        return self._tensors[key]


def _first_copy(copies: Copies, name: str) -> FirstCopy | None:
    """Return the first of the copies, if all are plain tensors of one dtype and shape."""
    file, first = next(iter(copies.items()))
    try:
        _require_equal({file: _outline(item) for file, item in copies.items()})
        tensor = dense(first, file)
        whole = as_tensor(joined(tensor.dtype, tensor.shape, [piece(tensor, (0,) * len(tensor.shape), file)]))
    except Unjoinable:
        return None
    return FirstCopy(name, whole.storage.data) if whole and as_tensor(first) else None


def _outline(value: Value) -> object:
    """Return what must be equal in all copies of a node, apart from the nodes that it holds."""
    tensor = as_tensor(value)
    if tensor:
        return value.path, tensor.dtype, tensor.shape
    if type(value) is Call:
        return value.path, value.kind, as_blob(value) is None
    if type(value) is Global:
        return value.path
    return (value.type.path, value.numel) if type(value) is Storage else type(value)


def _require_equal(copies: Mapping[str, object]) -> None:
    (first_file, first), *others = copies.items()
    for file, other in others:
        if other != first:
            raise _differing(first_file, file)


def _require_same_bytes(copies: Copies) -> None:
    (first_file, first), *others = copies.items()
    for file, other in others:
        if not same_bytes(_bytes(first), _bytes(other)):
            raise _differing(first_file, file)


def _bytes(value: Value) -> Blob:
    tensor = as_tensor(value)
    if tensor and tensor.item_size and tensor.dtype not in PACKED:
        values = Contiguous(tensor, "little", set())
        return tensor.storage.data if values.is_storage else values
    return tensor.storage.data if tensor else as_blob(value) or value.data


def _differing(first: str, second: str) -> Unjoinable:
    return Unjoinable(f"its replicas in {first} and {second} differ", SAME_SAVE)
