"""A run that measures only some sections of the profiles."""

import contextlib

import pytest

from xcompat.config import Config
from xcompat.errors import UsageError
from xcompat.lab.matrix.run import MatrixRun, Request


def request(folder, *sections):
    return Request(Config(), ["x86-1.6"], sections=sections, builds_here=False, results=folder)


def test_it_plans_those_sections_and_no_cells(tmp_path):
    run = MatrixRun(request(tmp_path, "Export, census"))
    with contextlib.closing(run.store):
        work = run.first_work()
    assert [batch.action for batch in work.batches] == ["identify", "profile", "profile"]
    assert work.jobs == [{}, {"section": "census"}, {"section": "export"}]


def test_a_misspelled_section_is_refused(tmp_path):
    with pytest.raises(UsageError, match="no section 'behavior'"):
        MatrixRun(request(tmp_path, "behavior"))
