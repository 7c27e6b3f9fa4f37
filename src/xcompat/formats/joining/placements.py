"""Works out which values of the whole tensor a rank holds, from what it saved."""

from __future__ import annotations

import itertools
from typing import List, NamedTuple, Sequence, Tuple

from xcompat.formats.joining.interleaving import Shape, count
from xcompat.formats.joining.pieces import Piece, dense, piece
from xcompat.formats.joining.unjoined import BY_TORCH, SAME_SAVE, Unjoinable
from xcompat.formats.model.dtensors import PACKAGE, DTensor, as_dtensor
from xcompat.formats.model.nodes import Collection, Global, Value
from xcompat.formats.model.tensors import as_tensor, is_wrapper_subclass, tensor_state
from xcompat.formats.model.values import arguments_of, class_of, fields, integers

Runs = List[Tuple[int, int]]
"""Indices along one dimension, as the start and the length of each run of them."""

_MOST_RUNS = 1 << 12
_MOST_RANKS = 1 << 20


class Whole(NamedTuple):
    """What every rank knows of the whole tensor."""

    dtype: str | None
    shape: Shape


class Ranks(NamedTuple):
    """The rank that saved a tensor, and all the ranks of its job that the tensor knows of."""

    own: int
    all: Sequence[int]


def whole_of(value: Value) -> Whole | None:
    """Describe the whole, if `value` is one rank's part of a `DTensor` or a `ShardedTensor`."""
    if not (is_wrapper_subclass(value) and (as_dtensor(value) or _sharded_state(value))):
        return None
    dtype, shape = (*value.args[2].items, None, None, None)[1:3]
    return Whole(dtype.name if type(dtype) is Global else None, integers(shape) or ())


def pieces_of(value: Value, file: str) -> list[Piece]:
    """Return the pieces that one rank has of a tensor that `whole_of` describes."""
    spread = as_dtensor(value)
    if spread:
        return _of_dtensor(spread, file)
    found = []
    for shard in _items(_sharded_state(value)[0]):
        offsets = integers(fields(fields(shard).get("metadata")).get("shard_offsets"))
        if offsets is None:
            raise Unjoinable(f"its part in {file} does not say where it starts", BY_TORCH)
        found.append(piece(dense(fields(shard).get("tensor"), file), offsets, file))
    return found


def ranks_of(value: Value) -> Ranks | None:
    """Tell which rank saved a tensor that `whole_of` describes, if the tensor records that."""
    spread = as_dtensor(value)
    if not spread:
        group = fields(_sharded_state(value)[2])
        own, size = group.get("global_rank"), group.get("global_world_size")
        return (
            Ranks(own, range(size)) if type(own) is int and type(size) is int and size < _MOST_RANKS else None
        )
    mesh = fields(spread.spec.get("mesh"))
    mesh = fields(mesh.get("_root_mesh") or mesh.get("_parent_mesh")) or mesh
    ranks = _items(mesh.get("_flatten_rank_map") or mesh.get("_flatten_mesh_list"))
    shape, coordinates = _mesh_shape(mesh), integers(mesh.get("_coordinate_on_dim"))
    if not (shape and coordinates and _lies_in(coordinates, shape)) or len(ranks) != count(shape):
        return None
    position = sum(at * count(shape[axis + 1 :]) for axis, at in enumerate(coordinates))
    return Ranks(ranks[position], ranks) if all(type(rank) is int for rank in ranks) else None


def _sharded_state(value: Value) -> Sequence[Value]:
    """Return the shards, the metadata and the process group of a `ShardedTensor`, or nothing."""
    kind, state = value.args[1], _items(tensor_state(value))
    is_sharded = type(kind) is Global and kind.name == "ShardedTensor" and kind.module.startswith(PACKAGE)
    return state if is_sharded and len(state) >= 3 else ()


