"""Views, shared storage, parameters and the other shapes that a dense tensor takes."""

import torch

from xcompat_probe import payload, ramp


class Tagged(torch.Tensor):
    """A user's own tensor class."""


@payload()
def scalar():
    """a tensor with no dimensions"""
    return torch.tensor(2.5)


@payload()
def empty():
    """a tensor with no elements"""
    return torch.zeros(0, 3)


@payload()
def non_finite():
    """NaN, infinities and the smallest float"""
    return torch.tensor([float("nan"), float("inf"), -float("inf"), 1e-45])


@payload()
def transposed():
    """a transposed tensor"""
    return ramp(2, 3).t()


@payload()
def strided_slice():
    """a slice with a step and an offset"""
    return ramp(4, 6)[1:, 1::2]


@payload()
def expanded():
    """a broadcast tensor, with a stride of zero"""
    return ramp(1, 3).expand(4, 3)


@payload()
def channels_last():
    """an image in channels-last order"""
    return ramp(1, 2, 2, 3).permute(0, 3, 1, 2)


@payload()
def tied_views():
    """views that share one storage"""
    base = ramp(4, 3)
    return {"base": base, "row": base[2], "column": base[:, 1]}


@payload()
def tied_tensors():
    """one tensor under two keys"""
    weight = ramp(2, 3)
    return {"encoder": weight, "decoder": weight}


@payload()
def requires_grad():
    """a tensor that requires a gradient"""
    return ramp(3).requires_grad_()


@payload()
def parameter():
    """a Parameter, and a frozen one"""
    return [torch.nn.Parameter(ramp(3)), torch.nn.Parameter(ramp(2), requires_grad=False)]


@payload()
def tensor_attribute():
    """a tensor that carries an attribute"""
    tensor = ramp(3)
    tensor.unit = "metre"
    return tensor


@payload()
def parameter_attribute():
    """a Parameter that carries an attribute"""
    weight = torch.nn.Parameter(ramp(3))
    weight.no_decay = True
    return weight


@payload()
def tensor_subclass():
    """a user's own tensor class"""
    return ramp(3).as_subclass(Tagged)


@payload()
def conjugate():
    """a lazily conjugated complex tensor"""
    return torch.view_as_complex(ramp(3, 2)).conj()


@payload()
def meta():
    """a tensor on the meta device"""
    return torch.empty(2, 3, device="meta")
