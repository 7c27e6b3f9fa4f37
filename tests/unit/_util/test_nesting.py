import pytest

from xcompat._util.nesting import lies_in


@pytest.mark.parametrize(
    ("path", "expected"),
    [("run", True), ("run/new/file", True), ("run2", False), ("run/..", False), ("", False)],
)
def test_only_whole_names_count(tmp_path, monkeypatch, path, expected):
    monkeypatch.chdir(tmp_path)
    assert lies_in(path, "run") is lies_in(path, f"{tmp_path}/run/") is expected
