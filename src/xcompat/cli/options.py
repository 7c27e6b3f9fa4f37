"""Options that several commands share."""

from __future__ import annotations

import argparse


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def add_targets(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--targets",
        action="append",
        metavar="A,B",
        help="where the files get loaded, as in ppc64le-1.3,x86-1.6 (default: from the config)",
    )


def add_provides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--provides", action="append", metavar="A,B", help="your packages that the targets have"
    )


def add_evidence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--evidence",
        action="append",
        metavar="DIR",
        help="your own measurements, which win over the shipped ones (default: from the config)",
    )
