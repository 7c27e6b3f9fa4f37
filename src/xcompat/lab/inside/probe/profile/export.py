"""Measures the .pt2 archives that this build writes, and the schema by which it reads their programs."""

from __future__ import annotations

import dataclasses
import enum
import importlib
import io
import typing
import warnings
import zipfile
from typing import Any

import torch

_SYMBOLIC_TABLES = ("_SYM_OPS", "_SYM_INT_OPS", "_SYM_BOOL_OPS", "_SYM_FLOAT_OPS")


def measure() -> dict[str, Any]:
    """Measure the `export` section. It has only `present` if the build cannot export and save a program."""
    warnings.simplefilter("ignore")
    saved = io.BytesIO()
    try:
        package = importlib.import_module("torch.export")
        package.save(package.export(torch.nn.Linear(2, 2), (torch.ones(1, 2),)), saved)
    except Exception:
        return {"present": hasattr(getattr(torch, "export", None), "load")}
    schema = importlib.import_module("torch._export.serde.schema")
    version = schema.SCHEMA_VERSION
    classes = [item for item in vars(schema).values() if getattr(item, "__module__", "") == schema.__name__]
    records = [item for item in classes if dataclasses.is_dataclass(item)]  # type: list[Any]
    pytree = importlib.import_module("torch.utils._pytree")
    return {
        "present": True,
        "members": sorted(zipfile.ZipFile(saved).namelist()),
        "version": list(version) if isinstance(version, tuple) else [version],
        "records": {item.__name__: _fields(item, schema) for item in records},
        "unions": " ".join(sorted(item.__name__ for item in records if hasattr(item, "create"))),
        "enums": {item.__name__: [int(each) for each in item] for item in classes if _is_int_enum(item)},
        "functions": " ".join(sorted(_functions())),
        "containers": " ".join(sorted(getattr(pytree, "SERIALIZED_TYPE_TO_PYTHON_TYPE", ()))),
    }


def _is_int_enum(item: Any) -> bool:
    return isinstance(item, type) and issubclass(item, enum.IntEnum)


def _fields(record: Any, schema: Any) -> dict[str, str]:
    """Give each field's type, such as `list Node`. A final `=` means that the field has a default."""
    hints = typing.get_type_hints(record, vars(schema))
    types = {}
    for field in dataclasses.fields(record):
        types[field.name] = _spelled(hints[field.name])
        if field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING:
            types[field.name] += " ="
    return types


def _spelled(hint: Any) -> str:
    origin, inner = getattr(hint, "__origin__", None), getattr(hint, "__args__", ())  # type: Any, Any
    if origin in (list, dict):
        return f"{origin.__name__} {_spelled(inner[-1])}"
    if type(None) in inner:
        return f"optional {_spelled(inner[0])}"
    return "any" if inner else str(getattr(hint, "__name__", "any"))


def _functions() -> set[str]:
    """Return what a program's nodes can call, other than the operators of torch's dispatcher."""
    serialize = importlib.import_module("torch._export.serde.serialize")
    symbolic = [item for table in _SYMBOLIC_TABLES for item in getattr(serialize, table, ())]
    higher = getattr(importlib.import_module("torch._ops"), "_higher_order_ops", ())
    names = {f"{item.__module__}.{item.__name__}" for item in symbolic}
    return names | {f"torch.ops.higher_order.{name}" for name in higher}
