import pytest

from support import checkpoints as toy
from xcompat.errors import CannotConvert
from xcompat.formats import reader, registry
from xcompat.formats.containers.zip.format import ZipFormat
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.writer import Layout, lay_out, layouts_for


class Toy(Format):
    name = "toy"

    def recognises(self, head, source):
        return head.startswith(b"TOY")

    def read(self, source, formats):
        checkpoint = Checkpoint(self, source)
        checkpoint.root = source.read(3)
        return checkpoint


class ZippedToy(ZipFormat):
    name = "zipped toy"
    marker_members = ("toy",)

    def read_members(self, checkpoint):
        checkpoint.root = checkpoint.members["toy"].read()


@pytest.mark.parametrize(
    ("format", "data"), [(Toy(), b"TOYabc"), (ZippedToy(), toy.zipped({"a/toy": b"abc"}))]
)
def test_a_listed_format_is_read(monkeypatch, format, data):
    monkeypatch.setattr(registry, "FORMATS", (*registry.FORMATS, format))
    checkpoint = reader.open_checkpoint(data)
    assert (checkpoint.format, checkpoint.root) == (format, b"abc")


def test_a_format_need_not_write():
    assert layouts_for(Checkpoint(Toy())) == []
    with pytest.raises(CannotConvert, match="does not write toy files"):
        lay_out(Checkpoint(registry.ZIP), Layout(Toy()), {})


@pytest.mark.parametrize("format", registry.FORMATS, ids=lambda format: format.name)
def test_a_format_has_its_own_name_and_converts_only_to_formats_that_write(format):
    assert registry.BY_NAME[format.name] is format
    for layout in layouts_for(Checkpoint(format)):
        assert lay_out(Checkpoint(format), layout, {}).size > 0
