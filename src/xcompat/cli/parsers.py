"""Lists the commands, and makes the parser of each one."""

from __future__ import annotations

import argparse
import importlib

from xcompat.cli.options import Parser, add_config, help_from

COMMANDS = {
    "check": "whether files will load and work on your targets, without running them",
    "convert": "write a file or a folder that all your targets read, or take the weights out",
    "diff": "how the keys, shapes, dtypes and values of two checkpoints differ",
    "recommend": "the save settings that work on your targets, and what will not load there",
    "inspect": "what a file is, what it needs, and the torch versions that read it",
    "explain": "name the cause of a pasted error or log, and the fix",
    "targets": "list the targets, each with its basis",
    "matrix": "build real torch environments and measure what each reads",
    "bundle": "pack the lab into one file, for a machine that cannot be reached",
    "env": "list, lock, build, diagnose, run, remove and capture environments",
    "report": "merge evidence, compare it with an earlier run, and render it",
    "agreement": "compare the verdicts of `check` with what the real builds did",
    "models": "measure model folders across versions of their libraries",
    "zipapp": "pack the runtime into one file, for machines without a network",
    "completion": "print the script that completes xcompat in bash, zsh or fish",
}
LAB_COMMANDS = ("matrix", "bundle", "env", "report", "agreement", "models")

_HELP = """Checkpoints that load on every torch. Each command has its own --help.

examples:
  xcompat recommend --targets ppc64le-1.3,x86-1.6
  xcompat check dist/ --targets ppc64le-1.3,x86-1.6
  xcompat convert model.pt portable.pt --targets ppc64le-1.3,x86-1.6
"""


def top_parser(version: str = "") -> argparse.ArgumentParser:
    """Return the parser that lists the commands."""
    parser = Parser(prog="xcompat", **help_from(_HELP))
    parser.add_argument("--version", action="version", version=version, help="with the date of the evidence")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def command_parser(name: str) -> argparse.ArgumentParser:
    """Import the command `name` and return its parser."""
    module = importlib.import_module(f"xcompat.cli.{'lab' if name in LAB_COMMANDS else 'commands'}.{name}")
    command = "env capture" if name == "capture" else name
    parser = Parser(prog=f"xcompat {command}", **help_from(module.__doc__ or ""))
    add_config(parser)
    parser.set_defaults(run=module.run)
    module.configure(parser)
    return parser
