from support.real_work import MIDDLE, NEW, same_outputs, verdicts


def test_a_torchvision_operator_works_only_where_it_is_registered(inside, tmp_path):
    path = tmp_path / "detection.pt"
    _, expected = inside(NEW, tmp_path, "detection", ["register"], ["trace", path])
    assert verdicts(path, ["x86-1.13", "android-1.13"], expect=3) == ["unknown", "unknown"]
    assert verdicts(path, ["x86-1.13"], "--provides", "torchvision", expect=0) == ["ok"]

    calls = (["run", path], ["register"], ["run", path])
    bare, _, registered = inside(MIDDLE, tmp_path, "detection", *calls, may_fail=True)
    assert "torchvision::roi_align" in bare["error"]
    assert registered["output"] == same_outputs(expected)
