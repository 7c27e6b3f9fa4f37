"""The one way of writing a file: links, pipes, open handles, failed renames and SIGTERM."""

import errno
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading

import pytest

import xcompat
from support.checkpoints import put, zip_file
from support.systems import not_on_windows
from xcompat._util import files, partial_files
from xcompat._util.files import write_atomically, write_file
from xcompat.cli import main
from xcompat.errors import StorageError


@pytest.fixture
def path(tmp_path):
    (tmp_path / "model.pt").write_bytes(b"old")
    return tmp_path / "model.pt"


def write_new(path):
    return write_file(str(path), lambda stream: stream.write(b"new"))


def contents(folder):
    return {item.name: item.read_bytes() for item in folder.iterdir()}


def failing(number):
    def fail(*arguments, **options):
        raise OSError(number, os.strerror(number))

    return fail


@not_on_windows("named pipes in folders")
def test_junit_goes_through_a_link_and_into_a_pipe(tmp_path, monkeypatch):
    put(tmp_path, {"m.pt": zip_file()})
    monkeypatch.chdir(tmp_path)
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to("real.xml")
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        for name in ("link", "pipe"):
            assert main(["check", "m.pt", "--targets", "x86-1.6", "--junit", name]) == 0
        assert (link.is_symlink(), pipe.is_fifo()) == (True, True)
        assert b"<testsuite" in reader.read()
    assert b"<testsuite" in (tmp_path / "real.xml").read_bytes()


@not_on_windows("named pipes in folders")
def test_a_zipapp_goes_through_a_link_and_never_replaces_a_pipe(tmp_path, monkeypatch):
    monkeypatch.setattr("xcompat.cli.commands.zipapp.zipapp", lambda: b"packed")
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to("real.pyz")
    os.mkfifo(pipe)
    assert [main(["zipapp", str(item)]) for item in (link, pipe)] == [0, 2]
    assert (link.is_symlink(), pipe.is_fifo(), link.read_bytes()) == (True, True, b"packed")


@pytest.mark.parametrize("number", [errno.EBUSY, errno.EXDEV, errno.ENOSYS, errno.EPERM])
def test_the_file_lands_with_a_warning_where_rename_fails(path, monkeypatch, number):
    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, failing(number))
    (warning,) = write_new(path)
    assert os.strerror(number) in warning
    assert contents(path.parent) == {"model.pt": b"new"}


@pytest.mark.parametrize("number", [errno.EBUSY, errno.ENOSPC])
def test_a_finished_file_that_cannot_land_is_kept_and_named(path, monkeypatch, number):
    monkeypatch.setattr(os, "replace", failing(number))
    monkeypatch.setattr("shutil.copyfileobj", failing(errno.EIO))
    with pytest.raises(StorageError) as caught:
        write_new(path)
    if number == errno.ENOSPC:
        assert path.read_bytes() == b"old"
    monkeypatch.undo()
    write_atomically(path, b"later")
    (kept,) = set(path.parent.iterdir()) - {path}
    assert kept.read_bytes() == b"new"
    assert str(kept) in caught.value.fix


def test_a_folder_that_takes_no_new_file(path, monkeypatch):
    monkeypatch.setattr(files, "create_partial", failing(errno.EROFS))
    with pytest.raises(StorageError):
        write_file(str(path), lambda stream: stream.write(b"new"), may_overwrite=False)
    assert path.read_bytes() == b"old"
    assert "in place" in write_new(path)[0]
    assert path.read_bytes() == b"new"


def test_a_file_system_without_fsync(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.EINVAL))
    assert (write_new(path), path.read_bytes()) == ([], b"new")


@not_on_windows("way to replace an open file")
def test_an_open_temporary_file_sees_each_write(tmp_path):
    with tempfile.NamedTemporaryFile(dir=tmp_path) as handle:
        for data in (b"the first", b"second"):
            assert write_file(handle.name, lambda stream, data=data: stream.write(data)) == []
            handle.seek(0)
            assert handle.file.raw.read() == data
        with pytest.raises(ZeroDivisionError):
            write_file(handle.name, lambda stream: 1 / 0)
        assert list(contents(tmp_path).values()) == [b"second"]


