"""Says whether this generation has the architectures that a folder names."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any


def has_architecture(folder: Path) -> bool:
    """Whether the libraries know each kind of model, adapter and scheduler in the folder."""
    for path in folder.rglob("*config.json"):
        try:
            config = json.loads(path.read_bytes())
        except ValueError:
            continue
        if not _is_known(path.name, config):
            return False
    return True


def _is_known(file: str, config: dict[str, Any]) -> bool:
    if "_class_name" in config:
        import diffusers

        return hasattr(diffusers, config["_class_name"])
    if "peft_type" in config:
        import peft

        return config["peft_type"] in peft.PeftType.__members__
    if "pretrained_cfg" in config:
        import timm

        return bool(timm.is_model(config["architecture"]))
    if file == "config.json" and "model_type" in config:
        import transformers

        return config["model_type"] in transformers.CONFIG_MAPPING
    return True
