"""Environments with a stand-in for transformers, and folders for them. No real library is needed.

The stand-in has the calls that `check` makes, and two differences between its versions: 5 groups the rotary
options and keeps the chat template in a file of its own. The key `behaviour` of a config makes it misbehave.
"""

from support.checkpoints import put
from support.installations import make_environment, write_sources
from support.releases import as_json, safetensors_file

OLD, NEW = "4.57.1", "5.27.1"

TORCH = """
import contextlib, types

__version__, float32 = "2.13.0", "float32"
no_grad = contextlib.nullcontext
nn = types.SimpleNamespace(Module=types.SimpleNamespace(float=lambda model: None))
set_num_threads = manual_seed = lambda number: None
get_num_threads = lambda: 1

def load(path):
    raise AssertionError("the real torch.load was called")
"""
SAFETENSORS = """
import json

class safe_open:
    def __init__(self, path):
        with open(path, "rb") as stream:
            self.header = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))

    def keys(self):
        return [name for name in self.header if name != "__metadata__"]
"""
PACKAGE = """
import json, os

IS_NEW = {version!r} >= "5"
is_torch_available = lambda: True

def read(folder, name):
    with open(os.path.join(folder, name), encoding="utf-8") as stream:
        return json.load(stream)

class PretrainedConfig:
    def __init__(self, layers=1, **others):
        self.layers = layers
        if IS_NEW:
            self.rope_parameters = {{"rope_theta": others.pop("rope_theta", 10000), "rope_type": "default"}}
        else:
            self.rope_theta = 10000
        vars(self).update(others)

    from_dict = classmethod(lambda cls, values: cls(**values))
    get_config_dict = lambda folder: (read(folder, "config.json"), {{}})
    to_dict = lambda self: dict(vars(self))

class AutoConfig:
    def from_pretrained(folder, trust_remote_code=False):
        return PretrainedConfig(**read(folder, "config.json"))

class AutoTokenizer:
    all_special_tokens, padding_side = [], "right"
    get_added_vocab, __len__ = dict, lambda self: 256

    @classmethod
    def from_pretrained(cls, folder, trust_remote_code=False):
        self, config = cls(), read(folder, "tokenizer_config.json")
        self.offset = config.get("offset", 0) if IS_NEW else 0
        self.chat_template = config.get("chat_template")
        if IS_NEW and os.path.exists(os.path.join(folder, "chat_template.jinja")):
            with open(os.path.join(folder, "chat_template.jinja")) as stream:
                self.chat_template = stream.read()
        return self

    def __call__(self, *texts):
        return {{"input_ids": [self.offset + byte for byte in "".join(texts).encode()]}}

    def apply_chat_template(self, messages, **options):
        return "".join(self.chat_template.format(**message) for message in messages)

from .modeling import *
"""
MODELING = """
import importlib, os, pickle, socket, sys, time
from safetensors import safe_open
from transformers import IS_NEW, AutoConfig

class PreTrainedModel:
    pass

class ToyModel:
    @classmethod
    def from_pretrained(cls, folder, **options):
        model, config = cls(), AutoConfig.from_pretrained(folder)
        misbehave(folder, *getattr(config, "behaviour", ["", ""]))
        model.theta = config.rope_parameters["rope_theta"] if IS_NEW else config.rope_theta
        model.names = {f"layers.{number}.weight" for number in range(config.layers)}
        saved = set(safe_open(os.path.join(folder, "model.safetensors")).keys())
        return model, {"missing_keys": model.names - saved, "unexpected_keys": saved - model.names}

    eval = modules = named_buffers = lambda self: []
    named_parameters = lambda self: [(name, None) for name in self.names]
    state_dict = lambda self, keep_vars: {}

def misbehave(folder, how, argument):
    if how == "raise" or (how == "raise if old" and not IS_NEW):
        raise KeyError(argument)
    if how == "exit":
        print("the last words", file=sys.stderr, flush=True)
        os._exit(9)
    if how == "hang":
        time.sleep(600)
    if how == "grow":
        held = b"x" * argument
        time.sleep(600)
    if how == "connect":
        socket.socket().connect(("127.0.0.1", argument))
    if how == "import":
        importlib.import_module(argument)
    if how == "unpickle":
        with open(os.path.join(folder, argument), "rb") as stream:
            pickle.load(stream)
    if how == "list":
        raise KeyError(sorted(os.listdir(folder)))
"""


def make_libraries(folder, version, start=""):
    """Create an environment with that version. Return its target. Each start adds a line to `starts`."""
    versions = {"transformers": version, "safetensors": "0.8.0", "numpy": "2.3.0"}
    site = make_environment(folder, {}, versions, torch="2.13.0")
    counter = f"with open({str(folder / 'starts')!r}, 'a') as log:\n    print(file=log)\n"
    sources = {
        "torch/__init__.py": TORCH,
        "safetensors/__init__.py": SAFETENSORS,
        "safetensors/torch.py": "",
        "transformers/__init__.py": f"{counter}{start}\n{PACKAGE.format(version=version)}",
        "transformers/modeling.py": MODELING,
    }
    write_sources(site, sources)
    return f"env:{folder}"


def toy_folder(folder, files=(), weights=("layers.0.weight",), **options):
    """Write a model as version 5 saves it, and return its path."""
    config = {"architectures": ["ToyModel"], "model_type": "toy", "transformers_version": NEW, **options}
    put(
        folder,
        {"config.json": as_json(config), "model.safetensors": safetensors_file(weights), **dict(files)},
    )
    return str(folder)
