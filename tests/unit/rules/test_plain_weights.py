"""Skipping the rules for plain weights changes no verdict, on any measured build."""

import collections
import random

import pytest

from support.checkpoints import CODES, Made, Storage, save_legacy, save_zip, state_dict, tensor
from support.judging import EVIDENCE
from xcompat.engine.file_index import FileIndex
from xcompat.engine.readers import readers_of
from xcompat.evidence.basis import known_targets
from xcompat.formats.reader import open_checkpoint
from xcompat.rules import plain_weights, torch_save
from xcompat.rules.registry import judge
from xcompat.rules.state import extract
from xcompat.targets.names import parse_target

TARGETS = [target for target in known_targets(EVIDENCE) if target.traits.has_python]
TARGETS += [parse_target(name) for name in ("x86-2.13+cuda", "x86-1.6+py2.7", "x86-2.4+py3.13+numpy1.10")]
ODD_VALUES = [None, -1, True, 2.5, "text", (), [1], {}, 1 << 70, tensor([1.0]), collections.OrderedDict(a=1)]


def zipped(value, protocol=2):
    return save_zip(value, protocol, records={"byteorder": b"little"})


def is_plain(data, target="x86-2.13"):
    reader = readers_of(parse_target(target), EVIDENCE).versions[0]
    return plain_weights.are_plain_for(FileIndex(open_checkpoint(data)), reader)


def assert_same_verdicts(data, targets, monkeypatch):
    def verdicts():
        found = judge(open_checkpoint(data), targets, EVIDENCE).values()
        return [([item._replace(repair=None) for item in one.reasons], one.assumptions) for one in found]

    skipping = verdicts()
    with monkeypatch.context() as patch:
        patch.setattr(plain_weights, "are_plain_but_for_order", lambda file, reader: False)
        assert skipping == verdicts()


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("save", [zipped, save_legacy])
def test_every_dtype_on_every_target(monkeypatch, save, protocol):
    state = collections.OrderedDict((kind, tensor(Storage([1, 0], kind))) for kind in CODES if kind != "Byte")
    state._metadata = collections.OrderedDict({"": {"version": 1}, "extra": tensor([1.0])})
    data = save({"model": state, "epoch": 3, "losses": [0.5, None], 0: ("text", True)}, protocol)
    assert is_plain(data, "x86-2.13+trusted")
    assert is_plain(data) == (protocol == 2)
    assert_same_verdicts(data, TARGETS, monkeypatch)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("records", [{}, {"byteorder": b"big"}])
def test_a_byte_order_that_is_foreign_or_not_recorded(monkeypatch, order, records):
    data = save_zip(state_dict(), order=order, records=records)
    assert not is_plain(data)
    assert_same_verdicts(data, TARGETS, monkeypatch)


def test_odd_arguments_and_keys(monkeypatch):
    chance, plain = random.Random(0), 0
    targets = [parse_target(name) for name in ("x86-1.3", "x86-2.13", "x86-2.16")]
    for _ in range(300):
        storage = Storage([1, 2], chance.choice(list(CODES)), chance.choice(["cpu"] * 9 + ["cuda:0", "meta"]))
        made = tensor(storage)
        args = list(made.args)
        args[chance.randrange(1, 6)] = chance.choice([*ODD_VALUES, *args[1:] * 4])
        key = chance.choice(["w", "w", 1, (1,), "module.w", "grad_scaler", "base_lrs", "in_proj_weight"])
        value = {"first": Made(made.path, *args), key: chance.choice(ODD_VALUES)}
        data = chance.choice([zipped, save_legacy])(value)
        plain += is_plain(data)
        assert_same_verdicts(data, targets, monkeypatch)
    assert plain >= 10


def test_every_word_that_a_rule_seeks_in_keys_is_listed(monkeypatch):
    sought = {"param_groups", *extract._SCHEDULER_KEYS}
    monkeypatch.setattr(FileIndex, "mappings_with", lambda file, *words: sought.update(words) or [])
    file = FileIndex(open_checkpoint(zipped(state_dict())))
    file.readers = list(readers_of(parse_target("x86-2.13"), EVIDENCE).versions)
    assert not [item for rule in torch_save.RULES for item in rule.detect(file, file.readers[0])]
    assert "module." in sought
    assert [word for word in sought if not any(ours in word for ours in plain_weights.KEY_WORDS)] == []
