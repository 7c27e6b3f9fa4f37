"""Finds the config of an adapter's base model on this machine. Nothing is downloaded."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path

from xcompat.model_folders.contents import Contents
from xcompat.model_folders.screening import dangers

_MOST_BYTES = 1 << 20


def base_config(contents: Contents) -> str:
    """Return the text of the config, from a folder or the Hub's cache. Return "" if there is no safe one."""
    adapter = contents.table("adapter_config.json")
    name = adapter.get("base_model_name_or_path")
    with contextlib.suppress(OSError, ValueError, RecursionError):
        if name and isinstance(name, str):
            path = (Path(name) if os.path.isdir(name) else _cached(name)) / "config.json"
            if path.is_file() and path.stat().st_size <= _MOST_BYTES:
                data = path.read_bytes()
                if not dangers(Contents("", {"config.json": data}, {}, {}, {})):
                    return json.dumps(json.loads(data))
    return ""


def _cached(name: str) -> Path:
    """Return the folder in which huggingface_hub keeps the main branch of a model."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    model = cache / "--".join(["models", *name.split("/")])
    return model / "snapshots" / (model / "refs" / "main").read_text().strip()
