"""Conversions under the shipped evidence. The integration tests put the same files to real builds."""

import collections
import io
import json
import struct
import zipfile

import pytest

import xcompat
from support import checkpoints as toy
from xcompat.cli import main
from xcompat.errors import UsageError

CUDA = toy.save_zip({"w": toy.tensor(toy.Storage([1, 2], device="cuda:0"))})
NAMESPACE = b"\x80\x02}X\x04\0\0\0argscargparse\nNamespace\n)\x81}X\x02\0\0\0lrK\x01sbs."
ARGS = toy.zipped({"archive/data.pkl": NAMESPACE, "archive/version": b"3\n"})


def converted(data, targets=(), **options):
    output = io.BytesIO()
    return xcompat.convert(data, output, targets, **options), output.getvalue()


@pytest.mark.parametrize(
    ("data", "targets", "container", "protocol", "codes"),
    [
        (CUDA, "x86-1.3,x86-2.13", "legacy", 2, {"zip-container", "device-tag"}),
        (CUDA, "x86-1.6", "zip", 2, {"device-tag"}),
        (CUDA, "x86-1.3+cuda", "legacy", 2, {"zip-container"}),
        (toy.save_legacy({"w": toy.tensor([1, 2])}, 4), "x86-2.13", "legacy", 2, {"weights-only"}),
        (toy.save_zip({"w": toy.tensor([1, 2])}, 4), "x86-1.3", "legacy", 4, {"zip-container"}),
        (toy.save_legacy({"w": toy.tensor([1, 2])}, 0), "x86-1.6", "legacy", 2, {"pickle-protocol"}),
        (toy.save_legacy({"w": toy.tensor([1, 2])}), "s390x-1.13", "zip", 2, {"legacy-container"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_what_a_target_needs_is_changed(data, targets, container, protocol, codes):
    result, output = converted(data, targets)
    assert (result.container, result.protocol, result.ok) == (container, protocol, True)
    assert {change.code for change in result.changes} == codes
    assert toy.values(toy.load(output)["w"]) == [1, 2]
    assert len(output) == result.size
    again, same = converted(output, targets)
    assert (again.copied, same) == (True, output)


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_fine_file_is_copied_unchanged(compression):
    data = toy.save_zip(toy.state_dict(), compression=compression)
    assert converted(data, "x86-1.13,x86-2.13")[1] == data


def test_a_plain_pickle_becomes_a_checkpoint_with_real_storages():
    storage = toy.Made(
        "torch.storage._load_from_bytes", toy.save_legacy(toy.Storage([4, 5], device="cuda:0"))
    )
    made = toy.tensor([0, 0])
    made.args = (storage, *made.args[1:])
    result, output = converted(toy.pickled([made], 4), "x86-2.13")
    assert [change.code for change in result.changes] == ["plain-pickle", "device-tag"]
    assert toy.values(toy.load(output)[0]) == [4, 5]


def test_a_loss_needs_leave_and_is_listed():
    with pytest.raises(xcompat.Refused, match="only with loss") as caught:
        converted(ARGS, "x86-2.13")
    assert "--allow-loss" in caught.value.fix
    assert "+trusted" in caught.value.fix
    result, output = converted(ARGS, "x86-2.13", allow_loss=True)
    assert [change.place for change in result.losses] == ['["args"]']
    assert toy.load(output) == {"args": {"lr": 1}}


def test_a_meaning_that_may_change_needs_leave_too():
    options = {"lr": 0.1, "betas": (0.9, 0.99), "eps": 1e-8, "weight_decay": 0.1, "amsgrad": False}
    options.update(maximize=False, foreach=None, capturable=False, differentiable=False, fused=None)
    group = {**options, "decoupled_weight_decay": True, "params": [0]}
    data = toy.save_zip({"state": {}, "param_groups": [group]})
    with pytest.raises(xcompat.Refused, match="may behave differently") as caught:
        converted(data, "x86-1.13")
    assert "--optimizer AdamW" in caught.value.fix
    assert converted(data, "x86-1.3,x86-1.13", provides="torch.optim.AdamW")[0].ok
    assert converted(data, "x86-1.13", optimizer="adamw")[0].ok
    result, _ = converted(data, "x86-1.13", allow_loss=True)
    assert ([change.code for change in result.losses], result.ok) == (["ignored-option"], False)


def test_a_member_of_the_users_is_kept_in_a_zip_and_is_a_loss_in_a_legacy_file():
    data = toy.save_zip(toy.tensor(toy.Storage([1], device="cuda:0")), records={"notes.txt": b"mine"})
    assert zipfile.ZipFile(io.BytesIO(converted(data, "x86-1.6")[1])).read("archive/notes.txt") == b"mine"
    with pytest.raises(xcompat.Refused, match=r"notes\.txt"):
        converted(data, "x86-1.3")


def test_a_second_checkpoint_in_the_same_file_is_not_dropped_unasked():
    data = toy.save_legacy(toy.tensor(toy.Storage([1], device="cuda:0"))) + toy.save_legacy("second")
    with pytest.raises(xcompat.Refused, match="bytes follow"):
        converted(data, "x86-1.3,x86-1.6")
    assert converted(data, "x86-1.3+cuda")[1] == data


def test_targets_that_no_one_file_serves_are_grouped():
    with pytest.raises(xcompat.Refused) as caught:
        converted(CUDA, "x86-1.3,s390x-1.13,x86-1.6")
    assert caught.value.groups == [["x86-1.3", "x86-1.6"], ["s390x-1.13"]]
    assert "--targets x86-1.3,x86-1.6 and one for --targets s390x-1.13" in caught.value.fix


def test_values_that_look_swapped_need_their_order_stated():
    numbers = [(n * 37 % 101) / 97 - 0.5 for n in range(400)]
    data = toy.save_zip(toy.tensor(numbers), order=">")
    with pytest.raises(xcompat.Refused, match="in doubt"):
        converted(data, "x86-1.3")
    assert toy.values(toy.load(converted(data, "x86-1.3", byteorder="big")[1])) == pytest.approx(numbers)


@pytest.mark.parametrize(
    ("rename", "expected"),
    [
        ("__main__.Net=pkg.models.Net", ["pkg.models.Net", "__main__.Network", "old.sub.Block"]),
        ({"__main__": "pkg", "old": "new.place"}, ["pkg.Net", "pkg.Network", "new.place.sub.Block"]),
        (["__main__=a", "__main__.Net = b.Other"], ["b.Other", "a.Network", "old.sub.Block"]),
    ],
)
def test_rename(rename, expected):
    data = toy.save_zip([toy.Made(path) for path in ("__main__.Net", "__main__.Network", "old.sub.Block")])
    assert [made.path for made in toy.load(converted(data, rename=rename)[1])] == expected


@pytest.mark.parametrize(
    "options",
    [
        {"rename": "Net"},
        {"rename": "a.B=c d"},
        {"rename": ["a=b", "a=c"]},
        {"strip_prefix": ""},
        {"byteorder": "x"},
    ],
)
def test_a_malformed_request_is_a_usage_error(options):
    with pytest.raises(UsageError):
        converted(CUDA, "x86-1.6", **options)


def test_strip_prefix_changes_state_dicts_and_their_metadata_only():
    state = collections.OrderedDict((key, toy.tensor([1])) for key in ("module.b.w", "step", "module.a"))
    state._metadata = collections.OrderedDict([("", "wrapper"), ("module", "net"), ("module.b", "layer")])
    data = toy.save_zip({"state": state, "config": {"module.name": "x"}})
    result, output = converted(data, strip_prefix=["module.", "_orig_mod."])
    loaded = toy.load(output)
    assert list(loaded["state"]) == ["b.w", "step", "a"]
    assert loaded["state"]._metadata == {"": "net", "b": "layer"}
    assert loaded["config"] == {"module.name": "x"}
    assert "_orig_mod." in result.notes[0]


def test_strip_prefix_never_merges_two_keys():
    with pytest.raises(xcompat.Refused, match="both"):
        converted(toy.save_zip({"module.w": toy.tensor([1]), "w": toy.tensor([2])}), strip_prefix="module.")


@pytest.mark.parametrize("saver", [toy.save_zip, toy.save_legacy])
def test_salvage_keeps_exactly_the_tensors_before_any_cut(saver):
    state = toy.state_dict(3, 6)
    data = saver(state)
    ends = [
        data.index(made.args[0].pack()) + 24 + (16 if saver is toy.save_zip else 0) for made in state.values()
    ]
    for end in range(1, len(data), 5):
        whole = [key for key, last in zip(state, ends) if last <= end]
        if not whole:
            with pytest.raises(xcompat.NotACheckpoint, match=r"fresh copy|again"):
                converted(data[:end], salvage=True)
            continue
        result, output = converted(data[:end], salvage=True)
        assert {key: toy.values(made) for key, made in toy.load(output).items()} == {
            key: toy.values(state[key]) for key in whole
        }
        assert result.lost == tuple(f'["{key}"]' for key in state if key not in whole)


@pytest.mark.parametrize("how", ["flipped", "shortened"])
def test_salvage_names_each_use_of_a_damaged_tensor(how):
    bad = toy.Made("torch._utils._rebuild_parameter", toy.tensor([7.0] * 8), True, collections.OrderedDict())
    data = toy.save_zip({"a": bad, "list": [bad, 1], "good": toy.tensor([1, 2])})
    position = data.index(struct.pack("<f", 7))
    data = toy.flipped(data, position) if how == "flipped" else data[:position] + data[position + 1 :]
    result, output = converted(data, "x86-1.3", salvage=True)
    loaded = toy.load(output)
    assert result.lost == ('["a"]', '["list"][0]')
    assert (list(loaded), loaded["list"], toy.values(loaded["good"])) == (["list", "good"], [None, 1], [1, 2])


def test_salvage_trusts_nothing_after_a_legacy_file_lost_bytes():
    state = toy.state_dict(3, 6)
    data = toy.save_legacy(state)
    position = data.index(state["layer1.weight"].args[0].pack())
    result, output = converted(data[:position] + data[position + 2 :], salvage=True)
    assert list(toy.load(output)) == ["layer0.weight"]
    assert "could not be verified" in result.notes[0]


@pytest.mark.parametrize(
    ("data", "arguments", "code", "outcome", "written"),
    [
        (CUDA, ["--targets", "x86-1.3"], 0, "converted", True),
        (CUDA, ["--targets", "x86-1.3", "--dry-run"], 0, "converted", False),
        (CUDA, ["--targets", "x86-9.9"], 3, "copied", True),
        (toy.save_zip(toy.Made("mine.Net")), ["--targets", "x86-1.3"], 3, "converted", True),
        (ARGS, ["--targets", "x86-2.13"], 1, "refused", False),
        (CUDA[:-30], ["--targets", "x86-1.3"], 1, "unreadable", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_command(tmp_path, capsys, data, arguments, code, outcome, written):
    (tmp_path / "in").write_bytes(data)
    words = ["convert", str(tmp_path / "in"), str(tmp_path / "out"), *arguments]
    assert main([*words, "--json"]) == code
    document = json.loads(capsys.readouterr().out)
    assert (document["outcome"], document["written"], (tmp_path / "out").exists()) == (
        outcome,
        written,
        written,
    )
    assert main(words) == code
    shown = capsys.readouterr()
    assert str(tmp_path / "in") in (shown.err if code == 1 else shown.out)


def test_progress_is_drawn_on_a_terminal_and_wiped(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("xcompat.cli.meter._QUIET_SECONDS", 0)
    (tmp_path / "in").write_bytes(CUDA)
    words = ["convert", str(tmp_path / "in"), str(tmp_path / "out"), "--targets", "x86-1.3"]
    main(words)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    main(words)
    drawn = capsys.readouterr().err
    assert "(100%)" in drawn
    assert drawn.endswith(" \r")
