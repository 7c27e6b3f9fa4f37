"""One tensor of each dtype."""

import torch

from xcompat_probe import payload, ramp


def counting(dtype):
    """Values whose bytes read otherwise in the other order."""
    return torch.tensor([[1, 2, 3], [100, 7, 127]]).to(dtype)


def complex_pairs(dtype):
    return torch.view_as_complex(ramp(3, 2).to(dtype))


@payload(essential=True, settings="all")
def float32():
    """a float32 tensor"""
    return ramp(2, 3)


@payload()
def float64():
    """a float64 tensor"""
    return ramp(2, 3).double() / 3


@payload()
def float16():
    """a float16 tensor"""
    return ramp(2, 3).half()


@payload()
def bfloat16():
    """a bfloat16 tensor"""
    return ramp(2, 3).to(torch.bfloat16)


@payload()
def float8_e4m3fn():
    """a float8_e4m3fn tensor"""
    return ramp(2, 3).to(torch.float8_e4m3fn)


@payload()
def float8_e4m3fnuz():
    """a float8_e4m3fnuz tensor"""
    return ramp(2, 3).to(torch.float8_e4m3fnuz)


@payload()
def float8_e5m2():
    """a float8_e5m2 tensor"""
    return ramp(2, 3).to(torch.float8_e5m2)


@payload()
def float8_e5m2fnuz():
    """a float8_e5m2fnuz tensor"""
    return ramp(2, 3).to(torch.float8_e5m2fnuz)


@payload()
def float8_e8m0fnu():
    """a float8_e8m0fnu tensor"""
    return torch.tensor([0.5, 1.0, 4.0]).to(torch.float8_e8m0fnu)


@payload()
def int8():
    """an int8 tensor"""
    return -counting(torch.int8)


@payload()
def int16():
    """an int16 tensor"""
    return -counting(torch.int16)


@payload()
def int32():
    """an int32 tensor"""
    return -counting(torch.int32)


@payload(essential=True)
def int64():
    """an int64 tensor"""
    return -counting(torch.int64)


@payload()
def uint8():
    """a uint8 tensor"""
    return counting(torch.uint8)


@payload()
def uint16():
    """a uint16 tensor"""
    return counting(torch.uint16)


@payload()
def uint32():
    """a uint32 tensor"""
    return counting(torch.uint32)


@payload()
def uint64():
    """a uint64 tensor"""
    return counting(torch.uint64)


@payload()
def boolean():
    """a bool tensor"""
    return ramp(2, 3) > 0


@payload()
def complex32():
    """a complex32 tensor"""
    return complex_pairs(torch.float16)


@payload()
def complex64():
    """a complex64 tensor"""
    return complex_pairs(torch.float32)


@payload()
def complex128():
    """a complex128 tensor"""
    return complex_pairs(torch.float64)


# These two have no arithmetic, so their bits are compared.
@payload(use=lambda tensor: [tensor.dtype, tensor.view(torch.uint8)], opaque=True)
def float4_e2m1fn_x2():
    """a float4_e2m1fn_x2 tensor"""
    return counting(torch.uint8).view(torch.float4_e2m1fn_x2)


@payload(use=lambda tensor: [tensor.dtype, tensor.view(torch.int16)], opaque=True)
def bits16():
    """a bits16 tensor"""
    return counting(torch.int16).view(torch.bits16)
