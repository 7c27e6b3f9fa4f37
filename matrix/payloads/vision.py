"""What only a build with torchvision writes. No reader imports it, as a phone or a C++ service does not."""

import torch
from torch import nn

from xcompat_probe import forward, payload, ramp


class Pooling(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("boxes", torch.tensor([[0.0, 0.5, 0.5, 4.0, 3.0]]))

    def forward(self, x):
        return torch.ops.torchvision.roi_align(x, self.boxes, 1.0, 2, 2, -1, False)


@payload(settings=["torchscript"], use=forward((1, 2, 6, 6), backward=False))
def traced_roi_align():
    """a traced `roi_align`, an operator that torchvision registers"""
    import torchvision  # noqa: F401

    return torch.jit.trace(Pooling().eval(), ramp(1, 2, 6, 6), check_trace=False)
