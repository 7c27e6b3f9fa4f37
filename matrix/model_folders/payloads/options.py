"""Options of a model's config that published models set, one in each payload."""

from xcompat_inside.model_probe import needs, payload

from . import _tiny
from ._tiny import CAUSAL, CLASSIFIER, MASKED, SEQ2SEQ


def option(name, description, model_type, run=CAUSAL, since="4.30", keys=(), **options):
    def save(folder):
        needs("transformers", since)
        return _tiny.saver(model_type, run, keys, **options)(folder)

    payload(f"options/{name}", description, save, model=run)


def llama(name, description, **options):
    option(name, description, "llama", since="4.44", **{"num_key_value_heads": 4, **options})


_LLAMA3 = {"low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 32}

llama("rope_theta", "a Llama with another rotary base", rope_theta=5e5)
llama("rope_linear", "a Llama with linear rotary scaling", rope_scaling={"type": "linear", "factor": 4.0})
llama(
    "rope_llama3", "Llama 3's rotary scaling", rope_scaling={"rope_type": "llama3", "factor": 4.0, **_LLAMA3}
)
llama("attention_bias", "a Llama with biases", attention_bias=True)
llama("grouped_queries", "a Llama with fewer heads for keys than for queries", num_key_value_heads=2)
llama("tied_head", "a Llama whose head is its embeddings", tie_word_embeddings=True)
option("head_dim", "a Llama with wide heads", "llama", keys=["head_dim"], head_dim=16, num_key_value_heads=4)
option(
    "rope_yarn",
    "a Qwen2 with YaRN",
    "qwen2",
    since="4.45",
    rope_scaling={"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 32},
)
option("partial_rotary", "a Phi that rotates a quarter of each head", "phi", partial_rotary_factor=0.25)
option(
    "layer_windows",
    "a Qwen2 with a sliding window in one layer",
    "qwen2",
    use_sliding_window=True,
    sliding_window=16,
    max_window_layers=1,
)
option(
    "relative_positions",
    "a BERT with relative positions",
    "bert",
    MASKED,
    keys=["position_embedding_type"],
    position_embedding_type="relative_key",
)
option("untied_head", "a BERT with a head of its own", "bert", MASKED, tie_word_embeddings=False)
option(
    "labels", "a classifier with three labels", "bert", CLASSIFIER, id2label={0: "no", 1: "maybe", 2: "yes"}
)
option(
    "gated_t5",
    "a T5 1.1, which has a head of its own and does not scale its outputs",
    "t5",
    SEQ2SEQ,
    feed_forward_proj="gated-gelu",
    tie_word_embeddings=False,
    decoder_start_token_id=0,
)
option(
    "layer_scaling", "a GPT-2 that scales attention by layer", "gpt2", scale_attn_by_inverse_layer_idx=True
)
option(
    "stale_option",
    "a BERT that names relative positions, in a version that has none",
    "bert",
    MASKED,
    since="5.0",
    position_embedding_type="relative_key",
)
option(
    "longrope",
    "a Phi-3 with LongRoPE",
    "phi3",
    original_max_position_embeddings=64,
    rope_scaling={
        "type": "longrope",
        "short_factor": [1.0, 1.1, 1.2, 1.3],
        "long_factor": [1.0, 3.0, 9.0, 20.0],
    },
)
option(
    "scaled_global_layers",
    "a Gemma 3 with linear rotary scaling",
    "gemma3_text",
    num_hidden_layers=6,
    sliding_window=16,
    rope_scaling={"rope_type": "linear", "factor": 8.0},
)
