"""`xcompat.explain`: finds the known errors in a pasted message or a whole log."""

from __future__ import annotations

import re
import string
from typing import Any, Iterator, NamedTuple, Sequence

from xcompat._explain.known_errors import KNOWN_ERRORS
from xcompat._explain.known_errors.known_error import Explanation
from xcompat._explain.observed_errors import find_folder_error, find_observed_errors
from xcompat._explain.operands import meaning_of_operand
from xcompat._explain.tracebacks import Frame, foreign_origin, from_origin, parse_frame, with_library_fix
from xcompat._util.text import one_line
from xcompat.errors import UsageError
from xcompat.settings import EvidenceSource, Path, resolve

# The most characters that count as one error's message. The longest real one, from the `weights_only`
# loader, has about 1,500.
_BLOCK_CHARACTERS = 4000
_EXCERPT = 160
_MOST_LOOKED_UP = 100
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,20}m|\\x1b\[[0-9;]{0,20}m")
_ERROR = re.compile(r"(?:Error|Exception|Unsupported\w{0,20}): |^\w{1,40}Error$|what\(\): ")
_PART_OF_ANOTHER = ("WeightsUnpickler error", "raise ", "except ")
_SUPERSEDED = ("During handling of the above exception", "The above exception was the direct cause")
# Unlike `str.lower`, this changes only ASCII letters, so a match has the same offsets in the original text.
_FOLD = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Diagnosis(NamedTuple):
    """The errors that `explain` found in a text."""

    known: list[Explanation]
    unknown: list[str]
    """The first line of each error that xcompat cannot explain."""

    def to_json(self) -> dict[str, Any]:
        return {"explanations": [dict(item._asdict()) for item in self.known], "unknown": list(self.unknown)}


def explain_message(message: str, frames: Sequence[Frame] = ()) -> Explanation | None:
    """Explain one error message. Return None if it matches no known error.

    `frames` is its traceback, if there is one.
    """
    text = " ".join(_COLOURS.sub("", message).split()).translate(_QUOTES)
    folded = text.translate(_FOLD)
    for known_error in KNOWN_ERRORS:
        match = re.search(known_error.pattern, folded)
        if match and not (known_error.only_in_torch and foreign_origin(frames)):
            groups = [text[slice(*match.span(number + 1))] for number in range(match.re.groups)]
            cause, fix = known_error.cause.format(*groups), known_error.fix.format(*groups)
            cause = f"{meaning_of_operand(text)} {cause}".lstrip()
            known = Explanation(known_error.code, _excerpt(text, *match.span()), cause, fix)
            return with_library_fix(known, frames)
    return None


def explain(text: str, *, evidence: EvidenceSource = None, config: Path | None = None) -> Diagnosis:
    """Give the cause and the fix of each distinct error in `text`, which is a message or a whole log.

    An error that matches no known pattern is looked up among the failing cells of the evidence.
    `evidence` defaults from the config. Raises `UsageError` if `text` is empty.
    """
    if not isinstance(text, str):
        raise UsageError("explain takes a string", "pass str(error), or the text of the log")
    if not text.strip():
        fix = "give the error in quotes, name a log file, or pipe one in"
        raise UsageError("there is no text to explain", fix)
    settings = resolve(evidence=evidence, provides=(), config=config, needs_targets=False)
    known: dict[str, Explanation] = {}
    unknown: dict[str, bool] = {}  # Whether torch may have raised each of them.
    for block, frames in dict.fromkeys(_blocks(text)):
        explanation = explain_message(block, frames)
        first_line = block.split("\n", 1)[0]
        if (
            not explanation
            and _starts_an_error(first_line)
            and not any(words in block for words in _SUPERSEDED)
        ):
            error = one_line(first_line[:_BLOCK_CHARACTERS])
            explanation = (
                from_origin(one_line(error, _EXCERPT), frames) if frames else find_folder_error(error)
            )
            if not explanation:
                unknown[error] = not foreign_origin(frames)
        if explanation:
            known.setdefault(explanation.cause, explanation)
    errors = [line for line, may_be_torchs in unknown.items() if may_be_torchs][:_MOST_LOOKED_UP]
    if not known and not unknown:
        # The user may have pasted a message without the exception's name.
        errors = [one_line(text[:_BLOCK_CHARACTERS])]
    seen = find_observed_errors(errors, settings.evidence) if errors else {}
    known.update({item.cause: item for item in seen.values()})
    return Diagnosis(list(known.values()), [one_line(line, _EXCERPT) for line in unknown if line not in seen])


def _starts_an_error(line: str) -> bool:
    return bool(_ERROR.search(line)) and not any(words in line for words in _PART_OF_ANOTHER)


def _blocks(log: str) -> Iterator[tuple[str, tuple[Frame, ...]]]:
    """Split `log` into blocks with at most one error each, and give each the frames that led to its error.

    The `raise` lines of tracebacks are dropped, since they quote messages that may not have been raised.
    """
    lines: list[str] = []
    size = 0
    frames: tuple[Frame, ...] = ()
    pending: list[Frame] = []
    for line in _COLOURS.sub("", log).splitlines():
        if line.lstrip().startswith("raise "):
            continue
        is_traceback = "Traceback (most recent call last)" in line
        is_error = _starts_an_error(line)
        if size > _BLOCK_CHARACTERS or is_traceback or is_error:
            yield "\n".join(lines), frames
            lines, size, frames = [], 0, tuple(pending) if is_error else ()
        if is_traceback or is_error:
            pending = []
        frame = parse_frame(line[:_BLOCK_CHARACTERS])
        if frame:
            pending.append(frame)
        lines.append(line)
        size += len(line) + 1
    yield "\n".join(lines), frames


def _excerpt(text: str, start: int, end: int) -> str:
    if len(text) <= _EXCERPT or end <= _EXCERPT:
        return one_line(text[: 2 * _EXCERPT], _EXCERPT)
    return "..." + one_line(text[start : start + 2 * _EXCERPT], _EXCERPT)
