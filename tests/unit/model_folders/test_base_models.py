"""Where the config of an adapter's base model is found, and which ones are never shown to a library."""

import json

import pytest

from xcompat.model_folders.base_models import base_config
from xcompat.model_folders.contents import Contents

CONFIG = {"model_type": "toy"}


def config_for(name):
    adapter = json.dumps({"base_model_name_or_path": name}).encode()
    text = base_config(Contents("in", {"adapter_config.json": adapter}, {}, {}, {}))
    return json.loads(text) if text else None


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    return tmp_path / "home/hub"


def test_it_is_found_in_a_folder_and_in_the_hubs_cache(tmp_path, hub):
    for folder in (tmp_path, hub / "models--us--toy/snapshots/abc"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(json.dumps(CONFIG))
    assert config_for("us/toy") is None
    (hub / "models--us--toy/refs").mkdir()
    (hub / "models--us--toy/refs/main").write_text("abc")
    assert config_for("us/toy") == config_for(str(tmp_path)) == CONFIG


@pytest.mark.parametrize(
    "text", ['{"auto_map": {"AutoModel": "mine.Model"}}', "{cut", "{}" + " " * (1 << 20)], ids=len
)
def test_a_config_that_names_code_or_is_none_is_not_shown(tmp_path, text):
    (tmp_path / "config.json").write_text(text)
    assert config_for(str(tmp_path)) is None


@pytest.mark.parametrize("name", [None, "", 7, ["a"], "a\0b", "us/absent"])
def test_any_other_name_has_no_config(name):
    assert config_for(name) is None
