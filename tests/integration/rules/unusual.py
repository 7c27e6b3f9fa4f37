"""Objects that no shipped payload resembles. They test that the rules hold beyond the matrix."""

import array
import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import operator
import pathlib
import random
import re
import types
import uuid

import numpy
import torch
from torch import nn

from xcompat_probe import filled, forward, payload, ramp


@dataclasses.dataclass
class Settings:
    rate: float
    mean: torch.Tensor


class Access(enum.IntFlag):
    READ = 1


class Slotted:
    __slots__ = ("weight",)

    def __init__(self):
        self.weight = ramp(2)


class Summed:
    """Reads its tensor while it is rebuilt."""

    def __init__(self, values):
        self.values, self.total = values, values.sum().item()

    def __reduce__(self):
        return Summed, (self.values,)


@payload()
def odd_containers():
    """a deque, a Counter, a frozenset, a range and a slice"""
    return [collections.deque([1], 3), collections.Counter("aab"), frozenset({2}), range(3), slice(1, 2)]


@payload()
def odd_counter():
    """a Counter, a complex number and a bytearray, which weights_only allows"""
    return [collections.Counter({3: 1}), 1 + 2j, bytearray(b"\xff")]


@payload()
def odd_empty_bytes():
    """empty bytes, which protocol 2 writes as a call"""
    return b""


@payload(use=str, opaque=True)
def odd_huge_integer():
    """an integer that needs LONG4"""
    return 1 << 3000


@payload()
def odd_numbers():
    """a Decimal and a Fraction"""
    return [decimal.Decimal("1.50"), fractions.Fraction(1, 3)]


@payload(use=repr, opaque=True)
def odd_library_objects():
    """a UUID, a pattern, an array and a SimpleNamespace"""
    return [uuid.UUID(int=7), re.compile("a+"), array.array("i", [1]), types.SimpleNamespace(a=1)]


@payload()
def odd_aware_time():
    """a datetime with a zone, and a Windows path"""
    return [datetime.datetime(2021, 1, 2, tzinfo=datetime.timezone.utc), pathlib.PureWindowsPath("C:/runs")]


@payload(use=lambda saved: [saved[0](3), saved[1]([4, 5])], opaque=True)
def odd_callables():
    """a partial and an itemgetter"""
    return [functools.partial(max, 1), operator.itemgetter(1)]


@payload(use=lambda saved: saved.random(), opaque=True)
def odd_random():
    """a random.Random"""
    return random.Random(3)


@payload()
def odd_dataclass():
    """a dataclass that holds a tensor, and a flag"""
    return [Settings(0.5, ramp(2)), Access.READ]


@payload(use=lambda saved: saved.weight)
def odd_slots():
    """a class with slots"""
    return Slotted()


@payload()
def odd_eager_reducer():
    """a class that reads its tensor as it is rebuilt"""
    return Summed(ramp(3) + 1)


@payload()
def odd_arrays():
    """numpy arrays of text, records, objects, dates and big-endian numbers"""
    kinds = ("U2", [("a", "i4"), ("b", "f8")], object, "datetime64[D]", ">f4", "complex64")
    return [numpy.ones(2, "int64").astype(kind) for kind in kinds]


@payload(settings="all")
def odd_transposed_array():
    """an array whose axes are in neither order"""
    return numpy.arange(24).reshape(2, 3, 4).transpose(1, 0, 2).copy("K")[:1].copy()


@payload(use=lambda saved: saved.filled(0), opaque=True)
def odd_masked_array():
    """a masked array"""
    return numpy.ma.masked_less([1, 2, 3], 2)


@payload(use=lambda saved: [saved[0].name, saved[1](2.5).item(), saved[2](0.0).item()], opaque=True)
def odd_numpy_descriptors():
    """a dtype, a scalar type and a ufunc"""
    return [numpy.dtype("int16"), numpy.float32, numpy.exp]


@payload(use=lambda saved: saved.random(3), opaque=True)
def odd_numpy_generator():
    """a numpy Generator"""
    return numpy.random.default_rng(3)


