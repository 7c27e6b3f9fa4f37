"""Prints the public surface of the xcompat that Python finds, as JSON: `surface.py runtime` or `lab`.

It describes what the user docs show. It uses only public imports and the command line, in a temporary folder
with a cache of its own.
"""

import argparse
import ast
import contextlib
import gzip
import hashlib
import io
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import xcompat
import xcompat.testing

TESTS = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(TESTS))

from unit.released.describing import Facts  # noqa: E402

from support.checkpoints import Made, flipped, save_legacy, save_zip, state_dict, tensor  # noqa: E402

PACKAGE = Path(xcompat.__file__).resolve().parent
# A wheel has no action and no docs, so those of this checkout stand in.
CHECKOUT = PACKAGE.parents[1] if (PACKAGE.parents[1] / "action.yml").exists() else TESTS.parent
SAMPLES = TESTS / "samples"

# The first targets are measured or inferred from old builds, and the last is older than all that is measured.
KNOWN = "ppc64le-1.3,x86-1.6+py3.8+numpy1.20,x86-1.13,macos-x86-1.13,x86-2.6+trusted"
UNKNOWN = "x86-0.4"
WRITERS = "x86-1.3,x86-1.6+py3.8+numpy1.20,macos-x86-1.13"
RUNTIME_COMMANDS = (
    "",
    "check",
    "convert",
    "diff",
    "recommend",
    "inspect",
    "explain",
    "targets",
    "zipapp",
    "completion",
)
LAB_COMMANDS = ("matrix", "bundle", "report", "agreement", "env")
ENV_ACTIONS = ("list", "lock", "build", "doctor", "run", "remove")
ARGUMENTS = {
    "load_call": lambda advice: [next(iter(advice.targets))],
    "load_kwargs": lambda advice: [list(advice.targets)[-1]],
}
RUNTIME_LINES = f"""
    check models --targets {KNOWN},{UNKNOWN} --json
    check good.pt --targets x86-1.6 --json
    check good.pt --targets x86-1.3 --format json
    check good.pt --targets {UNKNOWN} --json
    check good.pt --targets {UNKNOWN} --allow-unknown
    check good.pt --targets ppc64le-1.13,ppc64le-1.6 --measured-only
    check absent.pt --targets x86-1.6
    check good.pt --targets nonsense
    convert good.pt out.pt --targets x86-1.6 --json
    convert prefixed.pt out.pt --targets {KNOWN} --strip-prefix module. --json
    convert models/foreign.pt out.pt --targets x86-1.6 --json
    convert lossy.pt out.pt --targets x86-2.6 --json
    convert lossy.pt out.pt --targets x86-2.6 --allow-loss --json
    convert good.pt out.pt --targets x86-1.6,libtorch-1.6 --json
    convert good.pt out.pt --targets x86-1.13,s390x-1.13 --json
    convert models/cut.pt out.pt --targets x86-1.6 --json
    convert flipped.pt out.pt --targets x86-1.6 --salvage --json
    convert absent.pt out.pt --targets x86-1.6
    convert good.pt out.safetensors --weights --json
    convert whole whole-old --targets x86-1.3 --json
    diff good.pt prefixed.pt --json
    diff whole whole-old --json
    recommend --targets {KNOWN} --from x86-2.6 --json
    recommend --targets x86-1.3,{UNKNOWN} --from x86-1.3 --json
    recommend --targets x86-1.6,s390x-1.13 --from x86-1.6 --json
    recommend --targets x86-1.3,x86-1.6 --from {WRITERS} --json
    recommend --targets nonsense
    inspect good.pt --json
    inspect models/foreign.pt --json
    inspect lossy.pt --json
    inspect stamped.pt --json
    inspect models/cut.pt --json
    inspect absent.pt
    explain log.txt --json
    explain nonsense --json
    explain ''
    targets --targets {KNOWN} --json
    targets --targets {UNKNOWN} --json
    zipapp good.pt
    zipapp out.pyz --json
    completion bash
    completion zsh
    completion fish
    --version
    nonsense
"""
LAB_LINES = """
    matrix --list --payloads float32,numpy_values --json
    matrix --envs TOY --payloads mine --settings zip --no-profiles -n 0 --out new --json
    matrix --envs TOY --payloads mine --settings zip --no-profiles -n 0 --phase write --files files --json
    matrix --envs x86-1.98 --payloads mine --settings zip --no-profiles -n 0 --out absent --json
    matrix --phase read
    bundle lab.pyz --envs TOY --payloads mine --settings zip --no-profiles -n 0 --json
    agreement new --files files --outcomes outcomes.csv --json
    agreement nowhere
    report evidence-1 --out report --format html,csv,md,junit,svg,evidence --json
    report evidence-1 worse absent --against evidence-1 --json
    report new --against evidence-1 --json
    report evidence-1 --format nonsense
    env list TOY x86-1.6 x86-1.98 --json
    env lock --check x86-1.6 --json
    env lock --check x86-1.97 --json
    env lock x86-1.6 --export lock.yml --json
    env lock x86-1.98 --json
    env build TOY --json
    env build x86-1.98 --json
    env doctor TOY --json
    env doctor x86-1.98 --json
    env remove x86-1.6 --json
    env list nonsense
"""
# `xcompat zipapp` asks pip for tomli. This pip downloads nothing.
TOY_PIP = """
import sys, zipfile

with zipfile.ZipFile(sys.argv[sys.argv.index("--dest") + 1] + "/tomli.whl", "w") as wheel:
    wheel.writestr("tomli/__init__.py", "")
"""
TOY_NUMPY = """
import random

class ndarray: pass
class generic: pass
class dtype: pass

__version__ = "1.24.4"
"""
TOY_TORCH = """
import pickle, sys, types

class Anything:
    def __getattr__(self, name): return self
    def __call__(self, *args): return self
    def item(self): return 64 ** 3

def save(value, file, _use_new_zipfile_serialization=True, **options):
    pickle.dump(value, file if hasattr(file, "write") else open(file, "wb"), 2)

def load(file, **options):
    return pickle.load(file if hasattr(file, "read") else open(file, "rb"))

def get_safe_globals():
    return []

def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return type(name, (), {}) if name[0].isupper() else Anything()

__version__ = "1.99.0"
serialization = _utils = sys.modules[__name__]
version = types.SimpleNamespace(git_version="0", cuda=None)
"""


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path.absolute()


