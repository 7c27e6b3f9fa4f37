"""Joining a sharded checkpoint, beside `cp` with `sync`, and torch's own `dcp_to_torch_save`.

    python benchmarks/joining.py [--megabytes 2000] [--ranks 4] [--env x86-2.13]

Each figure is a whole process, and the best of `--repeats`, with its input in the page cache.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from check import timed

SAVE = """
import multiprocessing, os, sys, torch, torch.distributed as dist, torch.distributed.checkpoint as dcp
from torch.distributed.tensor import DTensor, Shard, init_device_mesh

rows, ranks = map(int, sys.argv[1:])

def save(rank):
    dist.init_process_group("gloo", store=dist.FileStore("store", ranks), rank=rank, world_size=ranks)
    mesh = init_device_mesh("cpu", (ranks,))
    for folder, dim, shape in (("rows", 0, (rows // ranks, 4096)), ("columns", 1, (rows, 4096 // ranks))):
        state = {f"{n}.weight": DTensor.from_local(torch.rand(shape), mesh, [Shard(dim)]) for n in range(100)}
        dcp.save(state, checkpoint_id=folder)
        if dim == 0:
            torch.save(state, f"ranks/rank{rank}.pt")
        del state

os.mkdir("ranks")
processes = [multiprocessing.get_context("fork").Process(target=save, args=[n]) for n in range(ranks)]
[process.start() for process in processes]
[process.join() for process in processes]
sys.exit(any(process.exitcode for process in processes))
"""
BY_TORCH = """
import os
from torch.distributed.checkpoint.format_utils import dcp_to_torch_save
dcp_to_torch_save("rows", "out.pt")
os.sync()
"""


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--ranks", type=int, default=4)
    parser.add_argument("--env", default="x86-2.13", help="the build that saves, and joins for comparison")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    xcompat = (sys.executable, "-m", "xcompat")
    locate = ("python", "-c", "import sys; print(sys.executable)")
    python = timed(*xcompat, "env", "run", args.env, "--", *locate)[0].strip()
    commands = {
        "cp and sync": ("sh", "-c", "for f in rows/*; do cp $f out.${f#*/}; done && sync"),
        "dcp_to_torch_save": (python, "-c", BY_TORCH),
        "cut by rows": (*xcompat, "convert", "rows", "out.pt"),
        "cut by rows, to safetensors": (*xcompat, "convert", "rows", "out.safetensors", "--weights"),
        "cut by columns": (*xcompat, "convert", "columns", "out.pt"),
        "one file for each rank": (*xcompat, "convert", "ranks", "out.pt"),
    }
    runs = {label: [] for label in commands}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        timed(python, "-c", SAVE, args.megabytes * 1_000_000 // (100 * 4096 * 4), args.ranks)
        for label, command in list(commands.items()) * args.repeats:
            for path in Path().glob("out.*"):
                path.unlink()
            os.sync()
            runs[label].append(timed(*command)[1:])
    for label, figures in runs.items():
        seconds, memory = map(min, zip(*figures))
        ratio = seconds / min(runs["cp and sync"])[0]
        print(f"{label:<30}{seconds:6.2f} s{ratio:6.2f}{memory / 1e6:8.0f} MB")


if __name__ == "__main__":
    main()
