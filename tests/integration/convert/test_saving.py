"""xcompat.save and xcompat.load inside real builds."""

import pytest

from support import checkpoints as toy
from support.imports import LINES_IMPORTED
from support.real_torch import ask

BUILDS = ("x86-1.3", "x86-1.6", "x86-1.13", "x86-2.13")

DROP_IN = """
    import gzip, pathlib, pickle, resource, signal
    import dill
    from xcompat.errors import StorageError
    os.environ["XCOMPAT_TARGETS"] = "x86-1.3,x86-2.13+trusted"
    warnings.simplefilter("error", xcompat.CompatibilityWarning)
    base = torch.arange(12.0)
    saved = {"base": base, "view": base.view(3, 4).t()[1:], "none": torch.zeros(0), "on": torch.tensor(True)}

    def is_same(loaded):
        def described(tensors):
            return [(key, item.dtype, item.stride(), item.tolist()) for key, item in tensors.items()]
        is_shared = loaded["view"].data_ptr() == loaded["base"].data_ptr() + 4
        return is_shared and described(loaded) == described(saved)

    def raised(function, *args, **options):
        try:
            function(*args, **options)
        except Exception as error:
            return error

    xcompat.save(saved, pathlib.Path("model.pt"), pickle_protocol=4)
    answer["path"] = is_same(torch.load("model.pt", **TRUSTED)) and is_same(xcompat.load("model.pt"))
    from xcompat.formats.reader import open_checkpoint
    answer["stamp"] = open_checkpoint("model.pt").stamp["torch"] == torch.__version__

    stream = io.BytesIO()
    xcompat.save(saved, stream)
    xcompat.save("second", stream)
    for load in (torch.load, xcompat.load):
        stream.seek(0)
        answer["two in a stream, " + load.__module__] = is_same(load(stream)) and load(stream) == "second"
    with gzip.open("model.gz", "wb") as stream:
        xcompat.save(saved, stream)
    with gzip.open("model.gz") as stream:
        answer["gzip"] = is_same(xcompat.load(stream))

    def recursive():
        factorial = lambda n: n * factorial(n - 1) if n else base.sum().item()
        return factorial
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        xcompat.save([recursive(), saved], "dill.pt", pickle_module=dill, targets="local+trusted")
    function, loaded = xcompat.load("dill.pt", pickle_module=dill)
    answer["dill"] = function(3) == 6 * 66 and is_same(loaded)

    before, listed = open("model.pt", "rb").read(), sorted(os.listdir())
    def is_untouched():
        return open("model.pt", "rb").read() == before and sorted(os.listdir()) == listed
    error = raised(xcompat.save, [base, lambda: 0], "model.pt")
    answer["pickling error"] = isinstance(error, pickle.PicklingError) and is_untouched()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    error = raised(xcompat.save, torch.zeros(9000), "model.pt")
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    answer["no room"] = isinstance(error, StorageError) and is_untouched()

    error = raised(xcompat.save, saved, "typo.pt", targets="x68-1.3")
    answer["typo"] = "did you mean x86-1.3" in str(error) and is_same(torch.load("typo.pt"))
    damaged = bytearray(before)
    damaged[before.index(base.numpy().tobytes()) + 9] ^= 1
    error = raised(xcompat.load, io.BytesIO(damaged))
    answer["flipped bit"] = isinstance(error, xcompat.NotACheckpoint) and '["base"]' in error.cause
    answer["absent"] = isinstance(raised(xcompat.load, "absent.pt"), FileNotFoundError)
"""


@pytest.mark.parametrize("build", BUILDS)
def test_save_and_load_stand_in_for_torchs(run_python, tmp_path, build):
    answer = ask(run_python, build, tmp_path, DROP_IN)
    assert [name for name, holds in answer.items() if not holds] == []
    assert len(answer) == 11


