"""Bytecode for the lite interpreter, which phones run: in a zip (`.ptl`) and as a flatbuffer."""

from typing import Dict, List, NamedTuple

import torch
from torch import nn

from xcompat_probe import filled, payload, ramp


def rows(module):
    return module(ramp(2, 4))


def image(module):
    return module(ramp(1, 2, 6, 6))


def traced(module, *shape):
    return torch.jit.trace(filled(module).eval(), ramp(*shape), check_trace=False)


def convolution():
    return traced(nn.Sequential(nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.MaxPool2d(2)), 1, 2, 6, 6)


class Halving(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("counts", torch.tensor([-7, -2, 3, 9]))

    def forward(self, x):
        return x + (self.counts / 2).float()


class Looping(nn.Module):
    def forward(self, x):
        parts = torch.jit.annotate(List[torch.Tensor], [])
        for row in range(x.size(0)):
            parts.append(x[row] * row if x.dim() > 1 else x)
        scales: Dict[str, float] = {"a": 0.5}
        return torch.stack(parts) * scales["a"]


class Scores(NamedTuple):
    best: torch.Tensor
    total: torch.Tensor


class Scoring(nn.Module):
    def forward(self, x):
        return Scores(x.max(), x.sum())


@payload(settings=["lite", "flatbuffer"], use=rows, opaque=True)
def lite_linear():
    """a traced Linear and ReLU, as bytecode"""
    return traced(nn.Sequential(nn.Linear(4, 3), nn.ReLU()), 2, 4)


@payload(settings=["lite", "flatbuffer"], use=image, opaque=True)
def lite_convolution():
    """a traced Conv2d, BatchNorm2d and MaxPool2d, as bytecode"""
    return convolution()


@payload(settings=["lite"], use=image, opaque=True)
def lite_optimized():
    """a convolution after `optimize_for_mobile`, with weights packed for XNNPACK"""
    from torch.utils.mobile_optimizer import optimize_for_mobile

    return optimize_for_mobile(convolution())


@payload(settings=["lite", "flatbuffer"], use=rows, opaque=True)
def lite_gelu():
    """a traced GELU, whose operator gained an argument, as bytecode"""
    return traced(nn.GELU(), 2, 4)


@payload(settings=["lite"], use=rows, opaque=True)
def lite_integer_division():
    """a traced `/` of integers, as bytecode"""
    return traced(Halving(), 2, 4)


@payload(settings=["lite", "flatbuffer"], use=rows, opaque=True)
def lite_control_flow():
    """a scripted loop, branch, list and dict, as bytecode"""
    return torch.jit.script(Looping())


@payload(settings=["lite"], use=lambda module: tuple(rows(module)), opaque=True)
def lite_named_tuple():
    """a scripted module that returns a named tuple, as bytecode"""
    return torch.jit.script(Scoring())
