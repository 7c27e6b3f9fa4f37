import pytest

import xcompat
from support.checkpoints import Made, Name, Opcodes, load, pickled, save_zip
from support.installations import make_environment
from support.library_objects import OLD_MODULE, instance, module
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
    "lib/moved.py": "def __getattr__(name):\n    raise ImportError(name)",
    "lib/needy/__init__.py": "import json, torch.nn\nfrom torch import nn, Tensor\nfrom .training import fit",
    "lib/needy/training.py": "from absent.inner import log\nfrom . import inner\ndef fit(): pass",
    "lib/dated.py": "from torch._six import inf\nclass Thing: pass",
    "lib/needy/inner.py": "class Thing: pass",
    "lib/optional.py": "try:\n    import absent\nexcept ImportError:\n    pass\nclass Thing: pass",
    "lib/blocks.py": """
        from torch import nn
        class Delegating(nn.Module):
            def __init__(self):
                self.norm = None
            def forward(self, x):
                return self.processor(self, x)
        class Pairs(nn.Module):
            def forward(self, x):
                for index, (first, second) in enumerate(self.layers):
                    x = second(first(x))
                return self.head[1](self.norm(x))
        class Flagged:
            def __init__(self):
                self.flags = dict(mode=1, optional=2, unread=3)
            def apply(self, flags):
                return flags["mode"], "optional" in flags and flags["optional"]
        class Augmentation(nn.Module):
            def __init__(self):
                self.generator = None
            def forward(self, x):
                return self.apply(x, self.generator(x) if self.generator else {})
        class Noise(Augmentation):
            def __init__(self):
                super().__init__()
                self.generator = Flagged()
        class Norm(nn.LayerNorm):
            pass
        class Callable:
            def __init__(self, big):
                if big:
                    self.step = 2
            def __call__(self, x):
                return self.step(x)
        class Sampler:
            size: int = 1
            fewest: int = 0
            def draw(self):
                return self.size, self.fewest
        class Checked:
            def predict(self):
                require(self, ["mean", "width"])
        class Fitted:
            def fit(self):
                self.shape, self.width = self.solve()
            def solve(self):
                self.weights = 0
            def predict(self):
                return self.shape
        class Chain:
            def __call__(self, x):
                for step in self.steps:
                    x = step(x)
        class Proxy:
            def __getattr__(self, name): pass
    """,
    "lib/layers.py": """
        from torch import nn
        def scaled_product(module, x):
            return x * module.scale
        def logged(method):
            def wrapper(self, x):
                return self.log and method(self, x)
            return wrapper
        class Attention(nn.Module):
            def __init__(self, rate=0.1):
                self.scale = self.log = self.width = self.offset = self.table = self.unread = 1
                self.drop, self.rate, self.sizes = nn.Dropout(), rate, (1, 2)
                self.flags, self.either = {}, nn.ReLU()
            @logged
            def forward(self, x):
                product = scaled_product
                if isinstance(self.either, str) or self.flags is None:
                    return x
                return self.either(self.drop(product(self, x, self.rate, self.sizes[0])))
            def positions(self):
                return self.table
        class Stack(nn.Module):
            def forward(self, x):
                for layer in self.layers:
                    x = layer(x) + layer.offset
                return x + self.last.width + self.last.positions()
        class Packed:
            def __setstate__(self, state):
                state = state.copy()
                self.name = state["name"]
                if "size" not in state:
                    state["size"] = 0
                self.size = state["size"]
                parts = state.pop("parts", None)
                if parts is not None:
                    for name, (kind, data) in parts.items():
                        assert isinstance(data, bytes)
        class Upgrading:
            def __setstate__(self, state):
                if len(state) == 1:
                    state = (*state, 0)
                self.first, self.second = state
        class Rebuilt:
            def __init__(self, size):
                self.size, self.cache = size, {}
            def __setstate__(self, state):
                self.__init__(state["size"])
            def get(self):
                return self.cache
        class Counting:
            def __init__(self):
                self.add_state("total")
            def add_state(self, name):
                setattr(self, name, 0)
            def get(self):
                return self.total
        class Paired:
            def __setstate__(self, state):
                self.first, self.second = state
    """,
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


def attention(without="", **changes):
    numbers = dict.fromkeys(("scale", "log", "width", "offset", "table", "rate"), 1)
    values = {**numbers, "drop": Name("lib.things.rebuild"), "sizes": [1, 2], "flags": {}, "either": "relu"}
    return module(
        "lib.layers.Attention", **{key: item for key, item in {**values, **changes}.items() if key != without}
    )


