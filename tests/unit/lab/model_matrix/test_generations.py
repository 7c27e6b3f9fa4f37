import shutil

import pytest

from xcompat.errors import ConfigError, UsageError
from xcompat.evidence.model_folders import shipped_folder_matrix
from xcompat.lab.model_matrix import generations
from xcompat.lab.model_matrix.generations import load_generations
from xcompat.lab.model_matrix.measuring import source_digest


def test_each_generation_has_a_lock_with_hashes_and_without_a_host_or_a_torch():
    found = load_generations()
    assert len(found) >= 4
    for generation in found:
        text = generation.lock_path.read_text()
        assert generation.versions()["transformers"].startswith(f"{generation.name}.")
        assert "://" not in text
        assert "torch" not in generation.pins()
        assert text.count(" \\\n    --hash=sha256:") >= len(generation.pins())


def test_a_lock_that_no_longer_matches_its_spec_is_refused(tmp_path, monkeypatch):
    (generation,) = load_generations(["4.44"])
    monkeypatch.setattr(generations, "HOME", shutil.copytree(generations.HOME, tmp_path / "copy"))
    generation.spec_path.write_text(generation.spec_path.read_text().replace("4.44.2", "4.44.1"))
    with pytest.raises(ConfigError, match=r"--lock --generations 4\.44"):
        generation.pins()


def test_an_unknown_generation_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"choose from 4\.30, 4\.44"):
        load_generations(["4.4"])


def test_the_shipped_matrix_was_measured_with_these_payloads_and_locks():
    assert shipped_folder_matrix().digest == source_digest(load_generations())
