"""Every example in the docs and in `--help` is run, unless `NOT_RUN` says why it cannot be."""

import os
import pickle
import re
import shlex
import shutil
import subprocess
import sys
import types

import pytest

from support.examples import PAGES, in_help, on_page, parsers
from support.lab import ROOT, outcomes, xcompat
from support.real_torch import ask
from xcompat import Refused, convert, inspect
from xcompat import __all__ as PUBLIC_NAMES
from xcompat.cli.parsers import command_parser
from xcompat.config import load_config
from xcompat.rules import torch_save

PARSERS = parsers()
EXAMPLES = {
    **{page: list(on_page(page)) for page in PAGES},
    **{f"{name} --help": in_help(parser) for name, parser in PARSERS.items()},
}
# A pattern that an example matches, and the reason. Its xcompat commands are still parsed.
NOT_RUN = {
    r"^\./dev ": "it runs these tests, or the whole matrix",
    r"^pip install ": "test_install.py installs in each of these ways",
    r"--envs all|--envs 'x86>=|--repairs|^xcompat env build$": "it builds or measures too much",
    r"^xcompat \w+ all\b|evidence/shipped|docs/generate\.py": "it ships the evidence of a whole run",
    r"\bdocker\b": "it needs an engine; environments/test_docker.py starts one",
    r"(doctor|--envs) ppc64le-1\.3|mine/evidence|/opt/tpu/": "it needs the reader's own machine",
    r"^python lab\.pyz|\.xcompat\.gz": "it needs a second machine; matrix/test_running.py plays one",
    r"--outcomes": "it needs a table of the reader's own files; test_agreement.py makes one",
    r"^xcompat env remove": "the other tests use that build",
    r"completion (zsh|fish)": "test_completion.py types it into that shell",
    r"env:\.venv|env capture": "it needs the reader's own environment; test_own_environment.py makes one",
    r"tests/fuzz/": "it loads thousands of files; test_mutated_files.py runs a part of it",
    r"matrix/libraries|benchmarks/library_objects": "it builds further environments",
    r"^xcompat models": "it measures for minutes; matrix/test_model_folders.py runs a part of it",
    r" step-1000 ": "it needs a run of several processes; real/test_joining.py makes some",
    r"--lower-bytecode": "it builds further environments",
    r" --example ": "it needs a model that takes that input; convert/test_exporting.py runs one",
    r"def detect\(": "it is a rule, which a test below adds to the registry",
    r"@payload": "it is a payload, which a test below measures",
    r"import lightning|\.backward\(": "it trains a model; real/test_documented_jobs.py runs it",
}
# Measuring is cut down to one payload on few builds, with results of its own.
SHELL = """
set -o pipefail
python() { "$PYTHON" "$@"; }
python3() { "$PYTHON" "$@"; }
xcompat() {
    if [[ $1 == matrix && $* != *--envs* ]]; then set -- "$@" --envs x86-1.6,x86-2.13; fi
    case $1 in matrix | bundle) set -- "$@" --payloads state_dict --no-profiles -n 0 ;; esac
    case $1 in matrix | bundle | agreement) set -- "$@" --results results ;; esac
    python -m xcompat "$@"
}
"""
# A pattern of the examples that must exit 1, and the reason. Every other example must exit 0.
FAILING = {
    r" check model\.pt ": "it is the file that needs converting",
    r" recommend --targets ppc64le-1\.3,x86-2\.16 ": "no one file works on both",
    r"^xcompat agreement ": "the shortened run has no profiles, so its verdicts are unknown",
}
# Most examples run on a torch that can still write TorchScript. The README's run on the newest.
WRITER, README_WRITER = "x86-2.13", "x86-2.16"
# What the examples take for granted.
NAMES = """
import pathlib, numpy
model = torch.nn.Linear(64, 10)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
checkpoint = {"model": model.state_dict(), "best_score": numpy.float64(0.9)}
def save_checkpoint(path):
    xcompat.save(checkpoint, path, targets="ppc64le-1.3,x86-1.6")
"""
FILES = """
torch.save(checkpoint, "model.pt")
os.makedirs("dist"), os.makedirs("runs/first")
xcompat.save(model.state_dict(), "dist/model.pt", targets="x86-1.3")
torch.save(model.state_dict(), "runs/first/model.pt")
torch.save({"module.weight": torch.ones(2)}, "from-2.13.pt")
torch.save(model.state_dict(), "from-the-cluster.pt", _use_new_zipfile_serialization=False)
torch.save({"first": torch.ones(9), "second": torch.ones(9999)}, "cut.pt")
os.truncate("cut.pt", 9999)
traced = torch.jit.trace(model, torch.ones(1, 64))
traced.save("traced.pt")
traced._save_for_lite_interpreter("in.ptl")
error = "_pickle.UnpicklingError: invalid load key, 'v'."
pathlib.Path("train.log").write_text(error)
pathlib.Path("train.py").write_text(f"print({error!r})")
"""
RUN_ITS_TESTS = """
for name, test in list(globals().items()):
    if name.startswith("test_"):
        test(pathlib.Path("runs"))
"""


def runnable(place):
    return [
        example
        for example in EXAMPLES[place]
        if example.language in ("sh", "python") and not any(re.search(key, example.code) for key in NOT_RUN)
    ]


