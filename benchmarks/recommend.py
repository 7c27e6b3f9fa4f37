"""`xcompat recommend` beside `import torch`, each as a whole process, the median of `--repeats`.

python benchmarks/recommend.py [--env x86-2.13] [--repeats 15]
"""

import argparse
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time

from xcompat.config import Config
from xcompat.lab.environments import load_catalog

QUESTIONS = ("--targets ppc64le-1.3,x86-1.6", "--targets ppc64le-1.3,x86-1.6 --from x86-2.13")


def medians(actions, repeats):
    """The actions take turns, so that a busy moment falls on all. The first round only warms up."""
    times = {name: [] for name in actions}
    for _ in range(repeats + 1):
        for name, action in actions.items():
            start = time.perf_counter()
            action()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(runs[1:]) for name, runs in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--env", default="x86-2.13")
    parser.add_argument("--repeats", type=int, default=15)
    args = parser.parse_args()
    environment = load_catalog(Config())[args.env]
    environment.build()

    def import_torch():
        process = environment.runner().start(["-c", "import torch"], {})
        process.stdout.read()
        status, errors = process.stop()
        if status:
            sys.exit(errors)

    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode, as torch has; a checkout may not.
        variables = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        run = functools.partial(
            subprocess.run, check=True, stdout=subprocess.DEVNULL, env=variables, cwd=bytecode
        )
        command = [sys.executable, "-m", "xcompat", "recommend"]
        actions = {question: functools.partial(run, command + question.split()) for question in QUESTIONS}
        times = medians({"torch": import_torch, **actions}, args.repeats)
    baseline = times.pop("torch")
    print(f"import torch in {args.env}: {baseline * 1000:.0f} ms")
    for question, seconds in times.items():
        print(f"recommend {question}: {seconds * 1000:.0f} ms ({baseline / seconds:.1f} times faster)")


if __name__ == "__main__":
    main()
