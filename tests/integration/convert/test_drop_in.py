"""xcompat.save and xcompat.load in programs that were written for torch's own."""

import pytest

from support import checkpoints as toy
from support.real_torch import ask

HELPERS = """
    import errno, functools, pickle, tempfile, zipfile
    os.environ["XCOMPAT_TARGETS"] = "local+trusted"
    saved = {"w": torch.arange(300.0), "b": torch.ones(3)}

    def is_same(loaded):
        return list(loaded) == list(saved) and all(torch.equal(loaded[key], saved[key]) for key in saved)

    def raised(function, *args, **options):
        try:
            function(*args, **options)
        except Exception as error:
            return error
"""

PATCHED = """
    real_load, real_save, calls = torch.load, torch.save, []
    real_save(saved, "torch.pt")

    def wrapping(get):
        def wrapper(*args, **options):
            calls.append(options)
            return get()(*args, **options)
        return wrapper

    def round_trips():
        for save, load in ((torch.save, torch.load), (xcompat.save, xcompat.load)):
            save(saved, "ours.pt", targets="x86-1.3,local+trusted")
            assert is_same(load("ours.pt")) and is_same(load("torch.pt"))
        # Pickling a storage calls torch.save and torch.load.
        return is_same(pickle.loads(pickle.dumps(saved)))

    # Before the first use, and under both of torch's names.
    torch.load = torch.serialization.load = wrapping(lambda: xcompat.load)
    torch.save = torch.serialization.save = wrapping(lambda: xcompat.save)
    answer["both names"] = round_trips()
    del calls[:]
    torch.load("torch.pt")
    answer["a wrapper runs once"] = len(calls) == 1
    torch.serialization.load, torch.serialization.save = real_load, real_save
    for name, patch in {
        "assigned": lambda ours: ours,
        "partial": functools.partial,
        "partial of a wrapper": lambda ours: functools.partial(wrapping(lambda: ours)),
        "wraps": lambda ours: functools.wraps(real_load)(wrapping(lambda: ours)),
    }.items():
        torch.load, torch.save = patch(xcompat.load), patch(xcompat.save)
        answer[name] = round_trips()
    torch.save = real_save

    torch.load = wrapping(lambda: real_load)
    known = inspect.signature(real_load).parameters
    for name, value in {"pickle_module": pickle, "weights_only": True, "mmap": True}.items():
        if name in known:
            loaded = xcompat.load("torch.pt", **{name: value})
            answer[name + " is passed on"] = is_same(loaded) and calls[-1] == {name: value}
    if not TRUSTED:
        error = raised(xcompat.load, "torch.pt", weights_only=True)
        answer["no weights_only"] = "has no weights_only" in str(error)
    torch.load = lambda f: real_load(f, map_location="cpu", **TRUSTED)
    answer["a narrow wrapper"] = is_same(xcompat.load("ours.pt"))
    torch.load = real_load
"""

CAUGHT = """
    whole = open("torch.pt", "rb").read()
    for name, data, kind in (
        ("empty", b"", EOFError),
        ("page", b"<html>Not found</html>", pickle.UnpicklingError),
        ("cut", whole[:-600], RuntimeError),
    ):
        open(name, "wb").write(data)
        for source in (name, io.BytesIO(data)):
            error = pickle.loads(pickle.dumps(raised(xcompat.load, source)))
            assert isinstance(error, kind) and isinstance(error, xcompat.NotACheckpoint), repr(error)
            assert isinstance(error, EOFError) == (name == "empty")
    stream = io.BytesIO()
    xcompat.save(saved, stream, targets="x86-1.3")
    stream.seek(0)
    assert is_same(xcompat.load(stream))
    answer["a stream's end"] = isinstance(raised(xcompat.load, stream), EOFError)
    answer["folder"] = isinstance(raised(xcompat.load, "."), IsADirectoryError)

    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")
    # With a misspelled target, torch.save itself writes the file.
    for targets in ("x86-1.3", "x68-1.3"):
        for destination in (Full(), "absent/model.pt"):
            error = raised(xcompat.save, saved, destination, targets=targets)
            assert isinstance(error, OSError) and isinstance(error, RuntimeError), repr(error)
        with tempfile.NamedTemporaryFile(dir=".") as handle:
            xcompat.save(saved, handle.name, targets=targets)
            answer["open handle, " + targets] = is_same(xcompat.load(handle))

    def busy(*names):
        raise OSError(errno.EBUSY, "Device or resource busy")
    replace, os.replace = os.replace, busy
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        xcompat.save(saved, "mounted.pt")
    os.replace = replace
    is_warned = any("in place" in str(item.message) for item in caught)
    answer["no rename"] = is_warned and is_same(xcompat.load("mounted.pt"))
"""

