"""The commands on URLs, against a web server of the test's own and a published model."""

import os
import traceback

import fsspec
import pytest

import xcompat
from support.checkpoints import put, save_legacy, save_zip, state_dict
from support.lab import xcompat as command
from support.releases import SHARDS, sharded_model
from support.web_server import web_server
from xcompat.errors import InputChanged, RequestFailed
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import open_source
from xcompat.formats.io.remote import asking

TARGET = "x86-2.13"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(asking, "PAUSES", (0, 0, 0))
    put(tmp_path / "model", sharded_model(length=1_000_000))
    with web_server(tmp_path) as running:
        yield running


@pytest.mark.parametrize("suffix", ["", "/", "/model.safetensors.index.json"])
def test_a_folder_is_checked_where_it_lies(server, tmp_path, suffix):
    url = f"{server.url}/model{suffix}"
    is_folder = not suffix.endswith(".json")  # A model's folder has an entry of its own, before its files.
    assert [file.verdict for file in xcompat.check(url, TARGET).files] == ["ok"] * (3 if is_folder else 2)
    (tmp_path / "model" / SHARDS[1]).unlink()
    expected = ["fails", "ok", "fails"] if is_folder else ["ok", "fails"]
    assert [file.verdict for file in xcompat.check(url, TARGET).files] == expected


@pytest.mark.parametrize("name", ["zip.pt", "legacy.pt", f"model/{SHARDS[0]}"])
def test_quick_reads_under_a_hundredth_of_the_bytes(server, tmp_path, name):
    weights = state_dict(count=8, length=500_000)
    put(tmp_path, {name: (save_zip if name == "zip.pt" else save_legacy)(weights)} if ".pt" in name else {})
    assert xcompat.check(f"{server.url}/{name}", TARGET, quick=True).ok
    assert 0 < server.sent < (tmp_path / name).stat().st_size / 100
    assert (
        xcompat.inspect(f"{server.url}/{name}", quick=True).tensors
        == xcompat.inspect(tmp_path / name).tensors
    )