def run(words):
    """The exit code and the output of `python -m xcompat`, which runs in this process to save time."""
    output = io.StringIO()
    with mock.patch.multiple(sys, argv=["xcompat", *words], stdout=output):
        try:
            runpy.run_module("xcompat", run_name="__main__")
        except SystemExit as stop:
            return int(stop.code or 0), output.getvalue()
    return 0, output.getvalue()


def describe_commands(facts, lines, toy=""):
    for line in map(str.strip, lines.strip().splitlines()):
        words = shlex.split(line.replace("TOY", toy))
        print("$ xcompat", line, file=sys.stderr)
        facts[f"exit code of {line}"], output = run(words)
        if words[-1] in ("--json", "json"):
            modes = [word for word in words[1:] if word in (*ENV_ACTIONS, "--list", "write")]
            document = json.loads(output[output.find("{\n") :] or "null")
            facts.value(" ".join([words[0], *modes, "--json"]), document)
            for key in ("schema", "verdict", "outcome", "kind", "written"):
                if key in (document or ()):
                    facts[f"{key} of {line}"] = document[key]


def describe_flags(facts, commands):
    """Each parser is caught as it prints its help, so it does not matter which module builds it."""
    for command in commands:
        with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help:
            run([*command.split(), "--help"])
        if print_help.called:
            facts.parser(f"xcompat {command}".strip(), print_help.call_args[0][0])


def write_files():
    good = save_zip(state_dict())
    write("good.pt", good)
    write("flipped.pt", flipped(good, good.index(b"archive/data/1") + 30))
    write("prefixed.pt", save_zip({"module.weight": tensor([1, 2])}))
    write("lossy.pt", save_zip({"steps": Made("collections.deque", [1, 2]), "weight": tensor([1])}))
    write("stamped.pt", (SAMPLES / "checkpoint-1-zip.pt").read_bytes())
    write("models/good.pt", good)
    write("models/foreign.pt", save_legacy({"net": Made("mine.Net"), "weight": tensor([1])}))
    write("models/cut.pt", good[:-200])
    write("cut-legacy.pt", save_legacy(state_dict())[:-20])
    write("models/notes.txt", "These are no weights.")
    write("whole/good.pt", good)
    write("whole/notes.txt", "These are no weights.")
    write("log.txt", "_pickle.UnpicklingError: invalid load key, 'v'.\nValueError: nonsense\n")


