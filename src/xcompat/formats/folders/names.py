"""What a file's name says about it, and the names under which loaders look for weights."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

SAFETENSORS = ".safetensors"
CONFIG = "config.json"
TRAINING_ARGUMENTS = "training_args.bin"

_CHECKPOINT = (
    r"\.(?:pt|pth|ckpt|ptl|jit|torchscript|distcp)(?:[.-](?:tar|gz|zip|bz2|xz|zst|[0-9]+))*$"
    r"|(?:pytorch|adapter)_model[^/]*\.bin(?:\.gz|\.zip)?$"
)
# Many other programs use some of these suffixes too, so they only suggest a checkpoint.
_SUFFIX = r"(?i)(?:\.(?:pt|pth|ckpt)\.tar|\.(?:pt|pth|ckpt|ptl|jit|pt2|safetensors|bin|pkl|tar|dat|model))$"
# These are told by name, because some look like a damaged checkpoint, and tch's `.ot` like TorchScript.
_OTHER_FRAMEWORKS = {
    "ONNX": r"\.onnx(?:[._]data)?$",
    "TensorFlow": r"\.(?:h5|keras|pb|tflite)(?:\.index\.json)?$|\.ckpt\.(?:index|meta|data-[0-9of-]+)$",
    "Flax": r"\.msgpack(?:\.index\.json)?$",
    "llama.cpp": r"\.gguf$",
    "OpenVINO": r"openvino_[^/]*\.bin$",
    "Core ML": r"\.mlmodel$|\.mlpackage/|\.mlmodelc/",
    "tch": r"\.ot$",
}
_ANY_OTHER_FRAMEWORK = "|".join(_OTHER_FRAMEWORKS.values())
# What transformers' Trainer and accelerate save beside the weights. They open each by this very name.
_TRAINING_STATE = (
    r"(?:optimizer|scheduler|scaler|sampler|dl_state_dict)(?:_[0-9]+)?\.(?:pt|bin)|training_args\.bin"
    r"|rng_state(?:_[0-9]+)?\.pth|(?:random_states|custom_checkpoint)_[0-9]+\.pkl"
)
# What the libraries of a model's folder read, besides the weights.
_MODEL_FILE = (
    r"(?:\w+_)?config(?:_\w+)?\.json|(?:tokenizer|vocab|added_tokens|special_tokens_map|normalizer)\.json"
    r"|(?:model_index|modules|trainer_state|chat_template)\.json|(?:vocab|merges)\.txt"
    r"|[\w.-]+\.(?:jinja|tiktoken|spm)|(?:tokenizer|spiece|spm|sentencepiece\.bpe)\.model"
)
# A variant such as `fp16` goes before the last suffix, in the names of both the index and its shards.
_INDEX = r"(?i)(.*?)(\.\w+)?\.index(\.[\w-]+)?\.json"
# At most five digits, which also bounds how many shards one name can require.
_NUMBERED = r"(.*)-([0-9]{5})-of-([0-9]{5})((?:\.[\w-]+)?\.(?:bin|pt|pth|safetensors))"


class Family(NamedTuple):
    """The names under which one loader looks for weights. It prefers safetensors to a pickled file."""

    pickled: str
    """The stem before `.bin`."""
    safetensors: str
    has_shards: bool = False
    has_pickled_shards: bool = False
    prefers_index: bool = False
    """Whether it takes shards where one file of the same format is there too."""


TRANSFORMERS = Family("pytorch_model", "model", has_shards=True, has_pickled_shards=True)
DIFFUSERS = Family("diffusion_pytorch_model", "diffusion_pytorch_model", has_shards=True, prefers_index=True)
PEFT = Family("adapter_model", "adapter_model")
_FAMILIES = (
    TRANSFORMERS,
    DIFFUSERS,
    PEFT,
    Family("open_clip_pytorch_model", "open_clip_model"),
    Family("pytorch_lora_weights", "pytorch_lora_weights"),
    Family("pytorch_custom_diffusion_weights", "pytorch_custom_diffusion_weights"),
    Family("learned_embeds", "learned_embeds"),
)
_BY_STEM = {
    **{(family.pickled, ".bin"): family for family in _FAMILIES},
    **{(family.safetensors, SAFETENSORS): family for family in _FAMILIES},
}


class Role(NamedTuple):
    """The weights that a loader looks for, under any of their names. Of those in a folder, it takes one."""

    family: Family
    number: str = ""
    """accelerate numbers its second and later models, as in `_1`."""
    variant: str = ""
    """Such as `.fp16`."""

    def name(self, is_safetensors: bool) -> str:
        """Name these weights as one file."""
        if is_safetensors:
            return f"{self.family.safetensors}{self.number}{self.variant}{SAFETENSORS}"
        return f"{self.family.pickled}{self.number}{self.variant}.bin"

    def unused(self, rank: int) -> Role:
        """Return a variant that no loader asks for, to hold the weights that are its `rank`-th runner-up."""
        word = "unused" if rank == 1 else f"unused{rank}"
        return self._replace(variant=f"{self.variant}-{word}" if self.variant else f".{word}")


def role_of(name: str) -> Role | None:
    """Return the role of a file or an index that has one of the names which loaders look for."""
    match = re.fullmatch(r"([a-z_]+?)(_[0-9]+)?(\.[\w-]+)?(\.bin|\.safetensors)", whole_name(name))
    if match is None or is_numbered(name) or (match[1], match[4]) not in _BY_STEM:
        return None
    return Role(_BY_STEM[match[1], match[4]], match[2] or "", match[3] or "")


def is_safetensors_name(name: str) -> bool:
    return name.lower().endswith(SAFETENSORS)


def is_checkpoint_name(name: str) -> bool:
    """Whether people would hand a file of this name to `torch.load` or `torch.jit.load`."""
    return bool(re.search(_CHECKPOINT, name.lower()))


def is_for_torch_load(name: str) -> bool:
    """Whether people would load it as it is. They unpack a `model.pt.zip`, but not a `model.pth.tar`."""
    return promises_tensors(name) and not name.lower().endswith((".zip", ".gz", ".bz2", ".xz"))


def promises_tensors(name: str) -> bool:
    """Whether a file of this name is broken if it holds no checkpoint of any format."""
    return is_checkpoint_name(name) or name.lower().endswith((SAFETENSORS, ".pt2"))


def suggests_tensors(name: str) -> bool:
    """Whether the name has a suffix that is usual for checkpoints, though perhaps for other files too."""
    return bool(re.search(_SUFFIX, name))


def stem_of(name: str) -> str:
    """Return a name without its checkpoint suffix. `ckpt_0.91` has none."""
    return re.sub(_SUFFIX, "", name)


def other_framework(path: str) -> str | None:
    """Name the framework that a file belongs to, if its path shows that it is not for torch."""
    text = path.lower().replace(os.sep, "/")
    if not re.search(_ANY_OTHER_FRAMEWORK, text):
        return None
    return next(name for name, pattern in _OTHER_FRAMEWORKS.items() if re.search(pattern, text))


def is_training_state(name: str) -> bool:
    return bool(re.fullmatch(_TRAINING_STATE, name))


def is_model_file(name: str) -> bool:
    """Whether a model's libraries read a file of this name, as they do a config or a tokenizer."""
    return bool(re.fullmatch(_MODEL_FILE, name)) or is_index(name)


