"""One call of an operator, with the types that reach it on one build."""

from __future__ import annotations

from typing import Mapping, NamedTuple

from xcompat.formats.torchscript.needs import where
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.schemas import Binding
from xcompat.rules.torchscript.types import Type


class Use(NamedTuple):
    operator: str
    member: str
    call: Syntax
    positional: tuple[Type, ...]
    keywords: Mapping[str, Type]
    binding: Binding | None
    elsewhere: Binding | None
    """Where this build does not take the call as it is: how the newest one that does binds it."""

    @property
    def place(self) -> str:
        return where(self.member, self.call)

    def __str__(self) -> str:
        arguments = [*map(str, self.positional), *(f"{name}={kind}" for name, kind in self.keywords.items())]
        return f"{self.operator}({', '.join(arguments)})"
