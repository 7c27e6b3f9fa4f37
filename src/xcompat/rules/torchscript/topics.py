"""What a TorchScript finding is about, as a value. A rule that builds on another's findings reads this."""

from __future__ import annotations

from dataclasses import dataclass

# The first words of the features that concern the container and the pickles, by their names in profiles.
_STORED_FEATURES = ("value ", "version ", "packed convolution")


@dataclass(frozen=True)
class MalformedValue:
    """A pickled value that is wrong in itself, whatever the archive's code says."""


@dataclass(frozen=True)
class Feature:
    """Something that the archive uses, and that a build may not read."""

    name: str
    """Its name in a profile, such as `statement with`."""

    @property
    def is_in_code(self) -> bool:
        """Whether only a loader that compiles the archive's code meets it."""
        return not self.name.startswith(_STORED_FEATURES)


@dataclass(frozen=True)
class Operator:
    """An operator such as `aten::add`, or a C++ class such as `quantized.LinearPackedParamsBase`."""

    name: str


@dataclass(frozen=True)
class UntypedCode:
    """An expression whose types xcompat could not work out."""

    source: str
