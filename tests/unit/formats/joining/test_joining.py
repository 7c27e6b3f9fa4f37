"""Joining, on files made without torch. tests/integration joins those of real runs."""

import json
import os
import pathlib
import struct
import sys

import pytest

import xcompat
from support.checkpoints import (
    Made,
    Name,
    Storage,
    flipped,
    load,
    pickled,
    put,
    save_zip,
    tensor,
    values,
    zipped,
)
from support.objects import dtensor, placement
from support.releases import safetensors_from

ROWS, COPY = placement("Shard", dim=0), placement("Replicate")


@pytest.fixture(autouse=True)
def _in_an_empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XCOMPAT_TARGETS", raising=False)


def joined(**options):
    xcompat.convert("in", "out.pt", **options)
    return load(pathlib.Path("out.pt").read_bytes())


def on_rank(rank, numbers, length=5, placements=(ROWS,), sizes=(3,)):
    ranks = tuple(range(sizes[0] * (sizes[1:] or (1,))[0]))
    mesh = {
        "mesh": tensor(Storage(ranks, "Int"), 0, sizes, (*sizes[1:], 1)),
        "_flatten_mesh_list": ranks,
        "_coordinate_on_dim": list(divmod(rank, sizes[1])) if sizes[1:] else [rank],
    }
    return dtensor(tensor(numbers), (length,), placements, mesh)


def save_ranks(states, name="model_world_size_3_rank_{}.pt", folder="in", order="<"):
    records = {"byteorder": b"big" if order == ">" else b"little"}
    files = {name.format(rank): save_zip(state, 2, order, records) for rank, state in enumerate(states)}
    put(pathlib.Path(folder), files)


def three_ranks(**others):
    parts = [[1, 2], [3, 4], [5]]
    models = [{"weight": on_rank(rank, part), "buffer": tensor([9, 9])} for rank, part in enumerate(parts)]
    return [
        {"model": model, "step": 7, **{key: own[rank] for key, own in others.items()}}
        for rank, model in enumerate(models)
    ]


@pytest.mark.parametrize(
    ("name", "order"), [("rank{}.pt", "<"), ("state-{:02}.PTH", ">"), ("model-{:05}-of-00003.pt", "<")]
)
def test_shards_are_joined_and_replicas_are_kept_once(name, order):
    save_ranks(three_ranks(), name, order=order)
    found = joined()
    assert {key: values(item) for key, item in found["model"].items()} == {
        "weight": [1, 2, 3, 4, 5],
        "buffer": [9, 9],
    }
    assert found["step"] == 7
    assert [(item.place, item.shape) for item in xcompat.inspect("in").tensors] == [
        ('["model"]["weight"]', [5]),
        ('["model"]["buffer"]', [2]),
    ]
    assert xcompat.diff("in", "out.pt").equal


