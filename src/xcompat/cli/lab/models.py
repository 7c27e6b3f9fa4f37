"""Have generations of transformers, PEFT, diffusers, sentence-transformers and timm run each other's model
folders, and score `check` and `convert` against what happened. Exits 1 if a score misses its bar.

examples:
  xcompat models --out model-matrix
  xcompat models --generations 4.44,5.27 --payloads adapters,options/rope_theta
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import math
from pathlib import Path

from xcompat._util.cache_folder import cache_dir
from xcompat._util.files import write_atomically
from xcompat._util.text import counted, one_line, split_names
from xcompat.cli.output import say
from xcompat.errors import Exit, UsageError
from xcompat.evidence.model_folders import FILE_NAME, FolderMatrix, Outcome
from xcompat.lab.model_matrix.cache import Cache
from xcompat.lab.model_matrix.generations import TORCH, load_generations
from xcompat.lab.model_matrix.measuring import Lab
from xcompat.lab.model_matrix.run import run_matrix
from xcompat.lab.model_matrix.scores import pairs_text, scores, unjudged, with_misses


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--generations", default="", metavar="NAMES", help="named by their transformers (default: all)")
    add("--payloads", default="", metavar="NAMES", help="names, families or globs (default: all)")
    add("--torch", default=TORCH, metavar="NAME", help=f"the build that they run on (default: {TORCH})")
    add("--minutes", type=float, default=math.inf, help="stop judging after this long; the next run goes on")
    add("--with-values", action="store_true", help="judge the folders as tiny ones, and not as large ones")
    add("--results", type=Path, metavar="DIR", help="where to cache folders and results")
    add("--out", type=Path, metavar="DIR", help=f"write the matrix there, as {FILE_NAME}")
    add("--lock", action="store_true", help="only resolve the generations' locks again")


def run(args: argparse.Namespace) -> int:
    generations = load_generations(split_names(args.generations), args.torch)
    if args.lock:
        for generation in generations:
            generation.lock()
            say(f"{generation.name}: locked in {generation.lock_path}")
        return Exit.OK
    if len(generations) < 2:
        raise UsageError("a matrix needs two generations", "name another in --generations")
    with contextlib.closing(Lab(generations, Cache(args.results or cache_dir() / "model-matrix"))) as lab:
        matrix = run_matrix(lab, split_names(args.payloads), args.with_values, args.minutes)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        write_atomically(args.out / FILE_NAME, matrix.to_bytes())
    say(_text(matrix))
    for failure in lab.failures:
        say(f"not written: {failure}")
    if lab.failures or not all(score.meets_the_bar for score in scores(matrix)):
        return Exit.FAILS
    return Exit.OK if matrix.cells and not unjudged(matrix) else Exit.UNKNOWN


def _text(matrix: FolderMatrix) -> str:
    counts = collections.Counter(cell.outcome for cell in matrix.cells)
    lines = [
        f"{counted(len(matrix.cells), 'pair')}: {counts[Outcome.WORKS]:,} work, "
        f"{counts[Outcome.RAISES]:,} raise, {counts[Outcome.DIFFERS]:,} differ silently"
    ]
    if unjudged(matrix):
        lines.append(f"{unjudged(matrix):,} of them were not judged in time, and are in none of the scores")
    for score, groups in with_misses(matrix):
        bar = "" if score.meets_the_bar else f", and the bar is {score.allowed:.0%}"
        lines.append(
            f"{score.total:,} {score.name}: {len(score.misses):,} {score.miss} ({score.share:.1%}){bar}"
        )
        for payload, cells in groups.items():
            lines.append(
                f"  {payload}, {pairs_text(cells)}: {one_line(cells[0].reason or cells[0].message, 160)}"
            )
    return "\n".join(lines)
