"""The answer that `recommend` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Mapping, NamedTuple, Sequence

from xcompat.advice import remedies
from xcompat.errors import Exit
from xcompat.evidence.basis import Basis
from xcompat.evidence.schema import Outcome, Payload
from xcompat.targets.alternatives import Alternatives
from xcompat.targets.selection import OpenRange

if TYPE_CHECKING:
    from xcompat._recommend.pretrained import PretrainedAdvice


class Loss(NamedTuple):
    """A kind of content that does not work on some targets, or is not known to work there."""

    payload: Payload
    setting: str
    outcome: Outcome
    message: str
    targets: tuple[str, ...]
    """Empty if even the writer cannot read it back."""
    writers: tuple[str, ...]
    by_setting: bool = False
    """Whether the setting causes the loss: the other container would keep the content."""
    needs_trust: bool = False
    """Whether it would load with `weights_only=False`."""
    fixed_by_save: bool = False
    """Whether `xcompat.save` was measured to keep the content."""

    def to_json(self) -> dict[str, Any]:
        payload = self.payload
        names = {"payload": payload.name, "family": payload.family, "description": payload.description}
        lists = {"targets": list(self.targets), "writers": list(self.writers)}
        return {**self._asdict(), **names, **lists, "outcome": self.outcome.value}


class Recommendation(NamedTuple):
    """How to save files for a set of targets, how to load them, and what will not work."""

    save_kwargs: dict[str, Any] | None
    """The keyword arguments for `torch.save`. None if no setting is known to work."""
    targets: Mapping[str, Basis]
    writers: Mapping[str, Basis]
    """The writers that the answer holds for."""
    losses: Sequence[Loss]
    """What will not load with `save_kwargs`. If that is None, what rules out each setting."""
    exit_code: Exit
    evidence_date: str
    exports: bool = False
    """Whether the model must be exported, because a target reads only TorchScript."""
    open_ranges: tuple[OpenRange, ...] = ()
    alternatives: Alternatives = Alternatives()
    """What would work, when no setting does."""
    warning: str = ""
    """Which other releases refuse the files that `save_kwargs` makes."""
    safetensors: bool = False
    """Whether all the targets load a state dict in safetensors, which is then the best format for weights."""
    pt2_writers: tuple[str, ...] = ()
    """The builds whose `torch.export` programs all the targets load."""
    xcompat_call: str | None = None
    """The call of `xcompat.save` for these targets. None if no one file serves them all."""
    xcompat_alternatives: Alternatives = Alternatives()
    """What would work with `xcompat.save`, when no one file serves all targets."""
    safe: tuple[Payload, ...] = ()
    """What works from every writer that can write it, on every target."""
    inferred_pairs: tuple[tuple[str, str], ...] = ()
    """The writers and targets whose builds never met, so that their cells come from the x86 twins."""
    is_writer_named: bool = False
    script_targets: tuple[str, ...] = ()
    """The targets that load only TorchScript."""
    export_writers: tuple[str, ...] = ()
    """When the named writer's TorchScript does not work: the builds whose TorchScript does."""
    can_lower: bool = False
    """Whether `convert` may then make the named writer's TorchScript work."""
    pretrained: PretrainedAdvice | None = None
    """How to save model folders, if a target is an environment with the model libraries."""
    needs_optimizer: bool = False
    """Whether `xcompat.save` refuses the state of AdamW unless it is given `optimizer`."""

    @property
    def likely_writers(self) -> list[str]:
        """The writers that the user named, or else the targets themselves and the newest build."""
        if self.is_writer_named or not self.writers:
            return list(self.writers)
        newest = max(self.writers, key=lambda name: self.writers[name].target.version)
        own = {basis.target.environment for basis in self.targets.values()}
        return [name for name in self.writers if name == newest or name in own]

    @property
    def is_lite(self) -> bool:
        """Whether a target needs bytecode for the lite interpreter."""
        return any(basis.target.lite for basis in self.targets.values())

    @property
    def save_call(self) -> str | None:
        """The line of Python that saves a file, or None if no way is known to work."""
        if self.exports:
            if not self.writers or any(loss.payload.essential for loss in self.losses):
                return None
            return remedies.export_call(self.is_lite)
        return None if self.save_kwargs is None else remedies.torch_save_call(self.save_kwargs)

    @property
    def writers_without_flag(self) -> list[str]:
        """The writers that must leave out `save_kwargs`. They can write only that container anyway."""
        lacking = [
            name for name, basis in self.writers.items() if any(len(v.containers) < 2 for v in basis.versions)
        ]
        return lacking if self.save_kwargs else []

    def load_kwargs(self, target: str) -> dict[str, Any]:
        """Return the keyword arguments for `torch.load` on `target`."""
        basis = self.targets[target]
        is_restricted = any(version.weights_only for version in basis.versions)
        return {"weights_only": False} if basis.target.trusted and is_restricted and not self.exports else {}

    def load_call(self, target: str) -> str | None:
        """Return the line of code that loads the file on `target`, or None if none is known to work."""
        return self.loader(target) if self.save_call and self.targets[target].kind else None

    def loader(self, target: str) -> str:
        """Return the line of code with which `target` loads files of the advised kind."""
        basis = self.targets[target]
        if basis.target.lite:
            return basis.target.traits.lite_loader
        if self.exports:
            return basis.target.traits.script_loader
        return remedies.torch_load_call(self.load_kwargs(target))

    def to_json(self) -> dict[str, Any]:
        return {
            "save_kwargs": self.save_kwargs,
            "save": self.save_call,
            "xcompat_save": self.xcompat_call,
            "needs_optimizer": self.needs_optimizer,
            "exports": self.exports,
            "writers": {name: basis.to_json() for name, basis in self.writers.items()},
            "writers_without_flag": self.writers_without_flag,
            "targets": {
                name: {**basis.to_json(), "load": self.load_call(name), "load_kwargs": self.load_kwargs(name)}
                for name, basis in self.targets.items()
            },
            "will_not_travel": [loss.to_json() for loss in self.losses if loss.outcome.fails],
            "unknown": [loss.to_json() for loss in self.losses if not loss.outcome.fails],
            "open_ranges": [item.to_json() for item in self.open_ranges],
            "alternatives": self.alternatives.to_json(),
            "xcompat_alternatives": self.xcompat_alternatives.to_json(),
            "export_writers": list(self.export_writers),
            "inferred_pairs": [list(pair) for pair in self.inferred_pairs],
            "pretrained": self.pretrained and self.pretrained.to_json(),
            "warning": self.warning,
            "safetensors": self.safetensors,
            "pt2_writers": list(self.pt2_writers),
            "evidence_date": self.evidence_date,
        }
