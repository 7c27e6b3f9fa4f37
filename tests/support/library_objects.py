"""Objects of a library, as pickle saves them."""

import collections

from support.checkpoints import Name, Opcodes, pickled

TABLES = ("_parameters", "_buffers", "_modules", "_backward_hooks", "_forward_hooks", "_forward_pre_hooks")
OLD_MODULE = {"training": True, **{name: collections.OrderedDict() for name in TABLES}}


def instance(path, state=None, *args):
    """An object as pickle saves it by default: made by `__new__`, and then given its state."""
    built = pickled(state)[2:-1] + b"b" if state else b""
    return Opcodes(pickled(Name(path))[2:-1] + pickled(args)[2:-1] + b"\x81" + built)


def module(path, **values):
    return instance(path, {**OLD_MODULE, **values})
