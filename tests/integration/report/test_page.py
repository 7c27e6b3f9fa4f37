"""The HTML report in a real Chromium."""

import re
import shutil

import pytest

from support.lab import missing
from support.matrices import HOSTILE, OK, environment, full_size, matrix, only, shipped_part
from xcompat import recommend
from xcompat._recommend.screen import rows, screen, ways_out
from xcompat._util.text import printable
from xcompat.evidence.model_folders import Outcome as FolderOutcome
from xcompat.evidence.model_folders import shipped_folder_matrix
from xcompat.evidence.schema import Outcome, Payload, Result, Row
from xcompat.report import history, page
from xcompat.report.changes import compare
from xcompat.report.merge import merge
from xcompat.report.model import Report
from xcompat.report.summary import size_of, upgrade_lines
from xcompat.report.table import CellTable
from xcompat.report.upgrade import compare_readers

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
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        missing("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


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
def show(browser, report, tmp_path):
    """Opens a report from a file, and fails the test on a script error or on any other request."""
    context = browser.new_context(offline=True)
    path = tmp_path / "index.html"
    troubles = []

    def opened(view="", shown=report, width=1280):
        path.write_bytes(page.render(shown).encode())
        tab = context.new_page()
        tab.set_viewport_size({"width": width, "height": 800})
        tab.on("pageerror", troubles.append)
        tab.on("console", troubles.append)
        tab.on(
            "request", lambda request: request.url.startswith(path.as_uri()) or troubles.append(request.url)
        )
        tab.goto(f"{path.as_uri()}#{view}")
        return tab

    yield opened
    context.close()
    assert troubles == []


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
    detail = show(tab.url.partition("#")[2]).inner_text("#detail")
    assert "RuntimeError: f.pt is a zip archive" in detail
    assert "xcompat convert FILE portable.pt --targets x86-1.3" in detail
    assert "Refused with an error (1)" in detail
    tab.go_back()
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
    assert "No pair" in tab.inner_text("#wrong-pairs")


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
    tab.locator("#detail").wait_for()
    assert "Now wrong; it was ok on 2026-01-02: tensor (zip)" in tab.inner_text("#worse")
    assert tab.input_value("#save") == "x86-1.3"


def test_a_panel_names_only_the_worse_files_in_view_and_its_links_keep_the_focus(show):
    tab = show("payload=tensor&writer=x86-1.13&reader=x86-1.3")
    assert "tensor (zip)" in tab.inner_text("#worse")
    assert "module (zip)" not in tab.inner_text("#worse")
    tab.locator("#worse a", has_text="1 file of other").press("Enter")
    tab.locator("#worse", has_text="module (zip)").wait_for()
    assert tab.evaluate("document.activeElement.id") == "close"


def test_a_link_in_the_table_of_settings_keeps_the_question_and_no_closed_panel(show):
    tab = show("writer=x86-1.13&reader=x86-1.3")
    tab.click("#close")
    tab.select_option("#save", "x86-1.13")
    for name in ("x86-1.3", "s390x-1.13"):
        tab.select_option("#load", name)
    tab.locator("#settings-body a", has_text="legacy").click()
    assert tab.url.endswith("#setting=legacy&save=x86-1.13&load=x86-1.3,s390x-1.13")
    tab.locator("#asked button").first.click()
    assert tab.url.endswith("&load=s390x-1.13")


def test_on_a_phone_only_the_matrix_scrolls_sideways(show):
    tab = show(shown=Report(CellTable(full_size())), width=360)
    assert tab.locator("#matrix button").count() == 27 * 36
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    cell(tab, "x86-2.14", "s390x-1.13").click()
    assert tab.evaluate("document.getElementById('detail').scrollWidth") <= 360


REAL = ["x86-1.3", "x86-1.6", "x86-1.13", "x86-2.4", "x86-2.9", "x86-2.13", "x86-2.14", "x86-2.16"]
REAL += ["ppc64le-1.13", "aarch64-2.4", "s390x-1.13", "libtorch-2.14"]


@pytest.fixture(scope="module")
def evidence():
    return shipped_part(REAL)


@pytest.fixture(scope="module")
def shipped(browser, evidence, tmp_path_factory):
    """Gives a view of the page of a dozen shipped builds."""
    path = tmp_path_factory.mktemp("shipped") / "index.html"
    path.write_bytes(page.render(Report(CellTable(evidence), model_folders=shipped_folder_matrix())).encode())
    tab = browser.new_page()
    troubles = []
    tab.on("pageerror", troubles.append)

    def opened(view, width=1280, height=800):
        tab.set_viewport_size({"width": width, "height": height})
        tab.goto(f"{path.as_uri()}#{view}")
        tab.evaluate("draw()")
        return tab

    yield opened
    assert troubles == []


@pytest.mark.parametrize("writer", ["x86-1.3", "x86-2.9", "x86-2.16", "s390x-1.13"])
def test_the_question_is_answered_as_recommend_does(shipped, evidence, writer):
    singles = ["x86-1.3", "x86-2.16", "x86-2.16+trusted", "s390x-1.13", "aarch64-2.4", "libtorch-2.14"]
    several = [
        "ppc64le-1.3,x86-1.6",
        "ppc64le-1.3,x86-2.16",
        "x86-1.3,x86-2.13,x86-2.16",
        "x86-1.13,s390x-1.13",
    ]
    several += [
        "x86-2.13,s390x-1.13",
        "libtorch-2.14,x86-2.16",
        "libtorch-2.14,x86-2.13",
        "libtorch-2.14,x86-1.3",
    ]
    tab = shipped("")
    for names in (*singles, *several):
        lines, text = tab.evaluate(
            """(view) => {
                go(view);
                const calls = [...byId("answer").querySelectorAll("pre")].map((n) => n.textContent);
                return [calls, byId("answer").textContent];
            }""",
            {"save": writer, "load": names},
        )
        advice = recommend(names, writer=writer, evidence=evidence)
        printed = re.findall(r"(?m)^ +((?:xcompat|torch)[. ].*)$", screen(advice))
        assert lines == printed, names
        assert all(instruction in text for instruction, _ in ways_out(advice) if advice.export_writers), names
        assert advice.warning in text
        assert ("never met" in text) == bool(advice.inferred_pairs), names
        if advice.save_call and names in singles:
            assert all(", ".join(row.items) in text for row in rows(advice)), names


def test_the_numbers_of_every_family_are_those_of_the_evidence(shipped, evidence):
    def plainest(payload, writer):
        default = evidence.environments[writer].containers[0]
        same = [name for name in payload.settings if evidence.settings[name].container == default]
        return (same or payload.settings)[0]

    tab = shipped("")
    for family in {payload.family for payload in evidence.payloads.values()}:
        members = [payload for payload in evidence.payloads.values() if payload.family == family]
        labels = tab.evaluate(
            """(payload) => {
                go({ payload });
                return [...byId("matrix").querySelectorAll("button:not(.inferred)")].map((n) => n.ariaLabel);
            }""",
            f"family:{family}",
        )
        for writer, reader, words in (re.split(" → |: ", label) for label in labels):
            if reader in evidence.readers:
                found = [
                    evidence.result(Row(writer, item.name, plainest(item, writer)), reader)
                    for item in members
                ]
                ok, failing = (
                    sum(item.outcome is Outcome.OK for item in found),
                    sum(item.outcome.fails for item in found),
                )
                unmeasured = sum(item.outcome is Outcome.UNMEASURED for item in found)
                assert words.startswith(f"{ok} of {ok + failing} work") == bool(ok + failing), (
                    family,
                    writer,
                    reader,
                )
                assert (f"{unmeasured} unmeasured" in words) == bool(unmeasured), (family, writer, reader)
        assert len(labels) > 150


def test_the_cause_is_the_rules_and_the_fix_was_measured(shipped):
    def panel(view):
        return shipped(view).inner_text("#detail article")

    detail = panel("payload=adamw&writer=x86-2.13&reader=x86-1.3")
    assert "(zip-container)" in detail
    assert "xcompat convert" not in detail
    assert "byte order" not in panel("payload=tensor_attribute&writer=x86-1.6&reader=x86-1.13")
    assert "measured: torch.save(obj, path, _use_new" in panel(
        "payload=float32&writer=x86-2.13&reader=x86-1.3"
    )
    assert "_use_new" not in panel("payload=conv2d_reflect&writer=x86-2.13&reader=x86-1.3")
    assert "measured: torch.load(path, weights_only=False)" in panel(
        "payload=linear&writer=x86-2.13&reader=x86-2.13"
    )
    assert "on torch 2.14 or older" in panel("payload=linear&writer=x86-2.16&reader=libtorch-2.14")


def test_the_star_follows_the_chosen_payload(shipped):
    assert "legacy ★" in shipped("writer=x86-2.13&reader=x86-1.3").inner_text("#detail table")
    table = shipped("payload=multi_step_lr&writer=x86-2.13&reader=x86-1.3").inner_text("#detail table")
    assert "convert ★" in table


def test_a_typed_link_may_have_a_plus(shipped):
    assert (
        shipped("writer=x86-1.3&reader=x86-2.13+trusted").inner_text("#detail-title").endswith("2.13+trusted")
    )


@pytest.mark.parametrize(
    ("old", "new"), [("x86-2.14", "x86-2.16"), ("x86-2.13", "x86-1.3"), ("aarch64-2.4", "x86-2.13")]
)
def test_the_upgrade_question_gets_the_answer_of_the_terminal(shipped, evidence, old, new):
    tab, upgrade = shipped(f"old={old}&new={new}"), compare_readers(evidence, old, new)
    sentences = [line for line in upgrade_lines(upgrade) if not line.startswith(" ")]
    assert tab.locator("#upgrade-body > p").all_text_contents() == sentences
    causes = tab.locator("#upgrade-body summary").all_text_contents()
    assert causes == [f"{size_of(group, 'file')} {group.cause}" for group in upgrade.groups]


def test_show_more_keeps_the_focus(shipped):
    tab = shipped("old=x86-2.14&new=x86-2.16")
    tab.locator("#upgrade-body summary").first.click()
    tab.locator("#upgrade-body .more").focus()
    tab.keyboard.press("Enter")
    assert tab.evaluate("document.activeElement.closest('tr').sectionRowIndex") == 30


def test_the_matrix_of_model_folders(shipped):
    folders = shipped_folder_matrix()
    oldest, *_, newest = folders.generations
    cells = [item for item in folders.cells if (item.writer, item.reader) == (newest, oldest)]
    cells = [item for item in cells if not folders.payloads[item.payload].damaged]
    broken = [item.payload for item in cells if item.outcome is not FolderOutcome.WORKS]
    tab = shipped("")
    button = tab.locator(f'#models-body [aria-label^="{newest} → {oldest}"]')
    assert button.inner_text().startswith(f"{len(cells) - len(broken)}/{len(cells)}")
    button.click()
    view = tab.url.partition("#")[2]
    assert shipped("").inner_text("#folder-causes") == ""
    listed = shipped(view, width=360).locator("#folder-causes .names").all_text_contents()
    assert sorted(", ".join(listed).split(", ")) == sorted(broken)
    repaired = sum(item.conversion.value == "repaired" for item in cells if item.payload in broken)
    assert f"with convert: {repaired} repaired" in tab.inner_text("#folder-causes > p")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_the_labels_stay_in_view_and_closing_a_panel_keeps_the_place(shipped):
    tab = shipped("", width=360, height=400)
    cell(tab, "x86-1.3", "x86-1.3").focus()
    for key in ("PageDown", *["ArrowRight"] * 7):
        tab.keyboard.press(key)
    assert tab.locator("#matrix thead").bounding_box()["y"] >= -1
    assert tab.locator("#matrix thead span").first.bounding_box()["x"] > 60
    tab.keyboard.press("Enter")
    place = tab.evaluate("[scrollY, byId('frame').scrollTop]")
    tab.click("#close")
    assert tab.evaluate("[scrollY, byId('frame').scrollTop]") == place
    assert place[1] > 0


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
