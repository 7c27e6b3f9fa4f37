"""Files that a library opens, judged by the release that the target's environment has."""

import json
import struct

import pytest

from support.checkpoints import Made, Name, Storage, put, save_legacy, save_zip, tensor, zipped
from support.judging import EVIDENCE
from xcompat.formats.folders.release import Release
from xcompat.formats.loaders import Loader
from xcompat.formats.reader import open_checkpoint
from xcompat.libraries.installation import Installation
from xcompat.rules.registry import judge
from xcompat.targets.names import parse_target

WEIGHTS = save_zip({"weight": tensor([1.0])})
OBJECT = save_zip({"arguments": Made("argparse.Namespace", state={"rate": 1})})


def numpy_state(core="core"):
    dtype = Made("numpy.dtype", "u4", False, True, state=(3, "<", None, None, None, -1, -1, 0))
    state = (1, (1,), dtype, False, b"\1\0\0\0")
    array = Made(f"numpy.{core}.multiarray._reconstruct", Name("numpy.ndarray"), (0,), b"b", state=state)
    return save_zip({"numpy": array})


def safetensors(dtype="U8", **metadata):
    header = {"weight": {"dtype": dtype, "shape": [8], "data_offsets": [0, 8]}}
    text = json.dumps({"__metadata__": metadata, **header} if metadata else header).encode().ljust(160)
    return struct.pack("<Q", len(text)) + text + bytes(8)


def judged(data, name, versions=None, loader=Loader.PLAIN):
    """With `versions`, the target is an environment that has those packages and no others."""
    target = parse_target(name)
    if versions is not None:
        target = target._replace(installation=Installation({}, versions, {key: key for key in versions}))
    with open_checkpoint(data, other_loaders=True) as checkpoint:
        return judge(checkpoint, [target], EVIDENCE, loader=loader)[target]


def line(*arguments):
    """The answer, with its obstacles or its conditions."""
    found = judged(*arguments)
    conditions = [f"if {item.text}" for item in found.assumptions if item.is_condition]
    details = dict.fromkeys(reason.code for reason in found.obstacles) or conditions
    return " ".join([found.answer, *details])


@pytest.mark.parametrize(
    ("dtype", "target", "versions", "expected"),
    [
        ("U8", "x86-2.13", None, "ok"),
        ("F8_E4M3", "x86-2.13", None, "ok if it has safetensors 0.4.2 or later"),
        ("U8", "x86-2.13", {}, "fails safetensors"),
        ("U8", "x86-2.13", {"safetensors": "0.4.1"}, "ok"),
        ("U8", "x86-2.13", {"safetensors": "0.2.8"}, "unknown unmeasured"),
        ("F8_E4M3", "x86-2.13", {"safetensors": "0.4.1"}, "fails missing-dtype"),
        ("F8_E4M3", "x86-2.13", {"safetensors": "0.4.2"}, "ok"),
        ("F8_E4M3", "x86-1.13", {"safetensors": "0.4.2"}, "fails missing-dtype"),
        ("U8", "x86-2.13", {"safetensors": "0.7.0"}, "fails safetensors"),
        ("U8", "x86-2.13", {"safetensors": "0.6.1", "packaging": "25.0"}, "ok"),
        ("U8", "x86-2.2", {"safetensors": "0.6.1", "packaging": "25.0"}, "fails safetensors"),
    ],
)
def test_safetensors_is_judged_by_the_release_that_is_there(dtype, target, versions, expected):
    assert line(safetensors(dtype), target, versions) == expected


@pytest.mark.parametrize(
    ("metadata", "release", "expected"),
    [
        ({"format": "pt"}, "4.30.2", "ok"),
        ({}, "4.47.1", "fails safetensors"),
        ({}, "4.48.0", "ok"),
        ({"author": "me"}, "4.57.6", "fails safetensors"),
        ({"author": "me"}, "5.0.0rc1", "ok"),
    ],
)
def test_older_transformers_need_the_format_in_the_metadata(metadata, release, expected):
    versions = {"safetensors": "0.8.0", "transformers": release}
    assert line(safetensors(**metadata), "x86-2.13", versions, Loader.TRANSFORMERS) == expected


