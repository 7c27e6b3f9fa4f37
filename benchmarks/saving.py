"""`convert`, `save` and `load` on one large checkpoint, each beside its baseline in the same run.

    python benchmarks/saving.py [--megabytes 2000] [--tensors 300] [--env x86-2.13] [--old x86-1.3]
    python benchmarks/saving.py --megabytes 4500 --tensors 1 --only convert

Each figure is the best of `--repeats`, with the input in the page cache; the two sides take turns. `convert`
and `cp` are timed as whole commands. The others are timed inside a fresh process that has imported torch, so
xcompat's own imports count against it. Memory is the process's peak, less what it held before the call.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import xcompat

XCOMPAT = [sys.executable, "-m", "xcompat"]
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
TIMED = """
import importlib.util, os, resource, sys, time, torch
spec = importlib.util.spec_from_file_location("xcompat", {package!r})
xcompat = sys.modules["xcompat"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(xcompat)
source, output = sys.argv[1:]
{setup}
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before, start = peak(), time.perf_counter()
{statement}
print(time.perf_counter() - start, peak() - before)
"""
TORCH_SAVE = "torch.save(state, output); os.fsync(os.open(output, os.O_RDONLY))"


class Bench:
    def __init__(self, folder, repeats):
        self.source, self.output = (str(Path(folder, name).absolute()) for name in ("source.pt", "output.pt"))
        self.repeats = repeats

    def in_torch(self, environment, statement, setup=""):
        def measure():
            code = TIMED.format(package=xcompat.__file__, setup=setup, statement=statement)
            python = [*XCOMPAT, "env", "run", environment, "--", "python", "-c", code]
            words = [*python, self.source, self.output]
            seconds, memory = subprocess.check_output(words, cwd=Path(self.source).parent).split()
            return float(seconds), int(memory) * MAXRSS_UNIT

        return measure

    def command(self, *words):
        def measure():
            start = time.perf_counter()
            process = subprocess.Popen([*words, self.source, self.output], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                raise SystemExit(f"{words} exited with {process.returncode}")
            return time.perf_counter() - start, usage.ru_maxrss * MAXRSS_UNIT

        return measure

    def compare(self, sides):
        """The first of `sides` is the baseline."""
        figures = {label: [] for label in sides}
        for _ in range(self.repeats):
            for label, measure in sides.items():
                Path(self.output).unlink(missing_ok=True)
                os.sync()
                figures[label].append(measure())
        baseline = min(figures[next(iter(sides))])[0]
        for label, runs in figures.items():
            seconds, memory = min(runs)
            print(f"{label:<40}{seconds:7.2f} s{memory / 1e6:7.0f} MB{seconds / baseline:7.2f} x", flush=True)
        print()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--tensors", type=int, default=300)
    parser.add_argument("--env", default="x86-2.13", help="the build that saves and loads")
    parser.add_argument("--old", default="x86-1.3", help="a build that cannot read the other's files")
    parser.add_argument("--only", choices=("convert", "save", "load"))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", help="where the files go (default: the temporary folder)")
    args = parser.parse_args()
    # An installed package has its bytecode cached.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    length = args.megabytes * 10**6 // 4 // args.tensors
    make = f"state = {{f'layer{{n}}.weight': torch.rand({length}) for n in range({args.tensors})}}"
    both = f"{args.old},{args.env}"

    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        bench = Bench(folder, args.repeats)
        bench.in_torch(args.env, "torch.save(state, source)", make)()
        comparisons = {
            "convert": {
                "cp + sync": bench.command("sh", "-c", 'cp "$0" "$1" && sync'),
                f"convert for {both}": bench.command(*XCOMPAT, "convert", "--targets", both),
                "convert of a fine file": bench.command(*XCOMPAT, "convert", "--targets", args.env),
            },
            "save": {
                "torch.save + fsync": bench.in_torch(args.env, TORCH_SAVE, make),
                **{
                    f"xcompat.save for {targets}": bench.in_torch(
                        args.env, f"xcompat.save(state, output, targets={targets!r}, strict=True)", make
                    )
                    for targets in (args.env, both)
                },
            },
            "load": {
                "torch.load": bench.in_torch(args.env, "torch.load(source)"),
                "xcompat.load": bench.in_torch(args.env, "xcompat.load(source)"),
                "xcompat.load, checksums=False": bench.in_torch(
                    args.env, "xcompat.load(source, checksums=False)"
                ),
                f"xcompat.load on {args.old}": bench.in_torch(args.old, "xcompat.load(source)"),
            },
        }
        for name, sides in comparisons.items():
            if args.only in (None, name):
                bench.compare(sides)


if __name__ == "__main__":
    main()
