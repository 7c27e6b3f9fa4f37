"""Finds a quantized state dict that has lost the versions of its layers, as a copy into a plain dict does.

`state_dict()` keeps them in the attribute `_metadata`. A layer that finds none expects its oldest keys.
"""

from __future__ import annotations

import json
from typing import Iterator, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Value
from xcompat.formats.model.state_dicts import fields
from xcompat.formats.model.tensors import as_tensor
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import as_mapping
from xcompat.reason_codes import ReasonCode

_PACKED, _MINIMUM = "_packed_params._packed_params", "min_val"
_FIX = "save state_dict() itself; if you copy it or rename its keys, do the same with its _metadata"
# An observer without a version raised on torch 1.13, and loaded on this one. Those between were not tried.
_OBSERVERS_NEED_NO_VERSION = (2, 13)
_LONGEST_KEY = 200


class _Unversioned(NamedTuple):
    """The places of the layers that have no version."""

    linear: list[str]
    observers: list[str]


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    linear, observers = file.derived(_unversioned)
    code = ReasonCode.UNUSABLE_STATE
    if linear:
        message = (
            "the state dict has no _metadata for this quantized layer, so load_state_dict raises KeyError"
        )
        yield Finding(code, message, _FIX, linear[0], places=len(linear))
    if observers and reader.target.version < _OBSERVERS_NEED_NO_VERSION:
        message = (
            f"the state dict has no _metadata for this per-channel observer, which {reader.label} may need"
        )
        yield Finding(code, message, _FIX, observers[0], Severity.UNKNOWN, places=len(observers))


def _unversioned(file: FileIndex) -> _Unversioned:
    found = _Unversioned([], [])
    for place in file.mappings_with(_PACKED, _MINIMUM):
        versioned = _versioned_layers(place.node)
        for key, value in place.node.entries:
            if not isinstance(key, str):
                continue
            holder, _, name = key.rpartition(".")
            if f".{key}".endswith(f".{_PACKED}"):
                # The packed weights are a layer of their own, inside the linear one. Both need a version.
                if not {holder, holder.rpartition(".")[0]} <= versioned:
                    found.linear.append(_place(place, key))
            elif name == _MINIMUM and holder.endswith("activation_post_process") and holder not in versioned:
                tensor = as_tensor(value)
                if tensor is not None and tensor.shape:
                    found.observers.append(_place(place, key))
    return found


def _versioned_layers(state_dict: Value) -> set[str]:
    metadata = as_mapping(fields(state_dict).get("_metadata"))
    records = ((layer, as_mapping(record)) for layer, record in (metadata.entries if metadata else ()))
    return {layer for layer, record in records if isinstance(layer, str) and record and "version" in record}


def _place(mapping: Place, key: str) -> str:
    return f"{mapping.path}[{json.dumps(key[:_LONGEST_KEY])}]"
