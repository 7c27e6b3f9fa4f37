"""Pickles what older torches silently drop: a tensor's class, attributes, and conjugate and negative bits.

Only the live object has them. They are pickled as newer torches do it, and the rules then decide what each
target can restore, as they do for any file.
"""

from __future__ import annotations

from typing import Any

from xcompat.formats.model.checkpoint import Checkpoint

STAND_IN_MODULE = __name__
"""A pickle that names this module needs `name_as_torch_does`."""
# Some versions of torch keep this autograd flag in `__dict__`. It is not the user's attribute.
_INTERNAL = ("retains_grad",)
_PLAIN_ARGUMENTS = 6


def _rebuild_from_type_v2() -> None:
    """Pickled in place of torch's function of this name, which the running torch may lack."""


def _rebuild_parameter_with_state() -> None:
    """Also pickled in place of torch's function of this name."""


_TORCH_MODULES = {"_rebuild_from_type_v2": "torch._tensor", "_rebuild_parameter_with_state": "torch._utils"}


class TensorReducer:
    """A reducer for tensors and parameters."""

    def __init__(self, protocol: int) -> None:
        self.protocol = protocol
        self.has_added = False

    def table(self, torch: Any) -> dict[type, TensorReducer]:
        """Make a dispatch table for `Tensor`, `Parameter`, and subclasses that inherit their pickling."""
        table = {torch.nn.Parameter: self}
        pending = [torch.Tensor]
        while pending:
            cls = pending.pop()
            if cls.__reduce_ex__ is torch.Tensor.__reduce_ex__:
                table[cls] = self
                pending += type.__subclasses__(cls)
        # A torch that has this function keeps all the state of a plain tensor, and is quicker without us.
        if hasattr(torch._utils, "get_tensor_metadata"):
            del table[torch.Tensor]
        return table

    def __call__(self, tensor: Any) -> Any:
        reduced = tensor.__reduce_ex__(self.protocol)
        if len(reduced) != 2:
            return reduced
        func, args = reduced
        name = getattr(func, "__name__", "")
        if name.startswith("_rebuild_from_type"):
            return func, (*args[:2], self._with_bits(tensor, args[0], args[2]), *args[3:])
        args = self._with_bits(tensor, func, args)
        state = {key: value for key, value in vars(tensor).items() if key not in _INTERNAL}
        is_subclass = type(tensor).__module__ != "torch" and name != "_rebuild_parameter"
        if not (state or is_subclass) or name in _TORCH_MODULES:
            return func, args
        self.has_added = True
        if name == "_rebuild_parameter":
            return _rebuild_parameter_with_state, (*args, state)
        return _rebuild_from_type_v2, (func, type(tensor), args, state)

    def _with_bits(self, tensor: Any, func: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        if getattr(func, "__name__", "") != "_rebuild_tensor_v2" or len(args) != _PLAIN_ARGUMENTS:
            return args
        bits = {bit: True for bit in ("conj", "neg") if getattr(tensor, f"is_{bit}", bool)()}
        return (*args, bits) if bits else args


def name_as_torch_does(checkpoint: Checkpoint) -> None:
    """Replace the names of this module's two substitute functions with torch's own."""
    for name in checkpoint.globals:
        if name.module == __name__:
            name.module = _TORCH_MODULES[name.name]
