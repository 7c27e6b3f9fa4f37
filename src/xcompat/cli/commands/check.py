"""Tell whether files will load and work on each target, without torch and without running them.

Exits 0 when everything is ok, 1 when a target fails, 3 when nothing fails but something is unknown,
and 2 for a missing path or when no checkpoint is found.

examples:
  xcompat check dist/ --targets ppc64le-1.3,x86-1.6
  xcompat check 'runs/**/*.pt' --targets 'x86>=1.13' --quick --junit check.xml
"""

from __future__ import annotations

import argparse
import os

from xcompat._check.check import check_with, left_to_load
from xcompat._check.result import CheckResult
from xcompat._util.extras import needing_lab
from xcompat.cli.meter import Meter
from xcompat.cli.options import add_byteorder, add_evidence, add_json, add_provides, add_quick, add_targets
from xcompat.cli.output import note, say, say_commands, say_json, say_verdicts
from xcompat.errors import UsageError
from xcompat.settings import Settings, resolve


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders, globs, or URLs such as hf://owner/repo (default: from the config)",
    )
    add_targets(parser)
    add_evidence(parser)
    add_provides(parser)
    add_byteorder(parser)
    add_quick(parser)
    add(
        "--exclude", action="append", metavar="GLOB", help="skip the files and folders that match; repeatable"
    )
    add("--measured-only", action="store_true", help="count an inferred ok as unknown")
    add("--allow-unknown", action="store_true", default=None, help="exit 0, not 3, when nothing fails")
    add("--from", dest="writer", metavar="ENV", help="where the files were written, as in env:PATH")
    add("--verify", action="store_true", help="also load the files, and run the models: THIS RUNS THEIR CODE")
    add(
        "--smoke",
        metavar="MODULE:FUNCTION",
        help="like --verify, and call this there with the loaded object, or with a model folder's path",
    )
    add(
        "--format",
        type=str.lower,
        choices=["text", "junit", "github", "json"],
        default="text",
        help="the output format; github prints annotations",
    )
    add("--verbose", action="store_true", help="print every cause and every assumption")
    add("--junit", metavar="FILE", help="also write JUnit XML here")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    settings = resolve(
        args.targets,
        evidence=args.evidence,
        provides=args.provides,
        config=args.config,
        optimizer=args.optimizer,
        byteorder=args.byteorder,
        quick=args.quick,
        exclude=args.exclude,
        allow_unknown=args.allow_unknown,
        always_reads_config=True,
        writer=args.writer,
        verify=args.verify,
        smoke=args.smoke,
    )
    if settings.verify:
        note(
            "--verify loads the files in real torch builds. "
            "This runs any code in them, as you: press Ctrl-C to stop."
        )
    is_json = args.json or args.format == "json"
    with Meter("checked", "files") as meter:
        result = check_with(
            settings,
            args.paths or None,
            args.measured_only,
            meter.show,
            fixes=bool(args.junit) or not is_json,
        )
    if settings.verify and left_to_load(result.files):
        result = _verified(result, settings)
    if args.junit:
        _write_junit(result, args.junit)
    if is_json:
        say_json(result.to_json())
    elif args.format == "text":
        say_verdicts(result.text(args.verbose))
    else:
        from xcompat.cli.ci_formats import as_annotations, as_junit

        if args.format == "junit":
            say(as_junit(result))
        else:
            say_commands(as_annotations(result))
    return result.exit_code


def _write_junit(result: CheckResult, path: str) -> None:
    from pathlib import Path

    from xcompat._util.files import write_atomically
    from xcompat.cli.ci_formats import as_junit

    # A user may forget the report's name and type `--junit *.pt`. That must not replace a checkpoint.
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, "rb") as stream:
            if not stream.read(64).lstrip().startswith(b"<"):
                raise UsageError(
                    f"--junit would replace {path}, which is not an XML file", "name another file"
                )
    write_atomically(Path(path), f"{as_junit(result)}\n".encode())


def _verified(result: CheckResult, settings: Settings) -> CheckResult:
    with needing_lab("--verify"):
        from xcompat.lab.verify.loading import verify

        return verify(result, settings, note)