def test_a_job_keeps_what_its_targets_cannot_read(run_python, tmp_path):
    code = """
        saved = {"act": torch.nn.GELU(approximate="tanh"), "w": torch.ones(2)}
        state = dict(vars(saved["act"]))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            xcompat.save(saved, "warned.pt", targets="x86-1.6")
        ours = [item for item in caught if item.category is xcompat.CompatibilityWarning]
        answer["warning"] = [str(item.message) for item in ours]
        open("strict.pt", "w").write("old")
        try:
            xcompat.save(saved, "strict.pt", targets="x86-1.6", strict=True)
        except xcompat.Refused as error:
            answer["kept"] = error.kept
        names = ("warned.pt", answer["kept"])
        answer["read"] = [torch.load(name, **TRUSTED)["act"].approximate for name in names]
        answer["unchanged"] = vars(saved["act"]) == state and open("strict.pt").read() == "old"
    """
    answer = ask(run_python, "x86-2.13", tmp_path, code)
    (warning,) = answer.pop("warning")
    assert '["act"]' in warning
    assert answer == {"kept": "strict.pt.local", "read": ["tanh", "tanh"], "unchanged": True}
    refused = """
        try:
            xcompat.load("warned.pt")
        except xcompat.Refused as error:
            answer["cause"] = error.cause
    """
    assert "approximate" in ask(run_python, "x86-1.6", tmp_path, refused)["cause"]


@pytest.mark.parametrize("build", ["x86-1.6", "x86-1.13"])
def test_save_carries_what_old_torches_drop(run_python, tmp_path, build):
    save = """
        class Own(torch.Tensor):
            pass
        xcompat.save(torch.Tensor._make_subclass(Own, torch.ones(2)), "own.pt", targets="x86-2.13+trusted")
        tensor, weight = torch.ones(2), torch.nn.Parameter(torch.ones(2))
        tensor.unit, weight.no_decay = "metre", True
        lazy = torch.tensor([1 + 2j]).conj() if hasattr(tensor, "is_conj") else None
        xcompat.save([tensor, weight, lazy], "all.pt", targets="x86-2.13", strict=True)
        weight.hook = lambda: 0
        with warnings.catch_warnings(record=True) as caught:
            xcompat.save(weight, "unpicklable.pt", targets="x86-2.13", strict=True)
        answer["warned"] = any("left out" in str(item.message) for item in caught)
    """
    read = """
        class Own(torch.Tensor):
            pass
        assert type(torch.load("own.pt", **TRUSTED)) is Own
        tensor, weight, lazy = torch.load("all.pt")
        answer["read"] = [tensor.unit, weight.no_decay, -2 if lazy is None else lazy.imag.item()]
    """
    assert ask(run_python, build, tmp_path, save)["warned"]
    assert ask(run_python, "x86-2.13", tmp_path, read)["read"] == ["metre", True, -2]


def test_load_reads_what_this_torch_alone_cannot(run_python, tmp_path):
    (tmp_path / "cuda.pt").write_bytes(toy.save_zip({"w": toy.tensor(toy.Storage([1, 2], device="cuda:1"))}))
    big = toy.save_zip({"w": toy.tensor([1, 2])}, order=">", records={"byteorder": b"big"})
    (tmp_path / "big.pt").write_bytes(big)
    make = """
        import numpy
        class Net(torch.nn.Linear):
            pass
        saved = {"module.w": torch.tensor([1.0, 2.0]), "best": numpy.float64(0.5), "torch": torch.__version__}
        torch.save(saved, "new.pt")
        net = Net(1, 2)
        net.bias.data = saved["module.w"]
        torch.save(net, "net.pt")
    """
    ask(run_python, "x86-2.13", tmp_path, make)
    read = """
        for name in ("cuda.pt", "big.pt", "new.pt"):
            answer[name] = xcompat.load(name, strip_prefix="module.", weights_only=False)["w"].tolist()
        answer["plain"] = xcompat.load("cuda.pt")["w"].tolist()
        net = xcompat.load("net.pt", rename="__main__.Net=torch.nn.Linear", **TRUSTED)
        answer["renamed"] = net.bias.tolist()
        seen = []
        xcompat.load("cuda.pt", map_location=lambda storage, tag: seen.append(tag) or storage)
        assert seen == ["cuda:1"], seen
    """
    for build in BUILDS:
        assert list(ask(run_python, build, tmp_path, read).values()) == [[1, 2]] * 5, build


