"""`check` on model folders, with stand-ins for the libraries. tests/integration has the real ones."""

import json
import shlex
from pathlib import Path

import pytest

import xcompat
from support.installations import make_environment
from support.model_libraries import NEW, OLD, make_libraries, toy_folder
from support.releases import as_json
from xcompat.cli import main
from xcompat.errors import UsageError
from xcompat.libraries import prepared
from xcompat.model_folders import session
from xcompat.targets.environments import parse_environment

ROPE = {"rope_parameters": {"rope_theta": 500000, "rope_type": "default"}}
CHAT = {"tokenizer_config.json": b"{}", "chat_template.jinja": b"<{role}>{content}"}


def codes(verdict):
    return [(str(reason.code), str(reason.severity)) for reason in verdict.obstacles]


def test_a_folder_that_both_load_alike_is_ok(tmp_path, verdict):
    found = verdict(toy_folder(tmp_path, {"tokenizer_config.json": b"{}"}))
    not_run = "the model computes the same there: it could not be run for a comparison"
    assert (found.verdict, found.conditions) == ("ok", (not_run,))


def test_an_error_fails_with_the_message_of_the_library(tmp_path, verdict):
    (reason,) = verdict(toy_folder(tmp_path, behaviour=["raise if old", "toy"])).reasons
    assert reason.message == f"transformers {OLD} cannot load the model: KeyError: 'toy'"
    assert (reason.severity, reason.fix) == ("fails", f"install transformers {NEW} there")


def test_an_ignored_option_names_the_file_the_key_and_both_values(tmp_path, verdict):
    (reason,) = verdict(toy_folder(tmp_path, **ROPE)).reasons
    assert (reason.code, reason.severity, reason.convertible) == ("ignored-option", "fails", True)
    assert reason.message.startswith("config.json sets rope_parameters to")
    assert reason.message.endswith("it uses rope_theta = 10000, and not 500000")


def test_an_option_at_its_default_does_no_harm(tmp_path, verdict):
    rope = {"rope_theta": 10000, "rope_type": "default"}
    assert verdict(toy_folder(tmp_path, rope_parameters=rope)).verdict == "ok"


@pytest.mark.parametrize(
    ("layers", "weights", "expected"),
    [
        (2, ["layers.0.weight"], [("missing-weights", "fails")]),
        (1, ["layers.0.weight", "layers.1.weight"], [("unused-weights", "fails")]),
        (1, ["layers.0.weight", "layers.0.bias"], [("unused-weights", "fails")]),
        (1, ["layers.0.weight", "other_head.weight"], []),
    ],
)
def test_the_weights_must_fit_the_model_even_for_the_writer(
    tmp_path, verdict, new, layers, weights, expected
):
    assert codes(verdict(toy_folder(tmp_path, weights=weights, layers=layers), new)) == expected


def test_other_ids_fail_in_both_directions(tmp_path, verdict, old, new):
    folder = toy_folder(tmp_path, {"tokenizer_config.json": as_json({"offset": 1})})
    assert codes(verdict(folder, old, new)) == codes(verdict(folder, new, old)) == [("other-tokens", "fails")]


def test_a_template_that_the_target_does_not_find_fails(tmp_path, verdict):
    assert codes(verdict(toy_folder(tmp_path, CHAT))) == [("chat-template", "fails")]


def test_without_a_writer_an_error_fails_and_an_ignored_key_is_unknown(tmp_path, verdict):
    raising = toy_folder(tmp_path / "a", behaviour=["raise", ""])
    assert codes(verdict(raising, writer=None)) == [("library-error", "fails")]
    assert codes(verdict(toy_folder(tmp_path / "b", **ROPE), writer=None)) == [("ignored-option", "unknown")]
    (condition,) = verdict(toy_folder(tmp_path / "c"), writer=None).conditions
    assert "there is no index in a unit test" in condition


def test_a_target_with_the_recorded_version_stands_for_the_writer(tmp_path, old, new):
    entry = xcompat.check(toy_folder(tmp_path, **ROPE), [old, new], fixes=False).files[0]
    assert [str(found.verdict) for found in entry.targets.values()] == ["fails", "ok"]


def test_a_very_old_writer_is_replaced_and_the_verdict_says_so(tmp_path, monkeypatch, verdict, old):
    asked = []

    def install(versions, **options):
        asked.append(versions)
        return parse_environment(old).installation

    monkeypatch.setattr(prepared, "with_versions", install)
    found = verdict(toy_folder(tmp_path, transformers_version="4.6.0.dev0"), writer=None)
    assert asked == [{"transformers": "4.30.2"}]
    assert f"transformers {OLD} sees in it what its writer, 4.6.0, saw" in found.assumptions


def test_an_environment_starts_once_for_all_folders(tmp_path, new):
    target = make_libraries(tmp_path / "env", OLD)
    for name in "abc":
        toy_folder(tmp_path / "models" / name, **ROPE)
    result = xcompat.check(tmp_path / "models", target, writer=new)
    assert [file.verdict for file in result.files if file.kind == "model-folder"] == ["fails"] * 3
    assert (tmp_path / "env/starts").read_text() == "\n"


