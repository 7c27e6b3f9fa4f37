"""`xcompat.saver` finds what is wrong with the targets before any checkpoint exists. It needs no torch."""

import pickle

import pytest

import xcompat


@pytest.mark.parametrize(
    ("targets", "words"),
    [("x68-1.3", "did you mean x86-1.3"), ("x86-1.31", "never released"), ((), "target")],
)
def test_a_misspelled_or_missing_target_raises(targets, words):
    with pytest.raises(xcompat.TargetError, match=words):
        xcompat.saver(targets)


@pytest.mark.parametrize(
    ("targets", "is_possible"),
    [
        ("ppc64le-1.3,x86-1.6", True),
        ("x86-1.3,x86-2.16", False),
        ("x86-1.3,x86-2.16+trusted", True),
        ("s390x-1.13,x86-1.13", False),
        ("s390x-1.13,x86-2.13", True),
        ("libtorch-2.13", False),
    ],
)
def test_it_raises_exactly_where_recommend_has_no_call(targets, is_possible):
    assert (xcompat.recommend(targets).xcompat_call is not None) == is_possible
    if is_possible:
        assert len(pickle.dumps(pickle.loads(pickle.dumps(xcompat.saver(targets))))) < 1000
    else:
        with pytest.raises(xcompat.Refused, match="float tensor"):
            xcompat.saver(targets)


def test_a_refusal_says_the_ways_out():
    with pytest.raises(xcompat.Refused) as raised:
        xcompat.saver("x86-1.3,x86-2.16")
    assert "x86-1.3,x86-2.16+trusted" in raised.value.fix
    assert raised.value.groups == [["x86-1.3"], ["x86-2.16"]]
    _, cause, for_all, for_one = str(raised.value).splitlines()
    assert cause.startswith("  on x86-1.3: zip-container")
    assert for_all.startswith("  fix: load it with weights_only=False on x86-2.16")
    assert for_one.startswith("  for x86-1.3 alone: save it with _use_new_zipfile_serialization=False")


def test_a_target_that_is_not_measured_gives_a_warning():
    with pytest.warns(xcompat.CompatibilityWarning, match="outside the measured versions"):
        xcompat.saver("x86-1.6,x86-2.99")