def test_load_never_weakens_weights_only(run_python, tmp_path):
    harmful = toy.Made("os.mkdir", "ran")
    files = {"zip": toy.save_zip(harmful), "four": toy.save_legacy(harmful, 4), "plain": toy.pickled(harmful)}
    for name, data in {**files, "harmless": toy.save_legacy(toy.tensor([1]), 4)}.items():
        (tmp_path / name).write_bytes(data)
    code = """
        for name in ("zip", "four", "plain", "harmless"):
            try:
                answer[name] = xcompat.load(name, **OPTIONS).tolist()
            except Exception as error:
                answer[name] = type(error).__name__
    """
    for build, options in (("x86-2.13", {}), ("x86-1.13", {"weights_only": True})):
        answer = ask(run_python, build, tmp_path, code.replace("OPTIONS", repr(options)))
        assert answer == {**dict.fromkeys(files, "UnpicklingError"), "harmless": [1]}
    answer = ask(run_python, "x86-1.3", tmp_path, code.replace("OPTIONS", "{'weights_only': True}"))
    assert set(answer.values()) == {"UsageError"}
    assert not (tmp_path / "ran").exists()


def test_save_writes_sound_files_while_another_thread_trains(run_python, tmp_path):
    code = """
        import threading
        from xcompat._convert import output
        state, stop = {"small": torch.zeros(1000), "large": torch.zeros(600_000)}, threading.Event()
        def train():
            while not stop.is_set():
                for tensor in state.values():
                    tensor.add_(1)
        def to_file(targets):
            with open("m.pt", "wb") as stream:
                xcompat.save(state, stream, targets=targets, strict=True)
        def to_path(targets):
            xcompat.save(state, "m.pt", targets=targets, strict=True)
        def to_memory(targets):
            stream = io.BytesIO()
            xcompat.save(state, stream, targets=targets, strict=True)
            open("m.pt", "wb").write(stream.getvalue())
        trainer = threading.Thread(target=train, daemon=True)
        trainer.start()
        for size in ("small", "large"):
            if size == "large":
                output._SYNC_EVERY = output._LARGEST_SNAPSHOT = 1
            for save in (to_path, to_file, to_memory):
                for targets in ("x86-1.3", "x86-2.13"):
                    save(targets)
                    (file,) = xcompat.check("m.pt", targets).files
                    assert file.verdict == "ok" and len(torch.load("m.pt")["large"]) == 600_000, file
                    assert b"torch=2.13" in open("m.pt", "rb").read()
                    answer.setdefault(file.checksum, []).append([size, save.__name__, targets])
        stop.set()
        trainer.join()
    """
    answer = ask(run_python, "x86-2.13", tmp_path, code)
    assert (len(answer.pop("verified")), answer) == (11, {"absent": [["large", "to_file", "x86-1.3"]]})


def test_load_on_a_torch_newer_than_the_evidence_repairs_and_warns_once(run_python, tmp_path):
    code = """
        old = torch.nn.GELU()
        del old.approximate
        torch.save(old, "old.pt")
        torch.__version__ = "2.99.0"
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            answer["loaded"] = [xcompat.load("old.pt", **TRUSTED).approximate for _ in range(2)]
        answer["warnings"] = [str(item.message) for item in caught]
    """
    answer = ask(run_python, "x86-2.13", tmp_path, code)
    (warning,) = answer["warnings"]
    assert answer["loaded"] == ["none", "none"]
    assert "does not cover torch 2.99.0" in warning


