import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xcompat
from support.checkpoints import zip_file
from support.matrices import matrix, only
from xcompat._explain.explain import explain, explain_message
from xcompat._explain.known_errors import KNOWN_ERRORS
from xcompat._explain.observed_errors import find_observed_errors
from xcompat.cli import main
from xcompat.evidence import load_evidence
from xcompat.evidence.schema import Outcome, Result

NO_CELLS = matrix([])
LOG = """\
epoch 3: loss 0.21
Traceback (most recent call last):
  File "tarfile.py", line 187, in nti
ValueError: invalid literal for int() with base 8: 'ils\\n_reb'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "serialization.py", line 597, in _load
    raise RuntimeError("{} is a zip archive (did you mean to use torch.jit.load()?)".format(f.name))
RuntimeError: model.pt is a zip archive (did you mean to use torch.jit.load()?)
[rank1]: _pickle.UnpicklingError: Weights only load failed. It can be loaded, \x1b[1mdo those\x1b[0m.
[rank1]: \tWeightsUnpickler error: Unsupported global: GLOBAL argparse.Namespace was not an allowed global
[rank2]: RuntimeError: other.pt is a zip archive (did you mean to use torch.jit.load()?)
ZeroDivisionError: division by zero
"""


@pytest.mark.parametrize(
    ("message", "code", "fix"),
    [
        ("Is a ZIP\n  archive", "zip-container", "xcompat convert"),
        (
            "version 3, but the maximum supported version for reading is 1",
            "container-version",
            "xcompat convert",
        ),
        ("failed finding central directory", "truncated", "download it again"),
        ("invalid load key, 'v'", "lfs-pointer", "git lfs pull"),
        ("invalid load key, \u2018v\u2019.", "lfs-pointer", "git lfs pull"),
        ("invalid load key, '<'.", "web-page", "raw file"),
        ("invalid load key, '\\x1f'.", "wrapped", "gunzip"),
        ("invalid load key, '='.", "unrecognized", "xcompat check"),
        ("file not found: archive/data.pkl", "truncated", "save again"),
        # weights_only=False is torch's advice for these, and would not help.
        (
            "Weights only load failed. WeightsUnpickler error: Unsupported operand 118",
            "lfs-pointer",
            "git lfs",
        ),
        ("Weights only load failed. WeightsUnpickler error: Unsupported operand 60", "web-page", "raw file"),
        ("Weights only load failed. Unsupported operand 149", "weights-only", "xcompat convert"),
        ("Attempting to deserialize object on a CUDA device but torch.cuda", "device-tag", "map_location"),
        ("Can't get attribute 'Net' on <module '__main__' from 'a.py'>", "main-class", "define Net"),
        ("No module named 'numpy._core'", "missing-global", "xcompat convert"),
        ("No module named 'models'", "unknown-global", "sys.path"),
        ("'GELU' object has no attribute 'approximate'", "missing-attribute", "xcompat convert"),
        ("Lite Interpreter verson number does not match", "script-bytecode", "--lower-bytecode"),
        ("Following ops cannot be found: [aten::mish]. Please check", "script-operator", "link a build"),
        ("Can't find definition for the type: __torch__.Scores ()", "script-bytecode", "plain tuple"),
        ("Unknown builtin op: torchvision::roi_align.", "custom-operator", "--no-as-needed"),
        ('Unexpected key(s) in state_dict: "module.fc.weight"', "key-prefix", "strip"),
    ],
)
def test_known_errors(message, code, fix):
    (found,) = explain(message, evidence=NO_CELLS).known
    assert found.code == code
    assert fix in found.fix


@pytest.mark.parametrize(
    "message",
    [
        "CUDA out of memory",
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "KeyError: 'lr'",
        "ok",
    ],
)
def test_it_admits_what_it_does_not_know(message, capsys):
    assert main(["explain", message]) == 3
    assert "does not know" in capsys.readouterr().out


def test_a_log_gives_each_error_once():
    known, unknown = explain(LOG, evidence=NO_CELLS)
    assert [item.code for item in known] == ["zip-container", "weights-only"]
    assert "argparse.Namespace" in known[1].cause
    assert unknown == ["ZeroDivisionError: division by zero"]


def test_every_error_in_the_evidence_is_explained():
    evidence = load_evidence()
    cells = [result for reader in evidence.readers for result in evidence.column(reader).values()]
    failing = [result.message for result in cells if result.outcome.fails]
    general = {message for message in set(failing) if explain_message(message) is None}
    assert find_observed_errors(general, evidence).keys() == general
    # Pointing at the matrix is the last resort: nearly all must have a cause of their own.
    assert sum(message in general for message in failing) < len(failing) / 20


