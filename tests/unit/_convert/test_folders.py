"""Converting a whole folder. tests/real loads such outputs with the real libraries."""

import io
import json
import os
import random
import stat
import struct

import pytest

import xcompat
from support.checkpoints import (
    Made,
    Storage,
    instance,
    load,
    put,
    save_legacy,
    save_zip,
    tensor,
    values,
    zip_file,
)
from support.releases import CONFIG, INDEX, as_json, safetensors_from, sharded_model
from support.systems import ON_WINDOWS, not_on_windows


@pytest.fixture(autouse=True)
def _in_an_empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def weights(name, *numbers):
    """A file of the format that its name implies, with one tensor for each number."""
    if not name.endswith(".safetensors"):
        return save_zip({f"w{number}": tensor([number]) for number in numbers})
    header = {
        f"w{number}": {"dtype": "F32", "shape": [1], "data_offsets": [4 * at, 4 * at + 4]}
        for at, number in enumerate(numbers)
    }
    return safetensors_from(header, struct.pack(f"<{len(numbers)}f", *numbers))


def folder_of(tmp_path, *names, others=()):
    """Fill `in`. The n-th name holds the numbers 10 n + 1 and 10 n + 2."""
    files = {name: weights(name, 10 * n + 1, 10 * n + 2) for n, name in enumerate(names)}
    put(tmp_path / "in", {**files, **dict(others)})


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def numbers_in(path):
    """The numbers of a file, an index or a folder's model, after checking that each tensor holds its own."""
    joined = io.BytesIO()
    xcompat.convert(path, joined, to="zip")
    held = load(joined.getvalue())
    assert all([float(key[1:])] == values(item) for key, item in held.items())
    return sorted(int(key[1:]) for key in held)


NAMES = (
    *("model.safetensors", "pytorch_model.bin", "model.pt", "model.ckpt", "model.fp16.safetensors"),
    *("pytorch_model.fp16.bin", "adapter_model.bin", "adapter_model.safetensors", "pytorch_model_1.bin"),
    *("best.pt", "best.pth", "best.pth.tar", "best.safetensors", "best.pt.safetensors", "BEST.ckpt"),
    *("ckpt_0.91", "ckpt_0.95", "best-of-3.safetensors", "optimizer.pt", ".hidden.pt"),
    *("diffusion_pytorch_model.bin", "diffusion_pytorch_model.safetensors", "pytorch_model.unused.bin"),
)
OPTIONS = (
    {"targets": "x86-1.3"},
    {"targets": "x86-2.13"},
    {"to": "safetensors"},
    {"to": "zip"},
    {"to": "legacy"},
    {"targets": "x86-1.6", "max_shard_size": 4},
    {"to": "safetensors", "max_shard_size": 4},
)


def random_folder(top, chance):
    """Fill `top`, and return the numbers in each of its folders, and the other files."""
    fresh = iter(range(1, 1000))
    numbers, others = {}, {}
    for folder in chance.sample(["", "a/", "a/b/", "1_Dense/"], chance.randint(1, 2)):
        files = {name: [next(fresh), next(fresh)] for name in chance.sample(NAMES, chance.randint(1, 5))}
        if chance.random() < 0.4:
            stem, suffix = chance.choice([("model", "safetensors"), ("pytorch_model", "bin"), ("ema", "pt")])
            shards = {f"{stem}-0000{n}-of-00002.{suffix}": [next(fresh)] for n in (1, 2)}
            weight_map = {f"w{held[0]}": name for name, held in shards.items()}
            put(
                top,
                {f"{folder}{stem}.{suffix}.index.json": as_json({"metadata": {}, "weight_map": weight_map})},
            )
            files.update(shards)
        put(top, {folder + name: weights(name, *held) for name, held in files.items()})
        numbers[folder] = sorted(number for held in files.values() for number in held)
        others[f"{folder}README.md"] = folder.encode() + b"# Notes"
        others[
            f"{folder}adapter_config.json" if any("adapter" in name for name in files) else f"{folder}a.json"
        ] = b"{}"
    put(top, others)
    return numbers, others


