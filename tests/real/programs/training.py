"""One leg of a training run whose every step draws from torch's, numpy's and Python's generators."""

import random

import numpy
import torch
from common import TRUSTED, serve, wave
from torch import nn

PARTS = ("model", "optimizer", "scheduler", "torch", "numpy", "python")


class Run:
    def __init__(self):
        torch.manual_seed(1)
        numpy.random.seed(2)
        random.seed(3)
        self.model = nn.Sequential(nn.Linear(8, 32), nn.LayerNorm(32), nn.Tanh(), nn.Linear(32, 2))
        for parameter in self.model.parameters():
            parameter.data = torch.rand(parameter.shape) - 0.5
        self.optimizer = torch.optim.AdamW(self.model.parameters(), lr=0.03, weight_decay=0.1)
        self.scheduler = torch.optim.lr_scheduler.MultiStepLR(self.optimizer, [7, 13, 24, 35], gamma=0.6)

    def step(self):
        inputs = wave(64, 8)[numpy.random.choice(64, 16).tolist()] * random.uniform(0.5, 1.5)
        wanted = torch.stack([inputs.sum(1).tanh(), inputs[:, 0] + inputs[:, 5]], 1)
        # The mask is not nn.Dropout's, which a build may leave to MKL and its own generator.
        loss = nn.functional.mse_loss(self.model(inputs * (torch.rand(16, 8) > 0.2).float()), wanted)
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        self.scheduler.step()
        return loss.item()

    def state(self):
        held = (self.model.state_dict(), self.optimizer.state_dict(), self.scheduler.state_dict())
        return dict(zip(PARTS, (*held, torch.get_rng_state(), numpy.random.get_state(), random.getstate())))

    def restore(self, state, forgotten):
        held = (self.model.load_state_dict, self.optimizer.load_state_dict, self.scheduler.load_state_dict)
        for part, restore in zip(
            PARTS, (*held, torch.set_rng_state, numpy.random.set_state, random.setstate)
        ):
            if part != forgotten:
                restore(state[part])


def train(steps, source=None, destination=None, options=None, forgotten=None):
    """The losses. It resumes with torch.load, and saves with xcompat.save if that is given `options`."""
    run = Run()
    if source:
        run.restore(torch.load(source, **TRUSTED), forgotten)
    losses = [run.step() for _ in range(steps)]
    if options:
        import xcompat

        xcompat.save(run.state(), destination, **options)
    elif destination:
        torch.save(run.state(), destination)
    return losses


def shuffled():
    torch.manual_seed(1)
    return [item.item() for item in torch.utils.data.DataLoader(range(20), shuffle=True)]


if __name__ == "__main__":
    serve(globals())
