"""Architectures from the list of transformers. The options are tiny sizes, and values of published models."""

from xcompat_inside.model_probe import payload

from . import _tiny
from ._tiny import (
    AUDIO,
    CAUSAL,
    ENCODER,
    IMAGE,
    IMAGE_TEXT,
    MASKED,
    PROMPTED,
    SEQ2SEQ,
    SPEECH,
    TWO_TOWERS,
    VISION,
)

_CONVOLUTIONS = {
    "conv_dim": [16, 16],
    "conv_stride": [5, 4],
    "conv_kernel": [10, 4],
    "num_conv_pos_embeddings": 8,
    "num_conv_pos_embedding_groups": 2,
}
_LATENT = {"kv_lora_rank": 8, "q_lora_rank": 8, "qk_rope_head_dim": 8, "qk_nope_head_dim": 8, "v_head_dim": 8}
_LLAVA = {
    "text_config": {**TWO_TOWERS["text_config"], "model_type": "llama", "num_key_value_heads": 4},
    "vision_config": {**TWO_TOWERS["vision_config"], "model_type": "clip_vision_model", "patch_size": 32},
    "image_token_index": 68,  # The input has this id once, and the picture is one patch.
}

ARCHITECTURES = {
    "albert": (MASKED, {}),
    "bart": (SEQ2SEQ, {}),
    "beit": (IMAGE, {"out_indices": [1, 2]}),
    "bert": (MASKED, {}),
    "bloom": (CAUSAL, {}),
    "clip": (IMAGE_TEXT, TWO_TOWERS),
    "codegen": (CAUSAL, {"rotary_dim": 4}),
    "cohere": (CAUSAL, {"rope_theta": 8e6}),
    "convnext": (IMAGE, {"hidden_sizes": [8, 16], "depths": [1, 1], "num_stages": 2, "patch_size": 4}),
    "deberta-v2": (ENCODER, {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]}),
    "deepseek_v3": (
        CAUSAL,
        {**_LATENT, "num_key_value_heads": 4, "first_k_dense_replace": 1, "n_group": 1, "topk_group": 1},
    ),
    "dinov2": (VISION, {}),
    "distilbert": (MASKED, {}),
    "electra": (MASKED, {}),
    "falcon": (CAUSAL, {}),
    "gemma": (CAUSAL, {}),
    "gemma2": (CAUSAL, {"sliding_window": 16, "query_pre_attn_scalar": 8}),
    "gemma3_text": (CAUSAL, {"sliding_window": 16, "num_hidden_layers": 6, "rope_local_base_freq": 2e3}),
    "gpt2": (CAUSAL, {}),
    "gpt_bigcode": (CAUSAL, {}),
    "gpt_neo": (CAUSAL, {"attention_types": [[["global", "local"], 1]], "window_size": 16}),
    "gpt_neox": (CAUSAL, {"rotary_pct": 0.5, "rotary_emb_base": 1000}),
    "gpt_oss": (CAUSAL, {"sliding_window": 16}),
    "gptj": (CAUSAL, {"rotary_dim": 4}),
    "granite": (CAUSAL, {"embedding_multiplier": 2.0, "logits_scaling": 4.0}),
    "hubert": (AUDIO, _CONVOLUTIONS),
    "llama": (CAUSAL, {"num_key_value_heads": 4}),
    "llava": (PROMPTED, _LLAVA),
    "m2m_100": (SEQ2SEQ, {}),
    "mamba": (CAUSAL, {"intermediate_size": 64, "state_size": 4}),
    "mamba2": (CAUSAL, {"head_dim": 16, "n_groups": 1, "state_size": 4, "chunk_size": 16}),
    "marian": (SEQ2SEQ, {"decoder_vocab_size": 512}),
    "mistral": (CAUSAL, {"sliding_window": 16}),
    "mixtral": (CAUSAL, {}),
    "mobilenet_v2": (IMAGE, {"depth_multiplier": 0.1, "finegrained_output": False}),
    "modernbert": (MASKED, {"local_attention": 16, "global_rope_theta": 5e3, "local_rope_theta": 500.0}),
    "mpnet": (MASKED, {}),
    "mt5": (SEQ2SEQ, {}),
    "olmo": (CAUSAL, {}),
    "olmo2": (CAUSAL, {"rope_theta": 5e5}),
    "opt": (CAUSAL, {}),
    "phi": (CAUSAL, {}),
    "phi3": (CAUSAL, {}),
    "qwen2": (CAUSAL, {"rope_theta": 1e6}),
    "qwen2_moe": (CAUSAL, {}),
    "qwen3": (CAUSAL, {"rope_theta": 1e6}),
    "qwen3_moe": (CAUSAL, {}),
    "resnet": (IMAGE, {"hidden_sizes": [8, 16], "depths": [1, 1], "embedding_size": 8}),
    "roberta": (MASKED, {}),
    "siglip": (IMAGE_TEXT, TWO_TOWERS),
    "smollm3": (CAUSAL, {"no_rope_layer_interval": 2}),
    "stablelm": (CAUSAL, {}),
    "starcoder2": (CAUSAL, {"rope_theta": 1e5}),
    "swin": (
        IMAGE,
        {"embed_dim": 8, "depths": [2, 1], "num_heads": [2, 2], "patch_size": 4, "window_size": 4},
    ),
    "t5": (SEQ2SEQ, {"decoder_start_token_id": 0}),
    "vit": (IMAGE, {}),
    "wav2vec2": (AUDIO, _CONVOLUTIONS),
    "whisper": (SPEECH, {"num_mel_bins": 16, "max_source_positions": 32, "begin_suppress_tokens": None}),
    "xlm-roberta": (MASKED, {}),
}

for name, (run, options) in ARCHITECTURES.items():
    payload(f"architectures/{name}", f"a tiny {name}", _tiny.saver(name, run, **options), model=run)
