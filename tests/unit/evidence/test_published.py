import functools
import http.server
import json
import os
import threading
import time

import pytest

from support.lab import xcompat
from support.matrices import matrix
from xcompat import recommend
from xcompat.errors import EvidenceError
from xcompat.evidence import load_evidence, local_folder, published
from xcompat.evidence.age import note_if_old
from xcompat.evidence.schema import Outcome, Row
from xcompat.evidence.storage import write_evidence


class Site:
    """A published report on a server of this test's own."""

    def __init__(self, folder):
        self.folder, self.requests, self.status = folder / "evidence", [], None
        self.folder.mkdir(parents=True)

    def publish(self, *names):
        write_evidence(matrix(names), self.folder)


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("XCOMPAT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = Site(tmp_path / "site")

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            return self.send_error(site.status) if site.status else super().do_GET()

        def log_message(self, *arguments):
            pass

    handler = functools.partial(Handler, directory=str(tmp_path / "site"))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}"
        site.publish("x86-2.17")
        yield site
        server.shutdown()


def let_a_day_pass(site):
    yesterday = time.time() - 24 * 3600
    os.utime(os.path.join(local_folder(site.url), "asked"), (yesterday, yesterday))


@pytest.mark.parametrize(
    "suffix", ["", "/", "/index.html#writer=x86-1.3", "/evidence", "/evidence/index.json"]
)
def test_the_address_as_it_is_pasted(site, suffix):
    evidence = load_evidence([site.url + suffix])
    assert evidence.result(Row("x86-2.17", "tensor", "zip"), "x86-2.17").outcome is Outcome.OK


@pytest.mark.parametrize("spelled", ["mes données", "mes%20donn%C3%A9es"])
def test_an_address_may_have_spaces_and_other_letters(site, spelled):
    site.folder.rename(site.folder.with_name("mes données"))
    assert "x86-2.17" in load_evidence([f"{site.url}/{spelled}"]).environments


def test_the_flag_and_the_config_take_an_address(site, tmp_path):
    (tmp_path / "xcompat.toml").write_text(f'evidence = "{site.url}"')
    for arguments, folder in (((), tmp_path), (("--evidence", site.url), None)):
        found = json.loads(
            xcompat("recommend", "--targets", "2.17", "--json", *arguments, cwd=folder, expect=3).stdout
        )
        assert found["targets"]["x86-2.17"]["basis"] == "measured"


def test_the_server_is_asked_again_only_when_the_copy_is_old(site):
    load_evidence([site.url])
    site.publish("x86-2.17", "x86-2.18")
    site.requests.clear()
    assert "x86-2.18" not in load_evidence([site.url]).environments
    assert site.requests == []
    let_a_day_pass(site)
    assert "x86-2.18" in load_evidence([site.url]).environments


def test_an_unchanged_report_costs_one_request(site):
    let_a_day_pass(site)
    site.requests.clear()
    load_evidence([site.url])
    assert site.requests == ["/evidence/index.json"]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_failed_refresh_keeps_the_earlier_copy_and_says_so_once(site, caplog, is_damaged):
    let_a_day_pass(site)
    site.publish("x86-2.17", "x86-2.18")
    site.status = None if is_damaged else 500
    for part in site.folder.glob("*.gz"):
        part.write_bytes(b"<html>")
    for _ in range(2):
        evidence = load_evidence([site.url])
        assert "x86-2.18" not in evidence.environments
        assert evidence.column("x86-2.17")
    assert caplog.text.count("using an earlier copy") == 1


def test_without_a_copy_each_failure_has_its_message(site, monkeypatch):
    def fails(url, message):
        with pytest.raises(EvidenceError, match=message) as caught:
            load_evidence([url])
        assert "secret" not in str(caught.value)

    fails(site.url + "/other", "there is no evidence at")
    fails(site.url.replace("//", "//me:secret@"), "without a password")
    fails("s3://bucket/report", "only from an http or https address")
    next(site.folder.glob("*.gz")).unlink()
    fails(site.url, "is incomplete")
    (site.folder / "index.json").write_text("<html>Sign in</html>")
    fails(site.url, "is a web page")
    (site.folder / "index.json").write_text("{no JSON")
    fails(site.url, "is damaged")
    monkeypatch.setattr(published, "MAX_FILE_BYTES", 5)
    fails(site.url, "is larger than")
    site.status = 503
    fails(site.url, "cannot download .*503")


def test_old_evidence_says_so_once(monkeypatch, caplog):
    monkeypatch.delenv("XCOMPAT_IGNORE_OLD_EVIDENCE")
    note_if_old.cache_clear()
    for days in (170, 200, 200):
        note_if_old(time.strftime("%Y-%m-%d", time.gmtime(time.time() - days * 24 * 3600)))
    assert caplog.text.count("knows no torch of the last six months") == 1


def test_a_public_function_says_that_its_evidence_is_old(monkeypatch, caplog):
    monkeypatch.delenv("XCOMPAT_IGNORE_OLD_EVIDENCE")
    note_if_old.cache_clear()
    later = time.time() + 20 * 365 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    recommend("x86-1.6", writer="x86-1.6", evidence=())
    assert f"the evidence is from {load_evidence().date}" in caplog.text
