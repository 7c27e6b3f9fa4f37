"""Random number generators, which must go on with the numbers that the writer would have drawn."""

import random

import numpy
import torch

from xcompat_probe import payload


def draw_torch(state):
    torch.set_rng_state(state)
    return torch.randint(1000, (6,))


def draw_numpy(state):
    numpy.random.set_state(state)
    return numpy.random.rand(4)


def draw_python(state):
    random.setstate(state)
    return [random.random() for _ in range(4)]


@payload(use=draw_torch, opaque=True)
def torch_rng():
    """torch.get_rng_state()"""
    torch.rand(5)
    return torch.get_rng_state()


@payload(use=draw_numpy, opaque=True, depends=["numpy"])
def numpy_rng():
    """numpy.random.get_state()"""
    numpy.random.rand(5)
    return numpy.random.get_state()


@payload(use=lambda generator: generator.rand(4), opaque=True, depends=["numpy"])
def numpy_random_state():
    """a numpy RandomState object"""
    return numpy.random.RandomState(7)


@payload(use=draw_python, opaque=True)
def python_rng():
    """random.getstate()"""
    return random.getstate()
