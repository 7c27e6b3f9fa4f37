"""Runs a command on an input just past each limit, with its memory and its processor time capped.

    python benchmarks/limits.py [--megabytes 2000] [--seconds 60]

Prints what each took. Exits 1 if one is not refused with its documented exit code, or prints a traceback.
"""

import argparse
import io
import os
import pickle
import resource
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import checkpoints as toy
from support import scripts


def holding(opcodes):
    return toy.zip_file(extra=opcodes)


def nested(depth):
    inner = toy.save_legacy(nested(depth - 1) if depth else toy.Storage([1]))
    return toy.Made("torch.storage._load_from_bytes", inner)


def long_text(path):
    """A pickle of one string, in a sparse file."""
    head = b"".join(pickle.dumps(item, 2) for item in (toy.MAGIC, 1001, {"little_endian": True}))
    with open(path, "wb") as stream:
        stream.write(head + b"\x80\x02X" + struct.pack("<I", (1 << 30) + 1))
        stream.seek((1 << 30) + 1, os.SEEK_CUR)
        stream.write(b"." + pickle.dumps([], 2))


def many_members():
    buffer = io.BytesIO(toy.zip_file())
    with zipfile.ZipFile(buffer, "a") as archive:
        for number in range(1_000_000):
            archive.writestr(f"archive/{number}", b"")
    return buffer.getvalue()


def long_index(path):
    path.mkdir()
    (path / "model.safetensors.index.json").write_bytes(b'{"weight_map": {}' + b" " * (64 << 20) + b"}")


def long_header(path):
    with open(path, "wb") as stream:
        stream.write(struct.pack("<Q", 10**8 + 1) + b'{"')
        stream.truncate(10**8 + 9)


def expanded():
    return toy.save_zip({"w": toy.tensor([1], shape=(1 << 29,), strides=(0,))})


CHECK = ("check", "--targets", "x86-2.13")
DOUBLED = "\n".join(f"x{n + 1} = (x{n}, x{n})" for n in range(20))
# Each input's content, or a function that writes it; then its command, exit code and suffix if unusual.
INPUTS = {
    "nesting": (lambda: holding(b"]" * 10_100 + b"a" * 10_099),),
    "opcodes": (lambda: holding(b"N" + b"q\xff" * 40_000_000),),
    "objects": (lambda: holding(b"]" + (b"(" + b"]" * 1000 + b"e") * 4100),),
    "pending values": (lambda: holding(b"(" + b"N" * 2_100_000 + b"t"),),
    "digits": (lambda: holding(b"L" + b"1" * 20_001 + b"L\n"),),
    "pickle bytes": (long_text,),
    "expansion": (lambda: toy.save_zip(" " * (5 << 20), compression=zipfile.ZIP_DEFLATED),),
    "members": (many_members,),
    "dimensions": (lambda: toy.save_zip(toy.tensor([1], shape=(1,) * 257, strides=(1,) * 257)),),
    "checkpoints in checkpoints": (lambda: toy.save_zip(nested(5)),),
    "index bytes": (long_index,),
    "safetensors header": (long_header, CHECK, 1, ".safetensors"),
    "expanded tensor": (expanded, ("convert", "out.safetensors"), 3),
    "nesting, for diff": (lambda: holding(b"]" * 502 + b"a" * 501), ("diff", "in.pt"), 3),
    "log bytes": (lambda: b"x" * ((8 << 20) + 1), ("explain",), 2),
    "code bytes": (lambda: scripts.archive("return x" + " " * (16 << 20)),),
    "code parts": (lambda: scripts.archive("return [" + "x," * 1_000_000 + "]"),),
    "code nesting": (lambda: scripts.archive("return " + "[" * 151 + "x" + "]" * 151),),
    "type parts": (lambda: scripts.archive(f"x0 = x\n{DOUBLED}\nreturn x"),),
}


def attempt(args, folder, make, command=CHECK, expected=3, suffix=".pt"):
    path = Path(folder, "in" + suffix)
    if os.fork() == 0:  # A child makes the input, so that its memory does not count below.
        make(path) if make.__code__.co_argcount else path.write_bytes(make())
        os._exit(0)
    os.wait()

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (args.megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (args.seconds,) * 2)

    words = [sys.executable, "-m", "xcompat", command[0], path.name, *command[1:]]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, cwd=folder, preexec_fn=cap, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        code = process.returncode = os.waitstatus_to_exitcode(status)
    is_refused = code == expected and "Traceback" not in output and "fit in memory" not in output
    return is_refused, usage, " ".join(output.split())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--seconds", type=int, default=60)
    args, status = parser.parse_args(), 0
    for name, case in INPUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            is_refused, usage, said = attempt(args, folder, *case)
        took = f"{usage.ru_utime + usage.ru_stime:6.1f} s{usage.ru_maxrss / 1000:6.0f} MB"
        print(f"{name:<28}{took}  {'' if is_refused else 'NOT REFUSED: '}{said[:150]}", flush=True)
        status |= not is_refused
    return status


if __name__ == "__main__":
    sys.exit(main())