def model_in(folder):
    """The numbers that transformers would load from a folder, by its own order of names."""
    order = ("model.safetensors", INDEX, "pytorch_model.bin", "pytorch_model.bin.index.json")
    return next((numbers_in(str(folder / name)) for name in order if (folder / name).exists()), None)


@pytest.mark.parametrize("seed", range(40))
def test_every_file_of_a_random_folder_is_in_the_output_or_nothing_is_written(tmp_path, seed):
    chance = random.Random(seed)
    numbers, others = random_folder(tmp_path / "in", chance)
    options = OPTIONS[seed % len(OPTIONS)]
    try:
        result = xcompat.convert("in", "out", **options)
    except xcompat.Refused as error:
        result, cause = None, error.cause
    if result is None:
        assert "applies to no checkpoint" in cause
        assert os.listdir() == ["in"]
        return
    assert sorted(result.files) == sorted(
        os.path.join("out", *name.split("/")) for name in listing(tmp_path / "out")
    )
    assert {name: (tmp_path / "out" / name).read_bytes() for name in others} == others
    for folder, expected in numbers.items():
        old, new = tmp_path / "in" / folder, tmp_path / "out" / folder
        files = [path for path in new.iterdir() if path.is_file() and path.suffix not in (".md", ".json")]
        assert sorted(number for path in files for number in numbers_in(str(path))) == expected
        assert model_in(old) in (None, model_in(new))
    assert xcompat.check("out", options.get("targets", "x86-2.13+trusted")).ok


@pytest.mark.parametrize(
    ("names", "options", "expected"),
    [
        ("ckpt_0.91 best.pth.tar", {"to": "safetensors"}, "best.safetensors ckpt_0.91.safetensors"),
        ("best.pt best.pth", {"to": "safetensors"}, "best.pth.safetensors best.safetensors"),
        ("model.pt pytorch_model.bin", {"to": "safetensors"}, "model.pt.safetensors model.safetensors"),
        (
            "pytorch_model.bin pytorch_model_1.bin",
            {"to": "safetensors"},
            "model.safetensors model_1.safetensors",
        ),
        ("pytorch_lora_weights.safetensors", {"to": "zip"}, "pytorch_lora_weights.bin"),
        ("open_clip_model.safetensors", {"to": "zip"}, "open_clip_pytorch_model.bin"),
        ("model.fp16.safetensors", {"to": "zip"}, "pytorch_model.fp16.bin"),
        ("model.safetensors pytorch_model.bin", {"to": "zip"}, "pytorch_model.bin pytorch_model.unused.bin"),
        (
            "pytorch_model.bin custom_checkpoint_0.pkl",
            {"to": "safetensors"},
            "custom_checkpoint_0.pkl model.safetensors",
        ),
    ],
)
def test_outputs_get_the_names_that_their_loaders_look_for(tmp_path, names, options, expected):
    folder_of(tmp_path, *names.split())
    xcompat.convert("in", "out", **options)
    assert listing(tmp_path / "out") == expected.split()
    assert xcompat.diff("in", "out").equal


def test_the_model_is_the_file_that_its_loader_takes(tmp_path):
    folder_of(tmp_path, "model.safetensors", "pytorch_model.bin", others={"config.json": CONFIG})
    assert numbers_in("in") == [1, 2]
    assert "pytorch_model.bin" in xcompat.convert("in", "one.pt", to="zip").notes[-1]
    xcompat.convert("in", "out", "x86-1.6")
    assert (numbers_in("out"), numbers_in("out/pytorch_model.unused.bin")) == ([1, 2], [11, 12])
    (note,) = xcompat.check("in", "x86-2.13").files[-1].targets["x86-2.13"].reasons
    assert (note.code, note.severity) == ("superseded", "note")


