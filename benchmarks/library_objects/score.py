"""Compares the verdicts of `xcompat check` with what measure.py saw.

python benchmarks/library_objects/score.py FOLDER SET... [--misses] [--from-writer]
"""

import argparse
import collections
import json
from pathlib import Path

import xcompat

OUTCOMES = ("works", "does not load", "raises", "differs")
VERDICTS = ("ok", "unknown", "fails")


def pairs(folder, names_writer):
    """Yield the path, outcome, error and verdict of each object, for the version that did not write it."""
    for record in sorted(folder.glob("*/*/objects/outcomes")):
        writer = record.parents[1]
        target = f"env:{writer.with_name('new' if writer.name == 'old' else 'old')}+trusted"
        outcomes = json.loads(record.read_text())
        paths = [record.with_name(f"{name}.pt") for name in outcomes]
        named = f"env:{writer}" if names_writer else None
        for file in xcompat.check(paths, target, writer=named).files if paths else ():
            (verdict,) = file.targets.values()
            yield (Path(file.path), *outcomes[Path(file.path).stem], verdict)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--misses", action="store_true", help="list the pairs that were judged wrongly")
    parser.add_argument("--from-writer", action="store_true", help="name the writer, as --from does")
    args = parser.parse_args()
    for name in args.sets:
        counts, libraries = collections.Counter(), set()
        for path, outcome, error, verdict in pairs(args.folder / name, args.from_writer):
            counts[outcome, str(verdict.verdict)] += 1
            libraries.add(path.parts[-4])
            if args.misses and (outcome == "works") != (verdict.verdict == "ok"):
                why = error or " | ".join(reason.message for reason in verdict.obstacles[:3])
                print(f"{outcome}, {verdict.verdict}: {path.parts[-4]}/{path.parts[-3]}/{path.stem}: {why}")
        print(f"\n| set {name}, {len(libraries)} libraries | `ok` | `unknown` | `fails` |")
        print("| --- | ---: | ---: | ---: |")
        for outcome in OUTCOMES:
            print("|", " | ".join([outcome, *(str(counts[outcome, item]) for item in VERDICTS)]), "|")


if __name__ == "__main__":
    main()
