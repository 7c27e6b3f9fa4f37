"""Rewrites the parts of the docs that come from the shipped evidence. With --check, only names stale ones."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
QUESTION = "xcompat recommend --targets ppc64le-1.3,x86-1.6"
# What benchmarks/inference.py leaves out, and the arguments that make it do so.
LEFT_OUT = {
    "an x86 version": (),
    "an Arm or Windows build": ("aarch64", "windows"),
    "a pair of builds": ("--pairs",),
}


def output(*arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"python {' '.join(arguments)} exited with {done.returncode}")
    return done.stdout


def with_block(page, name, text):
    pattern = rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)"
    new, count = re.subn(
        pattern, lambda match: match[1] + text + match[2], (ROOT / page).read_text(), flags=re.S
    )
    if count != 1:
        sys.exit(f"{page} has no block {name!r}")
    return page, new


def inference_totals():
    """One row for each table of benchmarks/inference.py: its totals, and the payloads that it names."""
    rows = []
    for name, arguments in LEFT_OUT.items():
        header, rule, *builds, totals = output("benchmarks/inference.py", *arguments).splitlines()
        payloads = ", ".join(sorted(set(re.findall(r"`\w+`", "".join(builds)))))
        shares = " | ".join(re.findall(r"[\d.]+%", totals))
        rows.append(f"| {name} | {shares} | {payloads} |")
    return "\n".join([header, rule, *rows, ""])


def pages():
    usual = f"```console\n$ {QUESTION}\n{output('-m', *QUESTION.split())}```\n"
    yield with_block("docs/guide/recommend.md", "recommend", usual)
    yield with_block("docs/internals/verdicts.md", "inference", inference_totals())
    yield with_block("docs/reference/performance.md", "repairs", output("benchmarks/repairs.py"))
    yield with_block("docs/internals/model-matrix.md", "model-matrix", output("benchmarks/model_matrix.py"))
    yield "docs/matrix.svg", output("-m", "xcompat", "report", "--format", "svg")


def main():
    stale = {
        page: text
        for page, text in pages()
        if not (ROOT / page).exists() or (ROOT / page).read_text() != text
    }
    if "--check" in sys.argv:
        sys.exit(f"stale: {', '.join(stale)}; run python docs/generate.py" if stale else 0)
    for page, text in stale.items():
        (ROOT / page).write_text(text)


if __name__ == "__main__":
    main()
