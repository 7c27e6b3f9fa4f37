"""How long the HTML report takes to write, and to open in Chromium beside an empty page.

python benchmarks/report.py [EVIDENCE]      (default: the shipped evidence; needs playwright)
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from xcompat.evidence import SHIPPED
from xcompat.evidence.storage import read_evidence
from xcompat.report import grid, write_report

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Milliseconds from the start of the navigation until the frame after the first one drawn.
DRAWN = (
    "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"
)


def opening_seconds(browser, path):
    tab = browser.new_page(viewport={"width": 1440, "height": 1000})
    tab.goto(path.as_uri())
    seconds = tab.evaluate(DRAWN) / 1000
    tab.close()
    return seconds


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("evidence", nargs="?", default=SHIPPED)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    evidence = read_evidence(args.evidence)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report, empty = Path(folder, "index.html"), Path(folder, "empty.html")
        start = time.perf_counter()
        write_report(evidence, Path(folder))
        grid(evidence)
        cells = len(evidence.rows()) * len(evidence.readers)
        print(f"{cells:,} cells to HTML, CSV and the grid: {time.perf_counter() - start:.2f} s")
        empty.write_text("<!doctype html><p>empty")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for path in (empty, report):
            times = sorted(opening_seconds(browser, path) for _ in range(args.repeats))
            print(
                f"{path.name}, {path.stat().st_size / 1e6:.2f} MB: "
                f"drawn in {times[len(times) // 2]:.2f} s (median)"
            )


if __name__ == "__main__":
    main()
