import sys

import pytest

# These import modules that Windows lacks.
collect_ignore = ["unit/cli/test_streams_and_signals.py"] if sys.platform == "win32" else []


@pytest.fixture(autouse=True)
def _no_ambient_config(monkeypatch):
    for name in ("XCOMPAT_CONFIG", "XCOMPAT_TARGETS"):
        monkeypatch.delenv(name, raising=False)
    # Otherwise the output of the tests would change when the shipped evidence turns six months old.
    monkeypatch.setenv("XCOMPAT_IGNORE_OLD_EVIDENCE", "1")
