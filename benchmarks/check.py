"""`xcompat check` beside `torch.load` and picklescan on one large file.

    pip install picklescan
    python benchmarks/check.py [--megabytes 2000] [--env x86-2.13]

Each figure is the best of `--repeats`, with the file in the page cache. Each side runs in a new
process, and is timed twice: the call alone, and the whole process with its start and imports.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SAVE = """
import sys, torch
path, count, size = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
torch.save({f"layer{n}.weight": torch.rand(size) for n in range(count)}, path)
"""
LOAD = """
import sys, time, torch
start = time.perf_counter()
torch.load(sys.argv[1])
print(time.perf_counter() - start)
"""
CALL = """
import sys, time
from xcompat import check
start = time.perf_counter()
assert check(sys.argv[1], sys.argv[2], quick="--quick" in sys.argv).ok
print(time.perf_counter() - start)
"""
WITH_ZLIB = "import xcompat.formats.io.crc as crc; crc._LIBRARY = 'none'\n"
COMMAND = "import sys; from xcompat.cli import main; sys.exit(main())"
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
LARGE_TENSORS = 300


class Figures(NamedTuple):
    call: float
    process: float
    memory: int


def timed(*command):
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} exited with {process.returncode}\n{output}")
    return output, time.perf_counter() - start, usage.ru_maxrss * MAXRSS_UNIT


def load(python, path):
    output, seconds, memory = timed(python, "-c", LOAD, path)
    return Figures(float(output), seconds, memory)


def check(prelude, targets, path, *options):
    call = float(timed(sys.executable, "-c", prelude + CALL, path, targets, *options)[0])
    command = (sys.executable, "-c", prelude + COMMAND, "check", path, "--targets", targets, *options)
    return Figures(call, *timed(*command)[1:])


def show(label, figures, baseline=None):
    line = f"{label:<30}{figures.call:8.3f} s{figures.process:8.3f} s{figures.memory / 1e6:8.0f} MB"
    if baseline:
        pairs = (
            (baseline.call, figures.call),
            (baseline.process, figures.process),
            (baseline.call, figures.process),
        )
        line += "".join(f"{slow / fast:9.1f}" for slow, fast in pairs)
    print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--env", default="x86-2.13", help="the build that saves and loads")
    parser.add_argument("--targets", default="x86-1.6,x86-2.13")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--folder", help="where the files go (default: the temporary folder)")
    args = parser.parse_args()

    # An installed package has its bytecode compiled. Here the first repeat compiles it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def best(measure, *arguments):
        return Figures(*map(min, zip(*(measure(*arguments) for _ in range(args.repeats)))))

    locate = ("env", "run", args.env, "--", "python", "-c", "import sys; print(sys.executable)")
    python = timed(sys.executable, "-m", "xcompat", *locate)[0].strip()
    print(f"{'':30}{'call':>10}{'process':>10}{'memory':>11}  faster: call, process, process against call")
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        path = Path(folder, "model.pt").absolute()
        timed(python, "-c", SAVE, path, LARGE_TENSORS, args.megabytes * 10**6 // 4 // LARGE_TENSORS)
        os.sync()
        baseline = best(load, python, path)
        show(f"torch.load, {args.megabytes:,} MB", baseline)
        show("check --quick", best(check, "", args.targets, path, "--quick"), baseline)
        show("check", best(check, "", args.targets, path), baseline)
        show("check, without libdeflate", best(check, WITH_ZLIB, args.targets, path), baseline)
        scan = (sys.executable, "-m", "picklescan", "--path", path)
        show("picklescan", best(lambda: Figures(math.nan, *timed(*scan)[1:])), baseline)


if __name__ == "__main__":
    main()
