"""Advice that was measured to fail is never given, and advice that was measured to work is never left out.

The truth is read straight from the columns of the shipped evidence. Pairs whose outcomes are all the same
get the same advice, so one of them stands for the others. tests/integration/rules/test_commands_agree.py
holds the fixes of `check` to the same cells, since that needs the real files.
"""

import collections
import functools

import pytest

from xcompat import recommend
from xcompat._explain.explain import explain_message
from xcompat.advice import remedies
from xcompat.advice.cells import Adviser
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import basis_of
from xcompat.evidence.schema import Outcome, environment_of
from xcompat.targets.names import parse_target

EVIDENCE = load_evidence()
OK = Outcome.OK
Pair = collections.namedtuple("Pair", "writer reader plain trusted")


def outcomes(writer, reader):
    return {file: result.outcome for file, result in EVIDENCE.line(writer, reader).items() if result}


@functools.lru_cache(maxsize=None)
def distinct_pairs():
    found = {}
    for reader in EVIDENCE.readers:
        trusting = EVIDENCE.environments[environment_of(reader)].readers[-1]
        for writer, build in EVIDENCE.environments.items():
            plain = outcomes(writer, reader)
            if plain and build.containers:
                trusted = outcomes(writer, trusting) if trusting != reader else {}
                key = (build.containers, *plain.values(), *trusted.values())
                found.setdefault(key, Pair(writer, reader, plain, trusted))
    return list(found.values())


@functools.lru_cache(maxsize=None)
def basis(name):
    return basis_of(parse_target(name), EVIDENCE)


def test_the_fixes_of_each_failing_cell():
    seen = set()
    for writer, reader, plain, trusted in distinct_pairs():
        adviser = Adviser(basis(reader), EVIDENCE)
        for name, payload in EVIDENCE.payloads.items():
            by_trust = {
                is_trusted: {how: cells.get((name, how)) for how in payload.settings}
                for is_trusted, cells in ((False, plain), (True, trusted))
            }
            key = (name, *by_trust[False].values(), *by_trust[True].values())
            if key in seen:
                continue
            seen.add(key)
            working = {
                (how, trust) for trust in by_trust for how in payload.settings if by_trust[trust][how] is OK
            }
            for setting in (how for how, outcome in by_trust[False].items() if outcome and outcome.fails):
                fixes = set(adviser.fixes(basis(writer), name, setting))
                cell = (writer, name, setting, reader)
                assert fixes <= working, cell
                assert bool(fixes) == bool(working), cell
                assert working & {("convert", False), ("xcompat.save", False), (setting, True)} <= fixes, cell
                stock = {(how, False) for how in payload.settings if not EVIDENCE.settings[how].is_repair}
                assert bool(working & stock) == bool(fixes & stock), cell
    assert len(seen) > 1000


def test_recommend_for_each_pair():
    essentials = [name for name, payload in EVIDENCE.payloads.items() if payload.essential]
    for writer, reader, plain, trusted in distinct_pairs():
        answer, pair = recommend(reader, writer=writer, evidence=EVIDENCE), (writer, reader)
        if answer.exports:
            assert bool(answer.save_call) == (plain["traced_linear", "torchscript"] is OK), pair
            assert not answer.can_lower or plain["traced_linear", "torchscript"].fails, pair
            continue
        containers = EVIDENCE.environments[writer].containers
        working = [how for how in containers if all(plain[name, how] is OK for name in essentials)]
        assert bool(answer.save_call) == bool(working), pair
        if ("float32", "xcompat.save") in plain:
            assert bool(answer.xcompat_call) == (plain["float32", "xcompat.save"] is OK), pair
        if not working:
            helps = any(all(trusted.get((name, how)) is OK for name in essentials) for how in containers)
            assert bool(answer.alternatives.with_trust) == helps, pair
            continue
        flag = answer.save_kwargs.get(remedies.CONTAINER_FLAG)
        chosen = {None: containers[0], True: "zip", False: "legacy"}[flag]
        assert chosen in working, pair
        assert all(plain[item.name, chosen] is OK for item in answer.safe if chosen in item.settings), pair
        losses = {
            loss.payload.name: loss for loss in answer.losses if loss.targets and loss.setting == chosen
        }
        assert losses.keys() == {name for (name, how), cell in plain.items() if how == chosen and cell.fails}
        for name, loss in losses.items():
            assert loss.needs_trust == (trusted.get((name, chosen)) is OK), (pair, name)
            assert loss.fixed_by_save == (plain.get((name, "xcompat.save")) is OK), (pair, name)


@functools.lru_cache(maxsize=None)
def remedies_by_explanation():
    """For each fix that `explain` gives, what became of each remedy on the cells with such an error."""
    explained = functools.lru_cache(maxsize=None)(explain_message)
    found = collections.defaultdict(lambda: collections.defaultdict(set))
    for writer, reader, plain, trusted in distinct_pairs():
        for (name, setting), result in EVIDENCE.line(writer, reader).items():
            # A reader without Python gives one message for all that torch.save writes, whatever the cause.
            is_python = EVIDENCE.environments[environment_of(reader)].containers
            is_stock = is_python and not EVIDENCE.settings[setting].is_repair
            known = result and result.outcome.fails and is_stock and explained(result.message)
            if known:
                tried = found[known.code, known.fix]
                # `convert` was given the file that the writer saves by default.
                if setting in (EVIDENCE.environments[writer].containers[0], "torchscript"):
                    tried[remedies.CONVERT].add(plain.get((name, "convert")))
                tried[remedies.TRUST].add(trusted.get((name, setting)))
    return found


@pytest.mark.parametrize("remedy", [remedies.CONVERT, remedies.TRUST])
def test_explain_for_each_error(remedy):
    """A message says little, so a remedy is given only if it may work, and always if it never fails."""
    tried = {key: by_remedy[remedy] - {None} for key, by_remedy in remedies_by_explanation().items()}
    always_fails = [key for key, found in tried.items() if found and OK not in found and remedy in key[1]]
    # A refusal by `convert` does no harm. A fix that only sends the user to `check` leaves the advice to it.
    harmless = {key: found for key, found in tried.items() if found - {Outcome.UNWRITABLE} == {OK}}
    left_out = [key for key in harmless if remedy not in key[1] and not key[1].startswith("to tell which")]
    assert not always_fails
    assert not left_out
    assert any(OK in found for found in tried.values())
