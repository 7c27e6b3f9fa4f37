"""Optimizer state. The reader loads it into an optimizer with default options and trains on."""

import torch
from torch import optim

from xcompat_probe import payload, ramp


def train(optimizer, first_step):
    (weight,) = optimizer.param_groups[0]["params"]
    for step in range(first_step, first_step + 3):
        weight.grad = weight.detach() * 0.5 + ramp(4, phase=step)
        optimizer.step()
    return weight.detach()


def started(name, **options):
    optimizer = getattr(optim, name)([torch.nn.Parameter(ramp(4))], lr=0.1, **options)
    train(optimizer, 0)
    return optimizer


def resume(name):
    def use(state):
        weight = torch.nn.Parameter(ramp(4))
        optimizer = getattr(optim, name)([weight], lr=1.0)
        optimizer.load_state_dict(state)
        return train(optimizer, 3) - ramp(4)

    return use


@payload(use=resume("SGD"))
def sgd_momentum():
    """the state of SGD with momentum"""
    return started("SGD", momentum=0.9, nesterov=True).state_dict()


@payload(use=resume("SGD"))
def sgd_maximize():
    """the state of SGD with maximize=True"""
    return started("SGD", maximize=True).state_dict()


@payload(use=resume("Adam"))
def adam():
    """the state of Adam"""
    return started("Adam").state_dict()


@payload(use=resume("Adam"))
def adam_amsgrad():
    """the state of Adam with amsgrad=True"""
    return started("Adam", amsgrad=True).state_dict()


@payload(use=resume("Adam"))
def adam_decoupled():
    """the state of Adam with decoupled_weight_decay=True"""
    return started("Adam", weight_decay=0.5, decoupled_weight_decay=True).state_dict()


@payload(use=resume("AdamW"))
def adamw():
    """the state of AdamW"""
    return started("AdamW", weight_decay=0.5).state_dict()


@payload(use=resume("RMSprop"))
def rmsprop():
    """the state of RMSprop"""
    return started("RMSprop", momentum=0.5, centered=True).state_dict()


@payload(use=resume("Adagrad"))
def adagrad():
    """the state of Adagrad"""
    return started("Adagrad", lr_decay=0.1).state_dict()


@payload(use=lambda optimizer: train(optimizer, 3), opaque=True)
def pickled_adam():
    """a whole pickled Adam optimizer"""
    return started("Adam")
