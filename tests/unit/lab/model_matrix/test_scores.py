import pytest

from xcompat.errors import EvidenceError
from xcompat.evidence.model_folders import (
    Cell,
    Conversion,
    FolderMatrix,
    Outcome,
    Payload,
    parse_folder_matrix,
)
from xcompat.lab.model_matrix.scores import scores

PAYLOADS = {name: Payload(name, "peft", name == "cut") for name in ("lora", "dora", "cut")}


def matrix(*cells):
    return FolderMatrix("2026-01-01", "x86-2.13", "", {"old": {}, "new": {}}, PAYLOADS, list(cells))


def cell(outcome, verdict="fails", payload="lora", **fields):
    return Cell(payload, "new", "old", outcome, verdict=verdict, **fields)


def missed(*cells):
    return [(score.name, score.miss) for score in scores(matrix(*cells)) if not score.meets_the_bar]


def test_one_pair_that_raises_and_is_ok_misses_the_bar():
    caught = [cell(Outcome.RAISES), cell(Outcome.RAISES, "unknown")] * 500
    assert missed(*caught) == []
    assert missed(*caught, cell(Outcome.RAISES, "ok")) == [("pairs that raise", "are ok")]


def test_one_silent_pair_in_fifty_may_pass():
    passed = cell(Outcome.DIFFERS, "ok")
    assert missed(*[cell(Outcome.DIFFERS)] * 49, passed) == []
    assert missed(*[cell(Outcome.DIFFERS)] * 48, passed) == [("pairs that differ silently", "are ok")]


def test_a_check_that_passes_nothing_misses_the_bar():
    assert missed(cell(Outcome.WORKS, "unknown")) == [("pairs that work", "are not ok")]
    assert ("pairs that work", "fail") in missed(cell(Outcome.WORKS, "fails"))


def test_a_broken_output_counts_for_a_damaged_folder_too():
    broken = cell(Outcome.DIFFERS, payload="cut", conversion=Conversion.STILL_BROKEN)
    assert missed(broken) == [("outputs that convert passed", "are broken")]


def test_refusals_are_also_counted_among_the_folders_that_the_reader_can_save():
    refused = [cell(Outcome.RAISES, payload=name, conversion=Conversion.REFUSED) for name in PAYLOADS]
    *_, expressible, every = scores(matrix(*refused, Cell("lora", "old", "new", Outcome.WORKS)))
    assert ([item.payload for item in expressible.misses], expressible.meets_the_bar) == (["lora"], False)
    assert [item.payload for item in every.misses] == ["lora", "dora"]


def test_a_matrix_is_read_as_it_was_written():
    written = matrix(cell(Outcome.DIFFERS, conversion=Conversion.REPAIRED, message="é"))
    read = parse_folder_matrix(written.to_bytes(), "m")
    assert read == written
    assert read.cells[0].outcome is Outcome.DIFFERS
    with pytest.raises(EvidenceError, match="m is not a matrix"):
        parse_folder_matrix(written.to_bytes()[:-9], "m")
