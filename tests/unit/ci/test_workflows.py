import re
from pathlib import Path

import pytest
import yaml

from xcompat.config import Config
from xcompat.lab.environments import load_catalog

ROOT = Path(__file__).parents[3]
WORKFLOWS = sorted((ROOT / ".github/workflows").glob("*.yml"))
ACTIONS = [ROOT / "action.yml", *(ROOT / ".github/actions").glob("*/action.yml")]


@pytest.mark.parametrize("path", WORKFLOWS + ACTIONS, ids=lambda path: str(path.relative_to(ROOT)))
def test_actions_are_pinned_and_no_input_is_spliced_into_a_script(path):
    document = yaml.safe_load(path.read_text())
    holders = document["jobs"].values() if "jobs" in document else [document["runs"]]
    for step in (step for holder in holders for step in holder["steps"]):
        assert "uses" not in step or re.fullmatch(r"\./.+|actions/[\w-]+@[0-9a-f]{40}", step["uses"])
        assert "${{" not in step.get("run", "")


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_only_the_job_that_runs_no_code_may_write(path):
    workflow = yaml.safe_load(path.read_text())
    assert workflow["permissions"] == {}
    for job in workflow["jobs"].values():
        if "write" in job["permissions"].values():
            assert [step["uses"].partition("@")[0] for step in job["steps"]] == ["actions/deploy-pages"]


def test_the_nightly_groups_hold_each_environment_of_the_catalog_once():
    catalog = load_catalog(Config())
    jobs = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())["jobs"]
    for job in ("write", "read"):
        selections = [group["envs"] for group in jobs[job]["strategy"]["matrix"]["include"]]
        selections.remove("local")
        measured = [environment.name for text in selections for environment in catalog.select(text)]
        assert sorted(measured) == sorted(name for name, item in catalog.items() if item.is_obtainable())


def test_a_second_attempt_of_the_report_uploads_the_site_under_another_name():
    jobs = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())["jobs"]
    (upload,) = [step for step in jobs["report"]["steps"] if "upload-pages-artifact" in step.get("uses", "")]
    assert "${{ github.run_attempt }}" in upload["with"]["name"]
    # The name comes from the report job, because `publish` can be re-run alone.
    assert jobs["report"]["outputs"]["site-artifact"] == upload["with"]["name"]
    assert jobs["publish"]["steps"][0]["with"]["artifact_name"] == "${{ needs.report.outputs.site-artifact }}"
