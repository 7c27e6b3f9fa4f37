"""The HTML report of a dozen shipped builds, in a real Chromium."""

import random
import re
from collections import Counter

import pytest

from support.matrices import shipped_part
from xcompat import recommend
from xcompat._recommend.screen import rows, screen, ways_out
from xcompat.evidence.basis import select
from xcompat.evidence.model_folders import Outcome as FolderOutcome
from xcompat.evidence.model_folders import shipped_folder_matrix
from xcompat.evidence.schema import FAILURES, Outcome, Row
from xcompat.report import page
from xcompat.report.model import Report
from xcompat.report.summary import size_of, upgrade_lines
from xcompat.report.table import CellTable
from xcompat.report.upgrade import compare_readers

REAL = ["x86-1.3", "x86-1.6", "x86-1.13", "x86-2.4", "x86-2.9", "x86-2.13", "x86-2.14", "x86-2.16"]
REAL += ["ppc64le-1.13", "aarch64-2.4", "s390x-1.13", "libtorch-2.14"]


@pytest.fixture(scope="module")
def evidence():
    return shipped_part(REAL)


@pytest.fixture(scope="module")
def page_file(evidence, tmp_path_factory):
    path = tmp_path_factory.mktemp("shipped") / "index.html"
    path.write_bytes(page.render(Report(CellTable(evidence), model_folders=shipped_folder_matrix())).encode())
    return path


@pytest.fixture
def shipped(open_page, page_file):
    return lambda *view, **size: open_page(page_file, *view, **size)


def texts_at(tab, view, selectors):
    """Change the address, and return for each selector the label or the text of all that it matches."""
    return tab.evaluate(
        """async ([view, selectors]) => {
            if (location.hash !== `#${view}`) {
                location.hash = view;
                await new Promise((done) => addEventListener("hashchange", done, { once: true }));
            }
            const textOf = (node) => node.ariaLabel ?? node.textContent;
            return selectors.map((each) => [...document.querySelectorAll(each)].map(textOf));
        }""",
        [view, selectors],
    )


# Between them, these get every kind of answer. On 1.6 the legacy flag helps, and on 2.4 it harms.
CHOSEN_READERS = """x86-1.3 x86-1.6 x86-2.16 x86-2.16+trusted s390x-1.13 aarch64-2.4 libtorch-2.14
ppc64le-1.3,x86-1.6 ppc64le-1.3,x86-2.16 x86-1.3,x86-2.13,x86-2.16 x86-1.13,s390x-1.13 x86-2.13,s390x-1.13
libtorch-2.14,x86-2.16 libtorch-2.14,x86-2.13 libtorch-2.14,x86-1.3 x86-1.6,x86-2.4 x86-1.6,x86-1.13"""


