"""Edits of the options in JSON files. A `file` is a glob, and the configs nested in it are edited too."""

from __future__ import annotations

import contextlib
import functools
import json
import operator
import posixpath
import re
from typing import Any, Iterator, Mapping

from xcompat.model_folders.repairs.draft import Draft, Edit

_ROTARY_BASICS = ("rope_type", "type", "rope_theta", "partial_rotary_factor")
# These say who wrote a folder, or how training began. A trained model does not depend on them.
_RECORDS = r"\w+_version|(?:loftq|eva|corda)_config|auto_mapping|revision"
_NOT_OPTIONS = r"_.*|\w+_version|(?:torch_)?dtype|architectures|model_type"


def copy(file: str, **sources: str) -> Edit:
    """Give each new key the value at a dotted path. The old key stays, for the libraries that read it."""

    def edit(draft: Draft) -> None:
        for table in tables(draft, file):
            for key, path in sources.items():
                with contextlib.suppress(LookupError, TypeError):
                    table[key] = _at(table, path)

    return edit


def carry(source: str, file: str, **paths: str) -> Edit:
    """Give keys at the top of one file the values at dotted paths in another."""
    return lambda draft: draft.document(file).update(
        {key: _at(draft.document(source), path) for key, path in paths.items()}
    )


def rename(file: str, **old_keys: str) -> Edit:
    """Move the value of each old key to its new key."""

    def edit(draft: Draft) -> None:
        for table in tables(draft, file):
            for new, old in old_keys.items():
                if old in table:
                    table[new] = table.pop(old)

    return edit


def replace(file: str, key: str, pattern: str, new: str) -> Edit:
    """Rewrite the text of a key, where all of it matches a regular expression."""

    def edit(draft: Draft) -> None:
        for table in tables(draft, file):
            match = re.fullmatch(pattern, table[key]) if isinstance(table.get(key), str) else None
            if match:
                table[key] = match.expand(new)

    return edit


def put(file: str, **values: Any) -> Edit:
    """Set keys at the top of a file."""
    return lambda draft: draft.document(file).update(values)


def change(file: str, **values: Any) -> Edit:
    """Give new values to those of these keys that a file has."""

    def edit(draft: Draft) -> None:
        for table in tables(draft, file):
            table.update({key: value for key, value in values.items() if key in table})

    return edit


def only_if(file: str, path: str, value: Any) -> Edit:
    """Keep the entry from applying unless a file has this value at a dotted path."""

    def edit(draft: Draft) -> None:
        if _at(draft.document(file), path) != value:
            raise ValueError(f"{path} in {file} is not {value}")

    return edit


def drop(file: str, **defaults: Any) -> Edit:
    """Remove each key that has the given value, which is what a library without the key does anyway."""

    def edit(draft: Draft) -> None:
        for table in tables(draft, file):
            for key, default in defaults.items():
                if key in table and table[key] == default:
                    del table[key]

    return edit


def drop_unneeded(draft: Draft) -> None:
    """Remove the keys that the target lacks, if the writer's library says that they are at their defaults."""
    for file, options in draft.target.get("options", {}).items():
        theirs = draft.writer.get("options", {}).get(file, {})
        for key, option in options.items():
            is_unneeded = re.fullmatch(_RECORDS, key) or (key in theirs and not theirs[key]["matters"])
            if is_unneeded and not option["heeded"]:
                draft.document(file).pop(key, None)


def drop_ignored(draft: Draft) -> None:
    """Remove the keys of config.json that the writer does not know, and that change the target's model."""
    theirs = draft.writer["options"]["config.json"]
    for path, option in draft.target["options"]["config.json"].items():
        if option["matters"] and path in theirs and not (theirs[path]["heeded"] or theirs[path]["known"]):
            *outer, key = path.split(".")
            functools.reduce(operator.getitem, outer, draft.document("config.json")).pop(key, None)


def state_setting(draft: Draft) -> None:
    """Write out the one setting that the target takes to be something else than the writer does."""
    file = posixpath.basename(draft.problem.file)
    if file and draft.problem.key in draft.writer.get("config", {}):
        draft.document(file)[draft.problem.key] = draft.problem.value


def state_options(draft: Draft) -> None:
    """Write out each option that config.json leaves to a default, where the writer has another value.

    This carries a default that changed, and a key that the writer saves under a new name but knows by both.
    """
    _state_options(draft.document("config.json"), draft.target["config"], draft.writer["config"])


def _state_options(table: dict[str, Any], target: Mapping[str, Any], writer: Mapping[str, Any]) -> None:
    for key, value in writer.items():
        if key not in target or target[key] == value or value is None or re.fullmatch(_NOT_OPTIONS, key):
            continue
        if key not in table:
            table[key] = value
        elif (
            all(isinstance(item, dict) for item in (table[key], target[key], value)) and "model_type" in value
        ):
            _state_options(table[key], target[key], value)


def plain_floats(draft: Draft) -> None:
    """Write infinity as Python's json does, where newer versions write `{"__float__": "Infinity"}`."""

    def plain(table: dict[str, Any]) -> Any:
        return float(table["__float__"]) if list(table) == ["__float__"] else table

    draft.document("config.json").update(json.loads(draft.files["config.json"], object_hook=plain))


def rotary_scaling(path: str, type_key: str = "type") -> Edit:
    """Write the scaling in the rotary parameters at a dotted path as `rope_scaling`."""

    def edit(draft: Draft) -> None:
        for table in tables(draft, "config.json"):
            with contextlib.suppress(LookupError, TypeError):
                parameters = _at(table, path)
                kind = parameters["rope_type"]
                rest = {
                    key: value
                    for key, value in parameters.items()
                    # Phi-3 counts the keys, and takes the original length from the top of its config.
                    if key not in _ROTARY_BASICS and not (kind == "longrope" and table.get(key) == value)
                }
                if rest:
                    # The scaling of Llama 3 was never checked under the older key.
                    table["rope_scaling"] = {"rope_type" if kind == "llama3" else type_key: kind, **rest}

    return edit


def tables(draft: Draft, file: str) -> Iterator[dict[str, Any]]:
    """Yield the objects in the matching files: each file's own, those in its list, and its nested configs."""
    waiting = draft.documents(file)
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += item
        elif isinstance(item, dict):
            waiting += [value for value in item.values() if isinstance(value, dict) and "model_type" in value]
            yield item


def _at(table: Any, path: str) -> Any:
    for key in path.split("."):
        table = table[key]
    return table
