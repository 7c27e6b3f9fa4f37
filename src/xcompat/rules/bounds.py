"""Tensors that reach outside their storage. A reader refuses them, or grows the storage with garbage."""

from __future__ import annotations

from typing import Iterator

from xcompat.formats.tensors import as_tensor
from xcompat.rules.readers import Reader
from xcompat.rules.survey import Survey
from xcompat.rules.verdicts import Finding

# Several of their items share a byte.
_PACKED = ("quint4x2", "quint2x4")


def detect(file: Survey, reader: Reader) -> Iterator[Finding]:
    return iter(file.derived(_outside))


def _outside(file: Survey) -> list[Finding]:
    for path, places in file.calls.items():
        for place in places if "._rebuild_" in path else ():
            tensor = as_tensor(place.node)
            if tensor is None or tensor.dtype in _PACKED:
                continue
            held = tensor.storage.numel * tensor.storage.item_size
            is_negative = min((tensor.offset, *tensor.shape, *tensor.strides)) < 0
            if (
                is_negative
                or len(tensor.shape) != len(tensor.strides)
                or tensor.extent * tensor.item_size > held
            ):
                message = f"the tensor's shape, strides and offset do not fit its storage of {held:,} bytes"
                fix = "get a fresh copy; if a sharded model's storage was freed, gather it before saving"
                return [Finding("corrupt", message, fix, place)]
    return []