def test_a_message_without_a_cause_is_looked_up_in_the_cells():
    message = "IndexError: list index out of range"
    evidence = matrix(
        ["x86-1.6"], only({("x86-1.6", "module", "zip", "x86-1.6"): Result(Outcome.UNUSABLE, message)})
    )
    (found,) = explain(f"step 1\n[rank0]: {message}\n", evidence=evidence).known
    assert "payload module" in found.cause
    assert explain(message, evidence=NO_CELLS) == ([], [message])


@pytest.mark.parametrize("known_error", KNOWN_ERRORS, ids=lambda known_error: known_error.code)
def test_a_known_error_is_well_formed(known_error):
    groups = ["x"] * re.compile(known_error.pattern).groups
    assert not re.search(r"\{\w*\}", known_error.cause.format(*groups) + known_error.fix.format(*groups))
    assert not re.search(r"(?<!\\)[*+]|,\}", known_error.pattern), "an unbounded repeat is slow on a long log"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.one_of(st.text(), st.sampled_from(LOG.splitlines()))).map("\n".join))
def test_noise_does_not_hide_an_error(noise):
    log = f"{noise}\nUnpicklingError: invalid load key, 'v'.\n"
    assert "lfs-pointer" in [item.code for item in explain(log, evidence=NO_CELLS).known]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_command_reads_a_file_or_stdin(encoding, capsys, monkeypatch):
    Path("train.log").write_text(LOG, encoding=encoding)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(LOG.encode(encoding))))
    for words in (["train.log"], []):
        assert main(["explain", *words, "--json"]) == 0
        assert len(json.loads(capsys.readouterr().out)["explanations"]) == 2


@pytest.mark.parametrize(
    ("data", "said"),
    [(b" \n", "no text"), (zip_file(), "xcompat check"), (None, "tail -n")],
    ids=["blank", "checkpoint", "long"],
)
def test_wrong_use(data, said, capsys):
    Path("input").write_bytes(data or b"x" * (9 << 20))
    assert main(["explain", "input"]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("_XLAC.cpython-312-x86_64-linux-gnu.so: undefined symbol: _ZN5torch8autograd10del", "xla-mismatch"),
        ("ModuleNotFoundError: No module named '_XLAC'", "wrong-wheel"),
        ("ImportError: libpython3.12.so.1.0: cannot open shared object file", "shared-library"),
        ("OSError: libmkl_intel_lp64.so.1: cannot open shared object file", "shared-library"),
    ],
)
def test_errors_of_an_installation_that_does_not_fit(message, code):
    assert explain_message(message).code == code


@pytest.mark.parametrize("text", [LOG, "nonsense"])
def test_the_function_gives_the_json_of_the_command(text, capsys):
    main(["explain", text, "--json"])
    assert json.loads(capsys.readouterr().out) == {"schema": 1, **xcompat.explain(text).to_json()}


def test_the_function_never_reads_its_text_as_a_path():
    Path("train.log").write_text(LOG)
    assert xcompat.explain("train.log", evidence=NO_CELLS) == ([], [])


@pytest.mark.parametrize("text", ["", " \n", b"EOFError", EOFError(), None])
def test_the_function_needs_some_text(text):
    with pytest.raises(xcompat.UsageError):
        xcompat.explain(text)


def test_the_function_takes_its_evidence_from_the_config():
    Path("other.toml").write_text('evidence = ["absent"]\n')
    with pytest.raises(xcompat.EvidenceError):
        xcompat.explain("nonsense", config="other.toml")


@pytest.mark.parametrize(
    ("fragment", "code", "fix"),
    [
        ("ValueError: node array from the pickle has an incompatible dtype", "compiled-class", "version"),
        ("If capturable=False, state_steps should not be CUDA tensors.", "state-form", "1.12.1"),
        ("Could not run 'aten::empty' with arguments from the 'XLATensorId' backend", "device-tag", "cpu"),
        ("Missing key in checkpoint state_dict: optim.state.0.step.", "state-dict-mismatch", "partial"),
        ("TypeError: RNG state must be a torch.ByteTensor", "rng-state", ".cpu()"),
        ("module 'mine.utilities.enums' has no attribute 'Mode'", "unknown-global", "--rename"),
        ("No module named 'mine.core.indexes'", "unknown-global", "--rename"),
        ("'ascii' codec can't decode byte 0xc3", "python2-string", "latin1"),
        ("The model version must be between 3 and 5", "script-bytecode", "--lower-bytecode"),
        ("GLOBAL pathlib.PosixPath was not an allowed global", "weights-only", "add_safe_globals"),
        ("cannot instantiate 'PosixPath' on your system", "path-class", "windows-"),
        ("Expected all tensors to be on the same device", "script-device", "trace"),
    ],
)
def test_a_fragment_as_people_paste_it(fragment, code, fix):
    (found,) = explain(fragment, evidence=NO_CELLS).known
    assert found.code == code
    assert fix in found.fix
