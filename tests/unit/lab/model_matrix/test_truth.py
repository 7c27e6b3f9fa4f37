import pytest

from xcompat.evidence.model_folders import Outcome
from xcompat.lab.model_matrix.truth import Truth, compare


def numbers(*values, part="model"):
    return {part: {"outputs": {"output": {"shape": [len(values)], "values": list(values)}}}}


def outcome(expected, parts):
    return compare(expected, {"parts": parts, "has_architecture": True}).outcome


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ((10.0, 0.005), Outcome.WORKS),
        ((10.0, 0.02), Outcome.DIFFERS),
        ((10.0, float("nan")), Outcome.DIFFERS),
        ((10.0,), Outcome.DIFFERS),
    ],
)
def test_numbers_are_held_to_a_share_of_the_largest(found, expected):
    assert outcome(numbers(10.0, 0.0), numbers(*found)) is expected


def test_pixels_may_be_rounded_otherwise():
    assert outcome(numbers(1.0, part="processor"), numbers(1.02, part="processor")) is Outcome.WORKS
    assert outcome(numbers(1.0, part="processor"), numbers(1.05, part="processor")) is Outcome.DIFFERS


def test_an_error_of_a_later_part_counts_before_a_difference():
    expected = {**numbers(1.0), "tokenizer": {"outputs": {"ids": [1]}}}
    reply = {"parts": {**numbers(2.0), "tokenizer": {"error": "KeyError: 'a'"}}, "has_architecture": False}
    assert compare(expected, reply) == Truth(Outcome.RAISES, "tokenizer", "KeyError: 'a'", False)


def test_ids_must_be_equal():
    expected = {"tokenizer": {"outputs": {"ids": [1000, 1]}}}
    assert outcome(expected, {"tokenizer": {"outputs": {"ids": [1000, 2]}}}) is Outcome.DIFFERS


def test_a_crash_is_a_broken_pair():
    assert compare(numbers(1.0), {"crashed": "killed by SIGSEGV"}).outcome is Outcome.RAISES
