"""The page's advice never contradicts the cells beside it."""

import re

import pytest

from support.matrices import shipped_part
from xcompat.advice import remedies
from xcompat.evidence import load_evidence
from xcompat.evidence.schema import Outcome, Result, Row
from xcompat.report import page
from xcompat.report.causes import CauseFinder
from xcompat.report.model import Report
from xcompat.report.table import CellTable


def test_each_failed_cell_has_the_fixes_that_work_and_no_other():
    evidence = shipped_part(["x86-1.3", "x86-2.13", "s390x-1.13"])
    data = page.document(Report(CellTable(evidence), targets=()))
    advised = {
        (Row(evidence.writers[writer], *data["files"][place]), reader): data["advice"][advice]
        for reader, files in data["failures"].items()
        for place, entries in files.items()
        for _, advice, writers in entries
        for writer in data["writerSets"][writers]
    }
    assert advised.keys() == {(cell[:3], cell.reader) for cell in evidence.cells() if cell.outcome.fails}
    for (row, reader), (fixes, by_hand, _) in advised.items():
        default = evidence.environments[row.writer].containers[0]
        settings = [evidence.settings[name] for name in evidence.payloads[row.payload].settings]
        results = {item: evidence.result(row._replace(setting=item.name), reader) for item in settings}
        working = {
            remedies.setting_call(item, default) for item in settings if results[item].outcome is Outcome.OK
        }
        untrusted = {fix for fix in fixes if "weights_only" not in fix}
        assert untrusted <= working, (row, reader)
        assert bool(untrusted) == bool(working), (row, reader)
        helps = evidence.result(row, f"{reader}+trusted").outcome is Outcome.OK
        assert any(fix.startswith("torch.load") for fix in fixes) == helps, (row, reader)
        usual = (remedies.CONTAINER_FLAG, remedies.TRUST, remedies.AS_ZIP)
        if evidence.result(row._replace(setting="convert"), reader).outcome is not Outcome.UNMEASURED:
            assert remedies.CONVERT not in by_hand, (row, reader)
        assert not any(words in by_hand for words in usual), (row, reader)


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("x86-1.6 tensor_subclass zip x86-1.7", ""),
        ("x86-1.13 lite_linear flatbuffer s390x-1.13", "script-byte-order"),
        ("s390x-1.13 tensor_subclass zip x86-1.8", "missing-global"),
        ("s390x-1.13 traced_gelu torchscript x86-1.11", "container-version"),
        ("s390x-1.13 float32 zip x86-1.13", "byte-order"),
    ],
)
def test_a_cause_is_that_of_the_cells_own_failure(cell, code):
    evidence, (*row, reader) = load_evidence(), cell.split()
    cause = CauseFinder(evidence).cause(Row(*row), reader, evidence.result(Row(*row), reader))
    assert cause.code == code
    assert "not measured" not in cause.message


def test_byte_order_is_never_the_cause_between_machines_that_share_it():
    evidence = shipped_part(["x86-1.6", "x86-1.7", "x86-1.13", "aarch64-2.4", "s390x-1.13"])
    finder = CauseFinder(evidence)
    cells = [
        cell for cell in evidence.cells() if cell.outcome.fails and "s390x" not in cell.writer + cell.reader
    ]
    causes = {finder.cause(Row(*cell[:3]), cell.reader, Result(*cell[4:6])).message for cell in cells}
    assert len(causes) > 10
    assert [text for text in causes if re.search("endian|byte order|not measured", text)] == []
