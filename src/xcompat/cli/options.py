"""Options that several commands share, and the layout of their help."""

from __future__ import annotations

import argparse
import os
from typing import Any, NoReturn

from xcompat._util.text import inline

_EXAMPLES = "examples:\n"
_TARGETS = "where the files get loaded, as in ppc64le-1.3,x86-1.6 (default: from the config)"


class Parser(argparse.ArgumentParser):
    """An argument parser that escapes control characters in its errors, and lists what it takes."""

    def __init__(self, **options: Any) -> None:
        self.arguments: list[argparse.Action] = []
        """Its flags and positional arguments, for completion. argparse's own list is private."""
        super().__init__(**options)

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        self.arguments.append(super().add_argument(*names, **options))
        return self.arguments[-1]

    def add_subparsers(self, **options: Any) -> Any:
        self.arguments.append(super().add_subparsers(**options))
        return self.arguments[-1]

    def add_mutually_exclusive_group(self, **options: Any) -> Any:
        group: Any = super().add_mutually_exclusive_group(**options)
        add = group.add_argument
        group.add_argument = lambda *names, **rest: self.arguments.append(add(*names, **rest))
        return group

    def error(self, message: str) -> NoReturn:
        # The message can quote file names that the shell expanded from a glob.
        super().error(inline(message))


def help_from(text: str) -> dict[str, Any]:
    """Return the arguments for a parser whose help is `text`, with the examples after the options."""
    description, heading, examples = text.partition(_EXAMPLES)
    return {"description": description, "epilog": heading + examples, "formatter_class": _layout}


def _layout(prog: str) -> argparse.HelpFormatter:
    # If argparse had to find the width itself, it would import shutil, bz2 and lzma on every run.
    try:
        columns = int(os.environ.get("COLUMNS") or os.get_terminal_size().columns)
    except (OSError, ValueError):
        columns = 0
    return argparse.RawDescriptionHelpFormatter(prog, width=(columns or 80) - 2)


def add_config(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "--config", metavar="FILE", default=default, help="read this config, not the nearest one"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def add_targets(parser: argparse.ArgumentParser, meaning: str = _TARGETS) -> None:
    parser.add_argument("--targets", action="append", metavar="A,B", help=meaning)


def add_provides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--provides", action="append", metavar="A,B", help="your packages that the targets have"
    )
    parser.add_argument(
        "--optimizer", metavar="CLASS", help="the class that resumes the optimizer's state, as in AdamW"
    )


def add_byteorder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--byteorder",
        type=str.lower,
        choices=("little", "big"),
        help="the byte order of the tensors, if the zip does not record it",
    )


def add_quick(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="do not verify CRCs")


def add_evidence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--evidence",
        action="append",
        metavar="DIR|URL",
        help="measurements or a published report, which win over the shipped ones (default: from the config)",
    )
