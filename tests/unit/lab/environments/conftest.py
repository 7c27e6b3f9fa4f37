import functools
import http.server
import json
import os
import threading
from types import SimpleNamespace

import pytest

from support.toy_builds import NAME, toy_project
from xcompat.cli import main
from xcompat.config import load_config
from xcompat.lab.environments import load_catalog


@pytest.fixture(autouse=True)
def _own_machine(tmp_path, monkeypatch):
    """An empty cache and home, and registries and an engine that lie in the test's folder."""
    for name in list(os.environ):
        if (
            name.upper().startswith(("CONDA", "MAMBA", "XCOMPAT_", "XDG_", "DOCKER_"))
            or "proxy" in name.lower()
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XCOMPAT_CACHE_DIR", str(tmp_path / "my cache"))
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", (tmp_path / "mirror").as_uri())
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def toy(tmp_path):
    """Gives the toy environment as a new process would see it."""
    config = toy_project(tmp_path)
    return lambda: load_catalog(load_config(config))[NAME]


@pytest.fixture
def catalog_of(tmp_path):
    def load(text="", runner=None):
        (tmp_path / "xcompat.toml").write_text(text)
        return load_catalog(load_config(tmp_path / "xcompat.toml"), runner)

    return load


@pytest.fixture
def env(capsys):
    def run(*words):
        code = main(["env", *map(str, words)])
        out, err = capsys.readouterr()
        rows = json.loads(out)["environments"] if "--json" in words and out else None
        return SimpleNamespace(code=code, out=out, err=err, rows=rows)

    return run


@pytest.fixture
def web_mirror(tmp_path):
    """`mirror/` on loopback. It answers 503 to as many requests as `failures` says."""
    state = SimpleNamespace(failures=0)

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            state.failures -= 1
            return self.send_error(503) if state.failures >= 0 else super().do_GET()

        def log_message(self, *args):
            pass

    handler = functools.partial(Handler, directory=tmp_path / "mirror")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        state.address = f"127.0.0.1:{server.server_port}"
        yield state
        server.shutdown()
