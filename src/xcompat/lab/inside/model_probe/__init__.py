"""The program that writes and runs model folders inside one generation of the libraries.

It shares no code with `check`, because it measures the truth that `check` is held to. The names below are
what the files in `matrix/model_folders/payloads/` use.
"""

from .adapters import adapter_base
from .inputs import randomize
from .payloads import Unavailable, needs, payload

__all__ = ["Unavailable", "adapter_base", "needs", "payload", "randomize"]
