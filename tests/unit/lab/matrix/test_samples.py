"""Files that a release stored. They are never written again: every later release must open them."""

import gzip
import json

import pytest

import xcompat
from support.lab import ROOT
from support.lab import xcompat as command
from xcompat.errors import EvidenceError
from xcompat.evidence.schema import Outcome, Payload, Row, Setting
from xcompat.evidence.storage import read_evidence
from xcompat.lab import exchange
from xcompat.lab.suite import Suite

SAMPLES = ROOT / "tests/samples"
EXCHANGED = SAMPLES / "exchange-1.xcompat.gz"


def test_evidence_1():
    evidence = read_evidence(SAMPLES / "evidence-1")
    assert evidence.environments["x86-1.3"].containers == ("legacy",)
    assert evidence.result(Row("x86-1.6", "float32", "zip"), "x86-1.3").outcome is Outcome.ERROR
    assert evidence.result(Row("x86-1.6", "float32", "legacy"), "x86-1.3").outcome is Outcome.OK


def test_history_1(tmp_path):
    command("report", SAMPLES / "evidence-1", "--history", SAMPLES / "history-1.json", "--out", tmp_path)
    before = json.loads((SAMPLES / "history-1.json").read_text())["runs"]
    assert json.loads((tmp_path / "history.json").read_text())["runs"][: len(before)] == before


@pytest.mark.parametrize("container", ["zip", "legacy"])
def test_checkpoint_1(container):
    (file,) = xcompat.check(SAMPLES / f"checkpoint-1-{container}.pt", targets="x86-1.6", evidence=()).files
    assert (file.kind, file.checksum, file.verdict) == (container, "verified", "ok")


@pytest.fixture
def suite_of_the_sample(monkeypatch):
    document = json.loads(gzip.decompress(EXCHANGED.read_bytes()))
    monkeypatch.setattr(exchange, "probe_digest", lambda: document["environment"]["probe"])
    payload = Payload("float32", "dtypes", "", document["payloads"]["float32"], ("legacy",))
    return Suite({"float32": payload}, {"legacy": Setting("legacy", "legacy")}, {})


def test_exchange_1(suite_of_the_sample):
    guest = exchange.read_guests([EXCHANGED], suite_of_the_sample)["x86-1.3"]
    assert b"FloatStorage" in guest.written["x86-1.3", "float32", "legacy"].data


def test_exchanged_files_of_a_changed_payload_are_not_used(suite_of_the_sample):
    payloads = suite_of_the_sample.payloads
    payloads["float32"] = payloads["float32"]._replace(digest="changed")
    with pytest.raises(EvidenceError, match="other payloads"):
        exchange.read_guests([EXCHANGED], suite_of_the_sample)
