import json

import pytest

import xcompat as library
from support.lab import xcompat
from xcompat.evidence import load_evidence
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.evidence.storage import write_evidence

LEGACY = {"_use_new_zipfile_serialization": False}


def answer(*arguments, expect=0):
    return json.loads(xcompat("recommend", "--json", *arguments, expect=expect).stdout)


def altered(folder, reader, change, name=None):
    """A user's evidence in which `change(row, result)` has been applied to one reader's shipped cells."""
    shipped = load_evidence()
    column = {row: change(row, result) for row, result in shipped.column(reader).items()}
    column = {row: result for row, result in column.items() if result}
    environment = shipped.environments[reader]._replace(name=name or reader)
    columns = {environment.name: column.copy}
    write_evidence(
        Evidence([environment], shipped.payloads.values(), shipped.settings.values(), columns, {}), folder
    )
    return folder


def test_one_setting_for_ppc64le_and_old_x86():
    found = answer("--targets", "ppc64le-1.3,x86-1.6")
    assert (found["schema"], found["save_kwargs"]) == (1, LEGACY)
    assert {name: entry["basis"] for name, entry in found["targets"].items()} == {
        "ppc64le-1.3": "inferred",
        "x86-1.6": "measured",
    }
    assert found["writers_without_flag"] == ["x86-1.3", "ppc64le-1.3"]
    harmed = {(loss["payload"], loss["outcome"]) for loss in found["will_not_travel"] if loss["by_setting"]}
    assert {("dynamic_quantized_linear", "wrong"), ("sparse_coo", "flaky"), ("uint16", "error")} <= harmed


def test_all_gives_each_loss_with_its_whole_error():
    text = xcompat("recommend", "--targets", "ppc64le-1.3,x86-1.6", "--from", "x86-2.13", "--all").stdout
    assert "inferred from x86-1.3, ppc64le-1.13" in text
    assert text.index("dynamically quantized") < text.index("MultiStepLR: ") < text.index("a numpy array")
    assert "No module named 'numpy._core'" in text


@pytest.mark.parametrize(
    ("writer", "targets", "kwargs"),
    [
        ("x86-1.3", "ppc64le-1.3,x86-1.6", {}),
        ("ppc64le-1.3", "x86-2.13", {}),
        ("x86-1.6", "x86-1.3", LEGACY),
        ("x86-2.13", "x86>=1.6", {}),
        ("x86-2.9", "aarch64-2.4", {}),
        (None, "x86-2.16", {}),
        ("x86-1.5", "x86-2.16", {"_use_new_zipfile_serialization": True}),
        ("s390x-1.13", "x86-1.13", LEGACY),
        ("s390x-1.13", "s390x-1.13", {}),
    ],
)
def test_the_line_suits_the_writer(writer, targets, kwargs):
    assert library.recommend(targets, writer=writer, evidence=()).save_kwargs == kwargs


def test_how_to_load_depends_on_the_target():
    found = answer("--targets", "x86-1.6+trusted,x86-2.13+trusted,x86-2.13", "--from", "x86-1.6")
    calls = [entry["load"] for entry in found["targets"].values()]
    assert calls == ["torch.load(path)", "torch.load(path, weights_only=False)", "torch.load(path)"]
    (loss,) = [loss for loss in found["will_not_travel"] if loss["payload"] == "namespace"]
    assert (loss["targets"], loss["needs_trust"]) == (["x86-2.13"], True)


def test_no_setting_works_for_both_byte_orders():
    assert answer("--targets", "x86-1.13,s390x-1.13", expect=1)["save_kwargs"] is None
    text = xcompat("recommend", "--targets", "x86-1.13,s390x-1.13", expect=1).stdout
    assert "No one file loads on all" in text
    assert "WRONG VALUES" in text


@pytest.mark.parametrize(
    "arguments", [("--targets", "x86-9.0"), ("--targets", "x86-1.6", "--from", "x86-9.0")]
)
def test_nothing_is_recommended_without_a_basis(arguments):
    assert answer(*arguments, expect=3)["save_kwargs"] is None


def test_one_unknown_target_is_not_ignored():
    found = answer("--targets", "x86-1.3,x86-9.0", expect=3)
    assert (found["targets"]["x86-9.0"]["basis"], found["targets"]["x86-9.0"]["load"]) == (None, None)


def test_other_evidence_gives_another_answer(tmp_path):
    reads_zip = altered(
        tmp_path / "a", "x86-1.3", lambda row, result: Result(Outcome.OK) if result.outcome.fails else result
    )
    assert answer("--targets", "x86-1.3", "--evidence", reads_zip)["save_kwargs"] == {}
    no_legacy = altered(tmp_path / "b", "x86-1.3", lambda row, result: Result(Outcome.WRONG))
    assert answer("--targets", "x86-1.3", "--evidence", no_legacy, expect=1)["save_kwargs"] is None


def test_a_partial_measurement_names_the_writers_that_it_did_not_read(tmp_path):
    own = altered(
        tmp_path, "x86-1.3", lambda row, result: row.writer == "x86-1.6" and result, name="ppc64le-1.3"
    )
    found = answer("--targets", "ppc64le-1.3", "--evidence", own)
    assert (found["save_kwargs"], found["targets"]["ppc64le-1.3"]["basis"]) == (LEGACY, "measured")
    unread = {writer for writer, _ in found["inferred_pairs"]}
    assert found["writers"].keys() - unread == {"x86-1.6"}


def test_every_failing_cell_is_listed():
    evidence = load_evidence()
    found = library.recommend("x86-1.3", writer="x86-2.13", evidence=evidence)
    results = {
        name: evidence.result(Row("x86-2.13", name, "legacy"), "x86-1.3") for name in evidence.payloads
    }
    listed = {loss.payload.name for loss in found.losses if loss.targets and loss.setting == "legacy"}
    assert listed == {name for name, result in results.items() if result.outcome.fails}


def test_targets_come_from_the_config(tmp_path):
    (tmp_path / "xcompat.toml").write_text('targets = "x86-1.3"')
    assert "=False" in xcompat("recommend", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ((), "no targets were given"),
        (("--targets", "ppc6le-1.3"), "did you mean ppc64le-1.3?"),
        (("--targets", "x86-1.3", "--evidence", "nowhere"), "there is no evidence at nowhere"),
    ],
)
def test_bad_input(tmp_path, arguments, hint):
    done = xcompat("recommend", *arguments, expect=2, cwd=tmp_path)
    assert hint in done.stderr
    assert not done.stdout


def test_a_target_without_python_gets_an_export_from_the_writers_that_it_reads():
    found = answer("--targets", "android-1.4,libtorch-1.6,x86-1.6")
    assert (found["exports"], found["save_kwargs"]) == (True, None)
    assert found["save"].startswith("torch.jit.save(")
    assert "x86-1.4" in found["writers"]
    assert "x86-2.13" not in found["writers"]
    assert found["targets"]["libtorch-1.6"]["load"] == "torch::jit::load(path)"
    text = xcompat("recommend", "--targets", "android-1.4", "--from", "x86-2.13", "--all", expect=1).stdout
    assert "xcompat convert" in text
    assert "maximum supported version" in text
