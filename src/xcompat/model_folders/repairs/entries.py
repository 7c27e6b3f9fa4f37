"""The table of repairs. For a problem, the entries that it calls for are tried in this order.

An entry keeps what the folder means. Where both can stand in one file, it adds the old spelling and leaves
the new one, so that the folder still works for its writer.
"""

from __future__ import annotations

from typing import Collection, NamedTuple, Sequence

from xcompat.model_folders.problems import Part, Problem
from xcompat.model_folders.repairs import equivalents, layout, options, tokenizer_files
from xcompat.model_folders.repairs.draft import Edit
from xcompat.model_folders.repairs.options import (
    carry,
    change,
    copy,
    drop,
    only_if,
    put,
    rename,
    replace,
    rotary_scaling,
)
from xcompat.reason_codes import ReasonCode


class Entry(NamedTuple):
    """One repair."""

    description: str
    parts: Collection[Part]
    codes: Collection[ReasonCode]
    edits: Sequence[Edit]
    save_argument: str = ""
    """An argument of `save_pretrained` that has the same effect, if there is one."""

    def is_called_for(self, problem: Problem) -> bool:
        return problem.part in self.parts and problem.code in self.codes


_MODEL, _ADAPTER, _SENTENCES = [Part.MODEL], [Part.ADAPTER], [Part.SENTENCE_MODEL]
_PROCESSOR = [Part.PROCESSOR]
_TOKENIZERS = [Part.TOKENIZER, Part.PROCESSOR]
_NETWORKS = [Part.MODEL, Part.ADAPTER, Part.DIFFUSION_MODEL, Part.TIMM_MODEL]

_ERROR = [ReasonCode.LIBRARY_ERROR]
_NAMES = [ReasonCode.MISSING_WEIGHTS, ReasonCode.UNUSED_WEIGHTS]
_MISREAD = [*_ERROR, ReasonCode.IGNORED_OPTION, ReasonCode.OTHER_OUTPUTS, ReasonCode.WEIGHT_SHAPE]
_OUTPUTS = [ReasonCode.OTHER_OUTPUTS]
_TOKENS = [ReasonCode.OTHER_TOKENS]
_TEMPLATE = [ReasonCode.CHAT_TEMPLATE]

_CONFIG, _MODULES, _PREPROCESSOR = "config.json", "*/config.json", "preprocessor_config.json"
_GLOBAL, _LOCAL = "rope_parameters.full_attention", "rope_parameters.sliding_attention"
_THETA, _SHARE = "rope_parameters.rope_theta", "rope_parameters.partial_rotary_factor"
_TRANSFORMER = "sentence_bert_config.json"
_STATES, _LOGITS = (
    {"method": "forward", "method_output_name": name} for name in ("last_hidden_state", "logits")
)

