"""Finds the names of wrappers in a state dict's keys. The file loads, but `load_state_dict` may fail."""

from __future__ import annotations

from xcompat._util.text import counted
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.model.state_dicts import WRAPPERS, wrapped_keys
from xcompat.formats.model.tensors import is_tensor
from xcompat.reason_codes import ReasonCode


def detect(file: FileIndex, reader: Reader) -> list[Finding]:
    return file.derived(_notes)


def _notes(file: FileIndex) -> list[Finding]:
    notes = []
    for place in file.mappings_with(*WRAPPERS):
        first, value = place.node.entries[0]
        if not isinstance(first, str) or not is_tensor(value):
            continue
        keys = [key for key, _ in place.node.entries if isinstance(key, str)]
        flags = ""
        for wrapper in WRAPPERS:
            count = len(wrapped_keys(keys, wrapper))
            if count:
                starts = all(key.startswith(wrapper) for key in keys)
                where = (
                    "every key starts with" if starts else f"{count:,} of {counted(len(keys), 'key')} have"
                )
                message = f"{where} {wrapper!r}, as saved from {WRAPPERS[wrapper]}"
                flags += f" --strip-prefix {wrapper}"
                fix = f"for an unwrapped model, run `xcompat convert{flags}`"
                notes.append(Finding(ReasonCode.KEY_PREFIX, message, fix, place, Severity.NOTE))
    return notes
