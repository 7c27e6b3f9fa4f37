"""Chooses the member of a zip or tar that `--weights` means."""

from __future__ import annotations

import re
from typing import Sequence

from xcompat._util.text import inline, nearest
from xcompat.errors import CannotConvert, NotACheckpoint, UsageError
from xcompat.formats.drafts import holding
from xcompat.formats.folders import names
from xcompat.formats.folders.archives import Member, in_member
from xcompat.formats.folders.artifact import shard_entries
from xcompat.formats.model.nodes import Dict, Value

_LISTED = 20


def choose_member(members: Sequence[Member], weights: str | bool, subject: str) -> tuple[Member, str | bool]:
    """Return the member, and the place within it. `weights` starts with the member's name, if it has one."""
    models = _joined_shards(members)
    likely = [*models, *(member for member in members if not member.parts and _may_hold_weights(member))]
    members = [*models, *members]
    choices = inline(", ".join(member.name for member in (likely or members)[:_LISTED]))
    if not weights:
        raise CannotConvert(
            f"{subject} is an archive of checkpoints, and xcompat does not rewrite it",
            f"unpack it and convert those; or take a state dict out with --weights MEMBER, from: {choices}",
        )
    fix = f"choose with --weights MEMBER, from: {choices}"
    if isinstance(weights, str):
        place = re.sub(r"^\./", "", weights.strip())
        fitting = [item for item in members if f"{place}.".startswith((f"{item.name}.", f"{item.name}["))]
        if fitting:
            member = max(fitting, key=lambda item: len(item.name))
            return member, place[len(member.name) :].lstrip(".") or True
        guess = nearest(place, [member.name for member in members])
        if guess or len(likely) != 1:
            raise UsageError(
                inline(f"{subject} has no checkpoint {place}"),
                inline(f"did you mean {guess}?") if guess else fix,
            )
    if not likely:
        raise CannotConvert(
            f"no checkpoint in {subject} holds a model", "`xcompat inspect` shows what they hold"
        )
    if len(likely) > 1:
        raise UsageError(f"{len(likely):,} checkpoints in {subject} hold weights", fix)
    return likely[0], weights


def _joined_shards(members: Sequence[Member]) -> list[Member]:
    """Return one model for each index, under the name of that index."""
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
    return [
        Member(index, holding(Dict(own.items()), metadata[index]), False) for index, own in values.items()
    ]


def _may_hold_weights(member: Member) -> bool:
    checkpoint, format = member.checkpoint, member.checkpoint.format
    if format.is_exported or format.holds_only_tensors:
        return True
    is_optimizer = set(format.keys(checkpoint)) == {"state", "param_groups"}
    is_state = is_optimizer or names.is_training_state(member.name.rpartition("/")[2])
    return bool(checkpoint.storages or checkpoint.nested) and not is_state
