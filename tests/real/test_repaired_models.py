"""Published models, saved again by today's libraries, repaired for older ones, and run with their weights."""

import contextlib
import filecmp

import pytest
from huggingface_hub import snapshot_download

import xcompat
from xcompat.evidence.model_folders import Outcome
from xcompat.lab.model_matrix.generations import load_generations
from xcompat.lab.model_matrix.probe import Probe
from xcompat.lab.model_matrix.truth import compare
from xcompat.model_folders.panel import kept_running

WRITER, READERS = "5.27", ("4.44", "4.57")
WORK_UNCHANGED = {("distilgpt2", "4.57"), ("t5", "4.44")}
MODELS = {
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "distilgpt2": "distilbert/distilgpt2",
    "t5": "google-t5/t5-small",
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
}
PAYLOADS = """
import transformers
from xcompat_inside.model_probe import payload

def again(name, auto, *feed, **parts):
    def save(folder):
        getattr(transformers, auto).from_pretrained(SOURCES[name]).save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(SOURCES[name]).save_pretrained(folder)

    payload(f"published/{name}", "", save, model={"auto": auto, "feed": feed}, tokenizer={}, **parts)

def save_minilm(folder):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(SOURCES["minilm"], device="cpu").save(str(folder), create_model_card=False)

again("smollm2", "AutoModelForCausalLM", "input_ids", chat={})
again("distilgpt2", "AutoModelForCausalLM", "input_ids")
again("t5", "AutoModelForSeq2SeqLM", "input_ids", "decoder_input_ids")
payload("published/minilm", "", save_minilm, sentence_model={}, tokenizer={"token_types": True})
"""


@pytest.fixture(scope="module")
def generations():
    found = {each.name: each for each in load_generations([WRITER, *READERS])}
    for generation in found.values():
        generation.build()
    return found


@pytest.fixture(scope="module")
def ask(generations, tmp_path_factory):
    """Gives the reply of a generation's probe to one job."""
    wanted = ["*.json", "*.txt", "*.model", "model.safetensors"]
    sources = {name: snapshot_download(model, allow_patterns=wanted) for name, model in MODELS.items()}
    folder = tmp_path_factory.mktemp("payloads")
    (folder / "published.py").write_text(f"SOURCES = {sources!r}\n{PAYLOADS}")
    with contextlib.ExitStack() as stack:
        stack.enter_context(kept_running())
        probes = {
            name: stack.enter_context(contextlib.closing(Probe(generation.python, folder)))
            for name, generation in generations.items()
        }
        yield lambda name, **job: list(probes[name].ask([job]))[-1]


@pytest.fixture(scope="module", params=MODELS)
def saved(request, ask, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    reply = ask(WRITER, do="write", payload=f"published/{request.param}", folder=str(folder))
    assert "expected" in reply, reply
    return request.param, folder, reply


@pytest.mark.parametrize("reader", READERS)
def test_it_gives_the_writers_outputs_once_converted(generations, ask, saved, reader, tmp_path):
    name, folder, written = saved
    target, writer = (f"env:{generations[each].python}" for each in (reader, WRITER))

    def truth(path):
        return compare(written["expected"], ask(reader, do="read", folder=str(path), parts=written["parts"]))

    works = (name, reader) in WORK_UNCHANGED
    assert (truth(folder).outcome is Outcome.WORKS) == works
    checked = xcompat.check(folder, target, writer=writer)
    assert checked.verdict == ("ok" if works else "fails"), str(checked)
    assert xcompat.convert(folder, tmp_path / "out", target, writer=writer).ok
    assert truth(tmp_path / "out") == (Outcome.WORKS, "", "", True)
    assert filecmp.cmp(folder / "model.safetensors", tmp_path / "out/model.safetensors", shallow=False)
