"""What each format says of a file's content, through the methods of `Format`."""

import pytest

from support import checkpoints as toy
from support import scripts
from support.releases import safetensors_file
from xcompat.errors import NotACheckpoint
from xcompat.formats import drafts
from xcompat.formats.model.nodes import Dict
from xcompat.formats.model.tensors import tensors
from xcompat.formats.reader import open_checkpoint


def opened(data):
    return open_checkpoint(data, other_loaders=True)


@pytest.mark.parametrize("make", [toy.zip_file, toy.legacy_file, safetensors_file])
def test_every_file_of_weights_gives_its_names_and_its_saved_form(make):
    checkpoint = opened(make(("a", "b")))
    saved = checkpoint.format.as_saved(checkpoint)
    assert checkpoint.format.keys(checkpoint) == saved.format.keys(saved) == ["a", "b"]
    assert (saved is not checkpoint) == saved.is_draft == checkpoint.format.holds_only_tensors
    assert checkpoint.format.state_dict(checkpoint) is None


def test_safetensors_lists_its_tensors_and_its_drafts_keep_the_metadata():
    checkpoint = opened(safetensors_file("ab"))
    saved = checkpoint.format.as_saved(checkpoint)
    listed = [(one.dtype, tuple(one.shape), one.nbytes) for one in checkpoint.format.tensors(checkpoint)]
    assert listed == [(tensor.dtype, tensor.shape, tensor.nbytes) for tensor, _ in tensors(saved)]
    part = drafts.with_root(saved, Dict(saved.root.entries[1:]))
    assert (part.format.keys(part), part.metadata, part.is_draft) == (["b"], {"format": "pt"}, True)
    assert part.storages[0].data.read() == saved.storages[1].data.read()


def test_a_torchscript_model_has_a_state_dict_and_no_saved_form():
    data = scripts.archive(members='__parameters__ = ["w"]', state={"w": scripts.tensor()})
    checkpoint = opened(data)
    weights = checkpoint.format.state_dict(checkpoint)
    assert weights.format.keys(weights) == ["w"]
    with pytest.raises(NotACheckpoint, match="TorchScript model"):
        checkpoint.format.as_saved(checkpoint)
