"""The types of a profile's sections. Python 3.7 has no `TypedDict`, so only mypy imports this module.

Lists of names are stored as one string, separated by spaces.
"""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Library = Literal["torch", "python", "numpy"]
Outcomes = dict[str, str]
"""The outcome of each trial: `ok`, or the way in which it failed."""


class Census(TypedDict):
    """Which names, calls, containers and tensors the build can load."""

    torch: TorchCensus
    python: PythonCensus
    numpy: LibraryCensus


class LibraryCensus(TypedDict):
    names: dict[str, dict[str, str] | None]
    """Each module's names, by the module that defines them ("" for itself). None if it is absent."""
    scope: dict[str, str]
    """For each module, the pattern of the names that were looked for."""
    children: dict[str, str]
    """For each package, the submodules that are not in `names`."""
    arities: dict[str, list[int]]
    """The fewest and the most arguments that each function takes."""
    shapes: dict[str, Outcomes]
    """For each class or function, the outcome of each call signature."""
    unfilled: Outcomes
    """For each class, the outcome of giving it tensors that a legacy file has not filled yet."""


class TorchCensus(LibraryCensus):
    containers: Outcomes
    """Read this through `ContainerSupport`."""
    tensors: dict[str, Outcomes]
    """For each container, the outcome of each tensor encoding."""
    weights_only: WeightsOnly
    engine: str
    """The quantization engine that is selected by default."""
    engines: list[str]


WeightsOnly = TypedDict(
    "WeightsOnly",
    {"globals": str, "old spellings": str, "opcodes": str, "fillable": str, "tar": str, "legacy": str},
)
_CodeFields = TypedDict("_CodeFields", {"code fields": int})


class PythonCensus(LibraryCensus, _CodeFields):
    version: str
    protocol: int
    """The highest pickle protocol."""
    operations: str
    """The name of each bytecode operation, in the order of their numbers."""


Behaviour = dict[str, dict[str, "ClassRecord"]]
"""What torch's classes do with saved state: by kind, such as `module`, and then by class name."""


class CaseRecord(TypedDict, total=False):
    """One class, built with one choice of options."""

    state: dict[str, Any]
    digest: int | str | None
    """The result after saving and loading. `live` is the result before, if it differs."""
    live: int | str | None
    needs: dict[str, int | str | None]
    """The result without each attribute that matters."""
    forms: dict[str, dict[str, bool]]
    """For each attribute, whether it works as each type."""


_ClassPath = TypedDict("_ClassPath", {"class": str})


class ClassRecord(CaseRecord, _ClassPath, total=False):
    parent: str
    version: int
    keys: dict[str, str]
    cases: dict[str, CaseRecord]
    untried: list[str]


Geometry = dict[str, list["GeometryTable"]]
"""What pooling, padding and convolution layers compute with their options together, by class name."""


class GeometryTable(TypedDict):
    axis: int | None
    """The axis that got the sizes, or None if all of them did."""
    options: dict[str, list[Any]]
    results: str
    """Two characters for each combination of the options' values. The probe's module describes them."""


class TorchScript(TypedDict):
    """Which TorchScript archives the build loads, and what their operators compute."""

    absent: list[str]
    """The functions that `torch.jit` lacks."""
    byteorder: str
    pickle_orders: list[str]
    versions: list[int]
    bytecode: list[int] | None
    lite: Lite
    features: dict[str, bool]
    marks: list[str]
    """The traits of the archives that this build writes."""
    operators: dict[str, str]
    changed_in: dict[str, int]
    meanings: dict[str, str]
    results: dict[str, dict[str, str]]
    flaky: list[str]


class Lite(TypedDict):
    features: dict[str, bool]
    overloads: dict[str, str]


class Distributed(TypedDict, total=False):
    """How the build writes the `.metadata` of a distributed checkpoint, and a DTensor."""

    present: bool
    forms: dict[str, list[str]]
    """For each class, the keys or the length of each state that it is saved with."""
    dtensor: dict[str, list[str]]
    """The same for the classes in a DTensor."""
    allowed: str
    """What `weights_only` allows once the DTensor's package has been imported."""


class Safetensors(TypedDict):
    """Which safetensors files the environment loads."""

    version: str
    """The library's version. If it is not installed, this is empty and there are no trials."""
    trials: Outcomes
    """By the format's name for each dtype, and for `empty`, `scalar` and `unaligned` tensors."""


class Export(TypedDict):
    """The .pt2 archives that the build writes, and the schema by which it reads a program."""

    present: bool
    members: list[str]
    version: list[int]
    records: dict[str, dict[str, str]]
    """Each record's fields, with types such as `list Node`. A final `=` marks a field with a default."""
    unions: str
    enums: dict[str, list[int]]
    functions: str
    """What a program can call besides the dispatcher's operators."""
    containers: str
    """The types that may hold a program's inputs and outputs."""
