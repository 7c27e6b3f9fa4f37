"""Archives whose CRCs are right and whose parts disagree."""

import struct
from pathlib import Path

import pytest

from support.judging import said, verdict
from support.scripts import archive, records_of, source, tensor, zipped
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.nodes import Dict, List, Tuple
from xcompat.formats.model.values import call
from xcompat.formats.torchscript.flat_tables import FlatBuffer
from xcompat.formats.torchscript.pickles import dump

FLATBUFFER = (Path(__file__).parents[3] / "samples" / "flatbuffer.pt").read_bytes()
FAILS, UNKNOWN = "fails corrupt", "unknown script-unchecked"
HELPER = "def f(self: __torch__.M, a: Tensor, b: int=1) -> Tensor:\n  return a"
RESTORING = """n : int
def __getstate__(self: __torch__.M) -> Tuple[int, bool]:
  n = self.n
  return (n, self.training)
def __setstate__(self: __torch__.M, state: Tuple[int, bool]) -> NoneType:
  self.n = (state)[0]
  self.training = (state)[1]
  return None"""


def changed(position, value):
    made = tensor()
    made.args[position] = value
    return made


def tagged(container, annotation):
    return call("torch.jit._pickle.restore_type_tag", container, annotation)


def nodes(value):
    return Tuple([nodes(item) for item in value]) if isinstance(value, (tuple, list)) else value


def lite(steps=(), operators=(), constants=(), types=(), last="register_size", has_schema=True, **options):
    steps = [("STOREN", 1, 2), ("MOVE", 2, 0), *steps, ("RET", 0, 0)]
    code = [("instructions", steps), ("operators", operators), ("constants", constants), ("types", types)]
    result = [("name", ""), ("type", "Tensor"), ("default_value", None)]
    schema = [("arguments", []), ("returns", [result])]
    bytecode = dump(
        nodes([8, ["__torch__.M.forward", [*code, (last, 2)], *([schema] if has_schema else [])]])
    )
    return archive(records={"bytecode.pkl": bytecode, **options.pop("records", {})}, **options)


def test_an_attribute_that_data_and_code_name_differently():
    data = archive(members="weight : Tensor", state={"wieght": tensor()})
    assert said(data, "x86-2.13") == FAILS
    assert "the attribute weight" in verdict(data, "x86-1.6").reasons[0].message
    # The lite interpreter goes by position, and may well run it.
    assert said(lite(members="weight : Tensor", state={"wieght": tensor()}), "x86-2.13+lite").startswith(
        "unk"
    )


@pytest.mark.parametrize(
    ("declared", "value", "expected"),
    [
        ("Tensor", tensor(), "ok"),
        ("Tensor", changed(2, List([1])), FAILS),
        ("Tensor", changed(3, Tuple([True])), FAILS),
        ("Tensor", changed(1, 1), FAILS),
        ("Tensor", changed(4, 0), FAILS),
        ("Tensor", "a", UNKNOWN),
        ("Optional[int]", None, "ok"),
        ("Optional[int]", 1.5, UNKNOWN),
        ("Tuple[int, str]", Tuple([1, "a"]), "ok"),
        ("Tuple[int, str]", Tuple([1]), UNKNOWN),
        ("List[str]", tagged(List(["a"]), "List[str]"), "ok"),
        ("List[str]", tagged(List([1]), "List[str]"), UNKNOWN),
        ("List[str]", tagged(List(["a"]), 1), UNKNOWN),
        ("Dict[str, int]", tagged(Dict([(None, 1)]), "Dict[str, int]"), FAILS),
        ("List[int]", call("torch.jit._pickle.build_intlist", List(["a"])), UNKNOWN),
        ("bool[bool]", True, UNKNOWN),
    ],
)
def test_a_value_against_its_declaration(declared, value, expected):
    assert said(archive(members=f"a : {declared}", state={"a": value}), "x86-2.13").startswith(expected)


@pytest.mark.parametrize("member", ["data.pkl", "constants.pkl"])
def test_a_pickle_that_holds_something_else(member):
    assert said(archive(records={member: dump(1)}), "x86-2.13") == FAILS


