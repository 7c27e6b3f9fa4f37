import re
import subprocess
import sys

import pytest

from support.lab import ROOT, outcomes, xcompat

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_what_comes_from_the_evidence_is_current():
    done = subprocess.run(
        [sys.executable, ROOT / "docs/generate.py", "--check"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / path if path else page
        assert linked.exists()
        assert not anchor or anchor in anchors(linked), (path, anchor)


def test_the_python_example_of_recommend(tmp_path):
    assert (
        subprocess.run([sys.executable, "-c", example("docs/targets.md", "python")], cwd=tmp_path).returncode
        == 0
    )


def test_the_example_of_a_users_payload(environment, tmp_path):
    environment("x86-1.3")
    (tmp_path / "mine.py").write_text(example("docs/matrix.md", "python"))
    (tmp_path / "xcompat.toml").write_text('payloads = ["mine.py"]')
    xcompat(
        "matrix", "--envs", "x86-1.3", "--payloads", "mine", "--no-profiles", "--results", ".", cwd=tmp_path
    )
    assert outcomes(tmp_path / "xcompat-out")["x86-1.3", "bottleneck", "legacy", "x86-1.3"] == "ok"
