"""Rewrites the parts of the docs that come from the shipped evidence. With --check, only names stale ones."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
USUAL_QUESTION = "xcompat recommend --targets ppc64le-1.3,x86-1.6"
QUESTION = "xcompat recommend --targets ppc64le-1.3,x86-2.16 --from x86-2.16"


def output(*arguments, exit_code=0):
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if done.returncode != exit_code:
        sys.exit(f"python {' '.join(arguments)} exited with {done.returncode}, not {exit_code}")
    return done.stdout


def with_block(page, name, text):
    pattern = rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)"
    new, count = re.subn(
        pattern, lambda match: match[1] + text + match[2], (ROOT / page).read_text(), flags=re.S
    )
    if count != 1:
        sys.exit(f"{page} has no block {name!r}")
    return page, new


def pages():
    # No one file works on both targets, so the README shows that answer and the two fixes.
    fixes = output("-m", *QUESTION.split(), exit_code=1).split("\n\n")[0]
    yield with_block("README.md", "recommend", f"```console\n$ {QUESTION}\n{fixes}\n...\n```\n")
    usual = f"```console\n$ {USUAL_QUESTION}\n{output('-m', *USUAL_QUESTION.split())}```\n"
    yield with_block("docs/guide/recommend.md", "recommend", usual)
    tables = (
        output("benchmarks/inference.py", *names) for names in ((), ("aarch64", "windows"), ("--pairs",))
    )
    yield with_block("docs/internals/inference.md", "inference", "\n".join(tables))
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
