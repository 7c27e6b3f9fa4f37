"""Reports what diffusers makes of a pipeline, and of its models and its scheduler."""

from __future__ import annotations

import inspect
import os
from typing import Any

import diffusers
import torch

from . import running
from .guards import Refused
from .reports import attempt, defaults_of, plain, read_json, record_options, tensors_of

_STEPS = 5


def look_at_pipeline(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    written = read_json(folder, "model_index.json")
    for entry in () if is_trusted else written.values():
        # diffusers takes a name that is not one of its pipelines for a module, and imports it.
        library = entry[0] if isinstance(entry, list) and entry else None
        if isinstance(library, str) and library not in ("diffusers", "transformers"):  # noqa: SIM102
            if not library.isidentifier() or not hasattr(diffusers.pipelines, library):
                raise Refused(f"model_index.json names the module {library}, which is not part of diffusers")
    options = {"trust_remote_code": True} if is_trusted and _has_python_files(folder) else {}
    with running.loading(folder, view):
        pipeline = diffusers.DiffusionPipeline.from_pretrained(
            folder, **options, **running.variant_of(folder)
        )
    view["class"] = type(pipeline).__name__
    arguments = defaults_of(type(pipeline))
    kept = {key: value for key, value in written.items() if value != [None, None]}
    record_options(view, "model_index.json", kept, arguments)


def _has_python_files(folder: str) -> bool:
    return any(name.endswith(".py") for _, _, names in os.walk(folder) for name in names)


def _class_of(folder: str, file: str, view: dict[str, Any]) -> Any:
    """Return the class that the pipeline's index or else the component's own config names."""
    written = read_json(folder, file)
    parent, name = os.path.split(folder)
    listed = read_json(parent, "model_index.json").get(name)
    view["class"] = listed[1] if isinstance(listed, list) else written["_class_name"]
    cls = getattr(diffusers, view["class"])
    record_options(view, file, written, defaults_of(cls))
    return cls


def look_at_model(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    cls = _class_of(folder, "config.json", view)
    with running.loading(folder, view):
        model, info = cls.from_pretrained(folder, output_loading_info=True, **running.variant_of(folder))
    running.record_weights(model, info, view)
    running.settle(model, view)
    view["config"] = config = plain(dict(model.config))
    size = config.get("sample_size")
    size = min(size, 16) if isinstance(size, int) else 16
    width = config.get("caption_channels") or config.get("joint_attention_dim")
    width = width or config.get("cross_attention_dim") or 8
    makers = {
        "sample": lambda: running.noise(1, config.get("in_channels") or 3, size, size),
        "hidden_states": lambda: running.noise(1, config.get("in_channels") or 3, size, size),
        "timestep": lambda: torch.tensor([10]),
        "encoder_hidden_states": lambda: running.noise(1, 4, width if isinstance(width, int) else width[0]),
        "pooled_projections": lambda: running.noise(1, config.get("pooled_projection_dim") or 8),
        "class_labels": lambda: torch.tensor([0]),
    }
    accepted = inspect.signature(model.forward).parameters
    required = [
        name for name in makers if name in accepted and accepted[name].default is inspect.Parameter.empty
    ]
    for names in (required, [name for name in makers if name in accepted]):
        if running.run(model, view, ", ".join(names), lambda: model(**{n: makers[n]() for n in names})):  # noqa: B023
            break


def look_at_scheduler(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    scheduler = _class_of(folder, "scheduler_config.json", view).from_pretrained(folder)
    view["config"], view["stand_ins"] = plain(dict(scheduler.config)), False

    def denoise() -> dict[str, Any]:
        shifts = getattr(scheduler.config, "use_dynamic_shifting", False)
        scheduler.set_timesteps(_STEPS, **({"mu": 0.5} if shifts else {}))
        sample = running.noise(1, 2, 4, 4)
        for timestep in scheduler.timesteps:
            scaled = getattr(scheduler, "scale_model_input", lambda sample, _: sample)(sample, timestep)
            sample = scheduler.step(torch.sin(scaled) / 2, timestep, sample)[0]
        return tensors_of({"timesteps": scheduler.timesteps, "sample": sample})

    attempt(view, "outputs", f"{_STEPS} steps", denoise)
