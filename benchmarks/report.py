"""What the report costs: writing it, comparing two runs, and drawing its page in Chromium.

python benchmarks/report.py [--against OLD]      (needs playwright and Chromium)

It reports on the shipped evidence. The baselines are a process that only reads all its cells, and an empty
page. OLD is by default the shipped evidence without its newest x86 build, which then counts as a new release.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from xcompat.evidence import SHIPPED
from xcompat.evidence.model import Evidence
from xcompat.evidence.storage import read_evidence, write_evidence

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
READ_ALL = "from xcompat.evidence import load_evidence; sum(1 for _ in load_evidence().cells())"
# Milliseconds from the start of the navigation until the frame after the one that shows the content.
DRAWN = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    do await frame(); while (document.querySelector("[aria-busy]"));
    await frame();
    return performance.now();
}"""


def without_newest(evidence):
    newest = [name for name in evidence.environments if name.startswith("x86-")][-1]
    kept = [item for item in evidence.environments.values() if item.name != newest]
    columns = {reader: evidence.column_sources[reader] for item in kept for reader in item.readers}
    return Evidence(kept, evidence.payloads.values(), evidence.settings.values(), columns, {})


def process_seconds(*words):
    """Return the wall time and the CPU time of a Python process. A report that finds a break exits 1."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, check=False)
    if done.returncode > 1 or done.stderr:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def drawing_seconds(browser, path):
    tab = browser.new_page(viewport={"width": 1440, "height": 1000})
    tab.goto(path.as_uri())
    seconds = tab.evaluate(DRAWN) / 1000
    tab.close()
    return seconds


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--against", metavar="OLD")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        old = args.against or folder / "old"
        if not args.against:
            write_evidence(without_newest(read_evidence(SHIPPED)), old)
        report = ("-m", "xcompat", "report", SHIPPED)
        commands = {
            "reading every cell": lambda _: ("-c", READ_ALL),
            "report --out": lambda run: (*report, "--out", folder / f"alone{run}"),
            "report --against": lambda _: (*report, "--against", old),
            "report --against --out": lambda run: (*report, "--against", old, "--out", folder / f"both{run}"),
        }
        for title, words in commands.items():
            runs = [process_seconds(*words(run)) for run in range(args.repeats)]
            wall, cpu = map(statistics.median, zip(*runs))
            print(f"{title}: {wall:.1f} s, {cpu:.1f} s of CPU (medians)")
        empty = folder / "empty.html"
        empty.write_text("<!doctype html><p>empty")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for path in (empty, folder / "both0" / "index.html"):
            seconds = statistics.median(drawing_seconds(browser, path) for _ in range(2 * args.repeats + 1))
            print(f"{path.name}, {path.stat().st_size / 1e6:.2f} MB: drawn in {seconds:.2f} s (median)")


if __name__ == "__main__":
    main()
