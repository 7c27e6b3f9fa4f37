"""The `xcompat` command. Only this package prints and chooses exit codes.

`commands/` has one module for each command of the runtime, and `lab/` has those of the lab. Only the
requested command is imported, since imports take most of a short command's time.
"""

from __future__ import annotations

import contextlib
import gc
import os
import sys
from typing import Sequence

from xcompat._util.extras import needing_lab
from xcompat._util.progress import shown_on
from xcompat._util.text import inline
from xcompat._util.write_errors import storage_error
from xcompat._version import __version__
from xcompat.cli.output import STDERR, note
from xcompat.cli.parsers import COMMANDS, LAB_COMMANDS, command_parser, top_parser
from xcompat.errors import Exit, XcompatError

# Imports leave no garbage, so collecting every 700 objects, as Python does, only slows a short command.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Without `argv`, use and tune the current process."""
    if argv is not None:
        return _run(list(argv))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    try:
        return _run(sys.argv[1:])
    finally:
        # This skips the garbage collection at exit.
        gc.freeze()


def _run(words: list[str]) -> int:
    try:
        try:
            code = _dispatch(words)
        except SystemExit:
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except XcompatError as error:
        return _stop(error.exit_code, _names_inline(error, words))
    except KeyboardInterrupt:
        return _stop(Exit.INTERRUPTED, "interrupted")
    except MemoryError:
        return _stop(
            Exit.UNKNOWN, "there is not enough memory for this input\n  fix: give xcompat more memory"
        )
    except BrokenPipeError:
        return _stop(Exit.CLOSED_PIPE)
    except OSError as error:
        return _stop(Exit.USAGE, _names_inline(storage_error(error.filename or "the output", error), words))
    except RuntimeError as error:
        # Ctrl-C can leave a lock of `threading` half released, and a pool of threads then fails as it closes.
        if not isinstance(error.__context__, KeyboardInterrupt):
            raise
        return _stop(Exit.INTERRUPTED, "interrupted")
    return code


def _names_inline(error: XcompatError, words: list[str]) -> str:
    """Return the message, escaping the line breaks in any file name that it quotes."""
    message = str(error)
    for word in words:
        if "\n" in word.strip():
            message = message.replace(word, inline(word))
    return message


def _stop(code: Exit, why: object = None) -> Exit:
    if why:
        with contextlib.suppress(OSError):
            note(f"xcompat: {why}")
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Python flushes again at exit, and would report the same failure in its own way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return code


def _dispatch(words: list[str]) -> int:
    name = words[0] if words else ""
    if words[:2] == ["env", "capture"]:  # This part of `env` needs no lab, so that it runs on a cluster.
        args = command_parser("capture").parse_args(words[2:])
        return int(args.run(args))
    if name not in COMMANDS:
        parser = top_parser(_version() if any(word.startswith("--v") for word in words) else "")
        # This exits with the help, the version or an error, unless no command was given.
        parser.parse_args(words)
        parser.print_help(sys.stderr)
        return Exit.USAGE
    with needing_lab(f"`xcompat {name}`") if name in LAB_COMMANDS else contextlib.nullcontext():
        args = command_parser(name).parse_args(words[1:])
        with shown_on(STDERR):
            return int(args.run(args))


def _version() -> str:
    from xcompat.evidence import load_evidence

    return f"xcompat {__version__} (evidence of {load_evidence().date})"
