import pytest

from xcompat._recommend.pretrained import pretrained_advice
from xcompat.evidence.model_folders import Cell, Conversion, FolderMatrix, Outcome, Payload
from xcompat.libraries.installation import Installation
from xcompat.targets.names import parse_target

SHARDS = Cell("shards", "new", "old", Outcome.RAISES, conversion=Conversion.REPAIRED, save_arguments=("a=1",))
OPTION = Cell("shards", "old", "new", Outcome.DIFFERS, conversion=Conversion.REPAIRED)
GENERATIONS = {"old": {"diffusers": "0.20.2"}, "new": {"diffusers": "0.30.3"}}
MATRIX = FolderMatrix("", "", "", GENERATIONS, {"shards": Payload("", "diffusers", False)}, [SHARDS, OPTION])


def target(**versions):
    return parse_target("x86-2.13")._replace(installation=Installation({}, versions, {}), typed="env:serving")


@pytest.mark.parametrize("version", ["0.10.0", "0.20.0", "0.29.9"])
def test_arguments_are_given_where_they_were_enough(version):
    advice = pretrained_advice([target(diffusers=version)], MATRIX)
    assert list(advice.lines()) == ["Save a model of diffusers with save_pretrained(folder, a=1)."]


def test_convert_is_named_where_no_argument_was():
    advice = pretrained_advice([target(diffusers="0.30.0")], MATRIX)
    assert (advice.calls, list(advice.lines())[-1]) == (
        {},
        "  xcompat convert FOLDER OUT --targets env:serving",
    )


def test_a_target_without_the_libraries_gets_no_advice():
    assert pretrained_advice([target(numpy="2.0"), parse_target("x86-2.13")], MATRIX) is None
