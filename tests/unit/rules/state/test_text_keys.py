import pytest

from support.checkpoints import load, save_zip
from support.judging import repaired, said


def optimizer(key, parameter):
    return {"state": {key: {"step": 1}}, "param_groups": [{"params": [parameter], "rate": 1}]}


@pytest.mark.parametrize(
    ("key", "parameter", "fails"), [("0", 0, True), (0, 0, False), ("0", "0", False), ("1", 0, False)]
)
def test_only_the_text_of_a_listed_integer_fails(key, parameter, fails):
    assert ("state-keys" in said(save_zip(optimizer(key, parameter)), "x86-2.13")) is fails


def test_convert_restores_the_integers():
    scheduler = {"milestones": {"30": 1}, "gamma": 0.1, "last_epoch": 3}
    found = load(repaired(save_zip([optimizer("0", 0), scheduler]), "x86-2.13"))
    assert (list(found[0]["state"]), found[1]["milestones"]) == ([0], {30: 1})
