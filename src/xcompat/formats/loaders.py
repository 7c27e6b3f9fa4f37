"""The ways in which programs open a file. Its name and the folder that holds it can decide which."""

from __future__ import annotations

import enum

TRANSFORMERS, ACCELERATE = "transformers", "accelerate"


class Loader(enum.Enum):
    """The code that opens a file on the target."""

    PLAIN = enum.auto()
    """The format's own loader, with its default arguments."""
    TRUSTED = enum.auto()
    """`torch.load` with `weights_only=False`."""
    TRANSFORMERS = enum.auto()
    """`from_pretrained`, for a model's weights."""
    TRAINER_STATE = enum.auto()
    """The Trainer, for the state of its optimizer, scheduler and scaler."""
    TRAINER_RNG = enum.auto()
    """The Trainer, for `rng_state.pth`."""
    TRAINER_ARGUMENTS = enum.auto()
    """Nothing reads `training_args.bin` back. People who want it load it with `weights_only=False`."""
    ACCELERATE = enum.auto()
    """`Accelerator.load_state`, for models, optimizers, schedulers, samplers and the scaler."""
    ACCELERATE_RNG = enum.auto()
    """`Accelerator.load_state`, for `random_states_0.pkl`."""
    ACCELERATE_CUSTOM = enum.auto()
    """`Accelerator.load_state`, for `custom_checkpoint_0.pkl`."""
    DISTRIBUTED_METADATA = enum.auto()
    DISTRIBUTED_RANK_METADATA = enum.auto()
    DISTRIBUTED_ITEM = enum.auto()
    """One tensor or object in a shard of a distributed checkpoint."""

    @property
    def library(self) -> str:
        """The package that opens the file. It is empty where torch does."""
        if self in (Loader.TRANSFORMERS, Loader.TRAINER_STATE, Loader.TRAINER_RNG):
            return TRANSFORMERS
        if self in (Loader.ACCELERATE, Loader.ACCELERATE_RNG, Loader.ACCELERATE_CUSTOM):
            return ACCELERATE
        return ""

    @property
    def is_distributed(self) -> bool:
        """Whether the file is a part of a distributed checkpoint."""
        return self in (
            Loader.DISTRIBUTED_METADATA,
            Loader.DISTRIBUTED_RANK_METADATA,
            Loader.DISTRIBUTED_ITEM,
        )

    @property
    def is_trusted(self) -> bool:
        """Whether `weights_only` is off for the file, on every target."""
        return self in (Loader.TRUSTED, Loader.TRAINER_ARGUMENTS)

    @property
    def label(self) -> str:
        """How a verdict names it. It is empty for the format's own loader."""
        if self.is_distributed:
            return "torch.distributed.checkpoint.load"
        if self is Loader.TRAINER_ARGUMENTS:
            return TRANSFORMERS
        return "torch.load(weights_only=False)" if self is Loader.TRUSTED else self.library
