import collections

import pytest

import xcompat
from support.checkpoints import Made, Name, Opcodes, load, pickled, save_zip
from support.installations import make_environment
from xcompat.cli import main

SOURCES = {
    "lib/__init__.py": "from .stars import *\nfrom .things import Plain as Exported\nAlias = Exported",
    "lib/stars.py": "class Starred: pass",
    "lib/lazy/__init__.py": """
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from ..things import Plain as Declared
        def __getattr__(name): pass
    """,
    "lib/shimmed/__init__.py": "import sys\nsys.modules['lib.shimmed.old'] = sys",
    "lib/fast.cpython-311-x86_64-linux-gnu.so": "",
    "lib/broken.py": "def (",
    "lib/one.py": "class Twice: pass",
    "lib/two.py": "class Twice: pass",
    "lib/things.py": """
        import enum, typing
        from dataclasses import dataclass, field
        from torch import nn
        class Plain:
            def __init__(self, size, rate=1):
                self.size, self.rate, self.unread = size, rate, 0
                self.__hidden = self.guarded = 0
            def area(self):
                return self.size * self.rate * self.__hidden * getattr(self, "guarded", 1)
        class Child(Plain):
            pass
        class Patient(Plain):
            def __setstate__(self, state):
                state.setdefault("rate", 1)
        class Restoring(nn.Module):
            def __setstate__(self, state):
                self.__dict__.update(state)
        @dataclass
        class Options:
            size: int
            rate: int = 1
            names: list = field(default_factory=list)
        class Pair(typing.NamedTuple):
            first: int
            second: int
        class Colour(enum.Enum):
            RED = "red"
        def rebuild(one, two=0): pass
    """,
}
WHOLE = {"size": 1, "rate": 1, "_Plain__hidden": 0}
OLDER = {"size": 1, "_Plain__hidden": 0}
TABLES = ("_parameters", "_buffers", "_modules", "_backward_hooks", "_forward_hooks", "_forward_pre_hooks")
OLD_MODULE = {"training": True, **{name: collections.OrderedDict() for name in TABLES}}


def instance(path, state=None, *args):
    """An object as pickle saves it by default: made by `__new__`, and then given its state."""
    built = pickled(state)[2:-1] + b"b" if state else b""
    return Opcodes(pickled(Name(path))[2:-1] + pickled(args)[2:-1] + b"\x81" + built)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    make_environment(folder / "venv", SOURCES, {"lib": "2.0"})
    assert main(["env", "capture", str(folder / "venv"), "--out", str(folder / "snapshot")]) == 0
    yield folder
    assert not (folder / "venv/imported").exists()


def judged(value, folder, source="venv", **options):
    (folder / "file.pt").write_bytes(save_zip(value))
    target = f"env:{folder / source}"
    return xcompat.check(folder / "file.pt", target, **options).files[0].targets[target]


CASES = {
    "a whole object": (instance("lib.things.Plain", WHOLE), "ok"),
    "a re-export": (instance("lib.Exported", WHOLE), "ok"),
    "an alias": (instance("lib.Alias", WHOLE), "ok"),
    "a star import": (instance("lib.Starred"), "ok"),
    "a lazy name": (instance("lib.lazy.Declared", WHOLE), "ok"),
    "an undeclared lazy name": (instance("lib.lazy.Other"), "unknown unknown-global"),
    "a shim": (instance("lib.shimmed.old.Thing"), "unknown unknown-global"),
    "source that does not parse": (instance("lib.broken.Thing"), "unknown unknown-global"),
    "no package": (instance("other.Thing"), "fails missing-global"),
    "no module": (instance("lib.gone.Thing"), "fails missing-global"),
    "no class": (instance("lib.things.Gone"), "fails missing-global"),
    "a missing attribute": (instance("lib.things.Plain", OLDER), "unknown missing-attribute"),
    "one that a base reads": (instance("lib.things.Child", OLDER), "unknown missing-attribute"),
    "one that __setstate__ adds": (instance("lib.things.Patient", OLDER), "ok"),
    "torch's defaults skipped": (instance("lib.things.Restoring", OLD_MODULE), "unknown missing-attribute"),
    "a dataclass": (instance("lib.things.Options", {"size": 1, "names": []}), "ok"),
    "a new field": (instance("lib.things.Options", {"size": 1}), "unknown missing-attribute"),
    "a named tuple": (instance("lib.things.Pair", None, 1, 2), "ok"),
    "a shorter named tuple": (instance("lib.things.Pair", None, 1), "fails changed-arguments"),
    "a constructor": (Made("lib.things.Plain", 1), "ok"),
    "too few arguments": (Made("lib.things.Plain"), "fails changed-arguments"),
    "a reducer": (Made("lib.things.rebuild", 1, 2), "ok"),
    "too many arguments": (Made("lib.things.rebuild", 1, 2, 3), "fails changed-arguments"),
    "a member": (Made("lib.things.Colour", "red"), "ok"),
    "no member": (Made("lib.things.Colour", "blue"), "fails changed-arguments"),
    "a compiled class": (instance("lib.fast.Tree"), "unknown compiled-class"),
    "of another version": (instance("lib.fast.Tree", {"_lib_version": "1.0"}), "unknown compiled-class"),
    "of the same version": (instance("lib.fast.Tree", {"_lib_version": "2.0"}), "ok"),
}


@pytest.mark.parametrize("source", ["venv", "snapshot"])
@pytest.mark.parametrize("case", CASES)
def test_an_object_is_judged_by_the_source(folder, case, source):
    value, expected = CASES[case]
    verdict = judged(value, folder, source)
    assert " ".join([str(verdict.verdict), *{str(reason.code) for reason in verdict.obstacles}]) == expected


def test_a_missing_attribute_comes_with_its_line_and_the_version_that_works(folder):
    (reason,) = judged(instance("lib.things.Plain", {**OLDER, "_lib_version": "1.0"}), folder).reasons
    assert "lacks the attribute rate; in lib 2.0, lib.things.Plain.area reads it on line 10" in reason.message
    assert "install lib==1.0" in reason.fix


def test_an_ok_says_what_it_did_not_see(folder):
    assert "the types of attributes" in " ".join(judged(instance("lib.Starred"), folder).assumptions)


def test_provides_speaks_only_for_a_package_that_the_environment_lacks(folder):
    assert judged(instance("other.Thing"), folder, provides="other").verdict == "ok"
    assert judged(instance("lib.things.Gone"), folder, provides="lib").verdict == "fails"


def test_convert_renames_a_class_that_has_one_new_home(folder):
    target, output = f"env:{folder / 'venv'}", folder / "out.pt"
    xcompat.convert(save_zip(Made("lib.old.Plain", 1)), output, target)
    assert load(output.read_bytes()).path == "lib.things.Plain"
    with pytest.raises(xcompat.Refused):
        xcompat.convert(save_zip(Made("lib.old.Twice")), output, target)


def test_an_ok_on_the_word_of_provides_reads_as_a_condition(tmp_path):
    (tmp_path / "file.pt").write_bytes(save_zip(instance("lib.Thing", {"_lib_version": "1.0"})))
    result = xcompat.check(tmp_path / "file.pt", "x86-2.4", provides="lib")
    assert result.ok
    assert "ok on x86-2.4 (measured), if it has lib 1.0 or a compatible version" in str(result)
