"""Pickles objects under two versions of each library in a set, and uses each under the other version.

    python benchmarks/library_objects/measure.py FOLDER SET [LIBRARY...]

Run it with Python 3.11, torch and torchvision, and with uv on PATH. It installs the libraries in FOLDER and
runs their code. score.py then compares xcompat's verdicts with what happened. No object is chosen by hand:
each version takes the first classes, in the order of a hash, that both versions name and that samples.py can
make and use.
"""

import contextlib
import hashlib
import importlib
import json
import multiprocessing
import os
import re
import resource
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import tomllib

CORPUS = tomllib.loads(Path(__file__).with_name("corpus.toml").read_text())
SITE = "lib/python3.11/site-packages"
MOST_OBJECTS, MOST_SECONDS = 16, 20
LEFT_OUT = ["torch", "torchvision", "torchaudio", "triton", "numpy", "pillow", "opencv-python", "tensorflow"]


class TooSlow(BaseException):
    pass


def install(folder, requirements, day, shared=None):
    if (folder / "installed").exists():
        return
    subprocess.run(["uv", "venv", "-q", "--clear", f"--python={sys.executable}", folder], check=True)
    places = [shared / SITE] if shared else []
    have = [path.name.partition("-")[0] for place in places for path in place.glob("*.dist-info")]
    (folder / "excludes").write_text("\n".join([*LEFT_OUT, *have]))
    (folder / SITE / "shared.pth").write_text("\n".join(map(str, [*places, sysconfig.get_path("purelib")])))
    options = [f"--python={folder}", f"--exclude-newer={day}", f"--excludes={folder / 'excludes'}"]
    subprocess.run(["uv", "pip", "install", "-q", "--only-binary=:all:", *options, *requirements], check=True)
    (folder / "installed").touch()


def classes(site, package):
    """Map the name of each class in a package's source to its module."""
    found = {}
    for path in sorted((site / package).rglob("*.py"), reverse=True):
        module = ".".join(path.relative_to(site).with_suffix("").parts).removesuffix(".__init__")
        if not re.search("test|example|dataset|cli|__main__", module.partition(".")[2]):
            found.update(
                dict.fromkeys(re.findall(r"(?m)^class ([A-Z]\w+)", path.read_text("latin1")), module)
            )
    return found


def attempt(action, *arguments, seconds=2):
    """Return the result of an action and "", or None and its error."""
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return action(*arguments), ""
    except (Exception, SystemExit, TooSlow) as error:
        return None, f"{type(error).__name__}: {error}"[:300]
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def imported(module, name):
    """Return a class, or None. A failed import leaves nothing behind that would let a later one pass."""
    before = set(sys.modules)
    found = attempt(lambda: getattr(importlib.import_module(module), name), seconds=60)[0]
    for added in sys.modules.keys() - before if found is None else ():
        if added.partition(".")[0] == module.partition(".")[0]:
            del sys.modules[added]
    return found


def reloaded(path, *how):
    return samples.use(torch.load(path, weights_only=False), *how)


def are_close(one, other):
    return one.shape == other.shape and numpy.allclose(one, other, rtol=1e-3, atol=1e-4)


def write(folder, own, names):
    """Save the objects that work in the version that made them, with how to use them and the result."""
    spent, count = 0, 0
    for name in names:
        began = time.process_time()
        cls, path = imported(own[name], name), folder / f"{name}.pt"
        start = began if cls is None else time.process_time()
        made = attempt(samples.make, cls)[0]
        ways = [] if made is None or attempt(torch.save, made, path)[1] else samples.ways(made)
        way = next((way for way in ways if not attempt(samples.use, made, way, seconds=0.5)[1]), None)
        results = [attempt(reloaded, path, way, number)[0] for number in (1, 2) if way]
        if results and all(result is not None for result in results):
            numpy.save(path.with_suffix(".npy"), results[0])
            facts = {
                "way": way,
                "is_random": not are_close(*results),
                "trains": not attempt(reloaded, path, way, 1, True)[1],
            }
            path.with_suffix(".json").write_text(json.dumps(facts))
            count += 1
        else:
            path.unlink(missing_ok=True)
        spent += time.process_time() - start
        if count == MOST_OBJECTS or spent > MOST_SECONDS:
            return


