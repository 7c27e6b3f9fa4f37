"""Quantized tensors and modules."""

import torch
from torch import nn

from xcompat_probe import filled, forward, payload, ramp


def dequantize(tensor):
    return tensor.dequantize()


@payload(use=dequantize)
def qint8():
    """a qint8 tensor"""
    return torch.quantize_per_tensor(ramp(2, 3), 0.01, 3, torch.qint8)


@payload(use=dequantize)
def quint8():
    """a quint8 tensor"""
    return torch.quantize_per_tensor(ramp(2, 3), 0.01, 128, torch.quint8)


@payload(use=dequantize)
def qint32():
    """a qint32 tensor"""
    return torch.quantize_per_tensor(ramp(2, 3), 0.0001, 0, torch.qint32)


@payload(use=dequantize, opaque=True)
def quint4x2():
    """a quint4x2 tensor"""
    return torch.quantize_per_tensor(ramp(2, 4), 0.125, 8, torch.quint4x2)


@payload(use=dequantize)
def quantized_per_channel():
    """a tensor quantized by channel"""
    scales = torch.tensor([0.01, 0.02], dtype=torch.float64)
    return torch.quantize_per_channel(ramp(2, 3), scales, torch.tensor([1, 2]), 0, torch.qint8)


# Engines round activations differently, and pack the weights in their own ways.
@payload(
    use=[lambda module: module[0].weight().dequantize(), forward((2, 4), backward=False)],
    opaque=True,
    tolerance=0.05,
)
def dynamic_quantized_linear():
    """a dynamically quantized Linear module"""
    return torch.quantization.quantize_dynamic(filled(nn.Sequential(nn.Linear(4, 3))), {nn.Linear})
