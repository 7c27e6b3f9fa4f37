"""Checkpoints that lie in a zip or a tar, through `check`, `inspect`, `convert` and `diff`."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import tarfile
import zipfile

import pytest

import xcompat
from support.checkpoints import (
    Made,
    flipped,
    load,
    put,
    save_legacy,
    save_zip,
    tarred,
    tensor,
    values,
    zipped,
)
from xcompat.formats import limits

TARGET = "x86-2.13"
POLICY = save_zip({"net.weight": tensor([1.0, 2.0])})
AGENT = {
    "data": b'{"gamma": 0.99}',
    "pytorch_variables.pth": save_zip({}),
    "policy.pth": POLICY,
    "policy.optimizer.pth": save_zip({"state": {0: {"moment": tensor([3.0])}}, "param_groups": []}),
    "scaler.pkl": pickle.dumps([1]),
    "notes.zip": zipped({"readme": b"hello"}),
    "__MACOSX/._policy.pth": b"attributes",
}
PACKED = {
    "agent.zip": zipped,
    "deflated.zip": lambda members: zipped(members, zipfile.ZIP_DEFLATED),
    "agent.nemo": lambda members: tarred({f"./{name}": data for name, data in members.items()}),
    "agent.tar.gz": lambda members: gzip.compress(tarred(members)),
    "agent.tar.bz2": lambda members: bz2.compress(tarred(members)),
    "agent.tar.xz": lambda members: lzma.compress(tarred(members)),
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checked(tmp_path, name, data, target=TARGET):
    put(tmp_path, {name: data})
    (file,) = xcompat.check(name, target).files
    return file.targets[target]


def codes(verdict):
    return [str(verdict.verdict), *(reason.code for reason in verdict.reasons)]


@pytest.mark.parametrize("name", PACKED)
def test_the_checkpoints_are_judged_and_the_weights_come_out(tmp_path, name):
    verdict = checked(tmp_path, name, PACKED[name](AGENT))
    assert codes(verdict) == ["ok"]
    assert "judged only 3 checkpoints" in verdict.conditions[0]
    result = xcompat.convert(name, "out.pt", weights=True)
    assert {key: values(item) for key, item in load((tmp_path / "out.pt").read_bytes()).items()} == {
        "net.weight": [1.0, 2.0]
    }
    assert "policy.pth" in " ".join(result.notes)


def test_a_reason_names_its_member_and_promises_no_conversion(tmp_path):
    members = {**AGENT, "run/last.pt": save_zip({"args": Made("argparse.Namespace", state={})})}
    (reason,) = checked(tmp_path, "agent.zip", zipped(members)).reasons
    assert (reason.code, reason.place, reason.convertible) == ("weights-only", 'run/last.pt["args"]', False)
    assert "fix: xcompat convert" not in str(xcompat.check("agent.zip", TARGET))


def test_inspect_agrees_with_check(tmp_path):
    put(tmp_path, {"agent.zip": zipped(AGENT)})
    found = xcompat.inspect("agent.zip")
    assert found.kind == "archive"
    assert 'agent.zip/policy.pth["net.weight"]' in [item.place for item in found.tensors]
    assert (found.readers[TARGET].verdict, found.readers["x86-1.3"].verdict) == ("ok", "fails")


@pytest.mark.parametrize("name", ["model.pt", "model.pth.tar"])
def test_an_archive_whose_name_sends_it_to_torch_load_fails(tmp_path, name):
    assert codes(checked(tmp_path, name, tarred({"model.pt": POLICY}))) == ["fails", "wrapped"]


LEGACY = save_legacy({"weight": tensor([1.0, 2.0])})
STORED = zipped({"model.pt": LEGACY})
MANY = tarred({**{f"{number}.txt": b"x" for number in range(70)}, "model.pt": POLICY})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cut.zip", zipped({"good.pt": POLICY, "model.pt": POLICY[:-30]})),
        ("empty.zip", zipped({"good.pt": POLICY, "model.pt": b""})),
        ("value.zip", zipped({"model.pt": flipped(POLICY, POLICY.index(b"\x80\x3f"))})),
        ("outer.zip", flipped(STORED, STORED.index(LEGACY) + len(LEGACY) - 1)),
        ("cut.tar", MANY[: MANY.index(POLICY) + 100]),
        ("header.tar", MANY[: MANY.index(b"model.pt")]),
        ("cut.tar.gz", gzip.compress(MANY)[:-20]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_in_an_archive_fails(tmp_path, name, data):
    assert codes(checked(tmp_path, name, data))[:2] in (
        ["fails", code] for code in ("corrupt", "truncated", "empty")
    )


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("MAX_ARCHIVE_MEMBERS", "agent.zip"),
        ("MAX_ARCHIVE_MEMBERS", "agent.nemo"),
        ("MAX_ARCHIVED_CHECKPOINTS", "agent.zip"),
    ],
)
def test_past_a_limit_it_is_unknown_and_in_a_folder_skipped(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 2)
    assert codes(checked(tmp_path, name, PACKED[name](AGENT))) == ["unknown", "past-limit"]
    put(tmp_path, {"model.pt": POLICY})
    assert [item.code for item in xcompat.check(".", TARGET).skipped] == ["wrapped"]


@pytest.mark.parametrize("name", ["deflated.zip", "agent.tar.gz"])
def test_an_archive_that_expands_too_far_is_not_unpacked(tmp_path, name):
    data = PACKED[name]({"model.pt": POLICY + bytes(2 * limits.EXPANSION_FLOOR)})
    assert codes(checked(tmp_path, name, data)) == ["unknown", "past-limit"]


def test_an_archive_in_an_archive_is_unknown(tmp_path):
    assert codes(checked(tmp_path, "outer.zip", zipped({"agent.zip": zipped(AGENT)}))) == [
        "unknown",
        "past-limit",
    ]


def test_a_folder_has_its_archives_judged_and_copied(tmp_path):
    put(
        tmp_path,
        {"in/agent.zip": zipped(AGENT), "in/images.zip": zipped({"a.png": b"x"}), "in/model.pt": LEGACY},
    )
    assert sorted(file.kind for file in xcompat.check("in", TARGET).files) == ["archive", "legacy"]
    xcompat.convert("in", "out", "x86-2.16")
    assert (tmp_path / "out/agent.zip").read_bytes() == (tmp_path / "in/agent.zip").read_bytes()


TWO = zipped(
    {"a.pt": POLICY, "run/a.pt.1": save_zip({"model": {"w": tensor([5.0])}, "ema": {"w": tensor([6.0])}})}
)


@pytest.mark.parametrize(
    ("place", "expected"), [("a.pt", [1.0, 2.0]), ("run/a.pt.1.ema", [6.0]), ('run/a.pt.1["model"]', [5.0])]
)
def test_weights_takes_a_member_and_a_place_in_it(tmp_path, place, expected):
    put(tmp_path, {"two.zip": TWO})
    xcompat.convert("two.zip", "out.pt", weights=place)
    assert [values(item) for item in load((tmp_path / "out.pt").read_bytes()).values()] == [expected]


@pytest.mark.parametrize(
    ("output", "options", "words"),
    [
        ("out.pt", {"weights": True}, "from: a.pt, run/a.pt.1"),
        ("out.pt", {"weights": "a.pth"}, "did you mean a.pt"),
        ("out.pt", {"targets": "x86-1.3"}, "does not rewrite it"),
        ("two.zip", {"weights": "a.pt"}, "would replace its input"),
    ],
)
def test_convert_asks_and_never_loses_the_archive(tmp_path, output, options, words):
    put(tmp_path, {"two.zip": TWO})
    with pytest.raises(xcompat.XcompatError, match=words):
        xcompat.convert("two.zip", output, **options)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"two.zip": TWO}


FIRST, SECOND = (f"net/pytorch_model-0000{number}-of-00002.bin" for number in (1, 2))
INDEX = "net/pytorch_model.bin.index.json"
SHARDED = {
    INDEX: json.dumps({"weight_map": {"a": FIRST[4:], "b": SECOND[4:]}}).encode(),
    FIRST: save_zip({"a": tensor([1.0])}),
    SECOND: save_zip({"b": tensor([2.0])}),
}


def weights_of(tmp_path, name, place=True):
    xcompat.convert(name, "out.pt", weights=place)
    return {key: values(item) for key, item in load((tmp_path / "out.pt").read_bytes()).items()}


@pytest.mark.parametrize("name", ["deflated.zip", "agent.nemo"])
def test_shards_are_joined_by_their_index(tmp_path, name):
    assert codes(checked(tmp_path, name, PACKED[name](SHARDED))) == ["ok"]
    assert weights_of(tmp_path, name) == weights_of(tmp_path, name, f"./{INDEX}") == {"a": [1.0], "b": [2.0]}


def test_two_indexes_may_share_a_shard(tmp_path):
    other = json.dumps({"weight_map": {"b": SECOND[4:]}}).encode()
    put(tmp_path, {"model.tar": tarred({**SHARDED, "net/head.bin.index.json": other})})
    assert list(weights_of(tmp_path, "model.tar", INDEX)) == ["a", "b"]


def test_a_damaged_tensor_of_a_shard_is_not_copied(tmp_path):
    shard = SHARDED[FIRST]
    put(tmp_path, {"model.tar": tarred({**SHARDED, FIRST: flipped(shard, shard.index(b"\x80\x3f"))})})
    with pytest.raises(xcompat.NotACheckpoint, match="checksum"):
        weights_of(tmp_path, "model.tar")


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({SECOND: None}, "missing-file"),
        ({SECOND: None, INDEX: None}, "missing-file"),
        ({FIRST: None, INDEX: None}, "missing-file"),
        ({SECOND: SHARDED[FIRST]}, "shard-mismatch"),
        ({INDEX: b"{"}, "corrupt"),
    ],
)
def test_a_part_of_the_shards_does_not_pass_for_the_model(tmp_path, changes, code):
    members = {name: data for name, data in {**SHARDED, **changes}.items() if data}
    assert codes(checked(tmp_path, "model.tar", tarred(members))) == ["fails", code]
    with pytest.raises(xcompat.NotACheckpoint):
        weights_of(tmp_path, "model.tar")


@pytest.mark.parametrize("first", [0, 1])
def test_shards_without_an_index_may_be_numbered_from_zero_or_one(tmp_path, first):
    members = {f"part-0000{first + number}-of-00002.pt": POLICY for number in range(2)}
    assert codes(checked(tmp_path, "model.tar", tarred(members))) == ["ok"]


def with_links(links):
    buffer = io.BytesIO(tarred({"run/9.pt": POLICY}))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        for name, (kind, target) in links.items():
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, target
            archive.addfile(info)
    return buffer.getvalue()


def test_a_link_names_the_member_that_it_leads_to(tmp_path):
    links = {"run/last.pt": (tarfile.LNKTYPE, "run/9.pt"), "run/best.pt": (tarfile.SYMTYPE, "last.pt")}
    put(tmp_path, {"run.tar": with_links(links)})
    assert weights_of(tmp_path, "run.tar", "run/best.pt") == {"net.weight": [1.0, 2.0]}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("distributed.tar", tarred({"step/.metadata": b"", "step/__0_0.distcp": POLICY + POLICY})),
        ("bzip2.zip", zipped({"model.pt": POLICY}, zipfile.ZIP_BZIP2)),
        ("outside.tar", with_links({"best.pt": (tarfile.SYMTYPE, "../blobs/1")})),
        ("loop.tar", with_links({"best.pt": (tarfile.SYMTYPE, "best.pt")})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_in_place_is_neither_damaged_nor_ok(tmp_path, name, data):
    assert codes(checked(tmp_path, name, data)) == ["unknown", "past-limit"]


@pytest.mark.parametrize(("name", "checksum"), [("agent.nemo", "absent"), ("agent.tar.gz", "verified")])
def test_the_checksum_of_a_compressed_tar_covers_its_members(tmp_path, name, checksum):
    put(tmp_path, {name: PACKED[name]({"model.pt": LEGACY})})
    assert xcompat.check(name, TARGET).files[0].checksum == checksum


@pytest.mark.parametrize("name", PACKED)
def test_diff_compares_two_archives_member_by_member(tmp_path, name):
    changed = {
        **AGENT,
        "policy.pth": save_legacy({"net.weight": tensor([1.0, 5.0])}),
        "data": b"{}",
        "new": b"",
    }
    within = {f"run/{member}": data for member, data in AGENT.items()}
    put(tmp_path, {name: PACKED[name](AGENT), "same.zip": zipped(within), "other.zip": zipped(changed)})
    assert xcompat.diff(name, "same.zip").equal
    assert [(row.key, row.kind, row.largest) for row in xcompat.diff(name, "other.zip").differences] == [
        ("policy/net.weight", "values", 3),
        ("data", "values", None),
        ("new", "added", None),
    ]
    keys = xcompat.diff(name, "other.zip", keys_only=True)
    assert ([row.key for row in keys.differences], keys.not_compared) == (
        ["new"],
        ("data", "notes.zip", "scaler.pkl"),
    )


def test_diff_takes_an_archive_for_its_model_and_names_the_rest(tmp_path):
    put(tmp_path, {"agent.zip": zipped(AGENT), "two.zip": zipped({"a.pt": POLICY, "b.pt": POLICY})})
    xcompat.convert("agent.zip", "out.pt", weights=True)
    for result in (xcompat.diff("agent.zip", "out.pt"), xcompat.diff("out.pt", "agent.zip")):
        assert (result.equal, result.compared) == (True, 1)
        assert {"policy.optimizer.pth", "data"} <= set(result.not_compared)
    with pytest.raises(xcompat.UsageError, match=r"no single checkpoint(?s:.*)a\.pt, b\.pt"):
        xcompat.diff("two.zip", "out.pt")


@pytest.mark.parametrize("name", ["agent.zip", "model.pt.zip"])
def test_diff_looks_into_the_archives_of_two_folders(tmp_path, name):
    changed = {**AGENT, "policy.pth": save_zip({"net.weight": tensor([1.0, 5.0])})}
    put(tmp_path, {f"a/{name}": zipped(AGENT), f"b/{name}": zipped(changed, zipfile.ZIP_DEFLATED)})
    assert [row.key for row in xcompat.diff("a", "b").differences] == [f"{name}/policy/net.weight"]


def test_diff_joins_the_shards_in_an_archive(tmp_path):
    parts = {"one.bin": {"a": tensor([1.0])}, "two.bin": {"b": tensor([2.0])}}
    index = json.dumps({"weight_map": {"a": "one.bin", "b": "two.bin"}}).encode()
    shards = {"pytorch_model.bin.index.json": index, **{name: save_zip(own) for name, own in parts.items()}}
    whole = {"pytorch_model.bin": save_zip({**parts["one.bin"], **parts["two.bin"]})}
    put(tmp_path, {"shards.tar": tarred(shards), "whole.zip": zipped(whole), **whole})
    for other in ("whole.zip", "pytorch_model.bin"):
        result = xcompat.diff("shards.tar", other)
        assert (result.equal, result.compared, result.not_compared) == (True, 2, ())


def test_diff_names_a_damaged_member(tmp_path):
    put(tmp_path, {"agent.zip": zipped(AGENT), "cut.zip": zipped({**AGENT, "policy.pth": POLICY[:-40]})})
    with pytest.raises(xcompat.NotACheckpoint, match=r"cut\.zip: its member policy\.pth"):
        xcompat.diff("agent.zip", "cut.zip")


@pytest.mark.parametrize("damaged", [POLICY[:-30], b""], ids=["cut", "empty"])
def test_a_sound_member_comes_out_beside_a_damaged_one_only_by_name(tmp_path, damaged):
    put(tmp_path, {"two.zip": zipped({"a.pt": POLICY, "b.pt": damaged})})
    assert weights_of(tmp_path, "two.zip", "a.pt") == {"net.weight": [1.0, 2.0]}
    assert any("member b.pt" in note for note in xcompat.convert("two.zip", "out.pt", weights="a.pt").notes)
    for place in (True, "b.pt", "model"):
        with pytest.raises(xcompat.NotACheckpoint, match=r"member b\.pt"):
            weights_of(tmp_path, "two.zip", place)


def test_a_compressed_tar_in_a_zip_is_unknown_and_still_compared_in_a_folder(tmp_path):
    data = zipped({"model.tar.gz": PACKED["agent.tar.gz"](AGENT)})
    verdict = checked(tmp_path, "outer.zip", data)
    assert (codes(verdict), verdict.reasons[0].fix[:9]) == (["unknown", "past-limit"], "unpack it")
    put(tmp_path, {"a/outer.zip": data, "b/outer.zip": data + b" ", "a/m.pt": POLICY, "b/m.pt": POLICY})
    assert [row.key for row in xcompat.diff("a", "b").differences] == ["outer.zip"]
