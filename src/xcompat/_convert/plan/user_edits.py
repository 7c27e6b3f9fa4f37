"""Applies the edits that the user asks for: rename classes, strip key prefixes, and state the byte order."""

from __future__ import annotations

from typing import Iterable, Mapping, Union

from xcompat._convert.results import Change, Refused
from xcompat.errors import UsageError
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Global, Keyed
from xcompat.formats.model.state_dicts import WRAPPERS, wrapped_keys
from xcompat.formats.model.tensors import is_tensor
from xcompat.formats.model.traversal import walk
from xcompat.formats.model.values import as_mapping, attributes
from xcompat.reason_codes import ReasonCode

Renames = Union[str, Iterable[str], Mapping[str, str], None]
Prefixes = Union[str, Iterable[str], None]


class UserEdits:
    """A caller's `rename`, `strip_prefix` and `byteorder`. A malformed one raises `UsageError`."""

    def __init__(self, rename: Renames, strip_prefix: Prefixes, byteorder: str | None) -> None:
        self.renames = _parse_renames(rename)
        self.prefixes = (strip_prefix,) if isinstance(strip_prefix, str) else tuple(strip_prefix or ())
        self.byteorder = byteorder
        self.changes_names = bool(self.renames or self.prefixes)
        if not all(isinstance(prefix, str) and prefix for prefix in self.prefixes):
            raise UsageError("a prefix to strip must be text, and not empty", "write it as in `module.`")
        if byteorder not in (None, "little", "big"):
            raise UsageError(f"unknown byte order {byteorder!r}", "use little or big")

    def state_byteorder(self, checkpoint: Checkpoint) -> list[str]:
        """Give `checkpoint` the byte order, or return a note if it records another."""
        checkpoint.byteorder = checkpoint.byteorder or self.byteorder
        if self.byteorder in (None, checkpoint.byteorder):
            return []
        return [f"the file says that it is {checkpoint.byteorder}-endian, so that order is used"]

    def apply(self, checkpoint: Checkpoint) -> tuple[list[Change], list[str]]:
        """Change the names in `checkpoint`. Return the changes, and a note for each edit without effect."""
        changes: list[Change] = []
        notes = []
        if self.changes_names and checkpoint.format.is_exported:
            raise Refused(
                "an exported model's names are part of its code, and cannot be changed",
                "change them in the module, and export it again",
            )
        if self.renames:
            renamed = _rename(checkpoint, self.renames)
            changes += renamed.values()
            notes += [f"the file does not name {old}" for old in self.renames if old not in renamed]
        for prefix in self.prefixes:
            stripped = _strip(checkpoint, prefix)
            changes += stripped
            if not stripped:
                notes.append(f"no state dict has a key that starts with {prefix!r}")
        return changes, notes


def _parse_renames(rename: Renames) -> dict[str, str]:
    if isinstance(rename, Mapping):
        pairs = list(rename.items())
    else:
        texts = [rename] if isinstance(rename, str) else rename or ()
        pairs = [(old.strip(), new.strip()) for old, _, new in (str(text).partition("=") for text in texts)]
    for old, new in pairs:
        if not (_is_dotted(old) and _is_dotted(new)) or dict(pairs)[old] != new:
            fix = "give each dotted name one new name, as in __main__.Net=mypkg.models.Net"
            raise UsageError(f"cannot rename {old!r} to {new!r}", fix)
    return dict(pairs)


def _is_dotted(name: object) -> bool:
    return isinstance(name, str) and all(part.isidentifier() for part in name.replace(":", ".", 1).split("."))


def _rename(checkpoint: Checkpoint, renames: Mapping[str, str]) -> dict[str, Change]:
    """Rename classes, functions, modules or packages. If several old names match, the longest is used."""
    changes: dict[str, Change] = {}
    longest_first = sorted(renames, key=len, reverse=True)
    for node, place in walk(checkpoint):
        if type(node) is not Global:
            continue
        old = next((old for old in longest_first if f"{node.path}.".startswith(f"{old}.")), None)
        if old is None:
            continue
        new = renames[old]
        if len(old) <= len(node.module):
            node.module = new + node.module[len(old) :]
        else:
            module, _, name = new.partition(":") if ":" in new else new.rpartition(".")
            if not module:
                raise UsageError(f"the new name of {old} has no module", f"write it as in mypkg.{new}")
            node.module, node.name = module, name + node.path[len(old) :]
        changes.setdefault(old, Change(ReasonCode.RENAME, f"{old} is now {new}", place.path))
    return changes


def _strip(checkpoint: Checkpoint, prefix: str) -> list[Change]:
    changes = []
    for node, place in list(walk(checkpoint)):
        mapping = as_mapping(node)
        if mapping is None:
            continue
        keys = [key for key, _ in mapping.entries if isinstance(key, str)]
        names = _without(keys, prefix)
        if not any(
            isinstance(key, str) and key in names and is_tensor(item) for key, item in mapping.entries
        ):
            continue
        staying = set(keys) - names.keys()
        for key, new in names.items():
            if new in staying:
                raise Refused(
                    f"{place} has both {key!r} and {new!r}", "convert it without stripping the prefix"
                )
            staying.add(new)
        mapping.entries = [
            (names.get(key, key) if isinstance(key, str) else key, item) for key, item in mapping.entries
        ]
        _strip_metadata(mapping, prefix, is_inner=not all(key.startswith(prefix) for key in names))
        changes.append(
            Change(ReasonCode.STRIP_PREFIX, f"{prefix!r} is removed from {len(names):,} keys", place.path)
        )
    return changes


def _without(keys: list[str], prefix: str) -> dict[str, str]:
    """Map each key that has the prefix to its new name. A wrapper's name is also removed within a key."""
    leading = {key: key[len(prefix) :] for key in keys if key.startswith(prefix)}
    # Where keys start with `module.`, a later one is more likely the name of a layer.
    return (
        wrapped_keys(keys, prefix)
        if prefix in WRAPPERS and not (leading and prefix == "module.")
        else leading
    )


def _strip_metadata(mapping: Keyed, prefix: str, is_inner: bool) -> None:
    # load_state_dict finds each module's version in `_metadata`, under the module's path.
    metadata = as_mapping((attributes(mapping) or mapping).get("_metadata"))
    if metadata is not None:
        paths = {f".{key}.": value for key, value in metadata.entries}
        count = -1 if is_inner else 1
        wrapped = [
            path for path in paths if path.startswith(f".{prefix}") or (is_inner and f".{prefix}" in path)
        ]
        moved = {path.replace(f".{prefix}", ".", count): paths.pop(path) for path in wrapped}
        metadata.entries = list({path[1:-1]: value for path, value in {**paths, **moved}.items()}.items())
