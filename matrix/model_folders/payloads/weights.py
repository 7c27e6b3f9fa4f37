"""The ways to store the weights of one model."""

import safetensors.torch
import torch
from xcompat_inside.model_probe import needs, payload

from . import _tiny
from ._tiny import CAUSAL


def stored(name, description, dtype=torch.float32, **arguments):
    def save(folder):
        _tiny.model("opt", CAUSAL).to(dtype).save_pretrained(folder, **arguments)

    payload(f"weights/{name}", description, save, model=CAUSAL)


def by_hand(name, description, write):
    def save(folder):
        model = _tiny.model("opt", CAUSAL, tie_word_embeddings=False)
        model.save_pretrained(folder, safe_serialization=True)
        (folder / "model.safetensors").unlink()
        write(model.state_dict(), folder)

    payload(f"weights/{name}", description, save, model=CAUSAL)


def _without_metadata(tensors, folder):
    needs("transformers", "4.48")
    safetensors.torch.save_file(tensors, str(folder / "model.safetensors"))


stored("shards", "safetensors in shards", safe_serialization=True, max_shard_size="40KB")
stored("bfloat16", "weights in bfloat16", torch.bfloat16, safe_serialization=True)
by_hand(
    "pickle", "weights from torch.save", lambda state, folder: torch.save(state, folder / "pytorch_model.bin")
)
by_hand("no_metadata", "safetensors without metadata, which newer versions accept", _without_metadata)
