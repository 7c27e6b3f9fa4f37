"""Turns a TorchScript module into an exported program, and tries that program against the module.

`verify/exporting.py` has a build run these functions. Each takes a zip, and replaces it with another.
"""

from __future__ import annotations

import contextlib
import io
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

# These imports take seconds, so the server does them once, before it forks.
with contextlib.suppress(ImportError):
    import torch._export.serde.serialize
    import torch.export
    from torch._export.converter import TS2EPConverter

_FEWEST_OTHER_VALUES = 2
_MOST_SHAPES = 12


class Trial(NamedTuple):
    inputs: list[Any]
    """The arguments of `forward`. Only the tensors in them vary from trial to trial."""
    outputs: Any
    """What the TorchScript module returned."""
    is_resized: bool


class Refusal(Exception):
    """The program cannot stand for the module. The text says why."""


def export(path: str, request: dict[str, Any]) -> None:
    """Read `module` and any `inputs`. Write `program`, the `trials` that it passed, and a `report`."""
    members = _read(path)

    def module() -> Any:
        # A program cannot be switched to eval mode later. A frozen module has no mode.
        loaded = saved()
        return loaded.eval() if _is_training(loaded) else loaded

    def saved() -> Any:
        return torch.jit.load(io.BytesIO(members["module"]), map_location="cpu")

    torch.manual_seed(0)
    original = saved()
    methods = original._c._method_names()
    report: dict[str, Any] = {"methods": [name for name in methods if name != "forward" and name[0] != "_"]}
    report["was_training"] = _is_training(original)
    written = {}
    try:
        if "forward" not in methods:
            raise Refusal("it has no forward method")
        fixed = next(_fixed_in_training(original.inlined_graph), "") if report["was_training"] else ""
        if fixed:
            raise Refusal(f"its code fixes {fixed} in training mode; trace the model again after eval()")
        del original
        example = _example(request["examples"], members.get("inputs"))
        report["has_fixed_arguments"] = len(_tensors(example)) < len(tree_leaves(example))
        trials = _trials(module(), example)
        written["program"] = _program(module, example, trials)
        stream = io.BytesIO()
        torch.save([list(trial) for trial in trials], stream)
        written["trials"] = stream.getvalue()
    except Refusal as refusal:
        report["refusal"] = str(refusal)
        report["is_example_wrong"] = isinstance(refusal, _WrongExample)
    _write(path, {**written, "report": json.dumps(report).encode()})


def replay(path: str, request: dict[str, Any]) -> None:
    """Read `program` and `trials`, run each trial, and write a `report`."""
    members = _read(path)
    trials = [Trial(*trial) for trial in torch.load(io.BytesIO(members["trials"]), weights_only=True)]
    try:
        report = _replayed(members["program"], trials)
    except Refusal as refusal:
        report = {"refusal": str(refusal)}
    _write(path, {"report": json.dumps(report).encode()})


class _WrongExample(Refusal):
    pass


def _is_training(module: Any) -> bool:
    return any(getattr(part, "training", False) for part in module.modules())


def _fixed_in_training(block: Any) -> Iterator[str]:
    """Yield the operators that eval() does not switch, because a trace recorded their mode as a constant."""
    for node in block.nodes():
        for inner in node.blocks():
            yield from _fixed_in_training(inner)
        if node.kind().startswith("aten::") and node.schema().startswith("aten::"):
            inputs = dict(
                zip((item.name for item in torch._C.parse_schema(node.schema()).arguments), node.inputs())
            )
            values = {name: item.toIValue() for name, item in inputs.items()}
            is_on = values.get("train") or values.get("training") or values.get("dropout_p")
            has_no_statistics = (
                "running_mean" in inputs and inputs["running_mean"].type().kind() == "NoneType"
            )
            if is_on and not has_no_statistics and values.get("p", values.get("dropout")) != 0:
                yield node.kind()


