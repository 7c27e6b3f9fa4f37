"""check, inspect, convert, recommend and explain never disagree about a file."""

import contextlib
import csv
import io
import pickle
import shutil
import zipfile

import pytest

from support.checkpoints import public, save_tar
from support.commands_agree import assert_explain_agrees, assert_inspect_and_convert_agree
from support.real_torch import ask
from xcompat import Refused, XcompatError, check, convert, inspect, recommend
from xcompat.advice import remedies
from xcompat.config import Config
from xcompat.evidence import load_evidence
from xcompat.evidence.schema import Outcome, Row
from xcompat.lab.matrix.run import MatrixRun, Request

WRITER = "x86-2.13"
TARGETS = ["ppc64le-1.3,x86-1.6", "x86-1.13,x86-2.16"]
PAYLOADS = "xcompat_payloads"
SUFFIXES = {"safetensors": ".safetensors", "pt2": ".pt2", "distributed": ""}
# The simplest file of each container. No torch of the matrix writes the last two.
CONTAINERS = {
    "zip": "state_dict",
    "legacy": "state_dict",
    "safetensors": "safetensors_state_dict",
    "torchscript": "traced_linear",
    "lite": "lite_linear",
    "flatbuffer": "lite_linear",
    "pt2": "exported_linear",
    "distributed": "distributed_tensors",
    "tar": "made",
    "pickle": "made",
}
MADE = {("made", "tar"): save_tar(), ("made", "pickle"): pickle.dumps({"step": 1}, 2)}


@pytest.fixture(scope="module")
def saved(measured):
    """The bytes of each file that the writer saved, by payload and setting. A folder comes as a zip."""
    run = MatrixRun(Request(Config(), [WRITER], reads=False, builds_here=False))
    with contextlib.closing(run.store):
        rows = {row: file for row, file in run.files.items() if file.file}
        return {(row.payload, row.setting): file.data for row, file in rows.items()}


@pytest.fixture
def path_of(saved, tmp_path):
    def write(payload, setting):
        path = tmp_path / f"{payload}-{setting}{SUFFIXES.get(setting, '.pt')}"
        data = MADE.get((payload, setting)) or saved[payload, setting]
        if setting == "distributed":
            zipfile.ZipFile(io.BytesIO(data)).extractall(path)
        else:
            path.write_bytes(data)
        return path

    return write


def worst(files, target):
    """The verdict that decides about a file, or about the files of a folder."""
    verdicts = [file.targets[target] for file in files]
    return min(verdicts, key=lambda verdict: ("fails", "unknown", "ok").index(verdict.verdict))


@pytest.mark.parametrize("container", CONTAINERS)
def test_inspect_and_convert_on_every_container(path_of, container):
    path = path_of(CONTAINERS[container], container)
    for targets in (*TARGETS, "x86-2.13"):
        if path.is_file():
            assert_inspect_and_convert_agree(path, targets, provides=PAYLOADS)
        result, readers = check(path, targets, provides=PAYLOADS), inspect(path, provides=PAYLOADS).readers
        for name in readers.keys() & set(targets.split(",")):
            assert readers[name].verdict == worst(result.files, name).verdict, name
    assert "x86-2.13" in readers


def test_an_exported_program_is_only_copied(path_of, tmp_path):
    path = path_of(CONTAINERS["pt2"], "pt2")
    assert convert(path, tmp_path / "copy.pt2", WRITER).copied
    assert (tmp_path / "copy.pt2").read_bytes() == path.read_bytes()
    for name, options, words in (
        ("out.pt", {}, "torch.load does not read"),
        ("out.pt2", {"weights": True}, r"name it out\.pt"),
        ("out.pt2", {"strip_prefix": "a."}, "cannot be changed"),
    ):
        with pytest.raises(XcompatError, match=words):
            convert(path, tmp_path / name, WRITER, **options)


@pytest.mark.parametrize(
    "targets",
    [
        *TARGETS,
        "x86-1.3,x86-2.16",
        "x86-1.4,x86-2.16",
        "x86-2.13,x86-2.16",
        "s390x-1.13,x86-2.13",
        "s390x-1.13,x86-1.13",
    ],
)
def test_recommend_on_every_container_for_python(path_of, tmp_path, targets):
    advice = recommend(targets, writer=WRITER)
    loads = {name: check(path_of(payload, name), targets).ok for name, payload in CONTAINERS.items()}
    assert bool(advice.save_call) == (loads["zip"] or loads["legacy"])
    assert not advice.save_call or loads["legacy" if advice.save_kwargs else "zip"]
    assert advice.safetensors == loads["safetensors"]
    assert bool(advice.pt2_writers) == loads["pt2"]
    # `xcompat.save` and `convert` write the same files.
    for name in ("zip", "legacy", "tar"):
        with contextlib.nullcontext() if advice.xcompat_call else pytest.raises(Refused):
            assert convert(path_of(CONTAINERS[name], name), tmp_path / "out.pt", targets, dry_run=True).ok


