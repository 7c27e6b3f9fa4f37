"""Finds the models among the checkpoints of a zip or tar."""

from __future__ import annotations

from typing import Sequence

from xcompat._util.text import inline
from xcompat.errors import NotACheckpoint
from xcompat.formats.drafts import holding
from xcompat.formats.folders import names
from xcompat.formats.folders.archives import Member, in_member
from xcompat.formats.folders.artifact import shard_entries
from xcompat.formats.model.dtensors import names_sharded_tensors
from xcompat.formats.model.nodes import Dict, Value

_LISTED = 20


def with_shards_joined(members: Sequence[Member]) -> list[Member]:
    """Replace the shards of each index by one model, which has the name of that index."""
    values: dict[str, dict[str, Value]] = {}
    metadata: dict[str, dict[str, str]] = {}
    for name, shard, _, parts in members:
        try:
            entries = shard_entries(shard) if parts else {}
        except NotACheckpoint as error:
            raise in_member(name, error) from None
        for part in parts:
            held = values.setdefault(part.wanted_by, {})
            held.update({key: item for key, item in entries.items() if key in part.keys or key not in held})
            metadata.setdefault(part.wanted_by, {}).update(shard.metadata)
    models = [Member(name, holding(Dict(own.items()), metadata[name]), False) for name, own in values.items()]
    return [*models, *(member for member in members if not member.parts)]


def may_hold_weights(member: Member) -> bool:
    """Whether a member has tensors, and is not the state of an optimizer or a training loop."""
    checkpoint, format = member.checkpoint, member.checkpoint.format
    if format.is_exported or format.holds_only_tensors or checkpoint.is_draft:
        return True
    is_optimizer = set(format.keys(checkpoint)) == {"state", "param_groups"}
    is_state = is_optimizer or names.is_training_state(member.name.rpartition("/")[2])
    return bool(checkpoint.storages or checkpoint.nested) and not is_state


def how_to_choose(members: Sequence[Member], action: str) -> str:
    """Return the fix for an archive in which one of `members` must be chosen. `action` takes its name."""
    if any(names_sharded_tensors(member.checkpoint) for member in members):
        return "unpack it and name the folder, so that the files of its ranks are joined"
    return inline(f"{action}, from: {', '.join(member.name for member in members[:_LISTED])}")
