"""xcompat reads and rewrites what Python's own pickle wrote, and the result must load the same."""

import collections
import copyreg
import datetime
import pickle
import pickletools
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xcompat.errors import LimitError
from xcompat.formats import limits
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.edits import apply_replacements
from xcompat.formats.model.nodes import Call, List, Py2Str
from xcompat.formats.model.traversal import walk
from xcompat.formats.model.values import call, from_plain
from xcompat.formats.pickle import opcodes
from xcompat.formats.pickle.cursor import CutShort
from xcompat.formats.pickle.reader import unpickle
from xcompat.formats.pickle.stack import Malformed
from xcompat.formats.pickle.writer import dump
from xcompat.formats.registry import PICKLE

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
WRITTEN = range(2, pickle.HIGHEST_PROTOCOL + 1)

hashable = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(-(1 << 2100), 1 << 2100),
    st.floats(allow_nan=False),
    st.text(),
    st.binary(),
    st.dates(),
)
anything = st.recursive(
    hashable | st.binary().map(bytearray) | st.sets(hashable) | st.frozensets(hashable),
    lambda inner: st.one_of(
        st.lists(inner),
        st.lists(inner).map(tuple),
        st.lists(inner).map(collections.deque),
        st.dictionaries(hashable, inner),
        st.dictionaries(hashable, inner).map(collections.OrderedDict),
    ),
    max_leaves=12,
)


def read(data):
    checkpoint = Checkpoint(PICKLE)
    checkpoint.root, end = unpickle(Memory(data), 0, checkpoint)
    assert end == len(data)
    return checkpoint


def written(checkpoint, protocol=2):
    return dump(checkpoint.root, protocol, None, checkpoint.strays).read()


def again(value, source, target):
    return pickle.loads(written(read(pickle.dumps(value, source)), target))


class Thing:
    class Inner:
        pass


class WithKeywords:
    def __new__(cls, a, *, b):
        made = super().__new__(cls)
        made.given = (a, b)
        return made

    def __getnewargs_ex__(self):
        return self.given[:1], {"b": self.given[1]}


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    module = type(sys)("xcompat_pickled_classes")
    module.Thing, module.WithKeywords, module.Parent = Thing, WithKeywords, Parent
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for cls in (Thing, Thing.Inner, WithKeywords, Parent):
        monkeypatch.setattr(cls, "__module__", module.__name__)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(anything, st.sampled_from(PROTOCOLS), st.sampled_from(WRITTEN))
def test_values_survive_from_any_protocol_to_any(value, source, target):
    data = written(read(pickle.dumps(value, source)), target)
    assert pickle.loads(data) == value
    assert max(opcode.proto for opcode, _, _ in pickletools.genops(data)) <= target


def test_the_opcode_table_agrees_with_pickletools():
    for opcode in pickletools.opcodes:
        assert opcodes.NAMES[ord(opcode.code)] == opcode.name
        assert opcodes.PROTOCOLS[opcode.name] == opcode.proto


@pytest.mark.parametrize("source", PROTOCOLS)
@pytest.mark.parametrize("target", WRITTEN)
def test_identity_and_cycles_survive(source, target):
    shared, thing, looped = [], Thing(), ([], 1, 2, 3)
    thing.me, thing.held = thing, {thing}
    looped[0].append(looped)
    buffer = bytearray(b"x")
    a, b, thing, looped, c, d = again([shared, shared, thing, looped, buffer, buffer], source, target)
    assert (a is b, c is d, thing.me is thing, looped[0][0] is looped) == (True,) * 4
    assert thing.held == {thing}


@pytest.mark.parametrize("source", PROTOCOLS)
def test_a_cycle_through_a_reducers_arguments_leaves_nothing_behind(source):
    things = [Thing(), Thing(), Thing()]
    held = frozenset(things)
    for thing in things:
        thing.held = held
    checkpoint = read(pickle.dumps(held, source))
    assert not checkpoint.strays
    held = pickle.loads(written(checkpoint))
    assert [thing.held is held for thing in held] == [True] * 3


class Parent:
    def __init__(self, children):
        self.children = children

    def __reduce__(self):
        return Parent, (self.children,)


def test_a_list_that_a_reducer_keeps_stays_one_list_in_a_cycle():
    parent = Parent([Thing()])
    parent.children[0].parent = parent
    parent, children = again([parent, parent.children], 2, 2)
    assert parent.children is children
    assert children[0].parent is parent


def test_what_protocol_4_added_is_lowered():
    made, inner = again([WithKeywords(1, b=2), Thing.Inner], 4, 2)
    assert (made.given, inner) == ((1, 2), Thing.Inner)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_values_that_cross_the_readers_window(protocol):
    value = ["x" * 70_000, b"y" * 200_000, *(f"key {n}" * (n % 40) for n in range(3000)), 1 << 9000]
    assert again(value, protocol, 2) == value


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_prefix_is_cut_short(protocol):
    data = pickle.dumps([{"é": 1.5}, 70_000, b"ab", (1, 300), datetime.date.min, "z" * 1100], protocol)
    for end in range(len(data)):
        with pytest.raises(CutShort):
            read(data[:end])