@pytest.mark.parametrize(
    "targets",
    ["libtorch-1.4", "libtorch-2.14", "libtorch-2.14,x86-2.16", "android-1.9+lite", "libtorch-2.14+lite"],
)
def test_recommend_on_every_container_for_torchscript(path_of, targets):
    advice = recommend(targets, writer=WRITER)
    container = "lite" if advice.is_lite else "torchscript"
    assert bool(advice.save_call) == check(path_of(CONTAINERS[container], container), targets).ok
    for name in ("zip", "legacy", "tar", "safetensors", "pt2"):
        assert check(path_of(CONTAINERS[name], name), targets).verdict == "fails"


@pytest.mark.parametrize("reader", ["x86-1.3", "x86-1.4", "x86-2.13", "x86-2.16"])
def test_the_fixes_of_check_were_measured_to_work(saved, path_of, reader):
    """A fix is for one reason. It is wrong if the file then fails for a reason that `check` had not given."""
    evidence = load_evidence()

    def reasons(payload, setting):
        (file,) = check(path_of(payload, setting), reader, provides=PAYLOADS).files
        return file.targets[reader].obstacles

    def outcome(payload, setting, name=reader):
        return evidence.result(Row(WRITER, payload, setting), name).outcome

    others = {"zip": ("legacy", remedies.CONTAINER_FLAG), "legacy": ("zip", remedies.AS_ZIP)}
    failing = [file for file in saved if file[1] in others and outcome(*file).fails]
    for payload, setting in failing:
        found, (other, words) = reasons(payload, setting), others[setting]
        fixes = " ".join(reason.fix for reason in found)
        if outcome(payload, other) is Outcome.OK:
            assert words in fixes, (payload, setting)
        elif words in fixes and (payload, other) in saved:
            new = {item.code for item in reasons(payload, other) if item.severity == "fails"}
            assert new <= {reason.code for reason in found}, (payload, setting)
        if outcome(payload, setting, f"{reader}+trusted") is Outcome.OK and payload != "dtensor":
            assert remedies.TRUST in fixes, (payload, setting)
    assert len(failing) > 50


@pytest.mark.parametrize("targets", TARGETS)
def test_inspect_and_convert_on_every_payload(saved, path_of, targets):
    files = {payload: "zip" if (payload, "zip") in saved else setting for payload, setting in saved}
    paths = [path_of(*file) for file in files.items() if file[1] != "distributed"]
    assert sum(assert_inspect_and_convert_agree(path, targets, provides=PAYLOADS) for path in paths) > 40


@pytest.mark.parametrize("targets", TARGETS)
def test_inspect_and_convert_on_other_peoples_files(targets, tmp_path):
    paths = [tmp_path / shutil.copy(path, tmp_path) for path in sorted(public().iterdir())]
    assert sum(assert_inspect_and_convert_agree(path, targets) for path in paths) > 5


@pytest.mark.parametrize("targets", ["x86-1.3,x86-1.6", "x86-1.13,x86-2.13"])
def test_recommend_on_every_payload(measured, saved, path_of, targets):
    advice = recommend(targets, writer=WRITER)
    setting = "zip" if advice.save_kwargs.get("_use_new_zipfile_serialization", True) else "legacy"
    losses = {loss.payload.name: loss.outcome for loss in advice.losses if loss.setting == setting}
    payloads = [payload for payload, own in saved if own == setting]
    for payload in payloads:
        verdict = check(path_of(payload, setting), targets, provides=PAYLOADS).verdict
        # What the writer left out of the file is a loss that `check` cannot see.
        is_in_file = measured.result(Row(WRITER, payload, setting), f"{WRITER}+trusted").outcome is Outcome.OK
        if payload not in losses:
            assert verdict != "fails", payload
        elif is_in_file and losses[payload].fails:
            assert verdict != "ok", payload
    assert 10 < len(losses) < len(payloads)


def test_explain_on_every_payload(measured, saved, path_of):
    compared = 0
    for payload, setting in saved:
        results = {name: measured.result(Row(WRITER, payload, setting), name) for name in measured.readers}
        errors = {name: item.message for name, item in results.items() if item.outcome is Outcome.ERROR}
        if errors:
            names = [name + "+lite" * measured.settings[setting].is_lite for name in errors]
            files = check(path_of(payload, setting), names, provides=PAYLOADS).files
            for name, error in zip(names, errors.values()):
                assert_explain_agrees(error, worst(files, name))
                compared += 1
    assert compared > 500


def test_explain_on_the_containers_that_no_build_writes(path_of, run_python, tmp_path):
    paths = [path_of(*file) for file in MADE]
    code = """
        for name in os.listdir():
            try:
                torch.load(name)
            except Exception as error:
                answer[name] = f"{type(error).__name__}: {error}"
    """
    errors = ask(run_python, WRITER, tmp_path, code)
    for path in paths:
        assert_explain_agrees(errors[path.name], worst(check(path, WRITER).files, WRITER))


def test_explain_on_other_peoples_files():
    with open(public("OUTCOMES.csv"), newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["loads"] == "no" and row["error"] != "crash"]
    for row in rows:
        (file,) = check(public(row["file"]), row["target"]).files
        assert_explain_agrees(row["error"], file.targets[row["target"]])
    assert len(rows) > 100
