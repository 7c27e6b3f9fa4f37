import struct

import pytest

from support.releases import safetensors_file, safetensors_from
from xcompat.errors import NotACheckpoint
from xcompat.formats.io.blobs import Memory
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.salvage import salvage

ENTRY = '{"dtype":"U8","shape":[2],"data_offsets":[0,2]}'


def with_entry(entry, size=2, more=""):
    return safetensors_from(f'{{"w":{entry}{more}}}'.encode(), bytes(size))


def test_the_header_is_read_and_no_value_is():
    header = open_checkpoint(safetensors_file("ab"), other_loaders=True).content
    assert (list(header.tensors), header.metadata) == (["a", "b"], {"format": "pt"})


def test_code_that_needs_a_torch_load_file_is_told_what_it_is():
    with pytest.raises(NotACheckpoint, match="a safetensors file"):
        open_checkpoint(safetensors_file())


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (safetensors_file()[:-1], "truncated", "1 byte is missing"),
        (safetensors_file()[:20], "truncated", "within its header"),
        (safetensors_file() + b"\0", "corrupt", "1 bytes follow"),
        (struct.pack("<Q", 100_000_001) + b'{"', "corrupt", "reads up to 100,000,000"),
        (with_entry(ENTRY, more=f',"v":{ENTRY}'), "corrupt", "overlaps"),
        (with_entry(ENTRY.replace("[0,2]", "[1,3]"), 3), "corrupt", "a gap"),
        (with_entry(ENTRY.replace("[2]", "[3]")), "corrupt", "shape does not match"),
        (with_entry(ENTRY.replace("[2]", "[2.0]")), "corrupt", "a list of sizes"),
        (with_entry(ENTRY.replace("[2]", "[-1,-2]")), "corrupt", "shape does not match"),
        (with_entry(ENTRY.replace("[2]", "[true,2]")), "corrupt", "a list of sizes"),
        (with_entry(ENTRY.replace("[0,", "[-0,")), "corrupt", "two offsets"),
        (with_entry(ENTRY.replace("U8", "U9")), "corrupt", "unknown dtype 'U9'"),
        (with_entry(ENTRY.replace("{", '{"dtype":"U8",')), "corrupt", "twice"),
        (with_entry(ENTRY, more=',"__metadata__":{},"__metadata__":{}'), "corrupt", "twice"),
        (with_entry(ENTRY, more=',"__metadata__":{"a":1,"a":"1"}'), "corrupt", "table of strings"),
        (with_entry(ENTRY, 4, ',"w":' + ENTRY.replace("[0,2]", "[2,4]")), "corrupt", "a gap"),
        (with_entry(ENTRY.replace("U8", "U9"), more=f',"w":{ENTRY}'), "corrupt", "unknown dtype"),
        (with_entry(ENTRY.replace("[2]", "[-1]"), more=f',"w":{ENTRY}'), "corrupt", "a list of sizes"),
        (with_entry(ENTRY.replace("{", '{"x":NaN,')), "corrupt", "NaN"),
        (with_entry(ENTRY, more=',"__metadata__":{"a":1}'), "corrupt", "table of strings"),
        (with_entry(ENTRY, more=',"__metadata__":{"a":"\\ud800"}'), "corrupt", "not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(data, code, words):
    with pytest.raises(NotACheckpoint, match=words) as raised:
        open_checkpoint(data, other_loaders=True)
    assert raised.value.code == code


# safetensors 0.3.1, 0.4.4, 0.6.2 and 0.8.0 all load these.
@pytest.mark.parametrize(
    "data",
    [
        with_entry(ENTRY, more=f',"w":{ENTRY}'),
        with_entry('{"dtype":"I8","shape":[7],"data_offsets":[5,9]}', more=f',"w":{ENTRY}'),
        with_entry(ENTRY.replace("{", '{"x":1,"x":{"dtype":1,"dtype":2},')),
        with_entry('["U8",[2],[0,2]]'),
    ],
    ids=["the same entry", "another entry", "unknown fields", "fields as a list"],
)
def test_the_last_of_a_repeated_name_counts(data):
    checkpoint = open_checkpoint(data, other_loaders=True)
    assert checkpoint.format.tensors(checkpoint) == [("w", "uint8", [2], "cpu", 2)]


def test_the_last_of_a_repeated_metadata_key_counts():
    data = with_entry(ENTRY, more=',"__metadata__":{"a":"1","a":"2"}')
    assert open_checkpoint(data, other_loaders=True).metadata == {"a": "2"}


def salvaged(data):
    with pytest.raises(NotACheckpoint) as raised:
        open_checkpoint(data, other_loaders=True)
    return salvage(Memory(data), raised.value)


@pytest.mark.parametrize("extra", [bytes(24), b"\r\n"])
def test_salvage_cuts_trailing_bytes(extra):
    checkpoint, lost = salvaged(safetensors_file("ab") + extra)
    assert (checkpoint.source.read(), lost) == (safetensors_file("ab"), [])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (safetensors_file()[:-1], "1 byte is missing"),
        (safetensors_from(f'{{"w":{ENTRY}}}'.encode().replace(b"2]", b"3]"), b"\r\nab"), "CR LF"),
        (b"<!DOCTYPE html><html>", "web page"),
    ],
)
def test_salvage_raises_where_it_cannot_help(data, words):
    with pytest.raises(NotACheckpoint, match=words):
        salvaged(data)