@payload(use=lambda saved: saved.random_raw(3), opaque=True)
def odd_bit_generator():
    """a bare Philox"""
    return numpy.random.Philox(3)


@payload(use=lambda saved: torch.randint(100, (4,), generator=saved), opaque=True)
def odd_torch_generator():
    """a torch.Generator"""
    return torch.Generator().manual_seed(3)


@payload(use=lambda saved: [function(ramp(3)) for function in saved], opaque=True)
def odd_torch_functions():
    """functions of torch, as a model keeps its activation"""
    return [torch.relu, torch.tanh, nn.functional.gelu, nn.functional.leaky_relu]


@payload(use=lambda saved: saved(ramp(3)), opaque=True)
def odd_newer_function():
    """a function that early versions lack"""
    return nn.functional.silu


@payload(use=str, opaque=True)
def odd_layout():
    """a layout and a quantization scheme"""
    return [torch.sparse_coo, torch.per_tensor_affine]


@payload()
def odd_devices():
    """devices that the reader need not have"""
    return [torch.device("cuda", 1), torch.device("mps")]


@payload(use=lambda saved: [saved[0], saved[1]], opaque=True)
def odd_named_result():
    """what max gives"""
    return ramp(2, 3).max(1)


@payload(use=lambda saved: nn.utils.rnn.pad_packed_sequence(saved)[0], opaque=True)
def odd_packed_sequence():
    """a PackedSequence"""
    return nn.utils.rnn.pack_sequence([ramp(3), ramp(2)])


@payload(use=lambda saved: saved.log_prob(ramp(3)), opaque=True)
def odd_distribution():
    """a Normal"""
    return torch.distributions.Normal(ramp(3), ramp(3).abs() + 1)


@payload(use=lambda saved: saved[1], opaque=True)
def odd_dataset():
    """a TensorDataset"""
    return torch.utils.data.TensorDataset(ramp(3, 2))


@payload(use=lambda saved: saved.tolist(), opaque=True)
def odd_bare_storage():
    """a storage without a tensor"""
    return ramp(3).storage()


@payload(use=lambda saved: saved.to_dense())
def odd_sparse_integers():
    """an uncoalesced sparse tensor of integers"""
    return torch.sparse_coo_tensor([[1, 1, 0]], [2, 3, 4], (3,))


@payload()
def odd_sparse_blocks():
    """a block sparse tensor"""
    return ramp(2, 2).to_sparse_bsr((1, 1))


@payload(use=lambda saved: saved.unbind(), opaque=True)
def odd_nested_tensor():
    """a nested tensor"""
    return torch.nested.nested_tensor([ramp(2), ramp(3)])


@payload()
def odd_negative_view():
    """a tensor with its negative bit set"""
    return torch._neg_view(ramp(3))


@payload()
def odd_tagged_unsigned():
    """a uint16 tensor with an attribute"""
    tensor = torch.tensor([1, 513]).to(torch.uint16)
    tensor.unit = "count"
    return tensor


@payload()
def odd_float_channels():
    """a tensor quantized by channel with float zero points"""
    return torch.quantize_per_channel(ramp(2, 3), torch.tensor([0.1, 0.2]), torch.ones(2), 0, torch.quint8)


@payload()
def odd_tensor_keys():
    """dtypes and sizes as keys, and an empty tensor of each width"""
    return {torch.Size([0]): torch.zeros(0), torch.int8: torch.zeros(0, dtype=torch.int8)}


@payload(use=forward((2, 4), backward=False), opaque=True)
def odd_spectral_norm():
    """a Linear under spectral_norm"""
    return filled(nn.utils.spectral_norm(nn.Linear(4, 3))).eval()


@payload(use=forward((2, 4)), opaque=True)
def odd_pruned():
    """a pruned Linear"""
    from torch.nn.utils import prune

    return prune.l1_unstructured(filled(nn.Linear(4, 3)), "weight", 2)


@payload(use=lambda saved: saved(2), opaque=True, settings=["zip-dill", "legacy-dill"])
def odd_closure():
    """a closure with a loop, saved through dill"""
    step = 3

    def total(count):
        result = 0
        for number in range(count):
            result += number * step + 1
        return result

    return total