def test_a_config_may_name_the_model(tmp_path):
    config = as_json({"model_type": "bert", "transformers_weights": "ema.safetensors"})
    folder_of(tmp_path, "model.safetensors", "ema.safetensors", others={"config.json": config})
    assert numbers_in("in") == [11, 12]
    with pytest.raises(xcompat.CannotConvert, match="transformers_weights"):
        xcompat.convert("in", "out", "x86-1.6")


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("adapter_model.safetensors", {"adapter_config.json": b"{}"}),
        ("pytorch_lora_weights.safetensors", {}),
        ("diffusion_pytorch_model.bin", {}),
        ("model_1.safetensors", {}),
        ("model.ckpt", {}),
        ("model.safetensors", {"random_states_0.pkl": save_zip({"step": 1})}),
        ("model.safetensors", {"config.json": as_json({"architecture": "resnet18"})}),
        ("2_Dense/model.safetensors", {"modules.json": b"[]"}),
    ],
)
def test_only_what_a_loader_reads_as_shards_is_sharded(tmp_path, name, others):
    folder_of(tmp_path, name, others=others)
    with pytest.raises(xcompat.Refused, match="--max-shard-size applies to no checkpoint"):
        xcompat.convert("in", "out", max_shard_size=4)
    put(tmp_path / "in/base", {"model.safetensors": weights("model.safetensors", 8, 9)})
    result = xcompat.convert("in", "out", max_shard_size=4)
    assert {name, f"base/{INDEX}"} <= set(listing(tmp_path / "out"))
    assert any("does not apply" in note and os.path.normpath(name) in note for note in result.notes)