def stack(inner="", last=""):
    return module("lib.layers.Stack", layers=[attention(inner)], last=attention(last))


def layer(name, *inner):
    """A module of torch, which holds the layers `inner`."""
    return module(f"torch.nn.modules.{name}", _modules={str(at): item for at, item in enumerate(inner)})


def pairs(length=2, **changes):
    one = layer("linear.Identity")
    layers = layer("container.ModuleList", layer("container.ModuleList", *[one] * length))
    inner = {"layers": layers, "head": layer("container.Sequential", one, one), "norm": one}
    return module("lib.blocks.Pairs", _modules={**inner, **changes})


def bound(path, method):
    return Made("builtins.getattr", instance(path), method)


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
    "a name that a module says has moved": (instance("lib.moved.Thing"), "fails missing-global"),
    "whole layers": (stack(), "ok"),
    "what only an outer layer would use": (attention("width"), "ok"),
    "what a function reads": (attention("scale"), "unknown missing-attribute"),
    "what a decorator reads": (attention("log"), "unknown missing-attribute"),
    "what an outer layer reads": (stack(last="width"), "unknown missing-attribute"),
    "what it reads in a loop": (stack(inner="offset"), "unknown missing-attribute"),
    "what a method that it calls reads": (stack(last="table"), "unknown missing-attribute"),
    "a number that is called": (attention(drop=0.1), "unknown state-form"),
    "a number that is indexed": (attention(sizes=1), "unknown state-form"),
    "a layer for a number": (attention(rate=module("lib.Starred")), "unknown state-form"),
    "a list for a dict": (attention(flags=[]), "unknown state-form"),
    "an unused layer without weights": (attention(_modules={"norm": module("lib.Starred")}), "ok"),
    "what __setstate__ makes through __init__": (instance("lib.layers.Rebuilt", {"size": 1}), "ok"),
    "one that is set by name": (instance("lib.layers.Counting", {"sum": 1}), "unknown missing-attribute"),
    "None where that is tested": (attention(flags=None), "ok"),
    "what an object that it calls may read": (module("lib.blocks.Delegating"), "unknown missing-attribute"),
    "all that it may read": (module("lib.blocks.Delegating", norm=None), "ok"),
    "a dict with the keys that are read": (instance("lib.blocks.Flagged", {"flags": {"mode": 1}}), "ok"),
    "a dict without one": (instance("lib.blocks.Flagged", {"flags": {"other": 1}}), "unknown state-form"),
    "None where a base leaves it": (module("lib.blocks.Augmentation", generator=None), "ok"),
    "None where an object is made": (module("lib.blocks.Noise", generator=None), "unknown state-form"),
    "an unused option that is off": (attention(causal=False, mode="", size=8, _private=True), "ok"),
    "one that is on": (attention(causal=True), "unknown state-form"),
    "an unused parameter": (attention(_parameters={"gain": 1}), "unknown state-form"),
    "a class that has become a module": (
        instance("lib.blocks.Augmentation", {"generator": None}),
        "unknown missing-attribute",
    ),
    "one that has become a layer of torch": (module("lib.blocks.Norm", eps=0.1), "unknown missing-attribute"),
    "one that was that layer already": (
        module(
            "lib.blocks.Norm",
            eps=0.1,
            normalized_shape=(1,),
            elementwise_affine=False,
            _parameters={"weight": None, "bias": None},
        ),
        "ok",
    ),
    "one that is no longer a module": (
        module("lib.blocks.Callable", _modules={"step": module("lib.Starred")}),
        "unknown missing-attribute",
    ),
    "a default on the class": (instance("lib.blocks.Sampler", {"size": 1}), "ok"),
    "a field of a model": (
        instance("lib.blocks.Sampler", {"__dict__": {"size": 1}}),
        "unknown missing-attribute",
    ),
    "all its fields": (instance("lib.blocks.Sampler", {"__dict__": {"size": 1, "fewest": 1}}), "ok"),
    "one that is required by name": (
        instance("lib.blocks.Checked", {"mean": 1}),
        "unknown missing-attribute",
    ),
    "an object that was never fitted": (instance("lib.blocks.Checked", {"rate": 1}), "ok"),
    "one that a fit now sets": (
        instance("lib.blocks.Fitted", {"width": 1, "weights": 1}),
        "unknown missing-attribute",
    ),
    "steps that are called": (instance("lib.blocks.Chain", {"steps": [instance("lib.Starred")]}), "ok"),
    "lists in their place": (
        instance("lib.blocks.Chain", {"steps": [[instance("lib.Starred")]]}),
        "unknown state-form",
    ),
    "an extension under its last name": (
        [instance("lib.Starred"), instance("fast.Tree")],
        "unknown unknown-global",
    ),
    "a module under its last name": (
        [instance("lib.Starred"), instance("things.Plain")],
        "fails missing-global",
    ),
    "a bound method": (bound("lib.blocks.Flagged", "apply"), "ok"),
    "one that is gone": (bound("lib.Starred", "apply"), "fails missing-global"),
    "one that __getattr__ may give": (bound("lib.blocks.Proxy", "apply"), "unknown missing-global"),
    "a package that imports an absent one": (instance("lib.needy.inner.Thing"), "unknown unknown-global"),
    "one that imports what torch lacks": (instance("lib.dated.Thing"), "unknown unknown-global"),
    "one that can do without it": (instance("lib.optional.Thing"), "ok"),
    "a state that fits": (instance("lib.layers.Packed", {"name": 1, "parts": {"a": (1, b"abc")}}), "ok"),
    "a state without a key": (instance("lib.layers.Packed", {"size": 1}), "unknown state-form"),
    "an older value": (
        instance("lib.layers.Packed", {"name": 1, "parts": {"a": b"abc"}}),
        "unknown state-form",
    ),
    "another type": (
        instance("lib.layers.Packed", {"name": 1, "parts": {"a": (1, 2)}}),
        "unknown state-form",
    ),
    "a shorter state": (instance("lib.layers.Paired", (1,)), "unknown state-form"),
    "one that is upgraded": (instance("lib.layers.Upgrading", (1,)), "ok"),
    "a state for no __setstate__": (instance("lib.Starred", (1, 2, 3)), "unknown state-form"),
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


