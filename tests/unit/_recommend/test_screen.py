import itertools
import random
import re

import pytest

from support.lab import xcompat
from xcompat import recommend
from xcompat._recommend.screen import MAX_LINES, WIDTH, screen
from xcompat._recommend.topics import topic_of
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import known_targets, select
from xcompat.evidence.schema import Outcome, Payload, Row
from xcompat.libraries.installation import Installation
from xcompat.targets.names import parse_target

EVIDENCE = load_evidence()
VERSIONS = {
    "x86": "1.3 1.6 1.9 1.13 2.0 2.4 2.6 2.9 2.13 2.16",
    "macos": "1.13 2.4 2.6 2.13",
    "windows": "1.13 2.4 2.9 2.16",
    "aarch64": "1.13 2.4 2.6 2.10",
    "ppc64le": "1.3 1.13",
}
EVERYDAY = [
    f"{platform}-{version}" for platform, versions in VERSIONS.items() for version in versions.split()
]


def shown(targets, writer=None):
    return screen(recommend(targets, writer=writer, evidence=EVIDENCE))


def row(text, label):
    return " ".join(re.search(rf"(?m)^  {label} .*(\n {{15}}.*)*", text)[0].split())


def test_the_best_way_comes_first_and_then_torch_alone():
    text = xcompat("recommend", "--targets", "ppc64le-1.3,x86-1.6").stdout
    assert text.splitlines()[1] == '  xcompat.save(obj, path, targets="ppc64le-1.3,x86-1.6")'
    assert (
        "(on torch 1.3, leave the flag out):\n  torch.save(obj, path, _use_new_zipfile_serialization=False)"
        in text
    )
    assert "state dicts" in row(text, "Safe for")
    assert "numpy values" in row(text, "Fails for")
    assert "quantized layers" in row(text, "WRONG VALUES")
    assert "ppc64le-1.3 is inferred" in text
    assert not re.search(r"TorchScript|traced|dill_lambda|layer_states|Error|\.\.\.", text)


def test_the_fault_of_one_old_writer_is_shown_only_if_it_is_named():
    assert "WRONG VALUES" in shown("x86-2.13+trusted", "x86-1.8")
    assert "WRONG VALUES" not in shown("x86-2.13+trusted")


def test_what_only_the_writer_cannot_read_back_is_safe_on_the_targets():
    text = shown("x86-1.13,x86-2.6", "s390x-1.13")
    assert "state dicts" in row(text, "Safe for")
    assert "itself cannot read back state dicts" in row(text, "The writer")


def test_a_plain_zip_gets_no_warning_about_legacy_files():
    assert "legacy" not in shown("x86-2.6")


def test_where_nothing_fails_torch_alone_is_enough():
    assert shown("x86-2.13+trusted", "x86-2.13").startswith(
        "Save with torch alone:\n  torch.save(obj, path)\n"
    )


def test_the_ways_out_come_first_and_each_of_them_works():
    text = shown("ppc64le-1.3,x86-2.16", "x86-2.16")
    assert text.splitlines()[1].startswith("fix: on x86-2.16, load it with weights_only=False")
    ways = re.findall(r'targets="(.*)"', text)
    assert ways == ["ppc64le-1.3,x86-2.16+trusted", "ppc64le-1.3", "x86-2.16"]
    assert all(recommend(targets, writer="x86-2.16", evidence=EVIDENCE).save_call for targets in ways)


@pytest.mark.parametrize(
    ("targets", "writer"), [("s390x-1.13,x86-2.13", "x86-2.13"), ("x86-2.16", "x86-1.3")]
)
def test_xcompat_save_serves_targets_that_torch_save_cannot(targets, writer):
    text = shown(targets, writer)
    assert text.startswith("Best: ")
    assert "With torch alone, no setting works" in text


def test_xcompat_save_is_not_advised_where_it_does_not_run():
    assert "xcompat.save" not in shown("x86-1.6", "ppc64le-1.3+py3.6")


