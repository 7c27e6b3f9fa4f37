"""Makes one tensor of its pieces, once it is certain that they cover it exactly."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from xcompat.formats.io.blobs import CHUNK, Blob
from xcompat.formats.joining.interleaving import Shape, count
from xcompat.formats.joining.streaming import Box, Joined
from xcompat.formats.joining.unjoined import BY_TORCH, SAME_SAVE, Unjoinable
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.inventory import data_in
from xcompat.formats.model.nodes import Call, Dict, Value
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import Tensor, as_tensor, make_tensor, tensor_state, unwrapped


class Piece(NamedTuple):
    """A box of a tensor, with the dtype of its items and the name of the file that has it."""

    box: Box
    dtype: str | None
    file: str


def dense(value: Value, file: str) -> Tensor:
    """Return the tensor that `value` is, if its stored values are all that there is to it."""
    tensor = as_tensor(unwrapped(value))
    is_plain = tensor is not None and tensor.rebuild.name != "_rebuild_qtensor" and tensor.item_size
    if not (tensor and is_plain) or data_in(tensor_state(value)) or _has_bits(tensor):
        raise Unjoinable(f"its part in {file} is not a plain dense tensor", BY_TORCH)
    return tensor


def _has_bits(tensor: Tensor) -> bool:
    return any(type(arg) is Dict and any(bit for _, bit in arg.entries) for arg in tensor.args[6:])


def piece(tensor: Tensor, offsets: Shape, file: str) -> Piece:
    """Describe a little-endian tensor as the piece that starts at `offsets`."""
    values = Contiguous(tensor, "little", set())
    storage = tensor.storage.data
    return Piece(
        Box(offsets, tensor.shape, storage if values.is_storage else values, storage), tensor.dtype, file
    )


def joined(dtype: str | None, shape: Shape, pieces: Sequence[Piece]) -> Call:
    """Return the whole tensor. Raises `Unjoinable` for a gap, an overlap, or replicas that differ."""
    if dtype is None or dtype not in ITEM_SIZES or min(shape, default=0) < 0 or count(shape) >= 1 << 62:
        raise Unjoinable(f"xcompat knows no {dtype} tensor of the shape {list(shape)}", BY_TORCH)
    distinct: dict[tuple[Shape, Shape], Piece] = {}
    for one in pieces:
        box = one.box
        if not count(box.shape):
            continue
        if one.dtype != dtype:
            raise Unjoinable(f"its part in {one.file} is {one.dtype}, and the whole is {dtype}", SAME_SAVE)
        is_within = all(0 <= at <= whole - own for at, own, whole in zip(box.offsets, box.shape, shape))
        if not (is_within and len(box.offsets) == len(box.shape) == len(shape)):
            raise Unjoinable(f"its part in {one.file} lies outside the shape {list(shape)}", SAME_SAVE)
        first = distinct.setdefault((box.offsets, box.shape), one)
        if first is not one and not same_bytes(first.box.values, box.values):
            raise Unjoinable(f"its replicas in {first.file} and {one.file} differ", SAME_SAVE)
    if count(shape):
        _require_tiling(shape, list(distinct.values()), ())
    return make_tensor(dtype, shape, Joined(shape, ITEM_SIZES[dtype], [one.box for one in distinct.values()]))


def same_bytes(first: Blob, second: Blob) -> bool:
    """Compare by the recorded CRCs where both have one, so that a replica need not be read."""
    if first.size != second.size:
        return False
    if first.crc is not None and second.crc is not None:
        return first.crc == second.crc
    return all(first.read(at, CHUNK) == second.read(at, CHUNK) for at in range(0, first.size, CHUNK))


def _require_tiling(shape: Shape, pieces: list[Piece], index: Shape) -> None:
    """Cut the next dimension wherever a piece starts or ends. All `pieces` hold the indices `index`."""
    if not pieces:
        where = f"its values at {list(index)}" if index else "its values"
        raise Unjoinable(f"there is a gap, since no file has {where}", SAME_SAVE)
    axis = len(index)
    if axis == len(shape):
        if len(pieces) > 1:
            files = f"{pieces[0].file} and {pieces[1].file}"
            raise Unjoinable(f"its parts in {files} overlap at {list(index)}", SAME_SAVE)
        return
    starts: dict[int, list[Piece]] = {0: []}
    for one in pieces:
        starts.setdefault(one.box.offsets[axis], []).append(one)
        starts.setdefault(one.box.offsets[axis] + one.box.shape[axis], [])
    held: list[Piece] = []
    for cut in sorted(starts.keys() - {shape[axis]}):
        held = [one for one in held if one.box.offsets[axis] + one.box.shape[axis] > cut] + starts[cut]
        _require_tiling(shape, held, (*index, cut))
