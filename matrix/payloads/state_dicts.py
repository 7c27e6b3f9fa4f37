"""State dicts, loaded into a module that the reader builds itself."""

from torch import nn

from xcompat_probe import filled, payload, ramp


def convolutional():
    return nn.Sequential(nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2), nn.ReLU())


def restore(make, *shapes):
    def use(state):
        module = make()
        module.load_state_dict(state)
        return module.eval()(*[ramp(*shape) for shape in shapes])

    return use


def trained():
    module = filled(convolutional())
    module(ramp(2, 1, 3, 3))
    return module


@payload(use=restore(convolutional, (1, 1, 3, 3)), essential=True, settings="all")
def state_dict():
    """the state dict of a convolution with batch norm"""
    return trained().state_dict()


@payload(use=restore(lambda: nn.LSTM(2, 2), (3, 1, 2)))
def state_dict_lstm():
    """the state dict of an LSTM"""
    return filled(nn.LSTM(2, 2)).state_dict()


@payload(use=restore(lambda: nn.MultiheadAttention(4, 2), *[(3, 1, 4)] * 3))
def state_dict_attention():
    """the state dict of multi-head attention"""
    return filled(nn.MultiheadAttention(4, 2)).state_dict()


@payload(essential=True)
def training_checkpoint():
    """a dict of weights, numbers, strings and lists"""
    return {"model": trained().state_dict(), "epoch": 7, "losses": [0.9, 0.5], "name": "run", "best": None}
