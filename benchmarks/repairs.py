"""What `convert` and `xcompat.save` gain over stock settings, from a run of `xcompat matrix --repairs`.

    python benchmarks/repairs.py [EVIDENCE] [--misses]

Counted are the writer, payload and reader triples where the writer can make the payload and the reader can
save and load it by itself. What the writer's own `torch.save` loses is not counted against `convert`.
"""

import argparse
import collections

from xcompat.evidence import SHIPPED
from xcompat.evidence.schema import Outcome, Row
from xcompat.evidence.storage import read_evidence

TOOLS = ("convert", "xcompat.save")


def triples(evidence, tool):
    """Each counted cell's row, reader and result, and whether some stock setting works there."""
    stock = {
        payload.name: [name for name in payload.settings if name not in TOOLS and "-p" not in name]
        for payload in evidence.payloads.values()
    }

    def outcomes(writer, payload, reader):
        return {evidence.result(Row(writer, payload, setting), reader).outcome for setting in stock[payload]}

    for environment in evidence.environments.values():
        for reader in environment.readers:
            for row, result in evidence.column(reader).items():
                if row.setting != tool or Outcome.OK not in outcomes(environment.name, row.payload, reader):
                    continue
                own = outcomes(row.writer, row.payload, evidence.environments[row.writer].readers[-1])
                is_lost = Outcome.WRONG in own and Outcome.OK not in own
                if own != {Outcome.UNWRITABLE} and not (is_lost and tool == "convert"):
                    yield row, reader, result, Outcome.OK in outcomes(row.writer, row.payload, reader)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evidence", nargs="?", default=SHIPPED)
    parser.add_argument("--misses", action="store_true", help="list the cells that are not ok")
    args = parser.parse_args()
    evidence = read_evidence(args.evidence)
    print("| setting | triples | ok | refused | wrong | other failures | ok with the best stock setting |")
    print("| --- |" + " ---: |" * 6)
    misses = collections.defaultdict(list)
    for tool, is_script in (("convert", False), ("xcompat.save", False), ("convert", True)):
        scripts = {name for name, payload in evidence.payloads.items() if "torchscript" in payload.settings}
        cells = [cell for cell in triples(evidence, tool) if (cell[0].payload in scripts) == is_script]
        counts = collections.Counter(result.outcome for _, _, result, _ in cells)
        ok, refused, wrong = (counts.pop(item, 0) for item in (Outcome.OK, Outcome.UNWRITABLE, Outcome.WRONG))
        total = len(cells) or 1
        stock = sum(works for *_, works in cells) / total
        figures = f"{len(cells):,} | {ok / total:.1%} | {refused:,} | {wrong} | {sum(counts.values())}"
        print(f"| `{tool}`{' of TorchScript' if is_script else ''} | {figures} | {stock:.1%} |")
        for row, reader, result, _ in cells:
            if result.outcome is not Outcome.OK:
                misses[tool, result.outcome.value, row.payload].append((row.writer, reader, result.message))
    for key, cases in sorted(misses.items()) if args.misses else ():
        print(*key, ", ".join(f"{writer} to {reader}" for writer, reader, _ in cases), cases[0][2], sep="  ")


if __name__ == "__main__":
    main()
