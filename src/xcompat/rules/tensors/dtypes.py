"""Finds dtypes that the target lacks. The repair changes them to a wider dtype that holds every value."""

from __future__ import annotations

from typing import Iterator

from xcompat.advice.remedies import AS_ZIP
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Call, Storage
from xcompat.formats.model.transcode import WIDER, widen
from xcompat.formats.model.traversal import Place
from xcompat.profiles.encodings import OK
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common import tensor_encodings
from xcompat.rules.common.edits import each
from xcompat.rules.common.name_lookup import Presence, presence
from xcompat.rules.common.tensor_encodings import (
    WITH_DTYPE,
    all_read,
    all_read_zip,
    encodings_in,
    outcome,
    storage_under,
)

_UNTYPED = "torch.storage.UntypedStorage"


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    for encoding, places in encodings_in(file).items():
        if tensor_encodings.is_dtype(encoding) and outcome(file, reader, encoding) != OK:
            yield _lacking(file, reader, encoding, places)
        elif encoding.startswith(("untyped ", "bare ")):
            yield from _untyped_in_legacy(file, reader, places)


def _lacking(file: FileIndex, reader: Reader, encoding: str, places: list[Place]) -> Finding:
    family, _, dtype = encoding.partition(" ")
    names = (WITH_DTYPE, _UNTYPED, f"torch.{dtype}") if family == "untyped" else (places[0].node.type.path,)
    is_tried = outcome(file, reader, encoding) is not None
    if not is_tried and Presence.ABSENT not in [presence(reader, name) for name in names]:
        message = f"{dtype} tensors were never tried on {reader.label}"
        return uncertain(ReasonCode.UNMEASURED, message, VERIFY, places[0])
    wider = next((other for other in WIDER.get(dtype, ()) if all_read(file, f"dtype {other}")), None)
    can_widen = wider is not None and (family == "dtype" or _is_only_dtype(file, places, dtype))
    return Finding(
        ReasonCode.MISSING_DTYPE,
        f"{reader.label} cannot load {'an untyped storage' if family == 'bare' else dtype + ' tensors'}",
        "save torch.view_as_real(tensor)" if "complex" in dtype else "save it in a dtype that the target has",
        places[0],
        repair=each(_widen, places, file, dtype, wider) if can_widen else None,
        loss=f"{dtype} becomes {wider}" if can_widen else "",
        places=len(places),
        explains=names,
    )


def _is_only_dtype(file: FileIndex, places: list[Place], dtype: str) -> bool:
    """Whether no tensor reads these storages as another dtype. Widening would change that tensor too."""
    storages = {storage_under(place.node) for place in places}
    return not any(
        storage_under(place.node) in storages
        for encoding, others in encodings_in(file).items()
        if encoding.startswith("untyped ") and encoding != f"untyped {dtype}"
        for place in others
    )


def _widen(node: Call | Storage, file: FileIndex, dtype: str, wider: str) -> None:
    if isinstance(node, Storage):
        widen(file.checkpoint, node, dtype, wider)
        return
    function, args = tensor_encodings.rebuilt_by(node)
    storage = storage_under(node)
    if function.path == WITH_DTYPE and storage is not None:
        widen(file.checkpoint, storage, dtype, wider)
        del args[6]
        tensor_encodings.set_rebuild_function(node, tensor_encodings.DENSE)


def _untyped_in_legacy(file: FileIndex, reader: Reader, places: list[Place]) -> Iterator[Finding]:
    streams = [stream for stream in file.streams if stream.format.is_legacy]
    if not streams or reader.torch_census["tensors"]["legacy"]["bare untyped storage"] == OK:
        return
    in_legacy = {storage for stream in streams for storage in stream.storages}
    affected = [place for place in places if storage_under(place.node) in in_legacy]
    if affected:
        message = f"its dtype needs an untyped storage, which {reader.label} cannot read from a legacy file"
        fix = AS_ZIP if all_read_zip(file) else "save it in another dtype"
        found = Finding(ReasonCode.LEGACY_CONTAINER, message, fix, affected[0])
        yield found._replace(places=len(affected), by_layout=not file.checkpoint.nested)
