"""List targets, each with its basis: measured, inferred or unknown.

examples:
  xcompat targets
  xcompat targets --targets 'ppc64le>=1.3,x86-2.13+trusted'
"""

from __future__ import annotations

import argparse
from typing import Iterator

from xcompat.cli.options import add_evidence, add_json, add_targets
from xcompat.cli.output import say, say_json
from xcompat.config import load_config
from xcompat.errors import Exit
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import Basis, basis_of, known_targets, select
from xcompat.targets.runs import in_words

_MOST_LINES = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser, "only these (default: all that are known)")
    add_evidence(parser)
    parser.add_argument("--verbose", action="store_true", help="one line for each target, with its builds")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    evidence = load_evidence(args.evidence or load_config(args.config).evidence)
    targets = select(args.targets, evidence) if args.targets else known_targets(evidence)
    bases = {str(target): basis_of(target, evidence) for target in targets}
    if args.json:
        documents = {name: basis.to_json() for name, basis in bases.items()}
        say_json({"targets": documents, "evidence_date": evidence.date})
    elif len(bases) > _MOST_LINES and not args.verbose:
        say("\n".join(_by_platform(bases)))
    else:
        width = max(map(len, bases), default=0)
        for name, basis in bases.items():
            say(f"{name:{width}}  {basis}{_details(basis)}")
    return Exit.OK if all(basis.kind for basis in bases.values()) else Exit.UNKNOWN


def _by_platform(bases: dict[str, Basis]) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for name, basis in bases.items():
        group = basis.target.platform + ("+trusted" if basis.target.trusted else "")
        groups.setdefault((group, basis.kind or "unknown"), []).append(name)
    rows: dict[str, list[str]] = {}
    for (group, kind), names in sorted(groups.items(), key=lambda item: item[0][1] != "measured"):
        versions = in_words(names).replace(f"{bases[names[0]].target.platform}-", "").replace("+trusted", "")
        rows.setdefault(group, []).append(f"{kind}: {versions}")
    width = max(map(len, rows))
    yield from (f"{group:{width}}  {'; '.join(parts)}" for group, parts in rows.items())
    yield "Name a target as in x86-2.4. --verbose lists each with the builds that it rests on."


def _details(basis: Basis) -> str:
    if basis.kind != "measured":
        return ""
    build = basis.versions[0]
    return (
        f"  (torch {build.torch}, Python {build.python}, numpy {build.numpy}; {build.runner}, {build.date})"
    )
