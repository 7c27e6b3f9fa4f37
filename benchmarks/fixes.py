"""What the text of `check` costs beside its JSON, when the targets conflict and the commands must be planned.

    python benchmarks/fixes.py [--tensors 20000]

Each figure is the least CPU time of `--repeats` whole processes.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from shards import write_model

import xcompat

TARGETS = "x86-1.3,x86-1.6,x86-2.16"


def cpu_seconds(*words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, "-m", "xcompat", *words, "--targets", TARGETS], capture_output=True
    )
    assert done.returncode == 1, done.stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tensors", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_model(folder, 1, args.tensors)
        for name in ("one.pt", "one.safetensors"):
            path = str(Path(folder, name))
            xcompat.convert(folder, path, to="zip" if name == "one.pt" else None)
            commands = {
                "check --json": ("check", path, "--json"),
                "check": ("check", path),
                "refused convert": ("convert", path, str(Path(folder, "out.pt"))),
            }
            seconds = {
                label: min(cpu_seconds(*words) for _ in range(args.repeats))
                for label, words in commands.items()
            }
            for label, value in seconds.items():
                ratio = value / seconds["check --json"]
                print(f"{name:<16} {label:<16} {value:.2f} s, {ratio:.2f} times the JSON")


if __name__ == "__main__":
    main()
