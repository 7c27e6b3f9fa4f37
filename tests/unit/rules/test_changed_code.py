import gzip
import json

import pytest

import xcompat
from support.checkpoints import save_zip
from support.installations import make_environment
from support.library_objects import instance, module
from xcompat.cli import main
from xcompat.libraries.digests import digests

LAYER = """
from torch import nn
from torch.nn.functional import relu as activate
from helpers import reshape
from lib.maths import TABLE, Clip, Squash, norm

class Base(nn.Module):
    def forward(self, x):
        return x * 2

class Layer(Base):
    GAIN = 3
    def __init__(self):
        self.made = 4
        self.prepare()
    def prepare(self):
        return 11
    def __repr__(self):
        return "a layer"
    class Options:
        SIZE = 12
    @property
    def shift(self):
        return 5
    def forward(self, x: int):
        "Runs the layer."
        if x is None:
            raise ValueError("no input")
        hidden = super(Layer, self).forward(x) * self.GAIN + self.shift
        return reshape(TABLE["a"](activate(Clip.apply(norm(Squash()(hidden))))))
    def plot(self):
        return 6
"""
MATHS = """
import torch
EPSILON = 7
TABLE = {}
TABLE["a"] = abs
def norm(x):
    return scale(x) + EPSILON
def scale(x):
    return x[0, 1:] / 8
def unused():
    return 9
class Squash(torch.nn.Tanh):
    pass
class Clip(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return x - 10
"""
CONDITION = ("lib 2.0 computes what the writer's version did",)
# Each case is an edit of the source, and the definition that is then named.
EDITS = {
    "forward": ("+ self.shift", "- self.shift", "Layer.forward"),
    "a base's forward": ("x * 2", "x * 20", "Base.forward"),
    "a value of the class": ("GAIN = 3", "GAIN = 30", "Layer.GAIN"),
    "a property": ("return 5", "return 50", "Layer.shift"),
    "a function two calls away": ("/ 8", "/ 80", "maths.scale"),
    "a value of the module": ("EPSILON = 7", "EPSILON = 7.0", "maths.EPSILON"),
    "an entry of a table": ("= abs", "= round", "maths.TABLE"),
    "a class that is used": ("x - 10", "x - 100", "Clip.forward"),
    "what an import stands for": ("relu as", "gelu as", "activate"),
    "a method that forward does not reach": ("return 6", "return 60", "Layer.plot"),
    "a value of an inner class": ("SIZE = 12", "SIZE = 120", "Layer.Options.SIZE"),
    "the layer of torch that it derives from": ("nn.Tanh", "nn.Sigmoid", "maths.Squash"),
    "a new way to call it": ("def plot", "def __call__", "Layer"),
    "__init__, which does not run": ("made = 4", "made = 40", ""),
    "what only __init__ calls": ("return 11", "return 110", ""),
    "how it is printed": ("a layer", "the layer", ""),
    "a function that nothing calls": ("return 9", "return 90", ""),
    "a docstring": ("Runs the layer.", "Applies it.", ""),
    "an annotation": ("x: int", "x: float", ""),
    "the text of an error": ("no input", "give an input", ""),
    "the name of a local variable": ("hidden", "state", ""),
    "logging": ('"Runs the layer."', 'logger.info("running")', ""),
}


def environment(folder, version, edit=("", "")):
    sources = {
        "lib/__init__.py": LAYER.replace(*edit),
        "lib/maths.py": MATHS.replace(*edit),
        "helpers/__init__.py": "def reshape(x): pass",
    }
    make_environment(folder, sources, {"lib": version, "helpers": "1.0"})
    return f"env:{folder}"


def captured(name, out):
    assert main(["env", "capture", name, "--out", str(out)]) == 0
    return f"env:{out}"


@pytest.fixture(scope="module")
def writer(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("writer"), "1.0")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "layer.pt").write_bytes(save_zip(module("lib.Layer")))
    return tmp_path / "layer.pt"


def judged(file, target, writer):
    return xcompat.check(file, target, writer=writer).files[0].targets[target]