@pytest.mark.parametrize(
    ("loader", "data", "target", "release", "expected"),
    [
        (Loader.TRANSFORMERS, WEIGHTS, "x86-2.4", None, "ok if it has a release before transformers 4.52"),
        (Loader.TRANSFORMERS, WEIGHTS, "x86-2.13", None, "ok"),
        (Loader.TRANSFORMERS, WEIGHTS, "x86-2.4", "4.51.3", "ok"),
        (Loader.TRANSFORMERS, save_legacy({"weight": tensor([1.0])}), "x86-2.4", "4.44.2", "ok"),
        (Loader.TRANSFORMERS, WEIGHTS, "x86-2.4", "4.57.6", "fails library-error"),
        (Loader.TRANSFORMERS, WEIGHTS, "x86-2.4+trusted", "4.57.6", "ok"),
        (Loader.TRANSFORMERS, WEIGHTS, "x86-2.6", "4.57.6", "ok"),
        (Loader.TRANSFORMERS, OBJECT, "x86-2.4", "4.36.2", "ok"),
        (Loader.TRANSFORMERS, OBJECT, "x86-2.4", "4.37.0", "fails weights-only"),
        (Loader.TRAINER_STATE, OBJECT, "x86-2.4", "4.50.3", "ok"),
        (Loader.TRAINER_STATE, OBJECT, "x86-2.13+trusted", "4.51.0", "fails weights-only"),
        (Loader.TRAINER_STATE, WEIGHTS, "x86-2.4+trusted", "4.52.1", "fails library-error"),
        (Loader.TRAINER_RNG, numpy_state(), "x86-2.6+numpy1.26", "4.44.2", "fails library-error"),
        (Loader.TRAINER_RNG, numpy_state(), "x86-2.6+numpy1.26+trusted", "4.44.2", "ok"),
        (Loader.TRAINER_RNG, numpy_state(), "x86-2.6+numpy1.26", "4.47.0", "ok"),
        (
            Loader.TRAINER_RNG,
            numpy_state(),
            "x86-2.6+numpy1.26",
            None,
            "ok if it has transformers 4.47 or later",
        ),
        (
            Loader.TRAINER_RNG,
            numpy_state(),
            "x86-2.4+numpy1.26",
            "4.51.3",
            "fails weights-only library-error",
        ),
        (Loader.TRAINER_RNG, numpy_state(), "x86-2.4+numpy1.26", "4.57.6", "ok"),
        (Loader.TRAINER_RNG, numpy_state(), "x86-2.4+numpy1.26", "5.1.0", "fails weights-only library-error"),
        (Loader.ACCELERATE_RNG, numpy_state(), "x86-2.6+numpy1.26", "1.0.1", "fails library-error"),
        (Loader.ACCELERATE_RNG, numpy_state(), "x86-2.6+numpy1.26", "1.1.0", "ok"),
        (Loader.ACCELERATE_RNG, numpy_state(), "x86-2.4+numpy1.26", "1.1.0", "ok"),
        (Loader.ACCELERATE_RNG, numpy_state("_core"), "x86-2.13", "1.1.0", "ok if it has numpy 2.x"),
        (Loader.ACCELERATE, OBJECT, "x86-2.3", "1.1.0", "ok"),
        (Loader.ACCELERATE, OBJECT, "x86-2.4", "1.1.0", "fails weights-only"),
        (Loader.ACCELERATE_CUSTOM, OBJECT, "x86-2.13", "1.0.1", "fails weights-only"),
        (Loader.ACCELERATE_CUSTOM, OBJECT, "x86-2.13", "1.1.0", "ok"),
        (Loader.ACCELERATE_CUSTOM, OBJECT, "x86-2.13", None, "ok if it has accelerate 1.1 or later"),
    ],
    ids=lambda value: "file" if isinstance(value, bytes) else None,
)
def test_a_pickle_is_judged_as_that_release_opens_it(loader, data, target, release, expected):
    versions = release and {loader.library: release, "numpy": "1.26.4"}
    assert line(data, target, versions, loader) == expected


