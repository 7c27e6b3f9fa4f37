"""Pooling calls in TorchScript whose arguments act together."""

import pytest

from support.judging import repaired, said
from support.scripts import archive
from xcompat import Refused

FUNCTIONAL = """\
def _max_pool2d(input: Tensor,
    kernel_size: List[int],
    stride: List[int],
    padding: List[int]=[0, 0],
    dilation: List[int]=[1, 1],
    ceil_mode: bool=False,
    return_indices: bool=False) -> Tensor:
  return torch.max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode)
"""
FAILS, UNKNOWN = "fails script-meaning", "unknown script-meaning"


def scripted(arguments):
    body = f"_0 = __torch__.torch.nn.functional._max_pool2d\nreturn _0(x, {arguments}, False, )"
    return archive(body, records={"code/__torch__/torch/nn/functional.py": FUNCTIONAL})


@pytest.mark.parametrize(
    ("call", "on_old"),
    [
        ("max_pool2d(x, [1, 1], [2, 2], [0, 0], [1, 1], True)", FAILS),
        ("max_pool1d(x, [7], [9], ceil_mode=True)", FAILS),
        ("avg_pool3d(x, [3, 3, 2], [2, 2, 5], [1, 1, 0], True, False)", FAILS),
        ("max_pool2d(x, [3, 3], [2, 2], [0, 0], [1, 1], True)", "ok"),
        ("max_pool2d(x, [1, 1], [2, 2])", "ok"),
        ("avg_pool2d(x, [7, 7], annotate(List[int], []), [0, 0], True)", "ok"),
        ("avg_pool2d(x, [torch.size(x, 2), 2], [3, 2])", "ok"),
        ("avg_pool2d(x, [torch.size(x, 2), 2], [3, 2], [0, 0], True)", UNKNOWN),
        ("max_pool2d(x, [1, 1], [2, 2], [0, 0], [1, 1], self.training)", UNKNOWN),
    ],
)
def test_a_traced_call_is_judged_by_its_arguments(call, on_old):
    data = archive(f"return torch.{call}")
    assert [said(data, target) for target in ("x86-1.6", "x86-1.13")] == [on_old, "ok"]


def test_a_scripted_layer_is_judged_where_it_calls_torchs_function():
    assert said(scripted("[1, 1], [2, 2], [0, 0], [1, 1], True"), "x86-1.6") == FAILS
    assert said(scripted("[3, 3], [2, 2], [0, 0], [1, 1], True"), "x86-1.6") == "ok"


def test_a_variable_counts_only_if_it_is_set_once():
    call = "return torch.max_pool1d(x, [2], [step], [0], [1], True)"
    assert said(archive(f"step = 2\n{call}"), "x86-1.6") == "ok"
    changed = f"step = 2\nif self.training:\n  step = 3\nelse:\n  pass\n{call}"
    assert said(archive(changed), "x86-1.6") == UNKNOWN


def test_such_an_archive_is_not_lowered():
    def trace(kernel):
        return archive(f"return torch.max_pool1d(x, [{kernel}], [2], [0], [1], True)", version=10)

    assert said(repaired(trace(3), ["x86-1.6"]), "x86-1.6") == "ok"
    with pytest.raises(Refused, match="max_pool1d"):
        repaired(trace(1), ["x86-1.6"])
