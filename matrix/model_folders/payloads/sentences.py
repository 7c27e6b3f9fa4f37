"""Models of sentence-transformers, each on a tiny BERT."""

import tempfile

import torch
from xcompat_inside.model_probe import needs, payload, randomize

from . import _tiny
from ._vocabularies import word_piece, wrapped


def _save_bert(folder, run=_tiny.ENCODER, **options):
    _tiny.model("bert", run, **options).save_pretrained(folder)
    wrapped(word_piece(), "BertTokenizerFast").save_pretrained(folder)


def sentence_model(name, description, since="2.2", pooling=None, head=None, length=64, **settings):
    def save(folder):
        needs("sentence_transformers", since)
        from sentence_transformers import SentenceTransformer, models

        with tempfile.TemporaryDirectory() as bert:
            _save_bert(bert)
            modules = [models.Transformer(bert, max_seq_length=length), models.Pooling(32, **(pooling or {}))]
            modules += head(models) if head else []
            model = SentenceTransformer(modules=modules, device="cpu", **settings)
            model.save(str(folder), create_model_card=False)

    payload(f"sentences/{name}", description, save, library="sentence-transformers", sentence_model={})


def _save_cross_encoder(folder, **options):
    from sentence_transformers import CrossEncoder

    with tempfile.TemporaryDirectory() as bert:
        _save_bert(bert, _tiny.CLASSIFIER, num_labels=1)
        CrossEncoder(bert, device="cpu", **options).save(str(folder))


def _save_raw_scores(folder):
    needs("sentence_transformers", "4.0")
    _save_cross_encoder(folder, activation_fn=torch.nn.Identity())


_PROMPT = {"prompts": {"query": "the last word "}, "default_prompt_name": "query"}

sentence_model("mean", "mean pooling, normalized", head=lambda models: [models.Normalize()])
sentence_model("first_token", "pooling by the first token", pooling={"pooling_mode": "cls"})
sentence_model("short", "texts that are cut at 8 tokens", length=8)
sentence_model("dense", "a dense layer after pooling", head=lambda models: [randomize(models.Dense(32, 16))])
sentence_model("last_token", "pooling by the last token", "3.0", {"pooling_mode": "lasttoken"})
sentence_model(
    "prompt", "a default prompt that pooling leaves out", "3.0", {"include_prompt": False}, **_PROMPT
)
payload(
    "sentences/cross_encoder",
    "a reranker",
    _save_cross_encoder,
    library="sentence-transformers",
    sentence_model={"cross": True},
)
payload(
    "sentences/raw_scores",
    "a reranker without a sigmoid",
    _save_raw_scores,
    library="sentence-transformers",
    sentence_model={"cross": True},
)
