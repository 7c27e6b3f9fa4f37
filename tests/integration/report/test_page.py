"""The HTML report of invented evidence, in a real Chromium."""

import pytest

from support.matrices import HOSTILE, OK, environment, full_size, matrix, only
from xcompat._util.text import printable
from xcompat.evidence import model_folders as folders
from xcompat.evidence.schema import Outcome, Payload, Result
from xcompat.report import history, page
from xcompat.report.changes import compare
from xcompat.report.merge import merge
from xcompat.report.model import Report
from xcompat.report.table import CellTable

NAMES = ["x86-1.3", "x86-1.13", "ppc64le-1.13", "s390x-1.13"]
PAYLOADS = [
    Payload("tensor", "tensors", HOSTILE, "d", ("zip", "legacy", "convert")),
    Payload("module", "modules", "A module.", "d", ("zip", "legacy")),
]
CELLS = {
    ("x86-1.13", "tensor", "zip", "x86-1.3"): Result(Outcome.ERROR, "RuntimeError: f.pt is a zip archive"),
    ("x86-1.13", "module", "zip", "x86-1.3"): Result(Outcome.ERROR, HOSTILE),
    ("x86-1.13", "tensor", "zip", "s390x-1.13"): Result(Outcome.WRONG, "values: 9 where the writer had 1"),
    ("x86-1.13", "module", "zip", "ppc64le-1.13"): None,
    ("s390x-1.13", "tensor", "convert", "x86-1.13"): Result(Outcome.UNWRITABLE, "it cannot be carried"),
}


@pytest.fixture(scope="module")
def report():
    environments = [*NAMES, environment("aarch64-1.13", problem=HOSTILE)]
    old = matrix([*NAMES, "aarch64-1.13"], payloads=PAYLOADS)
    other = matrix(environments, lambda row, reader: OK if reader == "x86-1.3" else None, PAYLOADS)
    new, conflicts = merge([matrix(environments, only(CELLS), PAYLOADS), other])
    table, changes = CellTable(new), compare(old, new)
    earlier = []
    for day in ("2025-12-30", "2025-12-31", "2026-01-01"):
        night = matrix([environment(name, date=day) for name in NAMES], payloads=PAYLOADS)
        earlier = history.extended(earlier, CellTable(night), compare(night, night))
    runs = history.extended(earlier, table, changes)
    return Report(table, changes, conflicts, runs)


@pytest.fixture
def show(open_page, report, tmp_path):
    def opened(view="", shown=report, width=1280):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        path.write_bytes(page.render(shown).encode())
        return open_page(path, view, width)

    return opened


def address(tab):
    """The page's own word for its view. Playwright learns of a new address only later."""
    return tab.evaluate("location.hash.slice(1)")


def cell(tab, writer, reader):
    return tab.locator(f'#matrix [data-writer="{writer}"][data-reader="{reader}"]')


def test_each_kind_of_cell_differs_from_ok_in_text_and_in_colour(show):
    tab = show()
    kinds = {
        "2/2": ("x86-1.13", "x86-1.13"),
        "0/2": ("x86-1.13", "x86-1.3"),
        "1/2≠1 wrong": ("x86-1.13", "s390x-1.13"),
        "1/1?": ("x86-1.13", "ppc64le-1.13"),
        "?": ("x86-1.13", "aarch64-1.13"),
        "~2/2": ("x86-1.3", "ppc64le-1.3"),
    }
    assert [cell(tab, *pair).text_content() for pair in kinds.values()] == list(kinds)
    ok, *others = (
        cell(tab, *pair).evaluate("n => getComputedStyle(n).background") for pair in kinds.values()
    )
    assert ok not in others


def test_a_click_shows_the_error_and_its_fix_and_the_address_keeps_the_view(show):
    tab = show()
    tab.select_option("#payload", "tensor")
    cell(tab, "x86-1.13", "x86-1.3").click()
    detail = show(address(tab)).inner_text("#detail")
    assert "RuntimeError: f.pt is a zip archive" in detail
    assert "xcompat convert FILE portable.pt --targets x86-1.3" in detail
    assert "Refused with an error (1)" in detail
    tab.evaluate("history.back()")
    tab.locator("#detail").wait_for(state="hidden")
    assert tab.input_value("#payload") == "tensor"