def _example(specs: list[tuple[list[int], str]], saved: bytes | None) -> list[Any]:
    if saved is not None:
        try:
            loaded = torch.load(io.BytesIO(saved), map_location="cpu", weights_only=True)
        except Exception as error:
            raise _WrongExample(f"the file of inputs does not load: {_cause(error)}") from None
        inputs = list(loaded) if isinstance(loaded, (tuple, list)) else [loaded]
        if not _tensors(inputs):
            raise _WrongExample("the file of inputs must hold a tensor, or a tuple of arguments with tensors")
        return _changed(inputs, torch.Tensor.detach)
    return [_filled(torch.empty(shape, dtype=getattr(torch, dtype)), torch.rand) for shape, dtype in specs]


def _tensors(inputs: list[Any]) -> list[Any]:
    return [item for item in tree_leaves(inputs) if isinstance(item, torch.Tensor)]


def _changed(inputs: list[Any], change: Callable[[Any], Any]) -> list[Any]:
    """Apply `change` to each tensor, also within tuples, lists and dicts."""
    return list(tree_map_only(torch.Tensor, change, inputs))


def _refilled(inputs: list[Any], draw: Any) -> list[Any]:
    return _changed(inputs, lambda item: _filled(item, draw))


def _filled(like: Any, draw: Any) -> Any:
    """Make other values of the same kind. Integers may be indexes, so they stay in the example's range."""
    if like.is_floating_point() or like.is_complex():
        return draw(like.shape).to(like.dtype)
    if draw is torch.rand or not like.numel():
        return torch.randint(0, 2, like.shape).to(like.dtype)
    lowest, highest = int(like.min()), int(like.max())
    return torch.randint(lowest, max(highest, 1) + 1, like.shape).to(like.dtype)


def _resized(inputs: list[Any], dimension: int, size: int, wanted: int) -> list[Any]:
    """Give the size `wanted` to every input that has `size` in that dimension, as all of a batch's do."""
    repeated = torch.arange(wanted) % size

    def resized(item: Any) -> Any:
        return (
            item.index_select(dimension, repeated)
            if item.shape[dimension : dimension + 1] == (size,)
            else item
        )

    return _changed(inputs, resized)


def _other_inputs(example: list[Any]) -> Iterator[tuple[list[Any], bool]]:
    """Yield other values, of both signs and of other magnitudes, and then other shapes."""
    draws = (
        torch.rand,
        torch.randn,
        lambda shape: -torch.rand(shape),
        lambda shape: 10 * torch.randn(shape),
        lambda shape: 1 + 10 * torch.rand(shape),
    )
    for draw in draws:
        yield _refilled(example, draw), False
    sizes = dict.fromkeys(pair for item in _tensors(example) for pair in enumerate(item.shape) if pair[1])
    for dimension, size in list(sizes)[:_MOST_SHAPES]:
        for wanted in dict.fromkeys((2 * size + 1, 2 * size, 1) if dimension == 0 else (2 * size,)):
            if wanted != size:
                yield _refilled(_resized(example, dimension, size, wanted), torch.randn), True


