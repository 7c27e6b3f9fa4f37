"""Write a snapshot of an environment's libraries, to use as a target where the environment is not.

It needs only the runtime, so it also runs on a cluster. Use it as in --targets env:cluster.snapshot.

examples:
  xcompat env capture local --out cluster.snapshot --packages mypackage,timm
"""

from __future__ import annotations

import argparse
from pathlib import Path

from xcompat._util.files import write_atomically
from xcompat._util.text import counted, inline, split_names
from xcompat.cli.output import say
from xcompat.errors import Exit
from xcompat.libraries.snapshots import capture
from xcompat.targets.environments import parse_environment
from xcompat.targets.names import Target, is_environment


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="`local`, docker:IMAGE, or a path as after env:")
    add("--out", required=True, metavar="FILE", help="where the snapshot goes")
    add(
        "--packages",
        action="append",
        metavar="A,B",
        help="only these packages, as you import them (default: all)",
    )


def run(args: argparse.Namespace) -> int:
    target = parse_environment(args.source if is_environment(args.source) else f"env:{args.source}")
    assert target.installation is not None
    data = capture(target.installation, split_names(args.packages or ()))
    write_atomically(Path(args.out), data)
    plain = Target(target.platform, target.version, python=target.python, numpy=target.numpy)
    say(inline(f"wrote {args.out}: {plain}, {counted(len(data), 'byte')}"))
    return Exit.OK
