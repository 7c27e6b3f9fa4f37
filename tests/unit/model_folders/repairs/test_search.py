import json

from xcompat.model_folders.contents import Contents
from xcompat.model_folders.problems import Part, Problem
from xcompat.model_folders.repairs import repair
from xcompat.model_folders.repairs.entries import Entry
from xcompat.model_folders.repairs.options import put
from xcompat.reason_codes import ReasonCode

ERROR, OUTPUTS, MISSING = ReasonCode.LIBRARY_ERROR, ReasonCode.OTHER_OUTPUTS, ReasonCode.MISSING_WEIGHTS
FOLDER = Contents("in", {"unet/config.json": b"{ }", "notes.json": b"{ }"}, {}, {}, {})


def setting(key, code=ERROR, part=Part.MODEL):
    return Entry(key, [part], [code], [put("config.json", **{key: True})])


def run(rule, *entries):
    """Repair with a judge that gives the code and message which `rule` returns for the config's keys."""

    def judge(contents):
        found = rule(contents.table("unet/config.json").keys())
        return [Problem(*found, part=Part.MODEL, folder="unet")] if found else []

    contents, repairs = repair(FOLDER, judge, entries)
    return contents, [item.description for item in repairs]


def test_a_folder_that_works_is_not_touched():
    assert run(lambda keys: None, setting("a")) == (FOLDER, [])


def test_one_error_hides_the_next():
    def rule(keys):
        return next(((ERROR, f"no {key}") for key in "ba" if key not in keys), None)

    contents, repairs = run(rule, setting("a"), setting("b"), setting("c"))
    assert repairs == ["b", "a"]
    assert json.loads(contents.files["unet/config.json"]) == {"a": True, "b": True}
    assert contents.files["notes.json"] == b"{ }"


def test_an_entry_is_tried_only_for_its_part_and_its_codes():
    entries = setting("a", OUTPUTS), setting("a", part=Part.TOKENIZER)
    assert run(lambda keys: None if keys else (ERROR, "no"), *entries) == (FOLDER, [])


def test_other_numbers_in_the_same_message_are_no_progress():
    assert run(lambda keys: (ERROR, f"bad at line {len(keys)}"), setting("a")) == (FOLDER, [])


def test_a_problem_that_is_hidden_by_a_worse_one_is_not_repaired():
    assert run(lambda keys: (MISSING if keys else OUTPUTS, "bad"), setting("a", OUTPUTS)) == (FOLDER, [])


def test_a_repair_that_the_folder_works_without_is_taken_back():
    def rule(keys):
        return None if "b" in keys else (ERROR, "another error" if "a" in keys else "an error")

    contents, repairs = run(rule, setting("a"), setting("b"))
    assert (contents.table("unet/config.json"), repairs) == ({"b": True}, ["b"])


def test_entries_that_undo_each_other_come_to_an_end():
    on, off = (Entry(str(value), [Part.MODEL], [ERROR], [put("config.json", a=value)]) for value in (1, 0))

    def judge(contents):
        return [Problem(ERROR, "on" if contents.table("config.json").get("a") else "off", part=Part.MODEL)]

    assert len(repair(FOLDER, judge, [on, off])[1]) == 6
