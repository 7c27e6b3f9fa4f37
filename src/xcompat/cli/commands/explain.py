"""Name the cause of an error from loading a checkpoint, and the fix.

Exits 3 if none of the errors in the text is known.

examples:
  xcompat explain "invalid load key, 'v'"
  xcompat explain train.log
  python train.py 2>&1 | xcompat explain
"""

from __future__ import annotations

import argparse
import os
import sys
from typing import BinaryIO

from xcompat._explain.explain import Diagnosis, explain
from xcompat._util.text import decoded
from xcompat.advice.remedies import CHECK
from xcompat.cli.options import add_json
from xcompat.cli.output import note, say, say_json
from xcompat.errors import Exit, UsageError

MAX_LOG_BYTES = 8 << 20
_LISTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT", help="the error, or a log file (default: stdin)")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    found = explain(_text(args.text), config=args.config)
    if args.json:
        say_json(found.to_json())
    else:
        _show(found)
    return Exit.OK if found.known else Exit.UNKNOWN


def _show(diagnosis: Diagnosis) -> None:
    known, unknown = diagnosis
    for item in known:
        say(f"{item.code}  {item.message}\n  cause: {item.cause}\n  fix: {item.fix}")
    for line in unknown[:_LISTED]:
        say(f"unknown  {line}")
    if len(unknown) > _LISTED:
        say(f"unknown  and {len(unknown) - _LISTED} more")
    if not known:
        say(f"xcompat does not know this error. If a checkpoint is involved, try: {CHECK}")


def _text(words: list[str]) -> str:
    """Return the text to explain: stdin, the content of one file, or the arguments themselves."""
    if words in ([], ["-"]):
        if sys.stdin is None:
            return ""
        if sys.stdin.isatty():
            note("paste the error, then press Ctrl-D")
        return _log(sys.stdin.buffer, "the input")
    if len(words) > 1 or "\0" in words[0] or not os.path.isfile(words[0]):
        return " ".join(words)
    try:
        with open(words[0], "rb") as stream:
            return _log(stream, words[0])
    except OSError as error:
        raise UsageError(f"cannot read {words[0]}: {error.strerror}", "check its permissions") from error


def _log(stream: BinaryIO, name: str) -> str:
    data = stream.read(MAX_LOG_BYTES + 1)
    if data.startswith((b"PK\x03\x04", b"\x80")):
        raise UsageError(f"{name} looks like a checkpoint, and explain reads error messages", CHECK)
    if len(data) > MAX_LOG_BYTES:
        raise UsageError(
            f"{name} is longer than {MAX_LOG_BYTES >> 20} MiB",
            "pass its end: tail -n 5000 LOG | xcompat explain",
        )
    return decoded(data, "replace")
