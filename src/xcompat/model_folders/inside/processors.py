"""Reports what a folder's image or audio processor makes of a picture or a sound."""

from __future__ import annotations

from typing import Any

import transformers

from .reports import attempt, read_json, tensors_of
from .text import record_templates


def look_at_processor(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    import numpy

    processor = (
        transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=is_trusted)
        if (_has_several_parts(folder))
        else _load_alone(folder, is_trusted)
    )
    view["class"] = type(processor).__name__
    view["stand_ins"] = False
    parts = [vars(processor).get(name) for name in ("image_processor", "feature_extractor")]
    for part in [part for part in parts if part is not None] or [processor]:
        if hasattr(part, "sampling_rate"):
            time = numpy.arange(part.sampling_rate) / part.sampling_rate
            sound = (numpy.sin(1400 * time * (1 + time)) / 3 + 0.05).astype("float32")
            label, arguments, options = "a sound", (sound,), {"sampling_rate": part.sampling_rate}
        else:
            # Backends resize a little differently. On a smooth picture they agree.
            rows, columns = numpy.mgrid[:90, :120]
            channels = [20 + 2 * rows, 230 - 1.5 * columns, 20 + rows + columns]
            label, arguments, options = "a picture", (numpy.dstack(channels).astype("uint8"),), {}
            if getattr(processor, "tokenizer", None) is not None:
                _try_with_text(processor, arguments[0], view)
        attempt(
            view,
            "outputs",
            label,
            lambda: tensors_of(part(*arguments, return_tensors="pt", **options)),  # noqa: B023
        )
    if any(parts):
        record_templates(processor, view, is_trusted)


def _try_with_text(processor: Any, picture: Any, view: dict[str, Any]) -> None:
    """The ids are not compared: one version makes room for the picture here, and another in the model."""
    mark = getattr(
        processor, "image_token", "<image>" if "<image>" in processor.tokenizer.get_vocab() else ""
    )
    text = f"{mark} What is this?"
    attempt(
        view,
        "calls",
        "a picture with a text",
        lambda: len(processor(images=picture, text=text, return_tensors="pt")),
    )


def _has_several_parts(folder: str) -> bool:
    named = ("processor_config.json", "preprocessor_config.json")
    has_class = any("processor_class" in read_json(folder, name) for name in named)
    return has_class and bool(read_json(folder, "tokenizer_config.json") or read_json(folder, named[0]))


def _load_alone(folder: str, is_trusted: bool) -> Any:
    written = read_json(folder, "preprocessor_config.json")
    is_audio = "sampling_rate" in written or not hasattr(transformers, "AutoImageProcessor")
    auto = transformers.AutoFeatureExtractor if is_audio else transformers.AutoImageProcessor
    return auto.from_pretrained(folder, trust_remote_code=is_trusted)
