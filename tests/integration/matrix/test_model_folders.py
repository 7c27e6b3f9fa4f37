"""A small part of the matrix of model folders, with two generations on a build that other tests use too."""

import contextlib

import pytest

from support.lab import xcompat
from xcompat.evidence.model_folders import FILE_NAME, Outcome, parse_folder_matrix, shipped_folder_matrix
from xcompat.lab.model_matrix.generations import load_generations
from xcompat.lab.model_matrix.probe import Probe

TORCH, OLD, NEW = "x86-2.13", "4.44", "5.27"
PAYLOADS = "architectures/gpt2,options/rope_theta,tokenization/generic_chat,adapters/rslora,damaged/compiled"
UNRULY = """
import os, time
from xcompat_inside.model_probe import payload

payload("unruly/crash", "", lambda folder: os.abort())
payload("unruly/hang", "", lambda folder: time.sleep(600))
payload("unruly/fine", "", lambda folder: print("a line on the output"))
"""


@pytest.fixture(scope="module")
def measure(environment, tmp_path_factory):
    environment(TORCH)
    folder = tmp_path_factory.mktemp("models")

    def run():
        options = ("--generations", f"{OLD},{NEW}", "--torch", TORCH, "--payloads", PAYLOADS)
        done = xcompat("models", *options, "--results", folder / "results", "--out", folder)
        return done, parse_folder_matrix((folder / FILE_NAME).read_bytes(), FILE_NAME)

    return run


def test_the_libraries_do_what_the_shipped_matrix_says(measure):
    _, matrix = measure()
    shipped = {cell[:3]: cell for cell in shipped_folder_matrix().cells}
    assert {cell.outcome for cell in matrix.cells} == set(Outcome)
    for cell in matrix.cells:
        for field in ("outcome", "part", "verdict", "conversion"):
            assert getattr(cell, field) == getattr(shipped[cell[:3]], field), cell


def test_a_second_run_measures_nothing_again(measure):
    (_, first), (done, second) = measure(), measure()
    assert (done.stderr, second.cells) == ("judging the pairs\n", first.cells)


def test_a_crash_or_a_hang_costs_one_folder(environment, tmp_path):
    environment(TORCH)
    (generation,) = load_generations([OLD], TORCH)
    generation.build()
    (tmp_path / "stand_ins").mkdir()
    (tmp_path / "stand_ins/unruly.py").write_text(UNRULY)
    names = ("crash", "hang", "fine")
    jobs = [{"do": "write", "payload": f"unruly/{name}", "folder": str(tmp_path)} for name in names]
    with contextlib.closing(Probe(generation.python, tmp_path / "stand_ins", timeout=3)) as probe:
        assert list(probe.ask(jobs)) == [
            {"crashed": "killed by SIGABRT"},
            {"crashed": "timed out after 3 s"},
            {"parts": {}, "expected": {}},
        ]
