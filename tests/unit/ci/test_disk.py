"""Every job of the nightly workflow must fit the disk that GitHub promises for a runner."""

import ast
import functools
import re
from pathlib import Path

import pytest
import yaml

from support import real_work
from xcompat.config import Config, load_config
from xcompat.lab.environments import load_catalog
from xcompat.lab.model_matrix import generations

ROOT = Path(__file__).parents[3]
JOBS = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())["jobs"]
RUNNER_GB, DOWNLOAD_GB = 14, 1
BUILD = r"[a-z][\w-]*-[0-9]+\.[0-9]+(?:\+py[0-9]+\.[0-9]+)?"


@functools.cache
def catalog_of(config):
    return load_catalog(load_config(config) if config else Config())


def gigabytes(selections, config=None):
    catalog = catalog_of(config)
    # pip's newest torch is a CUDA build, as the catalog's newest is.
    chosen = [item for text in selections for item in catalog.select(text.replace("local", "x86-latest"))]
    return sum(item.entry.disk_gb for item in {item.built_as() for item in chosen})


def generations_gigabytes():
    every = generations.load_generations()
    return every[0].torch.entry.disk_gb + len(every) * generations.DISK_GB


def machines(name):
    """The gigabytes of environments on each machine that a job starts."""
    job = JOBS[name]
    script = "\n".join(step.get("run", "") for step in job["steps"])
    variables = job.get("env", {})
    if "tests/real" in script:
        yield from ((path.name, of_test_file(path)) for path in (ROOT / "tests/real").glob("test_*.py"))
    elif "xcompat models" in script:
        yield name, generations_gigabytes()
    elif "$ENVS" in script and "strategy" in job:
        yield from (
            (group["group"], gigabytes([group["envs"]])) for group in job["strategy"]["matrix"]["include"]
        )
    elif "$TORCH" in script:
        for group in job["strategy"]["matrix"]["include"]:
            yield group["torch"], gigabytes([f"windows-{group['torch'].rpartition('.')[0]}"])
    else:
        named = re.findall(r"--envs (\S+)", script.replace('"$ENVS"', variables.get("ENVS", "")))
        config = variables.get("XCOMPAT_CONFIG")
        yield name, gigabytes(named, config and ROOT / config)


def of_test_file(path):
    """An upper bound: every build that the file names, itself or through the shared names and fixtures."""
    text = path.read_text()
    words = {getattr(node, "id", None) or getattr(node, "arg", None) for node in ast.walk(ast.parse(text))}
    shared = [value for name, value in vars(real_work).items() if name.isupper() and name in words]
    if words & {"published", "lend_resnet"}:
        shared += [real_work.NEW, real_work.OLD]
    catalog = catalog_of(real_work.CONFIG)
    named = set(re.findall(BUILD, f"{text} {shared}")) & {
        name for name in catalog if catalog[name].is_obtainable()
    }
    return gigabytes(named, real_work.CONFIG) + (
        generations_gigabytes() if "load_generations" in words else 0
    )


@pytest.mark.parametrize("job", JOBS)
def test_a_job_fits_the_disk_of_a_runner(job):
    too_large = {machine: need for machine, need in machines(job) if need + DOWNLOAD_GB > RUNNER_GB}
    assert too_large == {}


def test_only_the_jobs_that_move_reports_build_nothing():
    assert [job for job in JOBS if not any(need for _, need in machines(job))] == ["last", "publish"]


def test_the_files_of_the_real_tests_do_not_share_a_disk():
    assert gigabytes([*real_work.BUILDS, real_work.LIBRARIES], real_work.CONFIG) > RUNNER_GB
    (script,) = [step["run"] for step in JOBS["real"]["steps"] if "tests/real" in step.get("run", "")]
    (loop,) = re.findall(r"for file in .*done", script, re.DOTALL)
    assert 'rm -rf "$RUNNER_TEMP/cache"' in loop
    assert 'XCOMPAT_CACHE_DIR="$RUNNER_TEMP/cache/' in script


def test_the_newest_torch_gets_what_the_newest_locked_build_has():
    steps = yaml.safe_load((ROOT / ".github/actions/lab/action.yml").read_text())["runs"]["steps"]
    (install,) = [step["run"] for step in steps if "newest" in step.get("if", "")]
    assert {"torch", "numpy", "dill", "safetensors"} <= set(install.split())
