"""`xcompat check` beside `torch.load` on one large file, and how it grows with the number of tensors.

    python benchmarks/check.py [--megabytes 2000] [--tensors 10000] [--env x86-2.13]

Each figure is the best of `--repeats`, with the file in the page cache. `check` is timed as a whole command,
Python's start included. `torch.load` is timed alone, without the start and without `import torch`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

XCOMPAT = [sys.executable, "-m", "xcompat"]
SAVE = """
import sys, torch
path, count, size = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
torch.save({f"layer{n}.weight": torch.rand(size) for n in range(count)}, path)
"""
LOAD = """
import resource, sys, time, torch
start = time.perf_counter()
torch.load(sys.argv[1])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
LARGE_TENSORS = 300


def in_torch(environment, code, *arguments):
    command = [*XCOMPAT, "env", "run", environment, "--", "python", "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def load(environment, path):
    seconds, memory = in_torch(environment, LOAD, path).split()
    return float(seconds), int(memory) * MAXRSS_UNIT


def check(targets, path, *options):
    start = time.perf_counter()
    process = subprocess.Popen(
        [*XCOMPAT, "check", path, "--targets", targets, *options], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"check exited with {process.returncode}: the file should be ok on {targets}")
    return time.perf_counter() - start, usage.ru_maxrss * MAXRSS_UNIT


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--tensors", type=int, default=10_000, help="this many, and ten times as many")
    parser.add_argument("--env", default="x86-2.13", help="the build that saves and loads")
    parser.add_argument("--targets", default="x86-1.6,x86-2.13")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", help="where the files go (default: the temporary folder)")
    args = parser.parse_args()

    # An installed package has its bytecode compiled. Here the first repeat compiles it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def best(measure, *arguments):
        return min(measure(*arguments) for _ in range(args.repeats))

    def show(label, figures, remark=""):
        print(f"{label:<28}{figures[0]:8.3f} s{figures[1] / 1e6:8.0f} MB  {remark}", flush=True)

    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        path = Path(folder, "model.pt").absolute()
        in_torch(args.env, SAVE, path, LARGE_TENSORS, args.megabytes * 10**6 // 4 // LARGE_TENSORS)
        os.sync()
        baseline = best(load, args.env, path)
        show(f"torch.load, {args.megabytes:,} MB", baseline)
        for options in (["--quick"], []):
            figures = best(check, args.targets, path, *options)
            show(" ".join(["check", *options]), figures, f"{baseline[0] / figures[0]:.1f} times as fast")
        times = []
        for count in (args.tensors, 10 * args.tensors):
            in_torch(args.env, SAVE, path, count, 16)
            show(f"torch.load, {count:,} tensors", load(args.env, path))
            figures = best(check, args.targets, path)
            times.append(figures[0])
            show(f"check, {count:,} tensors", figures)
        print(f"ten times the tensors take check {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