@pytest.mark.parametrize("writer", ["x86-1.3", "x86-2.9", "x86-2.16", "s390x-1.13"])
def test_the_question_is_answered_as_recommend_does(shipped, evidence, writer):
    chance, readers = random.Random(writer), [*evidence.readers, "ppc64le-1.3"]
    drawn = [",".join(chance.sample(readers, chance.randint(2, 5))) for _ in range(25)]

    def listed(ranges):
        return ",".join(map(str, select(ranges[0], evidence)))

    tab = shipped()
    for names in (*CHOSEN_READERS.split(), *drawn):
        calls, steps, articles, named = texts_at(
            tab,
            f"save={writer}&load={names}",
            ["#answer pre", "#answer .step", "#answer article", "#answer a"],
        )
        advice, said = recommend(names, writer=writer, evidence=evidence), " ".join(steps)
        printed = re.findall(r"(?m)^ {2,7}((?:xcompat|torch)[. ].*)$", screen(advice))
        assert calls == [re.sub(r"x86>=[^,\"' ]+", listed, line).replace("'", "") for line in printed], names
        assert ("Note that" in said) == bool(advice.warning), names
        assert advice.warning in said
        assert ('optimizer="AdamW"' in said) == advice.needs_optimizer, names
        assert ("safetensors" in said) == advice.safetensors, names
        assert ("no setting works" in said) == ("no setting works" in screen(advice)), names
        trusting = (
            advice.alternatives.with_trust if advice.xcompat_call else advice.xcompat_alternatives.with_trust
        )
        untrusting = ", ".join(old for old, new in zip(advice.targets, trusting) if old != new)
        assert re.findall(r"on (.*?), load it with weights_only", said.partition("Fix")[2]) == (
            [untrusting] if untrusting else []
        ), names
        if advice.export_writers:
            assert all(instruction in said for instruction, _ in ways_out(advice)), names
        about = dict(zip(named, articles, strict=True))
        for name in advice.targets:
            article = about.get(name, "")
            assert (advice.loader(name) in article) == bool(advice.save_call or advice.xcompat_call), names
            assert ("was not measured" in article) == ((writer, name) in advice.inferred_pairs), names
        if advice.save_call and len(articles) == 1:
            assert all(", ".join(row.items) in articles[0] for row in rows(advice)), names


def test_the_numbers_of_every_family_are_those_of_the_evidence(shipped, evidence):
    def plainest(payload, writer):
        default = evidence.environments[writer].containers[0]
        same = [name for name in payload.settings if evidence.settings[name].container == default]
        return (same or payload.settings)[0]

    tab = shipped("")
    for family in sorted({payload.family for payload in evidence.payloads.values()}):
        members = [payload for payload in evidence.payloads.values() if payload.family == family]
        (labels,) = texts_at(tab, f"payload=family:{family}", ["#matrix button:not(.inferred)"])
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


def test_the_numbers_of_every_setting_are_those_of_the_evidence(shipped, evidence):
    tab = shipped()
    readers = [name for name in evidence.readers if name.startswith("x86")]
    rows = [row for row in evidence.rows() if row.writer.startswith("x86")]
    for setting in sorted({row.setting for row in rows}):
        own = (row for row in rows if row.setting == setting)
        found = Counter(evidence.result(row, reader).outcome for row in own for reader in readers)
        ((scope,),) = texts_at(tab, f"setting={setting}&from=x86&to=x86", ["#scope"])
        assert scope.startswith(f"In this view {found[Outcome.OK]:,} of "), setting
        for outcome in (*FAILURES, Outcome.UNMEASURED):
            assert (f", {found[outcome]:,} {outcome}" in scope) == bool(found[outcome]), (setting, outcome)


def test_the_cause_is_the_rules_and_the_fix_was_measured(shipped):
    tab = shipped()

    def panel(view):
        return texts_at(tab, view, ["#detail article"])[0][0]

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


def test_a_panel_leads_with_the_error_of_the_most_files(shipped):
    lists = shipped("writer=x86-2.13&reader=x86-1.3").locator("#detail .error .names")
    sizes = lists.evaluate_all("(nodes) => nodes.map((node) => node.children.length)")
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > sizes[-1]


def test_an_answer_about_torchscript_says_what_is_in_its_way(shipped):
    said = shipped("save=x86-2.16&load=libtorch-2.14").inner_text("#answer article")
    assert "TorchScript cannot be written" in said
    assert "zip" not in said


def test_the_star_follows_the_chosen_payload(shipped):
    table = shipped("writer=x86-2.13&reader=x86-1.6").inner_text("#detail table")
    assert re.findall(r"\S+ (?:★ )?best.*", table) == ["legacy best with torch alone", "xcompat.save ★ best"]
    assert "legacy ★ best with torch alone" in shipped("writer=x86-2.9&reader=x86-1.3").inner_text("#detail")
    table = shipped("payload=multi_step_lr&writer=x86-2.13&reader=x86-1.3").inner_text("#detail table")
    assert "convert ★" in table


