"""What only a build with torch_xla writes."""

from xcompat_probe import payload, ramp


def on_cpu(tensor):
    return tensor.cpu()


@payload(use=on_cpu, opaque=True)
def xla_tensor():
    """a tensor on an XLA device"""
    import torch_xla

    return ramp(2, 3).to(torch_xla.device())
