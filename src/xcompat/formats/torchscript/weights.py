"""Rebuilds the tree of modules in a TorchScript archive as a pickled model, with only its tensors."""

from __future__ import annotations

from typing import Any

from xcompat.errors import CannotConvert
from xcompat.formats import damage
from xcompat.formats.model.inventory import data_in, left_out, outermost_tensor
from xcompat.formats.model.nodes import Call, Dict, Value
from xcompat.formats.model.state_dicts import CONSTANTS, OTHER_TENSORS
from xcompat.formats.model.tensors import is_tensor, make_tensor
from xcompat.formats.model.values import call, fields, from_plain
from xcompat.formats.torchscript.archive import Script

_FIX = "load it with torch.jit.load, and save its state_dict()"
_UNFROZEN_FIX = "take the weights from the model as it was before it was frozen or optimized"
_JSON_DTYPES = {"INT8": "int8", "INT16": "int16", "INT32": "int32", "INT64": "int64", "UINT8": "uint8"}
_JSON_DTYPES.update(FLOAT="float32", FLOAT16="float16", DOUBLE="float64", BOOL="bool")


def as_pickled_model(script: Script) -> Call:
    """Return a module whose state dict is that of the archive."""
    if script.is_flatbuffer or script.unparsed:
        raise CannotConvert("xcompat cannot tell which of this TorchScript model's tensors are weights", _FIX)
    try:
        if script.model is not None:
            return _from_json(script, script.model["mainModule"])
        return _with_constants(script, script.pickles["data.pkl"].root)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise damage.corrupt("its modules are not as TorchScript saves them", fix=damage.FRESH_COPY) from None


def _module(parameters: dict[str, Value], buffers: dict[str, Value], children: dict[str, Value]) -> Call:
    module = call("torch.nn.Module")
    module.state = from_plain({"_parameters": parameters, "_buffers": buffers, "_modules": children})
    return module


def _with_constants(script: Script, root: Call) -> Call:
    """Freezing a model, or tracing a function, turns the weights into constants of the code."""
    model = _from_pickle(script, root, {})
    constants: dict[str, Value] = {}
    is_packed = False
    for number, constant in enumerate(script.pickles["constants.pkl"].root.items):
        for place in data_in(constant).values():
            whole = outermost_tensor(place)
            constants[f"{CONSTANTS}c{number}{whole.path}"] = whole.node
            is_packed = is_packed or any(map(_is_custom, whole.holders()))
    # Freezing also removes the attribute `training`.
    if constants and ("training" not in fields(root) or not data_in(model)):
        if is_packed:
            raise CannotConvert("its weights are packed for an engine, in a form of its own", _UNFROZEN_FIX)
        model.state.get("_buffers").entries += constants.items()
        constants = {}
    attributes = {place.path[1:]: place.node for place in left_out(data_in(root), model).values()}
    model.state.set(OTHER_TENSORS, Dict({**attributes, **constants}.items()))
    return model


def _is_custom(value: Value) -> bool:
    return type(value) is Call and ".torch.classes." in value.path


def _from_pickle(script: Script, node: Call, done: dict[Call, Call]) -> Call:
    """The class's code lists the parameters. Before it listed the buffers too, every other tensor was one."""
    if node not in done:
        state, lists = fields(node), {}
        for member in script.definitions[node.path][1].parts[1].parts:
            if member.kind == "assign":
                lists[member.parts[0].text] = [item.text.strip("\"'") for item in member.parts[1].parts]
        is_custom = any(map(_is_custom, state.values()))
        if is_custom or (node.states and not state and getattr(node.state, "entries", True)):
            raise CannotConvert(f"{node.path[:200]} keeps its weights in a form of its own", _FIX)
        tensors = {name: item for name, item in state.items() if is_tensor(item)}
        parameters = {name: item for name, item in tensors.items() if name in lists.get("__parameters__", ())}
        buffers = {
            name: tensors[name]
            for name in tensors
            if name in lists.get("__buffers__", tensors.keys() - parameters)
        }
        children = {
            name: _from_pickle(script, item, done) for name, item in state.items() if _is_module(script, item)
        }
        done[node] = _module(parameters, buffers, children)
    return done[node]


def _is_module(script: Script, value: Value) -> bool:
    definition = script.definitions.get(value.path) if type(value) is Call else None
    return definition is not None and [base.text for base in definition[1].parts[0].parts] == ["Module"]


def _from_json(script: Script, module: dict[str, Any]) -> Call:
    tables: dict[bool, dict[str, Value]] = {False: {}, True: {}}
    for entry in module.get("parameters", ()):
        saved = script.model["tensors"][int(entry["tensorId"])]  # type: ignore[index]
        shape, strides = ([int(number) for number in saved.get(key, ())] for key in ("dims", "strides"))
        data = script.checkpoint.members[saved["data"]["key"]]
        tensor = make_tensor(
            _JSON_DTYPES[saved["dataType"]], shape, data, strides, int(saved.get("offset", 0))
        )
        tables[bool(entry.get("isBuffer"))][entry["name"]] = tensor
    children = {child["name"]: _from_json(script, child) for child in module.get("submodules", ())}
    return _module(tables[False], tables[True], children)
