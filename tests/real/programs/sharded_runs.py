"""Shards and trains small models in four processes, and saves each in every sharded form that this torch has.

Run it with a real build's Python, in an empty folder. Beside each RUN-FORM folder it writes RUN.pt, which is
the full state as torch itself gathers it.
"""

import importlib.util
import multiprocessing
import os
import warnings

import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch import nn
from torch.distributed._shard import sharded_tensor
from torch.distributed._shard.sharding_spec import ChunkShardingSpec
from torch.distributed._tensor import DTensor, Replicate, Shard, distribute_tensor
from torch.distributed.checkpoint.state_dict import get_state_dict
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module

RANKS = 4
VERSION = tuple(map(int, torch.__version__.split(".")[:2]))


class Net(nn.Module):
    """Its sizes do not divide by the number of ranks, and some ranks get none of the last layer."""

    def __init__(self):
        super().__init__()
        self.up, self.down, self.last = nn.Linear(7, 12), nn.Linear(12, 5), nn.Linear(5, 2)
        self.register_buffer("scale", torch.rand(5))

    def forward(self, batch):
        return self.last(self.down(self.up(batch).relu()) * self.scale)


def trained(split_mesh=None, data_mesh=None):
    model = Net()
    if split_mesh is not None:
        parallelize_module(model, split_mesh, {"up": ColwiseParallel(), "down": RowwiseParallel()})
    if data_mesh is not None:
        from torch.distributed.fsdp import fully_shard

        fully_shard(model, mesh=data_mesh)
    optimizer = torch.optim.Adam(model.parameters(), foreach=False)
    model(torch.rand(3, 7)).sum().backward()
    optimizer.step()
    weights, state = get_state_dict(model, optimizer)
    return {"model": weights, "optimizer": state, "step": 1}


def placed(line, grid):
    cube = torch.rand(3, 5, 7)
    return {
        "rows": distribute_tensor(cube, line, [Shard(0)]),
        "last": distribute_tensor(cube.bfloat16(), line, [Shard(2)]),
        "both": distribute_tensor(cube, grid, [Shard(2), Shard(1)]),
        "twice": distribute_tensor(cube.double(), grid, [Shard(1), Shard(1)]),
        "copies": distribute_tensor((cube * 100).long(), grid, [Replicate(), Shard(1)]),
        "on_a_row": distribute_tensor(cube, grid["split"], [Shard(1)]),
        "number": distribute_tensor(torch.tensor(2.0), line, [Replicate()]),
        "wide": distribute_tensor(torch.rand(900, 1301), line, [Shard(1)]),
    }


def sharded_tensors():
    """The first FullyShardedDataParallel saves these. It needs a GPU, so they are made directly."""
    # Every rank gets a part, because `gather` of older builds waits for ever on one that has none.
    places = [f"rank:{rank}/cpu" for rank in range(RANKS)]
    state = {
        name: sharded_tensor.empty(ChunkShardingSpec(dim, places), 10, 7) for dim, name in enumerate("ab")
    }
    for shard in (*state["a"].local_shards(), *state["b"].local_shards()):
        shard.tensor.copy_(torch.arange(shard.tensor.numel()).view_as(shard.tensor) + 100 * dist.get_rank())
    return state


def gathered(value):
    if isinstance(value, dict):
        return {key: gathered(item) for key, item in value.items()}
    if isinstance(value, sharded_tensor.ShardedTensor):
        whole = torch.empty(value.size())
        value.gather(out=whole if dist.get_rank() == 0 else None)
        return whole
    return value.full_tensor() if isinstance(value, DTensor) else value


def save(run, state, rank):
    whole = gathered(state)
    if rank == 0:
        torch.save(whole, f"{run}.pt")
    os.makedirs(f"{run}-ranks", exist_ok=True)
    torch.save(state, f"{run}-ranks/model_world_size_{RANKS}_rank_{rank}.pt")
    dcp.save(state, storage_writer=dcp.FileSystemWriter(f"{run}-dcp"))
    if VERSION < (2, 9):
        return
    from torch.distributed.checkpoint._extension import ZStandard
    from torch.distributed.checkpoint.filesystem import SerializationFormat

    dcp.save(state, checkpoint_id=f"{run}-alone", use_collectives=False)
    if importlib.util.find_spec("zstandard"):
        dcp.save(state, storage_writer=dcp.FileSystemWriter(f"{run}-zstd", _extensions=[ZStandard()]))
    if importlib.util.find_spec("safetensors"):
        writer = dcp.FileSystemWriter(f"{run}-safe", serialization_format=SerializationFormat.SAFETENSORS)
        dcp.save(state, storage_writer=writer)


def main(rank):
    dist.init_process_group("gloo", store=dist.FileStore("store", RANKS), rank=rank, world_size=RANKS)
    torch.manual_seed(0)
    line = init_device_mesh("cpu", (RANKS,))
    grid = init_device_mesh("cpu", (2, 2), mesh_dim_names=("data", "split"))
    save("placed", placed(line, grid), rank)
    save("first", sharded_tensors(), rank)
    save("parallel", trained(split_mesh=line), rank)
    if VERSION >= (2, 6):  # Before that, fully_shard needs a GPU.
        save("fsdp", trained(data_mesh=line), rank)
        save("hybrid", trained(data_mesh=grid), rank)
        save("both", trained(grid["split"], grid["data"]), rank)
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.optim.Adam([torch.zeros(1)])  # It imports much, so it is done once, before the processes fork.
    processes = [multiprocessing.get_context("fork").Process(target=main, args=[n]) for n in range(RANKS)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    raise SystemExit(any(process.exitcode for process in processes))