@pytest.mark.parametrize("case", EDITS)
def test_a_change_counts_if_using_the_object_may_run_it(tmp_path, file, writer, case):
    *edit, named = EDITS[case]
    assert edit[0] in LAYER + MATHS
    verdict = judged(file, environment(tmp_path / "target", "2.0", edit), writer)
    if named:
        assert len(verdict.obstacles) == 1, verdict.obstacles
        (reason,) = verdict.obstacles
        assert (verdict.verdict, reason.code) == ("unknown", "changed-code")
        assert f".{named} is not as in the writer's lib 1.0" in reason.message
    else:
        assert (verdict.verdict, verdict.conditions) == ("ok", CONDITION)
    assert not (tmp_path / "target/imported").exists()


def test_a_change_is_found_under_the_same_version_number(tmp_path, file, writer):
    assert judged(file, environment(tmp_path / "target", "1.0", ("/ 8", "/ 80")), writer).verdict == "unknown"


def test_naming_a_writer_of_the_same_version_does_not_remove_the_condition(tmp_path, file, writer):
    """A change can hide where the source does not lead, as in a table that is filled during import."""
    target = environment(tmp_path / "target", "1.0", ("def unused", "TABLE.update(a=round)\ndef unused"))
    assert judged(file, target, writer).conditions == ("lib 1.0 computes what the writer's version did",)


def test_snapshots_are_compared_as_their_environments_are(tmp_path, file, writer):
    snapshot = captured(writer, tmp_path / "writer.snapshot")
    changed = captured(
        environment(tmp_path / "changed", "2.0", ("/ 8", "/ 80")), tmp_path / "changed.snapshot"
    )
    assert judged(file, changed, snapshot).verdict == "unknown"
    assert judged(file, environment(tmp_path / "same", "2.0"), snapshot).verdict == "ok"


def test_without_the_writers_code_a_note_says_that_nothing_was_compared(tmp_path, file, writer):
    path = tmp_path / "older.snapshot"
    captured(writer, path)
    document = json.loads(gzip.decompress(path.read_bytes()))
    for summary in document["modules"].values():
        del summary["digests"]
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    make_environment(tmp_path / "empty", {})
    target = environment(tmp_path / "target", "2.0", ("/ 8", "/ 80"))
    for named in (f"env:{path}", f"env:{tmp_path / 'empty'}"):
        verdict = judged(file, target, named)
        assert verdict.conditions == CONDITION
        assert "the code of lib was not compared with that of --from" in verdict.reasons[0].message


def test_an_empty_writer_is_refused(file, writer):
    assert main(["check", str(file), "--targets", writer, "--from", ""]) == 2


def test_a_class_that_moved_is_compared_with_the_one_that_was_saved(tmp_path):
    for name, factor in (("old", 2), ("new", 3)):
        source = f"class Layer:\n def __call__(self, x): return x * {factor}"
        make_environment(tmp_path / name, {"lib/__init__.py": "", f"lib/{name}.py": source})
    (tmp_path / "in.pt").write_bytes(save_zip(instance("lib.old.Layer")))
    done = xcompat.convert(
        tmp_path / "in.pt", tmp_path / "out.pt", f"env:{tmp_path / 'new'}", writer=f"env:{tmp_path / 'old'}"
    )
    assert [reason.code for verdict in done.verdicts.values() for reason in verdict.obstacles] == [
        "changed-code"
    ]


def test_convert_gives_the_verdict_that_check_gives(tmp_path, file, writer):
    target = environment(tmp_path / "target", "2.0", ("/ 8", "/ 80"))
    assert main(["convert", str(file), str(tmp_path / "out.pt"), "--targets", target, "--from", writer]) == 3


def test_a_digest_is_the_same_on_every_python():
    """The tests run on Python 3.7 too, whose syntax trees have other nodes. Snapshots store these digests."""
    source = b"def f(x, *, y=b'a'):\n z: int = x[..., 1:, None][0]\n return f'{z:>3}a', g(-1.5, True, {**y})"
    assert digests(source) == {"f": ["e89ef7f70d", "g"]}
