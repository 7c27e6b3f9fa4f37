"""Checks and converts the byte order of an archive's tensors, and of the numbers in its pickles."""

from __future__ import annotations

import functools
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity
from xcompat.engine.readers import Reader, section_of
from xcompat.profiles.sections import TORCHSCRIPT
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.analysis import Analysis, Edit
from xcompat.rules.torchscript.loading import loader_of

_LITTLE_ENDIAN = "the tensor bytes are little-endian: a flatbuffer does not say (--byteorder states it)"
_FIX = "export it on a machine with the target's byte order"


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if loader_of(file, reader) is None:
        return
    analysis = file.derived(Analysis)
    script, profile = analysis.script, reader.torchscript
    has_storages = any(pickled.storages for pickled in script.pickles.values())
    has_tensors = has_storages or (script.model and script.model["tensors"])
    if has_tensors and script.is_flatbuffer and not script.checkpoint.byteorder:
        yield Assumption(_LITTLE_ENDIAN)
    has_pickles = script.model is None and not script.is_flatbuffer
    if has_pickles and script.pickle_order not in profile["pickle_orders"]:
        order, severity, subject = script.pickle_order, Severity.FAILS, "pickles"
        message = f"{reader.label} on {reader.target.platform} cannot read its {order}-endian pickles"
    elif has_tensors and script.tensor_order != profile["byteorder"]:
        order, severity, subject = script.tensor_order, Severity.UNKNOWN, "tensors"
        message = f"its tensors are {order}-endian, and whether {reader.label} swaps them was not measured"
    else:
        return
    repair = _reordering(analysis)
    yield Finding(ReasonCode.SCRIPT_BYTE_ORDER, message, _FIX, "", severity, repair, subject=subject)


def _reordering(analysis: Analysis) -> Edit | None:
    """Find the edit that converts the archive to byte orders that all targets read."""
    script = analysis.script
    machines = [
        section_of(reader.evidence, reader.machine.name, TORCHSCRIPT) for reader in analysis.file.readers
    ]
    known = [profile for profile in machines if profile is not None and "byteorder" in profile]
    if not known or len(known) < len(machines) or script.model or script.bytecode_version is not None:
        return None
    tensors = {profile["byteorder"] for profile in known}
    pickles = set.intersection(*(set(profile["pickle_orders"]) for profile in known))
    is_typed = all(storage.dtype for pickled in script.pickles.values() for storage in pickled.storages)
    if len(tensors) != 1 or not pickles or not is_typed:
        return None
    orders = (*tensors, max(pickles))
    if orders == (script.tensor_order, script.pickle_order):
        return None
    return functools.partial(script.store_orders, *orders)