def test_a_layer_with_weights_that_the_class_never_runs_is_named(folder):
    value = attention(_modules={"norm": module("lib.Starred", _parameters={"weight": 1})})
    assert any(
        "has a layer norm with weights" in reason.message for reason in judged(value, folder).obstacles
    )


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        (pairs(), ""),
        (pairs(length=3), "needs its layers[...] to have 2 items"),
        (pairs(head=layer("container.Sequential", layer("linear.Identity"))), "its head to have the key 1"),
        (pairs(head=layer("linear.Identity")), "has a single layer as its head"),
        (pairs(norm=layer("container.ModuleList")), "has a list of layers as its norm"),
    ],
    ids=["fitting", "longer rows", "a shorter head", "a head that is one layer", "a list that is called"],
)
def test_the_layers_of_torch_must_be_arranged_as_the_class_uses_them(folder, value, problem):
    messages = [reason.message for reason in judged(value, folder).obstacles if "Pairs" in reason.message]
    assert [problem in message for message in messages] == ([True] if problem else [])


def test_an_ok_says_what_it_did_not_see(folder):
    assert "judged by its source, and not run" in " ".join(
        judged(instance("lib.Starred"), folder).assumptions
    )


def test_provides_speaks_only_for_a_package_that_the_environment_lacks(folder):
    assert judged(instance("other.Thing"), folder, provides="other").verdict == "ok"
    assert judged(instance("lib.needy.inner.Thing"), folder, provides="absent").verdict == "ok"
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


@pytest.mark.parametrize(
    ("target", "expected"), [("x86-1.6", "ok"), ("x86-1.8", "fails"), ("x86-2.4", "fails")]
)
def test_the_bytecode_of_cloudpickle_is_tied_to_its_python(tmp_path, target, expected):
    fields = (1, 0, 1, 2, 67, b"|\x00S\x00", (None,), (), ("x",), "f.py", "f", 1, b"\0\1", (), ())
    code_type = pickled(Made("cloudpickle.cloudpickle._builtin_type", "CodeType"))[2:-1]
    (tmp_path / "file.pt").write_bytes(save_zip(Opcodes(code_type + pickled(fields)[2:-1] + b"R")))
    verdict = xcompat.check(tmp_path / "file.pt", target, provides="cloudpickle").files[0].targets[target]
    assert verdict.verdict == expected
    assert all("bytecode of Python 3.7" in reason.message for reason in verdict.obstacles)
