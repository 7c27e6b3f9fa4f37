"""Reports what timm makes of a folder."""

from __future__ import annotations

import os
from typing import Any

import timm

from . import running
from .reports import plain, read_json
from .stand_ins import replacing


def look_at_model(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    # Only recent releases load a folder. All load from the Hub, so the folder's files stand for the Hub's.
    hub = timm.models._hub

    def download(original: Any, *arguments: Any, filename: str = "", **options: Any) -> str:
        path = os.path.join(folder, filename or arguments[1])
        if not os.path.isfile(path):
            raise hub.EntryNotFoundError(f"there is no {os.path.basename(path)}")
        return path

    view["class"] = read_json(folder, "config.json").get("architecture")
    with replacing(hub, "hf_hub_download", download), running.loading(folder, view):
        model = timm.create_model("hf-hub:local/folder", pretrained=True)
    running.settle(model, view)
    settings = plain(timm.data.resolve_data_config({}, model=model))
    view["config"] = {
        key: settings.get(key) for key in ("input_size", "mean", "std", "interpolation", "crop_pct")
    }
    running.run(model, view, "a picture", lambda: model(running.noise(1, *settings["input_size"])))