def test_python_2_strings_names_and_classes():
    data = b"(lp0\nS'caf\\xc3\\xa9'\naU\x02\xff\xfea(icollections\nCounter\nac__builtin__\nunicode\naI01\na."
    checkpoint = read(data)
    text, raw = checkpoint.root.items[:2]
    assert (type(text), text, text.is_utf8, raw.raw, raw.is_utf8) == (
        Py2Str,
        "café",
        True,
        b"\xff\xfe",
        False,
    )
    assert [name.path for name in checkpoint.globals] == ["collections.Counter", "builtins.str"]
    assert pickle.loads(written(checkpoint), encoding="bytes") == pickle.loads(data, encoding="bytes")


def test_protocol_2_spells_builtins_as_weights_only_expects():
    assert b"c__builtin__\nset\n" in written(read(pickle.dumps({1}, 4)))


def test_an_extension_code_is_written_back():
    copyreg.add_extension("collections", "Counter", 240)
    try:
        assert again(collections.Counter, 2, 2) is collections.Counter
    finally:
        copyreg.remove_extension("collections", "Counter", 240)


def test_a_call_whose_result_is_dropped_still_runs_after_its_object():
    # An object, then setattr(object, "late", 1) and POP: how dill closes a cycle.
    data = b"\x80\x02cargparse\nNamespace\n)Rq\x00cbuiltins\nsetattr\nh\x00Vlate\nK\x01\x87R0."
    checkpoint = read(data)
    assert [effect.path for effect in checkpoint.root.effects] == ["builtins.setattr"]
    assert pickle.loads(written(checkpoint)).late == 1


@pytest.mark.parametrize("hidden", [b"cos\ngetcwd\n)R0N.", b"cos\ngetcwd\n)Rq\x010N.", b"cos\ngetcwd\n)RN."])
def test_a_call_that_the_result_does_not_hold_is_still_seen(hidden):
    assert "os.getcwd" in [node.path for node, _ in walk(read(hidden)) if type(node) is Call]


def test_steps_after_a_build_keep_their_order():
    data = b"\x80\x02ccollections\nOrderedDict\n)R}Va\nK\x01sbVk\nK\x02s}Va\nK\x03sb."
    names = [opcode.name for opcode, _, _ in pickletools.genops(written(read(data)))]
    assert [name for name in names if name in ("BUILD", "SETITEMS")] == [
        "SETITEMS",
        "BUILD",
        "SETITEMS",
        "SETITEMS",
        "BUILD",
    ]
    loaded = pickle.loads(written(read(data)))
    assert (loaded, loaded.a) == ({"k": 2}, 3)


def test_nothing_that_a_pickle_names_is_imported_or_called(tmp_path):
    read(b"cos\nmkdir\n(V" + (tmp_path / "made").as_posix().encode() + b"\ntRcthis\ns\n\x86.")
    assert not list(tmp_path.iterdir())
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    "data",
    [b"\xff.", b".", b"h\x05.", b"K\x01)R.", b"](K\x01u.", b"\x80\x09N.", b"\x97.", b"X\x01\0\0\0\xff."],
)
def test_what_python_refuses_is_malformed(data):
    with pytest.raises((pickle.UnpicklingError, ValueError, TypeError, KeyError)):
        pickle.loads(data)
    with pytest.raises(Malformed):
        read(data)


def test_nesting_up_to_the_limit_needs_no_recursion():
    checkpoint = read(b"N" + b"\x85" * (limits.MAX_NESTING - 1) + b".")
    assert sum(1 for _ in walk(read(written(checkpoint)))) == limits.MAX_NESTING - 1


@pytest.mark.parametrize("data", [b"(" * 200_000, b"N" + b"\x85" * 20_000 + b"."])
def test_nesting_past_the_limit_is_refused(data):
    with pytest.raises(LimitError, match="nested too deeply"):
        list(walk(read(data)))


@pytest.mark.parametrize(
    ("limit", "data"),
    [
        ("MAX_OBJECTS", b"]" + b"]a" * 3000),
        ("MAX_OBJECTS", b"(" + b"N" * 200 + b"tq\x000" + b"ca\nb\nh\x00R0" * 50 + b"N"),
        ("MAX_PENDING", b"N" * 3000),
        ("MAX_OPCODES", b"N0" * 3000 + b"N"),
        ("MAX_PICKLE_BYTES", b"B\xb8\x0b\0\0" + bytes(3000)),
    ],
)
def test_each_limit_refuses(monkeypatch, limit, data):
    read(data + b".")
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(LimitError, match="1,000"):
        read(data + b".")


def test_a_tree_of_any_size_from_a_few_bytes_stays_small():
    checkpoint = read(b"N" + b"2\x86" * 200 + b".")
    assert len(written(checkpoint)) < 2000
    assert len(list(walk(checkpoint))) == 200


def test_a_replacement_may_wrap_what_it_replaces():
    checkpoint = Checkpoint(PICKLE)
    old = List([1, 2])
    checkpoint.root = from_plain({"a": old, "b": (old,)})
    checkpoint.replace(old, call("builtins.tuple", List([old])))
    apply_replacements(checkpoint)
    assert pickle.loads(written(checkpoint)) == {"a": ([1, 2],), "b": (([1, 2],),)}