ENTRIES = (
    Entry("removed the byte order mark", list(Part), _ERROR, [layout.strip_byte_order_marks]),
    # Models
    Entry("wrote infinity as a plain number", _MODEL, _MISREAD, [options.plain_floats]),
    Entry(
        "wrote the rotary parameters under their older keys, such as rope_theta",
        _MODEL,
        _MISREAD,
        [copy(_CONFIG, rope_theta=_THETA, partial_rotary_factor=_SHARE), rotary_scaling("rope_parameters")],
    ),
    Entry(
        "wrote the rotary parameters as rotary_emb_base and rotary_pct",
        _MODEL,
        _MISREAD,
        [copy(_CONFIG, rotary_emb_base=_THETA, rotary_pct=_SHARE)],
    ),
    Entry(
        "wrote the rotary parameters as rope_theta, rope_local_base_freq and rope_scaling",
        _MODEL,
        _MISREAD,
        [
            copy(_CONFIG, rope_theta=f"{_GLOBAL}.rope_theta", rope_local_base_freq=f"{_LOCAL}.rope_theta"),
            rotary_scaling(_GLOBAL, "rope_type"),
        ],
    ),
    Entry(
        "wrote the rotary parameters as global_rope_theta and local_rope_theta",
        _MODEL,
        _MISREAD,
        [copy(_CONFIG, global_rope_theta=f"{_GLOBAL}.rope_theta", local_rope_theta=f"{_LOCAL}.rope_theta")],
    ),
    Entry(
        "wrote out the options that the target would take to be something else",
        _MODEL,
        _MISREAD + _NAMES,
        [options.state_options],
    ),
    Entry("removed the options that the writer ignores", _MODEL, _OUTPUTS + _NAMES, [options.drop_ignored]),
    Entry(
        "named the backbone of timm at the top of the config",
        _MODEL,
        _ERROR,
        [
            only_if(_CONFIG, "backbone_config.model_type", "timm_backbone"),
            copy(_CONFIG, backbone="backbone_config.backbone"),
            put(_CONFIG, backbone_config=None, use_timm_backbone=True, use_pretrained_backbone=False),
        ],
    ),
    Entry(
        "kept generate from taking its settings from config.json",
        _MODEL,
        [ReasonCode.IGNORED_OPTION],
        [drop("generation_config.json", _from_model_config=True)],
    ),
    Entry(
        "untied the head, which older versions take to mean that its input is not scaled",
        _MODEL,
        _MISREAD,
        [
            only_if(_CONFIG, "is_encoder_decoder", True),
            put(_CONFIG, tie_word_embeddings=False),
            layout.repeat_tensor(r"shared\.weight", "lm_head.weight"),
        ],
    ),
    Entry(
        "stored the head's bias under both of its names",
        _MODEL,
        [ReasonCode.MISSING_WEIGHTS, ReasonCode.OTHER_OUTPUTS],
        [layout.repeat_tensor(r"(lm_head|(?:cls\.)?predictions)\.bias", r"\1.decoder.bias")],
    ),
    Entry("stored tied weights under each name", _MODEL, [ReasonCode.MISSING_WEIGHTS], [layout.store_tied]),
    Entry(
        "chose the plain implementation of attention, which heeds every option",
        _MODEL,
        [ReasonCode.OTHER_OUTPUTS, ReasonCode.IGNORED_OPTION],
        [put(_CONFIG, _attn_implementation="eager")],
    ),
    # Some writers' attention ignores an option. These are kept only if the outputs then match the writer's.
    Entry(
        "turned off the capping of attention scores, which the writer's default attention does not apply",
        _MODEL,
        _OUTPUTS,
        [change(_CONFIG, attn_logit_softcapping=None)],
    ),
    Entry(
        "turned off the scaling of attention by layer, which the writer's default attention does not apply",
        _MODEL,
        _OUTPUTS,
        [change(_CONFIG, scale_attn_by_inverse_layer_idx=False)],
    ),
    Entry(
        "turned off the sliding window, which the writer's default attention does not apply",
        _MODEL,
        _OUTPUTS,
        [change(_CONFIG, use_sliding_window=False)],
    ),
    Entry(
        "removed the sliding window, which the writer's default attention does not apply",
        _MODEL,
        _OUTPUTS,
        [change(_CONFIG, sliding_window=None)],
    ),
    # Tokenizers and processors
    Entry("wrote the merges as text", _TOKENIZERS, _ERROR, [tokenizer_files.merges_as_text]),
    Entry("gave Metaspace its add_prefix_space", _TOKENIZERS, _ERROR, [tokenizer_files.prefix_space]),
    Entry(
        "listed the special tokens as additional_special_tokens",
        _TOKENIZERS,
        _ERROR + _TOKENS,
        [tokenizer_files.special_tokens_as_list],
    ),
    Entry(
        "removed an add_prefix_space that is null",
        _TOKENIZERS,
        _ERROR,
        [drop(tokenizer_files.CONFIG, add_prefix_space=None)],
    ),
    Entry(
        "stated the inputs that the tokenizer returns", _TOKENIZERS, _TOKENS, [tokenizer_files.input_names]
    ),
    Entry(
        "named the generic tokenizer class, which runs tokenizer.json as it is",
        _TOKENIZERS,
        _ERROR + _TOKENS,
        [tokenizer_files.generic_class],
    ),
    Entry(
        "wrote the vocabulary in the files that the tokenizer's class reads",
        [*_TOKENIZERS, Part.PIPELINE],
        _ERROR + _TOKENS,
        [tokenizer_files.vocabulary_files],
    ),
    Entry(
        "named the classes that read tokenizer.json", [Part.PIPELINE], _ERROR, [tokenizer_files.fast_classes]
    ),
    Entry(
        "copied the chat template into the tokenizer's config",
        [Part.TOKENIZER],
        _TEMPLATE,
        [tokenizer_files.templates_in_config],
        "save_jinja_files=False",
    ),
    Entry(
        "copied the chat template into chat_template.json",
        _PROCESSOR,
        _TEMPLATE,
        [tokenizer_files.template_for_processor],
    ),
    Entry(
        "wrote out a setting whose default differs",
        [Part.TOKENIZER],
        [ReasonCode.IGNORED_OPTION],
        [options.state_setting],
    ),
    Entry(
        "gave each processor its own file", _PROCESSOR, _MISREAD, [tokenizer_files.processors_in_own_files]
    ),
    Entry(
        "named the image processor without its backend",
        _PROCESSOR,
        _ERROR,
        [replace(_PREPROCESSOR, "image_processor_type", "(.+)(?:Fast|Pil)", r"\1")],
    ),
    Entry(
        "named the feature extractor as an image processor",
        _PROCESSOR,
        _ERROR,
        [
            rename(_PREPROCESSOR, image_processor_type="feature_extractor_type"),
            replace(_PREPROCESSOR, "image_processor_type", "(.+)FeatureExtractor", r"\1ImageProcessor"),
        ],
    ),
    Entry(
        "told the processor how many tokens a picture takes",
        _PROCESSOR,
        _ERROR,
        [
            only_if(_CONFIG, "vision_config.model_type", "clip_vision_model"),
            carry(
                _CONFIG,
                "processor_config.json",
                patch_size="vision_config.patch_size",
                vision_feature_select_strategy="vision_feature_select_strategy",
            ),
            put("processor_config.json", num_additional_image_tokens=1),  # This is CLIP's class token.
        ],
    ),
    # Adapters and diffusers
    Entry(
        "removed the options that the target lacks, which were at their defaults",
        [Part.ADAPTER, Part.SCHEDULER, Part.DIFFUSION_MODEL, Part.GENERATION],
        _ERROR,
        [options.drop_unneeded],
    ),
    Entry("carried rank stabilization in lora_alpha", _ADAPTER, _MISREAD, [equivalents.rslora_as_alpha]),
    Entry("listed the adapted modules one by one", _ADAPTER, _MISREAD, [equivalents.list_adapted_modules]),
    Entry(
        "gave the saved modules their whole names",
        _ADAPTER,
        [*_MISREAD, ReasonCode.NOT_COMPARED],
        [equivalents.list_saved_modules],
    ),
    Entry("wrote out the rescaled betas", [Part.SCHEDULER], _MISREAD, [equivalents.zero_snr_as_betas]),
    # sentence-transformers
    Entry(
        "named the module that fills masks by its older class",
        _SENTENCES,
        _ERROR,
        [
            only_if(_TRANSFORMER, "transformer_task", "fill-mask"),
            replace(
                "modules.json",
                "type",
                r".+\.Transformer",
                "sentence_transformers.sparse_encoder.models.MLMTransformer",
            ),
            drop(_TRANSFORMER, transformer_task="fill-mask", modality_config={"text": _LOGITS}),
        ],
    ),
    Entry(
        "copied the reranker's activation into config.json",
        _SENTENCES,
        _OUTPUTS,
        [
            carry(
                "config_sentence_transformers.json",
                _CONFIG,
                sbert_ce_default_activation_function="activation_fn",
            )
        ],
    ),
    Entry(
        "wrote the reranker's activation under its older key",
        _SENTENCES,
        _OUTPUTS,
        [copy(_CONFIG, sbert_ce_default_activation_function="sentence_transformers.activation_fn")],
    ),
    Entry(
        "named the modules by their older paths",
        _SENTENCES,
        _ERROR,
        [
            replace(
                "modules.json",
                "type",
                r"sentence_transformers\.(?:base|sentence_transformer)\.modules\.(?:\w+\.)?(\w+)",
                r"sentence_transformers.models.\1",
            ),
            replace(
                "modules.json",
                "type",
                r"sentence_transformers\.sparse_encoder\.modules\.(?:\w+\.)?(\w+)",
                r"sentence_transformers.sparse_encoder.models.\1",
            ),
        ],
    ),
    Entry(
        "removed the modules' options that the target lacks, which were at their defaults",
        _SENTENCES,
        _ERROR,
        [
            drop(
                "*sentence_bert_config.json",
                transformer_task="feature-extraction",
                modality_config={"text": _STATES},
                module_output_name="token_embeddings",
            ),
            drop(
                _MODULES,
                module_input_name="sentence_embedding",
                module_output_name="sentence_embedding",
                pooling_mode_weightedmean_tokens=False,
                pooling_mode_lasttoken=False,
                include_prompt=True,
                embedding_dimension=None,
            ),
        ],
    ),
    Entry("wrote the way of pooling as flags", _SENTENCES, _ERROR, [equivalents.pooling_as_flags]),
    Entry("stored the modules' weights with torch.save", _SENTENCES, _ERROR, [layout.as_pickles(".+")]),
    Entry("stored the modules' weights as safetensors", _SENTENCES, _ERROR, [layout.as_safetensors(".+")]),
    # The layout of the weights comes last, because it rewrites the large files.
    Entry(
        "removed a wrapper's prefix from the weights' names",
        _NETWORKS,
        _ERROR + _NAMES,
        [layout.strip_wrappers],
    ),
    Entry("gave the weights' names the prefix that the model has", _NETWORKS, _NAMES, [layout.match_prefix]),
    Entry("recorded in the safetensors that they are for torch", _NETWORKS, _ERROR, [layout.add_metadata]),
    Entry("joined the shards", _NETWORKS, _ERROR, [layout.join_shards], 'max_shard_size="1000GB"'),
    Entry(
        "stored the weights as safetensors",
        _NETWORKS,
        _ERROR,
        [layout.as_safetensors()],
        "safe_serialization=True",
    ),
    Entry(
        "stored the weights with torch.save",
        _NETWORKS,
        _ERROR,
        [layout.as_pickles()],
        "safe_serialization=False",
    ),
    Entry(
        "joined the shards, and stored them with torch.save",
        _NETWORKS,
        _ERROR,
        [layout.join_shards, layout.as_pickles()],
    ),
)
