"""Whole pickled modules: `torch.save(model)`."""

import torch
from torch import nn

from xcompat_probe import exercise, filled, forward, payload, ramp

ROWS = (2, 4)
IMAGE = (2, 2, 4, 4)
SEQUENCE = (3, 2, 4)


def tokens():
    return torch.tensor([[0, 2], [3, 1]])


def labels():
    return torch.tensor([3, 1])


class Residual(nn.Module):
    """A user's own model class."""

    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(4, 4)])
        self.register_buffer("gain", torch.tensor(0.5))

    def forward(self, x):
        return x + self.gain * self.layers[0](x)


@payload(use=forward(ROWS), settings="all")
def linear():
    """a Linear module"""
    return filled(nn.Linear(4, 3))


@payload(use=forward(ROWS))
def sequential():
    """a Sequential of Linear, ReLU and Softmax"""
    return filled(nn.Sequential(nn.Linear(4, 3), nn.ReLU(), nn.Softmax(dim=1)))


@payload(use=lambda saved: exercise(saved["model"], ramp(*ROWS)))
def module_in_dict():
    """a dict that holds a module, which is then called"""
    return {"model": filled(nn.Sequential(nn.Linear(4, 3), nn.Tanh())), "epoch": 3}


@payload(use=forward(ROWS))
def own_module():
    """a user's own Module class"""
    return filled(Residual())


@payload(use=forward(SEQUENCE))
def conv1d():
    """a Conv1d module"""
    return filled(nn.Conv1d(2, 2, 2))


@payload(use=forward(IMAGE))
def conv2d():
    """a Conv2d module"""
    return filled(nn.Conv2d(2, 1, 3, padding=1))


@payload(use=forward(IMAGE))
def conv2d_reflect():
    """a Conv2d with reflect padding"""
    return filled(nn.Conv2d(2, 1, 3, padding=1, padding_mode="reflect"))


@payload(use=forward((1, 2, 2, 2)))
def conv_transpose():
    """a ConvTranspose2d module"""
    return filled(nn.ConvTranspose2d(2, 1, 2, stride=2))


@payload(use=forward(IMAGE))
def batch_norm():
    """a BatchNorm2d module"""
    return filled(nn.BatchNorm2d(2))


@payload(use=forward(ROWS))
def layer_norm():
    """a LayerNorm module"""
    return filled(nn.LayerNorm(4))


@payload(use=forward(IMAGE))
def group_norm():
    """a GroupNorm module"""
    return filled(nn.GroupNorm(1, 2))


@payload(use=forward(IMAGE))
def instance_norm():
    """an InstanceNorm2d module"""
    return filled(nn.InstanceNorm2d(2, affine=True))


@payload(use=forward(IMAGE))
def max_pool():
    """a MaxPool2d module"""
    return nn.MaxPool2d(2)


@payload(use=forward(IMAGE))
def average_pool():
    """AvgPool2d and AdaptiveAvgPool2d modules"""
    return nn.Sequential(nn.AvgPool2d(2), nn.AdaptiveAvgPool2d(1))


@payload(use=forward((1, 1, 3, 3)))
def padding():
    """a ReflectionPad2d module"""
    return nn.ReflectionPad2d(1)


@payload(use=forward((1, 1, 4, 4)))
def upsample():
    """an Upsample by 1.7"""
    return nn.Upsample(scale_factor=1.7, mode="bilinear", align_corners=False)


@payload(use=forward(SEQUENCE))
def flatten():
    """a Flatten module"""
    return nn.Flatten()


@payload(use=forward(ROWS, random=True))
def dropout():
    """a Dropout module"""
    return nn.Dropout(0.5)


@payload(use=forward(tokens))
def embedding():
    """an Embedding module"""
    return filled(nn.Embedding(4, 3, padding_idx=0))


@payload(use=forward(tokens))
def embedding_bag():
    """an EmbeddingBag module"""
    return filled(nn.EmbeddingBag(4, 3))


@payload(use=forward(ROWS))
def prelu():
    """a PReLU module"""
    return filled(nn.PReLU())


@payload(use=forward(ROWS))
def gelu():
    """a GELU module"""
    return nn.GELU()


@payload(use=forward(lambda: ramp(*ROWS) * 3), tolerance=2e-5)
def gelu_tanh():
    """a GELU with the tanh approximation"""
    return nn.GELU(approximate="tanh")


@payload(use=forward(ROWS))
def mish():
    """a Mish module"""
    return nn.Mish()


@payload(use=forward(SEQUENCE))
def lstm():
    """an LSTM module"""
    return filled(nn.LSTM(4, 2))


@payload(use=forward(SEQUENCE))
def gru():
    """a bidirectional GRU module"""
    return filled(nn.GRU(4, 2, bidirectional=True))


# The output projection of attention has another class in different versions.
@payload(use=forward(SEQUENCE, SEQUENCE, SEQUENCE), opaque=True)
def attention():
    """a MultiheadAttention module"""
    return filled(nn.MultiheadAttention(4, 2))


@payload(use=forward(SEQUENCE, SEQUENCE, SEQUENCE), opaque=True)
def attention_batch_first():
    """a MultiheadAttention with batch_first=True"""
    return filled(nn.MultiheadAttention(4, 2, batch_first=True))


@payload(use=forward(SEQUENCE, random=True), opaque=True)
def transformer_layer():
    """a TransformerEncoderLayer module"""
    return filled(nn.TransformerEncoderLayer(4, 2, dim_feedforward=4))


@payload(use=forward(ROWS, labels))
def cross_entropy():
    """a CrossEntropyLoss module"""
    return nn.CrossEntropyLoss()


@payload(use=forward(ROWS), opaque=True)
def weight_norm():
    """a Linear under weight_norm"""
    return filled(nn.utils.weight_norm(nn.Linear(4, 3)))
