"""Defines `Problem`: one way in which a folder does not work in an environment."""

from __future__ import annotations

import enum
from typing import Any, Mapping, NamedTuple

from xcompat.engine.findings import Severity
from xcompat.reason_codes import ReasonCode


class Part(str, enum.Enum):
    """What a library loads from a folder with one call."""

    MODEL = "model"
    GENERATION = "generation"
    TOKENIZER = "tokenizer"
    PROCESSOR = "processor"
    ADAPTER = "adapter"
    SENTENCE_MODEL = "sentence_model"
    PIPELINE = "pipeline"
    DIFFUSION_MODEL = "diffusion_model"
    SCHEDULER = "scheduler"
    TIMM_MODEL = "timm_model"

    def __str__(self) -> str:
        return str(self.value)

    @property
    def is_composite(self) -> bool:
        """Whether loading it also loads other parts."""
        return self in (Part.PIPELINE, Part.SENTENCE_MODEL)

    @property
    def noun(self) -> str:
        """What messages call it."""
        return "generation config" if self is Part.GENERATION else self.value.rpartition("_")[2]


class Problem(NamedTuple):
    """A cause, with the values that a repair needs to know whether it applies."""

    code: ReasonCode
    message: str
    fix: str = ""
    severity: Severity = Severity.FAILS
    part: Part | None = None
    """None if it is about the whole folder."""
    folder: str = ""
    """The part's folder within the root, such as `unet`."""
    library: str = ""
    """The distribution that loads the part."""
    file: str = ""
    """The file that holds `key`, named from the root."""
    key: str = ""
    """An option's key, with dots if it is in a nested config, or the name of the first tensor."""
    value: Any = None
    """The option's value or the template for the writer, or the library's error."""
    views: tuple[Mapping[str, Any], Mapping[str, Any]] = ({}, {})
    """What the target and the writer saw of the part."""
