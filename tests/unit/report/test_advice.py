"""The page's advice never contradicts the cells beside it."""

from support.matrices import shipped_part
from xcompat.advice import remedies
from xcompat.evidence.schema import Outcome, Row
from xcompat.report import page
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
        assert not any(words in by_hand for words in usual), (row, reader)
