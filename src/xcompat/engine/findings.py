"""The findings of rules, and the engine's result for one file on one target."""

from __future__ import annotations

import enum
from typing import Callable, NamedTuple

from xcompat.evidence.basis import Basis
from xcompat.formats.model.traversal import Place
from xcompat.reason_codes import ReasonCode
from xcompat.targets.names import Target

VERIFY = "run `xcompat check --verify`"
"""The fix for a question that only the real build can answer."""
CHANGES_OF_MEANING = (ReasonCode.IGNORED_OPTION, ReasonCode.CHANGED_MEANING, ReasonCode.SCRIPT_MEANING)
"""`convert` refuses these even where they are only `unknown`, unless loss is allowed."""


class Answer(str, enum.Enum):
    OK = "ok"
    FAILS = "fails"
    UNKNOWN = "unknown"

    def __str__(self) -> str:
        return str(self.value)


class Severity(str, enum.Enum):
    FAILS = "fails"
    UNKNOWN = "unknown"
    NOTE = "note"

    def __str__(self) -> str:
        return str(self.value)


class Remedy(enum.Enum):
    """The flag of `convert` that gets around a finding which has no repair of its own."""

    NONE = ""
    PLAIN = "--plain"
    WEIGHTS = "--weights"
    LOWER_BYTECODE = "--lower-bytecode"


class Assumption(NamedTuple):
    """Something that the verdict depends on and xcompat cannot verify, such as `the target has numpy`."""

    text: str
    """A clause that can follow "ok if"."""
    is_condition: bool = False
    """Whether a user could well fail to meet it. It then stands in the line of an `ok`."""


def condition(text: str) -> Assumption:
    """Make an assumption that a user could well fail to meet. Keep it brief: it follows "ok if"."""
    return Assumption(text, is_condition=True)


class Finding(NamedTuple):
    """One problem on one measured build. Findings with the same code and subject are merged."""

    code: str
    message: str
    """The cause, without the place. Name the build with `reader.label`."""
    fix: str
    """What the user can do without `convert`, as an instruction: `save it with pickle_protocol=2`."""
    place: Place | str = ""
    severity: Severity = Severity.FAILS
    repair: Callable[[], None] | None = None
    """Edits the model so that it works on all of `FileIndex.readers`. It may be called more than once."""
    loss: str = ""
    """What the repair loses, if anything."""
    subject: str = ""
    """A key by which findings are merged. Give it if the message varies from build to build."""
    places: int = 1
    by_layout: bool = False
    """Whether `convert` repairs it with no edit, by choosing another container, protocol or byte order."""
    explains: tuple[str, ...] = ()
    """The subjects of other findings that only follow from this one, and are not shown."""
    remedy: Remedy = Remedy.NONE
    topic: object = None
    """What it is about, as a value, for a rule that builds on the findings of another."""
    unless: str = ""
    """A class that does not have the problem, if the state may be of that class. `provides` can name it."""


def uncertain(code: str, message: str, fix: str, place: Place | str = "", subject: str = "") -> Finding:
    """Make a finding about something that may or may not fail. Its severity is `unknown`."""
    return Finding(code, message, fix, place, Severity.UNKNOWN, subject=subject)


class MergedFinding(NamedTuple):
    """All findings with one code and subject, for one target. Users see it as a `Reason`."""

    code: str
    message: str
    way_out: str
    place: str = ""
    """The first place in the saved object, as `["model"].fc.weight`. Empty for the file as a whole."""
    severity: Severity = Severity.FAILS
    repair: Callable[[], None] | None = None
    loss: str = ""
    places: int = 1
    by_layout: bool = False
    remedy: Remedy = Remedy.NONE
    unless: str = ""

    @property
    def convertible(self) -> bool:
        """Whether `convert` repairs it."""
        return self.repair is not None or self.by_layout

    @property
    def fix(self) -> str:
        """What to do: `convert` if that repairs it, and the way without it."""
        if not self.convertible:
            return self.way_out
        command = (
            f"run `xcompat convert --allow-loss` ({self.loss})" if self.loss else "run `xcompat convert`"
        )
        return f"{command}, or {self.way_out}" if self.way_out else command


class Evaluation(NamedTuple):
    """One file on one target. The reasons come in the order in which to show them."""

    basis: Basis
    reasons: tuple[MergedFinding, ...] = ()
    assumptions: tuple[Assumption, ...] = ()

    @property
    def target(self) -> Target:
        return self.basis.target

    @property
    def answer(self) -> Answer:
        """The answer that the most severe reason gives."""
        severities = {reason.severity for reason in self.reasons}
        if Severity.FAILS in severities:
            return Answer.FAILS
        return Answer.UNKNOWN if Severity.UNKNOWN in severities else Answer.OK

    @property
    def obstacles(self) -> list[MergedFinding]:
        """The reasons that are more than notes."""
        return [reason for reason in self.reasons if reason.severity is not Severity.NOTE]
