"""What the programs in this folder share. They run inside real builds, on Python 3.7 and later."""

import hashlib
import inspect
import json
import sys
import warnings

import torch

TRUSTED = {"weights_only": False} if "weights_only" in inspect.signature(torch.load).parameters else {}


def serve(functions):
    """Runs the calls on the command line, each `[name, *arguments]` in JSON, and prints their results."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    functions, results = {"lend": sys.path.append, **functions}, []
    for name, *arguments in map(json.loads, sys.argv[1:]):
        try:
            results.append(functions[name](*arguments))
        except Exception as error:
            results.append({"error": f"{type(error).__name__}: {error}"[:1000]})
    print("\n" + json.dumps(results))


def described(value):
    """Each tensor in `value`: its place, dtype, layout and bytes, and the first place that has its memory."""
    found, owners = {}, {}
    for place, tensor in _tensors(value, ""):
        digest = hashlib.sha256(tensor.detach().contiguous().numpy()).hexdigest()
        owner = owners.setdefault(tensor.data_ptr(), place)
        found[place] = [str(tensor.dtype), list(tensor.shape), list(tensor.stride()), digest, owner]
    return found


def _tensors(value, place):
    if isinstance(value, torch.nn.Module):
        value = value.state_dict()
    if isinstance(value, torch.Tensor):
        yield place, value
    elif isinstance(value, (dict, list, tuple)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _tensors(item, f"{place}/{key}")


def wave(*shape):
    """Values that owe nothing to a build's random numbers."""
    count = int(torch.tensor(shape).prod())
    return (torch.arange(count, dtype=torch.float64) * 0.37).sin().float().reshape(shape)