def _of_dtensor(spread: DTensor, file: str) -> list[Piece]:
    mesh = fields(spread.spec.get("mesh"))
    if "_coordinate_on_dim" in mesh and mesh["_coordinate_on_dim"] is None:
        return []  # This rank is not in the mesh.
    sizes, coordinates = _mesh_shape(mesh), integers(mesh.get("_coordinate_on_dim"))
    if not (sizes and coordinates and _lies_in(coordinates, sizes) and len(sizes) == len(spread.placements)):
        raise Unjoinable(f"{file} describes its device mesh in a way that xcompat does not know", BY_TORCH)
    if not _has_usual_order(spread):
        raise Unjoinable("it has a shard_order of its own, which xcompat does not know", BY_TORCH)
    held: list[Runs] = [[(0, length)] for length in spread.shape]
    for placement, size, coordinate in zip(spread.placements, sizes, coordinates):
        _apply(placement, size, coordinate, held)
    local, expected = dense(spread.local, file), tuple(map(_length, held))
    if local.shape != expected and (local.numel or count(expected)):
        shapes = f"the shape {list(local.shape)}, where its placements give {list(expected)}"
        raise Unjoinable(f"its part in {file} has {shapes}", SAME_SAVE)
    if count([len(runs) for runs in held]) > _MOST_RUNS:
        raise Unjoinable(f"its part in {file} is spread over too many places", BY_TORCH)
    found = []
    for box in itertools.product(*map(_with_local_starts, held)):
        offset = local.offset + sum(at * step for (_, _, at), step in zip(box, local.strides))
        view = local._replace(offset=offset, shape=tuple(length for _, length, _ in box))
        found.append(piece(view, tuple(start for start, _, _ in box), file))
    return found


def _apply(placement: Value, size: int, coordinate: int, held: list[Runs]) -> None:
    """Narrow `held` to what the rank at `coordinate` of `size` keeps under this placement."""
    kind = class_of(placement)
    name = kind.name if kind and kind.module.startswith(PACKAGE) else ""
    if name == "Replicate" or (name.endswith("Partial") and size == 1):
        return
    state = fields(placement)
    axis: Value = state.get("dim")
    groups = state.get("split_factor", 1)
    is_shard = name in ("Shard", "_StridedShard") and type(axis) is int and type(groups) is int
    if not (is_shard and -len(held) <= axis < len(held) and 0 < groups <= _MOST_RUNS):
        what = kind.name[:100] if kind else "unnamed"
        raise Unjoinable(f"xcompat does not know how to join the placement {what}", BY_TORCH)
    # A strided shard has its share of each of the groups that a later dimension of the mesh will take.
    runs = held[axis]
    held[axis] = [
        run for group in range(groups) for run in _chunk(_chunk(runs, groups, group), size, coordinate)
    ]
    if len(held[axis]) > _MOST_RUNS:
        raise Unjoinable("each of its parts is spread over too many places", BY_TORCH)


def _chunk(runs: Runs, chunks: int, number: int) -> Runs:
    """Return one chunk as `torch.chunk` cuts them: all are equally long, until the indices run out."""
    each = -(-_length(runs) // chunks)
    first, end = number * each, (number + 1) * each
    spans = (
        (start - at, max(first, at), min(end, at + length)) for start, length, at in _with_local_starts(runs)
    )
    return [(shift + low, high - low) for shift, low, high in spans if low < high]


def _length(runs: Runs) -> int:
    return sum(length for _, length in runs)


def _with_local_starts(runs: Runs) -> list[tuple[int, int, int]]:
    ends = itertools.accumulate(length for _, length in runs)
    return [(start, length, end - length) for (start, length), end in zip(runs, ends)]


def _has_usual_order(spread: DTensor) -> bool:
    """Whether each dimension of the tensor is cut by the mesh's dimensions from left to right."""
    for entry in _items(spread.spec.get("shard_order")):
        order = integers((*arguments_of(entry), None, None)[1]) if class_of(entry) else None
        if order is None or list(order) != sorted(order):
            return False
    return True


def _mesh_shape(mesh: dict[str, Value]) -> Shape | None:
    """Up to torch 2.9 a mesh has a tensor of ranks. Later it has a layout, whose sizes can be nested."""
    ranks = as_tensor(mesh.get("mesh"))
    if ranks:
        return ranks.shape
    layout = fields(mesh.get("_layout"))
    axes = [fields(axis).get("shape") for axis in _items(layout.get("axes"))] or _items(layout.get("shape"))
    sizes = [(axis,) if type(axis) is int else integers(axis) for axis in axes or [layout.get("shape")]]
    known = [size for size in sizes if size is not None]
    return tuple(map(count, known)) if len(known) == len(sizes) else None


def _lies_in(coordinates: Shape, shape: Shape) -> bool:
    return len(coordinates) == len(shape) and all(0 <= at < size for at, size in zip(coordinates, shape))


def _items(value: Value) -> Sequence[Value]:
    return value.items if isinstance(value, Collection) else ()
