"""The verdicts and reasons that `check`, `convert` and `inspect` return.

They are plain data, copied from the engine's results, and keep no part of a file's model alive.
"""

from __future__ import annotations

from typing import Any, Iterable, Mapping, NamedTuple

from xcompat.engine.findings import Answer, Evaluation, Remedy, Severity
from xcompat.evidence.basis import Basis
from xcompat.reason_codes import ReasonCode
from xcompat.targets.names import Target

# The values of `FileResult.checksum`.
VERIFIED = "verified"
NOT_READ = "skipped"
ABSENT = "absent"

DISTRIBUTED_KIND = "distributed"
ARCHIVE_KIND = "archive"


class Reason(NamedTuple):
    """One cause of a verdict, with its fix."""

    code: ReasonCode
    message: str
    fix: str = ""
    severity: Severity = Severity.FAILS
    place: str = ""
    """The first place in the saved object, such as `["model"].fc.weight`. Empty for the whole file."""
    places: int = 1
    """The number of places that have this cause."""
    convertible: bool = False
    """Whether `xcompat convert` repairs it."""
    loss: str = ""
    """What that repair would lose."""
    way_out: str = ""
    """The part of `fix` that does not use `convert`."""
    by_layout: bool = False
    """Whether another container, protocol or byte order repairs it."""
    remedy: Remedy = Remedy.NONE
    """The option of `convert` that gets around it by keeping less of the file."""
    unless: str = ""
    """A class that does not have the problem, if the state may be of that class."""

    def to_json(self) -> dict[str, Any]:
        keys = ("code", "message", "fix", "severity", "place", "places", "convertible", "loss")
        return {**{key: getattr(self, key) for key in keys}, "severity": str(self.severity)}


class Verdict(NamedTuple):
    """Whether one file loads and works on one target, and why."""

    reasons: tuple[Reason, ...]
    """The most severe come first."""
    evidence: str | None
    """`measured` or `inferred`, whatever the answer is. None if there is no evidence for the target."""
    rests_on: tuple[str, ...]
    """The names of the measured builds that the verdict is based on."""
    assumptions: tuple[str, ...] = ()
    """All that the verdict takes for granted, the conditions included."""
    conditions: tuple[str, ...] = ()
    """The assumptions that a user could well fail to meet. Each is worded to follow "ok if"."""
    target: Target | None = None

    @classmethod
    def on(cls, basis: Basis, *reasons: Reason) -> Verdict:
        """Make a verdict from reasons that no rule found, such as damage to the file."""
        return cls((), basis.kind, tuple(basis.rests_on), target=basis.target).adding(*reasons)

    @classmethod
    def of(cls, verdict: Evaluation) -> Verdict:
        """Copy the engine's result, without its repair functions."""
        reasons = tuple(Reason(*(getattr(item, name) for name in Reason._fields)) for item in verdict.reasons)
        assumptions = tuple(item.text for item in verdict.assumptions)
        conditions = tuple(item.text for item in verdict.assumptions if item.is_condition)
        return cls.on(verdict.basis, *reasons)._replace(assumptions=assumptions, conditions=conditions)

    @property
    def obstacles(self) -> list[Reason]:
        """The reasons that are more than notes."""
        return [reason for reason in self.reasons if reason.severity is not Severity.NOTE]

    @property
    def verdict(self) -> Answer:
        return worst(Answer(reason.severity.value) for reason in self.obstacles)

    @property
    def answer(self) -> Answer:
        """A synonym of `verdict`."""
        return self.verdict

    @property
    def basis(self) -> str | None:
        """The same as `evidence`, but None if the answer is `unknown`."""
        return None if self.verdict is Answer.UNKNOWN else self.evidence

    def adding(self, *reasons: Reason) -> Verdict:
        """Return a copy that also has `reasons`."""
        ordered = sorted((*self.reasons, *reasons), key=lambda item: list(Severity).index(item.severity))
        return self._replace(reasons=tuple(ordered))

    def joined(self, other: Verdict) -> Verdict:
        """Return the verdict on both files together, for the same target."""
        return self.adding(*other.reasons)._replace(
            assumptions=tuple(dict.fromkeys(self.assumptions + other.assumptions)),
            conditions=tuple(dict.fromkeys(self.conditions + other.conditions)),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "basis": self.basis,
            "rests_on": list(self.rests_on),
            "reasons": [reason.to_json() for reason in self.reasons],
            "assumptions": list(self.assumptions),
            "conditions": list(self.conditions),
        }


class FileResult(NamedTuple):
    """The verdicts on one file, by target name. The attributes have the names of the JSON keys."""

    path: str
    kind: str | None
    """None if the file is damaged or is not a checkpoint."""
    checksum: str | None
    """`verified`, `skipped` (with `quick=True`), or `absent` if the file has no checksum."""
    targets: Mapping[str, Verdict]
    loader: str | None = None
    """What the verdicts are about, such as `torch.load`. None if the file cannot be read."""

    @property
    def verdict(self) -> Answer:
        return worst(result.verdict for result in self.targets.values())

    def to_json(self) -> dict[str, Any]:
        targets = {name: result.to_json() for name, result in self.targets.items()}
        known = {"path": self.path, "kind": self.kind, "checksum": self.checksum}
        return {**known, "targets": targets, "verdict": str(self.verdict), "loader": self.loader}


ConversionReason = Reason
ConversionVerdict = Verdict


def worst(answers: Iterable[Answer]) -> Answer:
    """Combine answers: `fails` outranks `unknown`, which outranks `ok`."""
    found = set(answers)
    return next((answer for answer in (Answer.FAILS, Answer.UNKNOWN) if answer in found), Answer.OK)
