"""Reads what is intact in a file that is cut short or damaged."""

from __future__ import annotations

from xcompat.errors import NotACheckpoint
from xcompat.formats.containers.legacy.header import COUNT_BYTES
from xcompat.formats.containers.legacy.reader import count_matches, read_structure
from xcompat.formats.containers.safetensors.reader import read_header
from xcompat.formats.containers.zip import reader as zip_reader
from xcompat.formats.containers.zip import structure
from xcompat.formats.containers.zip.recovery import scan
from xcompat.formats.detection import count_newlines
from xcompat.formats.io.blobs import Blob, Slice, crc_of
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.edits import substitute
from xcompat.formats.model.nodes import Call, Keyed, Node, Storage, StorageView, Tuple, Value
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.reader import open_nested
from xcompat.formats.registry import LEGACY, SAFETENSORS, ZIP, format_of
from xcompat.reason_codes import ReasonCode

_REBUILDERS = (
    "torch._utils._rebuild",
    "torch._tensor._rebuild",
    "torch.tensor._rebuild",
    "torch.nn.parameter.",
)


def salvage(source: Blob, error: NotACheckpoint) -> tuple[Checkpoint, list[str]]:
    """Return the checkpoint without its lost tensors, and their places. `error` says what is wrong.

    A lost tensor's key is removed. Where it has no key, as in a list, None takes its place.
    Where salvage cannot help, this raises `error`, or the same error with a better fix.
    """
    if error.code not in (ReasonCode.TRUNCATED, ReasonCode.CORRUPT):
        raise error
    format = format_of(source)
    if format is SAFETENSORS:
        return _without_extra_bytes(source, error), []
    reader = _salvage_zip if format is ZIP else _salvage_legacy if format is LEGACY else None
    try:
        found = reader(source) if reader else None
    except NotACheckpoint:
        found = None
    if found is None:
        why = "it has no intact pickle from torch.save" if reader else "it is not a zip or legacy file"
        raise NotACheckpoint(error.code, error.cause, f"nothing can be salvaged, as {why}: get a fresh copy")
    checkpoint, lost = found
    if lost and len(lost) == len(checkpoint.storages):
        raise NotACheckpoint(error.code, error.cause, "none of its tensors is intact: get a fresh copy")
    open_nested(checkpoint)
    return checkpoint, _remove(checkpoint, lost)


def _without_extra_bytes(source: Blob, error: NotACheckpoint) -> Checkpoint:
    """Read a safetensors file up to the end of its last tensor."""
    try:
        end = read_header(source, allow_extra_bytes=True).data_end
    except NotACheckpoint:
        raise error from None
    tensors = Slice(source, 0, end)
    # If a transfer put a CR before each LF, the extra bytes lie among the values, and not behind them.
    newlines, converted = count_newlines(tensors)
    if 0 < converted == newlines <= source.size - end:
        fix = "each LF in it has become CR LF, so its values have moved: copy it again in binary mode"
        raise NotACheckpoint(error.code, error.cause, fix)
    return SAFETENSORS.read(tensors, ())


def _salvage_zip(source: Blob) -> tuple[Checkpoint, list[Storage]] | None:
    try:
        listed = structure.list_members(source)
    except structure.UNLISTABLE:
        listed = scan(source).members
    checkpoint = zip_reader.gather(ZIP, source, listed)
    members = {name: blob for name, blob in checkpoint.members.items() if _is_intact(blob)}
    if "data.pkl" not in members or any(name.startswith("code/") for name in checkpoint.members):
        return None
    checkpoint.members = members
    order = members["byteorder"].read(0, 8) if "byteorder" in members else b""
    checkpoint.byteorder = {b"little": "little", b"big": "big"}.get(order)
    checkpoint.byteorder_recorded = checkpoint.byteorder is not None
    zip_reader.parse_pickle(checkpoint, members["data.pkl"], "data.pkl")
    for storage in checkpoint.storages:
        storage.data = zip_reader.storage_member(members, "data", storage.key) or storage.data
    return checkpoint, [item for item in checkpoint.storages if item.data.size != item.nbytes]


def _salvage_legacy(source: Blob) -> tuple[Checkpoint, list[Storage]] | None:
    checkpoint, stored, position = read_structure(LEGACY, source)
    if checkpoint.checksummed and not _is_intact(checkpoint.checksummed["the pickle"]):
        return None
    starts_right, is_there = [], []
    for storage in stored:
        count = source.read(position, COUNT_BYTES)
        starts_right.append(len(count) < COUNT_BYTES or count_matches(storage, count))
        position += COUNT_BYTES + storage.data.size
        is_there.append(position <= source.size or not storage.data.size)
    if checkpoint.checksummed:
        lost = [item for item, there in zip(stored, is_there) if not (there and _is_intact(item.data))]
        return checkpoint, lost
    # Without CRCs, we only know that the damage starts in the storage before the first wrong count.
    sound = max(starts_right.index(False) - 1, 0) if False in starts_right else len(stored)
    return checkpoint, [item for index, item in enumerate(stored) if index >= sound or not is_there[index]]


def _is_intact(blob: Blob) -> bool:
    try:
        return blob.crc is None or crc_of(blob) == blob.crc
    except NotACheckpoint:
        return False


def _built_on(storages: list[Storage], nodes: list[Node]) -> set[Node]:
    """Return `storages` with the views, tensors and parameters among `nodes` that are built on them."""
    wholes: dict[Node, list[Node]] = {}
    pending: list[Value] = [node for node in nodes if type(node) is StorageView]
    pending += [node for node in nodes if type(node) is Call and node.path.startswith(_REBUILDERS)]
    seen = set(pending)
    while pending:
        whole = pending.pop()
        for part in whole.args if type(whole) is Call else whole.children():
            if isinstance(part, Node):
                wholes.setdefault(part, []).append(whole)
                if type(part) is Tuple and part not in seen:
                    seen.add(part)
                    pending.append(part)
    lost: set[Node] = set(storages)
    pending = list(storages)
    while pending:
        found = [whole for whole in wholes.get(pending.pop(), ()) if whole not in lost]
        lost.update(found)
        pending += found
    return lost


def _remove(checkpoint: Checkpoint, storages: list[Storage]) -> list[str]:
    """Remove everything that is built on `storages`, and return the places where it was."""
    visits = list(walk(checkpoint))
    lost = _built_on(storages, [node for node, _ in visits])

    def is_lost(value: Value) -> bool:
        return isinstance(value, Node) and value in lost

    places = []
    for node, place in visits:
        if node not in lost:
            # Each use is named: tied weights are one tensor under two keys.
            children = enumerate(node.children())
            places += [str(Place(place, index, child)) for index, child in children if is_lost(child)]
    for node, _ in visits:
        if isinstance(node, Keyed) and node.entries:
            node.entries = [entry for entry in node.entries if not any(map(is_lost, entry))]
    substitute(checkpoint, lambda value: None if is_lost(value) else value)
    return places
