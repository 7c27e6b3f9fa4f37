"""Write a file or a folder that loads on all the targets. Only options that say so run the input.

Exits with 0 when every target reads the output, 1 when no file can satisfy them or the input is damaged,
and 3 when the output was written but something about it is unknown.

examples:
  xcompat convert model.pt portable.pt --targets ppc64le-1.3,x86-1.6
  xcompat convert model.ptl old.ptl --targets android-1.9+lite --lower-bytecode
  xcompat convert model.pt new.pt --targets 'x86>=1.13' --allow-loss --dry-run
  xcompat convert model.pt weights.safetensors --weights
  xcompat convert model.pt plain.pt --plain
  xcompat convert traced.pt model.pt2 --targets x86-2.16 --example 1x3x224x224
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import os
from typing import IO, Iterator

from xcompat._convert.convert import convert
from xcompat._convert.plan.goal import Goal
from xcompat._convert.results import Change, Conversion, Refused, list_reasons
from xcompat._util.extras import needing_lab
from xcompat._util.text import inline
from xcompat.cli.meter import Meter
from xcompat.cli.options import add_byteorder, add_evidence, add_json, add_provides, add_targets
from xcompat.cli.output import note, say, say_json
from xcompat.engine.findings import Answer, Severity
from xcompat.errors import Exit, NotACheckpoint, UsageError
from xcompat.formats.io import paths
from xcompat.settings import resolve
from xcompat.targets.runs import in_words

_NOT_WITH_EXAMPLE = (
    *("to", "weights", "plain", "max_shard_size", "allow", "exclude"),
    *("salvage", "rename", "strip_prefix", "lower_bytecode"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a file, a folder, or a URL such as hf://owner/repo")
    add("output", metavar="OUT", help="a file, which may be IN if nothing is lost; or a new folder")
    add_targets(parser)
    add("--to", type=str.lower, choices=["zip", "legacy", "safetensors"], help="the format of the output")
    add(
        "--weights",
        nargs="?",
        const=True,
        metavar="PLACE",
        help="keep only the state dict, at PLACE if there are several",
    )
    add("--plain", action="store_true", help="keep only what weights_only accepts, as plain data")
    add("--max-shard-size", metavar="SIZE", help="split the weights into shards with an index, as in 5GB")
    add("--allow", action="append", metavar="CODE", help="accept only the losses with these codes")
    add("--allow-loss", action="store_true", help="accept repairs that lose something; each is listed")
    add(
        "--exclude",
        action="append",
        metavar="GLOB",
        help="leave out the files of a folder that match; repeatable",
    )
    add("--salvage", action="store_true", help="keep the intact tensors of a truncated or damaged file")
    add(
        "--rename",
        action="append",
        metavar="OLD=NEW",
        help="a class or module that moved: __main__.Net=pkg.Net",
    )
    add(
        "--strip-prefix",
        action="append",
        metavar="PREFIX",
        help="remove this from state dict keys, such as 'module.' or '_orig_mod.'",
    )
    add(
        "--lower-bytecode",
        action="store_true",
        help="where a lite interpreter needs older bytecode, have a real torch load the file and write that",
    )
    add(
        "--example",
        action="append",
        metavar="SHAPE[:DTYPE]",
        help="run TorchScript on this input, and write it as a .pt2; once for each input, or a file of them",
    )
    add("--from", dest="writer", metavar="ENV", help="where the input was written, as in env:PATH")
    add("--verify", action="store_true", help="also run a model folder, and compare: THIS RUNS ITS CODE")
    add_byteorder(parser)
    add_provides(parser)
    add("--dry-run", action="store_true", help="show the plan, and write nothing")
    add_evidence(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    files = {"input": paths.shown(args.input), "output": args.output}
    if args.verify:
        note("--verify runs each model folder, and any code that it names, as you: press Ctrl-C to stop.")
    try:
        result = _exported(args) if args.example else _converted(args)
    except Refused as error:
        if not args.json:
            raise
        say_json({**files, "written": False, **error.to_json()})
        return error.exit_code
    except NotACheckpoint as error:
        if not args.json:
            raise NotACheckpoint(
                error.code, inline(f"{args.input}: {error.code}: {error.cause}"), error.fix
            ) from None
        reason = {"code": error.code, "message": error.cause, "fix": error.fix}
        say_json({**files, "written": False, "outcome": "unreadable", **reason})
        return error.exit_code
    if args.json:
        say_json({**files, "written": not args.dry_run, **result.to_json()})
    else:
        say("\n".join(map(inline, _lines(args, result))))
    return Exit.OK if result.ok else Exit.UNKNOWN


def _converted(args: argparse.Namespace) -> Conversion:
    if args.output.endswith(".pt2") and not args.input.endswith(".pt2"):
        fix = "for TorchScript, give its input with --example, as in --example 1x3x224x224"
        raise UsageError("a .pt2 file is an exported program, and making one runs the model", fix)
    with _lowered(args) as (source, lowering), Meter("writing", "MiB", 1 << 20) as meter:
        result = convert(
            source,
            args.output,
            args.targets,
            allow_loss=args.allow_loss,
            salvage=args.salvage,
            rename=args.rename,
            strip_prefix=args.strip_prefix,
            byteorder=args.byteorder,
            dry_run=args.dry_run,
            evidence=args.evidence,
            provides=args.provides,
            progress=meter.show,
            to=args.to,
            weights=args.weights,
            plain=args.plain,
            max_shard_size=args.max_shard_size,
            allow=args.allow,
            optimizer=args.optimizer,
            config=args.config,
            exclude=args.exclude or (),
            writer=args.writer,
            verify=args.verify,
        )
    return result._replace(copied=False, changes=(lowering, *result.changes)) if lowering else result


def _exported(args: argparse.Namespace) -> Conversion:
    for option in _NOT_WITH_EXAMPLE:
        if getattr(args, option):
            flag = f"--{option.replace('_', '-')}"
            raise UsageError(f"--example cannot be combined with {flag}", "convert in two steps")
    with needing_lab("--example"):
        from xcompat.lab.verify.exporting import Exporter
    settings = resolve(
        args.targets,
        evidence=args.evidence,
        provides=args.provides,
        config=args.config,
        byteorder=args.byteorder,
        needs_targets=False,
        always_reads_config=True,
    )
    with Exporter(settings, args.allow_loss, note) as exporter:
        return exporter.convert(args.input, args.output, args.example, args.dry_run)


@contextlib.contextmanager
def _lowered(args: argparse.Namespace) -> Iterator[tuple[str | IO[bytes], Change | None]]:
    """Yield what to convert: the input, or a copy with older bytecode and the change that describes it."""
    if not args.lower_bytecode:
        yield args.input, None
        return
    import tempfile

    with needing_lab("--lower-bytecode"):
        from xcompat.lab.verify.lowering import lower
    settings = resolve(
        args.targets,
        evidence=args.evidence,
        provides=args.provides,
        config=args.config,
        always_reads_config=True,
    )
    with tempfile.TemporaryFile() as copy:
        change = lower(args.input, copy, Goal.of(settings, args.allow_loss), settings.config, note)
        copy.seek(0)
        yield (copy, change) if change else (args.input, None)


def _lines(args: argparse.Namespace, result: Conversion) -> list[str]:
    facts = [result.container]
    if result.protocol is not None:
        facts.append(f"protocol {result.protocol}")
    if len(result.files) > 1:
        facts.append(f"{len(result.files):,} files")
    facts.append(f"{result.size:,} bytes")
    action = "copied unchanged" if result.copied else "converted"
    if args.dry_run:
        action = f"would be {action}"
    # Shards have no file of the name that was asked for. Their index comes last.
    is_sharded = len(result.files) > 1 and os.path.dirname(result.files[0]) == os.path.dirname(args.output)
    output = result.files[-1] if is_sharded and os.path.basename(args.output) else args.output
    lines = [f"{paths.shown(args.input)} {action} to {output} ({', '.join(facts)})"]
    lines += [f"  {change}" for change in result.changes]
    lines += [f"  lost  {place}" for place in result.lost]
    lines += [f"  note  {note}" for note in result.notes]
    alike = collections.defaultdict(list)
    for name, verdict in result.verdicts.items():
        alike[verdict.verdict, verdict.basis, verdict.conditions, verdict.assumptions].append(name)
    for (answer, basis, conditions, assumptions), names in alike.items():
        line = f"{answer} on {in_words(names)}" + (f" ({basis})" if basis else "")
        shown = conditions if answer is Answer.OK else ()
        if shown:
            line += f", if {', and '.join(shown)}"
        lines += [line, *(f"  assumes: {text}" for text in assumptions if text not in shown)]
    lines += list_reasons(result.verdicts, Severity.UNKNOWN)
    return lines + [f"note: {item.message}" for item in result.open_ranges]
