"""Weights and inputs that are the same in every generation, and with which a lost option shows."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
import torch

LENGTH = 48
"""The tokens in a sequence. It is longer than any payload's window of attention."""

TEXTS = (
    "The quick brown fox jumps over the lazy dog.",
    "  Two spaces lead,  and two follow.\nA new line\tand a tab ",
    "Zoë's café costs 12345.67 €, doesn't it ?",
    "模型 и ｆｕｌｌ width 🙂",  # noqa: RUF001
    "def load(path):\n    return {'a_b': [1, 2]}",
)
CHAT = (
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Does it load?"},
    {"role": "assistant", "content": "It does."},
    {"role": "user", "content": "And the outputs?"},
)


def noise(name: str, *shape: int) -> Any:
    """Return normal values that depend only on `name` and the shape."""
    return torch.randn(shape, generator=torch.Generator().manual_seed(zlib.crc32(name.encode())))


def randomize(model: Any) -> Any:
    """Give every parameter of `model` values that keep its activations near 1, and return the model.

    The libraries' own initial values are tiny, and zero for biases. With those, attention is flat, and a
    model gives nearly the same outputs whatever its positions or options are.
    """
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if not parameter.requires_grad:
                continue  # No training changes a table of sines, and it may not be saved.
            values = noise(name, *parameter.shape)
            if parameter.dim() > 1:
                parameter.copy_(values * 1.5 * (parameter.numel() / len(parameter)) ** -0.5)
            elif name.endswith("weight"):
                parameter.copy_(1 + 0.2 * values)
            else:
                parameter.copy_(0.2 * values)
    return model.eval()


def token_ids() -> Any:
    """Return one sequence of ids that every vocabulary has."""
    return torch.randint(8, 96, (1, LENGTH), generator=torch.Generator().manual_seed(1))


def picture() -> Any:
    """Return a smooth picture that is not square, so that its size and crop show but rounding does not."""
    from PIL import Image

    rows, columns = np.mgrid[0:60, 0:84]
    waves = [np.sin(rows / 9), np.cos(columns / 11), np.sin((rows + columns) / 14)]
    return Image.fromarray((127 + 120 * np.stack(waves, axis=-1)).astype("uint8"))


def sound() -> Any:
    """Return half a second of audio at 16 kHz."""
    return (0.3 * torch.sin(torch.arange(8000) / 7) + 0.1 * noise("sound", 8000) + 0.05).numpy()


def sample(values: Any) -> dict[str, Any]:
    """Describe an array of numbers by its shape, and by up to 256 values from all over it."""
    array = torch.as_tensor(values).detach().float()
    flat = array.flatten()
    places = torch.randperm(len(flat), generator=torch.Generator().manual_seed(2))[:256]
    return {"shape": list(array.shape), "values": flat[places].tolist()}
