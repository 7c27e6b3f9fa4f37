"""Processors of images and audio, each beside its model."""

import transformers
from xcompat_inside.model_probe import Unavailable, payload

from . import _tiny, _vocabularies
from ._tiny import IMAGE_TEXT
from .architectures import ARCHITECTURES

_PICTURES = {"auto": "AutoImageProcessor", "feed": ["images"]}
_SOUNDS = {"auto": "AutoFeatureExtractor", "feed": ["audio"]}
_SQUARE = {"height": 32, "width": 32}
_CROPPED = {"size": {"shortest_edge": 40}, "crop_size": _SQUARE}


def processor(name, description, model_type, class_name, use, **options):
    run, sizes = ARCHITECTURES[model_type]

    def save(folder):
        if not hasattr(transformers, class_name):
            raise Unavailable(f"transformers lacks {class_name}")
        _tiny.model(model_type, run, **sizes).save_pretrained(folder)
        getattr(transformers, class_name)(**options).save_pretrained(folder)

    payload(f"processors/{name}", description, save, model=run, processor=use)


def _save_clip(folder):
    _tiny.model("clip", IMAGE_TEXT, **_tiny.TWO_TOWERS).save_pretrained(folder)
    pictures = transformers.CLIPImageProcessor(**_CROPPED)
    transformers.CLIPProcessor(image_processor=pictures, tokenizer=_vocabularies.clip()).save_pretrained(
        folder
    )


processor("vit", "resizing to a square", "vit", "ViTImageProcessor", _PICTURES, size=_SQUARE)
processor("vit_fast", "the class on torchvision", "vit", "ViTImageProcessorFast", _PICTURES, size=_SQUARE)
processor(
    "convnext",
    "cropping by a share",
    "convnext",
    "ConvNextImageProcessor",
    _PICTURES,
    size={"shortest_edge": 32},
    crop_pct=0.7,
    image_mean=[0.3, 0.4, 0.5],
)
processor("dinov2", "resizing and cropping", "dinov2", "BitImageProcessor", _PICTURES, **_CROPPED)
processor("whisper", "a mel spectrogram", "whisper", "WhisperFeatureExtractor", _SOUNDS, chunk_length=1)
processor("wav2vec2", "normalized audio", "wav2vec2", "Wav2Vec2FeatureExtractor", _SOUNDS)
payload(
    "processors/clip",
    "a processor that holds an image processor and a tokenizer",
    _save_clip,
    model=IMAGE_TEXT,
    processor={"auto": "AutoProcessor", "feed": ["images", "text"]},
)