@pytest.mark.parametrize(
    ("members", "state", "expected"),
    [
        (RESTORING, b"K\x01\x88\x86", "ok"),
        (RESTORING, b"K\x01\x85", UNKNOWN),
        (RESTORING.replace("  self.n = (state)[0]\n", ""), b"K\x01\x88\x86", UNKNOWN),
        ("n : int", b"K\x01\x88\x86", FAILS),
    ],
    ids=["sound", "short", "unset", "no method"],
)
def test_a_state_that_the_class_restores_itself(members, state, expected):
    data = archive(members=members, records={"data.pkl": b"\x80\x02c__torch__\nM\n)\x81" + state + b"b."})
    assert said(data, "x86-2.13") == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return x", "return (self).f(x, 2, )", "ok"),
        ("forward(self: __torch__.M", "forward(self: __torch__.Unread", "ok"),
        ("return x", "return 1", UNKNOWN),
        ("return x", "pass", UNKNOWN),
        ("return x", "return x\n    y = x", UNKNOWN),
        ("return x", "return (self).f(None, )", UNKNOWN),
        ("return x", "return (self).f(x, 1, 2, )", UNKNOWN),
        ("return x", "return ([x])[None]", UNKNOWN),
        ("return x", "if self.training:\n      y = x\n    return y", UNKNOWN),
        ("return x", "for i in range(2):\n      y = x\n    return y", UNKNOWN),
        ("return x", "for 0 in range(2):\n      pass\n    return x", UNKNOWN),
        ("a: Tensor, b", "a: Optional, b", UNKNOWN),
        ("return x", "for i in range(2):\n      pass\n    return ([x])[i]", UNKNOWN),
        ("__buffers__ = []", "__setstate__ = []", "fails corrupt script-unchecked"),
        ("return x", "for i in range(x):\n      pass\n    return x", UNKNOWN),
        ("return x", "x.size = 1\n    return x", UNKNOWN),
        ("return x", "return unchecked_cast(Tensor, x, x)", UNKNOWN),
        ("return x", "return torch.add(x, x, alpha=1, alpha=2)", UNKNOWN),
        (
            "return x",
            "if self.training:\n      y = 1\n    else:\n      y = 1.\n    return torch.add(x, y)",
            UNKNOWN,
        ),
        ("training : bool", "training : bool\n  f : bool", UNKNOWN),
        ("b: int=1", "b: Optional[int, int]=None", UNKNOWN),
        ("b: int=1", "b: int=unheard", UNKNOWN),
        ("def f(", "def None(", UNKNOWN),
        ("training : bool", "training : bool\n  training : bool", UNKNOWN),
        ("__parameters__ = []", "__parameters__ = [training]", UNKNOWN),
        ("__parameters__ = []", '__parameters__ = ["training"]', UNKNOWN),
    ],
)
def test_code_that_does_not_compile(old, new, expected):
    code = source("return x", HELPER).replace(old, new)
    assert said(archive(records={"code/__torch__.py": code}), "x86-2.13") == expected


@pytest.mark.parametrize(
    ("name", "provides", "expected"),
    [
        ("aten::relu", (), "ok"),
        ("aten::unheard", (), "fails script-operator"),
        ("relu", (), "fails script-operator"),
        ("mine::relu", (), "unknown custom-operator"),
        ("mine::relu", ["mine"], "ok"),
    ],
)
def test_an_operator_that_only_the_bytecode_calls(name, provides, expected):
    data = lite([("OP", 0, 0)], [(name, "", 1)])
    assert said(data, "x86-2.13+lite", provides=provides) == expected
    assert said(data, "x86-2.13") == "ok"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"steps": [("OP", 0, 0)]}, UNKNOWN),
        ({"steps": [("LOADC", 0, 0)]}, UNKNOWN),
        ({"steps": [("LOAD", 3, 0)]}, UNKNOWN),
        ({"steps": [("JMP", 2, 0)]}, UNKNOWN),
        ({"steps": [("LOAD", True, 0)]}, FAILS),
        ({"types": ["List[int"]}, UNKNOWN),
        ({"types": ["__torch__.P[NamedTuple, [[a, Optional[Tensor]],[b, int],[c, int]]]"]}, "ok"),
        ({"has_schema": False}, UNKNOWN),
        ({"last": "registers"}, FAILS),
        ({"constants": [changed(2, 1)], "records": {"constants/0": bytes(4)}}, FAILS),
        ({"records": {"code/__torch__.py.debug_pkl": dump(nodes([[0, [["x", None, 1], 0, 1], 0]]))}}, "ok"),
        ({"records": {"code/__torch__.py.debug_pkl": dump(nodes([[0, [["x", None, 1], 0], 0]]))}}, UNKNOWN),
    ],
)
def test_malformed_bytecode(options, expected):
    assert said(lite(**options), "x86-2.13+lite") == expected


def test_a_list_in_place_of_the_arguments_of_a_call():
    records = records_of(archive(members="a : List[int]", state={"a": "?"}))
    for arguments, expected in ((b"]\x85", "ok"), (b"]", UNKNOWN)):
        made = b"ctorch.jit._pickle\nbuild_intlist\n" + arguments + b"R"
        data = zipped({**records, "data.pkl": records["data.pkl"].replace(b"X\1\0\0\0?", made)})
        assert said(data, "x86-2.13") == expected


@pytest.mark.parametrize("target", ["x86-2.13", "x86-2.13+lite"])
def test_both_loaders_read_the_bytecode_of_a_flatbuffer(target):
    assert said(FLATBUFFER.replace(b"aten::select", b"aten::selekt"), target) == "fails script-operator"


@pytest.mark.parametrize("target", ["x86-2.13", "x86-2.13+lite"])
def test_a_string_in_a_flatbuffer_that_lacks_its_terminator(target):
    assert said(FLATBUFFER.replace(b"\1\0\0\0k\0", b"\1\0\0\0k!"), target) == UNKNOWN


def test_an_instruction_that_no_flatbuffer_may_hold():
    returning, waiting = (struct.pack("<BxHi", opcode, 0, 0) for opcode in (12, 13))
    module = FlatBuffer(Memory(FLATBUFFER)).root
    function = module.tables(4)[module.numbers(2, "I")[0]].table(1)
    at = FLATBUFFER.index(returning, function.target(1))
    assert said(FLATBUFFER[:at] + waiting + FLATBUFFER[at + 8 :], "x86-2.13") == UNKNOWN


def test_a_flatbuffer_whose_list_of_methods_names_another_value():
    start = FlatBuffer(Memory(FLATBUFFER)).root.target(2) + 4
    assert (
        said(FLATBUFFER[:start] + struct.pack("<I", 0) + FLATBUFFER[start + 4 :], "x86-2.13+lite") == UNKNOWN
    )
