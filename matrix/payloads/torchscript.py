"""TorchScript archives: traced, scripted and quantized, and operators whose meaning changed."""

from typing import Dict, List, Optional

import torch
from torch import nn

from xcompat_probe import filled, forward, payload, ramp

ROWS = forward((2, 4), backward=False)
IMAGE = forward((1, 2, 6, 6), backward=False)


def traced(module, *shape):
    return torch.jit.trace(filled(module).eval(), ramp(*shape), check_trace=False)


class Applies(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


class OnCounts(nn.Module):
    """Adds a function of an integer buffer to its input."""

    def __init__(self, function):
        super().__init__()
        self.function = function
        self.register_buffer("counts", torch.tensor([-7, -2, 3, 9]))

    def forward(self, x):
        return x + self.function(self.counts).float()


class Branching(nn.Module):
    def forward(self, x, scale: Optional[float] = None):
        parts = torch.jit.annotate(List[torch.Tensor], [])
        for row in range(x.size(0)):
            parts.append(x[row] * row)
        total = torch.stack(parts)
        if scale is not None:
            total = total * scale
        return total


class Tabled(nn.Module):
    weights: Dict[str, float]

    def __init__(self):
        super().__init__()
        self.weights = {"a": 0.5, "b": 2.0}

    def forward(self, x):
        return x * self.weights["a"] + self.weights["b"]


@payload(settings=["torchscript"], use=ROWS)
def traced_linear():
    """a traced Linear and ReLU"""
    return traced(nn.Sequential(nn.Linear(4, 3), nn.ReLU()), 2, 4)


@payload(settings=["torchscript"], use=IMAGE)
def traced_convolution():
    """a traced Conv2d, BatchNorm2d and MaxPool2d"""
    return traced(nn.Sequential(nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.MaxPool2d(2)), 1, 2, 6, 6)


@payload(settings=["torchscript"], use=ROWS)
def traced_gelu():
    """a traced GELU, which raises the archive's version"""
    return traced(Applies(nn.functional.gelu), 2, 4)


@payload(settings=["torchscript"], use=ROWS)
def traced_silu():
    """a traced SiLU, an operator that old builds lack"""
    return traced(nn.SiLU(), 2, 4)


@payload(settings=["torchscript"], use=ROWS)
def traced_integer_division():
    """a traced `/` of integers, which once truncated"""
    return traced(OnCounts(lambda counts: counts / 2), 2, 4)


@payload(settings=["torchscript"], use=ROWS)
def traced_floor_divide():
    """a traced `floor_divide` of negative integers, which once rounded towards zero"""
    return traced(OnCounts(lambda counts: torch.floor_divide(counts, 2)), 2, 4)


@payload(settings=["torchscript"], use=ROWS)
def traced_integer_full():
    """a traced `full` of an integer, which once gave floats"""
    return traced(Applies(lambda x: (x, torch.full((2,), 3))), 2, 4)


@payload(settings=["torchscript"], use=ROWS)
def scripted_control_flow():
    """a scripted loop, list and optional argument"""
    return torch.jit.script(Branching())


@payload(settings=["torchscript"], use=ROWS)
def scripted_dict_attribute():
    """a scripted module that holds a dict"""
    return torch.jit.script(Tabled())


@payload(settings=["torchscript"], use=ROWS)
def scripted_layer_norm():
    """a scripted LayerNorm, with the library code that it calls"""
    return torch.jit.script(filled(nn.LayerNorm(4)))


# Engines round activations differently.
@payload(settings=["torchscript"], use=ROWS, opaque=True, tolerance=0.05)
def traced_dynamic_quantized():
    """a traced, dynamically quantized Linear"""
    quantized = torch.quantization.quantize_dynamic(filled(nn.Sequential(nn.Linear(4, 3))), {nn.Linear})
    return torch.jit.trace(quantized.eval(), ramp(2, 4), check_trace=False)
