"""The `xcompat` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from types import ModuleType
from typing import Sequence

from xcompat._version import __version__
from xcompat.cli.output import note
from xcompat.errors import Exit, UsageError, XcompatError
from xcompat.files import storage_error

COMMANDS = {
    "check": "whether files will load and work on your targets, without running them",
    "convert": "write one file that all your targets read",
    "recommend": "the save settings that work on your targets, and what will not travel",
    "inspect": "what a file is, what it needs, and the torch versions that read it",
    "explain": "name the cause of a pasted error or log, and the fix",
    "targets": "list the targets, each with its basis",
    "matrix": "build real torch environments and measure what each reads",
    "bundle": "pack the lab into one file, for a machine that cannot be reached",
    "env": "list, lock, build, diagnose, run and remove environments",
    "report": "merge evidence, compare it with an earlier run, and render it",
    "agreement": "compare the verdicts of `check` with what the real builds did",
}
_LAB_COMMANDS = ("matrix", "env", "report", "bundle", "agreement")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        code = _dispatch(words)
        sys.stdout.flush()
    except XcompatError as error:
        note(f"xcompat: {error}")
        return error.exit_code
    except KeyboardInterrupt:
        note("xcompat: interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()
        return Exit.CLOSED_PIPE
    except OSError as error:
        note(f"xcompat: {storage_error(error.filename or 'the output', error)}")
        _discard_stdout()
        return Exit.USAGE
    return code


def _dispatch(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="xcompat", description="Checkpoints that load on every torch.")
    parser.add_argument("--version", action="version", version=_version() if "--version" in words else "")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    if words and words[0] in COMMANDS:
        # Only the command that was asked for is imported: start-up time is most of a short command.
        module = _import_command(words[0])
        layout = argparse.RawDescriptionHelpFormatter
        subparser = commands.add_parser(words[0], description=module.__doc__, formatter_class=layout)
        subparser.add_argument("--config", metavar="FILE", help="read this config, not the nearest one")
        subparser.set_defaults(run=module.run)
        module.configure(subparser)
    else:
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
    args = parser.parse_args(words)
    return int(args.run(args))


def _version() -> str:
    from xcompat.evidence import load_evidence

    return f"xcompat {__version__} (evidence of {load_evidence().date})"


def _import_command(name: str) -> ModuleType:
    fix = "install xcompat with its `lab` extra on Python 3.10 or later: pip install '.[lab]' in its checkout"
    if name in _LAB_COMMANDS and sys.version_info < (3, 10):
        raise UsageError(f"`xcompat {name}` is part of the lab, which needs Python 3.10 or later", fix)
    try:
        return importlib.import_module(f"xcompat.cli.{name}")
    except ModuleNotFoundError as error:
        if name not in _LAB_COMMANDS or str(error.name).startswith("xcompat"):
            raise
        raise UsageError(f"`xcompat {name}` needs the package {error.name!r}", fix) from error


def _discard_stdout() -> None:
    """Python flushes stdout again at exit, and would print the same failure as a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
