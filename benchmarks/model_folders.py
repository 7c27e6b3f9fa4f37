"""`xcompat check` of a model folder, beside importing its library, for a tiny model and one of 14 GB.

    python benchmarks/model_folders.py [--reader 4.57] [--writer 5.27] [--repeats 3]

The generations are those of `xcompat models`, and are built if need be. The large model has the shape of
Llama 2 7B, in a sparse file, so it takes no disk. Each figure is the best of `--repeats`. The processor time
and the peak memory include the processes that a command starts; the memory is that of the largest.
"""

import argparse
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from xcompat.lab.model_matrix.generations import load_generations

TINY = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "vocab_size": 128}
LARGE = {"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "vocab_size": 32000}
IMPORT = """
import sys, transformers
config = transformers.AutoConfig.from_pretrained(sys.argv[1])
getattr(transformers, config.architectures[0])
"""
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def write_llama(folder, sizes):
    """Write a config and a file of weights whose values are all zero. Return the bytes of the weights."""
    width, inner, words = sizes["hidden_size"], sizes["intermediate_size"], sizes["vocab_size"]
    layer = {
        **{f"self_attn.{name}_proj": [width, width] for name in "qkvo"},
        **{f"mlp.{name}_proj": [inner, width] for name in ("gate", "up")},
        **{f"{name}_layernorm": [width] for name in ("input", "post_attention")},
        "mlp.down_proj": [width, inner],
    }
    shapes = {"model.embed_tokens": [words, width], "model.norm": [width], "lm_head": [words, width]}
    for number in range(sizes["num_hidden_layers"]):
        shapes.update({f"model.layers.{number}.{name}": shape for name, shape in layer.items()})
    header, end = {"__metadata__": {"format": "pt"}}, 0
    for name, shape in shapes.items():
        start, end = end, end + 2 * math.prod(shape)
        header[f"{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    folder.mkdir()
    with open(folder / "model.safetensors", "wb") as stream:
        stream.write(struct.pack("<Q", len(text)) + text)
        stream.truncate(8 + len(text) + end)
    config = {
        "architectures": ["LlamaForCausalLM"],
        "model_type": "llama",
        "num_attention_heads": max(2, width // 128),
    }
    (folder / "config.json").write_text(json.dumps({**config, **sizes}))
    return end


def measure(commands):
    """Run the commands side by side. Return the seconds, the processor's seconds and the peak in MB."""
    start = time.perf_counter()
    children = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    ends = [os.wait4(child.pid, 0) for child in children]
    assert not any(status for _, status, _ in ends), commands
    seconds = sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends)
    peak = max(usage.ru_maxrss for _, _, usage in ends) * MAXRSS_UNIT / 1e6
    return time.perf_counter() - start, seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader", default="4.57")
    parser.add_argument("--writer", default="5.27")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    pythons = {}
    for generation in load_generations([args.reader, args.writer]):
        generation.build()
        pythons[generation.name] = generation.python
    options = ["--targets", f"env:{pythons[args.reader]}", "--from", f"env:{pythons[args.writer]}"]
    with tempfile.TemporaryDirectory() as scratch:
        tiny, large = Path(scratch, "tiny"), Path(scratch, "large")
        write_llama(tiny, TINY)
        size = write_llama(large, LARGE)
        check = [sys.executable, "-m", "xcompat", "check", *options]
        rows = {
            "import the model's class and load its config, in both": [
                [python, "-c", IMPORT, tiny] for python in pythons.values()
            ],
            "check a tiny model": [[*check, tiny]],
            f"check a model of {size / 1e9:.1f} GB": [[*check, large]],
        }
        print("| | seconds | processor seconds | peak MB |\n| --- | --- | --- | --- |")
        for name, commands in rows.items():
            wall, seconds, peak = map(min, zip(*(measure(commands) for _ in range(args.repeats))))
            print(f"| {name} | {wall:.1f} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
