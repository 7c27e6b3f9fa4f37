"""Reports what sentence-transformers makes of a folder's modules."""

from __future__ import annotations

import inspect
import os
from typing import Any

import sentence_transformers

from . import running
from .reports import plain, read_json
from .text import TEXTS
from .transformers_models import require_torch

_CONFIG = "config_sentence_transformers.json"


def look_at_sentence_model(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    require_torch()
    written = read_json(folder, _CONFIG)
    name = written.get("model_type") or "SentenceTransformer"
    if not os.path.isfile(os.path.join(folder, "modules.json")):
        name = "CrossEncoder"
    cls = getattr(sentence_transformers, name)
    options: dict[str, Any] = {"device": "cpu"}
    if is_trusted and "trust_remote_code" in inspect.signature(cls.__init__).parameters:
        options["trust_remote_code"] = True
    view["class"] = name
    with running.loading(folder, view):
        model = cls(folder, **options)
    # An older CrossEncoder holds its network, and is not one itself.
    network = running.settle(model if hasattr(model, "named_modules") else model.model, view)
    view["buffers"] = {}  # The transformer is a part of its own, and reports them.
    if name != "CrossEncoder":
        # The short one is padded even where the model cuts the long one short.
        running.run(network, view, "two sentences", lambda: _dense(model.encode([TEXTS[1], "a"])))
    else:
        running.run(network, view, "a pair of sentences", lambda: model.predict([TEXTS[:2]]))
    view["config"] = {
        "max_seq_length": plain(getattr(model, "max_seq_length", None)),
        "truncate_dim": getattr(model, "truncate_dim", None) or "unset",
        "prompts": {key: text for key, text in (getattr(model, "prompts", None) or {}).items() if text},
        "similarity_fn_name": plain(getattr(model, "similarity_fn_name", None)) or "cosine",
    }


def _dense(embeddings: Any) -> Any:
    return embeddings.to_dense() if getattr(embeddings, "is_sparse", False) else embeddings