@not_on_windows("way to replace an open file")
def test_another_processes_temporary_file_sees_the_write(tmp_path):
    code = (
        "import sys, pathlib, xcompat._util.files as f; f.write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    with tempfile.NamedTemporaryFile(dir=tmp_path) as handle:
        subprocess.run([sys.executable, "-c", code, handle.name], check=True)
        assert handle.read() == b"new"


@not_on_windows("way to replace an open file")
def test_a_reader_keeps_the_old_content(path):
    with open(path, "rb") as reader:
        write_new(path)
        assert (reader.read(), path.read_bytes()) == (b"old", b"new")


@pytest.mark.parametrize(
    ("name", "kind", "number"),
    [("absent/model.pt", FileNotFoundError, errno.ENOENT), (".", IsADirectoryError, errno.EISDIR)],
)
def test_errors_are_those_of_every_torch_and_can_be_pickled(tmp_path, name, kind, number):
    with pytest.raises(kind) as caught:
        write_new(tmp_path / name)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert all(isinstance(error, base) for base in (kind, RuntimeError, StorageError))
        assert (error.errno, error.args) == (number, (error.cause, error.fix))
        assert str(error).startswith("cannot write ")


def test_leftovers_are_named_by_check_and_swept_even_when_empty(path):
    stem = f".model.pt.{partial_files._machine_id()}-"
    left = {f"{stem}00000000.partial": b"", f"{stem}11111111.partial": zip_file()[:-30]}
    put(path.parent, {**left, "model.pt": zip_file(), "theirs.partial": b"not ours"})
    result = xcompat.check(path.parent, "x86-1.6")
    (reason,) = [reason for file in result.files for reason in file.targets["x86-1.6"].reasons]
    assert reason.code == "truncated"
    assert "temporary file of xcompat's" in reason.message
    write_new(path)
    assert sorted(contents(path.parent)) == ["model.pt", "theirs.partial"]


TERMINATED = """
import faulthandler, os, shutil, signal, sys
from xcompat._util.files import write_file
def terminate():
    os.kill(os.getpid(), signal.SIGTERM)
def terminate_a_child():
    if not os.fork():
        terminate()
        os._exit(0)
    assert os.wait()[1] == signal.SIGTERM
def copy_after_sigterm(source, destination, size):
    terminate()
    destination.write(source.read())
meanwhile = terminate
{setup}
write_file(sys.argv[1], lambda stream: (stream.write(b"new"), meanwhile()))
{afterwards}
"""
KILLED = -signal.SIGTERM


@pytest.mark.parametrize(
    ("setup", "afterwards", "status", "content"),
    [
        ("", "", KILLED, b"old"),
        ("meanwhile = int", "assert signal.getsignal(15) == signal.SIG_DFL", 0, b"new"),
        (
            "seen = []; signal.signal(15, lambda *_: seen.append(1))",
            "terminate(); assert seen == [1, 1]",
            0,
            b"new",
        ),
        ("signal.signal(15, lambda *_: sys.exit(7))", "", 7, b"old"),
        ("signal.signal(15, signal.SIG_IGN)", "terminate()", 0, b"new"),
        ("faulthandler.register(15)", "terminate()", 0, b"new"),
        ("meanwhile = terminate_a_child", "", 0, b"new"),
        (
            "meanwhile = int; held = open(sys.argv[1], 'r+'); shutil.copyfileobj = copy_after_sigterm",
            "",
            KILLED,
            b"new",
        ),
    ],
    ids=[
        "default",
        "restored",
        "handled",
        "handler exits",
        "ignored",
        "handled in C",
        "child",
        "while landing",
    ],
)
@not_on_windows("SIGTERM")
def test_sigterm_leaves_no_partial_file_and_does_what_the_job_chose(path, setup, afterwards, status, content):
    code = TERMINATED.format(setup=setup, afterwards=afterwards)
    done = subprocess.run([sys.executable, "-c", code, path], stderr=subprocess.PIPE)
    assert (done.returncode, contents(path.parent)) == (status, {"model.pt": content}), done.stderr


FORKED = """
import fcntl, gc, os, signal, sys
from xcompat._util.files import write_file
from xcompat.formats.model.gc_pause import collector_paused
wait, release = os.pipe()
def fork_a_worker(stream):
    stream.write(b"new")
    ready, tell = os.pipe()
    if not os.fork():
        is_clean = gc.isenabled() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
        os.close(tell), os.close(release), os.read(wait, 1)
        os._exit(not is_clean)
    os.close(tell), os.read(ready, 1)
with collector_paused():
    write_file(sys.argv[1], fork_a_worker)
    assert not gc.isenabled()
fcntl.flock(open(sys.argv[1]), fcntl.LOCK_EX | fcntl.LOCK_NB)
os.close(release)
assert os.wait()[1] == 0
"""


@not_on_windows("fork")
def test_a_worker_that_is_forked_meanwhile_inherits_no_lock_handler_or_pause(path):
    done = subprocess.run([sys.executable, "-c", FORKED, path], stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr, contents(path.parent)) == (0, b"", {"model.pt": b"new"})


def test_another_thread_can_write(path):
    thread = threading.Thread(target=write_new, args=[path])
    thread.start()
    thread.join()
    assert path.read_bytes() == b"new"