def _run(model: Any, inputs: list[Any]) -> Any:
    """Call a model with copies of the inputs, and with the same random numbers each time."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        return _plain(model(*_changed(inputs, torch.clone)))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, torch.Tensor):
        return value.detach().clone()
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    raise Refusal(f"it returns a {type(value).__name__}, which an exported program cannot")


def _trials(module: Any, example: list[Any]) -> list[Trial]:
    """Record what the module returns for the example, and for each other input that it takes."""
    try:
        trials = [Trial(example, _run(module, example), False)]
    except Refusal:
        raise
    except Exception as error:
        raise _WrongExample(f"it does not take {_shapes(example)}: {_cause(error)}") from None
    for inputs, is_resized in _other_inputs(example):
        with contextlib.suppress(Exception):
            trials.append(Trial(inputs, _run(module, inputs), is_resized))
    telling = [trial for trial in trials[1:] if not trial.is_resized and _has_numbers(trial.outputs)]
    if len(telling) < _FEWEST_OTHER_VALUES:
        raise Refusal("it takes hardly any values but the example's, so a program cannot be tried")
    return trials


def _has_numbers(value: Any) -> bool:
    if isinstance(value, (dict, list)):
        return any(map(_has_numbers, value.values() if isinstance(value, dict) else value))
    return bool(torch.isfinite(value).any()) if isinstance(value, torch.Tensor) else value is not None


def _program(module: Any, example: list[Any], trials: list[Trial]) -> bytes:
    """Convert the module, and return the saved program if it passes the trials."""
    # The converter fixes every size that is 1. A batch of two keeps the size of the batch free.
    pair = _resized(example, 0, 1, 2)
    if _shapes(pair) != _shapes(example) and any(_shapes(trial.inputs) == _shapes(pair) for trial in trials):
        with contextlib.suppress(Refusal):
            return _converted(module(), pair, trials)
    return _converted(module(), example, trials)


def _converted(module: Any, inputs: list[Any], trials: list[Trial]) -> bytes:
    stream = io.BytesIO()
    try:
        with open(os.devnull, "w") as sink, contextlib.redirect_stdout(sink), contextlib.redirect_stderr(
            sink
        ):
            program = TS2EPConverter(module, tuple(_changed(inputs, torch.clone))).convert()
            # The inputs may be the user's own data, which does not belong in a model that is shipped.
            program.example_inputs = (tuple(_changed(inputs, torch.zeros_like)), {})
            torch.export.save(program, stream)
    except Exception as error:
        if len(inputs) < len(module.forward.schema.arguments) - 1:  # The first argument is `self`.
            raise _WrongExample("torch's converter needs every argument, also those with a default") from None
        raise Refusal(f"torch's converter fails on it: {_cause(error)}") from None
    _replayed(stream.getvalue(), trials)
    return stream.getvalue()


def _replayed(saved: bytes, trials: list[Trial]) -> dict[str, Any]:
    """Run the trials. A program may refuse another shape, but must never give other outputs."""
    try:
        model = torch.export.load(io.BytesIO(saved)).module()
    except Exception as error:
        raise Refusal(f"the program does not load: {_cause(error)}") from None
    taken: dict[str, None] = {}
    refused: dict[str, None] = {}
    for trial in trials:
        shapes = _shapes(trial.inputs)
        try:
            outputs = _run(model, trial.inputs)
        except Exception as error:
            if not trial.is_resized:
                raise Refusal(f"the program fails on {shapes}: {_cause(error)}") from None
            refused[shapes] = None
            continue
        if not _is_same(outputs, trial.outputs):
            which = "the example" if trial is trials[0] else f"other inputs of {shapes}"
            raise Refusal(f"the program gives other outputs than the module, for {which}")
        taken[shapes] = None
    return {"taken": list(taken), "refused": list(refused), "trials": len(trials) - len(refused)}


def _is_same(found: Any, expected: Any) -> bool:
    """Compare outputs. Floats may differ by rounding, in proportion to the largest of them."""
    if isinstance(expected, dict):
        is_alike = isinstance(found, dict) and found.keys() == expected.keys()
        return is_alike and all(_is_same(found[key], item) for key, item in expected.items())
    if isinstance(expected, list):
        return isinstance(found, list) and len(found) == len(expected) and all(map(_is_same, found, expected))
    if not isinstance(expected, torch.Tensor):
        return type(found) is type(expected) and bool(found == expected)
    if not isinstance(found, torch.Tensor) or (found.shape, found.dtype) != (expected.shape, expected.dtype):
        return False
    if not (expected.is_floating_point() or expected.is_complex()):
        return bool(torch.equal(found, expected))
    tolerance = max(1e-4, 4 * torch.finfo(expected.dtype).eps)
    finite = expected[torch.isfinite(expected)].abs()
    largest = float(finite.max()) if finite.numel() else 0.0
    return bool(torch.allclose(found, expected, rtol=0, atol=tolerance * largest, equal_nan=True))


def _shapes(inputs: list[Any]) -> str:
    """Write inputs as `--example` takes them, such as `1x3:float32 1:int64`."""
    words = (
        ("x".join(map(str, item.shape)), str(item.dtype).rpartition(".")[2]) for item in _tensors(inputs)
    )
    return " ".join(f"{shape}:{dtype}" for shape, dtype in words)


def _cause(error: BaseException) -> str:
    """Return the line that says what went wrong: the last for a TorchScript traceback, and else the first."""
    while error.__cause__ is not None:
        error = error.__cause__
    lines = [line.strip() for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
    return (lines[-1] if "Traceback of TorchScript" in str(error) else lines[0])[:300]


def _read(path: str) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _write(path: str, members: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
