"""Folders that are damaged after they were saved. They are compared with the outputs from before."""

import json

import safetensors.torch
from xcompat_inside.model_probe import payload

from . import _tiny
from ._tiny import CAUSAL
from ._vocabularies import byte_level, wrapped


def damaged(name, description, damage, shard_size="1GB", **parts):
    def save(folder):
        model = _tiny.model("opt", CAUSAL)
        model.save_pretrained(folder, safe_serialization=True, max_shard_size=shard_size)
        if "tokenizer" in parts:
            wrapped(byte_level(), eos_token="<|endoftext|>").save_pretrained(folder)

    payload(f"damaged/{name}", description, save, damage=damage, model=CAUSAL, **parts)


def _in_config(**changes):
    def damage(folder):
        path = folder / "config.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))

    return damage


def _renamed(rename):
    def damage(folder):
        path = folder / "model.safetensors"
        tensors = safetensors.torch.load(path.read_bytes())
        kept = {rename(name): tensor for name, tensor in tensors.items() if rename(name)}
        safetensors.torch.save_file(kept, str(path), {"format": "pt"})

    return damage


def _rewritten(name, change):
    return lambda folder: (folder / name).write_bytes(change((folder / name).read_bytes()))


def _without(pattern):
    return lambda folder: max(folder.glob(pattern)).unlink()


damaged("more_layers", "more layers in the config than in the weights", _in_config(num_hidden_layers=3))
damaged("fewer_layers", "fewer layers in the config than in the weights", _in_config(num_hidden_layers=1))
damaged("vocab_size", "a wrong size of the vocabulary", _in_config(vocab_size=600))
damaged("compiled", "the prefix that torch.compile adds", _renamed(lambda name: f"_orig_mod.{name}"))
damaged("parallel", "the prefix that DistributedDataParallel adds", _renamed(lambda name: f"module.{name}"))
damaged("lost_tensor", "a tensor is missing", _renamed(lambda name: None if "0.fc1.weight" in name else name))
damaged("lost_shard", "a shard is missing", _without("model-*.safetensors"), shard_size="40KB")
damaged("lost_tokenizer", "tokenizer.json is missing", _without("tokenizer.json"), tokenizer={})
damaged("cut_short", "the weights end early", _rewritten("model.safetensors", lambda data: data[:-999]))
damaged(
    "byte_order_mark", "a config with a byte order mark", _rewritten("config.json", b"\xef\xbb\xbf".__add__)
)
