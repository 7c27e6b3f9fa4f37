"""The base model of the adapters. Each generation builds it anew, so only the adapter travels."""

from __future__ import annotations

from typing import Any

from .inputs import randomize


def adapter_base() -> Any:
    """Return a tiny Llama that has the same weights in every generation."""
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=128, pad_token_id=0, **sizes))
    model.name_or_path = model.config._name_or_path = "xcompat/tiny-llama"
    return randomize(model)
