"""xcompat beside torch on many small tensors, a large array, a vocabulary and TorchScript.

    pip install picklescan
    python benchmarks/shapes.py [INPUT...] [--env x86-2.13] [--megabytes 200]

Each figure is of a whole process, and the best of `--repeats`. The two sides take turns. The saving
processes both make the object first, so the time of the call alone is given for them too.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from check import timed

import xcompat

MAKE = {
    "tensors": "state = {{f'layers.{{n // 999}}.experts.{{n}}.w': torch.rand(16) for n in range(100_000)}}",
    "array": "state = {{'buffer': numpy.random.rand({megabytes} * 125_000), 'w': torch.ones(3)}}",
    "words": "state = {{f'word{{n}}': n for n in range(1_000_000)}}",
    "script": (
        "layers = [torch.nn.TransformerEncoderLayer(16, 2, 32) for _ in range(100)]\n"
        "state = torch.jit.trace(torch.nn.Sequential(*layers), torch.rand(4, 1, 16), check_trace=False)"
    ),
}
IN_TORCH = """
import importlib.util, os, sys, time, warnings, numpy, torch
warnings.filterwarnings("ignore", module="torch")
source, output = sys.argv[1:]
{make}
start = time.perf_counter()
{statement}
print(time.perf_counter() - start)
"""
IMPORT = f"""
spec = importlib.util.spec_from_file_location("xcompat", {xcompat.__file__!r})
xcompat = sys.modules["xcompat"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(xcompat)
"""
PLAIN, TRUSTING = "state = torch.load(source)", "state = torch.load(source, weights_only=False)"
SYNC = "os.fsync(os.open(output, os.O_RDONLY))"
XCOMPAT = (sys.executable, "-m", "xcompat")


def compare(sides, repeats):
    """The first of `sides` is the baseline. Each is a command."""
    runs = {label: [] for label in sides}
    for _ in range(repeats):
        for label, command in sides.items():
            runs[label].append(timed(*command))
    first = next(iter(runs.values()))
    for label, own in runs.items():
        seconds, baseline = (min(run[1] for run in side) for side in (own, first))
        line = f"  {label:<28}{seconds:7.2f} s{own[0][2] / 1e6:7.0f} MB{seconds / baseline:7.2f} x"
        if ".save" in label:
            call, baseline = (min(float(run[0]) for run in side) for side in (own, first))
            line += f"   the call{call:7.2f} s{call / baseline:7.2f} x"
        print(line, flush=True)


def comparisons(name, args, python, folder):
    source, output = folder / "source.pt", folder / "output.pt"
    make = MAKE[name].format(megabytes=args.megabytes)
    new, both = f"{args.env}+trusted", f"x86-1.3,{args.env}+trusted"

    def in_torch(statement, make=""):
        return python, "-c", IN_TORCH.format(make=make, statement=statement), source, output

    def saving(targets):
        return in_torch(f"{IMPORT}xcompat.save(state, output, targets={targets!r}, strict=True)", make)

    timed(*in_torch("state.save(source)" if name == "script" else "torch.save(state, source)", make))
    check, inspect = (*XCOMPAT, "check", source, "--targets", new), (*XCOMPAT, "inspect", source)
    load = TRUSTING if name == "array" else PLAIN  # A plain torch.load refuses numpy's arrays.
    if name != "script":
        scan = (sys.executable, "-m", "picklescan", "--path", source)
        others = {"with weights_only=False": in_torch(TRUSTING), "picklescan": scan}
        yield {"torch.load": in_torch(load), **(others if name == "tensors" else {}), "check": check}
    yield {"check": check, "inspect": inspect}
    if name != "script":
        legacy = "torch.save(state, output, _use_new_zipfile_serialization=False)"
        yield {
            "load and save again": in_torch(f"{load}; {legacy}; {SYNC}"),
            "convert, for x86-1.3 too": (*XCOMPAT, "convert", source, output, "--targets", both),
        }
        yield {
            "torch.save": in_torch(f"torch.save(state, output); {SYNC}", make),
            "xcompat.save": saving(new),
            "xcompat.save, for 1.3 too": saving(both),
        }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("inputs", nargs="*", metavar="INPUT", default=list(MAKE), help=", ".join(MAKE))
    parser.add_argument("--env", default="x86-2.13", help="the build that saves and loads")
    parser.add_argument("--megabytes", type=int, default=200, help="the size of the array")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    # An installed package has its bytecode compiled. Here the first repeat compiles it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    locate = ("env", "run", args.env, "--", "python", "-c", "import sys; print(sys.executable)")
    python = timed(*XCOMPAT, *locate)[0].strip()
    for name in args.inputs:
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            for sides in comparisons(name, args, python, Path(folder)):
                compare(sides, args.repeats)


if __name__ == "__main__":
    main()
