"""Loads each part of a folder as a user would, with its weights, and returns what it computes."""

from __future__ import annotations

import json
import os
import uuid
from pathlib import Path
from typing import Any, Callable, Dict

import torch

from . import inputs
from .adapters import adapter_base
from .inputs import noise, sample
from .payloads import is_at_least

Outputs = Dict[str, Any]


def _model(folder: Path, auto: str) -> Any:
    import transformers

    argument = "dtype" if is_at_least("transformers", "4.56") else "torch_dtype"
    return getattr(transformers, auto).from_pretrained(str(folder), **{argument: torch.float32}).eval()


def model(folder: Path, auto: str, feed: list[str]) -> Outputs:
    """Run the model that the class `auto` loads."""
    return run_model(_model(folder, auto), feed)


def run_model(loaded: Any, feed: list[str]) -> Outputs:
    """Run a model of transformers on the arguments that `feed` names."""
    arguments = {
        "input_ids": inputs.token_ids(),
        "attention_mask": torch.ones_like(inputs.token_ids()),
        "decoder_input_ids": inputs.token_ids().flip(1),
        "pixel_values": noise("pixels", 1, 3, 32, 32),
        "input_values": noise("audio", 1, 800),
        "input_features": noise("features", 1, 16, 64),
    }
    result = loaded(**{name: arguments[name] for name in feed})
    name = next(name for name in ("logits", "logits_per_image", "last_hidden_state") if name in result)
    return {"output": sample(result[name])}


def generation(folder: Path, auto: str) -> Outputs:
    """Generate with the folder's own settings."""
    loaded, ids = _model(folder, auto), inputs.token_ids()[:, :6]
    torch.manual_seed(0)
    return {"generated ids": loaded.generate(input_ids=ids, attention_mask=torch.ones_like(ids)).tolist()}


def tokenizer(folder: Path, token_types: bool = False) -> Outputs:
    """Encode, pad and decode. `token_types` is for the models that read them."""
    from transformers import AutoTokenizer

    loaded = AutoTokenizer.from_pretrained(str(folder))
    ids = [loaded(text)["input_ids"] for text in inputs.TEXTS]
    pair = loaded(*inputs.TEXTS[:2])
    added = (
        json.loads((folder / "tokenizer.json").read_bytes()) if (folder / "tokenizer.json").exists() else {}
    )
    marks = " then ".join(token["content"] for token in added.get("added_tokens", [])[-4:])
    marked = loaded(f"First {marks} at last")["input_ids"]
    # Versions disagree on whether to tidy the spaces before punctuation, which is the caller's choice.
    plainly = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
    found = {
        "token ids": ids,
        "token ids of a pair": pair["input_ids"],
        "token ids around special tokens": marked,
        "special ids": [getattr(loaded, f"{name}_token_id") for name in ("bos", "eos", "pad", "unk")],
        "decoded text": [loaded.decode(each, **plainly) for each in [*ids, marked]],
    }
    if token_types:
        found["token types"] = pair.get("token_type_ids")
    if loaded.pad_token_id is not None:
        found["padded ids"] = loaded(list(inputs.TEXTS[:2]), padding=True)["input_ids"]
    return found


def chat(folder: Path, template: str | None = None) -> Outputs:
    """Render a conversation. A transformers from before chat templates gives no outputs to compare."""
    from transformers import AutoTokenizer

    loaded = AutoTokenizer.from_pretrained(str(folder))
    if not hasattr(loaded, "apply_chat_template"):
        return {}
    options = {"chat_template": template, "tokenize": False, "add_generation_prompt": True}
    return {"rendered chat": loaded.apply_chat_template(list(inputs.CHAT), **options)}


def processor(folder: Path, auto: str, feed: list[str]) -> Outputs:
    """Prepare a picture, a sound or a text, as `feed` says."""
    import transformers

    loaded = getattr(transformers, auto).from_pretrained(str(folder))
    if feed == ["audio"]:
        result = loaded(inputs.sound(), sampling_rate=16000, return_tensors="pt")
    else:
        arguments = {"images": inputs.picture(), "text": inputs.TEXTS[0]}
        result = loaded(**{name: arguments[name] for name in feed}, return_tensors="pt")
    names = [name for name in ("pixel_values", "input_values", "input_features") if name in result]
    found: Outputs = {"features": sample(result[names[0]])}
    if "text" in feed:
        found["token ids"] = result["input_ids"].tolist()
    return found


def adapter(folder: Path) -> Outputs:
    """Run the adapter on the common base model."""
    from peft import PeftModel

    ids = inputs.token_ids()
    loaded = PeftModel.from_pretrained(adapter_base(), str(folder)).eval()
    return {"output": sample(loaded(input_ids=ids, attention_mask=torch.ones_like(ids)).logits)}


def sentence_model(folder: Path, cross: bool = False) -> Outputs:
    """Embed texts, or with `cross` score a pair of them."""
    from sentence_transformers import CrossEncoder, SentenceTransformer

    if cross:
        return {"scores": sample(CrossEncoder(str(folder), device="cpu").predict([inputs.TEXTS[:2]] * 2))}
    return {"embeddings": sample(SentenceTransformer(str(folder), device="cpu").encode(list(inputs.TEXTS)))}


def pipeline(folder: Path, prompt: bool = False) -> Outputs:
    """Denoise for a few steps, with the pipeline's own network and scheduler."""
    from diffusers import DiffusionPipeline

    loaded = DiffusionPipeline.from_pretrained(str(folder))
    torch.manual_seed(0)
    if prompt:
        result = loaded(inputs.TEXTS[0], num_inference_steps=2, height=16, width=16, output_type="np")
        return {"image": sample(result.images)}
    scheduler, image = loaded.scheduler, noise("image", 1, 3, 8, 8)
    scheduler.set_timesteps(4)
    for time in scheduler.timesteps:
        scaled = (
            scheduler.scale_model_input(image, time) if hasattr(scheduler, "scale_model_input") else image
        )
        image = scheduler.step(loaded.unet(scaled, time).sample, time, image).prev_sample
    return {"image": sample(image)}


def diffusion_model(folder: Path, arguments: dict[str, Any]) -> Outputs:
    """Run one network of diffusers. An argument that is a list is the shape of a random tensor."""
    import diffusers

    name = json.loads((folder / "config.json").read_bytes())["_class_name"]
    loaded = getattr(diffusers, name).from_pretrained(str(folder)).eval()
    given = {
        key: noise(key, *value) if isinstance(value, list) else torch.tensor([value])
        for key, value in arguments.items()
    }
    return {"output": sample(loaded(**given).sample)}


def timm_model(folder: Path) -> Outputs:
    """Classify a picture. An older timm loads only from the Hub, so the folder goes in the Hub's cache."""
    import timm

    name, commit = uuid.uuid4().hex, "0" * 40
    cached = Path(os.environ["HF_HOME"], "hub", f"models--xcompat--{name}")
    for part in ("refs", "snapshots"):
        (cached / part).mkdir(parents=True)
    (cached / "refs/main").write_text(commit)
    (cached / "snapshots" / commit).symlink_to(folder)
    loaded = timm.create_model(f"hf-hub:xcompat/{name}", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_data_config({}, model=loaded))
    return {"output": sample(loaded(transform(inputs.picture())[None]))}


PARTS: dict[str, Callable[..., Outputs]] = {
    function.__name__: function
    for function in (
        *(model, generation, tokenizer, chat, processor),
        *(adapter, sentence_model, pipeline, diffusion_model, timm_model),
    )
}