def test_a_shard_holds_only_its_own_bytes(tmp_path):
    flat = Storage(range(30_000))
    views = {f"part{n}": tensor(flat, 10_000 * n, (10_000,)) for n in range(2)}
    put(tmp_path, {"flat.pt": save_zip({**views, "strided": tensor(flat, 0, (10_000,), (3,))})})
    result = xcompat.convert("flat.pt", "out", max_shard_size="40kB")
    assert [os.path.getsize(path) // 10_000 for path in result.files] == [4, 4, 4, 0]
    assert xcompat.diff("flat.pt", "out").equal


def test_an_option_that_nothing_can_follow_is_refused(tmp_path):
    record = {"relative_path": "__0_0.distcp", "offset": 0, "length": len(zip_file())}
    metadata = (
        b"\x80\x02" + instance("torch.distributed.checkpoint.filesystem", "_StorageInfo", record) + b"."
    )
    put(tmp_path / "in", {".metadata": metadata, "__0_0.distcp": zip_file()})
    with pytest.raises(xcompat.XcompatError):
        xcompat.convert("in", "out", to="safetensors")
    assert not os.path.exists("out")


def test_hidden_files_stay_behind_by_name_but_hidden_weights_do_not(tmp_path):
    others = {
        ".env": b"KEY=1",
        ".git/config": b"",
        ".cache/token": b"x",
        "sub/.netrc": b"x",
        "sub/a.txt": b"a",
    }
    folder_of(tmp_path, "m.pt", ".old/m.pt", others={**others, ".old/key.txt": b"x"})
    notes = " ".join(xcompat.convert("in", "out", "x86-2.13").notes).replace(os.sep, "/")
    assert listing(tmp_path / "out") == [".old/m.pt", "m.pt", "sub/a.txt"]
    assert all(name in notes for name in (".env", ".git", ".cache", "sub/.netrc", ".old/key.txt"))


def test_exclude_leaves_files_out_and_skip_copies_them_unread(tmp_path):
    folder_of(tmp_path, "m.pt", others={"cut.pt": b"PK", "runs/log.txt": b"x"})
    put(tmp_path, {"c.toml": b'skip = ["cut.pt"]'})
    xcompat.convert("in", "a", "x86-1.3", exclude=["cut.pt", "runs"])
    xcompat.convert("in", "b", "x86-1.3", config="c.toml")
    assert (os.listdir("a"), listing(tmp_path / "b")) == (["m.pt"], ["cut.pt", "m.pt", "runs/log.txt"])


def test_weights_beside_a_virtual_environment_are_carried(tmp_path):
    folder_of(tmp_path, "run/best.pt", "run/lib/x.pth", others={"run/pyvenv.cfg": b"", "env/pyvenv.cfg": b""})
    xcompat.convert("in", "out", "x86-1.3")
    assert (os.listdir("out"), listing(tmp_path / "out")) == (["run"], ["run/best.pt"])


@pytest.mark.parametrize("name", ["optimizer.pt", "pytorch_model.bin"])
def test_a_folders_model_does_not_replace_another_of_its_files(tmp_path, name):
    folder_of(tmp_path, "model.safetensors", name)
    with pytest.raises(xcompat.UsageError, match="another file of its input"):
        xcompat.convert("in", f"in/{name}", to="zip")
    assert numbers_in(f"in/{name}") == [11, 12]


def test_a_folder_is_not_salvaged(tmp_path):
    folder_of(tmp_path, "m.pt")
    with pytest.raises(xcompat.UsageError, match="takes one file"):
        xcompat.convert("in", "out", salvage=True)


def test_leaving_out_one_shard_is_refused(tmp_path):
    put(tmp_path / "in", sharded_model())
    with pytest.raises(xcompat.Refused, match="would not load"):
        xcompat.convert("in", "out", "x86-2.13", exclude="model-00002*")
    assert os.listdir() == ["in"]


def test_a_folder_that_is_too_deep_is_refused(tmp_path):
    if ON_WINDOWS:
        pytest.skip("Windows has no such long paths")
    folder_of(tmp_path, "d/" * 210 + "m.pt")
    with pytest.raises(xcompat.LimitError, match="200 deep"):
        xcompat.convert("in", "out", "x86-1.3")


@not_on_windows("links for ordinary users")
class TestLinks:
    def test_a_link_to_a_folder_inside_stays_a_link(self, tmp_path):
        folder_of(tmp_path, "step-5/m.pt", "step-9/m.pt")
        os.symlink("step-5", "in/best")
        os.symlink(tmp_path / "in/step-9", "in/step-5/next")
        os.symlink(".", "in/self")
        xcompat.convert("in", "out", "x86-1.3")
        assert [os.readlink(f"out/{name}") for name in ("best", "step-5/next", "self")] == [
            "step-5",
            "../step-9",
            ".",
        ]
        assert numbers_in("out/best/m.pt") == [1, 2]

    def test_a_link_that_leaves_is_followed_only_for_the_releases_own_files(self, tmp_path):
        put(tmp_path, {"store/1": weights("m.pt", 1), "store/2": CONFIG, "store/key": b"x", "in/a.txt": b"a"})
        for name, target in {
            "pytorch_model.bin": "1",
            "config.json": "2",
            "notes.txt": "key",
            "gone.txt": "none",
        }.items():
            os.symlink(f"../store/{target}", f"in/{name}")
        result = xcompat.convert("in", "out", "x86-2.13")
        assert listing(tmp_path / "out") == ["a.txt", "config.json", "pytorch_model.bin"]
        assert all(name in str(result.notes) for name in ("notes.txt", "config.json", "pytorch_model.bin"))
        os.rename("in/pytorch_model.bin", "in/m.pt")
        xcompat.convert("in", "no-model", "x86-2.13")
        assert listing(tmp_path / "no-model") == ["a.txt", "m.pt"]

    def test_a_link_does_not_carry_what_stays_behind(self, tmp_path):
        secrets = {".env": b"x", ".git/config": b"x", "private/key": b"x", ".git/annex/1": zip_file()}
        folder_of(tmp_path, "private/x.pt", others=secrets)
        links = {
            "a": ".env",
            "b": ".git/config",
            "c": "private/key",
            "d.pt": "private/x.pt",
            "e.pt": ".git/annex/1",
        }
        for name, target in links.items():
            os.symlink(target, f"in/{name}")
        xcompat.convert("in", "out", "x86-1.3", exclude="private")
        assert os.listdir("out") == ["e.pt"]

    def test_a_link_into_a_private_folder_gives_a_private_file(self, tmp_path):
        folder_of(tmp_path, "private/m.pt")
        os.chmod("in/private", 0o700)
        os.symlink("private/m.pt", "in/m.pt")
        xcompat.convert("in", "out", "x86-1.3")
        assert stat.S_IMODE(os.stat("out/m.pt").st_mode) == 0o600

    def test_checkpoints_in_a_folder_outside_are_left_out_only_with_consent(self, tmp_path):
        folder_of(tmp_path, "m.pt")
        put(tmp_path, {"data/x.pt": zip_file()})
        os.symlink("../data", "in/data")
        with pytest.raises(xcompat.Refused, match=r"data/x\.pt"):
            xcompat.convert("in", "out", "x86-1.3")
        assert "fix: xcompat convert" not in str(xcompat.check("in", "x86-1.3"))
        assert [loss.code for loss in xcompat.convert("in", "out", "x86-1.3", allow="left-out").losses] == [
            "left-out"
        ]
        assert os.listdir("out") == ["m.pt"]

    def test_a_snapshot_in_the_hubs_cache_is_carried_whole(self, tmp_path):
        files = {"README.md": b"Hello", "config.json": CONFIG, "pytorch_model.bin": weights("m.bin", 1)}
        put(tmp_path / "repo", {f"blobs/{n}": data for n, data in enumerate(files.values())})
        put(
            tmp_path / "repo",
            {".no_exist/abc/model.safetensors": b"", ".no_exist/abc/adapter_config.json": b""},
        )
        os.makedirs("repo/snapshots/abc")
        for n, name in enumerate(files):
            os.symlink(f"../../blobs/{n}", f"repo/snapshots/abc/{name}")
        assert xcompat.check("repo", "x86-2.13").verdict != "fails"
        xcompat.convert("repo/snapshots/abc", "out", to="legacy")
        assert listing(tmp_path / "out") == list(files)


@not_on_windows("permission bits")
def test_nothing_becomes_more_readable(tmp_path):
    folder_of(tmp_path, "m.pt", "private/m.pt", "model.safetensors", others={"run.sh": b"#!", "key": b"x"})
    modes = {"m.pt": 0o600, "private": 0o700, "model.safetensors": 0o640, "run.sh": 0o755, "key": 0o400}
    for name, mode in modes.items():
        os.chmod(f"in/{name}", mode)
    os.mkdir("out", 0o750)
    old = os.umask(0o022)
    try:
        xcompat.convert("in", "out", "x86-1.3")
        xcompat.convert("in/m.pt", "one.pt", "x86-1.3")
        shards = xcompat.convert("in/m.pt", "shards", max_shard_size=4).files
    finally:
        os.umask(old)
    expected = {
        "": 0o750,
        "m.pt": 0o600,
        "private": 0o700,
        "pytorch_model.bin": 0o640,
        "run.sh": 0o755,
        "key": 0o600,
    }
    assert {name: stat.S_IMODE(os.stat(f"out/{name}").st_mode) for name in expected} == expected
    assert {stat.S_IMODE(os.stat(path).st_mode) for path in ("one.pt", *shards)} == {0o600}


def test_of_two_writers_of_shards_the_later_one_is_refused(tmp_path):
    put(
        tmp_path, {"a.pt": weights("a.pt", 1, 2), "b.pt": weights("b.pt", 3, 4, 5), "out/config.json": CONFIG}
    )
    done = []

    def overtake(*_):
        if not done:
            done.append(xcompat.convert("b.pt", "out", max_shard_size=4))

    with pytest.raises(xcompat.UsageError, match="there already"):
        xcompat.convert("a.pt", "out", max_shard_size=4, progress=overtake)
    assert numbers_in("out") == [3, 4, 5]
    assert len(os.listdir("out")) == 5


def test_a_refusal_names_the_file_and_writes_nothing(tmp_path):
    folder_of(tmp_path, "a.pt", others={"z.pt": save_legacy(Made("torch.nn.modules.activation.Mish"))})
    with pytest.raises(xcompat.Refused, match=r"z\.pt"):
        xcompat.convert("in", "out", "x86-1.3")
    assert os.listdir() == ["in"]


def test_a_variant_keeps_its_own_index(tmp_path):
    folder_of(tmp_path, "model.fp16.safetensors", others={"config.json": CONFIG})
    xcompat.convert("in", "out", max_shard_size=4)
    index = json.loads((tmp_path / "out/model.safetensors.index.fp16.json").read_bytes())
    assert sorted(index["weight_map"]) == ["w1", "w2"]
