"""How to save for your targets, and what will still not load there.

examples:
  xcompat recommend --targets ppc64le-1.3,x86-1.6
  xcompat recommend --targets 'x86>=1.6' --from x86-2.13 --json
"""

from __future__ import annotations

import argparse
import textwrap
from typing import Callable, Iterable, Iterator, Mapping

from xcompat._recommend.recommend import recommend
from xcompat._recommend.recommendation import Loss, Recommendation
from xcompat._recommend.screen import VERBS, WIDTH, screen
from xcompat._util.text import one_line
from xcompat.advice.remedies import format_call
from xcompat.cli.options import add_evidence, add_json, add_targets
from xcompat.cli.output import say, say_json
from xcompat.evidence.basis import Basis
from xcompat.evidence.schema import Outcome
from xcompat.targets.selection import version_ranges

# Each loss goes under the first heading that fits it.
_SECTIONS: tuple[tuple[str, Callable[[Loss], bool]], ...] = (
    ("This setting itself breaks (the other container keeps them):", lambda loss: loss.by_setting),
    ("Loads without an error, but not as it was saved:", lambda loss: loss.outcome is Outcome.WRONG),
    ("Needs weights_only=False, for files that you trust:", lambda loss: loss.needs_trust),
    ("Fails with an error or a crash:", lambda loss: loss.outcome.fails),
    ("Not known to work:", lambda loss: True),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser)
    parser.add_argument(
        "--from",
        dest="writer",
        metavar="W",
        help="where the files get saved (default: any x86 build, or a target)",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help="also list every target, other formats, and each loss with its error",
    )
    add_evidence(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    answer = recommend(args.targets, writer=args.writer, evidence=args.evidence, config=args.config)
    if args.json:
        say_json(answer.to_json())
    elif args.all:
        say("\n".join([screen(answer), *_builds(answer), *_other_formats(answer), *_losses(answer)]))
    else:
        say(screen(answer))
    return answer.exit_code


def _builds(answer: Recommendation) -> Iterator[str]:
    yield f"\nThis holds for files saved on {_ranges(answer.writers, answer.writers) or 'no known build'}."
    for name, basis in answer.writers.items():
        if basis.kind != "measured" and name not in answer.targets:
            yield f"  The writer {name} is {basis}."
    yield f"\nTargets, from evidence of {answer.evidence_date} (add map_location='cpu' for a GPU's file):"
    calls = {name: answer.load_call(name) or "" for name in answer.targets}
    width, call_width = max(map(len, calls)), max(map(len, calls.values()))
    for name, basis in answer.targets.items():
        columns = (name.ljust(width), calls[name].ljust(call_width), str(basis))
        assumptions = "".join(f"; assumes {text}" for text in basis.assumptions)
        yield f"  {'  '.join(filter(None, columns))}{assumptions}"
        unmet = [writer for writer, target in answer.inferred_pairs if target == name]
        if unmet:
            yield f"      only inferred for files from {_ranges(unmet, answer.writers)}"
    yield from (f"note: {item.message}" for item in answer.open_ranges)
    yield from (f"With torch alone: {fix}" for fix in answer.alternatives.fixes(list(answer.targets)))


def _other_formats(answer: Recommendation) -> Iterator[str]:
    if answer.pretrained:
        yield from ("", *answer.pretrained.lines())
    if answer.safetensors:
        yield "\nFor weights alone, safetensors is better: all these targets load it, and it cannot run code."
        yield f"  {format_call('safetensors')}"
    if answer.pt2_writers:
        yield f"\nFor a whole model as .pt2, export it on {_ranges(answer.pt2_writers, answer.writers)}:"
        yield f"  {format_call('pt2')}"


def _losses(answer: Recommendation) -> Iterator[str]:
    sections = _SECTIONS if answer.save_call else (("What rules out each setting:", lambda loss: True),)
    rest = list(answer.losses)
    for heading, fits in sections:
        losses, rest = [loss for loss in rest if fits(loss)], [loss for loss in rest if not fits(loss)]
        if losses:
            yield f"\n{heading}"
        for loss in losses:
            yield from _entry(loss, answer)


def _entry(loss: Loss, answer: Recommendation) -> Iterator[str]:
    title = loss.payload.description if answer.save_call else f"{loss.payload.description} ({loss.setting})"
    where = f"on {_ranges(loss.targets, answer.targets)}" if loss.targets else "on the writer itself"
    if len(loss.writers) < len(answer.writers):
        where += f", from {_ranges(loss.writers, answer.writers)}"
    if loss.fixed_by_save:
        where += "; xcompat.save carries it"
    text = f"  {title}: {VERBS[loss.outcome]} {where}"
    yield textwrap.fill(text, WIDTH, subsequent_indent="    ", break_on_hyphens=False)
    yield f"      {one_line(loss.message)}"


def _ranges(names: Iterable[str], order: Mapping[str, Basis]) -> str:
    chosen = {order[name].target for name in names}
    return ", ".join(version_ranges(chosen, [basis.target for basis in order.values()], shortest=3))
