from pathlib import Path

from xcompat.evidence import SHIPPED
from xcompat.evidence.storage import is_whole_part, part_names


def test_the_shipped_evidence_matches_its_checksums():
    """Reading it skips them, to start quickly."""
    names = part_names(Path(SHIPPED, "index.json").read_bytes(), "that is shipped")
    assert names
    assert [name for name in names if not is_whole_part(name, Path(SHIPPED, name).read_bytes())] == []