def test_a_typed_link_may_have_a_plus(shipped):
    assert (
        shipped("writer=x86-1.3&reader=x86-2.13+trusted").inner_text("#detail-title").endswith("2.13+trusted")
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("x86-2.14", "x86-2.16"), ("x86-2.13", "x86-1.3"), ("aarch64-2.4", "x86-2.13"), ("x86-1.6", "x86-2.13")],
)
def test_the_upgrade_question_gets_the_answer_of_the_terminal(shipped, evidence, old, new):
    tab, upgrade = shipped(f"old={old}&new={new}"), compare_readers(evidence, old, new)
    sentences = [line for line in upgrade_lines(upgrade) if not line.startswith(" ")]
    assert tab.locator("#upgrade-body > p").all_text_contents() == sentences
    causes = tab.locator("#upgrade-body summary").all_text_contents()
    assert causes == [f"{size_of(group, 'file')} {group.cause}" for group in upgrade.folded_groups]


def test_the_causes_of_weights_only_open_inside_their_group_and_name_their_writers(shipped, evidence):
    tab, upgrade = shipped("old=x86-1.6&new=x86-2.13"), compare_readers(evidence, "x86-1.6", "x86-2.13")
    parts = [group for group in upgrade.groups if group.code == "weights-only"]
    tab.locator("#upgrade-body summary", has_text="weights_only refuses them").click()
    inner = tab.locator("#upgrade-body details details summary")
    inner.first.click()
    assert inner.count() == len(parts)
    writers = dict.fromkeys(row.writer for row, _ in parts[0].cells)
    assert tab.inner_text("#upgrade-body details p") == f"From {len(writers)} writers: {', '.join(writers)}."


def test_show_more_keeps_the_focus(shipped):
    tab = shipped("old=x86-2.13&new=libtorch-2.14")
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
    view = tab.evaluate("location.hash.slice(1)")
    assert shipped("").inner_text("#folder-causes") == ""
    tab = shipped(view, width=360)
    listed = tab.locator("#folder-causes .names").all_text_contents()
    assert tab.get_attribute("#models-body [aria-pressed=true]", "value") == f"{newest},{oldest}"
    assert sorted(", ".join(listed).split(", ")) == sorted(broken)
    repaired = sum(item.conversion.value == "repaired" for item in cells if item.payload in broken)
    assert f"with convert: {repaired} repaired" in tab.inner_text("#folder-causes > p")
    working = [item.payload for item in cells if item.payload not in broken]
    assert tab.inner_text("#working-folders") == f"These work: {', '.join(working)}"
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_the_labels_stay_in_view_and_closing_a_panel_keeps_the_place(shipped):
    tab = shipped("", width=360, height=400)
    tab.locator("#matrix button").first.focus()
    for key in ("PageDown", *["ArrowRight"] * 7):
        tab.keyboard.press(key)
    assert tab.locator("#matrix thead").bounding_box()["y"] >= -1
    assert tab.locator("#matrix thead span").first.bounding_box()["x"] > 60
    focused, frame = (tab.locator(selector).bounding_box() for selector in (":focus", "#frame"))
    assert focused["x"] + focused["width"] <= frame["x"] + frame["width"] + 1
    tab.keyboard.press("Enter")
    scrolled = "[scrollY, document.getElementById('frame').scrollTop]"
    place = tab.evaluate(scrolled)
    tab.click("#close")
    assert tab.evaluate(scrolled) == place
    assert place[1] > 0


def test_a_shared_link_opens_at_its_answer(shipped):
    oldest, *_, newest = shipped_folder_matrix().generations
    links = {
        "history": "#history",
        "old=2.14&new=2.16": "#upgrade",
        f"folders={newest},{oldest}": "#folder-causes",
    }
    for view, answer in links.items():
        assert -1 <= shipped(view, height=400).locator(answer).bounding_box()["y"] < 200, view
