"""`convert --weights` and safetensors both ways, beside `cp` with `sync`, and loading and saving again.

    python benchmarks/weights.py [--megabytes 2000] [--env x86-2.13]

Each figure is a whole process, and the median of `--repeats`, with its input in the page cache.
"""

import argparse
import os
import tempfile

from check import timed
from timing import BASELINE, XCOMPAT, compare, python_of

SAVE = """
import sys, torch, safetensors.torch
layers = [torch.nn.Linear(int(sys.argv[1]), 1000, bias=False) for _ in range(300)]
model = torch.nn.Sequential(*layers)
torch.save({"epoch": 1, "model": model}, "whole.pt")
safetensors.torch.save_file(model.state_dict(), "in.safetensors")
"""
RESAVE = """
import os, torch
torch.save(torch.load("whole.pt", weights_only=False)["model"].state_dict(), "out.pt")
os.sync()
"""


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--env", default="x86-2.13", help="the build that saves and loads")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    python = python_of(args.env)
    commands = {
        BASELINE: ("sh", "-c", "cp whole.pt out.pt && sync"),
        "load and save again": (python, "-c", RESAVE),
        "--weights": (*XCOMPAT, "convert", "whole.pt", "out.pt", "--weights"),
        "--plain": (*XCOMPAT, "convert", "whole.pt", "out.pt", "--plain"),
        "--weights, to safetensors": (*XCOMPAT, "convert", "whole.pt", "out.safetensors", "--weights"),
        "safetensors, for ppc64le-1.3": (
            *XCOMPAT,
            "convert",
            "in.safetensors",
            "out.pt",
            "--targets=ppc64le-1.3",
        ),
        "diff": (*XCOMPAT, "diff", "in.safetensors", "in.safetensors"),
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        timed(python, "-c", SAVE, args.megabytes * 1000 // 4 // 300)
        compare(commands, args.repeats, once=["load and save again"])


if __name__ == "__main__":
    main()
