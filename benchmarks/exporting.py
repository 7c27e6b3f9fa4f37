"""How often `convert --example` turns TorchScript into a program that a target runs with the same outputs.

    python benchmarks/exporting.py [--targets x86-2.16] [--public FOLDER]

It converts the matrix's TorchScript payloads, as torch 2.13 writes them, and the archives in FOLDER.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from xcompat.errors import XcompatError
from xcompat.lab.verify.exporting import Exporter
from xcompat.settings import resolve

ROOT = Path(__file__).parents[1]
WRITE = """
import runpy, sys, torch
sys.path.insert(0, ".")
from xcompat_probe.payloads import Payload
for name, item in runpy.run_path(sys.argv[1], run_name="payloads").items():
    if isinstance(item, Payload):
        torch.jit.save(item.build(), name + ".pt")
torch.save((torch.rand(4, 1, 2), (torch.rand(2, 4, 8), torch.rand(2, 4, 8))), "lstm.inputs")
torch.save(("tensor", torch.rand(2), True, 1, 0.5), "mixed.inputs")
"""
# Every TorchScript archive among other people's checkpoints that has a forward method.
PUBLIC = {
    "RedisAI-redisai-py--pt-minimal.pt": ["2x2", "2x2"],
    "dotnet-TorchSharp--exported.method.dat": ["2x10", "2x10"],
    "ducha-aiki-affnet--AffNetJIT.pt": ["2x1x32x32"],
    "facebookresearch-playtorch--bc7-dummy_test_model.ptl": "mixed.inputs",
    "facebookresearch-playtorch--bc8-dummy_test_model.ptl": "mixed.inputs",
    "leggedrobotics-legged_gym--anydrive_v3_lstm.pt": "lstm.inputs",
    "luigibonati-mlcolvar--model_multitask_0.pt": ["2x2"],
    "mlverse-torch--linear.pt": ["2x10"],
    "snakers4-silero-vad--model_micro_mobile.jit": ["1x4000"],
}


def payloads(folder):
    """Write the payloads into `folder`, and return the example of each."""
    (folder / "xcompat_probe").symlink_to(ROOT / "src/xcompat/lab/inside/probe")
    python = [sys.executable, "-m", "xcompat", "env", "run", "x86-2.13", "--", "python", "-B", "-W", "ignore"]
    subprocess.run([*python, "-c", WRITE, ROOT / "matrix/payloads/torchscript.py"], cwd=folder, check=True)
    return {
        path: ["1x2x6x6" if "convolution" in path.name else "2x4"] for path in sorted(folder.glob("*.pt"))
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", default="x86-2.16")
    parser.add_argument("--public", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Exporter(
        resolve(args.targets), False, lambda _: None
    ) as exporter:
        folder = Path(name)
        groups = {"payloads": payloads(folder)}
        if args.public:
            groups["other people's archives"] = {
                args.public / file: [str(folder / example)] if isinstance(example, str) else example
                for file, example in PUBLIC.items()
            }
        for title, cases in groups.items():
            converted = 0
            for path, example in cases.items():
                try:
                    result = exporter.convert(str(path), str(folder / "out.pt2"), example)
                except XcompatError as error:
                    print(f"  {path.name}: refused: {error.cause}", flush=True)
                else:
                    converted += 1
                    verdict = "ok" if result.ok else "unknown to check"
                    print(f"  {path.name}: {verdict}: {'; '.join(result.notes)}", flush=True)
            print(f"{title}: {converted} of {len(cases)} converted")


if __name__ == "__main__":
    main()
