"""Joining a sharded checkpoint, beside `cp` with `sync`, and torch's own `dcp_to_torch_save`.

    python benchmarks/joining.py [--megabytes 2000] [--ranks 4] [--env x86-2.13]

Each figure is a whole process, and the median of `--repeats`, with its input in the page cache.
"""

import argparse
import os
import tempfile

from check import timed
from timing import BASELINE, XCOMPAT, compare, python_of

SAVE = """
import multiprocessing, os, sys, torch, torch.distributed as dist, torch.distributed.checkpoint as dcp
from torch.distributed.tensor import DTensor, Shard, init_device_mesh

rows, ranks = map(int, sys.argv[1:])

def save(rank):
    dist.init_process_group("gloo", store=dist.FileStore("store", ranks), rank=rank, world_size=ranks)
    mesh = init_device_mesh("cpu", (ranks,))
    for folder, dim, shape in (
        ("rows", 0, (rows // ranks, 4096)),
        ("columns", 1, (rows, 4096 // ranks)),
        ("narrow", 1, (rows * 64 // ranks, 64)),
    ):
        values = torch.rand(shape)
        state = {f"{n}.weight": DTensor.from_local(values + n, mesh, [Shard(dim)]) for n in range(100)}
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
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    python = python_of(args.env)
    commands = {
        BASELINE: ("sh", "-c", "for f in rows/*; do cp $f out.${f#*/}; done && sync"),
        "dcp_to_torch_save": (python, "-c", BY_TORCH),
        "cut by rows": (*XCOMPAT, "convert", "rows", "out.pt"),
        "cut by rows, to safetensors": (*XCOMPAT, "convert", "rows", "out.safetensors", "--weights"),
        "cut by columns": (*XCOMPAT, "convert", "columns", "out.pt"),
        "64 columns for each rank": (*XCOMPAT, "convert", "narrow", "out.pt"),
        "one file for each rank": (*XCOMPAT, "convert", "ranks", "out.pt"),
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        timed(python, "-c", SAVE, args.megabytes * 1_000_000 // (100 * 4096 * 4), args.ranks)
        compare(commands, args.repeats, once=["dcp_to_torch_save"])


if __name__ == "__main__":
    main()
