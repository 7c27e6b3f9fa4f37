"""Scheduler state. The reader builds the same schedule, loads the state, and must follow the same rates."""

import torch
from torch.optim import lr_scheduler

from xcompat_probe import payload


def rates(optimizer, scheduler, steps):
    seen = []
    for _ in range(steps):
        optimizer.step()
        if isinstance(scheduler, lr_scheduler.ReduceLROnPlateau):
            scheduler.step(1.0)
        else:
            scheduler.step()
        seen.append(float(optimizer.param_groups[0]["lr"]))
    return seen


class Schedule:
    def __init__(self, name, *args, **options):
        self.name, self.args, self.options = name, args, options

    def fresh(self):
        optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0, momentum=0.9)
        return optimizer, getattr(lr_scheduler, self.name)(optimizer, *self.args, **self.options)

    def state(self):
        optimizer, scheduler = self.fresh()
        rates(optimizer, scheduler, 3)
        return {"optimizer": optimizer.state_dict(), "scheduler": scheduler.state_dict()}

    def resume(self, state):
        optimizer, scheduler = self.fresh()
        optimizer.load_state_dict(state["optimizer"])
        scheduler.load_state_dict(state["scheduler"])
        return rates(optimizer, scheduler, 6)


STEP = Schedule("StepLR", 2, gamma=0.5)
MULTI_STEP = Schedule("MultiStepLR", [2, 6])
EXPONENTIAL = Schedule("ExponentialLR", 0.8)
COSINE = Schedule("CosineAnnealingLR", 12)
RESTARTS = Schedule("CosineAnnealingWarmRestarts", 4)
PLATEAU = Schedule("ReduceLROnPlateau", factor=0.5, patience=1)
CYCLIC = Schedule("CyclicLR", 0.1, 1.0, step_size_up=4)
ONE_CYCLE = Schedule("OneCycleLR", 1.0, total_steps=20)


@payload(use=STEP.resume)
def step_lr():
    """the state of StepLR"""
    return STEP.state()


# Its milestones are a list in some versions and a Counter in others.
@payload(use=MULTI_STEP.resume, opaque=True)
def multi_step_lr():
    """the state of MultiStepLR"""
    return MULTI_STEP.state()


@payload(use=EXPONENTIAL.resume)
def exponential_lr():
    """the state of ExponentialLR"""
    return EXPONENTIAL.state()


@payload(use=COSINE.resume)
def cosine_lr():
    """the state of CosineAnnealingLR"""
    return COSINE.state()


@payload(use=RESTARTS.resume)
def warm_restarts_lr():
    """the state of CosineAnnealingWarmRestarts"""
    return RESTARTS.state()


@payload(use=PLATEAU.resume)
def plateau_lr():
    """the state of ReduceLROnPlateau"""
    return PLATEAU.state()


# In some versions the state of these two holds a bound method, and with it the whole scheduler.
@payload(use=CYCLIC.resume, opaque=True)
def cyclic_lr():
    """the state of CyclicLR"""
    return CYCLIC.state()


@payload(use=ONE_CYCLE.resume, opaque=True)
def one_cycle_lr():
    """the state of OneCycleLR"""
    return ONE_CYCLE.state()