def test_load_warns_of_weights_that_hold_no_data(run_python, tmp_path):
    code = """
        with torch.serialization.skip_data():
            torch.save({"module.w": torch.ones(64)}, "skipped.pt")
        torch.save(torch.nn.Linear(2, 2, device="meta").state_dict(prefix="module."), "meta.pt")
        torch.save({"module.w": torch.zeros(64)}, "zeros.pt")
        for name in ("skipped.pt", "meta.pt", "zeros.pt"):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                assert xcompat.load(name) and xcompat.load(name, strip_prefix="module.")
            answer[name] = sum(item.category is xcompat.CompatibilityWarning for item in caught)
    """
    assert ask(run_python, "x86-2.13", tmp_path, code) == {"skipped.pt": 2, "meta.pt": 2, "zeros.pt": 0}


def test_a_job_imports_little_to_save_or_load_a_state_dict(run_python, tmp_path):
    code = f"""
        state = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.BatchNorm1d(2)).state_dict()
        torch.save(state, "torch.pt")
        calls = {{
            "zip": lambda: xcompat.save(state, "zip.pt", targets="x86-1.6,x86-2.16", strict=True),
            "legacy": lambda: xcompat.saver("ppc64le-1.3,x86-1.6", strict=True)(state, "legacy.pt"),
            "load": lambda: xcompat.load("torch.pt"),
        }}
        first = set(sys.modules)
        for name, call in calls.items():
            for module in [module for module in set(sys.modules) - first if module.startswith("xcompat.")]:
                del sys.modules[module]
                vars(xcompat).pop(module.split(".")[1], None)
            call()
            answer[name] = {LINES_IMPORTED}
        for name in ("zip.pt", "legacy.pt"):
            assert str(torch.load(name)) == str(state) and torch.load(name)._metadata == state._metadata
    """
    answer = ask(run_python, "x86-2.13", tmp_path, code)
    assert all(3000 < lines <= 7500 for lines in answer.values()), answer


def test_a_saver_works_in_another_process_and_another_folder(run_python, tmp_path):
    (tmp_path / "xcompat.toml").write_text('targets = ["x86-1.3", "x86-2.13"]')
    make = """
        import pickle
        save = xcompat.saver(strict=True)
        open("saver.pkl", "wb").write(pickle.dumps(save))
        os.remove("xcompat.toml")
        try:
            save(torch.nn.GELU(approximate="tanh"), "gelu.pt")
        except xcompat.Refused as error:
            answer["refused"] = list(error.verdicts)
        with warnings.catch_warnings(record=True) as caught:
            save(torch.nn.GELU(approximate="tanh"), "gelu.pt", strict=False)
            xcompat.save({"w": torch.ones(2, device="meta")}, "meta.pt", targets="x86-2.13", strict=True)
            save(torch.ones(1).to(torch.float8_e5m2), "float8.pt", strict=False)
        answer["fixes"] = [str(item.message) for item in caught]
    """
    use = """
        import pickle
        pickle.load(open("saver.pkl", "rb"))({"w": torch.ones(2)}, "w.pt")
        answer["read"] = torch.load("w.pt")["w"].tolist()
    """
    answer = ask(run_python, "x86-2.13", tmp_path, make)
    assert answer["refused"] == ["x86-1.3", "x86-2.13"]
    words = ("save its state_dict", "weights before saving", "accept that with allow_loss=True")
    assert [word in fix for word, fix in zip(words, answer["fixes"])] == [True] * 3, answer
    assert ask(run_python, "x86-1.3", tmp_path, use) == {"read": [1, 1]}


def test_save_says_that_no_loader_opens_its_file_under_the_name_of_safetensors(run_python, tmp_path):
    code = """
        with warnings.catch_warnings(record=True) as caught:
            xcompat.save({"w": torch.ones(2)}, "warned.SafeTensors", targets="x86-1.6")
        answer["warnings"] = [str(item.message) for item in caught]
        try:
            xcompat.save({"w": torch.ones(2)}, "strict.safetensors", targets="x86-1.6", strict=True)
        except xcompat.Refused as error:
            answer["kept"] = torch.load(error.kept)["w"].tolist()
    """
    answer = ask(run_python, "x86-1.6", tmp_path, code)
    (warning,) = answer["warnings"]
    assert "name it .pt" in warning
    assert answer["kept"] == [1, 1]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "strict.safetensors.local",
        "warned.SafeTensors",
    ]