def describe_names(facts):
    for module in (xcompat, xcompat.testing):
        names = sorted(facts.documented.intersection(module.__all__))
        facts[f"{module.__name__}.__all__ include"] = names
        for key in names:
            name, item = f"{module.__name__}.{key}", getattr(module, key)
            if isinstance(item, type) and issubclass(item, BaseException):
                facts.exception(name, item, xcompat.__all__)
            elif callable(item) and not isinstance(item, type):
                facts.function(name, item)
            else:
                facts.value(name, item)


def describe_results(facts):
    def call(name, function, *arguments, **options):
        try:
            result = function(*arguments, **options)
        except xcompat.XcompatError as error:
            # An error is described as the class that a program of the first release could catch.
            classes = ("Refused", "NotACheckpoint", "XcompatError")
            result, name = error, next(each for each in classes if isinstance(error, getattr(xcompat, each)))
        facts.value(name, result, ARGUMENTS)
        return result

    failed = call("check()", xcompat.check, "models", f"{KNOWN},{UNKNOWN}", provides="other")
    passed = call("assert_portable()", xcompat.testing.assert_portable, "good.pt", "x86-1.6")
    options = {"allow_unknown": True, "provides": "other"}
    call("assert_portable()", xcompat.testing.assert_portable, "whole", UNKNOWN, **options)
    facts["truth of a failed and a passed check()"] = [bool(failed), bool(passed)]
    facts["str(check()) is what the command prints"] = (
        str(passed).strip() == run(["check", "good.pt", "--targets", "x86-1.6"])[1].strip()
    )
    try:
        xcompat.testing.assert_portable("good.pt", "x86-1.3")
    except AssertionError:
        facts["assert_portable() raises"] = "AssertionError"
    call("convert()", xcompat.convert, "prefixed.pt", "out.pt", KNOWN, strip_prefix="module.")
    call("convert()", xcompat.convert, "models/foreign.pt", "out.pt", KNOWN)
    call("convert()", xcompat.convert, "flipped.pt", "out.pt", "x86-1.6", salvage=True)
    for allow_loss in (True, False):
        call("convert()", xcompat.convert, "lossy.pt", "out.pt", f"{KNOWN},x86-2.6", allow_loss=allow_loss)
    call("convert()", xcompat.convert, "good.pt", "out.pt", f"{KNOWN},libtorch-1.6")
    call("convert()", xcompat.convert, "good.pt", "out.pt", "x86-1.13,s390x-1.13")
    call("convert()", xcompat.convert, "models/cut.pt", "out.pt", "x86-1.6")
    call("convert()", xcompat.convert, "cut-legacy.pt", "out.pt", "x86-1.6")
    call("recommend()", xcompat.recommend, KNOWN, writer="x86-2.6")
    call("recommend()", xcompat.recommend, f"x86-1.3,{UNKNOWN}", writer="ppc64le-1.3")
    call("recommend()", xcompat.recommend, "x86-1.6,s390x-1.13", writer="x86-1.6")
    call("recommend()", xcompat.recommend, "x86-1.3,x86-1.6", writer=WRITERS)
    call("diff()", xcompat.diff, "good.pt", "prefixed.pt")
    call("inspect()", xcompat.inspect, "stamped.pt")
    call("explain()", xcompat.explain, "invalid load key, 'v'")
    error = call("check()", xcompat.check, "good.pt", "nonsense")
    facts["a malformed target raises a ValueError"] = isinstance(error, ValueError)