def test_a_torch_without_torchscript_is_not_told_to_export():
    text = shown("libtorch-2.14", "x86-2.16")
    assert "export the model on x86-1.3 to 2.15" in text
    assert "xcompat convert" not in text
    assert "one file for each group" in shown("libtorch-2.14,x86-2.16")


def test_a_pair_that_never_met_says_so():
    assert "From x86-2.9 to aarch64-2.4 was not measured" in shown("aarch64-2.4", "x86-2.9")
    assert "not measured" not in shown("aarch64-2.4", "x86-2.13")


def test_every_everyday_pair_gets_a_way_to_save():
    for writer, target in itertools.product(EVERYDAY, repeat=2):
        answer = recommend(target, writer=writer, evidence=EVIDENCE)
        assert answer.xcompat_call, (writer, target)
        assert answer.save_call or answer.alternatives.with_trust, (writer, target)


def test_any_targets_fit_one_screen():
    choose = random.Random(26)
    names = [*map(str, known_targets(EVIDENCE)), "x86-9.0", "android-1.13+lite"]
    questions = [
        (choose.sample(names, choose.choice((1, 2, 3, 8))), choose.choice(EVERYDAY)) for _ in range(25)
    ]
    for targets, writer in [*questions, ("x86>=2.9", None), (names[::5], "x86-2.13")]:
        text = shown(targets, writer)
        assert len(text.splitlines()) <= MAX_LINES, targets
        for line in text.splitlines():
            pasted = re.search(r'targets="(.*)"', line)
            assert len(line) <= WIDTH or pasted or "--targets" in line
            assert (
                not pasted
                or set(select(pasted[1], EVIDENCE)) <= set(select(targets, EVIDENCE))
                or "trust" in line
            )


def test_every_shipped_payload_of_torch_save_has_a_topic():
    payloads = [item for item in EVIDENCE.payloads.values() if "xcompat.save" in item.settings]
    assert [item.name for item in payloads if topic_of(item._replace(description="?")) == "?"] == []


def test_a_users_payload_is_named_by_its_description():
    assert (
        topic_of(Payload("own", "mine", "our ranking model, with hooks", "", ("zip",))) == "our ranking model"
    )


def test_an_environment_with_a_model_library_is_told_about_its_folders():
    installation = Installation({}, {"transformers": "4.44.2"}, {})
    target = parse_target("x86-2.13")._replace(installation=installation, typed="env:serving")
    answer = recommend([target], evidence=EVIDENCE)
    assert "  xcompat convert FOLDER OUT --targets env:serving" in screen(answer).splitlines()
    assert len(screen(answer).splitlines()) <= MAX_LINES
    assert answer.to_json()["pretrained"]["targets"] == ["env:serving"]
    assert recommend("x86-2.13", evidence=EVIDENCE).to_json()["pretrained"] is None


def test_a_comma_between_adjectives_does_not_end_a_name():
    payload = Payload("own", "own", "a traced, quantized Linear, with a bias", "d", ("zip",))
    assert topic_of(payload) == "a traced quantized Linear"


def test_xcompat_is_not_said_to_add_what_torch_alone_is_safe_for():
    text = screen(recommend("x86-2.13", writer="s390x-1.13", evidence=EVIDENCE))
    assert re.search(r"Safe for +state dicts", text)
    assert not re.search(r"Also carries +state dicts", text)


def test_it_says_when_xcompat_save_refuses_the_state_of_adamw():
    pairs = itertools.product(["x86-1.6", "x86-1.13", "x86-2.13"], EVIDENCE.readers)
    cells = {pair: EVIDENCE.result(Row(pair[0], "adamw", "xcompat.save"), pair[1]).outcome for pair in pairs}
    measured = {pair: outcome for pair, outcome in cells.items() if outcome is not Outcome.UNMEASURED}
    assert measured["x86-2.13", "x86-1.6"] is Outcome.UNWRITABLE
    for (writer, target), outcome in measured.items():
        assert ('optimizer="AdamW"' in shown(target, writer)) == (outcome is Outcome.UNWRITABLE), (
            writer,
            target,
        )
    assert 'optimizer="AdamW"' in shown("x86-2.4", "x86-2.9")
