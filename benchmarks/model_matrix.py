"""Prints the shipped matrix of model folders as Markdown: its scores and, with --misses, every miss."""

import collections
import sys

from xcompat._util.text import one_line
from xcompat.evidence.model_folders import Outcome, shipped_folder_matrix
from xcompat.lab.model_matrix.scores import pairs_text, unjudged, with_misses

LIBRARIES = ("transformers", "tokenizers", "peft", "diffusers", "sentence-transformers", "timm")


def table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(str(item).replace("|", "\\|") for item in row) + " |")
    print()


def main():
    matrix = shipped_folder_matrix()
    architectures = sum(name.startswith("architectures/") for name in matrix.payloads)
    print(
        f"Measured on {matrix.date}, on `{matrix.torch}`: {len(matrix.payloads)} payloads, of which "
        f"{architectures} are architectures of transformers, in {len(matrix.cells):,} pairs.\n"
    )
    table(LIBRARIES, ([versions[name] for name in LIBRARIES] for versions in matrix.generations.values()))

    sound = [cell for cell in matrix.cells if not matrix.payloads[cell.payload].damaged]
    counts = collections.Counter((cell.writer, cell.reader, cell.outcome) for cell in sound)

    def outcomes(writer, reader):
        return "" if writer == reader else " / ".join(str(counts[writer, reader, each]) for each in Outcome)

    print("Undamaged folders that work / raise / differ silently:\n")
    names = list(matrix.generations)
    head = ["written by", *(f"read by {name}" for name in names)]
    table(head, ([writer, *(outcomes(writer, reader) for reader in names)] for writer in names))

    if unjudged(matrix):
        print(
            f"This run did not judge {unjudged(matrix):,} of the pairs. The scores are for a random sample.\n"
        )
    rows, misses = [], []
    for score, groups in with_misses(matrix):
        bar = "none" if score.allowed is None else f"{score.allowed:.0%}"
        missed = f"{len(score.misses):,} {score.miss} ({score.share:.1%})"
        rows.append(
            [f"{score.total:,} {score.name}", missed, bar if score.meets_the_bar else f"{bar}, **missed**"]
        )
        misses += [miss_row(score.miss, payload, cells) for payload, cells in groups.items()]
    if rows:
        table(["of", "misses", "bar"], rows)
    if "--misses" in sys.argv:
        table(["misses that", "payload", "writer to reader", "what the first one shows"], misses)


def miss_row(miss, payload, cells):
    first = cells[0]
    shown = one_line(first.reason or f"{first.part}: {first.message}", 110).replace("`", "'")
    return [miss, payload, pairs_text(cells), f"`{shown}`"]


if __name__ == "__main__":
    main()
