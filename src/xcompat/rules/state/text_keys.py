"""Fails training state whose integer keys became text, as torch's `dcp_to_torch_save` writes it."""

from __future__ import annotations

import functools

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Node
from xcompat.formats.model.numbered_state import keyed_by_text, restore_numbers
from xcompat.reason_codes import ReasonCode

_MESSAGE = "this state has text such as '0' for its integer keys, so load_state_dict silently ignores it"
_FIX = "turn those keys into integers before you load it"


def detect(file: FileIndex, reader: Reader) -> list[Finding]:
    return file.derived(_findings)


def _findings(file: FileIndex) -> list[Finding]:
    seen: set[Node] = set()
    tables = ((place, keyed_by_text(place.node, seen)) for place in file.mappings)
    return [
        Finding(
            ReasonCode.STATE_KEYS, _MESSAGE, _FIX, place, repair=functools.partial(restore_numbers, table)
        )
        for place, table in tables
        if table is not None
    ]
