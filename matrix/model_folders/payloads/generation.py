"""Settings in generation_config.json."""

import transformers
from xcompat_inside.model_probe import Unavailable, payload

from . import _tiny
from ._tiny import CAUSAL, SEQ2SEQ


def settings(name, description, model_type="opt", run=CAUSAL, **options):
    def save(folder):
        if options.keys() - vars(transformers.GenerationConfig()).keys():
            raise Unavailable(f"transformers lacks {name}")
        model = _tiny.model(model_type, run)
        given = {"max_new_tokens": 10, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, **options}
        model.generation_config = transformers.GenerationConfig(**given)
        model.save_pretrained(folder)

    payload(f"generation/{name}", description, save, generation={"auto": run["auto"]})


settings("sampling", "sampling with a temperature and top-p", do_sample=True, temperature=0.7, top_p=0.9)
settings("min_p", "sampling with min-p", do_sample=True, min_p=0.6)
settings("top_h", "sampling with top-h", do_sample=True, top_h=0.3)
settings("beams", "beam search without repeats", num_beams=2, no_repeat_ngram_size=2)
settings("penalty", "a penalty for repeats, and two end tokens", repetition_penalty=1.5, eos_token_id=[2, 3])
settings(
    "from_model_config",
    "settings that began in config.json, beside a config that still has one",
    "bart",
    SEQ2SEQ,
    _from_model_config=True,
    decoder_start_token_id=1,
    forced_bos_token_id=7,
)
