"""What `convert --example` refuses before it starts a build."""

import pytest

from support.checkpoints import put, zip_file
from support.scripts import archive
from xcompat.cli import main
from xcompat.lab.verify.exporting import parse_examples


def test_an_example_is_a_shape_and_a_dtype():
    specs, file = parse_examples(["1x3X8", "1, 16:torch.int64", ":bool"])
    assert (specs, file) == ([([1, 3, 8], "float32"), ([1, 16], "int64"), ([], "bool")], None)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("script.pt out.pt2", "give its input with --example"),
        ("script.pt out.pt --example 1x4", "suffix .pt2"),
        ("script.pt absent/out.pt2 --example 1x4", "a folder that exists"),
        ("script.pt out.pt2 --example inputs.pt", "neither a shape nor a file"),
        ("script.pt out.pt2 --example 1x4:float", "does not know the dtype"),
        ("script.pt out.pt2 --example 99999x99999", "use a smaller example"),
        ("script.pt out.pt2 --example 1x4 --weights", "cannot be combined with --weights"),
        ("script.pt out.pt2 --example 1x4 --targets x86-1.13", "name targets from torch 2.6 on"),
        ("script.pt2 script.pt2 --example 1x4", "would replace its input"),
        ("eager.pt out.pt2 --example 1x4", "this file is for torch.load"),
    ],
)
def test_a_request_that_cannot_work_says_why(tmp_path, monkeypatch, capsys, words, message):
    script = archive("return x")
    files = {"script.pt": script, "script.pt2": script, "eager.pt": zip_file()}
    put(tmp_path, files)
    monkeypatch.chdir(tmp_path)
    assert main(["convert", *words.split()]) != 0
    assert message in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files
