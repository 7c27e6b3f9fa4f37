"""Tokenizers and chat templates, each beside a model of the architecture that it belongs to."""

from tokenizers.processors import RobertaProcessing
from xcompat_inside.model_probe import needs, payload

from . import _tiny
from ._tiny import CAUSAL, MASKED, SEQ2SEQ
from ._vocabularies import byte_level, qwen, sentence_piece, unigram, word_piece, wrapped

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message['role'] }}\n{{ message['content'] }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
BRACKETS = (
    "{{ bos_token }}{% for message in messages %}[{{ message.role }}] {{ message.content }}{% endfor %}"
)
_MARKS = ("<|endoftext|>", "<|im_start|>", "<|im_end|>")
_ENDS = {"bos_token": "<|endoftext|>", "eos_token": "<|endoftext|>"}
_BERT = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
_MODELS = {
    "gpt2": (CAUSAL, {}),
    "llama": (CAUSAL, {"num_key_value_heads": 4}),
    "qwen2": (CAUSAL, {}),
    "bert": (MASKED, {}),
    "roberta": (MASKED, {}),
    "t5": (SEQ2SEQ, {"decoder_start_token_id": 0}),
}


def tokenizer(name, model_type, since="4.30", **parts):
    def register(make):
        run, options = _MODELS[model_type]

        def save(folder):
            needs("transformers", since)
            saved = _tiny.saver(model_type, run, **options)(folder)
            make().save_pretrained(folder)
            return saved

        tokens = {"token_types": model_type == "bert"}
        payload(f"tokenization/{name}", make.__doc__, save, model=run, tokenizer=tokens, **parts)

    return register


@tokenizer("gpt2", "gpt2")
def _():
    """byte-level BPE in GPT-2's class"""
    return wrapped(byte_level(), "GPT2TokenizerFast")


@tokenizer("generic", "llama")
def _():
    """byte-level BPE in the generic class, padded on the left"""
    return wrapped(byte_level(), pad_token="<|endoftext|>", padding_side="left", **_ENDS)


@tokenizer("digits", "llama")
def _():
    """GPT-2's class around a tokenizer.json that splits digits"""
    return wrapped(byte_level(digits=True), "GPT2TokenizerFast")


@tokenizer("roberta", "roberta")
def _():
    """RoBERTa's class, with a space before the first word"""
    trained = byte_level(["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    trained.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    return wrapped(trained, "RobertaTokenizerFast", add_prefix_space=True)


@tokenizer("bert", "bert")
def _():
    """WordPiece in BERT's class"""
    return wrapped(word_piece(), "BertTokenizerFast")


@tokenizer("bert_cased", "bert")
def _():
    """WordPiece that keeps the case, with added words"""
    made = wrapped(word_piece(lowercase=False), "BertTokenizerFast", do_lower_case=False)
    made.add_tokens(["checkpoint", "[ENTITY]"])
    return made


@tokenizer("generic_word_piece", "bert")
def _():
    """WordPiece in the generic class"""
    return wrapped(word_piece(), **_BERT)


@tokenizer("t5", "t5")
def _():
    """Unigram in T5's class, with sentinels"""
    return wrapped(unigram(), "T5TokenizerFast", extra_ids=4)


@tokenizer("llama", "llama")
def _():
    """Llama 2's BPE in its class"""
    return wrapped(sentence_piece(), "LlamaTokenizerFast")


@tokenizer("llama_with_end", "llama")
def _():
    """Llama's class, set to add the end token"""
    return wrapped(sentence_piece(), "LlamaTokenizerFast", add_eos_token=True)


@tokenizer("llama_byte_level", "llama")
def _():
    """Llama's class around a byte-level tokenizer.json"""
    return wrapped(byte_level(), "LlamaTokenizerFast", unk_token="<|endoftext|>", **_ENDS)


@tokenizer("special_tokens", "gpt2")
def _():
    """special tokens that were added later"""
    made = wrapped(byte_level(), "GPT2TokenizerFast")
    made.add_special_tokens({"pad_token": "<pad>", "additional_special_tokens": ["<tool>", "</tool>"]})
    return made


@tokenizer("chat", "qwen2", since="4.44", chat={})
def _():
    """Qwen2's class, with a chat template"""
    options = {"chat_template": CHATML, "additional_special_tokens": list(_MARKS[1:])}
    return wrapped(qwen(_MARKS), "Qwen2TokenizerFast", **options)


@tokenizer("generic_chat", "llama", since="4.44", chat={})
def _():
    """the generic class, with a chat template that uses a special token"""
    return wrapped(byte_level(_MARKS), chat_template=BRACKETS, **_ENDS)


@tokenizer("named_chats", "gpt2", since="4.44", chat={"template": "short"})
def _():
    """two chat templates with names"""
    made = wrapped(byte_level(_MARKS), "GPT2TokenizerFast")
    made.chat_template = {"default": CHATML, "short": BRACKETS}
    return made
