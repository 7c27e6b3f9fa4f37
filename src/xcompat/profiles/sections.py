"""The names of a profile's sections. In annotations, their types are `sections.Census` and so on."""

# ruff: noqa: F405

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from xcompat.profiles.section_types import *  # noqa: F403

T = TypeVar("T")


class SectionName(str, Generic[T]):
    """The stored name of a section. `T` is the type of its content."""


CENSUS: SectionName[Census] = SectionName("census")
BEHAVIOUR: SectionName[Behaviour] = SectionName("behaviour")
GEOMETRY: SectionName[Geometry] = SectionName("geometry")
TORCHSCRIPT: SectionName[TorchScript] = SectionName("torchscript")
DISTRIBUTED: SectionName[Distributed] = SectionName("distributed")
SAFETENSORS: SectionName[Safetensors] = SectionName("safetensors")
EXPORT: SectionName[Export] = SectionName("export")

# The kinds of object in the behaviour section: first pickled objects, then state dicts.
MODULES, OPTIMIZERS, SCHEDULERS = "module", "optimizer", "scheduler"
OPTIMIZER_STATES, SCHEDULER_STATES = "optimizer-state", "scheduler-state"
