"""Trains small tokenizers of the kinds that published models have."""

import json
import tempfile
from pathlib import Path

import transformers
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

CORPUS = [
    "The quick brown fox jumps over the lazy dog, and the dog sleeps on.",
    "A model that loads in one place does not always give the same answers in another.",
    "Two spaces lead,  and two follow. A new line and a tab come next, then the last word.",
    "It costs 12345.67 or 890 euros, doesn't it? First the café, then Zoë's.",
    "def load(path):\n    return {'a_b': [1, 2]}",
    "Be brief. Does it load? It does. And the outputs? system user assistant",
] * 3


def _trained(tokenizer, trainer):
    tokenizer.train_from_iterator(CORPUS, trainer)
    return tokenizer


def byte_level(specials=("<|endoftext|>",), digits=False):
    """The BPE of GPT-2. With `digits`, numbers are split first, as SmolLM splits them."""
    tokenizer = Tokenizer(models.BPE())
    steps = pre_tokenizers.ByteLevel(add_prefix_space=False)
    if digits:
        steps = pre_tokenizers.Sequence([pre_tokenizers.Digits(individual_digits=True), steps])
    tokenizer.pre_tokenizer, tokenizer.decoder = steps, decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    options = {"vocab_size": 380, "special_tokens": list(specials), "initial_alphabet": alphabet}
    return _trained(tokenizer, trainers.BpeTrainer(show_progress=False, **options))


def qwen(specials):
    """The BPE of Qwen2, which splits words by a pattern of its own."""
    tokenizer = byte_level(specials)
    pattern = Regex(
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
        r"|\s*[\r\n]+|\s+(?!\S)|\s+"
    )
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(pattern, "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    return tokenizer


def word_piece(lowercase=True):
    """The WordPiece of BERT."""
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    return _trained(
        tokenizer, trainers.WordPieceTrainer(vocab_size=250, special_tokens=specials, show_progress=False)
    )


def unigram():
    """The Unigram of T5."""
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", "$A </s> $B </s>", [("</s>", 1)])
    options = {"vocab_size": 150, "special_tokens": ["<pad>", "</s>", "<unk>"], "unk_token": "<unk>"}
    return _trained(tokenizer, trainers.UnigramTrainer(show_progress=False, **options))


def sentence_piece():
    """The BPE of Llama 2, whose normalizer marks the spaces."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", fuse_unk=True))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    tokenizer.pre_tokenizer = pre_tokenizers.Split("▁", "merged_with_next")
    options = {"vocab_size": 200, "special_tokens": ["<unk>", "<s>", "</s>"], "show_progress": False}
    document = json.loads(_trained(tokenizer, trainers.BpeTrainer(**options)).to_str())
    vocabulary = document["model"]["vocab"]
    vocabulary.update({f"<0x{byte:02X}>": len(vocabulary) + byte for byte in range(256)})
    document["model"]["byte_fallback"] = True
    tokenizer = Tokenizer.from_str(json.dumps({**document, "pre_tokenizer": None}))
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    tokenizer.decoder = decoders.Sequence(steps)
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", "<s> $A <s> $B", [("<s>", 1)])
    return tokenizer


def clip(class_name="CLIPTokenizerFast"):
    """The BPE of CLIP, which marks the ends of words."""
    tokenizer = Tokenizer(models.BPE(end_of_word_suffix="</w>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    specials = ["!", "<|startoftext|>", "<|endoftext|>"]
    options = {"vocab_size": 200, "special_tokens": specials, "end_of_word_suffix": "</w>"}
    _trained(tokenizer, trainers.BpeTrainer(show_progress=False, **options))
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.model.save(folder)
        return getattr(transformers, class_name).from_pretrained(folder, model_max_length=77)


def wrapped(tokenizer, class_name="PreTrainedTokenizerFast", **options):
    """Load a trained tokenizer into a class of transformers, as from a published tokenizer.json."""
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save(str(Path(folder, "tokenizer.json")))
        return getattr(transformers, class_name).from_pretrained(folder, model_max_length=96, **options)
