"""Random pooling, padding and convolution layers, with sizes beyond those that the probe tries.

This runs inside a real build.
"""

import random

import torch
from torch import nn


def _sizes(chance, dimensions, choose):
    """One size for each axis, which is the same for all of them in half of the layers."""
    if chance.random() < 0.5:
        return [choose()] * dimensions
    return [choose() for _ in range(dimensions)]


def _pooling(chance, dimensions):
    def window():
        kernel = chance.randint(1, 7)
        return kernel, chance.randint(1, 9), chance.choice([0, 0, chance.randint(0, kernel // 2)])

    kernel, stride, padding = zip(*_sizes(chance, dimensions, window))
    options = {"kernel_size": kernel, "stride": stride, "ceil_mode": chance.random() < 0.7}
    kind = chance.choice(["Max", "Avg", "LP"] if dimensions == 2 else ["Max", "Avg"])
    if kind == "LP":
        return "LPPool", {**options, "norm_type": chance.choice([2, 4])}
    if kind == "Max":
        return "MaxPool", {**options, "padding": padding, "dilation": chance.choice([1, 1, 2])}
    return "AvgPool", {**options, "padding": padding, "count_include_pad": chance.random() < 0.5}


def _convolution(chance, dimensions):
    def window():
        return chance.randint(1, 5), chance.randint(1, 4), chance.randint(0, 4), chance.randint(1, 3)

    kernel, stride, padding, dilation = zip(*_sizes(chance, dimensions, window))
    options = {"kernel_size": kernel, "stride": stride, "padding": padding, "dilation": dilation}
    options.update(in_channels=6, out_channels=6, groups=chance.choice([1, 3, 6]))
    if chance.random() < 0.3:
        return "ConvTranspose", {**options, "output_padding": tuple(map(chance.randrange, stride))}
    return "Conv", {**options, "padding_mode": chance.choice(["zeros", "zeros", "replicate", "circular"])}


def _padding(chance, dimensions):
    sides = tuple(chance.randint(-2, 5) for _ in range(2 * dimensions))
    return chance.choice(["ReplicationPad", "ReflectionPad"]), {"padding": sides}


def _adaptive(chance, dimensions):
    sizes = tuple(_sizes(chance, dimensions, lambda: chance.randint(1, 20)))
    return chance.choice(["AdaptiveAvgPool", "AdaptiveMaxPool"]), {"output_size": sizes}


def make(seed):
    chance = random.Random(seed)
    family = chance.choice([_pooling, _pooling, _pooling, _convolution, _convolution, _padding, _adaptive])
    dimensions = chance.randint(1, 3 if family is _pooling else 2)
    name, options = family(chance, dimensions)
    torch.manual_seed(seed)
    return getattr(nn, f"{name}{dimensions}d")(**options).double()


def outputs(layer, dimensions, channels):
    """Each output's shape and a weighted sum of it, for inputs that leave every remainder of a stride."""
    found = []
    for size in range(13, 22):
        wave = torch.arange(channels * size**dimensions, dtype=torch.float64).mul(1.7).sin()
        with torch.no_grad():
            output = layer(wave.reshape(1, channels, *[size] * dimensions))
        weights = torch.arange(output.numel(), dtype=torch.float64).cos()
        found += [*output.shape, float((output.reshape(-1) * weights).sum())]
    return found


def describe(layer):
    """What `outputs` needs to know of a layer."""
    return int(type(layer).__name__[-2]), getattr(layer, "in_channels", 1)
