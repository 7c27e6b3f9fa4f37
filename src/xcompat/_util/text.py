"""Helpers for text from files and users: decoding, escaping for display, splitting and guessing typos."""

from __future__ import annotations

import codecs
import re
from typing import Iterable

from xcompat._redaction import redact

# Control characters other than tab and newline, the characters that reorder text on screen,
# and the code points that UTF-8 or XML cannot hold.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
# CI runners take `::` at the start of a line, and `##[` or `##vso[` anywhere, as the start of a command.
# Their comparisons may skip invisible characters, so characters outside ASCII do not break a match here.
_LINE_COMMAND = r"(?m)^([^\n!-~]*):(?=[^\x00-\x7f]*:)"
_INLINE_COMMAND = r"#(?=[^\x00-\x7f]*#[^\x00-@\[-`{-\x7f]*\[)"
_XML = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;", "\n": "&#10;", "\t": "&#9;"}
)


def decoded(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, or UTF-16 after a byte order mark, which Notepad and PowerShell write."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors)


def printable(text: str) -> str:
    """Escape everything in `text` that a terminal or a CI runner would act on, and hide the secrets in URLs.

    CI commands are escaped as in JSON, so a JSON document keeps its meaning.
    """
    text = _without_controls(redact(text))
    if text.count(":") > 1:
        text = re.sub(_LINE_COMMAND, r"\1\\u003a", text)
    return re.sub(_INLINE_COMMAND, r"\\u0023", text) if "#" in text else text


def inline(text: str) -> str:
    """Like `printable`, but also escape line breaks, so that a name cannot start a line of its own."""
    return printable(text.replace("\n", "\\n"))


def _without_controls(text: str) -> str:
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, limit: int = 0) -> str:
    """Return `text` without line breaks, cut to `limit` characters if a limit is given."""
    line = printable(" ".join(text.split()))
    return f"{line[: limit - 3]}..." if limit and len(line) > limit else line


def xml(text: str) -> str:
    """Escape `text` for an XML element or a quoted attribute."""
    return xml_without_commands(xml_characters(text).translate(_XML))


def xml_characters(text: str) -> str:
    """Spell out the characters that XML cannot hold, and hide the secrets in URLs."""
    return _without_controls(redact(text))


def xml_without_commands(markup: str) -> str:
    """Escape what a CI runner would take for a command, in a way that keeps the XML's meaning."""
    return re.sub(_INLINE_COMMAND, "&#35;", markup) if "#" in markup else markup


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in `1 file` or `2,000 files`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def split_names(selection: str | Iterable[str]) -> list[str]:
    """Split one string, or each of several, at commas. For targets, use `split_targets`."""
    texts = [selection] if isinstance(selection, str) else selection
    return [item.strip() for text in texts for item in str(text).split(",") if item.strip()]


def nearest(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` is most likely a typo of."""
    import difflib

    return next(iter(difflib.get_close_matches(word, list(names), n=1, cutoff=0.5)), None)


def lies_within(place: str, name: str) -> bool:
    """Whether a place, as `--weights` takes it, is `name` or something in it."""
    return f"{place}.".startswith((f"{name}.", f"{name}["))
