"""The timing loop of the benchmarks that write a large file, where the disk's speed drifts during a run."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from check import MAXRSS_UNIT, timed

BASELINE = "cp and sync"
# -E lets Python cache its bytecode, as an installed package has it, whatever the environment says.
XCOMPAT = (sys.executable, "-E", "-m", "xcompat")


class Run(NamedTuple):
    seconds: float
    processor: float
    memory: int


def python_of(environment):
    """Return the path of the interpreter of one of the lab's builds."""
    code = "import sys; print(sys.executable)"
    return timed(*XCOMPAT, "env", "run", environment, "--", "python", "-c", code)[0].strip()


def compare(commands, repeats, once=()):
    """Run the commands in rounds, and print their medians. They write `out.*` in the working folder.

    A ratio is taken within each round, so both of its sides met the disk in much the same state. Each round
    starts one command later. Those in `once` are slow, and take part only in the first.
    """
    rounds = []
    for number in range(repeats):
        labels = [label for label in commands if not (number and label in once)]
        first = number % len(labels)
        rounds.append({label: _run(commands[label]) for label in labels[first:] + labels[:first]})
    print(f"{'':<30}{'time':>8}{'ratio':>7}{'its range':>14}{'processor':>11}{'memory':>9}")
    for label in commands:
        runs = [one[label] for one in rounds if label in one]
        ratios = [one[label].seconds / one[BASELINE].seconds for one in rounds if label in one]
        seconds, processor, memory = zip(*runs)
        print(
            f"{label:<30}{statistics.median(seconds):6.2f} s{statistics.median(ratios):7.2f}"
            f"{min(ratios):6.2f} to {max(ratios):4.2f}{statistics.median(processor):9.2f} s"
            f"{max(memory) / 1e6:6.0f} MB"
        )


def _run(command):
    for path in Path().glob("out.*"):
        path.unlink()
    os.sync()
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * MAXRSS_UNIT)