def describe_settings(facts):
    def verdicts(*words, **variables):
        with mock.patch.dict(os.environ, variables):
            output = run(["check", "models/foreign.pt", "--json", *words])[1]
        targets = json.loads(output)["files"][0]["targets"] if output else {}
        return {name: item["verdict"] for name, item in targets.items()}

    settings = 'targets = ["x86-1.6"]\nprovides = ["mine"]\nevidence = []\npayloads = []\nenvironments = {}\n'
    for name, text in (("xcompat.toml", settings), ("pyproject.toml", f"[tool.xcompat]\n{settings}")):
        path = write(name, text)
        facts[f"config in {name}"] = verdicts()
        path.unlink()
    write("other.toml", settings)
    facts["config by --config"] = verdicts("--config", "other.toml")
    facts["config by XCOMPAT_CONFIG"] = verdicts(XCOMPAT_CONFIG="other.toml")
    facts["targets by XCOMPAT_TARGETS"] = verdicts(XCOMPAT_TARGETS="x86-1.7")


def describe_interruptions(facts):
    with mock.patch.object(sys, "stdin") as stdin:
        stdin.buffer.read.side_effect = stdin.read.side_effect = KeyboardInterrupt
        facts["exit code after Ctrl-C"] = run(["explain"])[0]
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "xcompat", "completion", "bash"]
    facts["exit code into a closed pipe"] = subprocess.run(command, stdout=writer).returncode
    os.close(writer)


def describe_source(facts):
    """The reason codes, the variables and the probe are found by their text, wherever their files lie."""
    sources = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
    strings = set(re.findall(r'"([\w-]+)"', "".join(sources.values())))
    pages = "".join(path.read_text(encoding="utf-8") for path in CHECKOUT.glob("docs/**/reason-codes.md"))
    for code in re.findall(r"^#+ `([\w-]+)`", pages, re.MULTILINE):
        facts[f"reason code {code} is in the source"] = code in strings
    for name in strings & facts.documented:
        if re.fullmatch(r"XCOMPAT_\w+|TORCH_FORCE_\w+", name):
            facts[f"environment variable {name}"] = "in the source"
    for path, text in sources.items():
        if path.name == "__init__.py" and re.search(r'__all__ = [^\]]*"ramp"', text):
            describe_probe(facts, path)


def describe_probe(facts, init):
    """The probe imports torch, so each exported function is rebuilt here without its body."""
    assigned = [node for node in ast.parse(init.read_bytes()).body if isinstance(node, ast.Assign)]
    names = next(ast.literal_eval(node.value) for node in assigned if node.targets[0].id == "__all__")
    facts["xcompat_probe.__all__ include"] = sorted(names)
    for name in names:
        module = definition(init, name)
        if module:
            scope = {}
            exec(compile(module, name, "exec"), scope)
            facts.function(f"xcompat_probe.{name}", scope[name])


def definition(path, name):
    """A module with only the signature of the function that `path` defines or imports as `name`."""
    module = ast.parse(path.read_bytes())
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            node.body, node.decorator_list = ast.parse("pass").body, []
            module.body = [*ast.parse("from __future__ import annotations").body, node]
            return module
        if isinstance(node, ast.ImportFrom) and node.level and name in [item.name for item in node.names]:
            home = path.parents[node.level - 1].joinpath(*node.module.split("."))
            return definition(home / "__init__.py" if home.is_dir() else home.with_suffix(".py"), name)
    return None


def runtime(facts):
    write_files()
    describe_names(facts)
    describe_results(facts)
    describe_flags(facts, RUNTIME_COMMANDS)
    with mock.patch.dict(os.environ, PYTHONPATH=str(write("toy/pip.py", TOY_PIP).parent), PIP_NO_INDEX="1"):
        describe_commands(facts, RUNTIME_LINES)
    describe_settings(facts)
    describe_interruptions(facts)
    describe_source(facts)


