"""Makes and uses objects of a library that it knows nothing about, by guessing arguments from their names."""

import inspect
import random
import re

import numpy
import pandas
import torch

SIZES = {
    "dropout|drop_|rate|prob|ratio|momentum|alpha|beta|gamma|eps|threshold|^p$|^lr$": 0.5,
    "pretrained": False,
    "spatial_dims|dimensions|depth|layers|blocks|heads?$|^k$|order|scale|factor|groups": 2,
    "kernel|^n_modes": 3,
    "stride|padding|dilation": 1,
    "patch|window": 4,
    "im(g|age)_size|seq_len|length|times": 16,
    "irreps": "8x0e",
    "^(model|module|net|fn|backbone|encoder|layer|nn)$": lambda: torch.nn.Linear(8, 8),
    "^params$": lambda: [torch.nn.Parameter(torch.ones(4, 4))],
    "": 8,
}
SHAPES = [
    (2, 8),
    (2, 16, 8),
    (2, 8, 16),
    (2, 8, 16, 16),
    (2, 3, 16, 16),
    (2, 1, 16, 16),
    (2, 3, 64, 64),
    (2, 1, 4096),
]
LARGEST = 3_000_000


def seed(number):
    for library in (random, numpy.random):
        library.seed(number)
    torch.manual_seed(number)


def make(cls):
    """Build an object with the defaults of its class, and a guess for each argument that has none."""
    options = {}
    for name, parameter in inspect.signature(cls).parameters.items():
        is_needed = parameter.default is parameter.empty and "VAR" not in parameter.kind.name
        if is_needed or name == "pretrained":
            guess = next(value for pattern, value in SIZES.items() if re.search(pattern, name))
            options[name] = guess() if callable(guess) else guess
    seed(0)
    made = cls(**options)
    if isinstance(made, torch.nn.Module):
        assert sum(item.numel() for item in made.parameters()) < LARGEST
    elif hasattr(made, "fit"):
        made.fit(*table())
    return made


def table():
    rows = numpy.random.RandomState(0).rand(60, 8) + 0.1
    return pandas.DataFrame(rows, columns=list("abcdefgh")), pandas.Series([0, 0, 1] * 20)


def ways(made):
    """Name the ways of using an object that are worth trying."""
    if isinstance(made, torch.optim.Optimizer):
        return ["step"]
    if hasattr(made, "fit") and not isinstance(made, torch.nn.Module):
        return ["predict", "transform", "fit_resample"]
    calls = [[shape] * count for count in (1, 2, 3) for shape in SHAPES]
    others = [["tokens"], [(8, 8), "labels"], ["labels", "labels"], [(8, 8), "edges"]]
    return [*calls, *others] if callable(made) or hasattr(made, "compute") else []


def use(made, way, number=1, is_training=False):
    """Use an object, and return the first array of its result."""
    seed(2)
    integers = {"tokens": (2, 8), "labels": (8,), "edges": (2, 12)}
    inputs = [
        torch.randint(2 if shape == "labels" else 8, integers[shape])
        if isinstance(shape, str)
        else torch.rand(*shape)
        for shape in (way if isinstance(way, list) else ())
    ]
    seed(number)
    if way == "step":
        (weight,) = made.param_groups[0]["params"]
        weight.grad = torch.ones_like(weight)
        made.step()
        return first(weight)
    if isinstance(way, str):
        return first(getattr(made, way)(*table()[: 2 if way == "fit_resample" else 1]))
    if isinstance(made, torch.nn.Module):
        made.train(is_training)
    if hasattr(made, "compute") and hasattr(made, "update"):
        made.update(*inputs)
        return first(made.compute())
    return first(made(*inputs))


def first(result):
    if isinstance(result, dict):
        return first(next(iter(result.values())))
    if isinstance(result, (list, tuple)):
        return first(result[0])
    if isinstance(result, torch.distributions.Distribution):
        return first(result.mean)
    array = numpy.asarray(result.detach() if isinstance(result, torch.Tensor) else result).astype(complex)
    if result is None or not array.size or not numpy.isfinite(array).all():
        raise ValueError("the result has no numbers to compare")
    return array.ravel()
