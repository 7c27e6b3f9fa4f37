import pytest


@pytest.fixture(autouse=True)
def _no_ambient_config(monkeypatch):
    for name in ("XCOMPAT_CONFIG", "XCOMPAT_TARGETS"):
        monkeypatch.delenv(name, raising=False)
