"""Models, arrays and special tensors as their libraries pickle them, made without those libraries."""

import struct

from support.checkpoints import Made, Name

_STRUCT_CODES = {"f4": "f", "f8": "d", "u2": "H", "u4": "I", "i8": "q", "c8": "f"}


def module(parameters=(), buffers=(), hidden=(), attributes=(), **children):
    parameters = {
        name: item and Made("torch._utils._rebuild_parameter", item, True, {}) for name, item in parameters
    }
    state = {"_parameters": parameters, "_buffers": dict(buffers), "_modules": children}
    return Made(
        "absent.Layer", state={**state, "_non_persistent_buffers_set": set(hidden), **dict(attributes)}
    )


def dtype(code, order="<"):
    return Made("numpy.dtype", code, False, True, state=(3, order, None, None, None, -1, -1, 0))


def array(stored, code="f4", shape=None, is_fortran=False, order="<", home="core"):
    """A numpy array of the numbers `stored`, or of those bytes."""
    shape = (len(stored),) if shape is None else shape
    if not isinstance(stored, bytes):
        stored = struct.pack(f"{order}{len(stored)}{_STRUCT_CODES[code]}", *stored)
    state = (1, shape, dtype(code, order), is_fortran, stored)
    return Made(f"numpy.{home}.multiarray._reconstruct", Name("numpy.ndarray"), (0,), b"b", state=state)


def scalar(number, home="core"):
    return Made(f"numpy.{home}.multiarray.scalar", dtype("f8"), struct.pack("<d", number))


def subclass(plain, **attributes):
    """A subclass of Tensor that has a storage."""
    kind = Name("absent.Subclass")
    return Made("torch._tensor._rebuild_from_type_v2", Name(plain.path), kind, plain.args, attributes)


def wrapper(shape, state, kind="absent.Quantized"):
    """A subclass of Tensor that has no storage."""
    layout = Made("torch.serialization._get_layout", "torch.strided")
    arguments = (
        Name(kind),
        Name("torch.float32"),
        shape,
        (1,),
        0,
        layout,
        Made("torch.device", "cpu"),
        False,
    )
    function = Name("torch._utils._rebuild_wrapper_subclass")
    return Made("torch._tensor._rebuild_from_type_v2", function, Name(kind), arguments, state)


def placement(name, **state):
    return Made(f"torch.distributed.tensor.placement_types.{name}", state=state or None)


def dtensor(local, shape, placements, mesh=None):
    """One rank's part of a DTensor. `mesh` has the attributes of its DeviceMesh."""
    spec = {"mesh": Made("torch.distributed.device_mesh.DeviceMesh", state=mesh), "placements": placements}
    slots = {
        "_local_tensor": local,
        "_spec": Made("torch.distributed.tensor._dtensor_spec.DTensorSpec", state=spec),
    }
    return wrapper(shape, (None, slots), "torch.distributed.tensor.DTensor")


def on_xla(numpy_array, name="float32"):
    return Made("torch._utils._rebuild_xla_tensor", numpy_array, Name(f"torch.{name}"), "xla:0", False)
