"""What each entry writes. Whether the libraries then read it is measured by `xcompat models`."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xcompat.model_folders.contents import Contents, Stored, Weights
from xcompat.model_folders.problems import Problem
from xcompat.model_folders.repairs import repair
from xcompat.model_folders.repairs.entries import ENTRIES

ADAPTER, TOKENIZER_CONFIG = "adapter_config.json", "tokenizer_config.json"


def folder(files, weights=None):
    data = {
        name: item if isinstance(item, bytes) else json.dumps(item).encode() for name, item in files.items()
    }
    stored = {
        file: Weights({name: Stored(file, name, "float32", (1,), 4) for name in names}, {})
        for file, names in (weights or {}).items()
    }
    return Contents("in", data, stored, {}, {})


def applied(words, contents, **details):
    """Apply the first entry whose description has `words`, with a judge that passes any change."""
    entry = next(entry for entry in ENTRIES if words in entry.description)
    problem = Problem(next(iter(entry.codes)), "", part=next(iter(entry.parts)), **details)
    return repair(contents, lambda candidate: [problem] if candidate is contents else [], [entry])[0]


def names(contents):
    return {file: list(weights.tensors) for file, weights in contents.weights.items()}


def test_rotary_parameters_are_spelled_both_ways_in_nested_configs_too():
    parameters = {"rope_type": "yarn", "rope_theta": 5e5, "factor": 4.0}
    text = {"model_type": "a", "rope_parameters": parameters}
    found = applied("such as rope_theta", folder({"config.json": {"text_config": text}}))
    expected = {**text, "rope_theta": 5e5, "rope_scaling": {"type": "yarn", "factor": 4.0}}
    assert found.table("config.json") == {"text_config": expected}


def test_an_option_is_turned_off_only_in_the_configs_that_have_it():
    config = {"text_config": {"model_type": "a", "attn_logit_softcapping": 50.0}}
    found = applied("turned off the capping", folder({"config.json": config}))
    assert found.table("config.json") == {"text_config": {"model_type": "a", "attn_logit_softcapping": None}}


def test_a_tagged_infinity_becomes_a_number():
    found = applied("infinity", folder({"config.json": {"limit": [0, {"__float__": "Infinity"}]}}))
    assert found.table("config.json") == {"limit": [0, math.inf]}


def test_only_options_that_the_config_leaves_to_a_default_are_stated():
    target = {"config": {"experts": 128, "width": 1, "same": 2, "dtype": "a"}}
    writer = {"config": {"experts": 4, "width": 9, "same": 2, "dtype": "b", "new": 3}}
    found = applied("wrote out the options", folder({"config.json": {"width": 1}}), views=(target, writer))
    assert found.table("config.json") == {"width": 1, "experts": 4}


def test_a_key_is_dropped_only_if_the_writer_says_that_it_does_not_matter():
    config = {"r": 8, "at_default": None, "set": False, "unknown": None, "peft_version": "1"}
    target = {key: {"heeded": key == "r"} for key in config}
    writer = {key: {"matters": key in ("set", "peft_version")} for key in config if key != "unknown"}
    views = tuple({"options": {ADAPTER: side}} for side in (target, writer))
    found = applied("removed the options that the target lacks", folder({ADAPTER: config}), views=views)
    assert list(found.table(ADAPTER)) == ["r", "set", "unknown"]


def test_rank_stabilization_keeps_the_scale_of_each_rank():
    config = {"r": 16, "lora_alpha": 8, "use_rslora": True, "rank_pattern": {"v": 4}}
    found = applied("rank stabilization", folder({ADAPTER: config})).table(ADAPTER)
    assert "use_rslora" not in found
    assert (found["lora_alpha"] / 16, found["alpha_pattern"]["v"] / 4) == (
        8 / math.sqrt(16),
        8 / math.sqrt(4),
    )


def test_a_merge_of_tokens_with_a_space_is_not_written_as_text():
    plain, spaced = (folder({"tokenizer.json": {"model": {"merges": [["a", b]]}}}) for b in ("é", " b"))
    assert applied("merges", plain).table("tokenizer.json") == {"model": {"merges": ["a é"]}}
    assert applied("merges", spaced) is spaced


def test_each_tokenizer_of_a_pipeline_gets_its_vocabulary_files():
    pairs = {"type": "BPE", "vocab": {"a": 0, "aa": 1}, "merges": [["a", "a"]]}
    pieces = {"type": "WordPiece", "vocab": {"##b": 1, "a": 0}}
    found = applied(
        "vocabulary",
        folder({"one/tokenizer.json": {"model": pairs}, "two/tokenizer.json": {"model": pieces}}),
    )
    assert found.table("one/vocab.json") == pairs["vocab"]
    assert (found.files["one/merges.txt"], found.files["two/vocab.txt"]) == (
        b"#version: 0.2\na a\n",
        b"a\n##b\n",
    )


@pytest.mark.parametrize(("name", "has_types"), [("TokenizersBackend", False), ("BertTokenizer", True)])
def test_the_generic_class_returns_token_types_if_the_one_it_replaces_did(name, has_types):
    files = {"config.json": {"type_vocab_size": 2}, "tokenizer.json": {}}
    found = applied("generic", folder({**files, TOKENIZER_CONFIG: {"tokenizer_class": name}}))
    assert ("token_type_ids" in found.table(TOKENIZER_CONFIG)["model_input_names"]) == has_types


def test_chat_templates_are_copied_by_name_as_python_reads_them():
    files = {"chat_template.jinja": b"a\r\nb", "additional_chat_templates/tools.jinja": "é".encode()}
    found = applied("into the tokenizer's config", folder(files))
    expected = [{"name": "default", "template": "a\nb"}, {"name": "tools", "template": "é"}]
    assert found.table(TOKENIZER_CONFIG) == {"chat_template": expected}
    assert files.items() <= found.files.items()


def test_ways_of_pooling_in_another_order_have_no_flags():
    ordered, reversed_ = (
        folder({"1_Pooling/config.json": {"embedding_dimension": 4, "pooling_mode": modes}})
        for modes in (["cls", "mean"], ["mean", "cls"])
    )
    found = applied("pooling as flags", ordered).table("1_Pooling/config.json")
    assert [key for key, value in found.items() if value is True] == [
        "pooling_mode_cls_token",
        "pooling_mode_mean_tokens",
    ]
    assert applied("pooling as flags", reversed_) is reversed_


def sharded(first, second):
    shards = {"model-1.safetensors": first, "model-2.safetensors": second}
    places = {name: file for file, listed in shards.items() for name in listed}
    return folder({"model.safetensors.index.json": {"weight_map": places}}, shards)


def test_joined_shards_keep_every_tensor_and_lose_their_index():
    found = applied("joined the shards", sharded(["a"], ["b"]))
    assert (names(found), found.files) == ({"model.safetensors": ["a", "b"]}, {})
    assert found.weights["model.safetensors"].tensors["b"].file == "model-2.safetensors"


def test_shards_in_another_format_get_their_own_index():
    found = applied("stored the weights with torch.save", sharded(["a"], ["b"]))
    places = {"a": "pytorch_model-00001-of-00002.bin", "b": "pytorch_model-00002-of-00002.bin"}
    assert list(found.files) == ["pytorch_model.bin.index.json"]
    assert found.table("pytorch_model.bin.index.json") == {"weight_map": places}
    assert names(found) == {file: [name] for name, file in places.items()}


def test_a_prefix_leaves_the_index_too_and_a_layer_named_module_stays():
    found = applied("prefix from", sharded(["module._orig_mod.a.module.b"], ["c._orig_mod.d"]))
    assert list(found.table("model.safetensors.index.json")["weight_map"]) == ["a.module.b", "c.d"]
    assert list(names(found).values()) == [["a.module.b"], ["c.d"]]


@pytest.mark.parametrize(
    ("words", "contents"),
    [
        ("prefix from", sharded(["module.a"], ["a"])),
        ("prefix from", sharded(["module.a", "a"], ["b"])),
        ("joined the shards", sharded(["a", "b"], ["a", "c"])),
        ("weights as safetensors", folder({}, {"pytorch_model.bin": ["a"], "model.safetensors": ["b"]})),
    ],
)
def test_no_tensor_takes_the_place_of_another(words, contents):
    assert applied(words, contents) is contents


@pytest.mark.parametrize(
    ("stored", "missing", "expected"),
    [
        (["a.w", "b.w"], ["text.a.w", "text.b.w"], ["text.a.w", "text.b.w"]),
        (["net.a.w", "net.b.w"], ["a.w", "b.w"], ["a.w", "b.w"]),
        (["ema.a.w", "net.a.w"], ["a.w"], ["ema.a.w", "net.a.w"]),
        (["a.w"], ["text.a.w", "text.b.w"], ["a.w"]),
        (
            ["eye.net.a.w", "eye.net.b.w"],
            ["eye.x.net.a.w", "eye.x.net.b.w"],
            ["eye.x.net.a.w", "eye.x.net.b.w"],
        ),
        (["score.w", "score.b"], ["pooler.w", "pooler.b"], ["score.w", "score.b"]),
    ],
)
def test_a_prefix_is_matched_only_if_every_name_then_fits(stored, missing, expected):
    views = ({"missing": missing, "unused": stored}, {})
    assert names(applied("the prefix that", folder({}, {"m": stored}), views=views)) == {"m": expected}


def test_a_prefix_that_only_the_loader_adds_stays_out_of_the_file():
    views = (
        {"missing": ["model.eye.x.a.w", "model.eye.x.b.w"], "unused": ["model.eye.a.w", "model.eye.b.w"]},
        {},
    )
    found = applied("the prefix that", folder({}, {"m": ["eye.a.w", "eye.b.w", "a.w"]}), views=views)
    assert names(found) == {"m": ["eye.x.a.w", "eye.x.b.w", "a.w"]}


def test_a_tied_weight_is_stored_under_the_name_that_the_target_misses():
    views = ({"missing": ["head", "other"]}, {"tied": [["words", "head", "decoder"]]})
    found = applied("stored tied weights", folder({}, {"m": ["words"]}), views=views)
    assert {name: stored.name for name, stored in found.weights["m"].tensors.items()} == {
        "words": "words",
        "head": "words",
    }


def test_only_an_option_that_the_writer_does_not_know_is_removed_as_ignored():
    config = {"text": {"stale": 1, "known": 2, "read": 3}}
    target = {f"text.{key}": {"matters": True} for key in config["text"]}
    writer = {path: {"heeded": path == "text.read", "known": path == "text.known"} for path in target}
    views = tuple({"options": {"config.json": side}} for side in (target, writer))
    found = applied("that the writer ignores", folder({"config.json": config}), views=views)
    assert found.table("config.json") == {"text": {"known": 2, "read": 3}}


def test_a_head_that_is_stored_already_is_kept():
    contents = folder(
        {"config.json": {"is_encoder_decoder": True}}, {"m": ["shared.weight", "lm_head.weight"]}
    )
    found = applied("untied", contents)
    assert (found.table("config.json")["tie_word_embeddings"], found.weights) == (False, contents.weights)


FILES = (
    *("config.json", ADAPTER, TOKENIZER_CONFIG, "tokenizer.json", "modules.json", "1_Pooling/config.json"),
    *("scheduler_config.json", "processor_config.json", "model.safetensors.index.json"),
)
KEYS = (
    "rope_parameters rope_type model merges vocab type pre_tokenizer decoder use_rslora r lora_alpha "
    "weight_map pooling_mode modules_to_save extra_special_tokens image_processor"
)
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 1e308, "BPE", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=8,
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(VALUES | st.just(b"{cut"))
def test_files_of_any_shape_raise_nothing_and_lose_no_tensor(document):
    contents = folder(dict.fromkeys(FILES, document), {"model.safetensors": ["a"]})
    for entry in ENTRIES:
        found = applied(entry.description, contents)
        assert list(names(found).values()) == [["a"]]
        assert document != b"{cut" or contents.files.items() <= found.files.items()