def test_an_absent_library_gets_one_message(tmp_path, verdict):
    make_environment(tmp_path / "env", {"safetensors.py": ""}, {"safetensors": "0.8.0"}, torch="2.13.0")
    (reason,) = verdict(toy_folder(tmp_path / "model", CHAT), f"env:{tmp_path / 'env'}").reasons
    assert (reason.code, reason.severity, reason.message) == (
        "missing-library",
        "fails",
        "it has no transformers",
    )


@pytest.mark.parametrize(
    ("start", "code", "words"),
    [
        ("import absent_thing", "missing-library", "does not run there: ModuleNotFoundError"),
        ("import os; os._exit(3)", "library-error", "crashed with exit status 3 when it was imported"),
    ],
)
def test_a_library_that_does_not_import_gets_one_message(tmp_path, verdict, start, code, words):
    target = make_libraries(tmp_path / "env", OLD, start)
    (reason,) = verdict(toy_folder(tmp_path / "model", CHAT), target).reasons
    assert (reason.code, words in reason.message) == (code, True)


@pytest.mark.parametrize(
    ("how", "words"),
    [("exit", "crashed with exit status 9 (the last words)"), ("hang", "did not answer within 2 seconds")],
)
def test_a_crash_or_a_hang_costs_one_folder(tmp_path, monkeypatch, new, how, words):
    monkeypatch.setattr(session, "LOAD_SECONDS", 2)
    toy_folder(tmp_path / "a", behaviour=[how, ""])
    toy_folder(tmp_path / "b")
    first, second = (
        file.targets[new] for file in xcompat.check(tmp_path, new).files if file.checksum is None
    )
    assert [reason.message for reason in first.reasons] == [f"transformers {NEW} {words}"]
    assert (first.verdict, second.verdict) == ("unknown", "ok")


def test_a_bare_torch_names_the_library_that_the_ok_rests_on(tmp_path, verdict):
    found = verdict(toy_folder(tmp_path), "x86-2.13", None)
    assert (found.verdict, found.conditions) == ("ok", ("it has transformers 5.27",))
    assert "ok if it has transformers 5.27" in str(xcompat.check(tmp_path, "x86-2.13"))


def test_a_bare_torch_that_the_library_does_not_run_on_is_unknown(tmp_path, verdict):
    (reason,) = verdict(toy_folder(tmp_path), "x86-2.4", None).reasons
    assert reason.severity == "unknown"
    assert "transformers 5.27 wrote it, and does not run on a torch older than 2.6" in reason.message


def test_a_folder_is_no_better_than_its_weights(tmp_path, verdict):
    folder = toy_folder(tmp_path)
    with open(tmp_path / "model.safetensors", "ab") as stream:
        stream.write(b"more")
    assert codes(verdict(folder, "x86-2.13", None)) == codes(verdict(folder)) == [("corrupt", "fails")]


def test_a_config_of_another_program_makes_no_model_folder(tmp_path):
    toy_folder(tmp_path, {"config.json": as_json({"model_type": "mine"})})
    assert [file.kind for file in xcompat.check(tmp_path, "x86-2.13").files] == ["safetensors"]


def test_the_writer_must_be_an_environment(tmp_path):
    with pytest.raises(UsageError, match="the writer must be an environment"):
        xcompat.check(toy_folder(tmp_path), "x86-2.13", writer="x86-2.13")


def test_the_printed_command_works_when_pasted(tmp_path, monkeypatch, capsys, old, new):
    monkeypatch.chdir(tmp_path)
    toy_folder(Path("model"), CHAT, **ROPE)
    assert main(["check", "model", "--targets", old, "--from", new]) == 1
    command = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("fix: xcompat"))
    assert main([word.strip('"') for word in shlex.split(command, posix="\\" not in command)[2:]]) == 0
    assert main(["check", "model-portable", "--targets", old, "--from", new]) == 0


def test_each_of_several_folders_keeps_its_own_values_and_command(tmp_path, old, new):
    for name, theta in (("a", 50.5), ("b", 70.5)):
        toy_folder(tmp_path / name, rope_parameters={"rope_theta": theta, "rope_type": "default"})
    toy_folder(tmp_path / "c", behaviour=["raise", ""])
    result = xcompat.check(tmp_path, old, writer=new)
    assert all(value in str(result) for value in ("50.5", "70.5"))
    assert [len(result.fixes_for(file)) for file in result.files if file.kind == "model-folder"] == [1, 1, 0]


def test_smoke_gets_the_path_of_the_folder(tmp_path, monkeypatch, capsys, new):
    monkeypatch.chdir(tmp_path)
    folder = toy_folder(tmp_path / "model")
    Path("trial.py").write_text(
        f"def run(path):\n    assert path == {folder!r}\ndef fail(path):\n    1 / 0\n"
    )
    assert main(["check", "model", "--targets", new, "--smoke", "trial:absent"]) == 2
    assert main(["check", "model", "--targets", new, "--smoke", "trial:run"]) == 0
    capsys.readouterr()
    assert main(["check", "model", "--targets", new, "--smoke", "trial:fail", "--json"]) == 1
    (reason,) = json.loads(capsys.readouterr().out)["files"][0]["targets"][new]["reasons"]
    assert reason["message"].endswith("ZeroDivisionError: division by zero")


def test_verify_is_no_pass_if_the_model_could_not_be_run(tmp_path, capsys, old, new):
    assert main(["check", toy_folder(tmp_path), "--targets", old, "--from", new, "--verify"]) == 3
    assert "its outputs were not compared" in capsys.readouterr().out
