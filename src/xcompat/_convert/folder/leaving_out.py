"""Leaves checkpoints out of a folder's output, if the user consents to that."""

from __future__ import annotations

from typing import Sequence

from xcompat._convert.plan.goal import Goal
from xcompat._convert.results import Change, Conversion, Refused
from xcompat.reason_codes import ReasonCode

NOTHING = Conversion(True, "", None, 0, {})
"""The part of a result that stands for no file."""


def left_out(names: Sequence[str], why: str, way_out: str, goal: Goal) -> Conversion:
    """Report the loss of these checkpoints. Raises `Refused` if the goal does not allow it."""
    if not names:
        return NOTHING
    loss = Change(ReasonCode.LEFT_OUT, why, names[0], len(names), "it is not in the output")
    if not goal.allows(loss.code):
        error = Refused(
            f"weights would be left out\n  {loss}", f"{way_out}, or accept that with --allow {loss.code}"
        )
        error.losses = [loss]
        raise error
    return NOTHING._replace(copied=False, changes=(loss,))
