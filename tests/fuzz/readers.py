"""Coverage-guided fuzzing of the readers and writers.

    pip install atheris
    python tests/fuzz/readers.py CORPUS_DIR -max_total_time=300 -timeout=10 -rss_limit_mb=1024

It stops at the first input that raises anything but a clear error, hangs, or takes too much memory.
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["xcompat"]):
    from support.fuzzing import exercise, seeds


def main():
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, exercise)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
