"""Advice on saving, computed from the evidence."""

from xcompat.advice.choosing import recommend
from xcompat.advice.recommendation import Recommendation

__all__ = ["Recommendation", "recommend"]
