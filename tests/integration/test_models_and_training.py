"""Whole models and resumed training that no payload resembles, between real builds.

Each build saves them all. Each then uses every file, as it is and as converted for that build, and the
results are compared with the writer's own and with the verdicts.
"""

import collections
from pathlib import Path

import pytest

import xcompat
from support.checkpoints import public
from support.judging import EVIDENCE
from support.real_torch import ask

BUILDS = ("x86-1.3", "x86-1.6", "x86-1.13", "x86-2.13")
ZOO = Path(__file__).parents[1] / "support" / "zoo.py"
IMPORT = f"""
    spec = importlib.util.spec_from_file_location("zoo", {str(ZOO)!r})
    zoo = sys.modules["zoo"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(zoo)
    warnings.simplefilter("ignore")
"""
# What these do, the older builds cannot: (name, the builds that must refuse it).
BEYOND = {
    "batch_first_encoder": ("x86-1.3", "x86-1.6"),
    "reflecting_convolution": ("x86-1.3",),
    "smoothed_loss": ("x86-1.3", "x86-1.6"),
    "maximizing_sgd": ("x86-1.3", "x86-1.6"),
}

SETTINGS = {"evidence": EVIDENCE, "provides": ["zoo"]}
Pair = collections.namedtuple("Pair", "name writer reader answer works carried carried_works")


def matches(found, expected):
    return not isinstance(found, str) and found == pytest.approx(expected, rel=1e-4, abs=1e-5)


@pytest.fixture(scope="module")
def pairs(run_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    saving = IMPORT + "    answer.update(zoo.save_all({!r}))"
    expected = {writer: ask(run_python, writer, folder, saving.format(writer)) for writer in BUILDS}
    found = []
    for reader in BUILDS:
        target, files = f"{reader}+trusted", {}
        for writer in BUILDS:
            for name in expected[writer]:
                source, converted = folder / f"{name}.{writer}", folder / f"{name}.{writer}.for-{reader}"
                try:
                    xcompat.convert(source, converted, target, **SETTINGS)
                except xcompat.Refused:
                    converted = None
                files[name, writer] = source, converted
        names = [file.name for both in files.values() for file in both if file]
        (folder / "names").write_text(" ".join(names))
        using = IMPORT + "    answer.update(zoo.use_all(open('names').read().split(), TRUSTED))"
        results = ask(run_python, reader, folder, using)
        for (name, writer), (source, converted) in files.items():
            (file,) = xcompat.check(source, target, **SETTINGS).to_json()["files"]
            works, carried = (
                f and matches(results[f.name], expected[writer][name]) for f in (source, converted)
            )
            answer = file["targets"][target]["verdict"]
            found.append(Pair(name, writer, reader, answer, works, bool(converted), carried))
    return found


def test_verdicts_agree_with_what_happens(pairs):
    assert [pair for pair in pairs if pair.answer == "ok" and not pair.works] == []
    assert [pair for pair in pairs if pair.answer == "fails" and pair.works] == []
    answers = collections.Counter(pair.answer for pair in pairs)
    assert answers["fails"] > 40
    assert answers["unknown"] < 0.05 * len(pairs)


def test_no_converted_file_is_wrong(pairs):
    assert [pair for pair in pairs if pair.carried and not pair.carried_works] == []


def test_only_what_the_reader_cannot_do_is_refused(pairs):
    refused = {(pair.name, pair.writer, pair.reader) for pair in pairs if not pair.carried}
    assert refused == {pair[:3] for pair in pairs if pair.reader in BEYOND.get(pair.name, ())}


RESUME = """
    def states(value):
        if isinstance(value, dict):
            return [value] if "param_groups" in value else sum(map(states, value.values()), [])
        return []

    for name in NAMES:
        for state in states(torch.load(name, **TRUSTED)):
            groups, weights = [], []
            for group in state["param_groups"]:
                like = [state["state"].get(key, {}).get("exp_avg", torch.zeros(1)) for key in group["params"]]
                groups.append({"params": [torch.zeros(one.shape, requires_grad=True) for one in like]})
                weights += groups[-1]["params"]
            optimizer = torch.optim.Adam(groups)
            optimizer.load_state_dict(state)
            for weight in weights:
                weight.grad = torch.full_like(weight, 0.01)
            optimizer.step()
            answer.setdefault(name, []).append(sum(float(w.detach().double().abs().sum()) for w in weights))
"""


def test_other_peoples_adam_states_resume_alike_on_every_build(run_python, tmp_path):
    names = (
        "e3nn-e3nn--adam_missing_point_24c_epoch_499.pth",
        "utiasDSL-safe-control-gym--ppo_model_cartpole.pt",
    )
    for name in names:
        xcompat.convert(public(name), tmp_path / name, [f"{build}+trusted" for build in BUILDS])
    first, *others = (ask(run_python, b, tmp_path, RESUME.replace("NAMES", repr(names))) for b in BUILDS)
    assert all(distance > 0 for name in names for distance in first[name])
    for answer in others:
        assert answer == {name: pytest.approx(first[name], rel=1e-4) for name in names}
