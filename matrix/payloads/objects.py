"""Ordinary Python objects that end up in checkpoints."""

import argparse
import collections
import datetime
import enum
import pathlib

import torch

from xcompat_probe import payload, ramp


class Options:
    """A user's own class."""

    def __init__(self):
        self.layers = [8, 4]
        self.scale = ramp(2)


class Stage(enum.Enum):
    WARM_UP = 1


Point = collections.namedtuple("Point", "x y")


@payload()
def plain_data():
    """numbers, text, lists and tuples"""
    return {"int": 2**40, "float": 0.1, "text": "naïve ✓", "nested": [(1, 2), {3: None}], "flag": True}


@payload()
def big_integer():
    """an integer of more than 64 bits"""
    return 2**100 + 1


@payload(settings="all")
def raw_bytes():
    """bytes"""
    return {"digest": b"\x00\xff\x80abc"}


@payload(settings="all")
def python_set():
    """a set"""
    return {"frozen_layers": {"conv", "norm"}}


@payload()
def namespace():
    """an argparse.Namespace"""
    return argparse.Namespace(lr=0.1, name="run")


@payload(depends=["python"])
def path():
    """a pathlib.Path"""
    return pathlib.Path("runs/first")


@payload()
def dates():
    """a datetime, a date and a timedelta"""
    return [datetime.datetime(2020, 2, 29, 12, 30), datetime.date(2020, 1, 1), datetime.timedelta(hours=5)]


@payload()
def default_dict():
    """a defaultdict"""
    return collections.defaultdict(list, loss=[0.5])


@payload()
def cycle():
    """a list that holds itself"""
    items = [1]
    items.append(items)
    return items


@payload()
def own_class():
    """an instance of a user's own class"""
    return Options()


@payload()
def own_enum_and_tuple():
    """a user's own enum and named tuple"""
    return [Stage.WARM_UP, Point(1, 2)]


@payload()
def torch_descriptors():
    """a torch.Size, a dtype and a device"""
    return [torch.Size([2, 3]), torch.float16, torch.device("cpu")]


@payload()
def torch_version():
    """torch.__version__, which is no plain string from 1.10 on"""
    return {"torch": torch.__version__}


@payload(
    use=lambda function: function(3.0), opaque=True, settings=["zip-dill", "legacy-dill"], depends=["python"]
)
def dill_lambda():
    """a lambda, saved through dill"""
    return lambda x: max(x * 2, 1) + 0.5