def is_index(name: str) -> bool:
    """Whether this names an index of torch's shards."""
    if ".index." not in name.lower() or name.startswith("._") or not re.fullmatch(_INDEX, name):
        return False
    return not other_framework(whole_name(name))


def whole_name(name: str) -> str:
    """Return the name that an index's weights would have as one file. Any other name stays as it is."""
    match = re.fullmatch(_INDEX, name) if ".index." in name.lower() else None
    return f"{match[1]}{match[3] or ''}{match[2] or ''}" if match else name


def index_name(name: str) -> str:
    """Name the index for weights that are called `name` as one file, such as `model.fp16.safetensors`."""
    role = role_of(name)
    if role is None:
        return f"{name}.index.json"
    return f"{role._replace(variant='').name(is_safetensors_name(name))}.index{role.variant}.json"


class ShardName(NamedTuple):
    """The parts of a name such as `model-00001-of-00003.safetensors`."""

    stem: str
    number: int
    total: int
    suffix: str

    def __str__(self) -> str:
        return f"{self.stem}-{self.number:05}-of-{self.total:05}{self.suffix}"


def as_shard(name: str) -> ShardName | None:
    match = re.fullmatch(_NUMBERED, name) if "-of-" in name else None
    return ShardName(match[1], int(match[2]), int(match[3]), match[4]) if match else None


def is_numbered(name: str) -> bool:
    return as_shard(name) is not None


def shard_names(name: str, total: int) -> list[str]:
    """Name the shards of weights that are called `name` as one file."""
    stem, suffix = os.path.splitext(name)
    return [str(ShardName(stem, number, total, suffix)) for number in range(1, total + 1)]


def in_format(name: str, is_safetensors: bool) -> str:
    """Name a file of weights in the format that it is given. Loaders tell safetensors by its suffix."""
    if is_safetensors_name(name) == is_safetensors:
        return name
    role, shard = role_of(name), as_shard(name)
    if role:
        return role.name(is_safetensors)
    if shard:
        stem, suffix = os.path.splitext(in_format(shard.stem + shard.suffix, is_safetensors))
        return str(shard._replace(stem=stem, suffix=suffix))
    return with_suffix(stem_of(name), is_safetensors)


def with_suffix(stem: str, is_safetensors: bool) -> str:
    return stem + (SAFETENSORS if is_safetensors else ".pt")