def write_lab():
    """Write a toy build, a config, and evidence in the released format. Give the build's name."""
    machine = os.uname().machine
    platform = {"x86_64": "x86", "arm64": "aarch64"}.get(machine, machine)
    if sys.platform == "darwin":
        platform = "macos-x86" if platform == "x86" else "macos"
    toy = f"{platform}-1.99"
    site = write("site/torch.py", TOY_TORCH).parent
    write("site/numpy.py", TOY_NUMPY)
    start = f"PYTHONPATH={shlex.quote(str(site))} exec {shlex.quote(sys.executable)} -S -B"
    write("bin/python", f'#!/bin/sh\n{start} "$@"\n').chmod(0o755)
    write("mine.py", "from xcompat_probe import payload\n\n@payload()\ndef number():\n    return 1\n")
    write("unlocked.yml", "channels: [conda-forge]\ndependencies: [python=3.11, pytorch=1.97]\n")
    write(
        "xcompat.toml",
        f'payloads = ["mine.py"]\n[environments]\n"{toy}" = {{ python = "bin/python" }}\n'
        '"x86-1.98" = { absent = "no build" }\n"x86-1.97" = { spec = "unlocked.yml" }\n',
    )
    write("outcomes.csv", f"file,target,loads\ngood.pt,{toy},yes\n")
    for path in (SAMPLES / "evidence-1").iterdir():
        write(f"evidence-1/{path.name}", path.read_bytes())
    write_worse_evidence()
    return toy


def write_worse_evidence():
    """The sample evidence with every `ok` turned into an error, which gives conflicts and regressions."""
    index = json.loads(Path("evidence-1/index.json").read_bytes())
    for reader, part in index["columns"].items():
        text = gzip.decompress(Path(f"evidence-1/{part}").read_bytes()).replace(b'"ok"', b'"error"')
        index["columns"][reader] = hashlib.sha256(text).hexdigest()[:20] + ".json.gz"
        write(f"worse/{index['columns'][reader]}", gzip.compress(text))
    del index["sha256"]
    digest = hashlib.sha256(json.dumps(index, separators=(",", ":")).encode()).hexdigest()
    write("worse/index.json", json.dumps({**index, "sha256": digest}))


def describe_pipelines(facts):
    import yaml

    action = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())
    for name, item in action["inputs"].items():
        facts[f"action input {name} default"] = item.get("default")
    facts["action requires"] = [name for name, item in action["inputs"].items() if item.get("required")]
    facts["action outputs include"] = sorted(action.get("outputs", ()))
    for hook in yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_bytes()):
        names = "a.pt a.pth a.pth.tar a.ckpt a.ptl a.jit a.distcp pytorch_model.bin".split()  # noqa: SIM905
        facts[f"hook {hook['id']} runs"] = hook["entry"]
        facts[f"hook {hook['id']} files include"] = [name for name in names if re.search(hook["files"], name)]


def lab(facts):
    write_files()
    toy = write_lab()
    describe_flags(facts, [*LAB_COMMANDS, *(f"env {action}" for action in ENV_ACTIONS)])
    describe_commands(facts, LAB_LINES, toy)
    # On a machine that cannot build it, the environment counts as broken.
    code, output = run(["env", "doctor", "x86-1.6"])
    facts["exit code of env doctor is 3 when not built"] = code == (3 if "not built" in output else 1)
    # `env run` replaces its process with the command.
    command = [
        sys.executable,
        "-m",
        "xcompat",
        "env",
        "run",
        toy,
        "--",
        "python",
        "-c",
        "raise SystemExit(7)",
    ]
    facts["exit code of env run is that of its command"] = subprocess.run(command).returncode == 7
    # The sample config has every key of an environment, and `lock --check` starts none of them.
    config = str(SAMPLES / "config-1" / "xcompat.toml")
    facts["config with every key is read"] = run(["env", "lock", "--check", "x86-1.3", "--config", config])[0]
    facts["XCOMPAT_CACHE_DIR holds the cache"] = any(Path("cache").glob("*"))
    describe_pipelines(facts)


def documented_words():
    """Every word that the pages on the Python API and on the config show as code."""
    pages = [CHECKOUT / "docs" / "reference" / name for name in ("api.md", "config.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    code = "\n".join(re.findall(r"(?s)```.*?```|`[^`]+`", text))
    return re.findall(r"\w+", re.sub(r"#.*", "", code))


def main(part):
    facts = Facts(documented_words())
    for name in [name for name in os.environ if name.startswith("XCOMPAT_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        os.chdir(folder)
        os.environ["XCOMPAT_CACHE_DIR"] = os.path.join(folder, "cache")
        {"runtime": runtime, "lab": lab}[part](facts)
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(facts.items())]
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main(*sys.argv[1:])