def test_without_quick_a_flipped_bit_is_found(server, tmp_path):
    data = bytearray(save_zip(state_dict(count=2, length=400_000)))
    data[len(data) // 3] ^= 1
    put(tmp_path, {"zip.pt": bytes(data)})
    assert xcompat.check(f"{server.url}/zip.pt", TARGET).files[0].targets[TARGET].reasons[0].code == "corrupt"


@pytest.mark.parametrize(
    "fault", [503, 403, 404, "sends too little", "sends another range", "hangs up", "ignores ranges"]
)
@pytest.mark.parametrize("suffix", ["/", "/model.safetensors.index.json"])
def test_a_failed_read_is_an_error_and_no_verdict(server, fault, suffix):
    server.fault = lambda asked: (
        fault if asked.path.endswith(SHARDS[1]) and "Range" in asked.headers else None
    )
    with pytest.raises(InputChanged if fault == 404 else RequestFailed, match=SHARDS[1]):
        xcompat.check(f"{server.url}/model{suffix}", TARGET)


def test_no_failed_request_changes_a_verdict(server, tmp_path):
    put(tmp_path / "small", sharded_model())
    (tmp_path / "small" / SHARDS[1]).unlink()

    @paths.reading()
    def verdicts():
        server.requests.clear()
        return [file.verdict for file in xcompat.check(f"{server.url}/small/", TARGET).files]

    assert verdicts() == ["fails", "ok", "fails"]
    for number in range(1, len(server.requests) + 1):
        server.fault = lambda asked, number=number: 500 if len(server.requests) == number else None
        assert verdicts() == ["fails", "ok", "fails"]
        server.fault = lambda asked, number=number: 500 if len(server.requests) >= number else None
        with pytest.raises(RequestFailed, match="status 500"):
            verdicts()


def test_a_stalled_server_is_given_up(server, monkeypatch):
    monkeypatch.setattr(asking, "STALL_SECONDS", 0.05)
    server.fault = lambda asked: "stalls"
    with pytest.raises(RequestFailed, match="stopped answering"):
        paths.exists(f"{server.url}/model")


def test_only_a_folder_that_was_never_seen_may_have_no_listing(server):
    server.fault = lambda asked: 403 if asked.path.endswith("/model/") else None
    with paths.reading():
        assert paths.names_in(f"{server.url}/model") == []
        assert paths.names_in(server.url) == ["model"]
        with pytest.raises(RequestFailed, match="does not list it"):
            paths.names_in(f"{server.url}/model")


def test_listed_names_are_kept_and_a_signature_is_sent_as_it_is(server, tmp_path):
    names = ["a b.pt", "a%20b.pt", "a&amp;b.pt", "run#1.pt", "what?.pt", "é+.pt"]
    put(tmp_path / "odd #", {name: name.encode() for name in names})
    server.fault = lambda asked: None if asked.path.endswith("?sig=a%2Fb") and asked.command == "GET" else 403
    folder = f"{server.url}/odd%20%23/?sig=a%2Fb"
    assert paths.names_in(folder) == names
    for name in names:
        assert open_source(paths.join(folder, name))[0].read() == name.encode()


@pytest.mark.parametrize("mark", ["ETag", "Last-Modified"])
def test_a_file_that_changes_on_the_server_is_not_converted(server, tmp_path, mark):
    def touch(done, total):
        os.utime(tmp_path / "model" / SHARDS[0], (done, done))

    server.mark = mark
    with pytest.raises(InputChanged, match="changed while it was read"):
        xcompat.convert(f"{server.url}/model/{SHARDS[0]}", tmp_path / "out.pt", to="zip", progress=touch)
    assert os.listdir(tmp_path) == ["model"]


def test_a_file_that_changes_in_a_store_is_noticed(tmp_path):
    url, store = f"memory://{tmp_path.name}/m.pt", fsspec.filesystem("memory")
    store.pipe(url, b"a" * 5000)
    blob, _ = open_source(url)
    assert blob.read(0, 2) == b"aa"
    store.pipe(url, b"b" * 5000)
    with pytest.raises(InputChanged):
        blob.read(4000, 2)
    store.rm(url)


@pytest.mark.parametrize("login", ["me:SECRET", "SECRET", "me:SEC/SECRET", "me:SECRET@SECRET"])
@pytest.mark.parametrize("fault", [404, 503, "hangs up"])
def test_no_error_holds_a_secret(server, login, fault):
    server.fault = lambda asked: fault
    url = server.url.replace("//", f"//{login}@") + f"/model/{SHARDS[0]}?sig=SECRET"
    with pytest.raises(xcompat.UsageError) as caught:
        xcompat.check(url, TARGET)
    assert caught.value.__context__ is None
    assert "SECRET" not in repr(caught.value) + "".join(traceback.format_exception_only(caught.value))


@pytest.mark.parametrize(
    ("path", "words"), [("{}/absent.pt", "there is nothing at"), ("odd://x", "cannot read")]
)
def test_a_wrong_address_gets_one_message(server, path, words):
    assert words in command("check", path.format(server.url), "--targets", TARGET, expect=2).stderr


def test_a_model_on_the_hub():
    url = "hf://sentence-transformers/all-MiniLM-L6-v2"
    assert xcompat.check(url, TARGET, quick=True).ok
    assert len(xcompat.inspect(f"{url}/model.safetensors").tensors) > 100


def test_the_hub_is_read_at_one_commit(monkeypatch):
    from huggingface_hub import HfApi, HfFileSystem

    repository, read = "sentence-transformers/all-MiniLM-L6-v2", []
    monkeypatch.setattr(
        HfFileSystem, "cat_file", lambda _, path, start, end, **rest: read.append(path) or b"{" * end
    )
    open_source(f"hf://{repository}/config.json")[0].read()
    assert read == [f"{repository}@{HfApi().repo_info(repository).sha}/config.json"]
