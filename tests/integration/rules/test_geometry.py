"""The verdicts on random pooling, padding and convolution layers, against what real builds compute."""

import collections
from pathlib import Path

import pytest

from support.judging import verdict
from support.real_torch import ask

WRITER, READERS = "x86-2.13", ("x86-1.3", "x86-1.6", "x86-1.13")
SEEDS = 150
SOURCE = Path(__file__).parents[2] / "support" / "random_layers.py"
IMPORT = f"""
    spec = importlib.util.spec_from_file_location("layers", {str(SOURCE)!r})
    layers = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(layers)
    warnings.simplefilter("ignore")
"""
WRITE = f"""
    for seed in range({SEEDS}):
        layer = layers.make(seed)
        inputs = layers.describe(layer)
        saved = {{f"{{seed}}.pt": layer}}
        torch.save(layer, f"{{seed}}.pt", _use_new_zipfile_serialization=False)
        if getattr(layer, "ceil_mode", False):
            example = torch.ones(1, 1, *[20] * inputs[0], dtype=torch.float64)
            saved[f"{{seed}}.trace"] = torch.jit.trace(layer, example, check_trace=False)
            saved[f"{{seed}}.trace"].save(f"{{seed}}.trace")
        for name, model in saved.items():
            answer[name] = [repr(layer), inputs, layers.outputs(model, *inputs)]
    json.dump(answer, open("written.json", "w"))
"""
READ = """
    for name, (_, inputs, _) in json.load(open("written.json")).items():
        try:
            model = torch.jit.load(name) if name.endswith(".trace") else torch.load(name, **TRUSTED)
            answer[name] = layers.outputs(model, *inputs)
        except Exception as error:
            answer[name] = [repr(error)]
"""


def test_the_verdicts_on_random_layers_are_what_the_builds_do(run_python, tmp_path):
    written = ask(run_python, WRITER, tmp_path, IMPORT + WRITE)
    counts, wrong = collections.Counter(), []
    for reader in READERS:
        for name, found in ask(run_python, reader, tmp_path, IMPORT + READ).items():
            layer, _, expected = written[name]
            works = found == pytest.approx(expected, abs=1e-6)
            answer = str(verdict((tmp_path / name).read_bytes(), reader).answer)
            counts[Path(name).suffix, answer] += 1
            if answer == ("fails" if works else "ok"):
                wrong.append(f"{name}: {layer} is said to be {answer} on {reader}")
    assert wrong == []
    for suffix in (".pt", ".trace"):
        assert min(counts[suffix, "ok"], counts[suffix, "fails"]) > 20, counts
        assert counts[suffix, "unknown"] < counts[suffix, "ok"] / 20, counts
