"""Loads a model, with its weights or with stand-ins, and records what it holds and computes."""

from __future__ import annotations

import contextlib
import os
import random
import re
from typing import Any, Callable, Iterator, Mapping

import torch

from . import stand_ins
from .reports import HOLLOW_MARK, attempt, sampled, tensors_of

_MOST_ITEMS = 600_000_000
"""A run on stand-ins stops at about this many numbers that its layers put out, or a few seconds."""
_MOST_HOLLOW_ITEMS = 50_000_000
"""It also stops at a layer that would have to expand stand-ins of this many numbers."""
_ROUNDING = 2e-7


class _TooLarge(BaseException):
    pass


def noise(*shape: int) -> Any:
    """Return the same numbers between -1 and 1 in every environment."""
    generator, count = random.Random(len(shape)), torch.Size(shape).numel()
    base = torch.tensor([generator.uniform(-1, 1) for _ in range(min(count, 10007))])
    return base.repeat(count // len(base) + 1)[:count].reshape(shape)


def is_hollow(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, HOLLOW_MARK))


def variant_of(folder: str) -> dict[str, str]:
    """Return the argument that selects a variant such as `fp16`, if the folder has weights only under one."""
    names = [name for _, _, files in os.walk(folder) for name in files]
    matches = (
        re.fullmatch(r"\w*model(?:\.(\w+))?(?:-\d+-of-\d+)?\.(?:safetensors|bin)", name) for name in names
    )
    variants = {match[1] or "" for match in matches if match}
    return {"variant": min(variants)} if variants and "" not in variants else {}


@contextlib.contextmanager
def loading(folder: str, view: dict[str, Any]) -> Iterator[None]:
    """Load within this block. It also records whether the values are stand-ins."""
    view["stand_ins"] = is_hollow(folder)
    with stand_ins.loading() if view["stand_ins"] else contextlib.nullcontext():
        yield


def settle(model: Any, view: dict[str, Any]) -> Any:
    """Make a loaded model ready to run in float32."""
    view["unshared"] = stand_ins.fill(model) if view["stand_ins"] else []
    model.eval()
    if not getattr(model, "is_quantized", False):
        torch.nn.Module.float(model)
    record_buffers(model, view)
    return model


def record_buffers(model: Any, view: dict[str, Any]) -> None:
    """Record the buffers that a model derived from its config."""
    view["buffers"] = {}
    for module in model.modules():
        for name, buffer in module._buffers.items():
            is_derived = name in getattr(module, "_non_persistent_buffers_set", ())
            if is_derived and buffer is not None and buffer.dim() == 1 and buffer.is_floating_point():
                seen, sample = view["buffers"].setdefault(name, []), sampled(buffer)
                if sample not in seen:
                    seen.append(sample)


def record_weights(model: Any, info: Mapping[str, Any], view: dict[str, Any]) -> None:
    """Record the weights that the loader missed or dropped, and the names that tell how much that matters."""
    view["missing"] = sorted(info.get("missing_keys") or ())
    view["unused"] = sorted(info.get("unexpected_keys") or ())
    view["reshaped"] = sorted(
        [item, [], []] if isinstance(item, str) else [item[0], list(item[1]), list(item[2])]
        for item in info.get("mismatched_keys") or ()
    )
    if view["missing"] or view["unused"]:
        view["parameters"] = [name for name, _ in model.named_parameters()]
    view["buffer_names"] = sorted({".".join(name.split(".")[-2:]) for name, _ in model.named_buffers()})


def run(model: Any, view: dict[str, Any], label: str, call: Callable[[], Any]) -> bool:
    """Record the outputs of `call` under `label`. Return whether it ran, or was too large to finish."""
    spent = [0]
    layers = [item for item in model.modules() if next(item.parameters(recurse=False), None) is not None]

    def count(module: Any, inputs: Any, output: Any) -> None:
        if isinstance(output, torch.Tensor):
            # Attention makes a long sequence dearer than its size shows.
            positions = output.shape[1] if output.dim() == 3 else 0
            spent[0] += output.numel() * (1 + positions // 128)
        if spent[0] > _MOST_ITEMS:
            raise _TooLarge

    def weigh(module: Any, inputs: Any) -> None:
        items = sum(item.numel() for item in module.parameters(recurse=False) if item.dim() > 2)
        # Each weight of a convolution is used once for each position.
        spent[0] += items * max(1, inputs[0][0, 0].numel() // 256) if _is_image(inputs) else 0
        if items > _MOST_HOLLOW_ITEMS or spent[0] > _MOST_ITEMS:
            raise _TooLarge

    with contextlib.ExitStack() as stack:
        if view["stand_ins"]:
            stack.enter_context(stand_ins.computing())
            for module in layers:
                stack.callback(module.register_forward_pre_hook(weigh).remove)
                stack.callback(module.register_forward_hook(count).remove)
        try:
            torch.manual_seed(0)
            if not attempt(view, "outputs", label, lambda: tensors_of(call())):
                return False
        except _TooLarge:
            return True
        # A deep model can blow up rounding errors. A second run with such errors added shows by how much.
        spent[0], generator = 0, torch.Generator().manual_seed(0)

        def round_otherwise(module: Any, inputs: Any, output: Any) -> Any:
            if isinstance(output, torch.Tensor) and output.dtype is torch.float32 and output.dim():
                return output * (1 + _ROUNDING * torch.randn(output.shape[-1], generator=generator))
            return None

        for module in layers:
            stack.callback(module.register_forward_hook(round_otherwise).remove)
        torch.manual_seed(0)
        with contextlib.suppress(_TooLarge):
            attempt(view, "rounded", label, lambda: tensors_of(call()))
        return True


def _is_image(inputs: Any) -> bool:
    return bool(inputs) and isinstance(inputs[0], torch.Tensor) and inputs[0].dim() > 3