PICKLERS = """
    import copyreg, types
    class Secret:
        pass
    for base in (pickle.Pickler, pickle._Pickler):
        class InInit(base):
            def __init__(self, *args, **options):
                super().__init__(*args, **options)
                self.dispatch_table = {**copyreg.dispatch_table, Secret: lambda item: (str, ("hidden",))}
        class InClass(base):
            dispatch_table = {Secret: lambda item: (str, ("hidden",))}
        for pickler in (InInit, InClass):
            module = types.SimpleNamespace(**{**vars(pickle), "Pickler": pickler})
            xcompat.save([Secret(), saved], "table.pt", module)
            secret, loaded = torch.load("table.pt", **TRUSTED)
            answer[f"{pickler.__name__} of {base}"] = secret == "hidden" and is_same(loaded)
"""

NEWER_OPTIONS = """
    from torch.utils.serialization import config
    from xcompat.formats.reader import open_checkpoint
    with torch.serialization.skip_data():
        torch.save(saved, "skipped.pt")
        xcompat.save(saved, "skipped by us.pt")
    assert torch.load("skipped by us.pt")["b"].tolist() == [0, 0, 0]
    is_failed = xcompat.check("skipped.pt", "x86-2.13").exit_code == 1
    answer["skip_data"] = is_failed and xcompat.load("skipped.pt")["b"].tolist() == [0, 0, 0]

    for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        with zipfile.ZipFile("torch.pt") as source, zipfile.ZipFile("again.pt", "w", method) as again:
            for name in source.namelist():
                again.writestr(name, source.read(name))
        with config.patch({"load.calculate_storage_offsets": method == zipfile.ZIP_STORED}):
            answer[f"mmap, method {method}"] = is_same(xcompat.load("again.pt", mmap=True))
            with config.patch({"load.mmap": True}):
                answer[f"mmap by default, method {method}"] = is_same(xcompat.load("again.pt"))

    for alignment in (4096, 1 << 17):
        with config.patch({"save.storage_alignment": alignment}):
            xcompat.save(saved, "aligned.pt", targets="x86-2.13", strict=True)
        starts = [item.data.start for item in open_checkpoint("aligned.pt").storages]
        is_read = is_same(torch.load("aligned.pt", mmap=True))
        answer[f"alignment {alignment}"] = is_read and starts == [alignment, 2 * alignment]
"""


@pytest.mark.parametrize("build", ["x86-1.3", "x86-1.13", "x86-2.13"])
def test_a_program_that_was_written_for_torch(run_python, tmp_path, build):
    code = HELPERS + PATCHED + CAUGHT + PICKLERS + (NEWER_OPTIONS if build == "x86-2.13" else "")
    answer = ask(run_python, build, tmp_path, code)
    assert [name for name, holds in answer.items() if not holds] == []


# The evidence says that this build reads legacy files, so only asking torch itself can tell otherwise.
LIKE_2_16 = """
    real_legacy_load = torch.serialization._legacy_load
    def legacy_load(f, map_location, pickle_module, **options):
        if pickle_module is torch._weights_only_unpickler:
            raise pickle.UnpicklingError("not in the zipfile format")
        return real_legacy_load(f, map_location, pickle_module, **options)
    torch.serialization._legacy_load = legacy_load
    del torch.jit.load
"""

OLD_CONTAINERS = """
    torch.save(saved, "legacy.pt", _use_new_zipfile_serialization=False)
    assert isinstance(raised(torch.load, "legacy.pt"), pickle.UnpicklingError)
    for version in (torch.__version__, "9.9.0"):
        torch.__version__ = version
        assert is_same(xcompat.load("legacy.pt")) and is_same(xcompat.load("legacy.pt", mmap=True))
        assert is_same(xcompat.load("legacy.pt", weights_only=False))
        assert xcompat.load("tar.pt")["part"].tolist() == [3, 4]
        assert xcompat.load("four.pt", strip_prefix="module.")["w"].tolist() == [1, 2]
        error = raised(xcompat.load, "harmful.pt")
        assert isinstance(error, pickle.UnpicklingError) and "mkdir" in str(error), repr(error)
        stream = io.BytesIO()
        for item in (saved, "second"):
            xcompat.save(item, stream, targets="x86-1.3")
        stream.seek(0)
        assert is_same(xcompat.load(stream)) and xcompat.load(stream) == "second"
"""


def test_load_reads_old_containers_on_a_torch_that_refuses_them(run_python, tmp_path):
    (tmp_path / "tar.pt").write_bytes(toy.save_tar())
    (tmp_path / "four.pt").write_bytes(toy.save_legacy({"module.w": toy.tensor([1, 2])}, 4))
    (tmp_path / "harmful.pt").write_bytes(toy.save_legacy(toy.Made("os.mkdir", "ran")))
    ask(run_python, "x86-2.13", tmp_path, HELPERS + LIKE_2_16 + OLD_CONTAINERS)
    assert not (tmp_path / "ran").exists()