def test_an_inferred_cell_says_so(show):
    assert "inferred from x86-1.3, ppc64le-1.13" in show("writer=x86-1.3&reader=ppc64le-1.3").inner_text(
        "#detail"
    )


def test_a_refusal_counts_against_convert(show):
    tab = show("setting=convert&writer=s390x-1.13&reader=x86-1.13")
    assert "0 of 1 work, 1 refused" in tab.inner_text("#detail")


def test_filters(show):
    tab = show("setting=legacy&from=x86&to=s390x&payload=family:modules")
    assert tab.locator("#matrix button").all_text_contents() == ["✓", "✓"]
    tab.select_option("#setting", "convert")
    assert tab.locator("#matrix button").all_text_contents() == ["✓", "✓"]
    assert "never saved with that setting" in tab.inner_text("#scope")
    tab = show("setting=gone&payload=gone&writer=gone")
    assert (tab.locator("#matrix button").count(), tab.locator("#lacking .alert").count()) == (30, 3)


def test_the_filter_for_wrong_values_lists_the_pairs_or_says_that_there_are_none(show):
    tab = show("only=wrong")
    assert tab.locator("#wrong-pairs a").all_text_contents()[0] == "x86-1.13 → s390x-1.13"
    tab.select_option("#setting", "legacy")
    assert "no pair" in tab.inner_text("#wrong-pairs")
    tab.locator("#wrong-pairs a", has_text="zip (1 pair)").click()
    assert tab.locator("#wrong-pairs a").all_text_contents() == ["x86-1.13 → s390x-1.13"]
    assert "Other settings" not in show("only=wrong&payload=module").inner_text("#wrong-pairs")


def test_the_keyboard_reaches_a_cell_and_comes_back(show):
    tab = show()
    tab.focus("#to")
    for key in ("Tab", "ArrowDown", "End", "ArrowRight", "Enter"):
        tab.keyboard.press(key)
    assert tab.inner_text("#detail-title") == "x86-1.13 → s390x-1.13"
    for key in ("Escape", "Home"):
        tab.keyboard.press(key)
    assert not tab.is_visible("#detail")
    assert tab.evaluate("document.activeElement.ariaLabel").startswith("x86-1.13 → x86-1.3: 0 of 2 work")


def test_text_from_a_cell_stays_text(show):
    tab = show("writer=x86-1.13&reader=x86-1.3&payload=module")
    assert tab.text_content("#detail pre") == printable(HOSTILE)
    assert show("payload=tensor").locator("img").count() == tab.locator("img").count() == 0


def test_a_regression_a_missing_environment_a_conflict_and_several_nights(show):
    tab = show("save=x86-1.3&load=x86-1.13")
    assert all(said in tab.inner_text("#alerts") for said in ("missing: aarch64-1.13", "disagree on 2 cells"))
    assert tab.inner_text("#changes-body").startswith("4 cells regressed")
    assert tab.locator("#changes").bounding_box()["y"] < tab.locator("#question").bounding_box()["y"]
    days = tab.locator("#history-body tbody td:first-child").all_text_contents()
    assert days == ["2026-01-02", "2026-01-01", "2025-12-31", "2025-12-30"]
    assert "big-endian" in tab.inner_text("#provenance-body")
    tab.locator("#changes-body summary", has_text="WRONG VALUES").click()
    tab.locator("#changes-body details a").first.click()
    assert "Now wrong; it was ok on 2026-01-02: tensor" in tab.inner_text("#worse")
    assert tab.input_value("#save") == "x86-1.3"


def test_a_panel_names_only_the_worse_files_in_view_and_its_links_keep_the_focus(show):
    tab = show("payload=tensor&writer=x86-1.13&reader=x86-1.3")
    assert "tensor" in tab.inner_text("#worse")
    assert "module" not in tab.inner_text("#worse")
    tab.locator("#worse a", has_text="1 file of other").press("Enter")
    assert "module (zip)" in tab.inner_text("#worse")
    assert tab.evaluate("document.activeElement.id") == "close"