def test_equal_shards_are_not_taken_for_replicas_and_tied_weights_stay_tied():
    parts = [on_rank(rank, [1, 1][: 2 - rank // 2 * 2], 4) for rank in range(3)]
    save_ranks([{"a": part, "b": part} for part in parts])
    found = joined()
    assert (values(found["a"]), found["a"].args[0] is found["b"].args[0]) == ([1, 1, 1, 1], True)


def test_a_strided_shard_alone_holds_a_share_of_each_group():
    strided = (placement("_StridedShard", dim=0, split_factor=2),)
    parts = [[0, 1, 4, 5], [2, 3, 6]]
    save_ranks([{"w": on_rank(rank, part, 7, strided, (2,))} for rank, part in enumerate(parts)])
    assert values(joined()["w"]) == list(range(7))


def test_the_weights_go_to_a_folder_beside_its_config(tmp_path):
    save_ranks([state["model"] for state in three_ranks()])
    moments = [{"state": {0: {"m": state["model"]["weight"]}}, "param_groups": []} for state in three_ranks()]
    save_ranks(moments, "optim_world_size_3_rank_{}.pt")
    put(tmp_path, {"in/notes.txt": b"", "out/config.json": b"{}"})
    assert list(joined()) == ["model", "optim"]
    result = xcompat.convert("in", "out", weights=True, to="safetensors", max_shard_size=20)
    assert any("not copied: notes.txt" in note for note in result.notes)
    index = json.loads((tmp_path / "out/model.safetensors.index.json").read_text())
    assert list(index["weight_map"]) == ["weight", "buffer"]


def test_other_weights_beside_a_joined_checkpoint_stay_behind_only_with_consent(tmp_path):
    save_ranks([state["model"] for state in three_ranks()])
    put(tmp_path, {"in/ema/last.pt": save_zip({"w": tensor([1])})})
    with pytest.raises(xcompat.Refused, match="left-out  ema"):
        xcompat.convert("in", "out", to="zip")
    assert [loss.place for loss in xcompat.convert("in", "out", to="zip", allow="left-out").losses] == ["ema"]


def test_two_folders_with_different_numbers_of_ranks_are_compared_joined():
    save_ranks([{"w": on_rank(rank, [rank], 3)} for rank in range(3)])
    save_ranks([{"w": on_rank(0, [0, 1, 5], 3, sizes=(1,))}], "rank{}.pt", "other")
    assert [(row.key, row.largest) for row in xcompat.diff("in", "other").differences] == [("w", 3)]


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ([tensor([1]), tensor([1]), tensor([1, 2])], "replicas in .*rank_0.pt and .*rank_2.pt differ"),
        ([[1, 2], [1, 3], [1, 2]], "replicas in .*rank_0.pt and .*rank_1.pt differ"),
        ([on_rank(rank, [rank // 2], 1, (COPY,)) for rank in range(3)], "replicas .* differ"),
        ([on_rank(rank, [1], 1, (placement("Partial"),)) for rank in range(3)], "placement Partial"),
        ([on_rank(rank, [1], 3, (Made("mine.Shard", state={"dim": 0}),)) for rank in range(3)], "placement"),
        ([on_rank(rank, [1, 2]) for rank in range(3)], r"shape \[2\], where its placements give \[1\]"),
        ([on_rank(rank // 2, [1], 3) for rank in range(3)], r"gap, since no file has its values at \[2\]"),
    ],
)
def test_a_value_with_no_single_whole_stops_only_what_needs_it(own, words):
    save_ranks(three_ranks(odd=own))
    first = "in/model_world_size_3_rank_0.pt"
    for attempt in (joined, lambda: joined(dry_run=True, allow_loss=True), lambda: xcompat.diff("in", first)):
        with pytest.raises(xcompat.XcompatError, match=f"odd cannot be joined.*{words}"):
            attempt()
    assert os.listdir() == ["in"]
    assert list(joined(weights="model")) == ["weight", "buffer"]


@pytest.mark.parametrize("rank", [0, 2])
def test_a_missing_rank_is_named(rank):
    save_ranks(three_ranks())
    os.remove(f"in/model_world_size_3_rank_{rank}.pt")
    with pytest.raises(xcompat.NotACheckpoint, match=f"from rank {rank}"):
        joined(weights=True)


def distributed(chunks, length=4, pack=lambda data: data, transforms=None, save=None, others=()):
    """Give the files of a distributed checkpoint with one tensor. Each rank has one `(offset, values)`."""

    def made(name, **state):
        return Made(f"torch.distributed.checkpoint.metadata.{name}", state=state)

    def size(number):
        return Made("torch.Size", (number,))

    def place(file, start, data):
        state = {
            "relative_path": file,
            "offset": start,
            "length": len(data),
            "transform_descriptors": transforms,
        }
        return Made("torch.distributed.checkpoint.filesystem._StorageInfo", state=state)

    rate = pack(save_zip(0.5))
    files, places = {}, {made("MetadataIndex", fqn="groups.0.lr"): place("__0_0.distcp", 0, rate)}
    for rank, (offset, numbers) in enumerate(chunks):
        name, data = f"__{rank}_0.distcp", save(offset, numbers) if save else pack(save_zip(tensor(numbers)))
        files[name] = rate + data
        places[made("MetadataIndex", fqn="model.a.weight", offset=size(offset))] = place(
            name, len(rate), data
        )
    routes = {".".join(map(str, route)): route for route, _ in others}
    for key, (_, value) in zip(routes, others):
        data = save_zip(value)
        places[made("MetadataIndex", fqn=key)] = place("__0_0.distcp", len(files["__0_0.distcp"]), data)
        files["__0_0.distcp"] += data
    entry = made(
        "TensorStorageMetadata",
        properties=Made(
            "torch.distributed.checkpoint.metadata.TensorProperties", state=(Name("torch.float32"),)
        ),
        size=size(length),
        chunks=[made("ChunkStorageMetadata", offsets=size(at), sizes=size(len(own))) for at, own in chunks],
    )
    metadata = made(
        "Metadata",
        state_dict_metadata={
            "model.a.weight": entry,
            **{key: made("BytesStorageMetadata") for key in ("groups.0.lr", *routes)},
        },
        planner_data={"model.a.weight": ("model", "a.weight"), "groups.0.lr": ("groups", 0, "lr"), **routes},
        storage_data=places,
    )
    return {**files, ".metadata": pickled(metadata)}


CHUNKS = [(3, [4.0]), (0, [1.0, 2.0, 3.0]), (4, [])]


def test_a_distributed_checkpoint_becomes_the_object_that_was_saved(tmp_path):
    put(tmp_path / "in", distributed(CHUNKS))
    found = joined()
    assert (values(found["model"]["a.weight"]), found["groups"]) == ([1, 2, 3, 4], [{"lr": 0.5}])
    xcompat.convert("in", "out.safetensors", weights=True)
    assert (tmp_path / "out.safetensors").read_bytes().endswith(struct.pack("<4f", 1, 2, 3, 4))
    put(tmp_path / "other", distributed([(0, [1.0, 2.0, 3.0, 4.0])]))
    assert xcompat.diff("in", "other").equal


@pytest.mark.parametrize("parameter", [0, "0"])
def test_an_optimizers_state_gets_the_keys_that_its_groups_list(tmp_path, parameter):
    others = [(("optim", "state", "0", "step"), 7), (("optim", "param_groups", 0, "params"), [parameter, 1])]
    put(tmp_path / "in", distributed(CHUNKS, others=others))
    assert joined()["optim"]["state"] == {parameter: {"step": 7}}


def changed(name, change):
    files = distributed(CHUNKS)
    return {key: data for key, data in {**files, name: change(files[name])}.items() if data is not None}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (distributed([(0, [1.0]), (2, [3.0, 4.0])]), r"model.a.weight .* gap, .* at \[1\]"),
        (
            distributed([(0, [1.0, 2.0, 3.0]), (2, [3.0, 4.0])]),
            r"__0_0.distcp and __1_0.distcp overlap at \[2\]",
        ),
        (distributed([(0, [1.0]), (1, [1.0] * 4)]), "lies outside"),
        (distributed(CHUNKS, transforms=["rot13/1"]), "extension rot13/1"),
        (changed("__1_0.distcp", lambda _: None), "lacks its file __1_0.distcp"),
        (changed(".metadata", lambda _: None), "lacks its file .metadata"),
        (changed(".metadata", lambda _: pickled({})), "not a distributed checkpoint's metadata"),
        (changed("__1_0.distcp", lambda data: data[:-9]), "__1_0.distcp: the file is cut short"),
        (changed("__1_0.distcp", lambda data: b"more" + data), "where no item starts"),
        (
            changed("__1_0.distcp", lambda data: flipped(data, data.index(struct.pack("<2f", 2, 3)))),
            "checksum",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_distributed_checkpoint_that_is_not_whole_is_refused_by_name(tmp_path, files, words):
    put(tmp_path / "in", files)
    with pytest.raises(xcompat.XcompatError, match=words):
        joined()
    assert os.listdir() == ["in"]


def test_zstd_needs_its_extra(tmp_path, monkeypatch):
    zstandard = pytest.importorskip("zstandard")
    numbers = [float(number) for number in range(100_000)]
    chunks = [(0, numbers[:70_000]), (70_000, numbers[70_000:])]
    put(tmp_path / "in", distributed(chunks, len(numbers), zstandard.compress, ["stream.zstd/1"]))
    assert values(joined()["model"]["a.weight"]) == numbers
    monkeypatch.setitem(sys.modules, "zstandard", None)
    with pytest.raises(xcompat.UsageError, match=r"xcompat\[zstd\]"):
        joined()


def as_safetensors(offset, numbers):
    places = json.dumps({"model.a.weight": {"saved_offsets": [offset]}})
    entry = {"dtype": "F32", "shape": [len(numbers)], "data_offsets": [0, 4 * len(numbers)]}
    header = {"__metadata__": {"DCP_SHARDING_INFO": places}, "model.a.weight": entry}
    return safetensors_from(header, struct.pack(f"<{len(numbers)}f", *numbers))


def reasons_of_shard(name):
    (file,) = (file for file in xcompat.check("in", "x86-2.13").files if file.path.endswith(name))
    return file.targets["x86-2.13"].reasons


def test_check_points_to_the_join_that_reads_what_torch_cannot(tmp_path):
    put(tmp_path / "in", distributed(CHUNKS[:2], save=as_safetensors))
    for name in ("__0_0.distcp", "__1_0.distcp"):
        (reason,) = reasons_of_shard(name)
        assert (reason.code, reason.severity) == ("distributed-format", "fails")
        assert "xcompat convert FOLDER OUT.pt" in reason.fix
    assert values(joined()["model"]["a.weight"]) == [1, 2, 3, 4]


def test_a_damaged_shard_gets_no_advice_that_cannot_work(tmp_path):
    damaged = changed("__1_0.distcp", lambda data: flipped(data, data.rindex(b"PK\x03\x04")))
    put(tmp_path / "in", damaged)
    with pytest.raises(xcompat.NotACheckpoint) as caught:
        joined()
    (reason,) = reasons_of_shard("__1_0.distcp")
    assert "xcompat convert" not in reason.fix + caught.value.fix


def test_the_metadata_does_not_hide_that_the_tensors_have_checksums(tmp_path):
    put(tmp_path / "in", distributed(CHUNKS))
    assert "no checksum" not in str(xcompat.check("in", "x86-2.13"))
    assert xcompat.inspect("in").checksum == "verified"


def test_inspect_lists_no_tensor_for_a_number_that_differs_by_rank():
    save_ranks(three_ranks(rank=[0, 1, 2], seed=[tensor([rank]) for rank in range(3)]))
    places = [item.place for item in xcompat.inspect("in").tensors]
    assert places == ['["model"]["weight"]', '["model"]["buffer"]', '["seed"]']


def test_a_folder_with_nothing_to_join_says_so_and_asks_for_no_targets():
    save_ranks(three_ranks(), "step_{}/model.pt")
    with pytest.raises(xcompat.UsageError, match="no weights directly in in"):
        joined()


def four_ranks(*owners):
    return [{"w": on_rank(rank, [rank], 4, sizes=(4,))} for rank in owners]


TWO_RUNS = [*four_ranks(0, 1), *({"w": on_rank(n, [1, 2], 4, (COPY, ROWS), (2, 2))} for n in (2, 3))]


@pytest.mark.parametrize("source", ["in", "in.zip"])
@pytest.mark.parametrize(
    ("states", "expected"),
    [
        (four_ranks(0, 1, 2, 3), []),
        (three_ranks(seed=[tensor([rank]) for rank in range(3)]), []),
        (four_ranks(0, 1, 2), ["fails missing-file"]),
        (four_ranks(1, 2), ["fails missing-file"]),
        (four_ranks(0, 1, 1, 3), ["fails missing-file"]),
        (four_ranks(2, 3), ["unknown missing-file"]),
        (TWO_RUNS, ["fails shard-mismatch"]),
    ],
)
def test_check_passes_only_a_whole_set_of_ranks(tmp_path, source, states, expected):
    save_ranks(states, "rank{}.pt")
    put(
        tmp_path,
        {"in.zip": zipped({f"run/{path.name}": path.read_bytes() for path in tmp_path.glob("in/*")})},
    )

    def faults(path):
        reasons = xcompat.check(path, "x86-2.13+trusted").files[0].targets["x86-2.13+trusted"].reasons
        return [
            f"{r.severity} {r.code.value}" for r in reasons if r.code in ("missing-file", "shard-mismatch")
        ]

    assert faults(source) == expected
    assert faults("in/rank0.pt") == []


def test_a_copy_of_one_machines_ranks_is_as_unknown_as_they_are():
    save_ranks(four_ranks(2, 3), "rank{}.pt")
    (verdict,) = xcompat.convert("in", "out", "x86-2.13+trusted").verdicts.values()
    assert "missing-file" in [reason.code for reason in verdict.obstacles]


def test_inspect_says_when_the_ranks_cannot_be_joined():
    save_ranks(three_ranks())
    assert xcompat.inspect("in").notes == ()
    save_ranks(three_ranks(rank=[0, 1, 2]))
    assert xcompat.inspect("in").notes[0].startswith("rank cannot be joined")


def test_the_first_ranks_copy_of_a_buffer_is_taken_only_with_consent():
    save_ranks(three_ranks(mean=[tensor([0, rank, 5], 1, (2,), (1,)) for rank in (3, 2, 1)]))
    with pytest.raises(xcompat.XcompatError, match=r"BatchNorm.*--allow replicas-differ"):
        joined()
    result = xcompat.convert("in", "out.pt", allow="replicas-differ")
    assert [(loss.code, loss.place) for loss in result.losses] == [("replicas-differ", "mean")]
    assert values(joined(allow="replicas-differ")["mean"]) == [3, 5]
    result = xcompat.convert("in", "out.pt", weights="model", allow="replicas-differ")
    assert "replicas-differ" not in [loss.code for loss in result.losses]


def test_a_kind_of_file_that_is_not_needed_may_lack_a_rank():
    save_ranks(four_ranks(0, 1, 2, 3), "rank{}/model.pt")
    save_ranks(four_ranks(0, 1, 2), "rank{}/ema.pt")
    assert values(joined(weights="model")["w"]) == [0, 1, 2, 3]
    assert any("from rank 3" in note for note in xcompat.convert("in", "out.pt", weights="model").notes)
    for weights in (False, True, "ema"):
        with pytest.raises(xcompat.NotACheckpoint, match="from rank 3"):
            joined(weights=weights)


def test_the_weights_of_one_rank_do_not_pass_for_the_whole():
    save_ranks(three_ranks())
    with pytest.raises(xcompat.Refused, match="only one rank's part"):
        xcompat.convert("in/model_world_size_3_rank_0.pt", "out.pt", weights=True)
    assert os.listdir() == ["in"]


def test_plain_shards_are_not_offered_as_sets_of_weights_without_a_warning():
    save_ranks([{"w": tensor([rank])} for rank in range(2)], "rank{}.pt")
    with pytest.raises(xcompat.UsageError, match="plain shards, which xcompat cannot join"):
        joined(weights=True)


@pytest.mark.parametrize("name", ["rank{}/model.pt", "mp_rank_0{}/model.pt", "node{0}/shard{0}.pt"])
def test_ranks_with_a_folder_each_are_joined(tmp_path, name):
    save_ranks(three_ranks(), name)
    save_ranks(three_ranks(), folder="flat")
    assert values(joined()["model"]["weight"]) == [1, 2, 3, 4, 5]
    assert [item.shape for item in xcompat.inspect("in").tensors] == [[5], [2]]
    for other in ("out.pt", "flat"):
        result = xcompat.diff("in", other)
        assert (result.equal, result.compared) == (True, 3)
    assert "missing-file" not in str(xcompat.check("in", "x86-2.13").to_json())
    (tmp_path / "in" / name.format(1)).rename(tmp_path / "in" / (name.format(1) + ".old"))
    with pytest.raises(xcompat.NotACheckpoint, match="from rank 1"):
        joined()
    assert "from rank 1" in str(xcompat.check("in//", "x86-2.13").to_json())


def test_other_weights_in_the_folder_of_a_rank_stay_behind_only_with_consent(tmp_path):
    save_ranks(three_ranks(), "rank{}/model.pt")
    put(tmp_path, {"in/rank0/ema.pt": save_zip({"w": tensor([1])})})
    with pytest.raises(xcompat.Refused, match=r"left-out  rank0.ema\.pt"):
        xcompat.convert("in", "out", to="zip")


def test_the_steps_of_a_run_are_not_taken_for_ranks():
    save_ranks(three_ranks(), "step{0}/rank{0}.pt")
    with pytest.raises(xcompat.UsageError, match="it has step0, step1, step2"):
        joined()


def test_one_rank_or_an_archive_of_ranks_points_to_the_join(tmp_path):
    files = {f"rank{rank}.pt": save_zip(state["model"]) for rank, state in enumerate(three_ranks())}
    put(tmp_path, {**files, "ranks.zip": zipped(files)})
    with pytest.raises(xcompat.Refused, match="name the folder of all the ranks"):
        xcompat.convert("rank0.pt", "out.safetensors")
    with pytest.raises(xcompat.UsageError, match="unpack it and name the folder"):
        xcompat.convert("ranks.zip", "out.pt", weights=True)
    with pytest.raises(xcompat.UsageError, match="unpack it and name the folder"):
        xcompat.diff("ranks.zip", "rank0.pt")


def test_check_gives_the_join_as_the_only_fix_and_only_for_a_whole_set():
    save_ranks(three_ranks())
    (fix,) = (line for line in str(xcompat.check("in", "x86-1.3")).splitlines() if "fix" in line)
    assert fix == "fix: xcompat convert in in-portable.pt --targets x86-1.3"
    assert xcompat.convert("in", "in-portable.pt", "x86-1.3").ok
    os.remove("in/model_world_size_3_rank_2.pt")
    assert "fix: xcompat convert" not in str(xcompat.check("in", "x86-1.3"))
