import pytest

from support.matrices import matrix, only
from xcompat import explain
from xcompat._explain.explain import explain_message
from xcompat.evidence import model_folders
from xcompat.evidence.schema import Outcome, Result

NO_CELLS = matrix([])
PACKAGES = "/opt/env/lib/python3.11/site-packages"
TORCH_LOAD = [("train.py", "<module>"), (f"{PACKAGES}/torch/serialization.py", "load")]
UNPACK = "ValueError: too many values to unpack (expected 2)"


def traceback(frames, error):
    calls = "".join(f'  File "{path}", line 7, in {function}\n    a = b\n' for path, function in frames)
    return f"Traceback (most recent call last):\n{calls}{error}\n"


def only_explanation(text):
    (found,) = explain(text, evidence=NO_CELLS).known
    return found


@pytest.mark.parametrize(
    "text",
    [
        traceback([*TORCH_LOAD, (f"{PACKAGES}/e3nn/util/codegen/_mixin.py", "__setstate__")], UNPACK),
        traceback([*TORCH_LOAD, (r"C:\env\Lib\site-packages\e3nn\_mixin.py", "__setstate__")], UNPACK),
        f"File {PACKAGES}/e3nn/_mixin.py:115, in CodeGenMixin.__setstate__(self)\n--> 115 a\n\n{UNPACK}",
    ],
    ids=["linux", "windows", "notebook"],
)
def test_an_error_in_another_library_is_not_blamed_on_torch(text):
    found = only_explanation(text)
    assert (found.code, "another version of e3nn" in found.cause) == ("library-error", True)
    assert "--weights" in found.fix
    assert "--targets" not in found.fix


def test_the_same_error_in_torch_is_torchs():
    frames = [*TORCH_LOAD, (f"{PACKAGES}/torch/_utils.py", "_rebuild_sparse_tensor")]
    assert only_explanation(traceback(frames, UNPACK)).code == "changed-arguments"


def test_an_ordinary_bug_is_not_explained():
    index_error = "IndexError: list index out of range"
    evidence = matrix(
        ["x86-1.6"], only({("x86-1.6", "module", "zip", "x86-1.6"): Result(Outcome.UNUSABLE, index_error)})
    )
    for error in (UNPACK, index_error):
        for path in ("train.py", f"{PACKAGES}/pandas/frame.py"):
            assert explain(traceback([(path, "main")], error), evidence=evidence) == ([], [error])


def test_each_error_of_a_log_has_its_own_traceback():
    log = traceback([(f"{PACKAGES}/e3nn/a.py", "__setstate__")], "KeyError: 'a'") + f"{UNPACK}\n"
    assert [item.code for item in explain(log, evidence=NO_CELLS).known] == [
        "library-error",
        "changed-arguments",
    ]


def test_convert_is_not_advised_for_a_pickle_that_torch_did_not_read():
    error = "ModuleNotFoundError: No module named 'numpy._core.numeric'"
    found = only_explanation(
        traceback([(f"{PACKAGES}/stable_baselines3/save_util.py", "json_to_data")], error)
    )
    assert "numpy 2" in found.cause
    assert "xcompat convert" not in found.fix
    assert "xcompat convert" in only_explanation(traceback(TORCH_LOAD, error)).fix


@pytest.mark.parametrize(
    ("byte", "code", "meaning"),
    [
        (149, "weights-only", "FRAME, which needs pickle_protocol=4"),
        (71, "weights-only", "BINFLOAT, or the character 'G'"),
        (118, "lfs-pointer", "the character 'v', which is no pickle opcode"),
        (10, "unrecognized", r"the character '\n'"),
        (200, "unrecognized", "0xc8, which is no pickle opcode"),
    ],
)
def test_the_byte_of_an_unsupported_operand(byte, code, meaning):
    found = only_explanation(f"Weights only load failed. WeightsUnpickler error: Unsupported operand {byte}")
    assert found.code == code
    assert meaning in found.cause


@pytest.mark.parametrize(
    ("message", "code", "words"),
    [
        ("TypeError: an integer is required (got type bytes)", "dill-bytecode", "cloudpickle"),
        (
            "TypeError: LoraConfig.__init__() got an unexpected keyword argument 'use_dora'",
            "library-error",
            "peft",
        ),
        ("KeyError: '0.weight'", "state-keys", "_metadata"),
        (
            "ValueError: version 1 of Int8WeightOnlyConfig has been removed, please",
            "library-error",
            "torchao",
        ),
        (
            "Cannot import 'Pipeline' from fastcore.transform. This module moved to fasttransform.",
            "unknown-global",
            "2.8",
        ),
        (
            "Tokenizer class TokenizersBackend does not exist or is not currently imported.",
            "library-error",
            "upgrade",
        ),
        (
            "Exception: data did not match any variant of untagged enum ModelWrapper at line 9",
            "library-error",
            "merges",
        ),
        (
            "specifies to tie shared.weight to lm_head.weight, but both are present in the",
            "tied-tensors",
            "resize",
        ),
        ("No module named 'sentence_transformers.base'", "library-error", "modules.json"),
    ],
)
def test_the_errors_of_other_libraries(message, code, words):
    found = only_explanation(message)
    assert found.code == code
    assert words in found.cause + found.fix


def test_every_error_in_the_matrix_of_model_folders_is_explained():
    cells = model_folders.shipped_folder_matrix().cells
    raised = [cell for cell in cells if cell.outcome is model_folders.Outcome.RAISES]
    for message in {cell.message for cell in raised}:
        assert explain(message, evidence=NO_CELLS).known, message
    # An architecture that the reader lacks gives a bare KeyError. Nearly all the rest have their own cause.
    others = [cell.message for cell in raised if cell.has_architecture]
    general = {message for message in set(others) if explain_message(message) is None}
    assert sum(message in general for message in others) < len(others) / 20


def test_an_architecture_that_the_matrix_has_not_seen():
    frames = [(f"{PACKAGES}/transformers/models/auto/configuration_auto.py", "__getitem__")]
    assert "older than the architecture" in only_explanation(traceback(frames, "KeyError: 'novel'")).cause
