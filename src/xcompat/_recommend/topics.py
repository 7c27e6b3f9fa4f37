"""Names groups of payloads in the words of users, for an answer that must fit a screen."""

from __future__ import annotations

import functools
import re
from typing import Collection, Iterable

from xcompat.evidence.schema import Payload

# Each pattern matches `FAMILY/PAYLOAD`, and the first match wins. The topics that most users save come first.
_TOPICS = {
    "state dicts": r"state_dicts/.*|layer_states/state_dict_(of_each_layer|transformer)",
    "ordinary tensors": r"dtypes/(float(16|32|64)|int\d+|uint8|boolean)|tensors/(scalar|empty|non_finite|"
    r"transposed|strided_slice|expanded|channels_last|tied_\w+|requires_grad|parameter)",
    "numbers and text": r"objects/(plain_data|big_integer)",
    "the state of Adam and SGD": r"optimizers/(adam|adam_amsgrad|sgd_momentum)",
    "the state of AdamW": r"optimizers/adamw",
    "whole modules": r"modules/.*",
    "numpy values": r"numpy_values/.*",
    "scheduler states": r"schedulers/.*",
    "bfloat16 tensors": r"dtypes/bfloat16",
    "quantized layers": r"quantized/dynamic_.*",
    "quantized tensors": r"quantized/.*",
    "sparse tensors": r"sparse/.*",
    "float8 and float4 tensors": r"dtypes/float[84]_.*",
    "newer options of optimizers": r"optimizers/(sgd_maximize|adam_decoupled)",
    "other optimizers": r"optimizers/.*",
    "random states": r"random_states/.*",
    "Python objects": r"objects/.*",
    "complex tensors": r"dtypes/complex\d+|tensors/conjugate",
    "rarer dtypes such as uint16": r"dtypes/.*",
    "pruned or parametrized layers": r"layer_states/.*",
    "tensor attributes and subclasses": r"tensors/(\w+_attribute|tensor_subclass)",
    "meta tensors": r"tensors/meta",
    "DTensors": r"distributed/dtensor",
    "XLA tensors": r"xla/.*",
}
_ORDER = {topic: place for place, topic in enumerate(_TOPICS)}


@functools.lru_cache(maxsize=1024)
def topic_of(payload: Payload) -> str:
    """Return the topic of a payload. One that has none, such as a user's own, is a topic by itself."""
    name = f"{payload.family}/{payload.name}"
    return next((topic for topic, pattern in _TOPICS.items() if re.fullmatch(pattern, name)), _short(payload))


def by_topic(payloads: Iterable[Payload]) -> dict[str, list[Payload]]:
    """Group payloads by topic, with the most common topics first."""
    groups: dict[str, list[Payload]] = {}
    for payload in dict.fromkeys(payloads):
        groups.setdefault(topic_of(payload), []).append(payload)
    return dict(sorted(groups.items(), key=lambda group: _ORDER.get(group[0], len(_ORDER))))


def phrase(topic: str, some: Collection[Payload], total: int) -> str:
    """Name `some` of the `total` payloads of a topic, as in `most whole modules`."""
    if len(some) >= total:
        return topic
    if len(some) == 1:
        return _short(next(iter(some)))
    words = f"of {topic}" if topic.startswith("the ") else topic
    return f"most {words}" if 2 * len(some) > total else f"some {words}"


def _short(payload: Payload) -> str:
    """Return the description up to its first comma, so that it can stand in a list.

    The comma after an adjective, as in `a traced, quantized layer`, is dropped and ends nothing.
    """
    description = re.sub(r"^(an? \w+ed),", r"\1", payload.description)
    return description.split(",")[0].replace("`", "").rstrip(".") or payload.name