def test_without_the_library_a_file_is_judged_as_torch_opens_it():
    (note,) = judged(WEIGHTS, "x86-2.4", {}, Loader.TRANSFORMERS).reasons
    assert (note.severity, note.code) == ("note", "missing-library")
    assert line(numpy_state(), "x86-2.6+numpy1.26", {"numpy": "1.26.4"}, Loader.TRAINER_RNG).startswith(
        "fails"
    )


def test_a_file_that_nothing_reads_back_stops_no_target():
    arguments = save_zip(Made("transformers.training_args.TrainingArguments", state={}))
    assert line(arguments, "x86-2.13", None, Loader.TRAINER_ARGUMENTS) == "ok"
    (note,) = judged(arguments, "x86-1.3", None, Loader.TRAINER_ARGUMENTS).reasons
    assert (note.severity, note.code) == ("note", "zip-container")
    harmful = save_zip(Made("os.system", "true"))
    assert line(harmful, "x86-2.13", None, Loader.TRAINER_ARGUMENTS) == "unknown runs-code"


# Python 3.7 cannot write this protocol, but an empty dict needs only its number.
PROTOCOL_5 = zipped({"archive/data.pkl": b"\x80\x05}.", "archive/version": b"3\n"})


@pytest.mark.parametrize(
    ("data", "target", "versions", "expected"),
    [
        (numpy_state(), "x86-2.13+trusted", None, "ok"),
        (numpy_state("_core"), "x86-2.13+trusted", None, "ok if it has numpy 1.26 or later"),
        (numpy_state("_core"), "x86-2.13+numpy2.4+trusted", None, "ok"),
        (numpy_state(), "x86-2.13+trusted", {}, "fails missing-global"),
        (PROTOCOL_5, "x86-2.13+trusted", None, "ok"),
        (PROTOCOL_5, "x86-1.13", None, "ok if it has Python 3.8 or later"),
    ],
    ids=lambda value: "file" if isinstance(value, bytes) else None,
)
def test_a_python_or_numpy_that_the_target_may_well_lack_is_a_condition(data, target, versions, expected):
    assert line(data, target, versions) == expected


@pytest.mark.parametrize(
    ("code", "kind", "values", "expected"),
    [
        ("<", "Short", range(1, 20), "ok"),
        (">", "Short", range(1, 20), "unknown swapped-values"),
        (
            ">",
            "Short",
            range(1000, 9000, 321),
            "ok if a little-endian machine wrote it (--byteorder states it)",
        ),
    ],
)
def test_an_unrecorded_byte_order_is_a_condition_where_the_values_do_not_show_it(
    code, kind, values, expected
):
    assert line(save_zip(tensor(Storage(values, kind)), order=code), "x86-1.13") == expected


@pytest.mark.parametrize(
    ("beside", "name", "expected"),
    [
        ({"trainer_state.json": b"{}"}, "rng_state_1.pth", Loader.TRAINER_RNG),
        ({"trainer_state.json": b"{}"}, "optimizer.pt", Loader.TRAINER_STATE),
        ({}, "optimizer.pt", Loader.PLAIN),
        ({}, "training_args.bin", Loader.TRAINER_ARGUMENTS),
        ({"config.json": b'{"model_type": "bert"}'}, "pytorch_model.bin", Loader.TRANSFORMERS),
        ({"config.json": b'{"architecture": "resnet18"}'}, "pytorch_model.bin", Loader.PLAIN),
        ({}, "random_states_0.pkl", Loader.ACCELERATE_RNG),
        ({"random_states_0.pkl": WEIGHTS}, "optimizer_1.bin", Loader.ACCELERATE),
        ({"random_states_0.pkl": WEIGHTS}, "custom_checkpoint_0.pkl", Loader.ACCELERATE_CUSTOM),
    ],
)
def test_a_file_and_its_folder_name_the_loader(tmp_path, beside, name, expected):
    put(tmp_path, {**beside, name: WEIGHTS})
    assert Release([str(tmp_path)]).loader_of(str(tmp_path / name)) is expected
