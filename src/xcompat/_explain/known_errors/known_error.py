"""The types for known errors, and the fixes that many of them share."""

from __future__ import annotations

from typing import NamedTuple

from xcompat.reason_codes import ReasonCode

WEIGHTS = "xcompat convert FILE weights.pt --weights"
CHECK_FOLDER = "xcompat check FOLDER --targets env:PATH"
CONVERT_FOLDER = "try xcompat convert FOLDER/ OUT/ --targets env:PATH"
STATE_DICT = "save model.state_dict() and load it into a model that the reader builds"


class KnownError(NamedTuple):
    """A pattern for an error message, with its cause and its fix."""

    code: ReasonCode
    """The code that `check` gives for the same problem, if `check` can detect it."""
    pattern: str
    """A regex for the message in lower case, with single spaces. Every repeat in it must have a bound."""
    cause: str
    """Here and in `fix`, `{0}` and `{1}` are replaced by the pattern's groups."""
    fix: str
    only_in_torch: bool = False
    """Whether other code raises the same words, so that the cause holds only if torch raised them."""


class Explanation(NamedTuple):
    """The cause and the fix of one error."""

    code: ReasonCode
    message: str
    """The part of the text that was recognised."""
    cause: str
    fix: str
    """`FILE` and `TARGETS` are placeholders for the user's file and targets."""
