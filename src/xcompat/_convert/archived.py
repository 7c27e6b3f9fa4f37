"""Chooses the member of a zip or tar that `--weights` means."""

from __future__ import annotations

import re
from typing import Sequence

from xcompat._util.text import inline, lies_within, nearest
from xcompat.errors import CannotConvert, UsageError
from xcompat.formats.folders.archived_models import how_to_choose, may_hold_weights, with_shards_joined
from xcompat.formats.folders.archives import Member


def choose_member(members: Sequence[Member], weights: str | bool, subject: str) -> tuple[Member, str | bool]:
    """Return the member, and the place within it. `weights` starts with the member's name, if it has one."""
    whole = with_shards_joined(members)
    likely = list(filter(may_hold_weights, whole))
    members = [*whole, *(member for member in members if member.parts)]
    if not weights:
        action = "unpack it and convert those; or take a state dict out with --weights MEMBER"
        cause = f"{subject} is an archive of checkpoints, and xcompat does not rewrite it"
        raise CannotConvert(cause, how_to_choose(likely or members, action))
    fix = how_to_choose(likely or members, "choose with --weights MEMBER")
    if isinstance(weights, str):
        place = re.sub(r"^\./", "", weights.strip())
        fitting = [item for item in members if lies_within(place, item.name)]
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
