"""Builds tiny random models of transformers, and names the ways to run them."""

import transformers
from xcompat_inside.model_probe import Unavailable, randomize

CAUSAL = {"auto": "AutoModelForCausalLM", "feed": ["input_ids"]}
MASKED = {"auto": "AutoModelForMaskedLM", "feed": ["input_ids"]}
ENCODER = {"auto": "AutoModel", "feed": ["input_ids"]}
CLASSIFIER = {"auto": "AutoModelForSequenceClassification", "feed": ["input_ids"]}
SEQ2SEQ = {"auto": "AutoModelForSeq2SeqLM", "feed": ["input_ids", "decoder_input_ids"]}
IMAGE = {"auto": "AutoModelForImageClassification", "feed": ["pixel_values"]}
VISION = {"auto": "AutoModel", "feed": ["pixel_values"]}
IMAGE_TEXT = {"auto": "AutoModel", "feed": ["input_ids", "pixel_values"]}
PROMPTED = {"auto": "AutoModelForPreTraining", "feed": ["input_ids", "attention_mask", "pixel_values"]}
AUDIO = {"auto": "AutoModelForCTC", "feed": ["input_values"]}
SPEECH = {"auto": "AutoModelForSpeechSeq2Seq", "feed": ["input_features", "decoder_input_ids"]}

# Each architecture takes those of these sizes that its config has.
_SIZES = {
    512: "vocab_size",
    128: "max_position_embeddings n_positions max_seq_len max_target_positions",
    48: "intermediate_size d_ff ffn_dim encoder_ffn_dim decoder_ffn_dim hidden_dim n_inner",
    32: "hidden_size d_model n_embd dim embedding_size word_embed_proj_dim image_size pooler_hidden_size",
    16: "moe_intermediate_size shared_expert_intermediate_size",
    8: "head_dim d_kv patch_size",
    4: "num_attention_heads n_head n_heads num_heads encoder_attention_heads decoder_attention_heads "
    "attention_heads num_local_experts num_experts n_routed_experts",
    2: "num_hidden_layers n_layer n_layers num_layers num_decoder_layers encoder_layers decoder_layers "
    "num_key_value_heads num_experts_per_tok",
}
_TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
_ROTARY = ("rope_theta", "rope_scaling", "rope_local_base_freq", "partial_rotary_factor")

TOWER = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 1, "num_attention_heads": 4}
TWO_TOWERS = {
    "text_config": {**TOWER, "vocab_size": 512, "bos_token_id": 1, "eos_token_id": 2, "pad_token_id": 0},
    "vision_config": {**TOWER, "image_size": 32, "patch_size": 8},
}


def config(model_type, needs=(), **options):
    """Return a tiny config. The payload is left out where the config lacks one of the keys in `needs`."""
    if model_type not in transformers.CONFIG_MAPPING:
        raise Unavailable(f"transformers lacks {model_type}")
    kind = transformers.CONFIG_MAPPING[model_type]
    defaults = kind().to_dict()
    for key in needs:
        if key not in defaults and not (key in _ROTARY and "rope_parameters" in defaults):
            raise Unavailable(f"{model_type} lacks {key}")
    sizes = {key: size for size, keys in _SIZES.items() for key in keys.split() if key in defaults}
    tokens = {key: value for key, value in _TOKENS.items() if defaults.get(key) is not None}
    return kind(**{**sizes, **tokens, **options})


def model(model_type, run, needs=(), **options):
    """Return a tiny random model, of the class that `run` loads."""
    return randomize(getattr(transformers, run["auto"]).from_config(config(model_type, needs, **options)))


def saver(model_type, run, needs=(), **options):
    """Return a function that saves a tiny random model, and returns it."""

    def save(folder):
        made = model(model_type, run, needs, **options)
        made.save_pretrained(folder)
        return made

    return save
