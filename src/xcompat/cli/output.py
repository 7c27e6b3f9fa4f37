"""Results go to stdout and progress to stderr. Text from files stays text on both."""

from __future__ import annotations

import json
import re
import sys
from typing import Any, Mapping, TextIO

JSON_SCHEMA = 1

# Control characters other than tab and newline, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with everything that a terminal would act on spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "") -> None:
    _write(sys.stdout, text)


def note(text: str) -> None:
    _write(sys.stderr, text)


def say_json(document: Mapping[str, Any]) -> None:
    say(json.dumps({"schema": JSON_SCHEMA, **document}, indent=2))


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    stream.write(printable(text).encode(encoding, "backslashreplace").decode(encoding) + "\n")
