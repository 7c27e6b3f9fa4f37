"""Compares all the parts of one folder."""

from __future__ import annotations

from typing import Iterator, Mapping, NamedTuple, Sequence

from xcompat._util.text import one_line
from xcompat.engine.findings import Severity
from xcompat.model_folders.compare.numbers import Outputs, compare_numbers
from xcompat.model_folders.compare.options import option_problems
from xcompat.model_folders.compare.pair import Pair, outcomes
from xcompat.model_folders.compare.text import text_problems
from xcompat.model_folders.compare.weights import is_tried_on_base, lost_weights, weight_problems
from xcompat.model_folders.parts import Piece
from xcompat.model_folders.problems import Part, Problem
from xcompat.model_folders.screening import USE_VERIFY
from xcompat.model_folders.session import View, Views
from xcompat.reason_codes import ReasonCode

_FAILURES = ("absent", "ended", "refused", "error")
_NOT_RUN = (Part.GENERATION, Part.TOKENIZER, Part.PIPELINE)


class Seen(NamedTuple):
    """What one environment saw in a folder."""

    views: Views
    versions: Mapping[str, str]

    def label(self, library: str) -> str:
        return f"{library} {self.versions.get(library, '')}".strip()


class Comparison(NamedTuple):
    problems: list[Problem]
    gaps: list[str]
    """What was not compared. Each is worded as an assumption."""
    conditions: Sequence[str] = ()
    """What the folder needs and does not hold. Each is worded to follow "ok if"."""
    caveats: Sequence[str] = ()
    """How the environment that was asked may differ from the target, if it was installed for this."""

    @property
    def obstacles(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity is not Severity.NOTE]


NO_WRITER = Seen({}, {})


def compare(target: Seen, writer: Seen) -> Comparison:
    """Find the problems of a folder on a target."""
    problems: list[Problem] = []
    gaps: list[str] = []
    conditions: list[str] = []
    for piece, view in target.views.items():
        theirs = writer.views.get(piece, {})
        usable = theirs if has_loaded(theirs) else {}
        pair = Pair(piece, view, usable, target.label(piece.library), writer.label(piece.library))
        if not has_loaded(view):
            found = list(_failure(pair, theirs))
        else:
            numbers = compare_numbers(pair)
            found = [*weight_problems(pair), *lost_weights(pair), *_failed_calls(pair)]
            found += [*option_problems(pair, numbers.outputs), *text_problems(pair)]
            # Other numbers need no mention once their cause is named.
            if not any(item.severity is Severity.FAILS for item in found):
                found += numbers.problems
            if piece.part is Part.ADAPTER:
                layers = "" if is_tried_on_base(pair) else ", and has the same layers"
                conditions.append(f"its base model works there{layers}")
            if not usable:
                gaps.append(f"{pair.subject} means the same there as it did for its writer")
                if theirs:
                    conditions.append(f"{gaps[-1]}: {pair.author} did not load it here")
            elif numbers.outputs is Outputs.NOT_COMPARED and piece.part not in _NOT_RUN:
                gaps.append(f"{pair.subject} computes the same there: it could not be run for a comparison")
                conditions.append(gaps[-1])
        if piece.part.is_composite and any(item.severity is Severity.FAILS for item in problems):
            found = [item for item in found if not _follows(item, problems)]
        problems += found
    distinct = {(item.code, item.message): item for item in reversed(problems)}
    return Comparison(list(distinct.values())[::-1], gaps, conditions)


def has_loaded(view: View) -> bool:
    return bool(view) and not any(key in view for key in _FAILURES)


def is_sound(piece: Piece, view: View) -> bool:
    """Whether a part loaded with every weight in its place."""
    problems = weight_problems(Pair(piece, view, view, "", ""))
    return has_loaded(view) and all(problem.severity is Severity.NOTE for problem in problems)


def _follows(problem: Problem, earlier: list[Problem]) -> bool:
    """Whether a problem of a whole pipeline may only be the echo of a component's."""
    if problem.code is ReasonCode.LIBRARY_ERROR:
        return any(item.code is ReasonCode.LIBRARY_ERROR and item.value == problem.value for item in earlier)
    return problem.code is ReasonCode.OTHER_OUTPUTS


def _failed_calls(pair: Pair) -> Iterator[Problem]:
    for label, _, outcome in outcomes(pair, "calls"):
        if "error" in outcome:
            message = f"{pair.reader} loads {pair.subject}, but fails on {label}: {outcome['error']}"
            yield pair.problem(ReasonCode.LIBRARY_ERROR, one_line(message, 500))


def _failure(pair: Pair, theirs: View) -> Iterator[Problem]:
    view, library = pair.target, pair.piece.library
    if "absent" in view:
        message = (
            f"{pair.reader} does not run there: {view['absent']}"
            if view["absent"]
            else f"it has no {library}"
        )
        fix = f"install {pair.author} there, with what it needs"
        yield pair.problem(ReasonCode.MISSING_LIBRARY, one_line(message, 400), fix=fix)
    elif "ended" in view:
        fix = f"check that {library} works in that environment, and can load this folder"
        yield pair.problem(ReasonCode.LIBRARY_ERROR, f"{pair.reader} {view['ended']}", Severity.UNKNOWN, fix)
    elif "refused" in view:
        message = f"{pair.subject} was not loaded, because {view['refused']}"
        yield pair.problem(ReasonCode.RUNS_CODE, message, Severity.UNKNOWN, USE_VERIFY)
    else:
        message = f"{pair.reader} cannot load {pair.subject}: {one_line(view['error'], 400)}"
        if view.get("wants_gpu") and not has_loaded(theirs):
            fix = "load it once in that environment, with its GPU"
            yield pair.problem(ReasonCode.NOT_COMPARED, f"without a GPU, {message}", Severity.UNKNOWN, fix)
            return
        fix = "the writer's libraries fail on it too: save or copy it again" if "error" in theirs else ""
        yield pair.problem(ReasonCode.LIBRARY_ERROR, message, fix=fix, value=view["error"])
