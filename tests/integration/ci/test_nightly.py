"""Runs the nightly workflow's own steps, with folders in place of machines and of GitHub's artifacts."""

import fnmatch
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.matrices import matrix
from xcompat.evidence.schema import Outcome, Row
from xcompat.evidence.storage import read_evidence, write_evidence
from xcompat.lab.environments.conda.programs import fetched_program

ROOT = Path(__file__).parents[3]
WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())
GROUPS = {"old": "x86-1.3", "new": "x86-1.6"}


class Night:
    def __init__(self, folder, results):
        self.folder, self.results = folder, results
        self.artifacts = folder / "artifacts"

    def run(self, last, lost=()):
        """The exit codes of the report job's commands. If groups are `lost`, so is the job of repairs."""
        shutil.copytree(last, self.artifacts / "last")
        for job in ("write", "read"):
            for group in GROUPS:
                if job == "write" or group not in lost:
                    assert set(self.job(job, group)) == {0}
        if not lost:
            assert set(self.job("repairs", "all")) == {0}
        return self.job("report", "all")

    def job(self, name, group):
        job = WORKFLOW["jobs"][name]
        machine = self.folder / f"{name}-{group}"
        machine.mkdir(parents=True, exist_ok=True)

        def filled(text):
            return text.replace("${{ matrix.group }}", group).replace(
                "${{ matrix.envs }}", GROUPS.get(group, "")
            )

        codes = []
        for step in job["steps"]:
            action, inputs = step.get("uses", ""), step.get("with", {})
            if action.startswith("actions/upload-artifact"):
                shutil.copytree(machine / inputs["path"], self.artifacts / filled(inputs["name"]))
            elif action.startswith("actions/download-artifact"):
                assert inputs["merge-multiple"]
                for artifact in fnmatch.filter(os.listdir(self.artifacts), inputs["pattern"]):
                    shutil.copytree(self.artifacts / artifact, machine / inputs["path"], dirs_exist_ok=True)
            elif step.get("run", "").startswith("xcompat "):
                env = {**os.environ, **{key: filled(value) for key, value in job.get("env", {}).items()}}
                script = self._narrowed(self.results / machine.name) + step["run"]
                if name == "repairs":
                    # The read jobs have measured the profiles, which take most of the time.
                    env["ENVS"], script = ",".join(GROUPS.values()), f"{script} --no-profiles"
                codes.append(subprocess.run(["bash", "-e", "-c", script], cwd=machine, env=env).returncode)
        return codes

    @staticmethod
    def _narrowed(results):
        """A shell function `xcompat`, which gives `matrix` a small suite and this machine's own cache."""
        extra = shlex.join(
            ["--payloads", "float32", "--settings", "zip,legacy", "-n", "0", "--results", str(results)]
        )
        command = shlex.join([sys.executable, "-m", "xcompat"])
        return f'xcompat() {{ if [ "$1" = matrix ]; then set -- "$@" {extra}; fi; {command} "$@"; }}\n'


@pytest.fixture(scope="module")
def first_night(environment, tmp_path_factory):
    for name in GROUPS.values():
        environment(name)
    folder = tmp_path_factory.mktemp("nightly")
    write_evidence(matrix([]), folder / "nothing")
    night = Night(folder / "first", folder / "results")
    # A night that compares nothing is no pass, but it still leaves its report for the next night.
    assert night.run(folder / "nothing") == [3, 0]
    return night


def test_the_workflows_pass_actionlint():
    program = shutil.which("actionlint") or fetched_program("actionlint", "1.7.*", "put actionlint on PATH")
    workflows = sorted((ROOT / ".github/workflows").glob("*.yml"))
    result = subprocess.run([program, *workflows], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.slow
def test_machines_that_share_nothing_read_each_others_files(first_night):
    report = first_night.artifacts / "report"
    evidence = read_evidence(report)
    assert not [cell for cell in evidence.cells() if cell.outcome is Outcome.UNMEASURED]
    assert "is a zip archive" in evidence.result(Row("x86-1.6", "float32", "zip"), "x86-1.3").message
    assert evidence.result(Row("x86-1.3", "float32", "legacy"), "x86-1.6").outcome is Outcome.OK
    for repair in ("convert", "xcompat.save"):
        assert evidence.result(Row("x86-1.6", "float32", repair), "x86-1.3").outcome is Outcome.OK
    assert {"index.html", "summary.md", "history.json"} <= set(os.listdir(report))


@pytest.mark.slow
def test_a_night_that_loses_a_machine_fails_and_still_reports(first_night, tmp_path):
    night = Night(tmp_path, first_night.results)
    assert night.run(first_night.artifacts / "report", lost=["old"])[0] == 1
    runs = json.loads((night.artifacts / "report/history.json").read_text())["runs"]
    # The history starts with the run that the first night was compared with.
    assert [run["missing"] for run in runs] == [[], [], ["x86-1.3"]]
