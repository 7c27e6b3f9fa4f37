"""Programs that write inputs like those of public bug reports, and a short form of the answers to them."""

import textwrap

from xcompat import check, explain

_START = "import json, os, pathlib, struct, sys\nimport torch\nfrom torch import nn\nout = sys.argv[1]\n"
_SAFETENSORS = """
    def safetensors(count, present):
        header = json.dumps({"bias": {"dtype": "I16", "shape": [count], "data_offsets": [0, 2 * count]}})
        return struct.pack("<Q", len(header)) + header.encode() + b"\\1\\0" * present
"""
_PROGRAMS = {
    "compiled_submodule_keys": """
        model = nn.Module()
        model.encoder = torch.compile(nn.Embedding(5, 3))
        model.norm = nn.LayerNorm(3)
        torch.save({"state_dict": model.state_dict()}, out)
    """,
    # Up to torch 2.0, a CUDA generator's state has 800 bytes of filler before its seed and its offset.
    "cuda_rng_size": """
        generator = list(b"\\xff" * 800 + struct.pack("<2Q", 1234, 0))
        torch.save({"cuda": [torch.ByteTensor(generator)], "cpu": torch.get_rng_state()}, out)
    """,
    "dcp_folder": """
        from torch.distributed import checkpoint
        checkpoint.save({"model": nn.Linear(3, 2).state_dict(), "epoch": 7}, checkpoint_id=out)
    """,
    "dtensor_state": """
        from torch.distributed import _tensor
        store = torch.distributed.HashStore()
        torch.distributed.init_process_group("gloo", store=store, rank=0, world_size=1)
        mesh = _tensor.DeviceMesh("cpu", [0])
        torch.save({"table": _tensor.distribute_tensor(torch.eye(3), mesh, [_tensor.Shard(0)])}, out)
    """,
    "legacy_mmap": "torch.save(nn.Linear(3, 2).state_dict(), out, _use_new_zipfile_serialization=False)",
    "meta_state_dict": 'torch.save(nn.Conv1d(1, 2, 3).to("meta").state_dict(), out)',
    "omegaconf_config": """
        import omegaconf
        config = omegaconf.OmegaConf.create({"model": {"widths": [3, 2]}, "seed": 5})
        torch.save({"config": config, "state_dict": nn.Linear(3, 2).state_dict()}, out)
    """,
    "pandas_moved_class": """
        import pandas
        torch.save({"labels": pandas.Series({3: 0.5, 7: 1.5}), "scale": torch.eye(2)}, out)
    """,
    "posix_path_windows": 'torch.save({"logs": pathlib.PosixPath("runs", "7"), "scale": torch.eye(2)}, out)',
    "pt2_export": """
        program = torch.export.export(nn.Linear(3, 2), args=(torch.zeros(4, 3),))
        torch.export.save(program, out)
    """,
    "safetensors_cut_shard": _SAFETENSORS
    + """
    folder, name = pathlib.Path(out), "model-00001-of-00001.safetensors"
    folder.mkdir()
    (folder / name).write_bytes(safetensors(600, 250))
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": {"bias": name}}))
    """,
    "safetensors_whole": _SAFETENSORS + "    pathlib.Path(out).write_bytes(safetensors(6, 6))",
    "traced_cpu_constant": """
        def positions(tokens):
            return tokens * torch.arange(4, device=tokens.device)
        torch.jit.save(torch.jit.trace(positions, torch.zeros(4)), out)
    """,
    "weight_norm_keys": """
        model = nn.Sequential(nn.Conv1d(2, 2, 1))
        nn.utils.parametrizations.weight_norm(model[0])
        torch.save(model.state_dict(), out)
    """,
}


def program(name):
    """Return the source of a program that writes this input to the path in its argument."""
    return _START + textwrap.dedent(_PROGRAMS[name])


def answers(path, targets, **options):
    """`{target: "verdict code..."}` over all the files, with the codes of notes too."""
    result = check(path, targets, **options)
    order = ["fails", "unknown", "ok"]
    found = {}
    for name in result.files[0].targets:
        verdicts = [file.targets[name] for file in result.files]
        codes = sorted({str(reason.code) for verdict in verdicts for reason in verdict.reasons})
        found[name] = " ".join([min((str(item.verdict) for item in verdicts), key=order.index), *codes])
    return found


def explained(error):
    (explanation,) = explain(error).known
    return explanation
