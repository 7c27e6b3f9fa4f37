"""How a way to save, and the starred setting, are chosen."""

from xcompat.advice.cells import best_setting, best_ways, choose_way
from xcompat.evidence.schema import Outcome

OK, ERROR, WRONG, UNMEASURED = Outcome.OK, Outcome.ERROR, Outcome.WRONG, Outcome.UNMEASURED


def chosen(*targets):
    """Each target is the harm of the plain call and of the one with a flag."""
    best = [best_ways({"plain": plain, "flag": flag}) for plain, flag in targets]
    return choose_way(["plain", "flag"], *(set.intersection(*sets) for sets in zip(*best)))


def test_a_flag_is_advised_if_it_helps_one_target_and_harms_none():
    assert chosen(((0, 5), (0, 4)), ((1, 2), (1, 2))) == "flag"
    assert chosen(((0, 5), (0, 5))) == "plain"
    assert chosen(((0, 9), (0, 1)), ((0, 1), (0, 2))) == "plain"


def test_silent_failures_outweigh_loud_ones():
    assert chosen(((1, 1), (0, 9)), ((0, 1), (0, 9))) == "flag"
    assert chosen(((0, 9), (0, 1)), ((0, 1), (1, 1))) == "plain"


def test_the_star_goes_to_the_advised_setting_in_a_tie_and_to_none_that_fails():
    assert best_setting({("a", "zip"): OK, ("a", "legacy"): OK}, "legacy") == "legacy"
    assert best_setting({("a", "zip"): OK, ("a", "legacy"): WRONG}, "legacy") == "zip"
    assert best_setting({("a", "zip"): ERROR, ("a", "legacy"): UNMEASURED}, "legacy") == ""


def test_a_setting_does_not_win_by_skipping_a_payload():
    outcomes = {("a", "dill"): OK, ("a", "zip"): OK, ("b", "zip"): OK, ("c", "zip"): WRONG}
    assert best_setting(outcomes, "") == "zip"
    assert best_setting({**outcomes, ("c", "dill"): ERROR}, "") == "dill"
