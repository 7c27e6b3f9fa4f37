"""A model that calls torchvision's `roi_align`, as TorchScript."""

import importlib

import torch
from common import serve

IMAGE = torch.arange(72.0).reshape(1, 2, 6, 6) / 9


class Pooling(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("boxes", torch.tensor([[0.0, 0.5, 0.5, 4.0, 3.0]]))

    def forward(self, x):
        return torch.ops.torchvision.roi_align(x, self.boxes, 1.0, 2, 2, -1, False)


def register():
    importlib.import_module("torchvision")


def trace(path):
    traced = torch.jit.trace(Pooling().eval(), IMAGE)
    torch.jit.save(traced, path)
    return traced(IMAGE).reshape(-1).tolist()


def run(path):
    return {"output": torch.jit.load(path)(IMAGE).reshape(-1).tolist()}


if __name__ == "__main__":
    serve(globals())
