"""Edits that carry an option, which the target lacks, by an exact equivalent that it has."""

from __future__ import annotations

import itertools
import math
import operator
import re

from xcompat.model_folders.repairs.draft import Draft

_ADAPTER = "adapter_config.json"
_ADAPTED = r"base_model\.model\.(.+?)\.lora_(?:embedding_)?A(?:\.weight)?"
_POOLING_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}


def rslora_as_alpha(draft: Draft) -> None:
    """A LoRA scales by alpha / r, and a rank-stabilized one by alpha / sqrt(r)."""
    config = draft.document(_ADAPTER)
    if not config.get("use_rslora") or config.get("alpha_pattern"):
        return
    del config["use_rslora"]
    alpha = config["lora_alpha"]
    config["lora_alpha"] = alpha * math.sqrt(config["r"])
    if config.get("rank_pattern"):
        config["alpha_pattern"] = {
            key: alpha * math.sqrt(rank) for key, rank in config["rank_pattern"].items()
        }


def list_adapted_modules(draft: Draft) -> None:
    """Name each module that has weights in the adapter, in place of a rule with exceptions."""
    config = draft.document(_ADAPTER)
    matches = (re.fullmatch(_ADAPTED, name) for name in _tensor_names(draft))
    modules = sorted({match[1] for match in matches if match})
    if modules and config.get("exclude_modules") and config.get("layers_to_transform") is None:
        del config["exclude_modules"]
        config["target_modules"] = modules


def list_saved_modules(draft: Draft) -> None:
    """Give the fully trained modules their whole names, because versions match a short one differently."""
    config = draft.document(_ADAPTER)
    whole: list[str] = []
    for short in config["modules_to_save"]:
        pattern = rf"base_model\.model\.((?:.+\.)?{re.escape(short)})\."
        matches = (re.match(pattern, name) for name in _tensor_names(draft))
        whole += sorted({match[1] for match in matches if match}) or [short]
    config["modules_to_save"] = whole


def zero_snr_as_betas(draft: Draft) -> None:
    """Write out the betas that a scheduler rescales so that its last step is pure noise."""
    config = draft.document("scheduler_config.json")
    power = {"linear": 1, "scaled_linear": 2}[config["beta_schedule"]]
    steps = config["num_train_timesteps"]
    if not config.pop("rescale_betas_zero_snr") or config.get("trained_betas") or steps > 100_000:
        raise ValueError("the betas are not those of the schedule, rescaled")
    first, last = (config[key] ** (1 / power) for key in ("beta_start", "beta_end"))
    alphas = (1 - (first + (last - first) * step / (steps - 1)) ** power for step in range(steps))
    signal = [math.sqrt(product) for product in itertools.accumulate(alphas, operator.mul)]
    kept = [((value - signal[-1]) * signal[0] / (signal[0] - signal[-1])) ** 2 for value in signal]
    config["trained_betas"] = [1 - now / before for before, now in zip([1.0, *kept], kept)]


def pooling_as_flags(draft: Draft) -> None:
    """Write the ways of pooling as flags. Flags always join their results in one order."""
    for config in draft.documents("*/config.json"):
        given = config.get("pooling_mode")
        modes = [given] if isinstance(given, str) else given
        if modes and modes == [mode for mode in _POOLING_FLAGS if mode in modes]:
            del config["pooling_mode"]
            config["word_embedding_dimension"] = config.pop("embedding_dimension")
            config.update({flag: mode in modes for mode, flag in _POOLING_FLAGS.items()})


def _tensor_names(draft: Draft) -> list[str]:
    return [name for file, weights in draft.weights.items() if "/" not in file for name in weights.tensors]
