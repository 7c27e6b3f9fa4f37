"""The shipped evidence is a measurement of today's payloads, probe and locks.

It is whole: builds that need an emulator met only some of the others, but every pair has an answer.
"""

from pathlib import Path

from xcompat.config import Config
from xcompat.evidence import SHIPPED, load_evidence
from xcompat.evidence.basis import basis_of
from xcompat.evidence.inference import Predictor
from xcompat.evidence.schema import Outcome, Row, environment_of
from xcompat.evidence.twins import filled_cells
from xcompat.lab.environments import load_catalog
from xcompat.lab.environments.conda.emulated import EmulatedEnvironment
from xcompat.lab.matrix.suite import load_suite
from xcompat.lab.probe_source import parts_used, sections
from xcompat.targets.names import parse_target

AGAIN = "measure again, as CONTRIBUTING.md says"
EMULATED = {name for name, item in load_catalog(Config()).items() if isinstance(item, EmulatedEnvironment)}


def test_it_has_todays_payloads():
    shipped = {name: payload.digest for name, payload in load_evidence().payloads.items()}
    assert shipped == {name: payload.digest for name, payload in load_suite(Config()).payloads.items()}, AGAIN


def test_it_comes_from_todays_probe_and_locks():
    catalog = load_catalog(Config())
    for name, environment in load_evidence().environments.items():
        assert environment.problem == ""
        measured = [
            item for item in sections() if name not in EMULATED or load_evidence().profile(name, item)
        ]
        assert environment.probe_parts == parts_used(catalog[name].target.platform, measured), AGAIN
        # A Debian build here may have drifted from its list, which is a warning and not an error.
        if catalog[name].kind != "debian":
            assert environment.fingerprint == catalog[name].fingerprint(), AGAIN


def test_it_has_every_linux_build_in_the_catalog():
    catalog = load_catalog(Config())
    wanted = {name for name, item in catalog.items() if item.is_obtainable() and not name.startswith("macos")}
    assert wanted - EMULATED <= set(load_evidence().environments) <= wanted


def test_a_stock_setting_is_unmeasured_only_where_cpp_has_no_lite_interpreter():
    stock = load_suite(Config()).settings
    gaps = (cell for cell in load_evidence().cells() if cell.outcome is Outcome.UNMEASURED)
    gaps = (cell for cell in gaps if EMULATED.isdisjoint((cell.writer, environment_of(cell.reader))))
    found = {(cell.reader, cell.setting) for cell in gaps if cell.setting in stock}
    old = ("libtorch-1.4", "libtorch-1.6", "libtorch-1.9")
    assert found == {(reader, setting) for reader in old for setting in ("lite", "flatbuffer")}


def test_every_pair_of_builds_has_an_answer_for_every_essential_file():
    """A pair that never met is inferred, and may leave only a few of the rarer files unknown."""
    evidence = load_evidence()
    cells, stock = filled_cells(evidence), load_suite(Config()).settings
    files = [(item, name) for item in evidence.payloads.values() for name in item.settings if name in stock]
    essential = [(payload, setting) for payload, setting in files if payload.essential]
    for writer in (name for name, item in evidence.environments.items() if item.containers):
        for reader in evidence.readers:
            tried = essential if cells.have_met(writer, reader) else files
            results = ((item, cells.result(Row(writer, item.name, how), reader)) for item, how in tried)
            unknown = [item for item, result in results if result.outcome is Outcome.UNMEASURED]
            assert not any(item.essential for item in unknown), (writer, reader)
            # libtorch and torch_xla are meant to differ from their twins, so more of them stays unknown.
            is_special = any(name.startswith(("libtorch", "xla")) for name in (writer, reader))
            assert is_special or len(unknown) <= len(files) // 20, (writer, reader)


def test_every_payload_works_on_some_build():
    """A payload with a mistake in it would pass for one that no writer has the feature for."""
    evidence = load_evidence()
    columns = map(evidence.column, evidence.readers)
    working = {row.payload for column in columns for row in column if column[row].outcome is Outcome.OK}
    # No reader imports torchvision; tests/real loads such an archive where one does.
    assert set(evidence.payloads) - working == {"traced_roi_align"}
    refusal = evidence.result(Row("x86-2.9", "traced_roi_align", "torchscript"), "x86-2.9")
    assert "Unknown builtin op: torchvision::roi_align" in refusal.message


def test_no_cell_contradicts_the_rules():
    assert [name for name, section in load_evidence().profile_sources if section == "contradictions"] == []


def test_a_file_on_which_the_arm_builds_disagree_is_not_inferred():
    evidence = load_evidence()
    predictor = Predictor(basis_of(parse_target("aarch64-1.10"), evidence), evidence)
    assert predictor.result(Row("x86-1.10", "float32", "zip")).outcome is Outcome.OK
    assert "disagree" in predictor.result(Row("x86-1.10", "traced_dynamic_quantized", "torchscript")).message


def test_it_is_small():
    assert sum(path.stat().st_size for path in Path(SHIPPED).iterdir()) < 3_000_000