def written_in(language):
    return [item.code for examples in EXAMPLES.values() for item in examples if item.language == language]


def shell(command, folder):
    env = {**os.environ, "PYTHON": sys.executable}
    return subprocess.run(
        ["bash", "-c", SHELL + command], cwd=folder, env=env, capture_output=True, text=True
    )


def starts_as_shown(printed, shown):
    """A line of three dots in `shown` matches any number of lines."""
    return re.match(r"(?:.*\n)*?".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown))), printed)


def xcompat_commands(code):
    """The name and the arguments of each xcompat command in a line of shell."""
    return re.findall(r"(?:^|\| |\$\()(?:xcompat|python3 xcompat\.pyz) (\w+)(.*?)(?: > |\)\" +#|$)", code)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def workshop(environment, run_python, tmp_path_factory):
    """A folder with the files that the examples name."""
    folder = tmp_path_factory.mktemp("workshop")
    environment("x86-1.3"), environment("x86-1.6")
    ask(run_python, WRITER, folder, NAMES + FILES)
    done = shell("xcompat matrix", folder)
    assert done.returncode == 0, done.stderr
    for name in ("run", "last", "shard-1", "shard-2"):
        shutil.copytree(folder / "xcompat-out", folder / name)
    return folder


@pytest.mark.parametrize("place", [place for place in EXAMPLES if runnable(place)])
def test_the_examples_run(place, workshop, run_python, tmp_path):
    folder = shutil.copytree(workshop, tmp_path / "copy")
    if place == "docs/guide/torchscript.md":
        (folder / "traced.pt").replace(folder / "model.pt")
    writer = WRITER
    if place == "README.md":
        writer = README_WRITER
        ask(run_python, writer, folder, NAMES + 'torch.save(checkpoint, "model.pt")')
    for language, code, output in runnable(place):
        if language == "python":
            ask(run_python, writer, folder, NAMES + code + RUN_ITS_TESTS)
            continue
        done = shell(code, folder)
        exit_code = 1 if any(re.search(key, code) for key in FAILING) else 0
        assert done.returncode == exit_code, f"{code}\n{done.stdout}{done.stderr}"
        assert "Traceback" not in done.stderr, f"{code}\n{done.stderr}"
        assert starts_as_shown(done.stdout, output), f"{code}\n{done.stdout}"


def test_the_commands_parse():
    calls = [
        code
        for code in written_in("sh")
        if re.search(r"(?<!=)(?<!-e )\bxcompat(\.pyz)? [a-z]", code.split("#")[0])
    ]
    assert calls
    for code in calls:
        assert xcompat_commands(code), code
        for name, arguments in xcompat_commands(code):
            words = shlex.split(arguments, comments=True)
            if [name, *words[:1]] == ["env", "capture"]:  # The runtime handles this part of `env`.
                command_parser("capture").parse_args(words[1:])
            else:
                PARSERS[f"xcompat {name}"].parse_args(words)


def test_the_configs_parse(tmp_path):
    assert written_in("toml")
    for code in written_in("toml"):
        (tmp_path / "xcompat.toml").write_text(code)
        assert any(load_config(tmp_path / "xcompat.toml")[1:]), code


@pytest.mark.parametrize("name", PARSERS)
def test_the_help_has_an_example_of_its_command(name):
    assert any(name in example.code for example in in_help(PARSERS[name]))
    assert PARSERS[name].format_help().endswith(PARSERS[name].epilog)


def test_the_reference_names_the_whole_api():
    page = (ROOT / "docs/reference/api.md").read_text()
    assert [name for name in PUBLIC_NAMES if f"`{name}`" not in page] == ["__version__"]


def test_the_example_of_a_rule_repairs_a_file(monkeypatch, tmp_path):
    source, output = pickle.dumps({"steps": range(3)}, 2), tmp_path / "out.pt"
    with pytest.raises(Refused):
        convert(source, output, "x86-2.13", allow_loss=True)
    (code,) = [code for code in written_in("python") if "def detect(" in code]
    rule = types.ModuleType("rule")
    exec(code, vars(rule))
    monkeypatch.setattr(torch_save, "RULES", (*torch_save.RULES, rule))
    result = convert(source, output, "x86-2.13", allow_loss=True)
    assert result.ok
    assert [change.loss for change in result.losses] == ["a range becomes a list"]
    assert "builtins.range" not in inspect(output).needs


def test_the_examples_of_payloads(environment, tmp_path):
    environment("x86-1.3")
    blocks = [code for code in written_in("python") if "@payload" in code]
    # One that is meant for a file in matrix/payloads has that file's imports.
    source = "\n".join(["from xcompat_probe import payload, ramp", *blocks])
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "xcompat.toml").write_text('payloads = ["mine.py"]')
    xcompat(
        "matrix", "--envs", "x86-1.3", "--payloads", "mine", "--no-profiles", "--results", ".", cwd=tmp_path
    )
    cells = outcomes(tmp_path / "xcompat-out")
    assert {cells["x86-1.3", name, "legacy", "x86-1.3"] for name in re.findall(r"def (\w+)", source)} == {
        "ok"
    }


def test_what_comes_from_the_evidence_is_current():
    done = subprocess.run(
        [sys.executable, ROOT / "docs/generate.py", "--check"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [ROOT / page for page in PAGES], ids=PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        assert not anchor or anchor in anchors(linked), (path, anchor)
