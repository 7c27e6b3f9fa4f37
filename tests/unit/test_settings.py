import pytest

import xcompat
from support.matrices import matrix
from xcompat.errors import EvidenceError, UsageError
from xcompat.evidence.schema import Provenance
from xcompat.evidence.storage import write_evidence
from xcompat.settings import resolve


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_only_what_is_not_passed_comes_from_the_config(tmp_path):
    (tmp_path / "xcompat.toml").write_text('targets = "x86-1.6"\nprovides = "mine"\nevidence = "gone"')
    settings = resolve(None, evidence=(), provides="other")
    assert ([str(target) for target in settings.targets], settings.provides) == (["x86-1.6"], ("other",))
    (tmp_path / "xcompat.toml").write_text("not toml")
    assert resolve("x86-1.3", evidence=(), provides=()).provides == ()


def test_evidence_is_read_once_until_it_is_written_again(tmp_path):
    evidence = matrix([])
    write_evidence(evidence, tmp_path / "evidence")
    first = resolve("x86-1.6", evidence=tmp_path).evidence
    assert resolve("x86-1.6", evidence=["evidence/index.json"]).evidence is first
    evidence.environments["x86-9.9"] = Provenance("x86-9.9")
    write_evidence(evidence, tmp_path / "evidence")
    assert "x86-9.9" in resolve("x86-1.6", evidence=tmp_path).evidence.environments


@pytest.mark.parametrize(
    "call",
    [
        lambda evidence: xcompat.check("a.pt", "x86-1.6", evidence=evidence),
        lambda evidence: xcompat.convert("a.pt", "b.pt", "x86-1.6", evidence=evidence),
        lambda evidence: xcompat.recommend("x86-1.6", evidence=evidence),
    ],
    ids=["check", "convert", "recommend"],
)
def test_each_function_refuses_bad_evidence_in_the_same_words(call):
    with pytest.raises(UsageError, match="`evidence` takes paths"):
        call(7)
    with pytest.raises(EvidenceError, match="there is no evidence at gone\n"):
        call("gone")