def read(folder, own):
    """Record what each of the other version's objects does here, unless the file cannot be the cause."""
    outcomes = {}
    for record in sorted(folder.glob("*.json")):
        cls, facts = imported(own[record.stem], record.stem), json.loads(record.read_text())
        if cls is None:
            continue  # This version of the class does not import here.
        outcome = outcome_of(record.with_suffix(".pt"), **facts)
        fresh = attempt(samples.make, cls)[0] if outcome[0] == "raises" else None
        if fresh is None or not attempt(samples.use, fresh, facts["way"])[1]:
            outcomes[record.stem] = outcome
    (folder / "outcomes").write_text(json.dumps(outcomes, indent=1))


def outcome_of(path, way, is_random, trains):
    error = attempt(lambda: torch.load(path, weights_only=False), seconds=60)[1]
    if error:
        return "does not load", error
    result, error = attempt(reloaded, path, way, seconds=20)
    if trains and not error:
        error = attempt(reloaded, path, way, 1, True, seconds=20)[1]
    if error:
        return "raises", error
    return "works" if is_random or are_close(result, numpy.load(path.with_suffix(".npy"))) else "differs", ""


def within(environment, *steps):
    """Run the steps in a child that has this environment's libraries, with no network and its own home."""

    def refuse(*_, **__):
        raise OSError("there is no network here, and no other process")

    def interrupt(*_):
        raise TooSlow

    def child():
        socket.socket.connect = socket.getaddrinfo = os.fork = refuse
        signal.signal(signal.SIGVTALRM, interrupt)
        resource.setrlimit(resource.RLIMIT_DATA, (5 << 30, 5 << 30))
        sys.path.insert(0, str(environment / SITE))
        os.chdir(environment)
        os.environ["HOME"] = str(environment)
        with open("log", "a") as log, contextlib.redirect_stdout(log), contextlib.redirect_stderr(log):
            for action, *arguments in steps:
                action(*arguments)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(600)
    process.kill()


def measure(folder, distribution, package, day, shared):
    old, new = folder / "old", folder / "new"
    install(old, [distribution], day, shared)
    install(new, [distribution], CORPUS["newer"], shared)
    of_old, of_new = classes(old / SITE, package), classes(new / SITE, package)
    names = sorted(of_old.keys() & of_new, key=lambda name: hashlib.sha256(name.encode()).digest())
    for environment in (old, new):
        shutil.rmtree(environment / "objects", ignore_errors=True)
        (environment / "objects").mkdir()
    within(old, (write, old / "objects", of_old, names))
    within(new, (write, new / "objects", of_new, names), (read, old / "objects", of_new))
    within(old, (read, new / "objects", of_old))
    print(distribution, *(len(list(side.glob("objects/*.json"))) for side in (old, new)), flush=True)


if __name__ == "__main__":
    top, chosen, *only = Path(sys.argv[1]).absolute(), *sys.argv[2:]
    install(top / "shared", CORPUS["shared"], CORPUS["newer"])
    sys.path.insert(1, str(top / "shared" / SITE))
    sys.dont_write_bytecode = False
    # These are imported once, before the children fork.
    import numpy
    import samples
    import torch

    for module in ("torchvision", "sklearn.ensemble", "scipy.signal", "matplotlib.pyplot"):
        importlib.import_module(module)
    for library, (package, day) in CORPUS["sets"][chosen].items():
        if library in only or not only:
            try:
                measure(top / chosen / library, library, package, day, top / "shared")
            except subprocess.CalledProcessError:
                print(library, "does not install", flush=True)