def test_a_link_in_the_table_of_settings_keeps_the_question_and_no_closed_panel(show):
    tab = show("writer=x86-1.13&reader=x86-1.3")
    tab.click("#close")
    tab.select_option("#save", "x86-1.13")
    for name in ("x86-1.3", "s390x-1.13"):
        tab.select_option("#load", name)
    tab.locator("#settings-body a", has_text="legacy").click()
    assert address(tab) == "setting=legacy&save=x86-1.13&load=x86-1.3,s390x-1.13"
    assert tab.evaluate("document.activeElement.id") == "setting"
    tab.locator("#asked button").first.click()
    assert address(tab).endswith("&load=s390x-1.13")


def test_on_a_phone_only_the_matrix_scrolls_sideways(show):
    tab = show(shown=Report(CellTable(full_size())), width=360)
    assert tab.locator("#matrix button").count() == 27 * 36
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    cell(tab, "x86-2.14", "s390x-1.13").click()
    assert tab.evaluate("document.getElementById('detail').scrollWidth") <= 360


def test_cells_past_the_listed_changes_keep_their_mark(show, monkeypatch):
    marked = show().locator("#matrix .regressed").count()
    monkeypatch.setattr(page, "MAX_LISTED", 0)
    assert show().locator("#matrix .regressed").count() == marked > 0


def test_an_inferred_column_that_lost_its_basis_says_so(show):
    tab = show(shown=Report(CellTable(matrix(["x86-1.3"]))))
    assert "ppc64le-1.3 has no column" in tab.inner_text("#alerts")


def test_evidence_without_a_measurement(show):
    tab = show(shown=Report(CellTable(matrix([environment("x86-1.6", problem="absent", date="")]))))
    assert tab.locator("#matrix button").all_text_contents() == ["?"]


def test_the_keys_choose_one_reader_at_a_time(show):
    tab = show("save=x86-1.13&load=x86-1.13")
    tab.focus("#load")
    for key in ["ArrowDown"] * 3:
        tab.keyboard.press(key)
    third = tab.input_value("#load")
    assert address(tab).endswith(f"&load=x86-1.13,{third}")
    tab.keyboard.press("Tab")
    tab.focus("#load")
    tab.keyboard.press("s")
    assert address(tab).endswith(f"&load=x86-1.13,{third},s390x-1.13")


def test_a_link_is_understood_as_people_type_it(show):
    tab = show("old=1.3&new=X86-1.13&payload=modules&save=1.13&load=x86-1.3, s390x-1.13,")
    assert tab.inner_text("#lacking") == ""
    chosen = [tab.input_value(f"#{name}") for name in ("old", "new", "payload", "save")]
    assert chosen == ["x86-1.3", "x86-1.13", "family:modules", "x86-1.13"]
    assert tab.locator("#asked button").all_text_contents() == ["x86-1.3 ✕", "s390x-1.13 ✕"]


def test_model_folders_tell_what_works_from_what_was_not_tried_and_what_convert_repairs(show, report):
    kinds = {
        name: folders.Payload(name, "library", damaged=name == "cut") for name in ("a", "b", "c", "d", "cut")
    }
    raises = folders.Cell("b", "5.0", "4.0", folders.Outcome.RAISES, message="Error: no")
    cells = [
        folders.Cell("a", "5.0", "4.0", folders.Outcome.WORKS),
        raises._replace(conversion=folders.Conversion.REPAIRED),
        raises._replace(payload="c", conversion=folders.Conversion.REFUSED),
        raises._replace(payload="cut", writer="4.0"),
    ]
    shown = report._replace(
        model_folders=folders.FolderMatrix("", "", "", {"4.0": {}, "5.0": {}}, kinds, cells)
    )
    assert show("folders=5.0,4.0", shown).locator("#folder-causes p").all_text_contents()[3:] == [
        "With convert, repaired: b",
        "With convert, refused: c",
        "These work: a",
        "Not tried on this pair: d",
    ]
    assert show("folders=4.0,4.0", shown).inner_text("#folder-causes p") == "This pair was not measured."
