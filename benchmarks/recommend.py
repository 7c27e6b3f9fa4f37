"""`xcompat recommend` beside `import torch`, each as a whole process, the median of `--repeats`.

python benchmarks/recommend.py [--env x86-2.13] [--repeats 15]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from xcompat.config import Config
from xcompat.lab.environments import load_catalog

QUESTIONS = ("--targets ppc64le-1.3,x86-1.6", "--targets ppc64le-1.3,x86-1.6 --from x86-2.13")


def median(action, repeats):
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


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

    baseline = median(import_torch, args.repeats)
    print(f"import torch in {args.env}: {baseline * 1000:.0f} ms")
    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode, as torch has; a checkout may not.
        variables = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        for question in QUESTIONS:
            command = [sys.executable, "-m", "xcompat", "recommend", *question.split()]
            options = {"check": True, "stdout": subprocess.DEVNULL, "env": variables, "cwd": bytecode}
            seconds = median(lambda c=command, o=options: subprocess.run(c, **o), args.repeats)
            print(f"recommend {question}: {seconds * 1000:.0f} ms ({baseline / seconds:.1f} times faster)")


if __name__ == "__main__":
    main()
