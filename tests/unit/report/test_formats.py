import csv
import io
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from support.matrices import HOSTILE, OK, environment, full_size, matrix, only
from xcompat._util.text import one_line, printable
from xcompat.evidence.schema import Outcome, Payload, Result
from xcompat.report import FORMATS, grid, terminal, write_report
from xcompat.report.changes import compare
from xcompat.report.model import Report
from xcompat.report.table import CellTable

WRONG = Result(Outcome.WRONG, "values differ")


def render(name, evidence):
    return FORMATS[name].render(Report(CellTable(evidence)))


@pytest.fixture
def mixed():
    cells = {
        ("x86-1.6", "tensor", "zip", "x86-1.3"): Result(Outcome.ERROR, HOSTILE),
        ("x86-1.6", "module", "zip", "x86-1.3"): WRONG,
        ("x86-1.6", "module", "legacy", "x86-1.6"): None,
    }

    def result_of(row, reader):
        if (row.writer, row.setting) == ("x86-1.3", "zip"):
            return Result(Outcome.UNWRITABLE, "no zip")
        return only(cells)(row, reader)

    return matrix(["x86-1.3", "x86-1.6", environment("ppc64le-1.13", problem="no QEMU")], result_of)


def grid_rows(text, title):
    block = text.split(f"{title}\n")[1].split("\n\n")[0]
    return {cells[0]: cells[1:] for cells in (re.split(r"\s{2,}", line) for line in block.splitlines())}


def test_grid_counts_and_marks(mixed):
    text = grid(mixed)
    assert grid_rows(text, "zip container")["x86-1.6"] == ["0/2 !1", "2/2", "?"]
    assert grid_rows(text, "zip container")["x86-1.3"] == ["-", "-", "?"]
    assert grid_rows(text, "legacy container")["x86-1.6"] == ["2/2", "1/1 ?1", "?"]
    assert "unmeasured: ppc64le-1.13: no QEMU" in text


@pytest.mark.parametrize("width", [60, 80, 120, 250])
def test_a_wide_grid_fits_and_keeps_every_reader(width):
    names = [f"x86-2.{minor}" for minor in range(15)] + ["ppc64le-1.13", "s390x-1.13"]
    evidence = matrix(names, lambda row, reader: WRONG if reader == "s390x-1.13" else OK)
    lines = terminal.render(CellTable(evidence), width).splitlines()
    assert max(map(len, lines)) <= width
    cells = [cell for line in lines if line.startswith("x86-2.3 ") for cell in line.split("|")[1].split()]
    assert cells == (["2"] * (len(evidence.readers) - 1) + ["0!"]) * 2


def test_csv_holds_every_cell_as_text(mixed, tmp_path):
    write_report(mixed, tmp_path)
    header, *rows = csv.reader(io.StringIO((tmp_path / "matrix.csv").read_text(encoding="utf-8")))
    assert header == ["writer", "payload", "setting", "reader", "outcome", "message"]
    assert [row[:5] for row in rows] == [[*cell[:4], cell.outcome.value] for cell in mixed.cells()]
    assert [row[5] for row in rows if row[4] == "error"] == [f"'{printable(HOSTILE)}"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["index.html", "matrix.csv"]


def test_junit_tells_failing_skipped_and_unmeasured_apart(mixed):
    root = ElementTree.fromstring(render("junit", mixed).encode())
    counts = [len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")]
    assert counts == [36, 2, 21, 4]
    # Jenkins' xUnit schema has no `skipped` on the root.
    assert root.attrib == {"name": "xcompat", "tests": "36", "failures": "2", "errors": "21"}
    assert sum(int(suite.get("skipped")) for suite in root) == 4
    assert root.find(".//failure[@type='error']").get("message") == printable(HOSTILE)


@pytest.mark.parametrize("message", [HOSTILE, "`", "a``b | c", "@someone #1 https://example.org", "a\\|<b>"])
def test_markdown_keeps_a_message_in_one_code_span(message):
    evidence = matrix(["x86-1.6"], lambda row, reader: Result(Outcome.ERROR, message))
    tokens = MarkdownIt().enable("table").parse(render("md", evidence))
    (last,) = [token for token in tokens if token.type == "inline"][-1].children
    assert last.type == "code_inline"
    assert last.content.replace("\\", "") == one_line(message).replace("\\", "")


def test_the_picture_marks_wrong_and_unmeasured_cells(mixed):
    root = ElementTree.fromstring(render("svg", mixed).encode())
    plain = root.find("{*}g")
    texts = [text.text for text in plain.findall("{*}text[@text-anchor='middle']")]
    assert texts == ["100", "100", "?", "0", "100", "?", "?", "?", "?"]
    assert len(plain.findall("{*}path")) == 1


def test_one_failure_in_a_thousand_is_not_a_hundred_percent():
    payloads = [Payload(f"p{number}", "f", "", "d", ("zip",)) for number in range(1000)]
    evidence = matrix(["x86-1.6"], only({("x86-1.6", "p0", "zip", "x86-1.6"): WRONG}), payloads)
    assert CellTable(evidence).measured_part("zip")[1]["x86-1.6"][0].percent == 99


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("environments", [[], [environment("x86-1.6", problem="absent", date="")]])
def test_evidence_without_a_measurement_renders(name, environments):
    text = render(name, matrix(environments))
    assert text.endswith("\n")
    assert ",ok," not in text


def test_the_summary_of_the_full_matrix_fits_a_github_job():
    assert len(render("md", full_size()).encode()) < 1 << 20


def test_a_refusal_counts_against_convert_and_a_missing_feature_does_not():
    def result_of(row, reader):
        if row.setting == "convert" and "x86-1.3" in (row.writer, reader):
            return None
        if row.payload == "lacking" or (row.payload, row.setting) == ("refused", "convert"):
            return Result(Outcome.UNWRITABLE, row.payload)
        return OK

    payloads = [Payload(name, "f", "", "d", ("zip", "convert")) for name in ("fine", "lacking", "refused")]
    text = grid(matrix(["x86-1.3", "x86-1.6"], result_of, payloads))
    assert grid_rows(text, "not working)") == {"writer \\ reader": ["x86-1.6"], "x86-1.6": ["1/2"]}


@pytest.mark.parametrize(
    "problem", [HOSTILE, "@someone #1 https://example.org www.a.org *b* `c` (<i>) a@b.org"]
)
def test_markdown_sets_a_sentence_as_text_and_only_its_odd_words_as_code(problem):
    old, new = (
        matrix(["x86-1.3", "x86-1.6"]),
        matrix([environment("x86-1.3", problem=problem), "x86-1.6", "x86-1.7"]),
    )
    text = FORMATS["md"].render(Report(CellTable(new), compare(old, new)))
    assert "`x86-1.7` is new. Compared with `x86-1.6`, it breaks nothing." in text
    line = next(line for line in text.splitlines() if line.startswith("**Gone missing:** "))
    tokens = MarkdownIt().parseInline(line.removeprefix("**Gone missing:** "))[0].children
    assert {token.type for token in tokens} == {"text", "code_inline"}
    assert re.fullmatch(
        r"[A-Za-z ().,:;]*", "".join(token.content for token in tokens if token.type == "text")
    )
