"""What xcompat itself costs where the disk does not matter: starting, and 100,000 small tensors.

    python benchmarks/overheads.py [start] [convert] [save] [--against REVISION] [--env x86-2.13]

`start` and `convert` stand beside an earlier git revision of xcompat, and `save` beside `torch.save`. Each
figure is processor time, which other work on the machine disturbs less, and the best of several turns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1].absolute()
BASELINES = {"start": "37969b8", "convert": "bc65af6"}
COMMAND = (sys.executable, "-c", "import sys; from xcompat.cli import main; sys.exit(main())")
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
TENSORS = 100_000
SAVE = """
import os, time, torch
state = {{f"layers.{{n}}.weight": torch.rand(16) for n in range({count})}}
start = time.process_time()
{statement}
print(time.process_time() - start)
"""


def run(command, source):
    """Gives the processor time, as the command prints it or else in all, and the peak memory."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "PYTHONPATH": str(source)})
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}")
    seconds = usage.ru_utime + usage.ru_stime if command[:3] == COMMAND else float(output)
    return seconds, usage.ru_maxrss * MAXRSS_UNIT


def compare(sides, turns):
    """The first of `sides` is the baseline."""
    runs = [[run(*side) for side in sides.values()] for _ in range(turns)]
    best = [min(own) for own in zip(*runs)]
    for label, (seconds, memory) in zip(sides, best):
        print(f"{label:<44}{seconds:8.3f} s{memory / 1e6:7.0f} MB{seconds / best[0][0]:7.2f} x", flush=True)


def checked_out(revision):
    os.makedirs(revision, exist_ok=True)
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", revision, "src"])
    subprocess.run(["tar", "-x", "-C", revision], input=archive, check=True)
    return Path(revision, "src").absolute()


def safetensors_file(count):
    entry = {"dtype": "F32", "shape": [16]}
    header = {f"layers.{n}.weight": {**entry, "data_offsets": [64 * n, 64 * n + 64]} for n in range(count)}
    text = json.dumps(header, separators=(",", ":")).encode()
    Path(f"{count}.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + bytes(64 * count))
    return f"{count}.safetensors"


def comparison(name, revision, environment, python):
    here = ROOT / "src"

    def saving(statement, count=TENSORS):
        return (python, "-c", SAVE.format(count=count, statement=statement)), here

    if name == "save":
        call = "import xcompat; xcompat.save(state, 'out.pt', targets='{}', strict=True)"
        return {
            "torch.save": saving("torch.save(state, 'out.pt')"),
            "xcompat.save, with its imports": saving(call.format(environment)),
            "xcompat.save, for x86-1.3 too": saving(call.format(f"x86-1.3,{environment}+trusted")),
        }
    if name == "start":
        run(*saving("torch.save(state, 'small.pt')", 10))
        check = (*COMMAND, "check", "small.pt", "--quick", "--targets", "x86-1.6,x86-2.13")
        return {f"check --quick, {revision}": (check, checked_out(revision)), "check --quick": (check, here)}
    many, fewer = (
        (*COMMAND, "convert", safetensors_file(count), "out.pt", "--targets", environment)
        for count in (TENSORS, TENSORS // 4)
    )
    return {
        f"safetensors to a zip, {revision}": (many, checked_out(revision)),
        "safetensors to a zip": (many, here),
        "the same, with a quarter of the tensors": (fewer, here),
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=["start", "convert", "save"])
    parser.add_argument("--against", help=f"the revision (default: {BASELINES})")
    parser.add_argument("--env", default="x86-2.13", help="the build that saves")
    parser.add_argument("--repeats", type=int, default=3, help="the turns; `start` takes ten times as many")
    args = parser.parse_args()
    # An installed package has its bytecode compiled. Here the first turn compiles it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    locate = ("env", "run", args.env, "--", "python", "-c", "import sys; print(sys.executable)")
    python = subprocess.check_output([*COMMAND, *locate], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in args.names:
            sides = comparison(name, args.against or BASELINES.get(name), args.env, python)
            compare(sides, 10 * args.repeats if name == "start" else args.repeats)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
